"""Connections that drop or go quiet, a tab that sleeps, and a double click."""

import socket
import threading
from contextlib import nullcontext, suppress

import pytest
from playwright.sync_api import expect

from shelf_workshop.workshop.service.live import Workshop
from tests.meeting import AGREEING


class Relay:
    """Carries a tab's connections to the server, and can cut or delay them, or starve its push."""

    def __init__(self, port):
        self._listener, self._port = socket.create_server(("127.0.0.1", 0)), port
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self._sockets, self._pushes, self.is_down, self.pushes = [], set(), False, True
        self.delivering = threading.Lock()
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while tab := self._listener.accept()[0]:
                if self.is_down:
                    tab.close()
                    continue
                server = socket.create_connection(("127.0.0.1", self._port))
                self._sockets += [tab, server]
                for ends in ((tab, server, nullcontext()), (server, tab, self.delivering)):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, sink, gate):
        with suppress(OSError):
            while data := source.recv(65536):
                if data.startswith(b"GET /live") and b"websocket" in data:
                    self._pushes.add(sink)
                if self.pushes or source not in self._pushes:
                    with gate:
                        sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def cut(self):
        self.is_down = True
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.cut()
        for each in [self._listener, *self._sockets]:
            each.close()


@pytest.fixture
def relayed(seats, meeting):
    meeting.until("individual")
    for expert in meeting.experts[1:]:
        for quantity in meeting.state.order:
            meeting.submit(expert, quantity, AGREEING[1])
    lead, _, expert = seats(meeting, 0)
    expert.sees("Question 1 of 2")
    address, query = expert.page.url.split("/?")
    relay = Relay(int(address.rpartition(":")[2]))
    expert.page.goto(f"{relay.url}/?{query}")
    yield lead, expert, relay
    relay.close()


def test_nothing_is_lost_or_doubled_and_the_page_catches_up(relayed, meeting, store):
    lead, expert, relay = relayed
    app = expert.page.get_by_test_id("stApp")
    expert.type_values(AGREEING[0])
    expert.sees("A bet")
    relay.cut()
    expect(app).not_to_have_attribute("data-test-connection-state", "CONNECTED")
    relay.is_down = False
    expect(app).to_have_attribute("data-test-connection-state", "CONNECTED", timeout=90_000)
    expert.click("I have no favourite")
    expert.fill("Why this answer?", "After the drop.")
    expert.button("Submit my answer").dblclick()
    expert.sees("Question 2 of 2")
    expert.judge(AGREEING[0])
    state = Workshop(store.path / meeting.workshop.id).state
    for elicitation in state.elicitations.values():
        assert len(elicitation.history(meeting.experts[0]).versions) == 1

    debugger = expert.page.context.new_cdp_session(expert.page)
    debugger.send("Page.setWebLifecycleState", {"state": "frozen"})
    relay.cut()
    lead.press("Next")
    relay.is_down = False
    debugger.send("Page.setWebLifecycleState", {"state": "active"})
    expect(expert.text("Is growing older the main influence")).to_be_visible(timeout=90_000)

    lead.click("No, so the whole hazard is considered")
    relay.pushes = False
    lead.press("Next")
    expect(expert.text("What could push the hazard up")).to_be_visible(timeout=60_000)


def test_a_push_that_crosses_a_click_does_not_undo_it(relayed):
    _, expert, relay = relayed
    expert.sees("Question 1 of 2")
    for control, words, path in (
        (expert.link("Training"), "Lesson 1 of", "/training?"),
        (expert.button("Go to the questions"), "Question 1 of 2", "/?"),
    ):
        expert.settle()
        with relay.delivering:
            control.click()
            expert.page.wait_for_timeout(500)
            expert.page.evaluate("window.shelfWorkshop.rerun()")
            expert.page.wait_for_timeout(500)
        expert.settle()
        expert.sees(words)
        assert expert.page.url.startswith(relay.url + path)
