"""Who is here and how far they have got, and what to do about someone who is not."""

import streamlit as st

from elicitation_core.numbers import count
from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.answers import enter_for
from shelf_workshop.widgets import refusals, text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import agreeing, panel
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.privacy.views import Member, View


def progress(view: View, member: Member) -> str:
    step = view.step
    given = sum(bool(task.history.current) for task in member.tasks.values())
    answered = f"{given} of {len(member.tasks)} answered"
    if not (member.person.declared or given):
        return "Has not joined"
    if member.absent and not member.outstanding:
        return "Not waited for"
    if view.early and view.step.kind != "evidence":
        lessons = f"{member.lessons_passed} of {len(view.course)} lessons"
        lessons += ", dossier read" * (member.dossier == "read")
        return f"{lessons}, {answered}" if view.own_time or given else lessons
    if step.kind == "evidence":
        return "Following"
    if member.to_reflect_on and step.stage.round == 1:
        return f"{answered}, {count(len(member.to_reflect_on), 'check')} to do"
    if step.stage.private and not member.outstanding:
        asked = [task.history for task in member.tasks.values() if task.round]
        return f"{sum(h.decided(step.stage.round) for h in asked)} of {len(asked)} kept or revised"
    if member.outstanding or step.quantity is None:
        return answered
    task = member.tasks[step.quantity]
    if task.history.is_uncounted:
        return "Too late to count"
    if step.kind == "judge":
        if not task.history.decided(step.stage.round):
            return "Deciding"
        return "Revised" if task.history.last_in(step.stage.round) else "Kept"
    if step.kind == "agree" and view.current.attempt:
        return {None: "No response yet", True: "Accepts", False: "Objects"}[
            task.response.accepts if task.response else None
        ]
    return "Following"


def summary(desk: Desk) -> None:
    members = desk.console.panel
    if not members:
        return
    text.heading("Experts", 3)
    rows = [
        [
            member.person.name,
            "Absent" if member.absent else "● Online" if member.id in desk.connected else "Offline",
            progress(desk.view, member),
        ]
        for member in members
    ]
    text.table(Table(["Name", "Page", "Progress"], rows))
    if desk.leads and desk.view.fictional:
        st.button("Let the fictional experts answer", on_click=desk.play_fictional_experts)
        refusals.show("demo")
    if desk.leads and (link := desk.link("screen")) and "screen" not in desk.connected:
        st.link_button("Open the shared screen", link)


def controls(desk: Desk) -> None:
    members = {member.id: member for member in desk.console.panel}
    choice = Form(desk, "acting-for")
    choice.select("expert", "Which expert?", {who: m.person.name for who, m in members.items()})
    member = members.get(choice["expert"])
    if member is None:
        return
    if member.absent:
        desk.button("They are back", f"back-{member.id}", panel.mark_back(member.id))
    else:
        form = Form(desk, f"absent-{member.id}")
        form.line("reason", "Reason, which the record will give (optional)")
        form.submit("Go on without them", lambda: panel.mark_absent(member.id, form["reason"]))
    if any(task.round for task in member.tasks.values()):
        enter_for(desk, member, "Enter their values for them", "enter-for")
    step = desk.view.step
    if step.quantity is None or member.outstanding:
        return
    quantity, attempt = step.quantity, desk.view.current.attempt
    if step.kind == "agree" and attempt:
        form = Form(desk, f"response-{member.id}-{quantity}")
        if response := member.tasks[quantity].response:
            said = "they accept it." if response.accepts else "they object."
            text.notice(f"{said} {response.comment}".strip(), "good", "Saved:")
        form.line("comment", "Their comment on the distribution")

        def respond(accepts: bool) -> Command:
            return agreeing.respond(quantity, attempt.number, accepts, form["comment"], member.id)

        form.submit("They accept it", lambda: respond(True), action=f"accept-{attempt.number}")
        form.submit("They object", lambda: respond(False), action=f"object-{attempt.number}")
