"""Writes shapes as SVG. Its text stays text, so that it can be searched and edited."""

from collections.abc import Iterable
from xml.sax.saxutils import escape

import numpy as np
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from shelf_workshop.charts.paper.shapes import RIM, Box, Discs, Fill, Shape, Stroke, Text
from shelf_workshop.charts.paper.typeface import FIGURE_FAMILY

_ANCHORS = {0: "start", 0.5: "middle", 1: "end"}
_COMMANDS = {int(Path.MOVETO): "M%.2f %.2f", int(Path.LINETO): "L%.2f %.2f"}
# Paths are simplified at this many pixels a point, which leaves nothing to see when enlarged.
_FINENESS = 4


def write(shapes: Iterable[Shape], width: float, height: float) -> bytes:
    """Return an SVG file of the shapes, on a white page of this size in points."""
    clips = dict[Box, int]()
    body = [_element(shape, clips) for shape in shapes]
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}pt" height="{height:g}pt" '
        # The other fonts are narrower, so the text still fits.
        f'viewBox="0 0 {width:g} {height:g}" font-family="{FIGURE_FAMILY}, Arial, sans-serif" '
        'stroke-linejoin="round">',
        *(f'<clipPath id="plot{n}"><rect {_extent(box)}/></clipPath>' for box, n in clips.items()),
        f'<rect {_extent(Box(0, 0, width, height))} fill="#ffffff"/>',
        *body,
        "</svg>\n",
    ]
    return "\n".join(lines).encode()


def _extent(box: Box) -> str:
    return f'x="{box.left:.2f}" y="{box.top:.2f}" width="{box.width:.2f}" height="{box.height:.2f}"'


def _path(shape: Stroke | Fill, clips: dict[Box, int]) -> str:
    clip, is_line = shape.clip, isinstance(shape, Stroke)
    cut = Box(*(_FINENESS * edge for edge in clip)) if clip and is_line else None
    path = shape.path.cleaned(
        Affine2D().scale(_FINENESS), remove_nans=True, clip=cut, simplify=is_line
    )
    codes = np.asarray(path.codes)
    is_step = (codes == Path.MOVETO) | (codes == Path.LINETO)
    steps = "".join(map(_COMMANDS.__getitem__, codes[is_step].tolist()))
    data = steps % tuple((np.asarray(path.vertices)[is_step] / _FINENESS).ravel().tolist())
    clipped = f' clip-path="url(#plot{clips.setdefault(clip, len(clips))})"' if clip else ""
    return f'path d="{data}"{clipped}'


def _element(shape: Shape, clips: dict[Box, int]) -> str:
    colour = shape.colour
    match shape:
        case Stroke():
            dashes = " ".join(f"{length:.2f}" for length in shape.dashes) or "none"
            return (
                f'<{_path(shape, clips)} fill="none" stroke="{colour}" '
                f'stroke-width="{shape.width:.2f}" stroke-dasharray="{dashes}"/>'
            )
        case Fill():
            return f'<{_path(shape, clips)} fill="{colour}" fill-opacity="{shape.opacity:g}"/>'
        case Discs():
            circles = "".join(
                f'<circle cx="{x:.2f}" cy="{y:.2f}" r="{shape.radius:.2f}"/>'
                for x, y in shape.centres.tolist()
            )
            return f'<g fill="{colour}" stroke="#ffffff" stroke-width="{RIM}">{circles}</g>'
        case Text():
            x, y = f"{shape.x:.2f}", f"{shape.y:.2f}"
            style = ' font-weight="bold"' if shape.is_bold else ""
            style += f' transform="rotate(-90 {x} {y})"' if shape.runs_upwards else ""
            return (
                f'<text x="{x}" y="{y}" font-size="{shape.size:g}" fill="{colour}" '
                f'text-anchor="{_ANCHORS[shape.anchor]}"{style}>{escape(shape.words)}</text>'
            )
