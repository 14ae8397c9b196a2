"""Recognition of the layout of a file of extrapolated curves, from its headers."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise

from elicitation_core.files.tables.grid import Grid
from elicitation_core.files.tables.table import (
    TITLE_ROWS,
    ChosenColumn,
    FileTable,
    bare,
    code,
    has_number,
)
from elicitation_core.numbers import SPELLINGS, respelled, tidy

TIME = r"t|(?!.*(surv|prob|cycle))(t|model|eval|followup)?(time\D*|(day|week|month|year|yr)s?)"
CYCLE = r"\D*cycle\D*"
DRAW = r"\D*(draw|sim|simulation|iter|iteration|sample|psa|replicate|run|boot)(id|no|number)?"
BEST = r"s|st|est|estimate|mean|median|mle|deterministic|(surv|best|base|point)\D*"
NOT_SURVIVAL = (
    r".*(lower|upper|lcl|ucl)\d*(ci|cl|cri|limit|bound)?|(conf|ci)(low|high|l|u)|se|sd|stderr(or)?"
    f"|.*hazard|cumhaz|age|n(risk|event|censor)|{TIME}|{CYCLE}"
)


@dataclass(frozen=True)
class Layout:
    """The options that locate a file's curves, as in `read_own_curves`. None means undecided."""

    across: bool = False
    time: ChosenColumn = None
    draw: ChosenColumn = None
    survival: str | None = None
    where: Mapping[str, Collection[object]] = field(default_factory=dict)
    ignore: Sequence[str] = ()


def header_matches(pattern: str, name: str) -> bool:
    """Return whether a header matches a pattern, ignoring case, punctuation and brackets."""
    return bool(re.fullmatch(pattern, bare(name)))


def numeric_indices(cells: Sequence[str]) -> list[int]:
    """Return the indices of the cells that are plain numbers."""
    ways = SPELLINGS.values()
    return [i for i, cell in enumerate(map(tidy, cells)) if any(w.fullmatch(cell) for w in ways)]


def counts_up(cells: Sequence[str]) -> bool:
    """Return whether the cells are consecutive whole numbers, such as 1, 2, 3."""
    are_whole = len(cells) > 1 and all(cell.isdecimal() and len(cell) < 9 for cell in cells)
    return are_whole and all(int(b) == int(a) + 1 for a, b in pairwise(cells))


def every_sheet(_: list[str]) -> int:
    """Score all sheets alike, so that the user chooses: each could be another model or arm."""
    return 0


def likely_header(grid: Grid) -> int:
    """Return the line most likely to be the header.

    That is the first line of numbers, if they are times or draws' numbers, or else a line of words.
    """
    words = grid.likely_header(
        lambda row: sum(header_matches(f"{TIME}|{DRAW}|{BEST}", c) for c in row)
    )
    for line, row in zip(grid.lines[:TITLE_ROWS], grid.rows, strict=False):
        if len(places := numeric_indices(row)) > 2:
            if header_matches(f"{DRAW}|{TIME}", row[0]):
                return line
            with suppress(ValueError):
                numbers = [float(respelled(tidy(row[i]).replace(",", "."), ".")) for i in places]
                if numbers == sorted(set(numbers)):
                    return line
            break
    return words


def is_across(table: FileTable) -> bool:
    """Return whether the header holds the times. In "time, 1, 2, 3" it numbers the draws."""
    numbers = [table.written[i] for i in numeric_indices(table.written)]
    return len(numbers) > 2 and not (table.like(f"{TIME}|{CYCLE}") and counts_up(numbers))


def value_columns(table: FileTable, *used: ChosenColumn) -> list[str]:
    """Return the headers of the columns that could hold survival, other than those `used`."""
    return [
        name
        for i, name in enumerate(table.header)
        if name not in used
        and not re.search(r"(?i)(^|[\W_])id$", name)
        and not header_matches(NOT_SURVIVAL, name)
        and has_number(row[i] for row in table.rows)
        and not counts_up(table.cells(i))
    ]


def numbers_curves(table: FileTable, column: int, time: int) -> bool:
    """Return whether a column's whole numbers tell curves apart, as a strategy's number does.

    The rows for each number then begin at the same time, and go on to others.
    """
    times = defaultdict(set)
    for row in table.rows:
        if not code(row[column]).isdecimal():
            return False
        times[row[column]].add(row[time])
    return len(times) > 1 and all(
        len(own) > 1 and table.rows[0][time] in own for own in times.values()
    )


def likely_survival(table: FileTable, time: ChosenColumn, *used: ChosenColumn) -> str | None:
    """Return the header of the values in a table with a row for each draw and time.

    Return None unless just one column varies without being a label.
    """
    table, found = table.with_numbers(), []
    names = value_columns(table, time, *used)
    for name in names:
        column = table.column(name)
        is_label = time and numbers_curves(table, column, table.column(time))
        if len(set(table.cells(column))) > 1 and not is_label:
            found.append(name)
    return sole_item(found or names)


def likely_layout(table: FileTable, across: bool) -> Layout:
    """Return the layout that the headers suggest. Cycles are never assumed to be times."""
    times = [table.header[i] for i in table.like(TIME)]
    draws = [table.header[i] for i in table.like(DRAW)]
    if across:
        labels = range(min(numeric_indices(table.written), default=0))
        names = [table.header[i] for i in labels if len(set(table.cells(i))) == len(table.rows)]
        time: ChosenColumn = None if table.like(CYCLE) else False
        return Layout(True, time, next(iter(draws + names[::-1]), False))
    survival = likely_survival(table, sole_item(times), *draws)
    return Layout(False, sole_item(times), sole_item(draws) if draws else False, survival)


def sole_item(names: Sequence[str]) -> str | None:
    """Return the name if there is exactly one, or else None."""
    return names[0] if len(names) == 1 else None
