"""Life tables: the ONS workbook as published, and plain tables of age, sex and qx."""

import re
from collections.abc import Sequence
from itertools import islice
from os import PathLike
from pathlib import PurePath

from elicitation_core.errors import InputError, UndecidedError, naming_the_option
from elicitation_core.files.tables import Source, read_file
from elicitation_core.files.tables.table import FileTable, is_missing, plain, quoted
from elicitation_core.files.trial.characteristics import SEX_WORDS
from elicitation_core.files.trial.codes import code
from elicitation_core.files.trial.columns import bare
from elicitation_core.survival.population import MAX_AGE, SEXES, LifeTable, Sex

_SEX = "(?:fe)?males?|(?:wo)?men"
_RATE = "qx?|deathprob(?:ability)?|prob(?:ability)?of(?:death|dying)"
_QX = re.compile(f"(?:{_SEX})?(?:{_RATE})(?:{_SEX})?")
_AGE = re.compile("(?:exact)?age(?:x|years)?|x")
_PERIOD = re.compile(r"(?:19|20)\d\d(?:\s*(?:-|–|to)\s*\d{2,4})?")
MAX_ROWS = 50_000

Rates = dict[Sex, dict[int, float]]


def read_life_table(
    path: str | PathLike[str], *, period: str | int | None = None, sex: Sex | None = None
) -> LifeTable:
    """Read a life table: the ONS workbook as published, or a plain table of age, sex and qx.

    Args:
        path: A CSV or Excel file.
        period: A sheet such as "2020-2022", or a value of a year column.
        sex: "male" or "female", for a table that names neither in its text or its file's name.
            Such a table is otherwise taken to be for both.

    Returns:
        A table whose `qx(age, sex)` is the probability of dying within a year of that age.
    """
    with naming_the_option():
        found = LifeTableFile(read_file(path), PurePath(path).name)
        return found.read(None if period is None else str(period), [sex] if sex else [], SEXES)


def _score(cells: list[str], _: list[str]) -> int:
    names = list(map(bare, cells))
    rates = any(_QX.fullmatch(name) for name in names)
    by_sex = any(re.fullmatch(_SEX, name) for name in names)
    ages = any(_AGE.fullmatch(name) for name in names)
    return 2 * rates + (ages and (rates or by_sex))


def _sex_in(text: str) -> Sex | None:
    """The one sex that a label names."""
    named = {SEX_WORDS[word] for word in re.findall(_SEX, plain(text))}
    words = {SEX_WORDS.get(word) for word in re.findall(r"[a-z]{3,}", text.casefold())}
    found = named if _QX.fullmatch(plain(text)) else named & words
    return next((sex for sex in SEXES if found == {sex}), None)


class LifeTableFile:
    """A file of life tables. `periods` lists those that it holds, latest first."""

    def __init__(self, content: bytes, name: str) -> None:
        self._source, self._name = Source(content), name
        self._sheets = [s for s in self._source.sheets if _PERIOD.fullmatch(s.strip())]
        if not self._sheets and len(likely := self._source.likely_sheets(_score)) > 1:
            self._sheets = likely
        self.periods = sorted(self._sheets, reverse=True)
        if not self._sheets:
            self._table = self._source.table(_score)
            if (years := _column(self._table, "year|period")) is not None:
                self.periods = sorted(set(self._table.cells(years)), reverse=True)

    def read(
        self, period: str | None, stated: Sequence[Sex], usual: Sequence[Sex] = ()
    ) -> LifeTable:
        """Rates of no named sex are for the `stated` ones, or those in a title, or the `usual`."""
        matching = [p for p in self.periods if period is None or _digits(p) == _digits(period)]
        if self.periods and len(matching) != 1:
            raise UndecidedError(f"The file holds {quoted(self.periods, 5)}. Choose one.", "period")
        period = matching[0] if matching else period or ""
        table = self._source.table(_score, period) if self._sheets else self._table
        if matching and not self._sheets and (years := _column(table, "year|period")) is not None:
            table = table.only([i for i, cell in enumerate(table.cells(years)) if cell == period])
        if len(table.rows) > MAX_ROWS:
            raise InputError(f"A life table can have at most {MAX_ROWS:,} rows.")
        titles = [cell for row in table.above for cell in row if cell]
        hinted = [sex for sex in map(_sex_in, [period, self._name, *titles[:1]]) if sex]
        rates = _rates(table, stated or hinted[:1] or usual)
        first = max(min(column) for column in rates.values())
        return LifeTable(
            source=self._citation(titles),
            period=period,
            first_age=first,
            rates={sex: _consecutive(column, first, sex) for sex, column in rates.items()},
        )

    def _citation(self, titles: list[str]) -> str:
        """Cite the table with its date of publication, since releases revise old periods."""
        said = [title[:150] for title in titles[:1] if len(title) > 12]
        if (workbook := self._source.workbook) and workbook.sheets[0] not in self._sheets:
            contents = " ".join(
                " ".join(row) for row in islice(workbook.rows(workbook.sheets[0]), 30)
            )
            said += re.findall(r"(?i)(?:published|released)(?: on|:)? \d\d? \w+ \d{4}", contents)[
                :1
            ]
        return f"{', '.join(said)} ({self._name})" if said else self._name


