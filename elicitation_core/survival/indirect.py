"""A comparator that is known only by a hazard ratio, as from a network meta-analysis."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from elicitation_core.arrays import Array
from elicitation_core.distributions.sampling import levels
from elicitation_core.errors import InputError
from elicitation_core.model import Model
from elicitation_core.survival.waning import interval_hazards, survival_from

FEWEST_SAMPLES, MOST_SAMPLES = 100, 5000
LARGEST_RATIO = 100


def _check_range(ratios: Sequence[float] | Array) -> None:
    for ratio in (np.min(ratios), np.max(ratios)):
        if not 1 / LARGEST_RATIO <= ratio <= LARGEST_RATIO:
            raise InputError(
                f"A hazard ratio must be between {1 / LARGEST_RATIO} and {LARGEST_RATIO}, and one "
                f"is {ratio:.3g}. Check whether the values are ratios or their logarithms."
            )


class HazardRatio(Model):
    """A hazard ratio with its 95% interval, and any uploaded `samples` that they summarise."""

    estimate: float
    lower: float
    upper: float
    samples: tuple[float, ...] = ()

    @classmethod
    def reported(cls, estimate: float, lower: float, upper: float) -> "HazardRatio":
        """Return a ratio from its estimate and 95% interval, if a log-normal can represent them."""
        _check_range([estimate, lower, upper])
        if not (lower <= estimate <= upper and lower < upper):
            raise InputError("The hazard ratio must lie between its lower and upper limits.")
        off_centre = abs(np.log(estimate / np.sqrt(lower * upper)))
        # The second term allows for figures that were rounded to two decimals.
        if off_centre > 0.15 * np.log(upper / lower) + 0.01 / estimate:
            raise InputError(
                "The hazard ratio is far from the middle of its interval, on the log scale. Check "
                "the figures, or give samples instead."
            )
        return cls(estimate=estimate, lower=lower, upper=upper)

    @classmethod
    def sampled(cls, samples: Sequence[float], are_logs: bool = False) -> "HazardRatio":
        """Return a ratio from its samples, with their median and 95% interval.

        More than `MOST_SAMPLES` are thinned evenly, so that columns of one file keep the same rows.
        """
        if len(samples) < FEWEST_SAMPLES:
            raise InputError(f"Give at least {FEWEST_SAMPLES} samples. There are {len(samples)}.")
        with np.errstate(over="ignore"):
            ratios = np.exp(samples) if are_logs else np.array(samples, float)
        _check_range(ratios)
        rows = np.linspace(0, len(ratios) - 1, min(len(ratios), MOST_SAMPLES)).round().astype(int)
        lower, estimate, upper = np.quantile(ratios[rows], [0.025, 0.5, 0.975])
        return cls(estimate=estimate, lower=lower, upper=upper, samples=ratios[rows].tolist())

    def inverted(self) -> "HazardRatio":
        """Return the hazard ratio of the same two treatments, the other way round."""
        return HazardRatio(
            estimate=1 / self.estimate,
            lower=1 / self.upper,
            upper=1 / self.lower,
            samples=tuple(1 / sample for sample in self.samples),
        )

    def draws(self, n: int, generator: np.random.Generator) -> Array:
        """Draw `n` ratios from the samples, or else from a log-normal with this interval's width.

        Samples of the same length keep their rows together if their generators are alike.
        """
        if self.samples:
            rows = np.resize(generator.permutation(len(self.samples)), n)
            return np.array(self.samples)[rows]
        sigma = np.log(self.upper / self.lower) / (2 * special.ndtri(0.975))
        return np.asarray(self.estimate * np.exp(sigma * special.ndtri(levels(n, generator))))


def scaled_survival(reference: Array, ratios: Array, population: Array) -> Array:
    """Return survival with the reference's hazard times a ratio, never below the population's.

    `reference` has a row for each ratio, and `population` is the general population's survival.
    Their columns are the same times, beginning at zero.

    >>> scaled_survival(np.array([[1, 0.5, 0.5]]), np.array([2.0]), np.array([1, 0.9, 0.72]))
    array([[1.  , 0.25, 0.2 ]])
    """
    scaled = ratios[:, None] * interval_hazards(reference)
    return survival_from(np.maximum(scaled, interval_hazards(population)))
