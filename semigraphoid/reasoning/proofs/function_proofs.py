"""Proofs with functions of variables, reduced to proofs of independences.

The search gets U ⊥ (all others) | X in place of U = f(X), and U ⊥ X − Z | Z in place of the goal
"Z determines U". Its proof is then rewritten to cite the functions themselves.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from semigraphoid.core.errors import LimitError
from semigraphoid.core.limits import check_deadline
from semigraphoid.core.rules import DETERMINATION_RULE, FUNCTION_RULE, InferenceRule, Rule
from semigraphoid.core.statement import Determination, Statement
from semigraphoid.kernel.functions import is_function_step
from semigraphoid.kernel.proof import Proof, Step, check_proof
from semigraphoid.reasoning.assumptions import Assumptions

type Derivation = tuple[Statement | None, Proof]
type ProofSearch = Callable[[Assumptions, Sequence[Statement]], Derivation | None]


def find_proof_with_functions(
    assumptions: Assumptions, goals: Sequence[Statement], search: ProofSearch
) -> Derivation | None:
    """Return one of `goals` with a checked proof, or None. `search` proves independences.

    The goal is None if the cases of the proof end differently.
    """
    names = {name for goal in goals for name in goal.variables}
    reduced = assumptions.extend_variables(names).replace_functions()
    goal_by_independence: dict[Statement, Statement] = {}
    for goal in goals:
        if goal.trivial:
            return goal, ()
        if (independences := assumptions.reduce_goal(goal)) is None:
            continue
        if len(independences) == 1:
            goal_by_independence.setdefault(independences[0], goal)
        elif (proofs := _prove_all(reduced, independences, search)) is not None:
            writer = _ProofWriter(assumptions)
            for proof in proofs:
                writer.append_proof(proof, {})
            writer.append_determination(goal, independences, ())
            return goal, writer.build_checked_proof(goals)
    if (derivation := search(reduced, list(goal_by_independence))) is None:
        return None
    closing_statements = assumptions.list_closing_statements(goals)
    for statement in closing_statements:
        if len(independences := assumptions.reduce_goal(statement) or []) == 1:
            goal_by_independence.setdefault(independences[0], statement)
    writer = _ProofWriter(assumptions)
    writer.append_proof(derivation[1], goal_by_independence)
    proved_goal = derivation[0] and goal_by_independence[derivation[0]]
    return proved_goal, writer.build_checked_proof(closing_statements)


def select_function_sources(
    rule: InferenceRule,
    conclusion: Statement,
    cited: Sequence[Statement],
    candidates: Iterable[Statement],
) -> tuple[Statement, ...]:
    """Return `cited` and a minimal subset of `candidates` that give `conclusion` by `rule`.

    The result is empty if there is no such subset. Later candidates are preferred.
    """
    extra_sources = [
        candidate
        for candidate in dict.fromkeys(candidates)
        if candidate not in cited and candidate != conclusion
        if isinstance(candidate, Determination)
        or (rule == DETERMINATION_RULE and candidate.given == conclusion.given)
    ]
    if not is_function_step(rule, [*cited, *extra_sources], conclusion):
        return ()
    for candidate in list(extra_sources):
        check_deadline()
        remaining = [source for source in extra_sources if source != candidate]
        if is_function_step(rule, [*cited, *remaining], conclusion):
            extra_sources = remaining
    return (*cited, *extra_sources)


def _prove_all(
    assumptions: Assumptions, goals: Sequence[Statement], search: ProofSearch
) -> list[Proof] | None:
    proofs = []
    for goal in goals:
        if (derivation := search(assumptions, [goal])) is None:
            return None
        proofs.append(derivation[1])
    if any(step.case for proof in proofs for step in proof):
        raise LimitError("A proof by cases can show a function of only one variable at a time.")
    return proofs


class _ProofWriter:
    """Collects steps that cite the functions of `assumptions`, which are the first lines."""

    def __init__(self, assumptions: Assumptions) -> None:
        self._assumptions = assumptions
        self._functions = assumptions.functions
        self._premises = frozenset(assumptions.stated_premises)
        self._steps = [Step(function, Rule.PREMISE) for function in self._functions]
        self._line_by_statement = {s.statement: n for n, s in enumerate(self._steps, 1)}
        self._function_lines_by_name: dict[str, list[int]] = defaultdict(list)
        for line, function in enumerate(self._functions, 1):
            for name in function.x:
                self._function_lines_by_name[name].append(line)

    def append_proof(self, proof: Proof, goal_by_statement: Mapping[Statement, Statement]) -> None:
        """Append `proof`. A case that ends in a key of `goal_by_statement` proceeds to its goal."""
        lines: list[int] = []
        for index, step in enumerate(proof):
            renumbered = replace(step, sources=tuple(lines[n - 1] for n in step.sources))
            is_fixed = _opens_case(proof, index) or (
                step.rule == Rule.PREMISE and step.statement in self._premises
            )
            self._append_step(renumbered if is_fixed else self._cite_function(renumbered))
            lines.append(len(self._steps))
            goal = goal_by_statement.get(step.statement)
            if isinstance(goal, Determination) and _closes_case(proof, index):
                self.append_determination(goal, [step.statement], step.case)

    def append_determination(
        self, goal: Statement, independences: Sequence[Statement], case: tuple[int, ...]
    ) -> None:
        """Append the step in `case` that concludes `goal` from the proved `independences`."""
        if goal in self._functions:
            self._append_step(Step(goal, Rule.PREMISE, (), case))
            return
        sources = select_function_sources(DETERMINATION_RULE, goal, independences, self._functions)
        lines = sorted(map(self._line_by_statement.__getitem__, sources))
        self._append_step(Step(goal, DETERMINATION_RULE, tuple(lines), case))

    def build_checked_proof(self, goals: Sequence[Statement]) -> Proof:
        """Return the steps that are needed, once the kernel accepts them as a proof of `goals`."""
        proof = _remove_unused_steps(self._steps)
        check_proof(proof, goals, self._premises, self._assumptions.axioms)
        return proof

    def _cite_function(self, step: Step) -> Step:
        """Return `step` justified by one function, if one gives it directly."""
        # The function must define a whole side, so any one name of each side selects it.
        names = [*islice(step.statement.x, 1), *islice(step.statement.y, 1)]
        for line in sorted(line for name in names for line in self._function_lines_by_name[name]):
            if is_function_step(FUNCTION_RULE, [self._functions[line - 1]], step.statement):
                return replace(step, rule=FUNCTION_RULE, sources=(line,))
        return step

    def _append_step(self, step: Step) -> None:
        self._steps.append(step)
        self._line_by_statement[step.statement] = len(self._steps)


def _opens_case(steps: Sequence[Step], index: int) -> bool:
    return steps[index].case != (steps[index - 1].case if index else ())


def _closes_case(steps: Sequence[Step], index: int) -> bool:
    case = steps[index].case
    return index + 1 == len(steps) or steps[index + 1].case[: len(case)] != case


def _remove_unused_steps(steps: Sequence[Step]) -> Proof:
    used_lines: set[int] = set()
    for index in reversed(range(len(steps))):
        if index + 1 in used_lines or _opens_case(steps, index) or _closes_case(steps, index):
            used_lines.update((index + 1, *steps[index].sources))
    new_by_old = {old: new for new, old in enumerate(sorted(used_lines), 1)}
    return tuple(
        replace(steps[old - 1], sources=tuple(map(new_by_old.__getitem__, steps[old - 1].sources)))
        for old in new_by_old
    )
