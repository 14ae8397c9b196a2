"""How each event changes the state. Nothing is checked here: the log is what happened."""

from collections.abc import Sequence
from functools import singledispatch

from elicitation_core.numbers import count, percent
from elicitation_core.workshop import events as ev
from elicitation_core.workshop.events import Details, Entry, Place
from elicitation_core.workshop.findings import Answer, Attempt, Closure, Response, Timing
from elicitation_core.workshop.lessons import LESSONS
from elicitation_core.workshop.seats import letter
from elicitation_core.workshop.state import Departure, Elicitation, Expert, LessonProgress, State


def replay(entries: Sequence[Entry]) -> State:
    created = entries[0].event
    assert isinstance(created, ev.Created)
    first = created.protocol.stages[0].name
    state = State(
        protocol=created.protocol,
        details=Details(title=created.title),
        fictional=created.fictional,
        place=Place(step=first),
        opened={first},
    )
    for entry in entries:
        apply(state, entry)
    return state


def apply(state: State, entry: Entry) -> None:
    _apply(entry.event, state, entry)
    state.seq = entry.seq
    state.commands.add(entry.command)
    if subject := entry.event.subject:
        state.versions[subject] = entry.seq


def _depart(state: State, what: str, reason: str = "") -> None:
    state.departures.append(Departure(stage=state.title(state.step), what=what, reason=reason))


def _enter(state: State, place: Place, entry: Entry) -> None:
    state.place = place
    state.opened.add(place.step)
    state.skipped.discard(place.step)
    state.days.add(entry.at.date())
    if state.step.kind == "training" and place.part in LESSONS:
        state.lessons_led.add(place.part)


def _reorder(state: State, order: list[str]) -> None:
    """Change the quantities. If that takes away the current step, fall back to an earlier one."""
    early = state.is_before_first_round
    state.reorder(order)
    if state.place.step not in state.steps:
        state.place = Place(step=next(iter(state.steps)) if early else state.first_round.id)


@singledispatch
def _apply(event: object, state: State, entry: Entry) -> None:
    raise TypeError(f"no fold for {event!r}")


@_apply.register
def _(event: ev.Created | ev.PersonChanged, state: State, entry: Entry) -> None:
    """What these record is held elsewhere."""


@_apply.register
def _(event: ev.Described, state: State, entry: Entry) -> None:
    if state.judging_began and state.details.population not in ("", event.details.population):
        _depart(
            state, f"The target population was reworded. It had been: {state.details.population}"
        )
    state.details = event.details


@_apply.register
def _(event: ev.DatasetAdded, state: State, entry: Entry) -> None:
    state.datasets[event.dataset.digest] = event.dataset


@_apply.register
def _(event: ev.DatasetRemoved, state: State, entry: Entry) -> None:
    del state.datasets[event.digest]
    state.forget_evidence()


@_apply.register
def _(event: ev.QuantityDefined, state: State, entry: Entry) -> None:
    new = event.quantity
    if same := state.elicitations.get(new.id):
        old = same.quantity
        if same.answers and old.definition != new.definition:
            _depart(
                state,
                f"The definition of “{new.name}” was reworded after judgements had been made, "
                f"and they were kept. It had been: {old.definition}",
            )
        if (old.survival and old.survival.basis) != (new.survival and new.survival.basis):
            same.scenario = None
        same.quantity = new
        return
    state.elicitations[new.id] = Elicitation(new, replaces=event.replaces)
    order = [*state.order, new.id]
    if event.replaces:
        replaced = state.elicitations[event.replaces]
        replaced.superseded = True
        state.elicitations[new.id].follows_reveal = replaced.revealed or replaced.follows_reveal
        order = [new.id if q == event.replaces else q for q in state.order]
        _depart(
            state,
            f"“{replaced.quantity.name}” was redefined after judgements had been made. They were "
            "set aside, and the experts were asked again.",
        )
    elif state.judging_began:
        _depart(state, f"“{new.name}” was added after the individual judgements had begun.")
    if not state.is_before_first_round:
        state.place = Place(step=state.first_round.id)
    _reorder(state, order)


@_apply.register
def _(event: ev.QuantityRemoved, state: State, entry: Entry) -> None:
    removed = state.elicitations[event.quantity]
    if state.judging_began:
        _depart(state, f"“{removed.quantity.name}” was withdrawn from the workshop.")
    removed.superseded = True
    _reorder(state, [q for q in state.order if q != event.quantity])
    if not (removed.answers or removed.revealed):
        del state.elicitations[event.quantity]


@_apply.register
def _(event: ev.ExpertAdded, state: State, entry: Entry) -> None:
    state.experts[event.expert] = Expert(event.draw)
    if state.first_round.id in state.opened:
        _depart(state, "An expert was added after the individual judgements had begun.")


