"""Words a command as the task of a printed exercise. No wording reveals the result."""

import re
from collections.abc import Callable
from typing import Any

from semigraphoid.core.claim import Claim
from semigraphoid.document import (
    InlineContent,
    Name,
    Walk,
    iter_links,
    join_items,
    join_series,
)
from semigraphoid.language.command import SearchOptions
from semigraphoid.notation.mutilation import NodeGroup, parse_mutilation_label, resolve_group_names
from semigraphoid.notation.syntax_tree import Written, WrittenNames
from semigraphoid.reasoning.model_classes import ModelClass
from semigraphoid.session.context import Context
from semigraphoid.session.exercises import ExerciseQuestion
from semigraphoid.session.sheets.questions import solve_question
from semigraphoid.session.sheets.typed_text import format_typed_claim
from semigraphoid.session.statements import resolve_claim, resolve_names
lazy from semigraphoid.distributions.results.conditional_table import ConditionalTable
lazy from semigraphoid.distributions.results.formatting import (
    format_event,
    format_intervention,
    format_probability,
)
lazy from semigraphoid.distributions.results.queries import EventIndependence, Probability
lazy from semigraphoid.maps.results.maps import NOUN_BY_MAP_TYPE

# `{N}` is the model that argument N names, and `{variable}` is argument 0.
_TEMPLATES = {
    "closure": "{list} the statements that the axioms derive from {1}.",
    "count": "How many elementary statements hold in {0}, up to symmetry?",
    "count_relations": "How many relations on the variables satisfy the axioms and assumptions?",
    "count_relation_types": "How many relations satisfy the axioms, up to renaming the variables?",
    "closure_maximal": (
        "{list} the maximal statements in the closure of {1}: those that no other one gives by "
        "decomposition and weak union."
    ),
    "basis": "Give a minimal subset of {0} that has the same closure.",
    "closed": "Take {0} as a set of statements. Is it closed under the axioms?",
    "consistent": "Take {0} as a set of statements. Is it consistent under the axioms?",
    "isomorph": "Is there a DAG that is a perfect map of {0}? Is there an undirected one?",
    "equivalent": "Do {0} and {1} have the same independences?",
    "isomorphic": "Does a relabelling of the nodes turn {0} into {1}?",
    "cpdag": "Give the CPDAG of {0}.",
    "members": "{list} the DAGs of the Markov equivalence class of {0}.",
    "count_members": "How many DAGs are in the Markov equivalence class of {0}?",
    "moral": "Give the moral graph of {0}.",
    "skeleton": "Give the skeleton of {0}.",
    "chordal": "Is {0} chordal?",
    "triangulate": "Give a minimal triangulation of {0}.",
    "orient": "Direct the undirected edges of {0}, without a cycle or a new v-structure.",
    "factorise": "Does {1} factorise over {0}?",
    "covariance": "Give the covariance matrix of {0}.",
    "show": "Write down {0}.",
    "blanket": "Give a minimal Markov blanket of {variable} in {1}.",
    "parents": "Give the parents of {variable} in {1}.",
    "children": "Give the children of {variable} in {1}.",
    "ancestors": "Give the ancestors of {variable} in {1}.",
    "descendants": "Give the descendants of {variable} in {1}.",
    "nondescendants": "Give the non-descendants of {variable} in {1}.",
    "neighbours": "Give the neighbours of {variable} in {1}.",
}
_PROBABILITY = re.compile(r"(?i)\bpr? ?\(")
_GRAPH_ADJECTIVES = {"dag": "directed", "admg": "ADMG"}


def format_prompt(question: ExerciseQuestion, context: Context) -> InlineContent:
    """Return the task of `question`. `context` is in the state of the question."""
    command, writer = question.command, _PromptWriter(question, context)
    if command.name in _TEMPLATES:
        return writer.fill_template(_TEMPLATES[command.name])
    method: Callable[..., InlineContent] = getattr(writer, f"describe_{command.name}")
    return method(*command.arguments)


