"""Measures, wraps and outlines text, in the font that comes with Matplotlib."""

import re
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextToPath

from shelf_workshop.charts.paper.shapes import Text
from shelf_workshop.charts.spec import INK
from shelf_workshop.workshop.texts import printable

FAMILY, SMALLEST = "DejaVu Sans", 6.5
_LEADING, _BASELINE = 1.18, 0.94
_OUTLINER, _LOCK = TextToPath(), threading.Lock()


@contextmanager
def _font(is_bold: bool) -> Iterator[FontProperties]:
    # The filters of warnings are global, and two seats may export at once.
    with _LOCK, warnings.catch_warnings():
        # The caption beside the figure holds the same words in any script.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield FontProperties(family=[FAMILY], weight="bold" if is_bold else "normal", size=1)


@lru_cache(4096)
def _advance(letter: str, is_bold: bool) -> float:
    with _font(is_bold) as font:
        between, bars = (
            _OUTLINER.get_text_width_height_descent(text, font, ismath=False)[0]
            for text in (f"|{letter}|", "||")
        )
    return between - bars


@lru_cache(2048)
def outline(words: str, is_bold: bool) -> Path:
    """Return a line's letters at a size of one point, with y upwards."""
    with _font(is_bold) as font:
        vertices, codes = _OUTLINER.get_text_path(font, words, ismath=False)
    return Path(np.reshape(vertices, (-1, 2)) / _OUTLINER.FONT_SCALE, codes)


class Font(NamedTuple):
    size: float
    is_bold: bool = False

    @property
    def leading(self) -> float:
        return _LEADING * self.size

    def width(self, *lines: str) -> float:
        """Return that of the longest line."""
        widths = (sum(_advance(letter, self.is_bold) for letter in line) for line in lines)
        return self.size * max(widths, default=0)

    def wrapped(self, text: str, width: float, most_lines: int = 99) -> list[str]:
        """Break a text into lines, keeping its own breaks.

        One that is too long loses its middle, since names often differ only at their ends.
        """
        lines = [
            line for part in printable(text).splitlines() for line in self._broken(part, width)
        ]
        if len(lines) <= max(1, most_lines):
            return lines
        whole = " ".join(printable(text).split())
        if most_lines > 1:
            start = self._broken(whole, width)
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

    def _broken(self, text: str, width: float) -> list[str]:
        lines, used, width = [""], 0.0, width + 1e-6
        for word in re.findall(r" ?[^ ]+", " ".join(text.split())):
            for piece in [word] if self.width(word.lstrip()) <= width else word:
                used += self.width(piece)
                if used > width and lines[-1]:
                    lines.append("")
                    used = self.width(piece.lstrip())
                lines[-1] += piece
        return [line.strip() for line in lines if line.strip()]

    def block(
        self, lines: Sequence[str], x: float, top: float, anchor: float = 0, colour: str = INK
    ) -> list[Text]:
        first = top + _BASELINE * self.size
        return [
            Text(x, first + i * self.leading, line, self.size, anchor, colour, self.is_bold)
            for i, line in enumerate(lines)
        ]

    def upwards(self, lines: Sequence[str], left: float, middle: float) -> list[Text]:
        return [
            line._replace(x=line.y, y=middle, runs_upwards=True)
            for line in self.block(lines, 0, left, 0.5)
        ]
