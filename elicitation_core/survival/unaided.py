"""Choosing a survival model from the data alone, once they have overtaken the experts' S(T)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from elicitation_core.errors import InputError
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.draws import Background, Curves, unbent_curves
from elicitation_core.survival.evidence import TimeUnit
from elicitation_core.survival.hindsight import last_firm_time
from elicitation_core.survival.kaplan_meier import Estimate, kaplan_meier
from elicitation_core.survival.selection import CHECK_DRAWS, CHECK_SEED, Analysis


@dataclass(frozen=True)
class _Estimated:
    """A Kaplan-Meier estimate as a distribution: normal on the log scale, like its limits."""

    estimate: Estimate

    def ppf(self, q: ArrayLike) -> Any:
        survival = self.estimate.survival
        relative = self.estimate.std_err / survival if survival else 0
        return np.minimum(1, survival * np.exp(relative * special.ndtri(np.asarray(q))))


class UnaidedAnalysis(Analysis):
    """The three steps with the trial's own estimate in the experts' place, and curves left unbent.

    Its `target` is T, or the last time with enough patients at risk if that is sooner.
    """

    is_unaided = True

    @classmethod
    def of(
        cls,
        arm: Arm,
        *,
        target: float,
        horizon: float,
        time_unit: TimeUnit,
        discount: float,
        background: Background | None,
    ) -> "UnaidedAnalysis":
        at = kaplan_meier(arm).at(min(target, last_firm_time(arm) or arm.follow_up))
        return cls(
            arm, _Estimated(at), at.time, horizon, time_unit, discount, background=background
        )

    def _check_times(self) -> None:
        if not self.arm.follow_up < self.horizon <= 1000 * self.arm.follow_up:
            raise InputError(
                f"The horizon must be after the data end, at {self.arm.follow_up:g}, and at most "
                "a thousand times that."
            )

    def curves(self, model: str, n: int = CHECK_DRAWS, seed: int = CHECK_SEED) -> Curves:
        return unbent_curves(
            self._fitted(model),
            self.arm,
            target=self.target,
            n=n,
            seed=seed,
            background=self.background,
        )
