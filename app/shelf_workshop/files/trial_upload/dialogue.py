"""Questions that are asked one at a time, and whose answers can be changed afterwards.

A sequence of questions is an ordinary function, run again from the start after each answer. It
stops at the first question that has neither a saved answer nor one that the app has worked out.
"""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

T = TypeVar("T")
# A table's header, and then its rows.
Rows = Sequence[Sequence[str]]
# Saved for typed fields that had a problem, so that the page does not move on as they are mended.
REFUSED = "refused"


class Cache(Protocol):
    """A function that returns the result of `work`, kept until `depends_on` changes."""

    def __call__(self, name: str, depends_on: object, work: Callable[[], T]) -> T: ...


def digest(*words: str) -> str:
    """Return a short hash of some words, so that nothing from a file is written to a draft."""
    return hashlib.sha256("\0".join(words).encode(errors="replace")).hexdigest()[:12]


def saved_answer(labels: Iterable[str]) -> str:
    """Return the text that is saved for choosing the options with these labels."""
    return " ".join(map(digest, labels)) or "none"


class TextField(NamedTuple):
    """A line of text that a question asks for. `caption` may quote the file, and `label` not."""

    name: str
    label: str
    caption: str = ""
    placeholder: str = ""


@dataclass(frozen=True)
class Question(Generic[T]):
    """A question, with its `options` by label. `topic` names it in the list of answers.

    It is not asked if the app has worked out the `usual` labels. Its answer lapses if what it is
    `about` changes. The `shortlist` is offered first, and `table` is shown to help. A question
    with `fields` asks for those to be typed, and has one option, which confirms them.
    """

    topic: str
    wording: str
    options: Mapping[str, T]
    usual: Sequence[str] | None = None
    about: str = ""
    note: str = ""
    shortlist: Sequence[str] = ()
    table: Rows = ()
    takes_several: bool = False
    may_be_empty: bool = False
    fields: Sequence[TextField] = ()
    problem: str = ""

    @property
    def id(self) -> str:
        """The name under which the answer is saved."""
        return f"answer-{digest(self.topic, self.about)}"


class Answered(NamedTuple):
    """A question and the labels of its answer, which the user `chose` or the app worked out."""

    question: Question[Any]
    labels: Sequence[str]
    chose: bool


class UnansweredError(Exception):
    """Stops a sequence at the question that must be asked next."""

    def __init__(self, question: Question[Any]) -> None:
        super().__init__(question.wording)
        self.question = question


@dataclass
class Dialogue:
    """One run through a sequence of questions, given the `saved` answers and typed fields.

    `answered` collects the questions that were passed, and `findings` sentences on what is known.
    """

    saved: Mapping[str, str]
    remembered: Cache
    answered: dict[str, Answered] = field(default_factory=dict)
    findings: list[str] = field(default_factory=list)

    def ask(self, question: Question[T]) -> T:
        """Return the value of a question's answer, or raise `UnansweredError`."""
        return self.ask_several(question)[0]

    def ask_several(self, question: Question[T]) -> list[T]:
        """Return the values of the options in a question's answer, or raise `UnansweredError`."""
        saved = self.saved.get(question.id, "")
        labels = [label for label in question.options if digest(label) in saved.split()]
        chose = bool(labels) or (question.may_be_empty and saved == saved_answer([]))
        if not chose:
            if question.usual is None:
                raise UnansweredError(question)
            labels = list(question.usual)
        self.answered[question.id] = Answered(question, labels, chose)
        return [question.options[label] for label in labels]

    def typed(self, name: str) -> str:
        """Return what has been typed in a text field, on one line."""
        return " ".join(self.saved.get(name, "").split())
