"""Drawing a chart on a page, with a collapsed table of its numbers."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape
from typing import Any, Literal

import streamlit as st

from shelf_workshop.charts import plotly_backend
from shelf_workshop.charts.spec import Annotation, Boxes, Chart, Line
from shelf_workshop.streamlit_internals import UncheckedFigure
from shelf_workshop.widgets import slide, text

# What a chart takes of a slide: the height left over, a part of it, or a thin strip.
Size = Literal["full", "small", "strip"]

# On a slide, a chart with more rows than this is turned on its side.
SHARED_ROWS = 8
# The least height that a chart is likely to have on a slide, for wrapping its labels.
_SLIDE_HEIGHT = 320
_STILL = {"staticPlot": True}
_MARGINS = {"l": 46, "r": 14, "t": 4, "b": 46}
_BACKDROP_HEIGHT = 270


def _draw(figure: dict[str, Any], key: str, summary: str, stretch: bool = False) -> None:
    text.flush()
    st.plotly_chart(
        UncheckedFigure(figure),
        key=f"chart-{key}",
        height="stretch" if stretch else "content",
        theme=None,
        config=_STILL,
        alt=summary,
    )


def chart(
    content: Chart,
    key: str,
    shared: bool = False,
    height: int = 300,
    size: Size = "full",
    with_table: bool = True,
) -> None:
    """Draw a chart that is `height` pixels high, with a collapsed table of its numbers below it.

    On the `shared` screen there is no table, and the slide gives the chart its height by `size`.
    A page that shows the numbers itself can turn `with_table` off.
    """
    if shared:
        drawn = content.turned() if content.rows > SHARED_ROWS else content.at_usual_height()
        lettering = 16 if size == "small" or content.rows >= 30 else 19
        figure = plotly_backend.figure(drawn, _SLIDE_HEIGHT, lettering, slide.scale())
        _draw(figure, f"{size}-{key}", content.summary, stretch=True)
    else:
        _draw(plotly_backend.figure(content, height, 14), key, content.summary)
        if with_table:
            text.table(content.table, folded_as="Show as a table")


class StaticChart:
    """A chart that stays as it is, with marks over it that can change at every keystroke.

    Plotly would be started afresh for each change, which flickers and holds up the typing.
    """

    def __init__(self, content: Chart, key: str) -> None:
        self._x, self._y = content.x, content.y
        entries = "".join(
            f'<span><i style="background: {mark.colour}"></i>{escape(mark.name)}</span>'
            for mark in content.marks
            if isinstance(mark, Line) and mark.name
        )
        st.html(f'<p class="sw sw-legend"><strong>{escape(content.y.title)}</strong>{entries}</p>')
        with st.container(key=f"backdrop-{key}"):
            self._front = st.empty()
            untitled = replace(content, y=replace(content.y, title=""))
            figure = plotly_backend.framed(untitled, _BACKDROP_HEIGHT, 14, _MARGINS)
            _draw(figure, key, content.summary)

    def _place(self, x: float, y: float) -> tuple[float, float]:
        """Return how far across and up the plot a point is, in percent."""
        across, up = self._x, self._y
        return (
            100 * (x - across.low) / (across.high - across.low),
            100 * (y - up.low) / (up.high - up.low),
        )

    def show(self, boxes: Sequence[Boxes], labels: Sequence[Annotation], summary: str) -> None:
        """Replace the boxes and labels that are drawn over the fixed chart.

        Each label ends at its point. `summary` describes the marks for a screen reader.
        """
        parts = []
        for mark in boxes:
            for left, right, bottom, top in mark.edges:
                (x, y), (far, high) = self._place(left, bottom), self._place(right, top)
                parts.append(
                    f'<i style="left: {x:.2f}%; bottom: {y:.2f}%; width: {far - x:.2f}%; '
                    f'height: {high - y:.2f}%; background: {mark.colour}"></i>'
                )
        for label in labels:
            x, y = self._place(label.x, label.y)
            parts.append(
                f'<b class="{label.sits}" style="right: {100 - x:.2f}%; bottom: {y:.2f}%">'
                f"{escape(label.text)}</b>"
            )
        edges = _MARGINS
        self._front.html(
            f'<div class="sw-front" role="img" aria-label="{escape(summary)}" style="'
            f"left: {edges['l']}px; right: {edges['r']}px; top: {edges['t']}px; "
            f'height: {_BACKDROP_HEIGHT - edges["t"] - edges["b"]}px">{"".join(parts)}</div>'
        )
