"""Shares of a whole: a Dirichlet from beta marginals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from elicitation_core.arrays import Array
from elicitation_core.distributions.fitting import Bounds, Fit, fit, within
from elicitation_core.distributions.forms import (
    Distribution,
    Histogram,
    Parametric,
    span,
    standard_beta,
)
from elicitation_core.distributions.judgement import Judgement
from elicitation_core.distributions.sampling import Marginal, Seed
from elicitation_core.errors import InputError

Total = Literal["opt", "min", "med", "mean"]
_Proposal = Callable[[int, np.random.Generator], Array]
_QUARTILES = (0.25, 0.5, 0.75)
# With less of itself inside the bounds, a Dirichlet that was fitted without them says little of
# what was judged.
LEAST_INSIDE = 0.1
# About how many untruncated draws can be made in the time of one narrowed draw.
_NARROWED_COST = 10
_FITTING_DRAWS, _MOST_STEPS = 20_000, 25
# A fitted mean is close enough once it is within this many standard deviations of its target.
_CLOSE_ENOUGH = 0.02
_NEGLIGIBLE, _TRIAL, _TABULATED = 1e-4, 2000, 200_000
_TAIL = np.array([0, 0.001, 0.005, 0.01, 0.02, 0.035])
_KNOTS = np.concatenate([_TAIL, np.linspace(0.05, 0.95, 37), 1 - _TAIL[::-1]]).round(3)


@dataclass(frozen=True)
class Dirichlet:
    """A distribution for shares that add up to 1, with density proportional to Π xᵢ^(αᵢ − 1).

    Attributes:
        alpha: One parameter for each share.
        stated_total: The sum of the elicited means, before they were scaled to add up to 1.
        bounds: Each share's least and greatest values, if the distribution is truncated to them.
        fitted_to_bounds: Whether `alpha` allows for the truncation, and so may put most of the
            untruncated distribution outside the bounds.
        marginals: Each share's own distribution.

    >>> [tuple(beta.parameters.values()) for beta in Dirichlet((2, 3, 5)).marginals]
    [(2.0, 8.0), (3.0, 7.0), (5.0, 5.0)]
    """

    alpha: tuple[float, ...]
    stated_total: float = 1
    bounds: tuple[Bounds, ...] = ()
    fitted_to_bounds: bool = False

    @property
    def _spans(self) -> list[tuple[float, float]]:
        return [span(*pair) for pair in self.bounds or [(0, 1)] * len(self.alpha)]

    @property
    def _betas(self) -> list[Parametric]:
        return [standard_beta(a, sum(self.alpha) - a) for a in self.alpha]

    @property
    def betas(self) -> list[Distribution]:
        """Return each share's beta distribution, truncated to its own bounds only."""
        return list(map(within, self._betas, self._spans))

    @property
    def _outside(self) -> list[float]:
        """Return the probability that each untruncated share is beyond its own bounds."""
        pairs = zip(self._betas, self._spans, strict=True)
        return [float(beta.cdf(low) + 1 - beta.cdf(high)) for beta, (low, high) in pairs]

    @property
    def marginals(self) -> list[Distribution]:
        """Return each share's marginal distribution, allowing for the bounds of all the shares.

        A share that is affected by another's bounds is approximated by a fine histogram.
        """
        marginals, outside = self.betas, self._outside
        for share, own in enumerate(outside):
            # What the others' bounds remove is measured against what its own bounds leave.
            left = 1 - own if self.fitted_to_bounds else 1
            if sum(outside) - own >= _NEGLIGIBLE * left:
                marginals[share] = _histograms(self)[share]
        return marginals

    def rvs(self, size: int, random_state: Seed = None) -> Array:
        """Draw random rows of shares that add up to 1 and lie within the bounds."""
        propose, generator = self._proposal(), np.random.default_rng(random_state)
        kept = self._inside(propose(size, generator))
        while len(kept) < size:
            kept = np.concatenate([kept, self._inside(propose(size, generator))])
        return kept[:size]

    def _proposal(self) -> _Proposal:
        """Return the quicker way of drawing within the bounds, or refuse if both are too slow."""

        def share_inside(propose: _Proposal) -> float:
            return len(self._inside(propose(_TRIAL, np.random.default_rng(0)))) / _TRIAL

        untruncated = share_inside(self._untruncated)
        if untruncated >= LEAST_INSIDE:
            return self._untruncated
        if self.fitted_to_bounds:
            narrowed, at_same_cost = share_inside(self._narrowed), _NARROWED_COST * untruncated
            if max(narrowed, at_same_cost) >= LEAST_INSIDE:
                return self._narrowed if narrowed > at_same_cost else self._untruncated
        raise InputError(
            "These shares are very unlikely to add up to 100% within their lowest and highest "
            "possible values. Change the shares, or add one that is missing."
        )

    def _untruncated(self, size: int, generator: np.random.Generator) -> Array:
        return generator.dirichlet(self.alpha, size)

    def _narrowed(self, size: int, generator: np.random.Generator) -> Array:
        """Draw from the Dirichlet within a region that closely encloses the bounds.

        Each share in turn takes an independent beta fraction of what is left. Truncating each
        fraction to a fixed range keeps the density proportional to the Dirichlet's.
        """
        order, spans = np.argsort(self._outside)[::-1], np.clip(self._spans, 0, 1)
        shares, left = np.empty((size, len(order))), np.ones(size)
        for place, share in enumerate(order[:-1]):
            taken, later = spans[order[:place]].sum(axis=0), order[place + 1 :]
            least_left = max(1 - taken[1], spans[order[place:], 0].sum(), 1e-12)
            most_left = max(1 - taken[0], 1e-12)
            ends = np.clip(spans[share] / [most_left, least_left], 0, 1)
            shapes = self.alpha[share], sum(self.alpha[other] for other in later)
            below, above = special.betainc(*shapes, ends)
            levels = below + (above - below) * generator.random(size)
            shares[:, share] = left * special.betaincinv(*shapes, levels)
            left = left - shares[:, share]
        shares[:, order[-1]] = left
        return shares

    def _inside(self, drawn: Array) -> Array:
        """Return the rows in which every share is within its bounds."""
        low, high = np.transpose(self._spans)
        return np.asarray(drawn[((drawn >= low) & (drawn <= high)).all(axis=1)])


