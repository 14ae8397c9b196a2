"""Charts of what the experts, and RIO, said."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from elicitation_core.charts.spec import (
    GREY,
    INK,
    PALE,
    QUARTERS,
    Area,
    Axis,
    Boxes,
    Chart,
    Label,
    Line,
    Mark,
    Table,
    padded,
)
from elicitation_core.numbers import stated_percent
from elicitation_core.survival.scenario import Scenario
from elicitation_core.workshop.quantities import Quantity
from elicitation_core.workshop.quartiles import LABELS, RISING, Quartiles
from elicitation_core.workshop.rio import Proposal, Questions

VALUE_HEADER = [LABELS[field] for field in RISING]
BAR_LEVELS = (1, 25, 50, 75, 99)
_SHARES = {1: "¼", 2: "½", 3: "¾", 4: "all"}
_ON_QUARTER = (INK, "white", "white", INK)


def value_axis(quantity: Quantity, low: float, high: float) -> Axis:
    factor = quantity.scale.factor
    return Axis(quantity.measure, *padded(factor * low, factor * high), suffix=quantity.scale.unit)


def stated_values(statement: Quartiles, quantity: Quantity) -> list[str]:
    return [quantity.scale.stated(value) for value in statement.values]


def own_ranges(values: Mapping[str, float], quantity: Quantity) -> Chart:
    """One expert's answer, from the moment that two values are there. Area is probability."""
    factor, say = quantity.scale.factor, quantity.scale.stated
    given = [(RISING.index(field), values[field]) for field in RISING if field in values]
    ranges = [(i, low, high, j - i) for (i, low), (j, high) in pairwise(given)]
    tallest = max(quarters / (high - low) for _, low, high, quarters in ranges)
    marks: list[Mark] = []
    for i, low, high, quarters in ranges:
        height = quarters / (high - low) / tallest
        colour = QUARTERS[i] if quarters < 4 else PALE
        marks.append(Boxes([(factor * low, factor * high, 0, height)], colour))
        marks.append(Label(factor * (low + high) / 2, height, _SHARES[quarters]))
    return Chart(
        "Your ranges, and the share of your belief in each.",
        value_axis(quantity, given[0][1], given[-1][1]),
        Axis("", 0, 1.25, ticks=[]),
        marks,
        Table(
            ["From", "To", "Share of your belief"],
            [[say(low), say(high), _SHARES[quarters]] for _, low, high, quarters in ranges],
        ),
        height=0.62,
    )


def bars(
    statements: Mapping[str, Quartiles],
    quantity: Quantity,
    scenario: Scenario | None = None,
    earlier: Mapping[str, Quartiles] | None = None,
    rio: Proposal | None = None,
    pool: Sequence[float] | None = None,
    me: str | None = None,
) -> Chart:
    """A four-colour bar for each expert. RIO's and the pool's run from 1st to 99th percentile."""
    scale = quantity.scale
    rows = {f"{who} (you)" if who == me else who: s.values for who, s in statements.items()}
    cells = [[name, *map(scale.stated, values)] for name, values in rows.items()]
    computed = {"Pool": pool, "RIO": [rio.percentiles[p] for p in BAR_LEVELS] if rio else None}
    for name, values in computed.items():
        if values:
            rows[name] = tuple(values)
            cells.append([f"{name} (1st to 99th percentile)", *map(scale.rounded, values)])
    changed = {
        row: (earlier or {})[who].values
        for row, who in enumerate(statements)
        if (earlier or {}).get(who, statements[who]) != statements[who]
    }
    extent = [value for values in (*rows.values(), *changed.values()) for value in values]
    bottom, top, f = len(rows) - 0.4, -0.6, scale.factor

    marks: list[Mark] = []
    if scenario:
        extent += [scenario.lower, scenario.upper]
        band = [f * scenario.lower, f * scenario.upper]
        marks.append(Area(band, [top] * 2, [bottom] * 2, GREY, opacity=0.1))
    for i, colour in enumerate(QUARTERS):
        edges = [(f * v[i], f * v[i + 1], y - 0.27, y + 0.27) for y, v in enumerate(rows.values())]
        marks.append(Boxes(edges, colour))
    if changed:
        edges = [(f * v[0], f * v[-1], y + 0.33, y + 0.41) for y, v in changed.items()]
        marks.append(Boxes(edges, GREY, "Limits before revision"))
    if scenario:
        for edge, name in zip(band, ("Scenario band", ""), strict=True):
            marks.append(Line([edge] * 2, [top, bottom], INK, name, dashed=True, width=2))
    return Chart(
        "Each bar spans an expert's limits in four equally likely ranges. Blue meets orange at "
        "the median.",
        value_axis(quantity, min(extent), max(extent)),
        Axis("Expert", bottom, top, ticks=list(enumerate(rows)), grid=False),
        marks,
        Table(["Expert", *VALUE_HEADER], cells),
        height=max(1, 0.3 + len(rows) / 14),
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
        name = f"{say(low)} to {say(high)}"
        if answered and i in (0, len(ranges) - 1):
            name = f"more than {say(low)}" if i else f"{say(high)} or less"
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
