"""The numbers that a chart plots, in the units that its axes show."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from elicitation_core.arrays import Array
from shelf_workshop.charts.spec import Annotation, Area, Axis, Boxes, Chart, Dots, Line, Mark

HEADER = (
    *("Series", "Mark", "Colour"),
    *("x", "x low", "x high", "y", "y low", "y high"),
    *("x axis", "y axis"),
)
# A text that is the same in each row, or a number for each row.
Column = str | Array


def numbers(chart: Chart) -> Iterator[list[Column]]:
    """Yield the columns of `HEADER` for one block of rows after another.

    There is a row for each point or bar that a chart plots. A picture with no axes has no rows.
    """
    if _is_hidden(chart.x) and _is_hidden(chart.y):
        return
    titles = [_title(chart.x), _title(chart.y)]
    for number, mark in enumerate(chart.marks, 1):
        about = [_series(mark, chart), f"{_kind(mark)} {number}", mark.colour]
        x, y = (np.asarray(place, float) for place in _places(mark, chart))
        moves = np.diff(np.column_stack([x, y]), axis=0, prepend=np.nan)
        rows = np.flatnonzero((moves != 0).any(axis=1))
        is_named = chart.x.has_rows or chart.y.has_rows
        for block in rows[:, None] if is_named or not len(rows) else [rows]:
            yield [*about, *_columns(chart.x, x[block]), *_columns(chart.y, y[block]), *titles]


def _is_hidden(axis: Axis) -> bool:
    return axis.ticks is not None and not axis.ticks


def _title(axis: Axis) -> str:
    if _is_hidden(axis):
        return "No scale: only relative sizes have a meaning"
    in_percent = not axis.has_rows and any(label.endswith("%") for _, label in axis.ticks or ())
    unit = "%" if in_percent else axis.suffix.strip()
    # The numbers are not logarithms, however they were drawn.
    title = axis.title.removesuffix(", log scale")
    return f"{title} ({unit})".strip() if unit else title


def _series(mark: Mark, chart: Chart) -> str:
    if isinstance(mark, Annotation):
        return mark.text
    alike = (m for m in chart.marks if type(m) is type(mark) and m.colour == mark.colour)
    names = {m.name for m in alike if not isinstance(m, Annotation) and m.name}
    return mark.name or (f"Unnamed, in the colour of: {names.pop()}" if len(names) == 1 else "")


def _kind(mark: Mark) -> str:
    if isinstance(mark, Line):
        return "Dashed line" if mark.dashed else "Line"
    return {Area: "Band", Boxes: "Bars", Dots: "Dots", Annotation: "Label"}[type(mark)]


def _places(mark: Mark, chart: Chart) -> tuple[ArrayLike, ArrayLike]:
    """Return the x and the y of each point or bar, as a position or as the two ends of a range."""
    match mark:
        case Line() if chart.y.has_rows and len(mark.x) == 2 and mark.x[0] == mark.x[1]:
            return mark.x[:1], [mark.y]
        case Line() | Dots():
            return mark.x, mark.y
        case Area() if chart.y.has_rows:
            return [(mark.x[0], mark.x[-1])], [(mark.low[0], mark.high[0])]
        case Area():
            return mark.x, np.column_stack([mark.low, mark.high])
        case Boxes():
            edges = np.reshape(mark.edges, (-1, 4))
            return edges[:, :2], edges[:, 2:]
        case Annotation():
            return [mark.x], [mark.y]


def _columns(axis: Axis, places: Array) -> list[Column]:
    """Return the values, the low ends and the high ends, of which some are empty."""
    if axis.has_rows:
        low, high = places.min(), places.max()
        _, name = min(axis.ticks or (), key=lambda tick: abs(tick[0] - (low + high) / 2))
        return [" ".join(name.split()) if high - low < 1 else "All rows", "", ""]
    if places.ndim == 2:
        return ["", *axis.reading.values(np.sort(places).T)]
    return [axis.reading.values(places), "", ""]
