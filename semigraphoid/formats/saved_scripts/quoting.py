"""Adds quotes to a generated script, so that each name and value is read literally.

The printers quote a name only if it cannot be typed bare. A script is stricter: it refuses `U`
beside `u`, or `x^0` beside `X`, unless they are quoted. A line that does not have the exact shape
of generated text was edited by hand, and is left unchanged.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from functools import partial
from itertools import chain

from semigraphoid.core.names import find_variant_names, fold_name, to_quoted_literal
from semigraphoid.distributions.algebra.polynomials import BARE_SYMBOL
from semigraphoid.distributions.algebra.symbol_names import (
    find_embedded_products,
    find_embedded_variables,
    find_similar_variables,
    group_variant_symbols,
)
from semigraphoid.language.mistyped_values import iter_similar_values, list_mistyped_pairs
from semigraphoid.notation.name_normalization import unquote_text
from semigraphoid.notation.related_names import find_base_variable, split_joined_names

QUOTED_PATTERN = r'"(?:[^"\\\n]|\\.)*+"'
# The names that format 1 writes without quotes. Stored files depend on this: it may only grow.
_BARE_PATTERN = r"""(?a:
      (?![IPp])[A-Za-z](?:_[a-z0-9]+|\d+)?\(\d+(?:,\d+)*\)
    | (?:\\(?:hat|bar|tilde)\{[A-Za-z]\} | [A-Za-z][A-Za-z0-9]*+)
      (?:_[A-Za-z0-9]++ | _\{[a-z][-+]\d+\})?+
      (?:\^[A-Za-z0-9]++ | \^\* | \^\{[A-Za-z]+=[A-Za-z0-9]+\} | \^\{\([a-z0-9]+\)\})?+ '*+
    )(?![\w.]) | \w++(?:\.\w++)*+'*+"""
_NAME = rf"(?x:{QUOTED_PATTERN}|(?>{_BARE_PATTERN}))"
_NAMES = rf"{_NAME}(?:, ?{_NAME})*+"

_NAME_TOKEN = re.compile(_NAME)
_PLAIN_WORD = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_PLAIN_INTEGER = re.compile(r"0|[1-9][0-9]*")
_SINGLE_LETTER = re.compile(r"[^\W\d_](?:_?\d+|_[^\W_])?'*|\d+")

_SET = rf"(?:∅|{_NAMES}|\{{{_NAMES}\}}|<(?:{_NAMES})?>)"
_PROBABILITY = rf"P\({_NAMES}(?: \| {_NAMES})?\)"
_STATEMENT = re.compile(
    rf"(?:not )?(?:{_SET} ⊥ {_SET}(?: \| {_SET})?|⟨{_SET} \| {_SET} \| {_SET}⟩"
    rf"|I\({_SET}(?:(?:, ?|; | \| ){_SET})*\)(?: [=>] 0)?|{_PROBABILITY} = {_PROBABILITY})"
)
# In each token pattern, the group `name` is a name and any other alternative is syntax to skip.
_STATEMENT_TOKEN = re.compile(rf"^not |[IP]\(| [=>] 0$|(?P<name>{_NAME})")

_GRAPH = re.compile(rf"((?:dag|graph|pdag) {_NAME} \{{)(.*)(\}})", re.DOTALL)
_ATTRIBUTES = r'\[[a-z, ]+(?:="[-0-9.,]+")?\]'
_GRAPH_ENTRY = rf'(?:type="\w+"|{_NAME}(?: (?:->|--|<->) {_NAME}| {_ATTRIBUTES})?)'
_GRAPH_BODY = re.compile(rf"(?:\s++{_GRAPH_ENTRY}(?:;|(?=\s*+\Z)))*+\s*")
_GRAPH_TOKEN = re.compile(rf'type="\w+"|{_ATTRIBUTES}|(?P<name>{_NAME})')

