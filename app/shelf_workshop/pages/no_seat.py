"""What a browser sees at an address that names none of its seats."""

from collections import Counter
from urllib.parse import quote

import streamlit as st

from shelf_workshop import streamlit_internals
from shelf_workshop.site import Site
from shelf_workshop.widgets import text
from shelf_workshop.workshop.service.store import Holder


def page(site: Site) -> None:
    path = quote(streamlit_internals.opened_path(), safe="")
    text.begin_page("shelf-workshop")
    if "seat" in st.query_params:
        text.heading("This link does not work", 1)
        text.say(
            "It may have been replaced, or copied only in part. Open the newest link that you "
            "were sent, or ask your facilitator for another. A new link keeps your answers. If "
            "everyone's link has stopped, the workshop's host should look at their own page."
        )
    elif held := site.seats_held(st.context.cookies):
        _offer(held, path)
    else:
        text.heading("You need a link", 1)
        text.say("Open the personal link that your facilitator sent you.")


def _offer(held: list[Holder], path: str) -> None:
    """List the browser's seats. The room may be watching, so there is no name and no secret."""
    text.heading("Choose a seat", 1)
    text.say("This browser has opened the links to these seats.")
    seen = Counter[str]()
    for holder in sorted(held, key=_label):
        seen[label := _label(holder)] += 1
        numbered = f"{label} ({seen[label]})" if seen[label] > 1 else label
        text.link(f"/{path}?seat={holder.address}", numbered, download=False)


def _label(holder: Holder) -> str:
    if holder.workshop is None:
        return "All workshops: host"
    state = holder.workshop.state
    role = state.role(holder.seat)
    return f"{state.details.title}: {'shared screen' if role == 'screen' else role}"
