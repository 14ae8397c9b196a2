"""A table of text cells, whatever kind of file it came from."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

from elicitation_core.errors import Answers, InputError
from elicitation_core.numbers import LARGEST, SPELLINGS, listed, respelled, tidy

MAX_ROWS = 500_000
MAX_CELLS = 25_000_000
TITLE_ROWS = 50
_MISSING = {"", ".", "-", "na", "n/a", "#n/a", "nan", "null", "missing"}
MAX_LEVELS = 100
# A number, a date or a range, with any currency, percent sign or bracketed count.
_NUMERIC = re.compile(r"[-+−]?[£$€]? ?[.,]?\d[-+−–\d\s.,·'’:/%£$€()eE]*")

# A header; False for no such column; None to have it recognised.
ChosenColumn = str | Literal[False] | None


def plain(text: str) -> str:
    """Return the text in lower case, without spaces or punctuation, for matching."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def bare(header: str) -> str:
    """Return a header as `plain` does, without any bracketed remark: "Time (days)" is "time"."""
    return plain(re.sub(r"(?s)[(\[].*", "", unicodedata.normalize("NFKC", header)))


def code(cell: object) -> str:
    """Normalise a coded value for matching: lower case, with whole numbers written plainly.

    >>> code("Dead."), code("1.0"), code("0E+00"), code("6,5E+01")
    ('dead', '1', '0', '65')
    """
    text = unicodedata.normalize("NFKC", str(cell)).casefold().strip()
    if re.fullmatch(r"-?\d+([.,]\d*)?e\+\d{1,3}", text, re.A):
        value = float(text.replace(",", "."))
        if value.is_integer() and abs(value) <= LARGEST:
            return str(int(value))
    return re.sub(r"(?<=\d)[.,]0*(e0+)?$|(?<=.)\.$", "", text)


def has_number(cells: Iterable[str]) -> bool:
    """Return whether any of the cells looks like a number, a date or a range."""
    return any(map(_NUMERIC.fullmatch, cells))


def ungrouped(cell: str) -> str:
    """Remove the thousands separators from a cell that is known to be a whole number."""
    return cell.replace(",", "") if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", cell) else cell


def several(value: object) -> list[Any]:
    """Return a list, tuple or set as a list, and any other value as a list of one."""
    return list(value) if isinstance(value, list | tuple | set) else [value]


def is_missing(cell: str) -> bool:
    """Return whether a cell is blank or a usual mark for a missing value, such as "NA"."""
    return cell.casefold() in _MISSING


def quoted(items: Iterable[str], most: int = 12) -> str:
    """Join the items in quotation marks, as “a” and “b”, counting any beyond the first `most`."""
    shown = [f"“{item[:40]}”" for item in items if item]
    return listed(shown if len(shown) <= most else [*shown[:most], f"{len(shown) - most:,} more"])


def either(values: Iterable[object]) -> str:
    """Join the values in quotation marks as alternatives: “a” or “b”."""
    return quoted(str(value) or "(empty)" for value in values).replace("” and “", "” or “")


