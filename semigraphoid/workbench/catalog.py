"""Builds the protocol's `Catalog`, which the page reads before the engine has loaded."""

import re
from collections.abc import Iterator, Mapping
from itertools import takewhile
from pathlib import Path

from semigraphoid.core.rules import SEMIGRAPHOID
from semigraphoid.coursework.proof_steps import list_citable_rules
from semigraphoid.document import Document, Paragraph, Strong, Verbatim
from semigraphoid.language.keywords import TOKEN_PATTERN, get_command_words, get_keywords
from semigraphoid.language.latex_symbols import SYMBOL_BY_LATEX_COMMAND
from semigraphoid.language.script import parse_script
from semigraphoid.session import help as help_text
from semigraphoid.workbench import capabilities
from semigraphoid.workbench.file_exchange import GRAPH_FORMATS, SCRIPT_FORMATS
from semigraphoid.workbench.markup import format_html
from semigraphoid.workbench.sheets import PRACTICE_KINDS

_SYMBOLS = (
    ("⊥", "independent of", "_||_"),
    ("|", "given", "|"),
    ("∅", "empty set", "{}"),
    ("∪", "union", ","),
    ("→", "directed edge", "->"),
    ("↔", "bidirected edge", "<->"),
    ("¬", "not", "not"),
    ("∧", "and", "and"),
    ("∨", "or", "or"),
    ("⇒", "implies", "=>"),
    ("⇔", "if and only if", "<=>"),
)


def build_catalog(examples_directory: Path) -> dict[str, object]:
    """Return the catalog, with the scripts of `examples_directory` that need no other file."""
    return {
        "commandWords": sorted(get_command_words()),
        "keywords": sorted(get_keywords()),
        "tokenPattern": _convert_pattern(TOKEN_PATTERN),
        "commands": list(_iter_command_help()),
        "helpPages": [
            {"name": name, "html": format_html(help_text.build_help(name))}
            for name in help_text.PAGES
        ],
        "symbols": [
            dict(zip(("symbol", "label", "ascii"), entry, strict=True)) for entry in _SYMBOLS
        ],
        "latexSymbols": dict(SYMBOL_BY_LATEX_COMMAND),
        "ruleNames": list(map(str, list_citable_rules(SEMIGRAPHOID))),
        "examples": list(_iter_examples(examples_directory)),
        "practiceKinds": [
            {"value": kind, "label": label} for kind, label in PRACTICE_KINDS.items()
        ],
        "scriptFormats": _encode_formats(SCRIPT_FORMATS),
        "graphFormats": _encode_formats(GRAPH_FORMATS),
        "unsupportedFeatures": [
            {"feature": feature.replace("`", ""), "commandLine": command_line.replace("`", "")}
            for feature, command_line in capabilities.UNSUPPORTED_FEATURES
        ],
        "maxScriptLength": capabilities.MAX_SCRIPT_LENGTH,
        "maxFileBytes": capabilities.MAX_FILE_BYTES,
        "timeoutSeconds": capabilities.TIMEOUT_SECONDS,
    }


def _convert_pattern(pattern: str) -> str:
    """Return the Python regular expression `pattern` in JavaScript's syntax."""
    return pattern.replace("(?P<", "(?<").replace(r"\w", r"[\p{L}\p{N}_]")


def _encode_formats(formats: Mapping[str, tuple[str, str]]) -> list[dict[str, str]]:
    return [{"value": name, "label": label} for name, (label, _) in formats.items()]


def _iter_command_help() -> Iterator[dict[str, str]]:
    for topic, handlers in help_text.iter_topics():
        for handler in handlers:
            paragraphs = help_text.get_description(handler)
            document: Document = [
                Paragraph(Strong(handler.usage)),
                *(Paragraph(help_text.parse_inline_code(text)) for text in paragraphs),
                Verbatim(handler.example),
            ]
            yield {
                "keyword": help_text.get_keyword(handler),
                "topic": topic,
                "usage": handler.usage,
                "summary": paragraphs[0].replace("`", ""),
                "example": handler.example,
                "html": format_html(document),
            }


def _iter_examples(directory: Path) -> Iterator[dict[str, str]]:
    paths = sorted(directory.glob("*.sg"), key=lambda path: (path.stem != "demo", path.stem))
    for path in [*paths, *sorted(directory.glob("coursework/*.sg"))]:
        script = path.read_text(encoding="utf-8")
        if any(command.name in ("load", "run") for command in parse_script(script)):
            continue
        lines = takewhile(lambda line: line.startswith("# "), script.splitlines())
        heading = " ".join(line.removeprefix("# ") for line in lines)
        summary = re.split(r"(?<=[.?]) (?=[A-Z])", re.sub(r" \(.*?\)", "", heading))[0]
        title = path.stem.lstrip("0123456789-").replace("-", " ").capitalize()
        title = re.sub(
            r"\b([DIdi]) (?=separation|maps)", lambda match: f"{match[1].upper()}-", title
        )
        yield {"name": path.stem, "title": title, "summary": summary, "script": script}
