"""Sheets that are laid out first, and then written a row at a time in little memory."""

import math
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple
from xml.sax.saxutils import escape

import numpy as np
import xlsxwriter
from xlsxwriter.utility import quote_sheetname, xl_range_abs, xl_rowcol_to_cell
from xlsxwriter.worksheet import Worksheet

from shelf_workshop.documents.economic_workbook.formulas import (
    Column,
    Names,
    Ref,
    evaluated,
    written,
)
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
    "result": {"num_format": "0.0000", **_TOP},
    "fixed": {"num_format": "0.000000"},
}
_LINE = 15


class Cell(NamedTuple):
    value: Any
    style: str = ""
    formula: str = ""


class _Filled(NamedTuple):
    """A column. From its row `start` on it has the `formula`, if there is one."""

    cells: Column
    style: str
    formula: str = ""
    names: Names = {}
    start: int = 0


@dataclass(eq=False)
class Sheet:
    """`row` is the next free row. Columns beyond the `widths` have the last of them."""

    name: str
    widths: Sequence[float]
    row: int = 0
    frozen: tuple[int, int] = (0, 0)
    cells: dict[int, dict[int, Cell]] = field(default_factory=lambda: defaultdict(dict))
    columns: list[_Filled] = field(default_factory=list)
    defined: dict[str, str] = field(default_factory=dict)
    rules: dict[tuple[int, int], dict[str, object]] = field(default_factory=dict)

    def line(self, *values: object, style: str = "") -> None:
        for column, value in enumerate(values):
            self.put(self.row, column, value, style)
        self.row += 1

    def section(self, title: str, *notes: str) -> None:
        self.row += bool(self.row)
        self.line(title, style="section" if self.row else "title")
        for note in notes:
            self.line(note)

    def put(self, row: int, column: int, value: object, style: str = "", formula: str = "") -> Ref:
        self.cells[row][column] = Cell(value, style, formula)
        cell = xl_rowcol_to_cell(row, column, True, True)
        return Ref(f"{quote_sheetname(self.name)}!{cell}", value)

    def work(self, row: int, column: int, formula: str, names: Names, style: str = "") -> Ref:
        value = evaluated(formula, names)
        return self.put(row, column, value, style, written(formula, names, self.name))

    def range(self, row: int, column: int, values: Any) -> Ref:
        """The cells that hold these values, which run across or fill a block."""
        height, width = np.atleast_2d(values).shape
        cells = xl_range_abs(row, column, row + height - 1, column + width - 1)
        return Ref(f"{quote_sheetname(self.name)}!{cells}", np.asarray(values))

    def named(self, name: str, cells: Ref) -> Ref:
        self.defined[name] = cells.text
        return Ref(name, cells.value)

    def values(self, heading: str, values: Any, style: str = "") -> Column:
        """Add a column to the sheet's table, whose headings are in `row`."""
        self.put(self.row, len(self.columns), heading, "head")
        cells = Column(self.name, len(self.columns), self.row + 1, np.asarray(values))
        self.columns.append(_Filled(cells, style))
        self.frozen = self.row + 1, 1
        return cells

    def column(
        self, heading: str, formula: str, names: Names, style: str = "", first: Sequence[float] = ()
    ) -> Column:
        """Add a column of one formula, under any `first` values."""
        values = np.array(np.broadcast_to(evaluated(formula, names), self.height), dtype=float)
        values[: len(first)] = first
        cells = self.values(heading, values)
        self.columns[-1] = _Filled(cells, style, formula, dict(names), len(first))
        return cells

    def running_total(self, heading: str, formula: str, names: Names) -> Column:
        """Add a column that starts at zero, and adds the formula to the row above."""
        cells = self.column(heading, formula, names, first=[0])
        np.cumsum(cells.value, out=cells.value)
        self.columns[-1] = _Filled(
            cells, "", f"above+{formula}", {**names, "above": cells.before}, 1
        )
        return cells

    @property
    def height(self) -> int:
        return len(self.columns[0].cells.value) if self.columns else 0


class _SharingWorksheet(Worksheet):  # type: ignore[misc]
    """Stores a column's formula once, as Excel does when it is filled down, and leaves out the
    address of a number that follows another cell, as the format allows.

    XlsxWriter has no call for either. Without them the workbook is the same, but twice the size.
    """

    # For each cell of the row being written: what stands in the place of its formula.
    shared: dict[str, str]
    # The numbers in that row that have a cell on their left.
    following: set[str]

    def _xml_number_element(self, number: float, attributes: Any = ()) -> None:
        if attributes[0][1] in self.following:
            self.following.remove(attributes[0][1])
            attributes = attributes[1:]
        super()._xml_number_element(number, attributes)

    def _xml_formula_element(self, formula: str, result: object, attributes: Any = ()) -> None:
        if element := self.shared.pop(attributes[0][1], None):
            named = "".join(f' {key}="{value}"' for key, value in attributes)
            self.fh.write(f"<c{named}>{element}<v>{result}</v></c>")
        else:
            super()._xml_formula_element(formula, result, attributes)


