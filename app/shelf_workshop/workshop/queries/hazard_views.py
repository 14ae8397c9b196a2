"""What the group said about each quantity's hazard."""

from shelf_workshop.workshop.events import PointWritten
from shelf_workshop.workshop.meeting.hazard import MAY_WANE, Discussion, Verdict
from shelf_workshop.workshop.questions.quantities import Quantity, Survival
from shelf_workshop.workshop.state.state import State


def _shares_endpoint(state: State, dataset: str, survival: Survival) -> bool:
    facts = state.datasets.get(dataset)
    endpoint = survival.trial_id, survival.endpoint
    return facts is not None and (facts.trial_id, facts.endpoint) == endpoint


def _is_about(state: State, written: PointWritten, survival: Survival) -> bool:
    """Return whether a discussion point is about this arm, or about all those discussed with it."""
    if not written.point.all_arms:
        return written.arm == survival.arm and _shares_endpoint(state, written.dataset, survival)
    curves = filter(None, (quantity.survival for quantity in state.ever_defined))
    return _shares_endpoint(state, written.dataset, survival) or any(
        curve.dataset == written.dataset
        and (curve.discussion_trial, curve.endpoint)
        == (survival.discussion_trial, survival.endpoint)
        for curve in curves
    )


def verdicts_on_arm(state: State, survival: Survival) -> dict[Verdict, str]:
    """Return the group's hazard verdicts for an endpoint and arm, shared by all subgroups."""
    return {
        judged.verdict: judged.answer
        for judged in state.hazard.arm_verdicts.values()
        if judged.arm == survival.arm and _shares_endpoint(state, judged.dataset, survival)
    }


def discussion(state: State, quantity: Quantity) -> Discussion:
    """Return the group's hazard verdicts, waning times and discussion points for a quantity."""
    if (survival := quantity.survival) is None:
        return Discussion(verdicts={}, points=())
    # A later quantity starts from the answers given for the arm, and never changes them.
    verdicts: dict[Verdict, str] = {}
    for other in state.elicitations.values():
        if other.quantity.survival and other.quantity.survival.curve == survival.curve:
            verdicts |= other.verdicts
        if other.quantity.id == quantity.id:
            break
    verdicts = verdicts_on_arm(state, survival) | {v: a for v, a in verdicts.items() if a}
    timed = (
        said.waning
        for said in reversed(state.hazard.wanings.values())
        if said.arm == survival.arm and _shares_endpoint(state, said.dataset, survival)
    )
    return Discussion(
        verdicts=verdicts,
        waning=next(timed, None) if verdicts.get("waning") in MAY_WANE else None,
        points=tuple(
            written.point
            for written in state.hazard.points.values()
            if _is_about(state, written, survival)
        ),
    )
