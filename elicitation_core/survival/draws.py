"""Whole survival curves that follow the trial, and then pass through RIO's S(T).

The experts saw the trial, so their S(T) is already a posterior (TSD 26, section 3.6). Here it is
left exactly as it is, and only the hazard after the end of the data gives way.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from elicitation_core.arrays import Array, quantiles
from elicitation_core.distributions.pools import quick_to_sample
from elicitation_core.distributions.sampling import Marginal, draw
from elicitation_core.errors import InputError
from elicitation_core.numbers import percent, whole_percent
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.background import Background, log_spared
from elicitation_core.survival.bayesian import Density
from elicitation_core.survival.catalogue import LIFETIMES, named
from elicitation_core.survival.curves import MAX_VALUES, Curves, Piece, opening, own_hazards
from elicitation_core.survival.kaplan_meier import kaplan_meier
from elicitation_core.survival.models import Extrapolation, SurvivalModels, fit_survival_models
from elicitation_core.survival.ranks import Rows, joined, ranks, swapped

# The share of RIO's values that may be beyond the evidence, and of curves that may be capped.
MOST_BEYOND, MOST_CAPPED = 0.05, 0.03
# The most that the trial's sampling error is taken to correlate with the experts' S(T).
MOST_CARRIED = 0.95
_RANGE = 0.1, 0.9
_SPARE_DRAWS = 2000, 10_000
_MOST_ROUNDS = 50
_LEAST = 1e-300


class ConflictError(InputError):
    """Raised when too many of a model's curves cannot reach the elicited survival."""


@dataclass(frozen=True, eq=False, kw_only=True)
class SurvivalDraws(Curves):
    """Sampled curves. `survival` has a row for each, and a column for each of the `times`."""

    times: Array
    survival: Array

    @staticmethod
    def of(curves: Curves, times: ArrayLike) -> "SurvivalDraws":
        """Evaluate sampled curves at these times."""
        survival = curves.at(times)
        return SurvivalDraws(**vars(curves), times=np.array(times, float), survival=survival)

    def take(self, rows: Rows) -> Self:
        """Return only the curves at these indices, in this order, with their survival values."""
        return replace(super().take(rows), survival=self.survival[rows])


def survival_draws(
    arm: Arm,
    rio: Marginal,
    target: float,
    times: ArrayLike,
    model: str = "weibull",
    n: int = 10_000,
    seed: int = 1,
    *,
    background: Background | None = None,
    conditional: bool = False,
    later: Sequence[tuple[float, Marginal]] = (),
) -> SurvivalDraws:
    """Draw survival curves that follow the trial, then pass through the experts' S(target).

    Each curve is a draw of the model until the data end. After that its hazard is the
    background's, plus the model's times a multiplier. That starts where the hazard does not jump,
    and glides to the k ≥ 0 that takes the curve through a draw from `rio`. This construction is
    the project's own; TSD 26, section 6.3, leaves the question open.

    Args:
        arm: The trial's data.
        rio: The experts' distribution for survival to `target`, between 0 and 1.
        target: The time T, after the end of the data.
        times: The rising times at which the curves are wanted.
        model: A name from `fit_survival_models`.
        n, seed: The number of curves, and what makes them repeatable.
        background: General-population mortality, if any. A cure model is then of excess hazard.
        conditional: Whether `rio` is for survival among those alive at the end of the data.
        later: Pairs of a further time, and survival to it among those alive at the time before.

    Returns:
        `survival`, an array of n × len(times), and each curve's k as `factor`. `swapped` is the
        share of curves that changed values with another, `redrawn` the share that needed new
        parameters, and `floored` the share that were capped below their value.

    Raises:
        InputError: If the experts conflict with the trial, or this model cannot reach them.

    >>> from elicitation_core import Judgement, fit
    >>> rio = fit(Judgement([0.05, 0.1, 0.15], [0.25, 0.5, 0.75], 0, 1), "beta")
    >>> draws = survival_draws(Arm(range(1, 201), [1] * 200).cut(60), rio, 250, [0, 60, 250])
    >>> np.median(draws.survival, axis=0).round(1).tolist()
    [1.0, 0.7, 0.1]
    """
    fitted = fit_beside(background, arm, [model]).require(model)
    calibration = CalibrationTarget(arm, rio, target, background, conditional, tuple(later))
    return SurvivalDraws.of(calibration.draw(fitted, n, seed), times)


