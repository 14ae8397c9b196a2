"""Charts of what the experts, and RIO, said."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from elicitation_core.charts.ruler import Ruler
from elicitation_core.charts.spec import (
    BLUE,
    GREY,
    INK,
    PALE,
    QUARTERS,
    Area,
    Axis,
    Boxes,
    Chart,
    Dots,
    Label,
    Line,
    Mark,
    Table,
    padded,
)
from elicitation_core.distributions.forms import Distribution
from elicitation_core.numbers import listed, ordinal, stated_percent
from elicitation_core.survival.scenario import Scenario
from elicitation_core.workshop.asking import Statement
from elicitation_core.workshop.asking.base import OUTLINE, Bar
from elicitation_core.workshop.quantities import Quantity
from elicitation_core.workshop.rio import Questions

_ON_QUARTER = (INK, "white", "white", INK)
_SUMMARIES = {
    "tertiles": "Each bar spans an expert's limits. The dark middle part and each pale end have a "
    "third of their belief.",
    "quantiles": "Each bar spans an expert's limits, and changes shade at the {} percentiles.",
    "prior_sample": "Each bar spans an expert's 1st to 99th percentiles in four quarters.",
}
_IN_QUARTERS = "Each bar spans an expert's limits in four equally likely ranges."


def range_colours(levels: Sequence[float]) -> list[str]:
    """Blues below the median and oranges above, dark next to it and then alternating."""
    below = sum(a + b < 1 for a, b in pairwise(levels))
    blues = [QUARTERS[1 - i % 2] for i in range(below)]
    return blues[::-1] + [QUARTERS[2 + i % 2] for i in range(len(levels) - 1 - below)]


def _rows(names: Sequence[str]) -> Axis:
    return Axis("Expert", len(names) - 0.4, -0.6, ticks=list(enumerate(names)), grid=False)


def _height(rows: int) -> float:
    return max(1, 0.3 + rows / 17)


def _you(who: str, me: str | None) -> str:
    return f"{who} (you)" if who == me else who


def answers_table(statements: Mapping[str, Statement], quantity: Quantity) -> Table:
    rows = [[who, *statement.cells(quantity.scale)] for who, statement in statements.items()]
    return Table(["Expert", *quantity.method.header], rows)


def bars(
    statements: Mapping[str, Statement],
    quantity: Quantity,
    scenario: Scenario | None = None,
    beside: Mapping[str, Distribution] | None = None,
    me: str | None = None,
) -> Chart:
    """A coloured bar for each expert, and for each distribution that is put `beside` them."""
    rows = {_you(who, me): statement.bar for who, statement in statements.items()}
    rows |= {name: Bar(tuple(form.ppf(OUTLINE).tolist())) for name, form in (beside or {}).items()}
    band = [scenario.lower, scenario.upper] if scenario else []
    ruler = Ruler(quantity, [*band, *(value for bar in rows.values() for value in bar.values)])
    across = _rows(list(rows))

    boxes: dict[str, list[tuple[float, float, float, float]]] = {}
    for y, bar in enumerate(rows.values()):
        ranges = pairwise(ruler.at(bar.values))
        for (left, right), colour in zip(ranges, range_colours(bar.levels), strict=True):
            boxes.setdefault(colour, []).append((left, right, y - 0.3, y + 0.3))
    marks: list[Mark] = [Boxes(edges, colour) for colour, edges in boxes.items()]
    if band:
        ends = [across.low, across.high]
        marks.insert(0, Area(ruler.at(band), ends[:1] * 2, ends[1:] * 2, GREY, opacity=0.1))
        for edge, name in zip(ruler.at(band), ("Scenario band", ""), strict=True):
            marks.append(Line([edge] * 2, ends, INK, name, dashed=True, width=2))
    summary = _SUMMARIES.get(quantity.method.format, _IN_QUARTERS)
    if quantity.method.format == "quantiles":
        summary = summary.format(listed([ordinal(100 * level) for level in quantity.method.levels]))
    if all(0.5 in bar.levels for bar in rows.values()):
        summary += " Blue meets orange at the median."
    return Chart(
        summary,
        ruler.axis,
        across,
        marks,
        answers_table(statements, quantity),
        height=_height(len(rows)),
        rows=len(rows),
    )


def against_truth(
    statements: Mapping[str, Statement],
    quantity: Quantity,
    truth: float,
    beside: Mapping[str, Distribution],
    me: str | None = None,
) -> Chart:
    chart = bars(statements, quantity, beside=beside, me=me)
    place = quantity.scale.factor * truth
    low, high = padded(min(chart.x.low, place), max(chart.x.high, place), 0.02)
    line = Line([place] * 2, [chart.y.low, chart.y.high], INK, "What happened", width=4)
    return replace(chart, x=replace(chart.x, low=low, high=high), marks=[*chart.marks, line])


def change(
    before: Mapping[str, Statement],
    after: Mapping[str, Statement],
    quantity: Quantity,
    me: str | None = None,
) -> Chart:
    """Each expert's limits, middle half and median, as first revealed and as they stand."""
    experts = [who for who in after if who in before]
    rounds = [[given[who].five for who in experts] for given in (before, after)]
    ruler = Ruler(quantity, [value for fives in rounds for five in fives for value in five])
    marks: list[Mark] = []
    for fives, shift, colour, name in zip(
        rounds, (-0.2, 0.2), (GREY, BLUE), ("As first revealed", "Now"), strict=True
    ):
        placed = [(ruler.at(five), row + shift) for row, five in enumerate(fives)]
        limits = [(x[0], x[4], y - 0.03, y + 0.03) for x, y in placed]
        middles = [(x[1], x[3], y - 0.15, y + 0.15) for x, y in placed]
        marks.append(Boxes([*limits, *middles], colour, name))
        marks.append(Dots([x[2] for x, _ in placed], [y for _, y in placed], INK, size=7))

    def cells(five: Sequence[float]) -> list[str]:
        low, _, median, _, high = (quantity.scale.rounded(v, five[3] - five[1]) for v in five)
        return [median, f"{low} to {high}"]

    changed = sum(before[who] != after[who] for who in experts)
    return Chart(
        f"{changed} of {len(experts)} revised. A line spans the limits and a box the middle half; "
        "the dot is the median.",
        ruler.axis,
        _rows([_you(who, me) for who in experts]),
        marks,
        Table(
            ["Expert", "First median", "First limits", "Median now", "Limits now"],
            [[who, *cells(a), *cells(b)] for who, a, b in zip(experts, *rounds, strict=True)],
        ),
        height=_height(3 * len(experts) // 2),
        rows=len(experts),
    )


def allotted(questions: Questions, quantity: Quantity) -> Chart:
    """RIO's 100% as one strip, shared out among the ranges as the answers come in."""
    say, ranges = quantity.scale.stated, questions.allotted()
    answered = len(questions.answered)
    # Until the last answer, the range that the next threshold will split is still open.
    open_range = None if questions.current is None else min(answered, 1)
    colours = {0: [PALE], 1: [QUARTERS[0], PALE], 2: [QUARTERS[0], PALE, QUARTERS[3]]}
    marks: list[Mark] = []
    rows, start = [], 0.0
    for i, (low, high, share) in enumerate(ranges):
        if not answered:
            name = "all values"
        elif i in (0, len(ranges) - 1):
            name = f"more than {say(low)}" if i else f"{say(high)} or less"
        else:
            name = f"{say(low)} to {say(high)}"
        amount = stated_percent(share) + (" left" if i == open_range else "")
        colour = colours.get(answered, QUARTERS)[i]
        ink = INK if questions.current else _ON_QUARTER[i]
        end = start + 100 * share
        marks.append(Boxes([(start, end, 0, 1)], colour, name))
        marks.append(Label((start + end) / 2, 0.5, amount, ink, "on"))
        rows.append([name, amount])
        start = end
    return Chart(
        "How RIO's probability is shared out so far.",
        Axis("RIO's probability", -2, 102, suffix="%", grid=False),
        Axis("", -0.1, 1.1, ticks=[]),
        marks,
        Table([quantity.measure, "RIO's probability"], rows),
        height=0.55,
    )
