"""Links opened from Word, behind a proxy that blocks websockets, and by the hundred."""

import socket
import time
from contextlib import closing, suppress
from urllib.request import ProxyHandler, build_opener

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from shelf_workshop.site import cookie_name
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.commands import panel
from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.service.live import Workshop
from shelf_workshop.workshop.service.store import SeatHolder, Store
from tests.browser.server import Server
from tests.browser.test_bad_connections import Relay
from tests.forms import HOMEWORK, answer, filled
from tests.meeting import AGREEING, General, typed

BLOCKED = "Your network seems to block the live page."


class Firewall(Relay):
    """Passes ordinary requests. `policy` says what it does with a websocket."""

    def __init__(self, port, policy):
        self.policy, self._muted = policy, set()
        super().__init__(port)

    def _carry(self, source, sink, _):
        with suppress(OSError):
            while data := source.recv(65536):
                policy = self.policy if b"\r\nUpgrade: websocket\r\n" in data else "pass"
                if policy == "refuse":
                    source.sendall(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
                elif policy == "strip":
                    sink.sendall(data.replace(b"Upgrade: websocket\r\n", b""))
                elif policy != "ignore" and source not in self._muted:
                    sink.sendall(data)
                if policy == "mute":
                    self._muted.add(source)
            sink.shutdown(socket.SHUT_WR)


class Setting:
    """A workshop whose first round is open, and two with a hundred experts each."""

    def __init__(self, folder):
        store = Store(folder / "sessions")
        self.meeting = meeting = General.about(store)
        self.newcomer = meeting.invite("Dr <b>Rowan</b>", joins=False)
        meeting.lead(moves.open_own_time())
        seats = ["facilitator", "recorder", *meeting.experts]
        holders = {seat: SeatHolder(meeting.workshop, meeting.state.seat(seat)) for seat in seats}
        holders["host"], self.crowd = SeatHolder(None, HOST), []
        for title in ("North", "South"):
            large = General(store.create(title))
            large.lead(panel.add_experts([f"Expert {number}" for number in range(100)]))
            holders |= {e: SeatHolder(large.workshop, large.state.seat(e)) for e in large.experts}
            self.crowd += large.experts
        self.tokens = {seat: store.token(holder) for seat, holder in holders.items()}
        self.addresses = {seat: holder.address for seat, holder in holders.items()}
        self.folder = store.path / meeting.workshop.id
        store.close()
        self.server = Server("serve", folder)

    def link(self, seat, through=None):
        return f"{(through or self.server).url}/join/{self.tokens[seat]}"

    def bookmark(self, seat):
        return f"{self.server.url}/?seat={self.addresses[seat]}"


@pytest.fixture(scope="module")
def setting(tmp_path_factory):
    started = Setting(tmp_path_factory.mktemp("links"))
    yield started
    started.server.finish()


def check_and_photograph(tab, title):
    assert tab.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert not Axe().run(tab.page).response["violations"]
    tab.photograph(title)


def test_a_link_works_when_word_follows_it_first(setting, open_tab):
    """Office follows redirects with cookies of its own, and opens the last address it reached."""
    expert = setting.meeting.experts[0]
    with build_opener(ProxyHandler({})).open(setting.link(expert)) as response:
        reached = response.url
    tab = open_tab(reached, "expert")
    tab.sees("First, the training")
    assert tab.page.url.startswith(setting.bookmark(expert))
    tab.page.go_back()
    assert tab.page.url == "about:blank"


def test_an_expert_behind_a_proxy_that_refuses_upgrades_answers_on_a_form(
    setting, open_tab, tmp_path
):
    lead = open_tab(setting.link("facilitator"), "facilitator")
    lead.sees("Offline")
    with closing(Firewall(setting.server.port, "refuse")) as firewall:
        started = time.monotonic()
        tab = open_tab(setting.link(setting.newcomer, firewall), "expert", 390, 844)
        tab.sees(BLOCKED)
        assert time.monotonic() - started < 10
        tab.sees("Dr <b>Rowan</b>", "fill in a few personal details")
        warning = "A network blocks the live page for Dr <b>Rowan</b>"
        lead.sees(warning)
        lead.photograph("blocked")
        check_and_photograph(tab, "plain")
        assert b"Uptake" in tab.download("The dossier (HTML file)").read_bytes()

        def send(said):
            form = tab.download("Download your form").read_bytes()
            (reply := tmp_path / "reply.xlsx").write_bytes(filled(form, said))
            tab.page.get_by_label("Your filled-in form").set_input_files(reply)
            tab.button("Send my form").click()

        send({**HOMEWORK, "answer": answer(typed(AGREEING[0]), rationale="")})
        tab.sees("needs your attention")
        tab.page.reload()
        tab.sees("“Uptake” is not saved yet", "Part of what you sent is not saved yet")
        check_and_photograph(tab, "held")
        send({"answer": {"rationale": "From my clinic."}})
        tab.sees("Thank you. Your form has arrived.", "Saved: “Uptake”.")
        tab.photograph("saved")
        (asked,) = Workshop(setting.folder).state.elicitations.values()
        assert asked.history(setting.newcomer).current.rationale == "From my clinic."

        firewall.policy = "pass"
        tab.link("Try the live page again").click()
        lead.does_not_see(warning)

        # The laptop is carried back into the hospital, with its page open.
        firewall.policy = "refuse"
        firewall.cut()
        firewall.is_down = False
        tab.sees("Your network now blocks this page.")
        lead.sees(warning)
        tab.photograph("changed-network")
        firewall.policy = "pass"
        tab.link("See what you can do").click()
        tab.sees("The live page works on this network.")
        tab.does_not_see(BLOCKED)


@pytest.mark.parametrize(
    "policy", ["ignore", *(pytest.param(p, marks=pytest.mark.soak) for p in ("strip", "mute"))]
)
def test_other_ways_of_blocking_are_noticed_within_ten_seconds(setting, open_tab, policy):
    with closing(Firewall(setting.server.port, policy)) as firewall:
        tab = open_tab("about:blank", "recorder", 390, 844)
        started = time.monotonic()
        tab.page.goto(setting.link("recorder", firewall), wait_until="commit")
        tab.page.wait_for_url("**/plain?seat=*", wait_until="commit")
        assert time.monotonic() - started < 10
        tab.sees(BLOCKED, "Only experts can take part without it.")
        tab.does_not_see("Download")


def test_without_javascript_a_link_leads_to_the_plain_page(setting, open_tab):
    tab = open_tab("about:blank", "expert", java_script_enabled=False)
    for link, heading in (
        (setting.link("host")[:-5], "This link does not work"),
        (setting.link(setting.meeting.experts[1]), "Take part with a form"),
    ):
        tab.page.goto(link, wait_until="commit")
        expect(tab.page.get_by_role("heading", name=heading)).to_be_visible()
        tab.photograph("no-script")
    assert tab.download("Download your form").read_bytes().startswith(b"PK")


def test_one_browser_opens_two_hundred_seats_and_keeps_its_own(setting, open_tab):
    tab = open_tab("about:blank", "facilitator")
    context = tab.page.context

    def held():
        return {c["value"] for c in context.cookies() if c["name"].startswith("seat-")}

    for seat in ("host", "facilitator", *setting.crowd):
        assert context.request.get(setting.link(seat)).ok
    kept = ("host", "facilitator", *setting.crowd[-38:])
    assert held() == {setting.tokens[seat] for seat in kept}
    tab.page.goto(setting.link(setting.crowd[0]))
    expect(tab.field("Name")).to_have_value("Expert 0")

    # As an earlier release left a browser.
    crowd = [(cookie_name(setting.addresses[s]), setting.tokens[s]) for s in setting.crowd[:150]]
    context.add_cookies([{"name": n, "value": v, "url": setting.server.url} for n, v in crowd])
    tab.page.goto(setting.bookmark("facilitator"))
    tab.sees("Before the meeting")
    assert len(held()) == 40
