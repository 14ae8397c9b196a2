"""Confidential marking. The redacted copy is the marked one, with what is marked taken out.

People's names and free text are marked before a document is described, so no section can forget
them. The app's own text is marked afterwards: in a block, row or panel whose basis is confidential,
only what was declared public when it was written stays unmarked (see `declared_text`).
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import TypeVar, assert_never

from elicitation_core.model import Text
from elicitation_core.survival.catalogue import LIFETIMES
from shelf_workshop.charts.spec import Annotation, Chart, Figure, Panel, Table
from shelf_workshop.declared_text import Basis, pieces_of
from shelf_workshop.documents.document import (
    AttachedFile,
    Block,
    Bullets,
    Contents,
    Document,
    Exhibit,
    Heading,
    Paragraph,
)
from shelf_workshop.presentation.marks import (
    CLEARED,
    CLEARED_END,
    CLOSE,
    OPEN,
    barred,
    marked,
    plain,
    unmarked,
)
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.privacy.secrecy import (
    Secrecy,
    free_text,
    pattern_for,
    peoples_prose,
    written_by_the_app,
)
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.privacy.views import View
from shelf_workshop.workshop.texts import printable
from shelf_workshop.workshop.words import passages, rewrite

T = TypeVar("T")
_CLEARED_TEXT = re.compile(f"{CLEARED}[^{CLEARED_END}]*{CLEARED_END}")
_PEOPLES_WORDS = re.compile(f"({OPEN}[^{CLOSE}]*{CLOSE}?|{_CLEARED_TEXT.pattern})")
_NUMBER = r"[<>−]?\d(?:[\d,.]*\d)?(?:e[−+-]?\d+)?%?"


def of_session(
    describe: Callable[[Session], Document], session: Session, redact: bool = False
) -> Document:
    """Build a session's document, highlighting or redacting whatever is confidential."""
    if (secrecy := Secrecy.of(session)) is None:
        return describe(session)
    tidy = rewrite(session, unmarked)
    free = dict.fromkeys(peoples_prose(tidy), False) | free_text(tidy)
    tidy = rewrite(tidy, lambda t: _enclosed(t, free[t]) if t in free else t, (Text.PROSE,))
    quantities = tuple(_findings_with_names_marked(f, secrecy) for f in tidy.quantities)
    tidy = _with_names_marked(tidy, secrecy).model_copy(update={"quantities": quantities})
    return _Marker(secrecy, session.quantities, redact).document(describe(tidy))


def of_view(
    describe: Callable[[View], Document], view: View, secrecy: Secrecy | None, redact: bool = False
) -> Document:
    """Build a view's document, such as the dossier, highlighting or redacting confidential text."""
    if secrecy is None:
        return describe(view)
    own = {text for findings in view.findings.values() for text in written_by_the_app(findings)}

    def enclose(text: str) -> str:
        return text if text in own else _enclosed(text, secrecy.is_cleared(text))

    findings = rewrite(rewrite(view.findings, unmarked), enclose, (Text.PROSE,))
    # An item is cleared as a whole, with its table and its file.
    is_cleared = {item.id: secrecy.is_cleared(item.as_passage) for item in view.items}
    parts = {
        "title": secrecy.names.replace(view.title, marked),
        "sources": {key: secrecy.names.replace(name, marked) for key, name in view.sources.items()},
        "switching": rewrite(rewrite(view.switching, unmarked), enclose, (Text.PROSE,)),
        "purpose": enclose(view.purpose),
        "population": enclose(view.population),
        "findings": {q: _findings_with_names_marked(f, secrecy) for q, f in findings.items()},
        "items": tuple(
            rewrite(item, partial(_enclosed, is_cleared=is_cleared[item.id]), (Text.PROSE,))
            for item in view.items
        ),
    }
    withheld = {item.attachment for item in view.items if not is_cleared[item.id]}
    document = describe(view.model_copy(update=parts))
    document.blocks = [
        replace(block, is_confidential=block.attachment in withheld)
        if isinstance(block, AttachedFile)
        else block
        for block in document.blocks
    ]
    return _Marker(secrecy, view.findings.values(), redact).document(document)


