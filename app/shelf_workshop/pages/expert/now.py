"""What an expert has to do or to look at now."""

import streamlit as st

from elicitation_core.numbers import count
from shelf_workshop.desk import Desk
from shelf_workshop.steps import pages_for
from shelf_workshop.widgets import lessons, navigation, text
from shelf_workshop.widgets.expert import answering, question_navigation, reflecting
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.commands import panel
from shelf_workshop.workshop.meeting.findings import Findings


def moment(desk: Desk) -> str:
    """Return a key that changes whenever there is something new for this expert to look at."""
    view = desk.view
    if first := _first_answer_due(desk):
        return first.quantity.id
    asking = question_navigation.open_question(desk)
    progress = (view.current.revealed, view.current.on_table) if view.step.quantity else ()
    answers = sum(len(t.history.versions) + len(t.history.kept) for t in desk.me.tasks.values())
    # In later rounds the URL names the open question, and changing this key would reset it.
    changing = asking.quantity.id if asking and view.step.stage.round == 1 else ""
    to_look_at = reflecting.pending(desk), bool(desk.me.draft)
    return f"{view.step.id}{view.part}{progress}{answers}{to_look_at}{changing}"


def _owes_answers(desk: Desk) -> bool:
    """Return whether the expert should be shown their unanswered questions before anything else.

    They are not while the meeting is at a step that leads up to the questions.
    """
    view = desk.view
    before_meeting = view.own_time and view.step.rules.phase == "before"
    return bool(desk.me.outstanding) and (before_meeting or not view.early)


def _first_answer_due(desk: Desk) -> Findings | None:
    """Return the question that the expert owes, or a closed one that they chose to answer."""
    asking = question_navigation.open_question(desk)
    if asking and (_owes_answers(desk) or asking.quantity.id in desk.me.missed):
        return asking
    return None


def offer_return(desk: Desk) -> None:
    """Tell an expert who is marked as absent from the meeting, and let them say they are back."""
    if desk.me.absent and desk.view.step.rules.phase == "during":
        with st.container(horizontal=True, vertical_alignment="center", key="row-absent"):
            text.say("You are marked as absent, so the meeting is not waiting for you.")
            desk.button("I am back", "i-am-back", panel.mark_back(desk.me.id))


def responding_to(desk: Desk) -> str | None:
    """Return the id of the quantity whose distribution the expert is shown to accept, or None."""
    view = desk.view
    busy = _first_answer_due(desk) or reflecting.pending(desk) or view.pause is not None
    if view.step.rules.task == "response" and view.current.attempt and not busy:
        return view.step.quantity
    return None


def offer_training(desk: Desk) -> None:
    """Offer the training to an expert who has missed some of it, until their first answer."""
    view, active = desk.view, desk.active
    left = len(view.course) - desk.me.lessons_passed
    tasks = [*desk.me.tasks.values(), *active.me.tasks.values()]
    if left and lessons.questions_wait(desk) and not any(t.history.versions for t in tasks):
        with st.container(horizontal=True, vertical_alignment="center", key="row-training"):
            text.say(f"You have {count(left, 'short lesson')} left.", "Before your first answer.")
            navigation.go_button("Take the training first", "section", "training", "train-late")


def section(desk: Desk) -> None:
    """Draw an expert's “Now” page: any question that they owe, or else the current step."""
    view, me = desk.view, desk.me
    if view.pause is not None:
        text.notice(view.pause or "Everything so far is saved.", lead=f"{view.pause_title}.")
    with st.container(key="not-submitted"):
        answering.not_submitted(desk)
        answering.not_counted(desk)
    if asking := _first_answer_due(desk):
        if view.early and me.lessons_passed < len(view.course):
            _train_first(desk)
            return
        answering.first_answer(desk, asking)
        return
    if relation := reflecting.pending(desk):
        reflecting.reflection(desk, relation)
        return
    if view.pause is not None:
        return
    if me.sits_out and not view.early:
        _sitting_out(desk)
        return
    room, pages = Room(view), pages_for(view.step)
    pages.expert_heading(view)
    room.notes()
    pages.expert(desk, room)


def _sitting_out(desk: Desk) -> None:
    if desk.view.is_finished:
        text.heading("The meeting has finished", 1)
        text.say("To see its results, please first answer or decline the questions below.")
    elif desk.view.step.comparisons:
        text.heading("Before you see the curves", 1)
        text.say(
            "The group is reviewing the survival curves that follow from its figures. Seeing them "
            "could influence your own answers, so they appear here only once you have answered or "
            "declined the questions below."
        )
    else:
        text.heading("Nothing to do just now", 1)
        text.say(
            "The group is looking at a question that closed before you had answered it. This page "
            "will move on with the meeting."
        )
    question_navigation.missed_questions(desk)


def _train_first(desk: Desk) -> None:
    text.heading("First, the training", 1)
    text.say(
        f"You have done {desk.me.lessons_passed} of {len(desk.view.course)} short lessons. The "
        "questions open when you have done them all. You can stop and come back at any time."
    )
    lessons.homework(desk)
