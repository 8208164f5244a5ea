"""The answer to `holds` in a graph, for a negated or compound claim.

A graph can guarantee independence and never dependence, so the headline speaks of connection.
"""

from dataclasses import dataclass

from semigraphoid.core.claim import iter_claim_statements, iter_facts
from semigraphoid.core.statement import Dependence, Determination, Statement
from semigraphoid.document import Block, Note, Paragraph, Strong
from semigraphoid.graphs.mixed_graph import MixedGraph
from semigraphoid.graphs.results import wording
from semigraphoid.model.results.evaluation import Evaluation


@dataclass(frozen=True)
class GraphEvaluation(Evaluation):
    """A claim about the separations of `graph`."""

    graph: MixedGraph

    def _build_headline(self) -> list[Block]:
        statements = iter_claim_statements(self.claim)
        if any(isinstance(statement, Determination) for statement in statements):
            return super()._build_headline()
        prefix = "d-" if self.graph.structure.directed else ""
        prefix = prefix.upper() if self.graph.deterministic else prefix
        if isinstance(self.claim, Dependence) and not self.claim.statement.trivial:
            return [self._describe_connection(self.claim.statement, prefix)]
        verdict = Strong("True", "yes") if self else Strong("False", "no")
        blocks: list[Block] = [
            Paragraph(verdict, f" of the graph's {prefix}separations: ", self.claim)
        ]
        has_negation = any(isinstance(fact, Dependence) for fact in iter_facts(self.claim))
        if has_negation or not all(self.parts.values()):
            meaning = f"sides that are not {prefix}separated are {prefix}connected"
            blocks.append(Note(meaning, ", which does not guarantee dependence."))
        return blocks

    def _describe_connection(self, statement: Statement, prefix: str) -> Block:
        subject = (
            wording.format_side(statement.x),
            " and ",
            wording.format_side(statement.y),
            " are ",
        )
        condition = wording.format_given_clause(statement.given | self.graph.selected)
        if self:
            verdict = Strong(f"{prefix}connected", "yes")
            consequence = ": the graph guarantees neither independence nor dependence."
        else:
            verdict = Strong(f"not {prefix}connected", "no")
            consequence = ": the graph guarantees independence."
        return Paragraph(subject, verdict, condition, consequence)
