"""A file's raw rows, and the choice of a header among them."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import median_low

from elicitation_core.errors import InputError
from elicitation_core.files.tables.table import (
    MAX_CELLS,
    MAX_ROWS,
    TITLE_ROWS,
    FileTable,
    check_size,
    has_number,
    is_missing,
)

# Each different value takes about 100 bytes to hold, however short it is.
MAX_DISTINCT = 8_000_000
NO_HEADER = 0
# How many of a row's filled cells are headers that a reader knows.
HeaderScore = Callable[[list[str]], int]


@dataclass(frozen=True, eq=False)
class Grid:
    """A file's non-empty rows, with their line numbers in `lines`.

    A file that `has_names` for its columns has them on line 0, and needs no header to be chosen.
    `starts_quoted` says whether a text file's rows begin with a quotation mark.
    `elsewhere` holds the early rows of a workbook's other sheets.
    """

    rows: list[list[str]]
    lines: list[int]
    separator: str = ""
    has_names: bool = False
    starts_quoted: bool = False
    elsewhere: Sequence[list[str]] = ()

    @classmethod
    def of(
        cls,
        numbered: Iterable[tuple[int, Iterable[str]]],
    ) -> "Grid":
        """Build a grid from (line number, cells) pairs, stripping cells and dropping empty rows."""
        rows, lines, distinct, size = list[list[str]](), list[int](), dict[str, str](), 0
        for line, raw in numbered:
            # Equal cells share one string, since most columns repeat a few values.
            stripped = list(map(str.strip, raw))
            if any(stripped):
                rows.append(list(map(distinct.setdefault, stripped, stripped)))
                lines.append(line)
                size += len(stripped)
                if size > MAX_CELLS or len(rows) > MAX_ROWS:
                    check_size(len(rows) - TITLE_ROWS, size)
            if len(distinct) > MAX_DISTINCT:
                raise InputError(
                    f"The file has more than the limit of {MAX_DISTINCT:,} different values. "
                    "Remove the columns that are not needed."
                )
        return cls(rows, lines)

    def likely_header(self, score: HeaderScore) -> int:
        """Return the line number of the likeliest header above the data, or `NO_HEADER`."""
        filled = (list(filter(None, row)) for row in self.rows[:TITLE_ROWS])
        early = {line: row for line, row in zip(self.lines, filled, strict=False) if len(row) > 1}
        data = [line for line, row in early.items() if has_number(row) and row[0][0] != "#"]
        width = median_low([len(early[line]) for line in data] or [0])
        # A title can hold a number, such as a date, but has far more words than a row of data.
        words = {line: _count_words(early[line]) for line in data}
        usual_words = median_low(words.values() or [0])
        full = (line for line in data if len(early[line]) >= width)
        first = next((n for n in full if words[n] - usual_words <= len(early[n]) / 2), None)
        # A header may hold a number, but must then look more like one than any row of data.
        usual = max((score(early[line]) for line in data if line > (first or 0)), default=0)
        ranks = {
            line: (score(row), row[0][0] != "#", len(row), -line)
            for line, row in early.items()
            if (first is None or line <= first) and (not has_number(row) or score(row) > usual + 1)
        }
        return max(ranks, key=ranks.__getitem__, default=NO_HEADER)

    def header_score(self, score: HeaderScore) -> int:
        """Return the score of the likeliest header, or 0 if there is no header."""
        line = self.likely_header(score)
        return line and score(list(filter(None, self.rows[self.lines.index(line)])))

    def table(self, line: int) -> FileTable:
        """Return the table whose header is on this line, leaving out any repeats of the header.

        With `NO_HEADER`, the table starts after any titles.
        """
        if self.has_names or line != NO_HEADER:
            line = 0 if self.has_names else line
            if line not in self.lines:
                raise InputError(f"Line {line} is empty, so it cannot be the header.")
            start = self.lines.index(line) + 1
            above, written = self.rows[: start - 1], self.rows[start - 1]
        else:
            data = (i for i, r in enumerate(self.rows) if has_number(r) and len(r) > 1)
            start = next(data, 0)
            above, written = self.rows[:start], [""] * max(map(len, self.rows[start:]))
        kept = [i for i in range(start, len(self.rows)) if self.rows[i] != written]
        rows, lines = [self.rows[i] for i in kept], [self.lines[i] for i in kept]
        restarts = {self.lines[b] for a, b in pairwise(kept) if b > a + 1}
        if self.separator == " ":
            above = [[" ".join(" ".join(row).split())] for row in above]
        if self._has_row_names(written, rows):
            written = ["", *written]
        width = len(written)
        check_size(len(rows), len(rows) * width)
        for i in [i for i, row in enumerate(rows) if len(row) != width]:
            # Spaces cannot mark an empty cell, so any value could be the odd one.
            if has_number(rows[i]) if self.separator == " " else any(rows[i][width:]):
                raise InputError(
                    f"Line {lines[i]} has {len(rows[i])} cells, but the header has {width}. Check "
                    "which line is the header, and put quotation marks around any value that "
                    f"holds “{self.separator}”."
                )
            rows[i] = (rows[i] + [""] * width)[:width]
        over = above[-1] if above and line != NO_HEADER else []
        names = _unique_names(written, over)
        return FileTable(
            names, rows, lines, self.separator, above, written, restarts, self.elsewhere
        )

    def _has_row_names(self, header: list[str], rows: list[list[str]]) -> bool:
        """Return whether R's `write.table` wrote this, which gives its first column no header."""
        if not rows or any(len(row) != len(header) + 1 for row in rows):
            return False
        names = [row[0] for row in rows]
        is_serial = names == [str(n + 1) for n in range(len(rows))]
        are_names = self.starts_quoted and len(set(names)) == len(rows)
        return any(row[-1] for row in rows) and (is_serial or are_names)


def _count_words(row: list[str]) -> int:
    return sum(not (has_number([cell]) or is_missing(cell)) for cell in row)


def _spanning(left: str, cell: str) -> str:
    return cell or left


def _unique_names(written: list[str], over: list[str]) -> list[str]:
    """Return a unique name for each column.

    A blank or repeated header takes the label `over` it.
    """
    over = (over + [""] * len(written))[: len(written)] if sum(map(bool, over)) > 1 else []
    spans = [*accumulate(over, _spanning)]
    uses = Counter(written)
    names = list(written)
    for i, name in enumerate(written):
        if over and not name:
            names[i] = over[i]
        elif over and uses[name] > 1:
            names[i] = f"{name} ({spans[i]})"
    uses = Counter(names)
    for i, name in enumerate(names):
        if not name:
            names[i] = f"Column {i + 1}"
        elif uses[name] > 1:
            names[i] = f"{name} (column {i + 1})"
    return names
