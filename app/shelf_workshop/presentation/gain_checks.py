"""What a gain assumes, and checks of it against what the experts said, in words and tables."""

from collections.abc import Iterator, Sequence

import numpy as np

from elicitation_core import numbers
from elicitation_core.arrays import Array
from elicitation_core.numbers import stated_percent
from elicitation_core.survival.catalogue import is_joint
from elicitation_core.survival.fitted import AnalysisKind
from elicitation_core.survival.means import Spread
from elicitation_core.survival.waning import interval_hazards
from shelf_workshop.charts.spec import Table
from shelf_workshop.declared_text import public
from shelf_workshop.presentation.gains import unit
from shelf_workshop.workshop.meeting.gains import Band
from shelf_workshop.workshop.meeting.named_results import NamedArm, NamedComparison

RECOMMENDATION_21 = public(
    "TSD 26 (Recommendation 21) asks that a Bayesian model's distribution for the elicited "
    "quantity be checked against the experts' own."
)
# The Bayesian interval departs from the elicited one if it is this much narrower, or its median
# is this share of the elicited interval's width away.
_NARROWER, _SHIFTED = 0.8, 0.25
# Hazard ratios: a clear benefit, as good as no effect, and a clear reversal of the effect.
_BENEFIT, _NO_EFFECT, _REVERSAL = 0.9, 0.98, 1.1
# The hazard ratio is judged only while both arms have at least this share of patients left.
_FEWEST_LEFT = 0.02
# A hazard has a temporary peak if it is this many times the hazard both before and after.
_PEAK = 1.5
# The least change in a mean that would show in its two decimals.
_MATERIAL_YEARS = 0.01
SOURCES = {
    "trial": "estimated from the trial",
    "group": "as judged by the experts",
    "assumed": "an assumed value, because the data gave no estimate",
}


def _checked(arms: Sequence[NamedArm]) -> Iterator[tuple[NamedArm, Spread]]:
    for arm in arms:
        if (outcome := arm.outcome("bayesian")) and outcome.at_target:
            yield arm, outcome.at_target


def _width(spread: Spread) -> float:
    return spread.upper - spread.lower


def bayesian_table(arms: Sequence[NamedArm]) -> Table:
    """Tabulate the elicited quantity as the experts gave it, and in the Bayesian analysis."""
    rows = [
        [
            f"{arm.name}: {arm.survival.state}",
            numbers.with_interval(arm.elicited, numbers.percent),
            numbers.with_interval(posterior, numbers.percent),
            numbers.whole_percent(_width(posterior) / _width(arm.elicited)),
        ]
        for arm, posterior in _checked(arms)
    ]
    medians = [public(f"{whose} median (90% interval)") for whose in ("Elicited", "Bayesian")]
    return Table(["Arm and quantity", *medians, "Relative width"], rows)


def bayesian_verdict(arms: Sequence[NamedArm]) -> str:
    """Say whether the Bayesian analysis reproduces the elicited distributions, or return ""."""
    checked = [(posterior, arm.elicited) for arm, posterior in _checked(arms)]
    said = []
    if any(_width(ours) < _NARROWER * _width(theirs) for ours, theirs in checked):
        said.append(
            "The Bayesian analysis gave narrower intervals than the experts did, and so "
            "understates the uncertainty that they expressed."
        )
    if any(abs(a.centre - b.centre) > _SHIFTED * _width(b) for a, b in checked):
        said.append("The trial data move the Bayesian median well away from the experts' median.")
    if checked and not said:
        return "The Bayesian analysis agrees closely with what the experts gave."
    return " ".join(said)


