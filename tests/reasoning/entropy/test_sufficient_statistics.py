import json
import random
from itertools import product
from pathlib import Path

import jsonschema
import pytest

from semigraphoid.kernel.chase import Chase, Join
from semigraphoid.reasoning.entropy.certification import (
    find_certificate,
    find_certificate_with_statistic,
)
from semigraphoid.reasoning.entropy.chase import Tableau
from semigraphoid.reasoning.model import Relation
from semigraphoid.reasoning.triplets import VariableIndex
from semigraphoid.verification.records import verify
from tests.oracles import make_statement
from tests.reasoning.oracles import parse_statements

SCHEMA = json.loads((Path(__file__).parents[3] / "docs" / "schema.json").read_text("utf-8"))
WITHOUT_CHASE = "C,D|E A,E|B A,B|C B,D|ACE A,C|BDE B,C|D A,C|E"
WITH_CHASE = "A,B|E A,C|D B,C|AD A,E|C C,D|E A,D|BC A,D|C"
WITH_INGLETON = "A,F|CE A,E C,D|E A,F|CD E,F|A E,F|AC C,F|D B,F|ACE B,F|C"


def parse_claim(text):
    *premises, goal = parse_statements(text)
    return Relation(premises), goal


@pytest.mark.parametrize(
    ("claim", "chase_count"), [(WITHOUT_CHASE, 0), (WITH_CHASE, 1), (WITH_INGLETON, 0)]
)
def test_statistic_proves_claims_without_a_plain_identity(claim, chase_count):
    relation, goal = parse_claim(claim)
    assert find_certificate(relation, goal) is None
    identity = find_certificate_with_statistic(relation, goal).identity
    assert len(identity.extension.statistic.chases) == chase_count


def test_prove_prints_and_serializes_the_statistic():
    relation, goal = parse_claim(WITH_CHASE.replace("B", "W"))
    judgement = relation.prove(goal)
    assert judgement.verdict == "valid"
    assert "Let the new variable W1 be the distribution of A given" in str(judgement)
    assert "So W1 is the same in outcomes 1 and 2." in str(judgement)
    fields = {"version": 1, "line": 1, "column": 1, "command": "prove"}
    record = json.loads(json.dumps(fields | judgement.record()))
    jsonschema.validate(record, SCHEMA)
    assert verify([record])
    record["entropy"]["extension"]["statistic"]["chases"][0]["path"] = [1, 2]
    assert not verify([record])


@pytest.mark.parametrize("omitted_index", range(6))
def test_refutable_claim_gets_no_certificate(omitted_index):
    *premises, goal = parse_statements(WITH_CHASE)
    del premises[omitted_index]
    assert Relation(premises).prove(goal).verdict == "refuted"
    assert find_certificate_with_statistic(Relation(premises), goal) is None


def project(row, mask):
    return tuple(value for index, value in enumerate(row) if mask >> index & 1)


def has_product_support(rows, triplet):
    x, y, z = triplet
    triples = {(project(row, x), project(row, y), project(row, z)) for row in rows}
    return all((a[0], b[1], a[2]) in triples for a in triples for b in triples if a[2] == b[2])


def compute_component(rows, start, conditions):
    component = [start]
    for row in component:
        component += [
            other
            for other in rows
            if other not in component
            and any(project(row, mask) == project(other, mask) for mask in conditions)
        ]
    return component


def test_chase_links_only_outcomes_that_every_support_links():
    rng, index = random.Random(0), VariableIndex([[name] for name in "ABCD"])
    triplets = [(x, y, z) for x, y, z in product(range(16), repeat=3) if 0 < x < y]
    triplets = [(x, y, z) for x, y, z in triplets if not (x & y or z & (x | y))]
    join_count = 0
    for _ in range(500):
        rows = rng.sample(list(product(range(2), repeat=4)), rng.randint(3, 9))
        satisfied = [triplet for triplet in triplets if has_product_support(rows, triplet)]
        shared_mask, *conditions = rng.sample(range(1, 15), 3)
        if result := Tableau(15, satisfied, shared_mask).find_path(conditions):
            for first in rows:
                component = compute_component(rows, first, conditions)
                key = project(first, shared_mask)
                assert all(row in component for row in rows if project(row, shared_mask) == key)
            joins = tuple(Join(index.to_statement(t), i, j) for t, i, j in result[0])
            statement = make_statement("W", "V", index.to_names(shared_mask))
            chase = Chase(statement, joins, tuple(result[1]))
            chase.check([join.statement for join in joins], list(map(index.to_names, conditions)))
            join_count += len(joins)
    assert join_count > 10
