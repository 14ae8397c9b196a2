"""What each expert's form is to ask, and the parts of their replies that were not saved.

Those are kept among that expert's drafts, where erasing and striking out reach them, and their next
form starts from them.
"""

from collections.abc import Collection
from typing import NamedTuple

from shelf_workshop.workshop.meeting.replies import (
    LastReply,
    Part,
    PartReceipt,
    UnsavedPart,
)
from shelf_workshop.workshop.meeting.seats import ENQUIRY, Seat
from shelf_workshop.workshop.privacy.views import ExpertView, View
from shelf_workshop.workshop.privacy.visibility import shared_view, view_for
from shelf_workshop.workshop.queries import forms
from shelf_workshop.workshop.questions.challenges import CHECKED
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.service.live import NoAccessError, Workshop
from shelf_workshop.workshop.service.receipts import last_reply
from shelf_workshop.workshop.state import progress, roster
from shelf_workshop.workshop.state.state import State
from shelf_workshop.workshop.storage.drafts import Draft, Value

MAX_KEPT = 500
_DRAFT = "reply "
Typed = dict[str, str]


class Correspondence(NamedTuple):
    """All that an expert's form and email are made from. `view` is that expert's own.

    `parts` is empty, and there is no form, unless there is a question to put to them.
    """

    view: View
    parts: list[Part]
    unsaved: list[UnsavedPart]
    last_reply: LastReply | None

    @property
    def me(self) -> ExpertView:
        """The expert whose form and email these are."""
        assert self.view.me
        return self.view.me

    @property
    def needed(self) -> list[Part]:
        """The parts of the form that the expert still has to complete, or to settle a query on."""
        return [part for part in self.parts if self.held(part) or self._is_required(part)]

    def _is_required(self, part: Part) -> bool:
        if part.kind == "answer":
            return not self.me.tasks[part.id].history.decided(part.round)
        if part.kind == "record":
            return self.me.standing != "commented"
        if part.kind == "curves":
            return part.id not in self.me.curve_responses
        return part.kind != "post"

    @property
    def has_replied(self) -> bool:
        """Whether the expert has returned a form since the latest round or draft was opened."""
        if self.last_reply is None:
            return False
        latest = max((part.round for part in self.parts), default=0)
        asked = [part for part in self.parts if part.round == latest and not part.is_preparation]
        sent = self.last_reply.parts
        return not asked or any(part.is_same_question(own) for part in asked for own in sent)

    def held(self, part: Part) -> UnsavedPart | None:
        """Return what the expert last sent for a part of the form, if it is waiting for them."""
        return next(
            (u for u in self.unsaved if u.receipt.outcome == "held" and u.is_for(part)), None
        )


def correspondence_of(
    workshop: Workshop, seat: Seat, experts: Collection[str] = ()
) -> list[Correspondence]:
    """Return what each expert's form and email are made from.

    An expert gets only their own. The facilitator gets those of `experts`, or else everyone's.
    """
    with workshop.lock:
        state, role = workshop.state, workshop.role(seat, "expert", "facilitator")
        known = [seat.id] if role == "expert" else [e for e in state.experts if e in state.people]
        if not set(experts) <= set(known):
            raise NoAccessError("Your link does not give access to that expert's form.")
        shared = shared_view(state)
        return [
            Correspondence(
                view_for(state, who, "expert", shared),
                _form_parts(state, who),
                unsaved_of(workshop, who),
                last_reply(workshop, who),
            )
            for who in experts or known
        ]


def _form_parts(state: State, expert: str) -> list[Part]:
    """Return the parts of an expert's form, or none if it would have no questions in it."""
    parts = list(forms.parts(state, expert))
    return [] if all(part.is_preparation for part in parts) else parts


def unsaved_of(workshop: Workshop, expert: str) -> list[UnsavedPart]:
    """Return the parts of an expert's replies that were kept because they could not be saved.

    A part that was held with a query is out of date once their form no longer asks it.
    """
    state, found = workshop.state, []
    asked = list(forms.parts(state, expert))
    for name, draft in workshop.drafts.of(expert).items():
        if not name.startswith(_DRAFT):
            continue
        part, notes, typed = Part.of(name.removeprefix(_DRAFT)), draft.fields, _typed_in(draft)
        subject, why = str(notes["_subject"]), str(notes["_why"])
        receipt = PartReceipt(
            subject, "held", why, needs_confirming=bool(notes.get("_needs_confirming"))
        )
        is_superseded = _is_superseded(state, expert, part, draft)
        kept = UnsavedPart(part, typed, receipt, str(notes["_step"]), is_superseded)
        if notes["_outcome"] != "held":
            kept = kept._replace(receipt=PartReceipt(subject, "stale", why))
        elif not any(map(kept.is_for, asked)):
            why = f"Our query about it was never settled. {quoted(state, part, typed)}"
            kept = kept._replace(receipt=PartReceipt(subject, "stale", why), step="")
        found.append(kept)
    return found


def _typed_in(draft: Draft) -> Typed:
    """Return what the expert typed, without our own notes, whose names begin with "_"."""
    return {name: str(value) for name, value in draft.fields.items() if not name.startswith("_")}


