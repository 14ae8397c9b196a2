"""Folds the experts' own answers, up to their reveal."""

from datetime import datetime

from elicitation_core.numbers import count, percent
from elicitation_core.workshop import events as ev
from elicitation_core.workshop.accounts import Elicitation, Expert, LessonProgress
from elicitation_core.workshop.events import Entry
from elicitation_core.workshop.findings import Answer, History, Timing
from elicitation_core.workshop.fold.base import depart, fold
from elicitation_core.workshop.seats import letter
from elicitation_core.workshop.state import State


@fold.register
def _(event: ev.LessonAnswered, state: State, entry: Entry) -> None:
    lessons = state.experts[entry.by].lessons
    # A lesson taken after the meeting was no training for it.
    passed = (event.right and state.step.kind != "record") or (
        event.lesson in lessons and lessons[event.lesson].passed
    )
    lessons[event.lesson] = LessonProgress(option=event.option, passed=passed)


@fold.register
def _(event: ev.OwnTimeOpened, state: State, entry: Entry) -> None:
    state.own_time = True


def _record(state: State, event: ev.Answered, at: datetime, by_facilitator: bool) -> Answer:
    elicitation = state.elicitations[event.quantity]
    timing: Timing = "after_discussion" if state.discussion_began else "independent"
    if elicitation.revealed or elicitation.follows_reveal:
        timing = "after_reveal"
    if elicitation.closure or elicitation.truth_revealed:
        timing = "after_result"
    if state.letters_are_drawn and event.expert not in state.letters:
        state.experts[event.expert].letter = letter(len(state.letters))
    if event.round == 1 and event.statement and timing != "after_result":
        state.clock.last_first_answer = at
        state.clock.answered_after_extrapolation |= state.clock.first_extrapolation is not None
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


@fold.register
def _(event: ev.Imported, state: State, entry: Entry) -> None:
    state.experts |= {who: Expert(draw) for who, draw in event.draws.items()}
    for quantity in event.quantities:
        fold(ev.QuantityDefined(quantity=quantity), state, entry)
        answers = [answer for answer in event.answers if answer.quantity == quantity.id]
        for answer in answers:
            _record(state, answer, entry.at, by_facilitator=False)
        judgements = count(len(answers), "judgement")
        what = f"For “{quantity.name}”, {judgements} came from a file, unchallenged."
        depart(state, what, event.reason, [quantity.id])


@fold.register
def _(event: ev.Answered, state: State, entry: Entry) -> None:
    answer = _record(state, event, entry.at, by_facilitator=entry.by != event.expert)
    elicitation, timing = state.elicitations[event.quantity], answer.timing
    name = elicitation.quantity.name
    if answer.by_facilitator and state.protocol.delivery == "interviews":
        state.experts[event.expert].interviews.add(event.round)
    elif answer.by_facilitator:
        depart(
            state,
            f"The facilitator entered an expert's answer for “{name}”.",
            about=[event.quantity],
        )
    if event.round == 1 and timing != "independent":
        when = "the group discussion had begun" if timing == "after_discussion" else "a reveal"
        depart(
            state,
            f"A first-round answer for “{name}” was given after {when}.",
            about=[event.quantity],
        )


@fold.register
def _(event: ev.AnswerKept, state: State, entry: Entry) -> None:
    answers = state.elicitations[event.quantity].answers
    kept = (*answers[event.expert].kept, event.round)
    answers[event.expert] = answers[event.expert].model_copy(update={"kept": kept})
    if entry.by != event.expert and state.protocol.delivery == "interviews":
        state.experts[event.expert].interviews.add(event.round)


@fold.register
def _(event: ev.Interviewed, state: State, entry: Entry) -> None:
    state.experts[event.expert].interviews.add(event.round)


@fold.register
def _(event: ev.Posted, state: State, entry: Entry) -> None:
    state.elicitations[event.quantity].posts.append(event.post)


@fold.register
def _(event: ev.SentBack, state: State, entry: Entry) -> None:
    elicitation = state.elicitations[event.quantity]
    history = elicitation.answers[event.expert]
    *earlier, last = history.versions
    versions = (*earlier, last.model_copy(update={"withdrawn": True}))
    elicitation.answers[event.expert] = history.model_copy(update={"versions": versions})
    elicitation.sent_back[event.expert] = event.message
    depart(
        state,
        f"An answer for “{elicitation.quantity.name}” was sent back for correction.",
        about=[event.quantity],
    )


@fold.register
def _(event: ev.ScenarioChosen, state: State, entry: Entry) -> None:
    elicitation = state.elicitations[event.quantity]
    if state.shows_band(elicitation) and elicitation.scenario:
        shown, quantity = elicitation.scenario.scenario, elicitation.quantity
        before = "No band had been shown."
        if shown and quantity.survival:
            before = (
                f"The band first shown was {percent(shown.lower)} to {percent(shown.upper)}, with "
                f"the hazard constant from {quantity.survival.time(shown.start)}."
            )
        depart(
            state,
            f"The scenario for “{quantity.name}” changed after it had been shown. {before}",
            about=[event.quantity],
        )
    elicitation.scenario = event
    note_extrapolation(state, elicitation, entry)


def note_extrapolation(state: State, elicitation: Elicitation, entry: Entry) -> None:
    if state.shows_band(elicitation) and elicitation.scenario and elicitation.scenario.scenario:
        state.clock.first_extrapolation = state.clock.first_extrapolation or entry.at


@fold.register
def _(event: ev.Revealed, state: State, entry: Entry) -> None:
    for who, drawn in event.letters.items():
        state.experts[who].letter = drawn
    for elicitation in map(state.elicitations.__getitem__, event.quantities):
        if not elicitation.revealed:
            elicitation.revealed = True
            note_extrapolation(state, elicitation, entry)
            answers = elicitation.answers.items()
            elicitation.unseen = {who: _replaced(history) for who, history in answers}
            elicitation.answered_at_reveal = {who for who, history in answers if history.current}


def _replaced(history: History) -> int:
    """The number of versions before the first round's last, or all if the last was withdrawn."""
    if history.current is None:
        return len(history.versions)
    return max((i for i, a in enumerate(history.versions) if a.round == 1), default=0)
