"""Draws a figure for documents, with Matplotlib's renderer, fonts and choice of ticks."""

from typing import Literal

from shelf_workshop.charts.paper import layout, png, svg
from shelf_workshop.charts.paper.shapes import Shape
from shelf_workshop.charts.spec import Figure

WIDTH_INCHES = 6.2


def image(
    figure: Figure, kind: Literal["png", "svg"], width: float = WIDTH_INCHES, dpi: int = 200
) -> bytes:
    """Return a picture exactly `width` inches wide, and `figure.inches` high for each row."""
    page = laid_out(figure, width)
    return png.write(*page, dpi) if kind == "png" else svg.write(*page)


def laid_out(figure: Figure, width: float = WIDTH_INCHES) -> tuple[list[Shape], float, float]:
    """Return the shapes that draw a figure `width` inches wide, and its size in points."""
    size = 72 * width, 72 * figure.rows * figure.inches
    return list(layout.shapes(figure, *size)), *size
