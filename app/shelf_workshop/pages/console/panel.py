"""The panel, and every seat's link."""

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.documents.wording.recruiting import invitation, panel_warnings
from shelf_workshop.pages.console import erasing
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.joining import declaration
from shelf_workshop.workshop.commands import panel
from shelf_workshop.workshop.meeting.seats import KNOWLEDGE
from shelf_workshop.workshop.privacy.views import Member

OTHER_SEATS = {
    "screen": ("Shared screen", "Open this in a second tab, and share that tab in the call."),
    "recorder": ("Recorder", "Sees what you see, takes notes, and exports the record."),
}


def section(desk: Desk) -> None:
    with st.container(width=980):
        text.heading("The experts", 1)
        text.say("Send each expert their own link. Whoever has a link can answer as that expert.")
        if desk.links_are_local:
            text.notice(
                "These links work only on this computer. For experts elsewhere, put the app "
                "online, as the manual's page on hosting explains.",
                "warning",
            )
        with st.container(key="panel-warnings"):
            for warning in panel_warnings(desk.console):
                text.notice(warning, "warning")
        form = Form(desk, "new-expert")
        with st.container(horizontal=True, vertical_alignment="bottom", key="enter-expert"):
            form.line("name", "Expert's name")
            form.submit("Add the expert", lambda: panel.add_expert(form["name"]), primary=True)
        for member in desk.console.panel:
            with st.container(border=True, key=f"seat-{member.id}"):
                _expert(desk, member)
        text.heading("The other seats", 1)
        for seat, (name, about) in OTHER_SEATS.items():
            with st.container(border=True, key=f"seat-{seat}"):
                text.heading(name, 3)
                text.say(about)
                _link(desk, seat)
        navigation.go_button("Go on to the meeting", "section", "meeting", "to-meeting")


def _link(desk: Desk, seat: str) -> None:
    link = desk.link(seat)
    if link is None:
        text.notice("This link has been revoked.", "warning")
        desk.button("Issue a new link", f"issue-{seat}", panel.change_link(seat, active=True))
        return
    st.code(link, language=None, wrap_lines=True)
    with st.container(horizontal=True, vertical_alignment="center"):
        if seat == "screen":
            st.link_button("Open the shared screen", link)
        desk.button("Revoke", f"revoke-{seat}", panel.change_link(seat, active=False))
        text.say("Revoking stops this link at once. You can then issue a new one.", style="quiet")


def _expert(desk: Desk, member: Member) -> None:
    person = member.person
    text.heading(person.name + (" (marked absent)" if member.absent else ""), 3)
    if person.declared:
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
        text.say(
            " ".join(f"{k}: {'yes' if v else 'no'}." for k, v in answers.items()), style="quiet"
        )
    else:
        text.say("Has not joined yet.", style="quiet")
    _link(desk, member.id)
    with navigation.folded(
        "An invitation to paste into an email", f"invite-{member.id}"
    ) as is_open:
        if is_open and (link := desk.link(member.id)):
            st.code(invitation(desk.view, person.name, link), language=None, wrap_lines=True)
    with navigation.folded("Edit or erase", f"person-{member.id}") as is_open:
        if not is_open:
            return
        declaration(desk, member, "Save their details")
        st.divider()
        erasing.erase(desk, member)
