"""Who is here and how far they have got, and what to do about someone who is not."""

import streamlit as st

from elicitation_core.numbers import listed
from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.steps import pages_for
from shelf_workshop.widgets import refusals, text
from shelf_workshop.widgets.console.answers import enter_for
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import panel
from shelf_workshop.workshop.privacy.views import ExpertView, View
from shelf_workshop.workshop.service.correspondence import experts_with_corrections


def _progress(view: View, member: ExpertView) -> str:
    has_answered = any(task.history.has_answered for task in member.tasks.values())
    if not (member.person.declared or has_answered):
        return "Has not joined"
    if member.missed and member.outstanding:
        return f"{len(member.outstanding)} still to answer"
    if member.missed and member.sits_out:
        return "Missed this question" if not view.is_finished else "Joined too late to count"
    task = member.tasks.get(view.step.quantity or "")
    if member.absent and not (member.outstanding or (task and task.response)):
        return "Not waited for"
    return pages_for(view.step).progress(view, member)


def _presence(desk: Desk, member: ExpertView) -> str:
    if member.id in desk.connected:
        return "● Online, marked absent" if member.absent else "● Online"
    if member.absent:
        return "Absent"
    return "Blocked" if member.id in desk.blocked else "Offline"


def warn_of_blocked(desk: Desk) -> None:
    """Name the experts whose networks block their pages, and say what can be done."""
    names = [
        f"{member.person.name} (last tried on {day.day} {day:%B})"
        for member in desk.console.panel
        if (day := desk.blocked.get(member.id))
        and not member.absent
        and desk.console.links.get(member.id, True)
    ]
    if names:
        text.notice(
            "Their link offers an Excel form instead, to download and send back. For the meeting, "
            "ask them to use mobile data or another network, or take their values by chat.",
            "warning",
            f"A network blocks the live page for {listed(names)}.",
        )


def warn_of_corrections(desk: Desk) -> None:
    """Warn the facilitator of experts whose returned forms give different personal details."""
    changed = desk.query(experts_with_corrections) if desk.leads else []
    if names := [member.person.name for member in desk.console.panel if member.id in changed]:
        text.notice(
            "Read them under “Forms”, in that expert's “Email”. Correct their details under "
            "“Panel and links”, then discard what was kept.",
            "warning",
            f"A form gives other details or interests for {listed(names)}.",
        )


def summary(desk: Desk) -> None:
    """Draw the table of experts, with whether each is online and how far they have got."""
    members = desk.console.panel
    if not members:
        return
    text.heading("Experts", 3)
    rows = [[m.person.name, _presence(desk, m), _progress(desk.view, m)] for m in members]
    text.table(Table(["Name", "Page", "Progress"], rows))
    warn_of_blocked(desk)
    warn_of_corrections(desk)
    if desk.leads and desk.view.fictional:
        st.button("Let the fictional experts answer", on_click=desk.play_fictional_experts)
        refusals.show("demo")
    if desk.leads and (link := desk.link("screen")) and "screen" not in desk.connected:
        st.link_button("Open the shared screen", link)


def controls(desk: Desk) -> None:
    """Draw the controls for marking an expert absent or back, or entering values for them."""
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
    pages_for(desk.view.step).act_for(desk, member)
