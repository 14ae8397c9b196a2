"""Folds the events that lead to RIO's distribution."""

from elicitation_core.workshop import events as ev
from elicitation_core.workshop.accounts import Elicitation
from elicitation_core.workshop.events import Entry, Place
from elicitation_core.workshop.findings import Attempt, Closure, Response
from elicitation_core.workshop.fold.base import depart, fold
from elicitation_core.workshop.fold.relating import lapse
from elicitation_core.workshop.state import State


def reopen(state: State, elicitation: Elicitation) -> None:
    """Set a result aside. Answers that came too late for it now count."""
    if elicitation.closure and not elicitation.truth_revealed:
        for who, history in elicitation.answers.items():
            versions = tuple(
                a.model_copy(update={"timing": "after_reveal"}) if a.timing == "after_result" else a
                for a in history.versions
            )
            elicitation.answers[who] = history.model_copy(update={"versions": versions})
    elicitation.closure, elicitation.on_table = None, False
    lapse(state, [elicitation.quantity.id])


def _reopen(state: State, quantity: str) -> Elicitation:
    elicitation = state.elicitations[quantity]
    if elicitation.closure:
        depart(state, f"Attempt {len(elicitation.attempts)} had been accepted, but was reopened.")
    reopen(state, elicitation)
    state.place = Place(step=state.place.step)
    return elicitation


@fold.register
def _(event: ev.RioAsked, state: State, entry: Entry) -> None:
    _reopen(state, event.quantity).questions = event.questions


@fold.register
def _(event: ev.Proposed, state: State, entry: Entry) -> None:
    elicitation = _reopen(state, event.quantity)
    number = len(elicitation.attempts) + 1
    elicitation.attempts.append(
        Attempt(
            number=number,
            proposal=event.proposal,
            camps=event.camps,
            members=event.members,
            reason=event.reason,
            responses={},
        )
    )
    elicitation.on_table = True
    if event.reason:
        depart(state, "The pool was proposed despite a significant disagreement.", event.reason)


@fold.register
def _(event: ev.FeedbackGiven, state: State, entry: Entry) -> None:
    attempts = state.elicitations[event.quantity].attempts
    feedback = (*attempts[-1].feedback, event.feedback)
    attempts[-1] = attempts[-1].model_copy(update={"feedback": feedback})


@fold.register
def _(event: ev.Responded, state: State, entry: Entry) -> None:
    attempts = state.elicitations[event.quantity].attempts
    attempt = attempts[event.attempt - 1]
    response = Response(
        accepts=event.accepts, comment=event.comment, by_facilitator=entry.by != event.expert
    )
    responses = {**attempt.responses, event.expert: response}
    attempts[event.attempt - 1] = attempt.model_copy(update={"responses": responses})


@fold.register
def _(event: ev.Accepted, state: State, entry: Entry) -> None:
    elicitation = state.elicitations[event.quantity]
    elicitation.closure = Closure(reason=event.reason, pool=event.pool)
    lapse(state, [event.quantity])
    state.days.add(entry.at.date())
    if event.reason:
        depart(state, "The quantity was closed without every expert's acceptance.", event.reason)
