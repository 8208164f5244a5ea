"""Rejects a marked name that would add an isolated node in place of marking the intended one."""

from collections.abc import Collection

from semigraphoid.core.errors import InputError, find_intended_word
from semigraphoid.core.names import Names, fold_name, quote_name, sort_names
from semigraphoid.util.name_lists import (
    build_name_list_error,
    reject_name_list,
    split_concatenation,
)


def validate_new_nodes(new_nodes: Names, nodes: Collection[str], mark: str) -> None:
    """Raise `InputError` if one of `new_nodes`, which only `mark` names, resembles `nodes`."""
    node_by_folded_name = {fold_name(node): node for node in nodes}
    for name in sort_names(new_nodes):
        reject_name_list(name, nodes, "nodes")
        folded_name = fold_name(name)
        # Numbered names such as V1 and V10 are similar by design.
        is_word = not any(map(str.isdigit, name))
        similar_name = (
            folded_name
            if folded_name in node_by_folded_name
            else find_intended_word(folded_name, node_by_folded_name if is_word else ())
        )
        if not name[0].isdigit() and (parts := split_concatenation(name, nodes.__contains__)):
            raise build_name_list_error(name, parts, "nodes")
        if similar_name is not None:
            raise InputError(
                f"`{mark}` names {quote_name(name)}, which is in no link. Did you mean "
                f"{quote_name(node_by_folded_name[similar_name])}? For an isolated node, list it "
                "in `nodes` too."
            )
