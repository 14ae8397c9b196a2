"""The state of a workshop, and the questions that rules and views ask of it."""

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from elicitation_core.distributions.forms import LinearPool
from elicitation_core.model import Model
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.evidence import DAYS, Evidence, summarise
from elicitation_core.workshop.datasets import Dataset, DatasetFacts
from elicitation_core.workshop.events import Details, Note, Place, ScenarioChosen
from elicitation_core.workshop.findings import Attempt, Closure, History
from elicitation_core.workshop.hazard import Discussion, Point, Verdict
from elicitation_core.workshop.protocols import Protocol, Step
from elicitation_core.workshop.quantities import Quantity, Survival
from elicitation_core.workshop.quartiles import Quartiles
from elicitation_core.workshop.rio import Questions, pool_of
from elicitation_core.workshop.seats import HOST, STANDING, Person, Role, Seat


class Departure(Model):
    """Something that the protocol does not foresee. It never says which expert."""

    stage: str
    what: str
    reason: str = ""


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

    @property
    def passed(self) -> set[str]:
        return {name for name, progress in self.lessons.items() if progress.passed}


@dataclass
class Elicitation:
    """All that has been said about one quantity. Experts are keyed by id."""

    quantity: Quantity
    superseded: bool = False
    # The experts saw each other's answers to an earlier definition of this quantity.
    follows_reveal: bool = False
    answers: dict[str, History] = field(default_factory=dict)
    sent_back: dict[str, str] = field(default_factory=dict)
    scenario: ScenarioChosen | None = None
    revealed: bool = False
    # How many of each expert's versions were replaced before the reveal, and so stay private.
    unseen: dict[str, int] = field(default_factory=dict)
    questions: Questions | None = None
    attempts: list[Attempt] = field(default_factory=list)
    on_table: bool = False
    closure: Closure | None = None

    def history(self, expert: str) -> History:
        return self.answers.get(expert) or History()

    @property
    def statements(self) -> dict[str, Quartiles]:
        return {who: h.statement for who, h in self.answers.items() if h.statement}

    def pool(self) -> LinearPool | None:
        return pool_of(self.statements.values())


@dataclass
class State:
    """A fold of the log, with the people and datasets that are stored beside it."""

    protocol: Protocol
    details: Details
    fictional: bool
    place: Place
    people: dict[str, Person] = field(default_factory=dict)
    data: dict[str, Dataset] = field(default_factory=dict)

    seq: int = 0
    commands: set[str] = field(default_factory=set)
    versions: dict[str, int] = field(default_factory=dict)
    archived: bool = False
    generations: dict[str, int] = field(default_factory=dict)
    revoked: set[str] = field(default_factory=set)

    datasets: dict[str, DatasetFacts] = field(default_factory=dict)
    elicitations: dict[str, Elicitation] = field(default_factory=dict)
    order: list[str] = field(default_factory=list)
    experts: dict[str, Expert] = field(default_factory=dict)

    opened: set[str] = field(default_factory=set)
    closed: set[str] = field(default_factory=set)
    skipped: set[str] = field(default_factory=set)
    pause: str | None = None
    days: set[date] = field(default_factory=set)
    lessons_led: set[str] = field(default_factory=set)
    verdicts: dict[str, dict[Verdict, str]] = field(default_factory=dict)
    points: dict[str, tuple[str, Point]] = field(default_factory=dict)
    notes: dict[str, Note] = field(default_factory=dict)
    departures: list[Departure] = field(default_factory=list)

    _evidence: dict[Survival, Evidence] = field(default_factory=dict, compare=False)

    def reorder(self, order: list[str]) -> None:
        self.order = order
        vars(self).pop("steps", None)

    @cached_property
    def steps(self) -> dict[str, Step]:
        return {step.id: step for step in self.protocol.steps(self.order)}

    @property
    def step(self) -> Step:
        return self.steps[self.place.step]

    def position(self, step: str) -> int:
        return list(self.steps).index(step)

    def title(self, step: Step) -> str:
        if step.quantity is None:
            return step.stage.title
        return f"{step.stage.title}: {self.elicitations[step.quantity].quantity.name}"

    @property
    def first_round(self) -> Step:
        return next(step for step in self.steps.values() if step.kind == "judge")

    @property
    def started(self) -> bool:
        return len(self.opened) > 1

    @property
    def judging_began(self) -> bool:
        return self.first_round.id in self.opened

    @property
    def discussion_began(self) -> bool:
        return self.first_round.id in self.closed

    def seat(self, seat_id: str) -> Seat:
        """The seat as its current link gives it."""
        return Seat(seat_id, self.generations.get(seat_id, 0))

    def role(self, seat: Seat) -> Role | None:
        """What a seat is, or None if its link does not work."""
        if seat == HOST:
            return "host"
        if self.archived or seat.id in self.revoked or seat != self.seat(seat.id):
            return None
        if seat.id in self.experts:
            return "expert"
        return next((role for role in STANDING if role == seat.id), None)

    def name(self, seat_id: str) -> str:
        return self.people[seat_id].name if seat_id in self.people else "(name erased)"

    @property
    def present(self) -> list[str]:
        return [who for who, expert in self.experts.items() if not (expert.absent or expert.erased)]

    def has_judged(self, expert: str) -> bool:
        return any(expert in elicitation.answers for elicitation in self.elicitations.values())

    @property
    def participants(self) -> list[str]:
        """The experts who joined, leaving out any who were only invited."""
        return [
            who
            for who in self.experts
            if (who in self.people and self.people[who].declared) or self.has_judged(who)
        ]

    def outstanding(self, expert: str) -> list[str]:
        """The quantities that an expert has neither answered nor declined."""
        return [q for q in self.order if not self.elicitations[q].history(expert).current]

    def is_unanimous(self, elicitation: Elicitation) -> bool:
        """Whether everyone present accepts the last attempt, and nobody objects to it."""
        responses = elicitation.attempts[-1].responses if elicitation.on_table else {}
        return (
            bool(responses)
            and all(response.accepts for response in responses.values())
            and all(who in responses for who in self.present)
        )

    def arm(self, survival: Survival) -> Arm:
        """The patients behind a quantity, in its unit of time and with its data cut."""
        unit = self.datasets[survival.dataset].time_unit
        arm = self.data[survival.dataset].arm(survival.arm)
        arm = arm.rescaled(DAYS[unit] / DAYS[survival.time_unit])
        return arm if survival.cut is None else arm.cut(survival.cut)

    def evidence(self, survival: Survival) -> Evidence:
        if survival not in self._evidence:
            arm = self.arm(survival)
            self._evidence[survival] = summarise(arm, survival.time_unit, survival.interval_width)
        return self._evidence[survival]

    def forget_evidence(self) -> None:
        self._evidence.clear()

    def discussion(self, survival: Survival) -> Discussion:
        """The hazard discussion of an arm, with the factors said to apply to all arms."""
        return Discussion(
            verdicts=self.verdicts.get(survival.curve, {}),
            points=tuple(
                point
                for curve, point in self.points.values()
                if curve == survival.curve
                or (point.all_arms and curve.startswith(survival.dataset))
            ),
        )
