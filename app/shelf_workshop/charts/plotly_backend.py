"""Describes a chart to Plotly."""

import html
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from shelf_workshop.charts.spec import (
    CLOSE_UP_SHARE,
    INK,
    PALE,
    Annotation,
    Area,
    Axis,
    Boxes,
    Chart,
    Dots,
    Line,
    wrapped,
)

_ANCHORS = {"above": "bottom", "on": "middle", "below": "top"}
# How many characters of a title fit across a phone.
_TITLE_CHARACTERS = 46
# In pixels: the most that rows' names may take of a chart's width, and their smallest lettering.
_NAMES_WIDTH, _SMALLEST = 340, 11
_IN_PIXELS = {"size", "width", "standoff", "l", "r", "t", "b"}


def figure(chart: Chart, height: int, font_size: int, scale: float = 1) -> dict[str, Any]:
    """Return a chart as a Plotly figure dictionary. `height` is a usual chart's, in pixels.

    The lettering, lines and margins are all enlarged by `scale`.
    """
    labels = [mark for mark in chart.marks if isinstance(mark, Annotation)]
    traces = [_trace(mark) for mark in chart.marks if not isinstance(mark, Annotation)]
    height = round(height * chart.height)
    # A letter is about half as wide as its size, and the other axis takes five lines.
    upward = 2.1 * (height / font_size - 5)
    layout = {
        "height": height,
        "font": {"size": font_size, "color": INK, "family": "Source Sans, sans-serif"},
        "margin": {"l": 8, "r": 16, "t": 8, "b": 8},
        # Otherwise a strip's legend would be drawn over it.
        "minreducedheight": 20,
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "xaxis": _axis(chart.x, font_size, _title_room(chart)),
        "yaxis": _axis(chart.y, font_size, upward) | _fitted_rows(chart.y, height, font_size),
        "showlegend": any(trace["showlegend"] for trace in traces),
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1.01,
            "yanchor": "bottom",
            "traceorder": "normal",
            "font": {"size": font_size - 1},
        },
        "annotations": [
            {
                "x": label.x,
                "y": label.y,
                "text": _escaped(label.text),
                "showarrow": False,
                "yanchor": _ANCHORS[label.sits],
                "font": {"color": label.colour},
            }
            for label in labels
        ],
    }
    if near := chart.close_up:
        left, right = [0, CLOSE_UP_SHARE], [CLOSE_UP_SHARE + 0.11, 1]
        untitled = replace(chart.y, title="")
        layout |= {
            "xaxis": _axis(chart.x, font_size, _TITLE_CHARACTERS / 2) | {"domain": right},
            "yaxis": _axis(untitled, font_size, upward),
            "xaxis2": _axis(near.x, font_size, _TITLE_CHARACTERS / 2)
            | {"domain": left, "anchor": "y2"},
            "yaxis2": _axis(near.y, font_size, upward) | {"anchor": "x2"},
        }
        traces += [{**trace, "xaxis": "x2", "yaxis": "y2", "showlegend": False} for trace in traces]
    drawn = {"data": traces, "layout": layout}
    return drawn if scale == 1 else _enlarged(drawn, scale)


def _title_room(chart: Chart) -> float:
    """Return how many characters of the horizontal axis's title fit beside any rows' names."""
    names = [name for _, name in chart.y.ticks or ()] if chart.y.has_rows else []
    return max(30, _TITLE_CHARACTERS - 1.5 * max(map(len, names), default=0))


def _enlarged(settings: dict[str, Any], scale: float) -> dict[str, Any]:
    """Return a copy of Plotly's settings with every length in pixels multiplied by `scale`."""
    enlarged = dict(settings)
    for name, value in settings.items():
        if name in _IN_PIXELS:
            enlarged[name] = round(value * scale, 1)
        elif name in ("data", "annotations"):
            enlarged[name] = [_enlarged(each, scale) for each in value]
        elif isinstance(value, dict):
            enlarged[name] = _enlarged(value, scale)
    return enlarged


def framed(chart: Chart, height: int, font_size: int, margins: Mapping[str, int]) -> dict[str, Any]:
    """Return a Plotly figure with fixed margins and no legend, so that a page can draw over it."""
    drawn = figure(chart, height, font_size)
    drawn["layout"] |= {"margin": {**margins, "autoexpand": False}, "showlegend": False}
    return drawn


@lru_cache(maxsize=1024)
def _escaped(text: str) -> str:
    """Escape text so that Plotly does not read it as HTML or LaTeX."""
    return html.escape(text, quote=False).replace("$", "&#36;").replace("\n", "<br>")


def _axis(axis: Axis, font_size: int, room: float) -> dict[str, Any]:
    title = _escaped(wrapped(axis.title, room))
    settings = {
        "title": {"text": title, "standoff": 8, "font": {"size": font_size}},
        "range": [axis.low, axis.high],
        "automargin": True,
        "zeroline": False,
        "showgrid": axis.grid,
        "gridcolor": PALE,
        "tickangle": 0,
        "ticklabelstandoff": 4,
        "visible": axis.ticks is None or bool(axis.ticks),
    }
    if axis.ticks is None:
        return {
            **settings,
            "ticksuffix": axis.suffix,
            "exponentformat": "e",
            "minexponent": 10,
            "separatethousands": True,
        }
    return {
        **settings,
        "tickvals": [value for value, _ in axis.ticks],
        "ticktext": [_escaped(text) for _, text in axis.ticks],
    }


def _fitted_rows(axis: Axis, height: int, font_size: int) -> dict[str, Any]:
    """Make rows' names wider and then smaller, if their lines would run into each other."""
    names = [name for _, name in axis.ticks or ()]
    room = (height - 4 * font_size) / (len(names) or 1)

    def fit(lettering: list[str], size: int) -> bool:
        return all(
            "\n" not in name or 1.35 * size * (name.count("\n") + 1) <= room for name in lettering
        )

    if fit(names, font_size):
        return {}
    for size in range(font_size, _SMALLEST - 1, -1):
        wider = [wrapped(name.replace("\n", " "), 2.1 * _NAMES_WIDTH / size) for name in names]
        if fit(wider, size):
            break
    return {"ticktext": list(map(_escaped, wider)), "tickfont": {"size": size}}


def _trace(mark: Line | Area | Boxes | Dots) -> dict[str, Any]:
    trace = {"type": "scatter", "name": _escaped(mark.name), "showlegend": bool(mark.name)}
    filled = {**trace, "mode": "lines", "fill": "toself", "fillcolor": mark.colour}
    match mark:
        case Line():
            dash = "dash" if mark.dashed else "solid"
            line = {"color": mark.colour, "width": mark.width, "dash": dash}
            return {**trace, "x": mark.x, "y": mark.y, "mode": "lines", "line": line}
        case Area():
            x, y = [*mark.x, *mark.x[::-1]], [*mark.low, *mark.high[::-1]]
            return {**filled, "x": x, "y": y, "opacity": mark.opacity, "line": {"width": 0}}
        case Boxes():
            return {
                **filled,
                "x": [x for a, b, _, _ in mark.edges for x in (a, b, b, a, a, None)],
                "y": [y for _, _, c, d in mark.edges for y in (c, c, d, d, c, None)],
                "line": {"width": 0},
            }
        case Dots():
            marker = {
                "color": mark.colour,
                "size": mark.size,
                "line": {"color": "white", "width": 1},
            }
            return {**trace, "x": mark.x, "y": mark.y, "mode": "markers", "marker": marker}
