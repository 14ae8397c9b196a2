"""The real server, as seen by a plain HTTP client."""

import http.client
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from elicitation_core.report.exports import EXPORTS
from elicitation_core.workshop.commands import relating
from elicitation_core.workshop.relations import Shares
from elicitation_core.workshop.seats import HOST
from elicitation_core.workshop.store import Holder, Store
from tests.browser.harness import Server
from tests.figures import ROOT
from tests.meeting import Meeting

MODELLED = ["curves.csv", "curves.xlsx"]
FOR_THE_TEAM = [
    "results.xlsx",
    "bayesian.zip",
    "record.docx",
    "record.html",
    "session.json",
    "samples.csv",
    "judgements.csv",
    "study.zip",
    "joint-samples.csv",
]
DOSSIER = ["dossier.docx", "dossier.html"]
ALLOWED = {
    "host": [*FOR_THE_TEAM, "backup-confidential.json"],
    "facilitator": list(EXPORTS),
    "recorder": [
        *FOR_THE_TEAM,
        *DOSSIER,
        *MODELLED,
        "judgements-confidential.csv",
        "study-confidential.zip",
    ],
    "screen": [],
    "expert": DOSSIER,
    "stranger": [],
}


class Client:
    def __init__(self, folder):
        store = Store(folder / "sessions")
        meeting, other = Meeting.prepared(store), Meeting.prepared(store)
        meeting.lead(relating.relate(Shares(name="Shares", inputs=meeting.state.order)))
        meeting.until("record")
        self.options = f"&quantity=q3&layout=quartiles&data={next(iter(meeting.state.datasets))}"
        meeting.choose_models("q3")
        self.options += f"&model=weibull&cycle=100&n=10&relation={meeting.relation('shares').id}"
        self.workshop = meeting.workshop.id
        seats = {seat: seat for seat in ("facilitator", "recorder", "screen")}
        holders = {
            name: Holder(meeting.workshop, meeting.state.seat(seat))
            for name, seat in {**seats, "expert": meeting.experts[0]}.items()
        }
        holders["host"] = Holder(None, HOST)
        holders["stranger"] = Holder(other.workshop, other.state.seat("facilitator"))
        self.tokens = {name: store.token(holder) for name, holder in holders.items()}
        store.close()
        self.server = Server("serve", folder)

    def get(self, path, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.server.port, timeout=60)
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        response.body = response.read()
        connection.close()
        return response

    def join(self, name):
        response = self.get(f"/join/{self.tokens[name]}")
        return response.headers["location"].lstrip("/"), response.headers["set-cookie"]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    started = Client(tmp_path_factory.mktemp("server"))
    yield started
    started.server.kill()


def test_a_link_works_again_and_again_and_leaves_no_secret_in_the_address(client):
    for _ in range(2):
        query, cookie = client.join("expert")
        assert client.tokens["expert"].split(".")[1] not in query
        assert "HttpOnly" in cookie
        assert "SameSite=lax" in cookie
    assert "set-cookie" not in client.get(f"/join/{client.tokens['expert'][:-5]}").headers


@pytest.mark.parametrize("seat", ALLOWED)
def test_downloads_need_the_right_seat_and_its_cookie(client, seat):
    query, cookie = client.join(seat)
    for name in EXPORTS:
        path = f"/export/{client.workshop}/{name}{query}{client.options}"
        assert client.get(path).status == 403
        status = client.get(path, Cookie=cookie.split(";")[0]).status
        assert status == (200 if name in ALLOWED[seat] else 403)


def test_other_origins_and_metrics_are_refused(client):
    other = "http://127.0.0.1:1"
    assert client.get("/", Origin=other).status == client.get("/_stcore/metrics").status == 403
    with pytest.raises(InvalidStatus):
        connect(f"ws://127.0.0.1:{client.server.port}/live", origin=other, proxy=None)
    assert client.get("/").headers["content-security-policy"].startswith("default-src 'self'")


def test_nothing_is_pushed_without_a_seat(client):
    query, _ = client.join("screen")
    with connect(f"ws://127.0.0.1:{client.server.port}/live{query}", proxy=None) as socket:
        assert socket.recv(timeout=30) == ""


def test_a_second_server_on_the_same_folder_is_refused(client):
    second = subprocess.run(
        [
            sys.executable,
            "-m",
            "app",
            "serve",
            f"--data-dir={client.server.folder / 'sessions'}",
            "--no-browser",
        ],
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert second.returncode == 1
    assert "Another server is using" in second.stderr


def test_the_wheel_holds_every_file_of_both_packages(tmp_path):
    source = tmp_path / "source"
    packages = ("app", "elicitation_core")
    for package in packages:
        shutil.copytree(
            ROOT / package, source / package, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, source)
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(command, cwd=source, check=True, capture_output=True)
    held = zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist()
    files = [p for package in packages for p in (source / package).rglob("*") if p.is_file()]
    assert {name for name in held if not re.match(r"shelf_workshop-", name)} == {
        path.relative_to(source).as_posix() for path in files
    }