def _enclosed(text: str, is_cleared: bool) -> str:
    """Mark free text as cleared or confidential, by paragraph, since a section may split it."""
    before, after = (CLEARED, CLEARED_END) if is_cleared else (OPEN, CLOSE)
    paragraphs = (paragraph.strip() for paragraph in printable(text).split("\n\n"))
    return "\n\n".join(before + paragraph + after for paragraph in paragraphs if paragraph)


def _with_names_marked(data: T, secrecy: Secrecy) -> T:
    return rewrite(data, lambda label: secrecy.names.replace(label, marked), (Text.LABEL,))


def _findings_with_names_marked(findings: Findings, secrecy: Secrecy) -> Findings:
    """Mark the confidential names in a quantity's labels, and so in its usual definition."""
    before, changed = findings.quantity, _with_names_marked(findings, secrecy)
    survival = changed.quantity.survival
    if survival and before.survival and before.definition == before.survival.usual_definition:
        quantity = changed.quantity.model_copy(update={"definition": survival.usual_definition})
        return changed.model_copy(update={"quantity": quantity})
    return changed


def _quotes_marked_words(chart: Chart) -> bool:
    """Return whether any text in a chart carries a confidentiality mark."""
    said = [mark.text if isinstance(mark, Annotation) else mark.name for mark in chart.marks]
    said += [label for axis in (chart.x, chart.y) for _, label in axis.ticks or ()]
    said += [cell for row in (chart.table.header, *chart.table.rows) for cell in row]
    words = "".join([chart.summary, chart.x.title, chart.y.title, *said])
    return unmarked(words) != words


def _public_names(secrecy: Secrecy, quantities: Iterable[Findings]) -> list[str]:
    """Return the public names that hold digits, such as “5-FU” or a question's “7 years”."""
    asked = [findings.quantity for findings in quantities]
    names = [*passages(asked, (Text.LABEL,)), *secrecy.names.public]
    names += [lifetime.label for lifetime in LIFETIMES.values()]
    names += [q.survival.time(q.survival.target) for q in asked if q.survival]
    # An arm that is called “1” must not make that number public.
    return [name for name in names if any(map(str.isdigit, name)) and any(map(str.isalpha, name))]


