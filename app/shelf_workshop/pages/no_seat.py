"""The page for a visitor whose address has no valid personal link."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import quote

import streamlit as st

from shelf_workshop import streamlit_internals
from shelf_workshop.site import Site
from shelf_workshop.widgets import text
from shelf_workshop.workshop.service.store import SeatHolder


class Explanation(NamedTuple):
    """The text for a visitor without a valid link.

    `seats` maps a label to the address of each seat that this browser has opened.
    """

    heading: str
    words: str
    seats: dict[str, str]


def page(site: Site) -> None:
    """Draw the page for a visitor without a valid link, listing any seats they have opened."""
    path = quote(streamlit_internals.opened_path(), safe="")
    said = explanation(site, st.context.cookies, names_seat="seat" in st.query_params)
    text.begin_page("shelf-workshop")
    text.heading(said.heading, 1)
    text.say(said.words)
    for label, address in said.seats.items():
        text.link(f"/{path}?seat={address}", label, download=False)


def explanation(site: Site, cookies: Mapping[str, str], names_seat: bool) -> Explanation:
    """Return the message for a visitor whose link is missing or broken, with any seats to offer."""
    if names_seat:
        return Explanation(
            "This link does not work",
            "The link may have been replaced or only partly copied, or this browser may have "
            "forgotten it. Open the newest link that you were sent, or ask your facilitator for a "
            "new one. Your answers will still be there. If nobody's link works, the person who "
            "hosts the workshop should check the host's page.",
            {},
        )
    if held := site.seats_held(cookies):
        words = "This browser has already opened the links below. Choose one to continue."
        return Explanation("Choose a role", words, _labelled(held))
    words = "Open the personal link that your facilitator sent you."
    return Explanation("You need a link", words, {})


def _labelled(held: list[SeatHolder]) -> dict[str, str]:
    """Return each seat's address under a unique label.

    The screen may be shared, so a label holds no person's name and no secret.
    """
    seen = Counter[str]()
    seats = {}
    for holder in sorted(held, key=_label):
        label = _label(holder)
        seen[label] += 1
        seats[f"{label} ({seen[label]})" if seen[label] > 1 else label] = holder.address
    return seats


def _label(holder: SeatHolder) -> str:
    if holder.workshop is None:
        return "All workshops: host"
    state = holder.workshop.state
    role = state.role(holder.seat)
    return f"{state.details.title}: {'shared screen' if role == 'screen' else role}"
