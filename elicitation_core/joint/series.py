"""Survival at several times, each later one judged among those who reached the one before."""

from collections.abc import Sequence

import numpy as np

from elicitation_core.arrays import Array
from elicitation_core.distributions.sampling import Marginal, Seed, draw
from elicitation_core.errors import InputError


def survival_at_times(steps: Sequence[Marginal], n: int = 10_000, seed: Seed = 1) -> Array:
    """Draw survival at several times: S(tⱼ) = S(tⱼ₋₁) × P(alive at tⱼ | alive at tⱼ₋₁).

    Args:
        steps: Independent distributions: for survival to the first time, then for survival to
            each later time among those alive at the one before.
        n, seed: The number of draws, and what makes them repeatable.

    Returns:
        An array with a row for each draw and a column for each time. No row ever rises.

    >>> from scipy.stats import uniform
    >>> survival_at_times([uniform(), uniform()]).mean(axis=0).round(2).tolist()
    [0.5, 0.25]
    """
    generator = np.random.default_rng(seed)
    shares = np.column_stack([draw(step, n, generator) for step in steps])
    if not ((shares >= 0) & (shares <= 1)).all():
        raise InputError("Each distribution must lie between 0 and 1. Fit it with bounds=(0, 1).")
    return np.cumprod(shares, axis=1, dtype=np.float64)
