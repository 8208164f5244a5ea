"""The answer to `prove`, with its JSON and text. "Not derivable" is never worded as "false"."""

# Without this, the annotations of fields would trigger the lazy imports.
from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Final, NoReturn

from semigraphoid.answers.answer import Answer
from semigraphoid.core.claim import AllOf, AnyOf, Claim, claim_to_json, iter_claim_statements
from semigraphoid.core.errors import LimitError
from semigraphoid.core.names import sort_names
from semigraphoid.core.rules import (
    InferenceRule,
    Rule,
)
from semigraphoid.core.statement import Dependence, Determination, Statement
from semigraphoid.document import (
    Block,
    Code,
    Document,
    Indented,
    InlineContent,
    ItemList,
    Name,
    Note,
    Paragraph,
    ProofSteps,
    Strong,
    join_items,
    join_series,
)
from semigraphoid.kernel.proof import Proof
from semigraphoid.reasoning.assumptions import Assumptions
from semigraphoid.reasoning.model_classes import MODEL_CLASSES
from semigraphoid.reasoning.obligations import (
    get_alternatives,
    get_conclusion,
    get_proof_obligation,
    unfold_claim,
)
from semigraphoid.reasoning.proofs.step_order import get_proof_premises, list_case_conclusions
from semigraphoid.reasoning.verdict import Verdict
lazy from semigraphoid.kernel.calculation import Calculation
lazy from semigraphoid.kernel.entropy_cases import Argument
lazy from semigraphoid.kernel.graph import LinkAnalysis
lazy from semigraphoid.model import Model
lazy from semigraphoid.reasoning.counterexamples.class_refutation import ClassRefutation
lazy from semigraphoid.reasoning.counterexamples.refutation import Refutation
lazy from semigraphoid.reasoning.entropy.certification import Certificate
lazy from semigraphoid.reasoning.results.calculation_text import describe_calculations
lazy from semigraphoid.reasoning.results.certificate_text import describe_certificate
lazy from semigraphoid.reasoning.results.class_text import (
    describe_case_analysis,
    describe_class_refutation,
)
lazy from semigraphoid.reasoning.results.counterexample_models import convert_counterexample
lazy from semigraphoid.reasoning.results.counterexample_text import describe_counterexample
lazy from semigraphoid.reasoning.results.function_text import (
    describe_certified_functions,
    describe_certified_goal,
    describe_class_consequence,
)
lazy from semigraphoid.reasoning.suggestions import SuggestionFinder
lazy from semigraphoid.reasoning.true_classes import find_true_classes

_MAX_LISTED_SETS = 8
_HEADINGS = {
    Verdict.DERIVABLE: Strong("Derivable", "yes"),
    Verdict.VALID: Strong("Valid", "yes"),
    Verdict.REFUTED: Strong("Refuted", "no"),
    Verdict.UNDERIVABLE: Strong("Not derivable", "open"),
    Verdict.UNKNOWN: Strong("Unknown", "open"),
}


