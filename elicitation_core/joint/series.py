"""Survival at several times, each later one judged among those who reached the one before."""

from collections.abc import Sequence

import numpy as np

from elicitation_core.arrays import Array
from elicitation_core.distributions.sampling import Marginal, Seed, draw
from elicitation_core.errors import InputError


def survival_at_times(steps: Sequence[Marginal], n: int = 10_000, seed: Seed = 1) -> Array:
    """Draws of survival, with a column for each time. No row ever rises.

    The first of the `steps` is survival to the first time, and each other is conditional.
    """
    generator = np.random.default_rng(seed)
    shares = np.column_stack([draw(step, n, generator) for step in steps])
    if not ((shares >= 0) & (shares <= 1)).all():
        raise InputError("Each distribution must lie between 0 and 1. Fit it with bounds=(0, 1).")
    return np.cumprod(shares, axis=1, dtype=np.float64)
