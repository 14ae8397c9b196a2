"""Shares a document's blocks among slides.

Breaks are planned on the redacted text, which a marked copy and its redacted copy have in common.
Type then shrinks to fit the real text, and only if that fails do the two copies differ.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import assert_never

from pptx.presentation import Presentation

from shelf_workshop.charts.spec import Figure, Table
from shelf_workshop.documents import marks
from shelf_workshop.documents.document import (
    Attached,
    Bullets,
    Contents,
    Document,
    Exhibit,
    Heading,
    Paragraph,
)
from shelf_workshop.documents.writers.slides import figures, fitting, tables, templates, text
from shelf_workshop.documents.writers.slides.design import plain_style
from shelf_workshop.documents.writers.slides.fitting import CONTINUED, Box
from shelf_workshop.documents.writers.slides.layouts import Layouts
from shelf_workshop.documents.writers.slides.slide import SMALL, Frame, Slide
from shelf_workshop.documents.writers.slides.text import Passage

_STATUSES = ("Confidential", "Redacted", "Fictional", "Draft")
_LARGEST, _PLANNED, _BESIDE_EXHIBIT, _SMALLEST = 20, 18, 16, 13
# The shares of the body that text over an exhibit, and a caption under it, may take.
_PLANNED_SHARE, _MOST_SHARE = 0.22, 0.35
_GAP = 10


def write(
    document: Document,
    template: bytes | None = None,
    progress: Callable[[float], None] = lambda done: None,
) -> bytes:
    """`template` is a house's .pptx or .potx. `progress` is told the share that is done."""
    deck, layouts = templates.opened(plain_style() if template is None else template)
    properties = deck.core_properties
    properties.title, properties.last_modified_by = fitting.shown(document.title)[:255], ""
    properties.created = properties.modified = datetime.now(UTC)
    writer = _Writer(deck, layouts, document)
    blocks = [block for block in document.blocks if not isinstance(block, Contents)]
    for n, block in enumerate(blocks, 1):
        writer.add(block)
        progress(n / (len(blocks) + 1))
    writer.end_heading()
    content = templates.saved(deck)
    progress(1)
    return content


