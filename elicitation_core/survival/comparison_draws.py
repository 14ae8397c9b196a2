"""Drawing a whole comparison from a script: both arms, every endpoint, and the gain."""

import graphlib
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import combinations
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from elicitation_core.arrays import Array
from elicitation_core.distributions.sampling import Marginal
from elicitation_core.errors import InputError
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.background import Background
from elicitation_core.survival.dependence import CurvePlan, JointDraws
from elicitation_core.survival.draws import (
    CalibrationTarget,
    SurvivalDraws,
    check_draws,
    fit_beside,
)
from elicitation_core.survival.joint_models import fit_joint_models
from elicitation_core.survival.joint_selection import ROLES
from elicitation_core.survival.means import restricted_means
from elicitation_core.survival.models import Extrapolation
from elicitation_core.survival.pairing import lowered_to

Elicited = tuple[Arm, Marginal]
_OVERALL = {"os", "overall", "overall survival"}


@dataclass(frozen=True, eq=False)
class ComparisonDraws:
    """Both arms' sampled curves by endpoint, at `times`. The same row of each is one draw."""

    comparator: dict[str, SurvivalDraws]
    intervention: dict[str, SurvivalDraws]
    times: Array
    draws: JointDraws[tuple[str, str]]

    @property
    def concordance(self) -> dict[str, float]:
        """Return, by endpoint, the concordance between the arms that the draws achieve."""
        return {name: self.draws.concordance(_both_arms(name)) for name in self.comparator}

    @property
    def is_concordance_capped(self) -> bool:
        """Return whether the concordance asked for was more than the arms can be given."""
        return any(map(self.draws.is_capped, self.draws.comparisons))

    def gain(self, endpoint: str, discount: float = 0) -> Array:
        """Return each draw's mean survival on the intervention less that on the comparator.

        The means run from zero to the last of `times`, and do not depend on the other times.
        `discount` is the rate for one unit of time.
        """
        if endpoint not in self.comparator:
            raise InputError(
                f"There is no endpoint “{endpoint}”. Choose from {', '.join(self.comparator)}."
            )
        if not 0 <= discount < math.inf:
            raise InputError("The discount rate must be zero or more.")
        if not self.times[-1]:
            return np.zeros(self.draws.n)
        targets = [plan.target for plan in self.draws.plans.values() if plan.target]
        kinks = [time for each in targets for time in (each.arm.follow_up, each.target)]
        comparator, intervention = _both_arms(endpoint)

        def difference(times: Array) -> Array:
            return np.asarray(self._capped(intervention, times) - self._capped(comparator, times))

        return restricted_means(difference, float(self.times[-1]), discount, kinks)[1]

    def _capped(self, key: tuple[str, str], times: Array) -> Array:
        distinct, column = np.unique(times, return_inverse=True)
        survival, cap = self.draws.calibrated(key).at(distinct)[:, column], self.draws.capped_at
        return np.minimum(survival, self._capped(cap[key], times)) if key in cap else survival


def _both_arms(endpoint: str) -> tuple[tuple[str, str], tuple[str, str]]:
    return (endpoint, ROLES[0]), (endpoint, ROLES[1])


@contextmanager
def _naming(endpoint: str, role: str) -> Iterator[None]:
    """Add the endpoint and the arm to the message of any `InputError` raised within."""
    try:
        yield
    except InputError as error:
        error.args = (f"For “{endpoint}” in {role}: {error}",)
        raise


