"""Shares of a whole: a Dirichlet from beta marginals."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, get_args

import numpy as np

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
_QUARTILES = (0.25, 0.5, 0.75)
# With less of itself inside the bounds, a Dirichlet says little of what was judged.
LEAST_INSIDE = 0.1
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
        marginals: Each share's own distribution.

    >>> [tuple(beta.parameters.values()) for beta in Dirichlet((2, 3, 5)).marginals]
    [(2.0, 8.0), (3.0, 7.0), (5.0, 5.0)]
    """

    alpha: tuple[float, ...]
    stated_total: float = 1
    bounds: tuple[Bounds, ...] = ()

    @property
    def _spans(self) -> list[tuple[float, float]]:
        return [span(*pair) for pair in self.bounds or [(0, 1)] * len(self.alpha)]

    @property
    def _betas(self) -> list[Parametric]:
        return [standard_beta(a, sum(self.alpha) - a) for a in self.alpha]

    @property
    def betas(self) -> list[Distribution]:
        """Each share's beta, truncated to its own bounds but unmoved by the others'."""
        return list(map(within, self._betas, self._spans))

    @property
    def marginals(self) -> list[Distribution]:
        """Each share's distribution. One that another's bounds move is a fine histogram."""
        pairs = zip(self._betas, self._spans, strict=True)
        cut = [float(beta.cdf(low) + 1 - beta.cdf(high)) for beta, (low, high) in pairs]
        return [
            beta if sum(cut) - own < _NEGLIGIBLE else _histograms(self)[i]
            for i, (beta, own) in enumerate(zip(self.betas, cut, strict=True))
        ]

    def rvs(self, size: int, random_state: Seed = None) -> Array:
        """A row for each draw. Those outside the bounds are drawn again."""
        if len(self._inside(_TRIAL, np.random.default_rng(0))) < LEAST_INSIDE * _TRIAL:
            raise InputError(
                "These shares can hardly add up to 100% within their least and greatest possible "
                f"values: under {LEAST_INSIDE:.0%} of their draws do. Change the shares, or add "
                "one that is missing."
            )
        generator = np.random.default_rng(random_state)
        kept = self._inside(size, generator)
        while len(kept) < size:
            kept = np.concatenate([kept, self._inside(size, generator)])
        return kept[:size]

    def _inside(self, size: int, generator: np.random.Generator) -> Array:
        drawn, (low, high) = generator.dirichlet(self.alpha, size), np.transpose(self._spans)
        return np.asarray(drawn[((drawn >= low) & (drawn <= high)).all(axis=1)])


@lru_cache(maxsize=256)
def _histograms(dirichlet: Dirichlet) -> list[Histogram]:
    found = []
    for quantiles in np.quantile(dirichlet.rvs(_TABULATED, 0), _KNOTS, axis=0).T:
        # A tiny share's lowest quantiles can all be zero.
        values, first = np.unique(quantiles, return_index=True)
        found.append(Histogram(values=values.tolist(), probs=[*_KNOTS[first[:-1]].tolist(), 1]))
    return found


def _shapes(marginal: Marginal | Judgement) -> tuple[float, float]:
    """Return a share's beta on 0 to 1, refitted if need be to what was said or its quartiles."""
    form = marginal.distribution if isinstance(marginal, Fit) else marginal
    if isinstance(form, Parametric) and form.beta_shapes:
        return form.beta_shapes
    said = marginal.judgement if isinstance(marginal, Fit) else marginal
    if not isinstance(said, Judgement):
        said = Judgement(said.ppf(_QUARTILES), _QUARTILES)
    return _shapes(fit(Judgement(said.values, said.probs, 0, 1), "beta"))


def fit_dirichlet(
    marginals: Sequence[Marginal | Judgement], method: Total = "opt", bounds: Sequence[Bounds] = ()
) -> Dirichlet:
    """Fit a Dirichlet to shares judged one by one, as the SHELF R package's `fitDirichlet` does.

    Each share is fitted as a beta on 0 to 1, with nᵢ = a + b and variance vᵢ. Then αᵢ is its mean,
    scaled so that the means add up to 1, times a total n.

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
    return Dirichlet(tuple((total * scaled).tolist()), float(means.sum()), pairs)
