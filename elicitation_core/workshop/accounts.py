"""What the state holds about each expert, quantity and relation."""

from dataclasses import dataclass, field

from elicitation_core.distributions.forms import Pool
from elicitation_core.model import Id, Model, Prose
from elicitation_core.workshop.events import ScenarioChosen, Status
from elicitation_core.workshop.findings import (
    Answer,
    Attempt,
    Closure,
    History,
    ModelChoice,
    Post,
    Realisation,
    Reflection,
)
from elicitation_core.workshop.hazard import Verdict
from elicitation_core.workshop.implications import Implied
from elicitation_core.workshop.pooling import pool_of
from elicitation_core.workshop.quantities import Quantity
from elicitation_core.workshop.relations import Relation
from elicitation_core.workshop.rio import Questions


class Departure(Model):
    """Something that the protocol does not foresee. It never says which expert.

    `about` holds the ids of the quantities that it concerns, or "dossier".
    """

    stage: Id
    what: Id
    reason: Prose = ""
    about: tuple[Id, ...] = ()


class Assertion(Model):
    """The facilitator's answer on a recommendation."""

    status: Status
    text: Prose


class Review(Model):
    digest: Id
    approves: bool
    comment: Prose


class LessonProgress(Model):
    option: int
    passed: bool


@dataclass
class Expert:
    draw: int
    letter: str | None = None
    absent: bool = False
    erased: bool = False
    lessons: dict[str, LessonProgress] = field(default_factory=dict)
    reviews: list[Review] = field(default_factory=list)
    # The rounds in which they were interviewed.
    interviews: set[int] = field(default_factory=set)
    sees_scores: bool = False

    @property
    def passed(self) -> set[str]:
        return {name for name, progress in self.lessons.items() if progress.passed}


@dataclass
class Elicitation:
    """All that has been said about one quantity. Experts are keyed by id."""

    quantity: Quantity
    superseded: bool = False
    replaces: str | None = None
    # The experts saw each other's answers to an earlier definition of this quantity.
    follows_reveal: bool = False
    answers: dict[str, History] = field(default_factory=dict)
    sent_back: dict[str, str] = field(default_factory=dict)
    scenario: ScenarioChosen | None = None
    verdicts: dict[Verdict, str] = field(default_factory=dict)
    revealed: bool = False
    # How many of each expert's versions were replaced before the reveal, and so stay private.
    unseen: dict[str, int] = field(default_factory=dict)
    answered_at_reveal: set[str] = field(default_factory=set)
    questions: Questions | None = None
    attempts: list[Attempt] = field(default_factory=list)
    on_table: bool = False
    closure: Closure | None = None
    choices: dict[int, ModelChoice] = field(default_factory=dict)
    posts: list[Post] = field(default_factory=list)
    realisation: Realisation | None = None
    # The experts have been shown this seed's true value, or will be once it is known.
    truth_revealed: bool = False

    def history(self, expert: str) -> History:
        return self.answers.get(expert) or History()

    @property
    def judged(self) -> dict[str, Answer]:
        """The answers that now stand, leaving out those who declined."""
        return {who: a for who, h in self.answers.items() if (a := h.counted) and a.statement}

    def pool(self) -> Pool | None:
        """The equal-weight linear pool."""
        return pool_of(self.judged, self.quantity.scale)[0] if self.judged else None


@dataclass
class Related:
    """All that has been said about a relation. `values` are the group's."""

    relation: Relation
    reflections: dict[str, Reflection] = field(default_factory=dict)
    values: tuple[float, ...] | None = None
    accepted: Implied | None = None
