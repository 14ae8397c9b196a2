"""Everything that can happen in a workshop. These classes are the stored format of the log.

Two events with the same `subject` are versions of the same thing, so the later one is refused
unless its author had seen the earlier. Each event declares its `consequences` for the experts'
approvals, for privacy and recovery, and for the stored files.
"""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import AwareDatetime, Field

from elicitation_core.distributions.forms import Distribution, Pool
from elicitation_core.model import Id, Label, Model, Prose, Wording
from elicitation_core.survival.evidence import TimeUnit
from elicitation_core.survival.own_model import OwnCurves
from elicitation_core.survival.population import LifeTable, Summary
from elicitation_core.survival.scenario import Scenario
from shelf_workshop.workshop.meeting import curve_reviews
from shelf_workshop.workshop.meeting.consequences import Consequences, Privacy, Record
from shelf_workshop.workshop.meeting.departures import Conflict
from shelf_workshop.workshop.meeting.dossier import Attachment, Comment, DossierItem
from shelf_workshop.workshop.meeting.findings import (
    Feedback,
    Post,
    Realisation,
    RivalView,
    SubpanelResult,
)
from shelf_workshop.workshop.meeting.gains import ModelResults
from shelf_workshop.workshop.meeting.hazard import HazardPoint, Verdict, Waning
from shelf_workshop.workshop.meeting.histories import Channel
from shelf_workshop.workshop.meeting.interview import HazardView
from shelf_workshop.workshop.meeting.later_cuts import Match
from shelf_workshop.workshop.meeting.model_choice import ModelChoice
from shelf_workshop.workshop.meeting.practice import Exercise
from shelf_workshop.workshop.meeting.protocols import Protocol, Stage
from shelf_workshop.workshop.meeting.rio import Proposal, Questions
from shelf_workshop.workshop.meeting.rules import Rule
from shelf_workshop.workshop.meeting.training import Training
from shelf_workshop.workshop.questions.asking import Statement
from shelf_workshop.workshop.questions.comparisons import IndirectComparator, Switching, TrialArm
from shelf_workshop.workshop.questions.datasets import DatasetFacts
from shelf_workshop.workshop.questions.implications import RelationResult
from shelf_workshop.workshop.questions.quantities import Preset, Quantity, cohort_of, curve_of
from shelf_workshop.workshop.questions.relations import Relation
from shelf_workshop.workshop.questions.renaming import Renaming
from shelf_workshop.workshop.questions.sizing import Sizing

FORMAT = 3
CheckStatus = Literal["met", "not_met", "not_applicable", "open"]
# The suffixes of the files that can have a house style.
Styled = Literal[".docx", ".pptx"]
InDoubt = Literal["links", "groups", "names", "confidentiality"]

# The parts of the record that several kinds of event may change. A move can change the panel,
# since the experts' names are first listed when the meeting finishes.
_MOVE = Record.PANEL | Record.CONDUCT
_NEW_EXPERT = Record.PANEL | Record.GROUPS | Record.CONDUCT
_ANSWER = Record.JUDGEMENTS | Record.PANEL | Record.CONDUCT
_RESULT = Record.JUDGEMENTS | Record.DISCUSSION | Record.CONDUCT
_QUESTIONS = _RESULT | _MOVE | Record.EVIDENCE
# Each survival quantity names its trial's comparator.
_COMPARATOR = Record.COMPARATORS | Record.JUDGEMENTS


class Details(Model):
    """The workshop's title and description."""

    title: Label
    purpose: Prose = ""
    population: Prose = ""
    recruitment: Prose = ""


class Commentary(Model):
    """The introduction and discussion that the team writes for the report."""

    introduction: Prose = ""
    discussion: Prose = ""


class Place(Model):
    """The meeting's position: a step, its current screen, and the setting of any lesson shown."""

    step: Id
    part: Id | None = None
    setting: int | None = None


class Note(Model):
    """A note that the team wrote about one step of the meeting."""

    id: Id
    step: Id
    text: Prose
    on_screen: bool = False


class _Event(Model):
    consequences: ClassVar[Consequences]

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        super().__pydantic_init_subclass__(**kwargs)
        if "type" in cls.model_fields and "consequences" not in vars(cls):
            raise TypeError(f"The event {cls.__name__} must declare its own `consequences`.")

    @property
    def subject(self) -> str | None:
        """The key of the item that this event edits, if any, for detecting conflicting edits."""
        return None

    @property
    def subjects(self) -> list[str]:
        """The keys of all the items that this event edits, for detecting conflicting edits."""
        return [self.subject] if self.subject else []


class Created(_Event):
    """The workshop was created. This is always the log's first event."""

    consequences = Consequences(Record.NOTHING, Privacy.SEATS)

    type: Literal["created"] = "created"
    title: Label
    protocol: Protocol
    fictional: bool


class Described(_Event):
    """The workshop's details were saved.

    The team's names are stored beside the log, so `renames_team` only notes that they changed.
    """

    consequences = Consequences(
        Record.DETAILS | Record.PANEL | Record.EVIDENCE | Record.CONDUCT, Privacy.NOTHING
    )

    type: Literal["described"] = "described"
    details: Details
    renames_team: bool = False

    @property
    def subject(self) -> str:
        """The key for detecting conflicting edits to the workshop's details."""
        return "details"


class TrialAdded(_Event):
    """Datasets were added, for a new trial or an existing one."""

    consequences = Consequences(Record.EVIDENCE, Privacy.NOTHING)

    type: Literal["trial_added"] = "trial_added"
    datasets: tuple[DatasetFacts, ...]


