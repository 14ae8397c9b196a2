"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice

from python_calamine import CalamineError, CalamineWorkbook

from elicitation_core.errors import InputError
from elicitation_core.files.tables.table import (
    MAX_ROWS,
    TITLE_ROWS,
    HeaderScore,
    Table,
    best_header,
    cell_text,
    check_size,
    tabulate,
)

MAX_UNPACKED_MEGABYTES = 300
ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c [^>]*?r=["']([A-Z]+)(\d+)["'][^>/]*>""")


@contextmanager
def _readable() -> Iterator[None]:
    try:
        yield
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError):
        raise InputError(
            "This cannot be read as an Excel workbook. If it has a password or is damaged, save "
            "it again as .xlsx or CSV, with no password."
        ) from None


def _check_packed(content: bytes) -> None:
    """The reader makes room for every cell up to the furthest, so measure that first."""
    with zipfile.ZipFile(io.BytesIO(content)) as packed:
        if sum(part.file_size for part in packed.infolist()) > MAX_UNPACKED_MEGABYTES * 2**20:
            raise InputError(
                f"The file unpacks to more than {MAX_UNPACKED_MEGABYTES} MB, the limit."
            )
        if "xl/workbook.xml" not in packed.namelist():
            raise InputError("This is not a CSV, Excel or SAS transport file. Save it as one.")
        for part in packed.infolist():
            columns, last = set[bytes](), 0
            xml = packed.read(part)
            for cell in _FILLED_CELL.finditer(xml):
                columns.add(cell[1])
                last = max(last, int(cell[2][:12]))
            width = max(map(_column_number, columns), default=0)
            check_size(max(min(last, MAX_ROWS), last - TITLE_ROWS), width)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**i for i, letter in enumerate(reversed(letters[:6])))


class Workbook:
    def __init__(self, content: bytes) -> None:
        with _readable():
            if content.startswith(ZIP):
                _check_packed(content)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        self.sheets = list(self._book.sheet_names)

    def rows(self, sheet: str) -> Iterator[list[str]]:
        with _readable():
            found = self._book.get_sheet_by_name(sheet, load_merged_cells=False)
        return (
            [cell_text(cell) for cell in row] for row in (found.iter_rows() if found.end else ())
        )

    def header(self, sheet: str, score: HeaderScore) -> tuple[int, int, int]:
        return best_header(list(islice(self.rows(sheet), TITLE_ROWS)), score)

    def table(self, sheet: str, score: HeaderScore) -> Table:
        rows = self.rows(sheet)
        early = list(islice(rows, TITLE_ROWS))
        _, filled, place = best_header(early, score)
        if not filled:
            raise InputError(f"The sheet “{sheet}” has nothing in its first {TITLE_ROWS} rows.")
        return tabulate(enumerate(chain(early, rows), 1), -place)
