"""Slides, read back from the file as PowerPoint would find them."""

import io
import zipfile
from copy import deepcopy
from dataclasses import replace
from itertools import combinations

import docx
import pptx
import pytest
from PIL import Image
from pptx.dml.color import RGBColor
from pptx.enum.text import PP_ALIGN
from pptx.opc.constants import CONTENT_TYPE as CT
from pptx.opc.constants import RELATIONSHIP_TYPE as RT
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Inches, Pt

from elicitation_core.errors import InputError
from shelf_workshop.charts.spec import Axis, Chart, Line, Table
from shelf_workshop.declared_text import PUBLIC
from shelf_workshop.documents.document import (
    AttachedFile,
    Contents,
    Document,
    FigurePart,
    TablePart,
)
from shelf_workshop.documents.writers import slides
from shelf_workshop.documents.writers.slides import fitting, templates
from shelf_workshop.presentation.marks import BAR, barred, marked
from shelf_workshop.workshop.meeting.dossier import Attachment

SECRET = "Zanzibar"
CHART = Chart(
    "Survival falls.",
    Axis("Years", 0, 1),
    Axis("Alive", 0, 1),
    [Line([0, 1], [1, 0])],
    Table([], []),
)
HEADER = ["Arm", "Median", "Model"]


def png(colour):
    Image.new("RGB", (30, 40), colour).save(content := io.BytesIO(), "PNG")
    return content.getvalue()


def headed(**statuses):
    document = Document("Colon cancer", "Results", statuses)
    document.section("Survival")
    return document


def results(mark=str):
    document = headed(Fictional="Fictional example: the experts are invented.")
    document.say(f"The median is {mark('54%')}.", "Result.")
    document.bullets([mark(f"{SECRET} says that the hazard falls. " * 4)] * 5)
    document.section("By arm")
    document.say("The group agreed these.")
    rows = [[f"Arm {n}", mark(f"{n}.5%"), mark(f"{SECRET} gamma")] for n in range(24)]
    parts = [TablePart(f"Endpoint {n}", rows[6 * n : 6 * n + 6], PUBLIC) for n in range(4)]
    document.shared_table("Agreed survival.", HEADER, parts, "At 7 years.")
    document.figure("The curves. They fall.", CHART)
    return document


def read(document, template=None):
    return pptx.Presentation(io.BytesIO(slides.write(document, template)))


def titles(deck):
    return [slide.shapes.title.text for slide in deck.slides]


def named(deck, name):
    return [shape for slide in deck.slides for shape in slide.shapes if shape.name.startswith(name)]


def cells(shape):
    return [[cell.text for cell in row.cells] for row in shape.table.rows]


def parts_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(parts):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return content.getvalue()


def assert_tidy(deck):
    for slide in deck.slides:
        assert slide.shapes.title.text
        assert all(shape.text for shape in slide.placeholders)
        assert len({shape.shape_id for shape in slide.shapes}) == len(slide.shapes)
        boxes = [(s.left, s.top, s.left + s.width, s.top + s.height) for s in slide.shapes]
        for left, top, right, bottom in boxes:
            assert 0 <= left < right <= deck.slide_width and 0 <= top < bottom <= deck.slide_height
        for a, b in combinations(boxes, 2):
            assert min(a[2] - b[0], b[2] - a[0], a[3] - b[1], b[3] - a[1]) < Pt(0.1)


def test_each_heading_titles_its_slides_and_a_further_exhibit_has_its_caption():
    document = results()
    document.blocks.insert(0, Contents())
    document.section("Only subheadings")
    document.subsection("Registry")
    document.say("=1+1 <b>&\x00\nA second line.")
    deck = read(document)
    assert titles(deck) == [
        *("Colon cancer", "Survival", "By arm", "By arm (continued)", "The curves", "Registry")
    ]
    assert deck.slide_width * 9 == deck.slide_height * 16
    assert deck.slides[5].placeholders[1].text == "=1+1 <b>&\vA second line."
    assert [shape.text for shape in named(deck, "Slide number")] == list("23456")
    assert named(deck, "Caption")[0].text == "Table 1. Agreed survival.\nAt 7 years."
    assert_tidy(deck)


def test_a_long_table_continues_with_its_header_and_breaks_between_bands():
    first, second = named(read(results()), "Table")
    assert cells(first)[:3] == [
        HEADER,
        ["Endpoint 0", "", ""],
        ["Arm 0", "0.5%", f"{SECRET} gamma"],
    ]
    assert cells(second)[:2] == [HEADER, ["Endpoint 2", "", ""]]
    assert len(cells(first)) == len(cells(second)) == 15
    assert first.table.cell(1, 0).span_width == 3
    paragraphs = [cell.text_frame.paragraphs[0] for cell in first.table.rows[2].cells]
    assert [p.alignment for p in paragraphs] == [PP_ALIGN.LEFT, PP_ALIGN.RIGHT, PP_ALIGN.LEFT]
    assert paragraphs[0].runs[0].font.size >= Pt(11)


