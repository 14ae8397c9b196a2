"""Queries about a later data cut: its patients, and the results that it can be compared with."""

from elicitation_core.errors import InputError
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.evidence import in_unit
from shelf_workshop.workshop.meeting.later_cuts import LaterCut
from shelf_workshop.workshop.questions.quantities import Survival
from shelf_workshop.workshop.state.parts import Elicitation
from shelf_workshop.workshop.state.state import State

# Rounding times in another unit changes their total by less than this factor.
_ROUNDING = 1.002


def require_cut(state: State, cut: str) -> LaterCut:
    """Return the later data cut with this id, refusing one that has been removed."""
    if cut not in state.later_cuts:
        raise InputError("That later cut has been removed.")
    return state.later_cuts[cut]


def results_on(state: State, trial: str) -> list[tuple[Elicitation, Survival]]:
    """Return the elicitation and survival definition of each of a trial's targets with a result."""
    return [
        (e, survival)
        for e in state.targets
        if e.closure and (survival := e.quantity.survival) and survival.trial_id == trial
    ]


def is_longer(later: Arm, earlier: Arm) -> bool:
    """Return whether an arm has more total follow-up than before, and runs at least as far."""
    return bool(
        later.time.sum() > _ROUNDING * earlier.time.sum()
        and _ROUNDING * later.follow_up >= earlier.follow_up
    )


def later_arm(state: State, cut: LaterCut, survival: Survival) -> Arm | None:
    """Return a quantity's patients in a later data cut, or None if the cut lacks its arm.

    Times are in the quantity's unit, and the quantity's own data cut is not applied.
    """
    if (match := cut.match(survival)) is None:
        return None
    facts = cut.facts(match)
    arm = facts.named(state.data[facts.digest]).arm(match.later_arm)
    return in_unit(arm, facts.time_unit, survival.time_unit)
