"""What the team and the experts add to the evidence dossier (TSD 26, section 3.3)."""

from collections.abc import Container
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from elicitation_core.model import Id, Label, Model, Prose

Part = Literal[
    "overview",
    "quantities",
    "summary",
    "survival",
    "characteristics",
    "population",
    "supporting",
    "appendices",
]
PARTS: dict[Part, str] = {
    "overview": "Overview",
    "quantities": "What you will be asked",
    "summary": "Summary of the evidence",
    "survival": "Survival in the trial",
    "characteristics": "The patients",
    "population": "The general population",
    "supporting": "Supporting evidence",
    "appendices": "Appendices",
}
ReadingProgress = Literal["unread", "read", "changed"]


class Attachment(Model):
    """A file that is stored beside the log, under its hash."""

    digest: Id
    name: Label
    size: int
    is_picture: bool


class DossierItem(Model):
    """The first row of `table` is its header."""

    id: Id
    part: Part
    title: Prose
    text: Prose
    table: tuple[tuple[Prose, ...], ...] = ()
    attachment: Attachment | None = None

    @property
    def as_passage(self) -> str:
        """All of it as one text, so that it is cleared for publication as a whole."""
        lines = [self.title, self.text, *map(" | ".join, self.table)]
        if file := self.attachment:
            lines.append(f"With the file {file.name} ({file.digest[:12]}).")
        return "\n".join(filter(None, lines))


class Comment(Model):
    """`missing` says that it is about evidence left out. `message` is the team's answer.

    An `aside` is not about the dossier: it was typed for a form that the meeting then left behind.
    """

    id: Id
    expert: Id
    missing: bool
    text: Prose
    attachment: Attachment | None = None
    message: Prose = ""
    aside: bool = False


@dataclass
class Dossier:
    """`changed` is the log's version at the last change, and `read` the version each one read."""

    items: dict[str, DossierItem] = field(default_factory=dict)
    comments: dict[str, Comment] = field(default_factory=dict)
    shared: date | None = None
    changed: int = 0
    read: dict[str, int] = field(default_factory=dict)

    def progress(self, expert: str) -> ReadingProgress:
        if expert not in self.read:
            return "unread"
        return "read" if self.read[expert] >= self.changed else "changed"

    def detach(self, digests: Container[str]) -> None:
        """Take these files off every item and comment."""
        for holders in (self.items, self.comments):
            for name, holder in holders.items():
                if holder.attachment and holder.attachment.digest in digests:
                    holders[name] = holder.model_copy(update={"attachment": None})  # type: ignore[assignment]

    @property
    def attachments(self) -> dict[str, Attachment]:
        holders: list[DossierItem | Comment] = [*self.items.values(), *self.comments.values()]
        return {
            holder.attachment.digest: holder.attachment for holder in holders if holder.attachment
        }
