"""Validates the subscripts of a claim, so that none that changes its meaning is dropped.

A subscript names a model, or is a label for the one distribution or graph under discussion.
Superscripts are treated alike.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable
lazy from difflib import get_close_matches

from semigraphoid.core.claim import Claim, collect_claim_variables
from semigraphoid.core.errors import InputError
from semigraphoid.core.names import sort_names
from semigraphoid.notation.syntax_tree import Written, iter_statements, iter_subscripts

#: Labels that name a separation criterion, and not the graph to which it is applied.
SEPARATION_LABELS = frozenset({"d", "m", "sigma", "sep", "dsep", "d-sep", "msep", "m-sep"})
_PROBABILITY_LABELS = frozenset({"P", "p", "Pr", "Prob"})
#: What textbooks write for "the distribution" or "the graph".
CONVENTIONAL_LABELS = SEPARATION_LABELS | _PROBABILITY_LABELS | {"G", "D", "M", "I", "theta"}

# A line above or below a name, in LaTeX or as a combining mark, or the do-operator.
_MUTILATION = r"(?:\\|over|under)bar|\\underline|[\u0304\u0305\u0331\u0332]|(?<![a-zA-Z])do\("


def validate_subscripts(
    written: Written, claim: Claim, variables: Collection[str], model_names: Collection[str] = ()
) -> list[str]:
    """Raise `InputError` for a subscript of `written` that cannot be a plain label.

    `claim` is the meaning of `written`, and `variables` are the names known before it. Return
    the labels that are neither conventional nor in `model_names`.
    """
    subscripts = dict.fromkeys(iter_subscripts(written))
    if not subscripts:
        return []
    labels = [s for s in subscripts if s not in model_names and s not in CONVENTIONAL_LABELS]
    for label in labels:
        reject_mutilation(label)
        names = collect_claim_variables(claim).union(variables)
        _reject_condition(label, names)
        require_subscript_on_each_statement(written, label)
    require_one_subject(subscripts)
    return labels


def require_subscript_on_each_statement(written: Written, label: str) -> None:
    """Raise `InputError` if a statement of `written` has no subscript, unlike one with `label`."""
    if not all(statement.subscripts for statement in iter_statements(written)):
        raise InputError(
            f"The subscript {label} is no model's name and is on only some statements of this "
            "claim. If they are about one model, write it on all or on none."
        )


def reject_mutilation(label: str) -> None:
    """Raise `InputError` if `label` denotes a mutilated graph or an intervention."""
    if re.search(_MUTILATION, unicodedata.normalize("NFD", label)):
        raise InputError(
            f"The subscript {label} denotes a mutilated graph or an intervention, which cannot be "
            r"read here. `holds` accepts G_{\overline{X}\underline{Z}} for a graph named G, and "
            "`mutilate` builds that graph."
        )


def require_one_subject(subscripts: Iterable[str]) -> None:
    """Raise `InputError` if `subscripts` denote more than one distribution or graph."""
    subjects = {"P" if label in _PROBABILITY_LABELS else label: label for label in subscripts}
    if len(subjects) < 2:
        return
    criteria = sort_names(subjects.keys() & SEPARATION_LABELS)
    # A criterion can accompany the name of a graph, but not that of a distribution.
    conflicting = sort_names(subjects.keys() - SEPARATION_LABELS) + criteria * ("P" in subjects)
    if len(conflicting) > 1:
        first, second = (subjects[key] for key in conflicting[:2])
        raise InputError(
            f"The subscripts {first} and {second} denote different models, but the statements of "
            "a claim and its assumptions are about one. If they mean the same, write them alike."
        )


def find_similar_names(label: str, model_names: Collection[str]) -> list[str]:
    """Return the `model_names` that differ from `label` only by case, decoration or a typo."""
    stem = _get_stem(label)
    return [
        name
        for name in sort_names(model_names)
        if stem == _get_stem(name) or get_close_matches(stem, [_get_stem(name)], cutoff=0.75)
    ]


def _get_stem(name: str) -> str:
    """Return the first run of letters in `name`, case-folded: g for G_2, G' and \\hat{G}."""
    letters = re.search(r"[^\W\d_]+", re.sub(r"\\[a-z]+", "", name))
    return (letters[0] if letters else name).casefold()


def _reject_condition(label: str, variables: Collection[str]) -> None:
    """Some authors write the condition as a subscript: A ⊥_C B, or P_B(A) for P(A | B)."""
    folded_variables = set(map(str.casefold, variables))
    if "=" in label or not folded_variables.isdisjoint(label.casefold().split(",")):
        raise InputError(
            f"The subscript {label} names no model, and could be a condition or an intervention. "
            "Write a condition after the bar, as in A ⊥ B | C, and omit a mere label."
        )
