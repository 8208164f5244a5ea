"""Resolves the model names in a command. Each error says what to write instead."""

from semigraphoid.core.errors import InputError
from semigraphoid.core.names import quote_name
from semigraphoid.document import InlineContent, Name
from semigraphoid.model import Model
from semigraphoid.notation.mutilation import MutilationLabel, parse_mutilation_label
from semigraphoid.notation.subscripts import (
    CONVENTIONAL_LABELS,
    SEPARATION_LABELS,
    find_similar_names,
    reject_mutilation,
    require_subscript_on_each_statement,
)
from semigraphoid.notation.syntax_tree import Compound, Quantified, Written, iter_subscripts
from semigraphoid.session.state import ASSUMPTIONS, Definition, State
lazy from semigraphoid.data.dataset import Data
lazy from semigraphoid.distributions.model.directed import DirectedDistribution
lazy from semigraphoid.distributions.model.distribution import Distribution
lazy from semigraphoid.distributions.model.gaussian import Gaussian
lazy from semigraphoid.graphs.model import Graph
lazy from semigraphoid.reasoning.model import Relation
lazy from semigraphoid.session.mutilation import build_mutilated_graph


class ModelLookup:
    """The models of one state. The name None denotes the assumptions."""

    def __init__(self, state: State) -> None:
        self._state = state
        #: The definitions that `get_value` has returned.
        self.used_definitions: list[Definition] = []

    def format_name(self, name: str | None) -> InlineContent:
        """Return the phrase for the model `name` inside a sentence."""
        return Name(name) if name and self.is_model_name(name) else "the assumptions"

    def is_model_name(self, name: str | None) -> bool:
        """Return whether `name` is defined, or denotes a mutilation of a defined graph."""
        return name in self._state.definitions or self._parse_mutilation(name or "") is not None

    def _parse_mutilation(self, name: str) -> MutilationLabel | None:
        """Return the parts of `name` if it is undefined, and denotes a mutilation of a model."""
        definitions = self._state.definitions
        label = None if name in definitions else parse_mutilation_label(name)
        return label if label and label.base in definitions else None

    def resolve_name(self, name: str | None) -> str | None:
        """Return `name`, or else the name from the last `use`."""
        return name or (
            None
            if self._state.default_model_name == ASSUMPTIONS
            else self._state.default_model_name
        )

    def resolve_subscripts(self, written: Written, name: str | None) -> str | None:
        """Return `name`, or the model that a subscript of `written` names. They must agree."""
        name_by_label = {
            label: self._resolve_label(label, name) for label in iter_subscripts(written)
        }
        names = set(filter(None, name_by_label.values()))
        # `in G` agrees with a subscript that mutilates G.
        if name and name not in (part.base for part in map(self._parse_mutilation, names) if part):
            names.add(name)
        if len(names) > 1:
            name_list = " and ".join(map(quote_name, sorted(names)))
            raise InputError(f"A question is about one model, and this one names {name_list}.")
        name = min(names, default=None)
        for label, model_name in name_by_label.items():
            if model_name is None:
                self._validate_label(label, self.resolve_name(name))
        if self._parse_mutilation(name or "") and name in name_by_label.values():
            require_subscript_on_each_statement(written, name or "")
        return name

    def _resolve_label(self, label: str, name: str | None) -> str | None:
        """Return the model that the subscript `label` names in a question about `name`, if any."""
        if self.is_model_name(label):
            return label
        mutilation, target_name = parse_mutilation_label(label), self.resolve_name(name)
        if mutilation is None or target_name not in self._state.definitions:
            return None
        # Textbooks call every graph G.
        self._validate_label(mutilation.base, target_name)
        return f"{target_name}{mutilation.subscript}"

    def _validate_label(self, label: str, target_name: str | None) -> None:
        """Raise `InputError` unless `label`, which names no model, may be read as `target_name`."""
        reject_mutilation(label)
        definitions = self._state.definitions
        models = {
            name: definition.value
            for name, definition in definitions.items()
            if isinstance(definition.value, Model)
        }
        target = models.get(target_name or "")
        similar_names = find_similar_names(label, models)
        if label in SEPARATION_LABELS and target is not None:
            if target.is_distribution:
                name = quote_name(target_name or "")
                raise InputError(
                    f"The subscript {label} asks about separation in a graph, but the model {name} "
                    "is a distribution. Name a graph, or drop the subscript."
                )
            if target_name in similar_names:
                return
        if similar_names:
            raise InputError(
                f"The subscript {label} names no model, but resembles "
                f"{' and '.join(map(quote_name, similar_names))}. Write a model's exact name, "
                "or drop the subscript."
            )
        if target is not None and label not in CONVENTIONAL_LABELS:
            raise InputError(
                f"The subscript {label} names no model. Write a model's name, or drop the "
                "subscript."
            )

    def reject_model_subscript(self, written: Written) -> None:
        """Raise `InputError` if a claim about the assumptions has a model's name as a subscript."""
        for label in iter_subscripts(written):
            if label in self._state.definitions:
                raise InputError(
                    "This is about the assumptions, but the subscript names the model "
                    f"{quote_name(label)}. Ask `holds`, or drop the subscript."
                )
            self._validate_label(label, None)

    def get_value(self, name: str) -> Model | Data:
        """Return the model or data `name`, and record its definition as used."""
        if mutilation := self._parse_mutilation(name):
            return build_mutilated_graph(self.get_graph(mutilation.base), mutilation)
        if name in self._state.definitions:
            self.used_definitions.append(self._state.definitions[name])
        return self._state.get_value(name)

    def get_model(self, name: str | None, advice: str = "in") -> Model:
        """Return the model `name`, or the assumptions. `advice` is passed to `get_assumptions`."""
        if name is None:
            return self.get_assumptions(advice)
        value = self.get_value(name)
        if not isinstance(value, Model):
            raise InputError(
                f"{quote_name(name)} is data, not a model. Make one with `let M = fit G to {name}`."
            )
        return value

    def get_assumptions(self, advice: str = "in") -> Relation:
        """Return the assumptions.

        If there are none but a model is defined, raise `InputError` that suggests `advice` and its
        name.
        """
        state = self._state
        if state.facts or state.names:
            return state.assumptions
        if models := [
            definition.name
            for definition in state.definitions.values()
            if isinstance(definition.value, Model)
        ]:
            name = quote_name(self.resolve_name(None) or models[-1])
            raise InputError(
                "This asks about the assumptions, but there are none. "
                f"To ask about {name}, write `{advice} {name}`."
            )
        return state.assumptions

    def get_premises(self, written: Written) -> Relation:
        """Return the assumptions, which may be empty if `written` has premises of its own."""
        self.reject_model_subscript(written)
        return (
            self._state.assumptions
            if _has_premises(written)
            else self.get_assumptions("holds … in")
        )

    def get_relation(self, name: str | None) -> Relation:
        """Return the relation `name`, else the assumptions or, without any, the one in `use`."""
        if name is None:
            default_name = None if self._state.names else self.resolve_name(None)
            model = self.get_model(default_name) if default_name else None
            return (
                model if isinstance(model, Relation) else self.get_assumptions("independences in")
            )
        if not isinstance(model := self.get_model(name), Relation):
            raise InputError(
                f"This needs a list of statements, and {quote_name(name)} is none. "
                f"`independences in {quote_name(name)}` lists those of any model."
            )
        return model

    def get_graph(self, name: str | None) -> Graph:
        """Return the graph `name` or the graph of that network, by default the one in `use`."""
        if (name := self.resolve_name(name)) is None:
            last_name = quote_name(next(reversed(list(self._state.definitions)), "G"))
            raise InputError(
                f"This needs a graph. Add `in {last_name}`, or say `use {last_name}` first."
            )
        graph = get_structure(self.get_model(name))
        if not isinstance(graph, Graph):
            raise InputError(
                f"This needs a graph or a network, and {quote_name(name)} is neither. "
                f"`let G = find minimal imap dag for {quote_name(name)}` gives one."
            )
        return graph

    def find_matrix_model(self, name: str) -> Gaussian | None:
        """Return the model `name` if it is a Gaussian that was given by a matrix, or None."""
        model = self._state.definitions[name].value if name in self._state.definitions else None
        # The first tests spare a plain graph the import of the distributions.
        if isinstance(model, Model) and model.is_distribution and isinstance(model, Gaussian):
            return model if model.has_derived_graph else None
        return None

    def get_distribution(self, name: str | None) -> Distribution:
        """Return the distribution that `resolve_distribution_name` selects."""
        name = self.resolve_distribution_name(name)
        model = self.get_model(name) if name else None
        if not isinstance(model, Distribution):
            names = self._list_distribution_names()
            advice = f"`in {quote_name(names[-1])}`" if names else "`in` and its name"
            cause = f"{quote_name(name)} has none" if name else f"none is named: add {advice}"
            raise InputError(f"This needs the numbers of a table, network or gaussian; {cause}.")
        return model

    def resolve_distribution_name(self, name: str | None) -> str | None:
        """Return `name`, or else the name from the last `use`, or that of the only distribution."""
        if name := self.resolve_name(name):
            return name
        names = self._list_distribution_names()
        return names[0] if len(names) == 1 else None

    def _list_distribution_names(self) -> list[str]:
        definitions = self._state.definitions.values()
        return [entry.name for entry in definitions if isinstance(entry.value, Distribution)]


def get_structure(model: Model) -> Model:
    """Return the graph of `model` if it is a network, and otherwise `model`."""
    if not model.is_distribution:
        return model
    return model.graph if isinstance(model, DirectedDistribution) else model


def _has_premises(written: Written) -> bool:
    if isinstance(written, Quantified):
        return _has_premises(written.claim)
    if not isinstance(written, Compound):
        return False
    return written.connective in ("if", "iff") or any(map(_has_premises, written.parts))
