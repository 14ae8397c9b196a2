"""Decisions on survival models before they are recorded: the proposal, and what would follow."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from elicitation_core.errors import InputError
from elicitation_core.survival.appraisal import Exclusion
from elicitation_core.survival.fitted import AnalysisKind
from elicitation_core.survival.joint_selection import proposed_base_cases
from elicitation_core.survival.selection import Analysis
from shelf_workshop.workshop.meeting.gains import ModelResults
from shelf_workshop.workshop.meeting.later_cuts import LaterCut, OnCut
from shelf_workshop.workshop.queries import curve_set, modelling
from shelf_workshop.workshop.queries.curve_links import links_among
from shelf_workshop.workshop.queries.curve_set import Selection
from shelf_workshop.workshop.queries.gains import DRAWS, SCENARIO_DRAWS, GainCalculator
from shelf_workshop.workshop.queries.modelling import Analyses, CurveKey, Settings
from shelf_workshop.workshop.state.state import State


class Decision(NamedTuple):
    """The team's decision on one curve's models. All that are not `excluded` are carried forward.

    `basis` is the fingerprint of what the team was looking at. `why_kept` explains each model that
    is carried forward against the proposal, and `why_different` a base case of another family than
    the other arm's. Without a `base_case`, it is the proposed one.
    """

    key: CurveKey
    basis: str
    settings: Settings
    on: OnCut | None
    excluded: Mapping[str, Exclusion]
    why_kept: Mapping[str, str] = {}
    base_case: str = ""
    why_different: str = ""

    @classmethod
    def as_proposed(
        cls, key: CurveKey, analysis: Analysis, basis: str, on: OnCut | None = None
    ) -> "Decision":
        """Return the decision that accepts every proposed exclusion, and the proposed base case."""
        candidates = analysis.appraisal.candidates
        excluded = {name: c.proposed for name, c in candidates.items() if c.proposed}
        return cls(key, basis, Settings.of(analysis.appraisal), on, excluded)


def comparison_groups(
    state: State, keys: Collection[CurveKey], cut: LaterCut | None
) -> list[list[CurveKey]]:
    """Divide curves into those whose models are chosen together: a comparator and what it serves.

    A comparator comes before its interventions. A curve in no comparison is a group by itself.
    """
    group_of = {key: [key] for key in keys}
    for comparator, intervention, *_ in links_among(state, keys, cut).comparisons:
        if group_of[comparator] is not group_of[intervention]:
            merged = group_of[comparator] + group_of[intervention]
            group_of.update(dict.fromkeys(merged, merged))
    return list({id(group): group for group in group_of.values()}.values())


def selections_of(
    state: State, analyses: Analyses, decisions: Sequence[Decision], cut: LaterCut | None
) -> dict[CurveKey, Selection]:
    """Return the models that each decision carries forward, with its base case first."""
    decided = {decision.key: decision for decision in decisions}
    found = {}
    for group in comparison_groups(state, decided, cut):
        own = [decided[key] for key in group]
        arms = [analyses.get(state, *each.key, each.settings, each.on) for each in own]
        carried = [
            [name for name in arm.appraisal.by_fit if name not in each.excluded]
            for arm, each in zip(arms, own, strict=True)
        ]
        for each, names, usual in zip(
            own, carried, proposed_base_cases(arms, carried), strict=True
        ):
            base = each.base_case or usual
            if each.base_case and base not in names:
                raise InputError("The base case needs a model that is carried forward.")
            models = sorted(names, key=lambda name: name != base)
            found[each.key] = Selection(each.settings, each.on, tuple(models))
    return found


class Draft(NamedTuple):
    """What would follow if some decisions were recorded. `gains` computes it as it is asked for.

    `decided` holds the decisions' own selections, and `reported` the curves that the results
    cover: those, and any recorded earlier with this release.
    """

    gains: GainCalculator
    basis: str
    decided: Mapping[CurveKey, Selection]
    reported: Collection[CurveKey]

    def results(
        self, only: Collection[CurveKey] | None = None, with_scenarios: bool = True
    ) -> ModelResults:
        """Return the life-years and gains of every reported curve, or of `only` some.

        The scenarios take most of the time, so a page that follows each decision leaves them out.
        """
        gains, among = self.gains, self.gains.among
        curves = [c for c in among.curves if c.key in (self.reported if only is None else only)]
        comparisons = []
        for pair in among.comparisons:
            arms = pair.comparator, pair.intervention
            if all(arm in curves for arm in arms):
                # A model's summary and scenario use the same curves, which are kept only briefly.
                for arm in arms:
                    if only is None and arm.key in self.decided:
                        gains.summaries(arm)
                    gains.curve_result(arm)
                comparisons.append(gains.comparison_result(pair, with_scenarios))
        for each in among.indirect:
            if each.reference in curves and each.intervention in curves:
                comparisons.append(gains.indirect_result(each))
        return ModelResults(
            basis=self.basis,
            base_case=among.base_case if among.base_case in gains.kinds(*curves) else "fitted",
            draws=DRAWS,
            scenario_draws=SCENARIO_DRAWS,
            curves=tuple(map(gains.curve_result, curves)),
            comparisons=tuple(comparisons),
        )


class DraftCache:
    """Makes drafts, and keeps the last one's figures so that recording it takes no further time."""

    def __init__(self) -> None:
        self.analyses = Analyses()
        self._last: tuple[object, GainCalculator] | None = None

    def get(
        self,
        state: State,
        decisions: Sequence[Decision],
        base_case: AnalysisKind | None,
        cut: LaterCut | None,
    ) -> Draft:
        """Return the draft for these decisions, together with every other recorded choice.

        Without a `base_case`, the analysis stays as it was last named.
        """
        decided = selections_of(state, self.analyses, decisions, cut)
        merged = curve_set.recorded(state, cut) | decided
        selections = {key: each for key, each in merged.items() if each.models}
        among = curve_set.curve_set(state, self.analyses, selections, cut)
        base_case = base_case or modelling.base_case_analysis(state, cut)
        basis = curve_set.fingerprint(state, selections, cut)
        identity = basis, base_case, [curve.analysis for curve in among.curves]
        if self._last is None or self._last[0] != identity:
            panels = {key.quantity: modelling.panels(state, key.quantity) for key in selections}
            among = replace(among, base_case=base_case)
            self._last = identity, GainCalculator(among, panels)
        reported = {key for key in selections if key in decided or _in_results(state, key, cut)}
        return Draft(self._last[1], basis, decided, reported)


def _in_results(state: State, key: CurveKey, cut: LaterCut | None) -> bool:
    choices = modelling.standing(state, state.elicitations[key.quantity], cut)
    return choices[key.view].in_results


def standing_results(state: State, cut: LaterCut | None = None) -> ModelResults | None:
    """Return the recorded life-years and gains, unless anything that they depend on has changed."""
    results = cut.results if cut else state.reporting.results
    if results and results.basis == curve_set.fingerprint(
        state, curve_set.recorded(state, cut), cut
    ):
        return results
    return None
