"""The answer to `blanket` in a graph."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from semigraphoid.core.statement import Statement
from semigraphoid.document import (
    Block,
    Document,
    InlineContent,
    Name,
    Paragraph,
    Walk,
    format_count,
    join_items,
)
from semigraphoid.graphs.markov_properties import run_blanket_ball
from semigraphoid.graphs.results import layout, wording
from semigraphoid.graphs.results.path_status import PathClassifier, PathStatus, index_arrows
from semigraphoid.graphs.separation.bayes_ball import BayesBall, find_open_path
from semigraphoid.graphs.separation_model import SeparationModel
from semigraphoid.model.results.blanket import Blanket

_ROLE_BY_ARROW = {"<-": "parent", "->": "child", "--": "neighbour", "<->": "spouse"}
_LATENT_PATH_ROLE = "joined through latent nodes"
_MAX_VARIABLES_FOR_FULL_TEXT = 16


@dataclass(frozen=True)
class GraphBlanket(Blanket):
    """A node's only minimal blanket, with the role of each member."""

    model: SeparationModel

    @cached_property
    def _local_roles(self) -> dict[str, tuple[str, Walk]]:
        """For each member in the node's own families, its role and the path that shows it."""
        graph, node = self.model, self.variable
        links = index_arrows(graph, incident_to=node)
        roles: dict[str, tuple[str, Walk]] = {}
        for other in graph.adjacent[node]:
            arrow = links[node, other][0]
            roles[other] = _ROLE_BY_ARROW[arrow], wording.build_walk(arrow, node, other)
        for child in graph.structure.children[node]:
            for other in graph.structure.parents[child]:
                if other in self.members and child not in graph.latent:
                    roles.setdefault(
                        other, ("co-parent", wording.build_v_structure(node, child, other))
                    )
        return roles

    @cached_property
    def _path_search(self) -> tuple[BayesBall, PathClassifier]:
        ball = run_blanket_ball(self.model.structure, self.variable)
        return ball, PathClassifier(self.model, ball.condition.given)

    def describe_member(self, member: str) -> InlineContent:
        if member in self._local_roles:
            return join_items(self._local_roles[member], ": ")
        walk = self._find_latent_path(member).walk
        return (_LATENT_PATH_ROLE, ": ", layout.abbreviate_walk(walk))

    def _find_latent_path(self, member: str) -> PathStatus:
        """Return a path to `member` that is open given all other variables."""
        ball, classifier = self._path_search
        path = ball.get_path_to(member)
        # The shared search conditions on `member` too, which may be all that opens a collider.
        if member in classifier.classify_path(path).openers.values():
            given = ball.condition.given - {member}
            path = find_open_path(self.model, Statement(x=self.variable, y=member, given=given))
            classifier = PathClassifier(self.model, given)
        return classifier.classify_open_path(path)

    def get_evidence(self) -> Mapping[str, object]:
        roles = {
            name: self._local_roles[name][0] if name in self._local_roles else _LATENT_PATH_ROLE
            for name in self
        }
        return {**super().get_evidence(), "roles": roles}

    def document(self) -> Document:
        figure = wording.build_figure(self.model, focus=[self.variable], member=self.members)
        is_small = len(self.model.variables) <= _MAX_VARIABLES_FOR_FULL_TEXT
        return [*(super().document() if is_small else self._build_summary()), figure]

    def _build_summary(self) -> list[Block]:
        """Return a text that counts the nodes outside the blanket instead of naming them."""
        title = ("The Markov blanket of ", Name(self.variable))
        rows = ((Name(member), self.describe_member(member)) for member in self)
        blocks = layout.build_reason_table(
            (title, f" has {format_count(len(self), 'node')}:"), rows, len(self)
        )
        if not blocks:
            return [Paragraph(title, " is empty."), *self.model.get_caveat()]
        if shielded_count := len(self.model.variables) - len(self) - 1:
            others = format_count(shielded_count, "other node")
            blocks.append(Paragraph("It shields ", Name(self.variable), f" from {others}."))
        return [*blocks, *self.model.get_caveat()]