_MODEL_NAME = re.compile(
    r"(?m)^(?:(?:dag|graph|pdag|relation|network|restore|load|let|use) "
    rf"|(?:table|gaussian) (?={_NAME} \())(?P<name>{_NAME})"
)
_HEADER = re.compile(rf"(?m)^(table {_NAME} \(|  P\()({_NAMES}(?: \| {_NAMES})?)(\) \{{)$")
_ROW_KEY = re.compile(rf"(?m){QUOTED_PATTERN}|(^ ++|; )({_NAME}(?: (?:\| )?{_NAME})*+)(?=: )")
_VARIABLE_LIST = re.compile(rf"(?m)^(?:(?:table|gaussian) {_NAME} |  P)\(({_NAMES})")
# The group is an entry of a table, or the right side of an equation.
_EXPRESSION = re.compile(rf'{QUOTED_PATTERN}|(?:: | = )((?:{QUOTED_PATTERN}|[^";\n])*+)')
_SYMBOL_TOKEN = re.compile(rf"{QUOTED_PATTERN}|noise\(var=|\d+|(?P<name>{BARE_SYMBOL.pattern})")


def split_commands(text: str) -> list[str]:
    """Split a saved script before each line that is neither indented nor a closing brace."""
    return re.split(r"\n(?![ \t}])", text)


def quote_model_names(script: str) -> str:
    """Quote each model's name that has parentheses: only a variable can be a bare `Y(0)`."""
    return _quote_tokens(_MODEL_NAME, script, lambda name: name.endswith(")"))


def quote_definition(text: str) -> str:
    """Quote the ambiguous names and values of one generated graph or distribution."""
    if match := _GRAPH.fullmatch(text):
        opening, body, closing = match.groups()
        if not _GRAPH_BODY.fullmatch(body):
            return text
        ambiguous = _find_ambiguous_tokens(match["name"] for match in _GRAPH_TOKEN.finditer(body))
        return opening + _quote_tokens(_GRAPH_TOKEN, body, ambiguous.__contains__) + closing
    if text.startswith(("table ", "network ")):
        text = _quote_lists(_HEADER, text, _find_ambiguous_tokens)
        text = _quote_lists(_ROW_KEY, text, _find_ambiguous_tokens)
    elif not text.startswith("gaussian "):
        return text
    text = quote_similar_names(text)
    return _quote_symbols(text, partial(_find_ambiguous_symbols, text.startswith("gaussian ")))


def quote_similar_names(text: str) -> str:
    """Quote what version 3 may leave bare in one generated definition: abX, or yse beside yes.

    A network needs no such quotes, because each of its rows lists every value.
    """
    if text.startswith("gaussian "):
        return _quote_symbols(text, _find_product_symbols)
    if text.startswith("table ") and _HEADER.match(text) and (typos := _find_mistyped_values(text)):
        return _quote_lists(_ROW_KEY, text, typos.intersection)
    return text


def _find_product_symbols(symbols: set[str], variables: set[str]) -> set[str]:
    return {match.symbol for match in find_embedded_products(symbols, variables, symbols)}


def _find_mistyped_values(text: str) -> set[str]:
    """Return the values that the generated table `text` could have as typos of each other."""
    # Most tables have no similar words, so their rows need no parsing.
    if not any(iter_similar_values(set(re.findall(r"[^\W\d]\w*", text)))):
        return set()
    keys = [
        [token.strip('"') for token in _NAME_TOKEN.findall(names)]
        if '"' in names
        else names.split()
        for _, names in _ROW_KEY.findall(text)
        if names
    ]
    column_indices = range(min(map(len, keys), default=0))
    return set(chain(*(pair for i in column_indices for pair in list_mistyped_pairs(keys, i))))


def _find_ambiguous_symbols(is_gaussian: bool, symbols: set[str], variables: set[str]) -> set[str]:
    """Return the `symbols` that would be taken for one of `variables`, or for each other."""
    ambiguous = symbols & variables
    if is_gaussian:
        ambiguous = {match.symbol for match in find_embedded_variables(symbols, variables)}
        ambiguous.update(find_similar_variables(symbols, variables))
    return ambiguous.union(*group_variant_symbols(symbols - variables))


def _quote_symbols(text: str, select_symbols: Callable[[set[str], set[str]], set[str]]) -> str:
    """Quote `select_symbols(symbols, variables)` in the generated distribution `text`."""
    if not text.partition("\n")[0].endswith("{"):
        return text
    variables = {
        unquote_text(token) if token.startswith('"') else token
        for names in _VARIABLE_LIST.findall(text)
        for token in _NAME_TOKEN.findall(names)
    }
    symbols = set(_SYMBOL_TOKEN.findall(" ".join(_EXPRESSION.findall(text)))) - {""}
    ambiguous = select_symbols(symbols, variables)

    def quote_expression(match: re.Match[str]) -> str:
        return _quote_tokens(_SYMBOL_TOKEN, match[0], ambiguous.__contains__)

    return _EXPRESSION.sub(quote_expression, text) if ambiguous else text


