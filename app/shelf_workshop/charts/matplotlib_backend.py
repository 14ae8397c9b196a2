"""Draws a figure for documents, with Matplotlib's renderer, fonts and choice of ticks."""

from typing import Literal

from shelf_workshop.charts.paper import layout, png, svg
from shelf_workshop.charts.spec import Figure

WIDTH_INCHES = 6.2


def image(
    figure: Figure, kind: Literal["png", "svg"], width: float = WIDTH_INCHES, dpi: int = 200
) -> bytes:
    """Return a picture exactly `width` inches wide, and `figure.inches` high for each row."""
    size = 72 * width, 72 * figure.rows * figure.inches
    shapes = layout.shapes(figure, *size)
    return png.write(shapes, *size, dpi) if kind == "png" else svg.write(shapes, *size)
