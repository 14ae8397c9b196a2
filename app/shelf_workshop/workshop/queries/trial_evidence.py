"""What a trial's patient-level data show: the arms, their summaries and their fitted models."""

import weakref
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from elicitation_core.errors import InputError
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.characteristics import describe, own_cohort
from elicitation_core.survival.evidence import Evidence, in_unit, matched_population, summarise
from elicitation_core.survival.kaplan_meier import kaplan_meier
from elicitation_core.survival.models import SurvivalModels, fit_survival_models
from elicitation_core.survival.population import Cohort, LifeTable, Summary
from shelf_workshop.workshop.meeting.findings import Realisation
from shelf_workshop.workshop.questions.datasets import Dataset
from shelf_workshop.workshop.questions.quantities import Quantity, Survival, cohort_of
from shelf_workshop.workshop.state import progress
from shelf_workshop.workshop.state.parts import Elicitation
from shelf_workshop.workshop.state.state import State

T = TypeVar("T")
# By the identity of a dataset, so that nothing is kept once its patients have been removed.
_caches: dict[int, dict[object, tuple[object, Any]]] = {}


def _cached(state: State, digest: str, key: object, inputs: object, compute: Callable[[], T]) -> T:
    """Return a result that rests on one dataset, computing it again if its `inputs` changed."""
    stored, inputs = state.data[digest], (state.datasets[digest], inputs)
    if id(stored) not in _caches:
        _caches[id(stored)] = {}
        weakref.finalize(stored, _caches.pop, id(stored), None)
    cache = _caches[id(stored)]
    if key not in cache or cache[key][0] != inputs:
        cache[key] = inputs, compute()
    result: T = cache[key][1]
    return result


def dataset(state: State, digest: str) -> Dataset:
    """Return a dataset's patients, under the current names of its arms."""
    return state.datasets[digest].named(state.data[digest])


def arm(state: State, survival: Survival) -> Arm:
    """Return the patients behind a quantity, in its unit of time and with its data cut."""
    unit = state.datasets[survival.dataset].time_unit
    whole = in_unit(dataset(state, survival.dataset).arm(survival.arm), unit, survival.time_unit)
    return whole if survival.cut is None else whole.cut(survival.cut)


def cohort_summary(state: State, survival: Survival) -> Summary | None:
    """Return the age and sex figures given for a quantity's arm, or its subgroup, or its trial."""
    trial = survival.trial_id
    scopes = (survival.curve, cohort_of(trial, survival.subgroup), cohort_of(trial))
    return next(filter(None, map(state.population.cohorts.get, scopes)), None)


def matched_cohort(state: State, survival: Survival) -> Cohort | None:
    """Return the ages and sexes by which a quantity's patients are matched, if they are known."""
    summary = cohort_summary(state, survival)

    def cohort() -> Cohort | None:
        if summary:
            return Cohort.summarised(summary)
        columns = dataset(state, survival.dataset).arms[survival.arm]
        return own_cohort(arm(state, survival), columns.characteristics)

    return _cached(state, survival.dataset, ("cohort", survival), summary, cohort)


def evidence(state: State, survival: Survival) -> Evidence:
    """Return the summary of an arm that experts see, with the matched general population."""
    inputs = state.population.life_table, cohort_summary(state, survival)
    key = "evidence", survival
    return _cached(state, survival.dataset, key, inputs, lambda: _evidence(state, survival))


def _evidence(state: State, survival: Survival) -> Evidence:
    patients, unit = arm(state, survival), survival.time_unit
    trial, population = summarise(patients, unit, survival.interval_width), None
    # The console says why an arm has no matched cohort.
    with suppress(InputError):
        if (table := state.population.life_table) and (cohort := matched_cohort(state, survival)):
            population = matched_population(
                table,
                cohort,
                from_patients=not cohort_summary(state, survival),
                evidence=trial,
                unit=unit,
                target=survival.target,
            )
    traced = state.datasets[survival.dataset].digitised.get(survival.arm)
    columns = dataset(state, survival.dataset).arms[survival.arm]
    return trial.model_copy(
        update={
            "population": population,
            "characteristics": describe(patients, columns.characteristics, trial.landmark),
            "reconstruction_error": traced.largest_error if traced else None,
        }
    )


def evidence_for(state: State, quantity: Quantity) -> Evidence | None:
    """Return the summary of a quantity's arm, or None if the quantity is not about survival."""
    return evidence(state, quantity.survival) if quantity.survival else None


def models(state: State, survival: Survival) -> SurvivalModels:
    """Return the seven standard survival models, fitted to a quantity's arm."""

    def fit() -> SurvivalModels:
        # Weights are scaled to their effective size, so that their scale does not affect AIC.
        return fit_survival_models(arm(state, survival).normalised())

    key = "models", survival.arm, survival.time_unit, survival.cut
    return _cached(state, survival.dataset, key, None, fit)


def realisation(state: State, elicitation: Elicitation) -> Realisation | None:
    """Return a seed's true value: as entered, or from the part of its trial that was cut off."""
    survival = elicitation.quantity.survival
    if not progress.has_true_value(state, elicitation):
        return None
    if elicitation.realisation or survival is None:
        return elicitation.realisation

    def observed() -> Realisation:
        curve = kaplan_meier(arm(state, survival.model_copy(update={"cut": None})))
        reached = curve.at(survival.given).survival if survival.given else 1
        return Realisation(value=curve.at(survival.target).survival / reached, text="")

    return _cached(state, survival.dataset, ("realisation", survival), None, observed)


def require_cohort(state: State, survival: Survival) -> tuple[LifeTable, Cohort]:
    """Return the life table and a quantity's matched cohort, or say what is missing."""
    if state.population.life_table is None:
        raise InputError("There is no life table yet.")
    if (cohort := matched_cohort(state, survival)) is None:
        raise InputError(
            "These data do not include each patient's age and sex. Give summary figures instead."
        )
    return state.population.life_table, cohort
