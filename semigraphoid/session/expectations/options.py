"""The questions that each option applies to, and the marking of `evidence`."""

from semigraphoid.answers.answer import Answer, OpenEnded
from semigraphoid.answers.listing import Listing
from semigraphoid.core.errors import InputError
from semigraphoid.core.rules import Rule
from semigraphoid.document import Document, Paragraph
from semigraphoid.graphs.results.separation import GraphExplanation
from semigraphoid.language.command import (
    Braces,
    Command,
    Flags,
    Value,
    WrittenMatrix,
    WrittenProof,
    WrittenTable,
)
from semigraphoid.language.question_options import QuestionOptions
from semigraphoid.reasoning.results.judgement import Judgement
from semigraphoid.reasoning.verdict import Verdict
from semigraphoid.session.expectations import value_parsing as values
from semigraphoid.session.expectations.normalization import normalize_edge_chain
lazy from semigraphoid.graphs.results.paths import Blocking
lazy from semigraphoid.graphs.validation import require_nodes


def require_applicable_options(
    options: QuestionOptions, command: Command, solution: Answer
) -> None:
    """Raise `InputError` if one of `options` has no meaning for `command`."""
    if options.any and not isinstance(solution, (Listing, OpenEnded)):
        raise InputError(f"The option `any` needs a list, and `{command.text}` gives none.")
    if options.implicit_symmetry:
        if not isinstance(solution, Judgement):
            raise InputError("The option `implicit symmetry` needs a `prove` question.")
        if Rule.SYMMETRY not in solution.relation.axioms.rules:
            raise InputError("The option `implicit symmetry` needs symmetry among the axioms.")
    if options.evidence and not isinstance(solution, (Judgement, GraphExplanation)):
        raise InputError(
            "The option `evidence` needs a `prove` question, or `holds` for one statement in a "
            f"graph; no evidence for `{command.text}` can be written."
        )
    if options.evidence and command.name == "prove" and command.arguments[-1]:
        raise InputError(
            "The option `evidence` cannot go with `by definition`: an answer cannot state a "
            "calculation. Without the option, the verdict is marked and `--solutions` shows one."
        )
    if options.evidence and isinstance(solution, Judgement) and solution.verdict == Verdict.VALID:
        raise InputError(
            f"`{command.text}` cannot be marked with the option `evidence`: the claim is valid "
            "but not derivable, so it has neither a proof nor a counterexample."
        )


def require_evidence(value: Value, solution: Answer) -> None:
    """Raise `PartialAnswerError` if `value` is a bare verdict where evidence exists."""
    if isinstance(solution, GraphExplanation):
        if not solution.holds:
            raise values.PartialAnswerError(
                "A verdict alone is not enough. Give an open path, as in { A -> B <- C }."
            )
    elif not isinstance(value, (WrittenProof, WrittenTable, WrittenMatrix, Braces)):
        raise values.PartialAnswerError(
            "A verdict alone is not enough. Give a `proof { … }` or a counterexample."
        )


def is_path(value: Value, solution: GraphExplanation) -> bool:
    """Return whether `value` is written as a path in the graph of `solution`."""
    if isinstance(value, Flags):
        return len(value.flags) > 1 and all(word in solution.graph.nodes for word, _ in value.flags)
    return isinstance(normalize_edge_chain(value), Braces)


def check_open_path(value: Value, solution: GraphExplanation) -> Document | None:
    """Return why `value` is no open path between the sides of `solution`, or None if it is one."""
    statement, graph = solution.statement, solution.graph
    paths = values.parse_paths(normalize_edge_chain(value), graph)
    if len(paths) != 1 or len(path := paths[0]) < 2:
        raise InputError("The answer is `true`, or one open path, as in { A -> B <- C }.")
    ends = {path[0], path[-1]}
    if ends.isdisjoint(statement.x) or ends.isdisjoint(statement.y):
        return [Paragraph("The path must join ", statement.x, " to ", statement.y, ".")]
    require_nodes(graph, path)
    blocking = Blocking.from_path(graph, path, statement.given)
    if not blocking:
        return None
    heading = Paragraph("That path is blocked, given ", statement.given or "nothing", ".")
    return [heading, *blocking.document()[1:]]
