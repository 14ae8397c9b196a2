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
from elicitation_core.files.tables.table import FileTable, is_missing, plain, quoted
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


class AnswerRow(NamedTuple):
    """One answer. Its `values` are as the file has them, but for a confidence from 0 to 1."""

    round: int
    name: str
    question: str
    values: Mapping[str, float]
    where: str


class Rounds(NamedTuple):
    """`points` are the questions with a best estimate alone, which is no distribution."""

    rows: list[AnswerRow]
    points: list[str]

    @property
    def questions(self) -> list[str]:
        return list(dict.fromkeys(row.question for row in self.rows))

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(row.name for row in self.rows))

    @property
    def newcomers(self) -> dict[str, str | None]:
        """Each name that the first round lacks, and the earlier name that it is most like."""
        first = [row.name for row in self.rows if row.round == self.rows[0].round]
        return {
            name: next(iter(get_close_matches(name, first, 1)), None)
            for name in self.names
            if name not in first
        }

    def statements(
        self,
        question: str,
        scale: Scale,
        *,
        in_percent: bool = False,
        confidence: float | None = None,
        same: Mapping[str, str] | None = None,
    ) -> dict[tuple[int, str], FourStep]:
        """Return the answers by round and name. `same` maps a name to the spelling to use."""
        found, factor = {}, 1 if in_percent else scale.factor
        for row in (row for row in self.rows if row.question == question):
            key = row.round, (same or {}).get(row.name, row.name)
            sure = row.values.get("confidence", confidence)
            about = f"{row.where}: the answer of “{row.name}” to “{question}”"
            if key in found:
                raise InputError(f"{about} is their second in round {row.round}.")
            if sure is None:
                raise InputError(f"{about} has no confidence. Say what it was.")
            typed = {field: f"{factor * row.values[field]:.12e}" for field in _VALUES}
            try:
                reading = FourStepMethod().read({**typed, "confidence": number(100 * sure)}, scale)
                found[key] = reading.require()
            except InputError as error:
                raise InputError(f"{about} cannot be used. {error}") from None
        return found


def _column(header: str) -> tuple[str, str] | None:
    """Return the question that a header names, if any, and the field."""
    if plain(header) in _FIELDS:
        return "", _FIELDS[plain(header)]
    found = re.fullmatch(r"(.+)[\s_.:-]+([^\W_]+)\W*", header)
    if found and plain(found[2]) in _FIELDS:
        return found[1].strip(" _.:-"), _FIELDS[plain(found[2])]
    return None


def _score(cells: list[str], _: list[str]) -> int:
    return sum(plain(cell) in _KEYS or _column(cell) is not None for cell in cells)


def parse_rounds(files: Sequence[tuple[str, bytes]], round: int | None = 1) -> Rounds:
    """Read named files of answers. The round is in a column, or in a sheet's or file's name.

    A lone table that names none is taken for `round`.
    """
    tables = []
    for name, content in files:
        try:
            source = Source(content)
            sheets = source.likely_sheets(_score)
            tables += [(f"{name}, {s}", source.table(_score, s)) for s in sheets] or [
                (name, source.table(_score))
            ]
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    rows, spellings = [], dict[str, str]()
    for label, table in tables:
        named = re.findall(r"round\W?_?(\d{1,2})(?!\d)", label, re.IGNORECASE)
        usual = int(named[-1]) if named else round if len(tables) == 1 else None
        try:
            rows += [
                row._replace(
                    name=spellings.setdefault(f"name {row.name.casefold()}", row.name),
                    question=spellings.setdefault(row.question.casefold(), row.question),
                )
                for row in _rows(table, label, usual)
            ]
        except InputError as error:
            raise InputError(f"{label}: {error}") from None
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


def _rows(table: FileTable, label: str, usual_round: int | None) -> Iterator[AnswerRow]:
    if len(table.rows) * len(table.header) > MAX_CELLS:
        raise InputError(f"It has more than the limit of {MAX_CELLS:,} cells.")
    keys = {_KEYS[key]: i for i, h in enumerate(table.header) if (key := plain(h)) in _KEYS}
    columns = {i: found for i, header in enumerate(table.header) if (found := _column(header))}
    wide = all(question for question, _ in columns.values())
    if "name" not in keys or not columns or not (wide or "question" in keys):
        raise InputError(
            f"It has the columns {quoted(table.header)}. It needs “name”, and either columns like "
            "“cost_min”, “cost_best” and “cost_max”, or “question”, “min”, “best” and “max”."
        )
    if len(set(columns.values())) < len(columns):
        raise InputError("Two columns hold the same value for the same question.")
    if "round" not in keys and not usual_round:
        raise InputError(
            "Say which round it is: add a “round” column, or put “round 2” in its name."
        )
    cells = {i: _numbers(table, i, field) for i, (_, field) in columns.items()}
    for r, row in enumerate(table.rows):
        answers: dict[str, dict[str, float]] = {}
        for i, (question, field) in columns.items():
            if r in cells[i]:
                values = answers.setdefault(question or row[keys["question"]], {})
                values |= (
                    {"lowest": cells[i][r], "confidence": 0.9}
                    if field == "fifth"
                    else {field: cells[i][r]}
                )
        for key in keys.keys() - {"question"} if wide else keys:
            cell = row[keys[key]]
            if answers and not (re.fullmatch(r"[1-9]\d?", cell) if key == "round" else cell):
                raise table.refusal(keys[key], [r], f"Give the {key}.")
        for question, values in answers.items():
            yield AnswerRow(
                int(row[keys["round"]]) if "round" in keys else usual_round or 1,
                " ".join(row[keys["name"]].split()),
                " ".join(question.split()),
                values,
                f"{label}, line {table.lines[r]}",
            )


def _numbers(table: FileTable, column: int, field: str) -> dict[int, float]:
    """Return the numbers by row, leaving out empty cells."""
    filled = [r for r, cell in enumerate(table.cells(column)) if not is_missing(cell)]
    if field != "confidence":
        return dict(zip(filled, table.only(filled).numbers(column), strict=True))
    found = {}
    for r in filled:
        try:
            share = parse_percent(table.rows[r][column])
        except InputError as error:
            raise table.refusal(column, [r], str(error)) from None
        # Nobody is 1% sure, so such a confidence is a proportion, as a percent cell holds it.
        found[r] = round(100 * share, 12) if share <= 0.01 else share
    return found
