"""Range plots: each interval of a study beside the true value."""

from collections.abc import Mapping, Sequence

import numpy as np

from elicitation_core.arrays import Array
from elicitation_core.distributions.forms import span
from elicitation_core.numbers import amount, brief, ordinal
from elicitation_core.scoring.classical import DecisionMaker
from elicitation_core.scoring.engine import Engine
from elicitation_core.scoring.study import Study
from shelf_workshop.charts.ruler import log_ticks
from shelf_workshop.charts.spec import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    Axis,
    Boxes,
    Chart,
    Dots,
    Line,
    Mark,
    Reading,
    Table,
    padded,
)
from shelf_workshop.workshop.questions.scales import Scale

_NAME_LENGTH = 28


def _ranges(rows: Array, levels: Sequence[float], first: int, colour: str) -> list[Mark]:
    given = [(y, row.tolist()) for y, row in enumerate(rows, first) if not np.isnan(row).any()]
    medians = [float(np.interp(0.5, levels, row)) for _, row in given]
    return [
        Boxes([(row[0], row[-1], y - 0.18, y + 0.18) for y, row in given], colour),
        Dots(medians, [y for y, _ in given], INK, size=8),
    ]


def _across(names: Sequence[str]) -> Axis:
    short = [
        name if len(name) <= _NAME_LENGTH else f"{name[: _NAME_LENGTH - 1]}…" for name in names
    ]
    return Axis("", len(names) - 0.4, -0.6, ticks=list(enumerate(short)), grid=False)


def _cells(values: Array) -> list[str]:
    return ["–" if np.isnan(value) else amount(value, 4) for value in values.tolist()]


def _summary(levels: Sequence[float]) -> str:
    low, high = ordinal(100 * levels[0]), ordinal(100 * levels[-1])
    return f"Each bar runs from the {low} to the {high} percentile, with a dot at the median."


def by_item(
    study: Study, makers: Mapping[str, DecisionMaker], index: int, scale: Scale | None = None
) -> Chart:
    """Chart everyone's answers to one item.

    With the item's `scale`, values are in its unit, and the pools keep within its bounds.
    """
    item, experts, scale = study.items[index], len(study.experts), scale or Scale(kind="real")
    rows = np.vstack([study.quantiles[:, index], *(m.quantiles[index] for m in makers.values())])
    rows = scale.factor * rows.clip(*span(*scale.bounds))
    names, place = [*study.experts, *makers], np.log10 if item.log else np.asarray
    across, placed = _across(names), place(rows)
    marks = [
        *_ranges(placed[:experts], study.levels, 0, BLUE),
        *_ranges(placed[experts:], study.levels, experts, GREY),
    ]
    spanned = placed[~np.isnan(placed)].tolist()
    if item.realisation is not None:
        spanned.append(truth := float(place(scale.factor * item.realisation)))
        marks.append(Line([truth] * 2, [across.low, across.high], ORANGE, "True value"))
    low, high = padded(min(spanned, default=0), max(spanned, default=1))
    ticks = [(float(np.log10(t)), brief(t)) for t in log_ticks(low, high)] if item.log else None
    title = scale.labelled(item.id[:56]) + (", log scale" if item.log else "")
    return Chart(
        _summary(study.levels),
        Axis(title, low, high, ticks, reading=Reading(is_log=item.log)),
        across,
        marks,
        Table(
            ["Percentile", *(ordinal(100 * level) for level in study.levels)],
            [[name, *_cells(row)] for name, row in zip(names, rows, strict=True)],
        ),
        height=0.35 + len(names) / 13,
    )


def by_expert(study: Study, index: int, scales: Sequence[Scale] | None = None) -> Chart:
    """Chart one expert's answers. Each item is scaled to its own range, to share one axis."""
    engine = Engine(study)
    scales = scales or [Scale(kind="real")] * len(study.items)
    low, width = engine.low, engine.high - engine.low
    placed = 100 * (engine.values[index] - low[:, None]) / width[:, None]
    truths = (100 * (engine.truths - low) / width)[study.seeds].tolist()
    return Chart(
        _summary(study.levels),
        Axis("Place within the range of all the answers", -2, 102, suffix="%"),
        _across([item.id for item in study.items]),
        [*_ranges(placed, study.levels, 0, BLUE), Dots(truths, study.seeds, ORANGE, "True value")],
        Table(
            ["Question", *(ordinal(100 * level) for level in study.levels), "True value"],
            [
                [s.labelled(item.id), *_cells(s.factor * np.array([*row, item.realisation], float))]
                for item, row, s in zip(study.items, study.quantiles[index], scales, strict=True)
            ],
        ),
        height=0.35 + len(study.items) / 13,
    )
