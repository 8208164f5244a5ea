"""The resource limits of the current request. Long loops call `check_deadline`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from time import monotonic

from semigraphoid.core.errors import ArgumentTypeError, LimitError

DEFAULT_TIMEOUT_SECONDS = 30.0
DEFAULT_MAX_LIST_LENGTH = 10_000
MAX_MEMORY_BYTES = 2 * 2**30
MAX_DIGIT_COUNT = 10_000

_deadline: ContextVar[tuple[float, float]] = ContextVar("deadline", default=(inf, inf))
progress_listener: ContextVar[Callable[[str], None] | None] = ContextVar("progress", default=None)


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Raise `LimitError` from work inside the block once `seconds` have elapsed."""
    if not isinstance(seconds, int | float | None):
        raise ArgumentTypeError(f"The time limit is a number of seconds or None, not {seconds!r}.")
    outer_deadline = _deadline.get()
    token = _deadline.set(
        outer_deadline if seconds is None else min(outer_deadline, (monotonic() + seconds, seconds))
    )
    try:
        yield
    finally:
        _deadline.reset(token)


@contextmanager
def default_time_limit() -> Iterator[None]:
    """Apply `DEFAULT_TIMEOUT_SECONDS` to the block, unless a time limit is already in force."""
    with time_limit(DEFAULT_TIMEOUT_SECONDS if _deadline.get()[0] == inf else None):
        yield


@contextmanager
def suppress_size_limit_error() -> Iterator[None]:
    """Suppress a size `LimitError` of optional work. Time and memory errors propagate."""
    try:
        yield
    except LimitError as error:
        if error.limit != "size":
            raise


def check_deadline() -> None:
    """Raise `LimitError` if the deadline has passed. Cheap enough for every outer loop."""
    deadline, seconds = _deadline.get()
    if monotonic() > deadline:
        raise build_timeout_error(seconds)


def get_remaining_seconds() -> float:
    """Return the seconds until the deadline, or infinity if there is none."""
    return max(0.0, _deadline.get()[0] - monotonic())


def build_timeout_error(seconds: float | None = None) -> LimitError:
    """Return the error for a timeout of `seconds`, by default the current one."""
    seconds = _deadline.get()[1] if seconds is None else seconds
    return LimitError(f"Stopped at the time limit of {seconds:g} s.", "time")


def build_memory_error() -> LimitError:
    """Return the error for exceeding `MAX_MEMORY_BYTES`."""
    return LimitError(f"Stopped at the memory limit of {MAX_MEMORY_BYTES / 2**30:g} GiB.", "memory")


def report_progress(stage: str) -> None:
    """Send `stage`, such as "read 2,000,000 rows", to the progress listener."""
    if listener := progress_listener.get():
        listener(stage)