def between_arms(comparison: NamedComparison, other: str = "another endpoint") -> str:
    """State how the uncertainty about the two arms was correlated.

    `other` names the endpoint whose concordance probability was used, if this one had none.
    """
    result, stated = comparison.result, comparison.result.concordance
    if result.indirect:
        return public(
            f"The hazard ratio of {comparison.comparator.indirect} to "
            f"{comparison.comparator.survival.arm} was sampled independently of the curves."
        )
    if "calibrated" not in result.analyses:
        how = "together, from one joint model" if is_joint(result.models[0]) else "independently"
        return f"The two arms' parameters were sampled {how}."
    if stated is None:
        return (
            "The experts did not judge how the two arms are correlated, so their uncertainty about "
            "each was assumed to be independent. If they are likely to be wrong in the same "
            "direction for both arms, the interval for the calibrated gain is too wide."
        )
    probability = stated_percent(round(stated.stated, 3))
    said = (
        f"The experts gave a probability of {probability} that their medians for the two arms were "
        "either both too high or both too low (the concordance probability, where 50% means no "
        "correlation)."
    )
    if stated.is_borrowed:
        said = (
            f"The concordance probability of {probability} that the experts gave for {other} was "
            "assumed to apply to this endpoint too."
        )
    said += " The calibrated analysis correlated the arms to match."
    if stated.is_capped and stated.achieved is not None:
        achieved = numbers.whole_percent(stated.achieved)
        said += (
            f" It could achieve only {achieved}, because only the uncertainty beyond the trial's "
            "follow-up was correlated."
        )
    return said


def between_endpoints(arm: NamedArm) -> str:
    """State how an arm's endpoint was correlated with overall survival, or return ""."""
    if (found := arm.result.correlation) is None:
        return ""
    return (
        f"For {arm.name}, this endpoint's correlation with overall survival was "
        f"{numbers.fixed(found.value, 2)} ({SOURCES[found.source]})."
    )


def correlations(comparison: NamedComparison) -> list[str]:
    """Return a sentence for each correlation that a comparison's gain assumes."""
    endpoints = map(between_endpoints, comparison.arms[::-1])
    return [between_arms(comparison), *filter(None, endpoints)]


def capping(arm: NamedArm, kind: AnalysisKind) -> str:
    """Say how capping at overall survival changed an arm's mean, or return "" if it did not."""
    outcome = arm.outcome(kind)
    if outcome is None or outcome.uncapped is None:
        return ""
    before, after = outcome.uncapped, outcome.life_years.plain.centre
    if before - after < _MATERIAL_YEARS:
        return ""
    return (
        f"Capping at overall survival reduced the mean with {arm.name} from "
        f"{numbers.life_years(before)} to {numbers.life_years(after)} {unit(arm.survival)}."
    )


def _hazard_rates(curve: Band) -> Array:
    return interval_hazards(np.array(curve.centre)) / np.diff(curve.times)


def _peak_from_calibration(arm: NamedArm) -> float | None:
    """Return a temporary peak that calibration adds to the hazard, as a multiple of its start."""
    calibrated, fitted = arm.outcome("calibrated"), arm.outcome("fitted")
    if not (calibrated and fitted and arm.evidence):
        return None
    ours, theirs = _hazard_rates(calibrated.survival), _hazard_rates(fitted.survival)
    ends = np.array(calibrated.survival.times[1:])
    first, last = (np.abs(ends - time).argmin() for time in (arm.follow_up, arm.target))
    top = first + ours[first : last + 1].argmax()
    is_peak = ours[first] > 0 and ours[top] > _PEAK * max(ours[first], ours[last], theirs[top])
    return float(ours[top] / ours[first]) if is_peak else None


def calibration_peaks(comparison: NamedComparison) -> str:
    """Say if a calibrated base case reaches the elicited values by a surge in hazard, or return "".

    This happens when the model's own hazard is dying away, and the experts expect more events.
    """
    peaks = [
        f"{numbers.fixed(peak, 1)} times as high in the {arm.name} arm"
        for arm in comparison.arms[::-1]
        if (peak := _peak_from_calibration(arm))
    ]
    if comparison.base_case != "calibrated" or not peaks:
        return ""
    return (
        "To reach the elicited survival, the base-case hazard rises after the end of follow-up "
        "and then falls again. Compared with its value at the end of follow-up, its peak is "
        f"{numbers.listed(peaks)}. This peak comes from the calibration method, and was not seen "
        "in the trial. The experts were asked about survival, and not about a peak."
    )


