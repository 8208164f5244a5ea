"""Linearises a proof DAG into numbered steps."""

from collections.abc import Callable, Collection, Hashable, Mapping

from semigraphoid.core.rules import InferenceRule, Rule
from semigraphoid.core.statement import Statement
from semigraphoid.kernel.proof import Proof, Step


def linearise_proof[Key: Hashable](
    goal: Key,
    justifications: Mapping[Key, tuple[int, InferenceRule, tuple[Key, ...]]],
    to_statement: Callable[[Key], Statement],
) -> Proof:
    """Return the steps that `goal` depends on, in post-order.

    `justifications` gives the cost, rule and sources of each key. The costlier subproof comes
    first, so that the cheaper one directly precedes the step that joins them.
    """
    step_numbers: dict[Key, int] = {}
    steps = []
    stack = [goal]
    while stack:
        key = stack[-1]
        _, rule, sources = justifications[key]
        in_order = (
            len(sources) < 2 or justifications[sources[0]][0] >= justifications[sources[1]][0]
        )
        for source in sources if in_order else reversed(sources):
            if source not in step_numbers:
                stack.append(source)
                break
        else:
            steps.append(
                Step(to_statement(key), rule, tuple(map(step_numbers.__getitem__, sources)))
            )
            step_numbers[stack.pop()] = len(steps)
    return tuple(steps)


def get_proof_premises(proof: Proof) -> list[Statement]:
    """Return the premises that `proof` uses, in order."""
    return [step.statement for step in proof if step.rule == Rule.PREMISE]


def list_final_step_numbers(proof: Proof) -> list[int]:
    """Return the number of the last step of each case of `proof` that is not split further."""
    split_cases = {step.case[:-1] for step in proof if step.case}
    return list({s.case: n for n, s in enumerate(proof, 1) if s.case not in split_cases}.values())


def list_case_conclusions(proof: Proof) -> list[Statement]:
    """Return the distinct statements of the steps in `list_final_step_numbers`."""
    return list(dict.fromkeys(proof[n - 1].statement for n in list_final_step_numbers(proof)))


def find_common_conclusion(proof: Proof, goals: Collection[Statement]) -> Statement | None:
    """Return the member of `goals` in which every case of `proof` ends, if there is one."""
    first, *others = list_case_conclusions(proof)
    return None if others or first not in goals else first


def count_proof_steps(proof: Proof) -> int:
    """Return the size of the tree of `proof`: premises count 0, and a step once per use."""
    costs: list[int] = []
    for step in proof:
        costs.append((step.rule != Rule.PREMISE) + sum(costs[n - 1] for n in step.sources))
    return costs[-1] if costs else 0
