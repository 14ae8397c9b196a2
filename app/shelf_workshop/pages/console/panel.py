"""The panel, and every seat's link."""

from contextlib import AbstractContextManager

import streamlit as st

from elicitation_core.numbers import listed
from shelf_workshop.desk import Desk
from shelf_workshop.files.panel_list import parse_names
from shelf_workshop.pages.console import attendance, erasing, subpanels
from shelf_workshop.presentation.recruiting import invitation, panel_warnings
from shelf_workshop.widgets import navigation, rows, text
from shelf_workshop.widgets.console import attention
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.joining import declaration_form
from shelf_workshop.workshop.commands import panel
from shelf_workshop.workshop.meeting.seats import FEWEST_EXPERTS, KNOWLEDGE, Person
from shelf_workshop.workshop.privacy.views import ExpertView

OTHER_SEATS = {
    "screen": ("Shared screen", "The tab to share in the video call"),
    "recorder": ("Recorder", "Takes notes and downloads documents"),
}
NAME_WIDTH, ACTIONS_WIDTH = 250, 270


def section(desk: Desk) -> None:
    """Draw the “Panel and links” page, for adding experts and managing everyone's links."""
    with st.container(width=1200):
        text.heading("The experts", 1)
        with st.container(key="adding-experts"):
            _add_experts_form(desk)
        _warnings(desk)
        _links(desk)
        navigation.go_button("Go on to the meeting", "section", "meeting", "to-meeting")


def in_set_up(desk: Desk) -> None:
    """Draw the set-up page for adding experts, with their links in a fold."""
    with st.container(key="adding-experts"):
        _add_experts_form(desk)
        if names := [member.person.name for member in desk.console.panel]:
            text.say(
                "Each expert has a personal link, which you need to send to them. The links are "
                "below, and also under “Panel and links”.",
                f"You have added {listed(names)}.",
            )
    _warnings(desk)
    with st.expander("Show the links and invitations", key="links"):
        _links(desk)


def _warnings(desk: Desk) -> None:
    with st.container(key="panel-warnings"):
        if desk.links_are_local:
            text.notice(
                "To involve experts elsewhere, email each of them a personal Excel form and share "
                "your screen in the meeting. Alternatively, put the app online, as the manual's "
                "page on hosting explains.",
                lead="The links work only on this computer.",
            )
            navigation.go_button("Use forms by email", "section", "forms", "to-forms")
        attention.draw([*attendance.blocked(desk), *attendance.corrections(desk)])
        for warning in panel_warnings(desk.console):
            text.notice(warning, "warning")


def _links(desk: Desk) -> None:
    """Draw each participant's link with its controls."""
    members = desk.console.panel
    with st.container(key="about-links"):
        if members:
            text.heading("The experts' links", 3)
            text.say(
                "Send each expert their own link. Anyone who has a link can answer as that expert "
                "until you revoke it.",
                style="quiet",
            )
    for member in members:
        with st.container(key=f"seat-{member.id}"):
            _expert_row(desk, member)
    if members:
        subpanels.section(desk)
    text.heading("Other links", 3)
    for seat, (name, about) in OTHER_SEATS.items():
        with rows.row(seat):
            link = _seat(desk, seat, name, about)
            with _actions():
                if link and seat == "screen":
                    st.link_button("Open the shared screen", link, type="tertiary")
                _revoke_or_issue_button(desk, seat)


def _add_experts_form(desk: Desk) -> None:
    form, panel_size = Form(desk, "new-experts"), len(desk.console.panel)
    form.passage(
        "names",
        "Experts' names",
        height=90 if panel_size else 150,
        placeholder="Type one name on each line, or paste an email's recipients or columns from "
        "Excel.",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        form.submit(
            "Add the experts",
            lambda: panel.add_experts(parse_names(form["names"])),
            primary=panel_size < FEWEST_EXPERTS or form.is_begun,
        )
        text.say("Only the names are kept, and no email is sent.", style="quiet")


def _seat(desk: Desk, seat: str, name: str, about: str) -> str | None:
    """Draw a seat's name and link, and return the link, or None if it has been revoked."""
    with st.container(width=NAME_WIDTH), text.together():
        text.say("", name)
        text.say(about, style="quiet")
    if link := desk.link(seat):
        st.code(link, language=None)
    else:
        text.notice("This link has been revoked.", "warning")
    return link


def _actions() -> AbstractContextManager[object]:
    return st.container(
        horizontal=True,
        horizontal_alignment="right",
        vertical_alignment="center",
        width=ACTIONS_WIDTH,
    )


def _revoke_or_issue_button(desk: Desk, seat: str) -> None:
    if desk.link(seat):
        desk.button("Revoke", f"revoke-{seat}", panel.change_link(seat, active=False))
    else:
        desk.button("Issue a new link", f"issue-{seat}", panel.change_link(seat, active=True))


def _expert_row(desk: Desk, member: ExpertView) -> None:
    person = member.person
    with rows.row(member.id):
        name = person.name + (" (marked absent)" if member.absent else "")
        link = _seat(desk, member.id, name, person.role or "Has not joined yet")
        with _actions():
            invites = link and rows.toggle("Invitation", "expert", f"invite-{member.id}")
            is_open = rows.toggle("Details", "expert", member.id)
            _revoke_or_issue_button(desk, member.id)
    if link and invites:
        st.code(invitation(desk.view, person.name, link), language=None, wrap_lines=True)
    if is_open:
        with st.container(border=True, key=f"person-{member.id}"):
            if person.declared:
                _show_declaration(person)
            with navigation.folded("Edit or erase", f"person-{member.id}") as is_editing:
                if is_editing:
                    declaration_form(desk, member, "Save their details")
                    st.divider()
                    erasing.erase(desk, member)


def _show_declaration(person: Person) -> None:
    text.say(f"{person.role}. {person.expertise}", "Role and experience:")
    text.say(person.interests, "Interests:")
    rating = KNOWLEDGE.get(person.knowledge or 0, "")
    more = {"Strongest": person.strengths, "Weakest": person.weaknesses}
    text.say(". ".join([rating, *(f"{k}: {v}" for k, v in more.items() if v)]), "Knowledge:")
    answers = {
        "Has seen the study's results": person.seen_data,
        "Has seen extrapolations": person.seen_extrapolations,
        "Consents to be named": person.consents,
    }
    text.say(" ".join(f"{k}: {'yes' if v else 'no'}." for k, v in answers.items()), style="quiet")
