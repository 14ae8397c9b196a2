"""Changes a workbook's selectors, and has LibreOffice work out every formula afresh."""

import io
import re
import zipfile
from xml.sax.saxutils import escape

import numpy as np
from python_calamine import CalamineWorkbook

from tests.office import through_libreoffice

_CONTROL = "xl/worksheets/sheet2.xml"


class Book:
    def __init__(self, content):
        self.content, self._book = content, CalamineWorkbook.from_filelike(io.BytesIO(content))

    def rows(self, sheet):
        return self._book.get_sheet_by_name(sheet, load_merged_cells=False).to_python(
            skip_empty_area=False
        )

    def table(self, sheet):
        return np.array(self.rows(sheet)[3:], dtype=float)

    def said(self, label):
        return " ".join(row[1] for row in self.rows("About") if row[0] == label)

    def control(self, start):
        """The number and cells of the first row whose label starts like this."""
        rows = enumerate(self.rows("Control"), 1)
        return next((i, row) for i, row in rows if row[0].startswith(start))

    def changed(self, cells):
        """A copy with these cells of the control sheet set, and no formula's value left in it."""
        source, content = zipfile.ZipFile(io.BytesIO(self.content)), io.BytesIO()
        with zipfile.ZipFile(content, "w") as copy:
            for name in source.namelist():
                xml = re.sub(r"(</f>|<f [^>]*/>)<v>[^<]*</v>", r"\1", source.read(name).decode())
                for cell, value in cells.items() if name == _CONTROL else ():
                    new = f'<c r="{cell}"><v>{value}</v></c>'
                    if isinstance(value, str):
                        new = f'<c r="{cell}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
                    xml, found = re.subn(rf'<c r="{cell}"[^>]*?(/>|>.*?</c>)', new, xml)
                    assert found == 1
                copy.writestr(name, xml)
        return content.getvalue()


def recalculated(contents, folder):
    files = {f"{i}.xlsx": content for i, content in enumerate(contents)}
    saved = through_libreoffice(files, folder, recalculate=True)
    return [Book(path.read_bytes()) for path in saved]
