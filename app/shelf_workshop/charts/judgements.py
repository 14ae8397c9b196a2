"""Charts of what the experts, and RIO, said."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import pairwise
from statistics import fmean

from elicitation_core.distributions.forms import Distribution
from elicitation_core.numbers import stated_percent
from elicitation_core.survival.scenario import Scenario
from shelf_workshop.charts.ruler import Ruler
from shelf_workshop.charts.spec import (
    BLUE,
    GREY,
    INK,
    PALE,
    QUARTERS,
    SERIES,
    Annotation,
    Area,
    Axis,
    Boxes,
    Chart,
    Dots,
    Line,
    Mark,
    Table,
    expert_colour,
)
from shelf_workshop.declared_text import public
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.meeting.rio import Questions
from shelf_workshop.workshop.questions.asking import Statement
from shelf_workshop.workshop.questions.asking.base import Bar
from shelf_workshop.workshop.questions.asking.forms import StandardisedRange
from shelf_workshop.workshop.questions.quantities import Quantity

# RIO's ranges are not quarters, so they have colours of their own: darker for higher values.
_RIO_RANGES = ("#dcc8f0", "#b493dc", "#7d54b5", "#46257a")


@lru_cache
def range_colours(levels: tuple[float, ...]) -> list[str]:
    """Return a colour for each range between these levels: blue below the median, orange above.

    Dark and pale shades alternate.
    """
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
    """Tabulate each expert's stated values, with one row for each expert."""
    rows = [[who, *statement.cells(quantity.scale)] for who, statement in statements.items()]
    return Table(["Expert", *quantity.method.header], rows)


def rows_of_bars(
    statements: Mapping[str, Statement], beside: Mapping[str, Distribution] | None, me: str | None
) -> dict[str, Bar]:
    """Return a bar for each expert's judgement, and then for each distribution `beside` them."""
    rows = {_you(who, me): statement.bar for who, statement in statements.items()}
    # Cut like the experts' bars, so that they can be compared.
    levels = next((bar.levels for bar in rows.values()), Bar(()).levels)
    for name, form in (beside or {}).items():
        rows[name] = Bar(
            tuple(form.ppf([min(0.99, max(0.01, p)) for p in levels]).tolist()), levels
        )
    return rows


def bars(
    statements: Mapping[str, Statement],
    quantity: Quantity,
    scenario: Scenario | None = None,
    beside: Mapping[str, Distribution] | None = None,
    me: str | None = None,
    truth: float | None = None,
) -> Chart:
    """Chart each expert's judgement, and each distribution `beside` them, as a coloured bar."""
    rows = rows_of_bars(statements, beside, me)
    band = [scenario.lower, scenario.upper] if scenario else []
    spanned = [*band, *(value for bar in rows.values() for value in bar.values)]
    ruler = Ruler(quantity, spanned if truth is None else [*spanned, truth])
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
    if truth is not None:
        marks.append(
            Line([ruler.at(truth)] * 2, [across.low, across.high], INK, "True value", width=4)
        )
    summary = quantity.method.bar_summary
    if all(0.5 in bar.levels for bar in rows.values()):
        summary += f" The colour changes from blue to orange at their {quantity.method.way.centre}."
    return Chart(
        public(summary),
        ruler.axis,
        across,
        marks,
        answers_table(statements, quantity),
        height=_height(len(rows)),
        rows=len(rows),
    )


def with_own_row_labelled(chart: Chart, me: str | None) -> Chart:
    """Return a copy of a chart in which the row with the letter `me` is labelled "(you)"."""
    ticks = [(place, _you(name, me)) for place, name in chart.y.ticks or ()]
    return replace(chart, y=replace(chart.y, ticks=ticks))


def standardised(ranges: StandardisedRange, answer: Statement, quantity: Quantity) -> Chart:
    """Chart an expert's own range, over the one that they would be 80% sure of."""
    ruler = Ruler(quantity, [*ranges.standard, *ranges.given])
    given, standard = ruler.at(ranges.given), ruler.at(ranges.standard)
    return Chart(
        "This shows the range that you gave, and the range that you would be 80% sure of.",
        ruler.axis,
        Axis("", 1.6, -0.6, [(0, "Yours"), (1, "80% sure")], grid=False),
        [
            Boxes([(given[0], given[1], -0.2, 0.2)], GREY),
            Boxes([(standard[0], standard[1], 0.8, 1.2)]),
            Dots([ruler.at(ranges.best)] * 2, [0, 1]),
        ],
        Table(quantity.method.header, [answer.cells(quantity.scale)]),
        height=0.55,
    )


