"""What an expert must think about again, and where experts disagree (TSD 26, 4.1 and 4.2.4)."""

from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

from elicitation_core.survival.evidence import Evidence
from shelf_workshop.workshop.questions.asking import Statement
from shelf_workshop.workshop.questions.asking.bins import Bins
from shelf_workshop.workshop.questions.asking.four_step import FourStep
from shelf_workshop.workshop.questions.asking.prior_sample import PriorSample
from shelf_workshop.workshop.questions.asking.quantiles import Quantiles
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.questions.scales import Scale

# Confirmations that every answer needs: the bet or a reading back, and the fit if it is shown.
CHECKED, FIT = "checked", "fit"


def challenges(answer: Statement, quantity: Quantity, evidence: Evidence | None) -> dict[str, str]:
    """The doubts that the expert must answer before this statement counts, by name."""
    scale, survival, found = quantity.scale, quantity.survival, {}
    if typed := _typed_as_fractions(answer, scale):
        found["percent"] = (
            f"Did you mean percent? Nothing you typed is above 1%: it says "
            f"{scale.stated(typed)}, not {scale.stated(100 * typed)}."
        )
    if isinstance(answer, Bins) and _may_be_a_fraction(answer.edges[-1], scale):
        found["small_bins"] = (
            f"Did you mean percent? The bins end at {scale.stated(answer.edges[-1])}, not "
            f"{scale.stated(100 * answer.edges[-1])}. If that is too low, tell the facilitator."
        )
    if isinstance(answer, Quantiles) and answer.equal_ranges:
        found |= _crowded_limits(answer, quantity)
    if gap := answer.why_unfittable():
        found["gap"] = f"{gap} No smooth curve can be fitted, so please use narrower bins."
    unconditional = survival and survival.given is None
    top = answer.highest if isinstance(answer, FourStep) else answer.limits_and_quartiles[-1]
    if survival and unconditional and evidence and top > evidence.last.upper:
        found["above_trial"] = (
            f"Your answer reaches {scale.rounded(top)}, which is higher than the trial supports "
            f"even at {survival.time(evidence.last.time)}, when at most "
            f"{scale.rounded(evidence.last.upper)} were {survival.outcome} (its upper 95% "
            "confidence limit). The figure can only fall after that. Check that you are counting "
            f"patients who are still {survival.outcome}."
        )
    return found


def _may_be_a_fraction(highest: float, scale: Scale) -> bool:
    """Whether a hundred times as much is possible, so that 0.12 may have been typed for 12%."""
    return scale.is_proportion and 0 < round(100 * highest, 12) <= (scale.upper or 1)


def _typed_as_fractions(answer: Statement, scale: Scale) -> float | None:
    """A central value, if the whole answer may be in fractions."""
    if isinstance(answer, Quantiles) and _may_be_a_fraction(answer.values[-1], scale):
        return answer.values[len(answer.values) // 2]
    if isinstance(answer, FourStep) and _may_be_a_fraction(answer.highest, scale):
        return answer.best or answer.highest
    return answer.estimate if isinstance(answer, PriorSample) and answer.estimate < 0.01 else None


def _crowded_limits(answer: Quantiles, quantity: Quantity) -> dict[str, str]:
    say, found = quantity.scale.stated, {}
    lower, below, median, above, upper = answer.values
    chance = {"quartiles": "one-in-four", "tertiles": "one-in-three"}[answer.format]
    for side, value, limit in (("lower", below, lower), ("upper", above, upper)):
        to_limit, to_median = abs(value - limit), abs(value - median)
        # On a log axis, nearness is a matter of ratios.
        if quantity.scale.log:
            to_limit, to_median = (abs(value - x) / max(value, x) for x in (limit, median))
        if to_limit < to_median * (1 - 1e-9):
            found[f"near_{side}"] = (
                f"Your {side} {answer.format.removesuffix('s')}, {say(value)}, is nearer your "
                f"{side} limit than your median. That puts a {chance} chance between "
                f"{say(min(value, limit))} and {say(max(value, limit))}, right beside values that "
                "you have ruled out. It usually lies nearer the median."
            )
    return found


class Disagreement(NamedTuple):
    """`low` and `high` are letters; a flag says whose limit rules out the other's quartile."""

    low: str
    high: str
    above_upper_limit: bool
    below_lower_limit: bool


def disagreements(answers: Mapping[str, Statement]) -> list[Disagreement]:
    """Pairs in which one expert gives at least 25% to values that the other has ruled out.

    Those against the smallest upper limit come first, as the paper discusses them.
    """
    five = {who: answer.limits_and_quartiles for who, answer in answers.items()}
    found = []
    for pair in combinations(five, 2):
        for low, high in (pair, pair[::-1]):
            above, below = five[high][3] > five[low][4], five[low][1] < five[high][0]
            if above or below:
                found.append(Disagreement(low, high, above, below))
    return sorted(found, key=lambda d: (not d.above_upper_limit, five[d.low][4], d.high))
