"""Conversion of a life table's values to yearly probabilities of death, by sex and age."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise

from elicitation_core.errors import InputError, UndecidedError
from elicitation_core.files.life_table.columns import MEASURES, Choices, Measure, sex_in
from elicitation_core.files.tables.blocks import BLOCK
from elicitation_core.files.tables.table import (
    FileTable,
    bare,
    code,
    is_missing,
    ungrouped,
)
from elicitation_core.files.trial.characteristics import SEX_WORDS
from elicitation_core.survival.population import MAX_AGE, OLD_AGE, SEXES, Sex

WHOSE = {"Men": {"sex": "male"}, "Women": {"sex": "female"}, "Both": {"sex": "both"}}
_CENTENARIAN = 100
_YEAR_OF_AGE = (
    r"(\d{1,3})(?:[.,]0*)?(?:\s*[-–]\s*(\d{1,3}))?\s*(?:years?)?\s*(?:\+|(?:and|or) o\w+)?"
)


def chances(
    table: FileTable, choices: Choices, unnamed: Sequence[Sex]
) -> tuple[int, dict[Sex, tuple[float, ...]]]:
    """Return the first age, and each sex's yearly probabilities of death from that age on.

    `choices` must be complete. Values whose sex is not stated apply to the `unnamed` sexes.
    """
    values = _values(table, choices, unnamed)
    first = max(min(column) for column in values.values())
    columns = {sex: _consecutive(column, first, sex) for sex, column in values.items()}
    rates = {sex: _as_qx(column, choices.holds) for sex, column in columns.items()}
    if not choices.allow_unusual and (oddity := _implausibility(first, rates.values())):
        answers: dict[str, dict[str, object]] = {}
        for measure, label in MEASURES.items():
            with suppress(InputError):
                if not _implausibility(
                    first, [_as_qx(column, measure) for column in columns.values()]
                ):
                    answers[f"They are {label[0].lower()}{label[1:]}"] = {"holds": measure}
        raise UndecidedError(
            f"{oddity} Check what the table holds.",
            "holds" if answers else "allow_unusual",
            {**answers, "These probabilities are right": {"allow_unusual": True}},
        )
    return first, {sex: _without_closing_zeros(first, column) for sex, column in rates.items()}


def _without_closing_zeros(first: int, column: tuple[float, ...]) -> tuple[float, ...]:
    """Return the probabilities without any zeros that end them at the oldest ages.

    A zero there means only that none of a few people died that year. The last value is used for
    every later age, so nobody who reached it would ever die.
    """
    end = len(column)
    while end > 1 and not column[end - 1] and first + end - 1 > OLD_AGE:
        end -= 1
    return column[:end]


def _implausibility(first: int, columns: Iterable[Sequence[float]]) -> str:
    """Return a message if the probabilities of death are beyond any country's, or else ""."""
    for column in columns:
        # A table may close with certain death.
        chance = dict(enumerate(column[:-1] if column[-1] == 1 else column, first))
        # Roughly a rich country's. The lowest national rates are about a third of these.
        usual = {age: 0.01 * math.exp((age - 65) / 10) for age in chance if age <= 90}
        highest = {age: min(0.1 + 5 * usual[age], 0.6) if age else 0.4 for age in usual}
        odd = [age for age in usual if not 0 <= chance[age] <= highest[age]]
        # Few of the young die, so a small place may have no deaths at some ages.
        low = [age for age in usual if age >= 40 and chance[age] < usual[age] / 5]
        is_mostly_low = 2 * len(low) > sum(age >= 40 for age in usual)
        ages = odd or (low if is_mostly_low else [])
        if ages:
            age = min(ages, key=lambda age: abs(age - 70))
            return (
                f"As the table has been read, {100 * chance[age]:.3g}% of people aged {age} die "
                f"within a year, which is far {'more' if odd else 'fewer'} than in a general "
                "population."
            )
    return ""


def _values(
    table: FileTable, choices: Choices, unnamed: Sequence[Sex]
) -> dict[Sex, dict[int, float]]:
    """Return the table's values as they are written, by sex and then by age."""
    holds, coded = choices.holds, choices.sex_column
    assert holds and choices.age
    age, columns = table.column(choices.age), list(map(table.column, choices.columns))
    found: dict[Sex, dict[int, float]] = {}
    for column in columns:
        # Tables side by side each have their own ages.
        twins = [i for i in range(age + 1, column) if table.written[i] == table.written[age] != ""]
        own = max(twins, default=age)
        rows = table.only(
            [i for i, row in enumerate(table.rows) if _belongs(row[own], row[column])]
        )
        values = (rows.edited(ungrouped) if holds == "survivors" else rows).numbers(column)
        most = {"rates": 10, "survivors": 10**12}.get(holds, 1)
        if wrong := [i for i, value in enumerate(values) if not 0 <= value <= most]:
            advice = f"As {holds}, these must be from 0 to {most:,}. Check what the table holds."
            raise rows.refusal(column, wrong, advice)
        for row, sexes in enumerate(_sexes(rows, column, columns, choices, unnamed)):
            said = re.fullmatch(_YEAR_OF_AGE, code(rows.rows[row][own]))
            year = int(said[1]) if said else 0
            if not said or year > MAX_AGE or int(said[2] or year + 1) != year + 1:
                raise rows.refusal(
                    own,
                    [row],
                    (
                        "The life table must have a row for each single year of age, rather than "
                        "for age bands."
                    ),
                )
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


