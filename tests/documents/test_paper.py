"""Figures on paper: their size, legends and marking, and that no text is lost or covered."""

import io
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextToPath
from PIL import Image

from shelf_workshop.charts.matplotlib_backend import image
from shelf_workshop.charts.paper import layout
from shelf_workshop.charts.paper.lettering import outline
from shelf_workshop.charts.paper.shapes import Box, Fill, Stroke, Text
from shelf_workshop.charts.spec import (
    BLUE,
    GREY,
    INK,
    SERIES,
    Annotation,
    Area,
    Axis,
    Boxes,
    Chart,
    Dots,
    Figure,
    Line,
    Panel,
    Table,
)

TITLE = "Recurrence-free survival, levamisole plus fluorouracil, more than 4 positive nodes"
MODELS = [f"Spline (hazard, {n} knots)" for n in range(8)]
TIME, ALIVE = Axis("Time in years", 0, 40), Axis("Patients alive", 0, 100, suffix="%")


def chart(*marks, x=TIME, y=ALIVE):
    return Chart("", x, y, marks, Table([], []))


def curves(names=MODELS):
    lines = (
        Line([0, 40], [100, 9 * i], colour, name)
        for i, (name, colour) in enumerate(zip(names, SERIES, strict=False))
    )
    return chart(*lines, Line([0, 3], [100, 80], INK, "Kaplan-Meier"))


def rows(names):
    across = Axis("", len(names) - 0.4, -0.6, list(enumerate(names)), grid=False)
    bars = Boxes([(0, 5e5, y - 0.3, y + 0.3) for y in range(len(names))])
    return chart(bars, x=Axis("Cost in pounds", 0, 1e6), y=across)


def figure(charts, columns=2, inches=1.9, title="Arm", is_confidential=False):
    return Figure([Panel(title, each, is_confidential) for each in charts], columns, inches)


def words(drawn):
    root = ElementTree.fromstring(image(drawn, "svg"))
    return [text.text for text in root.iter("{http://www.w3.org/2000/svg}text")]


def pixels(drawn):
    return np.asarray(Image.open(io.BytesIO(image(drawn, "png"))).convert("RGB"))


def ink(text):
    """Where a line is, as Matplotlib measures it."""
    weight = "bold" if text.is_bold else "normal"
    font = FontProperties(family="DejaVu Sans", weight=weight, size=text.size)
    length, height, below = TextToPath().get_text_width_height_descent(text.words, font, False)
    before, above = text.anchor * length, height - below
    if text.runs_upwards:
        return Box(text.x - above, text.y + before - length, text.x + below, text.y + before)
    return Box(text.x - before, text.y - above, text.x - before + length, text.y + below)


CROWDED = {
    "nine lines, shared": figure([curves()] * 4, title=TITLE, is_confidential=True),
    "nine lines, each its own": figure([curves(), curves(MODELS[::-1])] * 2, title=TITLE),
    "four columns": figure([curves()] * 7, 4, 1.5, TITLE, True),
    "three columns, each its own": figure([curves(), curves(MODELS[::-1]), None], 3, 1.5),
    "sixty rows": figure([rows([f"A{n}" for n in range(60)])] * 2),
    "long names": figure([rows([f"{TITLE} {n}" for n in range(6)]), rows(MODELS)]),
    "one long word": figure([curves(["W" * 80])] * 3, 3, 1.5, "M" * 80),
}


@pytest.mark.parametrize("drawn", CROWDED.values(), ids=CROWDED)
def test_text_is_legible_and_clear_of_other_text_the_plots_and_the_edges(drawn):
    width, height = 6.2 * 72, drawn.rows * drawn.inches * 72
    shapes = list(layout.shapes(drawn, width, height))
    texts = [shape for shape in shapes if isinstance(shape, Text)]
    plots = {shape.clip for shape in shapes if isinstance(shape, Stroke | Fill) and shape.clip}
    assert min(text.size for text in texts) >= 6.5
    assert len(plots) == sum(panel.chart is not None for panel in drawn.panels)
    assert all(plot.width > 60 and plot.height > 18 for plot in plots)
    boxes = [*map(ink, texts), *plots]
    assert all(Box(0, 0, width, height).holds(box.corners, 0).all() for box in boxes)
    assert [pair for pair in combinations(boxes, 2) if Box.overlaps(*pair)] == []


def test_a_picture_has_its_exact_size_and_no_metadata_but_its_resolution():
    drawn = figure([curves()] * 5, 2, 1.5)
    png = Image.open(io.BytesIO(image(drawn, "png", 5, 300)))
    assert png.size == (1500, 1350)
    assert png.info == {"dpi": pytest.approx((300, 300), abs=0.01)}
    root = ElementTree.fromstring(image(drawn, "svg", 5))
    assert (root.get("width"), root.get("height")) == ("360pt", "324pt")
    tags = {element.tag.split("}")[1] for element in root.iter()}
    assert tags == {"svg", "clipPath", "rect", "path", "text"}


