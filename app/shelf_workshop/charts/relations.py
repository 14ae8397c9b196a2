"""Pictures of what related judgements imply."""

from collections.abc import Mapping, Sequence
from itertools import combinations, pairwise

import numpy as np

from elicitation_core.numbers import amount, percent
from elicitation_core.survival.evidence import Evidence
from shelf_workshop.charts.ruler import Ruler
from shelf_workshop.charts.spec import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    SERIES,
    Area,
    Axis,
    Boxes,
    Chart,
    Dots,
    Line,
    Mark,
    Table,
    wrapped,
)
from shelf_workshop.charts.survival import stairs
from shelf_workshop.charts.times import time_axis
from shelf_workshop.declared_text import public
from shelf_workshop.workshop.questions.asking.quantiles import QUARTILES
from shelf_workshop.workshop.questions.implications import Percentiles, RelationResult, patients
from shelf_workshop.workshop.questions.quantities import Quantity, Survival
from shelf_workshop.workshop.questions.scales import Scale

DOTS = "Each dot is one way that the two could turn out. The lines are their medians."
_BARS = (
    "There is a 90% chance that the true figure is on the line, and a 50% chance that it is in the "
    "box. The dot is the best guess (median)."
)
_ROW_WIDTH = 26


def ruler_for(name: str, scale: Scale, values: Sequence[float]) -> Ruler:
    """Return an axis ruler that covers these values on the given scale."""
    return Ruler(Quantity(id="", name=name, definition="", scale=scale, method=QUARTILES), values)


def named_rows(names: Sequence[str]) -> Axis:
    """Return a vertical axis with a labelled row for each name, from the top down."""
    ticks = [(y, wrapped(name, _ROW_WIDTH)) for y, name in enumerate(names)]
    return Axis("", len(names) - 0.4, -0.6, ticks=ticks, grid=False)


def _rows_height(names: Sequence[str], least: float) -> float:
    """Return the height of rows that are each `least` high, or else as high as the longest name."""
    lines = max(wrapped(name, _ROW_WIDTH).count("\n") + 1 for name in names)
    return len(names) * max(least, lines / 14)


def _bars(
    ruler: Ruler, placed: Sequence[tuple[Percentiles, float]], colour: str, name: str
) -> list[Mark]:
    rows = [(ruler.at(spread.values), y) for spread, y in placed]
    edges = [(x[i], x[4 - i], y - h, y + h) for x, y in rows for i, h in ((0, 0.025), (1, 0.15))]
    return [
        Boxes(edges, colour, name),
        Dots([x[2] for x, _ in rows], [y for _, y in rows], INK, size=9),
    ]


def cells(spread: Percentiles) -> list[str]:
    """Return the median and the 90% interval as two table cells."""
    low, _, median, _, high = map(spread.say, spread.values)
    return [median, f"{low} to {high}"]


def intervals(rows: Mapping[str, Percentiles], title: str, header: str = "") -> Chart:
    """Chart an interval on each row, with the last row highlighted."""
    *others, last = spreads = list(rows.values())
    ruler = ruler_for(title, last.scale, [value for spread in spreads for value in spread.values])
    return Chart(
        _BARS,
        ruler.axis,
        named_rows(list(rows)),
        [
            *_bars(ruler, [(spread, y) for y, spread in enumerate(others)], GREY, ""),
            *_bars(ruler, [(last, len(others))], BLUE, ""),
        ],
        Table(
            [header, "Median", public("90% interval")], [[k, *cells(s)] for k, s in rows.items()]
        ),
        height=0.35 + _rows_height(list(rows), min(1 / 7, 1.65 / len(rows))),
    )


def tornado(implied: RelationResult) -> Chart:
    """Chart how far each input moves a derived quantity, with the largest effect first."""
    (output,), swings = implied.outputs, implied.swings
    ruler = ruler_for(output.name, output.scale, [end for _, *ends in swings for end in ends])
    bars = [(ruler.at(a), ruler.at(b), y - 0.25, y + 0.25) for y, (_, a, b) in enumerate(swings)]
    return Chart(
        "Each bar shows how much the result changes when that one figure goes from low to high "
        "(its 5th to its 95th percentile).",
        ruler.axis,
        named_rows([name for name, *_ in swings]),
        [Boxes(bars[:1], ORANGE), Boxes(bars[1:], BLUE)],
        Table(
            ["Input", "Result if it is low", "Result if it is high"],
            [[name, output.say(low), output.say(high)] for name, low, high in swings],
        ),
        height=0.35 + _rows_height([name for name, *_ in swings], 1 / 7),
    )


