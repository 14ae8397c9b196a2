"""Saying what is confidential, and which free text may be published all the same."""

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
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.privacy.dossier_text import dossier_text, with_headings
from shelf_workshop.workshop.privacy.secrecy import free_text
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.questions.datasets import by_trial

# The rest come up as these are cleared, so that no press clears what has not been shown.
SHOWN_PASSAGES = 150
SCOPES = {
    False: "The trial's figures, and the judgements and curves that rest on them",
    True: "The trial's figures only",
}
ROUGHLY = "The results and means that are then public tell a reader roughly what the trial showed."


def marking(desk: Desk) -> None:
    console = desk.console
    trials = {first.digest: first.label for first, *_ in by_trial(console.datasets).values()}
    with st.expander("Mark data or quantities as confidential", key="marking"):
        text.say(
            "Each document then has two copies. What you mark is underlined and highlighted in the "
            "confidential one, and is a black bar in the redacted one. If you mark more, free text "
            "must be cleared again."
        )
        if trials:
            text.heading("Trials", 3)
            text.say("The names of a marked trial's arms and subgroups stay visible.")
        for digest, name in trials.items():
            _subject(desk, digest, name, "Confidential:")
        if trials:
            label, scope = "Marking a trial covers", privacy.scope_marking
            desk.choice(st.radio, label, "scope", SCOPES, console.figures_only, scope)
            text.say(ROUGHLY * console.figures_only, style="quiet")
        text.heading("Quantities", 3)
        text.say(
            "Marking a quantity covers its name and everything else of it, whatever its trial's "
            "marking covers."
        )
        for quantity, findings in desk.view.findings.items():
            is_own = quantity in console.marked
            lead = "Confidential:" if is_own else "Rests on what is marked:"
            _subject(desk, quantity, findings.quantity.name, lead)


def _subject(desk: Desk, subject: str, name: str, lead: str) -> None:
    marked = subject in desk.console.marked
    with st.container(horizontal=True, vertical_alignment="center", key=f"mark-{subject}"):
        command = privacy.mark_confidential(subject, not marked)
        desk.button("Unmark" if marked else "Mark", f"marking-{subject}-{marked}", command)
        text.say(name, lead if subject in desk.console.confidential else "")


def _passages(desk: Desk, session: Session) -> dict[str, bool]:
    """The free text of the record and the dossier, or an addendum's own, and if it is cleared."""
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
    passages = _passages(desk, session)
    waiting = [passage for passage, cleared in passages.items() if not cleared]
    with st.container(key="left-out"):
        if waiting:
            text.notice(
                "Reasons, notes and other free text could quote what is confidential, so they stay "
                "out until the facilitator has read and cleared them.",
                "warning",
                f"The redacted files leave out {count(len(waiting), 'passage')}.",
            )
    if not (desk.leads and passages):
        return
    with navigation.folded("Read the passages, and say which must stay out", "clearing") as is_open:
        if is_open and waiting:
            _in_a_fragment(desk, waiting)
        elif is_open:
            text.say("Every passage has been cleared.")
    if cleared := [passage for passage in passages if passages[passage]]:
        with navigation.folded("Passages that you have cleared", "cleared") as is_open:
            for passage in cleared if is_open else ():
                _cleared(desk, passage)


def _kept_out(desk: Desk) -> Form:
    """Has a tick for each passage, by its digest. It is never sent, so its ticks stay."""
    return Form(desk, "kept-out")


def _cleared(desk: Desk, passage: str) -> None:
    key = f"withhold-{words.digest(passage)}"

    def withhold() -> None:
        if desk.send(
            key, lambda: privacy.clear_passages(with_headings(desk.view, [passage]), False)
        ):
            _kept_out(desk).update(**{words.digest(passage): True})

    with _row(key):
        st.button("Withhold", key=key, on_click=withhold)
        text.say(passage)


@contextmanager
def _row(key: str) -> Iterator[None]:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"row-{key}"):
        yield


def _in_a_fragment(desk: Desk, waiting: list[str]) -> None:
    runs = counter()

    # A tick reruns only this part of the page, unless the workshop has changed meanwhile.
    @st.fragment
    def reading() -> None:
        if next(runs) and desk.latest_version != desk.version:
            st.rerun()
        with desk.drawing():
            _reading(desk, waiting)

    reading()


def _reading(desk: Desk, waiting: list[str]) -> None:
    form = _kept_out(desk)
    fields = {passage: words.digest(passage) for passage in waiting}
    files = {item.as_passage: item.attachment for item in desk.view.items}
    # Ticked ones are still shown, so they must not use up the room for the rest.
    unread = [passage for passage in waiting if not form[fields[passage]]]
    later = set(unread[SHOWN_PASSAGES:])
    shown = sorted(
        (p for p in waiting if p not in later), key=lambda p: not any(map(str.isdigit, p))
    )

    def clear() -> Command:
        form.collect()
        return privacy.clear_passages(
            with_headings(desk.view, [p for p in shown if not form[fields[p]]])
        )

    def press() -> None:
        desk.send("clear-all", clear)

    text.say("Tick any that must stay out. Those with a number in them come first.")
    for number, passage in enumerate(shown, 1):
        with _row(f"keep-{fields[passage]}"):
            form.tick(fields[passage], f"Keep out {number}", width=130)
            text.say(passage)
            if file := files.get(passage):
                text.link(desk.export_url(ATTACHMENT, file=file.digest), "Open its file")
    label = f"I have read these {len(shown)}: publish all that are not ticked"
    st.button(label, key="clear-all", on_click=press)
    refusals.show("clear-all")