@_apply.register
def _(event: ev.ExpertErased, state: State, entry: Entry) -> None:
    state.experts[event.expert].erased = True
    state.revoked.add(event.expert)
    if state.has_judged(event.expert):
        _depart(state, "An expert's personal details were erased. Their judgements were kept.")


@_apply.register
def _(event: ev.LinkChanged, state: State, entry: Entry) -> None:
    state.generations[event.seat] = state.seat(event.seat).generation + 1
    (state.revoked.discard if event.active else state.revoked.add)(event.seat)


@_apply.register
def _(event: ev.AttendanceMarked, state: State, entry: Entry) -> None:
    state.experts[event.expert].absent = event.absent
    what = "The meeting went on without an expert." if event.absent else "An expert came back."
    _depart(state, what, event.reason)


@_apply.register
def _(event: ev.Moved, state: State, entry: Entry) -> None:
    distance = state.position(event.to.step) - state.position(state.place.step)
    if event.untrained:
        _depart(state, f"{count(event.untrained, 'expert')} had not finished the lessons.")
    if distance > 0:
        state.closed.add(state.place.step)
    elif distance < 0:
        _depart(state, f"The meeting went back to “{state.title(state.steps[event.to.step])}”.")
    _enter(state, event.to, entry)


@_apply.register
def _(event: ev.Skipped, state: State, entry: Entry) -> None:
    others = len(event.steps) - 1
    also = f", with the {count(others, 'step')} that depend on it" if others else ""
    _depart(state, f"This step was skipped{also}.", event.reason)
    state.skipped.update(event.steps)
    _enter(state, event.to, entry)


@_apply.register
def _(event: ev.Paused, state: State, entry: Entry) -> None:
    state.pause = event.message
    _depart(state, f"The meeting was adjourned on {entry.at.day} {entry.at:%B %Y}.", event.message)


@_apply.register
def _(event: ev.Resumed, state: State, entry: Entry) -> None:
    state.pause = None
    state.days.add(entry.at.date())
    _depart(state, f"The meeting resumed on {entry.at.day} {entry.at:%B %Y}.")


@_apply.register
def _(event: ev.LessonAnswered, state: State, entry: Entry) -> None:
    lessons = state.experts[entry.by].lessons
    passed = event.right or (event.lesson in lessons and lessons[event.lesson].passed)
    lessons[event.lesson] = LessonProgress(option=event.option, passed=passed)


@_apply.register
def _(event: ev.OwnTimeOpened, state: State, entry: Entry) -> None:
    state.own_time = True


def _record(state: State, event: ev.Answered, by_facilitator: bool) -> Answer:
    elicitation = state.elicitations[event.quantity]
    timing: Timing = "after_discussion" if state.discussion_began else "independent"
    if elicitation.revealed or elicitation.follows_reveal:
        timing = "after_result" if elicitation.closure else "after_reveal"
    if state.letters_are_drawn and event.expert not in state.letters:
        state.experts[event.expert].letter = letter(len(state.letters))
    answer = Answer(
        round=event.round,
        statement=event.statement,
        distribution=event.distribution,
        rationale=event.rationale,
        timing=timing,
        by_facilitator=by_facilitator,
        confirmed=event.confirmed,
    )
    history = elicitation.history(event.expert)
    versions = (*history.versions, answer)
    elicitation.answers[event.expert] = history.model_copy(update={"versions": versions})
    elicitation.sent_back.pop(event.expert, None)
    return answer


@_apply.register
def _(event: ev.Imported, state: State, entry: Entry) -> None:
    quantity = event.quantity
    state.elicitations[quantity.id].quantity = quantity
    for imported in event.answers:
        if imported.draw is not None:
            state.experts[imported.expert] = Expert(imported.draw)
        answered = ev.Answered(
            expert=imported.expert,
            quantity=quantity.id,
            round=1,
            statement=imported.statement,
            distribution=imported.distribution,
            rationale="",
        )
        _record(state, answered, by_facilitator=False)
    judgements = count(len(event.answers), "judgement")
    _depart(state, f"For “{quantity.name}”, {judgements} came from a file, unchallenged.")


@_apply.register
def _(event: ev.Answered, state: State, entry: Entry) -> None:
    answer = _record(state, event, by_facilitator=entry.by != event.expert)
    elicitation, timing = state.elicitations[event.quantity], answer.timing
    name = elicitation.quantity.name
    if answer.by_facilitator:
        _depart(state, f"The facilitator entered an expert's answer for “{name}”.")
    if event.round == 1 and timing != "independent":
        when = "the group discussion had begun" if timing == "after_discussion" else "a reveal"
        _depart(state, f"A first-round answer for “{name}” was given after {when}.")


@_apply.register
def _(event: ev.AnswerKept, state: State, entry: Entry) -> None:
    answers = state.elicitations[event.quantity].answers
    kept = (*answers[event.expert].kept, event.round)
    answers[event.expert] = answers[event.expert].model_copy(update={"kept": kept})


