"""The figure pack: its files, and that its numbers are those that the axes show."""

import csv
import io
import re
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from shelf_workshop.charts import plotted
from shelf_workshop.charts.ruler import Ruler
from shelf_workshop.charts.spec import Area, Axis, Boxes, Chart, Dots, Figure, Line, Panel, Table
from shelf_workshop.charts.times import axis_in
from shelf_workshop.documents.document import Document, Exhibit
from shelf_workshop.documents.sections.record import record
from shelf_workshop.documents.writers import figure_pack
from shelf_workshop.presentation import marks
from shelf_workshop.workshop.questions.asking.quantiles import QUARTILES
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.questions.scales import Scale
from shelf_workshop.workshop.service.store import read_session
from tests.generated import EXAMPLE

CURVE = Chart(
    "",
    axis_in("days", 1461),
    Axis("Patients alive", 0, 100, suffix="%"),
    [Line([0, 730.5], [100, 61.5], name="Weibull"), Area([1461], [20], [45], name="Band")],
    Table(["Model", "2 years"], [["Weibull", "61.5%"]]),
)


def packed(*panels, caption="Survival, age ≥ 65."):
    document = Document("Colon", "Record", {"Fictional": "Fictional example."})
    document.blocks.append(Exhibit("Figure", 3, caption, Figure(panels, 2, 1.5), [], "A note."))
    with zipfile.ZipFile(io.BytesIO(figure_pack.write(document))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def sheet(files, ending):
    (content,) = (file for name, file in files.items() if name.endswith(ending))
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def columns(chart, *names):
    return [[row[name] for name in names] for row in sheet(packed(Panel("", chart)), "plotted.csv")]


def test_each_figure_has_its_pictures_and_numbers_and_is_in_the_index():
    files, stem = packed(Panel("Control", CURVE)), "figure-3-survival-age-from-65"
    names = [stem + ending for ending in (".svg", ".png", "-plotted.csv", "-table.csv")]
    assert list(files) == [*names, "index.txt"]
    assert Image.open(io.BytesIO(files[names[1]])).size == (1860, 450)
    index = files["index.txt"].decode()
    for said in ("Colon", "Fictional example.", "Figure 3. Survival, age ≥ 65.", "A note.", *names):
        assert said in index
    points = sheet(files, "plotted.csv")
    assert [[row[k] for k in ("Series", "x", "y", "y low", "y high")] for row in points] == [
        ["Weibull", "0.0", "100.0", "", ""],
        ["Weibull", "2.0", "61.5", "", ""],
        ["Band", "4.0", "", "20.0", "45.0"],
    ]
    assert (points[0]["x axis"], points[0]["y axis"]) == ("Time in years", "Patients alive (%)")
    assert sheet(files, "table.csv") == [
        {"Panel": "Control", "Marking": "", "Model": "Weibull", "2 years": "61.5%"}
    ]


def test_a_log_scale_gives_values_and_rows_give_names():
    scale = Scale(kind="positive", log=True)
    cost = Quantity(id="", name="Cost", definition="", scale=scale, method=QUARTILES)
    ruler, across = Ruler(cost, [0, 20, 5000]), Axis("", 1.6, -0.6, [(0, "A"), (1, "B\nand C")])
    drawn = [
        Boxes([(*ruler.at([0, 5000]), 0.7, 1.3)]),
        Dots([ruler.at(20)], [0]),
        Line([ruler.at(300)] * 2, [1.6, -0.6]),
    ]
    assert columns(replace(CURVE, x=ruler.axis, y=across, marks=drawn), *plotted.HEADER[3:7]) == [
        ["", "0.0", "5000.0", "B and C"],
        ["20.0", "", "", "A"],
        ["300.0", "", "", "All rows"],
    ]


def test_every_axis_of_the_example_reads_as_its_own_labels():
    figures = [e.content for e in record(read_session(EXAMPLE)).exhibits if e.kind == "Figure"]
    charts = [panel.chart for figure in figures for panel in figure.panels]
    axes = [axis for c in charts for axis in (c.x, c.y) if axis.ticks and not axis.has_rows]
    assert {axis.reading.is_log for axis in axes} == {True, False}
    for axis in axes:
        labels = [float(re.match(r"[\d,.]+", text)[0].replace(",", "")) for _, text in axis.ticks]
        positions = np.array([at for at, _ in axis.ticks])
        np.testing.assert_allclose(axis.reading.values(positions), labels, 1e-9)


def test_a_redacted_panel_has_no_numbers_and_a_confidential_one_says_so():
    files = packed(Panel("Open", CURVE), Panel("Marked", CURVE, True), Panel("Gone", None, True))
    for ending in ("plotted.csv", "table.csv"):
        found = {(row["Panel"], row["Marking"]) for row in sheet(files, ending)}
        assert found == {("Open", ""), ("Marked", "Confidential")}
    assert b"Confidential: Marked\r\nRedacted: Gone" in files["index.txt"]
    assert not any(name.endswith(".csv") for name in packed(Panel("Gone", None)))


def test_marked_words_are_labelled_in_the_index_and_kept_out_of_names():
    caption = f"Survival of {marks.marked('61%')} and {marks.barred(marks.marked('72%'))}"
    files = packed(Panel("", CURVE), caption=caption)
    assert "figure-3-survival-of-and.svg" in files
    assert f"Survival of [Confidential: 61%] and {marks.BAR}" in files["index.txt"].decode()


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-1+A1", "@SUM(A1)", "\t=1+1"])
def test_users_text_is_never_a_formula(text):
    table = Table([text, "Change"], [[text, "-0.5"]])
    chart = Chart("", Axis(text, -2, 0), CURVE.y, [Dots([-1], [5], name=text)], table)
    files, inert = packed(Panel(text, chart)), f"'{text.strip()}"
    (point,), (row,) = sheet(files, "plotted.csv"), sheet(files, "table.csv")
    assert [point["Panel"], point["Series"], point["x axis"], row[inert]] == [inert] * 4
    assert (point["x"], row["Change"]) == ("-1.0", "-0.5")


def test_progress_is_reported_and_the_bytes_do_not_vary():
    document, done = Document("Colon", ""), []
    assert zipfile.ZipFile(io.BytesIO(figure_pack.write(document))).namelist() == ["index.txt"]
    for _ in range(2):
        document.figure("The same caption", replace(CURVE, height=0.4))
    content = figure_pack.write(document, done.append)
    assert done == [0.5, 1] and content == figure_pack.write(document)
    assert len(set(zipfile.ZipFile(io.BytesIO(content)).namelist())) == 9
