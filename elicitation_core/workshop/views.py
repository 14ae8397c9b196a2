"""What each seat may see. A page receives its seat's view and nothing else."""

from collections.abc import Mapping
from typing import NamedTuple

from elicitation_core.distributions.forms import Pool
from elicitation_core.model import Model
from elicitation_core.survival.population import Summary
from elicitation_core.workshop import agenda
from elicitation_core.workshop.circulation import confidential, content_digest, standing_of
from elicitation_core.workshop.datasets import DatasetFacts
from elicitation_core.workshop.disclosure import bare, in_meeting, name_remover, related_so_far
from elicitation_core.workshop.dossier import Attachment, Comment, Item, Progress
from elicitation_core.workshop.events import Details, Note, Place, ScenarioChosen
from elicitation_core.workshop.findings import (
    Findings,
    History,
    ModelChoice,
    Realisation,
    RelationFindings,
    Response,
    beliefs_of,
    own_beliefs,
)
from elicitation_core.workshop.hazard import Discussion
from elicitation_core.workshop.implications import Beliefs
from elicitation_core.workshop.practice import Exercise
from elicitation_core.workshop.protocols import Protocol, Step
from elicitation_core.workshop.rio import Questions
from elicitation_core.workshop.rules import Rule
from elicitation_core.workshop.scores import OwnScore, own_scores
from elicitation_core.workshop.seats import STANDING, TEAM, Person, Role, Seat
from elicitation_core.workshop.session import Standing
from elicitation_core.workshop.state import (
    Assertion,
    Departure,
    Elicitation,
    LessonProgress,
    Review,
    State,
)


class Task(Model):
    """One expert and one quantity. `round` is the round in which they may answer now."""

    history: History
    # They answered an earlier definition of this quantity.
    asked_again: bool
    round: int | None
    sent_back: str | None
    response: Response | None


class Member(Model):
    """One expert: seen by that expert, and by the facilitator and recorder."""

    id: str
    person: Person
    letter: str | None
    absent: bool
    lessons: dict[str, LessonProgress]
    tasks: dict[str, Task]
    dossier: Progress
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

    @property
    def lessons_passed(self) -> int:
        return sum(progress.passed for progress in self.lessons.values())

    @property
    def outstanding(self) -> list[str]:
        return [q for q, task in self.tasks.items() if task.round and not task.history.current]


class Backstage(Model):
    """What the facilitator and recorder see of a quantity before the group does."""

    scenario: ScenarioChosen | None
    hazard: Discussion
    pool: Pool | None
    questions: Questions | None
    realisation: Realisation | None
    truth_revealed: bool
    unanimous: bool
    # The last choice of models for each of RIO's views, which may be out of date.
    choices: dict[int, ModelChoice]


class AgendaLine(Model):
    step: Step
    title: str
    status: agenda.Status
    reachable: bool


class Console(Model):
    """`links` is the facilitator's alone: each seat, or None where its link is revoked."""

    details: Details
    team: dict[str, str]
    datasets: tuple[DatasetFacts, ...]
    life_table: str | None
    cohorts: dict[str, Summary | None]
    exercise: Exercise | None
    # What is marked, and that with all that follows from it.
    marked: tuple[str, ...]
    confidential: tuple[str, ...]
    draft_sent: bool
    assurances: dict[str, Assertion]
    panel: tuple[Member, ...]
    links: dict[str, Seat | None]
    backstage: dict[str, Backstage]
    agenda: tuple[AgendaLine, ...]
    onward: Place | None
    obstacle: str | None
    caution: str | None
    may_skip: bool
    may_add_round: bool
    interview_round: int | None
    rule: Rule | None
    reveal_obstacle: str | None
    aggregate_obstacle: str | None
    seeds_obstacle: str | None
    notes: tuple[Note, ...]
    departures: tuple[Departure, ...]