def fit_beside(
    background: Background | None,
    arm: Arm,
    models: str | Sequence[str],
    belief: tuple[float, Density] | None = None,
    given: float = 0,
    knots: Mapping[str, Sequence[float]] | None = None,
) -> SurvivalModels:
    """Fit survival models, with cure models fitted to the hazard in excess of any background.

    Their log-likelihood then counts the background's survival too, so that all AICs compare.
    `belief`, `given` and `knots` are as for `fit_survival_models`.
    """
    names = named(models)
    cures = [name for name in names if background and LIFETIMES[name].kind == "cure"]
    others = [name for name in names if name not in cures]
    fitted = fit_survival_models(arm, others, belief=belief, given=given, knots=knots)
    if background and cures:
        # These are all of a trial's times, and enough of a registry's.
        times = np.unique(np.quantile(arm.time, np.linspace(0, 1, 2000), method="nearest"))
        expected = np.interp(arm.time, times, background.hazard(times))
        spared = float(arm.weight @ np.interp(arm.time, times, background.log_survival(times)))
        alive = float(np.exp(log_spared(background, given, belief[0]))) if belief else None
        excess = fit_survival_models(
            arm,
            cures,
            expected_hazard=expected,
            belief=belief,
            given=given,
            expected_survival=alive,
        )
        fitted.failures |= excess.failures
        for name, model in excess.items():
            fitted[name] = replace(model, log_likelihood=model.log_likelihood + spared)
    return fitted


