"""Makes the reference pages, and reruns every transcript in the README and the manual.

A `text` block that starts with `sg> ` is a REPL transcript, and each page has one session. A
`console` block holds `$ semigraphoid …` commands. A test fails if this script would change a page.
"""

import inspect
import re
import shlex
import shutil
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args, get_type_hints

import semigraphoid
from semigraphoid.answers.answer import Decision
from semigraphoid.document.text import TextWriter
from semigraphoid.session import help as manual
from semigraphoid.session.outcome import Failure, Outcome
from semigraphoid.session.script import Source

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
GENERATED = "<!-- Made by scripts/refresh_docs.py from the docstrings. Edit those. -->"

# The members that users may rely on. The others are public only so that packages can work together.
_MEMBERS = {
    "Statement": "parse variables trivial swapped canonical",
    "Determination": "",
    "InferenceRule": "parse",
    "Model": "variables holds explain independences count blanket classify check_rule equivalent",
    "Relation": "assuming prove closure closed basis consistent count_relations",
    "Graph": "separated separated_many build_index paths blocked ball separators adjust markov "
    "describe factorise cpdag members count_members skeleton moral chordal triangulate orient "
    "check_adjustment mutilate ancestral project explain_by_moral_graph with_positions "
    "parse to_networkx from_networkx",
    "DAG": "parents children ancestors descendants topological_order v_structures",
    "UndirectedGraph": "neighbours cliques",
    "PDAG": "",
    "Distribution": "probability distribution independent given factorise covariance when",
    "Table": "rows marginal",
    "Network": "written marginal",
    "Gaussian": "written",
    "Data": "",
    "Answer": "answer record",
    "Listing": "cut complete",
    "Judgement": "counterexample true_classes contradicts nearest missing_rules",
    "Session": "run",
    "Exercise": "mark solution key points command",
    "Sheet": "parse labels build_handout format_answer_key",
}
_NAMES_WITHOUT_SIGNATURE = {
    "Model",
    "Graph",
    "Distribution",
    "Answer",
    "Listing",
    "Judgement",
    "Verdict",
    "Axioms",
    "Exercise",
    "InferenceRule",
    "InputError",
    "LimitError",
    "Sheet",
}

_TRANSCRIPT = re.compile(r"(?ms)(?<=^```text\n)sg> .*?(?=^```$)")
_CONSOLE = re.compile(r"(?ms)(?<=^```console\n).*?(?=^```$)")


@contextmanager
def enter_example_directory() -> Iterator[None]:
    """Work in a scratch folder that has a copy of examples/."""
    with TemporaryDirectory() as directory, chdir(directory):
        shutil.copytree(ROOT / "examples", "examples")
        yield


def render_page(page: Path) -> str:
    """The page as it should be."""
    if page.name in _GENERATORS_BY_PAGE:
        return "\n\n".join(_GENERATORS_BY_PAGE[page.name]()) + "\n"
    session = semigraphoid.Session()
    with enter_example_directory():
        text = _TRANSCRIPT.sub(
            lambda block: _replay_transcript(block[0], session), page.read_text("utf-8")
        )
        return _CONSOLE.sub(lambda block: "".join(_rerun_commands(block[0])), text)


def _replay_transcript(transcript: str, session: semigraphoid.Session) -> str:
    def format_result(result: Outcome | Failure) -> str:
        return TextWriter(result.notation).format_document(result.to_document())

    lines = []
    for command_text in re.findall(r"(?m)^sg> .*(?:\n\.\.\. .*)*", transcript):
        script = re.sub(r"(?m)^(?:sg>|\.\.\.) ", "", command_text)
        lines += [command_text, *filter(None, session.iter_results(Source(script), format_result))]
    return "\n".join(lines) + "\n"


def _rerun_commands(block: str) -> Iterator[str]:
    for command_text in re.findall(r"(?m)^\$ (.*)", block):
        words = shlex.split(command_text)
        # Of the shell, the manual uses only `> FILE` and `| tail -N`.
        redirection = words[-3:] if "|" in words else words[-2:] if ">" in words else []
        command = [sys.executable, "-X", "utf8", "-m", *words[: len(words) - len(redirection)]]
        output = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8").stdout
        match redirection:
            case [">", file]:
                Path(file).write_text(output, "utf-8")
                output = ""
            case ["|", "tail", count]:
                output = "".join(output.splitlines(keepends=True)[int(count) :])
        yield f"$ {command_text}\n{output.lstrip()}"


