"""Paints shapes with Matplotlib's Agg renderer, as a PNG."""

# Matplotlib gives no types for this renderer.
# mypy: allow-untyped-calls

import io
from collections.abc import Iterable

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox
from PIL import Image

from shelf_workshop.charts.paper.lettering import outline
from shelf_workshop.charts.paper.shapes import RIM, Discs, Fill, Shape, Stroke, Text

_EXACT_COLOURS = 64


def write(shapes: Iterable[Shape], width: float, height: float, dpi: int) -> bytes:
    """Paint the shapes on a white page of this size in points, and return it as a PNG file."""
    scale = dpi / 72
    agg = RendererAgg(round(width * scale), round(height * scale), dpi)
    np.asarray(agg.buffer_rgba()).fill(255)
    to_pixels = Affine2D().scale(scale, -scale).translate(0, agg.height)
    for shape in shapes:
        _paint(agg, shape, to_pixels)
    content = io.BytesIO()
    _with_palette(agg).save(content, "PNG", dpi=(dpi, dpi), compress_level=3)
    return content.getvalue()


def _paint(agg: RendererAgg, shape: Shape, to_pixels: Affine2D) -> None:
    pen, colour = agg.new_gc(), to_rgba(shape.colour)
    pen.set_linewidth(0)
    if isinstance(shape, Stroke | Fill) and shape.clip:
        (left, top), (right, bottom) = to_pixels.transform(shape.clip.corners[::2])
        pen.set_clip_rectangle(Bbox.from_extents(left, bottom, right, top))
    match shape:
        case Stroke():
            pen.set_foreground(colour, isRGBA=True)
            pen.set_linewidth(shape.width)
            pen.set_dashes(0, shape.dashes or None)
            agg.draw_path(pen, shape.path, to_pixels)
        case Fill():
            agg.draw_path(pen, shape.path, to_pixels, (*colour[:3], shape.opacity))
        case Discs():
            pen.set_foreground("white")
            pen.set_linewidth(RIM)
            size = Affine2D().scale(shape.radius * agg.dpi / 72)
            agg.draw_markers(pen, Path.unit_circle(), size, Path(shape.centres), to_pixels, colour)
        case Text():
            letters, size = outline(shape.words, shape.is_bold), shape.size * agg.dpi / 72
            before = shape.anchor * size * np.asarray(letters.vertices)[:, 0].max(initial=0)
            # A baseline between pixels would be blurred.
            x, y = to_pixels.transform((shape.x, shape.y)).round()
            if shape.runs_upwards:
                place = Affine2D.from_values(0, size, -size, 0, x, y - before)
            else:
                place = Affine2D.from_values(size, 0, 0, size, x - before, y)
            pen.set_snap(False)
            agg.draw_path(pen, letters, place, colour)


def _with_palette(agg: RendererAgg) -> Image.Image:
    """Return the picture in 256 colours, which is quicker to compress and a third of the size.

    Pillow's quick method would merge a pale band with the paper, so flat colours are kept exactly
    and it has only the shades at their edges. It is given one pixel of each run.
    """
    pixels = np.asarray(agg.buffer_rgba()).view(np.uint32).ravel()
    starts = np.append(0, np.flatnonzero(pixels[1:] != pixels[:-1]) + 1)
    runs, lengths = pixels[starts], np.diff(starts, append=len(pixels))
    flat, counts = np.unique(runs[lengths > 3], return_counts=True)
    exact = np.sort(flat[np.argsort(-counts, kind="stable")[:_EXACT_COLOURS]])
    strip = Image.frombytes("RGBA", (len(runs), 1), runs.tobytes()).convert("RGB")
    shades = strip.quantize(256 - len(exact), Image.Quantize.FASTOCTREE)
    indices = len(exact) + np.asarray(shades)[0]
    # Most runs are shades, which two of their channels rule out more quickly than a search.
    likely = np.flatnonzero(np.isin(runs.astype(np.uint16), exact.astype(np.uint16), kind="table"))
    nearest = np.searchsorted(exact, runs[likely]).clip(max=len(exact) - 1)
    indices[likely] = np.where(exact[nearest] == runs[likely], nearest, indices[likely])
    rows = np.repeat(indices, lengths).reshape(int(agg.height), -1)
    picture = Image.fromarray(rows)
    kept = exact.view(np.uint8).reshape(-1, 4)[:, :3].ravel().tolist()
    picture.putpalette([*kept, *(shades.getpalette() or [])][:768])
    return picture
