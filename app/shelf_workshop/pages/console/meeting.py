"""Running the meeting: the current step, its controls, and the one next thing to do."""

from collections.abc import Callable

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.pages.console import (
    answers,
    attendance,
    doubts,
    hazard,
    notes,
    relations,
    rio,
    steps,
)
from shelf_workshop.pages.console.prompts import what_to_say
from shelf_workshop.widgets import text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.commands import meeting
from shelf_workshop.workshop.events import Place
from shelf_workshop.workshop.meeting.protocols import StepKind

BODIES: dict[StepKind, Callable[[Desk], None]] = {
    "prepare": steps.prepare,
    "evidence": steps.evidence,
    "training": steps.training,
    "judge": steps.judge,
    "hazard": hazard.step,
    "reveal": steps.reveal,
    "feedback": steps.feedback,
    "aggregate": steps.aggregate,
    "relate": relations.step,
    "answers": steps.seeds,
    "disagreements": steps.disagreements,
    "agree": rio.step,
    "outcome": lambda desk: Room(desk.view).outcome(),
    "record": steps.record,
}
# These have their own next thing to do until they are finished.
_OWN_ACTION = ("reveal", "feedback", "agree", "aggregate", "relate", "answers")
_MARKS = {"open": "now", "closed": "done", "revealed": "done", "skipped": "skipped"}


def section(whole: Desk) -> None:
    desk = whole.active
    view, agenda = desk.view, desk.console.agenda
    main, side = st.columns([2, 1], gap="large")
    with main:
        number = [line.status for line in agenda].index("open")
        step = "Practice, step" if desk.is_practice else "Step"
        text.heading(agenda[number].title, 1, above=f"{step} {number + 1} of {len(agenda)}")
        with st.container(key="leading"):
            if view.pause is not None:
                text.notice(view.pause or "Everything is saved.", lead="The meeting is adjourned.")
                if desk.leads:
                    desk.button("Resume the meeting", "resume", meeting.resume(), primary=True)
            elif desk.leads:
                _lead(desk)
                if desk.is_practice and not desk.console.onward:
                    _lead(whole)
        with st.container(key="not-added"):
            hazard.not_added(desk, view.step.quantity if view.step.kind == "hazard" else None)
        with st.container(key="hidden-words"):
            doubts.in_meeting(desk)
        with st.container(key="uncounted"):
            answers.uncounted(desk)
        with st.container(key="phoning"):
            answers.by_phone(desk)
        with st.container(key=f"step-{view.step.id}"):
            if view.pause is None:
                BODIES[view.step.kind](desk)
    with side:
        with st.container(key="attendance"):
            attendance.summary(desk)
        with st.container(key="noting"):
            notes.beside_step(desk)
        if desk.leads:
            _absence_and_detour_controls(desk)
            if desk.is_practice and whole.console.obstacle and view.pause is None:
                with st.expander("End the practice early", key="end-practice"):
                    _skip(whole, "End the practice")
        with st.expander("Agenda", key="agenda"):
            text.bullets(
                f"{line.title} ({_MARKS[line.status]})" if line.status in _MARKS else line.title
                for line in agenda
            )


def _lead(desk: Desk) -> None:
    view, console = desk.view, desk.console
    if prompt := what_to_say(view):
        text.notice(f"“{prompt}”", lead="You might say:")
    if console.onward and not (view.step.kind in _OWN_ACTION and console.obstacle):
        desk.gated(
            "Start the meeting" if view.step.kind == "prepare" else "Next",
            f"next-{view.step.id}-{view.part}",
            meeting.move(console.onward),
            console.obstacle,
            f"{_name(desk, console.onward)}. {console.caution or ''}",
        )
    if len(view.parts) > 1:
        desk.choice(
            st.selectbox,
            "On the shared screen",
            f"part-{view.step.id}",
            view.parts,
            view.part,
            lambda part: meeting.move(Place(step=view.step.id, part=part)),
            width=420,
        )


def _name(desk: Desk, place: Place) -> str:
    if place.part:
        return desk.view.parts[place.part]
    return next(line.title for line in desk.console.agenda if line.step.id == place.step)


def _absence_and_detour_controls(desk: Desk) -> None:
    view, console = desk.view, desk.console
    with st.expander("Absent, or on the phone", key="absences"):
        attendance.controls(desk)
    if view.step.kind == "prepare" or view.pause is not None:
        return
    with st.expander("Go back, skip or adjourn", key="detours"):
        text.say("Each of these is listed in the record.", style="quiet")
        back = Form(desk, "go-back")
        visited = {
            line.step.id: line.title
            for line in console.agenda
            if line.reachable and line.status != "open"
        }
        back.select("step", "Go to another step", visited)
        if back["step"]:
            back.submit("Go there", lambda: meeting.move(Place(step=back["step"])))
        if console.may_skip:
            _skip(desk, "Skip this step")
        pause = Form(desk, "pause")
        pause.line("message", "Message while adjourned", placeholder="We resume on Tuesday at 2")
        pause.submit("Adjourn the meeting", lambda: meeting.pause(pause["message"]))


def _skip(desk: Desk, button: str) -> None:
    form = Form(desk, f"skip-{desk.view.step.id}")
    form.line("reason", "Reason for skipping")
    if desk.view.step.kind == "reveal" and desk.view.protocol.aggregation == "rio":
        text.say("This quantity will then have no result.", style="quiet")
    form.submit(button, lambda: meeting.skip(form["reason"]))
