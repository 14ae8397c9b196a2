"""Curves for several arms and endpoints, drawn so that their rows belong together.

Each curve has two standard normal scores. A ranks its rows of parameters by survival at the end of
the data, and Z = rA + √(1 − r²) E ranks the experts' values. Only E carries the concordance between
the arms, so opinion never enters the randomised period. This construction is the project's own.
"""

import math
import zlib
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from scipy import special

from elicitation_core.arrays import Array
from elicitation_core.distributions.sampling import correlation_of
from elicitation_core.errors import InputError
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.curves import Curves
from elicitation_core.survival.draws import (
    CalibrationTarget,
    ConflictError,
    check_draws,
    drawn_parameters,
)
from elicitation_core.survival.joint_models import JointArm
from elicitation_core.survival.models import Extrapolation
from elicitation_core.survival.ranks import matched, normal_scores, ranks, swapped_with_neighbours

Key = TypeVar("Key", bound=Hashable)
# A score keeps at least this variance of its own, so that a correlation of 1 can be solved for.
_LEAST_VARIANCE = 1e-10
# Groups of up to this many linked curves take their scores from the same sample.
_USUAL_GROUP = 9


class CurvePlan(NamedTuple):
    """What one curve is drawn from: its arm, its base-case model and any elicited survival.

    `unit` is the length of the arm's unit of time, on any scale that all the plans share.
    """

    arm: Arm
    model: Extrapolation
    target: CalibrationTarget | None
    unit: float = 1


