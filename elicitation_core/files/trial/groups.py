"""Detection of columns that divide a file's rows into groups which should not be pooled.

One file may hold several trials or lines of therapy, or a trial followed by its own subgroups.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from elicitation_core.errors import UndecidedError
from elicitation_core.files.tables.blocks import BLOCK
from elicitation_core.files.tables.table import FileTable, bare, code, is_missing, plain, quoted
from elicitation_core.files.trial import codes, columns
from elicitation_core.files.trial.columns import ColumnRole
from elicitation_core.files.trial.doubts import endpoint_columns
from elicitation_core.files.trial.linking import identifier_column

_STUDIES = re.compile(
    "(trial|study)(id|name|no)?|line(of(therapy|treatment))?|lot|(data)?cut(off)?"
)
_POPULATIONS = re.compile("(sub|analysis)?(pop(ulation)?|set)|subgroup|subgrp")
_EVERYONE = re.compile("(all|overall|total|whole|full|m?itt)(patients|comers|population)?")
# An arm that is absent where chance would have put this many of its rows was never in that group.
_EXPECTED_ROWS = 10


@dataclass(frozen=True)
class Division:
    """The groups into which one column divides the rows.

    `patients` counts each group's patients by arm. `total` is the group that seems to hold all the
    patients, if any does. `overlaps` means that the groups certainly have patients in common.
    """

    header: str
    patients: dict[str, dict[str, int]]
    has_other_arms: bool
    total: str | None
    overlaps: bool

    @property
    def finding(self) -> str:
        """A sentence that says why the groups may not belong together."""
        start = f"Column “{self.header}” divides the rows into groups"
        if self.overlaps:
            return f"{start} that have patients in common, so they cannot be added together."
        if self.total is not None:
            return f"{start}, and “{self.total}” may be the total of the others."
        return (
            f"{start} with different {'arms' if self.has_other_arms else 'numbers of patients'}, "
            "so the file may hold more than one trial or population."
        )


def divisions(
    table: FileTable, roles: Mapping[ColumnRole, int], endpoint: int | None = None
) -> list[Division]:
    """Return the divisions made by columns that have no role and do not name the `endpoint`.

    Trials come before lines of therapy, and those before populations. A characteristic such as sex
    divides the patients of one trial, and is not returned.
    """
    spoken_for = table.like("|".join([columns.FLAG, columns.UNITS, columns.COUNT, plain(BLOCK)]))
    endpoints = {*endpoint_columns(table), *([] if endpoint is None else [endpoint])}
    unused = set(range(len(table.header))) - {*roles.values(), *spoken_for, *endpoints}
    arms = codes.arm_names(table, roles["arm"]) if "arm" in roles else [""] * len(table.rows)
    # Each row's arm and endpoint, within which a patient should come once.
    cells = list(zip(arms, *map(table.cells, endpoints), strict=True))
    found = [_division(table, column, cells) for column in sorted(unused)]
    return sorted(filter(None, found), key=_rank)


def _rank(division: Division) -> tuple[bool, bool, bool]:
    header = bare(division.header)
    is_population = division.total is not None or bool(_POPULATIONS.fullmatch(header))
    return is_population, not header.startswith(("trial", "study")), not _STUDIES.fullmatch(header)


def _division(table: FileTable, column: int, cells: list[tuple[str, ...]]) -> Division | None:
    spellings = {code(level): level for level in table.levels(column) if not is_missing(level)}
    if not 1 < len(spellings) <= len(table.rows) / 2:
        return None
    group_of = {level: spellings.get(code(level)) for level in table.levels(column)}
    groups = [group_of[cell] for cell in table.cells(column)]
    sizes: dict[str, Counter[tuple[str, ...]]] = {group: Counter() for group in spellings.values()}
    for (group, cell), rows in Counter(zip(groups, cells, strict=True)).items():
        if group is not None:
            sizes[group][cell] = rows
    patients: dict[str, dict[str, int]] = {group: {} for group in sizes}
    for group, counts in sizes.items():
        for (arm, *_), rows in counts.items():
            patients[group][arm] = max(rows, patients[group].get(arm, 0))

    header = bare(table.header[column])
    is_population = bool(_POPULATIONS.fullmatch(header))
    largest = max(sizes, key=lambda group: sizes[group].total())
    others = [counts for group, counts in sizes.items() if group != largest]
    holds_others = all(counts <= sizes[largest] for counts in others)
    is_named = holds_others and bool(_EVERYONE.fullmatch(plain(largest)))
    divided = [cell for cell in sizes[largest] if sum(cell in counts for counts in others) > 1]
    sums = sum(sizes[largest][cell] == sum(counts[cell] for counts in others) for cell in divided)
    is_sum = 2 * sums > len(divided)
    # In a single arm, three groups can add up by chance.
    is_total = is_named or (is_sum and (is_population or sums > 1))
    repeats = (is_total or is_population) and _repeats_patients(table, groups, cells)
    overlaps = repeats or (is_sum and is_named) or (is_total and is_population)
    has_other_arms = _have_other_arms(patients)
    if not (is_total or is_population or has_other_arms or _STUDIES.fullmatch(header)):
        return None
    total = largest if is_total or (repeats and holds_others) else None
    return Division(table.header[column], patients, has_other_arms, total, overlaps)


def _repeats_patients(
    table: FileTable, groups: list[str | None], cells: list[tuple[str, ...]]
) -> bool:
    """Return whether any patient's identifier comes in two groups, within an arm and endpoint."""
    if (column := identifier_column(table, ())) is None:
        return False
    rows = {row for row in zip(table.cells(column), cells, groups, strict=True) if row[0]}
    return len({row[:2] for row in rows}) < len(rows)


def _have_other_arms(patients: Mapping[str, Mapping[str, int]]) -> bool:
    """Return whether some groups compare different sets of arms, by more than chance.

    A group with one arm is passed over, since its column may only give that arm's dose or code.
    """
    compared = [Counter(arms) for arms in patients.values() if len(arms) > 1]
    overall = sum(compared, Counter())
    return any(
        arms.total() * overall[arm] >= _EXPECTED_ROWS * overall.total()
        for arms in compared
        for arm in overall.keys() - arms.keys()
    )


def require_one_group(
    table: FileTable, roles: Mapping[ColumnRole, int], settled: Collection[int]
) -> None:
    """Raise an `UndecidedError` if the rows fall into groups that overlap or have other arms.

    Groups with other arms may be pooled if their column is `settled`. Overlapping ones never are.
    """
    for division in divisions(table, roles):
        column = table.column(division.header)
        is_doubtful = division.has_other_arms or division.total is not None
        if division.overlaps or (is_doubtful and column not in settled):
            pooled = {} if division.overlaps else {"Keep every row": {"ignore": [division.header]}}
            raise UndecidedError(
                f"{division.finding} Keep the rows of one of {quoted(division.patients)}.",
                "where",
                {**table.filters([column]), **pooled},
            )
