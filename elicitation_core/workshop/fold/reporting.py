"""Folds the events that come after the meeting."""

from elicitation_core.workshop import events as ev
from elicitation_core.workshop.accounts import Assertion, Review
from elicitation_core.workshop.events import Entry
from elicitation_core.workshop.fold.base import fold
from elicitation_core.workshop.state import State


@fold.register
def _(event: ev.ModelsChosen, state: State, entry: Entry) -> None:
    state.elicitations[event.quantity].choices[event.view] = event.choice


@fold.register
def _(event: ev.Vouched, state: State, entry: Entry) -> None:
    state.assurances[event.item] = Assertion(status=event.status, text=event.text)


@fold.register
def _(event: ev.MarkedConfidential, state: State, entry: Entry) -> None:
    (state.confidential.add if event.confidential else state.confidential.discard)(event.id)


@fold.register
def _(event: ev.DraftSent, state: State, entry: Entry) -> None:
    state.draft_sent = entry.at.date()


@fold.register
def _(event: ev.RecordReviewed, state: State, entry: Entry) -> None:
    review = Review(digest=event.digest, approves=event.approves, comment=event.comment)
    state.experts[entry.by].reviews.append(review)