def _times_beyond_trial(comparison: NamedComparison, kind: AnalysisKind) -> list[float]:
    """Return the times after follow-up at which enough patients are left to compare the hazards."""
    found, end = comparison.difference(kind), comparison.intervention.follow_up
    arms = [outcome.survival for arm in comparison.arms if (outcome := arm.outcome(kind))]
    times = np.array(found.hazard_ratio.times if found else ())
    enough = [arm.centre_at(times) >= _FEWEST_LEFT for arm in arms]
    return list(times[np.all([times > end, *enough], axis=0)].tolist())


def harm_begins(comparison: NamedComparison) -> float | None:
    """Return when the hazard ratio rises through 1, if it is clearly above 1 after follow-up."""
    if (found := comparison.difference()) is None:
        return None
    band, later = found.hazard_ratio, _times_beyond_trial(comparison, comparison.base_case)
    harmful = [time for time in later if band.centre_at(time) > _REVERSAL]
    if not harmful:
        return None
    ratios = zip(band.times, band.centre, strict=True)
    return max((time for time, ratio in ratios if time < harmful[0] and ratio <= 1), default=None)


def waning_contradiction(comparison: NamedComparison, kind: AnalysisKind | None = None) -> str:
    """Say how the implied hazard ratio contradicts the group's view of waning, or return "".

    Only an intervention with a benefit in the trial has an effect that could last or wane.
    """
    treated, kind = comparison.intervention, kind or comparison.base_case
    said, found = treated.findings.hazard, comparison.difference(kind)
    control, own = (arm.outcome(kind) for arm in comparison.arms)
    if comparison.result.indirect or not (said and found and control and own):
        return ""
    verdict, end, band = said.verdicts.get("waning"), treated.follow_up, found.hazard_ratio
    theirs, ours = (-np.log(max(arm.survival.centre_at(end), 1e-9)) for arm in (control, own))
    if verdict in (None, "none") or not ours < _BENEFIT * theirs:
        return ""
    if not (later := _times_beyond_trial(comparison, kind)):
        return ""
    expected = {"sustained": "to last", "wanes": "to wane"}.get(verdict or "", "to last or to wane")
    lead = f"The group expected the effect of {treated.name} {expected}"
    if reversed_at := [time for time in later if band.centre_at(time) > _REVERSAL]:
        worst = max(reversed_at, key=lambda time: band.centre_at(time))
        return f"{lead}, but the curves imply that it reverses: {_ratio_at(band, worst)}."
    if verdict == "sustained":
        # Further on, deaths from other causes take any hazard ratio towards 1.
        gone = [t for t in later if t <= treated.target and band.centre_at(t) >= _NO_EFFECT]
        if gone:
            return f"{lead}, but the curves imply that it disappears: {_ratio_at(band, gone[0])}."
    elif verdict == "wanes":
        waning = said.waning
        if waning and waning.comparator == comparison.comparator.survival.arm:
            stop = waning.times("years")[1]
            if stop <= later[-1] and band.centre_at(max(stop, end)) < _BENEFIT:
                return (
                    f"{lead} fully by {numbers.years(stop)}, but the curves imply that it "
                    f"persists: {_ratio_at(band, max(stop, end))}."
                )
        elif band.centre_at(last := min(treated.target, later[-1])) <= 1.02 * ours / theirs:
            return f"{lead}, but the curves imply that it does not: {_ratio_at(band, last)}."
    return ""


def _ratio_at(band: Band, time: float) -> str:
    found = band.at(time)
    return (
        f"the hazard ratio at {numbers.years(time)} is {numbers.ratio(found.centre)} (90% interval "
        f"{numbers.interval(found, numbers.ratio)})"
    )
