"""Excel workbooks."""

from collections.abc import Iterator
from itertools import chain, islice

from elicitation_core.errors import InputError
from elicitation_core.files.tables import isolated
from elicitation_core.files.tables.table import (
    TITLE_ROWS,
    FileTable,
    HeaderScore,
    best_header,
    cell_text,
    tabulate,
)

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_UNREADABLE = (
    "This cannot be read as an Excel workbook. If it has a password or is damaged, save it again "
    "as .xlsx or CSV, with no password."
)


class Workbook:
    def __init__(self, content: bytes) -> None:
        self._sheets = isolated.read("excel", content, _UNREADABLE)
        self.sheets = list(self._sheets)

    def rows(self, sheet: str) -> Iterator[list[str]]:
        return (list(map(cell_text, row)) for row in isolated.rows(self._sheets[sheet]))

    def header(self, sheet: str, score: HeaderScore) -> tuple[int, int, int]:
        return best_header(list(islice(self.rows(sheet), TITLE_ROWS)), score)

    def table(self, sheet: str, score: HeaderScore) -> FileTable:
        rows = self.rows(sheet)
        early = list(islice(rows, TITLE_ROWS))
        _, filled, place = best_header(early, score)
        if not filled:
            raise InputError(f"The sheet “{sheet}” has nothing in its first {TITLE_ROWS} rows.")
        return tabulate(enumerate(chain(early, rows), 1), -place)
