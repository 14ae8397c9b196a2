"""Sample sizes, and assurance: a trial's power averaged over what is believed about its inputs.

Every test is two-sided, and a trial succeeds only if it is significant in the treatment's favour.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from elicitation_core.arrays import Array
from elicitation_core.errors import InputError

DesignName = Literal["mcnemar", "proportions", "means", "logrank"]


class Design(ABC):
    """With n patients, its estimate is normal about `effect`, with a spread that falls as √n."""

    name: ClassVar[DesignName]
    label: ClassVar[str]
    inputs: ClassVar[tuple[str, str]]
    # What n counts.
    unit: ClassVar[str] = "patients in each arm"
    assumes: ClassVar[str]

    @abstractmethod
    def terms(self, first: Array, second: Array) -> tuple[Array, Array, Array]:
        """The effect, and its standard deviation for n = 1: with no effect, and with this one."""

    def check(self, first: Array, second: Array) -> None:
        for label, share in zip(self.inputs, (first, second), strict=True):
            if not ((share >= 0) & (share <= 1)).all():
                raise InputError(f"“{label}” is a proportion, so it must lie from 0 to 1.")

    def power(self, n: float, effect: Array, null: Array, spread: Array, alpha: float) -> Array:
        gap = effect * np.sqrt(n) - special.ndtri(1 - alpha / 2) * null
        return np.asarray(special.ndtr(gap / spread))

    def extra(self, alpha: float) -> float:
        """Patients to add to the normal approximation's."""
        return 0


class McNemar(Design):
    name, label, unit = "mcnemar", "McNemar's test, for paired proportions", "pairs of results"
    inputs = ("The share positive on the new test only", "The share positive on the old test only")
    assumes = (
        "Each patient has both tests. Sizes are by Connor's formula, and power by Miettinen's."
    )

    def terms(self, first: Array, second: Array) -> tuple[Array, Array, Array]:
        effect, discordant = first - second, first + second
        return effect, np.sqrt(discordant), np.sqrt(discordant - effect**2)

    def power(self, n: float, effect: Array, null: Array, spread: Array, alpha: float) -> Array:
        # The test divides by the discordant pairs that it finds, which steadies it.
        steadied = np.sqrt(np.maximum(null**2 - (effect / null) ** 2 * (3 + null**2) / 4, 1e-24))
        return super().power(n, effect, null, steadied, alpha)

    def check(self, first: Array, second: Array) -> None:
        super().check(first, second)
        if (first + second > 1 + 1e-12).any():
            raise InputError("The two shares are of different patients, so cannot pass 1 together.")


class Proportions(Design):
    name, label = "proportions", "Two proportions"
    inputs = ("The proportion with the treatment", "The proportion with the control")
    assumes = "The arms are equal in size, and compared by the chi-square test, uncorrected."

    def terms(self, first: Array, second: Array) -> tuple[Array, Array, Array]:
        mean, variance = (first + second) / 2, first * (1 - first) + second * (1 - second)
        return first - second, np.sqrt(2 * mean * (1 - mean)), np.sqrt(variance)


class Means(Design):
    name, label = "means", "Two means"
    inputs = ("The treatment's mean less the control's", "The standard deviation between patients")
    assumes = "The arms are equal in size and spread, and compared by the t-test."

    def terms(self, first: Array, second: Array) -> tuple[Array, Array, Array]:
        return first, np.sqrt(2) * second, np.sqrt(2) * second

    def check(self, first: Array, second: Array) -> None:
        if not (second > 0).all():
            raise InputError("The standard deviation must be above 0.")

    def power(self, n: float, effect: Array, null: Array, spread: Array, alpha: float) -> Array:
        # The noncentral t, by its usual normal approximation, which is a hundred times as fast.
        df = 2 * n - 2
        t = special.stdtrit(df, 1 - alpha / 2)
        gap = effect * np.sqrt(n) / spread - t * (1 - 1 / (4 * df))
        return np.asarray(special.ndtr(gap / np.sqrt(1 + t**2 / (2 * df))))

    def extra(self, alpha: float) -> float:
        return float(special.ndtri(1 - alpha / 2) ** 2 / 4)


