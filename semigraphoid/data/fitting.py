"""Fits a DAG to data: validates the columns, and chooses between tables and regressions."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import inf
from typing import Literal

from semigraphoid.core.errors import InputError, require_known_names
from semigraphoid.core.names import quote_name
from semigraphoid.data.column_types import MAX_STATE_COUNT, Column
from semigraphoid.data.dataset import Data
from semigraphoid.data.estimators import estimate_regressions, estimate_tables
from semigraphoid.data.fitted_models import FitReport, FittedGaussian, FittedNetwork
from semigraphoid.data.labels import (
    are_formatted_numbers,
    group_variants,
    is_genotype,
)
from semigraphoid.data.total_rows import find_suspected_total
from semigraphoid.data.weights import reject_undeclared_weights, sum_weights
from semigraphoid.distributions.model.directed import DirectedDistribution
from semigraphoid.document import InlineContent, Name
from semigraphoid.graphs.model import Graph
from semigraphoid.util.arguments import explain_wrong_arguments

# Numbers are category codes if they repeat and have at most this many distinct values.
MAX_CATEGORY_COUNT = 10
MAX_PRIOR = 10**15

Kind = Literal["discrete", "gaussian"]


@explain_wrong_arguments
def fit(
    graph: Graph | DirectedDistribution,
    data: object,
    prior: float | Fraction = 0,
    kind: Kind | None = None,
    *,
    weights: str | Literal[False] | None = None,
    verbatim: bool = False,
) -> FittedNetwork | FittedGaussian:
    """The network with this graph that is most likely given the data. Its numbers are rounded.

    `data` is a `Data`, or a frame from which one can be made. `prior` is added to every cell of a
    discrete network's counts. Without `kind`, the columns that the graph names decide.

    `weights` names the column that says how often each row counts, and `False` says that none
    does. Without it, a column that looks like counts is an error. `verbatim` is as for `Data`.

    >>> from semigraphoid import DAG
    >>> network = fit(DAG([("A", "B")]), {"A": ["y", "y", "n"], "B": ["y", "n", "n"]})
    >>> network.factors[1].rows
    {('n',): (1.0, 0.0), ('y',): (0.5, 0.5)}
    """
    if kind not in (None, "discrete", "gaussian"):
        raise InputError(f"Data are fitted as discrete or as gaussian, not as {kind}.")
    if not 0 <= prior <= MAX_PRIOR:
        raise InputError(f"The prior is added to every count, and lies from 0 to {MAX_PRIOR:,}.")
    families = _collect_families(graph)
    if not isinstance(data, Data):
        data = Data(data, verbatim=verbatim)
    elif verbatim and not data.verbatim:
        data = Data(data.source, verbatim=True)
    weight_name = _get_weight_name(data, weights, families)
    used_columns = _get_complete_columns(data, [*families, *filter(None, [weight_name])])
    columns, weight_column = (
        used_columns[: len(families)],
        used_columns[-1].convert_fractions() if weight_name else None,
    )
    if weights is None:
        reject_undeclared_weights(data, columns)
    if not data.verbatim:
        _reject_totals(data, used_columns)
    total_weight: float = data.rows
    if weight_column:
        _require_numbers(data, [weight_column], "Weights must be numbers.")
        total_weight = sum_weights(data, weight_column)
    if kind:
        reason: InlineContent = "you asked for that"
    else:
        kind, reason = _infer_kind(data, columns, float(prior), max(data.rows, total_weight))
    notes = [*data.notes, *(note for column in columns for note in _describe_column(column, kind))]
    report = FitReport(
        kind, reason, data.rows, {}, float(prior), notes, weight_name, float(total_weight)
    )
    if kind == "gaussian":
        if prior:
            raise InputError("A prior is added to counts, so a Gaussian network cannot have one.")
        _require_numbers(data, columns, "A Gaussian network needs numbers.")
        equations, scores = estimate_regressions(data, families, weight_column, total_weight)
        return FittedGaussian(equations, replace(report, scores=scores))
    _require_states(columns)
    factors, scores = estimate_tables(data, families, float(prior), weight_column)
    return FittedNetwork(factors, replace(report, scores=scores))


def _get_weight_name(data: Data, weights: object, nodes: Collection[str]) -> str | None:
    if weights is None or weights is False:
        return None
    if type(weights) is int and str(weights) in data.source.names:
        weights = str(weights)
    if not isinstance(weights, str) or not weights:
        raise InputError("`weights` must be the name of a column, or False.")
    if weights.lower() == "none" and weights not in data.source.names:
        return None
    if weights in nodes:
        raise InputError(f"Column {quote_name(weights)} cannot be both a node and the weights.")
    return weights


def _reject_totals(data: Data, columns: Sequence[Column]) -> None:
    last_row = data.last_rows[-1]
    if suspect := find_suspected_total(
        data.columns, columns, last_row, data.rows, data.decode_column
    ):
        row, evidence = suspect
        raise InputError(
            f"The data seem to include a total: {data.source.format_row_location(row)} {evidence}. "
            "Remove such rows, or add `verbatim` if they are observations."
        )


def _collect_families(model: Graph | DirectedDistribution) -> dict[str, list[str]]:
    graph = model.graph if isinstance(model, DirectedDistribution) else model
    if not isinstance(graph, Graph) or not graph.nodes:
        raise InputError("`fit` needs a DAG with at least one node.")
    if graph.selected:
        raise InputError(
            f"`fit` refuses the selected node {quote_name(min(graph.selected))}: the data would be "
            "a biased sample of the graph's distribution."
        )
    if graph.deterministic:
        raise InputError(
            f"`fit` refuses the deterministic node {quote_name(min(graph.deterministic))}: "
            "the estimated table need not be a function. Remove the mark."
        )
    if graph.has_hidden:
        raise InputError(
            "`fit` needs a column for every node, and so refuses a graph with latent nodes or <->."
        )
    if graph.edges:
        raise InputError("`fit` needs a DAG. Direct the edges first, with `let H = orient G`.")
    families: dict[str, list[str]] = {node: [] for node in graph.nodes}
    for parent, child in graph.arcs:
        families[child].append(parent)
    return families


def _get_complete_columns(data: Data, names: Sequence[str]) -> list[Column]:
    by_name = {column.name: column for column in data.columns}
    for name in sorted(data.source.unsupported_types.keys() & names):
        data_type = data.source.unsupported_types[name]
        raise InputError(f"Column {quote_name(name)} holds {data_type}, not numbers or text.")
    require_known_names(names, by_name, "column")
    columns = [by_name[name] for name in names]
    if missing_cells := [
        (column.first_missing, column.name) for column in columns if column.first_missing
    ]:
        row, name = min(missing_cells)
        marker = by_name[name].missing_marker
        advice = f" If {marker!r} is a value and no missing one, add `verbatim`." if marker else ""
        raise InputError(
            f"Column {quote_name(name)} has a missing value in "
            f"{data.source.format_row_location(row)}. `fit` needs complete data: fill such rows "
            f"in, or remove them.{advice}"
        )
    return columns


def _infer_kind(
    data: Data, columns: Sequence[Column], prior: float, observation_count: float
) -> tuple[Kind, InlineContent]:
    labelled = [column for column in columns if column.kind == "labels"]
    numeric = [column for column in columns if column.kind != "labels"]
    if not labelled:
        for column in sorted(numeric, key=lambda column: bool(column.equal_codes)):
            if column.kind == "numbers" and not column.equal_codes:
                return "gaussian", (Name(column.name), " holds decimals, and all cells are numbers")
            if _is_categorical(column, observation_count):
                continue
            if prior and column.states:
                return "discrete", "a prior was given"
            if column.equal_codes:
                raise InputError(
                    f"Column {quote_name(column.name)} has {' and '.join(column.equal_codes)}. Add "
                    "`as discrete` if they are different codes, or `as gaussian` if one number."
                )
            return "gaussian", (Name(column.name), " takes many values, and all cells are numbers")
        noun = "codes" if any(column.equal_codes for column in numeric) else "whole numbers"
        return "discrete", f"each column holds at most {MAX_CATEGORY_COUNT} different {noun}"
    if measurement_columns := [
        column for column in labelled if _is_measurement(column, observation_count)
    ]:
        advice = "Write numbers without units or separators of thousands, or add `as discrete`."
        raise _build_non_numeric_error(data, measurement_columns[0], advice)
    if continuous_columns := [
        column
        for column in numeric
        if not _is_categorical(column, observation_count if column.is_percentage else inf)
    ]:
        raise InputError(
            f"Column {quote_name(continuous_columns[0].name)} holds many different numbers, but "
            f"column {quote_name(labelled[0].name)} holds labels, such as "
            f"{_format_first_label(labelled[0])}. A network is all discrete or all Gaussian: group "
            "the numbers, code the labels, or add `as discrete` to take each number as a value."
        )
    return "discrete", (Name(labelled[0].name), " holds labels")


def _require_numbers(data: Data, columns: Sequence[Column], advice: str) -> None:
    for column in columns:
        if column.first_label:
            raise _build_non_numeric_error(data, column, advice)
        _require_unambiguous_numbers(column)


def _require_states(columns: Sequence[Column]) -> None:
    for column in columns:
        if column.states is None:
            raise InputError(
                f"Column {quote_name(column.name)} has more than {MAX_STATE_COUNT:,} different "
                "values, the most that a discrete variable can take. Group them first."
            )
        for first, second, *_ in () if column.verbatim else group_variants(column.states):
            if not is_genotype(first):
                raise InputError(
                    f"Column {quote_name(column.name)} has {first!r} and {second!r}, which differ "
                    "only in case. Spell them alike, or add `verbatim` if they are different "
                    "values."
                )
        _require_unambiguous_numbers(column)


def _require_unambiguous_numbers(column: Column) -> None:
    if column.ambiguity:
        raise InputError(
            f"Column {quote_name(column.name)} {column.ambiguity}. Write the numbers with a "
            "decimal point, and with no separator of thousands."
        )


def _build_non_numeric_error(data: Data, column: Column, advice: str) -> InputError:
    row, _ = column.first_label or (0, "")
    return InputError(
        f"Column {quote_name(column.name)} has {_format_first_label(column)} in "
        f"{data.source.format_row_location(row)}, which is not a number. {advice}"
    )


def _describe_column(column: Column, kind: Kind) -> Iterator[InlineContent]:
    """Yield a note for each decision about the cells of `column`."""
    name = Name(column.name)
    if _mixes_labels_and_numbers(column):
        yield name, f" mixes numbers with {_format_first_label(column)}, which counts as a value."
    if column.merged_labels:
        pairs = [f"{label!r} as {state!r}" for label, state in column.merged_labels.items()]
        yield (
            name,
            f" has several spellings of a value: read {', '.join(pairs[:MAX_CATEGORY_COUNT])}.",
        )
    if column.is_percentage and kind == "gaussian":
        yield name, " holds percentages, which were read as fractions: 5% is 0.05."
    if column.equal_codes:
        reading = "one number" if kind == "gaussian" else "different values"
        yield name, f" has {' and '.join(column.equal_codes)}, which were read as {reading}."


def _is_measurement(column: Column, observation_count: float) -> bool:
    """Return whether the labels of `column` are measurements, such as `$1,200` or `7.5 kg`."""
    if _mixes_labels_and_numbers(column) and not _has_few_states(column):
        return True
    if column.verbatim or column.states is None:
        return False
    return not _is_categorical(column, observation_count) and (
        column.has_numbers or are_formatted_numbers(column.states)
    )


def _is_categorical(column: Column, observation_count: float) -> bool:
    """Return whether `column` has few values, which repeat."""
    return _has_few_states(column) and len(column.states or ()) <= max(3, observation_count / 2)


def _format_first_label(column: Column) -> str:
    _, text = column.first_label or (0, "")
    return repr(text[:40])


def _mixes_labels_and_numbers(column: Column) -> bool:
    """Return whether `column` has labels among numbers, such as `3+`."""
    return column.kind == "labels" and column.has_numbers


def _has_few_states(column: Column) -> bool:
    return column.states is not None and len(column.states) <= MAX_CATEGORY_COUNT
