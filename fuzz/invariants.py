"""What must hold for every input. A violation raises `AssertionError`."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from semigraphoid import Data, Session, load, save
from semigraphoid.core.errors import InputError, LimitError, SemigraphoidError
from semigraphoid.distributions.model.network import Network
from semigraphoid.document import Document
from semigraphoid.graphs.model import Graph
from semigraphoid.model import Model
from semigraphoid.session.output import OUTPUT_FORMATS
from semigraphoid.session.output_formatter import OutputFormatter
from semigraphoid.session.views import build_view

_PYTHON_INTERNALS = re.compile(r"[a-z]Error\(|object at 0x|frozenset\(|Fraction\(|Token\(|NoneType")


def check_error(error: SemigraphoidError) -> None:
    """Assert that `error` is an input or limit error, whose message shows no Python internals."""
    assert isinstance(error, InputError | LimitError), f"Unexpected error type: {error!r}"
    assert not _PYTHON_INTERNALS.search(error.message), f"Unusable message: {error.message}"


@contextmanager
def allow_user_errors() -> Iterator[None]:
    """Suppress an error that passes `check_error`."""
    try:
        yield
    except SemigraphoidError as error:
        check_error(error)


def render_document(document: Document) -> None:
    """Format and encode `document` in every output format."""
    for output_format in OUTPUT_FORMATS:
        for chunk in OutputFormatter(output_format).format_document(document):
            chunk.text.encode()


def describe_model(model: Model | Data) -> object:
    """Return a value that is equal for models which no command distinguishes."""
    if isinstance(model, Graph):
        return model, set(model.nodes), model.graph_type
    if isinstance(model, Network) and not model.exact:
        return {factor.variable: factor for factor in model.factors}
    return json.dumps(build_view(model).record(), sort_keys=True)


def check_model_round_trip(model: Model | Data, directory: Path) -> None:
    """Assert that `model` loads back equal from each file format that accepts it."""
    if isinstance(model, Graph):
        suffixes = ["dot", "dagitty", "graphml", "csv"]
    else:
        suffixes = ["bif", "xmlbif"] if isinstance(model, Network) and not model.exact else []
    for suffix in suffixes:
        path = directory / f"round-trip.{suffix}"
        path.unlink(missing_ok=True)
        with allow_user_errors():
            save(model, path)
        if path.exists():
            assert describe_model(load(path)) == describe_model(model), f"Changed in .{suffix}"


def check_session_round_trip(session: Session, directory: Path) -> None:
    """Assert that `session` reopens equal, unless `save` refuses it."""
    path = directory / "round-trip.sg"
    path.unlink(missing_ok=True)
    with allow_user_errors():
        session.run(f'save "{path.name}"', directory)
    if path.exists():
        reopened = Session(timeout=session.settings.timeout)
        reopened.run(f'run "{path.name}"', directory)
        assert _describe_session(reopened) == _describe_session(session), "Changed in .sg"


def _describe_session(session: Session) -> object:
    state = session.snapshot.state
    models = {name: describe_model(state.get_value(name)) for name in state.definitions}
    settings = state.is_declared, state.axioms, state.model_class, state.default_model_name
    return list(state.facts), set(state.names), dict(state.rules), settings, models
