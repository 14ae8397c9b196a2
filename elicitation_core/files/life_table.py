"""Life tables as statistical offices publish them, and plain tables of age, sex and qx."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from os import PathLike
from pathlib import PurePath
from typing import Literal

from elicitation_core.errors import InputError, UndecidedError, naming_the_option
from elicitation_core.files.tables import Source, read_file
from elicitation_core.files.tables.table import (
    ChosenColumn,
    FileTable,
    bare,
    code,
    is_missing,
    plain,
    quoted,
    several,
    ungrouped,
)
from elicitation_core.files.trial.characteristics import SEX_WORDS
from elicitation_core.survival.population import MAX_AGE, OLD_AGE, SEXES, LifeTable, Sex

Measure = Literal["probabilities", "rates", "survivors"]
MEASURES: dict[Measure, str] = {
    "probabilities": "Chances of dying within the year (qx)",
    "rates": "Death rates for each year lived (mx)",
    "survivors": "Numbers still alive (lx)",
}
WHOSE = {"Men": {"sex": "male"}, "Women": {"sex": "female"}, "Both": {"sex": "both"}}
MAX_ROWS = 50_000

_SEX = "(?:fe)?males?|(?:wo)?men"
_QX = f"(?:{_SEX})?(?:qx?|deathprob(?:ability)?.?|prob(?:ability)?of(?:death|dying).*)(?:{_SEX})?"
_OTHER = [f"(?:{_SEX})?(?:{name})(?:{_SEX})?" for name in ("mx?|(death|mortality)?rate", "lx?")]
_AGE = "(?:exact)?age(?:x|years|interval)?|x"
_PERIOD = r"(?:19|20)\d\d(?:\s*(?:-|–|/|to)\s*\d{2,4})?"
_YEAR_OF_AGE = (
    r"(\d{1,3})(?:[.,]0*)?(?:\s*[-–]\s*(\d{1,3}))?\s*(?:years?)?\s*(?:\+|(?:and|or) o\w+)?"
)


@dataclass(frozen=True)
class Choices:
    """How to read a table. `sex` is whose the values are, where no column says."""

    age: str | None = None
    columns: Sequence[str] = ()
    sex_column: ChosenColumn = None
    sex: Sex | Literal["both"] | None = None
    holds: Measure | None = None
    period: str | None = None
    where: Mapping[str, Collection[object]] = field(default_factory=dict)


def read_life_table(
    path: str | PathLike[str],
    *,
    period: str | int | None = None,
    sex: Sex | Literal["both"] | None = None,
    holds: Measure | None = None,
    age: str | None = None,
    columns: str | Sequence[str] = (),
    where: Mapping[str, object] | None = None,
    sheet: str | None = None,
    header: int | None = None,
) -> LifeTable:
    """Read a life table, as published or as a plain table of age, sex and qx.

    Args:
        path: A text or Excel file.
        period: A sheet such as "2020-2022", or a value of a year column.
        sex: "male", "female" or "both", if the table's text and its file's name do not say.
            Such a table is otherwise taken to be for both.
        holds: "probabilities" (qx), "rates" (mx, which give qx = 1 − exp(−mx)) or "survivors" (lx).
        age, columns: The header of the ages, and those of the values.
        sheet: A sheet's name. "Canada" reads both "Canada - Males" and "Canada - Females".
        where, header: As for `read_survival`.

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
            choices = Choices(age, several(columns), None, sex, holds, when, kept)
            tables.append(interpret(source, PurePath(path).name, name, table, choices, SEXES))
        return combined(tables)


def header_score(cells: list[str]) -> int:
    def has(pattern: str) -> bool:
        return any(re.fullmatch(pattern, bare(cell)) for cell in cells)

    return 2 * has(_QX) + (has(_AGE) and has("|".join([_QX, _SEX, *_OTHER])))


def sheet_groups(source: Source) -> dict[str, list[str]]:
    """The likely sheets, latest period first. Those that differ only in sex are one group."""
    periods = [sheet for sheet in source.sheets if re.fullmatch(_PERIOD, sheet.strip())]
    groups: dict[str, list[str]] = {}
    for sheet in sorted(periods, reverse=True) or source.likely_sheets(header_score):
        name = re.sub(rf"(?i)(?<![a-z])({_SEX}|both sexes)\b", "", sheet).strip(" -–_,()")
        groups.setdefault(name or "Men and women", []).append(sheet)
    return {name: [s for s in group if _sex_in(s)] or group for name, group in groups.items()}


