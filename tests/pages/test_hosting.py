"""Starting the server, and each way of installing it."""

import json
import os
import re
import select
import shlex
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest
from typer.testing import CliRunner

from elicitation_core import InputError, __version__
from shelf_workshop.cli import cli
from shelf_workshop.web.server import base_url
from tests.figures import ROOT
from tests.server import SOURCES, Server, free_port

PACKAGES = ("app", "elicitation_core")
DOCKERFILE = (ROOT / "Dockerfile").read_text()


def instruction(name):
    return json.loads(re.search(rf"^{name} .*?(\[.*\])$", DOCKERFILE, re.M)[1])


@pytest.mark.parametrize(
    ("host", "public"),
    [("0.0.0.0", "http://a.example"), ("192.0.2.1", None), ("127.0.0.1", "http://a.example")],
)
def test_plain_http_beyond_this_machine_must_be_asked_for(host, public):
    with pytest.raises(InputError, match="--allow-http"):
        base_url(host, 8501, public)
    assert base_url(host, 8501, public, allow_http=True) == (public or f"http://{host}:8501")
    assert base_url(host, 8501, "https://A.example/") == "https://a.example"


@pytest.mark.skipif(os.name != "posix", reason="It needs a pseudo-terminal.")
def test_the_hosts_link_is_printed_to_a_terminal(tmp_path):
    reader, terminal = os.openpty()
    options = [
        f"--data-dir={tmp_path}",
        "--no-browser",
        "--host=127.0.0.1",
        f"--port={free_port()}",
    ]
    server = subprocess.Popen(
        [sys.executable, "-m", "shelf_workshop", "serve", *options], cwd=ROOT, stdout=terminal
    )
    printed = b""
    try:
        while not re.search(rb"/join/\S+\s", printed) and select.select([reader], [], [], 60)[0]:
            printed += os.read(reader, 4096)
        second = CliRunner().invoke(cli, ["serve", *options])
    finally:
        server.kill()
        server.wait()
    asked = CliRunner().invoke(cli, ["host-link", f"--data-dir={tmp_path}"]).output.strip()
    assert "/join/host" in asked and asked.encode() in printed
    assert (second.exit_code, "Another server is using" in second.output) == (1, True)


def start_as_the_image_does(scripts, folder):
    """But on loopback, since the last --host is the one that counts, and beside an app.py."""
    (folder / "app.py").write_text("raise SystemExit('The user’s own app.py was run.')", "utf-8")
    program, command, *options = instruction("ENTRYPOINT")
    public = ["--public-url", "https://workshop.example.org"]
    server = Server(
        command, folder, *options, *public, program=[shutil.which(program, path=scripts)]
    )
    try:
        python, *check = instruction("HEALTHCHECK")
        health = [
            shutil.which(python, path=scripts),
            *(c.replace("8501", str(server.port)) for c in check),
        ]
        assert subprocess.run(health, env={**os.environ, "no_proxy": "127.0.0.1"}).returncode == 0
        asked = subprocess.check_output(
            [shutil.which(program, path=scripts), "host-link"], cwd=folder
        )
    finally:
        server.finish()
    assert asked.startswith(b"https://workshop.example.org/join/")
    assert subprocess.run(health, capture_output=True).returncode == 1


def test_the_images_start_and_health_commands(tmp_path):
    start_as_the_image_does(sysconfig.get_path("scripts"), tmp_path)


@pytest.mark.soak
def test_the_images_install_command_in_a_clean_environment(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    for line in re.findall(r"^COPY (.*)", DOCKERFILE, re.M):
        *sources, target = line.split()
        (place := tmp_path / target.strip("/")).mkdir(parents=True, exist_ok=True)
        for source in map(ROOT.joinpath, sources):
            shutil.copytree(source, place, dirs_exist_ok=True) if source.is_dir() else shutil.copy(
                source, place
            )
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    install = re.search(r"^RUN pip (.*)", DOCKERFILE, re.M)[1].replace(
        "/src", str(tmp_path / "src")
    )
    subprocess.run([tmp_path / "env/bin/pip", *shlex.split(install)], check=True)
    shutil.rmtree(tmp_path / "src")
    start_as_the_image_does(tmp_path / "env/bin", tmp_path)


@pytest.fixture
def source(tmp_path):
    """A copy of what a build needs."""
    for package in PACKAGES:
        shutil.copytree(
            ROOT / package,
            tmp_path / "source" / package,
            ignore=shutil.ignore_patterns("__pycache__"),
        )
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, tmp_path / "source")
    return tmp_path / "source"


def wheel(source):
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", source.parent]
    subprocess.run(command, cwd=source, check=True, capture_output=True)
    return [next(source.parent.glob("*.whl"))]


def git_url(source):
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], ["commit", "-m", "All"]):
        subprocess.run([*git, *command], cwd=source, check=True, capture_output=True)
    return [f"git+{source.as_uri()}"]


def editable(source):
    return ["--editable", source]


@pytest.mark.soak
@pytest.mark.parametrize("way", [wheel, git_url, editable])
def test_each_way_of_installing_starts_the_app(way, source, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    scripts, folder = tmp_path / "env/bin", tmp_path / "work"
    subprocess.run([sys.executable, "-m", "venv", scripts.parent], check=True)
    subprocess.run([scripts / "pip", "install", "--no-deps", *way(source)], check=True)
    folder.mkdir()
    where = "from importlib.util import find_spec as f; print(f('app'), f('shelf_workshop').origin)"
    found = subprocess.check_output([scripts / "python", "-c", where], cwd=folder, text=True)
    app, origin = found.rsplit(maxsplit=1)
    assert origin.startswith(str(tmp_path))
    # An editable install puts the checkout on the path. There `app` is a bare folder, which any
    # real module of that name overrides.
    assert "loader=None" in app if way is editable else app == "None"
    # The libraries are borrowed from this environment. The image's test installs them afresh.
    site = next(scripts.parent.glob("lib/*/site-packages"))
    (site / "zz_libraries.pth").write_text(sysconfig.get_path("purelib"))
    start_as_the_image_does(scripts, folder)
    example = ROOT / "sessions" / "example-fictional.json"
    report = [scripts / "shelf-workshop", "report", example, "-o", "record.html"]
    subprocess.run(report, cwd=folder, check=True)


def test_help_gives_the_version_without_loading_the_statistics(tmp_path):
    (tmp_path / "app.py").write_text("raise SystemExit(1)")
    command = [sys.executable, "-X", "importtime", "-m", "shelf_workshop", "--help"]
    environment = {**os.environ, "PYTHONPATH": SOURCES}
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert __version__ in run.stdout and "numpy" not in run.stderr


def test_the_wheel_holds_every_file_of_both_packages_and_no_app_package(source):
    held = zipfile.ZipFile(*wheel(source)).namelist()
    files = [p for package in PACKAGES for p in (source / package).rglob("*") if p.is_file()]
    assert {name for name in held if not re.match(r"shelf_workshop-", name)} == {
        path.relative_to(source).as_posix().removeprefix("app/") for path in files
    }
