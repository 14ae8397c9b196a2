"""Recognition of a life table's columns, and of the measure of mortality that they hold."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal

from elicitation_core.files.tables.table import (
    ChosenColumn,
    FileTable,
    bare,
    has_number,
    plain,
)
from elicitation_core.files.trial.characteristics import SEX_WORDS
from elicitation_core.survival.population import SEXES, Sex

Measure = Literal[
    "probabilities", "rates", "survivors", "survival probabilities", "monthly probabilities"
]
MEASURES: dict[Measure, str] = {
    "probabilities": "Chances of dying within the year (qx)",
    "rates": "Death rates for each year lived (mx)",
    "survivors": "Numbers still alive (lx)",
    "survival probabilities": "Chances of surviving the year (px)",
    "monthly probabilities": "Chances of dying within a month",
}

SEX = "(?:fe)?males?|(?:wo)?men"
_QX = f"(?:{SEX})?(?:qx?|deathprob(?:ability)?.?|prob(?:ability)?of(?:death|dying).*)(?:{SEX})?"
OTHER_MEASURES = [
    f"(?:{SEX})?(?:{name})(?:{SEX})?" for name in ("mx?|(death|mortality)?rate", "lx?")
]
_AGE = "(?:exact)?age(?:x|years|interval)?|x"
_HMD_HEADER = ["Year", "Age", "Female", "Male", "Total"]


@dataclass(frozen=True)
class Choices:
    """The options for reading a life table, as in `read_life_table`.

    `sex` says which sex the values are for, if no column does.
    """

    age: str | None = None
    columns: Sequence[str] = ()
    sex_column: ChosenColumn = None
    male: object = None
    sex: Sex | Literal["both"] | None = None
    holds: Measure | None = None
    period: str | None = None
    where: Mapping[str, Collection[object]] = field(default_factory=dict)
    allow_unusual: bool = False


def header_score(cells: list[str]) -> int:
    """Score how much a row looks like a life table's header, from 0 to 3."""

    def has(pattern: str) -> bool:
        return any(re.fullmatch(pattern, bare(cell)) for cell in cells)

    return 2 * has(_QX) + (has(_AGE) and has("|".join([_QX, SEX, *OTHER_MEASURES])))


def sex_in(text: str) -> Sex | None:
    """Return the sex that a label names, or None if it names neither or both."""
    joined = (
        re.findall(SEX, plain(text))
        if re.fullmatch("|".join([_QX, *OTHER_MEASURES]), plain(text))
        else []
    )
    found = {SEX_WORDS.get(word) for word in joined or re.findall(r"[a-z]{3,}", text.casefold())}
    return next((sex for sex in SEXES if found - {None} == {sex}), None)


def age_columns(table: FileTable) -> list[int]:
    """Return the indices of the columns that are labelled as ages.

    A heading can take several rows, so the label may be above the header, or below it among the
    units.
    """
    below = takewhile(lambda row: not has_number(row), table.rows)
    for row in [table.header, *below, *reversed(table.above)]:
        labels = row[: len(table.header)]
        if found := [i for i, label in enumerate(labels) if re.fullmatch(_AGE, bare(label))]:
            return found
    return []


def _is_titled_as_rates(table: FileTable) -> bool:
    """Return whether a table's title says that its columns hold central death rates.

    People also call probabilities "death rates", so those words alone count only in the layout of
    the Human Mortality Database, which never does.
    """
    title = " ".join(cell for row in table.above for cell in row).casefold()
    if table.like("|".join(OTHER_MEASURES)) or re.search(r"probabilit|\bqx\b|\bper\b", title):
        return False
    is_central = re.search("central (death|mortality) rates?", title)
    return bool(is_central or ("death rates" in title and table.header == _HMD_HEADER))


def likely_choices(table: FileTable, name: str) -> Choices:
    """Return the reading options that the table's headers suggest.

    `holds` is "rates" under a title that leaves no doubt of it. Otherwise it is left as None if the
    headers, titles or file name suggest anything but yearly probabilities of death.
    """
    ages = age_columns(table)
    values = next(filter(None, map(table.like, [_QX, *OTHER_MEASURES, SEX])), [])
    sexes = [i for i in table.like("sex|gender|male|female") if i not in values]
    said = " ".join([name, *(cell for row in table.above for cell in row)]).casefold()
    is_doubtful = (
        table.like("|".join(OTHER_MEASURES))
        or re.search(r"(?<![a-z])([mlp]x|rates?|hazards?|surviv\w+)(?![a-z])", said)
        # The Human Mortality Database gives its death rates under these very headers.
        or table.header == _HMD_HEADER
    )
    said += " ".join(["", *(table.header[i] for i in values)]).casefold()
    is_yearly = not re.search(r"(?<![a-z])((month|week|quarter)(ly)?|daily|cycle)(?![a-z])", said)
    holds: Measure | None = None
    if is_yearly and (table.like(_QX) or not is_doubtful):
        holds = "probabilities"
    elif is_yearly and _is_titled_as_rates(table):
        holds = "rates"
    return Choices(
        table.header[ages[0]] if ages else None,
        [table.header[i] for i in values],
        bool(sexes) and table.header[sexes[0]],
        holds=holds,
    )
