"""The general population that is matched to a trial's arm."""

from elicitation_core.errors import InputError
from elicitation_core.survival.population import Cohort, LifeTable
from shelf_workshop.workshop.questions.quantities import Survival
from shelf_workshop.workshop.state.state import State


def require_cohort(state: State, survival: Survival) -> tuple[LifeTable, Cohort]:
    """Return the life table and a quantity's matched cohort, or say what is missing."""
    if state.life_table is None:
        raise InputError("There is no life table yet.")
    if (cohort := state.matched_cohort(survival)) is None:
        raise InputError("These data have no ages and sexes. Give summary figures instead.")
    return state.life_table, cohort
