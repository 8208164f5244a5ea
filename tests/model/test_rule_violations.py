"""Checks rules on networks that have too many variables for a complete search."""

import pytest

from semigraphoid import LimitError, Session

COINS = [f"P(N{index}) {{ 0: 1/2; 1: 1/2 }}" for index in range(60)]
# Its parents are far from it and from each other in the order of the variables.
PARITY = "P(Sum | N3, N41) { 0 | 0 0: 1; 1 | 0 1: 1; 1 | 1 0: 1; 0 | 1 1: 1 }"
COPY = "P(Copy | N7) { 0 | 0: 1; 1 | 1: 1 }"


def run_check(rules, *tables, definition=""):
    lines = [definition, "network M {", *COINS, *tables, "}", f"check {rules} in M"]
    return Session().run("\n".join(lines))[-1]


@pytest.mark.parametrize("rules", ["composition", "gaussoid"])
def test_violation_in_a_family_is_found_although_an_earlier_rule_is_undecided(rules):
    instance = run_check(rules, PARITY).instance
    assert str(instance.rule) == "composition"
    assert instance.conclusions[0].variables == {"N3", "N41", "Sum"}


def test_samples_continue_beyond_a_small_component():
    definition = "rule spreading: if X ⊥ Y then X ⊥ Y, W"
    instance = run_check("spreading", COPY, definition=definition).instance
    assert instance.conclusions[0].variables > {"Copy", "N7"}


def test_rule_without_a_violation_in_the_samples_is_not_reported_as_obeyed():
    with pytest.raises(LimitError, match="intersection supports at most 10 variables"):
        run_check("graphoid", COPY)
