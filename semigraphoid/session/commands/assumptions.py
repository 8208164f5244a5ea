"""Assumptions and settings"""

import re
from collections.abc import Iterable
from dataclasses import replace

from semigraphoid.core.claim import Claim, collect_claim_variables
from semigraphoid.core.errors import InputError, require_known_names
from semigraphoid.core.names import quote_name, sort_names
from semigraphoid.core.rules import Axioms
from semigraphoid.core.statement import Dependence, Determination, Fact, Statement
from semigraphoid.document import Code, ItemList, Name, format_count, join_series
from semigraphoid.model import Model
from semigraphoid.notation.name_resolution import NameResolver, extract_facts
from semigraphoid.notation.printing import Form, format_claim
from semigraphoid.notation.syntax_tree import (
    Identity,
    Written,
    WrittenNames,
    iter_statements,
    iter_subscripts,
)
from semigraphoid.reasoning.model_classes import ASSUMABLE_KEYWORDS, MODEL_CLASSES, ModelClass
from semigraphoid.session.context import Context
from semigraphoid.session.registry import command
from semigraphoid.session.state import ASSUMPTIONS
from semigraphoid.session.statements import collect_subscripts, format_echo, resolve_statements
lazy from semigraphoid.graphs.results.markov import MarkovKind
lazy from semigraphoid.reasoning.results.function_text import describe_class_consequence
lazy from semigraphoid.session.commands.graphs import handle_markov

_CLASS_KEYWORDS = "|".join(ASSUMABLE_KEYWORDS)
_ASSUME_KEYWORD = re.compile(r"(?i)\W*assume\b")


@command("assume", "assume [not] S [and S …]", "assume I(A, C, B) and not A ⊥ B", is_instant=True)
def handle_assume(context: Context, written: Written) -> None:
    """Add independences, or with `not` dependences, to the assumptions. The word may be left out.

    In `I(A, C, B)` the middle argument is the condition, so it says `A ⊥ B | C`. `U = f(X)` and
    `X determines U` say that U is a function of X; see `help functions`.
    """
    reading = resolve_statements(context, written, is_assumed=True)
    facts = reading.extract_facts(context.state.facts)
    for fact in facts:
        context.add_message("Assumed ", format_echo(fact, reading))
    subscripts = collect_subscripts(context, written)
    _report_matching_model(context, written, reading.claim)
    state = context.state.add_facts(facts)
    # Copying the state is a measurable part of this command, and these fields rarely change.
    if (context.notation, subscripts) != (state.notation, state.subscripts):
        state = replace(state, notation=context.notation, subscripts=subscripts)
    if any(isinstance(statement, Identity) for statement in iter_statements(written)):
        equations = {**state.facts_by_equation, context.command_text: tuple(facts)}
        state = replace(state, facts_by_equation=equations)
    context.update_state(state)
    _report_function_consequence(context, facts)


@command("assume_property", f"assume {_CLASS_KEYWORDS}", "assume positive", is_instant=True)
def handle_assume_property(context: Context, name: str) -> None:
    """Allow only strictly positive, binary or regular Gaussian distributions.

    `positive` adds intersection, and `gaussian` adds the gaussoid rules.
    """
    _set_property(context, name, True)
    context.add_message(f"Assumed {name}: {MODEL_CLASSES[name].requirement}")
    _report_function_consequence(context, context.state.facts)


@command(
    "assume_markov",
    "assume markov local|ordered|pairwise in G [order A, B, …]",
    "dag G { A -> B -> C -> D }\nassume markov local in G\nprove A ⊥ D | B",
)
def handle_assume_markov(
    context: Context, kind: MarkovKind, name: str | None, order: WrittenNames | None
) -> None:
    """Assume the Markov statements of a graph, and the functions of its deterministic nodes."""
    statements = list(handle_markov(context, kind, name, order))
    graph = context.models.get_graph(name)
    nodes = graph.nodes
    if context.state.is_declared:
        require_known_names(nodes, context.state.names)
    context.update_state(context.state.add_facts([*statements, *graph.functions], nodes))
    context.add_message(f"Assumed {format_count(len(statements), f'{kind} Markov statement')}:")
    context.messages.append(ItemList(statements[: context.settings.limit]))
    for function in graph.functions[: context.settings.limit]:
        context.add_message("Assumed ", function)
    _report_function_consequence(context, graph.functions)


@command("retract", "retract [not] S", "assume A ⊥ B and A ⊥ C\nretract A ⊥ B")
def handle_retract(context: Context, written: Written) -> None:
    """Take back an assumption, in either of its symmetric forms."""
    state = context.state
    remaining_facts = dict.fromkeys(state.facts)
    for fact in extract_facts(resolve_statements(context, written, is_assumed=True).claim):
        forms = [
            form for form in dict.fromkeys([fact, _swap_sides(fact)]) if form in remaining_facts
        ]
        if not forms:
            raise InputError(f"{fact} is not one of the assumptions. `show` lists them.")
        del remaining_facts[forms[0]]
        context.add_message("Retracted ", forms[0])
        for other in forms[1:]:
            context.add_note("its symmetric form ", other, " is still assumed.")
    referenced_names = {name for fact in state.facts for name in fact.variables}
    names = [name for name in state.names if state.is_declared or name not in referenced_names]
    context.update_state(state.replace_facts(remaining_facts, names))


