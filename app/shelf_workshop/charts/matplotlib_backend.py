"""Draws a chart with Matplotlib, for documents."""

import io
import threading
import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.axis import Axis as PaperAxis
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from elicitation_core.numbers import amount
from shelf_workshop.charts import spec
from shelf_workshop.charts.spec import (
    CLOSE_UP_SHARE,
    INK,
    PALE,
    Annotation,
    Area,
    Axis,
    Boxes,
    Dots,
    Line,
    Mark,
    wrapped,
)

WIDTH_INCHES, HEIGHT_INCHES = 6.2, 2.9
_LETTERS_PER_INCH = 15
_ALIGNMENTS = {"above": "bottom", "on": "center", "below": "top"}
# Matplotlib's settings are global, and two seats may export at once.
_DRAWING = threading.Lock()


def image(
    drawn: spec.Figure, kind: Literal["png", "svg"], width: float = WIDTH_INCHES, dpi: int = 200
) -> bytes:
    chart = drawn.panels[0].chart
    assert chart
    settings = {"text.parse_math": False, "font.size": 9, "svg.hashsalt": "", "text.color": INK}
    with _DRAWING, mpl.rc_context(settings), warnings.catch_warnings():  # type: ignore[arg-type]
        # The caption beside the figure holds the same words in any script.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        height = min(8.5, HEIGHT_INCHES * chart.height)
        figure = Figure((width, height), layout="constrained")
        if near := chart.close_up:
            left, axes = figure.subplots(1, 2, width_ratios=[CLOSE_UP_SHARE, 1 - CLOSE_UP_SHARE])
            unlabelled = [mark for mark in chart.marks if not isinstance(mark, Annotation)]
            _panel(left, near.x, near.y, unlabelled, (width, height))
        else:
            axes = figure.subplots()
        upward = replace(chart.y, title="") if near else chart.y
        _panel(axes, chart.x, upward, chart.marks, (width, height))
        handles, names = axes.get_legend_handles_labels()
        if names:
            room, longest = width / WIDTH_INCHES, max(map(len, names))
            in_one_row = sum(map(len, names)) + 6 * len(names) < 85 * room
            columns = len(names) if in_one_row else max(1, min(3, int(100 * room**2) // longest))
            figure.legend(
                handles, names, loc="outside upper left", ncols=columns, frameon=False, fontsize=8
            )
        content = io.BytesIO()
        stamp = {"Date": None, "Creator": None} if kind == "svg" else {"Software": None}
        figure.savefig(content, format=kind, dpi=dpi, metadata=stamp)
    return content.getvalue()


def _panel(axes: Axes, x: Axis, y: Axis, marks: Sequence[Mark], size: tuple[float, float]) -> None:
    for mark in marks:
        _draw(axes, mark)
    axes.set(xlim=(x.low, x.high), ylim=(y.low, y.high), axisbelow=True)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    _label(axes.xaxis, x, size[0] - 1.7)
    _label(axes.yaxis, y, size[1] - 0.7)


def _snapped(tick: float, axis: Axis) -> float:
    return 0 if abs(tick) < 1e-9 * abs(axis.high - axis.low) else tick


def _label(paper: PaperAxis, axis: Axis, inches: float) -> None:
    paper.set_label_text(wrapped(axis.title, _LETTERS_PER_INCH * inches))
    if axis.ticks is None:
        paper.set_major_formatter(lambda value, _: amount(_snapped(value, axis)) + axis.suffix)
    else:
        paper.set_ticks([value for value, _ in axis.ticks], [text for _, text in axis.ticks])
    if axis.grid:
        paper.grid(color=PALE, linewidth=0.6)


def _draw(axes: Axes, mark: Mark) -> None:
    match mark:
        case Line():
            style = "--" if mark.dashed else "-"
            axes.plot(
                mark.x, mark.y, style, color=mark.colour, lw=0.6 * mark.width, label=mark.name
            )
        case Area():
            axes.fill_between(
                mark.x,
                mark.low,
                mark.high,
                color=mark.colour,
                alpha=mark.opacity,
                lw=0,
                label=mark.name,
            )
        case Boxes():
            corners = [[(a, c), (b, c), (b, d), (a, d)] for a, b, c, d in mark.edges]
            axes.add_collection(PolyCollection(corners, color=mark.colour, lw=0, label=mark.name))
        case Dots():
            axes.plot(
                mark.x,
                mark.y,
                "o",
                color=mark.colour,
                mec="white",
                ms=0.6 * mark.size,
                label=mark.name,
            )
        case Annotation():
            vertical = _ALIGNMENTS[mark.sits]
            axes.text(mark.x, mark.y, mark.text, color=mark.colour, ha="center", va=vertical)