@dataclass(frozen=True, eq=False)
class CalibrationTarget:
    """The elicited survival to which an arm's curves are calibrated.

    See `survival_draws`.

    With `given`, a time before the data end, `rio` is for survival among those who pass it.
    """

    arm: Arm
    rio: Marginal
    target: float
    background: Background | None = None
    conditional: bool = False
    later: tuple[tuple[float, Marginal], ...] = ()
    given: float = 0
    _drawn: dict[tuple[int, int], Array] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        end = self.arm.follow_up
        if not end < self.target < np.inf:
            raise InputError(
                f"The data run to {end:g}, so the elicitation time must be later than that. "
                "Choose a later time, or cut the data earlier."
            )
        if not all(start < stop < np.inf for start, stop in pairwise(self._times)):
            raise InputError(
                "The later times must come after the first elicitation time, in rising order."
            )

    @cached_property
    def _times(self) -> list[float]:
        return [self.arm.follow_up, self.target, *(time for time, _ in self.later)]

    @property
    def last_time(self) -> float:
        """Return the latest time at which survival was elicited."""
        return self._times[-1]

    @cached_property
    def _log_population_survival(self) -> Array:
        """Return the log of general-population survival over each interval between times."""
        return np.asarray(np.diff(log_spared(self.background, self._times[0], self._times)))

    @property
    def origin(self) -> float:
        """Return the time on which the elicited survival is conditional, which is usually 0."""
        return self.arm.follow_up if self.conditional else self.given

    @cached_property
    def conflict(self) -> str | None:
        """Return a message if the experts expect more survivors than any model could give.

        That is judged from the trial and the life table. Otherwise return None.
        """
        high, end = float(self.rio.ppf(1 - MOST_BEYOND)), self.arm.follow_up
        reached = 1 if self.conditional else kaplan_meier(self.arm.beyond(self.given)).at(end).upper
        most = float(np.exp(self._log_population_survival[0]) * reached)
        if high > most:
            limit = "the trial and the life table allow" if self.background else "the trial allows"
            basis = (
                "" if self.conditional else ", starting from the trial's upper 95% confidence limit"
            )
            return (
                "The experts expect more survivors than "
                f"{'the life table allows' if self.conditional else limit}. {self._even_with}, "
                f"survival at the elicitation time could be at most {percent(most)}{basis}. The "
                f"experts' 95th percentile is {percent(high)}."
            )
        spans = zip(
            pairwise(self._times[1:]), self.later, self._log_population_survival[1:], strict=True
        )
        for (start, stop), (_, belief), spared in spans:
            high = float(belief.ppf(1 - MOST_BEYOND))
            if high > np.exp(spared):
                return (
                    "The experts expect more survivors than the life table allows between times "
                    f"{start:g} and {stop:g}. Only {percent(np.exp(spared))} of the general "
                    "population survive that interval, whereas the experts' 95th percentile is "
                    f"{percent(high)}."
                )
        return None

    @property
    def _even_with(self) -> str:
        """Return the opening of a message about the highest survival that is possible."""
        events = "only general-population mortality" if self.background else "no more events"
        return f"Even with {events} after the end of follow-up"

    def _log_limits(self, model: Extrapolation, parameters: Array) -> Any:
        """Return the log of each curve's highest possible survival, with no further hazard."""
        times = [self.origin, self.arm.follow_up] if self.origin else [self.arm.follow_up]
        logs = model.log_survival(times, parameters).clip(-1e250)
        if model.is_relative:
            logs += log_spared(self.background, 0, times)
        return logs[:, -1] - (logs[:, 0] if self.origin else 0) + self._log_population_survival[0]

    def limits(self, model: Extrapolation, parameters: Array) -> Array:
        """Return the highest value of the elicited quantity that each row of parameters allows."""
        return np.asarray(np.exp(self._log_limits(model, parameters)))

    def survival_to_origin(self, model: Extrapolation, parameters: Array) -> Array:
        """Return each curve's survival to the time on which the elicited value is conditional."""
        spared = log_spared(self.background, 0, self.origin) if model.is_relative else 0
        return np.asarray(np.exp(model.log_survival([self.origin], parameters)[:, 0] + spared))

    def _calibrated(
        self, model: Extrapolation, parameters: Array, values: Array, log_limits: Array
    ) -> Curves:
        """Calibrate each row of parameters to its row of values, capping any that is too high."""
        limits = np.tile(self._log_population_survival, (len(values), 1))
        limits[:, 0] = log_limits
        room = limits - np.log(np.maximum(values, _LEAST))
        values = np.where(room < 0, np.exp(limits), values)
        multiplier, pieces = opening(model, parameters, self._times[0], self.background), []
        own = own_hazards(model, parameters, self._times)
        for (start, stop), its, due in zip(pairwise(self._times), own, room.T.clip(0), strict=True):
            pieces.append(Piece.through(start, stop, multiplier, its, due))
            multiplier = pieces[-1].closing(its)
        return Curves(
            model=model,
            parameters=parameters,
            background=self.background,
            pieces=tuple(pieces),
            elicited=values[:, 0],
            later=values[:, 1:],
            floored=float(np.mean((room < 0).any(axis=1))),
        )

    @cached_property
    def _medians(self) -> list[float]:
        return [float(belief.ppf(0.5)) for belief in (self.rio, *(b for _, b in self.later))]

    def base_case(self, model: Extrapolation) -> Curves:
        """Return the deterministic base case: the best fit, calibrated to the experts' medians."""
        best, medians = model.point[None], np.array([self._medians])
        return self._calibrated(model, best, medians, self._log_limits(model, best))

    @cached_property
    def _beliefs(self) -> list[Marginal]:
        return [quick_to_sample(each) for each in (self.rio, *(b for _, b in self.later))]

    def values(self, model: Extrapolation, n: int, seed: int) -> Array:
        """Draw the experts' values, a column for each time, or refuse if no model can reach them.

        With one seed, every model gets the same.
        """
        if (n, seed) not in self._drawn:
            (generator,) = _generator(self.arm, n, seed).spawn(1)
            columns = [draw(belief, n, generator) for belief in self._beliefs]
            self._drawn[n, seed] = np.column_stack(columns)
        values = self._drawn[n, seed].copy()
        if not np.all((values >= 0) & (values <= 1)):
            raise InputError(
                "The experts' distribution must lie between 0 and 1. Fit it with bounds=(0, 1)."
            )
        if self.conflict:
            raise ConflictError(
                f"{self.conflict} Neither {model.called} nor any other model can be calibrated to "
                "this distribution."
            )
        return values

    @cached_property
    def _log_range(self) -> float:
        return _log_range(self._beliefs[0].ppf(_RANGE))

    def carried(self, limits: Array) -> float:
        """Return r, the correlation by which the trial's sampling error carries through to T.

        It is the ratio of the 10th-to-90th percentile ranges of log survival: the model's at the
        end of the data, as its rows' `limits` give it, over the experts' at T. It is 0 for survival
        conditional on the former.
        """
        trial = _log_range(quantiles(limits, _RANGE))
        return min(MOST_CARRIED, trial / self._log_range) if self._log_range else 0.0

    def redraw(
        self, model: Extrapolation, parameters: Array, values: Array, generator: np.random.Generator
    ) -> float:
        """Replace, in place, the rows of parameters that do not allow their values of S(T).

        A row stays if no spare draw allows its value either. Return the share that were replaced.
        """
        stuck = np.flatnonzero(values > self.limits(model, parameters))
        if not len(stuck):
            return 0.0
        spare = model.sample(int(np.clip(4 * len(values), *_SPARE_DRAWS)), generator)
        reach = self.limits(model, spare)
        # Few spare rows are of any use, so only those are checked and sorted.
        useful = np.flatnonzero(reach >= values[stuck].min())
        if not len(useful):
            return 0.0
        useful = useful[_is_finite(model, spare[useful], self.last_time)]
        spare, reach = spare[useful], reach[useful]
        able = len(spare) - np.searchsorted(np.sort(reach), values[stuck])
        redrawn = stuck[able > 0]
        parameters[redrawn] = spare[(-reach).argsort()[generator.integers(able[able > 0])]]
        return len(redrawn) / len(values)

    def through(self, model: Extrapolation, parameters: Array, values: Array) -> Curves:
        """Return curves through these rows of values, or refuse if too many must be capped."""
        log_limits = self._log_limits(model, parameters)
        n, capped = len(values), np.sum(values[:, 0] > np.exp(log_limits))
        # Rounded up, or one curve among a few would refuse them all.
        if capped > np.ceil(MOST_CAPPED * n):
            raise ConflictError(self._shortfall_message(model, float(capped / n)))
        return self._calibrated(model, parameters, values, log_limits)

    def draw(self, model: Extrapolation, n: int, seed: int) -> Curves:
        """Sample `n` of a model's curves, each calibrated to a draw of the elicited survival."""
        values, generator = self.values(model, n, seed), _generator(self.arm, n, seed)
        parameters = valid_parameters(model, n, self.last_time, generator)
        limits = self.limits(model, parameters)
        at_end = ranks(model.log_survival(self._times[:1], parameters)[:, 0])
        first = np.sort(values[:, 0])[joined(at_end, self.carried(limits), generator)]
        order = swapped(first, limits, generator)
        values[:, 0] = first[order]
        redrawn = self.redraw(model, parameters, values[:, 0], generator)
        # Where the parameters are all alike, the values are in rising order until now.
        curves = self.through(model, parameters, values).take(generator.permutation(n))
        return replace(curves, swapped=float(np.mean(order != np.arange(n))), redrawn=redrawn)

    def _shortfall_message(self, model: Extrapolation, capped: float) -> str:
        reached = np.exp(self._log_limits(model, model.point[None])[0])
        return (
            f"This model cannot reach the experts' highest values. {self._even_with}, "
            f"{model.called} gives survival of only about {percent(reached)} at the elicitation "
            f"time, whereas the experts' 95th percentile is {percent(float(self.rio.ppf(0.95)))}. "
            f"As a result, {percent(capped)} of its probabilistic samples fall short of their "
            f"elicited value, and no more than {whole_percent(MOST_CAPPED)} are allowed to."
        )


