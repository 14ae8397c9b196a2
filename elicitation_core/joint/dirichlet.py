"""Shares of a whole: a Dirichlet from beta marginals."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from elicitation_core.distributions.fitting import Fit, fit
from elicitation_core.distributions.forms import Parametric
from elicitation_core.distributions.judgement import Judgement
from elicitation_core.distributions.sampling import Marginal, Seed
from elicitation_core.distributions.shapes import Array
from elicitation_core.errors import InputError

Total = Literal["opt", "min", "med", "mean"]
_QUARTILES = (0.25, 0.5, 0.75)


@dataclass(frozen=True)
class Dirichlet:
    """`stated_total` is the sum of the elicited means, before they were scaled to add up to 1.

    >>> [tuple(beta.parameters.values()) for beta in Dirichlet((2, 3, 5)).marginals]
    [(2.0, 8.0), (3.0, 7.0), (5.0, 5.0)]
    """

    alpha: tuple[float, ...]
    stated_total: float = 1

    @property
    def marginals(self) -> list[Parametric]:
        shapes = ({"shape1": a, "shape2": sum(self.alpha) - a} for a in self.alpha)
        return [Parametric(family="beta", parameters=pair, lower=0, upper=1) for pair in shapes]

    def rvs(self, size: int, random_state: Seed = None) -> Array:
        return np.random.default_rng(random_state).dirichlet(self.alpha, size)


def _shapes(marginal: Marginal | Judgement) -> list[float]:
    """Anything but a beta on 0 to 1 is refitted as one: to what was said, or to its quartiles."""
    form = marginal.distribution if isinstance(marginal, Fit) else marginal
    if not (isinstance(form, Parametric) and (form.family, form.support) == ("beta", (0, 1))):
        said = marginal.judgement if isinstance(marginal, Fit) else marginal
        if not isinstance(said, Judgement):
            said = Judgement(said.ppf(_QUARTILES), _QUARTILES)
        return _shapes(fit(Judgement(said.values, said.probs, 0, 1), "beta"))
    return [form.parameters["shape1"], form.parameters["shape2"]]


def fit_dirichlet(marginals: Sequence[Marginal | Judgement], method: Total = "opt") -> Dirichlet:
    """The Dirichlet with the marginals' means, scaled to add up to 1.

    Its total is the least, the mid-range or the mean of their a + b; or, for "opt", the one that
    best matches their standard deviations.
    """
    if len(marginals) < 2 or method not in get_args(Total):
        raise InputError("Give at least two shares, and the method “opt”, “min”, “med” or “mean”.")
    a, b = np.array(list(map(_shapes, marginals))).T
    sizes, means = a + b, a / (a + b)
    scaled, variances = means / means.sum(), means * (1 - means) / (sizes + 1)
    total = {
        "opt": (variances @ (sizes + 1) / (variances @ np.sqrt(sizes + 1))) ** 2 - 1,
        "min": sizes.min(),
        "med": (sizes.min() + sizes.max()) / 2,
        "mean": sizes.mean(),
    }[method]
    return Dirichlet(tuple((total * scaled).tolist()), float(means.sum()))
