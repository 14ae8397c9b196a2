"""Notes on each step."""

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.steps.agree import rationale
from shelf_workshop.steps.hazard import checklist
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.confirming import confirmed
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import discussion
from shelf_workshop.workshop.events import Note

HINT = (
    "Each expert's answers are shown under a letter. In a note, write “Expert B”, rather than a "
    "name or just “B”. The record gives the experts new letters to keep them anonymous, and your "
    "note is changed to match."
)


def _titles(desk: Desk) -> dict[str, str]:
    return {line.step.id: line.title for line in desk.console.agenda if line.status != "waiting"}


def _begun_at(desk: Desk, form: Form) -> str:
    """Return the step at which a new note was begun, which the form remembers while it has text."""
    current = desk.view.step.id
    if bool(form["text"]) != bool(form["step"]):
        form.update(step=current if form["text"] else None)
    return str(form["step"]) if form["step"] in _titles(desk) else current


def beside_step(desk: Desk) -> None:
    """Draw the notes on the meeting's current step, and the form for adding one."""
    current = desk.view.step.id
    text.heading("Notes on this step" + (", not for the record" if desk.is_practice else ""), 3)
    with st.container(key="step-notes"):
        for note in desk.console.notes:
            # A note that is being edited stays, even when the meeting has moved on.
            if note.step == current or _editor(desk, note).is_begun:
                _note(desk, note)
    form = Form(desk, "note")
    step = _begun_at(desk, form)
    form.passage("text", "New note", height=160, label_visibility="collapsed", placeholder=HINT)
    form.tick("on_screen", "Put it on the screen")
    form.submit(
        "Add the note", lambda: discussion.write_note(step, form["text"], form["on_screen"])
    )
    if step != current:
        text.say(
            f"You began this note at “{_titles(desk)[step]}”, so it will be added to that step.",
            style="quiet",
        )


def section(desk: Desk) -> None:
    """Draw the Notes page: every step's notes for editing, and a form for adding one."""
    text.heading("Notes", 1)
    text.say(f"Every note goes into the record, beside its step. {HINT}")
    titles = _titles(desk)
    for line in desk.console.agenda:
        notes = [note for note in desk.console.notes if note.step == line.step.id]
        is_hazard = line.step.rules.parts == "checklist" and line.step.id in titles
        findings = desk.view.findings.get(line.step.quantity or "")
        is_agreed = findings and findings.closure and line.step.rules.awaits == "agreement"
        if notes or is_hazard or is_agreed:
            text.heading(line.title)
        for note in notes:
            _note(desk, note)
        if findings and is_agreed:
            rationale.ask(desk, findings)
        if is_hazard:
            with navigation.folded("The hazard checklist", line.step.id) as is_open:
                if is_open:
                    checklist.whole_checklist(desk, line.step)
    text.heading("Add a note")
    form = Form(desk, "later-note")
    form.default("chosen", _begun_at(desk, form))
    form.select("chosen", "Step", titles)
    form.passage("text", "Note")
    form.submit("Add the note", lambda: discussion.write_note(form["chosen"], form["text"]), True)


def _editor(desk: Desk, note: Note) -> Form:
    return Form(desk, f"edit-{note.id}", text=note.text, on_screen=note.on_screen)


def _note(desk: Desk, note: Note) -> None:
    form = _editor(desk, note)
    with st.container(border=True, key=form.name):
        text.say(note.text, "On the screen:" if note.on_screen else "")
        if not form.is_begun:
            with st.container(horizontal=True):
                form.opener("Edit")
                withdraw = discussion.write_note(note.step, "", note=note.id)
                loss = "This note will be removed from the record."
                confirmed(desk, "Remove", form.name, withdraw, loss, "Yes, remove the note")
            return
        form.passage("text", "Your version")
        form.tick("on_screen", "Put it on the screen")
        with st.container(horizontal=True):
            form.submit(
                "Save",
                lambda: discussion.write_note(note.step, form["text"], form["on_screen"], note.id),
            )
            form.cancel()
