"""The fuzz targets. Each runs one input in a scratch directory, and raises on a finding."""

import json
import pickle
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any
from unittest.mock import patch

from jsonschema import Draft202012Validator  # type: ignore[import-untyped]

from fuzz.invariants import (
    allow_user_errors,
    check_error,
    check_model_round_trip,
    check_session_round_trip,
    render_document,
)
from fuzz.mutation import mutate_json, mutate_text
from fuzz.seeds import ROOT, iter_scripts, iter_test_literals
from semigraphoid import DAG, Data, Session, Sheet, fit, verify
from semigraphoid.console.roster import read_roster
from semigraphoid.core.errors import InputError, SemigraphoidError
from semigraphoid.core.limits import time_limit
from semigraphoid.formats.detection.registry import FORMAT_NAMES
from semigraphoid.formats.loading import read
from semigraphoid.language.script import parse_script
from semigraphoid.reasoning.model import Relation
from semigraphoid.reasoning.obligations import claim_from_json
from semigraphoid.session.context import Context
from semigraphoid.session.outcome import Failure, Outcome
from semigraphoid.session.output import OUTPUT_FORMATS
from semigraphoid.session.output_formatter import OutputFormatter
from semigraphoid.session.script import Source
from semigraphoid.verification.certificates import _read_assumptions

TIMEOUT_SECONDS = 1.0
_CONTRADICTING_VERDICTS = {
    "derivable": {"refuted"},
    "valid": {"refuted"},
    "refuted": {"derivable", "valid"},
}


@dataclass(frozen=True)
class Target:
    """`run` checks one input. It and `iter_seeds` write only in the directory that they get."""

    run: Callable[[bytes, Path], None]
    iter_seeds: Callable[[Path], Iterable[str]]
    mutate: Callable[[bytes, Sequence[bytes], Random], bytes] = mutate_text


def _resolve_inside_directory(context: Context, text: str) -> Path:
    return context.source.directory / re.sub(r"[^\w.-]|^\.", "_", text.rpartition("/")[2])


def collect_records(session: Session, source: Source) -> list[dict[str, Any]]:
    """Run `source`, format each result in every format, and return the JSON of the answers."""

    def format_result(result: Outcome | Failure) -> dict[str, Any] | None:
        for output_format in OUTPUT_FORMATS:
            for chunk in OutputFormatter(output_format).format_result(result):
                chunk.text.encode()
        if isinstance(result, Failure):
            check_error(result.error)
            assert result.error.line, f"No line number: {result.error}"
            return None
        record: dict[str, Any] | None = json.loads(json.dumps(result.to_record(), allow_nan=False))
        return record

    return list(filter(None, session.iter_results(source, format_result)))


@cache
def _load_schema() -> Draft202012Validator:
    return Draft202012Validator(json.loads((ROOT / "docs/schema.json").read_bytes()))


def _check_evidence(records: list[dict[str, Any]]) -> None:
    for record in records:
        assert _load_schema().is_valid(record), f"Not in the schema: {record}"
    failures = verify(records).failures
    assert not failures, f"Rejected evidence: {failures[0][1]}"


def run_script(data: bytes, directory: Path) -> None:
    """Run every command of a script, and check its evidence, its sheet and its saved state."""
    shutil.copytree(ROOT / "examples/data", directory, dirs_exist_ok=True)
    (directory / "garden.csv").write_text("Rain,Wet\nyes,yes\nno,no\nno,yes\n")
    session = Session(timeout=TIMEOUT_SECONDS, limit=20, seed=0)
    # As a submission, the script continues after an error.
    source = Source(data.decode(errors="replace"), directory=directory, is_submission=True)
    # Every path of a script is resolved by this method.
    with patch.object(Context, "resolve_path", _resolve_inside_directory):
        _check_evidence(collect_records(session, source))
        pickle.loads(pickle.dumps(session.snapshot))
        with time_limit(TIMEOUT_SECONDS):
            if session.snapshot.sheet.questions:
                for entry in Sheet(session).build_handout(solutions=True):
                    render_document(entry.document)
                Sheet(session).format_answer_key()
            for definition in session.snapshot.state.definitions.values():
                check_model_round_trip(definition.value, directory)
        check_session_round_trip(session, directory)


def iter_script_seeds(_: Path) -> Iterator[str]:
    """Yield the scripts of the project, and the string literals of the tests that parse."""
    yield from iter_scripts()
    for pattern in ("session/**/*.py", "language/*.py", "coursework/*.py", "render/*.py"):
        for text in iter_test_literals(pattern):
            with suppress(SemigraphoidError):
                if " " in text and parse_script(text):
                    yield text


