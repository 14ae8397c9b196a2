"""The reader for life tables, as statistical offices publish them or as plain age, sex and qx."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import PurePath
from typing import Literal

from elicitation_core.errors import InputError, UndecidedError, naming_the_option
from elicitation_core.files.life_table.columns import (
    MEASURES,
    OTHER_MEASURES,
    SEX,
    Choices,
    Measure,
    age_columns,
    header_score,
    likely_choices,
    sex_in,
)
from elicitation_core.files.life_table.values import chances
from elicitation_core.files.tables import Source, read_file
from elicitation_core.files.tables.blocks import with_blocks
from elicitation_core.files.tables.table import (
    FileTable,
    code,
    plain,
    quoted,
    several,
)
from elicitation_core.survival.population import SEXES, LifeTable, Sex

MAX_ROWS = 50_000
_PERIOD = r"(?:19|20)\d\d(?:\s*(?:-|–|/|to)\s*\d{2,4})?"


def read_life_table(
    path: str | PathLike[str],
    *,
    period: str | int | None = None,
    sex: Sex | Literal["both"] | None = None,
    male: object = None,
    holds: Measure | None = None,
    age: str | None = None,
    columns: str | Sequence[str] = (),
    where: Mapping[str, object] | None = None,
    sheet: str | None = None,
    header: int | None = None,
    allow_unusual: bool = False,
) -> LifeTable:
    """Read a life table, as published or as a plain table of age, sex and qx.

    Args:
        path: A text or Excel file.
        period: A sheet such as "2020-2022", or a value of a year column.
        sex: "male", "female" or "both", if the table's text and its file's name do not say.
            Such a table is otherwise taken to be for both.
        male: The code for men, if a column of sexes has codes and not words.
        holds: "probabilities" (qx), "rates" (mx, which give qx = 1 − exp(−mx)), "survivors" (lx),
            "survival probabilities" (px) or "monthly probabilities".
        age, columns: The header of the ages, and those of the values.
        sheet: A sheet's name. "Canada" reads both "Canada - Males" and "Canada - Females".
        where, header: As for `read_survival`.
        allow_unusual: Whether to accept mortality far from that of any general population.

    Returns:
        A table whose `qx(age, sex)` is the probability of dying within a year of that age.
    """
    if holds not in (None, *MEASURES) or sex not in (None, "both", *SEXES):
        raise InputError(f"holds is one of {quoted(MEASURES)}, and sex one of {quoted(SEXES)}.")
    kept = {name: several(value) for name, value in (where or {}).items()}
    when, tables = None if period is None else str(period), []
    with naming_the_option():
        source = Source(read_file(path))
        for name in _chosen_sheets(source, sheet, when):
            table = source.table(header_score, name, header)
            choices = Choices(
                age, several(columns), None, male, sex, holds, when, kept, allow_unusual
            )
            tables.append(interpret(source, PurePath(path).name, name, table, choices, SEXES))
        return combined(tables)


def sheet_groups(source: Source) -> dict[str, list[str]]:
    """Return the sheets likely to hold life tables, by group name, latest period first.

    Sheets that differ only in sex form one group.
    """
    periods = [sheet for sheet in source.sheets if re.fullmatch(_PERIOD, sheet.strip())]
    groups: dict[str, list[str]] = {}
    for sheet in sorted(periods, reverse=True) or source.likely_sheets(header_score):
        name = re.sub(rf"(?i)(?<![a-z])({SEX}|both sexes)\b", "", sheet).strip(" -–_,()")
        groups.setdefault(name or "Men and women", []).append(sheet)
    for name, group in groups.items():
        groups[name] = [sheet for sheet in group if sex_in(sheet)] or group
    return groups


def _chosen_sheets(source: Source, sheet: str | None, period: str | None) -> list[str]:
    """Return the sheets for the requested sheet or period, or ask if several could be meant."""
    groups, wanted = sheet_groups(source), sheet or period
    every = {name: [name] for name in source.sheets} | groups
    named = [
        group
        for name, group in every.items()
        if wanted and _period_key(name) == _period_key(wanted)
    ]
    if wanted in every or len(named) == 1:
        return every.get(wanted or "") or named[0]
    is_dated = any(re.fullmatch(_PERIOD, name) for name in groups)
    if len(groups) > 1 or (groups and (sheet or (period and is_dated))):
        message = f"The file holds {quoted(groups, 5)}. Choose one."
        raise UndecidedError(message, "period" if is_dated else "sheet")
    return next(iter(groups.values()), [""])


def _period_key(period: str) -> list[str]:
    """Normalise a period, so that 2020-2022, 2020–22 and "2020 to 2022" are the same."""
    years = re.findall(r"\d+", code(period))
    return [*years[:1], *(year[-2:] for year in years[1:])] or [plain(period)]


def periods(table: FileTable) -> list[str]:
    """Return the distinct values in the table's column of years, latest first."""
    rows = table.with_numbers()
    columns = table.like("year|period")
    return sorted(set(rows.cells(columns[0])), reverse=True) if columns else []