class TrialRemoved(_Event):
    consequences = Consequences(_COMPARATOR, Privacy.NOTHING, frees_files=True)

    type: Literal["trial_removed"] = "trial_removed"
    digests: tuple[Id, ...]


class ComparatorNamed(_Event):
    """A trial's comparator was named or, with None, withdrawn. It may be another trial's arm."""

    consequences = Consequences(_COMPARATOR, Privacy.NOTHING)

    type: Literal["comparator_named"] = "comparator_named"
    trial: Id
    comparator: TrialArm | None

    @property
    def subject(self) -> str:
        """The key for detecting conflicting edits to this trial's comparator."""
        return f"comparator:{self.trial}"


class SwitchingStated(_Event):
    """A trial was labelled as adjusted or not for treatment switching or, with None, unlabelled."""

    consequences = Consequences(Record.COMPARATORS, Privacy.NOTHING)

    type: Literal["switching_stated"] = "switching_stated"
    trial: Id
    switching: Switching | None


class IndirectComparatorSet(_Event):
    """A comparator that is known by its hazard ratios was saved or, with None, removed."""

    consequences = Consequences(Record.COMPARATORS, Privacy.NOTHING)

    type: Literal["indirect_comparator_set"] = "indirect_comparator_set"
    id: Id
    comparator: IndirectComparator | None

    @property
    def subject(self) -> str:
        """The key for detecting conflicting edits to this comparator."""
        return f"indirect:{self.id}"


class NamesCorrected(_Event):
    """The names of a trial's arms, endpoints or subgroups were corrected.

    `wordings` has the new name and definition of each quantity that had the usual ones, `relations`
    the new names of its series, and `reading` what is added to the account of the trial's file.
    `replacements` gives a new id to each quantity whose meaning changed, and which is asked again.
    """

    consequences = Consequences(
        _QUESTIONS | Record.HAZARD_VERDICTS | Record.WANING | Record.COMPARATORS, Privacy.NOTHING
    )

    type: Literal["names_corrected"] = "names_corrected"
    trial: Id
    renaming: Renaming
    wordings: dict[Id, tuple[Label, Prose]]
    relations: dict[Id, Label]
    reading: tuple[Prose, ...]
    replacements: dict[Id, Id] = {}

    @property
    def subjects(self) -> list[str]:
        """The keys for detecting conflicting edits to the trial's names and its quantities."""
        return [f"names:{self.trial}", *(f"quantity:{quantity}" for quantity in self.wordings)]


class QuantityDefined(_Event):
    """A quantity was added or edited, or replaced one that had already been judged."""

    consequences = Consequences(_QUESTIONS, Privacy.NOTHING)

    type: Literal["quantity_defined"] = "quantity_defined"
    quantity: Quantity
    replaces: Id | None = None

    @property
    def subject(self) -> str:
        """The key for detecting conflicting edits to this quantity's definition."""
        return f"quantity:{self.replaces or self.quantity.id}"


class QuantitiesAdded(_Event):
    """Quantities were added. Each goes last, unless `before` names one that it precedes."""

    consequences = Consequences(_QUESTIONS, Privacy.NOTHING)

    type: Literal["quantities_added"] = "quantities_added"
    quantities: tuple[Quantity, ...]
    before: dict[Id, Id] = {}


class PresetCopied(_Event):
    """Default settings for survival questions were copied from another workshop."""

    consequences = Consequences(Record.NOTHING, Privacy.NOTHING)

    type: Literal["preset_copied"] = "preset_copied"
    preset: Preset


class QuantityRemoved(_Event):
    consequences = Consequences(_QUESTIONS, Privacy.NOTHING)

    type: Literal["quantity_removed"] = "quantity_removed"
    quantity: Id


class PracticeSet(_Event):
    """The practice exercise was chosen or, with no `exercise`, removed."""

    consequences = Consequences(Record.NOTHING, Privacy.NOTHING, frees_files=True)

    type: Literal["practice_set"] = "practice_set"
    exercise: Exercise | None


class LifeTableSet(_Event):
    consequences = Consequences(Record.EVIDENCE | Record.CONDUCT, Privacy.NOTHING)

    type: Literal["life_table_set"] = "life_table_set"
    table: LifeTable | None


class LifeTableWaived(_Event):
    """The facilitator said why no life table applies. An empty reason withdraws that."""

    consequences = Consequences(Record.EVIDENCE, Privacy.NOTHING)

    type: Literal["life_table_waived"] = "life_table_waived"
    reason: Prose


class _AboutArm(_Event):
    dataset: Id
    arm: Label

    @property
    def curve(self) -> str:
        """The identifier of the survival curve for this event's dataset and arm."""
        return curve_of(self.dataset, self.arm)


class CohortGiven(_Event):
    """Age and sex figures were given for a trial or subgroup or, with no summary, withdrawn."""

    consequences = Consequences(Record.EVIDENCE | Record.CONDUCT, Privacy.NOTHING)

    type: Literal["cohort_given"] = "cohort_given"
    trial: Id
    subgroup: Label = ""
    summary: Summary | None

    @property
    def scope(self) -> str:
        """The key of the trial or subgroup that these age and sex figures describe."""
        return cohort_of(self.trial, self.subgroup)


class CohortSummarised(_AboutArm):
    """Age and sex figures were given for one arm, overriding its subgroup's and trial's."""

    consequences = Consequences(Record.EVIDENCE | Record.CONDUCT, Privacy.NOTHING)

    type: Literal["cohort_summarised"] = "cohort_summarised"
    summary: Summary | None

    @property
    def scope(self) -> str:
        """The key of the arm that these age and sex figures describe."""
        return self.curve


