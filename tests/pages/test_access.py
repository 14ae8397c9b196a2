"""Every command, page and download, from every seat and from none."""

import asyncio
import gzip
import http.client
import importlib
import inspect
import os
import pkgutil
from dataclasses import replace

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from shelf_workshop.documents.exports import ATTACHMENT, EXPORTS
from shelf_workshop.pages.console.frame import SECTIONS
from shelf_workshop.site import Site, cookie_name
from shelf_workshop.workshop import commands
from shelf_workshop.workshop.commands import later_cuts, panel, relating
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.questions.relations import Derived
from shelf_workshop.workshop.questions.scales import PROPORTION
from shelf_workshop.workshop.service.live import NoAccessError
from shelf_workshop.workshop.service.store import SeatHolder, Store
from tests.crowd import Client
from tests.forms import Post
from tests.meeting import Meeting
from tests.server import Server

# The facilitator may send all but what is the host's or an expert's own.
COMMANDS = {
    "host": "archive change_link",
    "recorder": "write_item remove_item answer_comment choose_models judge_relation "
    "give_concordance "
    "give_probabilities explain judge_arm judge_hazard write_point write_note post "
    "time_waning upload_curves remove_curves write_report set_house_style remove_house_style "
    "size_trial remove_sizing",
    "expert": "confirm_reading comment review_record declare reflect respond answer_lesson submit "
    "decline keep post relay mark_back",
}
NOT_THE_FACILITATORS = {"archive", "confirm_reading", "comment", "review_record", "answer_lesson"}
CIRCULATED = (
    "record.docx record.html session.json results.xlsx bayesian.zip samples.csv judgements.csv "
    "study.zip joint-samples.csv addendum.docx addendum.html addendum.json "
    "report.docx report.html slides.pptx figures.zip"
)
DOSSIER = "dossier.docx dossier.html dossier.pptx dossier-and-lessons.docx"
DOWNLOADS = {
    "host": f"{CIRCULATED} backup-confidential.json",
    "facilitator": " ".join(EXPORTS),
    "recorder": f"{CIRCULATED} {DOSSIER} curves.csv workbook.xlsx draws.csv "
    "judgements-confidential.csv study-confidential.zip",
    "expert": f"{DOSSIER} form.xlsx",
}
# What each seat's pages may hold, in any section: the title, another's name, a link.
PAGES = {
    "host": {"Veterans", "/join/"},
    "facilitator": {"Veterans", "Dr Pine", "/join/"},
    "recorder": {"Veterans", "Dr Pine"},
    "screen": {"Veterans"},
    "expert": {"Veterans"},
}
SEATS = [*PAGES, "stranger", "revoked", "nobody"]
FORM_DATA = "multipart/form-data; boundary=edge"


class Setting:
    """A finished workshop. The stranger is another workshop's facilitator, aiming at this one."""

    def __init__(self, folder):
        store = Store(folder / "sessions")
        meeting, other = Meeting.prepared(store), Meeting.prepared(store)
        product = {"symbols": ("a", "b"), "formula": "a * b", "scale": PROPORTION}
        meeting.lead(relating.relate(Derived(name="Both", inputs=meeting.state.order, **product)))
        self.first_experts_form = Post(meeting.until("individual")).form(meeting.experts[0])
        meeting.until("record").choose_models("q3")
        meeting.lead(later_cuts.lift_cut(next(iter(meeting.state.datasets.values())).trial_id))
        (self.cut,) = meeting.state.later_cuts
        self.options = (
            f"quantity=q3&layout=quartiles&data={next(iter(meeting.state.datasets))}&model=exp"
            f"&expert={meeting.experts[0]}"
            f"&cycle=100&n=10&relation={meeting.relation('derived').id}"
        )
        seats = {seat: seat for seat in ("facilitator", "recorder", "screen")}
        seats |= {"expert": meeting.experts[0], "revoked": meeting.experts[3]}
        seats["colleague"] = meeting.experts[1]
        holders = {
            name: SeatHolder(meeting.workshop, meeting.state.seat(s)) for name, s in seats.items()
        }
        holders["host"] = SeatHolder(None, HOST)
        holders["stranger"] = SeatHolder(other.workshop, other.state.seat("facilitator"))
        self.tokens = {name: store.token(holder) for name, holder in holders.items()} | {
            "nobody": ""
        }
        self.addresses = {name: holder.address for name, holder in holders.items()}
        self.own_address = self.addresses["stranger"]
        self.addresses |= dict.fromkeys(["stranger", "nobody"], self.addresses["facilitator"])
        meeting.lead(panel.change_link(meeting.experts[3], active=False))
        self.workshop, self.site = meeting.workshop, Site(store, "")
        store.close()
        self.server = Server("serve", folder)

    def request(self, path, method="GET", body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.server.port, timeout=60)
        connection.request(method, path, body, {k.replace("_", "-"): v for k, v in headers.items()})
        response = connection.getresponse()
        response.body = response.read()
        connection.close()
        return response

    def cookie(self, seat, address=None):
        return f"{cookie_name(address or self.addresses[seat])}={self.tokens[seat]}"

    def upload(self, seat, content, address=None, **headers):
        """Send a file as the plain page's form does."""
        part = b'--edge\r\nContent-Disposition: form-data; name="reply"; filename="a.xlsx"\r\n\r\n'
        return self.request(
            f"/plain?seat={address or self.addresses[seat]}",
            "POST",
            part + content + b"\r\n--edge--\r\n",
            **{"Cookie": self.cookie(seat), "Content_Type": FORM_DATA, **headers},
        )

    def client(self, seat, section=""):
        return Client(self.server.url, self.tokens[seat], self.addresses[seat], section)


