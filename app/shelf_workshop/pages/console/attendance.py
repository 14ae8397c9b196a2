"""Who is here and how far they have got, and what to do about someone who is not."""

from collections.abc import Iterator
from functools import partial

import streamlit as st

from elicitation_core.numbers import count, listed
from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.steps import pages_for
from shelf_workshop.widgets import navigation, refusals, text
from shelf_workshop.widgets.console import attention
from shelf_workshop.widgets.console.answers import enter_for
from shelf_workshop.widgets.console.attention import Item
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import meeting, panel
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
        return "Excused"
    return pages_for(view.step).progress(view, member)


def _presence(desk: Desk, member: ExpertView) -> str:
    if member.id in desk.connected:
        return "● Online, marked absent" if member.absent else "● Online"
    if member.absent:
        return "Absent"
    return "Blocked" if member.id in desk.blocked else "Offline"


def blocked(desk: Desk) -> Iterator[Item]:
    """Yield an item that names any experts whose networks block their pages."""
    days = {
        member.id: (member.person.name, day)
        for member in desk.console.panel
        if (day := desk.blocked.get(member.id))
        and not member.absent
        and desk.console.links.get(member.id, True)
        and not attention.is_dismissed(desk, f"blocked-{member.id}-{day}")
    }
    if days:
        names = [f"{name} (last tried on {day.day} {day:%B})" for name, day in days.values()]
        subjects = [f"blocked-{who}-{day}" for who, (_, day) in days.items()]
        yield Item(
            "blocked",
            f"A network blocks the live page for {listed(names)}.",
            "Their link offers an Excel form instead, which they can download and send back. For "
            "the meeting, ask them to use mobile data or another network, or to send you their "
            "values in a private chat message.",
            partial(attention.dismiss_button, desk, "I have told them", subjects),
        )


def corrections(desk: Desk) -> Iterator[Item]:
    """Yield an item that names any experts whose returned forms give other personal details."""
    changed = desk.query(experts_with_corrections) if desk.leads else []
    if names := [member.person.name for member in desk.console.panel if member.id in changed]:
        yield Item(
            "corrections",
            f"A returned form changes the details or declared interests of {listed(names)}.",
            "Read the new details under “Forms” and correct the saved ones under “Panel and "
            "links”. Then discard that part of the reply.",
            partial(navigation.go_button, "Go to the forms", "section", "forms", "to-corrections"),
        )


def _may_see_answers(view: View, member: ExpertView) -> bool:
    """Return whether the shared screen is on, after the reveal of a question that they owe."""
    return view.pause is None and any(view.findings[q].revealed for q in member.outstanding)


def behind(desk: Desk) -> Iterator[Item]:
    """Yield an item for each expert present who owes answers that the others gave earlier."""
    view = desk.view
    if view.early or view.is_finished:
        return
    is_first_round = view.step.is_round and view.step.stage.round == 1

    def actions(member: ExpertView) -> None:
        if desk.leads:
            with st.container(horizontal=True):
                enter_for(desk, member, "Enter their values", f"catch-up-{member.id}")
                if _may_see_answers(view, member):
                    desk.button(
                        "Hide the answers with a break", f"hide-{member.id}", meeting.take_break()
                    )
                desk.button(
                    "Mark them absent and go on",
                    f"no-wait-{member.id}",
                    panel.mark_absent(member.id),
                )

    for member in desk.console.panel:
        if member.outstanding and not member.absent and (member.missed or not is_first_round):
            left = count(len(member.outstanding), "open question")
            detail = (
                "Nothing more can be revealed or agreed until they answer, or you go on without "
                "them."
            )
            if _may_see_answers(view, member):
                detail += (
                    " They could be influenced by the other experts' answers on the shared screen. "
                    "A break clears the screen, and they can still answer on their own page."
                )
            yield Item(
                f"behind-{member.id}",
                f"{member.person.name} has {left} to answer.",
                detail,
                partial(actions, member),
            )


def returned(desk: Desk) -> Iterator[Item]:
    """Yield an item for each expert who is marked as absent, but is online and owes no answers."""
    if not desk.leads or desk.view.step.rules.phase != "during":
        return

    def actions(member: ExpertView) -> None:
        with st.container(horizontal=True):
            desk.button(
                "Count them as present", f"returned-{member.id}", panel.mark_back(member.id)
            )
            attention.dismiss_button(desk, "Keep them marked as absent", [_away(member)])

    for member in desk.console.panel:
        if not (member.absent and member.id in desk.connected):
            attention.restore(desk, _away(member))
        elif not (member.outstanding or attention.is_dismissed(desk, _away(member))):
            yield Item(
                _away(member),
                f"{member.person.name} is marked as absent, but is online.",
                "The meeting will go on without their answers unless you count them as present.",
                partial(actions, member),
            )


def _away(member: ExpertView) -> str:
    return f"away-{member.id}"


def summary(desk: Desk) -> None:
    """Draw the table of experts, with whether each is online and how far they have got."""
    members = desk.console.panel
    if not members:
        return
    text.heading("Experts", 3)
    rows = [[m.person.name, _presence(desk, m), _progress(desk.view, m)] for m in members]
    text.table(Table(["Name", "Connection", "Progress"], rows))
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
        desk.button("Mark them as present", f"back-{member.id}", panel.mark_back(member.id))
    else:
        form = Form(desk, f"absent-{member.id}")
        form.line("reason", "Reason, which the record will give (optional)")
        form.submit(
            "Go on without them",
            lambda: panel.mark_absent(member.id, form["reason"]),
            # Someone who is called away may leave their page open.
            then=partial(attention.dismiss, desk, [_away(member)]),
        )
    if any(task.round for task in member.tasks.values()):
        enter_for(desk, member, "Enter their values for them", "enter-for")
    pages_for(desk.view.step).act_for(desk, member)
