from dataclasses import replace
from fractions import Fraction

import pytest

from semigraphoid.core.errors import EvidenceError
from semigraphoid.core.rules import GRAPHOID, SEMIGRAPHOID, Rule
from semigraphoid.kernel.chase import Chase, Join
from semigraphoid.kernel.entropy import Extension, Identity, Lemma, Term, check_certificate
from semigraphoid.kernel.entropy_cases import check_argument
from semigraphoid.kernel.proof import Step
from semigraphoid.kernel.sufficient_statistic import SufficientStatistic
from tests.oracles import make_statement
from tests.reasoning.oracles import parse_statements

PREMISES = parse_statements("B,CE|AD B,AE|CD A,C|E A,D|C")
GOAL = make_statement("B", "AC", "DE")
JOINS = (Join(PREMISES[2], 1, 2), Join(PREMISES[3], 3, 2))
CHASE = Chase(make_statement("W", "ABC", "DE"), JOINS, (1, 4, 2))
STATISTIC = SufficientStatistic(
    "W", frozenset("B"), frozenset("ACDE"), tuple(parse_statements("W,B|AD W,B|CD")), (CHASE,)
)


def make_terms(text):
    return tuple(Term(statement, Fraction(1)) for statement in parse_statements(text))


IDENTITY = Identity(
    make_terms("B,ACDE|W W,ABC|DE"),
    make_terms("B,DE|W B,W|ACDE W,AC|BDE"),
    extension=Extension((), STATISTIC),
)


def test_identity_with_statistic_is_accepted_after_json_round_trip():
    assert Identity.from_json(IDENTITY.to_json()) == IDENTITY
    check_certificate(IDENTITY, GOAL, PREMISES)


def test_identity_without_its_extension_is_rejected():
    with pytest.raises(EvidenceError, match="not a premise"):
        check_certificate(replace(IDENTITY, extension=None), GOAL, PREMISES)


@pytest.mark.parametrize("omitted", PREMISES, ids=str)
def test_each_premise_is_required(omitted):
    with pytest.raises(EvidenceError, match="premise"):
        check_certificate(IDENTITY, GOAL, [s for s in PREMISES if s != omitted])


@pytest.mark.parametrize(
    ("goal", "extra_premises"), [("B,W", ""), ("B,AC|DE", "A,W"), ("B,AC|DE", "A,B|W")]
)
def test_variable_must_be_new(goal, extra_premises):
    with pytest.raises(EvidenceError, match="not a new variable"):
        STATISTIC.check(*parse_statements(goal), PREMISES + parse_statements(extra_premises))


@pytest.mark.parametrize(
    ("statement", "message"), [("A,B|CD", "not about W"), ("W,B|ADF", "No premise gives")]
)
def test_statement_needs_the_variable_and_a_subset_of_given(statement, message):
    statistic = replace(STATISTIC, statements=tuple(parse_statements(statement)), chases=())
    with pytest.raises(EvidenceError, match=message):
        statistic.check(GOAL, PREMISES + parse_statements("B,CE|ADF"))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"statement": make_statement("A", "B", "DE")}, "not about W"),
        ({"statement": make_statement("W", "B", "D")}, "Outcomes 1 and 2 "),
        ({"statement": make_statement("W", "B", "E")}, "Outcomes 1 and 4 "),
        ({"joins": (JOINS[0], replace(JOINS[1], second=1))}, "Outcomes 3 and 1 "),
        ({"joins": (JOINS[0], replace(JOINS[1], second=4))}, "before it exists"),
        ({"path": (1, 3, 2)}, "Outcomes 1 and 3 "),
        ({"path": (1, 4)}, "does not lead"),
        ({"path": (4, 2)}, "does not lead"),
        ({"path": ()}, "does not lead"),
    ],
)
def test_invalid_chase_is_rejected(changes, message):
    with pytest.raises(EvidenceError, match=message):
        replace(STATISTIC, chases=(replace(CHASE, **changes),)).check(GOAL, PREMISES)


def test_intersection_applies_only_before_the_statistic():
    sources, conclusion = parse_statements("F,G|H F,H|G"), make_statement("F", "GH")
    steps = (*(Step(s, Rule.PREMISE) for s in sources), Step(conclusion, Rule.INTERSECTION, (1, 2)))
    lemmas = (Lemma(conclusion, steps),)
    identity = replace(IDENTITY, extension=Extension(lemmas, STATISTIC))
    check_certificate(identity, GOAL, PREMISES + sources, GRAPHOID)
    with pytest.raises(EvidenceError, match="intersection"):
        check_certificate(replace(IDENTITY, lemmas=lemmas), GOAL, PREMISES + sources, GRAPHOID)


def test_statistic_is_rejected_for_gaussians():
    with pytest.raises(EvidenceError, match="discrete"):
        check_argument(Lemma(GOAL, IDENTITY), [GOAL], PREMISES, SEMIGRAPHOID, is_discrete=False)


def test_overlapping_sets_are_malformed():
    data = IDENTITY.to_json()
    data["extension"]["statistic"]["of"] = ["A"]
    with pytest.raises(EvidenceError, match="overlap"):
        Identity.from_json(data)
