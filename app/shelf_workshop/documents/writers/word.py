"""Writes a document as Word, with real styles, so that it can be pasted into a submission."""

import io
from datetime import UTC, datetime
from itertools import zip_longest

import docx
from docx.document import Document as WordDocument
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Cm, Emu, Inches, Pt, RGBColor
from docx.text.paragraph import Paragraph as WordParagraph

from shelf_workshop.charts import matplotlib_backend
from shelf_workshop.charts.spec import Figure, Table
from shelf_workshop.documents.document import (
    Attached,
    Block,
    Bullets,
    Contents,
    Document,
    Exhibit,
    Heading,
    Paragraph,
)
from shelf_workshop.workshop.texts import printable

_NAVY = RGBColor(0x12, 0x3A, 0x5C)
_TEXT_WIDTH_CM = 16.0
# A table with no more rows than this is kept on one page.
_SHORT_TABLE = 12


def write(document: Document) -> bytes:
    word = _blank(printable(document.title))
    word.add_paragraph(printable(document.title), "Title")
    word.add_paragraph(document.subtitle, "Subtitle")
    for notice in document.notices:
        word.add_paragraph().add_run(notice, "Strong")
    for block, following in zip_longest(document.blocks, document.blocks[1:]):
        _add(word, block, document, introduces=isinstance(following, Exhibit | Bullets))
    content = io.BytesIO()
    word.save(content)
    return content.getvalue()


def _element(tag: str, **attributes: str) -> BaseOxmlElement:
    return OxmlElement(tag, {qn(f"w:{name}"): value for name, value in attributes.items()})


def _blank(title: str) -> WordDocument:
    word = docx.Document()
    properties = word.core_properties
    properties.title, properties.author, properties.comments = title[:255], "", ""
    properties.created = properties.modified = datetime.now(UTC)
    page = word.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2.5)
    for language in word.styles.element.xpath("//w:lang"):
        language.set(qn("w:val"), "en-GB")

    for name in ("Table Text", "Table Small", "toc 1"):
        word.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = word.styles["Normal"]
    for name, size, before, after, coloured in (
        ("Normal", 10.5, 0, 7, False),
        ("Title", 24, 0, 8, True),
        ("Subtitle", 13, 0, 12, True),
        ("Heading 1", 15, 20, 6, True),
        ("Heading 2", 12, 14, 4, True),
        ("TOC Heading", 12, 14, 4, True),
        ("Caption", 9.5, 8, 6, True),
        ("Table Text", 9.5, 2, 2, False),
        ("Table Small", 7.5, 2, 2, False),
        ("toc 1", 10.5, 0, 1, False),
        ("Footer", 9, 0, 0, False),
    ):
        style = word.styles[name]
        style.font.name, style.font.size = "Calibri", Pt(size)
        style.paragraph_format.space_before = Pt(before)
        style.paragraph_format.space_after = Pt(after)
        style.paragraph_format.line_spacing = 1.05
        if coloured:
            style.font.color.rgb = _NAVY
    footer = page.footer.paragraphs[0]
    footer.add_run("Page ")
    _field(footer, "PAGE", "1")
    return word


def _mark(paragraph: WordParagraph, kind: str) -> None:
    paragraph.add_run()._r.append(_element("w:fldChar", fldCharType=kind))


def _begin_field(paragraph: WordParagraph, instruction: str) -> None:
    _mark(paragraph, "begin")
    code = _element("w:instrText")
    code.text = instruction
    paragraph.add_run()._r.append(code)
    _mark(paragraph, "separate")


def _field(paragraph: WordParagraph, instruction: str, shown: str) -> None:
    _begin_field(paragraph, instruction)
    paragraph.add_run(shown)
    _mark(paragraph, "end")