class ItemWritten(_Event):
    """An item of the evidence dossier was added or edited."""

    consequences = Consequences(Record.EVIDENCE | Record.CONDUCT, Privacy.NOTHING, frees_files=True)

    type: Literal["item_written"] = "item_written"
    item: DossierItem

    @property
    def subject(self) -> str:
        """The key for detecting conflicting edits to this dossier item."""
        return f"item:{self.item.id}"


class ItemRemoved(_Event):
    consequences = Consequences(Record.EVIDENCE | Record.CONDUCT, Privacy.NOTHING, frees_files=True)

    type: Literal["item_removed"] = "item_removed"
    item: Id


class DossierShared(_Event):
    consequences = Consequences(Record.EVIDENCE, Privacy.NOTHING)

    type: Literal["dossier_shared"] = "dossier_shared"


class DossierRead(_Event):
    """The entry's author has read the dossier as it stood at the entry's `based_on`."""

    consequences = Consequences(Record.EVIDENCE, Privacy.NOTHING)

    type: Literal["dossier_read"] = "dossier_read"


class DossierCommented(_Event):
    consequences = Consequences(Record.EVIDENCE, Privacy.NOTHING)

    type: Literal["dossier_commented"] = "dossier_commented"
    comment: Comment


class CommentAnswered(_Event):
    consequences = Consequences(Record.EVIDENCE, Privacy.NOTHING)

    type: Literal["comment_answered"] = "comment_answered"
    id: Id
    message: Prose

    @property
    def subject(self) -> str:
        """The key for detecting conflicting replies to this comment on the dossier."""
        return f"comment:{self.id}"


class ExpertAdded(_Event):
    """An expert was added. The rank of `draw`, a random number, gives their record letter."""

    consequences = Consequences(_NEW_EXPERT, Privacy.SEATS | Privacy.GROUPS)

    type: Literal["expert_added"] = "expert_added"
    expert: Id
    draw: int


class ExpertsAdded(_Event):
    """Several experts were added, each with a random draw as in `ExpertAdded`."""

    consequences = Consequences(_NEW_EXPERT, Privacy.SEATS | Privacy.GROUPS)

    type: Literal["experts_added"] = "experts_added"
    draws: dict[Id, int]


class PersonChanged(_Event):
    """An expert's declaration changed. `in_record` says whether the record shows the change."""

    consequences = Consequences(Record.PANEL, Privacy.NOTHING)

    type: Literal["person_changed"] = "person_changed"
    seat: Id
    in_record: bool = True

    @property
    def subject(self) -> str:
        """The key for detecting conflicting edits to this expert's declaration."""
        return f"person:{self.seat}"


class ExpertErased(_Event):
    """An expert was erased. `files` holds the digests of the attachments removed with them."""

    consequences = Consequences(
        Record.EVIDENCE | Record.CONDUCT | Record.GROUPS,
        Privacy.SEATS | Privacy.NAMES,
        frees_files=True,
    )

    type: Literal["expert_erased"] = "expert_erased"
    expert: Id
    files: tuple[Id, ...] = ()


class PanelDivided(_Event):
    """The panel was divided into groups or, with no `places`, reunited.

    `places` gives each expert's group, numbered from 1.
    """

    consequences = Consequences(Record.GROUPS | Record.CONDUCT, Privacy.GROUPS)

    type: Literal["panel_divided"] = "panel_divided"
    places: dict[Id, int]
    seed: int | None = None

    @property
    def subject(self) -> str:
        """The key for detecting conflicting edits to the panel's division into groups."""
        return "division"


class ExpertMoved(_Event):
    """An expert was moved to another group."""

    consequences = Consequences(Record.GROUPS | Record.CONDUCT, Privacy.GROUPS)

    type: Literal["expert_moved"] = "expert_moved"
    expert: Id
    subpanel: int

    @property
    def subject(self) -> str:
        """The key for detecting conflicting edits to the panel's division into groups."""
        return "division"


class GroupsConfirmed(_Event):
    """The facilitator has checked the groups, which a recovery had left in doubt."""

    consequences = Consequences(Record.NOTHING, Privacy.GROUPS)

    type: Literal["groups_confirmed"] = "groups_confirmed"


class LinkChanged(_Event):
    """A seat's invitation link was revoked, and replaced by a new one if `active`."""

    consequences = Consequences(Record.NOTHING, Privacy.SEATS)

    type: Literal["link_changed"] = "link_changed"
    seat: Id
    active: bool


class AttendanceMarked(_Event):
    consequences = Consequences(Record.CONDUCT, Privacy.NOTHING)

    type: Literal["attendance_marked"] = "attendance_marked"
    expert: Id
    absent: bool
    reason: Prose


class _Move(_Event):
    @property
    def subject(self) -> str:
        """The key for detecting conflicting changes to the meeting's position."""
        return "place"


class Moved(_Move):
    """The meeting moved to another step, or to another part of the same step.

    `behind` counts the experts who had not finished the training, or a private round. `conflict` is
    any conflict between endpoints that the meeting went back to resolve.
    """

    consequences = Consequences(_MOVE, Privacy.NOTHING)

    type: Literal["moved"] = "moved"
    to: Place
    behind: int = 0
    conflict: Conflict | None = None


class Skipped(_Move):
    consequences = Consequences(_MOVE, Privacy.NOTHING)

    type: Literal["skipped"] = "skipped"
    steps: tuple[Id, ...]
    reason: Prose
    to: Place


class Paused(_Move):
    """The meeting was adjourned or took a break. A break is no departure from the protocol."""

    consequences = Consequences(Record.CONDUCT, Privacy.NOTHING)

    type: Literal["paused"] = "paused"
    message: Prose
    is_break: bool = False


class Resumed(_Move):
    consequences = Consequences(Record.CONDUCT, Privacy.NOTHING)

    type: Literal["resumed"] = "resumed"


