"""The data classes that describe a chart, whichever backend draws it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from textwrap import fill
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from elicitation_core.arrays import Array
from shelf_workshop.workshop.meeting.seats import letter_index

INK, GREY, PALE = "#1b2733", "#6b7785", "#dde3e9"
BLUE, ORANGE = "#0b5c9e", "#c8510a"
# Blues below the median and oranges above, darker towards it: distinct to colour-blind eyes.
QUARTERS = ("#9cc9e8", "#1f6fb2", "#d9690f", "#f7c98b")
# The share of a chart's width that its close-up takes.
CLOSE_UP_SHARE = 0.36
SERIES = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#882255", "#999933")


def expert_colour(letter: str) -> str:
    """Return the colour that the expert with this letter has in every chart."""
    return SERIES[letter_index(letter) % len(SERIES)]


@dataclass(frozen=True)
class Table:
    """A header and rows of text."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Reading:
    """How a position on an axis is read as a number, in the unit of the axis's labels."""

    is_log: bool = False
    # How long that unit is: 365.25 where positions are in days and labels in years.
    unit: float = 1
    # Where zero has been put on a log scale, which has no place for it.
    zero: float | None = None

    def values(self, positions: ArrayLike) -> Array:
        """Convert positions on the axis to the numbers that they stand for."""
        positions = np.asarray(positions, float)
        numbers: Array = 10**positions if self.is_log else positions / self.unit
        if self.zero is None:
            return numbers
        return np.where(np.isclose(positions, self.zero, rtol=1e-9, atol=1e-12), 0.0, numbers)


PLAIN, LOGARITHMIC = Reading(), Reading(is_log=True)


@dataclass(frozen=True)
class Axis:
    """A chart's axis. If `ticks` is None the backend chooses them, and if empty it is hidden."""

    title: str
    low: float
    high: float
    ticks: Sequence[tuple[float, str]] | None = None
    suffix: str = ""
    grid: bool = True
    reading: Reading = PLAIN

    @property
    def has_rows(self) -> bool:
        """Return whether the axis lists named rows from the top down, rather than numbers."""
        return bool(self.ticks) and self.low > self.high


@dataclass(frozen=True)
class Line:
    """A line through a series of points."""

    x: Sequence[float]
    y: Sequence[float]
    colour: str = BLUE
    name: str = ""
    dashed: bool = False
    width: float = 2.5


@dataclass(frozen=True)
class Area:
    """A shaded band between a lower and an upper curve."""

    x: Sequence[float]
    low: Sequence[float]
    high: Sequence[float]
    colour: str = BLUE
    name: str = ""
    opacity: float = 0.2


@dataclass(frozen=True)
class Boxes:
    """Rectangles, each as (left, right, bottom, top)."""

    edges: Sequence[tuple[float, float, float, float]]
    colour: str = BLUE
    name: str = ""


@dataclass(frozen=True)
class Dots:
    """Points of one colour and size."""

    x: Sequence[float]
    y: Sequence[float]
    colour: str = ORANGE
    name: str = ""
    size: float = 12


@dataclass(frozen=True)
class Annotation:
    """A text label that sits above, on or below a point."""

    x: float
    y: float
    text: str
    colour: str = INK
    sits: Literal["above", "on", "below"] = "above"


Mark = Line | Area | Boxes | Dots | Annotation


@dataclass(frozen=True)
class CloseUp:
    """The axes of a second panel, on the left, that shows part of the same marks enlarged."""

    x: Axis
    y: Axis


@dataclass(frozen=True)
class Chart:
    """A chart's axes and marks, with a `summary` in words and its numbers as a `table`."""

    summary: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    table: Table
    # Height as a share of the usual one.
    height: float = 1
    # How many experts have a row of their own, in a chart that can be turned on its side.
    rows: int = 0
    close_up: CloseUp | None = None

    def at_usual_height(self) -> "Chart":
        """Return the chart at the usual height, whatever it holds."""
        return replace(self, height=1)

    def enlarged(self) -> "Chart":
        """Return the chart's close-up panel as a chart of its own."""
        assert self.close_up
        near, end = self.close_up, self.close_up.x.high
        marks = [m for m in self.marks if isinstance(m, Line | Area) and min(m.x) < end]
        return replace(self, x=near.x, y=near.y, marks=marks, close_up=None)

    def turned(self) -> "Chart":
        """Return the chart with its axes swapped, so that each expert has a column.

        That fits more experts on a wide screen.
        """

        def turn(mark: Mark) -> Mark:
            if isinstance(mark, Boxes):
                return replace(mark, edges=[(c, d, a, b) for a, b, c, d in mark.edges])
            if isinstance(mark, Area):
                ends = [mark.low[0], mark.high[0]]
                return replace(mark, x=ends, low=[mark.x[0]] * 2, high=[mark.x[-1]] * 2)
            return replace(mark, x=mark.y, y=mark.x)  # type: ignore[arg-type]

        def narrowed(name: str) -> str:
            # In a crowd, letters side by side would run into the next expert's.
            is_stacked = len(name) < 4 and self.rows > 16
            return "\n".join(name if is_stacked else name.split())

        ticks = [(at, narrowed(name)) for at, name in self.y.ticks or ()]
        across = replace(self.y, low=self.y.high, high=self.y.low, ticks=ticks)
        return replace(self, x=across, y=self.x, marks=list(map(turn, self.marks)), height=1)


@dataclass(frozen=True)
class Panel:
    """One titled chart in a figure. If `chart` is None it is redacted, and drawn as a black bar."""

    title: str
    chart: Chart | None
    is_confidential: bool = False


@dataclass(frozen=True)
class Figure:
    """Charts on paper, side by side in `columns`. Each row of them is `inches` high."""

    panels: Sequence[Panel]
    columns: int
    inches: float

    @classmethod
    def of(cls, chart: Chart) -> "Figure":
        """Return a figure that has this chart as its only panel."""
        return cls([Panel("", chart)], 1, min(8.0, 2.4 * chart.height))

    @property
    def rows(self) -> int:
        """Return the number of rows of panels in the figure."""
        return math.ceil(len(self.panels) / self.columns)

    @property
    def summary(self) -> str:
        """Return the figure's alternative text, made from its charts' summaries."""
        said = (panel.chart.summary if panel.chart else "Redacted." for panel in self.panels)
        return " ".join(dict.fromkeys(said))


def wrapped(title: str, width: float) -> str:
    """Break a title or a name into lines that fit, keeping any breaks that it has."""
    most = max(12, int(width))
    return "\n".join(fill(line, most, break_on_hyphens=False) for line in title.splitlines())


def padded(low: float, high: float, share: float = 0.05) -> tuple[float, float]:
    """Return a range widened at each end by a share of its width."""
    margin = share * ((high - low) or 1)
    return low - margin, high + margin