def _render_command_reference() -> Iterator[str]:
    yield f"# Commands\n\n{GENERATED}"
    yield (
        "`help` prints the same in the REPL. `S` is a [statement](statements.md), `M` the name of "
        "a [model](models.md) and `G` that of a graph. A newline or `;` ends a command, and `#` "
        "starts a comment."
    )
    for title, handlers in manual.iter_topics():
        yield f"## {title}"
        for handler in handlers:
            yield f"**`{handler.usage}`**"
            yield from manual.get_description(handler)
            yield f"```text\n{handler.example}\n```"
    yield "## Expectations"
    yield re.sub(r"(?m)^  ", "    ", manual.PAGES["expect"])


def _render_api_reference() -> Iterator[str]:
    yield f"# Python API\n\n{GENERATED}"
    yield (
        "Import each name from `semigraphoid`. The [guide](python.md) shows them in use. Every "
        "relation, graph and distribution has the methods of `Model`."
    )
    for name in [*_MEMBERS, *(name for name in semigraphoid.__all__ if name not in _MEMBERS)]:
        value = getattr(semigraphoid, name)
        yield f"## {name}"
        if name not in _NAMES_WITHOUT_SIGNATURE:
            yield f"`{name}{_format_parameters(value)}`"
        yield _get_description(value)
        bases = [base.__name__ for base in getattr(value, "__mro__", ())[1:]]
        if links := [f"[`{base}`](#{base.lower()})" for base in bases if base in _MEMBERS]:
            yield f"Also: the members of {', '.join(links)}."
        if rows := [_render_member(value, member) for member in _MEMBERS.get(name, "").split()]:
            yield "\n".join(["| Member | Meaning |", "|---|---|", *rows])
    yield from _render_result_classes()


def _render_result_classes() -> Iterator[str]:
    """Yield a table of the result classes that the exported functions and members return."""
    yield "## Result classes"
    yield (
        "Each is an [`Answer`](#answer). Queries create them, so they need no import. A class of "
        "kind *decision* works in `if`, and one of kind *list* is a [`Listing`](#listing)."
    )
    functions = [getattr(semigraphoid, name) for name in semigraphoid.__all__]
    for name, members in _MEMBERS.items():
        functions += [getattr(getattr(semigraphoid, name), member) for member in members.split()]
    sources_by_class: dict[type, dict[str, None]] = defaultdict(dict)
    for function in filter(inspect.isfunction, functions):
        annotation = get_type_hints(function).get("return")
        for result_class in get_args(annotation) or [annotation]:
            if (
                isinstance(result_class, type)
                and issubclass(result_class, semigraphoid.Answer)
                and result_class.__name__ not in semigraphoid.__all__
            ):
                sources_by_class[result_class][f"`{function.__qualname__}`"] = None
    rows = ["| Class | Kind | Returned by | Meaning |", "|---|---|---|---|"]
    for result_class in sorted(sources_by_class, key=lambda item: item.__name__):
        kind = "decision" if issubclass(result_class, Decision) else ""
        kind = "list" if issubclass(result_class, semigraphoid.Listing) else kind
        sources = ", ".join(sources_by_class[result_class])
        rows.append(
            f"| `{result_class.__name__}` | {kind} | {sources} | {_render_cell(result_class)} |"
        )
    yield "\n".join(rows)


def _render_cell(value: object) -> str:
    return " ".join(_get_description(value).split()).replace("|", "\\|")


def _render_member(owner: type, name: str) -> str:
    member = getattr(owner, name)
    meaning = _render_cell(member)
    return f"| `{name}{_format_parameters(member) if callable(member) else ''}` | {meaning} |"


def _get_description(value: object) -> str:
    return (inspect.getdoc(value) or "").partition(">>>")[0].strip()


def _format_parameters(function: object) -> str:
    signature = inspect.signature(function)
    parameters = (p for name, p in signature.parameters.items() if name not in ("self", "cls"))
    unannotated = [p.replace(annotation=inspect.Parameter.empty) for p in parameters]
    return str(inspect.Signature(unannotated))


_GENERATORS_BY_PAGE = {"commands.md": _render_command_reference, "api.md": _render_api_reference}

if __name__ == "__main__":
    for path in PAGES:
        path.write_text(render_page(path), "utf-8")
