"""Sets a document's blocks in three layouts: the cover, text, and one table or figure.

The results are written to take one slide for each heading. The dossier holds text and tables of any
length, which continue on further slides.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import takewhile
from typing import NamedTuple, assert_never

from pptx.presentation import Presentation

from shelf_workshop.charts.spec import Table
from shelf_workshop.documents.document import (
    AttachedFile,
    Bullets,
    Contents,
    Document,
    Exhibit,
    Heading,
    Paragraph,
)
from shelf_workshop.documents.writers.slides import figures, fitting, tables, templates, text
from shelf_workshop.documents.writers.slides.design import plain_style
from shelf_workshop.documents.writers.slides.fitting import CONTINUED, Rectangle
from shelf_workshop.documents.writers.slides.layouts import Layouts, TextArea
from shelf_workshop.documents.writers.slides.slide import SMALL, Frame, Slide
from shelf_workshop.documents.writers.slides.text import Passage
from shelf_workshop.presentation import marks

_TEXT_SIZES, _INTRODUCTION_SIZE, _GAP = (20, 18, 16), 16, 10
# The most of a slide's body that the text above an exhibit, or below it, may take.
_MOST_SHARE = 0.25
# The size of the cover's notices, as a share of its subtitle's.
_NOTICE = 0.65
# A sentence does not end inside a mark, or at the likes of “vs. Placebo”.
_FIRST_SENTENCE = re.compile(
    rf"(?>{marks.OPEN}.*?{marks.CLOSE}|.)+?(?=(?<=[^\s.]{{4}})\. [A-Z]|\.?$)", re.DOTALL
)


def write(
    document: Document,
    template: bytes | None = None,
    progress: Callable[[float], None] = lambda done: None,
) -> bytes:
    """Return a document as the contents of a .pptx file.

    `template` is a house style's .pptx or .potx. `progress` is called with the share that is done.
    """
    deck, layouts = templates.opened(plain_style() if template is None else template)
    properties = deck.core_properties
    properties.title, properties.last_modified_by = fitting.shown(document.title)[:255], ""
    properties.created = properties.modified = datetime.now(UTC)
    writer = _Writer(deck, layouts, document)
    blocks = [block for block in document.blocks if not isinstance(block, Contents)]
    for n, block in enumerate(blocks, 1):
        rest = takewhile(lambda later: not isinstance(later, Heading), blocks[n:])
        writer.add(block, is_last_exhibit=not any(isinstance(later, Exhibit) for later in rest))
        progress(n / (len(blocks) + 1))
    writer.end_heading()
    content = templates.saved(deck)
    progress(1)
    return content


class _ExhibitArea(NamedTuple):
    """The room for an exhibit, and the arguments of `Slide.say` for the text above and below it."""

    frame: Frame
    room: Rectangle
    texts: list[tuple[str, list[Passage], TextArea, float]]


class _Writer:
    """Adds a document's blocks to a presentation, in order."""

    def __init__(self, deck: Presentation, layouts: Layouts, document: Document) -> None:
        # Type grows with a large slide. On a small one only figures shrink, having no size to set.
        self.deck, self.scale, self.figure_scale = deck, max(1, layouts.scale), layouts.scale
        self.for_text = Frame(layouts.text, document.status, self.scale)
        self.for_exhibit = Frame(layouts.exhibit, document.status, self.scale)
        # Text waits, since it may turn out to introduce an exhibit.
        self.waiting: list[Passage] = []
        self.heading = Heading(0, "", document.subtitle or document.title)
        self.has_slide = self.has_exhibit = False
        self._cover(document, Frame(layouts.cover, document.status, self.scale, is_cover=True))

    @contextmanager
    def _slide(self, frame: Frame, title: str, is_continued: bool = False) -> Iterator[Slide]:
        slide = Slide(self.deck, frame, title, CONTINUED if is_continued else "")
        yield slide
        slide.finish()

    def _cover(self, document: Document, frame: Frame) -> None:
        place, box = frame.body, frame.body.box
        subtitle = [Passage(document.subtitle)] if document.subtitle else []
        notices = [Passage(notice, share=_NOTICE) for notice in document.notices]
        deeper = place.moved(box.between(box.top, frame.layout.floor))
        least = SMALL * self.scale
        sizes = fitting.sizes(
            min(28 * self.scale, max(place.size, least / _NOTICE)), least / _NOTICE
        )
        said = subtitle + notices
        size = text.fitted(said, place, sizes) or text.fitted(said, deeper, sizes)
        if not size:
            said, self.waiting = subtitle, list(map(Passage, document.notices))
            size = text.fitted(said, deeper, fitting.sizes(sizes[0], least)) or least
        with self._slide(frame, document.title) as slide:
            high = max(box.height, text.height(said, place, size))
            slide.say("Subtitle", said, place.moved(box._replace(height=high)), size)

    def add(
        self, block: Heading | Paragraph | Bullets | Exhibit | AttachedFile, is_last_exhibit: bool
    ) -> None:
        """Add the next block. `is_last_exhibit` says that no exhibit follows under this heading."""
        match block:
            case Heading():
                self.end_heading(has_subheading=block.level > self.heading.level)
                self.heading, self.has_slide, self.has_exhibit = block, False, False
            case Paragraph():
                self.waiting.append(Passage(block.text, block.lead))
            case Bullets():
                self.waiting += [Passage(item, is_bullet=True) for item in block.items]
            case AttachedFile(attachment):
                name = marks.marked(attachment.name) if block.is_confidential else attachment.name
                if attachment.is_picture:
                    self._picture(block, name)
                else:
                    self.waiting.append(Passage(f"The file “{name}” comes with the dossier."))
            case Exhibit():
                self._exhibit(block, is_last_exhibit)
            case _:
                assert_never(block)

    def end_heading(self, has_subheading: bool = False) -> None:
        """Write any text that is still waiting under the current heading.

        A heading with no slide and no subheading gets a slide with only its title.
        """
        self._text_slides()
        if self.heading.level and not (self.has_slide or has_subheading):
            with self._slide(self.for_exhibit, self.heading.text):
                pass

    def _text_slides(self) -> None:
        place, sizes = self.for_text.body, [size * self.scale for size in _TEXT_SIZES]
        size = text.fitted(self.waiting, place, sizes) or sizes[-1]
        for page in text.pages(self.waiting, place, size):
            with self._slide(self.for_text, self.heading.text, self.has_slide) as slide:
                slide.say("Text", page, place, size)
            self.has_slide = True
        self.waiting = []

    def _exhibit(self, exhibit: Exhibit, is_last: bool) -> None:
        # Only the dossier's exhibits are numbered, to match its other formats.
        number = "" if self.heading.topic else f"{exhibit.kind} {exhibit.number}."
        foot = [
            Passage(exhibit.caption, number),
            *([Passage(exhibit.note)] if exhibit.note else []),
        ]
        area = self._exhibit_area(foot)
        title, content = self._title(exhibit.caption, is_last), exhibit.content
        if isinstance(content, Table):
            place = area.frame.body.moved(area.room)
            for n, table in enumerate(tables.parts(exhibit, content, place, self.scale)):
                spare = area.room.height - sum(table.heights(area.room))
                with self._exhibit_slide(area, title, n > 0, spare) as slide:
                    slide.add(table.markup(area.room, fitting.shown(exhibit.caption)))
        else:
            for n, part in enumerate(figures.parts(content, area.room, self.figure_scale)):
                with self._exhibit_slide(area, title, n > 0) as slide:
                    png = figures.picture(part, area.room, self.figure_scale)
                    slide.show(png, area.room, fitting.shown(part.summary))

    def _picture(self, block: AttachedFile, name: str) -> None:
        area = self._exhibit_area([Passage(name, "Confidential.")] if block.is_confidential else [])
        with self._exhibit_slide(area, self._title(name)) as slide:
            slide.show(block.picture(), area.room, fitting.shown(name), most_zoom=1.5 * self.scale)

    def _title(self, caption: str, is_last: bool = True) -> str:
        """Return the title for an exhibit's slide.

        The first exhibit under a heading takes the heading, and each later one its caption's first
        sentence. So does the first of several if that sentence begins with the heading, since it
        also says which it is.
        """
        found, heading = _FIRST_SENTENCE.match(caption), self.heading.text
        sentence = found[0] if found else heading
        is_fuller = not is_last and sentence.startswith(heading)
        return sentence if self.has_exhibit or is_fuller else heading

    def _exhibit_area(self, foot: list[Passage]) -> _ExhibitArea:
        """Divide a slide among the waiting text, an exhibit and the `foot` under it.

        Text that would crowd the exhibit out goes on slides of its own, before or after.
        """
        size, gap, body = _INTRODUCTION_SIZE * self.scale, _GAP * self.scale, self.for_text.body
        most = _MOST_SHARE * body.box.height
        if text.height(self.waiting, body, size) > most:
            self._text_slides()
        frame, above = (self.for_text if self.waiting else self.for_exhibit), self.waiting
        body = frame.body
        # In line with the body's text, which has margins.
        left, top, wide, high = body.box
        box = Rectangle(left + body.insets[0] / 2, top, wide - body.insets[0], high)
        small, self.waiting = body.text_box(box, SMALL * self.scale), []
        while text.height(foot, small, small.size) > most:
            self.waiting.insert(0, foot.pop())
        start = top + text.height(above, body, size) if above else top - gap
        end = box.bottom - text.height(foot, small, small.size) if foot else box.bottom + gap
        texts = [
            ("Text", above, body.moved(body.box.between(top, start)), size),
            ("Caption", foot, small.moved(box.between(end, box.bottom)), small.size),
        ]
        return _ExhibitArea(frame, box.between(start + gap, end - gap), texts)

    @contextmanager
    def _exhibit_slide(
        self, area: _ExhibitArea, title: str, is_continued: bool = False, spare: float = 0
    ) -> Iterator[Slide]:
        """Yield a slide for an exhibit, whose caption is raised by the `spare` height."""
        introduction, (name, foot, place, size) = area.texts
        with self._slide(area.frame, title, is_continued) as slide:
            slide.say(*introduction)
            yield slide
            slide.say(name, foot, place.moved(place.box._replace(top=place.box.top - spare)), size)
        self.has_slide = self.has_exhibit = True
