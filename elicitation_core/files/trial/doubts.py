"""Columns that have no role but could change the result, and so are asked about."""

from collections import Counter
from collections.abc import Collection, Mapping

from elicitation_core.errors import UndecidedError
from elicitation_core.files.tables.table import ChosenColumn, FileTable, code, quoted
from elicitation_core.files.trial.codes import codes_in
from elicitation_core.files.trial.columns import COUNT, ENTRY, FLAG, IDENTIFIER, ColumnRole
from elicitation_core.numbers import count


def endpoint_columns(table: FileTable) -> list[int]:
    """The columns that say what each row measures, if the rows differ in that."""
    named = [i for name in ("paramcd", "endpoint", "param") for i in table.like(name)]
    return [i for i in named[:1] + table.like("parqual|avalu") if len(codes_in(table, i)) > 1]


def require_one_endpoint(table: FileTable, settled: Collection[ChosenColumn]) -> None:
    for column in set(endpoint_columns(table)) - {table.column(h) for h in settled if h}:
        kind = "units" if column in table.like("avalu") else "endpoints"
        raise UndecidedError(
            f"Column “{table.header[column]}” holds several {kind}: "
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
    settled = {*roles.values(), *map(table.column, ignore)}

    def unsettled(pattern: str) -> list[int]:
        return [i for i in table.like(pattern) if i not in settled]

    if not set(table.like(FLAG)) & set(map(table.column, where)):
        _population(table, unsettled(FLAG))
    for column in unsettled(ENTRY):
        _entry(table, column)
    # Other identifiers may start again at each site, but USUBJID never does.
    for column in unsettled("usubjid" if table.like("usubjid") else IDENTIFIER):
        _repeats(table, column, roles)
    for column in unsettled(COUNT) if counts is None else ():
        values, header = codes_in(table, column), table.header[column]
        if values - {"1"} and all(map(str.isdecimal, values)):
            raise UndecidedError(
                f"Is “{header}” the number of patients that each row stands for?",
                "count",
                {"Yes": {"count": header}, "No, each row is one patient": {"count": False}},
            )


def _population(table: FileTable, flags: list[int]) -> None:
    yes = {i: [v for v in table.levels(i) if code(v) in ("y", "yes", "1", "true")] for i in flags}
    if mixed := {table.header[i]: yes[i] for i in flags if table.levels(i) != yes[i]}:
        only = {f"Keep those in “{h}”": {"where": {h: v}} for h, v in mixed.items() if v}
        raise UndecidedError(
            f"By {quoted(mixed)}, some rows are outside the population to be analysed.",
            "where",
            {**only, "Keep every row": {"ignore": list(mixed)}},
        )


def _entry(table: FileTable, column: int) -> None:
    header = table.header[column]
    numbers = [
        v for v in codes_in(table, column) if v.replace(",", "").replace(".", "", 1).isdecimal()
    ]
    if set(numbers) - {"0"}:
        raise UndecidedError(
            f"By “{header}”, some patients entered after time zero. Delayed entry is not "
            "supported, and to ignore it would overstate survival. Go on only if each time is "
            "measured from that patient's own entry.",
            "ignore",
            {"Each time is measured from the patient's own entry": {"ignore": [header]}},
        )


def _repeats(table: FileTable, column: int, roles: Mapping[ColumnRole, int]) -> None:
    keys, header = [column, *([roles["arm"]] if "arm" in roles else [])], table.header[column]
    if len(set(table.cells(column))) == len(table.rows):
        return
    rows = Counter(key for key in zip(*map(table.cells, keys), strict=True) if key[0])
    if repeated := sum(n > 1 for n in rows.values()):
        filters = table.filters(table.separating(keys, [column, *roles.values()]))
        raise UndecidedError(
            f"By “{header}”, {count(repeated, 'patient')} would be counted more than once. Keep "
            "only one row for each.",
            "where",
            {**filters, "Each row is a different patient": {"ignore": [header]}},
        )
