"""The Bayesian analysis of a joint model: both arms' likelihood times both elicited densities."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from elicitation_core.arrays import Array
from elicitation_core.errors import InputError
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.bayesian import Belief, Density, Penalised
from elicitation_core.survival.joint_models import JointModel, TwoArms
from elicitation_core.survival.lifetime import NoFitError
from elicitation_core.survival.likelihood import likeliest, maximise
from elicitation_core.survival.search import FittingData, require_curve

_BETWEEN = 16


def _log_density(density: Density, log_survival: Array) -> Any:
    return density.logpdf(np.exp(log_survival))


def updated_joint_model(
    fit: JointModel, arms: Sequence[Arm], beliefs: Sequence[Belief]
) -> JointModel:
    """Refit a joint model to its two `arms` together with a belief about each one's S(T).

    The comparator comes first in both. Weights are taken as counts.
    """
    data, base = FittingData.of(arms), fit.comparator.lifetime.base
    loadings = fit.comparator.lifetime.loadings, fit.intervention.lifetime.loadings
    both = TwoArms(tuple(zip(data.samples, loadings, strict=True)))

    def objective(terms: Sequence[Callable[[Array], Any]]) -> Penalised:
        """Return the likelihood plus, for each arm, a term that depends on its log S(T)."""

        def penalty(points: Array) -> Any:
            return sum(
                term(belief.log_survival(base, points @ own.T, data.unit))
                for term, belief, own in zip(terms, beliefs, loadings, strict=True)
            )

        return Penalised(both, 1, penalty)

    with np.errstate(all="ignore"):
        # The densities may be zero at the data's own fit, so the search also starts nearer them.
        stops = [fit.comparator.point]
        for strength in (1, 2 * both.event_weight):
            with suppress(NoFitError):
                pulled = objective([belief.pull_to_median(strength) for belief in beliefs])
                stops.append(maximise(base, pulled, stops[-1]).point)
        path = np.vstack([stops, np.linspace(stops[0], stops[-1], _BETWEEN)]).tolist()
        for densities in zip(*(belief.densities() for belief in beliefs), strict=True):
            posterior = objective([partial(_log_density, density) for density in densities])
            with suppress(NoFitError):
                peak = maximise(base, posterior, likeliest(base, posterior, path))
                require_curve(fit.comparator.lifetime, peak.point)
                arm = replace(
                    fit.comparator,
                    point=peak.point,
                    covariance=peak.covariance(),
                    log_likelihood=float(both.values(base, peak.point[None])[0])
                    - data.log_jacobian,
                )
                return JointModel(arm, replace(arm, is_treated=True))
    raise InputError(
        "This model's parameters cannot be estimated from the data and the elicited distributions."
    )
