"""What an expert has to do or to look at now."""

import streamlit as st

from elicitation_core.numbers import count
from shelf_workshop.desk import Desk
from shelf_workshop.documents.sections import scores
from shelf_workshop.documents.wording import phrases
from shelf_workshop.pages.expert import answering, approval, reflecting, responding, rounds
from shelf_workshop.widgets import lessons, navigation, relations, text
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.meeting.lessons import LESSONS


def moment(desk: Desk) -> str:
    """Changes whenever there is something new for this expert to look at."""
    view = desk.view
    if _owes_answers(desk):
        return answering.next_question(desk).quantity.id
    progress = (view.current.revealed, view.current.on_table) if view.step.quantity else ()
    answers = sum(len(t.history.versions) + len(t.history.kept) for t in desk.me.tasks.values())
    return f"{view.step.id}{view.part}{progress}{answers}{reflecting.pending(desk)}"


def _owes_answers(desk: Desk) -> bool:
    """Unanswered questions come first, unless the meeting is at a step that leads up to them."""
    view = desk.view
    before_meeting = view.own_time and view.step.kind == "prepare"
    return bool(desk.me.outstanding) and (before_meeting or not view.early)


def responding_to(desk: Desk) -> str | None:
    """The quantity whose distribution `_now` puts to this expert, if there is one."""
    view = desk.view
    busy = _owes_answers(desk) or reflecting.pending(desk) or view.pause is not None
    if view.step.kind == "agree" and view.current.attempt and not busy:
        return view.step.quantity
    return None


def offer_training(desk: Desk) -> None:
    """To an expert who has missed some of it, until their first answer."""
    view, active = desk.view, desk.active
    left = len(view.course) - desk.me.lessons_passed
    tasks = [*desk.me.tasks.values(), *active.me.tasks.values()]
    if left and lessons.questions_wait(desk) and not any(t.history.versions for t in tasks):
        text.notice(
            f"The training shows how to answer, and you have {count(left, 'short lesson')} left. "
            "You can take it now and come back, or go straight on below.",
            lead="Before your first answer.",
        )
        navigation.go_button("Take the training first", "section", "training", "train-late")


def section(desk: Desk) -> None:
    view, me = desk.view, desk.me
    if view.pause is not None:
        text.notice(view.pause or "Everything so far is saved.", lead="The meeting is adjourned.")
    with st.container(key="not-submitted"):
        answering.not_submitted(desk)
        answering.not_counted(desk)
    if _owes_answers(desk):
        if view.early and me.lessons_passed < len(view.course):
            _train_first(desk)
            return
        answering.first_answer(desk, answering.next_question(desk))
        return
    if relation := reflecting.pending(desk):
        reflecting.reflection(desk, relation)
        return
    if view.pause is not None:
        return
    room, step = Room(view), view.step
    if step.quantity or step.kind in ("aggregate", "answers"):
        named = step.quantity or view.part
        text.heading(step.stage.title, 1, above=view.current.quantity.name if named else "")
    room.notes()
    match step.kind:
        case "prepare" if view.own_time:
            _submitted(desk)
        case "prepare":
            text.heading("You have joined", 1)
            text.say(
                "This page will follow the meeting once it starts. You can close it and come "
                "back through your link. Meanwhile, the training takes about fifteen minutes."
            )
            _homework(desk)
        case "evidence":
            findings = view.findings[str(view.part)]
            text.heading("The evidence", 1, above=findings.quantity.name)
            room.evidence(findings)
        case "training" if view.part in LESSONS:
            lessons.lesson(desk, view.part)
        case "training":
            lessons.course(desk)
        case "judge" if step.stage.round == 1:
            _submitted(desk)
        case "judge" if step.quantity is None:
            rounds.second_thoughts(desk)
        case "judge" if step.stage.band and not (view.current.scenario or view.current.reason):
            room.band()
        case "judge":
            answering.own_feedback(desk, view.current)
            answering.revision(desk, view.current)
            room.reveal()
            if view.current.revealed:
                room.reasons()
            reflecting.implications(desk, step.quantity)
        case "relate":
            text.heading(view.relations[str(step.relation)].relation.name, 1, step.stage.title)
            relations.in_the_room(view)
        case "feedback":
            rounds.feedback(desk)
        case "aggregate":
            room.result()
        case "answers":
            room.seed()
            _own_score(desk)
        case "hazard":
            room.hazard()
        case "reveal":
            with text.together():
                room.reveal()
                if view.current.revealed:
                    answering.own_feedback(desk, view.current)
                    room.reasons()
        case "disagreements":
            room.disagreements()
            room.reasons()
        case "agree":
            room.agree()
            if attempt := view.current.attempt:
                responding.response(desk, attempt)
        case "outcome":
            truth, said = view.current.truth, me.tasks[step.quantities[0]].history.statement
            if truth and said:
                fell = phrases.where_it_fell(
                    truth.estimate.survival, said, view.current.quantity.scale
                )
                text.notice(fell, lead="For you:")
            room.outcome()
        case "record" if me.draft:
            approval.section(desk, me.draft)
            room.results()
            _own_score(desk)
        case "record":
            text.heading("Thank you", 1)
            room.results()
            _own_score(desk)
            text.say("You can close this page. Your link will bring you the record to check.")


def _submitted(desk: Desk) -> None:
    if not answering.changing(desk):
        answering.submitted(desk)
        reflecting.reopeners(desk)


def _own_score(desk: Desk) -> None:
    if desk.me.score:
        said, table = scores.own_score(desk.me.score)
        text.heading("Your own scores, in private")
        text.say(said)
        text.table(table)


def _train_first(desk: Desk) -> None:
    text.heading("First, the training", 1)
    text.say(
        f"You have done {desk.me.lessons_passed} of {len(desk.view.course)} short lessons. The "
        "questions open when you have done them all. You can stop and come back at any time."
    )
    _homework(desk)


def _homework(desk: Desk) -> None:
    to_read = desk.view.dossier_is_open and desk.me.dossier != "read"
    if to_read:
        changed = desk.me.dossier == "changed"
        text.say(
            f"The evidence dossier {'has changed' if changed else 'is ready'}. Please read it."
        )
        navigation.go_button("Read the dossier", "section", "dossier", "to-dossier", primary=True)
    navigation.go_button("Go to the training", "section", "training", "train", primary=not to_read)
