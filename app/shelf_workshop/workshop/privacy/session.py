"""`session.json`: all that the record needs, and nothing that ties a name to a letter."""

from datetime import date
from typing import Annotated, Literal, TypeVar

from pydantic import Field

from elicitation_core.model import Id, Label, Model, Prose, Wording
from shelf_workshop.declared_text import PUBLIC
from shelf_workshop.workshop.events import FORMAT, Commentary, Details
from shelf_workshop.workshop.meeting.curve_reviews import ReviewFindings
from shelf_workshop.workshop.meeting.departures import Departure
from shelf_workshop.workshop.meeting.dossier import Part
from shelf_workshop.workshop.meeting.findings import Findings, RelationFindings, RemarkOnStep
from shelf_workshop.workshop.meeting.gains import ModelResults
from shelf_workshop.workshop.meeting.histories import CollectedBy
from shelf_workshop.workshop.meeting.later_cuts import Addendum
from shelf_workshop.workshop.meeting.protocols import Protocol
from shelf_workshop.workshop.meeting.rules import Rule
from shelf_workshop.workshop.meeting.subpanels import Division
from shelf_workshop.workshop.meeting.training import Subject
from shelf_workshop.workshop.queries.assurance import Check
from shelf_workshop.workshop.questions.comparisons import Comparison, IndirectComparator, Switching
from shelf_workshop.workshop.questions.sizing import Sizing

# Stands for the stage of a note whose quantity or relation is not in the record.
WITHDRAWN = "withdrawn"
T = TypeVar("T")
# Declares a field to be about how the workshop was run, so that a redacted session may keep it.
# People's words in it are still redacted.
Public = Annotated[T, PUBLIC]


class LessonTally(Model):
    """A lesson, whether the facilitator led it, and how many experts passed it."""

    title: Wording
    led: bool
    passed: int


class TrainingTally(Model):
    """Training outside the app, as the facilitator recorded it."""

    day: date
    subjects: tuple[Subject, ...]
    attended: int
    text: Prose


class Declaration(Model):
    """An expert's entry in the record. Without their consent, it gives only their interests."""

    name: Label = ""
    role: Prose = ""
    expertise: Prose = ""
    interests: Prose


class Enquiries(Model):
    """Counts of the experts' declared knowledge, and of those who had seen data or models."""

    knowledge: dict[int, int]
    seen_data: int
    seen_extrapolations: int


class DossierRemark(Model):
    """An expert's anonymous comment on the dossier, and the team's reply."""

    missing: bool
    text: Prose
    message: Prose
    aside: bool = False


class DossierAccount(Model):
    """The record's summary of the dossier and its review.

    `contents` holds the part and the heading of each item that the team added.
    """

    shared: date | None
    read: int
    read_latest: int
    contents: tuple[tuple[Part, Prose], ...]
    comments: tuple[DossierRemark, ...]


class PracticeAccount(Model):
    """The record's summary of the practice exercise, without any of its judgements."""

    source: Label
    question: Label
    took_part: int
    finished: bool


class DataSource(Model):
    """A dataset's name, and the account of how its file was read."""

    name: Label
    reading: tuple[Prose, ...]
    switching: Switching | None = None


class StepTiming(Model):
    """The minutes spent on a step. `about` is the id of its quantity or relation."""

    stage: Wording
    subject: Label
    about: Id | None
    minutes: float
    planned: int | None = None


class ReviewRemark(Model):
    """An expert's anonymous comment on a draft of the record."""

    comment: Prose
    on_this_version: bool


class Approval(Model):
    """The experts' approvals of the record, and their comments on it.

    `version` identifies the current record. `lapsed` counts those who approved an earlier one.
    """

    version: Id = ""
    sent: date | None = None
    approved: int = 0
    lapsed: int = 0
    objecting: int = 0
    comments: tuple[ReviewRemark, ...] = ()