def comparison_draws(
    comparator: Mapping[str, Elicited],
    intervention: Mapping[str, Elicited],
    target: float | Mapping[str, float],
    times: ArrayLike,
    model: str | Mapping[str, str] = "weibull",
    concordance: float | None = None,
    correlation: ArrayLike = 0.7,
    n: int = 10_000,
    seed: int = 1,
    *,
    joint: bool | Mapping[str, bool] = False,
    background: Background | None = None,
    capped_at: Mapping[str, str] | None = None,
) -> ComparisonDraws:
    """Draw calibrated curves for both arms and all endpoints, with rows that belong together.

    Each curve follows its trial arm and then passes through the experts' S(T), as in
    `survival_draws`. The concordance acts only after the data end. This construction is the
    project's own.

    Args:
        comparator, intervention: {endpoint: (arm, the experts' distribution for S(T))}, with the
            same endpoints in both and one unit of time throughout.
        target: The time T, or {endpoint: T}.
        times: The rising times at which the curves are wanted. The last is the gain's horizon.
        model: A name from `fit_survival_models`, or {endpoint: name}.
        concordance: The chance that both arms' S(T) are on the same side of their medians. With
            None, the experts' uncertainty about one arm is independent of that about the other.
        correlation: The correlation between endpoints within an arm: one number for every pair, or
            a matrix in the order of the comparator's endpoints.
        n, seed: The number of draws, and what makes them repeatable.
        joint: Whether the model is fitted to both arms at once, or {endpoint: whether}.
        background: General-population mortality, if any, for both arms.
        capped_at: {endpoint: the endpoint that it may never exceed}. By default every other
            endpoint is capped at the one called "os".

    Returns:
        `comparator` and `intervention`, each {endpoint: draws as from `survival_draws`}; a capped
        endpoint also has `lowering`. `gain(endpoint)` has a value for each draw. `concordance` is
        what was achieved for each endpoint, and `is_concordance_capped` says if it had to be less.

    Raises:
        InputError: If the experts conflict with the trial, or a model cannot reach them.

    >>> from scipy.stats import beta
    >>> arm = Arm(range(1, 201), [1] * 200).cut(60)
    >>> draws = comparison_draws(
    ...     {"os": (arm, beta(10, 90))}, {"os": (arm, beta(20, 80))}, 250, [0, 250], concordance=0.8
    ... )
    >>> round(draws.concordance["os"], 1), bool(draws.gain("os").mean() > 0)
    (0.8, True)
    """
    endpoints = _endpoints(comparator, intervention)
    targets = _for_each(endpoints, target, Real, "target", "a time")
    models = _for_each(endpoints, model, str, "model", "a model's name")
    joints = _for_each(endpoints, joint, bool, "choice of joint fitting", "True or False")
    if not isinstance(capped_at, Mapping | None):
        raise InputError('Give capped_at as a dictionary, such as {"pfs": "os"}.')
    caps = _default_caps(endpoints) if capped_at is None else dict(capped_at)
    if concordance is not None and not (isinstance(concordance, Real) and 0 <= concordance <= 1):
        raise InputError("The concordance is a probability, from 0 to 1, or None for independence.")
    check_draws(n, seed)
    order, matrix = (
        _capping_order(endpoints, caps),
        _correlation_matrix(correlation, len(endpoints)),
    )
    plans: dict[tuple[str, str], CurvePlan] = {}
    for name in endpoints:
        both = comparator[name], intervention[name]
        planned = _plans(name, both, targets[name], models[name], joints[name], background)
        plans.update(zip(_both_arms(name), planned, strict=True))
    pairs = list(map(_both_arms, endpoints))
    draws = JointDraws(
        plans,
        n,
        seed,
        correlations={
            ((first, role), (second, role)): matrix[i, j]
            for (i, first), (j, second) in combinations(enumerate(endpoints), 2)
            for role in ROLES
        },
        concordances={} if concordance is None else dict.fromkeys(pairs, concordance),
        comparisons=pairs,
        capped_at={(name, role): (cap, role) for name, cap in caps.items() for role in ROLES},
    )
    arms = []
    for role in ROLES:
        found: dict[str, SurvivalDraws] = {}
        for name in order:
            with _naming(name, f"the {role}"):
                curves = draws.calibrated((name, role))
            found[name] = SurvivalDraws.of(curves, times)
            if name in caps:
                found[name] = lowered_to(found[caps[name]], found[name])
        arms.append({name: found[name] for name in endpoints})
    return ComparisonDraws(arms[0], arms[1], arms[0][endpoints[0]].times, draws)


