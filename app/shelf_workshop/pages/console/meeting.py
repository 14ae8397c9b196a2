"""Running the meeting: the current step, its controls, and the one next thing to do."""

from collections.abc import Iterator

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.pages.console import attendance, notes
from shelf_workshop.steps import pages_for
from shelf_workshop.steps.agree import late_objections
from shelf_workshop.steps.hazard import checklist
from shelf_workshop.steps.review import console as review
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.console import answers, attention, concerns, doubts, timetable, unsaved
from shelf_workshop.widgets.console.attention import Item
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import meeting
from shelf_workshop.workshop.events import Place


def section(whole: Desk) -> None:
    """Draw the Meeting page: the current step and its controls, attendance, notes and agenda."""
    desk = whole.active
    view = desk.view
    main, side = st.columns([2, 1], gap="large")
    with main:
        text.heading(
            _place_title(desk, Place(step=view.step.id)), 1, above=timetable.position_label(desk)
        )
        with st.container(key="leading"):
            timetable.steps_of_item(desk)
            if view.pause is not None:
                text.notice(view.pause or "Everything is saved.", lead=f"{view.pause_title}.")
                if desk.leads:
                    desk.button("Resume the meeting", "resume", meeting.resume(), primary=True)
            elif desk.leads:
                _next_step_controls(desk)
                if desk.is_practice and not desk.console.onward:
                    _next_step_controls(whole)
        with st.container(key="listing"):
            attention.draw(_needing_attention(whole))
        with st.container(key="recalling"):
            review.recall(desk)
        with st.container(key="phoning"):
            answers.by_phone(desk)
        with st.container(key=f"step-{view.step.id}"):
            if view.pause is None:
                pages_for(view.step).console(desk)
    with side:
        with st.container(key="timing"):
            timetable.clock(whole)
        with st.container(key="attendance"):
            attendance.summary(desk)
        with st.container(key="noting"):
            notes.beside_step(desk)
        if desk.leads:
            _absence_and_detour_controls(desk)
            if desk.is_practice and whole.console.obstacle and view.pause is None:
                with st.expander("End the practice early", key="end-practice"):
                    _skip_form(whole, "End the practice")
        with st.expander("Agenda", key="agenda"):
            timetable.agenda(whole)


def _needing_attention(whole: Desk) -> list[Item]:
    """Return all that needs the team's attention, beginning with what holds up the meeting."""
    desk = whole.active
    return [
        *_unconfirmed_groups(whole),
        *attendance.behind(desk),
        *late_objections.undecided(desk),
        *review.needing_attention(desk),
        *concerns.misunderstandings(desk),
        *concerns.late_answers(desk),
        *checklist.unsaved_points(desk),
        *answers.unsubmitted(desk),
        *unsaved.left_behind(desk),
        *doubts.in_meeting(desk),
        *attendance.returned(desk),
        *attendance.blocked(desk),
        *attendance.corrections(desk),
    ]


def _unconfirmed_groups(desk: Desk) -> Iterator[Item]:
    def actions() -> None:
        if desk.leads:
            navigation.go_button("Check the groups", "section", "panel", "to-groups")

    if desk.console.groups_in_doubt:
        yield Item(
            "groups",
            "The workshop was recovered from damaged files.",
            "The experts cannot see one another's answers until the groups are confirmed.",
            actions,
        )


def _next_step_controls(desk: Desk) -> None:
    """Draw the facilitator's prompt, the button for the next step and the choice of screen."""
    view, console = desk.view, desk.console
    pages = pages_for(view.step)
    if prompt := pages.prompt(view):
        text.notice(f"“{prompt}”", lead="You might say:")
    if console.onward and not (view.step.rules.has_action and console.obstacle):
        desk.gated(
            pages.next_label,
            f"next-{view.step.id}-{view.part}",
            meeting.move(console.onward),
            console.obstacle or unsaved.obstacle(desk),
            f"This opens “{_place_title(desk, console.onward)}”. {console.caution or ''}",
        )
        if not console.obstacle:
            _offer_passed_steps(desk)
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


def _offer_passed_steps(desk: Desk) -> None:
    """Offer to hold each step that going on would pass over."""
    for line in desk.console.agenda:
        if why := desk.console.passing.get(line.step.id):
            desk.gated(
                "Include this step",
                f"hold-{line.step.id}",
                meeting.move(Place(step=line.step.id)),
                None,
                f"“{line.step.stage.title}” will be skipped, because {why}.",
                primary=False,
            )


def _place_title(desk: Desk, place: Place) -> str:
    if place.part:
        return desk.view.parts[place.part]
    return next(line.title for line in desk.console.agenda if line.step.id == place.step)


def _absence_and_detour_controls(desk: Desk) -> None:
    view, console = desk.view, desk.console
    if console.panel:
        with st.expander("Absent, or on the phone", key="absences"):
            attendance.controls(desk)
    if view.step.rules.phase == "before" or view.pause is not None:
        return
    with st.expander("Go back, skip or adjourn", key="detours"):
        text.say(
            "The record lists going back, skipping a step or adjourning as a departure from the "
            "protocol.",
            style="quiet",
        )
        back = Form(desk, "go-back")
        visited = {
            line.step.id: line.title
            for line in console.agenda
            if line.reachable and line.status != "open"
        }
        with st.container(key="other-step"):
            back.select("step", "Go to another step", visited)
        if back["step"]:
            text.say(visited[back["step"]], style="quiet")
            back.submit("Go to this step", lambda: meeting.move(Place(step=back["step"])))
        if console.may_skip:
            _skip_form(desk, "Skip this step")
        pause = Form(desk, "pause")
        pause.line("message", "Message while adjourned", placeholder="We resume on Tuesday at 2")
        pause.submit("Adjourn the meeting", lambda: meeting.pause(pause["message"]))


def _skip_form(desk: Desk, button: str) -> None:
    form = Form(desk, f"skip-{desk.view.step.id}")
    form.line("reason", "Reason for skipping")
    if cost := pages_for(desk.view.step).cost_of_skipping(desk.view):
        text.say(cost, style="quiet")
    form.submit(button, lambda: meeting.skip(form["reason"]))
