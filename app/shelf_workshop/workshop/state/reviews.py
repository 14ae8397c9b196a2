"""Which reviews of the curves are due, which still hold, and who may take part in them."""

from dataclasses import replace

from shelf_workshop.workshop.meeting.protocols import Step
from shelf_workshop.workshop.state import progress
from shelf_workshop.workshop.state.parts import AttemptResponses, CurveReview
from shelf_workshop.workshop.state.state import State


def may_see_curves(state: State, expert: str) -> bool:
    """Return whether an expert has judged every quantity (TSD 26, Recommendation 15).

    That includes any that they missed, since the review can reopen it.
    """
    return not progress.unanswered(state, expert)


def unready(state: State) -> list[str]:
    """Return the experts present who may not see any curves yet, on the shared screen either."""
    return [who for who in state.present if not may_see_curves(state, who)]


def results_hold(state: State, attempts: dict[str, int]) -> bool:
    """Return whether each of these quantities still has the attempt of that number as a result."""
    return all(
        quantity in state.order
        and state.elicitations[quantity].closure
        and len(state.elicitations[quantity].attempts) == number
        for quantity, number in attempts.items()
    )


def review_steps(state: State) -> list[Step]:
    """Return the meeting's steps at which curves are reviewed."""
    return [step for step in state.steps.values() if step.comparisons]


def current(state: State) -> dict[str, CurveReview]:
    """Return the latest review of each subject by its key, unless its results have changed."""
    latest = {review.shown.subject.key: review for review in state.curve_reviews.values()}
    compared = [comparison for step in review_steps(state) for comparison in step.comparisons]
    return {
        key: review
        for key, review in latest.items()
        if review.shown.subject.comparison in compared
        and results_hold(state, review.shown.attempts)
    }


def is_current(state: State, review: CurveReview) -> bool:
    """Return whether a review is the latest of its subject, and its results have not changed."""
    return current(state).get(review.shown.subject.key) is review


def with_attendance(state: State, review: CurveReview) -> AttemptResponses:
    """Return a review's responses, with the experts who are asked and those who are absent."""
    if review.is_closed or not is_current(state, review):
        return review.responses
    return attendance_now(state, review)


def attendance_now(state: State, review: CurveReview) -> AttemptResponses:
    """Return a review's responses, counting as asked everyone who may see the curves now."""
    asked = {who for who in state.letters if may_see_curves(state, who)}
    return replace(review.responses, asked=asked, absent=asked - set(state.present))


def silent(state: State, review: CurveReview) -> list[str]:
    """Return the experts present who have not responded to a review."""
    return [who for who in state.present if who not in review.responses.latest]
