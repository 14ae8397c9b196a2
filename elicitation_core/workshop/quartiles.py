"""The quartile method (TSD 26, sections 4.1 and 4.2.4): its order, challenges and disagreements."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Literal, NamedTuple

from elicitation_core.distributions.fitting import Fit, fit
from elicitation_core.distributions.judgement import Judgement
from elicitation_core.errors import InputError
from elicitation_core.model import Model
from elicitation_core.survival.evidence import Evidence
from elicitation_core.workshop.quantities import Quantity, Scale

# The limits come first, so that the expert does not anchor on a central value.
ASKED = ("lower", "upper", "median", "q1", "q3")
RISING = ("lower", "q1", "median", "q3", "upper")
LABELS = {
    "lower": "Lower limit",
    "q1": "Lower quartile",
    "median": "Median",
    "q3": "Upper quartile",
    "upper": "Upper limit",
}
BET = "bet"


class Quartiles(Model):
    format: Literal["quartiles"] = "quartiles"
    lower: float
    q1: float
    median: float
    q3: float
    upper: float

    @property
    def values(self) -> tuple[float, ...]:
        return self.lower, self.q1, self.median, self.q3, self.upper

    @property
    def intervals(self) -> list[tuple[float, float]]:
        return list(pairwise(self.values))

    def fitted(self) -> Fit:
        """A beta distribution between the expert's own limits, as in Appendix C.1."""
        return fit(Judgement(self.values[1:4], (0.25, 0.5, 0.75), self.lower, self.upper), "beta")


@dataclass(frozen=True)
class Reading:
    """Typed fields so far: the good values, and a message for each field that is wrong."""

    values: dict[str, float]
    problems: dict[str, str]

    @property
    def quartiles(self) -> Quartiles | None:
        complete = len(self.values) == len(ASKED)
        return Quartiles.model_validate(self.values) if complete else None

    def require(self) -> Quartiles:
        if self.quartiles:
            return self.quartiles
        field = next(field for field in ASKED if field not in self.values)
        raise InputError(f"{LABELS[field]}: {self.problems.get(field, 'type a number.')}")


def read(typed: Mapping[str, str], scale: Scale) -> Reading:
    """Check each field against those asked before it. Values are never reordered."""
    reading = Reading({}, {})
    for field in ASKED:
        if typed.get(field, "").strip():
            try:
                value = scale.parse(typed[field])
                _check_order(field, value, reading.values, scale)
                reading.values[field] = value
            except InputError as error:
                reading.problems[field] = str(error)
    return reading


def _check_order(field: str, value: float, earlier: dict[str, float], scale: Scale) -> None:
    place = RISING.index(field)
    for other in reversed(earlier):
        above = RISING.index(other) < place
        if value <= earlier[other] if above else value >= earlier[other]:
            raise InputError(
                f"This must be {'above' if above else 'below'} your {LABELS[other].lower()} of "
                f"{scale.stated(earlier[other])}. Change one of the two."
            )


def looks_like_fractions(answer: Quartiles, scale: Scale) -> bool:
    """Whether all five typed values are below 1, as when 0.12 is typed for 12%."""
    return answer.upper * scale.factor < 1


def challenges(answer: Quartiles, quantity: Quantity, evidence: Evidence) -> dict[str, str]:
    """What the expert must think about again before the answer counts, by name."""
    say, found = quantity.scale.stated, {}
    if looks_like_fractions(answer, quantity.scale):
        found["percent"] = (
            f"Did you mean percent? All five values are below 1%: your median says "
            f"{say(answer.median)}, not {say(100 * answer.median)}."
        )
    for field, limit in (("q1", "lower"), ("q3", "upper")):
        value, edge = getattr(answer, field), getattr(answer, limit)
        if abs(value - edge) < abs(value - answer.median) * (1 - 1e-9):
            found[field] = (
                f"Your {LABELS[field].lower()}, {say(value)}, is nearer your {limit} limit than "
                f"your median. That puts a one-in-four chance between "
                f"{say(min(value, edge))} and {say(max(value, edge))}, right beside values that "
                "you have ruled out. It usually lies nearer the median."
            )
    last, survival = evidence.last, quantity.survival
    if answer.upper > last.upper:
        found["above_trial"] = (
            f"Your upper limit, {say(answer.upper)}, is higher than the trial supports even at "
            f"{survival.time(last.time)}, when at most {quantity.scale.rounded(last.upper)} were "
            f"{survival.outcome} (its upper 95% confidence limit). The figure can only fall after "
            f"that. Check that you are counting patients who are still {survival.outcome}."
        )
    return found


class Disagreement(NamedTuple):
    """`low` and `high` are letters; a flag says whose limit rules out the other's quartile."""

    low: str
    high: str
    above_upper_limit: bool
    below_lower_limit: bool


def disagreements(answers: Mapping[str, Quartiles]) -> list[Disagreement]:
    """Pairs in which one expert gives at least 25% to values that the other has ruled out.

    Those against the smallest upper limit come first, as the paper discusses them.
    """
    found = []
    for pair in combinations(answers, 2):
        for low, high in (pair, pair[::-1]):
            above = answers[high].q3 > answers[low].upper
            below = answers[low].q1 < answers[high].lower
            if above or below:
                found.append(Disagreement(low, high, above, below))
    return sorted(found, key=lambda d: (not d.above_upper_limit, answers[d.low].upper, d.high))