@_apply.register
def _(event: ev.SentBack, state: State, entry: Entry) -> None:
    elicitation = state.elicitations[event.quantity]
    history = elicitation.answers[event.expert]
    *earlier, last = history.versions
    versions = (*earlier, last.model_copy(update={"withdrawn": True}))
    elicitation.answers[event.expert] = history.model_copy(update={"versions": versions})
    elicitation.sent_back[event.expert] = event.message
    _depart(state, f"An answer for “{elicitation.quantity.name}” was sent back for correction.")


@_apply.register
def _(event: ev.ScenarioChosen, state: State, entry: Entry) -> None:
    elicitation = state.elicitations[event.quantity]
    if elicitation.revealed and elicitation.scenario:
        shown, quantity = elicitation.scenario.scenario, elicitation.quantity
        before = "No band had been shown."
        if shown and quantity.survival:
            before = (
                f"The band first shown was {percent(shown.lower)} to {percent(shown.upper)}, with "
                f"the hazard constant from {quantity.survival.time(shown.start)}."
            )
        _depart(state, f"The scenario for “{quantity.name}” changed after the reveal. {before}")
    elicitation.scenario = event


@_apply.register
def _(event: ev.Revealed, state: State, entry: Entry) -> None:
    elicitation = state.elicitations[event.quantity]
    elicitation.revealed = True
    elicitation.unseen = {
        who: len(history.versions) - bool(history.current)
        for who, history in elicitation.answers.items()
    }
    elicitation.answered_at_reveal = {who for who, h in elicitation.answers.items() if h.current}
    for who, drawn in event.letters.items():
        state.experts[who].letter = drawn


@_apply.register
def _(event: ev.HazardJudged, state: State, entry: Entry) -> None:
    state.verdicts.setdefault(event.curve, {})[event.verdict] = event.answer


@_apply.register
def _(event: ev.PointWritten, state: State, entry: Entry) -> None:
    state.points[event.point.id] = event.curve, event.point
    if not event.point.text:
        del state.points[event.point.id]


@_apply.register
def _(event: ev.NoteWritten, state: State, entry: Entry) -> None:
    state.notes[event.note.id] = event.note
    if not event.note.text:
        del state.notes[event.note.id]


def _reopen(state: State, quantity: str) -> Elicitation:
    elicitation = state.elicitations[quantity]
    if elicitation.closure:
        _depart(state, f"Attempt {len(elicitation.attempts)} had been accepted, but was reopened.")
        for who, history in elicitation.answers.items():
            versions = tuple(
                a.model_copy(update={"timing": "after_reveal"}) if a.timing == "after_result" else a
                for a in history.versions
            )
            elicitation.answers[who] = history.model_copy(update={"versions": versions})
    elicitation.closure, elicitation.on_table = None, False
    state.place = Place(step=state.place.step)
    return elicitation


@_apply.register
def _(event: ev.RioAsked, state: State, entry: Entry) -> None:
    _reopen(state, event.quantity).questions = event.questions


@_apply.register
def _(event: ev.Proposed, state: State, entry: Entry) -> None:
    elicitation = _reopen(state, event.quantity)
    number = len(elicitation.attempts) + 1
    elicitation.attempts.append(
        Attempt(
            number=number,
            proposal=event.proposal,
            camps=event.camps,
            members=event.members,
            reason=event.reason,
            responses={},
        )
    )
    elicitation.on_table = True
    if event.reason:
        _depart(state, "The pool was proposed despite a significant disagreement.", event.reason)


@_apply.register
def _(event: ev.FeedbackGiven, state: State, entry: Entry) -> None:
    attempts = state.elicitations[event.quantity].attempts
    feedback = (*attempts[-1].feedback, event.feedback)
    attempts[-1] = attempts[-1].model_copy(update={"feedback": feedback})


@_apply.register
def _(event: ev.Responded, state: State, entry: Entry) -> None:
    attempts = state.elicitations[event.quantity].attempts
    attempt = attempts[event.attempt - 1]
    response = Response(
        accepts=event.accepts, comment=event.comment, by_facilitator=entry.by != event.expert
    )
    responses = {**attempt.responses, event.expert: response}
    attempts[event.attempt - 1] = attempt.model_copy(update={"responses": responses})


@_apply.register
def _(event: ev.Accepted, state: State, entry: Entry) -> None:
    elicitation = state.elicitations[event.quantity]
    elicitation.closure = Closure(reason=event.reason, pool=event.pool)
    state.days.add(entry.at.date())
    if event.reason:
        _depart(state, "The quantity was closed without every expert's acceptance.", event.reason)


@_apply.register
def _(event: ev.Archived, state: State, entry: Entry) -> None:
    state.archived = event.archived


@_apply.register
def _(event: ev.TextStruck, state: State, entry: Entry) -> None:
    _depart(state, f"Words were struck out of {count(event.passages, 'passage')} of free text.")
