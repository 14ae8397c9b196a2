"""Reads a workbook, changes its selectors, and has LibreOffice work out every formula afresh."""

import io
import re
import zipfile
from functools import cached_property
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import numpy as np
from python_calamine import CalamineWorkbook
from xlsxwriter.utility import xl_cell_to_rowcol

from tests.office import through_libreoffice

MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_YELLOWS = ("FFFFF4CC", "FFFFF6C4")
_CONTROL = "xl/worksheets/sheet2.xml"


class Book:
    def __init__(self, content):
        self.content, self._book = content, CalamineWorkbook.from_filelike(io.BytesIO(content))
        self._rows = {}

    def _part(self, name):
        with zipfile.ZipFile(io.BytesIO(self.content)) as parts:
            return ElementTree.fromstring(parts.read(f"xl/{name}.xml"))

    @cached_property
    def workbook(self):
        return self._part("workbook")

    @cached_property
    def sheets(self):
        """Each sheet's XML, by name."""
        names = enumerate(self._book.sheet_names, 1)
        return {name: self._part(f"worksheets/sheet{number}") for number, name in names}

    @cached_property
    def cells(self):
        """Each cell's XML, by sheet and address."""
        sheets = self.sheets.items()
        return {(name, c.get("r")): c for name, sheet in sheets for c in sheet.iter(f"{MAIN}c")}

    @cached_property
    def names(self):
        """The sheet and address of each defined name."""
        names = {}
        for name in self.workbook.iter(f"{MAIN}definedName"):
            sheet, address = name.text.split("!")
            names[name.get("name")] = sheet.strip("'"), address.replace("$", "")
        return names

    @cached_property
    def inputs(self):
        """The sheet and address of each yellow cell."""
        styles = self._part("styles")
        colours = [fill.find(f".//{MAIN}fgColor") for fill in styles.find(f"{MAIN}fills")]
        is_yellow = [colour is not None and colour.get("rgb") in _YELLOWS for colour in colours]
        fills = [int(style.get("fillId")) for style in styles.find(f"{MAIN}cellXfs")]
        return {at for at, cell in self.cells.items() if is_yellow[fills[int(cell.get("s", 0))]]}

    def named(self, name):
        """The rows of values that a defined name covers."""
        sheet, address = self.names[name]
        corners = [xl_cell_to_rowcol(cell) for cell in address.split(":")]
        (top, left), (bottom, right) = corners[0], corners[-1]
        return [row[left : right + 1] for row in self.rows(sheet)[top : bottom + 1]]

    def value(self, name):
        ((found,),) = self.named(name)
        return found

    def rows(self, sheet):
        if sheet not in self._rows:
            found = self._book.get_sheet_by_name(sheet, load_merged_cells=False)
            self._rows[sheet] = found.to_python(skip_empty_area=False)
        return self._rows[sheet]

    def records(self, sheet):
        """The rows of a sheet's table, each by the headings above it."""
        rows = self.rows(sheet)
        top = next(i for i, row in enumerate(rows) if row[1])
        return [dict(zip(rows[top], row, strict=True)) for row in rows[top + 1 :]]

    def table(self, sheet):
        return np.array(self.rows(sheet)[3:], dtype=float)

    def said(self, label):
        return " ".join(row[1] for row in self.rows("About") if row[0] == label)

    def control(self, start):
        """The number and cells of the first row whose label starts like this."""
        rows = enumerate(self.rows("Control"), 1)
        return next((i, row) for i, row in rows if row[0].startswith(start))

    def setting(self, **inputs):
        """A copy with the inputs that have these defined names set."""
        return self.changed({self.names[name][1]: value for name, value in inputs.items()})

    def changed(self, cells):
        """A copy with these cells of the control sheet set, and no formula's value left in it."""
        source, content = zipfile.ZipFile(io.BytesIO(self.content)), io.BytesIO()
        with zipfile.ZipFile(content, "w") as copy:
            for name in source.namelist():
                if not name.endswith(".xml"):
                    copy.writestr(name, source.read(name))
                    continue
                xml = re.sub(r"(</f>|<f [^>]*/>)<v>[^<]*</v>", r"\1", source.read(name).decode())
                for cell, value in cells.items() if name == _CONTROL else ():
                    new = f'<c r="{cell}"><v>{value}</v></c>'
                    if isinstance(value, str):
                        text = f'<t xml:space="preserve">{escape(value)}</t>'
                        new = f'<c r="{cell}" t="inlineStr"><is>{text}</is></c>'
                    xml, found = re.subn(rf'<c r="{cell}"[^>]*?(/>|>.*?</c>)', new, xml)
                    assert found == 1
                copy.writestr(name, xml)
        return content.getvalue()


def recalculated(contents, folder):
    files = {f"{i}.xlsx": content for i, content in enumerate(contents)}
    saved = through_libreoffice(files, folder, recalculate=True)
    return [Book(path.read_bytes()) for path in saved]
