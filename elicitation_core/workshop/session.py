"""`session.json`: all that the record needs, and nothing that ties a name to a letter."""

from collections import Counter
from datetime import date
from typing import Any, Literal

from elicitation_core.model import Model
from elicitation_core.version import __version__
from elicitation_core.workshop.anonymity import Anonymiser
from elicitation_core.workshop.disclosure import disclosed
from elicitation_core.workshop.dossier import Part
from elicitation_core.workshop.events import FORMAT, Details
from elicitation_core.workshop.findings import Findings, RemarkOnStep
from elicitation_core.workshop.lessons import LESSONS
from elicitation_core.workshop.protocols import Protocol
from elicitation_core.workshop.seats import TEAM, Person, letter
from elicitation_core.workshop.state import Departure, State
from elicitation_core.workshop.texts import passages, rewrite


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


class Session(Model):
    """`panel` is in order of name; `unnamed` counts the experts who are left out of it."""

    kind: Literal["shelf-workshop session"] = "shelf-workshop session"
    format: int = FORMAT
    software: str
    fictional: bool
    finished: bool
    details: Details
    own_time: bool
    days: tuple[date, ...]
    protocol: Protocol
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
    notes: tuple[RemarkOnStep, ...]
    departures: tuple[Departure, ...]

    @property
    def has_survival(self) -> bool:
        return any(findings.quantity.survival for findings in self.quantities)


def circulate(state: State) -> Session:
    """The workshop so far, under the record's own letters."""
    data, anonymise = _as_written(state)
    return Session.model_validate(rewrite(data, anonymise))


def passages_to_check(state: State) -> list[tuple[str, str]]:
    """Free text that held a name, or may still point to someone, as written and as circulated."""
    data, anonymise = _as_written(state)
    written = dict.fromkeys(passages(data))
    return [(text, anonymise(text)) for text in written if anonymise.needs_a_look(text)]


def _declaration(person: Person) -> Declaration:
    shown = Declaration.model_fields.keys() if person.consents else ["interests"]
    return Declaration(**{field: getattr(person, field) for field in shown})


def _dossier(state: State, participants: list[str]) -> DossierAccount:
    dossier = state.dossier
    progress = Counter(map(dossier.progress, participants))
    return DossierAccount(
        shared=dossier.shared,
        read=len(participants) - progress["unread"],
        read_latest=progress["read"],
        contents=tuple((item.part, item.title) for item in dossier.items.values()),
        comments=tuple(
            DossierRemark(missing=comment.missing, text=comment.text, message=comment.message)
            for comment in dossier.comments.values()
        ),
    )


def _practice(state: State) -> PracticeAccount | None:
    practice, exercise = state.practice, state.exercise
    if not (practice and exercise and "practice" in state.opened):
        return None
    return PracticeAccount(
        source=exercise.dataset.label,
        question=exercise.quantity.measure,
        took_part=sum(map(practice.has_judged, state.participants)),
        finished=any(practice.steps[step].kind == "outcome" for step in practice.opened),
    )


def _as_written(state: State) -> tuple[Any, Anonymiser]:
    participants = sorted(state.participants, key=lambda who: state.experts[who].draw)
    letters = {who: letter(i) for i, who in enumerate(participants)}
    declared = [p for who in participants if (p := state.people.get(who)) and p.declared]
    # A sole expert is Expert A, so nothing can be said of them.
    named = list(map(_declaration, declared)) if len(letters) > 1 else []
    used = {s.dataset for e in state.elicitations.values() if (s := e.quantity.survival)}
    superseded = [e for e in state.elicitations.values() if e.superseded and e.revealed]
    elicitations = [*(state.elicitations[q] for q in state.order), *superseded]
    session = Session(
        software=f"shelf-workshop {__version__}",
        fictional=state.fictional,
        finished=state.step.kind == "record",
        details=state.details,
        own_time=state.own_time,
        days=tuple(sorted(state.days)),
        protocol=state.protocol,
        team={seat: state.name(seat) for seat in TEAM if seat in state.people},
        panel=tuple(sorted(named, key=lambda d: (not d.name, d.name.casefold(), d.interests))),
        enquiries=Enquiries(
            knowledge=Counter(sorted(p.knowledge for p in declared if p.knowledge)),
            seen_data=sum(bool(person.seen_data) for person in declared),
            seen_extrapolations=sum(bool(person.seen_extrapolations) for person in declared),
        ),
        unnamed=len(participants) - len(named),
        invited=sum(not e.erased or who in letters for who, e in state.experts.items()),
        training=tuple(
            LessonTally(
                title=LESSONS[name].title,
                led=name in state.lessons_led,
                passed=sum(name in state.experts[who].passed for who in participants),
            )
            for name in state.course
        ),
        practice=_practice(state),
        dossier=_dossier(state, participants),
        datasets={
            digest: Source(name=facts.label, reading=facts.reading)
            for digest, facts in state.datasets.items()
            if digest in used
        },
        quantities=tuple(disclosed(state, e, letters, all_notes=True) for e in elicitations),
        notes=tuple(
            RemarkOnStep(stage=stage.name, text=note.text)
            for stage in state.protocol.stages
            for note in state.notes.values()
            if note.step == stage.name
        ),
        departures=tuple(state.departures),
    )
    anonymiser = Anonymiser(
        state.expert_names,
        {old: new for who, new in letters.items() if (old := state.experts[who].letter)},
    )
    return session.model_dump(mode="json"), anonymiser