def _digits(period: str) -> list[str]:
    """Normalise a period, so that 2020-2022, 2020–22 and "2020 to 2022" are the same."""
    years = re.findall(r"\d+", period)
    return [*years[:1], *(year[-2:] for year in years[1:])] or [plain(period)]


def _column(table: FileTable, pattern: str) -> int | None:
    return next((i for i, h in enumerate(table.header) if re.fullmatch(pattern, bare(h))), None)


def _rates(table: FileTable, unnamed: Sequence[Sex]) -> Rates:
    names = list(map(bare, table.header))
    over = [bare(cell) for cell in (table.above or [[]])[-1]]
    ages = [i for row in (names, over) for i, name in enumerate(row) if _AGE.fullmatch(name)]
    columns = [i for i, name in enumerate(names) if _QX.fullmatch(name)] or [
        i for i, name in enumerate(names) if re.fullmatch(_SEX, name)
    ]
    if not (ages and columns):
        raise InputError(
            f"A life table needs the columns “age” and “qx”, but this has {quoted(table.header)}."
        )
    rates: Rates = {}
    for column in columns:
        age = max((i for i in ages if i < column), default=ages[0])
        filled = [i for i, row in enumerate(table.rows) if row[column] or row[age][:1].isdigit()]
        rows = table.only(filled)
        chances = rows.numbers(column)
        if wrong := [i for i, chance in enumerate(chances) if not 0 <= chance <= 1]:
            raise rows.refusal(column, wrong, "A chance of dying must be from 0 to 1.")
        for row, sexes in enumerate(_sexes(rows, column, columns, unnamed)):
            year = re.fullmatch(r"(\d{1,3})(\.0*)?\s*(\+|and over)?", rows.rows[row][age])
            if year is None or int(year[1]) > MAX_AGE:
                raise rows.refusal(age, [row], "The table must go by single years of age.")
            for sex in sexes:
                if rates.setdefault(sex, {}).setdefault(int(year[1]), chances[row]) != chances[row]:
                    raise rows.refusal(age, [row], f"There are two {sex} rates for that age.")
    if not rates:
        raise InputError("The file has a header but no rates for men or women.")
    return rates


def _sexes(
    table: FileTable, column: int, rates: list[int], unnamed: Sequence[Sex]
) -> list[Sequence[Sex]]:
    """Whose each rate is: by its header, a column of sexes, or the nearest label above it."""
    if sex := _sex_in(table.header[column]):
        return [[sex]] * len(table.rows)
    coded = _column(table, "sex|gender|male|female")
    if coded is not None and coded not in rates:
        words, flag = dict(SEX_WORDS), bare(table.header[coded])
        if flag in SEXES:
            other = "female" if flag == "male" else "male"
            words |= {"1": flag, "true": flag, "0": other, "false": other}
        cells = list(map(code, table.cells(coded)))
        known = {*words, "total", "both", "all", "persons"}
        if wrong := [i for i, cell in enumerate(cells) if is_missing(cell) or cell not in known]:
            raise table.refusal(coded, wrong, "Write “male” or “female” there.")
        return [[sex for sex in SEXES if words.get(cell) == sex] for cell in cells]
    for row in reversed(table.above if len(rates) > 1 else []):
        labels = [sex for sex in map(_sex_in, row) if sex]
        if len(labels) == len(rates):
            return [[labels[rates.index(column)]]] * len(table.rows)
    if len(rates) > 1:
        raise InputError("There are several “qx” columns. Write “Males” or “Females” above each.")
    if not unnamed:
        raise UndecidedError("This table does not say which sex it is for.", "sex")
    return [unnamed] * len(table.rows)


def _consecutive(column: dict[int, float], first: int, sex: Sex) -> tuple[float, ...]:
    ages = range(first, max(first, *column) + 1)
    if missing := [age for age in ages if age not in column]:
        raise InputError(
            f"There is no {sex} rate for age {missing[0]}. Every year of age needs one."
        )
    return tuple(column[age] for age in ages)


def combined(tables: Sequence[LifeTable]) -> LifeTable:
    """One table from files that hold one sex each."""
    sexes = [sex for table in tables for sex in table.rates]
    if len(set(sexes)) < len(sexes):
        raise InputError("Two of these files are for the same sex. Keep one for each.")
    first = max(table.first_age for table in tables)
    rates = {sex: q[first - t.first_age :] for t in tables for sex, q in t.rates.items()}
    if not all(rates.values()):
        raise InputError("These files have no ages in common.")
    return LifeTable(
        source=" and ".join(table.source for table in tables),
        period=" and ".join(dict.fromkeys(table.period for table in tables if table.period)),
        first_age=first,
        rates=rates,
    )
