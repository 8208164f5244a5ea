"""Formats the evidence about a class: a matrix, a graph, or an analysis by cases."""

from collections.abc import Collection, Iterator, Sequence

from semigraphoid.core.names import quote_name, sort_names
from semigraphoid.core.statement import Dependence, Statement
from semigraphoid.document import (
    Block,
    Code,
    Figure,
    Formula,
    Grid,
    Indented,
    InlineContent,
    Name,
    Paragraph,
    ProofSteps,
    Walk,
    join_items,
    join_names,
    join_series,
)
from semigraphoid.document.tex import format_tex_name
from semigraphoid.kernel.covariance import CovarianceMatrix
from semigraphoid.kernel.entropy import Identity, Lemma
from semigraphoid.kernel.entropy_cases import Argument
from semigraphoid.kernel.graph import Link, LinkAnalysis, LinkGraph
from semigraphoid.reasoning.assumptions import Assumptions
from semigraphoid.reasoning.counterexamples.class_refutation import ClassRefutation
from semigraphoid.reasoning.model_classes import ModelClass
from semigraphoid.reasoning.results.premise_text import (
    MAX_DISPLAYED_DEPENDENCES,
    summarize_dependences,
)
lazy from semigraphoid.graphs.results.path_status import PathClassifier
lazy from semigraphoid.graphs.results.separation import GraphExplanation
lazy from semigraphoid.reasoning.results.certificate_text import (
    INFORMATION_INTRODUCTION,
    describe_lemmas_and_identity,
)
lazy from semigraphoid.reasoning.results.counterexample_models import convert_graph
lazy from semigraphoid.reasoning.results.premise_text import describe_premises

_MAX_DISPLAYED_LINK_CASES = 16


def describe_class_refutation(
    refutation: ClassRefutation, model_class: ModelClass
) -> Iterator[Block]:
    """Yield the matrix or the graph of `refutation`, and why each statement fails in it."""
    model = refutation.model
    if isinstance(model, CovarianceMatrix):
        yield from _describe_matrix(model, refutation.failing)
    else:
        yield from _describe_graph(model, refutation, model_class)
    if refutation.premises:
        noun = "graph" if isinstance(model, LinkGraph) else "Gaussian"
        yield Paragraph(f"In this {noun}, ", describe_premises(refutation.premises), ".")
    statements = refutation.failing
    if len(refutation.dependences) <= MAX_DISPLAYED_DEPENDENCES:
        statements += refutation.dependences
    for statement in statements:
        suffix = "" if statement in refutation.failing else ", as assumed"
        yield Paragraph(
            statement, f" fails{suffix}: ", _explain_failure(model, statement, model_class), "."
        )
    if len(refutation.dependences) > MAX_DISPLAYED_DEPENDENCES:
        yield summarize_dependences(refutation.dependences)


def _describe_matrix(matrix: CovarianceMatrix, failing: Sequence[Statement]) -> Iterator[Block]:
    """Yield `matrix`, without the uncorrelated variables that `failing` does not mention."""
    names, rows = matrix.variables, matrix.rows
    indices = [
        index
        for index, name in enumerate(names)
        if sum(map(bool, rows[index])) > 1 or any(name in s.variables for s in failing)
    ] or list(range(len(names)))
    yield Paragraph("Its covariance matrix, which is positive definite:")
    yield Grid(
        ["", *(Name(names[i]) for i in indices)],
        [[Name(names[i]), *(str(rows[i][j]) for j in indices)] for i in indices],
    )
    if omitted_names := [name for index, name in enumerate(names) if index not in indices]:
        verb = " are each" if len(omitted_names) > 1 else " is"
        yield Paragraph(join_names(omitted_names), verb, " independent of all other variables.")


def _describe_graph(
    graph: LinkGraph, refutation: ClassRefutation, model_class: ModelClass
) -> Iterator[Block]:
    yield Figure(convert_graph(graph, model_class))
    if any(arrow == "<->" for _, arrow, _ in graph.links):
        necessity = " No DAG on these nodes alone refutes the claim."
        yield Paragraph(
            (Code("<->"), " stands for a common cause that is a further node."),
            necessity if refutation.needs_hidden_nodes else "",
        )
    if not refutation.is_smallest:
        yield Paragraph("The search for a smaller graph reached its limit.")
    elif len(graph.links) > 1:
        yield Paragraph("No graph of this kind refutes the claim with fewer links.")


