"""Judgements of a lowest, a best and a highest value, in rounds, from spreadsheets.

A sheet has a row for each expert, with columns such as `cost_min`, as elicitr has them; or a row
for each expert and question.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from elicitation_core.errors import InputError
from elicitation_core.files.tables import Source
from elicitation_core.files.tables.table import (
    ChosenColumn,
    FileTable,
    bare,
    code,
    is_missing,
    plain,
    quoted,
    ungrouped,
)
from elicitation_core.numbers import number, parse_percent
from shelf_workshop.workshop.questions.asking.four_step import FourStep, FourStepMethod
from shelf_workshop.workshop.questions.scales import Scale

MAX_CELLS = 50_000
_FIELDS = {
    **dict.fromkeys(["min", "minimum", "low", "lower", "lowest"], "lowest"),
    **dict.fromkeys(["max", "maximum", "high", "upper", "highest"], "highest"),
    **dict.fromkeys(["best", "bestestimate", "bestguess", "p50", "q50"], "best"),
    **dict.fromkeys(["conf", "confidence"], "confidence"),
    **dict.fromkeys(["p5", "p05", "q5", "q05"], "fifth"),
    **dict.fromkeys(["p95", "q95"], "highest"),
}
_KEYS = {
    **dict.fromkeys(["name", "expert", "participant", "id"], "name"),
    **dict.fromkeys(["question", "item", "variable", "quantity"], "question"),
    "round": "round",
}
_VALUES = ("lowest", "highest", "best")
FIELDS = ("lowest", "best", "highest", "confidence")
_UNIT = "[%£$€]"


class Columns(NamedTuple):
    """The header for each role. `values` lists those of each field, one for each question."""

    name: ChosenColumn
    round: ChosenColumn
    question: ChosenColumn
    values: Mapping[str, Sequence[str]]


class RoundSheet(NamedTuple):
    """One table of answers. `round` is the number that the user gave, if no column has one."""

    file: str
    name: str
    table: FileTable
    columns: Columns
    round: int | None = None

    @property
    def label(self) -> str:
        """Return the file's name, followed by the sheet's name if it has one."""
        return f"{self.file}, {self.name}" if self.name else self.file

    @property
    def named_round(self) -> int | None:
        """Return the round number in the file's or sheet's name, or None."""
        named = re.findall(r"round\W?_?(\d{1,2})(?!\d)", self.label, re.IGNORECASE)
        return int(named[-1]) if named else None


class AnswerRow(NamedTuple):
    """One expert's answer to one question in one round.

    `values` are as the file has them, except that a confidence is from 0 to 1. `units` has the
    percent or currency sign of each value that was written with one.
    """

    round: int
    name: str
    question: str
    values: Mapping[str, float]
    units: Mapping[str, str]
    where: str


class Rounds(NamedTuple):
    """The answers that were read, in order of round.

    `points` names the questions that have only a best estimate, and so give no distribution.
    """

    rows: list[AnswerRow]
    points: list[str]

    @property
    def questions(self) -> list[str]:
        """Return the distinct questions, in the order in which they first appear."""
        return list(dict.fromkeys(row.question for row in self.rows))

    @property
    def names(self) -> list[str]:
        """Return the experts' names, in the order in which they first appear."""
        return list(dict.fromkeys(row.name for row in self.rows))

    @property
    def newcomers(self) -> dict[str, str | None]:
        """Map each name that is missing from the first round to its closest match there.

        A name with no close match maps to None.
        """
        first = [row.name for row in self.rows if row.round == self.rows[0].round]
        return {
            name: next(iter(get_close_matches(name, first, 1)), None)
            for name in self.names
            if name not in first
        }

    def is_in_percent(self, question: str) -> bool:
        """Return whether every value given for a question has a percent sign."""
        rows = [row for row in self.rows if row.question == question]
        return all(row.units.get(field) == "%" for row in rows for field in _VALUES)

    def statements(
        self,
        question: str,
        scale: Scale,
        *,
        in_percent: bool = False,
        confidence: float | None = None,
        same: Mapping[str, str] | None = None,
    ) -> dict[tuple[int, str], FourStep]:
        """Return a question's four-step judgements, keyed by round and expert's name.

        `same` maps a name to the spelling to use. `confidence` is for answers that state none.
        """
        found = {}
        for row in (row for row in self.rows if row.question == question):
            key = row.round, (same or {}).get(row.name, row.name)
            sure = row.values.get("confidence", confidence)
            about = f"{row.where}: the answer of “{row.name}” to “{question}”"
            if key in found:
                raise InputError(
                    f"{about} is their second in round {row.round}. Remove one of the two."
                )
            if sure is None:
                raise InputError(
                    f"{about} has no level of confidence. Enter the level to use where the file "
                    "gives none."
                )
            typed = {}
            for field in _VALUES:
                factor = 1 if in_percent or row.units.get(field) == "%" else scale.factor
                typed[field] = f"{factor * row.values[field]:.12e}"
            try:
                reading = FourStepMethod().read({**typed, "confidence": number(100 * sure)}, scale)
                found[key] = reading.require()
            except InputError as error:
                raise InputError(f"{about} cannot be used. {error}") from None
        return found


