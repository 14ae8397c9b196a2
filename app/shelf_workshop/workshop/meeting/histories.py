"""All that one expert has answered about one quantity. Only they and the team see this."""

from typing import Literal

from elicitation_core.model import Model
from shelf_workshop.workshop.meeting.findings import Answer, standing
from shelf_workshop.workshop.questions.asking import Statement

AnswerTiming = Literal["independent", "after_discussion", "after_reveal"]
# The ways in which an answer can come other than from the expert's own page.
Channel = Literal["form", "grid", "phone"]
# "facilitator" is format 1's word for the phone, which was then a departure from the protocol.
AnswerSource = Literal["expert", Channel, "facilitator", "file"]
# "all_keep" is the facilitator's one press for those who had not revised, and who sent nothing.
CollectedBy = Literal[AnswerSource, "all_keep"]


class Version(Model):
    """An answer, and how it came.

    It `counts` unless a result already rested on the earlier answers. It is `private` if it was
    replaced before the reveal.
    """

    answer: Answer
    timing: AnswerTiming
    source: AnswerSource
    counts: bool = True
    private: bool = False


class OwnHistory(Model):
    """Their answers, oldest first, and the rounds in which they kept one."""

    given: tuple[Version, ...] = ()
    kept: tuple[int, ...] = ()

    @property
    def versions(self) -> list[Answer]:
        return [version.answer for version in self.given]

    @property
    def current(self) -> Answer | None:
        """Their view now, whether or not it came in time to count."""
        return standing(self.versions)

    @property
    def latest(self) -> Answer | None:
        """The same, or else the one that was sent back."""
        return self.current or next((a for a in reversed(self.versions) if a.withdrawn), None)

    @property
    def counted(self) -> Answer | None:
        """The answer from which any result is computed."""
        return standing([version.answer for version in self.given if version.counts])

    @property
    def is_uncounted(self) -> bool:
        return self.current is not self.counted

    @property
    def statement(self) -> Statement | None:
        return self.current.statement if self.current else None

    def last_in(self, round: int) -> Answer | None:
        return standing([answer for answer in self.versions if answer.round == round])

    def decided(self, round: int) -> bool:
        return self.current is not None and (round in self.kept or self.current.round >= round)

    def followed_by(self, version: Version) -> "OwnHistory":
        return self._with([*self.given, version])

    def sent_back(self) -> "OwnHistory":
        current = self.current
        return self._with(
            [
                version.model_copy(
                    update={"answer": current.model_copy(update={"withdrawn": True})}
                )
                if current and version.answer is current
                else version
                for version in self.given
            ]
        )

    def revealed(self) -> "OwnHistory":
        """The group sees only the last answer of each round."""
        return self._with(
            [
                version
                if self.current and version.answer is self.last_in(version.answer.round)
                else version.model_copy(update={"private": True})
                for version in self.given
            ]
        )

    def all_counted(self) -> "OwnHistory":
        if all(version.counts for version in self.given):
            return self
        return self._with([version.model_copy(update={"counts": True}) for version in self.given])

    def _with(self, given: list[Version]) -> "OwnHistory":
        return OwnHistory(given=tuple(given), kept=self.kept)