def _belongs(age: str, value: str) -> bool:
    """Return whether a row belongs to the table. The oldest ages may have no value."""
    years = re.match(r"\d{1,3}\b", code(age))
    return not is_missing(value) or bool(years and int(years[0]) <= OLD_AGE)


def _sexes(
    table: FileTable, column: int, columns: list[int], choices: Choices, unnamed: Sequence[Sex]
) -> list[Sequence[Sex]]:
    """Return the sexes that each row's value applies to.

    They come from the column's header, a column of sexes, or the nearest label above.
    """
    if sex := sex_in(table.header[column]):
        return [[sex]] * len(table.rows)
    if coded := choices.sex_column:
        words, flag = dict(SEX_WORDS), bare(coded)
        if flag in SEXES:
            other = "female" if flag == "male" else "male"
            words |= {"1": flag, "true": flag, "0": other, "false": other}
        cells = list(map(code, table.cells(table.column(coded))))
        known = {*words, "total", "both", "both sexes", "all", "persons"}
        codes = sorted(set(cells)) if len(set(cells) - known - {""}) == len(set(cells)) == 2 else []
        if code(choices.male) in codes:
            words = {cell: "male" if cell == code(choices.male) else "female" for cell in codes}
        elif wrong := [i for i, cell in enumerate(cells) if cell not in known]:
            advice = "Write “male” or “female” there, or say which of two codes means male."
            answers = {f"“{cell}” means male": {"male": cell} for cell in codes}
            raise UndecidedError(
                str(table.refusal(table.column(coded), wrong, advice)), "male", answers
            )
        return [[sex for sex in SEXES if words.get(cell) == sex] for cell in cells]
    titled = list(map(sex_in, table.cells(-1))) if BLOCK in table.header else []
    if any(titled) and len(columns) == 1:
        # Beside blocks for men and for women, any other is for both together.
        has_both = set(SEXES) <= set(titled)
        if has_both or unnamed or all(titled):
            untitled = [] if has_both else unnamed
            return [[sex] if sex else untitled for sex in titled]
    for row in reversed(table.above if len(columns) > 1 else []):
        labels = [sex for sex in map(sex_in, row) if sex]
        if len(labels) == len(columns):
            return [[labels[sorted(columns).index(column)]]] * len(table.rows)
    if len(columns) > 1:
        raise UndecidedError(
            f"The file does not say whether “{table.header[column]}” is for men or for women. "
            "Choose one column for each sex.",
            "columns",
        )
    if not unnamed:
        raise UndecidedError(
            "The file does not say whether its rates are for men or for women.", "sex", WHOSE
        )
    return [unnamed] * len(table.rows)


def _as_qx(values: tuple[float, ...], holds: Measure | None) -> tuple[float, ...]:
    """Convert values of the given measure to yearly probabilities of death."""
    if holds == "rates":
        return tuple(-math.expm1(-rate) for rate in values)
    if holds == "survival probabilities":
        return tuple(1 - p for p in values)
    if holds == "monthly probabilities":
        return tuple(1 - (1 - p) ** 12 for p in values)
    if holds != "survivors":
        return values
    if len(values) < 2 or not values[0] or any(a < b for a, b in pairwise(values)):
        raise InputError(
            "The life table's column of survivors (lx) must start above zero, and never rise "
            "with age."
        )
    return tuple(1 - b / a for a, b in pairwise(values) if a)


def _consecutive(column: dict[int, float], first: int, sex: Sex) -> tuple[float, ...]:
    """Return the values in order of age from `first`, and refuse any gap.

    A gap among the very oldest ends the table, since a country may have nobody of that age.
    """
    end = next(age for age in range(first, MAX_AGE + 2) if age not in column)
    if end == first or end <= min(max(column), _CENTENARIAN):
        raise InputError(f"There is no {sex} rate for age {end}. Every year of age needs one.")
    return tuple(column[age] for age in range(first, end))
