"""Every version of a log agrees with a plain list, however the versions branch."""

from random import Random

import pytest

from semigraphoid import InputError, Relation, Statement
from semigraphoid.reasoning.premise_log import PremiseLog


def generate_statement(random, name_count):
    x, y, extra, given = (f"V{n}" for n in random.sample(range(name_count), 4))
    return Statement(x=x, y=[y, extra][: random.randint(1, 2)], given=given)


@pytest.mark.parametrize("name_count", [12, 2_000])
def test_each_version_matches_a_list(name_count):
    random = Random(name_count)
    versions = [(PremiseLog({}, frozenset()), [])]
    for _ in range(250):
        log, expected = random.choice(versions[-2:])
        added = [generate_statement(random, name_count) for _ in range(random.choice([0, 1, 30]))]
        variables = frozenset().union(*(statement.variables for statement in added))
        log = log.concatenate(PremiseLog(dict.fromkeys(added), variables))
        expected = list(dict.fromkeys(expected + added))
        versions.append((log, expected))
        for _ in range(3):
            names = frozenset(f"V{n}" for n in random.sample(range(name_count), name_count // 4))
            assert log.select_premises(names) == [
                s for s in expected if s.x & names and s.y & names
            ]
    for log, expected in versions[::10]:
        variables = {name for statement in expected for name in statement.variables}
        assert list(log.premises) == expected
        assert sorted(log.variables) == sorted(variables)
        assert len(log.variables) == len(variables)
        assert dict(log.name_by_folded_name) == {name.lower(): name for name in variables}
        assert all(statement in log.premises for statement in expected)
        assert Statement(x="A", y="B") not in log.premises


def test_segment_count_is_logarithmic():
    log = PremiseLog({}, frozenset())
    for n in range(5_000):
        log = log.concatenate(PremiseLog({}, frozenset({f"V{n}"})))
        assert len(log._list_segments()) <= 8


def test_grown_relation_proves_and_validates_like_a_new_one():
    texts = [f"Left{n} ⊥ Right{n}, Left{n + 1}" for n in range(300)]
    relation = Relation()
    for text in texts:
        relation = relation.assuming(text)
    claim = "Left7 ⊥ Right7 | Left8 and Left299 ⊥ Left300"
    assert relation == Relation(texts)
    assert relation.prove(claim).record() == Relation(texts).prove(claim).record()
    assert len(relation.prove(claim).record()["premises"]) == 2
    with pytest.raises(InputError, match="differ only in case"):
        relation.assuming("left3 ⊥ Other")
    with pytest.raises(InputError, match="differ only in case"):
        relation.prove("left3 ⊥ Right3")


def test_few_goals_among_many_premises_are_decided():
    relation = Relation([f"A{n} ⊥ B{n}, A{n + 1}" for n in range(200)])
    judgement = relation.prove("A3 ⊥ B9 or A3 ⊥ B3 | A4")
    assert judgement.goal == Statement(x="A3", y="B3", given="A4")
    assert relation.assuming("not A3 ⊥ B9").consistent()
    assert not relation.assuming("not A3 ⊥ B3 | A4").consistent()
