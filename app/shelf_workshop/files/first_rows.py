"""The start of a file, laid out so that the user can see how it was read."""

from elicitation_core.files.tables.grid import NO_HEADER, Grid

SHOWN_ROWS, SHOWN_COLUMNS = 4, 60


def short(cell: str, length: int = 40) -> str:
    """Return a cell on one line, cut short if it is long."""
    cell = " ".join(cell.split())
    return cell if len(cell) <= length else f"{cell[:length]}…"


def first_rows(grid: Grid, header: int = NO_HEADER) -> list[list[str]]:
    """Return a table of a file's first rows with their line numbers, and the header marked."""
    has_header = grid.has_names or header != NO_HEADER
    end = (grid.lines.index(header) + 1 if has_header else 0) + SHOWN_ROWS
    filled = [i for row in grid.rows[:end] for i, cell in enumerate(row) if cell]
    width = min(SHOWN_COLUMNS, max(filled) + 1)
    rows = [["Line", *(f"Column {n + 1}" for n in range(width))]]
    for line, row in zip(grid.lines[:end], grid.rows, strict=False):
        number = str(line) if line > 0 else ""
        cells = (row + [""] * width)[:width]
        rows.append(["Header" if has_header and line == header else number, *map(short, cells)])
    return rows