def _chosen_sheets(source: Source, sheet: str | None, period: str | None) -> list[str]:
    groups, wanted = sheet_groups(source), sheet or period
    every = {name: [name] for name in source.sheets} | groups
    named = [group for name, group in every.items() if wanted and _digits(name) == _digits(wanted)]
    if wanted in every or len(named) == 1:
        return every.get(wanted or "") or named[0]
    is_dated = any(re.fullmatch(_PERIOD, name) for name in groups)
    if len(groups) > 1 or (groups and (sheet or (period and is_dated))):
        message = f"The file holds {quoted(groups, 5)}. Choose one."
        raise UndecidedError(message, "period" if is_dated else "sheet")
    return next(iter(groups.values()), [""])


def _digits(period: str) -> list[str]:
    """Normalise a period, so that 2020-2022, 2020–22 and "2020 to 2022" are the same."""
    years = re.findall(r"\d+", code(period))
    return [*years[:1], *(year[-2:] for year in years[1:])] or [plain(period)]


def _sex_in(text: str) -> Sex | None:
    """The one sex that a label names."""
    joined = (
        re.findall(_SEX, plain(text)) if re.fullmatch("|".join([_QX, *_OTHER]), plain(text)) else []
    )
    found = {SEX_WORDS.get(word) for word in joined or re.findall(r"[a-z]{3,}", text.casefold())}
    return next((sex for sex in SEXES if found - {None} == {sex}), None)


def periods(table: FileTable) -> list[str]:
    """The values of a column of years, latest first."""
    rows = table.with_numbers()
    return sorted({c for i in table.like("year|period")[:1] for c in rows.cells(i)}, reverse=True)


def likely_choices(table: FileTable, name: str) -> Choices:
    """The columns that the headers make plain, and what they hold unless anything casts doubt."""
    over = [i for row in table.above[-1:] for i, c in enumerate(row) if re.fullmatch(_AGE, bare(c))]
    ages = [i for i in table.like(_AGE) or over if i < len(table.header)]
    values = next(filter(None, map(table.like, [_QX, *_OTHER, _SEX])), [])
    sexes = [i for i in table.like("sex|gender|male|female") if i not in values]
    said = " ".join([name, *(cell for row in table.above for cell in row)]).casefold()
    is_doubtful = (
        table.like("|".join(_OTHER))
        or re.search(r"(?<![a-z])([ml]x|rates?|hazards?|surviv\w+)(?![a-z])", said)
        # The Human Mortality Database gives its death rates under these very headers.
        or table.header == ["Year", "Age", "Female", "Male", "Total"]
    )
    return Choices(
        table.header[ages[0]] if ages else None,
        [table.header[i] for i in values],
        bool(sexes) and table.header[sexes[0]],
        holds="probabilities" if table.like(_QX) or not is_doubtful else None,
    )


def interpret(
    source: Source,
    name: str,
    sheet: str,
    table: FileTable,
    choices: Choices,
    usual: Sequence[Sex] = (),
) -> LifeTable:
    """Read one table. Values of no named sex are for the `usual` ones, or else asked about."""
    likely, table = likely_choices(table, f"{name} {sheet}"), table.with_numbers()
    age, headers = choices.age or likely.age, choices.columns or likely.columns
    if not (age and headers):
        raise UndecidedError(
            f"A life table needs the columns “age” and “qx”, but this has {quoted(table.header)}. "
            "Choose them.",
            "columns" if age else "age",
        )
    titles = [cell for row in table.above for cell in row if cell]
    table, period = _one_period(table, choices, [sheet, *titles])
    is_plain = all(
        h in likely.columns or not re.fullmatch("|".join(_OTHER), bare(h)) for h in headers
    )
    if not (holds := choices.holds or (likely.holds if is_plain else None)):
        answers = {label: {"holds": measure} for measure, label in MEASURES.items()}
        raise UndecidedError(f"What is under {quoted(headers)}?", "holds", answers)
    coded = likely.sex_column if choices.sex_column is None else choices.sex_column
    named = {sex for sex in map(_sex_in, [sheet, name, *titles]) if sex}
    both = SEXES if re.search("(?i)both sexes", " ".join([sheet, *titles])) else usual
    stated: Sequence[Sex] = [sex for sex in SEXES if choices.sex in (sex, "both")]
    unnamed = stated or ([] if len(named) > 1 else list(named) or both)
    values = _values(
        table, table.column(age), list(map(table.column, headers)), coded, unnamed, holds
    )
    first = max(min(column) for column in values.values())
    rates = {
        sex: _chances(_consecutive(column, first, sex), holds) for sex, column in values.items()
    }
    how = "" if holds == "probabilities" else f", with chances of dying worked out from {holds}"
    return LifeTable(
        source=_citation(source, name, titles) + how, period=period, first_age=first, rates=rates
    )


