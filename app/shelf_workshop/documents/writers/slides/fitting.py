"""Works out how much room text takes on a slide, and where to break it.

Lengths are in points.

PowerPoint fits text only when someone edits it, so it has to fit as it is written.
"""

import math
import re
from bisect import bisect_left
from collections.abc import Callable, Container
from typing import NamedTuple

from shelf_workshop.documents.writers.text_widths import ARIAL_BOLD, arial_ems
from shelf_workshop.presentation import marks
from shelf_workshop.workshop.texts import printable

LINE = 1.2
CONTINUED = " (continued)"


class Rectangle(NamedTuple):
    """An area of a slide, in points from its top left-hand corner."""

    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        """Return the position of the right edge, in points."""
        return self.left + self.width

    @property
    def bottom(self) -> float:
        """Return the position of the bottom edge, in points."""
        return self.top + self.height

    def between(self, top: float, bottom: float) -> "Rectangle":
        """Return a rectangle with the same sides, and this top and bottom."""
        return self._replace(top=top, height=bottom - top)

    def is_in_line_with(self, other: "Rectangle") -> bool:
        """Return whether one rectangle is above the other, wholly or in part."""
        return self.left < other.right and other.left < self.right


def shown(text: str) -> str:
    """Return the text as it is displayed, without confidentiality marks or control characters."""
    return printable(marks.plain(text))


def width(text: str, size: float, bold: bool = False) -> float:
    """Estimate the width in points of plain text on one line, at this font size."""
    return arial_ems(text, bold) * size


def lines(text: str, room: float, size: float, bold: bool = False) -> int:
    """Estimate how many lines plain text takes, when wrapped to the width `room`.

    >>> lines("Overall survival at five years", 100, 12)
    2
    """
    most, count = max(1, room / size / (ARIAL_BOLD if bold else 1)), 0
    for line in text.split("\n"):
        used, count = 0.0, count + 1
        for word in map(arial_ems, line.split(" ")):
            if used and used + word > most:
                used, count = 0, count + 1
            broken = max(0, math.ceil(word / most) - 1)
            used, count = used + word - broken * most + arial_ems(" "), count + broken
    return count


def sizes(largest: float, smallest: float) -> list[float]:
    """Return the font sizes to try: `largest`, then each whole number down to `smallest`."""
    return [largest, *range(math.ceil(largest) - 1, math.ceil(smallest) - 1, -1)]


def cut(text: str, fits: Callable[[str], bool]) -> list[str]:
    """Cut a text into pieces that fit, after a sentence if possible. Each keeps its marks."""
    if fits(text):
        return [text]
    words: list[str] = []
    for run in marks.runs(text):
        parts = [""] if run.kind == "barred" else re.findall(r"\S{1,30} *|\s", run.text)
        words += parts if run.kind == "plain" else map(marks.marked, parts)

    def joined(count: int) -> str:
        return "".join(words[:count]).replace(marks.CLOSE + marks.OPEN, "").strip()

    pieces = []
    while words:
        count = max(1, bisect_left(range(len(words)), True, key=lambda n: not fits(joined(n + 1))))
        if count < len(words):
            ends = (n for n in range(count, count // 2, -1) if _ends_sentence(words[n - 1]))
            count = next(ends, count)
        pieces.append(joined(count))
        del words[:count]
    return [piece for piece in pieces if piece] or [""]


def _ends_sentence(word: str) -> bool:
    return marks.plain(word).endswith((". ", "? ", "! ", "\n"))


def pages(
    count: int, height: Callable[[range], float], room: float, good_starts: Container[int] = ()
) -> list[range]:
    """Share items evenly among the fewest slides, breaking at good places if that adds none.

    >>> pages(7, len, 6), pages(7, len, 6, good_starts={2})
    ([range(0, 4), range(4, 7)], [range(0, 2), range(2, 7)])
    """

    def filled(limit: float, starts: Container[int]) -> list[range]:
        found, start = [], 0
        while start < count:
            stop = start + 1
            while stop < count and height(range(start, stop + 1)) <= limit:
                stop += 1
            if stop < count and starts:
                good = (n for n in range(stop, start, -1) if n in starts)
                stop = next(good, 0)
                if not stop:
                    return []
            found.append(range(start, stop))
            start = stop
        return found

    fewest = filled(room, ())
    if len(fewest) < 2:
        return fewest
    # The lowest limit that needs no extra slide gives the most even shares.
    for starts in (good_starts, ()):
        for twentieths in range(10, 21):
            tried = filled(room * twentieths / 20, starts)
            if len(tried) == len(fewest):
                return tried
    return fewest
