"""Queries about an expert's answer, and disagreements between experts (TSD 26, 4.1, 4.2.4)."""

import hashlib
from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

from elicitation_core.distributions.forms import Distribution
from elicitation_core.survival.evidence import Evidence
from shelf_workshop.workshop.questions.asking import Statement
from shelf_workshop.workshop.questions.cells import exceeds, nested_pairs
from shelf_workshop.workshop.questions.quantities import Quantity

# Confirmations that every answer needs: the bet or a reading back, and the fit if it is shown.
CHECKED, FIT = "checked", "fit"
_PLACES = {
    0.05: "Near the bottom of your ranges",
    0.5: "In the middle of your ranges",
    0.95: "Near the top of your ranges",
}
# The challenge to an answer that cannot hold together with one for another endpoint.
ENDPOINTS = "endpoints"
# The challenges to all of an answer's values, and to some, that may have been typed as fractions.
BELOW_ONE_PERCENT = ("percent", "fraction")
OwnAnswers = Mapping[Quantity, Statement]


def confirmation_field(statement: Statement, name: str) -> str:
    """Return the name of a confirmation's form field, which changes whenever the answer does."""
    return f"{name}-{hashlib.sha256(statement.model_dump_json().encode()).hexdigest()[:12]}"


def challenges(
    answer: Statement, quantity: Quantity, evidence: Evidence | None, own: OwnAnswers
) -> dict[str, str]:
    """Return the warnings that an expert must respond to before their answer counts, by name.

    `own` holds the same expert's answers so far.
    """
    scale, survival = quantity.scale, quantity.survival
    found = {}
    if typed := answer.suspected_fraction(scale):
        found["percent"] = (
            "Please check that you typed percentages. All your values are 1% or less. For "
            f"example, you typed {scale.stated(typed)}, not {scale.stated(100 * typed)}."
        )
    elif meant := stray_fractions(answer, quantity):
        reading = quantity.method.read(answer.typed(scale), scale)
        said = (
            f"your {reading.labels[field].lower()} says {scale.stated(reading.values[field])}, not "
            f"{scale.stated(value)}"
            for field, value in meant.items()
        )
        found["fraction"] = f"Please check that you typed percentages. As typed, {'; '.join(said)}."
    found |= answer.challenges(scale)
    if gap := answer.why_unfittable():
        found["gap"] = (
            f"{gap} Please use narrower bins, so that we can draw a curve through your answer."
        )
    unconditional = survival and survival.given is None
    top = answer.highest_plausible
    last = evidence.last_reliable if evidence else None
    if survival and unconditional and last and top > last.upper:
        found["above_trial"] = (
            f"Your answer goes up to {scale.rounded(top)}, which is higher than the trial "
            f"supports. Even at {survival.time(last.time)}, at most {scale.rounded(last.upper)} "
            f"were {survival.outcome} (the trial's upper 95% confidence limit, with "
            f"{last.patients:,} patients still being followed). The figure can only fall after "
            f"that. Check that you are counting patients who are {survival.still}."
        )
    if clashes := conflicts(quantity, answer, own):
        found[ENDPOINTS] = " ".join(clashes.values())
    return found


def stray_fractions(answer: Statement, quantity: Quantity) -> dict[str, float]:
    """Return corrected values, by field, for those that look like 0.12 typed for 12%.

    These are values below 1% that would still be in order at a hundred times as much.
    """
    method, scale = quantity.method, quantity.scale
    if not scale.is_proportion:
        return {}
    typed = answer.typed(scale)
    values = method.read(typed, scale).values
    fields = (field.name for field in method.fields(typed, scale) if field.kind == "value")
    small = {
        name: round(100 * values[name], 12) for name in fields if 0 < values.get(name, 0) < 0.01
    }
    if not small:
        return {}
    one_at_a_time = [{name: value} for name, value in small.items()]
    for meant in [small, *one_at_a_time]:
        if method.read(typed | {n: scale.typed(v) for n, v in meant.items()}, scale).statement:
            return meant
    return {}


def conflicts(quantity: Quantity, answer: Statement, own: OwnAnswers) -> dict[Quantity, str]:
    """Return an explanation for each of the expert's other answers that this one contradicts.

    The values are compared as stated, so that no fitted curve makes or hides a conflict.
    """
    found = {}
    for part, whole in nested_pairs(quantity, own):
        fewer = (answer if part is quantity else own[part]).as_stated
        more = (answer if whole is quantity else own[whole]).as_stated
        if exceeds(fewer, more):
            found[whole if part is quantity else part] = _conflict(part, fewer, whole, more)
    return found


def _conflict(part: Quantity, fewer: Distribution, whole: Quantity, more: Distribution) -> str:
    assert part.survival and whole.survival
    gaps = {level: round(float(fewer.ppf(level) - more.ppf(level)), 9) for level in _PLACES}
    level = 0.5 if gaps[0.5] > 0 else max(gaps, key=gaps.__getitem__)
    above, below = (part.scale.rounded(float(form.ppf(level))) for form in (fewer, more))
    return (
        f"{_PLACES[level]}, you have {above} {part.survival.state}, but only {below} "
        f"{whole.survival.state}. These cannot both be right, since everyone who is "
        f"{part.survival.outcome} is also counted as {whole.survival.outcome}."
    )


class Disagreement(NamedTuple):
    """Two experts who disagree significantly.

    `low` and `high` are their letters. A flag is set if a quartile is beyond the other's limit.
    """

    low: str
    high: str
    above_upper_limit: bool
    below_lower_limit: bool


def disagreements(answers: Mapping[str, Statement]) -> list[Disagreement]:
    """Find pairs in which one expert gives at least 25% to values that the other has ruled out.

    Those against the smallest upper limit come first, as the paper discusses them.
    """
    values = {who: answer.limits_and_quartiles for who, answer in answers.items()}
    found = []
    for pair in combinations(values, 2):
        for low, high in (pair, pair[::-1]):
            _, lower_quartile, _, _, upper_limit = values[low]
            lower_limit, _, _, upper_quartile, _ = values[high]
            above = upper_quartile > upper_limit
            below = lower_quartile < lower_limit
            if above or below:
                found.append(Disagreement(low, high, above, below))
    return sorted(found, key=lambda d: (not d.above_upper_limit, values[d.low][-1], d.high))
