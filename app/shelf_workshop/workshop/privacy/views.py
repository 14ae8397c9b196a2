"""The shape of a view. A page receives its seat's view and nothing else."""

from statistics import fmean

from elicitation_core.distributions.forms import Pool
from elicitation_core.model import Id, Label, Model
from elicitation_core.survival.population import Summary
from shelf_workshop.workshop.events import (
    Commentary,
    Details,
    Note,
    Place,
    ScenarioChosen,
    Styled,
)
from shelf_workshop.workshop.meeting.beliefs import beliefs_of, own_beliefs
from shelf_workshop.workshop.meeting.curve_reviews import Recollection, ReviewFindings
from shelf_workshop.workshop.meeting.departures import Conflict, Departure
from shelf_workshop.workshop.meeting.dossier import (
    Attachment,
    Comment,
    DossierItem,
    ReadingProgress,
)
from shelf_workshop.workshop.meeting.findings import Findings, Realisation, RelationFindings
from shelf_workshop.workshop.meeting.hazard import Discussion, Verdict
from shelf_workshop.workshop.meeting.histories import OwnHistory
from shelf_workshop.workshop.meeting.later_cuts import LaterCut
from shelf_workshop.workshop.meeting.model_choice import ModelChoice
from shelf_workshop.workshop.meeting.nesting import EndpointConflict
from shelf_workshop.workshop.meeting.practice import Exercise
from shelf_workshop.workshop.meeting.protocols import Protocol, Step
from shelf_workshop.workshop.meeting.rio import Questions
from shelf_workshop.workshop.meeting.rules import Rule
from shelf_workshop.workshop.meeting.seats import Person, Role, Seat
from shelf_workshop.workshop.meeting.subpanels import Division, Subpanels
from shelf_workshop.workshop.meeting.training import Training
from shelf_workshop.workshop.privacy.anonymity import PossibleName
from shelf_workshop.workshop.queries import agenda
from shelf_workshop.workshop.queries.preparation import ToDo
from shelf_workshop.workshop.queries.scores import OwnScore
from shelf_workshop.workshop.queries.timetable import Timetable
from shelf_workshop.workshop.questions.asking import Statement
from shelf_workshop.workshop.questions.comparisons import IndirectComparator, Switching, TrialArm
from shelf_workshop.workshop.questions.datasets import DatasetFacts
from shelf_workshop.workshop.questions.implications import Beliefs
from shelf_workshop.workshop.questions.quantities import Preset, Quantity
from shelf_workshop.workshop.questions.sizing import Sizing
from shelf_workshop.workshop.state.approval import Standing
from shelf_workshop.workshop.state.parts import ChecklistAnswer, LessonProgress, Response, Review


class Task(Model):
    """One expert's answers to one quantity, and the `round` in which they may answer now."""

    history: OwnHistory
    # They answered an earlier definition of this quantity.
    asked_again: bool
    round: int | None
    # A result already rests on the answers, so that a new one would not count.
    is_fixed: bool
    # It is a seed whose true value has been revealed, so that a new answer can never count.
    truth_revealed: bool
    sent_back: str | None
    response: Response | None

    @property
    def is_unanswered(self) -> bool:
        """Whether the question has been put to the expert, who has not answered or declined it."""
        return bool(self.round) and not self.history.has_answered


