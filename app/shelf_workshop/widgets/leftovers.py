"""Words whose form has gone, kept at the head of the page until they are used or discarded."""

from dataclasses import replace

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.widgets import navigation, refusals, text, typed
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.typed import Origin
from shelf_workshop.workshop.commands import discussion, dossier
from shelf_workshop.workshop.commands.base import Command


def show(desk: Desk) -> None:
    """Draw the leftover words. Call this last, when the page has drawn all its fields."""
    for origin in _left_behind(desk):
        with st.container(border=True, key=origin.key):
            _leftover(desk, origin)
    _undo_discarding(desk)


def _left_behind(desk: Desk) -> list[Origin]:
    tab, step, left = typed.tab(), desk.view.step.id, []
    for origin in typed.origins(desk):
        if not origin.words(desk):
            desk.keep_draft(origin.key, None)
        elif origin.name in tab.drawn:
            replace(origin, step=step, is_left=False).keep(desk)
        elif origin.is_left or _was_taken_away(desk, origin):
            replace(origin, is_left=True).keep(desk)
            left.append(origin)
    tab.fingerprint, tab.drawn_before, tab.rescued = desk.fingerprint, set(), set()
    return left


def _was_taken_away(desk: Desk, origin: Origin) -> bool:
    """Say whether the meeting removed the form, as opposed to its user leaving the page."""
    tab = typed.tab()
    if origin.name in tab.drawn_before and tab.fingerprint != desk.fingerprint:
        return True
    here = origin.section == navigation.showing("section")
    return origin.name in tab.rescued or (here and origin.step != desk.view.step.id)


def _leftover(desk: Desk, origin: Origin) -> None:
    form = Form(desk, origin.form)
    about = (
        f" about “{origin.about}”. It will be in its box when you return" if origin.about else ""
    )
    said = f"The page moved on while you were writing{about}."
    text.notice(said, "warning", "This has not been sent.")
    (form.passage if origin.is_passage else form.line)(origin.field, origin.label)

    def command() -> Command:
        form.collect()
        if desk.view.me:
            return dossier.comment(form[origin.field], aside=True)
        note = ": ".join(filter(None, [origin.about, form[origin.field]]))
        return discussion.write_note(desk.view.step.id, note)

    def use() -> None:
        if desk.send(f"{origin.key}-use", command):
            form.discard(origin.field)
            st.toast("Sent to the team." if desk.view.me else "Added to this step's notes.")

    with st.container(horizontal=True, vertical_alignment="center"):
        if origin.section and origin.section != navigation.showing("section"):
            navigation.go_button("Go back to it", "section", origin.section, f"{origin.key}-back")
        if desk.view.console or desk.view.dossier_is_open:
            label = "Send it to the team" if desk.view.me else "Add it as a note"
            st.button(label, key=f"{origin.key}-use", on_click=use)
        form.cancel("Discard it", only=origin.field)
    if desk.view.me and desk.view.dossier_is_open:
        text.say("If you send it, the record gives it without your name.", style="quiet")
    refusals.show(f"{origin.key}-use")


def _undo_discarding(desk: Desk) -> None:
    tab = typed.tab()
    if (discarded := tab.discarded) is None or discarded.place != typed.place(desk):
        return

    def restore() -> None:
        for name, draft in discarded.drafts.items():
            desk.keep_draft(name, draft)
        tab.discarded = None

    with st.container(horizontal=True, vertical_alignment="center", key="discarded"):
        text.say("What you typed was discarded.")
        st.button("Bring it back", key="undiscard", on_click=restore)
