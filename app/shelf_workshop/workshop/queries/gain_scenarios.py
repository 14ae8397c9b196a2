"""The gain of one comparison with each model, with waning, and with the experts' own pools."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from elicitation_core.arrays import Array
from elicitation_core.distributions.forms import Distribution
from elicitation_core.distributions.pools import TabulatedPools
from elicitation_core.errors import InputError
from elicitation_core.survival.fitted import AnalysisKind
from elicitation_core.survival.means import TimeGrid
from shelf_workshop.workshop.meeting.gains import GainScenario, LifeYears
from shelf_workshop.workshop.meeting.influence import FEWEST_TO_LEAVE_OUT
from shelf_workshop.workshop.queries.curve_set import CurvePair, ExportedCurve
from shelf_workshop.workshop.queries.survival_rows import SurvivalRows, or_refusal

# By a curve's quantity, and then by the quantity for each time judged on it: the experts' own
# distributions, by id.
Panels = Mapping[str, Mapping[str, Mapping[str, Distribution]]]


class PooledRows:
    """The curves calibrated to the experts' equal-weight pools in place of the results."""

    def __init__(self, rows: SurvivalRows, panels: Panels) -> None:
        self._rows, self.panels = rows.rows, panels
        self._without: dict[str, SurvivalRows] = {}

    @cached_property
    def _tables(self) -> dict[str, TabulatedPools]:
        panels = {q: panel for times in self.panels.values() for q, panel in times.items()}
        return {quantity: TabulatedPools(panel) for quantity, panel in panels.items() if panel}

    def without(self, expert: str) -> SurvivalRows:
        """Return the curves for the pools of everyone but this expert, or of everyone for ""."""
        if expert not in self._without:
            targets = {}
            for curve in self._rows.among.curves:
                times, target = self.panels[curve.quantity.id], curve.analysis.calibration
                if target and all(panel.keys() - {expert} for panel in times.values()):
                    first, *others = (self._tables[quantity].pool(expert) for quantity in times)
                    later = zip((time for time, _ in target.later), others, strict=True)
                    targets[curve.key] = replace(target, rio=first, later=tuple(later))
            rows = replace(self._rows, targets=targets)
            self._without[expert] = SurvivalRows(rows, means_only=True)
        return self._without[expert]


@dataclass(frozen=True)
class Scenarios:
    """One comparison's scenarios. Most use the `few` draws, and are corrected by the `many`."""

    pair: CurvePair
    grid: TimeGrid
    many: SurvivalRows
    few: SurvivalRows

    @property
    def _arms(self) -> tuple[ExportedCurve, ExportedCurve]:
        return self.pair.comparator, self.pair.intervention

    @property
    def _base_models(self) -> list[str]:
        return [arm.usual for arm in self._arms]

    def _life_years(self, comparator: Array, intervention: Array) -> LifeYears:
        discount = self.pair.intervention.analysis.discount
        return LifeYears.of(*self.grid.means(intervention - comparator, discount))

    def _gain(self, rows: SurvivalRows, models: list[str], kind: AnalysisKind) -> LifeYears:
        arms = zip(self._arms, models, strict=True)
        return self._life_years(*(rows.capped(arm, model, kind, self.grid) for arm, model in arms))

    def _corrected(
        self, cases: list[tuple[SurvivalRows, list[str]]], kind: AnalysisKind
    ) -> list[LifeYears | str]:
        """Return the gain for each set of rows and models, less the error of so few draws.

        They share their random numbers with the base case, whose error can be measured.
        """
        found = [or_refusal(self._gain, rows, models, kind) for rows, models in cases]
        with suppress(InputError):
            rough, precise = (self._gain(r, self._base_models, kind) for r in (self.few, self.many))
            return [g if isinstance(g, str) else g.corrected(rough, precise) for g in found]
        return found

    def of_models(self, kind: AnalysisKind) -> Iterator[GainScenario]:
        """Yield the gain with each model, against the other arm's base case if that lacks it."""
        names = dict.fromkeys([*self.pair.intervention.models, *self.pair.comparator.models])
        choices = [[n if n in arm.models else arm.usual for arm in self._arms] for n in names]
        gains = self._corrected([(self.few, models) for models in choices], kind)
        caps = list(map(self._fitted_cap, self._arms))
        for models, gain in zip(choices, gains, strict=True):
            comparator, intervention = np.minimum(list(map(self._fitted, self._arms, models)), caps)
            discount = self.pair.intervention.analysis.discount
            fitted = self.grid.means(intervention - comparator, discount)
            yield GainScenario(
                kind="models", analysis=kind, models=models, gain=gain, fitted=fitted
            )

    def _fitted(self, curve: ExportedCurve, model: str) -> Array:
        best = curve.analysis.base_case(model, "fitted")
        return np.asarray(best.at(self.grid.times / curve.years)[0])

    def _fitted_cap(self, curve: ExportedCurve) -> Array:
        """Return the fitted overall survival that a curve may not exceed, or else ones."""
        if (pair := self.few.among.pair_of(curve)) is None:
            return np.ones(len(self.grid.times))
        return np.minimum(self._fitted(pair.whole, pair.whole.usual), self._fitted_cap(pair.whole))

    def of_waning(self, kind: AnalysisKind) -> Iterator[GainScenario]:
        """Yield the gain with waning, if the group gave times for the intervention."""

        def gain() -> LifeYears:
            return self._life_years(*(self.many.waned(arm, kind, self.grid) for arm in self._arms))

        for treated, _, start, stop in self.many.among.wanings:
            if treated is self.pair.intervention:
                found = or_refusal(gain)
                yield GainScenario(kind="waning", analysis=kind, waning=(start, stop), gain=found)

    def of_pools(self, pooled: PooledRows) -> Iterator[GainScenario]:
        """Yield the calibrated gain with the experts' pool, and with each expert left out of it."""
        panels = [pooled.panels[arm.quantity.id][arm.quantity.id] for arm in self._arms]
        fewest = min(map(len, panels))
        if fewest < 2:
            return
        experts = sorted({who for panel in panels for who in panel})
        left_out = ["", *experts] if fewest >= FEWEST_TO_LEAVE_OUT else [""]
        cases = [(pooled.without(who), self._base_models) for who in left_out]
        for who, gain in zip(left_out, self._corrected(cases, "calibrated"), strict=True):
            yield GainScenario(
                kind="without" if who else "pool", analysis="calibrated", expert=who, gain=gain
            )
