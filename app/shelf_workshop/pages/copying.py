"""Copying a workshop as a template, on the host's page, with a preview of all copied text."""

import streamlit as st

from elicitation_core.numbers import count, number
from elicitation_core.survival.population import LifeTable
from shelf_workshop.presentation import phrases
from shelf_workshop.widgets import refusals, text
from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.privacy.template import TemplatePiece
from shelf_workshop.workshop.questions.quantities import Preset, Quantity
from shelf_workshop.workshop.service.live import Workshop
from shelf_workshop.workshop.service.store import Store

HEADINGS = {"purpose": "Purpose", "population": "Target population", "recruitment": "Recruitment"}


def section(store: Store, workshop: Workshop, key: str) -> None:
    """Draw the form for copying the ticked parts of a workshop into a new workshop."""
    template = workshop.template(HOST)
    text.say(
        f"The copy will have the same protocol ({template.protocol.name}) and the parts that you "
        "tick here. It will not include any data, dossier, people, links or answers."
    )
    ticks = {}
    for place, (name, piece) in enumerate(template.pieces.items(), 1):
        # The key depends on the text, so that a tick is reset if the text changes.
        ticks[name] = f"{key}-{name}-{hash((*piece.words, piece.is_usual))}"
        with st.container(horizontal=True, wrap=False):
            st.checkbox(
                f"Copy part {place}", piece.is_usual, ticks[name], label_visibility="collapsed"
            )
            heading, words = _described(name, piece)
            text.say(words, f"{heading}.")
    if not all(piece.is_usual for piece in template.pieces.values()):
        text.notice(
            "Parts of this workshop are confidential. Tick only those that may be copied.",
            "warning",
        )
    if template.withheld:
        text.say(
            f"The copy leaves out {count(template.withheld, 'part')} that may name someone or "
            "disclose confidential information.",
            style="quiet",
        )
    st.text_input("Title of the copy", key=f"{key}-title")

    def copy() -> None:
        kept = [name for name, tick in ticks.items() if st.session_state[tick]]
        refusals.attempt(key, lambda: store.copy(st.session_state[f"{key}-title"], template, kept))

    st.button("Make the copy", key=f"{key}-make", on_click=copy)
    refusals.show(key)


def _described(name: str, piece: TemplatePiece) -> tuple[str, str]:
    content, words = piece.content, " · ".join(piece.words)
    if isinstance(content, str):
        return HEADINGS[name], words
    if isinstance(content, Preset):
        at = f"{number(content.target, 12)} {content.time_unit}"
        return "Survival", f"Asked about at {at}, by {content.method.way.title.lower()}."
    if isinstance(content, LifeTable):
        return "Life table", words
    if isinstance(content, Quantity):
        return "Seed" if content.seed else "Quantity", f"{words} · {phrases.nature(content)}"
    return "Relation (copied only if its quantities are ticked)", words