def test_a_band_that_is_longer_than_a_slide_is_said_again():
    document = headed()
    document.shared_table("Long.", ["Arm"], [TablePart("Overall", [["A"]] * 25, PUBLIC)])
    assert [cells(t)[1] for t in named(read(document), "Table")] == [
        ["Overall"],
        ["Overall (continued)"],
    ]


def test_a_wide_table_continues_with_the_names_of_its_rows():
    document, measures = headed(), [f"Measurement{n}" for n in range(20)]
    document.table("Wide.", Table(["Study", *measures], [["Moertel", *["1.5"] * 20]]))
    deck = read(document)
    found = list(map(cells, named(deck, "Table")))
    assert len(found) > 1 and {rows[1][0] for rows in found} == {"Moertel"}
    assert [name for rows in found for name in rows[0][1:]] == measures
    assert_tidy(deck)


def test_no_word_or_mark_is_lost_from_text_that_is_longer_than_a_slide():
    words = [f"word{n}" for n in range(900)]
    document = headed()
    document.say(marked(" ".join(words)))
    document.table("Tall.", Table(["Who", "Said"], [["A", " ".join(words)]]))
    deck = read(document)
    runs = [r for s in named(deck, "Text") for p in s.text_frame.paragraphs for r in p.runs]
    assert len(runs) > 2 and all(run.font.underline for run in runs)
    assert " ".join(run.text for run in runs).split() == words
    assert " ".join(row[1] for t in named(deck, "Table") for row in cells(t)[1:]).split() == words
    assert_tidy(deck)


@pytest.mark.parametrize(("words", "arial"), [("Overall survival", 6.835), ("45% to 62%", 5.393)])
def test_text_is_allowed_a_little_more_than_its_width_in_arial(words, arial):
    assert arial <= fitting.width(words, 1) <= 1.06 * arial


def test_many_panels_are_shared_among_slides_and_fill_them():
    document = headed()
    document.shared_figure("Arms.", [FigurePart(f"Arm {n}", CHART, PUBLIC) for n in range(8)], 2)
    deck = read(document)
    assert titles(deck)[1:] == ["Survival", "Survival (continued)"]
    for picture in named(deck, "Picture"):
        assert picture.element.nvPicPr.cNvPr.get("descr") == "Survival falls."
        assert picture.width > 0.85 * deck.slide_width and picture.height > 0.65 * deck.slide_height
    assert_tidy(deck)


def test_a_picture_keeps_its_shape_and_a_file_is_named():
    document = headed()
    for name, is_picture in (("paper.pdf", False), ("plot.png", True)):
        attachment = Attachment(digest="a", name=name, size=1, is_picture=is_picture)
        document.blocks.append(AttachedFile(attachment, png("red"), is_confidential=is_picture))
    deck = read(document)
    (picture,) = named(deck, "Picture")
    assert picture.width / picture.height == pytest.approx(3 / 4)
    assert "paper.pdf" in named(deck, "Text")[0].text
    assert named(deck, "Caption")[0].text == "Confidential. plot.png"


def test_a_marked_copy_has_highlights_and_a_redacted_one_bars():
    def bar(text):
        return barred(marked(text))

    own, public = read(results(marked)), read(results(bar))
    for deck, shown, colour in ((own, "54%", "00FFFF"), (public, BAR, "000000")):
        run = named(deck, "Text")[0].text_frame.paragraphs[0].runs[2]
        assert (run.text, run.font.underline) == (shown, True if deck is own else None)
        assert run._r.xpath("a:rPr/a:highlight/a:srgbClr/@val") == [colour]
        assert_tidy(deck)


def test_every_slide_says_what_kind_of_copy_it_is():
    document = replace(results(), statuses={"Draft": "Unapproved.", "Confidential": "Mind."})
    deck = read(document)
    assert [s.text for s in named(deck, "Footer")] == ["Confidential · Draft"] * len(deck.slides)
    assert deck.slides[0].placeholders[1].text.split("\n") == ["Results", *document.notices]