def interpret(
    source: Source,
    name: str,
    sheet: str,
    table: FileTable,
    choices: Choices,
    usual: Sequence[Sex] = (),
) -> LifeTable:
    """Build a `LifeTable` from one table of the file called `name`.

    Values whose sex is not stated apply to the `usual` sexes. If there are none, the user is asked.
    """
    likely, labelled = likely_choices(table, f"{name} {sheet}"), age_columns(table)
    # Tables side by side are told apart by their headers of age, wherever the file puts those.
    written = [
        "Age" if i in labelled and not cell else cell for i, cell in enumerate(table.written)
    ]
    table = with_blocks(replace(table, written=written)).with_numbers()
    age, headers = choices.age or likely.age, choices.columns or likely.columns
    if not (age and headers):
        raise UndecidedError(
            f"A life table needs the columns “age” and “qx”, but this has {quoted(table.header)}. "
            "Choose them.",
            "columns" if age else "age",
        )
    titles = [cell for row in table.above for cell in row if cell]
    table, period = _one_period(table, choices, [sheet, *titles])
    is_plain = not set(map(table.column, headers)) & set(table.like("|".join(OTHER_MEASURES)))
    if not (holds := choices.holds or (likely.holds if is_plain else None)):
        answers = {label: {"holds": measure} for measure, label in MEASURES.items()}
        raise UndecidedError(f"What is under {quoted(headers)}?", "holds", answers)
    named = {sex for sex in map(sex_in, [sheet, name, *titles]) if sex}
    both = SEXES if re.search("(?i)both sexes", " ".join([sheet, *titles])) else usual
    stated: Sequence[Sex] = [sex for sex in SEXES if choices.sex in (sex, "both")]
    unnamed = stated or ([] if len(named) > 1 else list(named) or both)
    coded = likely.sex_column if choices.sex_column is None else choices.sex_column
    choices = replace(choices, age=age, columns=headers, sex_column=coded, holds=holds)
    first, rates = chances(table, choices, unnamed)
    how = (
        "" if holds == "probabilities" else f", with probabilities of death calculated from {holds}"
    )
    return LifeTable(
        source=_citation(source, name, titles) + how, period=period, first_age=first, rates=rates
    )


def _one_period(table: FileTable, choices: Choices, titles: list[str]) -> tuple[FileTable, str]:
    """Return the chosen rows for a single period, and the name of that period."""
    for header, values in choices.where.items():
        table = table.where(header, values)
    wanted, held = choices.period, periods(table)
    matching = [p for p in held if wanted is None or _period_key(p) == _period_key(wanted)]
    if held and len(matching) != 1:
        raise UndecidedError(f"The file holds {quoted(held, 5)}. Choose one.", "period")
    if held:
        table = table.where(table.header[table.like("year|period")[0]], matching)
    if len(table.rows) > MAX_ROWS:
        raise InputError(f"A life table can have at most {MAX_ROWS:,} rows.")
    stated = [title for title in titles if re.fullmatch(_PERIOD, title.strip())]
    return table, [*matching, *stated, wanted or ""][0]


def _citation(source: Source, name: str, titles: list[str]) -> str:
    """Cite the table with its date of publication, since releases revise old periods."""
    said = [title[:150] for title in titles[:1] if len(title) > 12]
    contents = " ".join(
        cell for s in source.sheets[:1] for row in source.top(s).rows for cell in row
    )
    said += re.findall(r"(?i)(?:published|released)(?: on|:)? \d\d? \w+ \d{4}", contents)[:1]
    return f"{', '.join(said)} ({name})" if said else name


def combined(tables: Sequence[LifeTable]) -> LifeTable:
    """Merge life tables for different sexes into one, from the first age that they all have."""
    sexes = [sex for table in tables for sex in table.rates]
    if len(set(sexes)) < len(sexes):
        raise InputError("Two of these tables are for the same sex. Keep one for each.")
    first = max(table.first_age for table in tables)
    rates = {sex: q[first - t.first_age :] for t in tables for sex, q in t.rates.items()}
    if not all(rates.values()):
        raise InputError("These tables have no ages in common.")
    return LifeTable(
        source=" and ".join(table.source for table in tables),
        period=" and ".join(dict.fromkeys(table.period for table in tables if table.period)),
        first_age=first,
        rates=rates,
    )
