"""Fills in forms as an expert would."""

import io
import zipfile
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook

from shelf_workshop.documents import forms
from shelf_workshop.workshop.meeting.lessons import LESSONS
from shelf_workshop.workshop.meeting.replies import Key
from shelf_workshop.workshop.service.correspondence import correspondence_of

MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
ElementTree.register_namespace("", MAIN[1:-1])
ABOUT = {
    "role": "Oncologist",
    "expertise": "Long",
    "interests": "None",
    "knowledge": "Good",
    "seen_data": "Yes",
    "seen_extrapolations": "No",
    "consents": "Yes",
}
RIGHT = {
    name: "ABCDEF"[[option.right for option in lesson.options].index(True)]
    for name, lesson in LESSONS.items()
}
HOMEWORK = {"person": ABOUT, "lessons": RIGHT, "dossier": {"read": "Yes"}}


def answer(typed, rationale="From experience.", **more):
    return {**typed, "checked": "Yes", "rationale": rationale, **more}


def cells(content):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = {n: book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names}
    return {name: sheet.to_python(skip_empty_area=False) for name, sheet in sheets.items()}


def words(content, sheet=None):
    """All that the sheets show."""
    shown = (rows for name, rows in cells(content).items() if sheet in (None, name))
    return "\n".join(str(row[0]) for rows in shown for row in rows if row and row[0] != "")


def repacked(content, change):
    """`change` alters a dictionary of the workbook's parts."""
    with zipfile.ZipFile(io.BytesIO(content)) as packed:
        parts = {name: packed.read(name) for name in packed.namelist()}
    change(parts)
    with zipfile.ZipFile(changed := io.BytesIO(), "w") as packed:
        for name, part in parts.items():
            packed.writestr(name, part)
    return changed.getvalue()


def filled(form, said):
    """Type into the boxes. `said` has fields by a part's kind, or by its quantity or relation.

    A doubt's box goes by the doubt's name.
    """

    def type_in(parts):
        for number, rows in enumerate(cells(form).values(), 1):
            name = f"xl/worksheets/sheet{number}.xml"
            sheet = ElementTree.fromstring(parts[name])
            for line, row in enumerate(rows, 1):
                key = Key.read(str(row[1])) if row[1:] else None
                fields = key and (said.get(key.part.id) or said.get(key.part.kind))
                if fields and (text := fields.get(key.field.split("-")[0])) is not None:
                    cell = sheet.find(f".//{MAIN}c[@r='A{line}']")
                    # A hidden cell has no style, and nobody types in one.
                    if cell is not None and cell.get("s"):
                        cell[:] = []
                        cell.set("t", "inlineStr")
                        inline = ElementTree.SubElement(cell, f"{MAIN}is")
                        ElementTree.SubElement(inline, f"{MAIN}t").text = text
            # A spreadsheet calculates again after typing, so the stored values no longer hold.
            for cell in sheet.iterfind(f".//{MAIN}c[{MAIN}f]"):
                cell.attrib.pop("t", None)
                cell[:] = [cell.find(f"{MAIN}f")]
            parts[name] = ElementTree.tostring(sheet, "utf-8")

    return repacked(form, type_in)


def unzipped(archive):
    with zipfile.ZipFile(io.BytesIO(archive)) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


class Post:
    """The facilitator's side of a workshop by email."""

    def __init__(self, meeting):
        self.workshop, self.seat = meeting.workshop, meeting.state.seat("facilitator")

    def form(self, expert):
        return forms.own_form(self.workshop, self.seat, {"expert": expert})

    def take(self, content):
        return "\n".join(forms.take_reply(self.workshop, self.seat, content).lines)

    def reply(self, expert, said):
        return self.take(filled(self.form(expert), said))

    def email(self, expert):
        (papers,) = correspondence_of(self.workshop, self.seat, [expert])
        return forms.email(papers, forms.enclosures(papers), "")
