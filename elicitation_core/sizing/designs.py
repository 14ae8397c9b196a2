"""Trial designs: the usual sample size formula of each, and the true power of its test.

Every test is two-sided, and a trial succeeds only if it is significant on the better `side`: 1
where a higher outcome is better, and −1 where a lower one is.
"""

from abc import ABC, abstractmethod
from typing import ClassVar, Literal

import numpy as np
from numpy.typing import NDArray
from scipy import special

from elicitation_core.arrays import Array
from elicitation_core.errors import InputError
from elicitation_core.numbers import percent
from elicitation_core.sizing import exact
from elicitation_core.sizing.exact import critical_z

DesignName = Literal["mcnemar", "proportions", "means", "logrank", "hazard_ratio"]
# Stands for a spread of zero, with which every trial has the same result.
TINY = 1e-12


def _refuse(impossible: NDArray[np.bool_], fault: str, remedy: str) -> None:
    if impossible.any():
        how_often = "" if impossible.all() else f" in {percent(float(impossible.mean()))} of draws"
        raise InputError(f"{fault}{how_often}. {remedy}")


class Design(ABC):
    """A trial design with two uncertain inputs, such as the proportions in two arms."""

    name: ClassVar[DesignName]
    label: ClassVar[str]
    inputs: ClassVar[tuple[str, str]]
    are_proportions: ClassVar[tuple[bool, bool]] = (True, True)
    # A clause that states both inputs' values.
    values: ClassVar[str]
    # What it means to be better, if a higher outcome is better and if a lower one is.
    benefits: ClassVar[tuple[str, str]]
    # What n counts, and what is on trial.
    unit: ClassVar[str] = "patients in each arm"
    subject: ClassVar[str] = "the treatment"
    assumes: ClassVar[str]

    @abstractmethod
    def terms(self, first: Array, second: Array) -> tuple[Array, Array, Array]:
        """Return the effect, and its standard errors for n = 1: with no effect, then with it."""

    @abstractmethod
    def power(self, n: int, first: Array, second: Array, alpha: float, side: int) -> Array:
        """Return, for each draw, the chance that a trial of size `n` is significant on `side`."""

    def check(self, first: Array, second: Array) -> None:
        """Raise `InputError` if any draw of the inputs is impossible for this design."""
        remedy = (
            "Limit the formula, as in min(a + 10%, 100%), or add the effect on the logit scale, as "
            "in expit(logit(a) + 0.5)."
        )
        inputs = zip(self.inputs, (first, second), self.are_proportions, strict=True)
        for label, value, is_proportion in inputs:
            if is_proportion:
                _refuse((value < 0) | (value > 1), f"{label} is outside 0% to 100%", remedy)

    def extra(self, alpha: float) -> float:
        """Return the number of patients to add to the normal approximation's sample size."""
        return 0


class McNemar(Design):
    name, label = "mcnemar", "McNemar's test, for paired proportions"
    unit, subject = "pairs of results", "the new test"
    inputs = (
        "The proportion positive on the new test only",
        "The proportion positive on the old test only",
    )
    values = "{} of patients are positive on the new test only and {} on the old test only"
    benefits = (
        "it gives more positive results than the old test",
        "it gives fewer positive results than the old test",
    )
    assumes = "Each patient has both tests, which are compared by McNemar's test."

    def terms(self, first: Array, second: Array) -> tuple[Array, Array, Array]:
        """Return the difference in discordant shares, and its null and alternative SEs at n = 1."""
        effect, discordant = first - second, first + second
        return effect, np.sqrt(discordant), np.sqrt((discordant - effect**2).clip(0))

    def power(self, n: int, first: Array, second: Array, alpha: float, side: int) -> Array:
        """Return the power of McNemar's test with `n` pairs, for each draw of the two shares."""
        more, fewer = (first, second)[::side]
        discordant = (more + fewer).clip(TINY)
        lean = (more - fewer) / discordant
        # Miettinen's, since the test divides by the discordant pairs that it finds.
        spread = np.sqrt((1 - lean**2 * (3 + discordant) / 4).clip(TINY))
        normal = special.ndtr((lean * np.sqrt(n * discordant) - critical_z(alpha)) / spread)
        return exact.paired(n, more, fewer, alpha, normal)

    def check(self, first: Array, second: Array) -> None:
        """Raise `InputError` if a discordant share is outside 0 to 1, or the two sum to over 1."""
        super().check(first, second)
        remedy = "Give the proportions that are positive on one test only, not the sensitivities."
        _refuse(first + second > 1 + TINY, "The two proportions add up to more than 100%", remedy)


