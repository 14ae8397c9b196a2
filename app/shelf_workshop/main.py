"""Sends each browser to the page for its seat."""

from contextlib import suppress

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.pages import expert, host, screen
from shelf_workshop.pages.console import frame
from shelf_workshop.site import Site
from shelf_workshop.widgets import text
from shelf_workshop.workshop.service.live import NoAccessError
from shelf_workshop.workshop.service.store import Holder

PAGES = {
    "expert": expert.page,
    "screen": screen.page,
    "facilitator": frame.page,
    "recorder": frame.page,
}


def identify(site: Site) -> Holder | None:
    return site.identify(st.context.cookies, st.query_params.get("seat"))


def page(site: Site) -> None:
    holder = identify(site)
    if holder and holder.workshop is None:
        host.page(site)
        return
    if holder:
        with suppress(NoAccessError):
            desk = Desk(site, holder)
            with desk.drawing():
                PAGES[desk.view.role](desk)
            return
    text.begin_page("shelf-workshop")
    if "seat" in st.query_params:
        text.heading("This link does not work", 1)
        text.say(
            "It may have been replaced, or copied only in part. Open the newest link that you "
            "were sent, or ask your facilitator for another. A new link keeps your answers. If "
            "everyone's link has stopped, the workshop's host should look at their own page."
        )
    else:
        text.heading("You need a link", 1)
        text.say("Open the personal link that your facilitator sent you.")


def apologise(_: Exception) -> bool:
    """Streamlit has logged the fault; the page gets no traceback."""
    text.notice(
        "Something went wrong on this page. Everything that was saved is safe. Reload the page, "
        "and tell the facilitator if it happens again.",
        "problem",
    )
    return True