def _add(word: WordDocument, block: Block, document: Document, introduces: bool) -> None:
    match block:
        case Heading():
            word.add_heading(f"{block.number}  {printable(block.text)}", block.level)
        case Paragraph():
            paragraph = word.add_paragraph()
            paragraph.paragraph_format.keep_with_next = introduces
            if block.lead:
                paragraph.add_run(f"{block.lead} ", "Strong")
            paragraph.add_run(printable(block.text))
        case Bullets():
            for item in block.items:
                word.add_paragraph(printable(item), "List Bullet")
        case Attached(attachment) if attachment.is_picture:
            shape = word.add_picture(io.BytesIO(block.picture()))
            shrink = min(1, Cm(_TEXT_WIDTH_CM) / shape.width, Cm(20) / shape.height)
            shape.width, shape.height = (
                Emu(round(shrink * shape.width)),
                Emu(round(shrink * shape.height)),
            )
            shape._inline.docPr.set("descr", attachment.name)
        case Attached(attachment):
            word.add_paragraph(f"The file “{attachment.name}” comes with the dossier.")
        case Contents():
            _contents(word, document.sections)
        case Exhibit(content=Table() as table):
            _caption(word, block).paragraph_format.keep_with_next = True
            _table(word, table)
        case Exhibit(content=Figure() as chart):
            _figure(word, chart)
            _caption(word, block)


def _contents(word: WordDocument, sections: list[Heading]) -> None:
    word.add_paragraph("Contents", "TOC Heading")
    lines = [word.add_paragraph(style="toc 1") for _ in sections]
    # Only Word knows where its pages break, so page numbers come when the field is updated.
    _begin_field(lines[0], r'TOC \o "1-1" \h')
    for line, section in zip(lines, sections, strict=True):
        line.add_run(f"{section.number}  {printable(section.text)}")
    _mark(lines[-1], "end")


def _caption(word: WordDocument, exhibit: Exhibit) -> WordParagraph:
    caption = word.add_paragraph(f"{exhibit.kind} ", "Caption")
    _field(caption, rf"SEQ {exhibit.kind} \* ARABIC", str(exhibit.number))
    caption.add_run(f". {printable(exhibit.caption)}")
    return caption


def _figure(word: WordDocument, chart: Figure) -> None:
    paragraph = word.add_paragraph()
    paragraph.paragraph_format.keep_with_next = True
    paragraph.paragraph_format.space_after = Pt(0)
    image = io.BytesIO(matplotlib_backend.image(chart, "png"))
    picture = paragraph.add_run().add_picture(image, width=Inches(matplotlib_backend.WIDTH_INCHES))
    picture._inline.docPr.set("descr", printable(chart.summary))


def _layout(table: Table) -> tuple[list[float], str]:
    """Each column's width, and the text style.

    A column has room for its longest word, in smaller type if need be, and the rest is shared by
    how much text it has.
    """
    columns = list(zip(table.header, *table.rows, strict=True))
    # The header is bold, and so wider.
    longest = [
        min(16, max(len(w) + (not n) for n, cell in enumerate(cells) for w in cell.split() or [""]))
        for cells in columns
    ]
    style = (
        "Table Text" if sum(0.45 + 0.2 * n for n in longest) <= _TEXT_WIDTH_CM else "Table Small"
    )
    least = [0.45 + (0.2 if style == "Table Text" else 0.15) * n for n in longest]
    spare = _TEXT_WIDTH_CM - sum(least)
    wanted = [
        max(0.3, 0.17 * min(60, max(map(len, cells[1:] or cells))) + 0.6 - room)
        for cells, room in zip(columns, least, strict=True)
    ]
    shares = wanted if spare > 0 else least
    return [
        room + spare * share / sum(shares) for room, share in zip(least, shares, strict=True)
    ], style


def _table(word: WordDocument, table: Table) -> None:
    grid = word.add_table(0, len(table.header), "Table Grid")
    grid.autofit = False
    widths, style = _layout(table)
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = Cm(width)
    text_style, strong = word.styles[style].style_id, word.styles["Strong"].style_id
    for number, texts in enumerate([table.header, *table.rows]):
        row = grid.add_row()
        row._tr.get_or_add_trPr().append(_element("w:cantSplit"))
        if number == 0:
            row._tr.get_or_add_trPr().append(_element("w:tblHeader"))
        together = number == 0 or number < len(table.rows) <= _SHORT_TABLE
        for cell, text in zip(row.cells, texts, strict=True):
            paragraph = cell.paragraphs[0]
            # Set by id: looking a style up by name for every cell is most of the cost of a table.
            paragraph._p.style = text_style
            paragraph.paragraph_format.keep_with_next = together
            run = paragraph.add_run(printable(text))
            if number == 0:
                run._r.style = strong
                cell._tc.get_or_add_tcPr().append(_element("w:shd", val="clear", fill="E6EEF5"))
    word.add_paragraph(style="Table Text").paragraph_format.line_spacing = Pt(4)
