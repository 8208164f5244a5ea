"""The results of `classify` and `equivalent`, each from two containment tests."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NoReturn, Self

from semigraphoid.answers.answer import Answer, Decision
from semigraphoid.core.errors import InputError, LimitError
from semigraphoid.core.limits import suppress_size_limit_error
from semigraphoid.core.statement import Statement
from semigraphoid.document import Block, Document, Indented, InlineContent, Paragraph, Strong
from semigraphoid.model.containment import align_variables, find_containment_violation
from semigraphoid.model.protocol import Backend, IndependenceModel, RedundantLink

CLASSIFICATION_FLAGS = ("imap", "dmap", "pmap", "minimal")


@dataclass(frozen=True)
class Comparison(Answer):
    """Two models, each with a statement that holds only in it, or None."""

    first: IndependenceModel
    second: IndependenceModel
    only_in_first: Statement | None
    only_in_second: Statement | None
    names: tuple[InlineContent, InlineContent] = ("the first model", "the second model")

    def with_labels(self, first: InlineContent, second: InlineContent) -> Self:
        """Return this result with `first` and `second` as the labels of the models."""
        return replace(self, names=(first, second))

    def _get_scoped_names(self) -> tuple[InlineContent, InlineContent]:
        """Return `names`, with "the graph of" before each model that has graph scope."""
        first, second = (
            ("the graph of ", name) if model.has_graph_scope else name
            for model, name in zip((self.first, self.second), self.names, strict=True)
        )
        return first, second

    def _get_scope_evidence(self) -> dict[str, object]:
        return self.first.get_scope_evidence() | self.second.get_scope_evidence()

    def _describe_difference(self, statement: Statement, prefix: InlineContent) -> Iterator[Block]:
        (holding_label, failing_label), model = self._get_scoped_names(), self.second.search_model
        if statement is not self.only_in_first:
            (failing_label, holding_label), model = (
                (holding_label, failing_label),
                self.first.search_model,
            )
        return _explain_difference(statement, prefix, (holding_label, failing_label), model)

    def _get_caveats(self) -> list[Block]:
        first, second = list(self.first.get_caveat()), list(self.second.get_caveat())
        return first if first == second else first + second


def _explain_difference(
    statement: Statement,
    prefix: InlineContent,
    names: tuple[InlineContent, InlineContent],
    failing_model: IndependenceModel,
) -> Iterator[Block]:
    yield Paragraph(prefix, ": ", statement, " holds in ", names[0], " but not in ", names[1], ".")
    # In a relation the reason is always the same, and the caveat gives it.
    if failing_model.is_graph or failing_model.is_distribution:
        yield Indented(failing_model.justify(statement).document())


@dataclass(frozen=True)
class Classification(Comparison):
    """Which kinds of map the first model is of the second."""

    redundant_link: RedundantLink | None = None
    minimal_by_graph: bool = False
    """Whether minimality ranges over the graph of a network whose numbers could not decide it."""
    dmap_limit: str | None = None
    """The size limit that left the D-map part undecided. `dmap` then raises `LimitError`."""

    @staticmethod
    def from_models(
        graph: IndependenceModel, model: IndependenceModel, backend: Backend | None
    ) -> Classification:
        """Classify `graph`, which may be any model, as a map of `model`."""
        graph, model = align_variables(graph, model)
        only_in_first = find_containment_violation(graph, model, backend)
        only_in_second = dmap_limit = None
        try:
            only_in_second = find_containment_violation(model, graph.search_model, backend)
        except LimitError as error:
            if error.limit != "size" or not graph.is_graph:
                raise
            dmap_limit = error.message
        names = ("the graph" if graph.is_graph else "the map", "the model")
        result = Classification(
            graph, model, only_in_first, only_in_second, names, dmap_limit=dmap_limit
        )
        if not graph.is_graph or only_in_first is not None:
            return result
        if not model.has_graph_scope:
            # A perfect map has the same statements as `model`, and is faster to query.
            return replace(
                result,
                redundant_link=graph.find_redundant_link(
                    model if only_in_second or dmap_limit else graph
                ),
            )
        # A missing row or a size limit in this test must not discard the other three results.
        with suppress(InputError), suppress_size_limit_error():
            return replace(result, redundant_link=graph.find_redundant_link(model))
        redundant_link = graph.find_redundant_link(model.search_model)
        return replace(
            result, redundant_link=redundant_link, minimal_by_graph=redundant_link is None
        )

    @property
    def imap(self) -> bool:
        """Whether every statement of the graph holds in the model."""
        return self.only_in_first is None

    @property
    def dmap(self) -> bool:
        """Whether every statement of the model holds in the graph."""
        if self.dmap_limit:
            raise LimitError(f"The D-map part is undecided. {self.dmap_limit}")
        return self.only_in_second is None

    @property
    def pmap(self) -> bool:
        """Whether the two have the same statements."""
        return self.imap and self.dmap

    @property
    def minimal(self) -> bool:
        """Whether it is an I-map with no redundant link. A non-graph is minimal only if perfect."""
        return self.imap and self.redundant_link is None if self.first.is_graph else self.pmap

    @property
    def answer(self) -> dict[str, bool]:
        flags = ("imap", "minimal") if self.dmap_limit else CLASSIFICATION_FLAGS
        return {flag: getattr(self, flag) for flag in flags}

    def __bool__(self) -> NoReturn:
        raise TypeError("`classify` has four answers. Test its .imap, .dmap, .pmap or .minimal.")

    def get_evidence(self) -> Mapping[str, object]:
        fields = {
            "not_imap": self.only_in_first,
            "not_dmap": self.only_in_second,
            "removable": self.redundant_link and self.redundant_link.link.nodes,
            "limit": self.dmap_limit,
            "faithful": self._faithful,
            "minimal_scope": "graph" if self.minimal_by_graph else None,
            **self._get_scope_evidence(),
        }
        return {key: value for key, value in fields.items() if value is not None}

    @property
    def _faithful(self) -> bool | None:
        """None if the model is no distribution, or if its numbers may hold further statements."""
        if not self.second.is_distribution or self.dmap_limit:
            return None
        if not self.pmap or (self.redundant_link and not self.redundant_link.because.trivial):
            return False
        return None if self.second.has_graph_scope else True

    def document(self) -> Document:
        return [self._build_summary(), Indented(list(self._iter_reasons())), *self._get_caveats()]

    def _build_summary(self) -> Paragraph:
        imap_kind = Strong("A minimal I-map" if self.minimal else "An I-map", "open")
        if self.dmap_limit:
            verdict = imap_kind if self.imap else Strong("Not an I-map", "no")
            return Paragraph(verdict, " of ", self.names[1], "; whether it is a D-map is unknown.")
        kind = {
            (True, True): Strong("A perfect map", "yes"),
            (True, False): imap_kind,
            (False, True): Strong("A D-map", "open"),
            (False, False): Strong("Neither an I-map nor a D-map", "no"),
        }[self.imap, self.dmap]
        qualifier = ", but not a perfect one" * (self.imap != self.dmap)
        parts = (
            "minimality and the D-map part range"
            if self.minimal_by_graph
            else "the D-map part ranges"
        )
        scope = (f" ({parts} over ", self._get_scoped_names()[1], ")")
        return Paragraph(
            kind,
            " of ",
            self.names[1],
            qualifier,
            scope if self.second.has_graph_scope else "",
            ".",
        )

    def _iter_reasons(self) -> Iterator[Block]:
        (graph, scoped_model), model = self._get_scoped_names(), self.names[1]
        if statement := self.only_in_first:
            yield from _explain_difference(statement, "Not an I-map", (graph, model), self.second)
        else:
            yield Paragraph("I-map: every statement of ", graph, " holds in ", model, ".")
        if self.only_in_second:
            yield from self._describe_difference(self.only_in_second, "Not a D-map")
        elif self.dmap_limit:
            yield Paragraph("D-map: not decided, at a size limit. ", self.dmap_limit)
        else:
            yield Paragraph("D-map: every statement of ", scoped_model, " holds in ", graph, ".")
        if self.redundant_link:
            because = self.redundant_link.because
            justification = (
                "no statement needs it" if because.trivial else (because, " holds in ", model)
            )
            yield Paragraph(
                "Not minimal: ", self.redundant_link.link, " can go, as ", justification, "."
            )
        elif self.minimal_by_graph:
            reason = "its numbers lack a row or need too large a table to decide each link."
            yield Paragraph("Minimal for ", scoped_model, ": ", reason)
        elif self.minimal and self.first.is_graph:
            yield Paragraph("Minimal: without any one of its links it is no I-map.")
        if self._faithful is not None and self.first.is_graph:
            faithful = "faithful" if self._faithful else "not faithful"
            yield Paragraph(f"The distribution is {faithful} to ", graph, ".")


@dataclass(frozen=True)
class Equivalence(Comparison, Decision):
    """Whether the same statements hold in two models."""

    @staticmethod
    def from_models(first: IndependenceModel, second: IndependenceModel) -> Equivalence:
        """Compare `first` and `second`, stopping at the first difference."""
        first, second = align_variables(first, second)
        only_in_first = find_containment_violation(first, second.search_model)
        only_in_second = (
            None if only_in_first else find_containment_violation(second, first.search_model)
        )
        return Equivalence(first, second, only_in_first, only_in_second)

    @property
    def statement(self) -> Statement | None:
        """A statement that holds in only one of the two."""
        return self.only_in_first or self.only_in_second

    @property
    def answer(self) -> bool:
        return self.statement is None

    def get_evidence(self) -> Mapping[str, object]:
        holder = "first" if self.only_in_first else "second"
        witness = {"statement": self.statement, "holds_in": holder} if self.statement else {}
        return {**witness, **self._get_scope_evidence()}

    def document(self) -> Document:
        first, second = self._get_scoped_names()
        if self.statement:
            blocks = list(self._describe_difference(self.statement, Strong("Not equivalent", "no")))
        else:
            conclusion = (": the same statements hold in ", first, " and in ", second, ".")
            blocks = [Paragraph(Strong("Equivalent", "yes"), conclusion)]
        return blocks + self._get_caveats()
