"""The state of a workshop, and the questions that rules and views ask of it."""

from collections.abc import Container
from dataclasses import dataclass, field
from functools import cached_property

from shelf_workshop.workshop.events import (
    CurvesUploaded,
    Details,
    Note,
    Place,
)
from shelf_workshop.workshop.meeting.departures import Departure
from shelf_workshop.workshop.meeting.dossier import Attachment, Dossier
from shelf_workshop.workshop.meeting.hazard import subject_of
from shelf_workshop.workshop.meeting.later_cuts import LaterCut
from shelf_workshop.workshop.meeting.practice import Exercise
from shelf_workshop.workshop.meeting.protocols import Protocol, Step, titled
from shelf_workshop.workshop.meeting.rules import Rule, default_rule
from shelf_workshop.workshop.meeting.seats import HOST, STANDING, Person, Role, Seat
from shelf_workshop.workshop.meeting.subpanels import Division
from shelf_workshop.workshop.meeting.training import Training
from shelf_workshop.workshop.questions.datasets import Dataset, DatasetFacts
from shelf_workshop.workshop.questions.quantities import Preset, Quantity
from shelf_workshop.workshop.questions.sizing import Sizing
from shelf_workshop.workshop.state.facts import (
    Comparing,
    GeneralPopulation,
    HazardDiscussions,
    Links,
    PrivacyDecisions,
    Reporting,
    Timeline,
)
from shelf_workshop.workshop.state.parts import CurveReview, Elicitation, Expert, RelationState


