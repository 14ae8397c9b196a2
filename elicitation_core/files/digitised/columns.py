"""Recognition of the columns of times, values and arms in a digitiser's file."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from elicitation_core.errors import InputError
from elicitation_core.files.tables.table import (
    ChosenColumn,
    FileTable,
    bare,
    is_missing,
    ungrouped,
)

_TIME = "(?!.*surv$|.*prob).*(time|day|week|month|year).*|t|tk|x|trisk"
_SURVIVAL = ".*(surv|prob|percent|proportion).*|s|st|sk|y"
_NEITHER = (
    r".*(lower|upper|lcl|ucl).*|ci(\d+|l|u|low|high)?|std\w*|se|(n|no|number|cum)?(of)?"
    "(events?|cens(or(ed)?)?)|id|i|k|no|index|point|interval|total"
)
_RISK = ".*risk.*|nar|n"
MAX_COLUMNS = 200
# As a share of a column's range.
_CLEAR_MOVE = 0.05


class DigitisedColumns(NamedTuple):
    """The headers of the columns of times, of values, and of each row's arm if there is one.

    With several columns of times, each column of values goes with the nearest to its left.
    """

    times: Sequence[str] = ()
    values: Sequence[str] = ()
    arm: ChosenColumn = None


def header_score(cells: list[str]) -> int:
    """Count the cells that look like headers for time or survival."""
    return sum(bool(re.fullmatch(f"{_TIME}|{_SURVIVAL}", bare(c))) and len(c) < 30 for c in cells)


def count_in(cell: str) -> str:
    """Return a number at risk without thousands separators or the bracketed number censored."""
    return ungrouped(re.sub(r"(?<=\d)\s*[(\[][\d\s,]*[)\]]$", "", cell))


def points_of(table: FileTable) -> FileTable:
    """Return the table's numeric rows without percent signs, and refuse a very large table."""
    if len(table.header) > MAX_COLUMNS or len(table.rows) * len(table.header) > 500_000:
        raise InputError("This is too large to be a digitiser's file.")
    return table.with_numbers().edited(lambda cell: cell.removesuffix("%").strip())


def likely_columns(
    table: FileTable, chosen: DigitisedColumns, are_counts: bool = False
) -> DigitisedColumns:
    """Return `chosen`, with any columns that it leaves out recognised from the table.

    They are recognised by their headers, or else by which columns rise and fall together.
    """
    table = points_of(table).edited(count_in) if are_counts else points_of(table)
    taken = [table.column(h) for h in (*chosen.times, *chosen.values, chosen.arm) if h]
    free = [i for i in range(len(table.header)) if i not in taken]
    parsed = {i: _rough_numbers(table.cells(i)) for i in free}
    numbers = {i: column for i, column in parsed.items() if column}
    others = [i for i in numbers if i not in table.like(_NEITHER)]
    named = [i for i in others if i in table.like(_TIME)]
    times = list(map(table.column, chosen.times))
    if len(others + taken) > 2:
        # Rows are numbered from 0 or 1, and so may be times if nothing else rises.
        rest = [i for i in others if i in named or not _is_serial(numbers[i])]
        if named or times or any(_rises(numbers[i]) for i in rest):
            others = rest
    if others and not times:
        unnamed = [i for i in others if i not in table.like(_SURVIVAL)] or others
        early = [i for i in unnamed if are_counts or _could_be_times(numbers[i])]
        first = (named or early or unnamed)[0]
        times = [
            i for i in named or unnamed if i == first or _move_together(numbers[first], numbers[i])
        ]
    known = table.like(_RISK if are_counts else _SURVIVAL)
    others = [i for i in others if i not in times and (are_counts or i not in table.like(_RISK))]
    values = [i for i in others if i in known] or others
    labels = [i for i in free if i not in times + table.like(_NEITHER) and [i] != values]
    arm = next((i for i in labels if times and _separates_arms(table, i, times[0])), None)
    return DigitisedColumns(
        [table.header[i] for i in times],
        chosen.values or [table.header[i] for i in values if i != arm],
        chosen.arm if chosen.arm is not None else arm is not None and table.header[arm],
    )


def _rough_numbers(cells: list[str]) -> list[float]:
    """Parse a column loosely, to see its trend. Return nothing unless it is mostly numbers."""
    found = [
        re.fullmatch(r"-?\d*\.?\d+(e[-+]?\d\d?)?", c.replace(",", "."), re.A | re.I) for c in cells
    ]
    numbers = [float(number[0]) for number in found if number]
    return numbers if 2 * len(numbers) >= sum(not is_missing(cell) for cell in cells) else []


def _rises(numbers: list[float]) -> bool:
    return _move_together(range(len(numbers)), numbers)


def _move_together(xs: Sequence[float], ys: Sequence[float]) -> bool:
    """Return whether two columns mostly move in the same direction, whatever the rows' order.

    A move counts only once it is clear in both columns, since a traced step wobbles in time and
    a level stretch can creep upwards.
    """
    least_x, least_y = (_CLEAR_MOVE * (max(column) - min(column)) for column in (xs, ys))
    from_x, from_y, agreement = xs[0], ys[0], 0
    for x, y in zip(xs, ys, strict=False):
        if abs(x - from_x) > least_x and abs(y - from_y) > least_y:
            agreement += 1 if (x > from_x) == (y > from_y) else -1
            from_x, from_y = x, y
    return agreement > 0


def _is_serial(numbers: list[float]) -> bool:
    return numbers[0] in (0, 1) and {b - a for a, b in pairwise(numbers)} == {1}


def _could_be_times(numbers: list[float]) -> bool:
    """Return whether the numbers come near zero, and do not peak near 1 or 100 as survival does."""
    top = max(numbers)
    return min(numbers) <= top / 10 and not (0.95 <= top <= 1.05 or 95 <= top <= 105)


def _separates_arms(table: FileTable, column: int, time: int) -> bool:
    """Return whether a column splits the rows into groups that each have early and late times."""
    times = [
        _rough_numbers(table.where(table.header[column], [v]).cells(time))
        for v in table.levels(column)
    ]
    if len(times) < 2 or not all(table.cells(column)) or min(map(len, times)) < 2:
        return False
    return max(map(min, times)) < min(map(max, times)) / 2
