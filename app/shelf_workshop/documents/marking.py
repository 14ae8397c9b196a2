"""Confidential marking. The redacted copy is the marked one, with what is marked taken out.

People's free text is marked before a document is described, so no section can forget it. The
app's own text is marked afterwards, by the basis of each block, row and panel.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Literal, assert_never

from elicitation_core.model import Text
from elicitation_core.survival.catalogue import LIFETIMES
from elicitation_core.survival.evidence import DAYS
from shelf_workshop.charts.spec import Annotation, Chart, Figure, Panel, Table
from shelf_workshop.documents.document import (
    Attached,
    Basis,
    Block,
    Bullets,
    Contents,
    Document,
    Exhibit,
    Heading,
    Paragraph,
)
from shelf_workshop.documents.marks import CLOSE, OPEN, barred, marked, plain
from shelf_workshop.workshop.meeting.dossier import DossierItem
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.privacy.secrecy import (
    Secrecy,
    either,
    free_text,
    peoples_prose,
    written_by_the_app,
)
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.privacy.views import View
from shelf_workshop.workshop.texts import printable
from shelf_workshop.workshop.words import passages, rewrite

# Around free text that the facilitator has cleared, until the marking is done.
_CLEARED, _CLEARED_END = "\ufdd2", "\ufdd3"
_FREE_TEXT = re.compile(f"({OPEN}[^{CLOSE}]*{CLOSE}?|{_CLEARED}[^{_CLEARED_END}]*{_CLEARED_END})")
_MARKS = re.compile(f"[{OPEN}{CLOSE}{_CLEARED}{_CLEARED_END}]")
_NUMBER = r"[<>−]?\d(?:[\d,.]*\d)?(?:e[−+-]?\d+)?%?"
# The app's own numbers, which are the same whatever the data.
_CONSTANTS = (
    r"\b(?:80|90|95)% (?:interval|band|limits|confidence)|\b\d[\d.]*(?:st|nd|rd|th)\b"
    r"|\bproportion from 0 to 1\b|\bk is to 1\b|\bup to 100%|\bDiscounting is at [\d.]+%"
    r"|\bmeans a 1% chance\b|” a 10% chance\b"
    r"|\b(?:[Ss]tep|[Rr]ound|[Aa]ttempt|Question|Recommendation|TSD|RIO) \d+(?![.,]?\d|%)"
    r"|\b\d+ (?:of \d+ )?experts?\b|\b\d\d? [A-Z][a-z]+ \d{4}\b|\bin 100\b(?![%.,]\d|%)"
)
# Their names head rows and panels, so to bar them elsewhere would hide nothing.
_MODELS = [lifetime.label for lifetime in LIFETIMES.values()]
_TIME = re.compile(rf"(?<![\d.,])\d[\d.]* (?:{'|'.join(f'{unit}?' for unit in DAYS)})\b")
Extent = Literal["names", "numbers", "label", "whole"]


def of_session(
    describe: Callable[[Session], Document], session: Session, redact: bool = False
) -> Document:
    """A document of the session: marked if anything is confidential, or else as it is."""
    if (secrecy := Secrecy.of(session)) is None:
        return describe(session)
    tidy = rewrite(session, lambda text: _MARKS.sub("", text))
    free = dict.fromkeys(peoples_prose(tidy), False) | free_text(tidy)
    tidy = rewrite(tidy, lambda t: _enclosed(t, free[t]) if t in free else t, (Text.PROSE,))
    return _Marker(secrecy, session.quantities, redact).document(describe(tidy))


def of_view(
    describe: Callable[[View], Document], view: View, secrecy: Secrecy | None, redact: bool = False
) -> Document:
    """The same for a document that is made from a view, as the dossier is."""
    if secrecy is None:
        return describe(view)
    own = {text for findings in view.findings.values() for text in written_by_the_app(findings)}

    def enclose(text: str) -> str:
        return text if text in own else _enclosed(text, secrecy.is_cleared(text))

    findings = rewrite(view.findings, lambda text: _MARKS.sub("", text))
    parts = {
        "purpose": enclose(view.purpose),
        "population": enclose(view.population),
        "findings": rewrite(findings, enclose, (Text.PROSE,)),
        "items": tuple(_item(item, secrecy.is_cleared(item.as_passage)) for item in view.items),
    }
    withheld = {i.attachment for i in view.items if not secrecy.is_cleared(i.as_passage)}
    document = describe(view.model_copy(update=parts))
    document.blocks = [
        replace(block, is_confidential=block.attachment in withheld)
        if isinstance(block, Attached)
        else block
        for block in document.blocks
    ]
    return _Marker(secrecy, view.findings.values(), redact).document(document)


def _enclosed(text: str, is_cleared: bool) -> str:
    """Paragraph by paragraph, since a section may part them."""
    before, after = (_CLEARED, _CLEARED_END) if is_cleared else (OPEN, CLOSE)
    paragraphs = (paragraph.strip() for paragraph in printable(text).split("\n\n"))
    return "\n\n".join(before + paragraph + after for paragraph in paragraphs if paragraph)


def _item(item: DossierItem, is_cleared: bool) -> DossierItem:
    return rewrite(item, lambda text: _enclosed(text, is_cleared), (Text.PROSE,))


def _words_of(chart: Chart) -> str:
    said = [mark.text if isinstance(mark, Annotation) else mark.name for mark in chart.marks]
    said += [label for axis in (chart.x, chart.y) for _, label in axis.ticks or ()]
    said += [cell for row in (chart.table.header, *chart.table.rows) for cell in row]
    return "\n".join([chart.summary, chart.x.title, chart.y.title, *said])


class _Marker:
    def __init__(self, secrecy: Secrecy, quantities: Iterable[Findings], redact: bool) -> None:
        self.secrecy, self.redact = secrecy, redact
        asked = [findings.quantity for findings in quantities]
        names = [*passages(asked, (Text.LABEL,)), *secrecy.names.public]
        names += _MODELS
        names += [f"at {s.time(s.target)}" for quantity in asked if (s := quantity.survival)]
        # An arm that is called “1” must not make that number public.
        spared = either(
            name for name in names if re.search(r"\d", name) and re.search(r"[^\W\d]", name)
        )
        self.numbers = re.compile(f"(?P<spared>(?i:{spared})|{_CONSTANTS})|{_NUMBER}")
        self.labels = re.compile(
            f"(?P<spared>(?i:{spared})|{_CONSTANTS}|{_TIME.pattern})|{_NUMBER}"
        )

    def is_secret(self, *bases: Basis) -> bool:
        secret = {"trial": self.secrecy.figures, "judgements": self.secrecy.judgements}
        return any(secret[shows] if of is None else secret[shows] & of for shows, of in bases)

    def document(self, document: Document) -> Document:
        what = (
            "confidential figures, the judgements and curves that rest on them"
            if self.secrecy.judgements
            else "the trial's figures"
        ) + ", and any free text that the facilitator has not cleared"
        notice = (
            f"Redacted: black bars stand for {what}."
            if self.redact
            else f"Confidential: not to be published or passed on. Highlighting marks {what}."
        )
        return replace(
            document,
            title=self.text(document.title),
            subtitle=self.text(document.subtitle),
            notices=[*document.notices, notice],
            blocks=list(map(self.block, document.blocks)),
        )

    def block(self, block: Block) -> Block:
        match block:
            case Heading():
                return replace(block, text=self.text(block.text))
            case Paragraph() if block.is_finding and self.is_secret(block.basis):
                whole = self._done(marked(_MARKS.sub("", block.text)))
                return replace(block, text=whole, lead=self.text(block.lead, "label", block.basis))
            case Paragraph():
                lead = self.text(block.lead, "label", block.basis)
                return replace(block, text=self.text(block.text, "numbers", block.basis), lead=lead)
            case Bullets():
                items = [self.text(item, "numbers", block.basis) for item in block.items]
                return replace(block, items=items)
            case Exhibit():
                return self._exhibit(block)
            case Attached():
                name = block.attachment.name
                if block.is_confidential or self.secrecy.names.replace(name, marked) != name:
                    kept = replace(block, is_confidential=True)
                    return Paragraph(barred(marked(name)), "Attached.") if self.redact else kept
                return block
            case Contents():
                return block
        assert_never(block)

    def _exhibit(self, exhibit: Exhibit) -> Exhibit:
        bases, content = exhibit.bases, exhibit.content
        if isinstance(content, Figure):
            content = replace(content, panels=list(map(self._panel, content.panels, bases)))
        else:
            rows = [
                [
                    self.text(cell, "label" if column < exhibit.labels else "whole", basis)
                    for column, cell in enumerate(row)
                ]
                for row, basis in zip(content.rows, bases, strict=True)
            ]
            content = Table([self.text(cell, "label", *bases) for cell in content.header], rows)
        return replace(
            exhibit,
            content=content,
            caption=self.text(exhibit.caption, "label", *bases),
            note=self.text(exhibit.note, "label", *bases),
            bands={
                row: self.text(band, "label", bases[row]) for row, band in exhibit.bands.items()
            },
        )

    def _panel(self, panel: Panel, basis: Basis) -> Panel:
        assert panel.chart
        words = _words_of(panel.chart)
        is_secret = self.is_secret(basis) or self.secrecy.names.replace(words, marked) != words
        is_secret |= bool(_MARKS.search(words))
        title = plain(self.text(panel.title, "label", basis))
        return Panel(title, None if is_secret and self.redact else panel.chart, is_secret)

    def text(self, text: str, extent: Extent = "names", *bases: Basis) -> str:
        """Mark confidential names, and as much more as `extent` says if a basis is confidential."""
        extent = extent if self.is_secret(*bases) else "names"
        parts = []
        for part in _FREE_TEXT.split(text):
            if part.startswith(OPEN):
                parts.append(marked(_MARKS.sub("", part)))
            else:
                own = "names" if part.startswith(_CLEARED) else extent
                parts.append(self._own_words(_MARKS.sub("", part), own))
        return self._done("".join(parts).replace(CLOSE + OPEN, ""))

    def _own_words(self, text: str, extent: Extent) -> str:
        if extent == "whole":
            return marked(text) if text.strip() and text not in _MODELS else text
        named = self.secrecy.names.replace(text, marked)
        if extent == "names":
            return named
        pattern = self.labels if extent == "label" else self.numbers
        return "".join(
            part
            if part.startswith(OPEN)
            else pattern.sub(lambda found: found["spared"] or marked(found[0]), part)
            for part in _FREE_TEXT.split(named)
        )

    def _done(self, text: str) -> str:
        return barred(text) if self.redact else text
