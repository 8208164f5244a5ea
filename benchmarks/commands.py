"""Benchmarks each command through `Session` and through the Python API, at two sizes.

The session's time includes parsing the command and formatting its text. Each measurement is a first
call on new models. Constructing the models and importing libraries are not timed.
"""

import random
from collections.abc import Callable, Iterator
from itertools import count, product
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import semigraphoid as sg
from benchmarks.command_suites import SUITES, Call
from benchmarks.timing import format_duration, print_time, read_clock
from semigraphoid.answers.listing import Listing
from semigraphoid.core.limits import DEFAULT_MAX_LIST_LENGTH
from semigraphoid.document.text import TextWriter
from semigraphoid.session.script import Source

# Names are never used twice, so no closure or index is found in a cache.
_NAME_COUNTER = count()

SMALL_SIZE = 5


def prepare_session(generate: Callable[..., str], size: int, directory: Path) -> SimpleNamespace:
    """Return a namespace with a new session, its models and the placeholder names."""
    prefix = f"v{next(_NAME_COUNTER)}_"
    names = [f"{prefix}{index}" for index in range(size)]
    session = sg.Session(timeout=120, seed=0)
    session.run(generate(random.Random(size), names, directory), directory)
    models = {name: session[name] for name in session.snapshot.state.definitions}
    placeholders = {
        "a": names[0],
        "m": names[size // 2],
        "z": names[-1],
        "rest": ", ".join(names[1:-1]),
        "names": names,
        "size": size,
    }
    return SimpleNamespace(
        session=session, directory=directory, R=session["assumptions"], **models, **placeholders
    )


def build_session_call(command: str) -> Call:
    def run(names: SimpleNamespace) -> object:
        source = Source(command.format(**vars(names)), directory=names.directory)
        *_, text = names.session.iter_results(
            source, lambda it: TextWriter().format_document(it.to_document())
        )
        if names.session.status:
            raise RuntimeError(text)
        return text

    return run


def measure_call(call: Call, names: SimpleNamespace) -> float:
    start = read_clock()
    if isinstance(result := call(names), Listing):
        result.cut(DEFAULT_MAX_LIST_LENGTH)
    return read_clock() - start


def iter_table_lines() -> Iterator[str]:
    small_header = f"Session, size {SMALL_SIZE}"
    yield f"| Command | Large size | {small_header} | Python | Session, large | Python |"
    yield "|---|--:|--:|--:|--:|--:|"
    with TemporaryDirectory() as directory:
        for generate, large, questions in SUITES:
            for command, call in questions.items():
                session_call = None if command.startswith("--") else build_session_call(command)
                calls = {"Session": session_call, "Python": call}
                for timed_call in filter(None, calls.values()):
                    measure_call(timed_call, prepare_session(generate, SMALL_SIZE, Path(directory)))
                times = []
                for size, (interface, timed_call) in product((SMALL_SIZE, large), calls.items()):
                    if timed_call is None:
                        times.append("")
                        continue
                    elapsed = measure_call(
                        timed_call, prepare_session(generate, size, Path(directory))
                    )
                    print_time(f"{command}, {interface}, size {size}", elapsed)
                    times.append(format_duration(elapsed))
                label = command.format(a="A", m="M", z="Z", rest="…", size="N")
                label = label.replace("|", "\\|")
                yield f"| `{label}` | {large:,} | {' | '.join(times)} |"


if __name__ == "__main__":
    for line in iter_table_lines():
        print(line, flush=True)