@dataclass
class State:
    """A workshop's current facts: its replayed log, with its people and datasets."""

    protocol: Protocol
    details: Details
    fictional: bool
    place: Place
    people: dict[str, Person] = field(default_factory=dict)
    data: dict[str, Dataset] = field(default_factory=dict)

    seq: int = 0
    commands: set[str] = field(default_factory=set)
    versions: dict[str, int] = field(default_factory=dict)
    links: Links = field(default_factory=Links)

    datasets: dict[str, DatasetFacts] = field(default_factory=dict)
    population: GeneralPopulation = field(default_factory=GeneralPopulation)
    comparing: Comparing = field(default_factory=Comparing)
    preset: Preset | None = None
    dossier: Dossier = field(default_factory=Dossier)
    exercise: Exercise | None = None
    elicitations: dict[str, Elicitation] = field(default_factory=dict)
    relations: dict[str, RelationState] = field(default_factory=dict)
    curve_reviews: dict[str, CurveReview] = field(default_factory=dict)
    order: list[str] = field(default_factory=list)
    experts: dict[str, Expert] = field(default_factory=dict)
    division: Division | None = None
    # A recovery may have lost a change to the groups, and the facilitator has yet to check them.
    groups_in_doubt: bool = False

    timeline: Timeline = field(default_factory=Timeline)
    trainings: dict[str, Training] = field(default_factory=dict)
    hazard: HazardDiscussions = field(default_factory=HazardDiscussions)
    notes: dict[str, Note] = field(default_factory=dict)
    # Uploaded curves. They appear in the record only through a choice of models.
    own_curves: dict[str, CurvesUploaded] = field(default_factory=dict)
    departures: list[Departure] = field(default_factory=list)
    population_reworded: bool = False
    # The description came from a template, and the facilitator has not saved it since.
    details_are_copied: bool = False
    reporting: Reporting = field(default_factory=Reporting)
    privacy: PrivacyDecisions = field(default_factory=PrivacyDecisions)
    sizings: dict[str, Sizing] = field(default_factory=dict)
    chosen_rule: Rule | None = None
    # The entry at which a name or a declaration last changed.
    people_changed: int = 0
    # Later data cuts affect only the addenda, never the record or its approvals.
    later_cuts: dict[str, LaterCut] = field(default_factory=dict)
    cuts_removed: int = 0
    # The cached hash of the record's content, cleared by any event that may change it.
    content: str | None = field(default=None, compare=False)

    # The practice exercise's own state. `share_with_practice` keeps its shared parts in step.
    practice: "State | None" = field(default=None, compare=False)

    def attach(self, people: dict[str, Person], data: dict[str, Dataset]) -> None:
        """Set the people and datasets, which are stored beside the log and not in it."""
        self.people, self.data = people, data
        if self.practice:
            self.practice.attach(people, data)

    @property
    def current_practice(self) -> "State | None":
        """The practice exercise's state while the meeting is at that step, or else None."""
        return self.practice if self.step.rules.awaits == "practice" else None

    @property
    def needed_data(self) -> dict[str, DatasetFacts]:
        """The facts of every dataset in use, by digest, including later cuts and practice."""
        later = {facts.digest: facts for cut in self.later_cuts.values() for facts in cut.datasets}
        return later | self.datasets | (self.practice.datasets if self.practice else {})

    def reorder(self, order: list[str]) -> None:
        """Set the ids and order of the current quantities, and discard the cached steps."""
        self.order = order
        vars(self).pop("steps", None)

    @property
    def rule(self) -> Rule | None:
        """The aggregation rule: the one chosen, or else the protocol's default, if it has one."""
        return self.chosen_rule or default_rule(self.protocol)

    @property
    def seeds(self) -> list[Elicitation]:
        """The elicitations of the current seed (calibration) questions, in order."""
        current = (self.elicitations[q] for q in self.order)
        return [elicitation for elicitation in current if elicitation.quantity.seed]

    @property
    def targets(self) -> list[Elicitation]:
        """The elicitations of the current quantities other than seed questions, in order."""
        current = (self.elicitations[q] for q in self.order)
        return [elicitation for elicitation in current if not elicitation.quantity.seed]

    @cached_property
    def steps(self) -> dict[str, Step]:
        """All the steps of the meeting, by id, in order."""
        relations = [related.relation for related in self.relations.values()]
        steps = self.protocol.steps(self.quantities, relations, self.ever_defined)
        return {s.id: s for s in steps if self.exercise or s.rules.awaits != "practice"}

    @property
    def ever_defined(self) -> list[Quantity]:
        """All the quantities, including replaced or withdrawn ones that are still on record."""
        return [elicitation.quantity for elicitation in self.elicitations.values()]

    @property
    def quantities(self) -> list[Quantity]:
        """The current quantities, in the order in which they are asked."""
        return [self.elicitations[q].quantity for q in self.order]

    @property
    def step(self) -> Step:
        """The step that the meeting is at now."""
        return self.steps[self.place.step]

    def position(self, step: str) -> int:
        """Return the index, from 0, of the step with this id in the meeting's order."""
        return list(self.steps).index(step)

    def subject(self, step: Step) -> str:
        """Return the name of the quantity, endpoint or relation that a step is about, or ""."""
        if step.stage.per_endpoint or step.comparisons:
            together = [self.elicitations[q].quantity for q in step.quantities]
            return subject_of(together, self.quantities)
        if step.relation:
            return self.relations[step.relation].relation.name
        return self.elicitations[step.quantity].quantity.name if step.quantity else ""

    def title(self, step: Step) -> str:
        """Return a step's full title, including the name of what it is about."""
        return titled(step.stage.title, self.subject(step))

    @property
    def first_round(self) -> Step:
        """The step at which the experts give their first individual judgements."""
        return next(step for step in self.steps.values() if step.is_round)

    @property
    def started(self) -> bool:
        """Whether set-up is over: the meeting has begun, or experts can answer ahead of it."""
        return self.timeline.own_time or any(
            self.steps[s].rules.phase != "before" for s in self.timeline.opened & self.steps.keys()
        )

    @property
    def is_finished(self) -> bool:
        """Whether the meeting is over and has reached the record."""
        return self.step.rules.phase == "after"

    @property
    def is_sitting(self) -> bool:
        """Whether the meeting is in progress, and neither on a break nor adjourned."""
        return self.timeline.pause is None and self.step.rules.phase == "during"

    @property
    def judging_began(self) -> bool:
        """Whether the first round of judgements has ever been opened to the experts."""
        return self.timeline.own_time or self.first_round.id in self.timeline.opened

    @property
    def is_before_first_round(self) -> bool:
        """Whether the current step comes before the first round of judgements."""
        return self.position(self.place.step) < self.position(self.first_round.id)

    @property
    def discussion_began(self) -> bool:
        """Whether the meeting has ever gone on past the first round of judgements."""
        return self.first_round.id in self.timeline.closed

    def seat(self, seat_id: str) -> Seat:
        """Return the seat with this id, carrying the generation of its current link."""
        return Seat(seat_id, self.links.generations.get(seat_id, 0))

    @property
    def attachments(self) -> dict[str, Attachment]:
        """The dossier's attachments and the house-style files, by digest."""
        return {
            file.digest: file for file in self.reporting.house_styles.values()
        } | self.dossier.attachments

    def detach(self, digests: Container[str]) -> None:
        """Remove the attachments with these digests from the dossier and the house styles."""
        self.dossier.detach(digests)
        styles = self.reporting.house_styles.items()
        self.reporting.house_styles = {
            suffix: file for suffix, file in styles if file.digest not in digests
        }

    def role(self, seat: Seat) -> Role | None:
        """Return a seat's role, or None if its link no longer works."""
        if seat == HOST:
            return "host"
        if self.links.archived or seat.id in self.links.revoked or seat != self.seat(seat.id):
            return None
        if seat.id in self.experts:
            return "expert"
        return next((role for role in STANDING if role == seat.id), None)

    def name(self, seat_id: str) -> str:
        """Return the name of the person in a seat."""
        return self.people[seat_id].name

    @property
    def present(self) -> list[str]:
        """The ids of the experts who are neither marked as absent nor erased."""
        return [who for who, expert in self.experts.items() if not (expert.absent or expert.erased)]

    @property
    def letters(self) -> dict[str, str]:
        """The anonymous letter of each expert in the meeting, by id, once letters are drawn."""
        return {who: expert.letter for who, expert in self.experts.items() if expert.letter}

    @property
    def letters_are_drawn(self) -> bool:
        """Whether the experts have their anonymous letters, drawn at the first reveal."""
        return any(elicitation.revealed for elicitation in self.elicitations.values())

    def has_judged(self, expert: str) -> bool:
        """Return whether an expert has answered, or declined, at least one quantity."""
        return any(expert in elicitation.answers for elicitation in self.elicitations.values())