class ExpertView(Model):
    """One expert's details and progress, as seen by that expert and by the team."""

    id: str
    person: Person
    letter: str | None
    subpanel: int
    absent: bool
    # The step is about a quantity that they have not answered, so their page does not show it.
    sits_out: bool
    lessons: dict[str, LessonProgress]
    # The lessons that they have passed, or were taught elsewhere.
    learnt: tuple[str, ...]
    tasks: dict[str, Task]
    dossier: ReadingProgress
    comments: tuple[Comment, ...]
    # The version of the record that is open for their review, if one is.
    draft: str | None
    standing: Standing
    reviews: tuple[Review, ...]
    interviews: tuple[int, ...]
    score: OwnScore | None
    # Their answers to each relation's questions, and the relations that they have yet to see.
    reflections: dict[str, tuple[float, ...]]
    to_reflect_on: tuple[str, ...]
    # Their latest response to each review of the curves, by its id.
    curve_responses: dict[str, Response]

    @property
    def lessons_passed(self) -> int:
        """The number of lessons that the expert has passed or was taught elsewhere."""
        return len(self.learnt)

    @property
    def may_judge(self) -> bool:
        """Whether the expert may answer: they have made their declaration, or have answers."""
        return self.person.declared or any(task.history.given for task in self.tasks.values())

    @property
    def outstanding(self) -> list[str]:
        """The ids of the expert's unanswered questions on which an answer would still count."""
        return [q for q, task in self.tasks.items() if task.is_unanswered and not task.is_fixed]

    @property
    def missed(self) -> list[str]:
        """The ids of the questions that closed before the expert had answered them."""
        return [q for q, task in self.tasks.items() if task.is_unanswered and task.is_fixed]


class UploadedCurves(Model):
    """An analyst's own curves, without their numbers. `last` is in the quantity's unit."""

    label: Label
    cut: Id
    last: float
    draws: int


class QuantityForTeam(Model):
    """What the facilitator and recorder see of a quantity before the group does."""

    scenario: ScenarioChosen | None
    hazard: Discussion
    arm_verdicts: dict[Verdict, str]
    # Why the latest attempt's values were chosen, as it was typed.
    rationale: str
    pool: Pool | None
    questions: Questions | None
    realisation: Realisation | None
    truth_revealed: bool
    unanimous: bool
    # Nobody whose acceptance is needed still owes an answer of their own.
    all_can_respond: bool
    # The last choice of models for each of RIO's views, which may be out of date.
    choices: dict[int, ModelChoice]
    own_curves: dict[Id, UploadedCurves]


class AgendaLine(Model):
    """One step in the console's agenda, with its status and whether the meeting can go to it."""

    step: Step
    title: str
    status: agenda.StepStatus
    reachable: bool


class Console(Model):
    """What only the team sees. `links` is the facilitator's alone, with None where revoked."""

    details: Details
    team: dict[str, str]
    datasets: tuple[DatasetFacts, ...]
    # The first two are by trial.
    comparators: dict[str, TrialArm]
    switching: dict[str, Switching]
    indirect_comparators: tuple[IndirectComparator, ...]
    life_table: str | None
    no_life_table: str
    cohorts: dict[str, Summary | None]
    preset: Preset | None
    exercise: Exercise | None
    later_cuts: dict[str, LaterCut]
    # The ids that are marked as confidential, and then those plus everything that depends on them.
    marked: tuple[str, ...]
    confidential: tuple[str, ...]
    sizings: tuple[Sizing, ...]
    figures_only: bool
    commentary: Commentary
    house_styles: dict[Styled, Attachment]
    draft_sent: bool
    assurances: dict[str, ChecklistAnswer]
    panel: tuple[ExpertView, ...]
    division: Division | None
    groups_in_doubt: bool
    division_obstacle: str | None
    # Each group's letters in the meeting.
    subpanels: Subpanels
    links: dict[str, Seat | None]
    for_team: dict[str, QuantityForTeam]
    agenda: tuple[AgendaLine, ...]
    timetable: Timetable
    # The steps that going on would pass over, each with the reason.
    passing: dict[str, str]
    # The review steps that the meeting has gone on from, and that are open again.
    reviews_due_again: tuple[str, ...]
    # The concordance that the group gave at a review, by comparison.
    concordances: dict[str, float]
    clashes: tuple[EndpointConflict, ...]
    # For each quantity in a clash, the step at which it can be changed.
    revisits: dict[str, str]
    trainings: tuple[Training, ...]
    to_do: tuple[ToDo, ...]
    onward: Place | None
    obstacle: str | None
    caution: str | None
    may_skip: bool
    may_add_round: bool
    interview_round: int | None
    # The quantities whose answers can be changed in the current round.
    open_questions: tuple[str, ...]
    rule: Rule | None
    reveal_obstacle: str | None
    aggregate_obstacle: str | None
    seeds_obstacle: str | None
    notes: tuple[Note, ...]
    departures: tuple[Departure, ...]
    doubts: tuple[PossibleName, ...]
    # The names of those who joined after the meeting had finished, and the ids of erased judges.
    latecomers: tuple[str, ...]
    erased: tuple[str, ...]


