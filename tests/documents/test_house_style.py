"""A house style keeps an old report's look, and nothing that the report said."""

import io
import re
import zipfile
from functools import cache

import docx
import pptx
import pytest
from docx.enum.section import WD_ORIENT
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE as RT
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import qn
from docx.shared import Inches, Pt

from elicitation_core.errors import InputError
from shelf_workshop.documents.writers import word
from shelf_workshop.documents.writers.word.markup import element, field, runs
from tests.documents.test_writers import opened, parts_of, png, sample

SECRET = "Zarquon"
LOGO, PHOTO = png("navy"), png("green")


def saved(document):
    document.save(content := io.BytesIO())
    return content.getvalue()


def zipped(parts, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as packed:
        for name, part in parts.items():
            packed.writestr(name, part)
    return content.getvalue()


def edited(content, name, pattern, replacement):
    parts = parts_of(content)
    text, changes = re.subn(pattern, replacement, parts[name].decode(), flags=re.S)
    assert changes
    return zipped({**parts, name: text})


def attach(owner, name, relation):
    part = Part(PackURI(name), "application/octet-stream", SECRET.encode())
    return owner.relate_to(part, relation)


def fill_header(header):
    line = header.paragraphs[0]
    line.add_run().add_picture(io.BytesIO(LOGO), Inches(0.8))
    link = header.part.relate_to(f"file:///{SECRET}", RT.HYPERLINK, is_external=True)
    sheet = attach(header.part, "/word/embeddings/sheet.bin", RT.OLE_OBJECT)
    who = f'w:id="90" w:author="{SECRET}"'
    added = (
        f'<w:hyperlink r:id="{link}">{runs("Acme ")}</w:hyperlink>'
        f"<w:ins {who}>{runs('Health ')}</w:ins>"
        f"<w:del {who}><w:r><w:delText>{SECRET}</w:delText></w:r></w:del>"
        f"<w:r><w:rPr><w:vanish/></w:rPr><w:t>{SECRET}</w:t></w:r>"
        f'<w:r><w:object><w:objectEmbed r:id="{sheet}"/></w:object></w:r>'
        + field(f'HYPERLINK "file:///{SECRET}"', "Economics: ")
        + field("DOCPROPERTY Client", SECRET)
        + field('STYLEREF "Subtitle"', SECRET)
        + f'<w:fldSimple w:instr="FILENAME">{runs(SECRET)}</w:fldSimple>'
        '<w:sdt><w:sdtPr><w:dataBinding w:xpath="/ns1:coreProperties[1]/ns0:title[1]" '
        f'w:storeItemID="1"/></w:sdtPr><w:sdtContent>{runs(SECRET)}</w:sdtContent></w:sdt>'
    )
    line._p.extend(element("p", added))


@cache
def old_report():
    """On US Letter: a cover, a body that inherits its header, and a landscape appendix."""
    old = docx.Document()
    old.core_properties.author = old.core_properties.title = SECRET
    old.styles["Normal"].font.name, old.styles["Normal"].font.size = "Georgia", Pt(12)
    rules = element("tblPr", '<w:tblBorders><w:insideH w:val="double"/></w:tblBorders>')
    old.styles.add_style("Acme Table", WD_STYLE_TYPE.TABLE).element.append(rules)
    old.styles.add_style("Bare Table", WD_STYLE_TYPE.TABLE)
    old.add_paragraph(f"{SECRET} " * 50, "Title")
    fill_header(old.sections[0].header)
    old.sections[0].first_page_header.paragraphs[0].text = SECRET
    body = old.add_section()
    body.left_margin = body.right_margin = Inches(1.5)
    body.footer.is_linked_to_previous = False
    body.footer.paragraphs[0]._p.extend(element("p", runs("Sheet ") + field("PAGE", "7")))
    body._sectPr.insert(-2, element("pgNumType", attributes='w:start="7"'))
    old.add_heading(SECRET)
    old.add_comment(old.add_paragraph(SECRET).runs, SECRET, SECRET)
    old.add_picture(io.BytesIO(PHOTO))
    for name in ("Acme Table", *["Bare Table", "Table Grid"] * 2):
        old.add_table(1, 1, name)
    appendix = old.add_section()
    appendix.orientation = WD_ORIENT.LANDSCAPE
    appendix.page_width, appendix.page_height = Inches(11), Inches(8.5)
    appendix.header.is_linked_to_previous = False
    appendix.header.paragraphs[0].text = SECRET
    old.add_heading(f"{SECRET} " * 20)
    for name, relation in (
        ("/word/footnotes.xml", RT.FOOTNOTES),
        ("/word/glossary/document.xml", RT.GLOSSARY_DOCUMENT),
        ("/customXml/item9.xml", RT.CUSTOM_XML),
        (
            "/word/vbaProject.bin",
            "http://schemas.microsoft.com/office/2006/relationships/vbaProject",
        ),
    ):
        attach(old.part, name, relation)
    attach(old.part.package, "/docProps/custom.xml", RT.CUSTOM_PROPERTIES)
    variable = f'<w:docVar w:name="client" w:val="{SECRET}"/>'
    old.settings.element.append(element("docVars", variable))
    return saved(old)


@cache
def house():
    return word.house_style(old_report())


def with_styles(markup):
    return edited(house(), "word/styles.xml", "<w:docDefaults>.*(?=</w:styles>)", markup)


def style(identifier, name, inside="", attributes='w:type="paragraph"'):
    named = f'<w:name w:val="{name}"/>{inside}'
    return f'<w:style {attributes} w:styleId="{identifier}">{named}</w:style>'


def paragraph(written, text):
    return next(line for line in written.paragraphs if line.text == text)


def test_nothing_of_the_old_report_travels_on():
    for content in (house(), word.write(sample(figures=False), old_report())):
        parts = parts_of(content)
        assert [name for name, part in parts.items() if SECRET.encode() in part] == []
        assert [part for name, part in parts.items() if "media" in name] == [LOGO]
        assert not any(b'"External"' in part for part in parts.values())
        assert re.search(rb'"compatibilityMode"[^>]*w:val="15"', parts["word/settings.xml"])
    kinds = {re.sub(r"\d|.*/|\.xml", "", name) for name in parts_of(house()) if "_rels" not in name}
    assert kinds == {
        *("[Content_Types]", "document", "settings", "styles", "numbering", "fontTable"),
        *("theme", "header", "footer", "image.png"),
    }


def test_the_main_bodys_page_inherited_header_and_styles_are_used():
    written = opened(sample(), house())
    (page,) = written.sections
    assert (page.page_width, page.left_margin) == (Inches(8.5), Inches(1.5))
    said = "".join(page.header._element.xpath("//w:t/text()"))
    assert said == "Acme Health Economics: A & B <trial>"
    (logo,) = page.header._element.xpath("//a:blip/@r:embed")
    assert page.header.part.related_parts[logo].blob == LOGO
    assert page.footer._element.xpath("//w:instrText/text()") == [" PAGE "]
    assert not written.element.xpath("//w:pgNumType/@w:start")
    assert written.tables[0].style.name == "Acme Table"
    assert written.inline_shapes[0].width == Inches(5.5)
    assert sum(c.width.inches for c in written.tables[0].columns) == pytest.approx(5.5, abs=0.01)
    for theirs in docx.Document(io.BytesIO(old_report())).styles:
        if theirs.name in ("Normal", "Title", "Heading 1", "Caption", "List Bullet"):
            assert written.styles[theirs.name].element.xml == re.sub(
                r" *<w:rsid .*\n", "", theirs.element.xml
            )


@pytest.mark.parametrize(
    "kind",
    [
        "application/vnd.openxmlformats-officedocument.wordprocessingml.template.main+xml",
        "application/vnd.ms-word.document.macroEnabled.main+xml",
    ],
)
def test_a_template_or_a_file_with_macros_becomes_a_plain_document(kind):
    content = edited(old_report(), "[Content_Types].xml", r'[^"]*document\.main\+xml', kind)
    assert parts_of(word.house_style(content)) == parts_of(house())


def test_german_ids_and_self_numbering_headings():
    numbered = '<w:pPr><w:numPr><w:numId w:val="5"/></w:numPr></w:pPr>'
    template = with_styles(
        style("Standard", "Normal", '<w:rPr><w:sz w:val="24"/></w:rPr>')
        + style("Nummer", "Nummer", numbered)
        + style("berschrift1", "heading 1", '<w:basedOn w:val="Nummer"/>')
        + style("Title", "Titelblatt")
        + style("TableText", "Table Text", attributes='w:type="table"')
    )
    written = opened(sample(figures=False), template)
    heading = paragraph(written, "1  Results")
    assert heading.style.style_id == "berschrift1"
    assert heading._p.xpath(".//w:numId/@w:val") == ["0"]
    added = paragraph(written, "2.1  Models").style
    assert (added.name, added.base_style.style_id) == ("Heading 2", "Standard")
    assert added.font.size > Pt(12) and added.font.color.rgb is None
    assert written.paragraphs[0].style.name == "Title"
    # Its Normal has no space after it, so paragraphs would run together.
    assert paragraph(written, "Lead. First line\nsecond line").style.name == "Body Text"
    assert written.tables[0].cell(2, 0).paragraphs[0].style.font.size == Pt(8.5)
    for key in ("style_id", "name"):
        assert len({getattr(s, key) for s in written.styles}) == len(written.styles)


@pytest.mark.parametrize("missing", [None, "numbering", "styles", "settings"])
def test_a_file_that_lacks_styles_or_whole_parts_still_has_bullets(missing):
    template = with_styles("")
    if missing:
        relation = f'<Relationship [^>]*/{missing}"[^>]*>'
        template = edited(template, "word/_rels/document.xml.rels", relation, "")
    written = opened(sample(figures=False), template)
    used = written.element.xpath("//w:pStyle/@w:val | //w:rStyle/@w:val | //w:tblStyle/@w:val")
    assert set(used) <= {style.style_id for style in written.styles}
    (number,) = paragraph(written, "One")._p.xpath(".//w:numId/@w:val")
    lists = written.part.numbering_part.element
    (definition,) = lists.xpath(f"w:num[@w:numId={number}]/w:abstractNumId/@w:val")
    shape = f"w:abstractNum[@w:abstractNumId={definition}]//w:numFmt/@w:val"
    assert lists.xpath(shape) == ["bullet"]
    tags = [item.tag for item in lists]
    assert tags == sorted(tags, key=qn("w:num").__eq__)


def with_page(markup):
    return edited(house(), "word/document.xml", "<w:pgSz.*(?=</w:sectPr>)", markup)


@pytest.mark.parametrize(
    ("page", "figure_inches", "table_inches"),
    [
        ('<w:pgSz w:w="16838" w:h="11906" w:orient="landscape"/>', 7.5, 10.12),
        ('<w:cols w:num="2" w:space="720"/>', 3.1, 3.1),
        ('<w:pgSz w:w="8.5in" w:h="15840.0"/>', 6.93, 6.93),
    ],
)
def test_exhibits_fit_the_page(page, figure_inches, table_inches):
    written = opened(sample(), with_page(page))
    assert written.inline_shapes[0].width.inches == pytest.approx(figure_inches, abs=0.01)
    width = sum(column.width.inches for column in written.tables[0].columns)
    assert width == pytest.approx(table_inches, abs=0.01)


def test_a_file_with_only_empty_headers_gets_page_numbers():
    blank = docx.Document()
    blank.sections[0].header.is_linked_to_previous = False
    assert (
        opened(sample(False), saved(blank)).sections[0].footer.paragraphs[0].text
        == "Draft · Page 1"
    )


COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
BAD = {
    "is empty": lambda: b"",
    "not a Word document": lambda: b"{\\rtf1 Report}",
    "old Office format": lambda: COMPOUND + bytes(500),
    "is encrypted": lambda: COMPOUND + "EncryptedPackage".encode("utf-16-le"),
    "is a PDF": lambda: b"%PDF-1.7",
    "PowerPoint": lambda: saved(pptx.Presentation()),
    "such as .odt": lambda: zipped({"content.xml": "<a/>"}),
    "damaged or incomplete": lambda: house()[:5000],
    "damaged": lambda: edited(house(), "word/styles.xml", "</w:styles>", ""),
    "incomplete": lambda: edited(house(), "word/document.xml", "w:body", "w:other"),
    "Strict": lambda: edited(
        house(), "_rels/.rels", "schemas.openxmlformats.org/office", "purl.oclc.org/ooxml/office"
    ),
    "larger than 20 MB": lambda: b"PK" + bytes(20_000_000),
    "more than 100 MB": lambda: zipped(
        {"[Content_Types].xml": bytes(100_000_001)}, zipfile.ZIP_DEFLATED
    ),
    "too long": lambda: zipped({"[Content_Types].xml": b"<a/>" * 3_000_001}),
    "less than 4 cm": lambda: with_page('<w:cols w:num="9"/>'),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_is_refused_with_its_cause(cause):
    with pytest.raises(InputError, match=cause):
        word.house_style(BAD[cause]())
