"""Wraps, positions and outlines the text of figures."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from unicodedata import bidirectional

import numpy as np
from matplotlib.path import Path

from shelf_workshop.charts.paper.shapes import Text
from shelf_workshop.charts.paper.typeface import TEXT_TO_PATH, figure_ems, figure_font
from shelf_workshop.charts.spec import INK
from shelf_workshop.workshop.texts import printable

SMALLEST = 6.5
_LEADING, _BASELINE = 1.18, 0.94
# Unicode's classes for right-to-left letters and for combining marks.
_SHAPED = frozenset({"R", "AL", "NSM"})


@lru_cache(2048)
def outline(words: str, is_bold: bool) -> Path:
    """Return the outlines of a line's letters as a path, at a size of one point with y upwards."""
    # Letters that neither join nor combine are outlined once, and set side by side.
    if len(words) > 1 and not _SHAPED.intersection(map(bidirectional, words)):
        letters = [outline(letter, is_bold) for letter in words]
        whole = Path.make_compound_path(*letters)
        starts = np.cumsum([0, *(figure_ems(letter, is_bold) for letter in words[:-1])])
        np.asarray(whole.vertices)[:, 0] += np.repeat(starts, list(map(len, letters)))
        return whole
    with figure_font(is_bold) as font:
        vertices, codes = TEXT_TO_PATH.get_text_path(font, words, ismath=False)
    return Path(np.reshape(vertices, (-1, 2)) / TEXT_TO_PATH.FONT_SCALE, codes)


class Font(NamedTuple):
    """The figures' typeface at a size in points."""

    size: float
    is_bold: bool = False

    @property
    def leading(self) -> float:
        """Return the distance between the baselines of two lines, in points."""
        return _LEADING * self.size

    def width(self, *lines: str) -> float:
        """Return the width of the longest of these lines, in points."""
        widths = (figure_ems(line, self.is_bold) for line in lines)
        return self.size * max(widths, default=0)

    def wrapped(self, text: str, width: float, most_lines: int = 99) -> list[str]:
        """Break a text into at most `most_lines` lines of this width, keeping its own breaks.

        A text that is too long loses its middle, since names often differ only at their ends.
        """
        lines = [
            line for part in printable(text).splitlines() for line in _broken(self, part, width)
        ]
        if len(lines) <= max(1, most_lines):
            return lines
        whole = " ".join(printable(text).split())
        if most_lines > 1:
            start = list(_broken(self, whole, width))
            if len(start) <= most_lines:
                return start
            return [*start[: most_lines - 1], "…" + self._end(whole, width - self.width("…"))]
        if self.width(whole) <= width:
            return [whole]
        head = self._end(whole[::-1], (width - self.width("…")) / 2)[::-1] + "…"
        return [head + self._end(whole, width - self.width(head))]

    def _end(self, text: str, width: float) -> str:
        """Return as much of the end of a text as fits."""
        widths = np.cumsum([self.width(letter) for letter in reversed(text)])
        return text[len(text) - int(np.searchsorted(widths, width, "right")) :].strip()

    def block(
        self, lines: Sequence[str], x: float, top: float, anchor: float = 0, colour: str = INK
    ) -> list[Text]:
        """Return `Text` shapes for lines that are stacked downwards from `top`.

        `anchor` aligns them on `x`: 0 for left, 0.5 for centre and 1 for right.
        """
        first = top + _BASELINE * self.size
        return [
            Text(x, first + i * self.leading, line, self.size, anchor, colour, self.is_bold)
            for i, line in enumerate(lines)
        ]

    def upwards(self, lines: Sequence[str], left: float, middle: float) -> list[Text]:
        """Return `Text` shapes for lines that read upwards, centred vertically on `middle`."""
        return [
            line._replace(x=line.y, y=middle, runs_upwards=True)
            for line in self.block(lines, 0, left, 0.5)
        ]


@lru_cache(2048)
def _broken(font: Font, text: str, width: float) -> tuple[str, ...]:
    """Wrap one paragraph at its spaces, and within any word that is wider than a line."""
    lines, used, width = [""], 0.0, width + 1e-6
    for word in re.findall(r" ?[^ ]+", " ".join(text.split())):
        for piece in [word] if font.width(word.lstrip()) <= width else word:
            used += font.width(piece)
            if used > width and lines[-1]:
                lines.append("")
                used = font.width(piece.lstrip())
            lines[-1] += piece
    return tuple(line.strip() for line in lines if line.strip())
