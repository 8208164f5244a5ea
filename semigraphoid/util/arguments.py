"""Turns a wrong argument of the public API into an `InputError` that names the parameter.

Arguments are compared with the annotations only after a call has failed, so a valid call pays
for no check and triggers no lazy import.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import wraps
from types import UnionType
from typing import Any, Literal, TypeAliasType, get_args, get_origin, get_type_hints
lazy import inspect
lazy import reprlib

from semigraphoid.core.errors import ArgumentTypeError, InputError


def explain_wrong_arguments[**Parameters, Result](
    function: Callable[Parameters, Result],
) -> Callable[Parameters, Result]:
    """Wrap `function` so that a failure caused by an argument's type is an `ArgumentTypeError`."""

    @wraps(function)
    def call_function(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        try:
            return function(*args, **kwargs)
        except InputError:
            raise
        except (TypeError, AttributeError, ValueError, LookupError) as error:
            if message := _describe_mismatch(function, args, kwargs):
                raise ArgumentTypeError(message) from error
            raise

    return call_function


def require_ordered[Items](items: Items, parameter: str) -> Items:
    """Return `items`, unless it is a set of several, whose order changes with the hash seed."""
    if isinstance(items, (set, frozenset)) and len(items) > 1:
        raise ArgumentTypeError(f"`{parameter}` must be a list or tuple, since a set has no order.")
    return items


def _describe_mismatch(
    function: Callable[..., object], args: tuple[object, ...], kwargs: Mapping[str, object]
) -> str | None:
    """Return a message about the first argument that contradicts its annotation, if any."""
    name = function.__qualname__.removesuffix(".__init__")
    signature = inspect.signature(function)
    try:
        arguments = signature.bind(*args, **kwargs).arguments
    except TypeError as error:
        return f"Wrong arguments for {name}: {error}."
    annotations = get_type_hints(function)
    for parameter, value in arguments.items():
        if not _is_instance(value, annotation := annotations.get(parameter, Any)):
            expected = _format_annotation(annotation)
            return f"`{parameter}` of {name} must be {expected}, not {reprlib.repr(value)}."
    return None


def _is_instance(value: object, annotation: Any) -> bool:
    """Return whether `value` has the type `annotation`, including the items of a collection."""
    if isinstance(annotation, TypeAliasType):
        return _is_instance(value, annotation.__value__)
    origin, arguments = get_origin(annotation) or annotation, get_args(annotation)
    if origin is UnionType:
        return any(_is_instance(value, member) for member in arguments)
    if origin is Literal:
        return any(type(value) is type(member) and value == member for member in arguments)
    if origin is Any or not isinstance(origin, type):
        return True
    # `isinstance` rejects a protocol, which classes here do not inherit from.
    if getattr(origin, "_is_protocol", False):
        return all(hasattr(value, member) for member in origin.__protocol_attrs__)  # type: ignore[attr-defined]
    if not isinstance(value, (int, float) if origin is float else origin):
        return False
    if origin is tuple and isinstance(value, tuple) and arguments and ... not in arguments:
        return len(value) == len(arguments) and all(
            map(_is_instance, value, arguments, strict=False)
        )
    if isinstance(value, Mapping) and len(arguments) == 2:
        return all(all(map(_is_instance, item, arguments, strict=False)) for item in value.items())
    has_items = arguments and issubclass(origin, Iterable) and isinstance(value, Collection)
    return not has_items or all(_is_instance(item, arguments[0]) for item in value)  # type: ignore[attr-defined]


def _format_annotation(annotation: Any) -> str:
    """Format `annotation` without module names, and with its aliases expanded."""
    if isinstance(annotation, TypeAliasType):
        return _format_annotation(annotation.__value__)
    origin, arguments = get_origin(annotation) or annotation, get_args(annotation)
    if origin in (UnionType, Literal):
        return " or ".join(map(_format_annotation, arguments))
    name = "None" if origin is type(None) else getattr(origin, "__name__", repr(origin))
    return f"{name}[{', '.join(map(_format_annotation, arguments))}]" if arguments else name
