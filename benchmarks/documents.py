"""CPU time of the Word record, against ordinary Matplotlib figures."""

import io
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from shelf_workshop.charts import matplotlib_backend
from shelf_workshop.charts.paper import lettering
from shelf_workshop.charts.spec import CLOSE_UP_SHARE, Annotation, Area, Boxes, Dots, Line
from shelf_workshop.documents.exports import download
from shelf_workshop.workshop.commands import setup
from shelf_workshop.workshop.questions.scales import PROPORTION
from shelf_workshop.workshop.service.store import Store
from tests.appraisal import Appraisal
from tests.meeting import General

RECORD, MOST_SHARE = "record.docx", 1 / 3


def draw(axes, mark) -> None:
    match mark:
        case Line():
            style = "--" if mark.dashed else "-"
            axes.plot(mark.x, mark.y, style, color=mark.colour, label=mark.name)
        case Area():
            axes.fill_between(
                mark.x, mark.low, mark.high, color=mark.colour, alpha=mark.opacity, label=mark.name
            )
        case Boxes():
            corners = [[(a, c), (b, c), (b, d), (a, d)] for a, b, c, d in mark.edges]
            axes.add_collection(PolyCollection(corners, color=mark.colour, label=mark.name))
        case Dots():
            axes.plot(mark.x, mark.y, "o", color=mark.colour, label=mark.name)
        case Annotation():
            axes.text(mark.x, mark.y, mark.text, clip_on=True)


def ordinary(chart, has_close_up: bool) -> bytes:
    """Draw a chart as a full-width figure with Matplotlib's axes and constrained layout."""
    figure = Figure((6.2, min(8.5, 2.9 * chart.height)), layout="constrained")
    frames = [chart.close_up, chart] if has_close_up and chart.close_up else [chart]
    shares = [CLOSE_UP_SHARE, 1 - CLOSE_UP_SHARE][: len(frames)]
    plots = figure.subplots(1, len(frames), width_ratios=shares, squeeze=False)[0]
    for axes, frame in zip(plots, frames, strict=True):
        for mark in chart.marks:
            draw(axes, mark)
        axes.set(xlim=(frame.x.low, frame.x.high), ylim=(frame.y.low, frame.y.high))
        for paper, axis in ((axes.xaxis, frame.x), (axes.yaxis, frame.y)):
            paper.set_label_text(axis.title)
            paper.grid(axis.grid)
            if axis.ticks is not None:
                paper.set_ticks([at for at, _ in axis.ticks], [label for _, label in axis.ticks])
    handles, names = axes.get_legend_handles_labels()
    if names:
        figure.legend(handles, names, loc="outside upper left", ncols=3, fontsize=8)
    figure.savefig(content := io.BytesIO(), format="png", dpi=200)
    return content.getvalue()


def cpu(work, *arguments):
    """Return the CPU time and the result, with no text kept from an earlier drawing."""
    lettering.outline.cache_clear()
    start = time.process_time()
    result = work(*arguments)
    return time.process_time() - start, result


def compare(name: str, meeting) -> float:
    asked, panels = (RECORD, meeting.workshop, meeting.state.seat("facilitator"), {}), []

    def stand_in(figure, *_, **__):
        drawn = [ordinary(panel.chart, figure.columns == 1) for panel in figure.panels]
        panels.extend(figure.panels)
        return drawn[0]

    # Neither is charged for the fits and imports that the first record needs.
    download(*asked)
    ours, (_, content) = cpu(download, *asked)
    with patch.object(matplotlib_backend, "image", stand_in):
        theirs, _ = cpu(download, *asked)
    print(
        f"{name:>28}{len(panels):>8}{len(content) / 1e6:>7.1f} MB"
        f"{ours:>8.2f} s{theirs:>9.2f} s{ours / theirs:>8.2f}",
        flush=True,
    )
    return ours / theirs


def large(store: Store):
    meeting = General.about(store, experts=30)
    for number in range(1, 50):
        meeting.lead(setup.define_quantity(PROPORTION, f"Quantity {number}", "Defined."))
    return meeting.until("record")


def main() -> None:
    print(
        f"\n{'Word record of':>28}{'panels':>8}{'size':>10}{'CPU':>10}{'ordinary':>11}{'ratio':>8}"
    )
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder))
        appraisal = Appraisal.concluded(store)
        share = compare("the appraisal, 8 quantities", appraisal)
        large_share = compare("30 experts, 50 quantities", large(store))
        store.close()
    assert max(share, large_share) <= MOST_SHARE


if __name__ == "__main__":
    main()
