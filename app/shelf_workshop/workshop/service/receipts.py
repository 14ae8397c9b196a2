"""Remembers each expert's last reply, and the files that were refused, so that receipts can last.

A last reply is stored among that expert's drafts, where erasing and striking out reach it. A
refused file may name anyone, so it is remembered only in memory, and only until the next erasure.
"""

from collections.abc import Mapping
from datetime import date
from typing import cast
from weakref import WeakKeyDictionary

from shelf_workshop.workshop.meeting.replies import LastReply, Outcome, Part, PartReceipt
from shelf_workshop.workshop.meeting.seats import Seat
from shelf_workshop.workshop.service.live import Workshop, now
from shelf_workshop.workshop.storage.drafts import Draft, Value

_DRAFT = "last reply"
_REFUSED = WeakKeyDictionary[Workshop, tuple[int, dict[str, str]]]()


def remember_reply(workshop: Workshop, expert: str, parts: Mapping[Part, PartReceipt]) -> None:
    """Store what became of each part of an expert's reply, in place of their previous one."""
    fields: dict[str, Value] = {"day": now().date().toordinal()}
    for part, receipt in parts.items():
        # The outcome is in the field's name, since striking out a word changes only values.
        fields[f"{receipt.outcome} {part.tag}"] = receipt.subject
        # An unsaved part's explanation is kept with that part, and goes when it is discarded.
        if receipt.why and receipt.outcome in ("saved", "repeated"):
            fields[f"why {part.tag}"] = receipt.why
    workshop.drafts.put(expert, _DRAFT, Draft(based_on=workshop.state.seq, fields=fields))
    workshop.drafts.write()


def last_reply(workshop: Workshop, expert: str) -> LastReply | None:
    """Return what became of the last form that an expert sent, or None if none is remembered."""
    if (draft := workshop.drafts.of(expert).get(_DRAFT)) is None:
        return None
    parts = {}
    for name, subject in draft.fields.items():
        outcome, _, tag = name.partition(" ")
        if outcome not in ("day", "why"):
            why = str(draft.fields.get(f"why {tag}", ""))
            parts[Part.of(tag)] = PartReceipt(str(subject), cast(Outcome, outcome), why)
    return LastReply(date.fromordinal(cast(int, draft.fields["day"])), parts)


def refused_files(workshop: Workshop, seat: Seat) -> dict[str, str]:
    """Return why each file that the facilitator uploaded was refused, by the file's name."""
    with workshop.lock:
        workshop.role(seat, "facilitator")
        removals, files = _REFUSED.get(workshop, (0, {}))
        return dict(files) if removals == workshop.removals else {}


def remember_refusal(workshop: Workshop, seat: Seat, name: str, why: str) -> None:
    """Remember why the file with this name was refused."""
    with workshop.lock:
        _REFUSED[workshop] = workshop.removals, refused_files(workshop, seat) | {name: why}


def forget_refusal(workshop: Workshop, seat: Seat, name: str) -> None:
    """Forget that a file with this name was refused, if one was."""
    with workshop.lock:
        files = refused_files(workshop, seat)
        files.pop(name, None)
        _REFUSED[workshop] = workshop.removals, files