class LessonAnswered(_Event):
    consequences = Consequences(Record.PANEL, Privacy.NOTHING)

    type: Literal["lesson_answered"] = "lesson_answered"
    lesson: Id
    option: int
    right: bool


class TrainedElsewhere(_Event):
    """Training outside the app was recorded or, if it lists no experts, withdrawn."""

    consequences = Consequences(Record.TRAINING, Privacy.NOTHING)

    type: Literal["trained_elsewhere"] = "trained_elsewhere"
    training: Training


class _AboutAnswer(_Event):
    expert: Id
    quantity: Id

    @property
    def subject(self) -> str:
        """The key for detecting conflicting edits to this expert's answer to this quantity."""
        return f"answer:{self.expert}:{self.quantity}"


class Answered(_AboutAnswer):
    """An expert gave a judgement or, if there is no statement, declined to."""

    consequences = Consequences(_ANSWER, Privacy.NOTHING)

    type: Literal["answered"] = "answered"
    round: int
    statement: Statement | None
    distribution: Distribution | None = None
    rationale: Prose
    confirmed: tuple[Id, ...] = ()
    hazard: HazardView | None = None
    via: Channel | None = None


class Imported(_Event):
    """Judgements were imported from a file, with their quantities and any new experts."""

    consequences = Consequences(
        _QUESTIONS | _NEW_EXPERT, Privacy.SEATS | Privacy.GROUPS | Privacy.REVEALS
    )

    type: Literal["imported"] = "imported"
    quantities: tuple[Quantity, ...]
    draws: dict[Id, int]
    answers: tuple[Answered, ...]
    # What had to be assumed in reading the file.
    reason: Prose = ""
    # Further rounds, where the file has more than the protocol had so far.
    stages: tuple[Stage, ...] = ()
    # An answer that an expert kept in a later round still counts. It is False only in older logs.
    respects_kept: bool = False


class OwnTimeOpened(_Event):
    """The evidence and the first round were opened to the experts before the meeting."""

    consequences = Consequences(Record.NOTHING, Privacy.NOTHING)

    type: Literal["own_time_opened"] = "own_time_opened"


class AnswerKept(_AboutAnswer):
    """An expert kept their earlier answer in a later round."""

    consequences = Consequences(_ANSWER, Privacy.NOTHING)

    type: Literal["answer_kept"] = "answer_kept"
    round: int
    via: Channel | None = None


class SentBack(_AboutAnswer):
    """The facilitator withdrew an expert's answer and asked them to answer again."""

    consequences = Consequences(Record.JUDGEMENTS | Record.CONDUCT, Privacy.NOTHING)

    type: Literal["sent_back"] = "sent_back"
    message: Prose


class SeedJudgementCorrected(_AboutAnswer):
    """The facilitator's correction of an expert's answer to a seed whose true value was shown."""

    consequences = Consequences(
        Record.JUDGEMENTS | Record.CONDUCT | Record.DISCUSSION, Privacy.NOTHING
    )

    type: Literal["seed_judgement_corrected"] = "seed_judgement_corrected"
    statement: Statement
    distribution: Distribution
    reason: Prose


class ScenarioChosen(_Event):
    """A quantity's scenario band was chosen, or a reason was given for showing none."""

    consequences = Consequences(Record.JUDGEMENTS | Record.CONDUCT, Privacy.NOTHING)

    type: Literal["scenario_chosen"] = "scenario_chosen"
    quantity: Id
    scenario: Scenario | None
    reason: Prose = ""

    @property
    def subject(self) -> str:
        """The key for detecting conflicting edits to this quantity's scenario."""
        return f"scenario:{self.quantity}"


class ScenariosChosen(_Event):
    consequences = Consequences(Record.JUDGEMENTS | Record.CONDUCT, Privacy.NOTHING)

    type: Literal["scenarios_chosen"] = "scenarios_chosen"
    choices: tuple[ScenarioChosen, ...]

    @property
    def subjects(self) -> list[str]:
        """The keys for detecting conflicting edits to each of these scenarios."""
        return [choice.subject for choice in self.choices]


class Revealed(_Event):
    """Answers were shown to the group. The experts' `letters` are drawn at the first reveal."""

    consequences = Consequences(Record.JUDGEMENTS, Privacy.REVEALS)

    type: Literal["revealed"] = "revealed"
    quantities: tuple[Id, ...]
    letters: dict[Id, Id]


class Posted(_Event):
    """A comment was added to a quantity's written discussion."""

    consequences = Consequences(Record.JUDGEMENTS, Privacy.NOTHING)

    type: Literal["posted"] = "posted"
    quantity: Id
    post: Post


class RoundAdded(_Move):
    consequences = Consequences(_MOVE, Privacy.REVEALS)

    type: Literal["round_added"] = "round_added"
    stages: tuple[Stage, ...]


class Interviewed(_Event):
    consequences = Consequences(Record.PANEL, Privacy.NOTHING)

    type: Literal["interviewed"] = "interviewed"
    expert: Id
    round: int


class RuleChosen(_Event):
    consequences = Consequences(Record.DISCUSSION | Record.CONDUCT, Privacy.NOTHING)

    type: Literal["rule_chosen"] = "rule_chosen"
    rule: Rule

    @property
    def subject(self) -> str:
        """The key for detecting conflicting edits to the aggregation rule."""
        return "rule"


class Aggregate(Model):
    """A result computed by a rule. `members` names the experts in a pool, in the pool's order."""

    computed_by: Wording
    proposal: Proposal
    members: tuple[Id, ...] = ()
    subpanels: tuple[SubpanelResult, ...] = Field(default=(), exclude_if=lambda found: not found)


