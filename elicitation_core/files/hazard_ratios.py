"""The reader for samples of hazard ratios, as from a Bayesian network meta-analysis."""

import re

from elicitation_core.errors import InputError
from elicitation_core.files.tables import Source
from elicitation_core.files.tables.grid import NO_HEADER, Grid
from elicitation_core.files.tables.table import TITLE_ROWS, FileTable, has_number

MAX_MEGABYTES = 20
# Columns that number the samples, as R, JAGS and Stan write them.
_COUNTERS = "|chain|iter|iterations?|draw|sample|index|sim|simulation|row"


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
        counters = table.like(_COUNTERS) if any(table.written) else []
        for column, name in enumerate(table.header):
            cells = table.cells(column)
            if column not in counters and has_number(cells):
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


def _table(grid: Grid) -> FileTable:
    """Return the rows that hold numbers, under the last row of words above them, if any."""
    header = NO_HEADER
    for line, row in zip(grid.lines, grid.rows[:TITLE_ROWS], strict=False):
        if has_number(row):
            break
        header = line
    return grid.table(header).with_numbers()


def samples_in(column: FileTable) -> list[float]:
    """Return the numbers in a column from `sample_tables`, ignoring empty cells at its end."""
    filled = [row for row, cell in enumerate(column.cells(0)) if cell]
    return column.only(range(filled[-1] + 1)).numbers(0)
