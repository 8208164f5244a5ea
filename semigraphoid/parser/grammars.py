"""Reads the grammar files, and locates the cache of parse tables."""

import pkgutil
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

lazy from lark import Lark
lazy from platformdirs import user_cache_path

from semigraphoid.core.rules import BUILTIN_RULES
from semigraphoid.parser.tokens import VERDICT_WORDS

#: The grammar of scripts. A file may `%extend` only a rule of an earlier file.
SCRIPT_GRAMMAR_FILES = (
    "statement.lark",
    "script/base.lark",
    "script/blocks.lark",
    "script/proofs.lark",
    "script/answers.lark",
    "commands/assumptions.lark",
    "commands/coursework.lark",
    "commands/distributions.lark",
    "commands/graphs.lark",
    "commands/maps.lark",
    "commands/reasoning.lark",
    "commands/rules.lark",
    "commands/session.lark",
    "commands/relatives.lark",
    "commands/phrases.lark",
)


def read_grammar(files: Sequence[str]) -> str:
    """Return the concatenated text of `files`, which are paths in the grammar package."""
    texts = (pkgutil.get_data("semigraphoid_grammar", file) or b"" for file in files)
    universal_rules = [rule for rule in BUILTIN_RULES if rule.is_universal]
    grammar = b"\n".join(texts).decode().replace("@RULE_NAMES@", "|".join(BUILTIN_RULES))
    grammar = grammar.replace("@VERDICT_WORDS@", VERDICT_WORDS)
    return grammar.replace("@UNIVERSAL_RULE_NAMES@", "|".join(universal_rules))


def read_command_rules() -> dict[str, str]:
    """Return the definition of each rule that is registered as a question or a setting."""
    grammar = read_grammar(SCRIPT_GRAMMAR_FILES)
    definitions = dict(re.findall(r"\n(\w+): (.*(?:\n +\|.*)*)", grammar))
    registrations = re.findall(r"\n(?:%extend )?_(?:question|setting): (.*)", grammar)
    return {rule: definitions[rule] for rule in re.findall(r"\w+", " ".join(registrations))}


def read_question_rules() -> list[str]:
    """Return the rules that are registered as questions, which have an answer."""
    return re.findall(r"\n(?:%extend )?_question: (\w+)", read_grammar(SCRIPT_GRAMMAR_FILES))


@cache
def get_command_words() -> frozenset[str]:
    """Return the keywords that can start a command."""
    prefixes = re.findall(
        r'(?m)^(?: +\| )?\(?("[a-z]+"i(?: \| "[a-z]+"i)*)', "\n".join(read_command_rules().values())
    )
    return frozenset(re.findall(r'"([a-z]+)"i', " ".join(prefixes)))


def get_cache_path(*parts: str) -> Path:
    """Return a path named after `parts` in the user's cache directory; it may be read-only."""
    cache_directory = user_cache_path("semigraphoid", appauthor=False)
    with suppress(OSError):
        cache_directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    return cache_directory / "-".join([*parts, sys.implementation.cache_tag])


def load_parser(grammar_file: str, start: str = "start", **options: Any) -> Lark:
    """Return lark's LALR parser for `grammar_file`. lark rebuilds an invalid cached table."""
    table = str(get_cache_path(grammar_file, start))
    return Lark(read_grammar([grammar_file]), parser="lalr", start=start, cache=table, **options)
