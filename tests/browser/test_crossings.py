"""On a slow line, the push that follows a seat's own command asks for a run from the old page."""

from contextlib import closing, contextmanager

from playwright.sync_api import expect

from shelf_workshop.workshop.service.store import SeatHolder
from tests.browser.test_bad_connections import Relay
from tests.figures import VETERAN
from tests.meeting import AGREEING, Meeting


@contextmanager
def crossed(tab, relay):
    """The server deals with what is done here, then with a push, before the tab hears of either."""
    tab.settle()
    with relay.delivering:
        yield
        tab.page.wait_for_timeout(700)
        tab.page.evaluate("window.shelfWorkshop.rerun()")
        tab.page.wait_for_timeout(200)
    tab.settle()


def test_a_push_brings_back_no_used_file_and_loses_no_typing(
    store, meeting, start_server, open_tab
):
    meeting.until("individual")
    lead, expert = (
        store.token(SeatHolder(each.workshop, each.state.seat(seat)))
        for each, seat in (
            (Meeting(store.create("Empty")), "facilitator"),
            (meeting, meeting.experts[0]),
        )
    )
    store.close()
    with closing(Relay(start_server().port)) as relay:
        tab = open_tab(f"{relay.url}/join/{lead}", "facilitator")
        tab.click("Set-up")
        tab.click("Trial data")
        tab.upload("Patient-level data", VETERAN)
        tab.click("Overall survival")
        tab.click("days")
        with crossed(tab, relay):
            tab.button("Use these data").click()
        tab.sees("See how the data were read", "Go on to the quantities")

        tab.page.goto(f"{relay.url}/join/{expert}")
        tab.type_values(AGREEING[0])
        tab.click("I have no favourite")
        tab.fill("Why this answer?", "From experience.")
        with crossed(tab, relay):
            tab.button("Submit my answer").click()
        # No waiting here: once a tab has settled, the old form must have gone.
        assert tab.text("Question 2 of 2").count() == 1
        lower = tab.field("Lower limit")
        expect(lower).to_have_value("")
        with crossed(tab, relay):
            tab.page.evaluate("window.shelfWorkshop.rerun()")
            lower.fill("7")
            lower.blur()
        expect(lower).to_have_value("7")
        expect(tab.field("Upper limit")).to_have_value("")
