"""Starting the server, and installing it as the image does."""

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

from elicitation_core import InputError
from shelf_workshop.cli import cli
from shelf_workshop.web.server import base_url
from tests.figures import ROOT
from tests.server import Server, free_port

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
    """But on loopback, since the last --host is the one that counts."""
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
def test_the_images_install_command_in_a_clean_environment(tmp_path):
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
        path.relative_to(source).as_posix().removeprefix("app/") for path in files
    }
