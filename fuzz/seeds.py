"""The initial inputs, taken from the examples, the manual and the string literals of the tests."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from semigraphoid.session.registry import list_handlers

ROOT = Path(__file__).parents[1]


def iter_test_literals(pattern: str) -> Iterator[str]:
    """Yield the string literals in the files of tests/ that match the glob `pattern`."""
    for path in sorted((ROOT / "tests").glob(pattern)):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value


def iter_scripts() -> Iterator[str]:
    """Yield the examples of `help`, the transcripts, and each script file without its comments."""
    yield from (handler.example for handler in list_handlers())
    for path in sorted(ROOT.glob("docs/*.md")):
        for block in path.read_text("utf-8").split("```")[1::2]:
            yield "\n".join(re.findall(r"(?m)^(?:sg>|\.\.\.) (.*)", block))
    for path in sorted([*ROOT.glob("examples/**/*.sg"), *ROOT.glob("tests/**/*.sg")]):
        yield from re.sub(r"(?m)^# (?!semigraphoid).*\n", "", path.read_text("utf-8")).split(
            "\nreset\n"
        )
