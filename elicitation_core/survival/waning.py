"""A scenario in which a treatment's effect wanes."""

import numpy as np

from elicitation_core.arrays import Array

LEAST_SURVIVAL = 1e-300


def interval_hazards(survival: Array) -> Array:
    """Return the cumulative hazard in each interval between times, along the last axis."""
    return np.asarray(-np.diff(np.log(np.maximum(survival, LEAST_SURVIVAL))))


def survival_from(hazards: Array) -> Array:
    """Return survival from time zero, given each interval's cumulative hazard."""
    return np.asarray(np.exp(-np.insert(np.cumsum(hazards, axis=-1), 0, 0, axis=-1)))


def waned_share(times: Array, start: float, stop: float) -> Array:
    """Return the mean share of the treatment effect that is lost in each interval between times.

    The share rises in a straight line from 0 at `start` to 1 at `stop`.

    >>> waned_share(np.array([0.0, 2, 3, 5]), 2, 4).tolist()
    [0.0, 0.25, 0.875]
    """
    ramp = (times.clip(start, stop) - start) ** 2 / (2 * (stop - start)) if stop > start else 0
    return np.asarray(np.diff(ramp + (times - stop).clip(0)) / np.diff(times))


def waned(times: Array, treated: Array, comparator: Array, start: float, stop: float) -> Array:
    """Return the treated arm's survival if its hazard rises linearly to the comparator's.

    The change begins at `start` and is complete at `stop`. Wherever the comparator's hazard is the
    lower, the treated arm keeps its own, so waning never lengthens life.

    The curves are survival at `times`, which begin at zero, along their last axis.
    """
    own, other = interval_hazards(treated), interval_hazards(comparator)
    return survival_from(own + waned_share(times, start, stop) * (other - own).clip(0))
