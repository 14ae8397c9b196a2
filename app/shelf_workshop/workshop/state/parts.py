"""What the state holds about each expert, quantity and relation."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace

from pydantic import Field

from elicitation_core.distributions.forms import Pool
from elicitation_core.model import Id, Model, Prose
from shelf_workshop.workshop.events import CheckStatus, ScenarioChosen
from shelf_workshop.workshop.meeting.curve_reviews import SentBack, ShownCurves
from shelf_workshop.workshop.meeting.expert_pools import pool_of
from shelf_workshop.workshop.meeting.findings import (
    Answer,
    Attempt,
    Closure,
    Lateness,
    Objection,
    Post,
    Realisation,
    Reflection,
    Responses,
)
from shelf_workshop.workshop.meeting.hazard import Verdict
from shelf_workshop.workshop.meeting.histories import CollectedBy, OwnHistory
from shelf_workshop.workshop.meeting.model_choice import ModelChoice
from shelf_workshop.workshop.meeting.rio import Questions
from shelf_workshop.workshop.meeting.seats import letter_index
from shelf_workshop.workshop.questions.implications import RelationResult
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.questions.relations import Relation


class ChecklistAnswer(Model):
    """The facilitator's statement of whether a TSD 26 recommendation was met."""

    status: CheckStatus
    text: Prose


class Review(Model):
    """An expert's approval of, or comment on, one version of the record.

    `digest` names the version for people, and `content` is this release's hash of what it held.

    `letters` are those that the record had then, which the comment may use.
    """

    digest: Id
    content: Id
    approves: bool
    comment: Prose
    letters: dict[Id, Id] = Field(exclude=True)


class LessonProgress(Model):
    """The option that an expert last chose in a lesson, and whether they have passed it."""

    option: int
    passed: bool


@dataclass
class Expert:
    """One expert's place and progress in the workshop. Their name is stored elsewhere."""

    draw: int
    letter: str | None = None
    subpanel: int = 0
    joined: bool = False
    absent: bool = False
    erased: bool = False
    lessons: dict[str, LessonProgress] = field(default_factory=dict)
    reviews: list[Review] = field(default_factory=list)
    # The rounds in which they were interviewed.
    interviews: set[int] = field(default_factory=set)
    sees_scores: bool = False
    # The ways in which they have given or kept an answer.
    sources: set[CollectedBy] = field(default_factory=set)
    took_lessons_by_form: bool = False

    @property
    def passed(self) -> set[str]:
        """The names of the lessons that the expert has passed."""
        return {name for name, progress in self.lessons.items() if progress.passed}


class Response(Model):
    """An expert's acceptance of, or objection to, a proposed distribution."""

    accepts: bool
    comment: Prose
    by_facilitator: bool
    aloud: bool = False


@dataclass
class AttemptResponses:
    """The experts to whom an attempt was put, those absent, and their responses in order."""

    asked: set[str] = field(default_factory=set)
    absent: set[str] = field(default_factory=set)
    given: list[tuple[str, Response]] = field(default_factory=list)
    # The responses that came late, by their position in `given`.
    late: dict[int, Lateness] = field(default_factory=dict)
    # How many responses had come when the facilitator last closed the quantity or kept its result.
    considered: int = 0

    @property
    def latest(self) -> dict[str, Response]:
        """The most recent response of each expert, by expert id."""
        return dict(self.given)

    def shown(self, letters: Mapping[str, str]) -> Responses:
        """Return the responses as the group sees them: counts, and objections by letter."""
        latest = self.latest
        objections = []
        for position, (who, said) in enumerate(self.given):
            if said.accepts:
                continue
            withdrawn = latest[who].accepts
            late = self.late.get(position)
            objections.append(
                Objection(
                    expert=letters[who],
                    comment=said.comment,
                    withdrawn=withdrawn,
                    late=late,
                    pending=bool(late) and not withdrawn and position >= self.considered,
                )
            )
        return Responses(
            asked=len(self.asked | latest.keys()),
            accepted=sum(said.accepts for said in latest.values()),
            absent=len(self.absent - latest.keys()),
            by_facilitator=sum(said.by_facilitator for said in latest.values()),
            aloud=sum(said.aloud for said in latest.values()),
            objections=tuple(sorted(objections, key=lambda said: letter_index(said.expert))),
            remarks=tuple(sorted(s.comment for _, s in self.given if s.accepts and s.comment)),
        )


