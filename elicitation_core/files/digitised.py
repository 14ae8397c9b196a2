"""The files that a digitiser saves: points on a curve, and a table of numbers at risk."""

import re
from dataclasses import replace
from typing import NamedTuple

from elicitation_core.errors import InputError
from elicitation_core.files.tables import Source
from elicitation_core.files.tables.table import FileTable, is_missing, plain, quoted
from elicitation_core.numbers import SPELLINGS, tidy

_TIME = re.compile("time|^t$|^x$|trisk|day|week|month|year")
_SURVIVAL = re.compile("surv|^s$|^st$|^y$|prob|percent|proportion")


class AtRisk(NamedTuple):
    times: list[float]
    counts: list[float]


def _is_number(cell: str) -> bool:
    return any(spelling.fullmatch(tidy(cell).removesuffix("%")) for spelling in SPELLINGS.values())


def _score(cells: list[str], below: list[str]) -> int:
    """Score a row as the header.

    The header stands above the first row of numbers, unless that is the first row of all.
    """
    return int(len(cells) > 1 and len(below) > 1 and all(map(_is_number, below[1:])))


def _numeric(content: bytes) -> tuple[FileTable, list[int]]:
    """The table, and those of its columns that hold numbers and are not a count of rows."""
    table = Source(content).table(_score)
    for line, row in enumerate(table.above, 1):
        if any(map(_is_number, row)):
            raise InputError(f"Line {line} or the next has something that is not a number.")
    first, *rest = table.header
    if len(rest) > 2 and not _is_number(first) and all(map(_is_number, filter(None, rest))):
        # Numbers at risk are printed across the page.
        header, *rows = map(list, zip(table.header, *table.rows, strict=True))
        table = replace(table, header=header, rows=rows, lines=[table.lines[0] - 1] * len(rows))
    elif any(map(_is_number, table.header)):
        table = table.with_no_header()
    for row in table.rows:
        row[:] = (cell.removesuffix("%").strip() for cell in row)
    columns = [i for i in range(len(table.header)) if any(map(_is_number, table.cells(i)))]
    serial = [str(n + 1) for n in range(len(table.rows))]
    if len(columns) > 2:
        columns = [
            i for i in columns if table.cells(i) != serial or _TIME.search(plain(table.header[i]))
        ]
    if len(columns) < 2:
        raise InputError("The file needs two columns of numbers, with times in the first.")
    return table, columns


def _time_column(table: FileTable, columns: list[int]) -> int:
    return next((i for i in columns if _TIME.search(plain(table.header[i]))), columns[0])


def parse_curve(content: bytes) -> tuple[list[float], list[float]]:
    """Times and survival, with or without a header."""
    table, columns = _numeric(content)
    time = _time_column(table, columns)
    others = [i for i in columns if i != time]
    named = [i for i in others if _SURVIVAL.search(plain(table.header[i]))]
    if len(others) > 1 and len(named) != 1:
        raise InputError(
            f"{quoted(table.header[i] for i in others)} could each be survival. Save each curve "
            "in a file of its own, with two columns."
        )
    return table.numbers(time), table.numbers((named or others)[0])


def parse_at_risk(content: bytes) -> dict[str, AtRisk]:
    """Each column of counts by its header. Times with no count are left out."""
    table, columns = _numeric(content)
    time, found = _time_column(table, columns), {}
    for column in columns:
        if column != time:
            rows = table.only([i for i, c in enumerate(table.cells(column)) if not is_missing(c)])
            name = table.header[column]
            found[f"Column {column + 1}" if not name or name in found else name] = AtRisk(
                rows.numbers(time), rows.numbers(column)
            )
    return found
