"""Writes a document's figures as a zip file: each as SVG and PNG, with its numbers."""

import io
import pickle
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from textwrap import shorten

from shelf_workshop.charts import matplotlib_backend, plotted
from shelf_workshop.charts.paper import png, svg
from shelf_workshop.charts.paper.layout import CONFIDENTIAL
from shelf_workshop.charts.plotted import Column
from shelf_workshop.charts.spec import Chart, Figure
from shelf_workshop.documents.document import Document, Exhibit
from shelf_workshop.documents.file_names import slug
from shelf_workshop.documents.writers.digits import csv_lines
from shelf_workshop.files.shelf_panels import as_text
from shelf_workshop.presentation import marks
from shelf_workshop.workshop.texts import printable

DPI = 300
_GUIDE = (
    f"Each figure comes as SVG and as a {DPI} dpi PNG. The file that ends in “plotted.csv” has a "
    "row for each point or bar, in the units that the axes show, and never as logarithms. A band "
    "or a bar has low and high ends. Upright bars are drawn a little narrower than their "
    "intervals. The file that ends in “table.csv” has each chart's own table. Text that a "
    "spreadsheet would take for a formula has an apostrophe before it."
)
_PANEL_HEADER = ("Panel", "Marking")
_NUMBER = re.compile(r"[-+]?[\d,.]+(e[-+]?\d+)?%?")


def write(document: Document, progress: Callable[[float], None] = lambda done: None) -> bytes:
    """Return a zip file of a document's figures, each as SVG and PNG with its numbers as CSV.

    `progress` is called with the share of the figures that is done.
    """
    figures = [(e, e.content) for e in document.exhibits if isinstance(e.content, Figure)]
    index = [document.title, document.subtitle, *document.notices]
    index.append(_GUIDE if figures else "The document has no figures.")
    # The report repeats some of the record's figures, which are drawn once.
    drawn = dict[bytes, list[tuple[str, bytes]]]()
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for done, (exhibit, figure) in enumerate(figures, 1):
            number = f"{exhibit.number:0{len(str(figures[-1][0].number))}}"
            # A file's name cannot be marked, so it has no confidential words.
            stem = slug(
                shorten(f"Figure {number} {marks.barred(exhibit.caption)}", 70, placeholder="")
            )
            if (key := pickle.dumps(figure)) not in drawn:
                drawn[key] = list(_files(figure))
            files = {stem + ending: file for ending, file in drawn[key]}
            for name, file in files.items():
                _add(archive, name, file)
            index.append(_entry(exhibit, figure, files))
            progress(done / len(figures))
        text = "\n\n".join(map(_labelled, filter(None, index))) + "\n"
        _add(archive, "index.txt", text.replace("\n", "\r\n").encode("utf-8-sig"))
    return content.getvalue()


def _add(archive: zipfile.ZipFile, name: str, file: bytes) -> None:
    # An entry made this way has no date, so the same document gives the same bytes.
    entry = zipfile.ZipInfo(name)
    entry.external_attr = 0o644 << 16
    method = zipfile.ZIP_STORED if name.endswith(".png") else zipfile.ZIP_DEFLATED
    archive.writestr(entry, file, method, compresslevel=1)


def _labelled(text: str) -> str:
    """Return plain text with its confidential parts labelled, since it cannot be highlighted."""
    return "".join(
        f"[{CONFIDENTIAL}: {run.text}]" if run.kind == "confidential" else run.text
        for run in marks.runs(text)
    )


def _entry(exhibit: Exhibit, figure: Figure, names: Iterable[str]) -> str:
    """Return a figure's entry in index.txt: its caption, note, markings and file names."""
    lines = [f"Figure {exhibit.number}. {exhibit.caption}", exhibit.note]
    for number, panel in enumerate(figure.panels, 1):
        if panel.is_confidential or not panel.chart:
            status = CONFIDENTIAL if panel.chart else "Redacted"
            lines.append(f"{status}: {panel.title or f'panel {number}'}")
    return "\n".join([*filter(None, lines), *(f"    {name}" for name in names)])


def _files(figure: Figure) -> Iterator[tuple[str, bytes]]:
    panels = [replace(panel, title=marks.plain(panel.title)) for panel in figure.panels]
    page = matplotlib_backend.laid_out(replace(figure, panels=panels))
    yield ".svg", svg.write(*page)
    yield ".png", png.write(*page, DPI)
    charts = [
        ([panel.title or str(number), CONFIDENTIAL if panel.is_confidential else ""], panel.chart)
        for number, panel in enumerate(figure.panels, 1)
        if panel.chart
    ]
    blocks = [[*panel, *block] for panel, chart in charts for block in plotted.numbers(chart)]
    if blocks:
        yield "-plotted.csv", _csv([[*_PANEL_HEADER, *plotted.HEADER], *blocks])
    if tables := list(_tables(charts)):
        yield "-table.csv", _csv(tables)


def _tables(charts: Iterable[tuple[list[str], Chart]]) -> Iterator[list[str]]:
    """Stack the panels' tables, with a new header only where it differs."""
    header = None
    for panel, chart in charts:
        if chart.table.rows and list(chart.table.header) != header:
            if header is not None:
                yield []
            header = list(chart.table.header)
            yield [*_PANEL_HEADER, *header]
        yield from ([*panel, *row] for row in chart.table.rows)


def _csv(blocks: Iterable[Sequence[Column]]) -> bytes:
    cell = cache(_safe_cell)
    safe = ([cell(c) if isinstance(c, str) else c for c in block] for block in blocks)
    # Without the byte-order mark, Excel would not read it as UTF-8.
    return "".join(csv_lines(block, 10, "\r\n") for block in safe).encode("utf-8-sig")


def _safe_cell(cell: str) -> str:
    """Return a cell's text on one line, escaped so that no spreadsheet runs it as a formula."""
    text = " ".join(printable(marks.plain(cell)).split())
    return text if _NUMBER.fullmatch(text) else as_text(text)