def _log_range(ends: ArrayLike) -> float:
    return float(np.ptp(np.log(np.maximum(ends, _LEAST))))


def drawn_parameters(model: Extrapolation, arm: Arm, until: float, n: int, seed: int) -> Array:
    """Draw `n` rows of parameters that give valid curves `until` a time, repeatably for an arm."""
    return valid_parameters(model, n, until, _generator(arm, n, seed))


def _is_finite(model: Extrapolation, parameters: Array, until: float) -> Any:
    """Return whether each row of parameters has a finite cumulative hazard `until` a time."""
    return model.log_survival([until], parameters)[:, 0] > -1e100


def valid_parameters(
    model: Extrapolation, n: int, until: float, generator: np.random.Generator
) -> Array:
    """Draw n rows of parameters whose hazard is never negative, and is finite `until` a time."""
    found = np.empty((0, len(model.point)))
    for _ in range(_MOST_ROUNDS):
        more = model.sample(max(n, 100), generator)
        found = np.vstack([found, more[_is_finite(model, more, until)]])
        if len(found) >= n:
            return found[:n]
    raise ConflictError(
        "The hazard is negative or unbounded in nearly every probabilistic sample of "
        f"{model.called}, so it cannot be calibrated to the elicited distribution. Choose another "
        "model."
    )


def check_draws(n: int, seed: int) -> None:
    """Refuse a number of curves, or a seed, that cannot be used."""
    if not (isinstance(n, int | np.integer) and 1 <= n <= MAX_VALUES // 100):
        raise InputError(f"The number of curves must be from 1 to {MAX_VALUES // 100:,}.")
    if not (isinstance(seed, int | np.integer) and seed >= 0):
        raise InputError("The seed must be a whole number, zero or more.")


def _generator(arm: Arm, n: int, seed: int) -> np.random.Generator:
    check_draws(n, seed)
    # The arm's pattern of events joins the seed, or two arms' curves would rise and fall together.
    return np.random.default_rng([seed, arm.checksum])
