"""Choosing a survival model from the data alone, once longer follow-up supersedes the experts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from elicitation_core.errors import InputError
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.kaplan_meier import Estimate, kaplan_meier
from elicitation_core.survival.selection import Analysis


@dataclass(frozen=True)
class _Estimated:
    """A Kaplan-Meier estimate as a distribution: normal on the log scale, like its limits."""

    estimate: Estimate

    def ppf(self, q: ArrayLike) -> Any:
        survival = self.estimate.survival
        relative = self.estimate.std_err / survival if survival else 0
        return np.minimum(1, survival * np.exp(relative * special.ndtri(np.asarray(q))))


class UnaidedAnalysis(Analysis):
    """Model selection that uses the Kaplan-Meier estimate in place of the experts' distribution.

    Its curves are the fitted ones. Its `target` is T, or the last time with enough patients at risk
    if that is sooner.
    """

    is_unaided = True

    @classmethod
    def of(cls, arm: Arm, *, target: float, **settings: Any) -> "UnaidedAnalysis":
        """Return an analysis of the arm's data alone, with `Analysis`'s other `settings`."""
        curve = kaplan_meier(arm)
        at = curve.at(min(target, curve.last_reliable_time or arm.follow_up))
        return cls(arm, _Estimated(at), at.time, **settings)

    def _check_times(self) -> None:
        if not self.arm.follow_up < self.horizon <= 1000 * self.arm.follow_up:
            raise InputError(
                f"The time horizon must be after the end of follow-up, at {self.arm.follow_up:g}, "
                "and at most a thousand times that."
            )