class LogRank(Design):
    name, label = "logrank", "The log-rank test"
    inputs = ("Survival at the end with the treatment", "Survival at the end with the control")
    assumes = (
        "The arms are equal in size, hazards are proportional, and everyone is followed to the "
        "end. Power is by Schoenfeld's formula."
    )

    def terms(self, first: Array, second: Array) -> tuple[Array, Array, Array]:
        treated, control = (np.log(np.clip(alive, 1e-9, 1 - 1e-9)) for alive in (first, second))
        spread = 2 / np.sqrt(np.maximum(2 - first - second, 1e-18))
        return np.log(control / treated), spread, spread


DESIGNS: dict[DesignName, Design] = {
    design.name: design for design in (McNemar(), Proportions(), Means(), LogRank())
}


def check_rates(alpha: float, power: float, no_effect: float) -> None:
    if not 0 < alpha <= 0.5:
        raise InputError("The significance level must be above 0% and at most 50%.")
    if not 0.5 <= power < 1:
        raise InputError("The power must be at least 50% and below 100%.")
    if not 0 <= no_effect < 1:
        raise InputError("The probability of no effect must be at least 0% and below 100%.")


@dataclass(frozen=True, eq=False)
class TrialSize:
    design: Design
    first: Array
    second: Array
    alpha: float
    power: float
    no_effect: float
    sign: int

    def _terms(self, first: Array, second: Array) -> tuple[Array, Array, Array]:
        effect, null, spread = self.design.terms(first, second)
        # With no spread, every trial has the same result.
        return self.sign * effect, np.maximum(null, 1e-12), np.maximum(spread, 1e-12)

    def _sizes(self, first: Array, second: Array) -> Array:
        effect, null, spread = self._terms(first, second)
        needed = special.ndtri(1 - self.alpha / 2) * null + special.ndtri(self.power) * spread
        with np.errstate(divide="ignore", over="ignore"):
            sizes = (needed / effect) ** 2 + self.design.extra(self.alpha)
        return np.where(effect > 0, sizes, np.inf)

    @property
    def sizes(self) -> Array:
        """For each draw, given some effect. It is infinite where the treatment is no better."""
        return self._sizes(self.first, self.second)

    @property
    def at_medians(self) -> float:
        return float(
            self._sizes(np.asarray(np.median(self.first)), np.asarray(np.median(self.second)))
        )

    def _with_no_effect(self, chance: Any) -> Any:
        return (1 - self.no_effect) * chance + self.no_effect * self.alpha / 2

    def assurance(self, n: ArrayLike) -> Any:
        """The chance of success with this many patients, or with each of several numbers."""
        sizes, terms = np.asarray(n, dtype=float), self._terms(self.first, self.second)
        if not (sizes >= 2).all():
            raise InputError("A trial needs at least 2 patients.")
        powers = [self.design.power(size, *terms, self.alpha).mean() for size in sizes.flat]
        return self._with_no_effect(np.reshape(powers, sizes.shape))[()]

    @property
    def ceiling(self) -> float:
        """The assurance of an endless trial."""
        effect = self._terms(self.first, self.second)[0]
        return float(
            self._with_no_effect(np.mean(effect > 0) + np.mean(effect == 0) * self.alpha / 2)
        )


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
            (their difference, the standard deviation) or "logrank" (survival at the end of
            follow-up: treatment, control).
        first, second: Draws of the inputs, given that there is some effect. Either can be a number.
        alpha, power: The two-sided significance level, and the power that a size is to give.
        no_effect: The probability that the treatment does nothing.
        higher_is_better: Whether the treatment is better when `first` is higher.

    Returns:
        The size `at_medians` and the `sizes` for each draw, which count pairs or the patients in
        each arm, and are not rounded; `assurance(n)`; and its `ceiling`.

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
    """The number of pairs for McNemar's test, not rounded, whichever share is the greater.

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