def _endpoints(
    comparator: Mapping[str, Elicited], intervention: Mapping[str, Elicited]
) -> list[str]:
    """Return the endpoints' names, and refuse arms that are malformed or do not match."""
    for role, given in zip(ROLES, (comparator, intervention), strict=True):
        if not (isinstance(given, Mapping) and given and all(map(_is_elicited, given.items()))):
            raise InputError(
                f"Give the {role} as a dictionary with an arm and the experts' distribution for "
                'each endpoint, such as {"os": (arm, rio)}.'
            )
    if unmatched := sorted(comparator.keys() ^ intervention.keys()):
        raise InputError(f"Only one arm has “{unmatched[0]}”. Give both the same endpoints.")
    return list(comparator)


def _is_elicited(item: object) -> bool:
    """Return whether a dictionary's item is an endpoint's name with an arm and a distribution."""
    match item:
        case (str(), (Arm(), distribution)):
            return hasattr(distribution, "ppf")
    return False


def _for_each(
    endpoints: list[str], given: object, kind: type, setting: str, expected: str
) -> dict[str, Any]:
    """Return a setting by endpoint, from one value for all of them or a value for each."""
    each = dict(given) if isinstance(given, Mapping) else dict.fromkeys(endpoints, given)
    if each.keys() != set(endpoints) or not all(isinstance(v, kind) for v in each.values()):
        raise InputError(
            f"The {setting} must be {expected}, or a dictionary with one for each endpoint: "
            f"{', '.join(endpoints)}."
        )
    return each


def _default_caps(endpoints: list[str]) -> dict[str, str]:
    """Cap every other endpoint at overall survival, or refuse if it is unclear which that is."""
    if len(endpoints) == 1:
        return {}
    overall = [name for name in endpoints if name.lower().replace("_", " ") in _OVERALL]
    if len(overall) != 1:
        raise InputError(
            "It is not clear which endpoint is overall survival. Call it “os”, or say which "
            'endpoints may not exceed which, as in capped_at={"relapse": "death"} or capped_at={}.'
        )
    return {name: overall[0] for name in endpoints if name != overall[0]}


def _plans(
    endpoint: str,
    both: tuple[Elicited, Elicited],
    target: float,
    model: str,
    joint: bool,
    background: Background | None,
) -> list[CurvePlan]:
    """Fit one endpoint's model to both arms, and set each beside its elicited survival."""
    models: list[Extrapolation] = []
    if joint:
        with _naming(endpoint, "both arms"):
            fit = fit_joint_models(both[0][0], both[1][0], [model]).require(model)
        models = [fit.comparator, fit.intervention]
    plans = []
    for side, (arm, rio) in enumerate(both):
        with _naming(endpoint, f"the {ROLES[side]}"):
            fitted = models[side] if joint else fit_beside(background, arm, [model]).require(model)
            plans.append(CurvePlan(arm, fitted, CalibrationTarget(arm, rio, target, background)))
    return plans


def _correlation_matrix(correlation: ArrayLike, size: int) -> Array:
    """Return the endpoints' correlation matrix, from one number for every pair or from a matrix."""
    advice = (
        "The correlation must be a number from −1 to 1, or a symmetric matrix of them with a row "
        "for each endpoint and 1 on its diagonal."
    )
    try:
        given = np.asarray(correlation, dtype=float)
    except (TypeError, ValueError):
        raise InputError(advice) from None
    matrix = given if given.ndim else np.where(np.eye(size), 1, given)
    if matrix.shape != (size, size) or not np.all(np.abs(given) <= 1):
        raise InputError(advice)
    if not (np.allclose(matrix, matrix.T) and np.allclose(matrix.diagonal(), 1)):
        raise InputError(advice)
    if np.linalg.eigvalsh(matrix)[0] < -1e-9:
        raise InputError("These correlations cannot all be true. Bring them nearer to each other.")
    return matrix


def _capping_order(endpoints: list[str], capped_at: Mapping[str, str]) -> list[str]:
    """Return the endpoints, each after the one at which it is capped."""
    for name in (*capped_at, *capped_at.values()):
        if name not in endpoints:
            raise InputError(f"“{name}” is in capped_at, but is not one of the endpoints.")
    above = {name: [capped_at[name]] if name in capped_at else [] for name in endpoints}
    try:
        return list(graphlib.TopologicalSorter(above).static_order())
    except graphlib.CycleError:
        raise InputError("An endpoint cannot be capped at itself, even through others.") from None