class Aggregated(_Event):
    """Results were computed by the rule, which also reveals the judgements behind them."""

    consequences = Consequences(Record.JUDGEMENTS, Privacy.REVEALS)

    type: Literal["aggregated"] = "aggregated"
    results: dict[Id, Aggregate]
    letters: dict[Id, Id]


class ResultsSetAside(_Event):
    """The computed results were discarded."""

    consequences = Consequences(_RESULT, Privacy.NOTHING)

    type: Literal["results_set_aside"] = "results_set_aside"


class SeedAnswered(_Event):
    """A seed question's true value was entered or removed."""

    consequences = Consequences(_RESULT, Privacy.NOTHING)

    type: Literal["seed_answered"] = "seed_answered"
    quantity: Id
    realisation: Realisation | None

    @property
    def subject(self) -> str:
        """The key for detecting conflicting edits to this seed's true value."""
        return f"seed:{self.quantity}"


class SeedsRevealed(_Event):
    """The seeds' judgements and true values were revealed, including any entered later."""

    consequences = Consequences(Record.JUDGEMENTS, Privacy.REVEALS)

    type: Literal["seeds_revealed"] = "seeds_revealed"
    letters: dict[Id, Id]


class ScoresShared(_Event):
    consequences = Consequences(Record.NOTHING, Privacy.NOTHING)

    type: Literal["scores_shared"] = "scores_shared"
    experts: tuple[Id, ...]


class ArmJudged(_AboutArm):
    """The group gave a verdict on an arm's hazard, for all subgroups of this endpoint."""

    consequences = Consequences(Record.HAZARD_VERDICTS, Privacy.NOTHING)

    type: Literal["arm_judged"] = "arm_judged"
    verdict: Verdict
    answer: Id

    @property
    def subject(self) -> str:
        """The key for detecting conflicting edits to this verdict on the arm's hazard."""
        return f"hazard:{self.curve}:{self.verdict}"


class WaningTimed(_AboutArm):
    """The group said when an arm's treatment effect wanes or, with None, withdrew that.

    The times apply to every subgroup of this dataset's endpoint.
    """

    consequences = Consequences(Record.WANING, Privacy.NOTHING)

    type: Literal["waning_timed"] = "waning_timed"
    waning: Waning | None

    @property
    def subject(self) -> str:
        """The key for detecting conflicting edits to this arm's waning times."""
        return f"hazard:{self.curve}:times"


class HazardJudged(_Event):
    """A hazard verdict was given for one quantity, overriding its arm's.

    An empty answer withdraws it.
    """

    consequences = Consequences(Record.JUDGEMENTS, Privacy.NOTHING)

    type: Literal["hazard_judged"] = "hazard_judged"
    quantity: Id
    verdict: Verdict
    answer: Id

    @property
    def subject(self) -> str:
        """The key for detecting conflicting edits to this verdict on a quantity's hazard."""
        return f"hazard:{self.quantity}:{self.verdict}"


class PointWritten(_AboutArm):
    """A new point about the hazard, or a new version of one. Empty text withdraws it."""

    consequences = Consequences(Record.DISCUSSION, Privacy.NOTHING)

    type: Literal["point_written"] = "point_written"
    point: HazardPoint

    @property
    def subject(self) -> str:
        """The key for detecting conflicting edits to this discussion point."""
        return f"point:{self.point.id}"


class NoteWritten(_Event):
    """A new note, or a new version of one. Empty text withdraws it."""

    consequences = Consequences(Record.DISCUSSION, Privacy.NOTHING)

    type: Literal["note_written"] = "note_written"
    note: Note

    @property
    def subject(self) -> str:
        """The key for detecting conflicting edits to this note."""
        return f"note:{self.note.id}"


class _AboutRio(_Event):
    quantity: Id

    @property
    def subject(self) -> str:
        """The key for detecting conflicting edits to this quantity's group (RIO) judgement."""
        return f"rio:{self.quantity}"


class RioAsked(_AboutRio):
    """RIO's questions or answers were saved, which discards any proposed distribution.

    If that had been accepted, there may be a `reason`, and a `conflict` with another endpoint.
    """

    consequences = Consequences(_RESULT, Privacy.NOTHING)

    type: Literal["rio_asked"] = "rio_asked"
    questions: Questions | None
    reason: Prose = ""
    conflict: Conflict | None = None


class Proposed(_AboutRio):
    """A distribution, or two rival views, was proposed to the group as a quantity's result."""

    consequences = Consequences(_RESULT, Privacy.NOTHING)

    type: Literal["proposed"] = "proposed"
    proposal: Proposal | None
    camps: tuple[RivalView, ...] = ()
    members: tuple[Id, ...] = ()
    reason: Prose = ""


class FeedbackGiven(_AboutRio):
    """The group was shown one more percentile or probability of each proposed distribution."""

    consequences = Consequences(Record.JUDGEMENTS, Privacy.NOTHING)

    type: Literal["feedback_given"] = "feedback_given"
    feedback: tuple[Feedback, ...]


class Accepted(_AboutRio):
    """The proposed distribution became a quantity's result. `pool` is shown beside it.

    `rationale` is added to why its values were chosen. The meeting may go on `to` another step. The
    experts in `spoken` accepted it aloud. For a quantity that is already closed, it records that
    the result was kept despite a late objection.
    """

    consequences = Consequences(_RESULT | _MOVE, Privacy.NOTHING)

    type: Literal["accepted"] = "accepted"
    reason: Prose
    pool: Pool | None
    rationale: Prose = ""
    to: Place | None = None
    spoken: tuple[Id, ...] = ()


