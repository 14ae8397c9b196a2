"""The grounds for proposing to exclude a model, at each step of TSD 26, section 3.5.1.1.

The paper sets no thresholds. Those here only shape a proposal, and the user decides.
"""

from collections.abc import Container, Mapping

import numpy as np

from elicitation_core.arrays import Array
from elicitation_core.numbers import information_criterion, percent, whole_percent
from elicitation_core.survival.appraisal import Exclusion, HazardShape, HazardView
from elicitation_core.survival.means import Spread

# Above the best model that is plausible beyond the data, and above the best of all.
AIC_GAP, WIDEST_AIC_GAP = 5, 10
# The share of follow-up for which an uploaded curve may be outside the Kaplan-Meier limits.
MOST_OUTSIDE = 0.2
# Changes in the hazard, as ratios: too small to have a direction, and too large to be "the same".
FLAT, STEADY = 1.01, 1.25
LEAST_OVERLAP = 0.25
_EXPECTED = {"increase": "to rise", "decrease": "to fall", "constant": "to stay about the same"}


def earliest_exclusion(*objections: str) -> Exclusion | None:
    """Return an exclusion for the first step whose objection is not empty, or None."""
    return next((Exclusion(step=n, reason=why) for n, why in enumerate(objections, 1) if why), None)


def poor_fit_exclusions(
    gaps: Mapping[str, float], plausible: Container[str]
) -> dict[str, Exclusion]:
    """Return an exclusion for each model whose AIC is too far above the best.

    `gaps` are from the lowest AIC. Only a model that is `plausible` at the later steps sets the
    standard.
    """
    best = min((gap for name, gap in gaps.items() if name in plausible), default=0)
    reason = "It fits poorly, with an AIC {} above the lowest."
    return {
        name: Exclusion(step=1, reason=reason.format(information_criterion(gap)))
        for name, gap in gaps.items()
        if gap > min(best + AIC_GAP, WIDEST_AIC_GAP)
    }


def objection_to_poor_fit(outside: float) -> str:
    """Return an objection if an uploaded curve strays from the trial's data, or else "".

    `outside` is the share of follow-up for which it is outside the Kaplan-Meier limits.
    """
    said = (
        "It lies outside the 95% confidence interval of the Kaplan-Meier estimate for "
        f"{whole_percent(outside)} of the follow-up."
    )
    said += (
        " It may have the wrong unit of time, or belong to another arm." if outside > 0.75 else ""
    )
    return said if outside > MOST_OUTSIDE else ""


def shape_of(hazard: Array) -> HazardShape | None:
    """Describe how a hazard changes over time, or return None if any value is not finite."""
    if not np.isfinite(hazard).all():
        return None
    noticeable = (FLAT - 1) * np.abs(hazard).mean()
    first, last = hazard[0], hazard[-1]
    if hazard.max() - max(first, last) > noticeable:
        return "rises, then falls"
    if min(first, last) - hazard.min() > noticeable:
        return "falls, then rises"
    if abs(last - first) <= noticeable:
        return "is constant"
    return "rises" if last > first else "falls"


def objection_to_hazard_shape(hazard: Array, view: HazardView | None, residual: bool) -> str:
    """Return an objection if the hazard's shape contradicts the experts' view, or else ""."""
    shape = shape_of(hazard)
    if shape is None or view not in _EXPECTED:
        return ""
    clashes = {
        "increase": shape in ("falls", "is constant"),
        "decrease": shape in ("rises", "is constant"),
        "constant": np.ptp(hazard) > (STEADY - 1) * np.abs(hazard).min(),
    }
    judged = "residual hazard" if residual else "hazard"
    said = (
        f"Its {judged} {shape} after the end of follow-up, whereas the experts expected it "
        f"{_EXPECTED[view]}."
    )
    return said if clashes[view] else ""


def overlap(first: Spread, second: Spread) -> float:
    """Return the share of the shorter interval that lies inside the other."""
    shared = min(first.upper, second.upper) - max(first.lower, second.lower)
    shorter = min(first.upper - first.lower, second.upper - second.lower)
    return max(0, shared / shorter) if shorter > 0 else float(shared == 0)


def objection_to_interval(predicted: Spread, judged: Spread, whose: str) -> str:
    """Return an objection if the predicted interval barely overlaps the judged one, or else ""."""
    shared = overlap(predicted, judged)
    if shared >= LEAST_OVERLAP:
        return ""
    if predicted.lower == predicted.upper:
        return (
            f"Its predicted survival, {percent(predicted.centre)}, is outside the 90% interval of "
            f"{whose}."
        )
    return (
        f"Its predicted survival (90% interval {percent(predicted.lower)} to "
        f"{percent(predicted.upper)}) has {'little' if shared else 'no'} overlap with the 90% "
        f"interval of {whose}."
    )
