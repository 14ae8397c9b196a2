"""Whole survival curves that follow the trial, and then pass through RIO's S(T).

The experts saw the trial, so their S(T) is already a posterior (TSD 26, section 3.6). Here it is
left exactly as it is, and only the hazard between the end of the data and T gives way.
"""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import ArrayLike
from scipy import special

from elicitation_core.arrays import Array
from elicitation_core.distributions.sampling import Marginal, levels
from elicitation_core.errors import InputError
from elicitation_core.numbers import percent
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.evidence import TimeUnit, in_years
from elicitation_core.survival.kaplan_meier import kaplan_meier
from elicitation_core.survival.lifetimes import LIFETIMES
from elicitation_core.survival.models import SurvivalModel, fit_survival_models
from elicitation_core.survival.population import Cohort, LifeTable

MAX_REDRAWS = 20
MOST_REDRAWN, MOST_FLOORED = 0.05, 0.01
MAX_VALUES = 50_000_000
# Curves are made this many values at a time, so that the work stays in the processor's cache.
_BLOCK = 50_000
_NODES = 36


class ConflictError(InputError):
    """Too many of a model's curves cannot reach RIO's values."""


@dataclass(frozen=True, eq=False)
class Background:
    """General-population mortality, with time in a trial's own unit.

    Attributes:
        table: A life table, from `read_life_table`.
        cohort: The patients' ages and sexes at time zero.
        unit: "days", "weeks", "months" or "years".
    """

    table: LifeTable
    cohort: Cohort
    unit: TimeUnit

    def __post_init__(self) -> None:
        in_years(self.unit)

    @property
    def _years(self) -> float:
        return in_years(self.unit)

    def log_survival(self, time: ArrayLike) -> Any:
        return self.cohort.log_survival(self.table, self._years * np.asarray(time))

    def hazard(self, time: ArrayLike) -> Any:
        return self._years * self.cohort.hazard(self.table, self._years * np.asarray(time))


