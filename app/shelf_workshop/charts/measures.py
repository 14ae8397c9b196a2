"""Charts that compare performance measures, after Hemming and others."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from elicitation_core.arrays import Array
from elicitation_core.numbers import amount
from elicitation_core.scoring.comparison import Comparison, Measures
from shelf_workshop.charts.scores import COLOURS, EXPERTS, NAMED, cells
from shelf_workshop.charts.spec import (
    BLUE,
    GREY,
    INK,
    LOGARITHMIC,
    ORANGE,
    SERIES,
    Annotation,
    Axis,
    Chart,
    Dots,
    Line,
    Mark,
    Table,
    padded,
)

# Accuracy can be as low as 1e-20, which would squash all that is worth telling apart.
_FLOOR = 1e-4
_POOR = 0.05
# Roughly, a letter's share of a plot's width and a line's share of its height.
_LETTER, _LINE = 0.008, 0.05


class Measure(NamedTuple):
    """A performance measure: its name, the function that reads it, and a hint for its axis."""

    name: str
    of: Callable[[Measures], float]
    hint: str

    def values(self, scored: Mapping[str, Measures]) -> Array:
        """Return this measure's value for everyone scored, with NaN if they answered no seed."""
        return np.array(
            [self.of(m) if any(m.classical.bin_counts) else np.nan for m in scored.values()], float
        )

    def place(self, values: Array) -> Array:
        """Return the values' positions on an axis: log10 for accuracy, or else unchanged."""
        return np.log10(np.maximum(values, _FLOOR)) if self is ACCURACY else values

    def axis(self, placed: Array) -> Axis:
        """Return a titled axis for this measure that spans the given positions."""
        low, high = float(np.nanmin(placed)), float(np.nanmax(placed))
        if self is not ACCURACY:
            return Axis(f"{self.name} ({self.hint})", *padded(low, high, 0.1))
        powers = range(math.floor(low), 1)
        ticks = [(n, ("≤ " if 10.0**n <= _FLOOR else "") + amount(10.0**n)) for n in powers]
        ends = padded(powers[0], 0, 0.08)
        return Axis(f"{self.name}, {self.hint}", *ends, ticks, reading=LOGARITHMIC)


_HIGH, _LOW = "higher is better", "lower is better"
COMBINED = Measure("Combined score", attrgetter("classical.combined_score"), _HIGH)
ACCURACY = Measure(
    "Statistical accuracy", attrgetter("classical.statistical_accuracy"), "log scale"
)
INFORMATION = Measure("Information", attrgetter("classical.information"), _HIGH)
CALIBRATION = Measure("Calibration", lambda m: 100 * m.calibration, "% of true values held")
WIDTH = Measure("Width", attrgetter("informativeness"), _LOW)
ALRE = Measure("ALRE", attrgetter("alre"), _LOW)
MEASURES = (COMBINED, ACCURACY, INFORMATION, CALIBRATION, WIDTH, ALRE)


class _Reference(NamedTuple):
    """A reference line, such as the median expert's score."""

    name: str
    value: float
    colour: str
    dashed: bool


def _references(measure: Measure, found: Comparison, levels: Sequence[float]) -> list[_Reference]:
    experts = measure.values(found.experts)
    if measure is ACCURACY:
        return [
            _Reference(f"Accuracy of {_POOR}", _POOR, ORANGE, False),
            _Reference("Most accurate expert", float(np.nanmax(experts)), INK, False),
            _Reference("Highest possible", found.best_accuracy, BLUE, True),
        ]
    if measure is CALIBRATION:
        return [_Reference("Perfect calibration", 100 * (levels[-1] - levels[0]), ORANGE, True)]
    return [_Reference("Median expert", float(np.nanmedian(experts)), GREY, True)]


def _axis_and_lines(
    measure: Measure, values: Array, references: Sequence[_Reference]
) -> tuple[Axis, list[tuple[float, _Reference]]]:
    places = measure.place(np.array([reference.value for reference in references]))
    axis = measure.axis(np.append(measure.place(values), places))
    return axis, list(zip(places.tolist(), references, strict=True))


def _line(x: Sequence[float], y: Sequence[float], reference: _Reference) -> Line:
    return Line(x, y, reference.colour, reference.name, reference.dashed, width=1.2)


def _dots(x: Array, y: Array, colour: str, name: str, size: float) -> Dots:
    known = ~np.isnan(x + y)
    return Dots(x[known].tolist(), y[known].tolist(), colour, name, size)


