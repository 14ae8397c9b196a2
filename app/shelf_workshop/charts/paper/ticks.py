"""Chooses an axis's ticks, and fits their labels into the room that there is."""

from functools import lru_cache
from itertools import pairwise, product, takewhile
from typing import NamedTuple

from matplotlib.ticker import MaxNLocator

from elicitation_core.numbers import amount
from shelf_workshop.charts.paper.lettering import SMALLEST, Font
from shelf_workshop.charts.spec import Axis

# In points: between a plot and its labels, and how far the last may run past its right-hand end.
TICK_GAP, OVERHANG = 3, 4
_MOST_STEPS = 8


class Tick(NamedTuple):
    """A tick's label, and its distance in points `along` the axis from the low end."""

    along: float
    lines: list[str]


class Ticks(NamedTuple):
    """The ticks that are shown on an axis, and their font."""

    shown: list[Tick]
    font: Font

    @property
    def width(self) -> float:
        """Return the width of the widest label, in points."""
        return self.font.width(*(line for tick in self.shown for line in tick.lines))

    @property
    def height(self) -> float:
        """Return the height of the tallest label, in points."""
        return self.font.leading * max((len(tick.lines) for tick in self.shown), default=0)


def span(axis: Axis) -> float:
    """Return the axis's range in data units, or 1 if that is zero."""
    return (axis.high - axis.low) or 1


@lru_cache(256)
def _round_values(low: float, high: float, steps: int) -> tuple[float, ...]:
    """Return round numbers that divide a range into at most so many steps."""
    width = abs(high - low) or 1
    # Steps of 25 are round, but not those of 2.5.
    multiples = [1, 2, 2.5, 5, 10] if width > 60 else [1, 2, 5, 10]
    values = MaxNLocator(steps, steps=multiples, min_n_ticks=3).tick_values(low, high)
    return tuple(0 if abs(value) < 1e-9 * width else float(value) for value in values)


def _labels(axis: Axis, length: float, apart: float) -> list[tuple[float, str]]:
    """Return each tick's place in points and its label, in order along the axis."""
    ticks = axis.ticks
    if ticks is None:
        steps = min(_MOST_STEPS, max(3, int(length / apart)))
        ticks = [(at, amount(at) + axis.suffix) for at in _round_values(axis.low, axis.high, steps)]
    shares = (((at - axis.low) / span(axis), label) for at, label in ticks)
    return sorted((share * length, label) for share, label in shares if -1e-9 <= share <= 1 + 1e-9)


def _pitch(labels: list[tuple[float, str]], length: float) -> float:
    """Return the smallest distance between neighbouring ticks."""
    return min((b - a for (a, _), (b, _) in pairwise(labels)), default=length)


def _thinned(axis: Axis, length: float, ticks: list[Tick], sizes: list[float]) -> list[Tick]:
    """Return every tick, or every second or third and so on if their labels would overlap.

    The tick at zero stays, and so does one on a log scale.
    """
    origin = -axis.low / span(axis) * length
    kept = next((i for i, tick in enumerate(ticks) if abs(tick.along - origin) < 1e-6), 0)
    for stride in range(1, len(ticks)):
        chosen = range(kept % stride, len(ticks), stride)
        if all(
            ticks[b].along - ticks[a].along >= (sizes[a] + sizes[b]) / 2
            for a, b in pairwise(chosen)
        ):
            return [ticks[i] for i in chosen]
    return ticks[kept : kept + 1]


def horizontal(axis: Axis, length: float, font: Font) -> Ticks:
    """Return the ticks for a horizontal axis of this length, with labels that do not overlap."""
    labels, gap = _labels(axis, length, 4.2 * font.size), 0.6 * font.size
    room = _pitch(labels, length) - gap
    ticks = [
        Tick(along, font.wrapped(label, min(length, max(room, font.width(*label.split()))), 3))
        for along, label in labels
    ]
    # A label at either end is pushed inwards, towards its neighbour.
    halves = [(along, font.width(*lines) / 2) for along, lines in ticks]
    sizes = [2 * (h + max(0, h - at, at + h - length - OVERHANG)) + gap for at, h in halves]
    return Ticks(_thinned(axis, length, ticks, sizes), font)


def vertical(axis: Axis, length: float, font: Font, room: float) -> Ticks:
    """Return the ticks for a vertical axis of this length, with labels at most `room` wide."""
    labels = _labels(axis, length, 2.2 * font.size)
    if axis.has_rows:
        return _rows(axis, length, labels, font, room)
    ticks = [Tick(along, font.wrapped(label, room, 1)) for along, label in labels]
    return Ticks(_thinned(axis, length, ticks, [1.3 * font.size] * len(ticks)), font)


def _without_common_start(names: list[str]) -> list[str]:
    columns = zip(*(name.split()[:-1] for name in names), strict=False)
    start = " ".join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns))
    return [f"…{name.removeprefix(start)}" for name in names] if start and names[1:] else names


def _rows(
    axis: Axis, length: float, labels: list[tuple[float, str]], usual: Font, room: float
) -> Ticks:
    """Return the ticks for named rows.

    Names take more width, then smaller type, before any is shortened or left out.
    """
    names, pitch = [" ".join(label.split()) for _, label in labels], _pitch(labels, length)
    for font, width in product((usual, Font(SMALLEST)), (0.65 * room, 0.8 * room, room)):
        most = int(pitch / font.leading)
        if all(len(font.wrapped(name, width)) <= most for name in names):
            break
    else:
        names = _without_common_start(names) if font.width(*names) > width else names
    ticks = [
        Tick(along, font.wrapped(name, width, most))
        for (along, _), name in zip(labels, names, strict=True)
    ]
    return Ticks(_thinned(axis, length, ticks, [0.95 * font.size] * len(ticks)), font)
