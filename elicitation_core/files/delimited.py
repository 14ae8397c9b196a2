"""Delimited text as people save it: any usual separator, a title above, gaps between rows."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path

import charset_normalizer

from elicitation_core.errors import InputError
from elicitation_core.numbers import SPELLINGS, respelled, tidy

MAX_MEGABYTES = 50
MAX_ROWS = 500_000
_SEPARATORS = ",;\t|"
_TITLE_ROWS = 50
# Left to choose among every code page, the detector mistakes short Western files for others.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]

# How much a row looks like the header, from its filled cells and those of the next filled row.
HeaderScore = Callable[[list[str], list[str]], int]


def plain(text: str) -> str:
    """A header or code with case, spacing and punctuation taken out."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


@dataclass(frozen=True)
class Table:
    """Text cells under a header. `lines` holds each row's line number in the file."""

    header: list[str]
    rows: list[list[str]]
    lines: list[int]
    separator: str

    def where(self, column: int, value: str) -> "Table":
        kept = [i for i, row in enumerate(self.rows) if row[column] == value]
        rows, lines = [self.rows[i] for i in kept], [self.lines[i] for i in kept]
        return Table(self.header, rows, lines, self.separator)

    def cells(self, column: int) -> list[str]:
        return [row[column] for row in self.rows]

    def refusal(self, column: int, rows: list[int], problem: str) -> InputError:
        """An error that names the first few offending lines and what they hold."""
        shown = ", ".join(
            f"line {self.lines[i]} "
            + (f"has “{self.rows[i][column][:40]}”" if self.rows[i][column] else "is empty")
            for i in rows[:5]
        )
        more = f", and {len(rows) - 5:,} more lines are affected" if len(rows) > 5 else ""
        return InputError(f"In column “{self.header[column]}”, {shown}{more}. {problem}")

    def numbers(self, column: int) -> list[float]:
        """A column as numbers, under whichever decimal mark all of its cells agree on."""
        cells = list(map(tidy, self.cells(column)))
        distinct = set(cells)
        misfits = {
            mark: {cell for cell in distinct if not spelling.fullmatch(cell)}
            for mark, spelling in SPELLINGS.items()
        }
        if all(misfits.values()):
            fewest = min(misfits.values(), key=len)
            rows = [i for i, cell in enumerate(cells) if cell in fewest]
            raise self.refusal(column, rows, "Put a number there, or remove the row.")
        if not any(misfits.values()):
            # A point is the usual decimal mark, except where semicolons stand in for commas.
            doubtful = {".", ","} if self.separator == ";" else {","}
            if rows := [i for i, cell in enumerate(cells) if doubtful & set(cell)]:
                raise self.refusal(
                    column,
                    rows,
                    "That could be decimals or thousands. Save the file without thousands "
                    "separators, or with another number of decimals.",
                )
        mark = "," if misfits["."] else "."
        values = {cell: float(respelled(cell, mark)) for cell in distinct}
        return [values[cell] for cell in cells]


def read_file(path: str | PathLike[str]) -> bytes:
    """A file's content, or just enough of it to show that it is too large."""
    try:
        with Path(path).open("rb") as file:
            return file.read(MAX_MEGABYTES * 2**20 + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def read_table(content: bytes, score: HeaderScore) -> Table:
    """Read a table. Its header is the early row with the highest score."""
    if len(content) > MAX_MEGABYTES * 2**20:
        raise InputError(f"The file is larger than the limit of {MAX_MEGABYTES} MB.")
    decoded = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise InputError("This is not a CSV file. In Excel, use Save As and choose “CSV UTF-8”.")
    if not text.strip():
        raise InputError("The file is empty.")
    try:
        return _parse(text, *_find_header(text, score))
    except csv.Error as error:
        raise InputError(
            f"The file cannot be read as CSV ({error}). Look for an unclosed quotation mark."
        ) from None


def _find_header(text: str, score: HeaderScore) -> tuple[str, int]:
    lines = list(islice(io.StringIO(text, newline=""), _TITLE_ROWS))
    scores = {}
    for separator in _SEPARATORS:
        below: list[str] = []
        for number, line in reversed(list(enumerate(lines))):
            row = next(csv.reader([line], delimiter=separator), [])
            cells = [cell.strip() for cell in row if cell.strip()]
            scores[separator, number] = score(cells, below) if cells else 0, len(cells), -number
            below = cells or below
    return max(scores, key=scores.__getitem__)


def _parse(text: str, separator: str, skipped: int) -> Table:
    source = islice(io.StringIO(text, newline=""), skipped, None)
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    header = [cell.strip() for cell in next(reader)]
    rows, lines = [], []
    for raw in reader:
        cells = [cell.strip() for cell in raw]
        if not any(cells) or cells == header:
            continue
        if any(cells[len(header) :]):
            raise InputError(
                f"Line {skipped + reader.line_num} has {len(cells)} cells, but the header has "
                f"{len(header)}. Put quotation marks around any value that holds “{separator}”."
            )
        rows.append(cells + [""] * (len(header) - len(cells)))
        lines.append(skipped + reader.line_num)
        if len(rows) > MAX_ROWS:
            raise InputError(f"The file has more than the limit of {MAX_ROWS:,} rows.")
    return Table(header, rows, lines, separator)