def test_the_file_says_nothing_of_how_it_was_made():
    done = []
    content = slides.write(replace(results(), title=marked("Colon")), progress=done.append)
    parts = parts_of(content)
    assert [name for name in parts if "docProps" in name or "printer" in name] == [
        "docProps/core.xml"
    ]
    assert not any(b"python-pptx" in part or b"Canny" in part for part in parts.values())
    assert pptx.Presentation(io.BytesIO(content)).core_properties.title == "Colon"
    assert done == sorted(done) and 0 < done[0] < done[-1] == 1


def house(keep=None):
    """A 4:3 template whose layouts have unhelpful names and are in reverse order."""
    deck = pptx.Presentation()
    for layout in list(deck.slide_layouts):
        if keep and layout.name not in keep:
            deck.slide_layouts.remove(layout)
        else:
            layout.name = layout.name[::-1]
    order = deck.slide_master.element.sldLayoutIdLst
    order[:] = list(order)[::-1]
    deck.slide_master.placeholders[3].text = "Acme Ltd"
    return deck


def test_layouts_are_chosen_by_their_placeholders():
    deck = read(results(), slides.house_style(templates.saved(house())))
    used = [slide.slide_layout.name[::-1] for slide in deck.slides]
    assert used[:2] + used[-1:] == ["Title Slide", "Title and Content", "Title Only"]
    assert {shape.text for shape in named(deck, "Footer")} == {"Fictional · Acme Ltd"}
    assert (deck.slide_width, deck.slide_height) == (Inches(10), Inches(7.5))
    assert_tidy(deck)


@pytest.mark.parametrize(
    "only",
    ["Title Slide", "Title and Content", "Title Only", "Two Content", "Blank", "Section Header"],
)
def test_a_template_with_any_one_layout_works(only):
    deck = read(results(), templates.saved(house([only])))
    assert named(deck, "Text")[0].is_placeholder
    assert sum(len(cells(table)) for table in named(deck, "Table")) >= 29
    assert_tidy(deck)


def test_a_template_with_no_footers_still_gives_the_status_and_number():
    template = house()
    for layout in template.slide_layouts:
        for shape in layout.element.xpath("//p:sp[*/*/p:ph[@type='ftr' or @type='sldNum']]"):
            shape.getparent().remove(shape)
    deck = read(results(), templates.saved(template))
    later = len(deck.slides) - 1
    assert [shape.text for shape in named(deck, "Status")] == ["Fictional"] * later
    assert len(named(deck, "Slide number")) == later
    assert_tidy(deck)


def test_tables_and_captions_take_the_colour_of_a_dark_templates_text():
    template = house()
    (colour,) = template.slide_master.element.xpath("//p:bodyStyle/a:lvl1pPr//a:schemeClr")
    colour.set("val", "bg1")
    deck = read(results(), templates.saved(template))
    for shape in named(deck, "Table") + named(deck, "Caption"):
        assert set(shape.element.xpath(".//a:rPr//a:schemeClr/@val")) == {"bg1"}


def used_template():
    """A .potx with a logo, and a secret wherever one could be left behind."""
    deck = house()
    master, package = deck.slide_master, deck.part.package
    deck.core_properties.author = SECRET
    slide = deck.slides.add_slide(deck.slide_layouts[-1])
    slide.shapes.title.text = slide.notes_slide.notes_text_frame.text = SECRET
    picture = slide.shapes.add_picture(io.BytesIO(png("red")), 0, 0)

    def attach(owner, name, kind):
        part = Part(PackURI(name), "application/octet-stream", package, SECRET.encode())
        return owner.relate_to(part, kind)

    attach(slide.part, "/ppt/comments/comment1.bin", RT.COMMENTS)
    attach(deck.part, "/customXml/item1.bin", RT.CUSTOM_XML)
    attach(deck.part, "/ppt/vbaProject.bin", "http://schemas.microsoft.com/office/2006/vbaProject")
    embedded = attach(master.part, "/ppt/embeddings/object1.bin", RT.OLE_OBJECT)
    link = master.part.relate_to(f"https://example.org/{SECRET}", RT.HYPERLINK, is_external=True)
    linked = master.part.relate_to(f"file:///{SECRET}.png", RT.IMAGE, is_external=True)
    logo, remote = deepcopy(picture.element), deepcopy(picture.element)
    logo.blipFill[0].rEmbed = master.part.get_or_add_image_part(io.BytesIO(png("blue")))[1]
    logo.nvPicPr.cNvPr.get_or_add_hlinkClick().rId = link
    remote.blipFill[0] = parse_xml(f'<a:blip {nsdecls("a", "r")} r:link="{linked}"/>')
    frame = parse_xml(
        f"<p:graphicFrame {nsdecls('a', 'p', 'r')}><a:graphic><a:graphicData>"
        f'<p:oleObj name="{SECRET}" r:id="{embedded}"/>'
        "</a:graphicData></a:graphic></p:graphicFrame>"
    )
    master.element.cSld.spTree.extend([logo, remote, frame])
    sections = (
        f'<p:extLst {nsdecls("p")}><p:ext uri="a"><section name="{SECRET}"/></p:ext></p:extLst>'
    )
    deck.element.append(parse_xml(sections))
    parts = parts_of(templates.saved(deck))
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace(
        CT.PML_PRESENTATION_MAIN.encode(), CT.PML_TEMPLATE_MAIN.encode()
    )
    return zipped(parts)