class _Writer:
    def __init__(self, deck: Presentation, layouts: Layouts, document: Document) -> None:
        self.deck, self.scale = deck, layouts.scale
        notices = list(map(fitting.shown, document.notices))
        status = " · ".join(s for s in _STATUSES if any(n.startswith(s) for n in notices))
        self.for_text = Frame(layouts.text, status, self.scale)
        self.for_exhibit = Frame(layouts.exhibit, status, self.scale)
        # Text waits, since it may turn out to introduce an exhibit.
        self.waiting: list[Passage] = []
        self.heading = Heading(0, "", document.subtitle or document.title)
        self.has_slide = self.has_exhibit = False
        self._cover(document, Frame(layouts.cover, status, self.scale, is_cover=True))

    def _sizes(self, largest: float) -> list[float]:
        largest = min(largest * self.scale, max(self.for_text.body.size, _SMALLEST * self.scale))
        return fitting.sizes(largest, _SMALLEST * self.scale)

    @contextmanager
    def _slide(self, frame: Frame, title: str, is_continued: bool = False) -> Iterator[Slide]:
        yield (slide := Slide(self.deck, frame, title, CONTINUED if is_continued else ""))
        slide.finish()

    def _cover(self, document: Document, frame: Frame) -> None:
        place, box = frame.body, frame.body.box
        subtitle = [Passage(document.subtitle)] if document.subtitle else []
        notices = [Passage(notice, share=0.65) for notice in document.notices]
        deeper = place.moved(box.between(box.top, frame.layout.floor))
        least = SMALL * self.scale
        sizes = fitting.sizes(min(28 * self.scale, max(place.size, least / 0.65)), least / 0.65)
        said = subtitle + notices
        if not (size := text.fitted(said, place, sizes) or text.fitted(said, deeper, sizes)):
            said, self.waiting = subtitle, list(map(Passage, document.notices))
            size = text.fitted(said, deeper, fitting.sizes(sizes[0], least)) or least
        with self._slide(frame, document.title) as slide:
            if said:
                high = max(box.height, text.height(said, place, size))
                slide.say("Subtitle", said, place.moved(box._replace(height=high)), size)

    def add(self, block: Heading | Paragraph | Bullets | Exhibit | Attached) -> None:
        match block:
            case Heading():
                self.end_heading(has_subheading=block.level > self.heading.level)
                self.heading, self.has_slide, self.has_exhibit = block, False, False
            case Paragraph():
                self.waiting.append(Passage(block.text, block.lead))
            case Bullets():
                self.waiting += [Passage(item, is_bullet=True) for item in block.items]
            case Attached(attachment):
                name = marks.marked(attachment.name) if block.is_confidential else attachment.name
                if attachment.is_picture:
                    self._attached(block, name)
                else:
                    self.waiting.append(Passage(f"The file “{name}” comes with the dossier."))
            case Exhibit():
                self._exhibit(block)
            case _:
                assert_never(block)

    def end_heading(self, has_subheading: bool = False) -> None:
        self._text_slides()
        if self.heading.level and not (self.has_slide or has_subheading):
            with self._slide(self.for_exhibit, self.heading.text):
                pass

    def _text_slides(self) -> None:
        place, sizes = self.for_text.body, self._sizes(_LARGEST)
        planned = self._sizes(_PLANNED)[0]
        passages, self.waiting = self.waiting, []

        def paged(said: Sequence[Passage]) -> list[range]:
            # A list stays with the paragraph that introduces it.
            starts = {n for n in range(1, len(said)) if said[n].is_bullet <= said[n - 1].is_bullet}

            def height(page: range) -> float:
                return text.height(said[page.start : page.stop], place, planned)

            return fitting.pages(len(said), height, place.box.height, starts)

        def size_of(pages: list[range], sizes: list[float]) -> float | None:
            found = [text.fitted(passages[page.start : page.stop], place, sizes) for page in pages]
            return min((size or 0 for size in found), default=sizes[0]) or None

        def pieces(passage: Passage) -> list[Passage]:
            def fits(words: str) -> bool:
                return bool(text.fitted([passage._replace(text=words)], place, [planned]))

            first, *rest = fitting.cut(passage.text, fits)
            return [passage._replace(text=first), *(passage._replace(text=t, lead="") for t in rest)]

        pages = paged([passage.redacted() for passage in passages])
        if not (size := size_of(pages, sizes)):
            passages = [piece for passage in passages for piece in pieces(passage)]
            pages, size = paged(passages), planned
        for page in pages:
            with self._slide(self.for_text, self.heading.text, self.has_slide) as slide:
                slide.say("Text", passages[page.start : page.stop], place, size)
            self.has_slide = True

    def _exhibit(self, exhibit: Exhibit) -> None:
        caption = [Passage(exhibit.caption, f"{exhibit.kind} {exhibit.number}.")]
        stage = self._stage(caption + ([Passage(exhibit.note)] if exhibit.note else []))
        title = self._title(exhibit.caption)
        content = exhibit.content
        if isinstance(content, Table):
            place = stage.frame.body.moved(stage.room)
            sheets = tables.sheets(exhibit, content, place, stage.redacted_room.height, self.scale)
            for n, sheet in enumerate(sheets):
                with self._staged(stage, title, n) as (slide, room):
                    slide.add(sheet.markup(room, fitting.shown(exhibit.caption)))
        else:
            self._figure(content, stage, title)
        self._after(stage)

    def _figure(self, figure: Figure, stage: "_Stage", title: str) -> None:
        for n, part in enumerate(figures.parts(figure, stage.redacted_room, self.scale)):
            with self._staged(stage, title, n) as (slide, room):
                slide.show(figures.picture(part, room, self.scale), room, fitting.shown(part.summary))

    def _attached(self, block: Attached, name: str) -> None:
        stage = self._stage([Passage(name, "Confidential.")] if block.is_confidential else [])
        with self._staged(stage, self._title(name), 0) as (slide, room):
            slide.show(block.picture(), room, fitting.shown(name), most_zoom=1.5 * self.scale)
        self._after(stage)

    def _title(self, caption: str) -> str:
        """The first exhibit has its heading, and each further one its caption's first sentence."""
        if not self.has_exhibit:
            return self.heading.text
        sentence = re.match(rf"(?:{marks.OPEN}.*?{marks.CLOSE}|.)*?(?=\. [A-Z]|\.?$)", caption, re.S)
        return sentence[0] if sentence and sentence[0] else self.heading.text

    def _stage(self, foot: list[Passage]) -> "_Stage":
        """Take the waiting text as an exhibit's introduction, or give it slides of its own."""
        sizes, body = self._sizes(_BESIDE_EXHIBIT), self.for_text.body
        redacted = [passage.redacted() for passage in self.waiting]
        most = body.moved(body.box._replace(height=_PLANNED_SHARE * body.box.height))
        size = text.fitted(self.waiting, most, sizes)
        most = body.moved(body.box._replace(height=_MOST_SHARE * body.box.height))
        size = size or text.fitted(self.waiting, most, sizes[-1:])
        if not size or text.height(redacted, body, sizes[0]) > _PLANNED_SHARE * body.box.height:
            self._text_slides()
        introduction, self.waiting = self.waiting, []
        frame = self.for_text if introduction else self.for_exhibit
        return _Stage(frame, introduction, size or sizes[0], sizes[0], foot)

    @contextmanager
    def _staged(self, stage: "_Stage", title: str, n: int) -> Iterator[tuple[Slide, Box]]:
        with self._slide(self.for_exhibit if n else stage.frame, title, n > 0) as slide:
            room, body = stage.room, stage.frame.body
            if stage.introduction and not n:
                place = body.moved(body.box.between(body.box.top, room.top - stage.gap))
                slide.say("Text", stage.introduction, place, stage.size)
            yield slide, room.between(body.box.top, room.bottom) if n else room
            if stage.foot:
                place = stage.small.moved(room.between(room.bottom + stage.gap, stage.bottom))
                slide.say("Caption", stage.foot, place, place.size)

    def _after(self, stage: "_Stage") -> None:
        self.has_slide = self.has_exhibit = True
        self.waiting += stage.left_over


