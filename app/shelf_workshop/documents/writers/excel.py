"""Writes sheets of plain values. A text cell is always text, whatever it starts with."""

import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import xlsxwriter

SheetRow = Sequence[object]


def write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    # XlsxWriter would take this for its own rich text, and write it as XML.
    is_markup = text.startswith("<r>") and text.endswith("</r>")
    sheet.write_string(row, column, f"{text} " if is_markup else text, style)


def workbook(sheets: Mapping[str, Iterable[SheetRow]]) -> bytes:
    """The first row of each sheet is its header."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            for r, row in enumerate(rows):
                for c, cell in enumerate(row):
                    if isinstance(cell, str):
                        write_text(sheet, r, c, cell, None if r else bold)
                    elif cell is not None:
                        sheet.write_number(r, c, cell, None if r else bold)
                if r == 0:
                    sheet.set_column(0, len(row) - 1, 18)
    return content.getvalue()
