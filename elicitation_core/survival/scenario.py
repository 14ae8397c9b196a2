"""The constant-hazard scenario test (TSD 26, section 3.7.2 and Appendix A.2)."""

import math
from contextlib import suppress
from typing import Literal

import numpy as np
from scipy import optimize, special

from elicitation_core.errors import InputError
from elicitation_core.model import Model
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.kaplan_meier import kaplan_meier

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(160)
# A standard normal is treated as lying within this distance of zero.
_REACH = 8.0

HazardChange = Literal["rising", "falling"]


class Scenario(Model):
    """The 95% interval for survival at `target` if the hazard stays constant from `start`.

    If `conditional`, it is for survival among those alive at `end`.
    """

    start: float
    end: float
    target: float
    survival_at_start: float
    events: float
    exposure: float
    rate: float
    log_rate_std_err: float
    lower: float
    median: float
    upper: float
    conditional: bool = False

    def implied_changes(self, lower: float, upper: float) -> list[HazardChange]:
        """Return the changes in hazard that plausible limits outside the interval allow for.

        A lower limit below it implies a rising hazard, and an upper limit above it a falling one.
        """
        changes: list[HazardChange] = ["rising"] if lower < self.lower else []
        return [*changes, "falling"] if upper > self.upper else changes

    def certain_change(self, lower: float, upper: float) -> HazardChange | None:
        """Return the change in hazard implied by limits wholly outside the interval, or None."""
        return "rising" if upper < self.lower else "falling" if lower > self.upper else None


def scenario_test(
    arm: Arm, start: float, end: float, target: float, conditional: bool = False
) -> Scenario:
    """Find the 95% band for survival if the hazard stays constant (TSD 26, section 3.7.2).

    S(target) = S(start) exp(−λ (target − start)). log S(start) is normal, truncated at S = 1, and
    log λ is an independent normal, as in the paper's Figure 4.

    Args:
        arm: The trial's data.
        start, end: The window in which λ is estimated, as events over exposure.
        target: The time T.
        conditional: Whether the band is for exp(−λ (target − end)), survival among those alive
            at `end`.

    Returns:
        The band's `lower`, `median` and `upper`, with the `rate`, `events` and `exposure`.

    >>> arm = Arm(range(1, 41), [1, 1, 0, 1] * 10)
    >>> band = scenario_test(arm, start=20, end=30, target=50)
    >>> band.lower < band.median < band.upper
    True
    """
    if not 0 <= start < arm.follow_up:
        raise InputError(
            f"The constant hazard must start between 0 and the end of follow-up, "
            f"{arm.follow_up:g}, not at {start:g}."
        )
    if not end > start:
        raise InputError(f"The window must end after it starts at {start:g}, not at {end:g}.")
    if not start < target < math.inf:
        raise InputError(
            f"The scenario cannot be calculated, because the elicitation time ({target:g}) is not "
            f"later than the start of the constant hazard ({start:g})."
        )
    beyond = arm.time > start
    weight = arm.weight[beyond]
    died = (arm.event & (arm.time <= end))[beyond]
    exposed = np.minimum(arm.time[beyond], end) - start
    events, exposure = float(weight @ died), float(weight @ exposed)
    end = min(end, arm.follow_up)
    if not events:
        raise InputError(
            f"The scenario cannot be calculated, because there were no events between {start:g} "
            f"and {end:g}. Start the constant hazard earlier."
        )
    rate = events / exposure
    rate_err = 1 / math.sqrt(events)
    if arm.weighted:
        rate_err = float(np.linalg.norm(weight * (died - rate * exposed))) / events
    at_start = kaplan_meier(arm).at(start)
    if conditional and target <= end:
        raise InputError(
            f"The scenario cannot be calculated, because the elicitation time ({target:g}) is not "
            f"later than the end of the follow-up used ({end:g})."
        )
    known = math.log(at_start.survival), at_start.std_err / at_start.survival
    mean, sd, since = (0, 0, end) if conditional else (*known, start)
    lower, median, upper = (
        _quantile(prob, mean, sd, rate * (target - since), rate_err) for prob in (0.025, 0.5, 0.975)
    )
    return Scenario(
        start=start,
        end=end,
        target=target,
        survival_at_start=at_start.survival,
        events=events,
        exposure=exposure,
        rate=rate,
        log_rate_std_err=rate_err,
        lower=lower,
        median=median,
        upper=upper,
        conditional=conditional,
    )


def scenarios_across(arm: Arm, target: float, conditional: bool = False) -> list[Scenario]:
    """Run the scenario test from starts spread over follow-up, skipping any with no result."""
    found = []
    for share in np.linspace(0.2, 0.9, 15):
        with suppress(InputError):
            start = float(f"{share * arm.follow_up:.3g}")
            found.append(scenario_test(arm, start, arm.follow_up, target, conditional))
    return found


def _quantile(prob: float, mean: float, sd: float, drop: float, drop_err: float) -> float:
    """Return a quantile of exp(Y − drop·exp(drop_err·U)).

    Y is normal, truncated at 0, and U is standard normal.
    """
    if sd == 0:
        return math.exp(mean - drop * math.exp(-drop_err * special.ndtri(prob)))
    drop_err = max(drop_err, 1e-9)
    least, most = mean - _REACH * sd, min(0.0, mean + _REACH * sd)

    def excess(log_survival: float) -> float:
        # Integrating only where neither factor is flat keeps the integrand smooth.
        low, high = (
            np.clip(math.log(max(y - log_survival, 1e-300) / drop) / drop_err, -_REACH, _REACH)
            for y in (least, most)
        )
        u = (low + high) / 2 + (high - low) / 2 * _NODES
        y = np.minimum(log_survival + drop * np.exp(drop_err * u), 0)
        below = special.ndtr((y - mean) / sd) / special.ndtr(-mean / sd)
        inside = (high - low) / 2 * _WEIGHTS @ (below * np.exp(-u * u / 2))
        return float(inside / math.sqrt(2 * math.pi) + special.ndtr(-high)) - prob

    return math.exp(optimize.brentq(excess, least - drop * math.exp(3 * drop_err), 0, xtol=1e-12))
