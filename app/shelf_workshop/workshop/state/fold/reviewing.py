"""Folds the experts' review of the curves."""

from dataclasses import replace

from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.events import Entry
from shelf_workshop.workshop.state import reviews
from shelf_workshop.workshop.state.fold.agreeing import reopen
from shelf_workshop.workshop.state.fold.base import depart, fold
from shelf_workshop.workshop.state.parts import AttemptResponses, CurveReview, Response
from shelf_workshop.workshop.state.state import State


@fold.register
def _(event: ev.CurvesShown, state: State, entry: Entry) -> None:
    clock = state.timeline.clock
    for name, shown in event.shown.items():
        if earlier := reviews.current(state).get(shown.subject.key):
            earlier.responses = reviews.with_attendance(state, earlier)
        review = state.curve_reviews[name] = CurveReview(name, shown)
        review.responses = reviews.attendance_now(state, review)
        if not shown.failure:
            review.concordance = state.comparing.concordances.get(shown.subject.comparison.id)
            clock.first_extrapolation = clock.first_extrapolation or entry.at


def _ask_afresh(state: State, review: CurveReview) -> None:
    """Keep a review's figures and responses as a superseded showing, and open it again."""
    name = f"{review.id}_{len(state.curve_reviews)}"
    responses = reviews.with_attendance(state, review)
    earlier = replace(review, id=name, responses=responses, suggested=dict(review.suggested))
    state.curve_reviews[name] = earlier
    # The last review of a subject is its current one.
    state.curve_reviews[review.id] = state.curve_reviews.pop(review.id)
    review.responses, review.is_closed, review.reason = AttemptResponses(), False, ""
    review.responses = reviews.attendance_now(state, review)


@fold.register
def _(event: ev.ConcordanceGiven, state: State, entry: Entry) -> None:
    review = state.curve_reviews[event.review]
    if event.concordance != review.concordance and (review.is_closed or review.responses.given):
        _ask_afresh(state, review)
    review.concordance, comparison = event.concordance, review.shown.subject.comparison.id
    if event.concordance is None:
        state.comparing.concordances.pop(comparison, None)
    else:
        state.comparing.concordances[comparison] = event.concordance


@fold.register
def _(event: ev.CurvesAnswered, state: State, entry: Entry) -> None:
    review = state.curve_reviews[event.review]
    responses = review.responses
    if not reviews.is_current(state, review):
        responses.late[len(responses.given)] = "after_setting_aside"
    elif review.is_closed:
        responses.late[len(responses.given)] = "after_closing"
    response = Response(
        accepts=event.accepts, comment=event.comment, by_facilitator=entry.by != event.expert
    )
    responses.given.append((event.expert, response))
    if event.concordance is not None:
        review.suggested[event.expert] = event.concordance


@fold.register
def _(event: ev.ReviewClosed, state: State, entry: Entry) -> None:
    review = state.curve_reviews[event.review]
    review.responses = responses = reviews.with_attendance(state, review)
    aloud = Response(accepts=True, comment="", by_facilitator=True, aloud=True)
    responses.given += [(expert, aloud) for expert in event.spoken]
    responses.considered, review.is_closed = len(responses.given), True
    review.reason = "\n".join(filter(None, [review.reason, event.reason]))
    state.timeline.days.add(entry.at.date())
    if event.to:
        fold(ev.Moved(to=event.to), state, entry)


@fold.register
def _(event: ev.ReviewSentBack, state: State, entry: Entry) -> None:
    review, sent_back = state.curve_reviews[event.review], event.sent_back
    review.responses = reviews.with_attendance(state, review)
    review.responses.considered, review.sent_back = len(review.responses.given), sent_back
    elicitation = state.elicitations[sent_back.quantity]
    facts = {"name": elicitation.quantity.name, "reason": sent_back.reason}
    depart(state, "reopened_at_review", [sent_back.quantity], **facts)
    reopen(state, elicitation)
    # The results may have been computed after their own step was skipped.
    state.timeline.skipped -= {s.id for s in state.steps.values() if s.rules.awaits == "results"}
    fold(ev.Moved(to=event.to), state, entry)
