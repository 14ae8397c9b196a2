"""Computes life-years, gains and scenarios for a set of curves."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

from elicitation_core.arrays import Array
from elicitation_core.errors import InputError
from elicitation_core.survival.appraisal import DrawsSummary
from elicitation_core.survival.fitted import ANALYSES, AnalysisKind, survival_between
from elicitation_core.survival.means import Spread, TimeGrid
from elicitation_core.survival.waning import interval_hazards
from shelf_workshop.workshop.meeting import gains as stored
from shelf_workshop.workshop.queries.curve_rows import CurveRows
from shelf_workshop.workshop.queries.curve_set import (
    CurvePair,
    CurveSet,
    ExportedCurve,
    IndirectCurve,
)
from shelf_workshop.workshop.queries.gain_scenarios import Panels, PooledRows, Scenarios
from shelf_workshop.workshop.queries.survival_rows import SurvivalRows, or_refusal

DRAWS, SCENARIO_DRAWS, SEED = 4000, 512, 1
# A hazard ratio means little once an arm has fewer survivors than this.
_FEWEST_ALIVE = 0.001
_RATIO_DRAWS = 1000
Found = TypeVar("Found")


class GainCalculator:
    """The results of a set of curves. Each is computed when it is first asked for.

    `panels` holds, for each curve, the experts' own distributions.
    """

    def __init__(self, among: CurveSet, panels: Panels) -> None:
        self.among, self.panels = among, panels
        self._main = SurvivalRows(CurveRows(among, DRAWS, SEED))
        self._light = SurvivalRows(CurveRows(among, SCENARIO_DRAWS, SEED), means_only=True)
        self._pooled = PooledRows(self._light, panels)
        self._kept: dict[object, Any] = {}

    def _once(self, key: object, compute: Callable[[], Found]) -> Found:
        if key not in self._kept:
            self._kept[key] = compute()
        return cast(Found, self._kept[key])

    def grid(self, *curves: ExportedCurve) -> TimeGrid:
        """Return the times, in years, at which these linked curves are summarised together."""
        linked, horizon = self.among.connected(curves[0]), min(curve.horizon for curve in curves)
        marked = [
            time * curve.years
            for curve in linked
            for time in (curve.analysis.arm.follow_up, curve.analysis.target)
        ]
        also = [*stored.LANDMARK_YEARS, *marked]
        return self._once(("grid", linked[0], horizon), lambda: TimeGrid.to(horizon, also))

    def rests_on(self, curve: ExportedCurve) -> tuple[str, ...]:
        """Return the ids of every quantity that a curve's samples depend on."""
        linked = (each.quantity.id for each in self.among.connected(curve))
        return tuple(dict.fromkeys(q for quantity in linked for q in self.panels[quantity]))

    def kinds(self, *curves: ExportedCurve) -> tuple[AnalysisKind, ...]:
        """Return the analyses of these curves: all three, unless they follow the data alone."""
        return ("fitted",) if all(curve.analysis.is_unaided for curve in curves) else ANALYSES

    def summaries(self, curve: ExportedCurve) -> dict[str, DrawsSummary | str]:
        """Return a summary of each model's calibrated curves, or the reason why it has none."""

        grid = self.grid(curve)

        def summary(model: str) -> DrawsSummary:
            is_base = model == curve.usual
            rows = self._main if is_base else self._light
            survival = rows.uncapped(curve, model, "calibrated", grid)
            drawn, own_unit = rows.rows.of(curve, model), grid.scaled(1 / curve.years)
            return curve.analysis.summary_of(model, drawn, own_unit, survival, fans=is_base)

        return self._once(
            ("summaries", curve), lambda: {m: or_refusal(summary, m) for m in curve.models}
        )

    def arm(self, curve: ExportedCurve, kind: AnalysisKind) -> stored.ArmOutcome | str:
        """Return a curve's life-years and survival under one analysis, or why it has none."""
        return self._once(("arm", curve, kind), lambda: or_refusal(self._arm, curve, kind))

    def _arm(self, curve: ExportedCurve, kind: AnalysisKind) -> stored.ArmOutcome:
        rows, grid, analysis = self._main, self.grid(curve), curve.analysis
        drawn = rows.rows.of(curve, curve.usual, kind)
        uncapped = rows.uncapped(curve, curve.usual, kind, grid)[1:] @ grid.weights
        return _outcome(rows.capped(curve, curve.usual, kind, grid), grid, curve).model_copy(
            update={
                "at_target": Spread.of(survival_between(drawn, analysis.origin, analysis.target)),
                "uncapped": float(uncapped.mean()) if self.among.pair_of(curve) else None,
            }
        )

    def curve_result(self, curve: ExportedCurve) -> stored.CurveResult:
        """Return one curve's base-case model under every analysis."""
        correlation = None
        if pair := self.among.pair_of(curve):
            trial = "assumed" if pair.correlation is None else "trial"
            correlation = stored.EndpointCorrelation(
                whole=pair.whole.quantity.id,
                value=self._main.rows.correlation(pair),
                source="group" if pair.is_stated else trial,
            )
        return stored.CurveResult(
            quantity=curve.quantity.id,
            view=curve.view,
            model=curve.usual,
            rests_on=self.rests_on(curve),
            horizon=curve.horizon,
            discount=curve.analysis.discount,
            analyses={kind: self.arm(curve, kind) for kind in self.kinds(curve)},
            correlation=correlation,
        )

    def difference(self, pair: CurvePair, kind: AnalysisKind) -> stored.Difference | str:
        """Return a comparison's gain under one analysis, or the reason why it has none."""

        def compute() -> stored.Difference:
            arms = pair.comparator, pair.intervention
            grid = self.grid(*arms)
            both = [self._main.capped(arm, arm.usual, kind, grid) for arm in arms]
            return _difference(both[0], both[1], grid, pair.intervention)

        return self._once(("difference", pair, kind), lambda: or_refusal(compute))

    def concordance(self, pair: CurvePair) -> stored.Concordance | None:
        """Return a comparison's concordance as stated and as achieved, if the group gave one."""
        if pair.concordance is None or "calibrated" not in self.kinds(*pair[:2]):
            return None
        joint, keys = self._main.rows.joint, (pair.comparator.key, pair.intervention.key)
        achieved = or_refusal(joint.concordance, keys)
        return stored.Concordance(
            stated=pair.concordance,
            achieved=None if isinstance(achieved, str) else achieved,
            is_borrowed=pair.is_borrowed,
            is_capped=joint.is_capped(keys),
        )

    def _compared(self, *arms: ExportedCurve, **fields: object) -> stored.ComparisonResult:
        comparator, intervention = arms
        return stored.ComparisonResult(
            intervention=intervention.quantity.id,
            comparator=comparator.quantity.id,
            views=(comparator.view, intervention.view),
            models=(comparator.usual, intervention.usual),
            rests_on=self.rests_on(intervention),
            horizon=min(arm.horizon for arm in arms),
            discount=intervention.analysis.discount,
            **fields,
        )

    def comparison_result(
        self, pair: CurvePair, with_scenarios: bool = True
    ) -> stored.ComparisonResult:
        """Return a comparison under every analysis, and in each scenario if those are wanted."""
        arms = pair.comparator, pair.intervention
        return self._compared(
            *arms,
            analyses={kind: self.difference(pair, kind) for kind in self.kinds(*arms)},
            concordance=self.concordance(pair),
            scenarios=self._once(("scenarios", pair), lambda: self._scenarios(pair))
            if with_scenarios
            else (),
        )

    def indirect_result(self, indirect: IndirectCurve) -> stored.ComparisonResult:
        """Return an intervention against an indirect comparator, under every analysis."""
        arms, own = (indirect.reference, indirect.intervention), {}
        analyses: dict[AnalysisKind, stored.Difference | str] = {}
        grid, treated = self.grid(*arms), indirect.intervention
        for kind in self.kinds(*arms):
            try:
                comparator = self._main.indirect(indirect, kind, grid)
                intervention = self._main.capped(treated, treated.usual, kind, grid)
            except InputError as error:
                analyses[kind] = str(error)
            else:
                own[kind] = _outcome(comparator, grid, treated)
                analyses[kind] = _difference(comparator, intervention, grid, treated)
        return self._compared(*arms, analyses=analyses, indirect=indirect.id, indirect_arm=own)

    def _scenarios(self, pair: CurvePair) -> tuple[stored.GainScenario, ...]:
        arms = pair.comparator, pair.intervention
        kinds, each = self.kinds(*arms), Scenarios(pair, self.grid(*arms), self._main, self._light)
        kind = self.among.base_case if self.among.base_case in kinds else "fitted"
        pools = each.of_pools(self._pooled) if "calibrated" in kinds else ()
        return *each.of_models(kind), *each.of_waning(kind), *pools


