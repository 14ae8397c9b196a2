"""Words that may identify an expert, and the facilitator's decision on each."""

from collections.abc import Iterable, Iterator

import streamlit as st

from elicitation_core.numbers import count, listed
from shelf_workshop.desk import Desk
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.console.attention import Item
from shelf_workshop.workshop.commands.privacy import settle_words
from shelf_workshop.workshop.privacy.anonymity import PossibleName

# A word's other occurrences are shown once these have been decided.
SHOWN_PLACES = 8
UNSETTLED = (
    "Each word may be an expert's name or letter, so the {} shows “[an expert]” in its place "
    "until the facilitator decides whether to show it."
)


def in_meeting(desk: Desk) -> Iterator[Item]:
    """Yield an item for any words that are hidden from the room as possible experts' names."""
    doubts = desk.console.doubts

    def decide() -> None:
        with navigation.folded(
            "Choose whether to show or hide each word", "doubts", compact=True
        ) as is_open:
            if is_open:
                settle(desk, doubts, "room")

    if doubts:
        words = listed([f"“{word}”" for word in dict.fromkeys(doubt.word for doubt in doubts)])
        lead = f"The experts see “[an expert]” in place of {words}, which may identify one of them."
        yield Item("doubts", lead, "", decide)


def settle(desk: Desk, doubts: Iterable[PossibleName], key: str, in_addenda: bool = False) -> None:
    """List undecided words that may be experts' names, with buttons to say whether they are."""
    by_word: dict[str, list[PossibleName]] = {}
    for doubt in doubts:
        if doubt.means_expert is None:
            by_word.setdefault(doubt.everywhere, []).append(doubt)
    for everywhere, places in by_word.items():
        with st.container(border=True, key=f"{key}-{everywhere}"):
            text.say(f"is hidden in {count(len(places), 'place')}.", f"“{places[0].word}”")
            shown = places[:SHOWN_PLACES]
            for doubt in shown:
                _draw_occurrence(desk, doubt, "Not a name: show it", False, key, in_addenda)
            if desk.leads:
                with st.container(horizontal=True):
                    ordinary = settle_words([everywhere], False, in_addenda)
                    desk.button(
                        "Never a name: show it everywhere", f"{key}-all-{everywhere}", ordinary
                    )
                    expert = settle_words([doubt.here for doubt in shown], True, in_addenda)
                    desk.button(
                        "These name an expert: hide them", f"{key}-named-{everywhere}", expert
                    )


def kept(desk: Desk, doubts: Iterable[PossibleName], key: str) -> None:
    """List possible names that were marked as ordinary words, each with a button to undo that."""
    if ordinary := [doubt for doubt in doubts if doubt.means_expert is False]:
        text.say(
            "You marked these words as not being names, so they will not be erased. Check that "
            "none of them is this person's name."
        )
    for doubt in ordinary:
        _draw_occurrence(desk, doubt, "A name: hide it", True, key)


def reconsider(
    desk: Desk, doubts: Iterable[PossibleName], key: str, in_addenda: bool = False
) -> None:
    """List the decisions on whether words are experts' names, each with a button to reverse it."""
    if settled := [doubt for doubt in doubts if doubt.means_expert is not None]:
        with navigation.folded("Words that you chose to show or hide", f"{key}-settled") as is_open:
            for doubt in settled if is_open else ():
                label = "Not a name: show it" if doubt.means_expert else "A name: hide it"
                _draw_occurrence(desk, doubt, label, not doubt.means_expert, key, in_addenda)


def _draw_occurrence(
    desk: Desk,
    doubt: PossibleName,
    label: str,
    means_expert: bool,
    key: str,
    in_addenda: bool = False,
) -> None:
    """Draw one occurrence of a word in its context, with a button that decides it."""
    key = f"{key}-{doubt.here}-{means_expert}"
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"{key}-row"):
        if desk.leads:
            desk.button(label, key, settle_words([doubt.here], means_expert, in_addenda))
        text.say(f"…{doubt.before}[{doubt.word}]{doubt.after}…")
