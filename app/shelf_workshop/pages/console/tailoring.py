"""The team's own introduction and discussion for the report, and its house style."""

import streamlit as st

from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.documents import house_styles
from shelf_workshop.widgets import refusals, text, uploads
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import reporting
from shelf_workshop.workshop.commands.dossier import MAX_FILE_MEGABYTES
from shelf_workshop.workshop.events import Styled

PARTS = {"introduction": "Introduction", "discussion": "Discussion"}
STYLES: dict[Styled, str] = {".docx": "Word files", ".pptx": "Slides"}
_UPLOAD = "house-style"


def _form(desk: Desk) -> Form:
    return Form(desk, "commentary", **desk.console.commentary.model_dump())


def warn_if_unsaved(desk: Desk) -> None:
    """Warn if the report's introduction or discussion has been edited but not saved."""
    if _form(desk).is_changed:
        text.notice(
            "Save your changes below to include them in the report.",
            "warning",
            "You have changed the introduction or the discussion.",
        )


def commentary(desk: Desk) -> None:
    """Draw the form for writing the team's own introduction and discussion for the report."""
    form, saved = _form(desk), desk.console.commentary.model_dump()
    with st.expander("Add your own introduction and discussion to the report", key="commentary"):
        lapses = (
            (" If you change them, the experts will need to approve the report again.")
            if desk.console.draft_sent
            else ""
        )
        text.say(f"Both are optional. Leave a blank line between paragraphs.{lapses}")
        for part, label in PARTS.items():
            form.passage(part, label, height=160)
            # A colleague may have saved theirs meanwhile.
            with st.container(key=f"as-saved-{part}"):
                if saved[part] and form[part] != saved[part]:
                    text.table(Table([label], [[saved[part]]]), f"The {part} as it is saved now")
        with st.container(horizontal=True):
            form.submit(
                "Save the text",
                lambda: reporting.write_report(form["introduction"], form["discussion"]),
                then=lambda: st.toast("Your text has been added to the report."),
            )
            if form.is_changed:
                form.cancel("Discard my changes")


def house_style(desk: Desk) -> None:
    """Draw the controls for uploading or removing a Word or PowerPoint style template."""
    with st.expander("Use your house style for Word and slides", key="house-style"):
        text.say(
            "a Word file's styles, page set-up, headers and footers, and a PowerPoint file's "
            "theme, layouts and logos. These appear unchanged in every copy, including redacted "
            "ones.",
            "What is used:",
        )
        text.say(
            "the file's body text, slides, notes, comments and properties.",
            "What is not stored:",
        )
        for suffix, title in STYLES.items():
            file = desk.console.house_styles.get(suffix)
            with st.container(horizontal=True, vertical_alignment="center", key=f"style-{title}"):
                text.say(f"as “{file.name}”" if file else "the standard design", f"{title}:")
                if file:
                    label = f"Remove the style for {title.replace('Slides', 'slides')}"
                    desk.button(label, f"unstyle-{title}", reporting.remove_house_style(suffix))
        label = "A Word or PowerPoint file, or template, in your style"
        if upload := uploads.one(_UPLOAD, label, MAX_FILE_MEGABYTES):

            def use() -> None:
                if desk.send(_UPLOAD, lambda: house_styles.adopt(upload.name, upload.content)):
                    uploads.release(_UPLOAD)

            with st.container(horizontal=True, vertical_alignment="center"):
                st.button("Use this style", key="use-style", on_click=use)
                text.say("It replaces any earlier style for the same type of file.", style="quiet")
            refusals.show(_UPLOAD)
