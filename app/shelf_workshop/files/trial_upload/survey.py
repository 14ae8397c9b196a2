"""The choice of the table in a trial's file, and what its columns seem to hold."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from elicitation_core.errors import InputError
from elicitation_core.files.tables import Source
from elicitation_core.files.tables.delimited import SEPARATORS
from elicitation_core.files.tables.grid import NO_HEADER, Grid
from elicitation_core.files.tables.table import TITLE_ROWS, FileTable, code, is_missing
from elicitation_core.files.trial import columns, doubts, pairs
from elicitation_core.files.trial.columns import ColumnRole
from shelf_workshop.files.first_rows import short
from shelf_workshop.files.trial_upload.dialogue import Dialogue, Question, Rows

SHORTLIST, SHOWN_VALUES = 6, 6


def label(words: str) -> str:
    """Return a header or value as an option's label."""
    return f"“{words}”" if words else "An empty cell"


def values_in(table: FileTable, header: str) -> list[str]:
    """Return a column's values, each in one spelling, or none if there are very many."""
    spellings = {code(value): value for value in table.levels(table.column(header))}
    return [value for value in spellings.values() if not is_missing(value)]


@dataclass(frozen=True, eq=False)
class Survey:
    """A trial's table, with what is slow to find out about it."""

    table: FileTable

    @cached_property
    def values(self) -> dict[str, list[str]]:
        """Each column's values, or none if it has very many."""
        return {header: values_in(self.table, header) for header in self.table.header}

    @cached_property
    def categories(self) -> list[str]:
        """The headers of the columns that divide the rows into a few groups."""
        levels = {h: len(self.table.levels(i)) for i, h in enumerate(self.table.header)}
        return [header for header in levels if 1 < levels[header] < len(self.table.rows)]

    @cached_property
    def recognised(self) -> dict[ColumnRole, str]:
        """The header for each role that is not in doubt, or "" if the file has no such column."""
        found: dict[ColumnRole, str] = {}
        for role in ("time", "arm", "weight"):
            with suppress(InputError):
                column = columns.column_for(self.table, role)
                found[role] = "" if column is None else self.table.header[column]
        return found

    @cached_property
    def times(self) -> list[str]:
        """The header of each endpoint's time column, as far as the file makes them clear."""
        # Headers such as smoking and smoking_years also make a pair, but name no endpoint.
        events = pairs.likely_events(self.table)
        paired = self.headers(t for t, event in pairs.column_pairs(self.table) if event in events)
        return list(dict.fromkeys(filter(None, [self.recognised.get("time"), *paired])))

    @cached_property
    def likely(self) -> dict[ColumnRole, list[str]]:
        """The headers that could have each role, the likeliest first."""
        table, everything = self.table, range(len(self.table.header))
        named_arms = [i for i in everything if columns.is_like_arm(table, i)]
        arms = self.headers([*named_arms, *columns.possible_arms(table)])
        return {
            "time": self.headers(pairs.likely_times(table)),
            "event": self.headers(
                [
                    *pairs.likely_events(table),
                    *(i for i in everything if pairs.holds_codes(table, i)),
                ]
            ),
            "arm": [header for header in arms if header in self.categories],
            "weight": self.headers(columns.possible_weights(table)),
            "count": self.headers(doubts.possible_counts(table)),
        }

    @cached_property
    def endpoint_columns(self) -> list[str]:
        """The headers that are known to name each row's endpoint."""
        named = self.headers(doubts.endpoint_columns(self.table))
        return [header for header in named if self.values[header]]

    def headers(self, indices: Iterable[int]) -> list[str]:
        """Return the headers of these columns, without repeats."""
        return list(dict.fromkeys(self.table.header[i] for i in indices))

    def examples(self, headers: Iterable[str]) -> Rows:
        """Return a table of some of the values in each of these columns."""
        rows = [["Column", "Its values"]]
        for header in headers:
            column = self.table.column(header)
            values = self.values[header] or [row[column] for row in self.table.rows[:TITLE_ROWS]]
            more = ["…"] if len(values) > SHOWN_VALUES else []
            shown = [short(value, 20) for value in values[:SHOWN_VALUES]]
            rows.append([short(header), ", ".join(shown + more)])
        return rows if len(rows) > 1 else ()

    def column_question(
        self,
        topic: str,
        wording: str,
        usual: str | None,
        likely: Sequence[str] = (),
        others: Mapping[str, str] | None = None,
        used: Collection[object] = (),
        among: Sequence[str] | None = None,
        **details: Any,
    ) -> Question[str]:
        """Return a question whose answer is the header of a column that is not `used`.

        `others` holds any further answers by label, such as that there is no such column. The
        question is asked only if there is no `usual` answer.
        """
        free = [h for h in (self.table.header if among is None else among) if h not in used]
        options = {label(header): header for header in free} | dict(others or {})
        if not options:
            raise InputError(f"The file has no column left to be the {topic.lower()}.")
        first = [header for header in dict.fromkeys([usual, *likely]) if header and header in free]
        first = (first or free)[:SHORTLIST]
        return Question(
            topic,
            wording,
            options,
            [name for name, value in options.items() if value == usual][:1] or None,
            shortlist=[*map(label, first), *(others or ())],
            table=self.examples(first),
            **details,
        )


def choose_grid(dialogue: Dialogue, source: Source) -> Grid:
    """Ask for a workbook's sheet or a text file's separator, and return the rows."""
    sheet, separator = "".join(source.sheets[:1]), None
    if len(source.sheets) > 1:
        score = columns.header_score()
        likely = dialogue.remembered("sheets", None, lambda: source.likely_sheets(score))
        sheet = dialogue.ask(
            Question(
                "Sheet",
                "Which sheet holds the patients' data?",
                {label(name): name for name in source.sheets},
                [label(likely[0])] if len(likely) == 1 else None,
            )
        )
    if usual := dialogue.remembered("separator", None, source.separator):
        marks = {name: mark for mark, name in SEPARATORS.items()}
        wording = "What separates the columns?"
        separator = dialogue.ask(Question("Separator", wording, marks, [SEPARATORS[usual]]))
    return dialogue.remembered("grid", (sheet, separator), lambda: source.grid(sheet, separator))


def choose_header(dialogue: Dialogue, grid: Grid) -> int:
    """Ask which line holds the columns' names, and return its number."""
    if grid.has_names:
        return NO_HEADER
    early = islice(zip(grid.lines, grid.rows, strict=True), TITLE_ROWS)
    lines = {n: f"Line {n}: {short(', '.join(filter(None, row)))}" for n, row in early}
    lines[NO_HEADER] = "There is no header"
    usual = grid.likely_header(columns.header_score())
    return dialogue.ask(
        Question(
            "Header",
            "Which line holds the names of the columns?",
            {words: line for line, words in lines.items()},
            [lines[usual]],
        )
    )