def _saved_so_far(state: State, expert: str, part: Part) -> int:
    """Return a number that grows whenever something is saved for this part, by any route."""
    match part.kind:
        case "person":
            return int(roster.has_declared(state, expert))
        case "lessons":
            return len(roster.learnt(state, expert))
        case "dossier":
            return state.dossier.read.get(expert, 0)
        case "relation":
            related = state.relations.get(part.id)
            has_replied = related is not None and expert in related.reflections
            return int(has_replied and part.id not in progress.to_reflect_on(state, expert))
        case "curves":
            review = state.curve_reviews.get(part.id)
            return sum(who == expert for who, _ in review.responses.given) if review else 0
        case "record":
            return len(state.experts[expert].reviews)
        case "answer" | "post":
            elicitation = state.elicitations.get(part.id)
            if elicitation is None:
                return 0
            if part.kind == "post":
                return sum(post.expert == expert for post in elicitation.posts)
            history = elicitation.history(expert)
            return len(history.given) + len(history.kept)


def _is_superseded(state: State, expert: str, part: Part, draft: Draft) -> bool:
    """Return whether something later has been saved in place of a part that was kept."""
    saved_before = draft.fields.get("_saved_before")
    if isinstance(saved_before, int) and _saved_so_far(state, expert, part) > saved_before:
        return True
    elicitation = state.elicitations.get(part.id)
    if part.kind != "answer" or elicitation is None:
        return False
    history = elicitation.history(expert)
    # Parts that version 0.2.0 kept have no count of their own.
    if saved_before is None and len(history.given) > part.seen:
        return True
    return history.decided(part.round + 1) or _has_answered_replacement(state, expert, part.id)


def _has_answered_replacement(state: State, expert: str, quantity: str) -> bool:
    """Return whether an expert has answered any later definition of a quantity."""
    for later in state.elicitations.values():
        if later.replaces == quantity:
            has_answered = later.history(expert).has_answered
            return has_answered or _has_answered_replacement(state, expert, later.quantity.id)
    return False


def quoted(state: State, part: Part, typed: Typed) -> str:
    """Return a sentence that quotes what an expert typed in one part of a reply."""
    named = ENQUIRY if part.kind == "person" else {"rationale": "Reasons"}
    if asked := state.elicitations.get(part.id):
        named = named | labels(asked.quantity, typed)
    said = []
    for field, words in typed.items():
        # The name of a box that confirms a query has a hyphen.
        if words and field not in ("edges", CHECKED) and "-" not in field:
            said.append(f"{named.get(field, field.capitalize())}: “{words}”")
    return f"This is what the form said. {'; '.join(said)}."


def experts_with_corrections(workshop: Workshop, seat: Seat) -> list[str]:
    """Return the experts whose forms differ from their saved details, such as their interests."""
    with workshop.lock:
        workshop.role(seat, "facilitator")
        return [
            who
            for who in workshop.state.experts
            for name, draft in workshop.drafts.of(who).items()
            if name.startswith(_DRAFT)
            and Part.of(name.removeprefix(_DRAFT)).kind == "person"
            and draft.fields["_outcome"] == "stale"
        ]


def discard(workshop: Workshop, seat: Seat, expert: str, part: Part) -> None:
    """Delete an unsaved part of an expert's reply that was being kept."""
    workshop.role(seat, "facilitator")
    workshop.drafts.put(expert, _DRAFT + part.tag, None)
    workshop.drafts.write()


def labels(quantity: Quantity, typed: Typed) -> dict[str, str]:
    """Return the label of each value that a quantity asks for, by field."""
    return quantity.method.read(typed, quantity.scale).labels


def keep(workshop: Workshop, who: str, part: Part, typed: Typed, receipt: PartReceipt) -> None:
    """Store a part of an expert's reply that could not be saved, as one of their drafts.

    It replaces any earlier reply to the same question that was awaiting confirmation.
    """
    drafts, state = workshop.drafts, workshop.state
    saved_before: Value = _saved_so_far(state, who, part)
    if receipt.outcome != "stale":
        for name, draft in drafts.of(who).items():
            is_held = name.startswith(_DRAFT) and draft.fields["_outcome"] == "held"
            if is_held and Part.of(name.removeprefix(_DRAFT)).is_same_question(part):
                drafts.put(who, name, None)
    elif (earlier := drafts.of(who).get(_DRAFT + part.tag)) and _typed_in(earlier) == typed:
        # The same file has been dropped in again, which does not make it any newer.
        saved_before = earlier.fields.get("_saved_before")
    if receipt.outcome != "saved" and len(drafts.of(who)) < MAX_KEPT:
        fields: dict[str, Value] = {
            **typed,
            "_subject": receipt.subject,
            "_outcome": receipt.outcome,
            "_why": receipt.why,
            "_step": state.place.step,
            "_needs_confirming": receipt.needs_confirming,
            "_saved_before": saved_before,
        }
        drafts.put(who, _DRAFT + part.tag, Draft(based_on=part.seen, fields=fields))
