"""Writes a document as plain text."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

lazy from wcwidth import wcwidth

from semigraphoid.core.names import find_variant_names, to_quoted_literal
from semigraphoid.document import (
    Block,
    Code,
    Document,
    Drawable,
    Figure,
    Formula,
    Grid,
    Indented,
    InlineContent,
    ItemList,
    Name,
    Note,
    Paragraph,
    ProofSteps,
    RestatedClaim,
    Strong,
    Verbatim,
    Walk,
    format_position,
    iter_links,
)
from semigraphoid.kernel.proof import Proof, Step
from semigraphoid.notation.printing import (
    Notation,
    format_claim,
    format_name,
    format_set,
    format_variable,
)

_INDENT = "  "
_MAX_GRAPH_LINE_WIDTH = 92
# Wider cells are excluded from alignment, so that one cell cannot widen every row.
_MAX_ALIGNED_CELL_WIDTH = 60
# Text of only these one-column characters does not need to import wcwidth.
_SINGLE_WIDTH_TEXT = re.compile("[ -~⊥∅⟨⟩·…]*")


@dataclass(frozen=True)
class TextWriter:
    """Formats plain text in `notation`. `emphasise` formats `Strong` text, for terminal colours."""

    notation: Notation = Notation()  # noqa: RUF009
    emphasise: Callable[[Strong], str] = lambda strong: strong.text

    def format_document(self, document: Document) -> str:
        """Return `document` as text, without a final newline."""
        return "\n".join(line for block in document for line in self._format_block(block))

    def format_inline(self, content: InlineContent) -> str:
        """Return `content` as one line."""
        match content:
            case str():
                return content
            case tuple():
                return "".join(map(self.format_inline, content))
            case Name(name):
                return format_variable(name, self.notation)
            case frozenset():
                return format_set(content, self.notation)
            case Strong():
                return self.emphasise(content)
            case Code(text):
                return f"`{text}`"
            case Formula(text):
                return text
            case RestatedClaim(claim, form):
                return format_claim(claim, replace(self.notation, form=form))
            case Walk(nodes, arrows):
                names = [format_name(node, self.notation) for node in nodes]
                steps = zip(arrows, names[1:], strict=True)
                return names[0] + "".join(f" {arrow} {name}" for arrow, name in steps)
        return format_claim(content, self.notation)

    def format_graph(self, graph: Drawable, *, with_positions: bool = False) -> str:
        """Return `graph` as a script block that parses back, wrapped if it is long."""
        label_by_node = {node: format_name(node, self.notation) for node in graph.nodes}
        # The parser rejects unquoted nodes that differ only in case or spelling.
        label_by_node |= {node: to_quoted_literal(node) for node in find_variant_names(graph.nodes)}
        parts = [
            f"{label_by_node[a]} {arrow} {label_by_node[b]}" for (a, b), arrow in iter_links(graph)
        ]
        linked_nodes = set(chain(*graph.arcs, *graph.edges, *graph.bidirected))
        nodes_by_mark = {mark: nodes for mark, nodes in graph.marks.items() if nodes}
        if graph.graph_type:
            parts.insert(0, f'type="{graph.graph_type}"')
        for node in graph.nodes:
            attributes = [mark for mark, nodes in nodes_by_mark.items() if node in nodes]
            if with_positions and node in graph.positions:
                attributes.append(format_position(*graph.positions[node]))
            if attributes:
                parts.append(f"{label_by_node[node]} [{', '.join(attributes)}]")
            elif node not in linked_nodes:
                parts.append(label_by_node[node])
        lines = [""]
        for part in parts:
            if lines[-1] and len(lines[-1]) + len(part) > _MAX_GRAPH_LINE_WIDTH:
                lines.append("")
            lines[-1] += f" {part};"
        return "{" + "\n ".join(lines).removesuffix(";") + " }"

    def _format_block(self, block: Block) -> Iterator[str]:
        match block:
            case Note(line):
                yield f"Note: {self.format_inline(line)}"
            case Paragraph(line):
                yield self.format_inline(line)
            case ItemList(lines):
                yield from (_INDENT + self.format_inline(line) for line in lines)
            case Grid(header, rows):
                yield from self._format_columns([header, *rows] if header else rows)
            case ProofSteps(proof):
                digit_count = len(str(len(proof)))
                yield from self._format_columns(
                    [
                        [(f"{number:>{digit_count}}. ", line), justification]
                        for number, line, justification in iter_proof_lines(proof, "  ")
                    ]
                )
            case Figure(graph, illustration=False):
                yield from self._format_block(Verbatim(self.format_graph(graph)))
            case Verbatim(text):
                yield from (_INDENT + line for line in text.split("\n"))
            case Indented(blocks):
                yield from (
                    _INDENT + line for inner in blocks for line in self._format_block(inner)
                )

    def _format_columns(self, rows: Sequence[Sequence[InlineContent]]) -> Iterator[str]:
        plain_writer = TextWriter(self.notation)
        cells = [
            [(text, compute_display_width(text)) for text in map(plain_writer.format_inline, row)]
            for row in rows
        ]
        column_widths: defaultdict[int, int] = defaultdict(int)
        for row in cells:
            for column, (_, cell_width) in enumerate(row):
                if column_widths[column] < cell_width <= _MAX_ALIGNED_CELL_WIDTH:
                    column_widths[column] = cell_width
        for row in cells:
            padded = (
                text + " " * (column_widths[index] - cell_width)
                for index, (text, cell_width) in enumerate(row)
            )
            yield (_INDENT + "   ".join(padded)).rstrip()


def compute_display_width(text: str) -> int:
    """Return the number of terminal columns of `text`: two for 雨, none for an accent."""
    if _SINGLE_WIDTH_TEXT.fullmatch(text):
        return len(text)
    return sum(abs(wcwidth(character)) for character in text)


def iter_proof_lines(proof: Proof, indent: str) -> Iterator[tuple[int, InlineContent, str]]:
    """Yield the number, content and justification of each step, with one `indent` per case."""
    case: tuple[int, ...] = ()
    for number, step in enumerate(proof, 1):
        line: InlineContent = step.statement
        if step.case != case:
            label = f"Case {format_case(step.case)}: "
            line = indent * (len(step.case) - 1) + label, line
        elif case:
            line = indent * len(case), line
        case = step.case
        yield number, line, format_justification(step)


def format_case(case: tuple[int, ...]) -> str:
    """Return the label of `case`, such as 1.2."""
    return ".".join(map(str, case))


def format_justification(step: Step) -> str:
    """Return the rule of `step` and the step numbers that it cites: "contraction 5, 4"."""
    # In a pasted proof, a rule named R1 or "or rule" would read as a part of the statement.
    prefix = "by " if re.match(r"(?i)(?:.[\d_]*|and|or|given)(?: |$)|_", step.rule) else ""
    return f"{prefix}{step.rule} {', '.join(map(str, step.sources))}".rstrip()