@dataclass
class CurveReview:
    """One showing of a comparison's curves, and all that was said of it. Experts are by id."""

    id: str
    shown: ShownCurves
    concordance: float | None = None
    suggested: dict[str, float] = field(default_factory=dict)
    responses: AttemptResponses = field(default_factory=AttemptResponses)
    is_closed: bool = False
    reason: str = ""
    sent_back: SentBack | None = None

    @property
    def is_settled(self) -> bool:
        """Whether the review is closed, and no objection has come since."""
        since = dict(self.responses.given[self.responses.considered :])
        return self.is_closed and all(response.accepts for response in since.values())


@dataclass
class Elicitation:
    """All that has been said about one quantity. Experts are keyed by id."""

    quantity: Quantity
    superseded: bool = False
    replaces: str | None = None
    # The experts saw each other's answers to an earlier definition of this quantity.
    follows_reveal: bool = False
    # Whether it was defined after the judging had begun.
    is_late: bool = False
    # The highest round that has been opened for it.
    round: int = 1
    answers: dict[str, OwnHistory] = field(default_factory=dict)
    sent_back: dict[str, str] = field(default_factory=dict)
    scenario: ScenarioChosen | None = None
    verdicts: dict[Verdict, str] = field(default_factory=dict)
    revealed: bool = False
    questions: Questions | None = None
    attempts: list[Attempt] = field(default_factory=list)
    # The experts' responses to each attempt, by its number.
    hearings: dict[int, AttemptResponses] = field(default_factory=dict)
    on_table: bool = False
    closure: Closure | None = None
    choices: dict[int, ModelChoice] = field(default_factory=dict)
    posts: list[Post] = field(default_factory=list)
    realisation: Realisation | None = None
    # The experts have been shown this seed's true value, or will be once it is known.
    truth_revealed: bool = False
    # The question as it was put to the experts before each correction of its trial's names.
    former_names: list[Quantity] = field(default_factory=list)

    @property
    def as_first_asked(self) -> Quantity:
        """The quantity without later corrections to names, which make no expert's form stale."""
        return self.former_names[0] if self.former_names else self.quantity

    def history(self, expert: str) -> OwnHistory:
        """Return an expert's answers to this quantity, which are empty if they gave none."""
        return self.answers.get(expert) or OwnHistory()

    def among(self, members: Container[str], subpanel: int = 0) -> "Elicitation":
        """Return a copy with only what these experts said or were told, and no result."""
        return replace(
            self,
            answers={who: history for who, history in self.answers.items() if who in members},
            posts=[post for post in self.posts if post.is_for(subpanel, members)],
            attempts=[],
            on_table=False,
        )

    @property
    def hearing(self) -> AttemptResponses | None:
        """The experts' responses to the currently proposed or accepted distribution, if any."""
        return self.hearings.get(len(self.attempts)) if self.on_table else None

    @property
    def judged(self) -> dict[str, Answer]:
        """The answer that counts for each expert, by id, leaving out those who declined."""
        counted = {who: history.current for who, history in self.answers.items()}
        return {who: answer for who, answer in counted.items() if answer and answer.statement}

    @property
    def progress(self) -> tuple[int, int]:
        """The numbers of answers given and of distributions proposed, which never fall."""
        return sum(len(history.given) for history in self.answers.values()), len(self.attempts)

    def pool(self) -> Pool | None:
        """Return the equal-weight linear pool of the counted answers, if there are any."""
        return pool_of(self.judged, self.quantity.scale)[0] if self.judged else None


@dataclass
class RelationState:
    """All that has been said about a relation. `values` are the group's."""

    relation: Relation
    reflections: dict[str, Reflection] = field(default_factory=dict)
    values: tuple[float, ...] | None = None
    accepted: RelationResult | None = None
