"""An incrementally extended relation equals one that is constructed from all its facts."""

import pickle
import random
from dataclasses import replace

from semigraphoid.core.rules import GRAPHOID, SEMIGRAPHOID
from semigraphoid.core.statement import Dependence
from semigraphoid.reasoning.model import Relation
from semigraphoid.reasoning.model_classes import BINARY, DISCRETE, POSITIVE
from semigraphoid.session.state import State
from tests.oracles import list_all_statements, make_statement


def test_assuming_does_not_mutate_relation():
    first = Relation(["A ⊥ B", "not A ⊥ D"], positive=True)
    second = first.assuming(["A ⊥ C | B", "A ⊥ B", "not B ⊥ D"]).extend_variables("E")
    facts = ["A ⊥ B", "A ⊥ C | B", "not A ⊥ D", "not B ⊥ D"]
    assert second == Relation(facts, variables="E", positive=True)
    assert first == Relation(["A ⊥ B", "not A ⊥ D"], positive=True)
    assert make_statement("A", "C", "B") in second.log.premises
    assert make_statement("A", "C", "B") not in first.log.premises
    assert make_statement("B", "A") not in second.log.premises


def test_each_version_of_a_state_has_its_own_assumptions():
    rng, statements, states = random.Random(0), list(list_all_statements("ABCD")), [State()]
    for _ in range(500):
        state, statement = rng.choice(states[-4:]), rng.choice(statements)
        changes = [
            state.add_facts([statement]),
            state.add_facts([Dependence(statement)]),
            state.add_facts([], rng.choice("EFG")),
            state.replace_facts(list(state.facts)[1:], state.names),
            state.replace_facts(list(state.facts)[:-1], ()),
            replace(state, model_class=DISCRETE if state.model_class == POSITIVE else POSITIVE),
            replace(state, model_class=DISCRETE if state.model_class == BINARY else BINARY),
            replace(state, axioms=rng.choice([SEMIGRAPHOID, GRAPHOID])),
            pickle.loads(pickle.dumps(state)),
        ]
        states.append(new := rng.choice(changes))
        assert new.assumptions == Relation(
            new.facts, new.axioms, new.names, **new.model_class.to_json()
        )
