"""`session.json`: all that the record needs, and nothing that ties a name to a letter."""

from datetime import date
from typing import Literal

from elicitation_core.model import Model
from elicitation_core.workshop.accounts import Departure
from elicitation_core.workshop.assurance import Check
from elicitation_core.workshop.dossier import Part
from elicitation_core.workshop.events import FORMAT, Details
from elicitation_core.workshop.findings import Findings, RelationFindings, RemarkOnStep
from elicitation_core.workshop.protocols import Protocol
from elicitation_core.workshop.rules import Rule

Standing = Literal["waiting", "approved", "lapsed", "commented"]


class LessonTally(Model):
    title: str
    led: bool
    passed: int


class Declaration(Model):
    """Without an expert's consent, only their interests are given."""

    name: str = ""
    role: str = ""
    expertise: str = ""
    interests: str


class Enquiries(Model):
    """How many of the experts gave each answer."""

    knowledge: dict[int, int]
    seen_data: int
    seen_extrapolations: int


class DossierRemark(Model):
    missing: bool
    text: str
    message: str


class DossierAccount(Model):
    """`contents` holds the part and the heading of each item that the team added."""

    shared: date | None
    read: int
    read_latest: int
    contents: tuple[tuple[Part, str], ...]
    comments: tuple[DossierRemark, ...]


class PracticeAccount(Model):
    """That there was practice. None of its judgements is kept here."""

    source: str
    question: str
    took_part: int
    finished: bool


class Source(Model):
    name: str
    reading: tuple[str, ...]


class Timing(Model):
    """`about` is the id of the step's quantity or relation."""

    step: str
    about: str | None
    minutes: float


class ReviewRemark(Model):
    comment: str
    on_this_version: bool


class Approval(Model):
    """`version` is the content's digest. `lapsed` counts those who approved an earlier one."""

    version: str = ""
    sent: date | None = None
    approved: int = 0
    lapsed: int = 0
    objecting: int = 0
    comments: tuple[ReviewRemark, ...] = ()


class Session(Model):
    """`panel` is in order of name; `unnamed` counts the experts who are left out of it.

    `confidential` holds the ids of such quantities and datasets. A redacted session has instead
    the numbers of quantities and of departures that were `withheld`. It has `all_seeds` unless
    one is withheld or unrevealed; without them all, no score can be reported.
    """

    kind: Literal["shelf-workshop session"] = "shelf-workshop session"
    format: int = FORMAT
    software: str
    fictional: bool
    finished: bool
    details: Details
    own_time: bool
    days: tuple[date, ...]
    protocol: Protocol
    rule: Rule | None
    all_seeds: bool
    team: dict[str, str]
    panel: tuple[Declaration, ...]
    enquiries: Enquiries
    unnamed: int
    invited: int
    training: tuple[LessonTally, ...]
    practice: PracticeAccount | None
    dossier: DossierAccount
    datasets: dict[str, Source]
    quantities: tuple[Findings, ...]
    relations: tuple[RelationFindings, ...]
    notes: tuple[RemarkOnStep, ...]
    departures: tuple[Departure, ...]
    timings: tuple[Timing, ...]
    assurance: tuple[Check, ...]
    approval: Approval = Approval()
    confidential: tuple[str, ...] = ()
    withheld: tuple[int, int] | None = None

    @property
    def has_survival(self) -> bool:
        return any(findings.quantity.survival for findings in self.quantities)