@dataclass(frozen=True, eq=False)
class FileTable:
    """A table as it was read from a file.

    `lines` holds each row's line number in the file, and `above` the rows before the header.
    `header` has a different name for each column, and `written` the header as the file has it.
    `restarts` holds the rows before which the header comes again, by their lines, and `elsewhere`
    the early rows of a workbook's other sheets.
    """

    header: list[str]
    rows: list[list[str]]
    lines: list[int]
    separator: str
    above: list[list[str]]
    written: list[str]
    restarts: Collection[int] = ()
    elsewhere: Sequence[list[str]] = ()

    def only(self, rows: Sequence[int]) -> "FileTable":
        """Return a table of the rows at these indices, in this order."""
        return replace(self, rows=[self.rows[i] for i in rows], lines=[self.lines[i] for i in rows])

    def with_numbers(self) -> "FileTable":
        """Return the table without rows that hold no number, such as units and footnotes."""
        return self.only([i for i, row in enumerate(self.rows) if has_number(row)])

    def where(self, header: str, values: Collection[object]) -> "FileTable":
        """Return a table of the rows with one of `values` in a column, and refuse if none has."""
        cells, wanted = self.cells(self.column(header)), set(map(code, values))
        if not (matching := {cell for cell in set(cells) if code(cell) in wanted}):
            raise InputError(
                f"None of the remaining rows has {either(values)} in column “{header}”."
            )
        return self.only([i for i, cell in enumerate(cells) if cell in matching])

    def column(self, header: str) -> int:
        """Return the index of the column with this header, matching loosely if none is exact."""
        if header in self.header:
            return self.header.index(header)
        found = [i for i, name in enumerate(self.written) if name and plain(name) == plain(header)]
        if not found:
            raise InputError(f"There is no column “{header}”. The file has {quoted(self.header)}.")
        if len({tuple(self.cells(i)) for i in found}) > 1:
            names = quoted(self.header[i] for i in found)
            raise InputError(f"Several columns are called “{header}”. Choose among {names}.")
        return found[0]

    def like(self, pattern: str) -> list[int]:
        """Return the indices of the columns whose `bare` header matches a regular expression."""
        return [i for i, name in enumerate(self.header) if re.fullmatch(pattern, bare(name))]

    def levels(self, column: int) -> list[str]:
        """Return a column's distinct values in order, or none if there are over `MAX_LEVELS`."""
        values = set(self.cells(column))
        return sorted(values, key=lambda v: (len(v), v)) if len(values) <= MAX_LEVELS else []

    def filters(self, columns: Iterable[int]) -> Answers:
        """Return answers for an `UndecidedError`, each keeping the rows with one column value."""
        return {
            f"Keep the rows where “{self.header[i]}” is “{v}”": {"where": {self.header[i]: [v]}}
            for i in columns
            for v in self.levels(i)
        }

    def separating(self, keys: Sequence[int], used: Collection[int]) -> list[int]:
        """Return the columns, not among `used`, that best tell apart rows with equal `keys`."""
        rows = list(zip(*map(self.cells, keys), strict=True))
        others = [i for i in range(len(self.header)) if i not in used and self.levels(i)]
        sizes = {i: len(set(zip(rows, self.cells(i), strict=True))) for i in others}
        return [i for i in others if sizes[i] == max(sizes.values()) > len(set(rows))]

    def edited(self, change: Callable[[str], str]) -> "FileTable":
        """Return a copy of the table with `change` applied to every cell below the header."""
        return replace(self, rows=[list(map(change, row)) for row in self.rows])

    def cells(self, column: int) -> list[str]:
        """Return the cells of the column at this index."""
        return [row[column] for row in self.rows]

    def refusal(self, column: int, rows: list[int], problem: str) -> InputError:
        """Return an `InputError` that names the first few offending lines and what they hold."""
        shown = ", ".join(
            f"line {self.lines[i]} "
            + (f"has “{self.rows[i][column][:40]}”" if self.rows[i][column] else "is empty")
            for i in rows[:5]
        )
        more = f", and {len(rows) - 5:,} more lines are affected" if len(rows) > 5 else ""
        return InputError(f"In column “{self.header[column]}”, {shown}{more}. {problem}")

    def numbers(self, column: int) -> list[float]:
        """Parse a column as numbers, with whichever decimal mark all of its cells agree on."""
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
                    "It is not clear whether the comma or point there marks decimals or "
                    "thousands. If it marks thousands, save the file without thousands "
                    "separators. If it marks decimals, give every value in the column a fourth "
                    "decimal place, since exactly three digits could be read as thousands.",
                )
        mark = "," if misfits["."] else "."
        values = {cell: float(respelled(cell, mark)) for cell in distinct}
        return [values[cell] for cell in cells]


def check_size(rows: int, cells: int) -> None:
    """Raise `InputError` if a table has more rows or cells than the limits allow."""
    if rows > MAX_ROWS:
        raise InputError(too_many_rows())
    if cells > MAX_CELLS:
        raise InputError(too_many_cells())


def too_many_rows() -> str:
    """Return the message for a file that has too many rows."""
    return f"The file has more than the limit of {MAX_ROWS:,} rows."


def too_many_cells() -> str:
    """Return the message for a file that has too many cells."""
    return (
        f"The file has more than the limit of {MAX_CELLS:,} cells. Remove the columns that are "
        "not needed, and any stray cell far from the rest."
    )
