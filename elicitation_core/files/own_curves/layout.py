"""Where a file of extrapolated curves has its times, and what its headers say."""

import re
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
    """How to find a file's curves, with None for what is in doubt. See `read_own_curves`."""

    across: bool = False
    time: ChosenColumn = None
    draw: ChosenColumn = None
    survival: str | None = None
    where: Mapping[str, Collection[object]] = field(default_factory=dict)
    ignore: Sequence[str] = ()


def says(pattern: str, name: str) -> bool:
    return bool(re.fullmatch(pattern, bare(name)))


def numeric(cells: Sequence[str]) -> list[int]:
    """The places of the cells that are plain numbers."""
    ways = SPELLINGS.values()
    return [i for i, cell in enumerate(map(tidy, cells)) if any(w.fullmatch(cell) for w in ways)]


def counts_up(cells: Sequence[str]) -> bool:
    """Whether these are 1, 2, 3 and so on, from any start."""
    are_whole = len(cells) > 1 and all(cell.isdecimal() and len(cell) < 9 for cell in cells)
    return are_whole and all(int(b) == int(a) + 1 for a, b in pairwise(cells))


def every_sheet(_: list[str]) -> int:
    """Score all sheets alike, so that the user chooses: each could be another model or arm."""
    return 0


def likely_header(grid: Grid) -> int:
    """The first line of numbers, if they are times or draws' numbers, or else a line of words."""
    words = grid.likely_header(lambda row: sum(says(f"{TIME}|{DRAW}|{BEST}", c) for c in row))
    for line, row in zip(grid.lines[:TITLE_ROWS], grid.rows, strict=False):
        if len(places := numeric(row)) > 2:
            if says(f"{DRAW}|{TIME}", row[0]):
                return line
            with suppress(ValueError):
                numbers = [float(respelled(tidy(row[i]).replace(",", "."), ".")) for i in places]
                if numbers == sorted(set(numbers)):
                    return line
            break
    return words


def is_across(table: FileTable) -> bool:
    """Whether the header is of times, unlike "time, 1, 2, 3", which numbers the draws."""
    numbers = [table.written[i] for i in numeric(table.written)]
    return len(numbers) > 2 and not (table.like(f"{TIME}|{CYCLE}") and counts_up(numbers))


def value_columns(table: FileTable, *used: ChosenColumn) -> list[str]:
    """The columns that could hold survival."""
    return [
        name
        for i, name in enumerate(table.header)
        if name not in used
        and not says(NOT_SURVIVAL, name)
        and has_number(row[i] for row in table.rows)
        and not counts_up(table.cells(i))
    ]


def likely_layout(table: FileTable, across: bool) -> Layout:
    """The columns that the headers make plain. Cycles are never taken for times unasked."""
    times, draws = ([table.header[i] for i in table.like(kind)] for kind in (TIME, DRAW))
    if across:
        labels = range(min(numeric(table.written), default=0))
        names = [table.header[i] for i in labels if len(set(table.cells(i))) == len(table.rows)]
        time: ChosenColumn = None if table.like(CYCLE) else False
        return Layout(True, time, next(iter(draws + names[::-1]), False))
    values = value_columns(table, *draws)
    return Layout(False, only(times), only(draws) if draws else False, only(values))


def only(names: Sequence[str]) -> str | None:
    return names[0] if len(names) == 1 else None