@dataclass(frozen=True, repr=False)
class Judgement(Answer):
    """The verdict on a claim, with its evidence.

    `goal` is the statement that the `proof` or the `certificate` establishes: the claim, one of
    its alternatives, or the opposite of an assumed dependence. `limit` is why a search stopped.
    `case_analysis` shows a claim about a class to be valid case by case. `is_derivability_open`
    says that a valid claim may also be derivable, because that search reached a limit.
    `calculations` expand the steps of `proof` in P(…); they are None without `by_definition`.
    """

    relation: Assumptions
    claim: Claim
    verdict: Verdict
    goal: Statement | None = None
    proof: Proof | None = None
    # `dataclass` looks up the first name of an annotation; `Final` keeps the import lazy.
    certificate: Final[Certificate | None] = None
    refutation: Final[Refutation | ClassRefutation | None] = None
    parts: tuple[Judgement, ...] = ()
    limit: LimitError | None = None
    case_analysis: Final[Argument | LinkAnalysis | None] = None
    is_derivability_open: bool = False
    calculations: tuple[Calculation, ...] | None = None

    @staticmethod
    def from_limit_error(relation: Assumptions, claim: Claim, limit: LimitError) -> Judgement:
        """Return the judgement of a `claim` whose derivability check raised `limit`."""
        return Judgement(relation, claim, Verdict.UNKNOWN, limit=limit)

    @staticmethod
    def from_parts(relation: Assumptions, claim: Claim, parts: tuple[Judgement, ...]) -> Judgement:
        """Return the judgement of an `and` or `iff` claim from those of its `parts`."""
        verdict = Verdict.from_conjunction(part.verdict for part in parts)
        limit = next((p.limit for p in parts if p.limit and p.verdict == verdict), None)
        return Judgement(relation, claim, verdict, parts=parts, limit=limit)

    @property
    def answer(self) -> Verdict:
        return self.verdict

    @property
    def contradicts(self) -> Statement | None:
        """For `not S`: the statement that follows from S although it was assumed to fail."""
        return self.goal if isinstance(get_conclusion(self.claim), Dependence) else None

    @cached_property
    def counterexample(self) -> Model | None:
        """For a refuted claim: a `Table`, a `Gaussian` or a graph in which it is false."""
        if self.refutation:
            return convert_counterexample(self.refutation.model, self.relation.model_class)
        return next((p.counterexample for p in self.parts if p.verdict == Verdict.REFUTED), None)

    @cached_property
    def true_classes(self) -> tuple[str, ...]:
        """For a refuted claim: the classes in which a quick search shows it to be true."""
        assumptions, core = unfold_claim(self.relation, self.claim)
        if self.verdict != Verdict.REFUTED or not isinstance(core, (Statement, AnyOf)):
            return ()
        classes = find_true_classes(assumptions, get_alternatives(core))
        return tuple(model_class.keywords[0] for model_class in classes)

    @cached_property
    def nearest(self) -> tuple[Statement, ...]:
        """For an underivable claim: the most similar statements that are derivable."""
        if self.verdict != Verdict.UNDERIVABLE or self.parts:
            return ()
        assumptions, core = unfold_claim(self.relation, self.claim)
        goals = [s for s in get_alternatives(core) if not isinstance(s, Determination)]
        return SuggestionFinder(
            assumptions.premises, assumptions.axioms, goals
        ).find_nearest_statements()

    @cached_property
    def missing_rules(self) -> tuple[InferenceRule, ...]:
        """For a claim that is not derivable: a minimal set of further axioms that derive it."""
        assumptions, core = unfold_claim(self.relation, self.claim)
        if not self.verdict.matches_expectation("not derivable") or isinstance(core, AllOf):
            return ()
        hypotheses, goals = get_proof_obligation(assumptions, core)
        goals = tuple(goal for goal in goals if not isinstance(goal, Determination))
        return SuggestionFinder(hypotheses.premises, hypotheses.axioms, goals).find_missing_rules()

    def document(self) -> Document:
        return _describe_judgement(self)

    def get_evidence(self) -> Mapping[str, object]:
        # The record of a proof includes only the assumptions that it uses.
        used = set(self._iter_used_statements()) if self.verdict == Verdict.DERIVABLE else None
        context = serialize_assumptions(self.relation, used)
        statements = iter_claim_statements(self.claim)
        if self.verdict != Verdict.DERIVABLE and self.relation.involves_functions(statements):
            # A certificate uses the consequences of a function, which mention every variable.
            context["variables"] = self.relation.variables
        return {**self._serialize_findings(), **context}

    def _serialize_findings(self) -> dict[str, object]:
        parts = [{"answer": part.verdict, **part._serialize_findings()} for part in self.parts]
        findings = {
            "claim": claim_to_json(self.claim),
            "goal": self.goal if isinstance(get_conclusion(self.claim), AnyOf) else None,
            "contradicts": self.contradicts,
            "proof": self.proof,
            "calculations": self.calculations or None,
            "entropy": self.certificate,
            "cases": self.case_analysis,
            self.relation.model_class.counterexample_key: self.refutation,
            "true_for": self.true_classes or None,
            "parts": parts or None,
            "nearest": self.nearest if self.verdict == Verdict.UNDERIVABLE and not parts else None,
            "missing_rules": self.missing_rules or None,
            "limit": self.limit and self.limit.message,
        }
        return {key: value for key, value in findings.items() if value is not None}

    def _iter_used_statements(self) -> Iterator[Statement]:
        yield from get_proof_premises(self.proof or ())
        yield from list_case_conclusions(self.proof or ()) if self.goal is None else ()
        if self.contradicts:
            yield self.contradicts
        for part in self.parts:
            yield from part._iter_used_statements()

    def __bool__(self) -> NoReturn:
        raise TypeError(
            'A judgement is neither true nor false, because "not derivable" does not mean '
            '"false". Compare its .verdict with "derivable", "valid" or "refuted".'
        )

    def __repr__(self) -> str:
        return f"<Judgement: {self.verdict}>"


