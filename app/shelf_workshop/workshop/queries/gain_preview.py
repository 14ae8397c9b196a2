"""The part of a draft's results that concerns a few curves, for following decisions quickly."""

from collections.abc import Collection

from shelf_workshop.workshop.meeting.gains import ComparisonResult, ModelResults
from shelf_workshop.workshop.queries.curve_set import CurvePair
from shelf_workshop.workshop.queries.decisions import Draft
from shelf_workshop.workshop.queries.gains import DRAWS, SCENARIO_DRAWS, GainCalculator
from shelf_workshop.workshop.queries.modelling import CurveKey


def preview(draft: Draft, keys: Collection[CurveKey], with_scenarios: bool) -> ModelResults:
    """Return these curves' results and gains, as recording the draft would store them.

    The scenarios take most of the time, so they are computed only if they are asked for.
    """
    gains, among = draft.gains, draft.gains.among
    curves = [curve for curve in among.curves if curve.key in keys]
    comparisons = [
        gains.comparison_result(pair) if with_scenarios else _without_scenarios(gains, pair)
        for pair in among.comparisons
        if pair.intervention in curves and pair.comparator in curves
    ]
    comparisons += [
        gains.indirect_result(each)
        for each in among.indirect
        if each.intervention in curves and each.reference in curves
    ]
    return ModelResults(
        basis=draft.basis,
        base_case=among.base_case,
        draws=DRAWS,
        scenario_draws=SCENARIO_DRAWS,
        curves=tuple(map(gains.curve_result, curves)),
        comparisons=tuple(comparisons),
    )


def _without_scenarios(gains: GainCalculator, pair: CurvePair) -> ComparisonResult:
    arms = comparator, intervention = pair.comparator, pair.intervention
    return ComparisonResult(
        intervention=intervention.quantity.id,
        comparator=comparator.quantity.id,
        views=(comparator.view, intervention.view),
        models=(comparator.usual, intervention.usual),
        rests_on=gains.rests_on(intervention),
        horizon=min(arm.horizon for arm in arms),
        discount=intervention.analysis.discount,
        analyses={kind: gains.difference(pair, kind) for kind in gains.kinds(*arms)},
        concordance=gains.concordance(pair),
    )
