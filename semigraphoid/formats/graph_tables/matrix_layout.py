"""Separates the labels of an adjacency matrix from its entries."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from unicodedata import normalize

from semigraphoid.formats.tables.csv_dialect import Row, is_number, is_numbering

_DIAGONAL_PLACEHOLDERS = ("-", "–", "—", "NA", "NaN", "nan")


@dataclass(frozen=True)
class MatrixLayout:
    """The column and row labels of a matrix, and its `rows` without their labels."""

    columns: list[str] | None
    row_names: list[str] | None
    rows: Sequence[Row]
    corner_label: str = ""

    @classmethod
    def from_rows(cls, rows: Sequence[Row]) -> MatrixLayout:
        """Return the layout of `rows`, inferring whether they have a header and row names."""
        header, body = rows[0].cells, rows[1:]
        if all(map(is_entry, header)) and header[0] and len(body) != len(header):
            is_binary = all(parse_bit(cell) is not None for cell in header)
            if is_binary or not is_numbering(header):
                return cls(None, None, rows)
        # numpy.savetxt writes its header as a comment.
        header = [header[0].removeprefix("# "), *header[1:]]
        width = max((len(row.cells) for row in body), default=0)
        names = [row.cells[0] for row in body]
        if width > len(header):
            header = ["", *header]
        elif (
            header[0]
            and all(map(is_entry, names))
            and (len(body) == len(header) or all(parse_bit(name) is not None for name in names))
        ):
            return cls(header, None, body)
        columns = header[1:]
        return cls(columns, names, [_remove_row_name(row, columns) for row in body], header[0])

    @property
    def size(self) -> int:
        """The number of columns."""
        return len(self.columns or self.rows[0].cells) if self.columns or self.rows else 0

    @property
    def has_matching_labels(self) -> bool:
        """Whether `row_names` are distinct and all in `columns`, which observations never are."""
        names = self.row_names or ()
        return (
            bool(names) and set(names) <= set(self.columns or ()) and len(set(names)) == len(names)
        )

    @property
    def has_zero_diagonal(self) -> bool:
        """Whether `rows` contain only numbers or Booleans, with 0 on the diagonal."""
        return all(
            len(row.cells) == self.size > index
            and parse_bit(row.cells[index]) == 0
            and all(map(is_entry, set(row.cells)))
            for index, row in enumerate(self.rows)
        )


def is_entry(cell: str) -> bool:
    """Return whether `cell` is a number, a Boolean or empty."""
    return parse_bit(cell) is not None or is_number(cell)


def _remove_row_name(row: Row, columns: list[str]) -> Row:
    """Return `row` without its name. A placeholder such as `-` on the diagonal becomes 0."""
    name, *cells = row.cells
    index = columns.index(name) if name in columns else len(cells)
    if index < len(cells) and cells[index] in _DIAGONAL_PLACEHOLDERS:
        cells[index] = "0"
    return row._replace(cells=cells)


@lru_cache(maxsize=256)
def parse_bit(cell: str) -> int | None:
    """Return the value of `cell` if it is 0 or 1, and otherwise None."""
    entry = parse_entry(cell)
    return int(entry == 1) if entry in (0, 1) else None


@lru_cache(maxsize=256)
def parse_entry(cell: str) -> float | None:
    """Return the number in `cell`, or None. An empty cell and `false` are 0, and `true` is 1."""
    cell = normalize("NFKC", cell)
    if is_number(cell):
        return float(cell.replace(",", ".").replace("−", "-"))
    return {"": 0, "false": 0, "true": 1}.get(cell.lower())