class View(Model):
    role: Role
    title: str
    purpose: str
    population: str
    fictional: bool
    protocol: Protocol
    step: Step
    parts: dict[str, str]
    part: str | None
    setting: int | None
    pause: str | None
    course: tuple[str, ...]
    # Whether the first round is open ahead of its step, and whether that step is still to come.
    own_time: bool
    early: bool
    findings: dict[str, Findings]
    relations: dict[str, RelationFindings]
    notes: tuple[str, ...]
    # The team's additions to the dossier, each dataset's name, and whether experts see them.
    items: tuple[Item, ...]
    sources: dict[str, str]
    dossier_is_open: bool
    is_confidential: bool
    # How many experts have finished the current step, and of how many.
    tally: tuple[int, int] | None = None
    me: Member | None = None
    console: Console | None = None
    # The same seat's view of the practice exercise, while the meeting is at it.
    practice: "View | None" = None

    @property
    def attachments(self) -> list[Attachment]:
        members = self.console.panel if self.console else filter(None, [self.me])
        holders: list[Item | Comment] = [*self.items, *(c for m in members for c in m.comments)]
        return [holder.attachment for holder in holders if holder.attachment]

    def beliefs(self) -> Beliefs:
        """The group's."""
        return beliefs_of(self.findings.values(), self.relations.values())

    def own_beliefs(self, member: Member) -> Beliefs:
        answers = {q: task.history.current for q, task in member.tasks.items()}
        return own_beliefs(self.beliefs(), answers, member.reflections)

    @property
    def current(self) -> Findings:
        """The quantity under discussion."""
        return self.findings[self.part if self.part in self.findings else self.step.quantities[0]]


class Room(NamedTuple):
    """What has been put before the group, which is the same for every seat.

    `version` is the record's digest, once its draft has been sent.
    """

    findings: Mapping[str, Findings]
    version: str
    # Each is for its own expert alone.
    scores: Mapping[str, OwnScore]
    parts: dict[str, str]
    part: str | None
    practice: "Room | None"


def room(state: State) -> Room:
    practice = _practice(state)
    return Room(
        findings={q: in_meeting(state, state.elicitations[q]) for q in state.order},
        version=content_digest(state) if state.draft_sent else "",
        scores=own_scores(state),
        parts=agenda.parts(state, state.step),
        part=agenda.current_part(state),
        practice=room(practice) if practice else None,
    )


def _practice(state: State) -> State | None:
    return state.practice if state.step.kind == "practice" else None


def view_for(state: State, seat: str, role: Role, common: Room) -> View:
    """Apply the visibility table to one seat."""
    shown = common.findings
    team = role in TEAM
    gated = role == "expert" and bool(state.outstanding(seat))
    is_open, practice = team or state.dossier_is_open, _practice(state)
    # A seed's question waits for the judging, so that nobody looks up its answer.
    elicitations = [
        e
        for e in map(state.elicitations.__getitem__, state.order if is_open else ())
        if team or state.judging_began or not e.quantity.seed
    ]
    used = {survival.dataset for e in elicitations if (survival := e.quantity.survival)}
    return View(
        role=role,
        title=state.details.title,
        purpose=state.details.purpose,
        population=state.details.population,
        fictional=state.fictional,
        protocol=state.protocol,
        step=state.step,
        parts=common.parts,
        part=common.part,
        setting=state.place.setting,
        pause=state.pause,
        course=tuple(state.course),
        own_time=state.own_time,
        early=state.is_before_first_round,
        findings={
            e.quantity.id: bare(state, e) if gated else shown[e.quantity.id] for e in elicitations
        },
        relations={
            name: RelationFindings(relation=related.relation)
            if gated
            else related_so_far(state, related, state.letters)
            for name, related in state.relations.items()
            if is_open
        },
        notes=tuple(
            name_remover(state.expert_names)(note.text)
            for note in state.notes.values()
            if note.on_screen
            and note.step == state.place.step
            and not (gated and state.discussion_began)
        ),
        items=tuple(state.dossier.items.values()) if is_open and role != "screen" else (),
        sources={digest: facts.label for digest, facts in state.datasets.items() if digest in used},
        dossier_is_open=state.dossier_is_open,
        is_confidential=bool(state.confidential),
        practice=view_for(practice, seat, role, common.practice)
        if practice and common.practice
        else None,
        tally=None if role == "expert" else _tally(state, shown),
        me=_member(state, seat, common, gated) if role == "expert" else None,
        console=_console(state, role, common) if team else None,
    )


