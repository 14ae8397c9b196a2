"""The parts of an expert's spreadsheet form, the keys in its cells, and receipts for replies."""

import re
from collections.abc import Mapping
from datetime import date
from string import ascii_uppercase
from typing import Literal, NamedTuple, TypeVar, cast, get_args

from elicitation_core.errors import InputError
from elicitation_core.numbers import tidy

T = TypeVar("T")
PartKind = Literal["person", "lessons", "dossier", "answer", "post", "relation", "curves", "record"]
Outcome = Literal["saved", "repeated", "blank", "held", "stale"]

YES_NO = {True: "Yes", False: "No"}
KEEP_OR_REVISE = {True: "Keep", False: "Revise"}
NARROWER = "Narrower bins"
# How the question that checks an answer begins, by whether it is a bet.
CHECKS = {True: "A bet", False: "Does the chart above show what you believe?"}
# Only whole replies, since "Yes, but" may mean no.
_MEANS = {
    label: re.compile(pattern)
    for label, pattern in {
        "yes": "(yes )?(i )?(approved?|agreed?|accept(ed)?|confirm(ed)?|ok|okay|have|do)|done|read",
        "no": "(no )?(not approved|(i )?((do|have) not|(don|haven) t)( approve| agree)?|not yet)",
        "keep": "kept|keep (it|my answer)|same|unchanged|no change",
        "revise": "revised|changed?",
    }.items()
}
_KEY = re.compile(
    rf"form1\|(\w+)\|((?:{'|'.join(get_args(PartKind))}):\w*:\d{{1,9}}:\w*:\d{{1,9}})\|([\w-]+)"
)


class Part(NamedTuple):
    """A question or section of an expert's form, as it was when the form was made.

    `version` names the question's wording, or the record's. `seen` is the number of answers that
    the expert had given to it or, for the dossier, the version of the workshop.
    """

    kind: PartKind
    id: str = ""
    round: int = 0
    version: str = ""
    seen: int = 0

    @property
    def tag(self) -> str:
        """The form part's fields joined by colons, which `Part.of` parses."""
        return ":".join(map(str, self))

    @classmethod
    def of(cls, tag: str) -> "Part":
        """Parse a colon-separated `tag` into a form part."""
        kind, name, number, version, seen = tag.split(":")
        return cls(cast(PartKind, kind), name, int(number), version, int(seen))

    @property
    def is_preparation(self) -> bool:
        """Whether the part only prepares an expert for the questions, as the lessons do."""
        return self.kind in ("person", "lessons", "dossier")

    def is_same_question(self, other: "Part") -> bool:
        """Return whether both are the same question in the same round."""
        return self._replace(seen=0) == other._replace(seen=0)


class Key(NamedTuple):
    """The label in the hidden cell beside an answer, which says whose it is and what it answers.

    An expert's id is random, so it tells workshops apart too. It gives no access to anything.
    """

    expert: str
    part: Part
    field: str

    @property
    def text(self) -> str:
        """The key as the string that is written in a form's hidden cell."""
        return f"form1|{self.expert}|{self.part.tag}|{self.field}"

    @classmethod
    def read(cls, text: str) -> "Key | None":
        """Parse a form's hidden cell into a key, or return None if it holds anything else."""
        found = _KEY.fullmatch(text)
        return cls(found[1], Part.of(found[2]), found[3]) if found else None


class Reply(NamedTuple):
    """A form as it was filled in: each part's fields, as typed."""

    expert: str
    parts: dict[Part, dict[str, str]]


class PartReceipt(NamedTuple):
    """What became of one part of a reply. `why` can be read by the expert.

    An answer that `needs_confirming` has no fault, and waits only for the expert to confirm a query
    or accept a fitted curve.
    """

    subject: str
    outcome: Outcome
    why: str = ""
    needs_confirming: bool = False


class LastReply(NamedTuple):
    """The day on which an expert's latest form was uploaded, and what became of each part."""

    day: date
    parts: dict[Part, PartReceipt]


class UnsavedPart(NamedTuple):
    """A part of a reply that could not be saved, and the step at which it came.

    It `is_superseded` once a later answer to the same question has been saved, by any route.
    """

    part: Part
    typed: dict[str, str]
    receipt: PartReceipt
    step: str
    is_superseded: bool = False

    def is_for(self, part: Part) -> bool:
        """Return whether this unsaved reply is for the given form part, and is not superseded."""
        if part.kind == "answer":
            return self.part == part and not self.is_superseded
        return self.part.is_same_question(part)


def lettered(number: int) -> dict[int, str]:
    """Return the first `number` capital letters by index, to label a question's options."""
    return dict(enumerate(ascii_uppercase[:number]))


def chosen(typed: Mapping[str, str], field: str, choices: Mapping[T, str]) -> T | None:
    """Return the choice that a form field's text matches, or None if the field is blank.

    Loose wording is accepted, since Apple Numbers drops a cell's list of choices. Raise InputError
    if the text matches no single choice.
    """

    def plain(text: str) -> str:
        return " ".join(re.findall(r"\w+", tidy(text).casefold()))

    if not (written := typed.get(field, "").strip()):
        return None
    said = plain(written)
    labels = {choice: plain(label) for choice, label in choices.items()}
    # A letter may come with its option's words, as in "B. both".
    letter = re.fullmatch(r"(?:option )?\(?([a-z])(?:\s*[.):-].*)?", tidy(written), re.I | re.S)
    if letter and letter[1].lower() in labels.values():
        said = letter[1].lower()
    for label in labels.values():
        if label in _MEANS and _MEANS[label].fullmatch(said):
            said = label
            break
    found = [choice for choice, label in labels.items() if label == said]
    found = found or [choice for choice, label in labels.items() if said and label.startswith(said)]
    if len(found) != 1:
        offered = ", ".join(f"“{label}”" for label in choices.values())
        raise InputError(f"“{written[:40]}” is not one of the choices, which are {offered}.")
    return found[0]