def serialize_assumptions(
    relation: Assumptions, used: set[Statement] | None = None
) -> dict[str, object]:
    """Return the JSON keys that a checker needs for the assumptions, or for those in `used`."""
    return {
        "premises": relation.stated_premises if used is None else relation.filter_premises(used),
        "dependences": [s for s in relation.dependences if used is None or s in used],
        **relation.serialize_axioms(),
        **relation.model_class.to_json(),
    }


def _describe_judgement(judgement: Judgement) -> Document:
    """Return the verdict of `judgement`, followed by its evidence and suggestions."""
    if judgement.parts:
        return list(_describe_conjunction(judgement))
    heading = Paragraph(_HEADINGS[judgement.verdict], _describe_verdict(judgement))
    return [heading, *_describe_evidence(judgement), *_describe_suggestions(judgement)]


def _describe_conjunction(judgement: Judgement) -> Iterator[Block]:
    verdict, parts = judgement.verdict, judgement.parts
    deciding_numbers = [
        str(number) for number, part in enumerate(parts, 1) if part.verdict == verdict
    ]
    reason: InlineContent = "every part is"
    if len(deciding_numbers) < len(parts):
        noun, verb = ("part ", " is") if len(deciding_numbers) == 1 else ("parts ", " are")
        suffix = ", and the rest is derivable" if verdict == Verdict.VALID else ""
        reason = noun, join_series(deciding_numbers), verb, suffix
    if verdict == Verdict.UNDERIVABLE:
        reason = reason, " underivable. Whether it is true stays open"
    if verdict == Verdict.VALID:
        reason = reason, ". It is ", _describe_validity(judgement)
    yield Paragraph(_HEADINGS[verdict], ", because ", reason, ".")
    for number, part in enumerate(parts, 1):
        yield Paragraph(f"Part {number}: ", part.claim)
        yield Indented(part.document())


def _describe_verdict(judgement: Judgement) -> InlineContent:
    axioms = judgement.relation.axioms
    source = f"from {axioms.phrase}" if axioms.rules else "without rules"
    match judgement.verdict:
        case Verdict.DERIVABLE if judgement.proof:
            return f" {source}", _describe_generality(judgement.proof), "."
        case Verdict.DERIVABLE:
            return ": a statement with an empty side is always true."
        case Verdict.VALID if judgement.is_derivability_open:
            return (
                ": ",
                _describe_validity(judgement),
                ". The search for a derivation reached its limit.",
            )
        case Verdict.VALID:
            return f": not derivable {source}, yet ", _describe_validity(judgement), "."
        case Verdict.REFUTED:
            model_class = judgement.relation.model_class
            noun = "distribution" if model_class.has_tables else model_class.noun
            article = "an" if noun[0] in "aeiou" else "a"
            return f": false in {article} {noun} that satisfies the assumptions."
        case Verdict.UNDERIVABLE:
            return f" {source}. Whether it is true stays open."
    return ": a limit was reached before derivability was settled."


def _describe_validity(judgement: Judgement) -> InlineContent:
    """Name the distributions that `valid` covers. Intersection and composition fail in some."""
    model_class = judgement.relation.model_class
    conditions = ["the assumptions", *model_class.list_unimplied_rules(judgement.relation.axioms)]
    prefix = f"true in every {model_class.noun} that satisfies "
    return prefix, join_series(conditions)


def _describe_generality(proof: Proof) -> InlineContent:
    """State that `proof` generalises to sets of variables, unless a rule has a `single` name."""
    if len(proof) == 1:
        return ": it is assumed"
    if any(step.rule.single for step in proof):
        return ""
    names = frozenset().union(*(step.statement.variables for step in proof))
    if len(names) > _MAX_LISTED_SETS:
        return ""
    # Textbooks put W after X, Y and Z.
    sorted_names = sorted(sort_names(names), key=lambda name: name == "W" and "X" in names)
    return ", for any disjoint sets ", tuple(
        p for name in sorted_names for p in (", ", Name(name))
    )[1:]


