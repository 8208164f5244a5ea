"""The part of threadpoolctl that this package uses. numpy has one thread under Pyodide."""

from contextlib import nullcontext


def threadpool_limits(limits: int, user_api: str) -> nullcontext[None]:
    """Return a context manager that has no effect."""
    return nullcontext()