def quote_equations(text: str) -> str:
    """Quote the variables of a generated `gaussian` that would read as arithmetic, such as x^0."""
    match = re.match(rf"(gaussian {_NAME} \()({_NAMES})(\) \{{\n.*)", text, re.DOTALL)
    if not match:
        return text
    names = {name for name in _NAME_TOKEN.findall(match[2]) if re.search(r"[\^(\\]", name)}
    return match[1] + _quote_names(match[2] + match[3], names)


def quote_statements(statements: list[str], letters: bool = False) -> list[str]:
    """Quote every name in the generated `statements`, if any of their names is ambiguous.

    `letters` says whether `notation letters` applies to them.
    """
    names_by_statement = {
        statement: [
            match["name"] for match in _STATEMENT_TOKEN.finditer(statement) if match["name"]
        ]
        for statement in statements
        if _STATEMENT.fullmatch(statement)
    }
    names = {name for statement_names in names_by_statement.values() for name in statement_names}
    if not _find_ambiguous_tokens(names) and all(
        _PLAIN_WORD.fullmatch(name)
        and names.isdisjoint(split_joined_names(name))
        and names.isdisjoint((find_base_variable(name) or ())[:1])
        for name in names
    ):
        return statements
    return [
        _quote_tokens(_STATEMENT_TOKEN, statement, lambda _: True)
        if statement in names_by_statement
        and (not letters or all(map(_is_one_name_under_letters, names_by_statement[statement])))
        else statement
        for statement in statements
    ]


def quote_variables(text: str) -> str:
    """Quote the ambiguous names in the generated argument of `variables`."""
    if not re.fullmatch(_NAMES, text):
        return text
    return _quote_names(text, _find_ambiguous_tokens(_NAME_TOKEN.findall(text)))


def has_names_refused_since_version_3(script: str) -> bool:
    """Return whether `script` may have X1 beside X_1, X1X2 beside X1, or a symbol such as aX."""
    if "\ngaussian " in script:
        return True
    names = {token.strip('"') for token in _NAME_TOKEN.findall(script)}
    return bool(find_variant_names({name.casefold() for name in names})) or any(
        not name.isalpha() and not names.isdisjoint(split_joined_names(name)) for name in names
    )


def _is_one_name_under_letters(token: str) -> bool:
    return token.startswith('"') or _SINGLE_LETTER.fullmatch(token) is not None


def _find_ambiguous_tokens(tokens: Iterable[str | None]) -> set[str]:
    """Return the `tokens` that are not plain ASCII, or differ from another only in spelling."""
    distinct = set(filter(None, tokens))
    counts = Counter(fold_name(token.strip('"')) for token in distinct)
    return {
        token
        for token in distinct
        if counts[fold_name(token)] > 1
        or not (_PLAIN_WORD.fullmatch(token) or _PLAIN_INTEGER.fullmatch(token))
    }


def _quote_lists(
    pattern: re.Pattern[str], text: str, select_tokens: Callable[[Iterable[str]], set[str]]
) -> str:
    """Quote `select_tokens` of the names in group 2 of each match, which follows group 1."""
    lists = {match[2] for match in pattern.finditer(text) if match[2]}
    ambiguous = select_tokens(token for names in lists for token in _NAME_TOKEN.findall(names))

    def quote_match(match: re.Match[str]) -> str:
        if not match[2]:
            return match[0]
        return match[1] + _quote_names(match[2], ambiguous) + text[match.end(2) : match.end()]

    return pattern.sub(quote_match, text) if ambiguous else text


def _quote_names(text: str, ambiguous: Collection[str]) -> str:
    return _NAME_TOKEN.sub(
        lambda name: _quote_token(name[0]) if name[0] in ambiguous else name[0], text
    )


def _quote_tokens(pattern: re.Pattern[str], text: str, predicate: Callable[[str], bool]) -> str:
    """Quote the group `name`, which ends each match, if it satisfies `predicate`."""

    def quote_match(match: re.Match[str]) -> str:
        name = match["name"]
        return (
            match[0].removesuffix(name) + _quote_token(name)
            if name and predicate(name)
            else match[0]
        )

    return pattern.sub(quote_match, text)


def _quote_token(token: str) -> str:
    return token if token.startswith('"') else to_quoted_literal(token)