def test_a_house_style_keeps_its_look_and_nothing_else():
    content = slides.house_style(used_template())
    parts = parts_of(content)
    assert [name for name, part in parts.items() if SECRET.encode() in part] == []
    assert [part for name, part in parts.items() if "media" in name] == [png("blue")]
    assert {name.split("/")[1] for name in parts if name.count("/") > 1} == {
        *("_rels", "slideMasters", "slideLayouts", "theme", "media")
    }
    assert {"ppt/presProps.xml", "ppt/viewProps.xml"} <= set(parts)
    assert not any(name.startswith("docProps") for name in parts)
    deck = pptx.Presentation(io.BytesIO(content))
    assert (len(deck.slides), len(deck.slide_layouts)) == (0, 11)
    master = deck.slide_master
    assert len(master.element.xpath("//p:pic | //p:graphicFrame")) == 1
    assert set(master.element.xpath("//@r:*")) == set(master.part.rels) - {
        key for key, one in master.part.rels.items() if one.reltype == RT.THEME
    }
    assert parts_of(slides.house_style(content)) == parts


def test_a_logo_that_is_an_embedded_object_stays_as_a_picture():
    deck = house()
    slide, master = deck.slides.add_slide(deck.slide_layouts[0]), deck.slide_master
    files = {"object_file": io.BytesIO(SECRET.encode()), "icon_file": io.BytesIO(png("blue"))}
    frame = slide.shapes.add_ole_object(prog_id="Paint.Picture", left=0, top=0, **files).element
    for reference in frame.xpath(".//@r:*"):
        was = slide.part.rels[str(reference)]
        now = master.part.relate_to(was.target_part, was.reltype)
        reference.getparent().set(reference.attrname, now)
    master.element.cSld.spTree.append(frame)
    content = slides.house_style(templates.saved(deck))
    assert png("blue") in parts_of(content).values()
    assert SECRET.encode() not in parts_of(content).values()
    assert (
        pptx.Presentation(io.BytesIO(content)).slide_master.shapes[-1].element.tag.endswith("pic")
    )


def test_a_template_from_libreoffice_has_its_look_read_from_its_prompts():
    template = house()
    master = template.slide_master
    master.element.remove(master.element.xpath("p:txStyles")[0])
    prompt = master.placeholders[0].text_frame.paragraphs[0].runs[0].font
    prompt.size, prompt.color.rgb = Pt(31), RGBColor(1, 2, 3)
    title = read(results(), templates.saved(template)).slides[1].shapes.title
    font = title.text_frame.paragraphs[0].runs[0].font
    assert (font.size, font.color.rgb) == (Pt(31), (1, 2, 3))


def test_a_template_that_was_not_cleaned_first_leaves_nothing_either():
    parts = parts_of(slides.write(headed(), used_template()))
    assert [name for name, part in parts.items() if SECRET.encode() in part] == []


def word_file():
    docx.Document().save(content := io.BytesIO())
    return content.getvalue()


def with_part(name, content):
    return zipped({**parts_of(templates.saved(house())), name: content})


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"", "not a PowerPoint file"),
        (lambda: b"%PDF-1.7", "not a PowerPoint file"),
        (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "password, or is in an old format"),
        (lambda: templates.saved(house())[:9000], "damaged"),
        (lambda: zipped({"notes.txt": "Hello"}), "damaged, or is not"),
        (lambda: with_part("ppt/slideMasters/slideMaster1.xml", "<p:sld"), "damaged"),
        (lambda: with_part("ppt/media/large.bin", bytes(2_000_000)), "more than 1 MB"),
        (lambda: templates.saved(house(["None of them"])), "no slide layouts"),
        (word_file, "another kind of Office file"),
    ],
)
def test_a_bad_template_is_refused_with_its_cause(make, message, monkeypatch):
    monkeypatch.setattr(templates, "MOST_UNPACKED_MB", 1)
    with pytest.raises(InputError, match=message):
        slides.house_style(make())
