"""Writes sheets of plain values. A text cell is always text, whatever it starts with."""

import io
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import xlsxwriter
from xlsxwriter.utility import quote_sheetname, xl_range_abs

SheetRow = Sequence[object]


class DefinedNames:
    """Names a workbook's cells, for macros and screen readers."""

    def __init__(self, book: Any) -> None:
        self._book, self._taken = book, set[str]()

    def add(
        self, words: str, sheet: str, row: int, column: int, height: int = 1, width: int = 1
    ) -> None:
        """Name a cell or a block after two or more words, adding a number if the name is taken."""
        stem = re.sub(r"[^a-z0-9]+", "_", words.lower())
        name, repeats = stem, 1
        while name in self._taken:
            repeats += 1
            name = f"{stem}_{repeats}"
        self._taken.add(name)
        cells = xl_range_abs(row, column, row + height - 1, column + width - 1)
        self._book.define_name(name, f"={quote_sheetname(sheet)}!{cells}")


def as_written(text: str) -> str:
    """Return text as a cell will hold it, with a space added if it looks like markup."""
    # XlsxWriter would take this for its own rich text, and write it as XML.
    is_markup = text.startswith("<r>") and text.endswith("</r>")
    return f"{text} " if is_markup else text


def write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    """Write a cell as plain text, even if it looks like a formula or markup."""
    sheet.write_string(row, column, as_written(text), style)


def workbook(sheets: Mapping[str, Iterable[SheetRow]]) -> bytes:
    """Return an Excel file with these sheets of rows, each of which starts with its header.

    Each sheet's cells have a defined name, such as table_results for the sheet "Results".
    """
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        bold, names = book.add_format({"bold": True}), DefinedNames(book)
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            height = width = 1
            for r, row in enumerate(rows):
                height, width = r + 1, max(width, len(row))
                for c, cell in enumerate(row):
                    if isinstance(cell, str):
                        write_text(sheet, r, c, cell, None if r else bold)
                    elif cell is not None:
                        sheet.write_number(r, c, cell, None if r else bold)
                if r == 0:
                    sheet.set_column(0, len(row) - 1, 18)
            names.add(f"table {name}", name, 0, 0, height, width)
    return content.getvalue()