class Explained(_Event):
    """The group's reasons for choosing an attempt's values were recorded."""

    consequences = Consequences(Record.JUDGEMENTS, Privacy.NOTHING)

    type: Literal["explained"] = "explained"
    quantity: Id
    attempt: int
    rationale: Prose

    @property
    def subject(self) -> str:
        """The key for detecting conflicting edits to the group's reasons for this quantity."""
        return f"rationale:{self.quantity}"


class Responded(_Event):
    """An expert accepted a proposed distribution, or objected to it."""

    consequences = Consequences(Record.JUDGEMENTS | Record.CONDUCT, Privacy.NOTHING)

    type: Literal["responded"] = "responded"
    expert: Id
    quantity: Id
    attempt: int
    accepts: bool
    comment: Prose


class RelationAdded(_Event):
    """A new relation, with any `quantities` that were created for it."""

    consequences = Consequences(_QUESTIONS, Privacy.CONFIDENTIALITY)

    type: Literal["relation_added"] = "relation_added"
    relation: Relation
    quantities: tuple[Quantity, ...] = ()


class RelationRemoved(_Event):
    consequences = Consequences(_QUESTIONS, Privacy.CONFIDENTIALITY)

    type: Literal["relation_removed"] = "relation_removed"
    relation: Id


class Reflected(_Event):
    """An expert has seen what their judgements imply, and answered the relation's questions."""

    consequences = Consequences(Record.DISCUSSION, Privacy.NOTHING)

    type: Literal["reflected"] = "reflected"
    relation: Id
    expert: Id
    values: tuple[float, ...]


class RelationJudged(_Event):
    """The group's answers to a relation's questions."""

    consequences = Consequences(Record.DISCUSSION, Privacy.NOTHING)

    type: Literal["relation_judged"] = "relation_judged"
    relation: Id
    values: tuple[float, ...]

    @property
    def subject(self) -> str:
        """The key for detecting conflicting edits to the group's view of this relation."""
        return f"relation:{self.relation}"


class RelationAccepted(_Event):
    consequences = Consequences(Record.DISCUSSION, Privacy.NOTHING)

    type: Literal["relation_accepted"] = "relation_accepted"
    relation: Id
    implied: RelationResult

    @property
    def subject(self) -> str:
        """The key for detecting conflicting edits to the group's view of this relation."""
        return f"relation:{self.relation}"


class ViewChosen(_Event):
    """Which of a result's two rival views is used in calculations, counting from 0."""

    consequences = Consequences(_RESULT, Privacy.NOTHING)

    type: Literal["view_chosen"] = "view_chosen"
    quantity: Id
    view: int

    @property
    def subject(self) -> str:
        """The key for detecting conflicting choices between this quantity's rival views."""
        return f"view:{self.quantity}"


class CurvesShown(_Event):
    """The group was shown the curves and gain of these comparisons, each under a review's id."""

    consequences = Consequences(Record.CURVE_REVIEWS, Privacy.NOTHING)

    type: Literal["curves_shown"] = "curves_shown"
    shown: dict[Id, curve_reviews.ShownCurves]

    @property
    def subjects(self) -> list[str]:
        """The keys for detecting that these comparisons have just been shown from elsewhere."""
        return [f"review:{shown.subject.key}" for shown in self.shown.values()]


class ConcordanceGiven(_Event):
    """The group gave the chance that both arms turn out high or low together, or withdrew it."""

    consequences = Consequences(Record.CURVE_REVIEWS, Privacy.NOTHING)

    type: Literal["concordance_given"] = "concordance_given"
    review: Id
    concordance: float | None


class CurvesAnswered(_Event):
    """An expert accepted a review's curves or objected, perhaps with a concordance of their own."""

    consequences = Consequences(Record.CURVE_REVIEWS, Privacy.NOTHING)

    type: Literal["curves_answered"] = "curves_answered"
    expert: Id
    review: Id
    accepts: bool
    comment: Prose
    concordance: float | None = None


class ReviewClosed(_Event):
    """A review of the curves was closed. The experts in `spoken` accepted them aloud."""

    consequences = Consequences(Record.CURVE_REVIEWS | _MOVE, Privacy.NOTHING)

    type: Literal["review_closed"] = "review_closed"
    review: Id
    reason: Prose = ""
    spoken: tuple[Id, ...] = ()
    to: Place | None = None


class ReviewSentBack(_Move):
    """Having seen the curves, the group reopened one of their results and went back `to` it."""

    consequences = Consequences(Record.CURVE_REVIEWS | _RESULT | _MOVE, Privacy.NOTHING)

    type: Literal["review_sent_back"] = "review_sent_back"
    review: Id
    sent_back: curve_reviews.SentBack
    to: Place


class CurvesUploaded(_AboutArm):
    """An analyst's own curves, to be judged beside the models of this arm or of a later `cut`."""

    consequences = Consequences(Record.NOTHING, Privacy.NOTHING)

    type: Literal["curves_uploaded"] = "curves_uploaded"
    id: Id
    cut: Id
    time_unit: TimeUnit
    curves: OwnCurves


class CurvesRemoved(_Event):
    consequences = Consequences(Record.NOTHING, Privacy.NOTHING)

    type: Literal["curves_removed"] = "curves_removed"
    id: Id


class CurveChoice(Model):
    """The choice of survival models for one result, or for one of its rival views."""

    quantity: Id
    view: int
    choice: ModelChoice


class ModelsChosen(_Event):
    """The team recorded which survival models are carried forward for some results.

    `results` covers every curve that has a choice. Events before format 3 have none.
    """

    consequences = Consequences(Record.JUDGEMENTS | Record.GAINS, Privacy.NOTHING)

    type: Literal["models_chosen"] = "models_chosen"
    choices: tuple[CurveChoice, ...]
    results: ModelResults | None = None

    @property
    def subjects(self) -> list[str]:
        """The keys for detecting conflicting edits to these choices of survival models."""
        return [f"models:{each.quantity}:{each.view}" for each in self.choices]


