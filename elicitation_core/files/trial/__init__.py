"""Patient-level survival data."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from os import PathLike

import numpy as np

from elicitation_core.errors import InputError, UndecidedError, naming_the_option
from elicitation_core.files.tables import Source, read_file
from elicitation_core.files.tables.table import FileTable, is_missing, plain, quoted
from elicitation_core.files.trial import characteristics, codes, columns
from elicitation_core.files.trial.columns import ENDPOINT_HEADERS, ROLES, ChosenColumn, ColumnRole
from elicitation_core.numbers import count
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.characteristics import Characteristic
from elicitation_core.survival.evidence import TimeUnit

ONE_ARM = "All patients"


@dataclass(frozen=True)
class Choices:
    """How to read a file. Whatever is left out is recognised, or else asked for."""

    columns: Mapping[ColumnRole, ChosenColumn] = field(default_factory=dict)
    event_values: Collection[object] = ()
    where: Mapping[str, Collection[object]] = field(default_factory=dict)
    drop_invalid: bool = False
    keep: characteristics.Wanted = field(default_factory=characteristics.Wanted)


@dataclass(frozen=True)
class Trial:
    """A file's arms, and in words how it was read, for the user to confirm."""

    arms: dict[str, Arm]
    characteristics: dict[str, dict[str, Characteristic]]
    unit: TimeUnit | None
    reading: list[str]


class InvalidRowsError(UndecidedError):
    """The refusal of missing or negative values.

    `rows` holds the line, the column and the content of each missing or negative value.
    """

    def __init__(self, message: str, rows: list[tuple[int, str, str]]) -> None:
        super().__init__(message, "drop_invalid")
        self.rows = rows


def read_survival(
    path: str | PathLike[str],
    *,
    time: str | None = None,
    event: str | None = None,
    arm: ChosenColumn = None,
    weight: ChosenColumn = None,
    event_value: object = None,
    where: Mapping[str, object] | None = None,
    sheet: str | None = None,
    drop_invalid: bool = False,
) -> dict[str, Arm]:
    """Read a trial's data, with one row for each patient. Ordinary headers need no options.

    Args:
        path: A CSV, Excel or SAS transport file.
        time, event: The headers of those columns.
        arm, weight: The same, or False if there is no such column.
        event_value: The code that means that the event happened, or a list of them.
        where: {header: a value or a list of values}. Only the matching rows are kept.
        sheet: A workbook's sheet, if more than one could hold the data.
        drop_invalid: Whether to leave out rows with a missing or negative value.

    Returns:
        {arm's name: `Arm`}.
    """

    def several(value: object) -> Collection[object]:
        return value if isinstance(value, list | tuple | set) else [value]

    choices = Choices(
        {"time": time, "event": event, "arm": arm, "weight": weight},
        () if event_value is None else several(event_value),
        {header: several(value) for header, value in (where or {}).items()},
        drop_invalid,
    )
    with naming_the_option():
        score = columns.header_score(choices.columns.values())
        return interpret(Source(read_file(path)).table(score, sheet), choices).arms


def interpret(whole: FileTable, choices: Choices) -> Trial:
    if not whole.rows:
        raise InputError("The file has a header but no patients.")
    table, reading = _filtered(whole, choices.where)
    used = {role: columns.column_for(table, role, choices.columns.get(role)) for role in ROLES[:2]}
    _require_one_endpoint(table, choices)
    used |= {role: columns.column_for(table, role, choices.columns.get(role)) for role in ROLES[2:]}
    time, event, arm, weight = used.values()
    assert time is not None and event is not None
    roles = {role: column for role, column in used.items() if column is not None}
    if len(set(roles.values())) < len(roles):
        raise InputError("One column has been chosen for two purposes.")
    # A subgroup may lack one of the codes, so they are read from the whole file.
    happened = codes.event_codes(whole, event, choices.event_values)
    table, dropped = _valid(table, roles, choices.drop_invalid)

    is_event = {cell: codes.code(cell) in happened for cell in set(table.cells(event))}
    events = np.array([is_event[cell] for cell in table.cells(event)])
    times = np.array(table.numbers(time))
    weights = None if weight is None else np.array(table.numbers(weight))
    names = [ONE_ARM] * len(times) if arm is None else codes.arm_names(table, arm)
    _require_one_row_each(table, names)
    kept = characteristics.read(table, choices.keep)
    members: dict[str, list[int]] = {}
    for row, name in enumerate(names):
        members.setdefault(name, []).append(row)

    reading = [codes.meaning(table, event, happened), *reading]
    if dropped:
        reading.append(f"{count(dropped, 'row')} with a missing or negative value were left out.")
    if arm is None:
        reading.append("All patients form one arm.")
    if weight is not None:
        size = Arm(times, events, weights).effective_size
        reading.append(
            f"Patients are weighted by “{table.header[weight]}”, which leaves an effective size "
            f"of {size:,.1f}."
        )
    keep = choices.keep
    stored = [*(table.header[i] for i in roles.values()), keep.age, keep.sex, *keep.others]
    reading.append(f"Only {quoted(dict.fromkeys(filter(None, stored)), 20)} are stored.")
    return Trial(
        {
            name: Arm(times[rows], events[rows], None if weights is None else weights[rows])
            for name, rows in members.items()
        },
        {
            name: {label: tuple(values[i] for i in rows) for label, values in kept.items()}
            for name, rows in members.items()
        },
        columns.stated_unit(table, time),
        reading,
    )


