"""Which of a table's columns hold numbers, and how wide each column should be."""

import re
from collections.abc import Sequence
from math import ceil, sqrt
from typing import NamedTuple

from shelf_workshop.charts.spec import Table
from shelf_workshop.documents.writers.text_widths import ARIAL_BOLD, arial_ems
from shelf_workshop.presentation import marks

_STARTS_WITH_NUMBER = re.compile(rf"[-−+±<>≤≥~≈£$€(\s]*(\d|∞|{marks.BAR})")
_WORD = re.compile(r"\b(?!to\b|of\b)[^\W\d]{2,}")
_NO_EVIDENCE = {"", "–", marks.BAR}
# In letters: a cell as short as this is never wrapped, and a word longer than that may be.
_SHORT_CELL, _LONG_WORD = 12, 24


def _is_number(cell: str) -> bool:
    return bool(_STARTS_WITH_NUMBER.match(cell)) and len(cell) < 45 and len(_WORD.findall(cell)) < 3


def _holds_numbers(cells: Sequence[str]) -> bool:
    telling = [cell for cell in cells if cell not in _NO_EVIDENCE]
    words = [cell for cell in telling if not _is_number(cell)]
    if not telling:
        return marks.BAR in cells
    return 2 * len(words) <= len(telling) and all(len(cell) <= _LONG_WORD for cell in words)


def _columns(table: Table) -> list[list[str]]:
    return [list(map(marks.plain, cells)) for cells in zip(table.header, *table.rows, strict=True)]


def numeric(table: Table, labels: int = 0) -> list[int]:
    """List the columns that hold numbers, with or without units, after the first `labels`.

    >>> numeric(Table(["Arm", "Time", "Interval"], [["Standard", "25 days", "3% to 9%"]]))
    [1, 2]
    """
    columns = enumerate(_columns(table))
    return [at for at, cells in columns if at >= labels and _holds_numbers(cells[1:])]


def _unbroken(cell: str, splits_brackets: bool) -> float:
    """Return the width of the longest part of a cell that must stay on one line."""
    if _is_number(cell):
        return arial_ems(cell.replace(" (", "\n(") if splits_brackets else cell)
    return arial_ems(cell) if len(cell) <= _SHORT_CELL else _longest_word(cell)


def _longest_word(text: str) -> float:
    return max((arial_ems(word[:_LONG_WORD]) for word in text.split(" ")), default=0)


class Column(NamedTuple):
    """A column's widths in ems: the `least` that breaks no word or number, and each cell's own."""

    least: float
    cells: list[float]

    @property
    def most(self) -> float:
        """Return the width at which no cell wraps."""
        return max(self.least, *self.cells)

    def lines(self, row: int, width: float) -> int:
        """Estimate how many lines the cell in this row takes, at this width."""
        return max(1, ceil(self.cells[row] / width - 0.01))


def measured(table: Table, room: float) -> list[Column]:
    """Measure the text in each of a table's columns.

    If `room` is short, a number's bracketed interval may go on a line of its own.
    """
    texts = _columns(table)
    for splits_brackets in (False, True):
        columns = []
        for head, *body in texts:
            unbroken = (_unbroken(cell, splits_brackets) for cell in set(body))
            least = max(1, ARIAL_BOLD * _longest_word(head), *unbroken)
            columns.append(Column(least, [arial_ems(head, is_bold=True), *map(arial_ems, body)]))
        # Prose in a column one word wide would cost more lines than the brackets do.
        if sum(max(c.least, min(max(c.cells[1:], default=0), 10)) for c in columns) <= room:
            break
    return columns


def shared(columns: Sequence[Column], room: float) -> list[float]:
    """Return column widths that share `room` so that the table takes few lines.

    No column is wider than its text needs.
    """
    if (least := sum(column.least for column in columns)) >= room:
        return [column.least * room / least for column in columns]
    # The sum of text / width is least when each width goes with the root of the text to be wrapped.
    weights = [sqrt(sum(cell for cell in c.cells if cell > c.least)) for c in columns]

    def widths(scale: float) -> list[float]:
        return [min(c.most, max(c.least, scale * w)) for c, w in zip(columns, weights, strict=True)]

    low, high = 0.0, room
    for _ in range(30):
        middle = (low + high) / 2
        low, high = (middle, high) if sum(widths(middle)) <= room else (low, middle)
    return widths(low)