def test_marks_are_where_their_values_say_and_a_pale_band_keeps_its_colour():
    band = Area([0, 40], [0, 0], [100, 100], GREY, opacity=0.05)
    bare = {"x": replace(TIME, grid=False), "y": replace(ALIVE, grid=False)}
    seen = pixels(Figure.of(chart(band, Boxes([(10, 30, 25, 50)]), **bare))).astype(int)
    assert seen[0, 0].tolist() == [255, 255, 255]
    pale = 0.95 * 255 + 0.05 * np.array(list(bytes.fromhex(GREY[1:])))
    is_pale = (np.abs(seen - pale) < 1.5).all(axis=2)
    is_blue = (seen == list(bytes.fromhex(BLUE[1:]))).all(axis=2)
    for along, shares in ((0, [0.25, 0.75]), (1, [0.5, 0.75])):
        plot, bar = (np.flatnonzero(at.sum(axis=along) > 50)[[0, -1]] for at in (is_pale, is_blue))
        assert (bar - plot[0]) / np.ptp(plot) == pytest.approx(shares, abs=0.005)


def test_panels_that_agree_share_a_legend_and_their_axes_titles():
    said = words(figure([curves(MODELS[:2]), curves(MODELS[:4])] * 2))
    assert [said.count(text) for text in (*MODELS[:4], TIME.title, ALIVE.title)] == [1] * 6


@pytest.mark.parametrize("other", [["B", "A"], ["A", "C"]], ids=["two colours", "two names"])
def test_panels_that_disagree_keep_their_own_names(other):
    said = words(figure([curves(["A", "B"]), curves(other)] * 2))
    assert (said.count(other[1]), said.count("Kaplan-Meier")) == (4 if "B" in other else 2, 1)


def test_axes_titles_that_differ_are_kept():
    said = words(figure([curves(), replace(curves(), x=replace(TIME, title="Time in days"))]))
    assert {"Time in years", "Time in days"} <= set(said)


def test_sixty_rows_are_all_named_when_there_is_room_and_thinned_when_not():
    names = [f"A{n}" for n in range(60)]
    assert set(names) <= set(words(figure([rows(names)], 1, 6.5)))
    assert 10 <= len(set(names) & set(words(figure([rows(names)], 1, 1.9)))) <= 20


def test_shortened_names_of_rows_still_differ():
    names = [f"Alive and recurrence-free at {n} years ({TITLE})" for n in range(8)]
    assert len({text for text in words(figure([rows(names)] * 3, 3, 1.5)) if "…" in text}) == 8


def test_a_redacted_panel_is_its_title_and_a_black_rectangle():
    drawn = figure([None], 1, 1, is_confidential=True)
    assert words(drawn) == ["Arm"]
    assert (pixels(drawn)[45:-10, 10:-20] == 0).all()


def test_only_a_confidential_panel_is_labelled():
    drawn = Figure([Panel("", curves()), Panel("", curves(), is_confidential=True)], 2, 1.9)
    assert words(drawn).count("Confidential") == 1
    turquoise = (pixels(drawn) == (0, 255, 255)).all(axis=2)
    assert not turquoise[:, :620].any() and turquoise[:, 620:].sum() > 1000


def test_users_text_stays_text():
    awkward = '$a^{$ <b> & "x" _y 数据'
    drawn = figure([curves([awkward])], 1, title=f"{awkward}\x00")
    assert words(drawn).count(awkward) == 2
    assert pixels(drawn).shape == (380, 1240, 3)


@pytest.mark.parametrize("kind", ["png", "svg"])
def test_missing_and_endless_values_are_left_out(kind):
    gaps = [50, np.nan, np.inf]
    empty = (Line([], []), Boxes([]), Dots([1, 2], gaps[1:]), Annotation(1, np.nan, "Lost"))
    band = Area([0, 10, 20, 30], [0] * 4, [50, *gaps])
    expected = chart(Area([0, 10], [0, 0], [50, 50]))
    assert image(Figure.of(chart(band, *empty)), kind) == image(Figure.of(expected), kind)


def test_threads_draw_the_same_bytes():
    figures = [figure([curves()], 1, 1, f"Arm {n}") for n in range(4)] * 2
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda drawn: image(drawn, "png"), figures))
    assert together == [image(drawn, "png") for drawn in figures]


@pytest.mark.parametrize("words", ["Hill’s 5−10%, né", "שלום לך", "e\u0301 o\u0308"])
def test_a_line_is_outlined_as_matplotlib_would_set_it(words):
    font = FontProperties(family="DejaVu Sans", size=1)
    whole, _ = TextToPath().get_text_path(font, words, ismath=False)
    ours = outline(words, False)
    is_drawn = ours.codes != ours.CLOSEPOLY
    # Kerning is the only difference, and is far less than a letter's width.
    assert np.abs(ours.vertices - np.array(whole) / 100)[is_drawn].max() < 0.15
