"""Readers for a digitiser's files: points on survival curves, and tables of numbers at risk."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from os import PathLike
from typing import NamedTuple

import numpy as np

from elicitation_core.errors import InputError, UndecidedError, naming_the_option
from elicitation_core.files.digitised.across import is_across, likely_risk_header, turned
from elicitation_core.files.digitised.columns import (
    DigitisedColumns,
    count_in,
    header_score,
    likely_columns,
    points_of,
)
from elicitation_core.files.digitised.stacked import stacked_curves
from elicitation_core.files.tables import Source, read_file
from elicitation_core.files.tables.table import (
    ChosenColumn,
    FileTable,
    is_missing,
    plain,
    quoted,
    several,
)


class DigitisedCurve(NamedTuple):
    """The points of a digitised curve, with survival from 0 to 1."""

    times: list[float]
    survival: list[float]


class AtRisk(NamedTuple):
    """One arm's numbers at risk, and the times at which they were counted."""

    times: list[float]
    counts: list[float]


def read_curve(
    path: str | PathLike[str],
    *,
    time: str | None = None,
    survival: str | None = None,
    arm: ChosenColumn = None,
    curve: str | int | None = None,
    sheet: str | None = None,
    header: int | None = None,
) -> DigitisedCurve:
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
        found = curves(
            table, DigitisedColumns([time] if time else [], [survival] if survival else [], arm)
        )
        if curve is None:
            names = list(found)
        elif curve in found:
            names = [str(curve)]
        else:
            names = [name for name in found if plain(str(curve)) in (plain(name), plain(name)[5:])]
        if len(names) != 1:
            answers = {name: {"curve": name} for name in found}
            raise UndecidedError(
                f"The file has {quoted(found)}. Choose one curve.", "curve", answers
            )
        return found[names[0]]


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
        chosen = DigitisedColumns([time] if time else [], several(counts), arm)
        return at_risk(table, chosen)


def _series(
    table: FileTable, chosen: DigitisedColumns
) -> Iterator[tuple[str, FileTable, int, int]]:
    """Yield each series' name, its rows, and the indices of its columns of times and values."""
    if not (chosen.times and chosen.values and table.rows):
        raise InputError("The file needs a column of times, and another of numbers at those times.")
    times, values = (sorted(map(table.column, headers)) for headers in chosen[:2])
    # Each column of values goes with the nearest column of times to its left.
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


def curves(table: FileTable, chosen: DigitisedColumns) -> dict[str, DigitisedCurve]:
    """Return every survival curve in the table, by name.

    Unless `chosen.arm` is False, curves may be stacked with nothing to name them.
    """
    found, likely = {}, likely_columns(table, chosen)
    for name, rows, time, value in _series(points_of(table), likely):
        times, survival = rows.numbers(time), rows.numbers(value)
        if wrong := [i for i, share in enumerate(survival) if not -5 <= share <= 105]:
            raise rows.refusal(value, wrong, "Survival must be between 0 and 100%.")
        scale = 100 if max(survival, default=0) > 1.05 else 1
        points = [(t, float(f"{s / scale:.15g}")) for t, s in zip(times, survival, strict=True)]
        headed = {i for i, line in enumerate(rows.lines) if line in rows.restarts}
        runs = [points] if chosen.arm is False else stacked_curves(points, headed)
        for number, run in enumerate(runs, 1):
            if len(run) < 2:
                raise InputError(
                    f"“{name}” has fewer than two points, so it cannot be a survival curve. Check "
                    "the file and the columns that you chose."
                )
            if min(run)[1] < max(run)[1] - 0.05:
                raise InputError(
                    f"“{name}” rises over time, so it cannot be a survival curve. If it is "
                    "cumulative incidence with no competing events, put 100% minus each value in "
                    "the file. With competing events, it cannot be turned into survival."
                )
            part = (
                f"{name}, curve {number}"
                if len(likely.values) > 1 or likely.arm
                else f"Curve {number}"
            )
            found[part if len(runs) > 1 else name] = DigitisedCurve(
                [t for t, _ in run], [s for _, s in run]
            )
    return found


def at_risk(table: FileTable, chosen: DigitisedColumns) -> dict[str, AtRisk]:
    """Return each arm's numbers at risk from the table, in order of time."""
    found, likely = {}, likely_columns(table, chosen, are_counts=True)
    for name, rows, time, value in _series(points_of(table), likely):
        rows = rows.only([i for i, cell in enumerate(rows.cells(value)) if not is_missing(cell)])
        rows = rows.only(np.argsort(rows.numbers(time)).tolist())
        times, counts = rows.numbers(time), rows.edited(count_in).numbers(value)
        if any(n < 0 or not n.is_integer() for n in counts) or counts != sorted(counts)[::-1]:
            raise InputError(
                f"The values for “{name}” cannot be numbers at risk, which are whole numbers and "
                "never rise over time. Check the file and the columns that you chose."
            )
        if twice := [i for i, (a, b) in enumerate(pairwise(times), 1) if a == b]:
            raise rows.refusal(
                time,
                twice,
                (
                    "That time appears twice. If the file holds several arms, choose the column "
                    "that names them."
                ),
            )
        found[name] = AtRisk(times, counts)
    return found
