"""Converts a written graph or matrix to a counterexample that the kernel can check."""

from fractions import Fraction

from semigraphoid.core.errors import InputError
from semigraphoid.core.names import quote_name
from semigraphoid.document import iter_links
from semigraphoid.kernel.covariance import CovarianceMatrix
from semigraphoid.kernel.graph import LinkGraph
from semigraphoid.language.command import Braces, WrittenMatrix
from semigraphoid.reasoning.assumptions import Assumptions
from semigraphoid.session.expectations import value_parsing as values
lazy from semigraphoid.distributions.model.gaussian import Gaussian
lazy from semigraphoid.reasoning.results.counterexample_models import convert_model


def parse_counterexample(
    value: Braces | WrittenMatrix, assumptions: Assumptions
) -> CovarianceMatrix | LinkGraph:
    """Return the member of the class of `assumptions` that `value` describes."""
    names = assumptions.variables
    if isinstance(value, WrittenMatrix):
        return convert_model(Gaussian.from_matrix(value.variables or names, value.rows, value.kind))
    return (
        _parse_graph(value, names, "dag" if "->" in arrows else "graph")
        if (arrows := assumptions.model_class.arrows)
        else _parse_matrix(value, names)
    )


def _parse_graph(value: Braces, names: tuple[str, ...], keyword: str) -> LinkGraph:
    """Return the graph of `value`, which may omit isolated nodes and may have further ones."""
    block = value.to_graph_block(keyword)
    if any(nodes for mark, nodes in block.marks.items() if mark != "latent"):
        raise InputError("The nodes of a counterexample take no attribute other than `latent`.")
    links = tuple((a, arrow, b) for (a, b), arrow in iter_links(block))
    return LinkGraph(tuple(dict.fromkeys([*names, *block.nodes])), links)


def _parse_matrix(value: Braces, names: tuple[str, ...]) -> CovarianceMatrix:
    """Return the matrix of `value`, whose rows and columns are in the order of `names`."""
    rows = [row.items for row in value.items if isinstance(row, Braces)]
    if any(len(part) != len(names) for part in (value.items, rows, *rows)):
        raise InputError(
            "A Gaussian counterexample is a covariance matrix such as {{2, -1}, {-1, 2}}, here "
            f"with one row and one column for each of {', '.join(map(quote_name, names))}."
        )
    return CovarianceMatrix(names, tuple(tuple(map(_parse_entry, row)) for row in rows))


def _parse_entry(value: values.ValuePart) -> Fraction:
    number = values.parse_number(value)
    if not isinstance(number, (Fraction, int)):
        raise InputError("A counterexample needs numbers, not symbols.")
    return Fraction(number)