@command(
    "retract_property",
    f"retract {_CLASS_KEYWORDS}",
    "assume binary\nretract binary",
    is_instant=True,
)
def handle_retract_property(context: Context, name: str) -> None:
    """Take back `assume positive`, `assume binary` or `assume gaussian`."""
    if name not in context.state.model_class.keywords:
        raise InputError(f"`{name}` is not assumed.")
    _set_property(context, name, False)
    context.add_message(f"Retracted {name}.")


@command("variables", "variables A, B, …", "variables Rain, Sprinkler, Wet", is_instant=True)
def handle_variables(context: Context, written: WrittenNames) -> None:
    """Fix the variables of the assumptions. From then on an unknown name is an error."""
    state = context.state
    # Under `notation letters`, XYZ is three variables, and a word such as Rain is one.
    unsplit_names = {
        word.name for word in written.words if word.name.isalpha() and word.name.istitle()
    }
    # In a list, 12 is one variable as well.
    if len(written.words) > 1:
        unsplit_names |= {word.name for word in written.words if word.name.isdecimal()}
    names = NameResolver(
        state.notation, unsplit_names.union(state.names), declared=False
    ).resolve_names(written)
    context.update_state(replace(state.replace_facts(state.facts, names), is_declared=True))
    if undeclared_names := set(context.state.names).difference(names):
        context.add_note(
            "the assumptions mention ",
            join_series(map(Name, sort_names(undeclared_names))),
            " too.",
        )
    context.add_message("Variables: ", frozenset(context.state.names))


@command(
    "axioms",
    "axioms semigraphoid|graphoid|gaussoid [+ RULE …] | RULE, RULE, … | none",
    "axioms graphoid",
    is_instant=True,
)
def handle_axioms(context: Context, rule_names: str) -> None:
    """Choose the rules in force.

    The semigraphoid axioms, the default, are symmetry, decomposition, weak union and contraction.
    The graphoid axioms add intersection, and the gaussoid axioms also composition and weak
    transitivity. `help rules` lists the built-in rules, and `rule` defines others. A list without
    the first four serves `prove`, `proof`, `closure`, `check` and `count relations`.
    """
    selected_axioms = Axioms.parse(rule_names, context.state.rules.values())
    context.update_state(replace(context.state, axioms=selected_axioms))
    context.add_message(f"In force: {selected_axioms.phrase}.")
    for keyword in context.state.model_class.keywords:
        for rule in sorted(MODEL_CLASSES[keyword].rules - selected_axioms.rules):
            context.add_note(f"{rule} stays in force, because `{keyword}` is assumed.")


@command(
    "notation",
    "notation pearl|dawid | condition last|middle | letters|words",
    "notation letters\nprove if A ⊥ BD | C then A ⊥ B | CD",
    is_instant=True,
)
def handle_notation(context: Context, choice: str) -> None:
    """Fix the notation of answers, or change how statements are read.

    After `condition last`, `I(A, B, C)` says `A ⊥ B | C`. After `letters`, `YW` is Y ∪ W.
    """
    state = context.state
    if choice in ("pearl", "dawid"):
        state = replace(
            state, is_form_fixed=True, notation=replace(state.notation, form=Form(choice))
        )
    elif choice in ("letters", "words"):
        state = replace(state, notation=replace(state.notation, letters=choice == "letters"))
    else:
        is_condition_last = choice == "condition last"
        state = replace(state, notation=replace(state.notation, condition_last=is_condition_last))
    context.update_state(state)
    context.add_message(f"Notation: {choice}.")


@command("use", "use M", "dag G { A -> C <- B }\nuse G\nA ⊥ B?", is_instant=True)
def handle_use(context: Context, name: str) -> None:
    """Make a model the one that a missing `in M` means. `use assumptions` goes back."""
    context.models.get_model(name)
    is_named = name in context.state.definitions
    context.update_state(
        replace(context.state, default_model_name=name if is_named else ASSUMPTIONS)
    )
    context.add_message(
        "Questions without `in` are now about ", context.models.format_name(name), "."
    )


def _report_matching_model(context: Context, written: Written, claim: Claim) -> None:
    """Add a note on how to query a model, if the assumed `claim` could be a question about it."""
    state = context.state
    model_names = [label for label in iter_subscripts(written) if label in state.definitions]
    if not model_names and state.definitions and not _ASSUME_KEYWORD.match(context.command_text):
        names = collect_claim_variables(claim)
        model_names = [
            name
            for name, definition in state.definitions.items()
            if isinstance(definition.value, Model) and names <= definition.value.variable_set
        ]
    if model_names:
        name = (
            state.default_model_name if state.default_model_name in model_names else model_names[-1]
        )
        question = Code(f"holds {format_claim(claim, context.notation)} in {quote_name(name)}")
        context.add_note(
            ("this was assumed, and not checked against the model ", Name(name)),
            (". To ask about ", Name(name), ", write ", question, "."),
        )


def _report_function_consequence(context: Context, facts: Iterable[Fact]) -> None:
    """Add a note if the class of models restricts a function among `facts`."""
    model_class = context.state.model_class
    if model_class.keywords and (
        functions := [
            fact for fact in facts if isinstance(fact, Determination) and not fact.trivial
        ]
    ):
        context.messages += describe_class_consequence(functions, model_class)


def _set_property(context: Context, name: str, value: bool) -> None:
    keywords = set(context.state.model_class.keywords)
    model_class = ModelClass.from_keywords(keywords | {name} if value else keywords - {name})
    context.update_state(replace(context.state, model_class=model_class))


def _swap_sides(fact: Fact) -> Fact:
    return fact.swapped() if isinstance(fact, Statement) else Dependence(fact.statement.swapped())
