"""The risk beyond the trial that a value of survival implies, set against the group's verdict."""

import math
from typing import Literal, NamedTuple

import numpy as np

from elicitation_core.survival.evidence import DAYS, Evidence
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.questions.quantities import Survival

# Risks are given for the longest of these periods, in days, that suits the trial's follow-up.
PERIODS = {
    "year": DAYS["years"],
    "6 months": 6 * DAYS["months"],
    "3 months": 3 * DAYS["months"],
    "month": DAYS["months"],
    "week": 7,
    "day": 1,
}
# How many times one hazard must be the other to count as higher, and as no longer about the same.
HIGHER, DIFFERENT = 1.1, 1.5
# Hazards that are closer than this, over one period, are alike whatever their ratio.
NEGLIGIBLE = 0.005


class Hazard(NamedTuple):
    """The cumulative hazard in one period, for the patients and for the general population."""

    patients: float
    population: float | None

    @property
    def residual(self) -> float:
        """The patients' hazard beyond the general population's, or all of it if that is unknown."""
        return max(0, self.patients - (self.population or 0))


class ImpliedRisk(NamedTuple):
    """What a value implies for the patients who reach `start`, of whom the share `left` remain.

    `ahead` is the average from `start` to the elicitation time. `trial` is for the last `period`
    up to the last time with ten or more at risk, if there is such a time.
    """

    start: float
    left: float
    period: str
    ahead: Hazard
    trial: Hazard | None


class Contradiction(NamedTuple):
    """A verdict on the hazard, and the change from `before` to `after` that a value needs instead.

    Both are cumulative hazards for one `period`, and beyond the population's if `is_residual`.
    """

    verdict: str
    needs: Literal["rise", "fall"]
    before: float
    after: float
    period: str
    is_residual: bool


def implied_risk(survival: Survival, evidence: Evidence, value: float) -> ImpliedRisk | None:
    """Return the risk implied by this answer to a survival question.

    Return None if there is no reliable time before the elicitation time to start from.
    """
    last = evidence.last_reliable
    if survival.given is not None:
        start, left = survival.given, value
    elif last and last.survival > 0 and last.time < survival.target:
        start, left = last.time, min(1, value / last.survival)
    else:
        return None
    unit = DAYS[survival.time_unit]
    # A period that took up most of the trial would not be its latest experience.
    longest = unit * (last or evidence.last).time / 1.5
    period = next((name for name, days in PERIODS.items() if days <= longest), "day")
    length = PERIODS[period] / unit
    periods = (survival.target - start) / length
    ahead = Hazard(
        -math.log(left) / periods if left > 0 else math.inf,
        _population_hazard(evidence, start, survival.target, periods),
    )
    trial = None
    if last and last.survival > 0 and last.time >= length:
        began, curve = last.time - length, evidence.curve
        before = curve.survival[np.searchsorted(curve.times, began, side="right") - 1]
        usual = _population_hazard(evidence, began, last.time, 1)
        trial = Hazard(math.log(before / last.survival), usual)
    return ImpliedRisk(start, left, period, ahead, trial)


def _population_hazard(
    evidence: Evidence, start: float, end: float, periods: float
) -> float | None:
    """Return the general population's average hazard a period between two times, if it is known."""
    if (population := evidence.population) is None:
        return None
    known = dict(zip(population.times, population.survival, strict=True))
    known |= zip((at.time for at in evidence.estimates), population.beside, strict=True)
    times = sorted(known)
    alive = [known[time] for time in times]
    if min(alive) <= 0:
        return None
    first, last = np.interp([start, end], times, np.log(alive))
    return float(first - last) / periods


def contradiction(findings: Findings, value: float) -> Contradiction | None:
    """Return how a value of survival goes against the group's verdict on the hazard, if it does.

    The verdict is about the time up to the first landmark, so a later one is not tested.
    """
    survival, evidence, said = findings.quantity.survival, findings.evidence, findings.hazard
    if not (survival and evidence and said) or survival.follows:
        return None
    risk, verdict = implied_risk(survival, evidence, value), said.verdicts.get("net")
    if risk is None or risk.trial is None or verdict is None:
        return None
    judges_residual = said.verdicts.get("age") == "yes"
    is_residual = judges_residual and risk.ahead.population is not None
    if is_residual:
        before, after = risk.trial.residual, risk.ahead.residual
    else:
        before, after = risk.trial.patients, risk.ahead.patients
    rises = after > before
    # Without a life table, a rise may all be due to age. A fall cannot be.
    if rises and judges_residual and not is_residual:
        return None
    low, high = sorted((before, after))
    if verdict == "constant":
        band = None if judges_residual else findings.scenario
        is_in_band = band is not None and band.lower <= value <= band.upper
        differs = high > DIFFERENT * low and not is_in_band
    else:
        differs = high > HIGHER * low and verdict == ("decrease" if rises else "increase")
    if not differs or high - low < NEGLIGIBLE:
        return None
    needs: Literal["rise", "fall"] = "rise" if rises else "fall"
    return Contradiction(verdict, needs, before, after, risk.period, is_residual)
