"""Replays a written proof in which a rule may be applied to either side of a statement."""

from itertools import product

from semigraphoid.core.rules import Rule
from semigraphoid.core.statement import Statement
from semigraphoid.coursework.proof_replay import ProofReplay
from semigraphoid.coursework.proof_steps import ResolvedStep
from semigraphoid.reasoning.assumptions import Assumptions


class SymmetricReplay(ProofReplay):
    """Inserts the omitted symmetry steps, so that the kernel checks an ordinary proof."""

    def __init__(self, assumptions: Assumptions) -> None:
        super().__init__(assumptions)
        for premise in assumptions.stated_premises:
            super().accept_step(ResolvedStep(0, premise))
            self._append_symmetric_form(premise)

    def accept_step(self, step: ResolvedStep) -> bool:
        orientations = ((s, s.swapped()) for s in (step.statement, *step.cited))
        for statement, *cited in product(*orientations):
            if super().accept_step(step._replace(statement=statement, cited=tuple(cited))):
                self._append_symmetric_form(statement)
                return True
            if not self.contains_all(step.cited) or len(step.cited) > self._max_source_count:
                break
        return False

    @property
    def _max_source_count(self) -> int:
        return max(len(rule.premises) for rule in self.rules)

    def _append_symmetric_form(self, statement: Statement) -> None:
        if statement in self.line_by_statement and not self.contains_all([statement.swapped()]):
            step = ResolvedStep(0, statement.swapped(), rule=Rule.SYMMETRY, cited=(statement,))
            super().accept_step(step)
