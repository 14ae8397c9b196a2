"""Numbers at risk as journals print them, with the times across the page."""

import re
from dataclasses import replace
from itertools import zip_longest

from elicitation_core.errors import InputError
from elicitation_core.files.digitised.columns import MAX_COLUMNS, count_in, header_score
from elicitation_core.files.tables.grid import Grid
from elicitation_core.files.tables.table import (
    FileTable,
    has_number,
)


def _line_of_times(grid: Grid) -> int:
    """The line on which times rise across the page, above numbers that do not. Or else 0."""
    cells = ([count_in(cell).replace(",", ".") for cell in row] for row in grid.rows[:MAX_COLUMNS])
    numbers = [[float(c) for c in row if re.fullmatch(r"\d+\.?\d*", c, re.A)] for row in cells]
    if len(rows := [i for i, row in enumerate(numbers) if len(row) > 1]) < 2:
        return 0
    times = numbers[rows[0]]
    counts = [numbers[i] for i in rows[1:] if not re.search("(?i)cens|event", grid.rows[i][0])]
    is_labelled = not has_number(grid.rows[rows[0]][:1]) or len(times) > 2
    is_shaped = times == sorted(set(times)) and all(row[0] >= row[-1] for row in counts)
    return grid.lines[rows[0]] if is_labelled and is_shaped else 0


def is_across(grid: Grid) -> bool:
    return bool(_line_of_times(grid))


def likely_risk_header(grid: Grid) -> int:
    return _line_of_times(grid) or grid.likely_header(header_score)


def turned(grid: Grid, line: int) -> FileTable:
    """A table whose times run across this line, with its rows as columns."""
    rows = [
        row
        for n, row in zip(grid.lines, grid.rows, strict=True)
        if n >= line and has_number(row[1:])
    ]
    if len(rows) < 2 or len(rows) > MAX_COLUMNS:
        raise InputError(
            f"Across the page, there must be times and 1 to {MAX_COLUMNS} rows of numbers."
        )
    if grid.separator == " ":
        # A label may be several words, or none.
        starts = [next(i for i, cell in enumerate(row) if has_number([cell])) for row in rows]
        rows = [
            [" ".join(r[:i]), *(c for c in r[i:] if c[:1] != "(")]
            for r, i in zip(rows, starts, strict=True)
        ]
    elif has_number(rows[0][:1]):
        rows = [["", *row] for row in rows]
    labels, *columns = map(list, zip_longest(*rows, fillvalue=""))
    grid = Grid([["Time", *labels[1:]], *columns], [1] + [2] * len(columns), grid.separator)
    table = grid.table(1)
    return replace(table, lines=[line] * len(table.rows))
