"""The grammar itself, and its cache."""

import logging
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from lark import Lark, UnexpectedInput, logger

from semigraphoid.language.command_builder import CommandBuilder
from semigraphoid.language.script import parse_script
from semigraphoid.notation.statement_builder import StatementBuilder
from semigraphoid.parser import grammars
from semigraphoid.parser.actions import collect_actions
from semigraphoid.parser.grammars import (
    SCRIPT_GRAMMAR_FILES,
    get_command_words,
    load_parser,
    read_grammar,
)
from semigraphoid.parser.lalr_driver import LalrDriver
from semigraphoid.parser.lexer import Parser
from semigraphoid.parser.syntax_errors import (
    _DESCRIPTIONS,
    _HIDDEN_TERMINALS,
    convert_lark_error,
    format_mismatch,
)


def test_the_grammar_has_no_conflicts(caplog):
    with caplog.at_level(logging.WARNING, logger.name):
        Lark(
            read_grammar(SCRIPT_GRAMMAR_FILES),
            parser="lalr",
            start="script",
            lexer="basic",
            debug=True,
        )
    assert caplog.messages == []


def test_corrupt_or_unwritable_cache_is_ignored(tmp_path, monkeypatch):
    def parse_root_rule():
        return load_parser("statement.lark", "state").parse("yes").data

    monkeypatch.setattr(grammars, "user_cache_path", lambda *_, **__: tmp_path)
    assert parse_root_rule() == "state"
    [cache] = tmp_path.iterdir()
    cache.write_bytes(cache.read_bytes()[:200])
    assert parse_root_rule() == "state"
    monkeypatch.setattr(grammars, "user_cache_path", lambda *_, **__: cache / "below a file")
    assert parse_root_rule() == "state"


def test_stale_corrupt_or_unwritable_table_is_rebuilt(tmp_path, monkeypatch):
    def get_first_state():
        return Parser(["statement.lark"], ["state"], StatementBuilder()).parse("yes", "state")

    monkeypatch.setattr(grammars, "user_cache_path", lambda *_, **__: tmp_path)
    assert get_first_state() == "yes"
    [cache] = tmp_path.iterdir()
    stale = pickle.loads(cache.read_bytes())._replace(grammar="", states=[])
    for content in (cache.read_bytes()[:200], pickle.dumps(stale)):
        cache.write_bytes(content)
        assert get_first_state() == "yes"
    monkeypatch.setattr(grammars, "user_cache_path", lambda *_, **__: cache / "below a file")
    assert get_first_state() == "yes"


def test_a_warm_start_does_not_import_lark():
    parse_script("")
    code = "import sys, semigraphoid as s; s.Session().run('A ⊥ B?'); print('lark' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


@pytest.mark.parametrize(
    ("text", "message", "place"),
    [
        ("(a\n!", "Expected ')' or a node name, but found '!'.", (2, 1)),
        ("(a\n", "Expected ')' or a node name, but found the end of the text.", (1, 3)),
    ],
)
def test_errors_of_other_grammars_are_located(text, message, place):
    parser = Lark('start: "(" NODE_NAME* ")"\nNODE_NAME: /\\w+/\n%ignore /\\s/', parser="lalr")
    with pytest.raises(UnexpectedInput) as caught:
        parser.parse(text)
    error = convert_lark_error(caught.value, text, parser)
    assert (error.message, (error.line, error.column)) == (message, place)


def test_each_lark_version_has_its_own_cached_table(tmp_path, monkeypatch):
    cache_directory, lark_source = tmp_path / "cache", tmp_path / "lark_init.py"
    monkeypatch.setattr(grammars, "user_cache_path", lambda *_, **__: cache_directory)
    monkeypatch.setattr(sys.modules["lark"].__spec__, "origin", str(lark_source))
    for version in ("1.3.1", "1.3.2", "1.3.1"):
        lark_source.write_text(f"__version__ = {version!r}")
        Parser(["statement.lark"], ["state"], StatementBuilder())
    assert len(list(cache_directory.iterdir())) == 2


def test_every_semantic_action_names_a_grammar_rule():
    language = Parser(SCRIPT_GRAMMAR_FILES, ["script"], CommandBuilder())
    rules = {production.action_name for production in language.table.productions}
    actions = collect_actions(CommandBuilder())
    assert {"dawid", "subcommand"} <= actions.keys() <= rules


def test_command_words_are_the_keywords_that_start_a_command():
    parser = Parser(SCRIPT_GRAMMAR_FILES, ["script"], CommandBuilder())
    driver = LalrDriver(parser.reductions, "script")
    driver.feed_token("HERE", None)
    first_words = {word for word, terminal in parser.keywords.items() if driver.accepts(terminal)}
    assert get_command_words() == first_words - {"if", "not"}


def test_no_message_shows_the_internal_name_of_a_terminal():
    parser = Parser(SCRIPT_GRAMMAR_FILES, ["script"], CommandBuilder())
    terminals = {symbol for state in parser.table.states for symbol in state if symbol.isupper()}
    assert {"_WITH_ORDER", "_NO_SUCH_ITEM"} <= terminals
    for terminal in terminals - parser.literals.keys():
        assert terminal in _HIDDEN_TERMINALS or terminal in _DESCRIPTIONS, terminal
        assert terminal not in format_mismatch("'x'", [terminal], parser.literals)


def test_every_script_grammar_file_is_listed():
    root = Path(__file__).parents[2] / "grammar"
    paths = [*root.glob("script/*.lark"), *root.glob("commands/*.lark")]
    assert {path.relative_to(root).as_posix() for path in paths} == set(SCRIPT_GRAMMAR_FILES[1:])