def change(
    before: Mapping[str, Statement],
    after: Mapping[str, Statement],
    quantity: Quantity,
    me: str | None = None,
) -> Chart:
    """Chart each expert's range and median, before revision and as they are now.

    Limits and quartiles are drawn only if the experts gave limits.
    """
    experts = [who for who in after if who in before]
    has_limits = all(said.has_limits for said in (*before.values(), *after.values()))

    def five_values(said: Statement) -> Sequence[float]:
        if has_limits:
            return said.limits_and_quartiles
        low, *_, high = said.bar.values
        return low, low, said.limits_and_quartiles[2], high, high

    rounds = [[five_values(given[who]) for who in experts] for given in (before, after)]
    ruler = Ruler(quantity, [value for fives in rounds for five in fives for value in five])
    marks: list[Mark] = []
    for fives, shift, colour, name in zip(
        rounds, (-0.2, 0.2), (GREY, BLUE), ("Before revision", "Now"), strict=True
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
    key, ends = (
        "Each line runs between an expert's limits, with a box between their quartiles",
        "limits",
    )
    if not has_limits:
        key, ends = "Each box is an expert's range", "range"
    return Chart(
        f"{key}, and the dot is their median. In all, {changed} of {len(experts)} revised.",
        ruler.axis,
        _rows([_you(who, me) for who in experts]),
        marks,
        Table(
            ["Expert", "First median", f"First {ends}", "Median now", f"{ends.capitalize()} now"],
            [[who, *cells(a), *cells(b)] for who, a, b in zip(experts, *rounds, strict=True)],
        ),
        height=_height(3 * len(experts) // 2),
        rows=len(experts),
    )


def convergence(findings: Findings) -> Chart:
    """Chart every expert's median, round by round."""
    rounds, quantity, revisions = findings.rounds, findings.quantity, findings.revisions_by_round
    medians = {
        n: {who: s.limits_and_quartiles[2] for who, s in said.items()}
        for n, said in rounds.items()
        if said
    }
    ruler = Ruler(quantity, [value for given in medians.values() for value in given.values()])
    marks: list[Mark] = []
    experts = list(dict.fromkeys(who for given in medians.values() for who in given))
    for who in experts:
        numbers = [n for n, given in medians.items() if who in given]
        places, colour = ruler.at([medians[n][who] for n in numbers]), expert_colour(who)
        name = who if len(experts) <= len(SERIES) else ""
        marks += [Line(numbers, places, colour, name), Dots(numbers, places, colour, size=9)]
    rows = []
    for n, given in medians.items():
        low, high = min(given.values()), max(given.values())
        width = fmean(
            s.limits_and_quartiles[3] - s.limits_and_quartiles[1] for s in rounds[n].values()
        )
        revised = revisions[n] if rounds.get(n - 1) else "–"
        say = partial(quantity.scale.rounded, spread=width)
        rows.append([str(n), f"{say(low)} to {say(high)}", say(width), str(revised)])
    return Chart(
        "Each line follows one expert's median from round to round. At first the medians ranged "
        f"from {rows[0][1]}, and now they range from {rows[-1][1]}.",
        Axis("Round", min(medians) - 0.2, max(medians) + 0.2, [(n, str(n)) for n in medians]),
        replace(ruler.axis, title="Median"),
        marks,
        Table(["Round", "Medians", "Mean width of the middle half", "Experts who revised"], rows),
    )


def allotted(questions: Questions, quantity: Quantity) -> Chart:
    """Chart the probability that the group (RIO) has given to each range so far, as one strip."""
    say, ranges = quantity.scale.stated, questions.allotted()
    answered = len(questions.answered)
    # Until the last answer, the range that the next threshold will split is still open.
    open_range = None if questions.current is None else min(answered, 1)
    colours = {0: [PALE], 1: [_RIO_RANGES[0], PALE], 2: [_RIO_RANGES[0], PALE, _RIO_RANGES[3]]}
    marks: list[Mark] = []
    rows, start = [], 0.0
    for i, (low, high, share) in enumerate(ranges):
        amount = stated_percent(share) + (" left" if i == open_range else "")
        if not answered:
            name, amount = "", "The chances that you give for RIO will appear in this bar"
        elif i in (0, len(ranges) - 1):
            name = f"more than {say(low)}" if i else f"{say(high)} or less"
        else:
            name = f"{say(low)} to {say(high)}"
        colour = colours.get(answered, _RIO_RANGES)[i]
        ink = "white" if colour in _RIO_RANGES[2:] else INK
        end = start + 100 * share
        marks.append(Boxes([(start, end, 0, 1)], colour, name))
        marks.append(Annotation((start + end) / 2, 0.5, amount, ink, "on"))
        rows.append([name, amount])
        start = end
    return Chart(
        "This shows the chance that RIO has given to each range so far.",
        Axis("RIO's probability", -2, 102, ticks=[]),
        Axis("", -0.1, 1.1, ticks=[]),
        marks,
        Table([quantity.measure, "RIO's probability"], rows),
        height=0.4,
    )
