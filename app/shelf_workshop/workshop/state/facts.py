"""Groups of related facts that the state holds."""

from dataclasses import dataclass, field
from datetime import date, datetime

from elicitation_core.survival.population import LifeTable, Summary
from shelf_workshop.workshop.events import (
    ArmJudged,
    Commentary,
    PointWritten,
    Styled,
    WaningTimed,
)
from shelf_workshop.workshop.meeting.departures import Conflict
from shelf_workshop.workshop.meeting.dossier import Attachment
from shelf_workshop.workshop.meeting.gains import ModelResults
from shelf_workshop.workshop.questions.comparisons import IndirectComparator, Switching, TrialArm
from shelf_workshop.workshop.state.parts import ChecklistAnswer

# A longer silence is taken for a meeting that was left open, and counts only this much.
LONGEST_SILENCE = 3600


@dataclass
class Links:
    """Which invitation links still work."""

    archived: bool = False
    generations: dict[str, int] = field(default_factory=dict)
    revoked: set[str] = field(default_factory=set)


@dataclass
class GeneralPopulation:
    """The life table, and the figures by which the trials' patients are matched to it."""

    life_table: LifeTable | None = None
    # The facilitator's reason why no life table applies.
    no_life_table: str = ""
    # Age and sex figures, keyed by `cohort_of` for a trial or subgroup, or by an arm's curve.
    cohorts: dict[str, Summary | None] = field(default_factory=dict)


@dataclass
class Comparing:
    """What each trial is compared with, and what the group said of the arms' dependence."""

    # The first two are by trial.
    comparators: dict[str, TrialArm] = field(default_factory=dict)
    switching: dict[str, Switching] = field(default_factory=dict)
    indirect: dict[str, IndirectComparator] = field(default_factory=dict)
    # By comparison, the chance that both arms turn out on the same side of their medians.
    concordances: dict[str, float] = field(default_factory=dict)


@dataclass
class Clock:
    """The seconds spent on each step, and the times of the events that TSD 26 asks about."""

    seconds: dict[str, float] = field(default_factory=dict)
    # The seconds since the last break or adjournment.
    stretch: float = 0
    last: datetime | None = None
    last_first_answer: datetime | None = None
    first_extrapolation: datetime | None = None
    answered_after_extrapolation: bool = False

    def tick(self, now: datetime, step: str | None) -> None:
        """Add the time since the last event to this step's total, if a step is given."""
        if step and self.last:
            passed = min(LONGEST_SILENCE, max(0, (now - self.last).total_seconds()))
            self.seconds[step] = self.seconds.get(step, 0) + passed
            self.stretch += passed
        self.last = now


@dataclass
class Timeline:
    """The steps that the meeting has been through, and when it sat."""

    opened: set[str] = field(default_factory=set)
    # The steps that the meeting has gone on from, and the quantities that each had by then.
    closed: dict[str, set[str]] = field(default_factory=dict)
    # By step, the quantities that the group has already been taken through there.
    presented: dict[str, set[str]] = field(default_factory=dict)
    skipped: set[str] = field(default_factory=set)
    own_time: bool = False
    # Answering was opened before the meeting, so the dossier could be read beforehand too.
    own_time_opened_dossier: bool = False
    pause: str | None = None
    # The day on which the present pause began, if it is only a break.
    break_began: date | None = None
    days: set[date] = field(default_factory=set)
    lessons_led: set[str] = field(default_factory=set)
    # Why the group is back at each of these quantities, until that is settled.
    revisited: dict[str, Conflict] = field(default_factory=dict)
    clock: Clock = field(default_factory=Clock)


@dataclass
class HazardDiscussions:
    """The group's verdicts, waning times and discussion points about hazards."""

    # Each of the first two is in order of time, with the latest last.
    arm_verdicts: dict[str, ArmJudged] = field(default_factory=dict)
    wanings: dict[str, WaningTimed] = field(default_factory=dict)
    points: dict[str, PointWritten] = field(default_factory=dict)


@dataclass
class PrivacyDecisions:
    """What the facilitator has marked as confidential, and which words may be circulated."""

    confidential: set[str] = field(default_factory=set)
    figures_only: bool = False
    # Every passage in the log, and whether the meeting had its letters when it was first written.
    passages: dict[str, bool] = field(default_factory=dict)
    # The facilitator's decisions on whether an ambiguous word means an expert, by its key.
    settled: dict[str, bool] = field(default_factory=dict)
    # The digests of the passages that may stand in the redacted files.
    public: set[str] = field(default_factory=set)
    # As `settled`, for words that only an addendum has. These do not affect the approvals.
    settled_later: dict[str, bool] = field(default_factory=dict)


@dataclass
class Reporting:
    """What the team added for the documents, and when the experts were sent the draft."""

    assurances: dict[str, ChecklistAnswer] = field(default_factory=dict)
    # The last life-years and gains that were recorded, which may be out of date.
    results: ModelResults | None = None
    commentary: Commentary = field(default_factory=Commentary)
    house_styles: dict[Styled, Attachment] = field(default_factory=dict)
    draft_sent: date | None = None
    # Who had taken part when the meeting first finished, and names could be circulated.
    named: set[str] | None = None