class _PromptWriter:
    """Has one method `describe_RULE` for each command whose arguments are more than model names."""

    def __init__(self, question: ExerciseQuestion, context: Context) -> None:
        self._question, self._context, self._models = question, context, context.models
        self._list_verb = "Give one of" if question.options.any else "List all"

    def fill_template(self, template: str) -> InlineContent:
        parts = template.replace("{list}", self._list_verb).replace("}", "{").split("{")
        return tuple(
            self._format_field(part) if index % 2 else part for index, part in enumerate(parts)
        )

    def _format_field(self, field: str) -> InlineContent:
        arguments = self._question.command.arguments
        if field == "variable":
            return Name(arguments[0])
        return self._format_model(arguments[int(field)])

    def _format_model(self, name: str | None) -> InlineContent:
        name = self._models.resolve_name(name)
        is_undefined = name not in self._context.state.definitions
        if name and is_undefined and (label := parse_mutilation_label(name)):
            clauses = (self._format_mutilation(label.base, group) for group in label.groups)
            return Name(label.base), " without ", join_series(clauses)
        return self._models.format_name(name)

    def _format_mutilation(self, name: str, group: NodeGroup) -> InlineContent:
        def format_nodes(text: str) -> InlineContent:
            return frozenset(resolve_group_names(text, self._models.get_graph(name).node_set))

        direction = "the links into " if group.is_overlined else "the links out of "
        if not group.argument:
            return direction, format_nodes(group.text)
        nodes = "the nodes of ", format_nodes(group.text), " that are then no ancestors of "
        return direction, nodes, format_nodes(group.argument)

    def _format_scope(self, name: str | None) -> InlineContent:
        return " in ", self._format_model(name)

    def _format_distribution_scope(self, name: str | None) -> InlineContent:
        return self._format_scope(self._models.resolve_distribution_name(name))

    def _resolve_names(self, written: WrittenNames | None, name: str | None) -> tuple[str, ...]:
        model = self._models.get_model(self._models.resolve_name(name))
        return resolve_names(self._context, written, model)

    def _format_set(self, written: WrittenNames | None, name: str | None) -> InlineContent:
        names = self._resolve_names(written, name)
        return Name(names[0]) if len(names) == 1 else frozenset(names)

    def _format_sequence(self, written: WrittenNames | None, name: str | None) -> InlineContent:
        return join_items(map(Name, self._resolve_names(written, name)))

    def _resolve_claim(self, written: Written, name: str | None) -> tuple[Claim, str | None]:
        name = self._models.resolve_name(self._models.resolve_subscripts(written, name))
        model = self._models.get_model(name) if self._models.is_model_name(name) else None
        return resolve_claim(self._context, written, model), name

    def describe_prove(
        self, written: Written, model_class: str | None = None, by_definition: str | None = None
    ) -> InlineContent:
        claim: InlineContent = resolve_claim(self._context, written)
        options = self._question.options
        if _PROBABILITY.search(self._question.command.text):
            # Resolving a product of factors to independences can be the exercise itself.
            claim = format_typed_claim(self._question.command.text)
        symmetry = " Symmetry may be used without mention." if options.implicit_symmetry else ""
        generator = self._question.generator
        if generator and generator.kind == "derivation":
            return "Derive ", claim, " from the assumptions, one axiom at a time.", symmetry
        evidence = " Give a derivation or a counterexample." if options.evidence else ""
        evidence += " Argue from the definition of independence." * bool(by_definition)
        task = "Claim: " if self._question.text else "Prove or refute: "
        scope = _format_class_scope(model_class)
        return task, claim, scope, ".", evidence, symmetry

    def describe_ask(self, written: Written, name: str | None) -> InlineContent:
        if self._models.resolve_name(self._models.resolve_subscripts(written, name)):
            return self.describe_holds(written, name)
        return self.describe_prove(written)

    def describe_holds(self, written: Written, name: str | None) -> InlineContent:
        claim, name = self._resolve_claim(written, name)
        if not self._models.is_model_name(name):
            return "Is ", claim, " derivable from the assumptions?"
        evidence = " If not, give an open path." if self._question.options.evidence else ""
        return "Does ", claim, " hold", self._format_scope(name), "?", evidence

    def describe_proof(self, goal: Written, model_class: str | None, _: object) -> InlineContent:
        text = " ".join(self._question.command.text.partition("{")[2].rstrip("}").split())
        claim = resolve_claim(self._context, goal)
        return "Is this a derivation of ", claim, _format_class_scope(model_class), "? ", text

    def describe_hint(self, goal: Written, model_class: str | None) -> InlineContent:
        claim = resolve_claim(self._context, goal)
        scope = _format_class_scope(model_class)
        return "Give the first step of a shortest derivation of ", claim, scope, "."

    def describe_when(self, written: Written, name: str | None) -> InlineContent:
        name = self._models.resolve_subscripts(written, name)
        claim, name = self._resolve_claim(written, self._models.resolve_distribution_name(name))
        return "For which parameter values does ", claim, " hold", self._format_scope(name), "?"

    def describe_independences(
        self, kind: str | None, name: str | None, symmetric: str | None
    ) -> InlineContent:
        noun = {
            "elementary": "independences between two single variables",
            "minimal": "independences between two single variables, with a minimal condition,",
        }.get(kind or "", "independences")
        suffix = ", in both symmetric forms." if symmetric else "."
        return f"{self._list_verb} the {noun} that hold", self._format_scope(name), suffix

    def describe_check(self, rule_names: str, name: str | None) -> InlineContent:
        return "Do the independences of ", self._format_model(name), f" satisfy {rule_names}?"

    def describe_classify(self, name: str, target: str | None) -> InlineContent:
        model = self._models.format_name(target)
        return "Is ", Name(name), " an I-map of ", model, "? Is it a D-map?"

    def describe_find(
        self, all_keyword: str | None, map_type: str, kind: str, options: SearchOptions
    ) -> InlineContent:
        *quality, noun = map_type.split()
        phrase = " ".join([*quality, _GRAPH_ADJECTIVES.get(kind, kind), NOUN_BY_MAP_TYPE[noun]])
        article = "an" if phrase[0] in "uA" else "a"
        task = f"{self._list_verb} the {phrase}s" if all_keyword else f"Give {article} {phrase}"
        clauses: list[InlineContent] = []
        if options.order:
            order = self._format_sequence(options.order, options.model)
            clauses.append((" for the order ", order))
        for word, block in (("with", options.required), ("without", options.forbidden)):
            if links := [Walk(ends, (arrow,)) for ends, arrow in iter_links(block)]:
                clauses.append((f", {word} ", join_series(links)))
        classes = ", up to Markov equivalence" if options.up_to_equivalence else ""
        # An I-map always exists unless links are constrained.
        is_constrained = options.required.nodes or options.forbidden.nodes
        ending = "." if noun == "imap" and not is_constrained else ", or state that there is none."
        return task, " of ", self._models.format_name(options.model), *clauses, classes, ending

    def _format_ends(
        self, x: WrittenNames | None, y: WrittenNames | None, word: str, name: str | None
    ) -> InlineContent:
        return self._format_set(x, name), f" {word} ", self._format_set(y, name)

    def describe_paths(
        self, x: WrittenNames, y: WrittenNames, _: object, name: str | None
    ) -> InlineContent:
        ends = self._format_ends(x, y, "and", name)
        return f"{self._list_verb} the paths between ", ends, self._format_scope(name), "."

    def describe_blocked(
        self, path: WrittenNames, by: WrittenNames, name: str | None
    ) -> InlineContent:
        nodes, condition = self._format_sequence(path, name), self._format_set(by, name)
        return "Does ", condition, " block the path ", nodes, self._format_scope(name), "?"

    def describe_ball(
        self, start: WrittenNames, given: WrittenNames | None, name: str | None
    ) -> InlineContent:
        condition = (", given ", self._format_set(given, name)) if given else ""
        source = self._format_set(start, name), self._format_scope(name), condition
        return "Which other nodes outside the condition does a Bayes ball reach from ", source, "?"

    def _describe_sets(
        self,
        noun: str,
        subject: InlineContent,
        all_keyword: str | None,
        required: WrittenNames | None,
        excluded: WrittenNames | None,
        name: str | None,
    ) -> InlineContent:
        clauses = [
            (f" that {verb} ", self._format_set(names, name))
            for verb, names in (("contain", required), ("avoid", excluded))
            if names
        ]
        task = f"{self._list_verb} the {'' if all_keyword else 'minimal '}{noun}"
        among = (", among the sets", join_items(clauses, " and")) if clauses else ""
        return task, subject, self._format_scope(name), among, "."

    def describe_separators(
        self, all_keyword: str | None, x: WrittenNames, y: WrittenNames, *others: Any
    ) -> InlineContent:
        ends = self._format_ends(x, y, "from", others[-1])
        return self._describe_sets("sets that separate ", ends, all_keyword, *others)

    def _format_effect(
        self, x: WrittenNames | None, y: WrittenNames | None, name: str | None
    ) -> InlineContent:
        if x:
            return " for the effect of ", self._format_ends(x, y, "on", name)
        marks = self._models.get_graph(name).marks
        exposures, outcomes = frozenset(marks["exposure"]), frozenset(marks["outcome"])
        return " for the effect of ", exposures, " on ", outcomes

    def describe_adjust(
        self, all_keyword: str | None, x: WrittenNames | None, y: WrittenNames | None, *others: Any
    ) -> InlineContent:
        effect = self._format_effect(x, y, others[-1])
        return self._describe_sets("adjustment sets", effect, all_keyword, *others)

    def describe_adjust_by(
        self, x: WrittenNames | None, y: WrittenNames | None, by: WrittenNames, name: str | None
    ) -> InlineContent:
        effect = self._format_effect(x, y, name), self._format_scope(name)
        return "Is ", frozenset(self._resolve_names(by, name)), " an adjustment set", effect, "?"

    def describe_holds_by_moral(self, written: Written, name: str | None) -> InlineContent:
        method = " Decide by the moral graph of the ancestral subgraph"
        caveat = ", but give a path of the original graph" * self._question.options.evidence
        return self.describe_holds(written, name), method, caveat, "."

    def describe_mutilate(
        self, name: str, into: WrittenNames | None, out_of: WrittenNames | None
    ) -> InlineContent:
        clauses = (
            (f"the links {word} ", self._format_set(names, name))
            for word, names in (("into", into), ("out of", out_of))
            if names
        )
        return "Give the graph ", Name(name), " without ", join_series(clauses), "."

    def describe_ancestral(self, names: WrittenNames, name: str | None) -> InlineContent:
        nodes = self._format_set(names, name), self._format_scope(name)
        return "Give the ancestral subgraph of ", nodes, "."

    def describe_project(self, name: str, onto: WrittenNames | None) -> InlineContent:
        nodes = self._format_set(onto, name) if onto else "its observed nodes"
        return "Give the latent projection of ", Name(name), " onto ", nodes, "."

    def describe_markov(
        self, kind: str, name: str | None, order: WrittenNames | None
    ) -> InlineContent:
        suffix = (" for the order ", self._format_sequence(order, name)) if order else ""
        task = f"{self._list_verb} the {kind} Markov statements of "
        return task, self._format_model(name), suffix, "."

    # Only the solution has the events in resolved form, in which a bare `A` is `A = 1`.

    def describe_probability(self, *arguments: Any) -> InlineContent:
        solution = solve_question(self._question, self._context)
        assert isinstance(solution, Probability)
        _, _, _, name, *subscripts = arguments
        intervention = format_intervention(solution.do)
        event, given = format_event(solution.event), format_event(solution.given)
        scope = self._format_distribution_scope(name or min(subscripts, default=None))
        return "Compute ", format_probability(event, given, intervention), scope, "."

    def describe_distribution(self, *arguments: Any) -> InlineContent:
        solution = solve_question(self._question, self._context)
        assert isinstance(solution, ConditionalTable)
        scope = self._format_distribution_scope(arguments[-1])
        return "Give the table of ", solution.format_term(), scope, "."

    def describe_independent(self, *arguments: Any) -> InlineContent:
        solution = solve_question(self._question, self._context)
        assert isinstance(solution, EventIndependence)
        first, second = map(format_event, solution.events)
        given, name = format_event(solution.given), arguments[-1]
        condition = (" given ", given) if given else ""
        events = first, " independent of the event ", second
        return "Is the event ", events, condition, self._format_distribution_scope(name), "?"


def _format_class_scope(model_class: str | None) -> str:
    return f", for {ModelClass.parse(model_class).noun}s" if model_class else ""
