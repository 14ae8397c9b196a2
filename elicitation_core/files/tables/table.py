"""A table of text cells, whatever kind of file it came from."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from elicitation_core.errors import InputError
from elicitation_core.numbers import SPELLINGS, listed, respelled, tidy

MAX_ROWS = 500_000
MAX_CELLS = 25_000_000
# Each different value takes about 100 bytes to hold, however short it is.
MAX_DISTINCT = 8_000_000
TITLE_ROWS = 50
_MISSING = {"", ".", "-", "na", "n/a", "#n/a", "nan", "null", "missing"}

# How much a row looks like the header, from its filled cells and those of the next filled row.
HeaderScore = Callable[[list[str], list[str]], int]


def plain(text: str) -> str:
    """A header or code with case, spacing and punctuation taken out."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def is_missing(cell: str) -> bool:
    return cell.casefold() in _MISSING


def quoted(items: Iterable[str], most: int = 12) -> str:
    shown = [f"“{item[:40]}”" for item in items if item]
    return listed(shown if len(shown) <= most else [*shown[:most], f"{len(shown) - most:,} more"])


@dataclass(frozen=True, eq=False)
class FileTable:
    """A table as it was read from a file.

    `lines` holds each row's line number in the file, and `above` the rows before the header.
    """

    header: list[str]
    rows: list[list[str]]
    lines: list[int]
    separator: str
    above: list[list[str]]

    def only(self, rows: Sequence[int]) -> "FileTable":
        return replace(self, rows=[self.rows[i] for i in rows], lines=[self.lines[i] for i in rows])

    def with_no_header(self) -> "FileTable":
        """Return the table with its header as a row, for a file that turns out to have none."""
        names = [f"Column {i + 1}" for i in range(len(self.header))]
        rows, lines = [self.header, *self.rows], [len(self.above) + 1, *self.lines]
        return replace(self, header=names, rows=rows, lines=lines)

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
        cells = self.cells(column)
        # Most columns hold nothing but plain decimals, and need no closer look.
        if self.separator != ";" and not re.search(r"[^0-9.eE+-]", "".join(cells)):
            with suppress(ValueError):
                return list(map(float, cells))
        cells = list(map(tidy, cells))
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


def best_header(rows: Sequence[Sequence[str]], score: HeaderScore) -> tuple[int, int, int]:
    """The highest score among the rows, that row's number of filled cells, and its place.

    The place is negated, so that of two results the greater is the better.
    """
    best, below = (0, 0, 0), list[str]()
    for number, row in reversed(list(enumerate(rows))):
        if cells := [cell.strip() for cell in row if cell.strip()]:
            best, below = max(best, (score(cells, below), len(cells), -number)), cells
    return best


def tabulate(
    numbered: Iterable[tuple[int, Sequence[str]]], place: int, separator: str = ""
) -> FileTable:
    """The rows under the one at `place`, without empty rows and repeats of the header."""
    source = iter(numbered)
    *above, header = ([cell.strip() for cell in row] for _, row in islice(source, place + 1))
    rows, lines, distinct = list[list[str]](), [], dict[str, str]()
    for line, raw in source:
        # Equal cells share one string, since most columns repeat a few values.
        stripped = list(map(str.strip, raw))
        cells = list(map(distinct.setdefault, stripped, stripped))
        if len(distinct) > MAX_DISTINCT:
            raise InputError(
                f"The file has more than the limit of {MAX_DISTINCT:,} different values. Remove "
                "the columns that are not needed."
            )
        if not any(cells) or cells == header:
            continue
        if len(cells) != len(header):
            if any(cells[len(header) :]):
                raise InputError(
                    f"Line {line} has {len(cells)} cells, but the header has {len(header)}. Put "
                    f"quotation marks around any value that holds “{separator}”."
                )
            cells = cells[: len(header)] + [""] * (len(header) - len(cells))
        rows.append(cells)
        lines.append(line)
        check_size(len(rows), len(header))
    return FileTable(header, rows, lines, separator, above)


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(too_many_rows())
    if rows * columns > MAX_CELLS:
        raise InputError(too_many_cells())


def too_many_rows() -> str:
    return f"The file has more than the limit of {MAX_ROWS:,} rows."


def too_many_cells() -> str:
    return (
        f"The file has more than the limit of {MAX_CELLS:,} cells. Remove the columns that are "
        "not needed, and any stray cell far from the rest."
    )


def cell_text(value: object) -> str:
    """A typed cell as a CSV file would hold it."""
    if isinstance(value, float):
        return "" if value != value else f"{value:.15g}"
    return "" if value is None else str(value)
