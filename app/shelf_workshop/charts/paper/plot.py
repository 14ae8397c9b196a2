"""Draws marks on a pair of axes, with the grid and the ticks' labels."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.path import Path
from numpy.typing import ArrayLike

from elicitation_core.arrays import Array
from shelf_workshop.charts.paper.lettering import Font
from shelf_workshop.charts.paper.shapes import Box, Discs, Fill, Shape, Stroke, polygons, segments
from shelf_workshop.charts.paper.ticks import Ticks, span
from shelf_workshop.charts.spec import PALE, Annotation, Area, Axis, Boxes, Dots, Line, Mark

# Between a plot and its ticks' labels.
TICK_GAP = 3
_SHARE_ABOVE = {"above": 1, "on": 0.5, "below": 0}


def _weight(font: Font) -> float:
    """Return the points for each of a screen's pixels. Small panels have finer marks."""
    return 0.55 * (font.size / 8) ** 1.5


def stroke(line: Line, path: Path, font: Font, clip: Box | None = None) -> Stroke:
    width = _weight(font) * line.width
    dashes = (3.7 * max(width, 0.7), 1.8 * max(width, 0.7)) if line.dashed else ()
    return Stroke(path, line.colour, width, dashes, clip)


def discs(dots: Dots, centres: Array, font: Font) -> Discs:
    return Discs(centres, dots.colour, _weight(font) * dots.size / 2 + 0.2)


class Plot(NamedTuple):
    """The marks fill `box`, and text may run as far as `bounds`."""

    box: Box
    bounds: Box
    x: Axis
    y: Axis
    font: Font

    def shapes(self, marks: Sequence[Mark], across: Ticks, upward: Ticks) -> Iterator[Shape]:
        left, top, right, bottom = self.box
        xs, ys = [left + t.along for t in across.shown], [bottom - t.along for t in upward.shown]
        grid = [(x, top, x, bottom) for x in xs if self.x.grid]
        grid += [(left, y, right, y) for y in ys if self.y.grid]
        if grid:
            yield Stroke(segments(grid), PALE, 0.6)
        # Bands and bars lie under every line and dot.
        for mark in sorted(marks, key=lambda mark: not isinstance(mark, Area | Boxes)):
            yield from self._drawn(mark)
        yield from self._annotations([mark for mark in marks if isinstance(mark, Annotation)])
        for x, (_, lines) in zip(xs, across.shown, strict=True):
            middle = _within(x, across.font.width(*lines), self.bounds.left, self.bounds.right)
            yield from across.font.block(lines, middle, bottom + TICK_GAP - 1, 0.5)
        for y, (_, lines) in zip(ys, upward.shown, strict=True):
            height = len(lines) * upward.font.leading
            middle = _within(y, height, self.bounds.top, self.bounds.bottom)
            yield from upward.font.block(lines, left - TICK_GAP, middle - height / 2, 1)

    def _placed(self, x: ArrayLike, y: ArrayLike) -> Array:
        across = (np.asarray(x, float) - self.x.low) / span(self.x) * self.box.width
        up = (np.asarray(y, float) - self.y.low) / span(self.y) * self.box.height
        places = np.stack([self.box.left + across, self.box.bottom - up], axis=-1)
        # Agg's whole numbers would overflow on a hazard that soars.
        return np.where(np.isfinite(places), places.clip(-1e5, 1e5), np.nan)

    def _drawn(self, mark: Mark) -> Iterator[Shape]:
        match mark:
            case Line() if len(mark.x) > 1:
                yield stroke(mark, Path(self._placed(mark.x, mark.y)), self.font, self.box)
            case Area():
                edges = np.array([self._placed(mark.x, mark.low), self._placed(mark.x, mark.high)])
                low, high = edges[:, ~np.isnan(edges).any(axis=(0, 2))]
                if len(low):
                    around = polygons(np.vstack([low, high[::-1]])[None])
                    yield Fill(around, mark.colour, mark.opacity, self.box)
            case Boxes() if mark.edges:
                edges = np.array(mark.edges, float)
                # All wind the same way, or they would cancel where they overlap.
                x, y = np.sort(edges[:, :2]), np.sort(edges[:, 2:])
                corners = self._placed(x[:, [0, 1, 1, 0]], y[:, [0, 0, 1, 1]])
                yield Fill(polygons(corners), mark.colour, clip=self.box)
            case Dots():
                centres = self._placed(mark.x, mark.y)
                low, high = self.box.corners[::2]
                inside = ((centres >= low - 0.01) & (centres <= high + 0.01)).all(axis=1)
                if inside.any():
                    yield discs(mark, centres[inside], self.font)

    def _annotations(self, notes: Sequence[Annotation]) -> Iterator[Shape]:
        """One that would cover another moves up a line, or else is left out."""
        font, taken = self.font, list[Box]()
        for note in notes:
            x, y = self._placed(note.x, note.y).tolist()
            lines = font.wrapped(note.text, self.box.width)
            width, height = font.width(*lines), len(lines) * font.leading
            x = _within(x, width, self.box.left, self.bounds.right)
            y += (0.5 - _SHARE_ABOVE[note.sits]) * height
            for lift in (0, 0.5, 1) if note.sits == "above" else (0,):
                middle = _within(y - lift * font.leading, height, self.bounds.top, self.box.bottom)
                top = middle - height / 2
                ink = Box(x - width / 2 - 0.5, top + 1, x + width / 2 + 0.5, top + height - 1)
                if np.isfinite(ink).all() and not any(map(ink.overlaps, taken)):
                    taken.append(ink)
                    yield from font.block(lines, x, top, 0.5, note.colour)
                    break


def _within(middle: float, size: float, low: float, high: float) -> float:
    return min(max(middle, low + size / 2), high - size / 2)
