"""An expert's papers: what their form is to ask, and the parts of replies that were not saved.

Those are kept among that expert's drafts, where erasing and striking out reach them, and their next
form starts from them.
"""

from collections.abc import Collection
from typing import NamedTuple

from shelf_workshop.workshop.meeting.replies import (
    Fate,
    Part,
    Unsaved,
)
from shelf_workshop.workshop.meeting.seats import ENQUIRY, Seat
from shelf_workshop.workshop.privacy.views import Member, View
from shelf_workshop.workshop.privacy.visibility import room, view_for
from shelf_workshop.workshop.queries import forms
from shelf_workshop.workshop.questions.challenges import CHECKED
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.service.live import NoAccessError, Workshop
from shelf_workshop.workshop.state.state import State
from shelf_workshop.workshop.storage.drafts import Draft, Value

MAX_KEPT = 500
_DRAFT = "reply "
_NOTES = ("_subject", "_outcome", "_why", "_step")
Typed = dict[str, str]


class Papers(NamedTuple):
    """All that an expert's form and email are made from. `view` is that expert's own."""

    view: View
    parts: list[Part]
    unsaved: list[Unsaved]

    @property
    def me(self) -> Member:
        assert self.view.me
        return self.view.me

    def held(self, part: Part) -> Unsaved | None:
        """What the expert last sent for a part of the form, if it is waiting for them."""
        return next((u for u in self.unsaved if u.fate.outcome == "held" and u.is_for(part)), None)


def papers_of(workshop: Workshop, seat: Seat, experts: Collection[str] = ()) -> list[Papers]:
    """An expert's own papers. The facilitator has those of these `experts`, or of everyone."""
    with workshop.lock:
        state, role = workshop.state, workshop.role(seat, "expert", "facilitator")
        known = [seat.id] if role == "expert" else [e for e in state.experts if e in state.people]
        if not set(experts) <= set(known):
            raise NoAccessError("Your link does not give access to that expert's form.")
        shared = room(state)
        return [
            Papers(
                view_for(state, who, "expert", shared),
                list(forms.parts(state, who)),
                unsaved_of(workshop, who),
            )
            for who in experts or known
        ]


def unsaved_of(workshop: Workshop, expert: str) -> list[Unsaved]:
    """What was held for a part that the form no longer has is out of date."""
    found, asked = [], list(forms.parts(workshop.state, expert))
    for name, draft in workshop.drafts.of(expert).items():
        if name.startswith(_DRAFT):
            typed = {field: str(value) for field, value in draft.fields.items()}
            subject, outcome, why, step = map(typed.pop, _NOTES)
            part = Part.of(name.removeprefix(_DRAFT))
            kept = Unsaved(part, typed, Fate(subject, "held", why), step)
            if outcome != "held":
                kept = kept._replace(fate=Fate(subject, "stale", why))
            elif not any(map(kept.is_for, asked)):
                why = f"A query on this was never settled. {quoted(workshop.state, part, typed)}"
                kept = kept._replace(fate=Fate(subject, "stale", why), step="")
            found.append(kept)
    return found


def quoted(state: State, part: Part, typed: Typed) -> str:
    named = ENQUIRY if part.kind == "person" else {"rationale": "Reasons"}
    if asked := state.elicitations.get(part.id):
        named = named | labels(asked.quantity, typed)
    said = (
        f"{named.get(field, field.capitalize())}: “{words}”"
        for field, words in typed.items()
        if words and field not in ("edges", CHECKED) and "-" not in field
    )
    return f"It was not used. {'; '.join(said)}."


def corrections(workshop: Workshop, seat: Seat) -> list[str]:
    """The experts whose forms give other details, such as interests, than those that are saved."""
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
    """Forget what was kept from a reply."""
    workshop.role(seat, "facilitator")
    workshop.drafts.put(expert, _DRAFT + part.tag, None)
    workshop.drafts.write()


def labels(quantity: Quantity, typed: Typed) -> dict[str, str]:
    return quantity.method.read(typed, quantity.scale).labels


def keep(workshop: Workshop, who: str, part: Part, typed: Typed, fate: Fate) -> None:
    """Keep a part that was not saved. Whatever was held for the same question is superseded."""
    drafts = workshop.drafts
    for name, draft in drafts.of(who).items() if fate.outcome != "stale" else ():
        is_held = name.startswith(_DRAFT) and draft.fields["_outcome"] == "held"
        if is_held and Part.of(name.removeprefix(_DRAFT)).asks_as(part):
            drafts.put(who, name, None)
    if fate.outcome != "saved" and len(drafts.of(who)) < MAX_KEPT:
        said = fate.subject, fate.outcome, fate.why, workshop.state.place.step
        notes = dict(zip(_NOTES, said, strict=True))
        fields: dict[str, Value] = {**typed, **notes}
        drafts.put(who, _DRAFT + part.tag, Draft(based_on=part.seen, fields=fields))
