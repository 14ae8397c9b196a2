"""`session.json`: all that the record needs, and nothing that ties a name to a letter."""

from datetime import date
from typing import Any, Literal

from elicitation_core.model import Model
from elicitation_core.version import __version__
from elicitation_core.workshop.anonymity import Anonymiser
from elicitation_core.workshop.disclosure import disclosed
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


class Session(Model):
    """`panel` is in order of name; `unnamed` counts the experts whose names are left out."""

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
    panel: tuple[Person, ...]
    unnamed: int
    invited: int
    training: tuple[LessonTally, ...]
    datasets: dict[str, str]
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


def _nameable(people: list[Person], panel: int) -> list[Person]:
    """Those whose names could not be matched to a letter.

    A sole expert is Expert A. Someone with no declaration, among others who have one, is the
    expert whose judgements came from a file.
    """
    declared = [person for person in people if person.declared]
    return (declared or people) if panel > 1 else []


def _as_written(state: State) -> tuple[Any, Anonymiser]:
    participants = sorted(state.participants, key=lambda who: state.experts[who].draw)
    letters = {who: letter(i) for i, who in enumerate(participants)}
    named = _nameable(
        [state.people[who] for who in participants if who in state.people], len(letters)
    )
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
        panel=tuple(sorted(named, key=lambda person: person.name.casefold())),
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
        datasets={digest: facts.name for digest, facts in state.datasets.items()},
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
