"""Computes life-years, gains and scenarios for a set of curves."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache, cached_property
from typing import TypeVar

import numpy as np

from elicitation_core.arrays import Array
from elicitation_core.distributions.forms import Distribution
from elicitation_core.distributions.pools import TabulatedPools
from elicitation_core.errors import InputError
from elicitation_core.survival.appraisal import DrawsSummary
from elicitation_core.survival.fitted import ANALYSES, AnalysisKind, survival_between
from elicitation_core.survival.means import Spread, TimeGrid
from elicitation_core.survival.waning import interval_hazards
from shelf_workshop.workshop.meeting import gains as stored
from shelf_workshop.workshop.meeting.influence import FEWEST_TO_LEAVE_OUT
from shelf_workshop.workshop.queries.curve_rows import CurveRows
from shelf_workshop.workshop.queries.curve_set import (
    CurvePair,
    CurveSet,
    ExportedCurve,
    IndirectCurve,
)
from shelf_workshop.workshop.queries.survival_rows import SurvivalRows

DRAWS, SCENARIO_DRAWS, SEED = 4000, 1000, 1
# A hazard ratio means little once an arm has fewer survivors than this.
_FEWEST_ALIVE = 0.001
Found = TypeVar("Found")
# By quantity, its experts' distributions by id, and then those for each later time on its curve.
Panels = Mapping[str, Mapping[str, Mapping[str, Distribution]]]


def _or_refusal(compute: Callable[..., Found], *arguments: object) -> Found | str:
    try:
        return compute(*arguments)
    except InputError as error:
        return str(error)


class GainCalculator:
    """The results of a set of curves. Each is computed when it is first asked for.

    `panels` holds, for each curve's quantity, the experts' distributions at every time judged.
    """

    def __init__(self, among: CurveSet, panels: Panels) -> None:
        self.among, self.panels = among, panels
        self._main = SurvivalRows(CurveRows(among, DRAWS, SEED))
        self._light = SurvivalRows(CurveRows(among, SCENARIO_DRAWS, SEED))
        self._grid = cache(self._grid)  # type: ignore[method-assign]
        self._kept: dict[object, object] = {}

    def _once(self, key: object, compute: Callable[[], Found]) -> Found:
        if key not in self._kept:
            self._kept[key] = compute()
        return self._kept[key]  # type: ignore[return-value]

    def _grid(self, first: ExportedCurve, horizon: float) -> TimeGrid:
        linked = self.among.connected(first)
        marked = [
            time * curve.years
            for curve in linked
            for time in (curve.analysis.arm.follow_up, curve.analysis.target)
        ]
        return TimeGrid.to(horizon, [*stored.LANDMARK_YEARS, *marked])

    def grid(self, *curves: ExportedCurve) -> TimeGrid:
        """Return the times, in years, at which these linked curves are summarised together."""
        return self._grid(self.among.connected(curves[0])[0], min(c.horizon for c in curves))

    def rests_on(self, curve: ExportedCurve) -> tuple[str, ...]:
        """Return the ids of every quantity that a curve's samples depend on."""
        linked = (each.quantity.id for each in self.among.connected(curve))
        return tuple(dict.fromkeys(q for quantity in linked for q in self.panels[quantity]))

    def kinds(self, *curves: ExportedCurve) -> tuple[AnalysisKind, ...]:
        """Return the analyses of these curves: all three, unless they follow the data alone."""
        return ("fitted",) if all(curve.analysis.is_unaided for curve in curves) else ANALYSES

    def summaries(self, curve: ExportedCurve) -> dict[str, DrawsSummary | str]:
        """Return a summary of each model's calibrated curves, or the reason why it has none."""

        def summary(model: str) -> DrawsSummary:
            is_base, grid = model == curve.usual, self.grid(curve)
            rows = self._main if is_base else self._light
            survival = rows.uncapped(curve, model, "calibrated", grid)[1:]
            drawn, own_unit = rows.rows.of(curve, model), grid.scaled(1 / curve.years)
            return curve.analysis.summary_of(model, drawn, own_unit, survival, fans=is_base)

        return self._once(
            ("summaries", curve), lambda: {m: _or_refusal(summary, m) for m in curve.models}
        )

    def arm(self, curve: ExportedCurve, kind: AnalysisKind) -> stored.ArmOutcome | str:
        """Return a curve's life-years and survival under one analysis, or why it has none."""
        return self._once(("arm", curve, kind), lambda: _or_refusal(self._arm, curve, kind))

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

        return self._once(("difference", pair, kind), lambda: _or_refusal(compute))

    def concordance(self, pair: CurvePair) -> stored.Concordance | None:
        """Return a comparison's concordance as stated and as achieved, if the group gave one."""
        if pair.concordance is None or "calibrated" not in self.kinds(*pair[:2]):
            return None
        joint, keys = self._main.rows.joint, (pair.comparator.key, pair.intervention.key)
        achieved = _or_refusal(joint.concordance, keys)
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

    def comparison_result(self, pair: CurvePair) -> stored.ComparisonResult:
        """Return a comparison under every analysis, with its scenarios."""
        arms = pair.comparator, pair.intervention
        return self._compared(
            *arms,
            analyses={kind: self.difference(pair, kind) for kind in self.kinds(*arms)},
            concordance=self.concordance(pair),
            scenarios=self._once(("scenarios", pair), lambda: tuple(self._scenarios(pair))),
        )

    def indirect_result(self, indirect: IndirectCurve) -> stored.ComparisonResult:
        """Return an intervention against an indirect comparator, under every analysis."""
        arms, analyses, own = (indirect.reference, indirect.intervention), {}, {}
        grid, treated = self.grid(*arms), indirect.intervention
        for kind in self.kinds(*arms):
            try:
                comparator = self._main.indirect(indirect, kind, grid)
                intervention = self._main.capped(treated, treated.usual, kind, grid)
            except InputError as error:
                analyses[kind] = str(error)
            else:
                own[kind] = _outcome(comparator, grid, treated)
                analyses[kind] = _difference(comparator, intervention, grid, treated)  # type: ignore[assignment]
        return self._compared(*arms, analyses=analyses, indirect=indirect.id, indirect_arm=own)

    def _scenarios(self, pair: CurvePair) -> Iterator[stored.GainScenario]:
        arms = pair.comparator, pair.intervention
        kinds = self.kinds(*arms)
        kind = self.among.base_case if self.among.base_case in kinds else "fitted"
        for name in dict.fromkeys([*pair.intervention.models, *pair.comparator.models]):
            models = [name if name in arm.models else arm.usual for arm in arms]
            # The base case itself is given by its own, larger set of draws.
            is_base = models == [arm.usual for arm in arms]
            rows = self._main if is_base else self._light
            yield stored.GainScenario(
                kind="models",
                analysis=kind,
                models=models,
                gain=_or_refusal(self._gain, rows, pair, models, kind),
                fitted=self._fitted_gain(pair, models),
            )
        yield from self._waning(pair, kind)
        if "calibrated" in kinds:
            yield from self._pools(pair)

    def _gain(
        self, rows: SurvivalRows, pair: CurvePair, models: list[str], kind: AnalysisKind
    ) -> stored.LifeYears:
        grid = self.grid(pair.comparator, pair.intervention)
        comparator = rows.capped(pair.comparator, models[0], kind, grid)
        intervention = rows.capped(pair.intervention, models[1], kind, grid)
        return _life_years(intervention - comparator, grid, pair.intervention)

    def _fitted_gain(self, pair: CurvePair, models: list[str]) -> tuple[float, float]:
        grid = self.grid(pair.comparator, pair.intervention)

        def best(curve: ExportedCurve, model: str) -> Array:
            own = curve.analysis.base_case(model, "fitted").at(grid.times / curve.years)[0]
            cap = self.among.pair_of(curve)
            return np.minimum(own, best(cap.whole, cap.whole.usual)) if cap else np.asarray(own)

        difference = best(pair.intervention, models[1]) - best(pair.comparator, models[0])
        plain, discounted = grid.means(difference, pair.intervention.analysis.discount)
        return float(plain), float(discounted)

    def _waning(self, pair: CurvePair, kind: AnalysisKind) -> Iterator[stored.GainScenario]:
        grid = self.grid(pair.comparator, pair.intervention)

        def gain() -> stored.LifeYears:
            comparator, intervention = (self._main.waned(arm, kind, grid) for arm in pair[:2])
            return _life_years(intervention - comparator, grid, pair.intervention)

        for treated, _, start, stop in self.among.wanings:
            if treated is pair.intervention:
                found = _or_refusal(gain)
                yield stored.GainScenario(
                    kind="waning", analysis=kind, waning=(start, stop), gain=found
                )

    def _pools(self, pair: CurvePair) -> Iterator[stored.GainScenario]:
        panels = [self.panels[arm.quantity.id][arm.quantity.id] for arm in pair[:2]]
        if not all(len(panel) > 1 for panel in panels):
            return
        experts = sorted({who for panel in panels for who in panel})
        is_large = all(len(panel) >= FEWEST_TO_LEAVE_OUT for panel in panels)
        models = [pair.comparator.usual, pair.intervention.usual]
        for who in ["", *experts] if is_large else [""]:
            rows = self._once(("pooled", who), lambda who=who: self._pooled(who))  # type: ignore[misc]
            yield stored.GainScenario(
                kind="without" if who else "pool",
                analysis="calibrated",
                expert=who,
                gain=_or_refusal(self._gain, rows, pair, models, "calibrated"),
            )

    @cached_property
    def _tables(self) -> dict[str, TabulatedPools]:
        panels = {q: panel for times in self.panels.values() for q, panel in times.items()}
        return {quantity: TabulatedPools(panel) for quantity, panel in panels.items() if panel}

    def _pooled(self, without: str) -> SurvivalRows:
        """Return the curves calibrated to the experts' equal-weight pools, less any one expert."""
        targets = {}
        for curve in self.among.curves:
            times, target = self.panels[curve.quantity.id], curve.analysis.calibration
            if target and all(panel.keys() - {without} for panel in times.values()):
                first, *others = (self._tables[quantity].pool(without) for quantity in times)
                later = tuple((t, pool) for (t, _), pool in zip(target.later, others, strict=True))
                targets[curve.key] = replace(target, rio=first, later=later)
        return SurvivalRows(CurveRows(self.among, SCENARIO_DRAWS, SEED, targets=targets))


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
    theirs, ours = (interval_hazards(arm)[:, alive] + 1e-12 for arm in (comparator, intervention))
    return stored.Difference(
        gain=_life_years(difference, grid, treated),
        chance_of_loss=np.mean(difference[1:] @ grid.weights < 0),
        chance_lower=np.mean(difference[1:, at_target] < 0),
        survival=stored.Band.of(times, difference),
        hazard_ratio=stored.Band.of((times[:-1] + times[1:])[alive] / 2, ours / theirs),
    )
