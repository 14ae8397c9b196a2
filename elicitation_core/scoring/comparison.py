"""Comparison of experts' and aggregations' scores, as in the Williams and Hemming papers."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
from scipy import special

from elicitation_core.arrays import Array
from elicitation_core.errors import InputError
from elicitation_core.scoring import idea
from elicitation_core.scoring.classical import STANDARD, Score, as_score, every_seed
from elicitation_core.scoring.engine import Engine, piecewise_linear_quantiles
from elicitation_core.scoring.study import Study
from elicitation_core.scoring.validation import left_out_quantiles

LABELS = {
    "equal": "Equal weights",
    "log_pool": "Log pool",
    "quantile_mean": "Quantile aggregation",
    "global": "Global weights",
    "global_optimised": "Global weights, optimised",
    "item": "Item weights",
    "item_optimised": "Item weights, optimised",
}


@dataclass(frozen=True)
class Measures:
    """Every score of one expert or aggregation.

    Calibration and informativeness are for the interval between the outermost quantiles.
    """

    classical: Score
    calibration: float
    informativeness: float
    alre: float
    logarithmic: float
    quadratic: float
    squared_error: float


@dataclass(frozen=True, eq=False)
class Comparison:
    """The scores of a study's experts and aggregations.

    `correlations`, of the medians' errors, has the experts first and then the aggregations.
    `quantiles` has the values on which each aggregation was scored, with a row for each seed.
    `best_accuracy` is the highest statistical accuracy that these seeds allow.
    """

    experts: dict[str, Measures]
    aggregations: dict[str, Measures]
    correlations: Array
    quantiles: dict[str, Array]
    best_accuracy: float


def compare(
    study: Study,
    others: Mapping[str, Array] | None = None,
    overshoot: float = 0.1,
    power: float = 1,
) -> Comparison:
    """Score every expert, and every way of aggregating them, on a study's seeds.

    The measures are the Classical Model's, IDEA's (Hemming and others, 2018) and three proper
    scores; docs/methods.md defines them. Performance weights leave out the seed being scored.

    Args:
        study: It needs at least two seeds and two levels.
        others: {label: a row of quantiles for each item}, to be scored too, such as RIO's.
        overshoot, power: As for `classical_model`.

    Returns:
        The measures of the `experts` and the `aggregations`, by name, and the `correlations` of
        their medians' errors.
    """
    engine = Engine(study, overshoot, power)
    return _scored(engine, _aggregated(engine), others or {})


def compare_groups(
    study: Study, groups: Mapping[str, Collection[str]], overshoot: float = 0.1, power: float = 1
) -> dict[str, dict[str, Measures]]:
    """Score every way of aggregating within each group of experts (Hemming and others).

    A group is aggregated from its own answers alone. It is then scored on the whole study's
    ranges, so that information, width and ALRE can be compared between groups.

    Args:
        study, overshoot, power: As for `compare`.
        groups: {group: the names of its experts}.

    Returns:
        {group: {aggregation: its measures}}, with the aggregations named as in `compare`.
    """
    whole, found = Engine(study, overshoot, power), {}
    for group, members in groups.items():
        if unknown := set(members) - set(study.experts):
            raise InputError(f"The study has no expert “{min(unknown)}”. Check group “{group}”.")
        if not set(members) & set(study.scored_experts):
            raise InputError(f"Nobody in group “{group}” answered a seed. Leave the group out.")
        apart = Engine(study.without(set(study.experts) - set(members)), overshoot, power)
        found[group] = _scored(whole, _aggregated(apart), {}).aggregations
    return found


def _aggregated(engine: Engine) -> dict[str, Array]:
    """Return each aggregation's quantiles for the seeds, on the items' own scales."""
    study, seeds, pools = engine.study, engine.seeds, {}
    every_seed(engine)
    if len(seeds) < 2 or len(study.levels) < 2:
        raise InputError("A comparison needs at least two seeds with true values, and two levels.")
    for name, (kind, optimise) in STANDARD.items():
        pools[name] = left_out_quantiles(engine, kind, None if optimise else 0)
    pools["log_pool"] = np.array([_log_pool(engine, item) for item in seeds])
    given = np.where(engine.answered[..., None], study.quantiles, np.nan)
    pools["quantile_mean"] = engine.scaled(idea.mean(np.moveaxis(given, 0, -1)))[seeds]
    return {label: pools[name] for name, label in LABELS.items()}


def _scored(engine: Engine, pools: Mapping[str, Array], others: Mapping[str, Array]) -> Comparison:
    """Score the experts, the pools and any other quantiles by every measure."""
    study, seeds, mask, named = engine.study, engine.seeds, every_seed(engine), dict(pools)
    stated = engine.values[:, seeds]
    given = np.where(engine.answered[..., None], study.quantiles, np.nan)
    low, width = engine.low[seeds, None], (engine.high - engine.low)[seeds, None]
    edge = 1e-3 * width * np.arange(1, len(study.levels) + 1)
    # IDEA's measures take the values as given, never their logarithms.
    pooled = np.array(list(pools.values()))
    pooled[:, engine.is_log[seeds]] = np.exp(pooled[:, engine.is_log[seeds]])
    plain = np.array([*given[:, seeds], *pooled, *(q[seeds] for q in others.values())])
    for label, quantiles in others.items():
        # Information is defined only inside the experts' range.
        named[label] = engine.scaled(quantiles)[seeds].clip(low + edge, low + width - edge[:, ::-1])

    rows = np.concatenate([stated, list(named.values())])
    merit = engine.score(rows, np.repeat(mask, len(rows), axis=0))
    # On each item's range taken as 0 to 1, so that items in different units can be averaged.
    unit, truths = (rows - low) / width, (engine.truths[seeds] - low[:, 0]) / width[:, 0]
    medians, best = (
        np.apply_along_axis(lambda q: np.interp(0.5, study.levels, q), -1, values)
        for values in (unit, plain)
    )
    experts, lowest, highest = slice(len(study.experts)), plain[..., 0], plain[..., -1]
    pool_range = np.fmax.reduce(highest[experts]) - np.fmin.reduce(lowest[experts])
    realised = np.array([study.items[i].realisation for i in seeds], dtype=float)
    columns = (
        idea.calibration(lowest, highest, realised),
        idea.informativeness(lowest, highest, pool_range),
        idea.alre(best, realised, best[experts]),
        *map(idea.mean, (*proper_scores(unit, engine.levels, truths), (medians - truths) ** 2)),
    )
    measures = [
        Measures(as_score(merit, i), *(float(c[i]) for c in columns)) for i in range(len(rows))
    ]
    return Comparison(
        dict(zip(study.experts, measures[experts], strict=True)),
        dict(zip(named, measures[experts.stop :], strict=True)),
        _correlations(medians - truths),
        dict(zip(named, plain[experts.stop :], strict=True)),
        engine.best_accuracy(mask),
    )


def _correlations(errors: Array) -> Array:
    """Return the correlation of each pair of rows, over the three or more seeds that both have."""
    import pandas as pd  # Slow to import.

    return pd.DataFrame(errors.T).corr(min_periods=3).to_numpy()


def _log_pool(engine: Engine, item: int) -> Array:
    """Return one item's logarithmic pool, which like its members is flat between knots."""
    knots, heights = (part[item] for part in engine.cdfs)
    if not engine.answered[:, item].any():
        return np.full(len(engine.levels), np.nan)
    masses = np.exp(np.log(np.diff(heights[engine.answered[:, item]]).clip(1e-300)).mean(axis=0))
    cdf = np.append(0, np.cumsum(masses) / masses.sum())
    return np.asarray(piecewise_linear_quantiles(knots[None], cdf[None, None], engine.levels)[0, 0])


def proper_scores(quantiles: Array, levels: Array, truths: Array) -> tuple[Array, Array]:
    """Return the logarithmic score, −ln f(x), and the quadratic score, 2f(x) − ∫f².

    f is the normal that is nearest the quantiles, in least squares on their normal scores.
    """
    scores = special.ndtri(levels)
    centred = scores - scores.mean()
    sd = quantiles @ centred / (centred @ centred)
    mean = quantiles.mean(axis=-1) - sd * scores.mean()
    logarithmic = ((truths - mean) / sd) ** 2 / 2 + np.log(sd * np.sqrt(2 * np.pi))
    return logarithmic, 2 * np.exp(-logarithmic) - 1 / (2 * np.sqrt(np.pi) * sd)