class View(Model):
    """Everything that one seat may see of the workshop at this moment."""

    role: Role
    title: str
    purpose: str
    population: str
    fictional: bool
    protocol: Protocol
    step: Step
    # The name of the step's own quantity, endpoint or relation.
    subject: str
    parts: dict[str, str]
    part: str | None
    setting: int | None
    pause: str | None
    on_break: bool
    course: tuple[str, ...]
    # Whether the first round is open ahead of its step, and whether that step is still to come.
    own_time: bool
    early: bool
    findings: dict[str, Findings]
    # The quantities of which an expert sees only their own group's part, and the screen no group's.
    apart: tuple[str, ...]
    relations: dict[str, RelationFindings]
    # The current reviews of the curves that this seat may see, by their subjects' keys.
    curve_reviews: dict[str, ReviewFindings]
    # What was said at earlier reviews about the result or the curves that the meeting is at.
    recollections: tuple[Recollection, ...]
    notes: tuple[str, ...]
    # The team's additions to the dossier, each dataset's name, and whether experts see them.
    items: tuple[DossierItem, ...]
    sources: dict[str, str]
    # By dataset, whether it was adjusted for treatment switching, where that has been stated.
    switching: dict[str, Switching]
    dossier_is_open: bool
    is_confidential: bool
    # Why the group is back at the current quantity's result.
    revisiting: Conflict | None = None
    # How many experts have finished the current step, and of how many.
    tally: tuple[int, int] | None = None
    me: ExpertView | None = None
    console: Console | None = None
    # The same seat's view of the practice exercise, while the meeting is at it.
    practice: "View | None" = None

    @property
    def is_finished(self) -> bool:
        """Whether the meeting is over and has reached the record."""
        return self.step.rules.phase == "after"

    @property
    def pause_title(self) -> str:
        """The heading to show while the meeting is on a break or adjourned."""
        return "We are taking a break" if self.on_break else "The meeting is adjourned"

    @property
    def attachments(self) -> list[Attachment]:
        """The files attached to the dossier items and comments that this seat can see."""
        members = self.console.panel if self.console else filter(None, [self.me])
        holders: list[DossierItem | Comment] = list(self.items)
        for member in members:
            holders += member.comments
        return [holder.attachment for holder in holders if holder.attachment]

    def beliefs(self) -> Beliefs:
        """Return the group's agreed distributions and relations."""
        return beliefs_of(self.findings.values(), self.relations.values())

    def suggested_answers(self, relation: str) -> list[float]:
        """Return the starting values for the group's answers to a relation's questions.

        Under a rule that pools the experts, it is their mean. RIO's answers start empty, and so do
        those that are yes or no.
        """
        related = self.relations[relation]
        if self.protocol.aggregation == "rio" or related.relation.kind == "series":
            return []
        return [round(fmean(said), 12) for said in zip(*related.answers.values(), strict=True)]

    def own_statements(self, member: ExpertView) -> dict[Quantity, Statement]:
        """Return the values of one expert's counted answer to each quantity they have judged."""
        return {
            findings.quantity: statement
            for q, findings in self.findings.items()
            if (statement := member.tasks[q].history.statement)
        }

    def own_beliefs(self, member: ExpertView) -> Beliefs:
        """Return one expert's counted distributions, with their own answers about relations."""
        answers = {q: task.history.current for q, task in member.tasks.items()}
        return own_beliefs(self.beliefs(), answers, member.reflections)

    @property
    def current(self) -> Findings:
        """The findings of the quantity under discussion, or of the next one to be revealed."""
        if self.part in self.findings:
            return self.findings[self.part]
        unrevealed = (q for q in self.step.quantities if not self.findings[q].revealed)
        return self.findings[next(unrevealed, self.step.quantities[0])]