class Proportions(Design):
    name, label = "proportions", "Two proportions"
    inputs = ("The proportion with the treatment", "The proportion with the control")
    values = "the proportion is {} with the treatment and {} with the control"
    benefits = (
        "its proportion is higher than the control's",
        "its proportion is lower than the control's",
    )
    assumes = (
        "Two arms of equal size are compared by the chi-square test, without continuity correction."
    )

    def terms(self, first: Array, second: Array) -> tuple[Array, Array, Array]:
        """Return the difference in proportions, and its null and alternative SEs at n = 1."""
        mean, variance = (first + second) / 2, first * (1 - first) + second * (1 - second)
        return first - second, np.sqrt(2 * mean * (1 - mean)), np.sqrt(variance)

    def power(self, n: int, first: Array, second: Array, alpha: float, side: int) -> Array:
        """Return the chi-square test's power with `n` patients an arm, for each draw."""
        more, fewer = (first, second)[::side]
        effect, null, spread = self.terms(more, fewer)
        normal = special.ndtr((effect * np.sqrt(n) - critical_z(alpha) * null) / spread.clip(TINY))
        return exact.unpaired(n, more, fewer, alpha, normal)


class Means(Design):
    name, label = "means", "Two means"
    inputs = (
        "The difference in means (treatment minus control)",
        "The standard deviation between patients",
    )
    are_proportions = (False, False)
    values = "the difference in means is {} and the standard deviation is {}"
    benefits = ("its mean is higher than the control's", "its mean is lower than the control's")
    assumes = (
        "Two arms of equal size, with the same standard deviation, are compared by the t-test."
    )

    def terms(self, first: Array, second: Array) -> tuple[Array, Array, Array]:
        """Return the difference in means, and its null and alternative SEs at n = 1."""
        return first, np.sqrt(2) * second, np.sqrt(2) * second

    def check(self, first: Array, second: Array) -> None:
        """Raise `InputError` if any draw of the standard deviation is not above zero."""
        _refuse(second <= 0, "The standard deviation is zero or negative", "It must be above 0.")

    def power(self, n: int, first: Array, second: Array, alpha: float, side: int) -> Array:
        """Return the two-sample t-test's power with `n` patients an arm, for each draw."""
        # The noncentral t, by its usual normal approximation, since it is slow for many draws.
        df = 2 * n - 2
        t = special.stdtrit(df, 1 - alpha / 2)
        gap = side * first / second * np.sqrt(n / 2) - t * (1 - 1 / (4 * df))
        return np.asarray(special.ndtr(gap / np.sqrt(1 + t**2 / (2 * df))))

    def extra(self, alpha: float) -> float:
        """Return the patients to add to each arm because a t-test is used, not a z-test."""
        return critical_z(alpha) ** 2 / 4


class LogRank(Design):
    name: ClassVar[DesignName] = "logrank"
    label = "The log-rank test"
    inputs = (
        "Survival at the end of follow-up with the treatment",
        "Survival at the end of follow-up with the control",
    )
    values = "survival at the end of follow-up is {} with the treatment and {} with the control"
    benefits = (
        "its survival is higher than the control's (a hazard ratio below 1)",
        "its survival is lower than the control's (a hazard ratio above 1)",
    )
    assumes = (
        "Two arms of equal size are compared by the log-rank test, assuming proportional hazards "
        "and no loss to follow-up."
    )

    def survivals(self, first: Array, second: Array) -> tuple[Array, Array]:
        """Return survival at the end of follow-up with the treatment, and with the control."""
        return first, second

    def terms(self, first: Array, second: Array) -> tuple[Array, Array, Array]:
        """Return minus the log hazard ratio, and its null and alternative SEs at n = 1."""
        first, second = self.survivals(first, second)
        treated, control = (np.log(np.clip(alive, 1e-9, 1 - 1e-9)) for alive in (first, second))
        spread = 2 / np.sqrt(np.maximum(2 - first - second, TINY))
        return np.log(control / treated), spread, spread

    def power(self, n: int, first: Array, second: Array, alpha: float, side: int) -> Array:
        """Return the log-rank test's power with `n` patients an arm, for each draw."""
        effect, spread, _ = self.terms(first, second)
        return np.asarray(special.ndtr(side * effect / spread * np.sqrt(n) - critical_z(alpha)))


class HazardRatio(LogRank):
    """The log-rank test, with the treatment's effect given as a hazard ratio."""

    name = "hazard_ratio"
    inputs = ("The hazard ratio (treatment against control)", LogRank.inputs[1])
    are_proportions = (False, True)
    values = "the hazard ratio is {} and survival at the end of follow-up is {} with the control"

    def survivals(self, first: Array, second: Array) -> tuple[Array, Array]:
        """Return survival in each arm, from the hazard ratio and the control's survival."""
        return second**first, second

    def check(self, first: Array, second: Array) -> None:
        """Raise `InputError` if a hazard ratio is not above zero, or survival is impossible."""
        _refuse(first <= 0, "The hazard ratio is zero or negative", "It must be above 0.")
        super().check(first, second)


DESIGNS: dict[DesignName, Design] = {
    design.name: design for design in (McNemar(), Proportions(), Means(), LogRank(), HazardRatio())
}
