"""Saying what is confidential, and which free text may be published all the same."""

import streamlit as st

from elicitation_core.numbers import count
from shelf_workshop.desk import Desk
from shelf_workshop.widgets import navigation, text
from shelf_workshop.workshop import words
from shelf_workshop.workshop.commands import privacy
from shelf_workshop.workshop.privacy.secrecy import free_text
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.questions.datasets import by_trial

# The rest come up as these are cleared, so that no press clears what has not been shown.
SHOWN_PASSAGES = 60


def marking(desk: Desk) -> None:
    trials = by_trial(desk.console.datasets).values()
    subjects = {first.digest: f"The data “{first.label}”" for first, *_ in trials}
    subjects |= {q: findings.quantity.name for q, findings in desk.view.findings.items()}
    with st.expander(
        "Mark data or quantities as confidential, for a redacted record", key="marking"
    ):
        text.say(
            "The redacted files leave out what you mark, and all that rests on it. They give free "
            "text only once you have cleared it."
        )
        for subject, name in subjects.items():
            with st.container(horizontal=True, vertical_alignment="center", key=f"mark-{subject}"):
                marked = subject in desk.console.marked
                hidden = subject in desk.console.confidential
                if marked or not hidden:
                    command = privacy.mark_confidential(subject, not marked)
                    desk.button(
                        "Unmark" if marked else "Mark", f"marking-{subject}-{marked}", command
                    )
                text.say(name, "Confidential:" if hidden else "")


def clearing(desk: Desk, session: Session) -> None:
    """Offer the record's free text, or an addendum's own."""
    passages = free_text(session)
    if session.addendum:
        passages = {
            own: passages[own] for own in words.passages(session.addendum) if own in passages
        }
    waiting = [passage for passage, cleared in passages.items() if not cleared]
    if waiting:
        text.notice(
            "Reasons, notes and other free text could quote what is confidential, so they stay out "
            "until the facilitator has read and cleared them.",
            "warning",
            f"The redacted files leave out {count(len(waiting), 'passage')}.",
        )
    if not (desk.leads and passages):
        return
    with navigation.folded(
        "Read the passages, and clear those that are safe", "clearing"
    ) as is_open:
        shown = waiting[:SHOWN_PASSAGES] if is_open else []
        for passage in shown:
            _passage(desk, passage, "Safe to publish", True)
        if shown:
            label = f"I have read these {len(shown)}: all are safe"
            desk.button(label, "clear-all", privacy.clear_passages(shown))
        elif is_open:
            text.say("Every passage has been cleared.")
    if cleared := [passage for passage in passages if passages[passage]]:
        with navigation.folded("Passages that you have cleared", "cleared") as is_open:
            for passage in cleared if is_open else ():
                _passage(desk, passage, "Withhold", False)


def _passage(desk: Desk, passage: str, label: str, public: bool) -> None:
    key = f"public-{public}-{words.digest(passage)}"
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"{key}-row"):
        desk.button(label, key, privacy.clear_passages([passage], public))
        text.say(passage)
