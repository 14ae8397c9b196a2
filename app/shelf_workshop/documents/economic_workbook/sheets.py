"""Lays out a sheet: its single cells, its defined names, and the long table below them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from xlsxwriter.utility import quote_sheetname, xl_range_abs, xl_rowcol_to_cell

from shelf_workshop.documents.economic_workbook.formulas import (
    ColumnRef,
    Names,
    Ref,
    evaluate,
    in_excel,
)


class CellContent(NamedTuple):
    value: Any
    style: str = ""
    formula: str = ""


class TableColumn(NamedTuple):
    """A column of a sheet's table, which holds any `formula` from its row `start` onwards."""

    cells: ColumnRef
    style: str
    formula: str = ""
    names: Names = {}
    start: int = 0


@dataclass(eq=False)
class SheetLayout:
    """One sheet's cells, formulas and defined names, with at most one long table at the bottom.

    `row` is the next free row. The last of the `widths` also applies to any further columns.
    """

    name: str
    widths: Sequence[float]
    row: int = 0
    frozen: tuple[int, int] | None = None
    cells: dict[int, dict[int, CellContent]] = field(default_factory=lambda: defaultdict(dict))
    columns: list[TableColumn] = field(default_factory=list)
    defined: dict[str, str] = field(default_factory=dict)
    rules: dict[tuple[int, int], dict[str, object]] = field(default_factory=dict)

    def line(self, *values: object, style: str = "") -> None:
        """Fill the next free row with these values, from the left."""
        for column, value in enumerate(values):
            self.put(self.row, column, value, style)
        self.row += 1

    def section(self, title: str, *notes: str) -> None:
        """Add a heading and its notes. The first heading is the sheet's title."""
        if self.row:
            self.row += 1
        self.line(title, style="section" if self.row else "title")
        for note in notes:
            self.line(note)

    def put(self, row: int, column: int, value: object, style: str = "", formula: str = "") -> Ref:
        """Set one cell, and return a reference to it."""
        self.cells[row][column] = CellContent(value, style, formula)
        cell = xl_rowcol_to_cell(row, column, True, True)
        return Ref(f"{quote_sheetname(self.name)}!{cell}", value)

    def put_formula(
        self, row: int, column: int, formula: str, names: Names, style: str = ""
    ) -> Ref:
        """Set one cell to a formula and its value, and return a reference to it."""
        value = evaluate(formula, names)
        return self.put(row, column, value, style, in_excel(formula, names, self.name))

    def range(self, row: int, column: int, values: Any) -> Ref:
        """Return a reference to the row or block of these values that starts at a cell."""
        height, width = np.atleast_2d(values).shape
        cells = xl_range_abs(row, column, row + height - 1, column + width - 1)
        return Ref(f"{quote_sheetname(self.name)}!{cells}", np.asarray(values))

    def named(self, name: str, cells: Ref) -> Ref:
        """Give the cells a defined name, and return a reference that uses it."""
        self.defined[name] = cells.text
        return Ref(name, cells.value)

    def values(self, heading: str, values: Any, style: str = "") -> ColumnRef:
        """Add a column to the sheet's table, whose headings are in `row`."""
        self.put(self.row, len(self.columns), heading, "head")
        self.frozen = self.row + 1, 1
        return self.values_below(values, style)

    def values_below(self, values: Any, style: str = "") -> ColumnRef:
        """Add a column to the sheet's table, starting under `row`, with no heading."""
        cells = ColumnRef(self.name, len(self.columns), self.row + 1, np.asarray(values))
        self.columns.append(TableColumn(cells, style))
        return cells

    def records(
        self, headings: Mapping[str, str], records: Sequence[Mapping[str, Any]], style: str = ""
    ) -> dict[str, ColumnRef]:
        """Add a table with a row for each record, and return its columns by their keys.

        `headings` has each key's heading. A record that lacks a key leaves its cell blank. `style`
        is for columns of decimals.
        """
        columns = {}
        for key, heading in headings.items():
            values = [record.get(key, np.nan) for record in records]
            if any(isinstance(value, str) for value in values):
                columns[key] = self.values(heading, np.array(values, object), "remark")
            else:
                is_whole = all(isinstance(value, int) for value in values)
                columns[key] = self.values(heading, values, "" if is_whole else style)
        return columns

    def column(
        self, heading: str, formula: str, names: Names, style: str = "", first: Sequence[float] = ()
    ) -> ColumnRef:
        """Add a column of one formula, under any `first` values."""
        values = np.array(np.broadcast_to(evaluate(formula, names), self.height), dtype=float)
        values[: len(first)] = first
        cells = self.values(heading, values)
        self.columns[-1] = TableColumn(cells, style, formula, dict(names), len(first))
        return cells

    def running_total(self, heading: str, formula: str, names: Names, start: int = 1) -> ColumnRef:
        """Add a column that adds the formula to the row above, and is zero before row `start`."""
        cells = self.column(heading, formula, names, first=[0] * start)
        np.cumsum(cells.value, out=cells.value)
        self.columns[-1] = TableColumn(
            cells, "", f"above+{formula}", {**names, "above": cells.before}, start
        )
        return cells

    def width(self, column: int) -> float:
        """Return the width of a column, in characters."""
        return self.widths[min(column, len(self.widths) - 1)]

    @property
    def height(self) -> int:
        """Return the number of data rows in the sheet's table, or 0 if it has none."""
        return len(self.columns[0].cells.value) if self.columns else 0
