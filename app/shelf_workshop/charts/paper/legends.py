"""Which names a legend has, and where each goes."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from shelf_workshop.charts.paper.lettering import SMALLEST, Font
from shelf_workshop.charts.paper.plot import discs, stroke
from shelf_workshop.charts.paper.shapes import Box, Shape, rectangle, segments
from shelf_workshop.charts.spec import Annotation, Area, Boxes, Chart, Dots, Line

Key = Line | Area | Boxes | Dots
# In ems: a key's sample, the room for it before its name, and the gap after the name.
_SAMPLE, _INDENT, _GAP = 1.7, 2.1, 1.1
# A line as thick as this is a bar, and a thinner one is at most emphasised.
_BAR_WIDTH = 5


def _look(key: Key) -> tuple[object, ...]:
    if isinstance(key, Line):
        return Line, key.colour, key.dashed, key.width >= _BAR_WIDTH
    return type(key), key.colour, key.opacity if isinstance(key, Area) else 1


def keys(*charts: Chart) -> list[Key]:
    named = dict[object, Key]()
    for mark in (mark for chart in charts for mark in chart.marks):
        if not isinstance(mark, Annotation) and mark.name.strip():
            named.setdefault((mark.name, _look(mark)), mark)
    return list(named.values())


def can_share(charts: Sequence[Chart]) -> bool:
    """Whether one legend would give no name a second look, and no look a second name."""
    each = [{(key.name, _look(key)) for key in keys(chart)} for chart in charts]
    every = {pair for own in each for pair in own}
    return all(
        any({a, b} <= own for own in each)
        for a in every
        for b in every
        if a != b and (a[0] == b[0] or a[1] == b[1])
    )


class _Entry(NamedTuple):
    key: Key
    lines: list[str]
    left: float


class Legend(NamedTuple):
    rows: list[list[_Entry]]
    font: Font

    @classmethod
    def fitted(cls, keys: Sequence[Key], width: float, height: float, usual: Font) -> "Legend":
        """Columns give way to running lines, then to smaller type, then to shortened names."""
        small = Font(SMALLEST)
        tries = [(usual, 1, 99, True), (small, 1, 99, True), (small, 1, 99, False)]
        tries += [(small, across, 1, False) for across in range(1, 7)]
        for font, across, most_lines, is_aligned in tries:
            room = (width + _GAP * font.size) / across - (_INDENT + _GAP) * font.size
            names = [font.wrapped(key.name, room, most_lines) for key in keys]
            widths = [font.width(*lines) + (_INDENT + _GAP) * font.size for lines in names]
            places = (_in_columns if is_aligned else _run_on)(widths, width + _GAP * font.size)
            entries = iter(zip(keys, names, strict=True))
            legend = cls([[_Entry(*next(entries), left) for left in row] for row in places], font)
            if legend.height <= (0.5 * height if is_aligned else height):
                break
        return legend

    def _heights(self) -> list[float]:
        return [self.font.leading * max(len(e.lines) for e in row) + 1 for row in self.rows]

    @property
    def height(self) -> float:
        return sum(self._heights()) + 2 if self.rows else 0

    def shapes(self, left: float, top: float) -> Iterator[Shape]:
        font = self.font
        for row, y in zip(self.rows, accumulate(self._heights(), initial=top), strict=False):
            for key, lines, x in row:
                yield _sample(key, left + x, y + font.leading / 2, font)
                yield from font.block(lines, left + x + _INDENT * font.size, y)


def _in_columns(widths: list[float], room: float) -> list[list[float]]:
    """Return where each entry starts, row by row."""
    lefts = [0.0]
    for count in range(len(widths), 1, -1):
        *starts, end = accumulate((max(widths[i::count]) for i in range(count)), initial=0.0)
        if end <= room:
            lefts = starts
            break
    return [lefts[: len(widths) - first] for first in range(0, len(widths), len(lefts))]


def _run_on(widths: list[float], room: float) -> list[list[float]]:
    rows, used = list[list[float]](), np.inf
    for width in widths:
        if used + width > room + 1e-6:
            rows.append([])
            used = 0
        rows[-1].append(used)
        used += width
    return rows


def _sample(key: Key, left: float, middle: float, font: Font) -> Shape:
    right, half = left + _SAMPLE * font.size, 0.36 * font.size
    if isinstance(key, Line):
        return stroke(key, segments([(left, middle, right, middle)]), font)
    if isinstance(key, Dots):
        return discs(key, np.array([[(left + right) / 2, middle]]), font)
    opacity = key.opacity if isinstance(key, Area) else 1
    return rectangle(Box(left, middle - half, right, middle + half), key.colour, opacity)
