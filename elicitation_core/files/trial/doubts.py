"""Checks that ask the user about rows and columns that could change a trial's result."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

from elicitation_core.errors import UndecidedError
from elicitation_core.files.tables.blocks import BLOCK
from elicitation_core.files.tables.table import ChosenColumn, FileTable, code, quoted
from elicitation_core.files.trial.codes import codes_in
from elicitation_core.files.trial.columns import (
    COUNT,
    ENTRY,
    EXCLUDED,
    FLAG,
    IDENTIFIER,
    ColumnRole,
)
from elicitation_core.numbers import count

_SUMMARY = re.compile(
    r"(?i)((grand |sub-?)?totals?|sum|mean|median|average)( of \w+| for .*| \(.*)?:?|.* total:?"
)
_FOOT_ROWS = 10


def without_totals(table: FileTable, drop: bool | None) -> FileTable:
    """Return the table without summary rows such as "Total", if `drop` is true.

    With None, an `UndecidedError` asks about any that is among the identifiers, or comes once at
    the foot. With False, all rows are kept.
    """
    labels: dict[int, str] = {}
    identifiers = table.like(IDENTIFIER)
    for column in range(len(table.header) if drop is not False else 0):
        rows = table.rows if column in identifiers else table.rows[-_FOOT_ROWS:]
        for label in filter(_SUMMARY.fullmatch, {row[column] for row in rows}):
            found = [i for i, cell in enumerate(table.cells(column)) if cell == label]
            if column in identifiers or len(found) == 1:
                labels |= dict.fromkeys(found, label)
    if labels and not drop:
        shown = ", ".join(
            f"line {table.lines[i]} has “{labels[i][:40]}”" for i in sorted(labels)[:5]
        )
        raise UndecidedError(
            f"Some rows seem to be totals or summaries, rather than patients: {shown}.",
            "drop_totals",
            {
                "Leave these rows out": {"drop_totals": True},
                "They are patients": {"drop_totals": False},
            },
        )
    return table.only([i for i in range(len(table.rows)) if i not in labels]) if labels else table


def require_one_block(table: FileTable, has_arms: bool) -> None:
    """Raise an `UndecidedError` if the rows come from several stacked blocks."""
    if BLOCK in table.header and len(names := dict.fromkeys(table.cells(-1))) > 1:
        arms = {} if has_arms else {"Each block is an arm": {"arm": BLOCK}}
        raise UndecidedError(
            f"The rows come in blocks, one under another: {quoted(names)}. If those are different "
            "endpoints, add a column that names each row's endpoint, or upload each block "
            "separately.",
            "ignore" if has_arms else "arm",
            {**arms, "Pool the blocks": {"ignore": [BLOCK]}},
        )


def endpoint_columns(table: FileTable) -> list[int]:
    """Return the indices of the columns that name each row's endpoint, if there are several."""
    named = [i for name in ("paramcd", "endpoint", "param") for i in table.like(name)]
    return [i for i in named[:1] + table.like("parqual") if len(codes_in(table, i)) > 1]


def require_one_endpoint(table: FileTable, settled: Collection[ChosenColumn]) -> None:
    """Raise an `UndecidedError` if a column that is not `settled` names several endpoints."""
    for column in set(endpoint_columns(table)) - {table.column(h) for h in settled if h}:
        raise UndecidedError(
            f"Column “{table.header[column]}” holds several endpoints: "
            f"{quoted(sorted(set(table.cells(column))))}. Keep only the rows of one.",
            "where",
            {**table.filters([column]), "Keep every row": {"ignore": [table.header[column]]}},
        )


def check(
    table: FileTable,
    roles: Mapping[ColumnRole, int],
    where: Collection[str],
    ignore: Collection[str],
    counts: ChosenColumn,
) -> None:
    """Raise an `UndecidedError` about any unused column that could change the result.

    These are population flags, delayed entry, repeated identifiers and counts of patients.
    """
    settled = {*roles.values(), *map(table.column, ignore)}

    def unsettled(pattern: str) -> list[int]:
        return [i for i in table.like(pattern) if i not in settled]

    if not set(table.like(FLAG)) & set(map(table.column, where)):
        _check_population_flags(table, unsettled(FLAG))
    for column in unsettled(ENTRY):
        _check_delayed_entry(table, column)
    # Other identifiers may start again at each site, but USUBJID never does.
    for column in unsettled("usubjid" if table.like("usubjid") else IDENTIFIER):
        _check_repeated_patients(table, column, roles)
    for column in possible_counts(table) if counts is None else ():
        if column not in settled:
            header = table.header[column]
            raise UndecidedError(
                f"Is “{header}” the number of patients that each row stands for?",
                "count",
                {"Yes": {"count": header}, "No, each row is one patient": {"count": False}},
            )


def possible_counts(table: FileTable) -> list[int]:
    """Return the indices of the columns that could hold each row's number of patients."""
    values = {column: codes_in(table, column) for column in table.like(COUNT)}
    return [i for i in values if values[i] - {"1"} and all(map(str.isdecimal, values[i]))]


def _check_population_flags(table: FileTable, flags: list[int]) -> None:
    """Ask which rows to keep, if a flag puts some outside the analysis population."""
    mixed, only = [], {}
    for column in flags:
        header, levels = table.header[column], table.levels(column)
        excludes = column in table.like(EXCLUDED)
        included = [v for v in levels if (code(v) in ("y", "yes", "1", "true")) != excludes]
        if included == levels:
            continue
        mixed.append(header)
        if included:
            label = f"Keep those {'not in' if excludes else 'in'} “{header}”"
            only[label] = {"where": {header: included}}
    if mixed:
        raise UndecidedError(
            f"According to {quoted(mixed)}, some rows are outside the analysis population. Choose "
            "which rows to keep.",
            "where",
            {**only, "Keep every row": {"ignore": mixed}},
        )


def _check_delayed_entry(table: FileTable, column: int) -> None:
    """Ask for confirmation, if a column suggests that some patients entered after time zero."""
    header = table.header[column]
    numbers = [
        v for v in codes_in(table, column) if v.replace(",", "").replace(".", "", 1).isdecimal()
    ]
    if set(numbers) - {"0"}:
        raise UndecidedError(
            f"According to column “{header}”, some patients entered after time zero. Delayed "
            "entry is not supported, and ignoring it would overstate survival. Go on only if "
            "each time is measured from that patient's own entry.",
            "ignore",
            {"Each time is measured from the patient's own entry": {"ignore": [header]}},
        )


def _check_repeated_patients(
    table: FileTable, column: int, roles: Mapping[ColumnRole, int]
) -> None:
    """Ask which rows to keep, if an identifier comes more than once in an arm."""
    keys, header = [column, *([roles["arm"]] if "arm" in roles else [])], table.header[column]
    if len(set(table.cells(column))) == len(table.rows):
        return
    rows = Counter(key for key in zip(*map(table.cells, keys), strict=True) if key[0])
    if repeated := sum(n > 1 for n in rows.values()):
        filters = table.filters(table.separating(keys, [column, *roles.values()]))
        raise UndecidedError(
            f"According to column “{header}”, {count(repeated, 'patient')} would be counted more "
            "than once. Keep only one row for each.",
            "where",
            {**filters, "Each row is a different patient": {"ignore": [header]}},
        )