@pytest.fixture(scope="module")
def setting(tmp_path_factory):
    started = Setting(tmp_path_factory.mktemp("server"))
    yield started
    started.server.finish()
    assert not any(token and token in started.server.output for token in started.tokens.values())


def every_command():
    for module in pkgutil.iter_modules(commands.__path__):
        found = importlib.import_module(f"{commands.__name__}.{module.name}")
        for name, make in inspect.getmembers(found, inspect.isfunction):
            if make.__code__.co_name == "make":
                assert isinstance(make(), Command)
                yield name, make()


def commands_open_to(setting, seat):
    """Those that get as far as their own rule."""
    address, reached = setting.addresses[seat], set()
    holder = setting.site.identify({cookie_name(address): setting.tokens[seat]}, address)
    for name, command in every_command() if holder else ():

        def note(_, name=name):
            reached.add(name)
            raise NoAccessError

        with pytest.raises(NoAccessError):
            setting.workshop.send(holder.seat, replace(command, decide=note))
    return reached


async def words_on_pages(setting, seat):
    seen = set()
    for section in [*SECTIONS, "training", "answers"]:
        client = await setting.client(seat, section).open()
        seen |= set(filter(client.sees, PAGES["facilitator"]))
        await client.close()
    return seen


@pytest.mark.parametrize("seat", SEATS)
def test_a_seat_reaches_only_its_own_commands_pages_and_downloads(setting, seat):
    allowed = set(COMMANDS.get(seat, "").split())
    if seat == "facilitator":
        allowed = dict(every_command()).keys() - NOT_THE_FACILITATORS
    assert commands_open_to(setting, seat) == allowed
    assert asyncio.run(words_on_pages(setting, seat)) == PAGES.get(seat, set())
    for address in {setting.addresses[seat], setting.own_address}:
        is_own = address == setting.addresses[seat]
        for name in EXPORTS.keys() - {ATTACHMENT}:
            path = f"/export/{setting.workshop.id}/{name}?seat={address}&{setting.options}"
            path += f"&cut={setting.cut}" if name.startswith("addendum") else ""
            status = setting.request(path, Cookie=setting.cookie(seat, address)).status
            is_allowed = is_own and name in DOWNLOADS.get(seat, "").split()
            # The meeting is over, so there is no form to fill in.
            granted = 400 if name.startswith("form") else 200
            assert status == (granted if is_allowed else 403), name
    polled = setting.request(f"/live?seat={setting.addresses[seat]}", Cookie=setting.cookie(seat))
    assert bool(polled.body) == (seat in PAGES and seat != "host")


@pytest.mark.parametrize("seat", SEATS)
def test_only_an_expert_has_a_form_on_the_plain_page_or_can_be_noted_as_blocked(setting, seat):
    for address in {setting.addresses[seat], setting.addresses["expert"]}:
        is_own = address == setting.addresses[seat] and seat in PAGES
        is_expert, cookie = is_own and seat == "expert", setting.cookie(seat, address)
        page = setting.request(f"/plain?seat={address}", Cookie=cookie).body.decode()
        assert ("This link does not work" in page) != is_own
        shown = {word for word in (*PAGES["facilitator"], "<form") if word in page}
        assert shown == ({"Veterans", "<form"} if is_expert else set())
        sent = setting.upload(seat, b"Not a form", address, Cookie=cookie)
        assert sent.status == (200 if is_expert else 403)
        assert (b"Your file was not used" in sent.body) == is_expert
        noted = setting.request(f"/plain/blocked?seat={address}", "POST", b"", Cookie=cookie)
        assert noted.status == (204 if is_expert else 403)
    listing = setting.request("/plain", Cookie=setting.cookie(seat)).body.decode()
    assert ("You need a link" in listing) == (seat in ("revoked", "nobody"))
    assert "Dr " not in listing
    probed = setting.request("/probe", Cookie=setting.cookie(seat))
    assert (probed.status, probed.body) == (204, b"")