@lru_cache(maxsize=256)
def _histograms(dirichlet: Dirichlet) -> list[Histogram]:
    """Approximate each share's marginal distribution by a histogram of seeded draws."""
    found = []
    for quantiles in np.quantile(dirichlet.rvs(_TABULATED, 0), _KNOTS, axis=0).T:
        # A tiny share's lowest quantiles can all be zero.
        values, first = np.unique(quantiles, return_index=True)
        found.append(Histogram(values=values.tolist(), probs=[*_KNOTS[first[:-1]].tolist(), 1]))
    return found


def _shapes(marginal: Marginal | Judgement) -> tuple[float, float]:
    """Return the shapes of a share's beta on 0 to 1.

    Any other distribution is refitted, to its judgement or else to its quartiles.
    """
    form = marginal.distribution if isinstance(marginal, Fit) else marginal
    if isinstance(form, Parametric) and form.beta_shapes:
        return form.beta_shapes
    said = marginal.judgement if isinstance(marginal, Fit) else marginal
    if not isinstance(said, Judgement):
        said = Judgement(said.ppf(_QUARTILES), _QUARTILES)
    return _shapes(fit(Judgement(said.values, said.probs, 0, 1), "beta"))


def _mean_within(marginal: Marginal | Judgement, low: float, high: float) -> float:
    """Return the mean of a share as it was judged, given that it is within its bounds."""
    if isinstance(marginal, Judgement):
        marginal = fit(Judgement(marginal.values, marginal.probs, low, high), "beta")
    values = np.asarray(marginal.ppf((np.arange(1000) + 0.5) / 1000))
    inside = values[(low < values) & (values < high)]
    if not inside.size:
        raise InputError("A share's distribution lies wholly outside its bounds.")
    return float(inside.mean())


def _scaled_to_a_whole(means: Array, spans: Array, is_bounded: NDArray[np.bool_]) -> Array:
    """Scale means by one factor so that they add up to 1.

    For a bounded share it is the odds within its bounds that are scaled, so it stays inside them.
    """
    low, high = spans.T
    position = special.logit((means - low) / (high - low))

    def scaled(log_factor: float) -> Array:
        bounded = low + (high - low) * special.expit(position + log_factor)
        return np.asarray(np.where(is_bounded, bounded, means * np.exp(log_factor)))

    return scaled(optimize.brentq(lambda log_factor: scaled(log_factor).sum() - 1, -100, 100))