class CutAdded(_Event):
    """A later data cut of a trial was added after the meeting. `number` is its addendum's."""

    consequences = Consequences(Record.NOTHING, Privacy.NOTHING)

    type: Literal["cut_added"] = "cut_added"
    id: Id
    number: int
    trial: Id
    datasets: tuple[DatasetFacts, ...]
    matches: tuple[Match, ...]


class CutMatched(_Event):
    """A later data cut's endpoints, subgroups and arms were matched to the trial's."""

    consequences = Consequences(Record.NOTHING, Privacy.NOTHING)

    type: Literal["cut_matched"] = "cut_matched"
    cut: Id
    matches: tuple[Match, ...]

    @property
    def subject(self) -> str:
        """The key for detecting conflicting edits to how this later data cut is matched."""
        return f"cut:{self.cut}"


class CutMarked(_Event):
    """A later data cut was marked as confidential, or unmarked."""

    consequences = Consequences(Record.NOTHING, Privacy.CONFIDENTIALITY)

    type: Literal["cut_marked"] = "cut_marked"
    cut: Id
    confidential: bool


class CutLifeTableWaived(_Event):
    """The facilitator said why no life table applies to a later cut, or withdrew that."""

    consequences = Consequences(Record.NOTHING, Privacy.NOTHING)

    type: Literal["cut_life_table_waived"] = "cut_life_table_waived"
    cut: Id
    reason: Prose


class CutRemoved(_Event):
    consequences = Consequences(Record.NOTHING, Privacy.NOTHING, frees_files=True)

    type: Literal["cut_removed"] = "cut_removed"
    cut: Id


class ModelsChosenAgain(_Event):
    """Models were chosen on a later data cut. The record's own choice is unchanged."""

    consequences = Consequences(Record.NOTHING, Privacy.NOTHING)

    type: Literal["models_chosen_again"] = "models_chosen_again"
    cut: Id
    choices: tuple[CurveChoice, ...]
    results: ModelResults | None = None

    @property
    def subjects(self) -> list[str]:
        """The keys for detecting conflicting edits to these choices of models on a later cut."""
        return [f"models:{each.quantity}:{each.view}:{self.cut}" for each in self.choices]


class Vouched(_Event):
    """The facilitator answered, or commented on, an item of the TSD 26 checklist."""

    consequences = Consequences(Record.CONDUCT, Privacy.NOTHING)

    type: Literal["vouched"] = "vouched"
    item: Id
    status: CheckStatus
    text: Prose

    @property
    def subject(self) -> str:
        """The key for detecting conflicting edits to this item of the TSD 26 checklist."""
        return f"assurance:{self.item}"


class MarkedConfidential(_Event):
    """A confidential mark was set or removed. `id` is a quantity's id or a dataset's digest."""

    consequences = Consequences(Record.CONDUCT, Privacy.CONFIDENTIALITY)

    type: Literal["marked_confidential"] = "marked_confidential"
    id: Id
    confidential: bool


class MarkingScoped(_Event):
    """The facilitator chose whether a trial's confidential mark covers only its figures.

    If so, the judgements and curves that rest on the trial are public.
    """

    consequences = Consequences(Record.MARKING_SCOPE, Privacy.CONFIDENTIALITY)

    type: Literal["marking_scoped"] = "marking_scoped"
    figures_only: bool


class ReportWritten(_Event):
    consequences = Consequences(Record.COMMENTARY, Privacy.NOTHING)

    type: Literal["report_written"] = "report_written"
    commentary: Commentary

    @property
    def subject(self) -> str:
        """The key for detecting conflicting edits to the report's introduction and discussion."""
        return "commentary"


class HouseStyleSet(_Event):
    """A house style for one kind of file. With no `file`, the default design is used again."""

    consequences = Consequences(Record.NOTHING, Privacy.NOTHING, frees_files=True)

    type: Literal["house_style_set"] = "house_style_set"
    suffix: Styled
    file: Attachment | None


class TrialSized(_Event):
    """A future trial was saved for a sample size calculation, replacing any with its id."""

    consequences = Consequences(Record.TRIAL_SIZES, Privacy.NOTHING)

    type: Literal["trial_sized"] = "trial_sized"
    sizing: Sizing


class SizingRemoved(_Event):
    consequences = Consequences(Record.TRIAL_SIZES, Privacy.NOTHING)

    type: Literal["sizing_removed"] = "sizing_removed"
    id: Id


class DraftSent(_Event):
    consequences = Consequences(Record.NOTHING, Privacy.NOTHING)

    type: Literal["draft_sent"] = "draft_sent"


class RecordReviewed(_Event):
    """An expert's review of the version `digest`, which was the latest unless it is `outdated`."""

    consequences = Consequences(Record.NOTHING, Privacy.NOTHING)

    type: Literal["record_reviewed"] = "record_reviewed"
    digest: Id
    approves: bool
    comment: Prose
    outdated: bool = False


Relayable = (
    PersonChanged
    | LessonAnswered
    | DossierRead
    | DossierCommented
    | Answered
    | AnswerKept
    | Reflected
    | Posted
    | CurvesAnswered
    | RecordReviewed
)


class Relayed(_Event):
    """Experts' replies were entered from a form or the grid. Each event is applied as theirs."""

    consequences = Consequences(
        _ANSWER | Record.EVIDENCE | Record.DISCUSSION | Record.CURVE_REVIEWS, Privacy.NOTHING
    )

    type: Literal["relayed"] = "relayed"
    said: dict[Id, Annotated[Relayable, Field(discriminator="type")]]

    @property
    def subjects(self) -> list[str]:
        """The keys of all the items that the relayed events edit, for detecting conflicts."""
        return [subject for event in self.said.values() for subject in event.subjects]


