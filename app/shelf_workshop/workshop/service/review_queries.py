"""Prepares the curves for a review, without holding up any other seat."""

from elicitation_core.errors import InputError
from shelf_workshop.workshop.meeting.seats import TEAM, Seat
from shelf_workshop.workshop.queries import review_subjects
from shelf_workshop.workshop.queries.review_curves import CurvePreparation
from shelf_workshop.workshop.service.live import Workshop
from shelf_workshop.workshop.state import reviews


def preparation(
    workshop: Workshop, seat: Seat, key: str, horizon: float | None = None
) -> CurvePreparation:
    """Return what is needed to compute one subject's curves, by default to the usual horizon.

    Its `compute` does the slow work later, outside the lock.
    """
    with workshop.lock:
        workshop.role(seat, *TEAM)
        state = workshop.state
        for step in reviews.review_steps(state):
            if subject := review_subjects.subjects(state, step).get(key):
                return CurvePreparation(state, workshop.models.analyses, subject, horizon)
    raise InputError("One of this comparison's results has been reopened.")


def unshown(workshop: Workshop, seat: Seat) -> list[str]:
    """Return the keys of the subjects, at any review step, that the group has yet to be shown."""
    with workshop.lock:
        workshop.role(seat, *TEAM)
        state = workshop.state
        steps = [s for s in reviews.review_steps(state) if s.id not in state.timeline.skipped]
        keys = [key for step in steps for key in review_subjects.subjects(state, step)]
        shown = reviews.current(state)
        return [key for key in keys if key not in shown]
