"""Computes the curves and the gain that the group is shown at a review."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from elicitation_core.errors import InputError
from elicitation_core.survival.evidence import in_years
from elicitation_core.survival.joint_selection import proposed_base_cases
from elicitation_core.survival.population import LifeTableError
from elicitation_core.survival.selection import USUAL_DISCOUNT
from shelf_workshop.workshop.meeting.curve_reviews import (
    CONCORDANCES,
    DifferenceOption,
    HorizonKind,
    ModelSource,
    NoCurves,
    ReviewSubject,
    ShownCurves,
    reviewed_horizon,
)
from shelf_workshop.workshop.meeting.gains import CurveResult
from shelf_workshop.workshop.queries import modelling, trial_evidence
from shelf_workshop.workshop.queries.curve_links import links_among
from shelf_workshop.workshop.queries.curve_set import (
    CurvePair,
    CurveSet,
    EndpointPair,
    ExportedCurve,
    recorded,
)
from shelf_workshop.workshop.queries.decisions import comparison_groups
from shelf_workshop.workshop.queries.gains import GainCalculator
from shelf_workshop.workshop.queries.modelling import Analyses, CurveKey, Settings
from shelf_workshop.workshop.questions.quantities import Survival
from shelf_workshop.workshop.state.state import State

# A lifetime lasts until the patients' mean age is this, or this many years if ages are unknown.
LAST_AGE, USUAL_LIFETIME = 100, 40
LONGEST_HORIZON = 110


class Horizon(NamedTuple):
    """A time horizon in years, and how it was arrived at."""

    years: float
    kind: HorizonKind


class PreparedCurves(NamedTuple):
    """What the group would be shown and, if that has no curves, the reason in full."""

    shown: ShownCurves
    why_none: str = ""


def _survival(state: State, quantity: str) -> Survival:
    survival = state.elicitations[quantity].quantity.survival
    assert survival
    return survival


def _last_time_judged(state: State, quantities: Sequence[str]) -> float:
    """Return the latest time, in years, at which any of these curves was judged."""
    times = (_survival(state, q) for first in quantities for q in modelling.panels(state, first))
    return max(survival.target * in_years(survival.time_unit) for survival in times)


def _covers_other_causes(state: State, survival: Survival, years: float) -> bool:
    """Return whether a life table covers an arm for this long, or has been waived."""
    try:
        table, cohort = trial_evidence.require_cohort(state, survival)
        cohort.require_ages(table, years)
    except LifeTableError:
        return False
    except InputError:
        return bool(state.population.no_life_table)
    return True


def _lifetime(state: State, arms: Sequence[Survival]) -> float:
    ages = []
    for survival in arms:
        with suppress(InputError):
            if cohort := trial_evidence.matched_cohort(state, survival):
                ages.append(cohort.mean_age)
    return 5 * math.ceil((LAST_AGE - min(ages)) / 5) if ages else USUAL_LIFETIME


class CurvePreparation:
    """One subject's curves, whose inputs are read from the state at once and computed later.

    `identity` is equal for two preparations that would give the same curves.
    """

    def __init__(
        self, state: State, analyses: Analyses, subject: ReviewSubject, years: float | None = None
    ) -> None:
        self._subject = subject
        self._arms = list(map(CurveKey, subject.comparison.arms, subject.views))
        agreed = list(dict.fromkeys([*modelling.modelled_curves(state, None), *self._arms]))
        # Whatever the group answered before is one of the options, and not the starting point.
        others = dict(state.comparing.concordances)
        others.pop(subject.comparison.id, None)
        state = replace(state, comparing=replace(state.comparing, concordances=others))
        self._links = links_among(state, agreed, None)
        caps = [pair.whole for pair in self._links.pairs if pair.part in self._arms]
        self._drawn = [*caps, *self._arms]
        # A base case is proposed for a comparator together with every arm that it serves.
        groups = comparison_groups(state, agreed, None)
        self._groups = [group for group in groups if not set(group).isdisjoint(self._drawn)]
        self._recorded = recorded(state, None)
        times = [q for key in self._drawn for q in modelling.panels(state, key.quantity)]
        self._attempts = {q: len(state.elicitations[q].attempts) for q in times}
        self.horizon = self._horizon(state, years)
        self._curves: dict[CurveKey, ExportedCurve] = {}
        self._refusal: tuple[CurveKey, InputError] | None = None
        self._read_analyses(state, analyses)
        models = [(curve.analysis, self._recorded.get(key)) for key, curve in self._curves.items()]
        self.identity = subject, self.horizon, self._links, models, str(self._refusal)

    def _horizon(self, state: State, years: float | None) -> Horizon:
        quantities = [key.quantity for group in self._groups for key in group]
        arms = [_survival(state, quantity) for quantity in quantities]
        judged = _last_time_judged(state, quantities)
        if years is not None:
            if not judged - 1e-9 <= years <= LONGEST_HORIZON:
                raise InputError(
                    f"The time horizon must be from {judged:.3g} years, the last time that the "
                    f"experts were asked about, to {LONGEST_HORIZON} years."
                )
            return Horizon(years, "chosen")
        usual = Horizon(_lifetime(state, arms), "lifetime")
        if last := reviewed_horizon(review.shown for review in state.curve_reviews.values()):
            usual = Horizon(last.horizon, "chosen") if last.horizon_kind == "chosen" else usual
        if choice := self._recorded.get(self._arms[1]):
            unit = _survival(state, self._arms[1].quantity).time_unit
            usual = Horizon(choice.settings.horizon * in_years(unit), "chosen")
        short = modelling.MOST_YEARS_WITHOUT_TABLE
        if usual.years > short and not all(
            _covers_other_causes(state, arm, usual.years) for arm in arms
        ):
            return Horizon(max(judged, short), "elicitation")
        return usual._replace(years=max(judged, usual.years))

    def _read_analyses(self, state: State, analyses: Analyses) -> None:
        if self.horizon.kind == "elicitation":
            # The experts' own figures count deaths from every cause, so curves that stop at the
            # time which they judged need no life table.
            waived = replace(state.population, no_life_table="The curves are not extrapolated.")
            state = replace(state, population=waived)
        for key in (key for group in self._groups for key in group):
            quantity, survival = state.elicitations[key.quantity].quantity, _survival(state, key[0])
            horizon = max(survival.target, self.horizon.years / in_years(survival.time_unit))
            choice = self._recorded.get(key)
            settings = choice.settings if choice else Settings(horizon, USUAL_DISCOUNT)
            try:
                analysis = analyses.get(state, *key, settings._replace(horizon=horizon))
            except InputError as error:
                if key in self._drawn:
                    self._refusal = self._refusal or (key, error)
            else:
                self._curves[key] = ExportedCurve(quantity, analysis, {}, key.view)

    def _base_cases(self, group: Sequence[CurveKey]) -> tuple[list[str], ModelSource]:
        if all(key in self._recorded for key in group):
            return [self._recorded[key].models[0] for key in group], "recorded"
        arms = [self._curves[key].analysis for key in group]
        by_fit = [arm.appraisal.by_fit for arm in arms]
        carried = [
            [name for name in names if not arm.appraisal.candidates[name].proposed]
            for arm, names in zip(arms, by_fit, strict=True)
        ]
        if all(carried):
            return proposed_base_cases(arms, carried), "proposed"
        usable = [kept or list(names) for kept, names in zip(carried, by_fit, strict=True)]
        return proposed_base_cases(arms, usable), "best_fitting"

    def _with_models(self) -> tuple[dict[CurveKey, ExportedCurve], ModelSource]:
        curves, own_source = {}, None
        for whole_group in self._groups:
            group = [key for key in whole_group if key in self._curves]
            names, source = self._base_cases(group)
            for key, name in zip(group, names, strict=True):
                curves[key] = replace(self._curves[key], models={name: name})
            own_source = source if self._arms[1] in group else own_source
        assert own_source
        return {key: curve for key, curve in curves.items() if key in self._drawn}, own_source

    def _calculators(
        self, curves: Mapping[CurveKey, ExportedCurve]
    ) -> Iterator[tuple[GainCalculator, CurvePair]]:
        """Yield a calculator for the concordance that applies by default, then for each answer."""
        pairs = [
            EndpointPair(curves[pair.part], curves[pair.whole], *pair[2:])
            for pair in self._links.pairs
            if pair.part in curves and pair.whole in curves
        ]
        compared = {
            (link.comparator, link.intervention): CurvePair(
                curves[link.comparator], curves[link.intervention], *link[2:]
            )
            for link in self._links.comparisons
            if link.comparator in curves and link.intervention in curves
        }
        own = compared.pop((self._arms[0], self._arms[1]))
        answers = [own._replace(concordance=value, is_borrowed=False) for value in CONCORDANCES]
        for pair in (own, *answers):
            among = CurveSet(
                list(curves.values()), pairs=pairs, comparisons=[*compared.values(), pair]
            )
            yield GainCalculator(among, {}), pair

    def compute(self) -> PreparedCurves:
        """Fit and draw the curves. This takes most of a second, and reads nothing of the state."""
        if self._refusal:
            key, error = self._refusal
            cause: NoCurves = "life_table" if isinstance(error, LifeTableError) else "other"
            return self._without_curves(cause, key, str(error))
        for key in self._drawn:
            if conflict := self._curves[key].analysis.conflict:
                return self._without_curves("conflict", key, conflict)
        curves, source = self._with_models()
        for key, curve in curves.items():
            if not curve.usual:
                return self._without_curves("other", key, "No model could be fitted to its data.")
        arms, options = list[CurveResult](), []
        for gains, pair in self._calculators(curves):
            for curve in [] if arms else curves.values():
                if isinstance(outcome := gains.arm(curve, "calibrated"), str):
                    return self._without_curves("conflict", curve.key, outcome)
            arms = arms or [self._result(gains, curve) for curve in pair[:2]]
            if isinstance(difference := gains.difference(pair, "calibrated"), str):
                return self._without_curves("conflict", self._arms[1], difference)
            concordance = gains.concordance(pair)
            options.append(DifferenceOption(concordance=concordance, difference=difference))
        return PreparedCurves(self._shown(source=source, arms=arms, options=options))

    def _result(self, gains: GainCalculator, curve: ExportedCurve) -> CurveResult:
        return CurveResult(
            quantity=curve.quantity.id,
            view=curve.view,
            model=curve.usual,
            rests_on=tuple(self._attempts),
            horizon=self.horizon.years,
            discount=curve.analysis.discount,
            analyses={"calibrated": gains.arm(curve, "calibrated")},
        )

    def _shown(self, **fields: object) -> ShownCurves:
        return ShownCurves(
            subject=self._subject,
            attempts=self._attempts,
            horizon=self.horizon.years,
            horizon_kind=self.horizon.kind,
            **fields,
        )

    def _without_curves(self, cause: NoCurves, key: CurveKey, why: str) -> PreparedCurves:
        return PreparedCurves(self._shown(failure=cause, failed=key.quantity), why)