@dataclass(frozen=True, eq=False, kw_only=True)
class Curves:
    """Drawn curves, which can be read at any times.

    `factor` is each one's k, and `elicited` its value of the quantity that RIO judged. `redrawn` is
    the share that needed new parameters, and `floored` the share that ended at k = 0 even so.
    `turns` holds each time after which there is another k, and that k.
    """

    model: SurvivalModel
    parameters: Array
    end: float
    log_background: Callable[[ArrayLike], Any]
    factor: Array
    elicited: Array
    redrawn: float
    floored: float
    turns: tuple[tuple[float, Array], ...]

    def at(self, times: ArrayLike) -> Array:
        t = np.asarray(times, dtype=float)
        if (
            t.ndim != 1
            or not len(t)
            or not (np.all(np.diff(t) > 0) and 0 <= t[0] <= t[-1] < np.inf)
        ):
            raise InputError("The times must be a list of numbers that rise, from zero or later.")
        if len(t) * len(self.factor) > MAX_VALUES:
            raise InputError(f"Curves times cycles can be at most {MAX_VALUES:,}.")
        pieces = [(self.end, self.factor), *self.turns]
        starts = np.array([start for start, _ in pieces])
        edges = [*np.searchsorted(t, starts, side="right"), len(t)]
        background = self.log_background(t[edges[0] :]) - self.log_background(self.end)
        anchors = self.model.log_survival(starts, self.parameters)
        found, rows = np.empty((len(anchors), len(t))), max(1, _BLOCK // len(t))
        log_survival = _evaluator(self.model, t)
        for first in range(0, len(found), rows):
            block = slice(first, first + rows)
            # Rounding must not let a curve rise.
            logs = np.minimum.accumulate(log_survival(self.parameters[block]), axis=1).clip(max=0)
            anchor = anchors[block].clip(-1e250)
            level = np.minimum(anchor[:, :1], logs[:, : edges[0]].min(1, keepdims=True, initial=0))
            for i, (_, factor) in enumerate(pieces):
                piece, k = slice(edges[i], edges[i + 1]), factor[block, None]
                logs[:, piece] = level + k * (logs[:, piece] - anchor[:, i, None]).clip(-1e250, 0)
                if pieces[i + 1 :]:
                    ahead = level + k * np.diff(anchor[:, i : i + 2]).clip(max=0)
                    level = np.minimum(ahead, logs[:, piece].min(1, keepdims=True, initial=0))
            logs[:, edges[0] :] += background
            np.exp(logs, out=found[block])
        return found


def _evaluator(model: SurvivalModel, t: Array) -> Callable[[Array], Any]:
    """log S(t) for rows of parameters.

    Over many times, a model that is slow to compute is read off a Chebyshev series in log time.
    A curve whose series has not converged to 1e-10 is computed directly.
    """
    if not model.lifetime.interpolate or len(t) < 3 * _NODES:
        return lambda parameters: model.log_survival(t, parameters)
    logs, nodes = np.log(np.maximum(t, t[t > 0][0])), chebyshev.chebpts1(_NODES)
    middle, half = (logs[-1] + logs[0]) / 2, (logs[-1] - logs[0]) / 2
    to_series = np.linalg.inv(chebyshev.chebvander(nodes, _NODES - 1)).T
    to_times = chebyshev.chebvander((logs - middle) / half, _NODES - 1).T * (t > 0)

    def evaluate(parameters: Array) -> Any:
        with np.errstate(invalid="ignore"):
            series = model.log_survival(np.exp(middle + half * nodes), parameters) @ to_series
            found = series @ to_times
        rough = ~(np.abs(series[:, -3:]).max(axis=1) < 1e-10)
        found[rough] = model.log_survival(t, parameters[rough])
        return found

    return evaluate


@dataclass(frozen=True, eq=False, kw_only=True)
class SurvivalDraws(Curves):
    """Drawn curves. `survival` has a row for each, and a column for each of the `times`."""

    times: Array
    survival: Array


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

    Each curve is a draw of the model until the data end. After that its hazard is
    h(t) = background(t) + k × model(t), with the k >= 0 that passes through a draw from `rio`.
    This construction is the project's own; TSD 26, section 6.3, leaves the question open.

    Args:
        arm: The trial's data.
        rio: The experts' distribution for survival to `target`, between 0 and 1.
        target: The time T, after the end of the data.
        times: The rising times at which the curves are wanted.
        model: A name from `fit_survival_models`.
        n, seed: The number of curves, and what makes them repeatable.
        background: General-population mortality, if any.
        conditional: Whether `rio` is for survival among those alive at the end of the data.
        later: Pairs of a further time, and survival to it among those alive at the time before.

    Returns:
        `survival`, an array of n × len(times), and each curve's k as `factor`. `redrawn` is the
        share of curves that needed new parameters, and `floored` the share left at k = 0.

    Raises:
        InputError: If too many curves cannot reach the experts' values.

    >>> from elicitation_core import Judgement, fit
    >>> rio = fit(Judgement([0.05, 0.1, 0.15], [0.25, 0.5, 0.75], 0, 1), "beta")
    >>> draws = survival_draws(Arm(range(1, 201), [1] * 200).cut(60), rio, 250, [0, 60, 250])
    >>> np.median(draws.survival, axis=0).round(1).tolist()
    [1.0, 0.7, 0.1]
    """
    models = fit_survival_models(arm)
    if model not in models:
        why = models.failures.get(model, f"Choose from {', '.join(LIFETIMES)}.")
        raise InputError(f"There is no fitted model “{model}”. {why}")
    curves = draw_curves(
        models[model],
        arm,
        rio,
        target=target,
        n=n,
        seed=seed,
        background=background,
        conditional=conditional,
        later=later,
    )
    return SurvivalDraws(**vars(curves), times=np.array(times, float), survival=curves.at(times))


def draw_curves(
    model: SurvivalModel,
    arm: Arm,
    rio: Marginal,
    *,
    target: float,
    n: int,
    seed: int,
    background: Background | None,
    conditional: bool,
    later: Sequence[tuple[float, Marginal]],
    given: float = 0,
) -> Curves:
    """Draw curves from a model that is already fitted. See `survival_draws`.

    With `given`, a time before the data end, `rio` is for survival among those who pass it.
    """
    end = arm.follow_up
    if not end < target < np.inf:
        raise InputError(f"The data run to {end:g}, so T must be later than that. Cut them first.")
    generator = _generator(arm, n, seed)
    log_background = background.log_survival if background else np.zeros_like
    allowed = float(log_background(target) - log_background(end))

    def draw(size: int) -> tuple[Array, Array, Array]:
        """Parameters, log S at the end of the data, and its fall from there to T."""
        parameters = model.draws(generator.standard_normal((size, len(model.point))))
        at_given, at_end, at_target = model.log_survival([given, end, target], parameters).T
        with np.errstate(invalid="ignore"):
            return parameters, at_end - at_given, at_target - at_end

    parameters, at_end, fall = draw(n)
    joined = _joined(at_end, fall if conditional else at_end + fall, generator)
    elicited = np.asarray(rio.ppf(joined), dtype=float)
    if not np.all((elicited >= 0) & (elicited <= 1)):
        raise InputError(
            "The experts' distribution must lie between 0 and 1. Fit it with bounds=(0, 1)."
        )
    wanted = np.log(np.maximum(elicited, 1e-300))

    def factors() -> Array:
        with np.errstate(all="ignore"):
            k = (wanted - (0 if conditional else at_end) - allowed) / fall
        return np.where(np.isfinite(k) & np.isfinite(fall) & (fall < 0), k, -1)

    redrawn = float(np.mean(factors() < 0))
    # Most failures may be of draws whose hazard has died away, which no k can scale.
    spent = bool(2 * np.mean(~(np.isfinite(fall) & (fall < 0))) > redrawn)
    for _ in range(MAX_REDRAWS):
        if not (stuck := factors() < 0).any():
            break
        parameters[stuck], at_end[stuck], fall[stuck] = draw(int(stuck.sum()))
    stuck = factors() < 0
    if redrawn > MOST_REDRAWN or stuck.mean() > MOST_FLOORED:
        cause = _cause(
            model, arm, rio, allowed=allowed, conditional=conditional, given=given, spent=spent
        )
        raise ConflictError(f"{cause} {_shortfall(model, redrawn, float(stuck.mean()))}")
    elicited[stuck] = np.exp(allowed + (0 if conditional else at_end[stuck]))
    turns, start = [], target
    for time, belief in later:
        if not start < time < np.inf:
            raise InputError("The later times must come after T, in rising order.")
        drop = np.diff(model.log_survival([start, time], parameters).clip(-1e250))[:, 0]
        usual = float(log_background(time) - log_background(start))
        judged = np.log(np.maximum(belief.ppf(levels(n, generator)), 1e-300))
        reachable = (drop < -1e-200) & (judged <= usual)
        if (missed := 1 - float(reachable.mean())) > MOST_FLOORED:
            cause = (
                "The experts expect more survivors than the life table allows"
                if 2 * np.mean(judged > usual) > missed
                else "This model has no hazard left"
            )
            raise ConflictError(
                f"{cause} from {start:g} to {time:g}. So {percent(missed)} of the {model.label} "
                "model's curves cannot reach their value."
            )
        turns.append((start, np.where(reachable, (judged - usual) / drop.clip(max=-1e-200), 0)))
        start, stuck = time, stuck | ~reachable
    return Curves(
        model=model,
        parameters=parameters,
        end=end,
        log_background=log_background,
        factor=factors().clip(0),
        elicited=elicited,
        redrawn=redrawn,
        floored=float(stuck.mean()),
        turns=tuple(turns),
    )


def unbent_curves(
    model: SurvivalModel,
    arm: Arm,
    *,
    target: float,
    n: int,
    seed: int,
    background: Background | None,
) -> Curves:
    """Draw a fitted model's own curves, with k = 1. `target` is a time within the data."""
    parameters = model.draws(_generator(arm, n, seed).standard_normal((n, len(model.point))))
    return Curves(
        model=model,
        parameters=parameters,
        end=arm.follow_up,
        log_background=background.log_survival if background else np.zeros_like,
        factor=np.ones(n),
        elicited=np.exp(model.log_survival(target, parameters)),
        redrawn=0,
        floored=0,
        turns=(),
    )


def _generator(arm: Arm, n: int, seed: int) -> np.random.Generator:
    if not 1 <= n <= MAX_VALUES // 100:
        raise InputError(f"The number of curves must be from 1 to {MAX_VALUES // 100:,}.")
    # The arm's pattern of events joins the seed, or two arms' curves would rise and fall together.
    pattern = arm.event[np.lexsort((arm.event, arm.time))].tobytes()
    return np.random.default_rng([seed, zlib.crc32(pattern)])


def _joined(first: Array, second: Array, generator: np.random.Generator) -> Array:
    """Levels for the second variable, with the rank correlation that it has with the first.

    One falls in each of n equal strata, so the sample follows RIO as closely as n draws can.
    """
    from scipy.stats import rankdata  # Slow to import.

    n = len(first)
    ranks = [rankdata(np.nan_to_num(x, nan=-np.inf), "ordinal") for x in (first, second)]
    spearman = float(np.corrcoef(np.array(ranks, dtype=float))[0, 1]) if n > 2 else 0.0
    r = min(1, max(-1, 2 * np.sin(np.pi * spearman / 6)))
    score = r * special.ndtri((ranks[0] - 0.5) / n) + np.sqrt(1 - r * r) * generator.normal(size=n)
    return np.asarray((rankdata(score, "ordinal") - generator.uniform(1e-6, 1, n)) / n)


def _cause(
    model: SurvivalModel,
    arm: Arm,
    rio: Marginal,
    *,
    allowed: float,
    conditional: bool,
    given: float,
    spent: bool,
) -> str:
    """Say whether the experts conflict with the evidence, or only this model cannot reach them."""
    end, high = arm.follow_up, float(rio.ppf(1 - MOST_REDRAWN))
    even = "with only general-population mortality" if allowed else "with no more events"
    theirs = f"and the experts' 95th percentile is {percent(high)}."
    most = np.exp(allowed) * (1 if conditional else kaplan_meier(arm.beyond(given)).at(end).upper)
    if high > most:
        limit = "the trial and the life table allow" if allowed else "the trial allows"
        start = "" if conditional else " from the trial's upper 95% limit"
        return (
            f"The experts expect more survivors than "
            f"{'the life table allows' if conditional else limit}. Even {even} after the data "
            f"end, {percent(most)} would be left at T{start}, {theirs}"
        )
    if spent:
        return "This model cannot reach the experts' values: its hazard vanishes or is unbounded."
    at_end = 0 if conditional else float(model.log_survival(end) - model.log_survival(given))
    reached = np.exp(allowed + at_end)
    return (
        f"This model cannot reach the experts' highest values. Even {even} after the data end, "
        f"it leaves about {percent(reached)} at T, {theirs}"
    )


def _shortfall(model: SurvivalModel, redrawn: float, floored: float) -> str:
    if redrawn > MOST_REDRAWN:
        return (
            f"With the {model.label} model, {percent(redrawn)} of their values would need another "
            f"curve, and at most {MOST_REDRAWN:.0%} may be given one."
        )
    return (
        f"Of their values, {percent(floored)} could not be reached by any curve of the "
        f"{model.label} model, and at most {MOST_FLOORED:.0%} may be left so."
    )
