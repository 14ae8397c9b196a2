"""One slide: its title, its foot, and the room that they leave."""

import io
from collections.abc import Sequence

from PIL import Image
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.presentation import Presentation
from pptx.util import Pt

from shelf_workshop.documents.writers.slides import fitting, text
from shelf_workshop.documents.writers.slides.fitting import Rectangle
from shelf_workshop.documents.writers.slides.layouts import Layout, TextArea
from shelf_workshop.documents.writers.slides.text import Passage

SMALL = 11
_SMALLEST_TITLE, _SMALLEST_FOOTER = 14, 9


class Frame:
    """The body area, footers and slide number that every slide of one layout has.

    `status` is a notice that each slide must carry.
    """

    def __init__(self, layout: Layout, status: str, scale: float, is_cover: bool = False) -> None:
        self.layout, self.scale, self.body = layout, scale, layout.body
        self.footers = {kind: place.text for kind, place in layout.feet.items() if place.text}
        if status and (footer := layout.feet.get("ftr")):
            both = " · ".join(filter(None, [status, footer.text]))
            if self.footer_size(both, footer):
                self.footers["ftr"], status = both, ""
        # The cover has the notices in full, and needs no number.
        self.status = "" if is_cover else status
        self.number = None if is_cover or layout.is_numbered else layout.feet.get("sldNum")
        lacks_number = not (is_cover or layout.is_numbered or self.number)
        # What the layout has no place for goes in a strip under the body.
        box, high, wide = self.body.box, 1.6 * SMALL * scale, 4 * SMALL * scale
        bottom = min(layout.floor, box.bottom + high)
        strip = box.between(bottom - 0.85 * high, bottom)
        self.strip = self.body.text_box(strip._replace(width=box.width - wide), SMALL * scale)
        if lacks_number:
            self.number = self.strip.moved(strip._replace(left=box.right - wide, width=wide))
        if lacks_number or self.status:
            self.body = self.body.moved(box.between(box.top, bottom - high))

    def footer_size(self, words: str, place: TextArea) -> float | None:
        """Return the largest font size at which the words fit a footer, or None if none does."""
        # A footer's box is often lower than one line with its margins.
        line = text.height([Passage("")], place, place.size)
        roomy = place.moved(place.box._replace(height=max(line, place.box.height)))
        sizes = fitting.sizes(place.size, _SMALLEST_FOOTER * self.scale)
        return text.fitted([Passage(words)], roomy, sizes)


class Slide:
    """A new slide at the end of the presentation, to which shapes are added."""

    def __init__(self, deck: Presentation, frame: Frame, title: str, ending: str = "") -> None:
        self._frame, self._slide = frame, deck.slides.add_slide(frame.layout.source)
        self._number, self._tree = len(deck.slides), self._slide.shapes._spTree
        for empty in list(self._slide.placeholders):
            self._tree.remove(empty.element)
        self._title(title, ending)

    def _title(self, title: str, ending: str) -> None:
        place = self._frame.layout.title
        sizes = fitting.sizes(place.size, _SMALLEST_TITLE * self._frame.scale)

        def size_of(words: str) -> float | None:
            return text.fitted([Passage(words + ending)], place, sizes)

        title = " ".join(title.split())
        if not size_of(title) and size_of("…"):
            title = fitting.cut(title, lambda words: bool(size_of(f"{words}…")))[0] + "…"
        self.say("Title", [Passage(title + ending)], place, size_of(title) or sizes[-1])

    def add(self, markup: str) -> None:
        """Add a shape from its XML."""
        shape = parse_xml(f"<p:spTree {nsdecls('a', 'p')}>{markup}</p:spTree>")[0]
        shape[0][0].set("id", str(self._tree.max_shape_id + 1))
        self._tree.append(shape)

    def say(self, name: str, passages: Sequence[Passage], place: TextArea, size: float) -> None:
        """Add a shape called `name` that holds these paragraphs at this font size, if any."""
        if passages:
            self.add(text.shape(name, place, text.paragraphs(passages, place, size)))

    def show(
        self, png: bytes, room: Rectangle, description: str, most_zoom: float = float("inf")
    ) -> None:
        """Add a picture, as large as fits. `most_zoom` is in points for each pixel."""
        wide, high = Image.open(io.BytesIO(png)).size
        zoom = min(room.width / wide, room.height / high, most_zoom)
        box = Rectangle(
            room.left + (room.width - zoom * wide) / 2, room.top, zoom * wide, zoom * high
        )
        picture = self._slide.shapes.add_picture(io.BytesIO(png), *map(Pt, box)).element
        picture.nvPicPr.cNvPr.set("descr", description)
        # A see-through picture was drawn for white paper.
        white = f'<a:solidFill {nsdecls("a")}><a:srgbClr val="FFFFFF"/></a:solidFill>'
        picture.spPr.append(parse_xml(white))

    def finish(self) -> None:
        """Add the footers and slide number, last so that a screen reader comes to them last."""
        frame = self._frame
        for kind, words in frame.footers.items():
            place = frame.layout.feet[kind]
            self.say(
                "Footer", [Passage(words)], place, frame.footer_size(words, place) or place.size
            )
        if frame.status:
            self.say("Status", [Passage(frame.status)], frame.strip, frame.strip.size)
        if frame.number:
            number = text.slide_number(self._number, frame.number)
            self.add(text.shape("Slide number", frame.number, number))
