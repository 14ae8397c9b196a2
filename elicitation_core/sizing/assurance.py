"""Sample sizes, and assurance: a trial's power averaged over what is believed about its inputs."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from elicitation_core.arrays import Array
from elicitation_core.errors import InputError
from elicitation_core.sizing.designs import DESIGNS, Design
from elicitation_core.sizing.exact import critical_z

# A trial larger than this is no more use than none.
LARGEST_TRIAL = 10**6
# With a smaller share of draws against it, a treatment is about level with the control.
_CLEAR_MAJORITY = 0.6


def check_rates(alpha: float, power: float, no_effect: float) -> None:
    """Raise `InputError` if the significance level, power or chance of no effect is invalid."""
    if not 0 < alpha <= 0.5:
        raise InputError("The significance level must be above 0% and at most 50%.")
    if not 0.5 <= power < 1:
        raise InputError("The power must be at least 50% and below 100%.")
    if not 0 <= no_effect < 1:
        raise InputError("The probability of no effect must be at least 0% and below 100%.")


@dataclass(frozen=True, eq=False)
class TrialSize:
    """A trial design with draws of its two inputs, which gives sample sizes and assurance.

    `side` is 1 if a higher outcome is better, and otherwise −1.
    """

    design: Design
    first: Array
    second: Array
    alpha: float
    power: float
    no_effect: float
    side: int

    def _sizes(self, first: Array, second: Array) -> Array:
        effect, null, spread = self.design.terms(first, second)
        needed = critical_z(self.alpha) * null + special.ndtri(self.power) * spread
        with np.errstate(all="ignore"):
            sizes = (needed / effect) ** 2 + self.design.extra(self.alpha)
        return np.where(self.side * effect > 0, sizes, np.inf)

    @property
    def sizes(self) -> Array:
        """Return the sample size that gives the wanted power, for each draw of the inputs.

        It is not rounded, and is infinite where the treatment is no better.
        """
        return self._sizes(self.first, self.second)

    @property
    def medians(self) -> tuple[float, float]:
        """Return the medians of the draws of the two inputs."""
        return float(np.median(self.first)), float(np.median(self.second))

    @property
    def at_medians(self) -> float:
        """Return the sample size that gives the wanted power with both inputs at their medians."""
        return float(self._sizes(*map(np.asarray, self.medians)))

    @property
    def is_worse(self) -> bool:
        """Return whether the treatment is worse at the inputs' medians, and in most draws."""
        at_medians = self.side * self.design.terms(*map(np.asarray, self.medians))[0]
        drawn = self.side * self.design.terms(self.first, self.second)[0]
        return bool(at_medians < 0 and np.mean(drawn < 0) > _CLEAR_MAJORITY)

    def _with_no_effect(self, chance: Any) -> Any:
        return (1 - self.no_effect) * chance + self.no_effect * self.alpha / 2

    def assurance(self, n: ArrayLike) -> Any:
        """Return the probability that a trial of size `n` succeeds: its power averaged over draws.

        `n` is rounded up, and can be an array.
        """
        sizes, drawn = np.asarray(n, dtype=float), (self.first.ravel(), self.second.ravel())
        if not ((sizes >= 2) & np.isfinite(sizes)).all():
            raise InputError("A trial needs a finite number of patients, and at least 2.")
        powers = [
            self.design.power(math.ceil(size), *drawn, self.alpha, self.side).mean()
            for size in sizes.flat
        ]
        return self._with_no_effect(np.reshape(powers, sizes.shape))[()]

    def size_for(self, assurance: float) -> float:
        """Return the sample size that just gives this assurance, or infinity if over a million."""
        sizes = range(2, LARGEST_TRIAL + 1)
        if self.assurance(LARGEST_TRIAL) < assurance:
            return math.inf
        return sizes[bisect_left(sizes, assurance, key=self.assurance)]

    @property
    def ceiling(self) -> float:
        """Return the assurance of an infinitely large trial."""
        effect = self.side * self.design.terms(self.first, self.second)[0]
        chance = np.mean(effect > 0) + np.mean(effect == 0) * self.alpha / 2
        return float(self._with_no_effect(chance))


def size_trial(
    design: str,
    first: ArrayLike,
    second: ArrayLike,
    *,
    alpha: float = 0.05,
    power: float = 0.8,
    no_effect: float = 0,
    higher_is_better: bool = True,
) -> TrialSize:
    """Size a trial from joint draws of its two inputs.

    Args:
        design: "mcnemar" (the two discordant shares), "proportions" (treatment, control), "means"
            (their difference, the standard deviation), "logrank" (survival at the end of
            follow-up: treatment, control) or "hazard_ratio" (the log-rank test again, from the
            hazard ratio and the control's survival).
        first, second: Draws of the inputs, given that there is some effect. Either can be a number.
        alpha, power: The two-sided significance level, and the power that a size is to give.
        no_effect: The probability that the treatment does nothing.
        higher_is_better: Whether a higher proportion, mean or survival is better. With a hazard
            ratio, True therefore means that one below 1 is better.

    Returns:
        The size `at_medians` and the `sizes` for each draw, which count pairs or the patients in
        each arm, and are not rounded; `assurance(n)`, its `ceiling`, and `size_for(assurance)`.

    >>> trial = size_trial("proportions", [0.5, 0.6, 0.7], 0.55)
    >>> round(trial.at_medians), round(trial.ceiling, 2)
    (1533, 0.67)
    """
    chosen = next((found for name, found in DESIGNS.items() if name == design), None)
    if chosen is None:
        raise InputError(f"The design must be one of {', '.join(DESIGNS)}.")
    check_rates(alpha, power, no_effect)
    try:
        a, b = np.broadcast_arrays(np.asarray(first, dtype=float), np.asarray(second, dtype=float))
    except ValueError:
        raise InputError("The two inputs must be numbers, or as many draws of each.") from None
    if not (a.size and np.isfinite(a).all() and np.isfinite(b).all()):
        raise InputError("Every draw of the inputs must be a finite number.")
    chosen.check(a, b)
    return TrialSize(chosen, a, b, alpha, power, no_effect, 1 if higher_is_better else -1)


def mcnemar_sample_size(p: ArrayLike, q: ArrayLike, alpha: float = 0.05, power: float = 0.8) -> Any:
    """Return the number of pairs for McNemar's test, not rounded, whichever share is greater.

    Args:
        p, q: The two discordant shares, or arrays of samples of them.
        alpha, power: The two-sided significance level, and the power wanted.

    Returns:
        A number, or an array. It is infinite where the shares are equal.

    >>> round(float(mcnemar_sample_size(0.20, 0.05)), 1)
    84.8
    """
    either = (
        size_trial("mcnemar", p, q, alpha=alpha, power=power, higher_is_better=way).sizes
        for way in (True, False)
    )
    return np.minimum(*either)[()]
