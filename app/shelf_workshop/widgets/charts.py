"""A chart on a page, with its numbers a click away."""

import streamlit as st

from shelf_workshop.charts import plotly_backend
from shelf_workshop.charts.spec import Chart
from shelf_workshop.streamlit_internals import UncheckedFigure
from shelf_workshop.widgets import text

SHARED_ROWS = 10
_STILL = {"staticPlot": True}


def chart(content: Chart, key: str, shared: bool = False, height: int | None = None) -> None:
    """Draw a chart. On the `shared` screen its lettering is large, and it has no table."""
    if shared:
        # However many rows it has, it must fit without scrolling.
        drawn = content.turned() if content.rows > SHARED_ROWS else content
        usual = round((height or 430) / max(1, drawn.height))
        figure = plotly_backend.figure(drawn, usual, 20 if content.rows < 30 else 16)
    else:
        figure = plotly_backend.figure(content, height or 300, 14)
    text.flush()
    st.plotly_chart(
        UncheckedFigure(figure), key=f"chart-{key}", theme=None, config=_STILL, alt=content.summary
    )
    if not shared:
        text.table(content.table, folded_as="Show as a table")
