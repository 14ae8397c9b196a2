"""A set of curves' survival on a grid of times: capped, waned, or for an indirect comparator."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

import numpy as np

from elicitation_core.arrays import Array
from elicitation_core.errors import InputError
from elicitation_core.survival.background import log_spared
from elicitation_core.survival.fitted import AnalysisKind
from elicitation_core.survival.indirect import scaled_survival
from elicitation_core.survival.means import TimeGrid, interpolated
from elicitation_core.survival.waning import waned
from shelf_workshop.workshop.queries.curve_rows import CurveRows
from shelf_workshop.workshop.queries.curve_set import ExportedCurve, IndirectCurve

# The cache holds about this many curves in all.
_ROWS_KEPT = 40_000
Found = TypeVar("Found")


def or_refusal(compute: Callable[..., Found], *arguments: object) -> Found | str:
    """Return what a function computes from sampled curves, or the reason why there are none."""
    try:
        return compute(*arguments)
    except InputError as error:
        return str(error)


class SurvivalRows:
    """Evaluates the sampled curves at the times of a grid, which are in years.

    In every result, row 0 is the deterministic curve and the others are the draws. With
    `means_only`, the draws are computed at fewer times, which is enough for their areas.
    """

    def __init__(self, rows: CurveRows, means_only: bool = False) -> None:
        self.rows, self.among, self.means_only = rows, rows.among, means_only
        self.uncapped = lru_cache(_ROWS_KEPT // rows.n + 4)(self._uncapped)

    def _uncapped(
        self, curve: ExportedCurve, model: str, kind: AnalysisKind, grid: TimeGrid
    ) -> Array:
        drawn, times = self.rows.of(curve, model, kind), grid.times / curve.years
        target = self.rows.targets.get(curve.key)
        best = target.base_case(drawn.model) if target else curve.analysis.base_case(model, kind)
        centre = best.at(times)
        draws = interpolated(drawn.at, times, centre[0]) if self.means_only else drawn.at(times)
        return np.vstack([centre, draws])

    def capped(self, curve: ExportedCurve, model: str, kind: AnalysisKind, grid: TimeGrid) -> Array:
        """Return a model's survival, capped at the same patients' base-case overall survival."""
        own: Array = self.uncapped(curve, model, kind, grid)
        if pair := self.among.pair_of(curve):
            return np.minimum(own, self.uncapped(pair.whole, pair.whole.usual, kind, grid))
        return own

    def waned(self, curve: ExportedCurve, kind: AnalysisKind, grid: TimeGrid) -> Array:
        """Return base-case survival with any waning, capped at overall survival, which may wane."""
        own: Array = self.uncapped(curve, curve.usual, kind, grid)
        for treated, comparator, start, stop in self.among.wanings:
            if treated is curve:
                other = self.uncapped(comparator, comparator.usual, kind, grid)
                own = waned(grid.times, own, other, start, stop)
        pair = self.among.pair_of(curve)
        return np.minimum(own, self.waned(pair.whole, kind, grid)) if pair else own

    def indirect(self, indirect: IndirectCurve, kind: AnalysisKind, grid: TimeGrid) -> Array:
        """Return an indirect comparator's survival, capped at any overall survival of its own."""
        reference = indirect.reference
        ratios = np.append(indirect.ratio.estimate, self.rows.ratios(indirect))
        spared = log_spared(reference.analysis.background, 0, grid.times / reference.years)
        survival = self.capped(reference, reference.usual, kind, grid)
        own = scaled_survival(survival, ratios, np.exp(spared))
        pair = self.among.pair_of(reference)
        for other in self.among.indirect:
            if pair and (other.id, other.reference) == (indirect.id, pair.whole):
                return np.minimum(own, self.indirect(other, kind, grid))
        return own
