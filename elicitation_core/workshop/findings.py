"""What is known about a quantity, with no name in it. Pages and the record are drawn from these."""

from typing import Literal

from pydantic import Field

from elicitation_core.distributions.forms import LinearPool
from elicitation_core.model import Model
from elicitation_core.survival.evidence import Evidence
from elicitation_core.survival.scenario import Scenario
from elicitation_core.workshop.hazard import Discussion
from elicitation_core.workshop.quantities import Quantity
from elicitation_core.workshop.quartiles import Disagreement, Quartiles, disagreements
from elicitation_core.workshop.rio import Proposal, Questions

Timing = Literal["independent", "after_discussion", "after_reveal"]


class Answer(Model):
    """One version of an expert's answer. With no statement, the expert declined."""

    round: int
    statement: Quartiles | None
    rationale: str
    timing: Timing
    by_facilitator: bool
    confirmed: tuple[str, ...]
    withdrawn: bool = False


class History(Model):
    """An expert's answers about one quantity, oldest first, and the rounds they kept one in."""

    versions: tuple[Answer, ...] = ()
    kept: tuple[int, ...] = ()

    @property
    def current(self) -> Answer | None:
        return self.versions[-1] if self.versions and not self.versions[-1].withdrawn else None

    @property
    def statement(self) -> Quartiles | None:
        return self.current.statement if self.current else None

    def decided(self, round: int) -> bool:
        return self.current is not None and (round in self.kept or self.current.round >= round)


class Response(Model):
    accepts: bool
    comment: str
    by_facilitator: bool


class Attempt(Model):
    """A proposal and the experts' responses. `reason` justifies a pool despite disagreement."""

    number: int
    proposal: Proposal
    reason: str = ""
    responses: dict[str, Response]

    @property
    def acceptances(self) -> int:
        return sum(response.accepts for response in self.responses.values())


class Closure(Model):
    """The end of a quantity. `reason` explains closing without everyone's acceptance."""

    reason: str
    pool: LinearPool | None


class RemarkOnStep(Model):
    stage: str
    text: str


class Findings(Model):
    """Experts are keyed by letter. Whatever a seat may not see yet is empty."""

    quantity: Quantity
    evidence: Evidence
    superseded: bool = False
    hazard: Discussion | None = None
    revealed: bool = False
    answers: dict[str, History] = Field(default_factory=dict)
    scenario: Scenario | None = None
    # Why no scenario was shown.
    reason: str = ""
    questions: Questions | None = None
    attempts: tuple[Attempt, ...] = ()
    on_table: bool = False
    closure: Closure | None = None
    notes: tuple[RemarkOnStep, ...] = ()

    @property
    def statements(self) -> dict[str, Quartiles]:
        """Each expert's judgement as it now stands."""
        return {who: h.statement for who, h in self.answers.items() if h.statement}

    @property
    def first_statements(self) -> dict[str, Quartiles]:
        """Each expert's judgement as it was first shown."""
        firsts = {who: h.versions[0].statement for who, h in self.answers.items() if h.versions}
        return {who: statement for who, statement in firsts.items() if statement}

    @property
    def disagreements(self) -> list[Disagreement]:
        return disagreements(self.statements)

    @property
    def attempt(self) -> Attempt | None:
        """The attempt that is before the group, or that it accepted."""
        return self.attempts[-1] if self.on_table else None

    @property
    def result(self) -> Attempt | None:
        return self.attempt if self.closure else None