@lru_cache(maxsize=256)
def _matching_means(start: Dirichlet, targets: tuple[float, ...]) -> Dirichlet:
    """Adjust the bounded shares' parameters until the truncated means are the targets.

    This is Newton's method on log αⱼ, in which ∂E(xᵢ)/∂αⱼ = Cov(xᵢ, log xⱼ) over seeded draws.
    """
    fitted, alpha = replace(start, fitted_to_bounds=True), np.array(start.alpha)
    free, floor = np.array(start._outside) >= _NEGLIGIBLE, np.minimum(alpha, 1) / 2
    for _ in range(_MOST_STEPS):
        drawn = fitted.rvs(_FITTING_DRAWS, 0)
        means, spreads = drawn.mean(axis=0), drawn.std(axis=0)
        misses = (np.array(targets) - means) / spreads
        if np.abs(misses).max() < _CLOSE_ENOUGH:
            break
        logs = np.log(drawn.clip(1e-300))
        slopes = ((drawn - means) / spreads).T @ (logs - logs.mean(axis=0)) * alpha / len(drawn)
        step = np.linalg.lstsq(slopes[:, free], misses, rcond=1e-8)[0]
        if np.abs(slopes[:, free] @ step).max() < _CLOSE_ENOUGH / 10:
            # Only sampling error in the other shares is left.
            break
        alpha[free] *= np.exp(step / max(1, np.abs(step).max()))
        if (alpha < floor).any():
            # A share that is pressed against a lower bound needs the others to push it down.
            alpha = np.maximum(alpha, floor)
            free = alpha > floor
        fitted = replace(fitted, alpha=tuple(alpha.tolist()))
    return fitted


def fit_dirichlet(
    marginals: Sequence[Marginal | Judgement], method: Total = "opt", bounds: Sequence[Bounds] = ()
) -> Dirichlet:
    """Fit a Dirichlet to shares judged one by one, as the SHELF R package's `fitDirichlet` does.

    Each share is fitted as a beta on 0 to 1, with nᵢ = a + b and variance vᵢ. Then αᵢ is its mean,
    scaled so that the means add up to 1, times a total n.

    Truncating that to `bounds` would move the shares. So where a bound cuts off any of it, that
    share's αᵢ is adjusted until the truncated distribution, which is what is sampled, has the
    judged means. This step is the project's own.

    Args:
        marginals: A distribution or a judgement for each share.
        method: "opt" takes n = (Σ vᵢ(nᵢ + 1) / Σ vᵢ√(nᵢ + 1))² − 1, which best matches the standard
            deviations. "min", "med" and "mean" take the least, mid-range and mean of the nᵢ.
        bounds: Each share's least and greatest values.

    Returns:
        The `Dirichlet`.

    >>> fit_dirichlet([standard_beta(2, 6), standard_beta(12, 4)], method="min").alpha
    (2.0, 6.0)
    """
    if len(marginals) < 2 or method not in get_args(Total):
        raise InputError("Give at least two shares, and the method “opt”, “min”, “med” or “mean”.")
    if len(bounds) not in (0, len(marginals)):
        raise InputError("Give a pair of bounds for each share.")
    a, b = np.array(list(map(_shapes, marginals))).T
    sizes, means = a + b, a / (a + b)
    scaled, variances = means / means.sum(), means * (1 - means) / (sizes + 1)
    total = {
        "opt": (variances @ (sizes + 1) / (variances @ np.sqrt(sizes + 1))) ** 2 - 1,
        "min": sizes.min(),
        "med": (sizes.min() + sizes.max()) / 2,
        "mean": sizes.mean(),
    }[method]
    pairs = tuple((low, high) for low, high in bounds)
    unadjusted = Dirichlet(tuple((total * scaled).tolist()), float(means.sum()), pairs)
    spans = np.clip(unadjusted._spans, 0, 1)
    is_bounded = np.array(unadjusted._outside) >= _NEGLIGIBLE
    if not (is_bounded.any() and spans[:, 0].sum() < 1 < spans[:, 1].sum()):
        return unadjusted
    for share in np.flatnonzero(is_bounded).tolist():
        means[share] = _mean_within(marginals[share], *spans[share])
    targets = _scaled_to_a_whole(means, spans, is_bounded)
    start = replace(unadjusted, stated_total=float(means.sum()))
    return _matching_means(start, tuple(targets.tolist()))
