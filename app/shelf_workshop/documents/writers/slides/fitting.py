"""How much room text takes, and where to break it. Lengths are in points.

PowerPoint fits text only when someone edits it, so it has to fit as it is written.
"""

import math
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Container
from functools import lru_cache
from typing import NamedTuple

from shelf_workshop.documents import marks
from shelf_workshop.workshop.texts import printable

LINE = 1.2
CONTINUED = " (continued)"
BOLD = 1.13
# Arial's widths in ems, rounded up.
_EMS = {
    **dict.fromkeys("ijl'’‘|", 0.24),
    **dict.fromkeys(" \xa0ftI.,:;!/[]", 0.28),
    **dict.fromkeys("r()-“”", 0.34),
    **dict.fromkeys("cksvxyz", 0.51),
    **dict.fromkeys("w&█", 0.75),
    **dict.fromkeys("mM%", 0.89),
    **dict.fromkeys("W@—…\t", 1.0),
}


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def between(self, top: float, bottom: float) -> "Box":
        return self._replace(top=top, height=bottom - top)

    def is_in_line_with(self, other: "Box") -> bool:
        """Whether one is above the other, wholly or in part."""
        return self.left < other.right and other.left < self.right


def shown(text: str) -> str:
    return printable(marks.plain(text))


@lru_cache(4096)
def _ems(word: str) -> float:
    return sum(
        _EMS.get(letter)
        or (
            1
            if unicodedata.east_asian_width(letter) in "WF"
            else 0.73
            if letter.isupper()
            else 0.57
        )
        for letter in word
    )


def width(text: str, size: float, bold: bool = False) -> float:
    """The width of plain text on one line."""
    return _ems(text) * size * (BOLD if bold else 1)


def lines(text: str, room: float, size: float, bold: bool = False) -> int:
    """How many lines plain text takes.

    >>> lines("Overall survival at five years", 100, 12)
    2
    """
    most, count = max(1, room / size / (BOLD if bold else 1)), 0
    for line in text.split("\n"):
        used, count = 0.0, count + 1
        for word in map(_ems, line.split(" ")):
            if used and used + word > most:
                used, count = 0, count + 1
            broken = max(0, math.ceil(word / most) - 1)
            used, count = used + word - broken * most + _EMS[" "], count + broken
    return count


def sizes(largest: float, smallest: float) -> list[float]:
    """The sizes of type to try, in order."""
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
                if not (stop := next(good, 0)):
                    return []
            found.append(range(start, stop))
            start = stop
        return found

    fewest = filled(room, ())
    tried = (filled(room * n / 20, starts) for starts in (good_starts, ()) for n in range(10, 21))
    return next((p for p in tried if len(p) == len(fewest)), fewest) if fewest[1:] else fewest