def _explain_failure(
    model: CovarianceMatrix | LinkGraph, statement: Statement, model_class: ModelClass
) -> InlineContent:
    if isinstance(model, LinkGraph):
        graph = convert_graph(model, model_class)
        path = GraphExplanation(statement, False, graph).path
        walk = PathClassifier(graph, statement.given).classify_open_path(path).walk
        return "the path ", walk, " is open"
    covariances = model.compute_conditional_covariances(statement)
    a, b = next(
        (a, b)
        for a in sort_names(statement.x)
        for b in sort_names(statement.y)
        if covariances[a][b]
    )
    given = sort_names(statement.given)
    text, latex = (
        f"{operator}({format_name(a)}, {format_name(b)}"
        + (f" {bar} {', '.join(map(format_name, given))})" if given else ")")
        for operator, format_name, bar in (
            ("Cov", quote_name, "|"),
            (r"\mathrm{Cov}", format_tex_name, r"\mid"),
        )
    )
    return Formula(text, latex), f" = {covariances[a][b]}, which is not 0"


def describe_case_analysis(
    analysis: Argument | LinkAnalysis, hypotheses: Assumptions, alternatives: Collection[Statement]
) -> Iterator[Block]:
    """Yield the text of `analysis`, which ends each case in an alternative or a contradiction."""
    if isinstance(analysis, LinkAnalysis):
        yield from _describe_link_analysis(analysis, hypotheses, alternatives)
        return
    if _uses_entropy(analysis):
        yield INFORMATION_INTRODUCTION
    reasons = dict.fromkeys(hypotheses.premises, "the assumptions")
    yield from _describe_argument(analysis, reasons, alternatives, "")


def _describe_link_analysis(
    analysis: LinkAnalysis, hypotheses: Assumptions, alternatives: Collection[Statement]
) -> Iterator[Block]:
    arrows = hypotheses.model_class.arrows
    yield Paragraph(
        ("Only the links among ", join_names(sort_names(analysis.nodes)), " matter"),
        (", where ", Code("<->"), " stands for a further common cause") if "<->" in arrows else "",
        ". Adding a link never creates a separation.",
    )
    if (case_count := analysis.tree.count(None)) > _MAX_DISPLAYED_LINK_CASES:
        yield Paragraph(
            f"The graphs fall into {case_count:,} cases, by which links they have. In each, the "
            "assumptions rule out every open path that would refute the claim. The JSON output has "
            "the cases."
        )
        return
    goals = [*alternatives, *hypotheses.dependences]
    for number, case in enumerate(analysis.iter_cases(hypotheses.premises, goals, arrows), 1):
        conditions = [("with ", _join_links(case.present))] if case.present else []
        conditions += [("without ", _join_links(case.absent))] if case.absent else []
        label = (f"Case {number}, ", join_items(conditions), ": the") if conditions else "The"
        if case.goal is None:
            yield Paragraph(label, " graph would have a cycle, or violate an assumption.")
            continue
        further_links = case.allowed - case.present
        yield Paragraph(
            (label, " assumptions allow no ", "further " if case.present else "", "link"),
            (" but ", _join_links(further_links), ". Even with every allowed link, ")
            if further_links
            else ", so ",
            (case.goal, " holds"),
            "." if case.goal in alternatives else ", which contradicts an assumption.",
        )


def _join_links(links: Collection[Link]) -> InlineContent:
    return join_series(Walk((a, b), (arrow,)) for a, arrow, b in sorted(links))


def _uses_entropy(argument: Argument) -> bool:
    if isinstance(argument, Lemma):
        return isinstance(argument.reason, Identity)
    return any(map(_uses_entropy, (*argument.sources, *argument.cases)))


def _describe_argument(
    argument: Argument,
    reasons: dict[Statement, str],
    alternatives: Collection[Statement],
    label: str,
) -> Iterator[Block]:
    if isinstance(argument, Lemma):
        if argument.statement not in reasons:
            yield from _describe_lemma(argument, reasons)
        elif argument.statement in alternatives:
            yield Paragraph("This establishes the claim.")
        if argument.statement not in alternatives:
            yield Paragraph("This contradicts the assumption ", Dependence(argument.statement), ".")
        return
    for source in argument.sources:
        if source.statement not in reasons:
            yield Paragraph(source.statement, " holds:")
            yield Indented(list(_describe_lemma(source, reasons)))
    yield Paragraph(
        ("By weak transitivity, ", join_series(source.statement for source in argument.sources)),
        (" give ", join_series(argument.hypotheses, "or"), "."),
    )
    for number, (hypothesis, case) in enumerate(
        zip(argument.hypotheses, argument.cases, strict=True), 1
    ):
        case_label = f"{label}{number}"
        case_reasons = reasons | {hypothesis: f"case {case_label}"}
        yield Paragraph(f"Case {case_label}: ", hypothesis)
        yield Indented(list(_describe_argument(case, case_reasons, alternatives, case_label + ".")))


def _describe_lemma(lemma: Lemma, reasons: dict[Statement, str]) -> Iterator[Block]:
    if isinstance(lemma.reason, Identity):
        yield from describe_lemmas_and_identity(lemma.reason, lemma.statement, reasons)
    else:
        yield ProofSteps(lemma.reason)