class WordsSettled(_Event):
    """The facilitator decided whether an ambiguous word refers to an expert.

    Each key identifies the word in one place, or everywhere.
    """

    consequences = Consequences(Record.CONDUCT, Privacy.NAMES)

    type: Literal["words_settled"] = "words_settled"
    keys: tuple[Id, ...]
    means_expert: bool
    # The decision applies only to the addenda, so the approved record is unchanged.
    in_addenda: bool = False


class PassagesCleared(_Event):
    """Passages, given by digest, were cleared for the redacted files or withheld again."""

    consequences = Consequences(Record.NOTHING, Privacy.CONFIDENTIALITY)

    type: Literal["passages_cleared"] = "passages_cleared"
    digests: tuple[Id, ...]
    public: bool


class PanelRelisted(_Event):
    """The record's list of names was extended to the experts who joined late.

    The facilitator has confirmed that nobody holds an earlier list.
    """

    consequences = Consequences(Record.PANEL, Privacy.NOTHING)

    type: Literal["panel_relisted"] = "panel_relisted"


class Archived(_Event):
    consequences = Consequences(Record.NOTHING, Privacy.SEATS)

    type: Literal["archived"] = "archived"
    archived: bool


class TextStruck(_Event):
    """Words were removed from this many passages of earlier entries, and `files` deleted."""

    consequences = Consequences(Record.EVIDENCE | Record.CONDUCT, Privacy.NAMES, frees_files=True)

    type: Literal["text_struck"] = "text_struck"
    passages: int
    files: tuple[Id, ...] = ()


class Lost(_Event):
    """A placeholder for an unrecoverable entry, so that later entries keep their numbers."""

    consequences = Consequences(Record.NOTHING, Privacy.NOTHING)

    type: Literal["lost"] = "lost"


class Recovered(_Event):
    """The host recovered a damaged workshop. The fields say what could not be recovered.

    `entries` were lost from the log, and perhaps more if it is `open_ended`. `declarations` counts
    the people whose names and forms were lost, and `files` holds the digests of lost attachments.
    `in_doubt` names what a lost entry may have hidden, and is therefore hidden now.
    """

    consequences = Consequences(
        Record.EVIDENCE | Record.CONDUCT | Record.MARKING_SCOPE,
        Privacy.SEATS | Privacy.GROUPS | Privacy.NAMES | Privacy.CONFIDENTIALITY,
        frees_files=True,
    )

    type: Literal["recovered"] = "recovered"
    entries: int = 0
    open_ended: bool = False
    declarations: int = 0
    files: tuple[Id, ...] = ()
    in_doubt: tuple[InDoubt, ...] = ()
    # The generation of every seat's new link, if the links are in doubt.
    generation: int = 0


Event = Annotated[
    Created
    | Described
    | TrialAdded
    | TrialRemoved
    | ComparatorNamed
    | SwitchingStated
    | IndirectComparatorSet
    | NamesCorrected
    | QuantityDefined
    | QuantitiesAdded
    | PresetCopied
    | QuantityRemoved
    | PracticeSet
    | LifeTableSet
    | LifeTableWaived
    | CohortGiven
    | CohortSummarised
    | ItemWritten
    | ItemRemoved
    | DossierShared
    | DossierRead
    | DossierCommented
    | CommentAnswered
    | ExpertAdded
    | ExpertsAdded
    | PersonChanged
    | ExpertErased
    | PanelDivided
    | ExpertMoved
    | GroupsConfirmed
    | LinkChanged
    | AttendanceMarked
    | Moved
    | Skipped
    | Paused
    | Resumed
    | LessonAnswered
    | TrainedElsewhere
    | Answered
    | Imported
    | OwnTimeOpened
    | AnswerKept
    | SentBack
    | SeedJudgementCorrected
    | ScenarioChosen
    | ScenariosChosen
    | Revealed
    | Posted
    | RoundAdded
    | Interviewed
    | RuleChosen
    | Aggregated
    | ResultsSetAside
    | SeedAnswered
    | SeedsRevealed
    | ScoresShared
    | ArmJudged
    | WaningTimed
    | HazardJudged
    | PointWritten
    | NoteWritten
    | RioAsked
    | Proposed
    | FeedbackGiven
    | Accepted
    | Explained
    | Responded
    | RelationAdded
    | RelationRemoved
    | Reflected
    | RelationJudged
    | RelationAccepted
    | ViewChosen
    | CurvesShown
    | ConcordanceGiven
    | CurvesAnswered
    | ReviewClosed
    | ReviewSentBack
    | CurvesUploaded
    | CurvesRemoved
    | ModelsChosen
    | CutAdded
    | CutMatched
    | CutMarked
    | CutLifeTableWaived
    | CutRemoved
    | ModelsChosenAgain
    | Vouched
    | MarkedConfidential
    | DraftSent
    | RecordReviewed
    | Relayed
    | WordsSettled
    | PassagesCleared
    | MarkingScoped
    | TrialSized
    | SizingRemoved
    | ReportWritten
    | HouseStyleSet
    | PanelRelisted
    | Archived
    | TextStruck
    | Lost
    | Recovered,
    Field(discriminator="type"),
]


class Entry(Model):
    """One line of the log, less its checksum. `practice` says that it belongs to the exercise."""

    seq: int
    format: int = FORMAT
    command: Id
    based_on: int
    at: AwareDatetime
    by: Id
    practice: bool = False
    event: Event