def _point_labels(points: Iterable[tuple[float, float, str]], x: Axis, y: Axis) -> list[Annotation]:
    """Return a label for each point, merging any that would overlap, since experts often tie."""
    notes = list[Annotation]()
    for across, up, name in sorted(p for p in points if not math.isnan(p[0] + p[1])):
        for n, note in enumerate(notes):
            reach = _LETTER * (len(note.text) + len(name)) / 2 * (x.high - x.low)
            if across - note.x < reach and abs(up - note.y) < _LINE * (y.high - y.low):
                notes[n] = replace(note, x=(note.x + across) / 2, text=f"{note.text}, {name}")
                break
        else:
            notes.append(Annotation(across, up, name))
    return notes


def against(up: Measure, across: Measure, found: Comparison, levels: Sequence[float]) -> Chart:
    """Chart one measure against another, for every expert and aggregation."""
    everyone, experts = (found.experts, found.aggregations), len(found.experts)
    xs, ys = (np.concatenate([m.values(part) for part in everyone]) for m in (across, up))
    x_axis, upright = _axis_and_lines(across, xs, _references(across, found, levels))
    y_axis, flat = _axis_and_lines(up, ys, _references(up, found, levels))
    x, y = across.place(xs), up.place(ys)
    marks: list[Mark] = [_dots(x[:experts], y[:experts], EXPERTS, "Experts", 9)]
    # Each is smaller than the last, so that those with the same scores show as rings.
    marks += [
        _dots(x[[at]], y[[at]], COLOURS[name], name, 19 - 1.4 * (at - experts))
        for at, name in enumerate(found.aggregations, experts)
    ]
    marks += [_line([x_axis.low, x_axis.high], [at] * 2, line) for at, line in flat]
    for at, line in upright:
        is_in_legend = any(line.name == other.name for _, other in flat)
        once = line._replace(name="") if is_in_legend else line
        marks.append(_line([at] * 2, [y_axis.low, y_axis.high], once))
    if experts <= NAMED:
        marks += _point_labels(
            zip(x.tolist(), y.tolist(), found.experts, strict=False), x_axis, y_axis
        )
    rows = [
        *zip([*found.experts, *found.aggregations], ys, xs, strict=True),
        *((line.name, line.value, math.nan) for _, line in flat),
        *((line.name, math.nan, line.value) for _, line in upright),
    ]
    return Chart(
        f"{up.name} against {_name_in_sentence(across)}, for each expert and aggregation.",
        x_axis,
        y_axis,
        marks,
        Table(
            ["Who", _column(up), _column(across)],
            [[name, *cells(np.array(pair))] for name, *pair in rows],
        ),
        height=1.5,
    )


def _name_in_sentence(measure: Measure) -> str:
    """Return a measure's name as it is written in the middle of a sentence."""
    return measure.name if measure is ALRE else measure.name.lower()


def _column(measure: Measure) -> str:
    return f"{measure.name} (%)" if measure is CALIBRATION else measure.name


def across_groups(
    measure: Measure,
    groups: Mapping[str, Mapping[str, Measures]],
    whole: Comparison,
    levels: Sequence[float],
) -> Chart:
    """Chart one measure, with a row for each aggregation and a dot in it for each group."""
    import pandas as pd  # Slow to import.

    names = list(next(iter(groups.values())))
    values = np.array([measure.values(scored) for scored in groups.values()])
    # A group that answered only one seed has no cross-validated weights.
    medians = pd.DataFrame(values).median().to_numpy()
    rows = np.arange(len(names), dtype=float)
    x_axis, upright = _axis_and_lines(measure, values, _references(measure, whole, levels))
    y_axis = Axis("", len(names) - 0.4, -0.6, list(enumerate(names)), grid=False)
    marks: list[Mark] = [_line([at] * 2, [y_axis.low, y_axis.high], line) for at, line in upright]
    marks += [
        Line([at] * 2, [y - 0.36, y + 0.36], INK, "" if y else "Median group", width=5)
        for y, at in enumerate(measure.place(medians).tolist())
        if not math.isnan(at)
    ]
    # Groups often tie, so each has its own height within a row.
    shifts, is_few = np.linspace(-0.24, 0.24, len(groups)), len(groups) <= len(SERIES)
    for n, (group, row) in enumerate(zip(groups, measure.place(values), strict=True)):
        colour, name = (SERIES[n], group) if is_few else (BLUE, "" if n else "Groups")
        marks.append(_dots(row, rows + shifts[n], colour, name, 8))
    body = [*zip(groups, values, strict=True), ("Median group", medians)]
    body += [(line.name, np.full(len(names), line.value)) for _, line in upright]
    return Chart(
        f"Each aggregation's {_name_in_sentence(measure)}, with a dot for each group.",
        x_axis,
        y_axis,
        marks,
        Table([_column(measure), *names], [[name, *cells(row)] for name, row in body]),
        height=1.35,
    )
