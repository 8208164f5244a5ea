"""Formats an entropy certificate as a short argument."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise

from semigraphoid.core.names import Names, quote_name, sort_names
from semigraphoid.core.statement import Statement
from semigraphoid.document import (
    Block,
    Formula,
    Grid,
    Indented,
    InlineContent,
    Paragraph,
    ProofSteps,
    join_series,
)
from semigraphoid.document.tex import format_tex_name
from semigraphoid.kernel.chase import Chase
from semigraphoid.kernel.entropy import INGLETON_PARTS, Identity, Ingleton, Lemma, Term
from semigraphoid.kernel.sufficient_statistic import SufficientStatistic
from semigraphoid.reasoning.entropy.certification import Certificate

_TERMS_PER_LINE = 3
INFORMATION_INTRODUCTION = Paragraph(
    "The mutual information I of two sets given a third is never negative, and is zero "
    "exactly when they are independent given it."
)


def describe_certificate(certificate: Certificate) -> Iterator[Block]:
    """Yield an introduction, the lemmas of `certificate`, and the identity of its goal."""
    yield INFORMATION_INTRODUCTION
    reasons = dict.fromkeys(certificate.premises, "the assumptions")
    yield from describe_lemmas_and_identity(certificate.identity, certificate.goal, reasons)


def describe_lemmas_and_identity(
    identity: Identity, goal: Statement, premise_reasons: Mapping[Statement, str]
) -> Iterator[Block]:
    """Yield the lemmas and the sums of `identity`. `premise_reasons` justifies the premises."""
    reasons = {s.swapped(): reason for s, reason in premise_reasons.items()} | dict(premise_reasons)
    first_number = 1
    if extension := identity.extension:
        yield from _describe_lemmas(extension.lemmas, first_number, reasons)
        yield from _describe_statistic(extension.statistic, reasons)
        first_number += len(extension.lemmas)
    yield from _describe_lemmas(identity.lemmas, first_number, reasons)
    yield from _describe_identity(identity, goal, reasons)


def _describe_lemmas(
    lemmas: Sequence[Lemma], first_number: int, reasons: dict[Statement, str]
) -> Iterator[Block]:
    """Yield `lemmas`, and add their statements to `reasons`."""
    for number, lemma in enumerate(lemmas, first_number):
        yield Paragraph(f"Lemma {number}: ", lemma.statement)
        if isinstance(lemma.reason, Identity):
            yield Indented(list(_describe_identity(lemma.reason, lemma.statement, reasons)))
        else:
            yield ProofSteps(lemma.reason)
        reasons[lemma.statement] = reasons[lemma.statement.swapped()] = f"lemma {number}"


def _describe_statistic(
    statistic: SufficientStatistic, reasons: dict[Statement, str]
) -> Iterator[Block]:
    """Yield the definition of `statistic`, and add its statements to `reasons`."""
    name = _format_names(frozenset([statistic.variable]))
    yield Paragraph(
        ("Let the new variable ", name, " be the distribution of ", _format_names(statistic.of)),
        (" given ", _format_names(statistic.given), " (a minimal sufficient statistic). "),
        ("Then ", statistic.sufficiency, "."),
    )
    for statement in statistic.statements:
        source = statistic.get_source(statement)
        yield Paragraph(
            ("Since ", source, f" (by {reasons[source]}), ", name, " is a function of "),
            (_format_names(statement.given), ". So ", statement, "."),
        )
    for chase in statistic.chases:
        shared = _format_names(chase.statement.given)
        yield Paragraph(
            "Also ", chase.statement, ", because ", name, " is a function of ", shared, ":"
        )
        yield Indented(list(_describe_chase(chase, statistic, reasons)))
    for statement in statistic.conclusions:
        reasons[statement] = reasons[statement.swapped()] = "the properties of the new variable"


def _describe_chase(
    chase: Chase, statistic: SufficientStatistic, reasons: Mapping[Statement, str]
) -> Iterator[Block]:
    yield Paragraph(
        "Take any outcomes 1 and 2 of positive probability that agree on ",
        (_format_names(chase.statement.given), "."),
    )
    for number, join in enumerate(chase.joins, 3):
        statement = join.statement
        yield Paragraph(
            ("Since ", statement, f" (by {reasons[statement]}), such an outcome {number} has "),
            (_format_names(statement.x | statement.given), f" as in {join.first} and "),
            (_format_names(statement.y), f" as in {join.second}."),
        )
    edges = zip(pairwise(chase.path), chase.check(reasons, statistic.conditions), strict=True)
    for (first, second), condition in edges:
        yield Paragraph(f"Outcomes {first} and {second} agree on ", _format_names(condition), ".")
    name = _format_names(frozenset([statistic.variable]))
    yield Paragraph("So ", name, " is the same in outcomes 1 and 2.")


def _describe_identity(
    identity: Identity, goal: Statement, reasons: dict[Statement, str]
) -> Iterator[Block]:
    justification = join_series(
        dict.fromkeys(reasons[term.statement] for term in identity.premises)
    )
    if len(identity.premises) == 1 and not identity.terms and not identity.ingleton:
        yield Paragraph(
            "Symmetric forms have the same information, so ", goal, " holds by ", justification, "."
        )
        return
    count = len(identity.ingleton)
    labels = [f"J{number}" if count > 1 else "J" for number in range(1, count + 1)]
    left = list(map(_format_term, identity.premises))
    right = [_format_information(goal), *map(_format_term, identity.terms)]
    for label, expression in zip(labels, identity.ingleton, strict=True):
        right.append(_format_multiple(expression.weight, Formula(label, format_tex_name(label))))
    yield Paragraph("Written out in entropies, these two sums are the same:")
    yield Grid([], [*_wrap_terms("", left), *_wrap_terms("=", right)])
    for label, expression in zip(labels, identity.ingleton, strict=True):
        yield from _describe_ingleton_term(
            Formula(label, format_tex_name(label)), expression, reasons
        )
    yield Paragraph(
        ("The first sum is zero by ", justification, ", so each term of the second is zero. "),
        ("Hence ", goal, "."),
    )


def _describe_ingleton_term(
    label: Formula, expression: Ingleton, reasons: dict[Statement, str]
) -> Iterator[Block]:
    parts = [
        (" + " if sign > 0 else " − ", _format_information(expression.instantiate_pattern(pattern)))
        for pattern, sign in INGLETON_PARTS
    ]
    yield Paragraph("Here ", label, " = ", parts[0][1], *parts[1:], " is Ingleton's expression.")
    pair = expression.find_condition(reasons)
    yield Paragraph(
        "By a conditional Ingleton inequality (Studený, arXiv 2012.04092) it is not negative, ",
        (
            "because ",
            join_series((statement, f" (by {reasons[statement]})") for statement in pair),
            ".",
        ),
    )


def _wrap_terms(sign: str, terms: Sequence[Formula]) -> Iterator[list[InlineContent]]:
    for start in range(0, len(terms), _TERMS_PER_LINE):
        line_terms = terms[start : start + _TERMS_PER_LINE]
        text, latex = zip(*((term.text, term.latex) for term in line_terms), strict=True)
        yield ["+" if start else sign, Formula(" + ".join(text), " + ".join(latex))]


def _format_term(term: Term) -> Formula:
    return _format_multiple(term.weight, _format_information(term.statement))


def _format_multiple(weight: Fraction, formula: Formula) -> Formula:
    if weight == 1:
        return formula
    return Formula(f"{weight} {formula.text}", rf"{weight}\,{formula.latex}")


def _format_information(statement: Statement) -> Formula:
    x, y, given = map(_format_names, (statement.x, statement.y, statement.given))
    if not statement.given:
        return Formula(f"I({x.text}; {y.text})", f"I({x.latex}; {y.latex})")
    return Formula(
        f"I({x.text}; {y.text} | {given.text})", rf"I({x.latex}; {y.latex} \mid {given.latex})"
    )


def _format_names(names: Names) -> Formula:
    ordered = sort_names(names)
    text, latex = ", ".join(map(quote_name, ordered)), ", ".join(map(format_tex_name, ordered))
    return Formula(text or "∅", latex or r"\varnothing")
