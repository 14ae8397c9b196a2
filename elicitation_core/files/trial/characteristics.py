"""The reader for patients' age, sex and other characteristics, which refuses identifiers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from elicitation_core.errors import InputError, UndecidedError
from elicitation_core.files.tables.table import FileTable, bare, code, is_missing, plain, quoted
from elicitation_core.files.trial.codes import codes_in
from elicitation_core.numbers import SPELLINGS, tidy
from elicitation_core.survival.characteristics import AGE, SEX, Characteristic
from elicitation_core.survival.evidence import DAYS, TimeUnit
from elicitation_core.survival.population import MAX_AGE

MAX_OTHERS, MAX_CATEGORIES = 12, 12
_UNKNOWN_AGES = (999, 9999, -1, -9, -99, -999)
SEX_WORDS = {
    **dict.fromkeys(["m", "male", "males", "man", "men"], "male"),
    **dict.fromkeys(["f", "female", "females", "woman", "women"], "female"),
}
_IDENTIFIER = re.compile(
    r"(^|\s)(id|no|number|nhs|mrn|dob|name|initials|date|postcode|zip|phone|rownames|seq)(\s|$)"
    r"|(subj|subject|pat|patient|pt|site|study|rand)(id|no|num)|birth|dtc?$|seq$"
)


@dataclass(frozen=True)
class Wanted:
    """The headers of the characteristics to read. `male` is the code for men, if not a word."""

    age: str | None = None
    sex: str | None = None
    male: str | None = None
    others: tuple[str, ...] = ()


def usual(table: FileTable) -> Wanted:
    """Return the age and sex columns to read by default, where the table has the usual headers."""
    headers = {bare(header): header for header in reversed(table.header)}
    age = next((headers[name] for name in ("age", "ageyears", "aage") if name in headers), None)
    return Wanted(age, headers.get("sex") or headers.get("gender"))


def may_identify(header: str) -> bool:
    """Return whether a header suggests a column that could identify patients."""
    return bool(_IDENTIFIER.search(re.sub(r"[\W_]+", " ", header.casefold()).strip()))


def read(
    table: FileTable, wanted: Wanted, convert_ages: bool | None
) -> Mapping[str, Characteristic]:
    """Read the wanted characteristics, and return each one's values in the order of the rows.

    Ages in another unit are converted to years if `convert_ages`, or asked about if it is None.
    """
    if len(wanted.others) > MAX_OTHERS:
        raise InputError(f"Keep at most {MAX_OTHERS} other characteristics.")
    found: dict[str, Characteristic] = {}
    if wanted.age:
        column = table.column(wanted.age)
        ages = _numbers(table, column)
        ages = tuple(None if age in _UNKNOWN_AGES else age for age in ages)
        if convert_ages is not False:
            years = zip(ages, _in_years(table, column, convert_ages), strict=True)
            ages = tuple(age and age * factor for age, factor in years)
        if rows := [i for i, age in enumerate(ages) if not 0 <= (age or 0) <= MAX_AGE]:
            raise table.refusal(
                column,
                rows,
                "Ages must be in years. Correct the file, or choose not to use its age column.",
            )
        found[AGE] = ages
    if wanted.sex:
        found[SEX] = _sexes(table, table.column(wanted.sex), wanted.male)
    for header in wanted.others:
        if header not in (wanted.age, wanted.sex):
            name = f"{header} (other)" if header in (AGE, SEX) else header
            found[name] = _other(table, table.column(header))
    return found


def _in_years(table: FileTable, column: int, convert: bool | None) -> list[float]:
    """Return the factor that converts each row's age to years, from ADaM's AGEU or the header."""
    stated = next(iter(table.like("a?age(u|units?)")), None)
    said = [table.header[column]] * len(table.rows) if stated is None else table.cells(stated)
    units: dict[str, TimeUnit] = dict.fromkeys(said, "years")
    units |= {text: unit for text in units for unit in DAYS if unit[:-1] in plain(text)}
    if (others := set(units.values()) - {"years"}) and not convert:
        raise UndecidedError(
            f"The file says that ages are in {quoted(sorted(others))}, and years are needed.",
            "convert_ages",
            {
                "Turn them into years": {"convert_ages": True},
                "They are already in years": {"convert_ages": False},
            },
        )
    return [DAYS[units[text]] / DAYS["years"] for text in said]


def _numbers(table: FileTable, column: int) -> tuple[float | None, ...]:
    cells = table.cells(column)
    known = iter(table.only([i for i, c in enumerate(cells) if not is_missing(c)]).numbers(column))
    return tuple(None if is_missing(cell) else next(known) for cell in cells)


def _sexes(table: FileTable, column: int, male: str | None) -> tuple[str | None, ...]:
    present = codes_in(table, column)
    if present & SEX_WORDS.keys():
        sexes = SEX_WORDS
    elif len(present) > 2:
        raise InputError(f"“{table.header[column]}” has more than two codes, so it is not sex.")
    elif male is None:
        raise UndecidedError(
            f"In “{table.header[column]}”, which of {quoted(sorted(present))} means male?", "male"
        )
    else:
        sexes = {value: "male" if value == code(male) else "female" for value in present}
    meanings = {cell: sexes.get(code(cell)) for cell in set(table.cells(column))}
    return tuple(map(meanings.__getitem__, table.cells(column)))


def _other(table: FileTable, column: int) -> Characteristic:
    """Read a measurement or a category, and refuse a column that could identify patients."""
    header, cells = table.header[column], table.cells(column)
    values = {cell for cell in set(cells) if not is_missing(cell)}
    if not may_identify(header) and plain(header):
        is_numeric = all(any(s.fullmatch(tidy(v)) for s in SPELLINGS.values()) for v in values)
        if is_numeric and len(values) > 5:
            numbers = _numbers(table, column)
            # A different whole number for every patient is a serial number.
            if len(values) < max(30, len(cells)) or any((n or 0) % 1 for n in numbers):
                return numbers
        elif len(values) <= min(MAX_CATEGORIES, len(cells) / 2):
            return tuple(None if is_missing(cell) else cell[:60] for cell in cells)
    raise InputError(
        f"“{header}” could identify patients, so it cannot be kept. A column can be kept only if "
        f"it holds numerical measurements, or has at most {MAX_CATEGORIES} different values."
    )
