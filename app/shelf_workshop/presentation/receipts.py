"""The receipt for an expert's reply. Its problems come first, and go once they are settled."""

from typing import NamedTuple

from elicitation_core.numbers import listed
from shelf_workshop.presentation.replies import reasons_held
from shelf_workshop.workshop.meeting.replies import Part, PartReceipt, UnsavedPart
from shelf_workshop.workshop.service.correspondence import Correspondence

_BLANK, _UNFINISHED, _LATE = "Left blank", "Not finished", "Saved, but too late to count"
_SAVED, _REPEATED, _SETTLED = "Saved", "Unchanged", "No longer outstanding"


class Receipt(NamedTuple):
    """What became of a returned form. `sender` is empty if the whole file was refused.

    `unsaved` explains each part that could not be saved, `gaps` names the other parts that need
    attention, and `notes` covers the rest.
    """

    sender: str
    unsaved: list[str]
    gaps: list[str]
    notes: list[str]

    @classmethod
    def refusal(cls, why: str) -> "Receipt":
        """Return the receipt for a file of which nothing was used."""
        return cls("", [why], [], [])

    @property
    def problems(self) -> list[str]:
        """A sentence or two on everything that needs attention."""
        return [*self.unsaved, *self.gaps]

    @property
    def lines(self) -> list[str]:
        """The whole receipt, with its problems first."""
        return [*self.problems, *self.notes]


def unsettled(correspondence: Correspondence) -> list[UnsavedPart]:
    """Return the unsaved parts that a receipt raises: all queries, and recent unused parts."""
    reply = correspondence.last_reply
    found = []
    for unsaved in correspondence.unsaved:
        is_in_last_reply = reply is not None and unsaved.part in reply.parts
        is_recent = is_in_last_reply or unsaved.step in ("", correspondence.view.step.id)
        if unsaved.receipt.outcome == "held" or (is_recent and not unsaved.is_superseded):
            found.append(unsaved)
    return found


def explanation(correspondence: Correspondence, unsaved: UnsavedPart) -> str:
    """Return why a part of a reply was not saved, in words that its expert can read."""
    subject = unsaved.receipt.subject
    if unsaved.receipt.outcome == "held":
        return f"{subject} is not saved yet. {' '.join(reasons_held(correspondence, unsaved))}"
    return f"{subject} could not be used. {unsaved.receipt.why}"


def receipt(correspondence: Correspondence) -> Receipt:
    """Return the receipt for an expert's last reply, allowing for all that has happened since."""
    reply, unsaved = correspondence.last_reply, unsettled(correspondence)
    subjects: dict[str | None, list[str]] = {}
    remarks = []
    for part, result in reply.parts.items() if reply else ():
        if any(kept.part.is_same_question(part) for kept in unsaved):
            continue
        if result.why:
            remarks.append(f"{result.subject}: {result.why}")
        else:
            subjects.setdefault(_heading(correspondence, part, result), []).append(result.subject)

    def lines(*headings: str) -> list[str]:
        return [f"{name}: {listed(subjects[name])}." for name in headings if name in subjects]

    return Receipt(
        correspondence.me.person.name,
        [explanation(correspondence, kept) for kept in unsaved],
        lines(_LATE, _BLANK, _UNFINISHED),
        remarks + lines(_SAVED, _REPEATED, _SETTLED),
    )


def _heading(correspondence: Correspondence, part: Part, result: PartReceipt) -> str | None:
    """Return the heading to list a part under, or None if it is blank and need not be filled in."""
    is_needed = any(map(part.is_same_question, correspondence.needed))
    task = correspondence.me.tasks.get(part.id) if part.kind == "answer" else None
    if result.outcome == "blank":
        return _BLANK if is_needed else None
    if result.outcome in ("held", "stale"):
        return _SETTLED
    if task and task.history.is_uncounted:
        return _LATE
    if is_needed and part.kind in ("lessons", "dossier"):
        return _UNFINISHED
    return _SAVED if result.outcome == "saved" else _REPEATED