def icons(categories: Sequence[tuple[str, float, int]]) -> Chart:
    """Chart 100 patients as dots, from each category's label, share and count."""
    marks: list[Mark] = []
    starts = np.cumsum([0, *(n for *_, n in categories)]).tolist()
    colours = [*SERIES[: len(categories) - 1], "#aab4bf"]
    for (label, _, n), (first, last), colour in zip(
        categories, pairwise(starts), colours, strict=True
    ):
        across, down = [i % 20 for i in range(first, last)], [i // 20 for i in range(first, last)]
        marks.append(Dots(across, down, colour, wrapped(f"{n}: {label}", 44), size=13))
    return Chart(
        "Each dot is one patient in a hundred.",
        Axis("", -0.7, 19.7, ticks=[]),
        Axis("", 4.7, -0.7, ticks=[]),
        marks,
        Table(
            ["Patients", public("Of 100"), "Share"],
            [[label, str(n), percent(max(0, share))] for label, share, n in categories],
        ),
        height=0.55 + 0.07 * len(categories),
    )


def survivors(survival: Survival, median: float) -> Chart:
    """Chart 100 patients as dots, with this share of them surviving."""
    shares = {
        survival.state[0].upper() + survival.state[1:]: median,
        "All other patients": 1 - median,
    }
    return icons(patients(shares))


def scatters(implied: RelationResult, titles: Sequence[str] = ()) -> list[Chart]:
    """Return a scatter chart of joint samples for each pair of correlated quantities.

    The charts are in the order of the pairs' questions. `titles` replace the axes' names.
    """
    titles = titles or [spread.name for spread in implied.inputs]
    charts = []
    for (first, x, below), (second, y, beside) in combinations(
        zip(implied.inputs, implied.scatter, titles, strict=True), 2
    ):
        across, up = ruler_for(below, first.scale, x), ruler_for(beside, second.scale, y)
        sides = np.greater(x, first.values[2]), np.greater(y, second.values[2])
        counts = [[int(np.sum((sides[0] == a) & (sides[1] == b))) for b in (0, 1)] for a in (0, 1)]
        medians = across.at(first.values[2]), up.at(second.values[2])
        charts.append(
            Chart(
                f"“{first.name}” and “{second.name}”. {DOTS}",
                across.axis,
                up.axis,
                [
                    Line(
                        [medians[0]] * 2, [up.axis.low, up.axis.high], GREY, dashed=True, width=1.5
                    ),
                    Line(
                        [across.axis.low, across.axis.high],
                        [medians[1]] * 2,
                        GREY,
                        dashed=True,
                        width=1.5,
                    ),
                    Dots(across.at(x), up.at(y), BLUE, size=7),
                ],
                Table(
                    ["Dots", f"{second.name} below its median", "Above it"],
                    [
                        [name, *map(str, row)]
                        for name, row in zip(
                            (f"{first.name} below its median", "Above it"), counts, strict=True
                        )
                    ],
                ),
                height=1.2,
            )
        )
    return charts


def shares(implied: RelationResult) -> Chart:
    """Chart each share's interval as it was judged, and as fitted to add up to 100%."""
    everything = [value for s in (*implied.inputs, *implied.outputs) for value in s.values]
    ruler = ruler_for("Share", implied.inputs[0].scale, everything)
    marks: list[Mark] = []
    for spreads, shift, colour, name in (
        (implied.inputs, -0.19, GREY, "As judged"),
        (implied.outputs, 0.19, BLUE, "Adding up to 100%"),
    ):
        marks += _bars(ruler, [(s, y + shift) for y, s in enumerate(spreads)], colour, name)
    return Chart(
        _BARS,
        ruler.axis,
        named_rows([spread.name for spread in implied.inputs]),
        marks,
        Table(
            [
                "Share",
                "Median as judged",
                public("90% interval"),
                "Median as fitted",
                public("90% interval"),
            ],
            [
                [a.name, *cells(a), *cells(b)]
                for a, b in zip(implied.inputs, implied.outputs, strict=True)
            ],
        ),
        height=0.45 + _rows_height([spread.name for spread in implied.inputs], 1 / 5),
    )


def implied_curve(implied: RelationResult, times: Sequence[Survival], evidence: Evidence) -> Chart:
    """Chart the trial's curve, followed by the survival implied at each later time."""
    survival, end = times[0], evidence.last_reliable or evidence.estimates[0]
    x = [end.time, *(s.target for s in times)]
    low, median, high = (
        [100 * start, *(100 * spread.values[i] for spread in implied.outputs)]
        for i, start in ((0, end.lower), (2, end.survival), (4, end.upper))
    )
    return Chart(
        "The curve comes from the trial. After it come the best guesses and 90% intervals that "
        "follow from the answers.",
        time_axis(survival, x[-1]),
        Axis(f"Patients {survival.outcome}", -2, 103, suffix="%"),
        [
            Line(*stairs(evidence.curve.times, evidence.curve.survival), INK, "The trial", width=2),
            Area(x[1:], low[1:], high[1:], name="90% interval"),
            Line(x, median, BLUE, "Median", dashed=True),
            Dots(x[1:], median[1:], BLUE),
        ],
        Table(
            ["", "Median", public("90% interval")], [[s.name, *cells(s)] for s in implied.outputs]
        ),
    )


def implied_hazards(
    implied: RelationResult, times: Sequence[Survival], evidence: Evidence
) -> Chart:
    """Chart each interval's hazard, from the trial's last reliable estimate, taken as known."""
    survival, end = times[0], evidence.last_reliable or evidence.estimates[0]
    edges = [end.time, *(s.target for s in times)]
    rows, boxes = [], []
    lines: list[Mark] = []
    for i, ((start, stop), spread) in enumerate(zip(pairwise(edges), implied.inputs, strict=True)):
        reached = max(end.survival, 1e-12) if i == 0 else 1
        kept = (np.array(spread.values) / reached).clip(1e-12, 1)
        high, _, median, _, low = (-np.log(kept) / (stop - start) + 0.0).tolist()
        boxes.append((start, stop, low, high))
        lines.append(Line([start, stop], [median] * 2, BLUE, "" if i else "Median"))
        span = f"{amount(start, 6)} to {survival.time(stop)}"
        rows.append(
            [
                span,
                percent(1 - kept[2]),
                amount(median, 3),
                f"{amount(low, 3)} to {amount(high, 3)}",
            ]
        )
    unit = f"Hazard per {survival.time_unit[:-1]}"
    return Chart(
        "This is the average risk (hazard) in each period. Is this how you would expect it to "
        "change?",
        time_axis(survival, edges[-1]),
        Axis(unit, 0, 1.1 * max(box[3] for box in boxes) or 1),
        [Boxes(boxes, "#cfe0ee", "90% interval"), *lines],
        Table(["Interval", "Have the event in it", unit, public("90% interval")], rows),
    )
