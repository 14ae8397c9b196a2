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
    is_missing,
)
from elicitation_core.files.trial.units import unit_named
from elicitation_core.numbers import listed
from elicitation_core.survival.evidence import DAYS, TimeUnit


def _cells(row: list[str], separator: str) -> list[str]:
    """A row with its label in one cell. Between spaces, a label may be several words, or none."""
    if separator != " ":
        return row
    row = [cell for cell in row if cell[:1] != "("]
    numbers = {i for i, cell in enumerate(row) if has_number([cell])}
    words = [
        i for i in range(max(numbers, default=0)) if i not in numbers and not is_missing(row[i])
    ]
    start = words[-1] + 1 if words else 0
    return [" ".join(row[:start]), *row[start:]]


def _timed(cell: str) -> tuple[str, TimeUnit | None]:
    """The number and the unit in "6 months" or "Month 6". Any other cell has no unit."""
    said = re.fullmatch(r"(?i)([a-z]*) ?(\d+\.?\d*) ?([a-z]*)", cell, re.A)
    unit = unit_named(said[1] + said[3]) if said else None
    return (said[2], unit) if said and unit else (cell, None)


def _number(cell: str) -> float | None:
    """A cell's number, which is in days if it has a unit."""
    text, unit = _timed(count_in(cell).replace(",", "."))
    return (
        float(text) * (DAYS[unit] if unit else 1)
        if re.fullmatch(r"\d+\.?\d*", text, re.A)
        else None
    )


def _line_of_times(grid: Grid) -> int:
    """The line on which times rise across the page, above numbers that do not. Or else 0."""
    cells = (_cells(row, grid.separator) for row in grid.rows[:MAX_COLUMNS])
    numbers = [[n for n in map(_number, row) if n is not None] for row in cells]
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
    rows = [row for n, row in zip(grid.lines, grid.rows, strict=True) if n >= line]
    timed = [_timed(cell) for row in rows[:1] for cell in row]
    if len(units := {unit for time, unit in timed if unit and float(time)}) > 1:
        raise InputError(
            f"The times on line {line} are in {listed(sorted(units))}. Write them all in the unit "
            "of the curve's time axis."
        )
    rows = [row for row in [[time for time, _ in timed], *rows[1:]] if has_number(row[1:])]
    if len(rows) < 2 or len(rows) > MAX_COLUMNS:
        raise InputError(
            f"Across the page, there must be times and 1 to {MAX_COLUMNS} rows of numbers."
        )
    if grid.separator == " ":
        rows = [_cells(row, grid.separator) for row in rows]
    elif has_number(rows[0][:1]):
        rows = [["", *row] for row in rows]
    labels, *columns = map(list, zip_longest(*rows, fillvalue=""))
    grid = Grid([["Time", *labels[1:]], *columns], [1] + [2] * len(columns), grid.separator)
    table = grid.table(1)
    return replace(table, lines=[line] * len(table.rows))
