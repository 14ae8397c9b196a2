"""The files that a digitiser saves: points on curves, and a table of numbers at risk."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, product, zip_longest
from os import PathLike
from typing import NamedTuple

import numpy as np

from elicitation_core.errors import InputError, UndecidedError, naming_the_option
from elicitation_core.files.tables import Source, read_file
from elicitation_core.files.tables.grid import Grid
from elicitation_core.files.tables.table import (
    ChosenColumn,
    FileTable,
    bare,
    has_number,
    is_missing,
    plain,
    quoted,
    several,
    ungrouped,
)

_TIME = "(?!.*surv$|.*prob).*(time|day|week|month|year).*|t|tk|x|trisk"
_SURVIVAL = ".*(surv|prob|percent|proportion).*|s|st|sk|y"
_NEITHER = (
    r".*(lower|upper|lcl|ucl).*|ci(\d+|l|u|low|high)?|std\w*|se|(n|cum)?(events?|cens(or(ed)?)?)"
    "|id|i|k|no|index|point|interval|total"
)
_CURVE = ".*(curve|arm|group|strat|treat|trt|dataset).*"
MAX_COLUMNS = 200


class Curve(NamedTuple):
    times: list[float]
    survival: list[float]


class AtRisk(NamedTuple):
    times: list[float]
    counts: list[float]


class Columns(NamedTuple):
    """The headers of the times, of the values at those times, and of any that names each row's arm.

    Where there are several of times, each column of values has the nearest to its left.
    """

    times: Sequence[str] = ()
    values: Sequence[str] = ()
    arm: ChosenColumn = None


def read_curve(
    path: str | PathLike[str],
    *,
    time: str | None = None,
    survival: str | None = None,
    arm: ChosenColumn = None,
    curve: str | int | None = None,
    sheet: str | None = None,
    header: int | None = None,
) -> Curve:
    """Read the points of a digitised survival curve.

    Args:
        path: A text or Excel file, with survival in percent or from 0 to 1.
        time, survival: The headers of those columns.
        arm: The header of a column that says which curve a point is on, or False for one curve.
        curve: The curve's name, if the file has several, side by side or stacked.
        sheet, header: As for `read_survival`.

    Returns:
        The `times`, and `survival` from 0 to 1.
    """
    with naming_the_option():
        table = Source(read_file(path)).table(header_score, sheet, header)
        found = curves(table, Columns([time] if time else [], [survival] if survival else [], arm))
        named = [name for name in found if plain(str(curve)) in (plain(name), plain(name)[5:])]
        names = [curve] if curve in found else list(found) if curve is None else named
        if len(names) != 1:
            answers = {name: {"curve": name} for name in found}
            raise UndecidedError(
                f"The file has {quoted(found)}. Choose one curve.", "curve", answers
            )
        return found[str(names[0])]


def read_at_risk(
    path: str | PathLike[str],
    *,
    time: str | None = None,
    counts: Sequence[str] = (),
    arm: ChosenColumn = None,
    across: bool | None = None,
    sheet: str | None = None,
    header: int | None = None,
) -> dict[str, AtRisk]:
    """Read the numbers at risk that are printed under a curve. In "77 (19)", they are the 77.

    Args:
        path: A text or Excel file.
        time, counts: The header of the times, and a list of those of the numbers at risk.
        arm: The header of a column that says which arm a row is for, or False if there is none.
        across: Whether the times run across the page. The rows' labels are then the headers.
        sheet, header: As for `read_survival`. Across the page, `header` is the line of the times.

    Returns:
        {arm's name: its `times` and `counts`}. Times with no count are left out.
    """
    with naming_the_option():
        source = Source(read_file(path))
        grid = source.grid(source.sheet(header_score, sheet))
        line = likely_risk_header(grid) if header is None else header
        across = is_across(grid) if across is None else across
        table = turned(grid, line) if across else grid.table(line)
        chosen = Columns([time] if time else [], several(counts), arm)
        return at_risk(table, chosen)


def header_score(cells: list[str]) -> int:
    return sum(bool(re.fullmatch(f"{_TIME}|{_SURVIVAL}", bare(c))) and len(c) < 30 for c in cells)


def _count(cell: str) -> str:
    """A number at risk, without its thousands marked or the bracketed number censored."""
    return ungrouped(re.sub(r"(?<=\d)\s*[(\[][\d\s,]*[)\]]$", "", cell))


def _line_of_times(grid: Grid) -> int:
    """The line on which times rise across the page, above numbers that do not. Or else 0."""
    counts = ([_count(cell).replace(",", ".") for cell in row] for row in grid.rows[:MAX_COLUMNS])
    numbers = [[float(c) for c in row if re.fullmatch(r"\d+\.?\d*", c, re.A)] for row in counts]
    if len(rows := [i for i, row in enumerate(numbers) if len(row) > 1]) < 2:
        return 0
    times, *rest = (numbers[i] for i in rows)
    is_labelled = not has_number(grid.rows[rows[0]][:1]) or len(times) > 2
    falls = all(row[0] >= row[-1] for row in rest)
    return grid.lines[rows[0]] if is_labelled and falls and times == sorted(set(times)) else 0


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
    table = Grid([["Time", *labels[1:]], *columns], [1] + [2] * len(columns), grid.separator).table(
        1
    )
    return replace(table, lines=[line] * len(table.rows))


def _points(table: FileTable) -> FileTable:
    if len(table.header) > MAX_COLUMNS or len(table.rows) * len(table.header) > 500_000:
        raise InputError("This is too large to be a digitiser's file.")
    return table.with_numbers().edited(lambda cell: cell.removesuffix("%").strip())


def likely_columns(table: FileTable, chosen: Columns, are_counts: bool = False) -> Columns:
    """Fill in what was not chosen, from the headers or else from which columns rise."""
    table = _points(table).edited(_count) if are_counts else _points(table)
    taken = [table.column(h) for h in (*chosen.times, *chosen.values, chosen.arm) if h]
    free = [i for i in range(len(table.header)) if i not in taken]
    numbers = {i: found for i in free if (found := _rough(table.cells(i)))}
    others = [i for i in numbers if i not in table.like(_NEITHER)]
    named = [i for i in others if i in table.like(_TIME)]
    if len(others + taken) > 2:
        # Rows are numbered from 0 or 1, and so may be times if nothing else rises.
        rest = [i for i in others if i in named or not _is_serial(numbers[i])]
        if named or chosen.times or any(_rises(numbers[i]) for i in rest):
            others = rest
    if not (times := list(map(table.column, chosen.times))) and others:
        unnamed = [i for i in others if i not in table.like(_SURVIVAL)] or others
        early = [i for i in unnamed if are_counts or _could_be_times(numbers[i])]
        trend = _rises(numbers[(named or early or unnamed)[0]])
        times = [i for i in named or unnamed if _rises(numbers[i]) == trend]
    others = [i for i in others if i not in times]
    labels = [i for i in free if i not in numbers or (i in table.like(_CURVE) and len(others) > 1)]
    arm = next((i for i in labels if times and _starts_afresh(table, i, times[0])), None)
    others = [i for i in others if i != arm]
    risks = [i for i in others if i in table.like(".*risk.*|nar|n")]
    others = others if are_counts else [i for i in others if i not in risks]
    values = risks if are_counts else [i for i in others if i in table.like(_SURVIVAL)]
    return Columns(
        [table.header[i] for i in times],
        chosen.values or [table.header[i] for i in values or others],
        chosen.arm if chosen.arm is not None else arm is not None and table.header[arm],
    )


def _rough(cells: list[str]) -> list[float]:
    """The numbers in a column that is mostly numbers, well enough to see its trend."""
    found = [
        re.fullmatch(r"-?\d*\.?\d+(e[-+]?\d\d?)?", c.replace(",", "."), re.A | re.I) for c in cells
    ]
    numbers = [float(number[0]) for number in found if number]
    return numbers if 2 * len(numbers) >= sum(not is_missing(cell) for cell in cells) else []


def _rises(numbers: list[float]) -> bool:
    return sum((a < b) - (a > b) for a, b in pairwise(numbers)) > 0


def _is_serial(numbers: list[float]) -> bool:
    return numbers[0] in (0, 1) and set(np.diff(numbers)) == {1}


def _could_be_times(numbers: list[float]) -> bool:
    """Whether they come near zero, and do not reach just the top of a survival curve."""
    top = max(numbers)
    return min(numbers) <= top / 10 and not (0.95 <= top <= 1.05 or 95 <= top <= 105)


def _starts_afresh(table: FileTable, column: int, time: int) -> bool:
    """Whether a column parts the rows into groups that each have early times and later ones."""
    times = [
        _rough(table.where(table.header[column], [v]).cells(time)) for v in table.levels(column)
    ]
    if len(times) < 2 or not all(table.cells(column)) or min(map(len, times)) < 2:
        return False
    return max(map(min, times)) < min(map(max, times)) / 2


def _series(table: FileTable, chosen: Columns) -> Iterator[tuple[str, FileTable, int, int]]:
    """Each arm's name and rows, and its columns of times and of values."""
    if not (chosen.times and chosen.values and table.rows):
        raise InputError("The file needs a column of times, and another of numbers at those times.")
    times, values = (sorted(map(table.column, headers)) for headers in chosen[:2])
    pairs = {i: max((t for t in times if t < i), default=times[0]) for i in values}
    if set(times) & set(values):
        raise InputError("One column has been chosen for two purposes.")
    if set(pairs.values()) != set(times):
        raise UndecidedError(f"{quoted(chosen.times)} could each be the times. Choose one.", "time")
    arms = dict.fromkeys(table.cells(table.column(chosen.arm))) if chosen.arm else [""]
    for arm, (value, time) in product(arms, pairs.items()):
        rows = table.where(chosen.arm, [arm]) if chosen.arm else table
        # Curves side by side have different lengths.
        ended = [
            is_missing(r[value]) and (len(pairs) > 1 or is_missing(r[time])) for r in rows.rows
        ]
        name = re.sub(r"(?i)^y \((.+)\)$", r"\1", table.header[value])
        name = f"{arm}: {name}" if arm and len(pairs) > 1 else arm or name
        yield name, rows.only([i for i, end in enumerate(ended) if not end]), time, value


def curves(table: FileTable, chosen: Columns) -> dict[str, Curve]:
    """Every curve by its name. Unless `arm` is False, one ends where the times start again."""
    found, likely = {}, likely_columns(table, chosen)
    for name, rows, time, value in _series(_points(table), likely):
        times, survival = rows.numbers(time), rows.numbers(value)
        if wrong := [i for i, share in enumerate(survival) if not -5 <= share <= 105]:
            raise rows.refusal(value, wrong, "Survival lies between 0 and 100%.")
        scale = 100 if max(survival, default=0) > 1.05 else 1
        points = [(t, float(f"{s / scale:.15g}")) for t, s in zip(times, survival, strict=True)]
        starts = [
            i for i, (a, b) in enumerate(pairwise(times), 1) if b < a / 2 and a > max(times) / 5
        ]
        runs = [points[a:b] for a, b in pairwise([0, *starts, len(points)])]
        if chosen.arm is False or sum(len(run) > 1 and run[0] < run[-1] for run in runs) < 2:
            runs = [points]
        for number, run in enumerate(runs, 1):
            if len(run) < 2 or min(run)[1] < max(run)[1] - 0.05:
                raise InputError(
                    f"“{name}” is no survival curve, which has two or more points and falls."
                )
            part = (
                f"{name}, curve {number}"
                if len(likely.values) > 1 or likely.arm
                else f"Curve {number}"
            )
            found[part if len(runs) > 1 else name] = Curve([t for t, _ in run], [s for _, s in run])
    return found


def at_risk(table: FileTable, chosen: Columns) -> dict[str, AtRisk]:
    found, likely = {}, likely_columns(table, chosen, are_counts=True)
    for name, rows, time, value in _series(_points(table), likely):
        rows = rows.only([i for i, cell in enumerate(rows.cells(value)) if not is_missing(cell)])
        rows = rows.only(np.argsort(rows.numbers(time)).tolist())
        times, counts = rows.numbers(time), rows.edited(_count).numbers(value)
        if any(n < 0 or not n.is_integer() for n in counts) or counts != sorted(counts)[::-1]:
            raise InputError(f"“{name}” is not numbers at risk, which are whole and never rise.")
        if twice := [i for i, (a, b) in enumerate(pairwise(times), 1) if a == b]:
            raise rows.refusal(time, twice, "That time comes twice. Say which arm each row is for.")
        found[name] = AtRisk(times, counts)
    return found
