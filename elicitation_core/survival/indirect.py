"""A comparator that is known only by a hazard ratio, as from a network meta-analysis."""

import numpy as np
from scipy import special

from elicitation_core.arrays import Array
from elicitation_core.distributions.sampling import levels
from elicitation_core.model import Model
from elicitation_core.survival.waning import interval_hazards, survival_from


class HazardRatio(Model):
    """A hazard ratio with its 95% interval, and any uploaded `samples` that they summarise."""

    estimate: float
    lower: float
    upper: float
    samples: tuple[float, ...] = ()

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
