"""The `command` decorator, and the context in which a command is checked."""

import hashlib
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import wraps
from typing import Concatenate, ParamSpec

from elicitation_core.errors import InputError
from shelf_workshop.workshop.events import Event
from shelf_workshop.workshop.meeting.dossier import Attachment
from shelf_workshop.workshop.meeting.histories import Channel
from shelf_workshop.workshop.meeting.protocols import StepKind
from shelf_workshop.workshop.meeting.seats import Person, Role
from shelf_workshop.workshop.privacy.erasure import Erasure, Preview
from shelf_workshop.workshop.queries.decisions import DraftCache
from shelf_workshop.workshop.questions.datasets import Dataset
from shelf_workshop.workshop.questions.quantities import Survival
from shelf_workshop.workshop.state.parts import Elicitation
from shelf_workshop.workshop.state.state import State
from shelf_workshop.workshop.texts import line

P = ParamSpec("P")


@dataclass
class Context:
    """A command's state and sender, and the files and people to be saved with its event."""

    state: State
    seat: str
    role: Role
    # Gives an attachment's content.
    read: Callable[[str], bytes]
    draft_cache: DraftCache
    people: dict[str, Person | None] = field(default_factory=dict)
    datasets: list[Dataset] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    erasure: Erasure | None = None
    relayed_by: Channel | None = None

    @property
    def channel(self) -> Channel | None:
        """The route by which an answer came, or None if it is from the expert's own page."""
        return self.relayed_by or (None if self.role == "expert" else "phone")

    def new_id(self, prefix: str) -> str:
        """Return an id for a new item: the prefix followed by the next log entry's number."""
        return f"{prefix}{self.state.seq + 1}"

    def attach(self, name: str, content: bytes, is_picture: bool = False) -> Attachment:
        """Queue a file to be saved with the command's event, and return its `Attachment`."""
        digest = hashlib.sha256(content).hexdigest()
        self.files[digest] = content
        return Attachment(digest=digest, name=name, size=len(content), is_picture=is_picture)

    def erase(
        self, erasure: Erasure, seen: str | None, files: Collection[str] | None
    ) -> tuple[Preview, tuple[str, ...]]:
        """Queue an erasure, and return its preview and the digests of the files to remove.

        It is refused if the preview no longer has the digest `seen`. By default, the files to
        remove are those that hold the words.
        """
        preview = erasure.preview(self.state, self.read)
        if seen not in (None, preview.digest):
            raise InputError(
                "The workshop's text has changed since this list was made, so nothing was "
                "removed. Check the updated list, then try again."
            )
        self.erasure = erasure
        found = (attachment.digest for attachment in preview.files)
        return preview, tuple(found if files is None else files)

    def elicitation(self, quantity: str) -> Elicitation:
        """Return a quantity's elicitation, refusing one that was redefined or withdrawn."""
        if quantity not in self.state.order:
            raise InputError("That quantity has been redefined or withdrawn.")
        return self.state.elicitations[quantity]

    def survival(self, quantity: str) -> Survival:
        """Return a quantity's survival definition, refusing a quantity of any other kind."""
        if (survival := self.elicitation(quantity).quantity.survival) is None:
            raise InputError("That can be done only for a survival quantity.")
        return survival

    def placed(self, survival: Survival) -> Survival:
        """Return a survival question with its dataset's endpoint and subgroup filled in.

        An arm that is not in the uploaded data is refused.
        """
        facts = self.state.datasets.get(survival.dataset)
        if facts is None or all(arm.name != survival.arm for arm in facts.arms):
            raise InputError("Choose an arm from the uploaded data.")
        survival = survival.within(facts)
        outcome = line(survival.outcome, "what counts as surviving")
        return survival.model_copy(update={"outcome": outcome})

    def at(self, kind: StepKind, quantity: str) -> Elicitation:
        """Return a quantity's elicitation, refusing unless the meeting is at this step for it."""
        step = self.state.step
        self.require_sitting()
        if (step.kind, step.quantity) != (kind, quantity):
            raise InputError(f"The meeting has moved to “{self.state.title(step)}”.")
        return self.elicitation(quantity)

    def require_sitting(self) -> None:
        """Raise an `InputError` if the meeting is on a break or adjourned."""
        if self.state.timeline.pause is not None:
            paused = "on a break" if self.state.timeline.break_began else "adjourned"
            raise InputError(f"The meeting is {paused}. The facilitator must resume it first.")

    def expert(self, expert: str | None = None) -> str:
        """Return the id of the expert that a command is for, after checking it.

        An expert can act only for themselves, and the team only for an expert on the panel.
        """
        if self.role == "expert":
            if expert not in (None, self.seat):
                raise InputError("You can answer only for yourself.")
            return self.seat
        if expert not in self.state.experts or self.state.experts[expert].erased:
            raise InputError("That expert is not on the panel.")
        return expert


@dataclass(frozen=True)
class Command:
    """A request to change a workshop: who may send it, and the function that gives its event."""

    roles: tuple[Role, ...]
    decide: Callable[[Context], Event]
    whole_workshop: bool


def command(
    *roles: Role, whole_workshop: bool = False
) -> Callable[[Callable[Concatenate[Context, P], Event]], Callable[P, Command]]:
    """Return a decorator that turns a function into a factory of commands for these roles.

    The function checks the state and returns an event. A command for the `whole_workshop` applies
    to the real workshop even when sent from the practice exercise.
    """

    def decorate(rule: Callable[Concatenate[Context, P], Event]) -> Callable[P, Command]:
        @wraps(rule, assigned=("__module__", "__name__", "__doc__"))
        def make(*args: P.args, **kwargs: P.kwargs) -> Command:
            return Command(roles, lambda context: rule(context, *args, **kwargs), whole_workshop)

        return make

    return decorate