def read_file(data: bytes, directory: Path) -> None:
    """Load a file, with the format detected and with a format given, and use its content."""
    path = directory / "input"
    path.write_bytes(data)
    for file_format in (None, Random(data).choice(FORMAT_NAMES)):
        with time_limit(TIMEOUT_SECONDS):
            try:
                loaded = read(path, file_format)
            except SemigraphoidError as error:
                check_error(error)
                continue
            render_document(loaded.document())
            model = loaded.model
            if isinstance(model, Data):
                names = [column.name for column in model.columns]
                with allow_user_errors():
                    render_document(fit(DAG(pairwise(names), names), model).document())
            check_model_round_trip(model, directory)
        session = Session(timeout=TIMEOUT_SECONDS)
        script = f'load M "input" as {file_format or loaded.format}\nshow M'
        collect_records(session, Source(script, directory=directory))
        check_session_round_trip(session, directory)


def iter_file_seeds(directory: Path) -> Iterator[str]:
    """Yield the string literals of the readers' tests that load."""
    for text in iter_test_literals("formats/*.py"):
        with suppress(SemigraphoidError, UnicodeError):
            (directory / "input").write_text(text, "utf-8")
            read(directory / "input")
            yield text


def verify_record(data: bytes, _: Path) -> None:
    """Verify one record, and compare an accepted verdict with that of the prover."""
    record, is_accepted = json.loads(data), False
    with allow_user_errors(), time_limit(TIMEOUT_SECONDS):
        verification = verify([record])
        render_document(verification.document())
        is_accepted = verification.verified > 0
    if is_accepted and isinstance(record["answer"], str):
        assumed = _read_assumptions(record)
        relation = Relation.from_values(
            assumed.facts, assumed.axioms, assumed.variable_set, assumed.model_class
        )
        with suppress(InputError), time_limit(TIMEOUT_SECONDS):
            verdict = relation.prove(claim_from_json(record["claim"])).answer
            assert verdict not in _CONTRADICTING_VERDICTS[record["answer"]], "Accepted but false"


def iter_record_seeds(directory: Path) -> Iterator[str]:
    """Yield each record with a certificate that the scripts of the project give."""
    for text in iter_scripts():
        source = Source(text, directory=directory, can_access_files=False)
        for record in collect_records(Session(timeout=TIMEOUT_SECONDS), source):
            if verify([record]).verified:
                yield json.dumps(record)


def restore_record(data: bytes, directory: Path) -> None:
    """Restore a network from the JSON in a saved session, and query it."""
    queries = "show N\nholds Rain ⊥ Wet in N\ndistribution Wet in N\ncovariance N"
    run_script(b"restore N " + data + b"\n" + queries.encode(), directory)


def iter_restore_seeds(directory: Path) -> Iterator[str]:
    """Yield the records of data, and of a loaded, a fitted and a Gaussian network."""
    (directory / "garden.csv").write_text("Rain,Wet,n\n0,1,2\n1,0,1\n1,1,3\n2,5,0\n")
    Session().run(
        'load D "garden.csv"; dag G { Rain -> Wet }; let A = fit G to D weights n\n'
        'let B = fit G to D as gaussian weights none; save A "a.bif"; load C "a.bif"; save "s.sg"',
        directory,
    )
    yield from re.findall(r"(?m)^restore \S+ (.*)", (directory / "s.sg").read_text("utf-8"))


@cache
def _load_sheet() -> Session:
    session = Session(seed=0)
    session.run((ROOT / "tests/session/all_questions.sg").read_text("utf-8"))
    return session


def mark_answers(data: bytes, _: Path) -> None:
    """Mark a student's script against a sheet that has every kind of question."""
    session = Session(timeout=TIMEOUT_SECONDS)
    session.snapshot = _load_sheet().snapshot
    source = Source(data.decode(errors="replace")).to_submission()
    _check_evidence(collect_records(session, source))


def iter_answer_seeds(_: Path) -> Iterator[str]:
    """Yield the right answer to each question."""
    yield from re.split(r"\n(?=answer )", Sheet(_load_sheet()).format_answer_key())


def read_roster_file(data: bytes, directory: Path) -> None:
    """Read a roster, and create a file for each of its names."""
    (directory / "input").write_bytes(data)
    with allow_user_errors():
        for name in read_roster(directory / "input"):
            assert Path(name).name == name, "A name is a path"
            (directory / f"{name}.txt").touch(exist_ok=False)


TARGETS = {
    "scripts": Target(run_script, iter_script_seeds),
    "files": Target(read_file, iter_file_seeds),
    "evidence": Target(verify_record, iter_record_seeds, mutate_json),
    "answers": Target(mark_answers, iter_answer_seeds),
    "sessions": Target(restore_record, iter_restore_seeds, mutate_json),
    "rosters": Target(
        read_roster_file, lambda _: ["Ada\nAlan Turing\n", '# Class\nid;Name\n1;"Noether, Emmy"\n']
    ),
}
