"""How far a decision maker depends on particular seeds or experts, and how it does on new seeds."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from elicitation_core.arrays import Array
from elicitation_core.errors import InputError
from elicitation_core.scoring.classical import Score, Weights, as_score, every_seed, merits
from elicitation_core.scoring.engine import Engine, Included, Merit
from elicitation_core.scoring.study import Study

MAX_SETS, SPLITS_PER_SIZE = 20_000, 200
_SETS_AT_ONCE = 256
# It is told the share of the work that is done.
OnProgress = Callable[[float], object]


class Split(NamedTuple):
    """Mean combined scores on the seeds held back, and the share of splits that weighting won."""

    training: int
    splits: int
    weighted: float
    equal: float
    wins: float


def _subsets(size: int, most: int, what: str) -> list[tuple[int, ...]]:
    if not 0 < most < size:
        raise InputError(f"Leave out at least one of the {size} {what}, and keep at least one.")
    if sum(math.comb(size, k) for k in range(1, most + 1)) > MAX_SETS:
        raise InputError(
            f"That makes more than {MAX_SETS:,} sets. Leave out fewer {what} at a time."
        )
    return [left for k in range(1, most + 1) for left in combinations(range(size), k)]


def _mask(size: int, left_out: Sequence[Sequence[int]]) -> Included:
    mask = np.ones((len(left_out), size), dtype=bool)
    for row, left in zip(mask, left_out, strict=True):
        row[list(left)] = False
    return mask


def _trained(engine: Engine, mask: Included, weights: Weights, cut_off: float | None) -> Array:
    """The quantiles for every seed, of the pool that is weighted on each set of them."""
    return engine.pooled(merits(engine, mask, weights, cut_off)[0], weights == "item", engine.seeds)


def _scored(
    engine: Engine, training: Included, test: Included, weights: Weights, cut_off: float | None
) -> Iterator[Merit]:
    for first in range(0, len(training), _SETS_AT_ONCE):
        rows = slice(first, first + _SETS_AT_ONCE)
        yield engine.score(_trained(engine, training[rows], weights, cut_off), test[rows])


def without_seeds(
    engine: Engine,
    weights: Weights,
    cut_off: float | None,
    most: int = 1,
    progress: OnProgress = float,
) -> dict[tuple[str, ...], Score]:
    """The decision maker's scores with each set of up to `most` seeds left out."""
    ids = [engine.study.items[i].id for i in engine.seeds]
    subsets = _subsets(len(ids), most, "seeds")
    mask, scores = _mask(len(ids), subsets), list[Score]()
    for merit in _scored(engine, mask, mask, weights, cut_off):
        scores += [as_score(merit, row) for row in range(len(merit.accuracy))]
        progress(len(scores) / len(subsets))
    return {tuple(ids[i] for i in left): score for left, score in zip(subsets, scores, strict=True)}


def without_experts(
    study: Study,
    weights: Weights,
    cut_off: float | None,
    *,
    most: int = 1,
    overshoot: float = 0.1,
    power: float = 1,
    progress: OnProgress = float,
) -> dict[tuple[str, ...], Score]:
    """Score the pool with each set of up to `most` experts left out. Items' ranges change too."""
    targets = [item.id for item in study.items if item.realisation is None]
    seeds, subsets, found = (
        study.without(items=targets),
        _subsets(len(study.experts), most, "experts"),
        {},
    )
    for done, left in enumerate(subsets, 1):
        names = tuple(study.experts[e] for e in left)
        rest = (
            weights
            if isinstance(weights, str)
            else {k: w for k, w in weights.items() if k not in names}
        )
        engine = Engine(seeds.without(experts=names), overshoot, power)
        mask = every_seed(engine)
        if isinstance(rest, str) or any(rest.values()):
            found[names] = as_score(engine.score(_trained(engine, mask, rest, cut_off), mask), 0)
        progress(done / len(subsets))
    return found


def left_out_quantiles(engine: Engine, weights: Weights, cut_off: float | None) -> Array:
    """Each seed's pooled quantiles, from weights that were earned on all the others."""
    size = len(engine.seeds)
    mask = _mask(size, _subsets(size, 1, "seeds"))
    return np.asarray(_trained(engine, mask, weights, cut_off)[range(size), range(size)])


def leave_one_out(engine: Engine, weights: Weights, cut_off: float | None) -> Score:
    quantiles = left_out_quantiles(engine, weights, cut_off)
    return as_score(engine.score(quantiles[None], every_seed(engine)), 0)


def over_splits(
    engine: Engine, weights: Weights, cut_off: float | None, progress: OnProgress = float
) -> list[Split]:
    """Weights from some seeds, tested on the rest against equal weights, for each number of seeds.

    Where there are too many splits of a size to try them all, a seeded sample is taken.
    """
    size, generator, found = len(engine.seeds), np.random.default_rng(1), []
    _subsets(size, 1, "seeds")
    for held in range(size - 1, 0, -1):
        if math.comb(size, held) <= SPLITS_PER_SIZE:
            training = _mask(size, list(combinations(range(size), held)))
        else:
            training = generator.permuted(
                np.tile(np.arange(size) >= held, (SPLITS_PER_SIZE, 1)), axis=1
            )
        weighted, equal = (
            np.concatenate(
                [merit.combined for merit in _scored(engine, training, ~training, w, cut_off)]
            )
            for w in (weights, "equal")
        )
        wins = float(np.mean(weighted > equal))
        found.append(
            Split(size - held, len(training), float(weighted.mean()), float(equal.mean()), wins)
        )
        progress((size - held) / (size - 1))
    return found