def _column(header: str) -> tuple[str, str] | None:
    """Return the question that a header names, if any, and the field."""
    if bare(header) in _FIELDS:
        return "", _FIELDS[bare(header)]
    found = re.fullmatch(r"(.+)[\s_.:-]+([^\W_]+)\W*", header)
    if found and plain(found[2]) in _FIELDS:
        return found[1].strip(" _.:-"), _FIELDS[plain(found[2])]
    return None


def header_score(cells: list[str]) -> int:
    """Return how many cells of a row look like the headers of a table of answers."""
    return sum(plain(cell) in _KEYS or _column(cell) is not None for cell in cells)


def likely_columns(table: FileTable) -> Columns:
    """Return the role that each of a table's columns seems to have, from its header."""
    if len(table.rows) * len(table.header) > MAX_CELLS:
        raise InputError(f"It has more than the limit of {MAX_CELLS:,} cells.")
    # An “id” is the expert only where nothing else is.
    ordered = sorted(table.header, key=lambda header: plain(header) != "id")
    keys = {_KEYS[plain(header)]: header for header in ordered if plain(header) in _KEYS}
    values: dict[str, list[str]] = {field: [] for field in FIELDS}
    for header in table.header:
        if found := _column(header):
            values[found[1].replace("fifth", "lowest")].append(header)
    return Columns(keys.get("name"), keys.get("round", False), keys.get("question", False), values)


def parse_rounds(files: Sequence[tuple[str, bytes]], round: int | None = 1) -> Rounds:
    """Read experts' answers by round from (name, content) files, guessing sheets and columns."""
    sheets = []
    for name, content in files:
        source = Source(content)
        for sheet in source.likely_sheets(header_score) or [""]:
            table = source.table(header_score, sheet)
            sheets.append(RoundSheet(name, sheet, table, likely_columns(table)))
    return read_rounds(sheets, round)


def read_rounds(sheets: Sequence[RoundSheet], round: int | None) -> Rounds:
    """Read the answers in these sheets.

    A sheet's round is in a column or in its name. A lone sheet that gives none is for `round`.
    """
    rows, spellings = [], dict[str, str]()
    for sheet in sheets:
        usual = sheet.round or sheet.named_round or (round if len(sheets) == 1 else None)
        try:
            rows += [
                row._replace(
                    name=spellings.setdefault(f"name {row.name.casefold()}", row.name),
                    question=spellings.setdefault(row.question.casefold(), row.question),
                )
                for row in _rows(sheet, usual)
            ]
        except InputError as error:
            raise InputError(f"{sheet.label}: {error}") from None
    for question in {row.question for row in rows}:
        units = {unit for row in rows if row.question == question for unit in row.units.values()}
        if len(units) > 1:
            raise InputError(f"“{question}” has values in {quoted(sorted(units))}. Use one unit.")
    ranged = {row.question for row in rows if row.values.keys() & {"lowest", "highest"}}
    for row in rows:
        if row.question in ranged and (missing := [f for f in _VALUES if f not in row.values]):
            raise InputError(f"{row.where} has no {missing[0]} value for “{row.question}”.")
    if not ranged:
        raise InputError("No question has a lowest, a best and a highest value.")
    return Rounds(
        sorted((row for row in rows if row.question in ranged), key=lambda row: row.round),
        list(dict.fromkeys(row.question for row in rows if row.question not in ranged)),
    )


