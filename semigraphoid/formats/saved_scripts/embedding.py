"""Loaded and fitted networks as JSON values, which a saved script embeds in `restore`.

A `network` or `gaussian` block would make their rounded numbers exact, and lose the fit's report.
The keys belong to the script format: renaming or removing one needs a migration.
"""

import json
from collections.abc import Mapping
from math import isfinite
from typing import Any, NamedTuple

from semigraphoid.core.errors import InputError
from semigraphoid.distributions.discrete.factor import Factor
from semigraphoid.distributions.linear.equation import Equation
from semigraphoid.distributions.model.gaussian import Gaussian
from semigraphoid.distributions.model.network import Network
from semigraphoid.document import InlineContent, Name
from semigraphoid.document.text import TextWriter
lazy from semigraphoid.data.estimators import Score
lazy from semigraphoid.data.fitted_models import FitReport, FittedGaussian, FittedNetwork

_TYPE_NAMES = {dict: "an object", list: "a list", str: "a string", int: "an integer"}


class DataReference(NamedTuple):
    """The path, format and checksum of a file of data."""

    file: str
    format: str
    sha256: str
    is_version_1: bool


def encode_network(network: Network | Gaussian) -> dict[str, Any]:
    """Return a JSON record with the full-precision numbers of `network`, and any fit report."""
    record: dict[str, Any] = (
        {"factors": list(map(_encode_factor, network.factors))}
        if isinstance(network, Network)
        else {"equations": list(map(_encode_equation, network.equations))}
    )
    if report := getattr(network, "report", None):
        record["report"] = _encode_report(report)
    return record


def parse_record(text: str) -> Network | Gaussian | DataReference:
    """Return what the JSON `text` of a `restore` command defines, or raise `InputError`."""
    try:
        record = json.loads(text)
        if "file" in record:
            file, format, sha256 = (_require(record[k], str) for k in ("file", "format", "sha256"))
            return DataReference(file, format, sha256, record.get("version") == 1)
        return _decode_network(record)
    except json.JSONDecodeError as error:
        cause = f"its JSON is invalid or truncated at character {error.pos + 1:,}."
    except KeyError as error:
        cause = f"it lacks the key {error}."
    except InputError as error:
        cause = error.message
    except ValueError, OverflowError, RecursionError:
        cause = "a number is too large, or the JSON is nested too deeply."
    raise InputError(f"The saved record is malformed: {cause}")


def _require[Value](value: object, value_type: type[Value]) -> Value:
    if not isinstance(value, value_type):
        raise InputError(f"expected {_TYPE_NAMES[value_type]}, not {json.dumps(value)[:40]}.")
    return value


def _decode_list(value: object, length: int) -> list[Any]:
    if len(items := _require(value, list)) != length:
        raise InputError(f"expected a list of {length} items, not {json.dumps(value)[:40]}.")
    return items


def _decode_number(value: object) -> float:
    if not (isinstance(value, (int, float)) and isfinite(value)):
        raise InputError(f"expected a finite number, not {json.dumps(value)[:40]}.")
    return float(value)


def _decode_network(record: Mapping[str, Any]) -> Network | Gaussian:
    if "equations" not in record:
        factors = list(map(_decode_factor, _require(record["factors"], list)))
        if "report" not in record:
            return Network(factors, exact=False)
        parents = {factor.variable: factor.parents for factor in factors}
        return FittedNetwork(factors, _decode_report(record["report"], parents))
    equations = list(map(_decode_equation, _require(record["equations"], list)))
    if "report" not in record:
        return Gaussian(equations, exact=False)
    parents = {equation.variable: equation.parents for equation in equations}
    return FittedGaussian(equations, _decode_report(record["report"], parents))


def _encode_factor(factor: Factor) -> dict[str, Any]:
    return {
        "variable": factor.variable,
        "parents": factor.parents,
        "states": factor.states,
        "rows": [[key, list(map(float, row))] for key, row in factor.rows.items()],
    }


def _decode_factor(value: object) -> Factor:
    record = _require(value, dict)
    pairs = [_decode_list(pair, 2) for pair in _require(record["rows"], list)]
    rows = {
        _decode_names(key): tuple(map(_decode_number, _require(row, list))) for key, row in pairs
    }
    if len(rows) < len(pairs):
        raise InputError(f"the table of {record['variable']} has a row twice.")
    parents, states = _decode_names(record["parents"]), _decode_names(record["states"])
    return Factor(_decode_name(record["variable"]), parents, states, rows)


def _decode_name(value: object) -> str:
    return str(value) if isinstance(value, (int, float)) else _require(value, str)


def _decode_names(values: object) -> tuple[str, ...]:
    return tuple(map(_decode_name, _require(values, list)))


def _encode_equation(equation: Equation) -> dict[str, Any]:
    return {
        "variable": equation.variable,
        "intercept": float(equation.intercept),
        "coefficients": {parent: float(value) for parent, value in equation.coefficients.items()},
        "variance": float(equation.variance),
    }


def _decode_equation(value: object) -> Equation:
    record = _require(value, dict)
    items = _require(record["coefficients"], dict).items()
    coefficients = {parent: _decode_number(number) for parent, number in items}
    intercept, variance = _decode_number(record["intercept"]), _decode_number(record["variance"])
    return Equation(_decode_name(record["variable"]), intercept, coefficients, variance)


def _encode_report(report: FitReport) -> dict[str, Any]:
    return {
        "kind": report.kind,
        "reason": _encode_inline_content(report.reason),
        "rows": report.rows,
        "scores": {
            node: [score.log_likelihood, score.parameters, score.unseen]
            for node, score in report.scores.items()
        },
        "prior": report.prior,
        "notes": list(map(_encode_inline_content, report.notes)),
        "weights": report.weights,
        "total_weight": report.total_weight,
    }


def _decode_score(value: object, parent_count: int) -> Score:
    log_likelihood, parameter_count, unseen = _decode_list(value, 3)
    keys = (_decode_names(_decode_list(key, parent_count)) for key in _require(unseen, list))
    return Score(_decode_number(log_likelihood), _require(parameter_count, int), tuple(keys))


def _decode_report(value: object, parents_by_node: Mapping[str, tuple[str, ...]]) -> FitReport:
    record = _require(value, dict)
    scores = {
        node: _decode_score(score, len(parents_by_node.get(node, ())))
        for node, score in _require(record["scores"], dict).items()
    }
    if scores.keys() != parents_by_node.keys():
        raise InputError("its report needs one score for each variable.")
    weights, total_weight = record.get("weights"), record.get("total_weight")
    # These are only validated, because JSON output keeps an integer as an integer.
    _decode_number(record["prior"])
    if weights is not None or total_weight is not None:
        _decode_number(total_weight)
    return FitReport(
        kind=str(record["kind"]),
        reason=_decode_inline_content(record["reason"]),
        rows=_require(record["rows"], int),
        scores=scores,
        prior=record["prior"],
        notes=list(map(_decode_inline_content, _require(record["notes"], list))),
        weights=None if weights is None else _require(weights, str),
        total_weight=total_weight,
    )


def _encode_inline_content(content: InlineContent) -> Any:
    if isinstance(content, Name):
        return {"name": content.name}
    return (
        list(map(_encode_inline_content, content))
        if isinstance(content, tuple)
        else TextWriter().format_inline(content)
    )


def _decode_inline_content(value: Any) -> InlineContent:
    if isinstance(value, dict):
        return Name(str(value["name"]))
    return tuple(map(_decode_inline_content, value)) if isinstance(value, list) else str(value)