def _tally(state: State, shown: Mapping[str, Findings]) -> tuple[int, int] | None:
    step, present = state.step, state.present
    if step.kind == "training":
        behind = agenda.untrained(state)
    elif step.kind == "judge":
        behind = agenda.undecided(state, step)
    elif step.kind == "agree" and (attempt := shown[step.quantities[0]].attempt):
        return len(attempt.responses), len(shown[step.quantities[0]].respondents)
    else:
        return None
    return len(present) - len(behind), len(present)


def _member(state: State, who: str, common: Room, gated: bool = False) -> Member:
    def task(elicitation: Elicitation) -> Task:
        earlier = state.elicitations.get(elicitation.replaces or "")
        return Task(
            history=elicitation.history(who),
            asked_again=earlier is not None and who in earlier.answers,
            round=agenda.open_round(state, who, elicitation.quantity.id),
            sent_back=elicitation.sent_back.get(who),
            response=elicitation.attempts[-1].responses.get(who) if elicitation.on_table else None,
        )

    expert, version = state.experts[who], common.version
    return Member(
        id=who,
        person=state.people[who],
        letter=None if gated else expert.letter,
        absent=expert.absent,
        lessons={name: expert.lessons[name] for name in state.course if name in expert.lessons},
        dossier=state.dossier.progress(who),
        comments=tuple(c for c in state.dossier.comments.values() if c.expert == who),
        draft=version if state.draft_is_open_to(who) else None,
        standing=standing_of(expert.reviews, version),
        reviews=tuple(expert.reviews),
        interviews=tuple(sorted(expert.interviews)),
        reflections={
            name: related.reflections[who].values
            for name, related in state.relations.items()
            if who in related.reflections
        },
        to_reflect_on=tuple(state.to_reflect_on(who)),
        score=None if gated else common.scores.get(who),
        tasks={q: task(state.elicitations[q]) for q in state.order},
    )


def _backstage(state: State, elicitation: Elicitation) -> Backstage:
    return Backstage(
        scenario=elicitation.scenario,
        hazard=state.discussion(elicitation.quantity),
        pool=elicitation.pool() if elicitation.quantity.id == state.step.quantity else None,
        questions=elicitation.questions,
        realisation=state.realisation(elicitation),
        truth_revealed=elicitation.truth_revealed,
        choices=dict(elicitation.choices),
        unanimous=state.is_unanimous(elicitation),
    )


def _console(state: State, role: Role, common: Room) -> Console:
    panel = [who for who, expert in state.experts.items() if not expert.erased]
    onward = agenda.onward(state)
    leaving = onward is not None and onward.step != state.place.step
    here = state.position(state.place.step)
    seats = [*STANDING, *panel] if role == "facilitator" else []
    return Console(
        details=state.details,
        team={seat: state.name(seat) for seat in TEAM if seat in state.people},
        datasets=tuple(state.datasets.values()),
        life_table=state.life_table.citation if state.life_table else None,
        cohorts=dict(state.cohorts),
        exercise=state.exercise,
        marked=tuple(sorted(state.confidential)),
        confidential=tuple(sorted(confidential(state))),
        draft_sent=state.draft_sent is not None,
        assurances=dict(state.assurances),
        panel=tuple(_member(state, who, common) for who in panel),
        links={seat: None if seat in state.revoked else state.seat(seat) for seat in seats},
        backstage={q: _backstage(state, state.elicitations[q]) for q in state.order},
        agenda=tuple(
            AgendaLine(
                step=step,
                title=state.title(step),
                status=(status := agenda.status(state, step)),
                reachable=(status != "waiting" or number < here)
                and agenda.is_reachable(state, step),
            )
            for number, step in enumerate(state.steps.values())
        ),
        onward=onward,
        obstacle=agenda.obstacle(state, state.step) if leaving else None,
        caution=agenda.caution(state) if leaving else None,
        may_skip=agenda.may_skip(state),
        may_add_round=agenda.may_add_round(state),
        interview_round=agenda.interview_round(state),
        rule=state.rule,
        reveal_obstacle=agenda.reveal_obstacle(state),
        aggregate_obstacle=agenda.aggregate_obstacle(state),
        seeds_obstacle=agenda.seeds_obstacle(state),
        notes=tuple(state.notes.values()),
        departures=tuple(state.departures),
    )
