"""The reader for patient-level survival data."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Any, get_args

import numpy as np

from elicitation_core import numbers
from elicitation_core.errors import InputError, UndecidedError, naming_the_option
from elicitation_core.files.tables import Source, read_file
from elicitation_core.files.tables.blocks import BLOCK, has_titles, with_blocks
from elicitation_core.files.tables.table import (
    MAX_ROWS,
    ChosenColumn,
    FileTable,
    code,
    either,
    has_number,
    is_missing,
    quoted,
    several,
)
from elicitation_core.files.trial import (
    characteristics,
    codes,
    columns,
    dates,
    doubts,
    groups,
    units,
)
from elicitation_core.files.trial.columns import ColumnRole
from elicitation_core.files.trial.linking import Origins, identifier_column
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.characteristics import Characteristic
from elicitation_core.survival.evidence import DAYS, TimeUnit

ONE_ARM = "All patients"


@dataclass(frozen=True)
class Choices:
    """The options for reading a trial's file.

    Any left out are recognised, or else asked for.

    With a "start" column, that and the "time" column hold dates.
    """

    columns: Mapping[ColumnRole, ChosenColumn] = field(default_factory=dict)
    event_values: Collection[object] = ()
    where: Mapping[str, Collection[object]] = field(default_factory=dict)
    drop_invalid: bool = False
    keep: characteristics.Wanted = field(default_factory=characteristics.Wanted)
    ignore: Collection[str] = ()
    day_first: bool | None = None
    convert_ages: bool | None = None
    unit: TimeUnit | None = None
    drop_totals: bool | None = None
    merge_arms: bool | None = None

    def answered(self, options: Mapping[str, Any]) -> "Choices":
        """Return these choices updated with the options of one answer to an `UndecidedError`."""
        roles = {role: options[role] for role in get_args(ColumnRole) if role in options}
        changes = {name: value for name, value in options.items() if name not in roles}
        changes["where"] = {**self.where, **options.get("where", {})}
        changes["ignore"] = (*self.ignore, *options.get("ignore", ()))
        return replace(self, columns={**self.columns, **roles}, **changes)


@dataclass(frozen=True)
class Trial:
    """The arms read from a file, with `reading`, sentences on how it was read for confirmation."""

    arms: dict[str, Arm]
    characteristics: dict[str, dict[str, Characteristic]]
    unit: TimeUnit | None
    reading: list[str]
    origins: dict[str, Origins]


class InvalidRowsError(UndecidedError):
    """Raised when rows have missing or negative values, which the user may leave out.

    `rows` holds the line, the column and the content of each missing or negative value.
    """

    def __init__(self, message: str, rows: list[tuple[int, str, str]]) -> None:
        super().__init__(message, "drop_invalid", {"Leave these rows out": {"drop_invalid": True}})
        self.rows = rows


def read_survival(
    path: str | PathLike[str],
    *,
    time: str | tuple[str, str] | None = None,
    event: str | None = None,
    arm: ChosenColumn = None,
    weight: ChosenColumn = None,
    count: ChosenColumn = None,
    event_value: object = None,
    where: Mapping[str, object] | None = None,
    ignore: str | Collection[str] = (),
    day_first: bool | None = None,
    sheet: str | None = None,
    header: int | None = None,
    drop_invalid: bool = False,
    drop_totals: bool | None = None,
    unit: TimeUnit | None = None,
    merge_arms: bool | None = None,
) -> dict[str, Arm]:
    """Read a trial's data, with one row for each patient. Ordinary headers need no options.

    Args:
        path: A text, Excel, SAS, Stata or SPSS file.
        time, event: The headers of those columns. `time` can be two columns of dates, from and to.
        arm, weight, count: The same, or False if there is no such column. `count` holds the
            number of patients that each row stands for.
        event_value: The code that means that the event happened, or a list of them.
        where: {header: a value or a list of values}. Only the matching rows are kept.
        ignore: The headers of columns that were asked about, and have no bearing on the result.
        day_first: Whether 01/02/2024 is in February.
        sheet: A workbook's sheet, if more than one could hold the data.
        header: The header's line, from 1. With False, the columns are "Column 1" and so on.
        drop_invalid: Whether to leave out rows with a missing or negative value.
        drop_totals: Whether to leave out rows labelled "Total", "Mean" or the like.
        unit: "days", "weeks", "months" or "years". Times are turned into it from the file's units.
        merge_arms: Whether a rare name that resembles another arm's is a slip for it.

    Returns:
        {arm's name: `Arm`}.
    """
    if unit not in (None, *DAYS):
        raise InputError(f"unit is one of {quoted(DAYS)}.")
    start, end = time if isinstance(time, list | tuple) else (None, time)
    choices = Choices(
        {"time": end, "start": start, "event": event, "arm": arm, "weight": weight, "count": count},
        () if event_value is None else several(event_value),
        {name: several(value) for name, value in (where or {}).items()},
        drop_invalid,
        ignore=several(ignore),
        day_first=day_first,
        unit=unit,
        drop_totals=drop_totals,
        merge_arms=merge_arms,
    )
    with naming_the_option():
        score = columns.header_score(choices.columns.values())
        table = Source(read_file(path)).table(score, sheet, header)
        return interpret(table, choices, checks_groups=True).arms


def interpret(written: FileTable, choices: Choices, checks_groups: bool = False) -> Trial:
    """Read one endpoint for one group of patients from a table, which is left unchanged.

    Without `checks_groups`, the caller must already have settled the table's `groups.divisions`.
    """
    blocked = with_blocks(written)
    if not (whole := doubts.without_totals(blocked, choices.drop_totals)).rows:
        raise InputError("The file has a header but no patients.")
    table = whole
    for header, values in choices.where.items():
        table = table.where(header, values)
    roles = _columns_by_role(table, choices)
    time, event, arm, weight = roles["time"], roles["event"], roles.get("arm"), roles.get("weight")
    # Among rows that name their arms, a header that merely comes again is a page's.
    is_settled = BLOCK in (*choices.ignore, choices.columns.get("arm"))
    if blocked is not written and not is_settled and (arm is None or has_titles(written)):
        doubts.require_one_block(table, arm is not None)
    # A subgroup may lack one of the codes, so they are read from the whole file.
    happened = codes.event_codes(whole, event, choices.event_values)
    if "start" in roles:
        table = dates.with_days_between(table, roles["start"], time, choices.day_first)
    valid, refusal = _valid_rows(table, roles)
    doubts.check(valid, roles, choices.where, choices.ignore, choices.columns.get("count"))
    if checks_groups:
        settled = [*choices.where, *choices.ignore]
        groups.require_one_group(valid, roles, [valid.column(header) for header in settled])
    if refusal and not choices.drop_invalid:
        raise refusal
    notes = _notes(table, roles, choices, len(table.rows) - len(valid.rows))
    if totals := len(blocked.rows) - len(whole.rows):
        notes.append(f"Left out as totals: {numbers.count(totals, 'row')}.")
    # Dates have become days, whatever any column of units says.
    ignored = table.header if "start" in roles else choices.ignore
    valid, unit = units.in_one_unit(valid, time, choices.unit, ignored)
    table = _one_row_per_patient(valid, roles["count"]) if "count" in roles else valid

    is_event = {cell: code(cell) in happened for cell in set(table.cells(event))}
    events = np.array([is_event[cell] for cell in table.cells(event)])
    times = np.array(table.numbers(time))
    weights = None if weight is None else np.array(table.numbers(weight))
    names = [ONE_ARM] * len(times)
    if arm is not None:
        # Names are compared across the whole file, so that every subgroup agrees on them.
        spellings, slips = (
            codes.arm_spellings(whole, arm),
            codes.slips(whole, arm, choices.merge_arms),
        )
        names = [slips.get(spellings[cell], spellings[cell]) for cell in table.cells(arm)]
        codes.check_arm_count(table.header[arm], set(names))
        notes += [f"Arm “{slip[:60]}” was corrected to “{name}”." for slip, name in slips.items()]
    kept = characteristics.read(table, choices.keep, choices.convert_ages)
    members: dict[str, list[int]] = {}
    for row, name in enumerate(names):
        members.setdefault(name, []).append(row)

    reading = [codes.meaning(table, event, happened), *notes]
    if weight is not None:
        size = Arm(times, events, weights).effective_size
        reading.append(
            f"Patients are weighted by “{table.header[weight]}”, which leaves an effective size "
            f"of {size:,.1f}."
        )
    keep, taken = choices.keep, [i for role, i in roles.items() if role not in ("start", "count")]
    stored = [*(table.header[i] for i in taken), keep.age, keep.sex, *keep.others]
    reading.append(f"Only {quoted(dict.fromkeys(filter(None, stored)), 20)} are stored.")
    identifier = identifier_column(table, choices.ignore)
    return Trial(
        {
            name: Arm(times[rows], events[rows], None if weights is None else weights[rows])
            for name, rows in members.items()
        },
        {
            name: {label: tuple(values[i] for i in rows) for label, values in kept.items()}
            for name, rows in members.items()
        },
        unit or ("days" if "start" in roles else None),
        reading,
        {name: Origins.of(table, rows, identifier) for name, rows in members.items()},
    )


def _columns_by_role(table: FileTable, choices: Choices) -> dict[ColumnRole, int]:
    """Return the index of the column for each role that the table has."""
    chosen = choices.columns
    time, event = columns.outcome_columns(table, chosen.get("time"), chosen.get("event"))
    outcome = {"time": table.header[time], "event": table.header[event]}
    roles: dict[ColumnRole, int] = {}
    for role in get_args(ColumnRole):
        if role == "arm":
            doubts.require_one_endpoint(table, [chosen.get("arm"), *choices.ignore])
        column = columns.column_for(table, role, outcome.get(role, chosen.get(role)))
        if column is not None:
            roles[role] = column
    if len(set(roles.values())) < len(roles):
        raise InputError("One column has been chosen for two purposes.")
    return roles


def _notes(
    table: FileTable, roles: Mapping[ColumnRole, int], choices: Choices, dropped: int
) -> list[str]:
    """Return a sentence for each choice that affects the result."""
    notes = [f"Only rows with {either(v)} in “{h}” are used." for h, v in choices.where.items()]
    if dropped:
        notes.append(f"Left out for a missing or negative value: {numbers.count(dropped, 'row')}.")
    if choices.ignore:
        notes.append(f"No account is taken of {quoted(choices.ignore)}.")
    if "count" in roles:
        notes.append(f"Each row stands for the patients in “{table.header[roles['count']]}”.")
    if "start" in roles and choices.day_first is not None:
        notes.append(f"Dates have the {'day' if choices.day_first else 'month'} first.")
    if choices.unit:
        notes.append(f"Times were turned into {choices.unit}, from the unit of each.")
    if choices.convert_ages:
        notes.append("Ages were turned into years.")
    return notes if "arm" in roles else [*notes, "All patients form one arm."]


def _one_row_per_patient(table: FileTable, column: int) -> FileTable:
    """Return the table with each row repeated by its count, so that it has a row per patient."""
    counts = table.numbers(column)
    if rows := [i for i, n in enumerate(counts) if n % 1]:
        raise table.refusal(column, rows, "A count of patients must be a whole number.")
    if not 0 < sum(counts) <= MAX_ROWS:
        raise InputError(f"The counts must add up to between 1 and {MAX_ROWS:,} patients.")
    return table.only([i for i, n in enumerate(counts) for _ in range(int(n))])


def _valid_rows(
    table: FileTable, roles: Mapping[ColumnRole, int]
) -> tuple[FileTable, InvalidRowsError | None]:
    """Return the rows with no missing or negative value, and an error that lists any others."""
    faults: dict[int, list[int]] = {}
    for role, column in roles.items():
        cells = table.cells(column)
        # An arm may well be called "-", opposite one called "+".
        absent = {cell for cell in set(cells) if is_missing(cell) and (role, cell) != ("arm", "-")}
        rows = [i for i, cell in enumerate(cells) if cell in absent]
        if role in ("time", "weight", "count"):
            # A row of words alone, such as units or a footnote, has no value.
            words = (i for i, cell in enumerate(cells) if cell[:1] not in "0123456789")
            rows = sorted({*rows, *(i for i in words if not has_number(table.rows[i]))})
            present = np.delete(np.arange(len(cells)), rows).tolist() if rows else range(len(cells))
            amounts = zip(present, table.only(present).numbers(column), strict=True)
            rows += [i for i, amount in amounts if not 0 <= amount < np.inf]
        if rows:
            faults[column] = sorted(rows)
    invalid = set[int]().union(*faults.values())
    if not invalid:
        return table, None
    column, rows = next(iter(faults.items()))
    if len(invalid) == len(table.rows):
        raise table.refusal(
            column,
            rows,
            (
                "Every row has an empty cell in one of the chosen columns, so no patients could be "
                "read. Check which columns you chose."
            ),
        )
    advice = (
        f"In all, a value is missing or negative in {numbers.count(len(invalid), 'row')}. Correct "
        "the file, or choose to leave those rows out."
    )
    listed = [
        (table.lines[i], table.header[c], table.rows[i][c]) for c in faults for i in faults[c]
    ]
    refusal = InvalidRowsError(str(table.refusal(column, rows, advice)), sorted(listed))
    return table.only([i for i in range(len(table.rows)) if i not in invalid]), refusal