def _life_years(survival: Array, grid: TimeGrid, curve: ExportedCurve) -> stored.LifeYears:
    return stored.LifeYears.of(*grid.means(survival, curve.analysis.discount))


def _outcome(survival: Array, grid: TimeGrid, curve: ExportedCurve) -> stored.ArmOutcome:
    return stored.ArmOutcome(
        life_years=_life_years(survival, grid, curve), survival=stored.Band.of(grid.times, survival)
    )


def _difference(
    comparator: Array, intervention: Array, grid: TimeGrid, treated: ExportedCurve
) -> stored.Difference:
    times, difference = grid.times, intervention - comparator
    at_target = np.abs(times - treated.analysis.target * treated.years).argmin()
    alive = np.minimum(comparator[0], intervention[0])[:-1] >= _FEWEST_ALIVE
    theirs, ours = (
        interval_hazards(arm[: _RATIO_DRAWS + 1])[:, alive] + 1e-12
        for arm in (comparator, intervention)
    )
    return stored.Difference(
        gain=_life_years(difference, grid, treated),
        chance_of_loss=np.mean(difference[1:] @ grid.weights < 0),
        chance_lower=np.mean(difference[1:, at_target] < 0),
        survival=stored.Band.of(times, difference),
        hazard_ratio=stored.Band.of((times[:-1] + times[1:])[alive] / 2, ours / theirs),
    )