def _filtered(
    table: FileTable, where: Mapping[str, Collection[object]]
) -> tuple[FileTable, list[str]]:
    reading = []
    for header, values in where.items():
        cells, wanted = (
            table.cells(columns.named_column(table, header)),
            set(map(codes.code, values)),
        )
        matching = {cell for cell in set(cells) if codes.code(cell) in wanted}
        said = quoted(map(str, values)).replace("” and “", "” or “")
        if not matching:
            raise InputError(f"No row that is left has {said} in column “{header}”.")
        table = table.only([i for i, cell in enumerate(cells) if cell in matching])
        reading.append(f"Only rows with {said} in “{header}” are used.")
    return table, reading


def _require_one_endpoint(table: FileTable, choices: Choices) -> None:
    headers = {plain(header): i for i, header in enumerate(table.header)}
    for column in [headers[name] for name in ENDPOINT_HEADERS if name in headers][:1]:
        header = table.header[column]
        if header != choices.columns.get("arm") and len(codes.codes_in(table, column)) > 1:
            raise UndecidedError(
                f"Column “{header}” holds several endpoints: "
                f"{quoted(sorted(set(table.cells(column))))}. Keep only the rows of one.",
                "where",
            )


def _require_one_row_each(table: FileTable, arms: list[str]) -> None:
    for column in (i for i, header in enumerate(table.header) if plain(header) == "usubjid"):
        rows = Counter(pair for pair in zip(table.cells(column), arms, strict=True) if pair[0])
        if repeated := sum(n > 1 for n in rows.values()):
            raise UndecidedError(
                f"By “{table.header[column]}”, {count(repeated, 'patient')} would be counted more "
                "than once. Keep only one row for each.",
                "where",
            )


def _valid(table: FileTable, roles: Mapping[ColumnRole, int], drop: bool) -> tuple[FileTable, int]:
    """The rows with every value present and none negative, and how many others there are."""
    faults: dict[int, list[int]] = {}
    for role, column in roles.items():
        cells = table.cells(column)
        # An arm may well be called "-", opposite one called "+".
        absent = {cell for cell in set(cells) if is_missing(cell) and (role, cell) != ("arm", "-")}
        rows = [i for i, cell in enumerate(cells) if cell in absent]
        if role in ("time", "weight"):
            present = [i for i, cell in enumerate(cells) if cell not in absent]
            amounts = zip(present, table.only(present).numbers(column), strict=True)
            rows += [i for i, amount in amounts if not 0 <= amount < np.inf]
        if rows:
            faults[column] = sorted(rows)
    invalid = set[int]().union(*faults.values())
    if not invalid:
        return table, 0
    column, rows = next(iter(faults.items()))
    if len(invalid) == len(table.rows):
        raise table.refusal(column, rows, "No row has all of its values.")
    if not drop:
        advice = (
            f"In all, a value is missing or negative in {count(len(invalid), 'row')}. Mend the "
            "file, or say that they are to be left out."
        )
        listed = [
            (table.lines[i], table.header[c], table.rows[i][c]) for c in faults for i in faults[c]
        ]
        raise InvalidRowsError(str(table.refusal(column, rows, advice)), sorted(listed))
    return table.only([i for i in range(len(table.rows)) if i not in invalid]), len(invalid)
