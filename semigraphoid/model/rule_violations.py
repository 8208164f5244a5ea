"""Searches a semigraphoid for an instance of a rule that it violates."""

from collections.abc import Callable, Iterator, Sequence
from random import Random

from semigraphoid.core.errors import LimitError
from semigraphoid.core.rules import InferenceRule
from semigraphoid.kernel.instances import RuleInstance, find_rule_violation
from semigraphoid.model.protocol import IndependenceModel

MAX_VARIABLE_COUNT = 10
# A violation on a few variables is one of the whole model, and is far cheaper to find.
SAMPLE_SIZES = (3, 4, 5)
SAMPLE_COUNT = 150
# The number of connected samples of each size. A larger one takes about four times as long.
CONNECTED_SAMPLE_COUNT_BY_SIZE = {3: 500, 4: 120, 5: 30}


class SampleExhaustedError(LimitError):
    """The model is too large to check in full, and no sample violates the rule."""


def find_semigraphoid_violation(
    model: IndependenceModel, rule: InferenceRule, samples: Iterator[list[str]]
) -> RuleInstance | None:
    """Return an instance of `rule` that fails in `model`, which must be a semigraphoid.

    A model with too many variables is searched on `samples` of them alone.
    """
    if rule in model.known_axioms:
        return None
    variables = model.variables
    if len(variables) <= MAX_VARIABLE_COUNT:
        return find_rule_violation(rule, variables, model.satisfies)
    for sample in samples:
        if instance := find_rule_violation(rule, sample, model.satisfies):
            return instance
    raise SampleExhaustedError(
        f"Checking every instance of {rule} supports at most {MAX_VARIABLE_COUNT} variables; the "
        f"model has {len(variables):,}. No instance of a sample failed."
    )


def iter_samples(variables: Sequence[str]) -> Iterator[list[str]]:
    """Yield runs of adjacent variables, which tend to be related, and seeded random subsets."""
    generator = Random(0)
    for size in SAMPLE_SIZES:
        for start in range(min(SAMPLE_COUNT, len(variables) - size + 1)):
            yield list(variables[start : start + size])
        for _ in range(SAMPLE_COUNT):
            yield generator.sample(variables, size)


def iter_connected_samples(
    variables: Sequence[str], list_neighbours: Callable[[str], list[str]]
) -> Iterator[list[str]]:
    """Yield the first nodes of breadth-first searches from seeded random `variables`."""
    generator, known_samples = Random(0), set()
    for size, count in CONNECTED_SAMPLE_COUNT_BY_SIZE.items():
        for start in generator.sample(variables, min(count, len(variables))):
            sample = [start]
            for node in sample:
                new_nodes = [other for other in list_neighbours(node) if other not in sample]
                sample += new_nodes[: size - len(sample)]
            if len(sample) < size:
                # The component is too small, so the sample continues in others.
                others = [name for name in generator.sample(variables, size) if name not in sample]
                sample += others[: size - len(sample)]
            if (key := frozenset(sample)) not in known_samples:
                known_samples.add(key)
                yield sample
