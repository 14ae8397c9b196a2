"""The XML of a sheet's long table, made a column at a time.

Every cell has its address and every formula its value. A column shares one formula, as Excel's
own do, unless it refers to another sheet, which Excel does not allow in a shared formula.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from xml.sax.saxutils import escape

from xlsxwriter.utility import xl_col_to_name, xl_range

from elicitation_core.arrays import rounded
from shelf_workshop.documents.economic_workbook.formulas import filled_down
from shelf_workshop.documents.economic_workbook.sheets import SheetLayout, TableColumn
from shelf_workshop.documents.writers.digits import written
from shelf_workshop.documents.writers.excel import as_written

# Of the value that is stored with a formula. More would only make the file larger.
CACHED_DIGITS = 9
ERROR = "#N/A"
_CELLS_AT_ONCE = 50_000
# Excel writes these as _xHHHH_: what XML cannot hold, and the start of text that looks like that.
_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")


def _any_cell(start: str, value: Any) -> str:
    """Return a cell of text or a number after its opening attributes, or nothing for a blank."""
    if isinstance(value, str):
        text = escape(_ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", as_written(value)))
        spaces = ' xml:space="preserve"' if text != text.strip() else ""
        return f'{start} t="inlineStr"><is><t{spaces}>{text}</t></is></c>' if text else ""
    return f"{start}><v>{value}</v></c>" if math.isfinite(value) else ""


def _value_cells(values: Any, letters: str, numbers: Sequence[str], style: str) -> list[str]:
    """Return a column's cells of values, in the rows that have these numbers."""
    if values.dtype.kind not in "if":
        pairs = zip(numbers, values.tolist(), strict=True)
        return [_any_cell(f'<c r="{letters}{row}"{style}', value) for row, value in pairs]
    start, middle = f'<c r="{letters}', f'"{style}><v>'
    return [
        f"{start}{row}{middle}{text}</v></c>" if text != "null" else ""
        for row, text in zip(numbers, written(values), strict=True)
    ]


def _formulas(column: TableColumn, rows: range) -> list[str]:
    """Return the formula's element in each of these rows of a column."""
    cells = column.cells
    formula = filled_down(column.formula, column.names, cells.sheet)
    formula = formula._replace(pattern=escape(formula.pattern))
    first, last = cells.top + column.start, cells.top + len(cells.value) - 1
    if "!" in formula.pattern or first == last:
        return formula._replace(pattern=f"<f>{formula.pattern}</f>").in_rows(rows)
    found = [f'<f t="shared" si="{cells.column}"/>'] * len(rows)
    if rows.start == column.start:
        shared = xl_range(first, cells.column, last, cells.column)
        (text,) = formula.in_rows(rows[:1])
        found[0] = f'<f t="shared" ref="{shared}" si="{cells.column}">{text}</f>'
    return found


def _cells(column: TableColumn, rows: range, numbers: Sequence[str], style: str) -> list[str]:
    """Return a column's cells in these rows of its table, which have these numbers in the sheet."""
    values, letters = (
        column.cells.value[rows.start : rows.stop],
        xl_col_to_name(column.cells.column),
    )
    plain = max(column.start - rows.start, 0) if column.formula else len(rows)
    found = _value_cells(values[:plain], letters, numbers[:plain], style) if plain else []
    if plain >= len(rows):
        return found
    start, middle = f'<c r="{letters}', f'"{style}>'
    texts = written(rounded(values[plain:], CACHED_DIGITS))
    return found + [
        f"{start}{row}{middle}{formula}<v>{text}</v></c>"
        if text != "null"
        else f'{start}{row}"{style} t="e">{formula}<v>{ERROR}</v></c>'
        for row, formula, text in zip(
            numbers[plain:], _formulas(column, rows[plain:]), texts, strict=True
        )
    ]


def rows(sheet: SheetLayout, styles: Mapping[str, int]) -> Iterator[str]:
    """Yield the XML of a sheet's table, many rows at a time, given each style's number."""
    size = max(_CELLS_AT_ONCE // len(sheet.columns), 1)
    for first in range(0, sheet.height, size):
        block = range(sheet.height)[first : first + size]
        numbers = [str(sheet.row + 2 + row) for row in block]
        columns = [
            _cells(each, block, numbers, f' s="{styles[each.style]}"' if each.style else "")
            for each in sheet.columns
        ]
        starts, ends = [f'<row r="{row}">' for row in numbers], ["</row>"] * len(block)
        yield "".join(map("".join, zip(starts, *columns, ends, strict=True)))