class _Stage:
    """The room for an exhibit, between the text that introduces it and its caption."""

    def __init__(
        self, frame: Frame, introduction: list[Passage], size: float, planned: float, foot: list[Passage]
    ) -> None:
        self.frame, self.introduction, self.size = frame, introduction, size
        body, self.gap = frame.body, _GAP * frame.scale
        # In line with the body's text, which has margins.
        box = body.box._replace(left=body.box.left + body.insets[0] / 2)
        box = box._replace(width=box.width - body.insets[0])
        self.bottom = min(box.bottom, frame.body.box.bottom)
        self.small = body.text_box(box._replace(height=_MOST_SHARE * box.height), SMALL * frame.scale)
        # A caption or note that would crowd the exhibit out follows it as text.
        kept = len(foot)
        while kept and not text.fitted(foot[:kept], self.small, [self.small.size]):
            kept -= 1
        self.foot, self.left_over = foot[:kept], foot[kept:]

        def room(above: list[Passage], size: float, below: list[Passage]) -> Box:
            top = text.height(above, body, size) + self.gap if above else 0
            bottom = text.height(below, self.small, self.small.size) + self.gap if below else 0
            return box.between(box.top + top, self.bottom - bottom)

        self.room = room(introduction, size, self.foot)
        above, below = ([one.redacted() for one in said] for said in (introduction, self.foot))
        self.redacted_room = room(above, planned, below)
