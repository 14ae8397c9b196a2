"""What can be told of a trial's file before anyone has said how to read it."""

from dataclasses import dataclass

from elicitation_core.errors import InputError
from elicitation_core.files.tables.table import FileTable, is_missing, plain
from elicitation_core.files.trial.columns import (
    ENDPOINT_HEADERS,
    ROLES,
    ChosenColumn,
    ColumnRole,
    column_for,
)

MAX_LEVELS = 100


@dataclass(frozen=True)
class Survey:
    """What a trial's file seems to hold.

    `columns` is None where the user must choose. `levels` lists each column with few values.
    """

    columns: dict[ColumnRole, ChosenColumn]
    levels: dict[str, list[str]]
    endpoints: list[str]


def of(table: FileTable) -> Survey:
    def recognised(role: ColumnRole) -> ChosenColumn:
        try:
            column = column_for(table, role)
        except InputError:
            return None
        return False if column is None else table.header[column]

    levels = {
        header: sorted((v for v in values if not is_missing(v)), key=lambda v: (len(v), v))
        for i, header in enumerate(table.header)
        if header and len(values := set(table.cells(i))) <= MAX_LEVELS
    }
    endpoints = [h for name in ENDPOINT_HEADERS for h in levels if plain(h) == name][:1]
    return Survey(
        {role: recognised(role) for role in ROLES},
        levels,
        [header for header in endpoints if len(levels[header]) > 1],
    )
