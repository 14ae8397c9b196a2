"""Each result beside the linear pool, and the pool without each expert in turn."""

from collections.abc import Iterator
from typing import NamedTuple

from elicitation_core.numbers import listed
from elicitation_core.survival.means import Spread
from shelf_workshop.charts.hindsight import Bar, bars
from shelf_workshop.charts.spec import GREY, INK, Chart, Table, expert_colour
from shelf_workshop.declared_text import public
from shelf_workshop.presentation import cells
from shelf_workshop.workshop.meeting.findings import Findings, final_outcomes
from shelf_workshop.workshop.meeting.influence import Influence, spread
from shelf_workshop.workshop.privacy.session import Session

TITLE = "Comparison with the linear pool"


METHOD = (
    "The linear pool averages the distributions fitted to the experts' final judgements, with "
    "equal weights. It is given as a check on each elicited distribution, and does not replace it. "
    "Where three or more experts judged a quantity, each was left out in turn to show how far the "
    "pool depends on any one of them."
)


# With more experts than this, the record names only the two who move the pool most.
MOST_LISTED = 10


class PoolCheck(NamedTuple):
    """A quantity's results, with the linear pool and each expert's influence on that pool."""

    findings: Findings
    results: dict[str, Spread]
    influence: Influence

    def say(self, value: float) -> str:
        """Format a value in the quantity's unit, rounded to suit the width of the pool."""
        pool = self.influence.pool
        return self.findings.quantity.scale.rounded(value, pool.upper - pool.lower)

    def interval(self, found: Spread) -> str:
        """Format an interval as "lower to upper"."""
        return f"{self.say(found.lower)} to {self.say(found.upper)}"

    def cell(self, found: Spread) -> str:
        """Format a median and its interval as "median (lower to upper)"."""
        return f"{self.say(found.centre)} ({self.interval(found)})"

    @property
    def medians_without(self) -> str:
        """Return, as text, the pool's median when each expert in turn is left out.

        For a large panel, only the lowest and highest are given.
        """
        medians = {who: found.centre for who, found in self.influence.without.items()}
        if len(medians) <= MOST_LISTED:
            return "; ".join(f"{who}:\u00a0{self.say(at)}" for who, at in medians.items()) or "–"
        low, *_, high = sorted(medians, key=medians.__getitem__)
        return f"From {self.say(medians[low])} ({low}) to {self.say(medians[high])} ({high})"

    @property
    def chart(self) -> Chart:
        """Chart the intervals of the linear pool, each result, and each leave-one-out pool."""
        quantity, (pool, without) = self.findings.quantity, self.influence
        rows = [
            Bar("Linear pool", GREY, pool),
            *(Bar(name, INK, found) for name, found in self.results.items()),
            *(Bar(f"Pool without {w}", expert_colour(w), found) for w, found in without.items()),
        ]
        medians = [found.centre for found in without.values()]
        summary = f"The pool's median is {self.say(pool.centre)}, and " + listed(
            [f"{name}'s is {self.say(found.centre)}" for name, found in self.results.items()]
        ).replace("Result's", "the result's")
        summary += (
            ". When each expert is left out in turn, the pool's median ranges from "
            f"{self.say(min(medians))} to {self.say(max(medians))}."
            if medians
            else "."
        )
        table = Table(
            ["Distribution", "Median", f"{quantity.coverage}% interval"],
            [[row.name, self.say(row.spread.centre), self.interval(row.spread)] for row in rows],
        )
        return bars(summary, quantity, rows, table)


def checked(session: Session) -> Iterator[PoolCheck]:
    """Yield a comparison with the linear pool for each result that several experts judged."""
    for findings in session.quantities:
        has_result = findings.result and not (findings.superseded or findings.quantity.seed)
        if has_result and (influence := Influence.on(findings)):
            results = cells.results(findings, final_outcomes(findings, session.relations))
            spreads = {name: spread(findings, form) for name, form in results.items()}
            yield PoolCheck(findings, spreads, influence)


def table(found: list[PoolCheck]) -> Table:
    """Tabulate each result beside the linear pool and the pool's leave-one-out medians."""
    levels = {each.findings.quantity.coverage for each in found}
    level = f"{min(levels)}% " if len(levels) == 1 else ""
    return Table(
        [
            "Quantity",
            public(f"Elicited median ({level}interval)"),
            "Linear pool",
            "The pool's median without each expert",
        ],
        [
            [
                public(
                    cells.title(each.findings.quantity)
                    + ("" if level else f" ({each.findings.quantity.coverage}% intervals)")
                ),
                "; ".join(map(each.cell, each.results.values())),
                each.cell(each.influence.pool),
                each.medians_without,
            ]
            for each in found
        ],
    )