def _fields(table: FileTable, columns: Columns) -> dict[int, tuple[str, str]]:
    """Return each column's question, which is empty if the rows name it, and its field."""
    found, bests = {}, columns.values["best"]
    for field, headers in columns.values.items():
        for place, header in enumerate(headers):
            question, said = _column(header) or (None, field)
            if question is None:
                # Columns whose headers say nothing go together in the order of choosing.
                best = bests[place] if place < len(bests) else header
                question = "" if columns.question else (_column(best) or [best])[0]
            is_fifth = (said, field) == ("fifth", "lowest")
            found[table.column(header)] = question, "fifth" if is_fifth else field
    if len(set(found.values())) < sum(map(len, columns.values.values())):
        raise InputError("Two columns hold the same value for the same question.")
    return dict(sorted(found.items()))


def _rows(sheet: RoundSheet, usual_round: int | None) -> Iterator[AnswerRow]:
    table, columns = sheet.table, sheet.columns
    if not (columns.name and (fields := _fields(table, columns))):
        raise InputError(
            f"It has the columns {quoted(table.header)}. It needs “name”, and columns of lowest, "
            "best and highest values. Choose them above."
        )
    if not (columns.round or usual_round):
        raise InputError("Say which round it is.")
    is_long = not all(question for question, _ in fields.values())
    chosen = {
        "name": columns.name,
        "round": columns.round,
        "question": is_long and columns.question,
    }
    keys = {key: table.column(header) for key, header in chosen.items() if header}
    cells = {i: _numbers(table, i, field) for i, (_, field) in fields.items()}
    for r, row in enumerate(table.rows):
        said = {key: " ".join(row[i].split()) for key, i in keys.items()}
        answers: dict[str, tuple[dict[str, float], dict[str, str]]] = {}
        for i, (question, field) in fields.items():
            if r in cells[i]:
                about = " ".join(question.split()) or said.get("question", "The question")
                values, units = answers.setdefault(about, ({}, {}))
                if field == "fifth":
                    field, values["confidence"] = "lowest", 0.9
                values[field] = cells[i][r]
                if field in _VALUES and (unit := re.search(_UNIT, row[i])):
                    units[field] = unit[0]
        number = re.fullmatch(r"(?:round|r)? ?0?([1-9]\d?)", code(said.get("round", usual_round)))
        for key in keys if answers else ():
            if not (number if key == "round" else said[key]):
                raise table.refusal(keys[key], [r], f"Give the {key}.")
        for question, (values, units) in answers.items():
            assert number
            where = f"{sheet.label}, line {table.lines[r]}"
            yield AnswerRow(int(number[1]), said["name"], question, values, units, where)


def _numbers(table: FileTable, column: int, field: str) -> dict[int, float]:
    """Return the numbers by row, leaving out empty cells."""
    filled = [r for r, cell in enumerate(table.cells(column)) if not is_missing(cell)]
    if field != "confidence":
        _refuse_mistyped_money(table, column, filled)
        return dict(zip(filled, table.only(filled).edited(_unitless).numbers(column), strict=True))
    found = {}
    for r in filled:
        try:
            share = parse_percent(cell := table.rows[r][column])
        except InputError as error:
            raise table.refusal(column, [r], str(error)) from None
        # Nobody is 1% sure, so such a confidence is a proportion, as a percent cell holds it.
        found[r] = round(100 * share, 12) if share <= 0.01 and "%" not in cell else share
    return found


def _refuse_mistyped_money(table: FileTable, column: int, rows: list[int]) -> None:
    """Refuse a sum such as £25,00, whose comma would otherwise be read as a decimal mark."""
    cells = table.cells(column)
    # Where semicolons separate the cells, decimal commas are expected, so a header is not enough.
    header = "" if table.separator == ";" else table.header[column]
    is_money = any(re.search("[£$]", text) for text in [header, *cells])
    mistyped = [r for r in rows if re.fullmatch(r"-?\d+,\d*", ungrouped(_unitless(cells[r])))]
    if is_money and mistyped:
        raise table.refusal(
            column, mistyped, "A digit may be missing or added. Write the amount with no comma."
        )


def _unitless(cell: str) -> str:
    """Remove a cell's percent or currency sign, and the thousands commas of pounds or dollars."""
    number = re.sub(f"^(-?){_UNIT} ?|\\s?{_UNIT}$", r"\1", cell, count=1)
    return ungrouped(number) if re.search("[£$]", cell) else number