@dataclass(frozen=True, eq=False)
class JointDraws(Generic[Key]):
    """Draws `n` rows of each planned curve, under any model, so that one row is one draw of all.

    The scores are fixed by the plans' own models and shared by every other, so the rows still
    belong together whichever model each curve uses.

    Attributes:
        correlations: Between two endpoints of the same patients.
        concordances: Between any two other curves, the chance that their elicited values are on
            the same side of their medians.
        comparisons: Each comparator with its intervention. A joint model's arms are one of these.
        capped_at: The curve that each of these should not exceed at its elicitation time.
    """

    plans: Mapping[Key, CurvePlan]
    n: int
    seed: int
    correlations: Mapping[tuple[Key, Key], float] = field(default_factory=dict)
    concordances: Mapping[tuple[Key, Key], float] = field(default_factory=dict)
    comparisons: Sequence[tuple[Key, Key]] = ()
    capped_at: Mapping[Key, Key] = field(default_factory=dict)
    _parameters: dict[object, Array] = field(default_factory=dict, init=False, repr=False)
    _ceilings: dict[object, Array] = field(default_factory=dict, init=False, repr=False)
    _curves: dict[object, Curves] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        check_draws(self.n, self.seed)

    @cached_property
    def _places(self) -> dict[Key, int]:
        """Each curve's row among the scores: those that cap others first, and comparators first.

        A curve's scores then stay the same when a curve that it caps is added.
        """
        interventions = {intervention for _, intervention in self.comparisons}

        def depth(key: Key) -> int:
            return 1 + depth(self.capped_at[key]) if key in self.capped_at else 0

        order = sorted(self.plans, key=lambda key: (depth(key), key in interventions))
        return {key: place for place, key in enumerate(order)}

    def _placed(self, pair: tuple[Key, Key]) -> tuple[int, int]:
        first, second = sorted(self._places[key] for key in pair)
        return first, second

    def _generator(self, key: Key, purpose: str) -> np.random.Generator:
        return np.random.default_rng([self.seed, zlib.crc32(f"{key} {purpose}".encode())])

    @cached_property
    def _normals(self) -> Array:
        """Independent normal scores: for the trial and then for opinion, a row for each curve.

        Linked curves share a scrambled Sobol' sample, whose intervals are steadier than random
        draws'. It is shuffled, so that unlinked curves are independent.
        """
        from scipy.sparse.csgraph import connected_components  # Slow to import.
        from scipy.stats import qmc

        keys = list(self._places)
        links = np.eye(len(keys))
        for pair in (*self.correlations, *self.concordances, *self.comparisons):
            links[self._placed(pair)] = 1
        _, groups = connected_components(links, directed=False)
        normals = np.empty((2, len(keys), self.n))
        for group in np.unique(groups):
            (members,) = np.nonzero(groups == group)
            generator = self._generator(keys[members[0]], "scores")
            sobol = qmc.Sobol(2 * max(len(members), _USUAL_GROUP), rng=generator)
            points = sobol.random_base2(int(self.n - 1).bit_length())[: self.n, : 2 * len(members)]
            scores = special.ndtri(generator.permutation(points).clip(1e-12))
            normals[:, members] = scores.reshape(self.n, len(members), 2).T
        return normals

    @cached_property
    def _within_arms(self) -> Array:
        wanted = {self._placed(pair): value for pair, value in self.correlations.items()}
        return _loadings(len(self.plans), wanted)

    @cached_property
    def _trial_scores(self) -> Array:
        """A, with a row for each curve."""
        return np.asarray(self._within_arms @ self._normals[0])

    @cached_property
    def _between_arms(self) -> tuple[Array, set[tuple[Key, Key]]]:
        """The loadings that give E its concordances, and the pairs whose own was out of reach.

        The arms are mixed before the endpoints, so the endpoints' correlation is never disturbed.
        """
        within, size = self._within_arms, len(self.plans)
        entries: dict[tuple[int, int], float] = {}
        capped = set()
        for pair in sorted(self.concordances, key=self._placed):
            with suppress(ConflictError):
                i, j = self._placed(pair)
                so_far = within @ _loadings(size, entries)
                lacking = self._needed(pair) - so_far[i] @ so_far[j]
                entry = lacking / (within[i, i] * within[j, j])
                entries[i, j] = float(np.clip(entry, -1, 1))
                if abs(entry) > 1:
                    capped.add(pair)
        return _loadings(size, entries), capped

    def _needed(self, pair: tuple[Key, Key]) -> float:
        """Return the correlation of two curves' E that gives their S(T) the stated concordance."""
        models = [self.plans[key].model for key in pair]
        first, second = map(self._carried, pair, models)
        shared = 0.0
        if pair in self.comparisons and all(isinstance(model, JointArm) for model in models):
            rows = self.parameters(pair[0], models[0])
            scores = [
                self._scores(key, model, rows) for key, model in zip(pair, models, strict=True)
            ]
            shared = float(np.mean(scores[0] * scores[1]))
        remaining = float(correlation_of(self.concordances[pair])) - first * second * shared
        return remaining / math.sqrt((1 - first**2) * (1 - second**2))

    @cached_property
    def _opinion_scores(self) -> Array:
        """E, with a row for each curve."""
        loadings = self._within_arms @ self._between_arms[0]
        loadings /= np.linalg.norm(loadings, axis=1, keepdims=True)
        return np.asarray(loadings @ self._normals[1])

    def is_capped(self, pair: tuple[Key, Key]) -> bool:
        """Return whether a pair's stated concordance was more than its curves can be given."""
        return pair in self._between_arms[1]

    def concordance(self, pair: tuple[Key, Key]) -> float:
        """Return the share of draws with both curves' S(T) on the same side of their medians."""
        first, second = (normal_scores(ranks(self.calibrated(key).elicited)) > 0 for key in pair)
        return float(np.mean(first == second))

    def _sharing(self, key: Key, model: Extrapolation) -> dict[Key, Extrapolation]:
        """Return the curves that share this model's rows of parameters, each with its own model."""
        pair = next((pair for pair in self.comparisons if key in pair), None)
        # A joint model's other arm is missing while that arm's choice is out of date.
        if pair is None or not isinstance(model, JointArm):
            return {key: model}
        comparator, intervention = pair
        return {
            comparator: replace(model, is_treated=False),
            intervention: replace(model, is_treated=True),
        } | {key: model}

    def _scores(self, key: Key, model: Extrapolation, parameters: Array) -> Array:
        """Return the normal score of each row's survival at the end of the data."""
        at_end = model.log_survival([self.plans[key].arm.follow_up], parameters)[:, 0]
        return normal_scores(ranks(at_end))

    def _carried(self, key: Key, model: Extrapolation) -> float:
        target = self.plans[key].target
        return target.carried(target.limits(model, self.parameters(key, model))) if target else 0

    def parameters(self, key: Key, model: Extrapolation) -> Array:
        """Return the rows of a model's parameters for one curve, in the shared order."""
        if _identity(key, model) not in self._parameters:
            sharing = self._sharing(key, model)
            rows = self._ranked_parameters(sharing)
            self._parameters.update({_identity(*each): rows for each in sharing.items()})
        return self._parameters[_identity(key, model)]

    def _ranked_parameters(self, sharing: Mapping[Key, Extrapolation]) -> Array:
        first = next(iter(sharing))
        plan = self.plans[first]
        until = plan.target.last_time if plan.target else plan.arm.follow_up
        rows = drawn_parameters(sharing[first], plan.arm, until, self.n, self.seed)
        drawn = np.column_stack([self._scores(*each, rows) for each in sharing.items()])
        wanted = self._trial_scores[[self._places[key] for key in sharing]].T
        if len(sharing) == 1:
            return np.asarray(rows[drawn[:, 0].argsort()[ranks(wanted[:, 0])]])
        # One row serves both arms. It is placed by the sum and the difference of their scores,
        # which are uncorrelated, so that the level and the effect both follow the other endpoints'.
        turn = np.array([[1, 1], [1, -1]])
        return np.asarray(rows[matched(drawn @ turn, wanted @ turn)])

    def calibrated(self, key: Key, model: Extrapolation | None = None) -> Curves:
        """Return one curve's calibrated rows, under the plan's own model unless given another.

        Raises:
            ConflictError: If the experts conflict with the trial, or the model cannot reach them.
        """
        model = model or self.plans[key].model
        if _identity(key, model) not in self._curves:
            self._calibrate(self._sharing(key, model))
        return self._curves[_identity(key, model)]

    def _calibrate(self, sharing: Mapping[Key, Extrapolation]) -> None:
        """Calibrate every curve that shares a model's rows, since a redrawn row changes in all."""
        parameters = self.parameters(*next(iter(sharing.items()))).copy()

        def all_limits() -> dict[Key, Array]:
            return {key: self._target(key).limits(own, parameters) for key, own in sharing.items()}

        limits, redrawn = all_limits(), {}
        values = {key: self._ranked_values(key, own, limits[key]) for key, own in sharing.items()}
        for key, model in sharing.items():
            first = values[key][:, 0]
            # Swaps can place every value if they would all fit in rank order, as is usual.
            if np.any(np.sort(first) > np.sort(limits[key])):
                placed = first[swapped_with_neighbours(first, limits[key])]
                generator = self._generator(key, "redrawn")
                redrawn[key] = self._target(key).redraw(model, parameters, placed, generator)
                limits = all_limits()
        found = {
            _identity(key, model): replace(
                self._swapped(key, model, parameters, values[key], limits[key]),
                redrawn=redrawn.get(key, 0),
            )
            for key, model in sharing.items()
        }
        self._curves.update(found)

    def _target(self, key: Key) -> CalibrationTarget:
        if (target := self.plans[key].target) is None:
            raise InputError(
                "These curves are fitted to the data alone, so they are not calibrated."
            )
        return target

    def _ranked_values(self, key: Key, model: Extrapolation, limits: Array) -> Array:
        """Return the experts' values, a column for each time, with the first ranked by Z."""
        values = self._target(key).values(model, self.n, self.seed)
        if self._target(key).later:
            # Values for later times are independent of everything else.
            values = self._generator(key, "later").permutation(values)
        rho = self._target(key).carried(limits)
        trial = self._scores(key, model, self.parameters(key, model))
        scores = rho * trial + math.sqrt(1 - rho**2) * self._opinion_scores[self._places[key]]
        values[:, 0] = np.sort(values[:, 0])[ranks(scores)]
        return values

    def _swapped(
        self, key: Key, model: Extrapolation, parameters: Array, values: Array, limits: Array
    ) -> Curves:
        """Return the calibrated curves, with values swapped to keep S(T) under what each allows."""
        target, first, allowed = self._target(key), values[:, 0].copy(), limits
        if (ceiling := self._ceiling(key, target.target)) is not None:
            reached = target.survival_to_origin(model, parameters)
            allowed = np.minimum(limits, ceiling / reached.clip(1e-300))
            values[:, 0] = first[swapped_with_neighbours(first, allowed, least_excess=True)]
        values[:, 0] = values[swapped_with_neighbours(values[:, 0], limits), 0]
        curves = target.through(model, parameters, values)
        return replace(curves, swapped=float(np.mean(first > allowed)))

    def _ceiling(self, key: Key, time: float) -> Array | None:
        """Return each row's survival at this time on any calibrated curve that caps this."""
        cap = self.capped_at.get(key)
        if cap is None or self.plans[cap].target is None:
            return None
        time *= self.plans[key].unit / self.plans[cap].unit
        if (cap, time) not in self._ceilings:
            try:
                own, higher = self.calibrated(cap).at([time])[:, 0], self._ceiling(cap, time)
            except ConflictError:
                return None
            self._ceilings[cap, time] = own if higher is None else np.minimum(own, higher)
        return self._ceilings[cap, time]


def _identity(key: Hashable, model: Extrapolation) -> object:
    return key, model.name, model.point.tobytes()


def _loadings(size: int, correlations: Mapping[tuple[int, int], float]) -> Array:
    """Return the lower-triangular matrix that gives independent normals these correlations.

    Each pair has its earlier score first. A pair that is left out is related only through the
    others, and correlations that cannot all hold are weakened until they can.
    """
    rows = np.eye(size)
    for later in range(size):
        wanted = {i: value for (i, j), value in correlations.items() if j == later}
        if wanted:
            earlier = rows[list(wanted), :later]
            shared = np.linalg.lstsq(earlier, list(wanted.values()), rcond=None)[0]
            shared /= max(1.0, float(np.linalg.norm(shared)))
            rows[later, :later] = shared
            rows[later, later] = math.sqrt(max(_LEAST_VARIANCE, 1 - float(shared @ shared)))
    return rows
