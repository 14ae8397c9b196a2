"""Marking what is confidential, and clearing free text for publication in the redacted files."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count as counter

import streamlit as st

from elicitation_core.numbers import count
from shelf_workshop.desk import Desk
from shelf_workshop.documents.exports import ATTACHMENT
from shelf_workshop.widgets import navigation, refusals, text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop import words
from shelf_workshop.workshop.commands import privacy
from shelf_workshop.workshop.privacy.dossier_text import (
    dossier_text,
    with_headings,
    withheld_at_first,
)
from shelf_workshop.workshop.privacy.secrecy import free_text
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.questions.datasets import by_trial

# Passages on one page of the list. The button never publishes one that is not shown.
SHOWN_PASSAGES = 150
SCOPES = {
    False: "The trial's figures, and the judgements and curves based on them",
    True: "The trial's figures only",
}
ROUGHLY = (
    "The elicited values and mean survival will then be public, and a reader could use them to "
    "work out roughly what the trial showed."
)


def marking(desk: Desk) -> None:
    """Show the controls for marking trials and quantities as confidential."""
    console = desk.console
    trials = {first.digest: first.label for first, *_ in by_trial(console.datasets).values()}
    with st.expander("Mark data or quantities as confidential", key="marking"):
        text.say(
            "Each document will then have two versions. Whatever you mark is underlined and "
            "highlighted in the confidential version, and blacked out in the redacted one. Free "
            "text, such as notes and the experts' reasons, is left out of the redacted version "
            "until you have read it and approved it for publication here. If you later mark "
            "something else as confidential, you will need to approve the free text again."
        )
        if trials:
            text.heading("Trials", 3)
            text.say("The names of a marked trial's arms and subgroups stay visible.")
        for digest, name in trials.items():
            _mark_button(desk, digest, name, "Confidential:")
        if trials:
            label, scope = "What is confidential in a marked trial?", privacy.scope_marking
            desk.choice(st.radio, label, "scope", SCOPES, console.figures_only, scope)
            text.say(ROUGHLY if console.figures_only else "", style="quiet")
        text.heading("Quantities", 3)
        text.say(
            "Marking a quantity makes everything about it confidential, including its name, even "
            "if its trial is not marked. In a trial with subgroups, it also hides all the "
            "trial's results for that quantity's arm. Otherwise, a reader could work out one "
            "subgroup's results by subtracting the others from the total."
        )
        for quantity, findings in desk.view.findings.items():
            is_own = quantity in console.marked
            lead = "Confidential:" if is_own else "Based on confidential data:"
            _mark_button(desk, quantity, findings.quantity.name, lead)


def _mark_button(desk: Desk, subject: str, name: str, lead: str) -> None:
    """Draw a trial's or quantity's name, with a button that marks or unmarks it."""
    marked = subject in desk.console.marked
    with st.container(horizontal=True, vertical_alignment="center", key=f"mark-{subject}"):
        command = privacy.mark_confidential(subject, not marked)
        desk.button(
            "Unmark" if marked else "Mark as confidential", f"marking-{subject}-{marked}", command
        )
        text.say(name, lead if subject in desk.console.confidential else "")


def _passages(desk: Desk, session: Session) -> dict[str, bool]:
    """Return the free text of the record and dossier, or an addendum, and whether it is cleared."""
    found = free_text(session)
    if session.addendum:
        return {own: found[own] for own in words.passages(session.addendum) if own in found}
    # An item's heading is cleared with the item.
    public, headings = set(session.public), {title for _, title in session.dossier.contents}
    found = {
        passage: is_cleared for passage, is_cleared in found.items() if passage not in headings
    }
    return found | {passage: words.digest(passage) in public for passage in dossier_text(desk.view)}


def clearing(desk: Desk, session: Session) -> None:
    """Show how much free text the redacted files leave out, and let the facilitator clear it."""
    passages = _passages(desk, session)
    waiting = [passage for passage, cleared in passages.items() if not cleared]
    with st.container(key="left-out"):
        if waiting:
            text.notice(
                "Reasons, notes and other free text might quote confidential information, so "
                "they are withheld until the facilitator has read them and approved them for "
                "publication.",
                "warning",
                f"The redacted files leave out {count(len(waiting), 'passage')}.",
            )
    if not (desk.leads and passages):
        return
    with navigation.folded("Read the passages, and choose which to publish", "clearing") as is_open:
        if is_open and waiting:
            _review_in_fragment(desk, withheld_at_first(waiting, session, desk.view))
        elif is_open:
            text.say("Every passage has been approved for publication.")
    if cleared := [passage for passage in passages if passages[passage]]:
        with navigation.folded("Passages that you have approved", "cleared") as is_open:
            for passage in cleared if is_open else ():
                _draw_cleared(desk, passage)


def _withheld_form(desk: Desk) -> Form:
    """Return the form that holds a tick for each passage, by its digest. It is never sent."""
    return Form(desk, "kept-out")


def _draw_cleared(desk: Desk, passage: str) -> None:
    """Draw a passage that has been cleared, with a button to withhold it again."""
    key = f"withhold-{words.digest(passage)}"

    def withhold() -> None:
        if desk.send(
            key, lambda: privacy.clear_passages(with_headings(desk.view, [passage]), False)
        ):
            _withheld_form(desk).update(**{words.digest(passage): True})

    with _row(key):
        st.button("Withhold", key=key, on_click=withhold)
        text.say(passage)


@contextmanager
def _row(key: str) -> Iterator[None]:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"row-{key}"):
        yield


def _review_in_fragment(desk: Desk, waiting: dict[str, bool]) -> None:
    runs = counter()

    # A tick reruns only this part of the page, unless the workshop has changed meanwhile.
    @st.fragment
    def reading() -> None:
        if next(runs) and desk.latest_version != desk.version:
            st.rerun()
        with desk.drawing():
            _review_passages(desk, waiting)

    reading()


def _review_passages(desk: Desk, waiting: dict[str, bool]) -> None:
    """List the `waiting` passages, with a tick box to withhold each and a button to publish.

    `waiting` maps each passage to whether it starts as withheld.
    """
    form = _withheld_form(desk)
    fields = {passage: words.digest(passage) for passage in waiting}
    files = {item.as_passage: item.attachment for item in desk.view.items}
    text.say(
        "Tick any passage that must not be published. Passages that contain a number, a "
        "confidential name or an attached file, or that concern a marked quantity, are listed "
        "last and are already ticked. Untick any that are safe to publish."
    )
    ordered = sorted(waiting, key=waiting.__getitem__)
    first = _first_shown(len(ordered))
    shown = ordered[first : first + SHOWN_PASSAGES]

    def press() -> None:
        form.collect()
        unticked = [passage for passage in shown if not form[fields[passage]]]
        if desk.send(
            "clear-all", lambda: privacy.clear_passages(with_headings(desk.view, unticked))
        ):
            # If more is marked later, these must start as withheld again.
            form.update(**{fields[passage]: waiting[passage] for passage in unticked})

    for number, passage in enumerate(shown, first + 1):
        with _row(f"keep-{fields[passage]}"):
            form.default(fields[passage], waiting[passage])
            form.tick(fields[passage], f"Withhold passage {number}", width=200)
            text.say(passage)
            if file := files.get(passage):
                text.link(desk.export_url(ATTACHMENT, file=file.digest), "Open its file")
    st.button("Publish the passages above that are not ticked", key="clear-all", on_click=press)
    refusals.show("clear-all")


def _first_shown(passages: int) -> int:
    """Let the facilitator choose a page of a long list, and return its first position."""
    if passages <= SHOWN_PASSAGES:
        return 0
    return st.selectbox(
        "Passages to show",
        range(0, passages, SHOWN_PASSAGES),
        format_func=lambda first: f"{first + 1} to {min(first + SHOWN_PASSAGES, passages)}",
        key=f"passages-of-{passages}",
    )
