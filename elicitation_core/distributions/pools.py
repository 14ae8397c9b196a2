"""Mathematical aggregation of several experts' distributions."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from elicitation_core.arrays import Array, invert
from elicitation_core.distributions.fitting import Fit
from elicitation_core.distributions.forms import Distribution, LinearPool, LogPool
from elicitation_core.distributions.sampling import Marginal
from elicitation_core.errors import InputError

_TABLE_POINTS = 1000


def linear_pool(
    members: Iterable[Fit | Distribution], weights: Iterable[float] | None = None
) -> LinearPool:
    """Average distributions: F = Σ wᵢFᵢ / Σ wᵢ (TSD 26, section 2.5).

    Args:
        members: Fits, or other pools.
        weights: One for each member, on any scale. They are equal by default.

    Returns:
        A distribution with `cdf`, `pdf`, `ppf` and `rvs`.

    >>> from elicitation_core import Judgement, fit
    >>> fits = [fit(Judgement([m - 1, m + 1], [0.25, 0.75]), "normal") for m in (0, 4)]
    >>> round(float(linear_pool(fits).ppf(0.5)), 6)
    2.0
    """
    forms, shares = _weighted(members, weights)
    return LinearPool(members=forms, weights=shares)


def log_pool(
    members: Iterable[Fit | Distribution], weights: Iterable[float] | None = None
) -> LogPool:
    """Pool distributions logarithmically: f ∝ Π fᵢ^wᵢ, with the weights scaled to sum to 1.

    The pool rules out whatever any one member rules out, so the members must overlap.

    Args:
        members, weights: As for `linear_pool`.

    Returns:
        A distribution with `cdf`, `pdf`, `ppf` and `rvs`.

    >>> from elicitation_core import Judgement, fit
    >>> fits = [fit(Judgement([m - 1, m + 1], [0.25, 0.75]), "normal") for m in (0, 4)]
    >>> log_pool(fits).ppf([0.25, 0.75]).round(6).tolist()
    [1.0, 3.0]
    """
    forms, shares = _weighted(members, weights)
    pool = LogPool(members=forms, weights=shares)
    if pool.support[0] >= pool.support[1] or not math.isfinite(pool.normalised.log_constant):
        raise InputError(
            "There is no logarithmic pool, because no range of values is thought possible by "
            "everyone. Use the linear pool."
        )
    return pool


def quantiles_without_each(members: Sequence[Distribution], levels: Sequence[float]) -> Array:
    """Return the equal-weight linear pool's quantiles with each member left out in turn.

    There must be two or more members, and the result has a row for each.

    All the pools are inverted together, which keeps a panel of sixty quick.
    """
    weights = (1 - np.eye(len(members)))[:, :, None] / (len(members) - 1)
    own = np.array([member.ppf(levels) for member in members])

    def cdfs(x: Array) -> Array:
        return np.asarray(np.sum(weights * [member.cdf(x) for member in members], axis=0))

    p, low, high = np.broadcast_arrays(own, levels, own.min(axis=0), own.max(axis=0))[1:]
    return np.asarray(invert(cdfs, p, low, high))


@dataclass(frozen=True, eq=False)
class _Tabulated:
    values: Array
    probabilities: Array

    def ppf(self, q: ArrayLike) -> Any:
        return np.interp(np.asarray(q, dtype=float), self.probabilities, self.values)


def _table(members: Iterable[Distribution]) -> Array:
    """Return values at which a pool's CDF is nearly linear: quantiles of each of its members."""
    forms = list(members)
    scores = np.linspace(-4.8, 4.8, max(20, _TABLE_POINTS // len(forms)))
    return np.unique([form.ppf(special.ndtr(scores)) for form in forms])


def quick_to_sample(distribution: Marginal) -> Marginal:
    """Return a table in place of a linear pool, whose exact quantiles take a search each."""
    if not isinstance(distribution, LinearPool):
        return distribution
    values = _table(distribution.members)
    return _Tabulated(values, distribution.cdf(values))


class TabulatedPools:
    """Equal-weight linear pools of some distributions, quick to sample with any one left out."""

    def __init__(self, members: Mapping[str, Distribution]) -> None:
        self._values = _table(members.values())
        self._cdfs = {name: member.cdf(self._values) for name, member in members.items()}

    def pool(self, without: str = "") -> Marginal:
        """Return the pool of all the members but the one with this name."""
        kept = [cdf for name, cdf in self._cdfs.items() if name != without]
        return _Tabulated(self._values, np.mean(kept, axis=0))


def _weighted(
    members: Iterable[Fit | Distribution], weights: Iterable[float] | None
) -> tuple[tuple[Distribution, ...], tuple[float, ...]]:
    """Return the members that have any weight, and their normalised weights."""
    forms = [member.distribution if isinstance(member, Fit) else member for member in members]
    if not forms:
        raise InputError("A pool needs at least one distribution.")
    shares = [1.0] * len(forms) if weights is None else [float(weight) for weight in weights]
    if len(shares) != len(forms):
        raise InputError(f"There are {len(forms)} distributions but {len(shares)} weights.")
    total = sum(shares)
    if min(shares) < 0 or not 0 < total < math.inf:
        raise InputError(
            "Weights must be finite and not negative, and at least one must be above zero."
        )
    return (
        tuple(form for form, share in zip(forms, shares, strict=True) if share),
        tuple(share / total for share in shares if share),
    )