def _shown(value: Any) -> Any:
    """A formula's value until it is recalculated. More digits would only make the file larger."""
    if isinstance(value, str):
        return str(value)
    return float(f"{value:.9g}") if math.isfinite(value) else "#NUM!"


def _lines(sheet: Sheet, cells: dict[int, Cell]) -> int:
    """How many lines a row's wrapped text needs, which Excel does not work out on opening."""
    return max(
        math.ceil(1.12 * len(cell.value) / sheet.widths[min(column, len(sheet.widths) - 1)])
        if isinstance(cell.value, str) and STYLES.get(cell.style, {}).get("text_wrap")
        else 1
        for column, cell in cells.items()
    )


def _write_cells(sheet: Sheet, page: Any, row: int, formats: dict[str, Any]) -> None:
    cells = sheet.cells[row]
    if (lines := _lines(sheet, cells)) > 1:
        page.set_row(row, _LINE * lines)
    for column, (value, style, formula) in cells.items():
        if formula:
            page.write_formula(row, column, formula, formats.get(style), _shown(value))
        elif isinstance(value, str):
            write_text(page, row, column, value, formats.get(style))
        elif value is None or math.isnan(value):
            page.write_blank(row, column, None, formats.get(style))
        else:
            page.write_number(row, column, value, formats.get(style))


def _column_writer(sheet: Sheet, page: Any, filled: _Filled, style: Any) -> Callable[[int], None]:
    column, top, values = filled.cells.column, filled.cells.top, filled.cells.value
    first = written(filled.formula, filled.names, sheet.name, filled.start)
    letters = xl_rowcol_to_cell(0, column)[:-1]
    span = f"{letters}{top + filled.start + 1}:{letters}{top + len(values)}"
    opening = f'<f t="shared" ref="{span}" si="{column}">{escape(first)}</f>'
    following = f'<f t="shared" si="{column}"/>'

    left = sheet.columns[column - 1].cells.value

    def write(i: int) -> None:
        value = values[i]
        if filled.formula and i >= filled.start:
            page.shared[f"{letters}{top + i + 1}"] = opening if i == filled.start else following
            formula = written(filled.formula, filled.names, sheet.name, i)
            page.write_formula(top + i, column, formula, style, _shown(value))
        elif isinstance(value, str):
            write_text(page, top + i, column, value, style)
        elif not math.isnan(value):
            if column and (isinstance(left[i], str) or not math.isnan(left[i])):
                page.following.add(f"{letters}{top + i + 1}")
            page.write_number(top + i, column, value, style)

    return write


def write(sheets: Iterable[Sheet], out: IO[bytes], progress: Callable[[float], None]) -> None:
    sheets = list(sheets)
    total, done = sum(sheet.height * len(sheet.columns) for sheet in sheets), 0
    with (
        tempfile.TemporaryDirectory() as folder,
        xlsxwriter.Workbook(out, {"constant_memory": True, "tmpdir": folder}) as book,
    ):
        formats = {name: book.add_format(style) for name, style in STYLES.items()}
        for sheet in sheets:
            page = book.add_worksheet(sheet.name, _SharingWorksheet)
            page.shared, page.following = {}, set()
            page.set_landscape()
            page.fit_to_pages(1, 0)
            for column, width in enumerate(sheet.widths):
                page.set_column(column, column + 250 * (column == len(sheet.widths) - 1), width)
            if sheet.columns:
                page.freeze_panes(*sheet.frozen)
            else:
                page.hide_gridlines(2)
            for cell, rule in sheet.rules.items():
                page.data_validation(*cell, *cell, rule)
            for row in sorted(sheet.cells):
                _write_cells(sheet, page, row, formats)
            writers = [_column_writer(sheet, page, c, formats.get(c.style)) for c in sheet.columns]
            for i in range(sheet.height):
                for writer in writers:
                    writer(i)
                done += len(writers)
                if i % 500 == 0:
                    # The rest of the time goes in compressing it.
                    progress(0.85 * done / total)
        for sheet in sheets:
            for name, cells in sheet.defined.items():
                book.define_name(name, f"={cells}")
