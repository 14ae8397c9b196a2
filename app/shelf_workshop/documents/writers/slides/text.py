"""Paragraphs on a slide: their height, and their markup."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.sax.saxutils import escape

from pptx.util import Pt

from shelf_workshop.documents.writers.slides import fitting
from shelf_workshop.documents.writers.slides.fitting import Rectangle
from shelf_workshop.documents.writers.slides.layouts import TextArea
from shelf_workshop.documents.writers.text_widths import ARIAL_BOLD
from shelf_workshop.presentation import marks
from shelf_workshop.workshop.texts import printable

_INDENT = 20
# For a layout that leaves no space between paragraphs.
_LEAST_GAP = 6
# Black whatever the theme, since a dark theme's white would not show on turquoise.
_HIGHLIGHT = (
    '<a:solidFill><a:srgbClr val="000000"/></a:solidFill>'
    '<a:highlight><a:srgbClr val="{}"/></a:highlight>'
)
_MARKED = {"confidential": _HIGHLIGHT.format("00FFFF"), "barred": _HIGHLIGHT.format("000000")}


class Passage(NamedTuple):
    """A paragraph, with its `lead` in bold, in type that is a `share` of its neighbours' size."""

    text: str
    lead: str = ""
    is_bullet: bool = False
    share: float = 1


def height(passages: Sequence[Passage], place: TextArea, size: float) -> float:
    """Estimate the height in points of the paragraphs in a text area, at this font size."""
    total = place.insets[1]
    for passage in passages:
        words = fitting.shown(f"{passage.lead} {passage.text}").strip()
        room = place.box.width - place.insets[0]
        room -= max(place.indent, _INDENT) if passage.is_bullet else 0
        own = round(size * passage.share)
        is_bold = place.kind in ("title", "ctrTitle", "ftr")
        # Only the lead is bold.
        room /= 1 + (ARIAL_BOLD - 1) * len(passage.lead) / max(1, len(words))
        words = words.upper() if place.is_capitals else words
        total += fitting.lines(words, room / place.stretch, own, is_bold) * own * place.leading
    return total + _gap(place, size) * (len(passages) - 1)


def _gap(place: TextArea, size: float) -> float:
    return max(_LEAST_GAP if place.kind else 0, place.gap[0] * size + place.gap[1])


def fitted(passages: Sequence[Passage], place: TextArea, sizes: Sequence[float]) -> float | None:
    """Return the first of the font sizes at which the paragraphs fit the area, or None."""
    return next((s for s in sizes if height(passages, place, s) <= place.box.height + 0.5), None)


def pages(passages: Sequence[Passage], place: TextArea, size: float) -> list[list[Passage]]:
    """Share paragraphs among slides at this font size, cutting any that is longer than a slide."""

    def pieces(passage: Passage) -> Iterator[Passage]:
        def fits(words: str) -> bool:
            return bool(fitted([passage._replace(text=words)], place, [size]))

        for n, words in enumerate(fitting.cut(passage.text, fits)):
            yield passage._replace(text=words, lead="" if n else passage.lead)

    said = [piece for passage in passages for piece in pieces(passage)]
    shares = fitting.pages(
        len(said), lambda page: height([said[n] for n in page], place, size), place.box.height
    )
    return [said[page.start : page.stop] for page in shares]


def runs(text: str, size: float | None, ink: str = "", bold: bool = False) -> str:
    """Return the XML runs for a text, with its confidential parts highlighted or barred.

    With no size or `ink`, the text inherits its placeholder's size or colour.
    """
    settings = 'lang="en-GB"' + (f' sz="{round(100 * size)}"' if size else "")
    settings += ' b="1"' if bold else ""
    markup = []
    for run in marks.runs(text):
        underline = ' u="sng"' if run.kind == "confidential" else ""
        style = f"<a:rPr {settings}{underline}>{_MARKED.get(run.kind, ink)}</a:rPr>"
        # The full stop keeps a line break at the end of a run, which `printable` would drop.
        lines = printable(f"{run.text}.")[:-1].split("\n")
        parts = (f"<a:r>{style}<a:t>{escape(line)}</a:t></a:r>" if line else "" for line in lines)
        markup.append(f"<a:br>{style}</a:br>".join(parts))
    return "".join(markup) or f"<a:endParaRPr {settings}/>"


def paragraphs(passages: Sequence[Passage], place: TextArea, size: float) -> str:
    """Return the XML for the paragraphs, in a text area at this font size."""
    markup, ink = [], "" if place.is_styled else place.ink
    for n, passage in enumerate(passages):
        own = size if passage.share == 1 else round(size * passage.share)
        stated = None if place.is_styled and own == place.size else own
        indent = bullet = space = ""
        if passage.is_bullet and not place.has_bullets:
            indent = f' marL="{Pt(_INDENT)}" indent="{-Pt(_INDENT)}"'
            bullet = '<a:buFont typeface="Arial"/><a:buChar char="•"/>'
        elif not passage.is_bullet and (place.has_bullets or place.indent):
            indent, bullet = ' marL="0" indent="0"', "<a:buNone/>"
        if n and place.kind and not any(place.gap):
            space = f'<a:spcBef><a:spcPts val="{100 * _LEAST_GAP}"/></a:spcBef>'
        lead = runs(f"{passage.lead} ", stated, ink, bold=True) if passage.lead else ""
        words = lead + runs(passage.text, stated, ink)
        markup.append(f"<a:p><a:pPr{indent}>{space}{bullet}</a:pPr>{words}</a:p>")
    return "".join(markup)


def slide_number(number: int, place: TextArea) -> str:
    """Return the XML for a paragraph that holds the slide number field."""
    style = "/>" if place.is_styled else f' sz="{round(100 * place.size)}">{place.ink}</a:rPr>'
    return (
        ("<a:p>" if place.kind else '<a:p><a:pPr algn="r"/>')
        + '<a:fld id="{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}" type="slidenum">'
        + f'<a:rPr lang="en-GB"{style}<a:t>{number}</a:t></a:fld></a:p>'
    )


def position(box: Rectangle) -> str:
    """Return the XML that gives a shape this position and size."""
    left, top, wide, high = map(Pt, box)
    return f'<a:off x="{left}" y="{top}"/><a:ext cx="{wide}" cy="{high}"/>'


def shape(name: str, place: TextArea, content: str) -> str:
    """Return the XML for a placeholder or text box called `name`, around its paragraphs' XML.

    A placeholder states only how it differs from its layout's.
    """
    frame = f'<a:xfrm>{position(place.box)}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>'
    if place.kind:
        index = f' idx="{place.index}"' if place.index else ""
        role = (
            '<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>'
            f'<p:nvPr><p:ph type="{place.kind}"{index}/></p:nvPr>'
        )
        frame, body = "" if place.box == place.inherited else frame, "<a:bodyPr/>"
    else:
        role = '<p:cNvSpPr txBox="1"/><p:nvPr/>'
        body = '<a:bodyPr wrap="square" lIns="0" tIns="0" rIns="0" bIns="0"/>'
    return (
        f'<p:sp><p:nvSpPr><p:cNvPr id="0" name="{name}"/>{role}</p:nvSpPr><p:spPr>{frame}</p:spPr>'
        f"<p:txBody>{body}{content}</p:txBody></p:sp>"
    )