def test_the_plain_page_refuses_other_origins_and_bad_large_or_too_many_files(setting):
    def refusal(content=b"", **headers):
        response = setting.upload("colleague", content, **headers)
        return response.status, response.body.decode()

    assert refusal(Origin="http://127.0.0.1:1") == (403, "Forbidden")
    assert "made for someone else" in refusal(setting.first_experts_form)[1]
    status, page = refusal(bytes(21 * 2**20))
    assert status == 400 and "larger than the limit of 20 MB" in page
    for kind in ("text/plain", "multipart/form-data", "multipart/form-data; boundary=other"):
        status, page = refusal(Content_Type=kind)
        assert status == 400 and "No file arrived" in page
    noting = f"/plain/blocked?seat={setting.addresses['colleague']}"
    for _ in range(120):
        noted = setting.request(noting, "POST", b"", Cookie=setting.cookie("colleague"))
    status, page = refusal()
    assert noted.status == status == 429 and "120 changes a minute" in page


def test_a_tab_that_is_open_when_its_link_is_revoked_can_do_nothing_more(setting):
    async def play():
        tab = await setting.client("expert", "answers").open(follow=True)
        lead = await setting.client("facilitator", "panel").open()
        save = tab.widget("button", "Save my details")
        await tab.fill("Role", "Changed after the end")
        await lead.press("Revoke")
        await tab.run(*save)
        await asyncio.gather(tab.close(), lead.close())
        return tab

    tab = asyncio.run(play())
    assert tab.sees("This link does not work") and not tab.sees("Veterans")
    people = setting.server.folder / "sessions" / setting.workshop.id / "people.json"
    assert "Changed" not in people.read_text()


def test_a_link_works_again_and_again_and_leaves_no_secret_in_the_address(setting):
    for _ in range(2):
        response = setting.request(f"/join/{setting.tokens['screen']}")
        headers, onward = response.headers, f'replace("/?seat={setting.addresses["screen"]}")'
        assert response.status == 200 and onward.encode() in response.body
        assert setting.tokens["screen"].split(".")[1].encode() not in response.body
        assert headers["cache-control"] == "no-store"
        assert "HttpOnly" in headers["set-cookie"] and "SameSite=lax" in headers["set-cookie"]
    assert "set-cookie" not in setting.request(f"/join/{setting.tokens['screen'][:-5]}").headers


def test_other_origins_and_metrics_are_refused(setting):
    other = "http://127.0.0.1:1"
    assert setting.request("/", Origin=other).status == 403
    assert setting.request("/_stcore/metrics").status == 403
    for path in ("live", "probe"):
        with pytest.raises(InvalidStatus):
            connect(f"ws://127.0.0.1:{setting.server.port}/{path}", origin=other, proxy=None)


def test_responses_are_compressed_and_carry_a_policy(setting):
    response = setting.request("/", Accept_Encoding="gzip")
    assert b"<html" in gzip.decompress(response.body)
    assert response.headers["content-security-policy"].startswith("default-src 'self'")


def test_nothing_is_pushed_or_uploaded_without_a_seat(setting):
    address = f"ws://127.0.0.1:{setting.server.port}/live?seat={setting.addresses['screen']}"
    with connect(address, proxy=None) as socket:
        assert socket.recv(timeout=30) == ""
    for seat in ("nobody", "revoked", "screen", "recorder"):
        sent = setting.request("/_stcore/upload_file/a/b", "PUT", b"x", Cookie=setting.cookie(seat))
        assert (sent.body == b"Forbidden") == (seat != "recorder")


def test_too_many_downloads_are_refused_with_the_limit(setting):
    path = f"/export/{setting.workshop.id}/nothing?seat={setting.addresses['screen']}"
    *_, last = (setting.request(path, Cookie=setting.cookie("screen")) for _ in range(61))
    assert (last.status, b"60 downloads a minute" in last.body) == (429, True)


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such permissions.")
def test_stored_files_are_readable_by_their_owner_only(setting):
    folder = setting.server.folder / "sessions"
    assert {path.stat().st_mode & 0o077 for path in [folder, *folder.rglob("*")]} == {0}