class Session(Model):
    """The anonymised record of a workshop, from which every document is made.

    `panel` is in order of name; it is empty until the meeting has finished.

    `unnamed` counts the experts who are left out of it. `confidential` holds the ids of such
    quantities and datasets, and `public` the digests of the passages that may be published all the
    same. A redacted session has instead the numbers of quantities and of departures that were
    `withheld`. It has `all_seeds` unless one is withheld or unrevealed; without them all, no score
    can be reported.
    """

    kind: Literal["shelf-workshop session"] = "shelf-workshop session"
    format: int = FORMAT
    software: Public[Wording]
    fictional: Public[bool]
    finished: Public[bool]
    details: Public[Details]
    commentary: Public[Commentary] = Commentary()
    own_time: Public[bool]
    days: Public[tuple[date, ...]]
    protocol: Public[Protocol]
    rule: Public[Rule | None]
    all_seeds: bool
    team: Public[dict[Id, Label]]
    panel: Public[tuple[Declaration, ...]]
    enquiries: Public[Enquiries]
    unnamed: Public[int]
    invited: Public[int]
    division: Public[Division | None] = Field(default=None, exclude_if=lambda found: found is None)
    # Each group's letters, from Group 1. A group is empty if listing it could name a letter.
    subpanels: Public[tuple[tuple[Id, ...], ...]] = Field(
        default=(), exclude_if=lambda found: not found
    )
    # How many experts answered in each way. Counts of answers could be matched to a letter's.
    collected: Public[dict[CollectedBy, int]] = {}
    training: Public[tuple[LessonTally, ...]]
    lessons_by_form: Public[int] = 0
    trained_elsewhere: Public[tuple[TrainingTally, ...]] = ()
    practice: PracticeAccount | None
    dossier: Public[DossierAccount]
    datasets: dict[Id, DataSource]
    # Why no life table applies, if the facilitator has said so.
    no_life_table: Public[Prose] = ""
    # By quantity, the time after which data were withheld. Sessions before format 3 do not say.
    withheld_follow_up: dict[Id, float] | None = None
    quantities: tuple[Findings, ...]
    relations: tuple[RelationFindings, ...]
    comparisons: tuple[Comparison, ...] = ()
    indirect_comparators: tuple[IndirectComparator, ...] = ()
    # Every review of the curves in order, each with only the difference that the group settled on.
    curve_reviews: tuple[ReviewFindings, ...] = ()
    # The life-years and gains, if they are recorded and up to date.
    results: ModelResults | None = None
    sizings: tuple[Sizing, ...] = ()
    notes: Public[tuple[RemarkOnStep, ...]]
    departures: tuple[Departure, ...]
    timings: Public[tuple[StepTiming, ...]]
    assurance: Public[tuple[Check, ...]]
    approval: Public[Approval] = Approval()
    confidential: tuple[Id, ...] = ()
    # The ids that are confidential only because their trial is. Their names are public.
    through_trial: tuple[Id, ...] = ()
    # Whether their judgements and curves are public too.
    figures_only: bool = False
    public: tuple[Id, ...] = ()
    withheld: tuple[int, int] | None = None
    # Only in `addendum.json`.
    addendum: Addendum | None = Field(default=None, exclude_if=lambda found: found is None)

    @property
    def took_part(self) -> int:
        """The number of experts who took part, whether or not they are listed."""
        return len(self.panel) + self.unnamed

    def check(self, item: str) -> Check:
        """Return the status of one TSD 26 checklist item, such as "R7"."""
        return next(check for check in self.assurance if check.item == item)

    @property
    def has_survival(self) -> bool:
        """Whether any of the quantities is about survival."""
        return any(findings.quantity.survival for findings in self.quantities)


def public_fields() -> list[str]:
    """Return the names of the fields of a session that are declared `Public`."""
    return [name for name, field in Session.model_fields.items() if PUBLIC in field.metadata]