class _Marker:
    """Marks the text of a document that has been described."""

    def __init__(self, secrecy: Secrecy, quantities: Iterable[Findings], redact: bool) -> None:
        self.secrecy, self.redact = secrecy, redact
        names = pattern_for(_public_names(secrecy, quantities))
        self.numbers = re.compile(rf"(?P<name>(?<![\d.,]){names})|{_NUMBER}")

    def document(self, document: Document) -> Document:
        """Return the document with confidential content marked or redacted, and a notice."""
        what = (
            "confidential figures, the judgements and curves that rest on them"
            if self.secrecy.judgements
            else "the trial's figures"
        ) + ", and any free text that the facilitator has not cleared"
        statuses, blocks = dict(document.statuses), document.blocks
        if self.redact:
            statuses["Redacted"] = (
                f"Redacted: black bars stand for {what}. Remarks that are made only about some "
                "results are left out, since their presence would be revealing."
            )
            blocks = [block for block in blocks if not self._is_confidential_remark(block)]
        else:
            statuses["Confidential"] = (
                f"Confidential: not to be published or passed on. Highlighting marks {what}."
            )
        return replace(
            document,
            title=self.label(document.title),
            subtitle=self.label(document.subtitle),
            statuses=statuses,
            blocks=list(map(self._block, blocks)),
        )

    def _is_confidential_remark(self, block: Block) -> bool:
        if not isinstance(block, Paragraph | Bullets):
            return False
        return block.is_remark and self.secrecy.hides(block.basis)

    def _block(self, block: Block) -> Block:
        match block:
            case Heading():
                # Even the wording of a finding, such as "adds", would be revealing.
                if self.secrecy.hides(block.basis):
                    topic = self.label(block.topic)
                    text = topic if self.redact else self.content(block.text, block.basis)
                    return replace(block, text=text, topic=topic)
                return replace(block, text=self.label(block.text), topic=self.label(block.topic))
            case Paragraph():
                lead = self.label(block.lead, block.basis)
                return replace(block, text=self.content(block.text, block.basis), lead=lead)
            case Bullets():
                return replace(block, items=[self.content(i, block.basis) for i in block.items])
            case Exhibit():
                return self._exhibit(block)
            case AttachedFile():
                name = block.attachment.name
                if block.is_confidential or self.secrecy.names.occur_in(name):
                    kept = replace(block, is_confidential=True)
                    return Paragraph(barred(marked(name)), "Attached.") if self.redact else kept
                return block
            case Contents():
                return block
        assert_never(block)

    def _exhibit(self, exhibit: Exhibit) -> Exhibit:
        bases, content, labels = exhibit.bases, exhibit.content, exhibit.labels
        if isinstance(content, Figure):
            content = replace(content, panels=list(map(self._panel, content.panels, bases)))
        else:
            rows = [
                [self.label(cell, basis) for cell in row[:labels]]
                + [self.content(cell, basis) for cell in row[labels:]]
                for row, basis in zip(content.rows, bases, strict=True)
            ]
            content = Table([self.label(cell, *bases) for cell in content.header], rows)
        return replace(
            exhibit,
            content=content,
            caption=self.label(exhibit.caption, *bases),
            note=self.content(exhibit.note, *bases),
            bands={row: self.label(band, bases[row]) for row, band in exhibit.bands.items()},
        )

    def _panel(self, panel: Panel, basis: Basis) -> Panel:
        assert panel.chart
        is_secret = self.secrecy.hides(basis) or _quotes_marked_words(panel.chart)
        title = plain(self.label(panel.title, basis))
        return Panel(title, None if is_secret and self.redact else panel.chart, is_secret)

    def content(self, text: str, *bases: Basis) -> str:
        """Mark a paragraph, note or cell. If it is confidential, all undeclared text is marked."""
        return self._marked(text, bases, self._whole)

    def label(self, text: str, *bases: Basis) -> str:
        """Mark a caption or a heading. If it is confidential, undeclared numbers are marked."""
        return self._marked(text, bases, partial(self._words, own=self._numbers))

    def _marked(self, text: str, bases: Iterable[Basis], undeclared: Callable[[str], str]) -> str:
        mark = {"public": self._words, "sensitive": self._whole, "undeclared": undeclared}
        is_hidden, parts = self.secrecy.hides(*bases), []
        for piece in pieces_of(text):
            hides_piece = is_hidden or (piece.basis and self.secrecy.hides(piece.basis))
            parts.append(mark[piece.kind if hides_piece else "public"](piece.text))
        result = "".join(parts).replace(CLOSE + OPEN, "")
        return barred(result) if self.redact else result

    def _whole(self, text: str) -> str:
        """Mark all of a text, unless it is one passage that the facilitator has cleared."""
        if _CLEARED_TEXT.fullmatch(text) or not text.strip():
            return self._words(text)
        return marked(unmarked(text))

    def _words(self, text: str, own: Callable[[str], str] = str) -> str:
        """Keep the marks on people's words, and apply `own` to the app's words between them."""
        parts = []
        for part in _PEOPLES_WORDS.split(text):
            if part.startswith(OPEN):
                parts.append(marked(unmarked(part)))
            elif part.startswith(CLEARED):
                parts.append(self.secrecy.names.replace(unmarked(part), marked))
            else:
                parts.append(own(unmarked(part)))
        return "".join(parts)

    def _numbers(self, text: str) -> str:
        return self.numbers.sub(lambda found: found["name"] or marked(found[0]), text)