def _describe_strategy(judgement: Judgement, core: Claim) -> Iterator[Block]:
    """Yield how the evidence of `judgement` relates to `core`, unless it ends in `core`."""
    goal = judgement.goal
    if goal and isinstance(core, Dependence):
        yield Paragraph(
            ("Suppose ", core.statement, ". Then ", goal, " follows, "),
            ("which contradicts the assumption ", Dependence(goal), "."),
        )
    elif goal and isinstance(core, AnyOf):
        yield Paragraph("The alternative ", goal, " follows.")
    elif judgement.proof and not goal:
        yield _describe_case_conclusions(core, judgement.proof)


def _describe_evidence(judgement: Judgement) -> Iterator[Block]:
    core, goal = get_conclusion(judgement.claim), judgement.goal
    yield from _describe_strategy(judgement, core)
    if judgement.proof:
        yield from _describe_proof(judgement, judgement.proof)
    assumptions, _ = unfold_claim(judgement.relation, judgement.claim)
    if certificate := judgement.certificate:
        if assumptions.functions:
            yield from describe_certified_functions(assumptions, certificate.identity)
        yield from describe_certificate(certificate)
        if isinstance(goal, Determination):
            yield describe_certified_goal(goal, certificate.goal)
    if judgement.case_analysis:
        hypotheses = assumptions
        if isinstance(core, Dependence):
            yield Paragraph("Suppose ", core.statement, ".")
            hypotheses = hypotheses.assuming([core.statement])
        yield from describe_case_analysis(
            judgement.case_analysis, hypotheses, get_alternatives(core)
        )
    yield from describe_refutation(judgement)
    if judgement.limit and judgement.verdict == Verdict.UNKNOWN:
        yield Paragraph(judgement.limit.message)
    if assumptions.functions:
        yield from describe_class_consequence(assumptions.functions, assumptions.model_class)


def _describe_proof(judgement: Judgement, proof: Proof) -> Document:
    if judgement.calculations is None:
        return [ProofSteps(proof)]
    has_densities = judgement.relation.model_class.counterexample_key == "covariance"
    return list(describe_calculations(proof, judgement.calculations, has_densities=has_densities))


def _describe_case_conclusions(core: Claim, proof: Proof) -> Paragraph:
    """Say how the cases of `proof` end, given that they end differently."""
    conclusions, alternatives = list_case_conclusions(proof), get_alternatives(core)
    outcomes: list[InlineContent] = [("gives ", s) for s in conclusions if s in alternatives]
    outcomes += [("contradicts ", Dependence(s)) for s in conclusions if s not in alternatives]
    supposition = ("Suppose ", core.statement, ". ") if isinstance(core, Dependence) else ""
    return Paragraph(supposition, "Each case ", join_items(outcomes, ", or "), ".")


def describe_refutation(judgement: Judgement) -> Iterator[Block]:
    """Yield the counterexample of `judgement`, if it has one."""
    if (refutation := judgement.refutation) is None:
        return
    if isinstance(refutation, ClassRefutation):
        yield from describe_class_refutation(refutation, judgement.relation.model_class)
    else:
        yield from describe_counterexample(refutation)


def _describe_suggestions(judgement: Judgement) -> Iterator[Block]:
    if judgement.calculations is not None and judgement.verdict == Verdict.VALID:
        yield Note("there is no calculation in P(…), because that expands a derivation.")
    if keywords := judgement.true_classes:
        plurals = (f"for {MODEL_CLASSES[keyword].plural}" for keyword in keywords)
        suffix = (" (add ", Code(f"for {keywords[0]}"), " to see why).")
        yield Paragraph("It is true ", join_series(plurals), suffix)
    if rules := judgement.missing_rules:
        tip = (" (", Code("assume positive"), " adds it)") if rules == (Rule.INTERSECTION,) else ""
        yield Paragraph("It would be derivable with ", join_series(map(str, rules)), tip, ".")
    if judgement.nearest:
        yield Paragraph("The nearest statements that do follow:")
        yield ItemList(judgement.nearest)
    if judgement.limit and judgement.verdict == Verdict.UNDERIVABLE:
        yield Note("the search for its truth was cut short. ", judgement.limit.message)
    if judgement.limit and judgement.verdict in (Verdict.DERIVABLE, Verdict.VALID):
        yield Note("the assumptions were not checked for a clash. ", judgement.limit.message)
