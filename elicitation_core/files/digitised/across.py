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
    """Return a row's cells, with its label as one cell.

    In a space-separated file, the label may be several words, or missing.
    """
    if separator != " ":
        return row
    row = [cell for cell in row if cell[:1] != "("]
    numbers = {i for i, cell in enumerate(row) if has_number([cell])}
    words = [
        i for i in range(max(numbers, default=0)) if i not in numbers and not is_missing(row[i])
    ]
    start = words[-1] + 1 if words else 0
    return [" ".join(row[:start]), *row[start:]]


def _number_and_unit(cell: str) -> tuple[str, TimeUnit | None]:
    """Split a cell such as "6 months" or "Month 6" into its number and its unit.

    Any other cell is returned as it is, with no unit.
    """
    said = re.fullmatch(r"(?i)([a-z]*) ?(\d+\.?\d*) ?([a-z]*)", cell, re.A)
    unit = unit_named(said[1] + said[3]) if said else None
    return (said[2], unit) if said and unit else (cell, None)


def _number(cell: str) -> float | None:
    """Return a cell's number, converted to days if it has a unit, or None if it has none."""
    text, unit = _number_and_unit(count_in(cell).replace(",", "."))
    return (
        float(text) * (DAYS[unit] if unit else 1)
        if re.fullmatch(r"\d+\.?\d*", text, re.A)
        else None
    )


def _line_of_times(grid: Grid) -> int:
    """Return the line on which times rise across the page above counts that do not, or 0."""
    numbers = []
    for row in grid.rows[:MAX_COLUMNS]:
        parsed = map(_number, _cells(row, grid.separator))
        numbers.append([number for number in parsed if number is not None])
    rows = [i for i, row in enumerate(numbers) if len(row) > 1]
    if len(rows) < 2:
        return 0
    times = numbers[rows[0]]
    counts = [numbers[i] for i in rows[1:] if not re.search("(?i)cens|event", grid.rows[i][0])]
    is_labelled = not has_number(grid.rows[rows[0]][:1]) or len(times) > 2
    is_shaped = times == sorted(set(times)) and all(row[0] >= row[-1] for row in counts)
    return grid.lines[rows[0]] if is_labelled and is_shaped else 0


def is_across(grid: Grid) -> bool:
    """Return whether a table of numbers at risk has its times across the page."""
    return bool(_line_of_times(grid))


def likely_risk_header(grid: Grid) -> int:
    """Return the line most likely to be the header of a table of numbers at risk."""
    return _line_of_times(grid) or grid.likely_header(header_score)


def turned(grid: Grid, line: int) -> FileTable:
    """Return the transpose of a table whose times run across the given line.

    The result has a "Time" column, and a column for each row of numbers below that line.
    """
    rows = [row for n, row in zip(grid.lines, grid.rows, strict=True) if n >= line]
    timed = [_number_and_unit(cell) for row in rows[:1] for cell in row]
    units = {unit for time, unit in timed if unit and float(time)}
    if len(units) > 1:
        raise InputError(
            f"The times on line {line} are in {listed(sorted(units))}. Write them all in the unit "
            "of the curve's time axis."
        )
    times = [time for time, _ in timed]
    rows = [row for row in [times, *rows[1:]] if has_number(row[1:])]
    if len(rows) < 2 or len(rows) > MAX_COLUMNS:
        raise InputError(
            "When the times run across the columns, the file needs a header row of times, "
            f"followed by 1 to {MAX_COLUMNS} rows of numbers."
        )
    if grid.separator == " ":
        rows = [_cells(row, grid.separator) for row in rows]
    elif has_number(rows[0][:1]):
        rows = [["", *row] for row in rows]
    labels, *columns = map(list, zip_longest(*rows, fillvalue=""))
    grid = Grid([["Time", *labels[1:]], *columns], [1] + [2] * len(columns), grid.separator)
    table = grid.table(1)
    return replace(table, lines=[line] * len(table.rows))