def _one_period(table: FileTable, choices: Choices, titles: list[str]) -> tuple[FileTable, str]:
    for header, values in choices.where.items():
        table = table.where(header, values)
    wanted, held = choices.period, periods(table)
    matching = [p for p in held if wanted is None or _digits(p) == _digits(wanted)]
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


def _values(
    table: FileTable,
    age: int,
    columns: list[int],
    coded: ChosenColumn,
    unnamed: Sequence[Sex],
    holds: Measure,
) -> dict[Sex, dict[int, float]]:
    found: dict[Sex, dict[int, float]] = {}
    for column in columns:
        # Tables side by side each have their own ages.
        twins = [i for i in range(age + 1, column) if table.written[i] == table.written[age] != ""]
        own = max(twins, default=age)
        rows = table.only([i for i, row in enumerate(table.rows) if _counts(row[own], row[column])])
        values = (rows.edited(ungrouped) if holds == "survivors" else rows).numbers(column)
        most = {"probabilities": 1, "rates": 10, "survivors": 10**12}[holds]
        if wrong := [i for i, value in enumerate(values) if not 0 <= value <= most]:
            advice = f"As {holds}, these must be from 0 to {most:,}. Check what the table holds."
            raise rows.refusal(column, wrong, advice)
        for row, sexes in enumerate(_sexes(rows, column, columns, coded, unnamed)):
            said = re.fullmatch(_YEAR_OF_AGE, rows.rows[row][own], re.IGNORECASE)
            if not said or (year := int(said[1])) > MAX_AGE or int(said[2] or year + 1) != year + 1:
                raise rows.refusal(own, [row], "The table must go by single years of age.")
            for sex in sexes:
                if found.setdefault(sex, {}).setdefault(year, values[row]) != values[row]:
                    keys = [own, *([table.column(coded)] if coded else [])]
                    words = [
                        i
                        for i in rows.separating(keys, keys + columns)
                        if len(rows.levels(i)) <= len(values) / 2
                    ]
                    problem = rows.refusal(own, [row], f"There are two {sex} rates for that age.")
                    raise UndecidedError(str(problem), "where", rows.filters(words))
    if not found:
        raise InputError("The file has a header but no rates for men or women.")
    return found


def _counts(age: str, value: str) -> bool:
    """Whether a row belongs to the table. The oldest ages may have no value."""
    years = re.match(r"\d{1,3}\b", age)
    return not is_missing(value) or bool(years and int(years[0]) <= OLD_AGE)


def _sexes(
    table: FileTable, column: int, columns: list[int], coded: ChosenColumn, unnamed: Sequence[Sex]
) -> list[Sequence[Sex]]:
    """Whose each value is: by its header, a column of sexes, or the nearest label above it."""
    if sex := _sex_in(table.header[column]):
        return [[sex]] * len(table.rows)
    if coded:
        words, flag = dict(SEX_WORDS), bare(coded)
        if flag in SEXES:
            other = "female" if flag == "male" else "male"
            words |= {"1": flag, "true": flag, "0": other, "false": other}
        cells = list(map(code, table.cells(table.column(coded))))
        known = {*words, "total", "both", "both sexes", "all", "persons"}
        if wrong := [i for i, cell in enumerate(cells) if cell not in known]:
            raise table.refusal(table.column(coded), wrong, "Write “male” or “female” there.")
        return [[sex for sex in SEXES if words.get(cell) == sex] for cell in cells]
    for row in reversed(table.above if len(columns) > 1 else []):
        labels = [sex for sex in map(_sex_in, row) if sex]
        if len(labels) == len(columns):
            return [[labels[sorted(columns).index(column)]]] * len(table.rows)
    if len(columns) > 1:
        raise UndecidedError(
            f"It is not said whose “{table.header[column]}” is. Choose one column.", "columns"
        )
    if not unnamed:
        raise UndecidedError("It is not clear whose rates this table holds.", "sex", WHOSE)
    return [unnamed] * len(table.rows)


def _chances(values: tuple[float, ...], holds: Measure) -> tuple[float, ...]:
    if holds != "survivors":
        return tuple(-math.expm1(-rate) for rate in values) if holds == "rates" else values
    if len(values) < 2 or not values[0] or any(a < b for a, b in pairwise(values)):
        raise InputError("Numbers still alive must start above zero, and never rise with age.")
    return tuple(1 - b / a for a, b in pairwise(values) if a)


def _consecutive(column: dict[int, float], first: int, sex: Sex) -> tuple[float, ...]:
    ages = range(first, max(first, *column) + 1)
    if missing := [age for age in ages if age not in column]:
        raise InputError(
            f"There is no {sex} rate for age {missing[0]}. Every year of age needs one."
        )
    return tuple(column[age] for age in ages)


def combined(tables: Sequence[LifeTable]) -> LifeTable:
    """One table from several that hold one sex each."""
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
