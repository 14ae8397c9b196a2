"""The evidence dossier on the console: building it, sharing it, and the experts' review."""

import streamlit as st

from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.documents.sections.dossier import dossier, generated_parts
from shelf_workshop.pages.console.dossier import items
from shelf_workshop.widgets import document, long_downloads, navigation, text
from shelf_workshop.widgets.console import to_do
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import dossier as commands
from shelf_workshop.workshop.meeting.dossier import PARTS, Comment, Part, ReadingProgress

PROGRESS: dict[ReadingProgress, str] = {
    "unread": "Not yet",
    "read": "Yes",
    "changed": "An earlier version",
}
ADVICE: dict[Part, str] = {
    "overview": "The purpose and the population come from Set-up. Add the background.",
    "quantities": "The definitions come from Set-up.",
    "summary": "Say in a few neutral sentences what evidence there is.",
    "survival": "Curves, numbers at risk and hazards come from the trial data.",
    "characteristics": "Baseline characteristics come from the columns that you kept when "
    "importing the trial. You can also paste a published table.",
    "population": "Survival of people of the same age and sex, from the life table in Set-up.",
    "supporting": "Other trials, registries and cohorts that the experts should know of.",
    "appendices": "Eligibility, time on treatment, later treatments and cross-over.",
}


def section(desk: Desk) -> None:
    """Draw the console's Dossier page, for editing, previewing and sharing the dossier."""
    with st.container(width=980):
        text.heading("The evidence dossier", 1)
        with st.container(key="sharing"):
            _sharing(desk)
        with navigation.folded(
            "Preview the dossier as the experts see it", "dossier-preview"
        ) as is_open:
            if is_open:
                document.draw(desk, dossier(desk.view))
        filled = generated_parts(desk.view)
        for part, title in PARTS.items():
            with st.container(border=True, key=f"part-{part}"):
                has_content = part in filled or any(item.part == part for item in desk.view.items)
                text.heading(title + (" ✓" if has_content else " (empty, so left out)"))
                text.say(ADVICE[part], style="quiet")
                if part == "population" and desk.leads and desk.view.sources:
                    to_do.go_button("Go to the life table", "population", "to-life-table")
                items.draw_items(desk, part)


def _sharing(desk: Desk) -> None:
    text.say(
        "The dossier should contain only observed evidence, and no extrapolations. Experts read "
        "it through their own links, and can open it at any time while they make their judgements."
    )
    with st.container(horizontal=True):
        if desk.leads and not desk.view.dossier_is_open:
            desk.button("Let the experts read it", "share-dossier", commands.share(), primary=True)
        long_downloads.documents(desk, "dossier.docx", "dossier.html", "dossier.pptx")
    long_downloads.progress(desk)
    if not desk.view.dossier_is_open:
        return
    panel = desk.console.panel
    text.notice(
        "The experts can now read the dossier. They will see any change immediately.", "good"
    )
    text.table(
        Table(["Expert", "Has read it"], [[m.person.name, PROGRESS[m.dossier]] for m in panel])
    )
    for member in panel:
        for comment in member.comments:
            with st.container(border=True, key=f"comment-{comment.id}"):
                _comment(desk, member.person.name, comment)


def _comment(desk: Desk, name: str, comment: Comment) -> None:
    text.say(
        comment.text, f"{name} {'says evidence is missing' if comment.missing else 'comments'}:"
    )
    if comment.attachment:
        document.attached(desk, comment.attachment)
    form = Form(desk, f"answer-{comment.id}", message=comment.message)
    form.line("message", "Your answer (shown to that expert, and included in the record)")
    if form.is_begun or not comment.message:
        form.submit("Save the answer", lambda: commands.answer_comment(comment.id, form["message"]))
