"""The reader for samples of hazard ratios, as from a Bayesian network meta-analysis."""

import re
from itertools import takewhile

from elicitation_core.errors import InputError
from elicitation_core.files.tables import Source
from elicitation_core.files.tables.grid import NO_HEADER, Grid
from elicitation_core.files.tables.table import FileTable, has_number, is_missing

MAX_MEGABYTES = 20
_NOT_FINITE = re.compile(r"-?inf(inity)?|#\S+[!?]", re.IGNORECASE)


def sample_tables(content: bytes) -> dict[str, FileTable]:
    """Return each column that could hold samples, by its name, as a table of that column alone.

    A workbook's columns are named by their sheet too, if it has several sheets.
    """
    source, found = Source(content), {}
    sheets = [sheet for sheet in source.sheets if source.top(sheet).rows] or source.sheets or [""]
    for sheet in sheets:
        grid = source.grid(sheet)
        if grid.separator == "," and _is_split_at_decimal_commas(grid):
            grid = source.grid(sheet, separator="\t")
        table = _table(grid)
        for column, name in enumerate(table.header):
            cells = table.cells(column)
            # Columns of whole numbers count the rows, chains or iterations.
            if has_number(cells) and not all(cell.isdigit() for cell in cells if cell):
                rows = [[cell] for cell in cells]
                alone = FileTable([name], rows, table.lines, table.separator, [], [name])
                found[f"{sheet}: {name}" if len(sheets) > 1 else name] = alone
    if not found:
        raise InputError("The file has no column of numbers. Give one sample in each row.")
    return found


def _is_split_at_decimal_commas(grid: Grid) -> bool:
    """Return whether the rows are whole numbers, as when a lone column has decimal commas."""
    rows = filter(has_number, grid.rows)
    return all(re.fullmatch(r"[-−]?\d+(,\d+([eE][-+]?\d+)?)?", ",".join(row)) for row in rows)


def _is_words(row: list[str]) -> bool:
    """Return whether a row is a title, header or footnote, and not a sample that is unreadable."""
    cells = [cell for cell in row if not is_missing(cell) and not _NOT_FINITE.fullmatch(cell)]
    return not has_number(cells) and any(map(str.isalpha, "".join(cells)))


def _table(grid: Grid) -> FileTable:
    """Return the rows of samples under their header, if there is one, without any footnotes."""
    header = grid.likely_header(lambda row: 0)
    if header == NO_HEADER:
        # A lone column's header is the last row of words above its numbers.
        titles = len(list(takewhile(_is_words, grid.rows)))
        header = grid.lines[titles - 1] if titles else NO_HEADER
    table = grid.table(header)
    footnotes = len(list(takewhile(_is_words, reversed(table.rows))))
    return table.only(range(len(table.rows) - footnotes))


def samples_in(column: FileTable) -> list[float]:
    """Return the numbers in a column from `sample_tables`, ignoring empty cells at its end."""
    filled = [row for row, cell in enumerate(column.cells(0)) if cell]
    return column.only(range(filled[-1] + 1)).numbers(0)
