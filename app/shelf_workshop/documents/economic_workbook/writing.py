"""Writes the laid-out sheets as an Excel file.

XlsxWriter writes everything but the long tables. It takes ten microseconds over a cell, so their
rows come from `table_xml`, and are put into its file afterwards.
"""

import io
import math
import re
import zipfile
from collections.abc import Callable, Mapping, Sequence
from typing import IO, Any

import xlsxwriter
from xlsxwriter.utility import xl_range

from elicitation_core.arrays import rounded
from shelf_workshop.documents.economic_workbook import table_xml
from shelf_workshop.documents.economic_workbook.sheets import CellContent, SheetLayout
from shelf_workshop.documents.writers.excel import write_text

_INPUT = {"bg_color": "#FFF4CC", "font_color": "#0B3D91", "border": 1, "border_color": "#BBBBBB"}
_TOP = {"valign": "top"}
STYLES: dict[str, dict[str, object]] = {
    "title": {"bold": True, "font_size": 14},
    "section": {"bold": True, "font_size": 12, "font_color": "#0B5C9E"},
    "head": {"bold": True, "bg_color": "#E9F2FA", "text_wrap": True, "align": "center", **_TOP},
    "label": {"bold": True, "text_wrap": True, **_TOP},
    "prose": {"text_wrap": True, "align": "left", **_TOP},
    "right": {"align": "right"},
    "input": _INPUT | _TOP,
    # As text, so that choosing a model called “=1” or “2024” enters just that.
    "choice": _INPUT | _TOP | {"num_format": "@", "text_wrap": True},
    "rate": _INPUT | {"num_format": "0.0#%"},
    "result": {"num_format": "0.0000", "align": "right", **_TOP},
    "share": {"num_format": "0.0%", **_TOP},
    # Text beside numbers. It is not wrapped, since a row's height would not follow its changes.
    "remark": {"align": "left", "indent": 1, **_TOP},
    "fixed": {"num_format": "0.000000"},
}
_LINE_POINTS = 15
_FURTHER_COLUMNS = 250


def _cached(value: Any) -> Any:
    """Return the value to store with a formula."""
    if isinstance(value, str):
        return str(value)
    if not math.isfinite(value):
        return table_xml.ERROR
    return float(rounded(value, table_xml.CACHED_DIGITS))


def _lines(sheet: SheetLayout, cells: dict[int, CellContent]) -> int:
    """Return how many lines a row's wrapped text needs, which Excel does not work out itself."""
    lines = 1
    for column, cell in cells.items():
        if isinstance(cell.value, str) and STYLES.get(cell.style, {}).get("text_wrap"):
            lines = max(lines, math.ceil(1.12 * len(cell.value) / sheet.width(column)))
    return lines


def _write_cells(sheet: SheetLayout, page: Any, row: int, formats: dict[str, Any]) -> None:
    cells = sheet.cells[row]
    if (lines := _lines(sheet, cells)) > 1:
        page.set_row(row, _LINE_POINTS * lines)
    for column, (value, style, formula) in cells.items():
        if formula:
            page.write_formula(row, column, formula, formats.get(style), _cached(value))
        elif isinstance(value, str):
            write_text(page, row, column, value, formats.get(style))
        elif value is None or math.isnan(value):
            page.write_blank(row, column, None, formats.get(style))
        else:
            page.write_number(row, column, value, formats.get(style))


def _write_above_table(sheet: SheetLayout, page: Any, formats: dict[str, Any]) -> None:
    page.set_landscape()
    page.fit_to_pages(1, 0)
    for column, width in enumerate(sheet.widths):
        is_last = column == len(sheet.widths) - 1
        page.set_column(column, column + _FURTHER_COLUMNS if is_last else column, width)
    for column, each in enumerate(sheet.columns):
        # This also gives the style its number, which the table's cells need.
        if each.style:
            page.set_column(column, column, sheet.width(column), formats[each.style])
    if sheet.frozen:
        page.freeze_panes(*sheet.frozen)
    else:
        page.hide_gridlines(2)
    for cell, rule in sheet.rules.items():
        page.data_validation(*cell, *cell, rule)
    for row in sorted(sheet.cells):
        _write_cells(sheet, page, row, formats)


def _without_tables(sheets: Sequence[SheetLayout]) -> tuple[io.BytesIO, dict[str, int]]:
    """Return the workbook without its tables' rows, and the number that it gave each style."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        formats = {name: book.add_format(style) for name, style in STYLES.items()}
        for sheet in sheets:
            _write_above_table(sheet, book.add_worksheet(sheet.name), formats)
        for sheet in sheets:
            for name, cells in sheet.defined.items():
                book.define_name(name, f"={cells}")
    return content, {name: each.xf_index for name, each in formats.items()}


def _write_with_table(
    sheet: SheetLayout, xml: str, styles: Mapping[str, int], out: IO[bytes]
) -> None:
    """Write a sheet's XML, with its table's rows after the rows that it has."""
    width = max(len(sheet.columns), *(max(cells) + 1 for cells in sheet.cells.values()))
    used = xl_range(0, 0, sheet.row + sheet.height, width - 1)
    xml = re.sub('<dimension ref="[^"]*"', f'<dimension ref="{used}"', xml, count=1)
    before, end, after = xml.partition("</sheetData>")
    out.write(before.encode())
    for rows in table_xml.rows(sheet, styles):
        out.write(rows.encode())
    out.write((end + after).encode())


def write(sheets: Sequence[SheetLayout], out: IO[bytes], progress: Callable[[float], None]) -> None:
    """Write the sheets as an Excel file, calling `progress` with the share that is done."""
    content, styles = _without_tables(sheets)
    tables = {f"xl/worksheets/sheet{i}.xml": s for i, s in enumerate(sheets, 1) if s.height}
    total, done = sum(sheet.height * len(sheet.columns) for sheet in sheets), 0
    # The usual level of compression takes three times as long, to save a fifth of the size.
    with (
        zipfile.ZipFile(content) as source,
        zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target,
    ):
        for name in source.namelist():
            with target.open(name, "w") as part:
                if sheet := tables.get(name):
                    _write_with_table(sheet, source.read(name).decode(), styles, part)
                    done += sheet.height * len(sheet.columns)
                    progress(done / total)
                else:
                    part.write(source.read(name))
