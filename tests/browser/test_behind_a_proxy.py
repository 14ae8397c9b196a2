"""The project's own Caddyfile, with real TLS on loopback."""

import os
import re
import shutil
import ssl
import subprocess
from contextlib import suppress

import pytest

from tests.browser.harness import eventually
from tests.figures import ROOT, VETERAN
from tests.server import free_port, wait_for

# The certificate is Caddy's own, so it asks nobody for one.
ON_LOOPBACK = (
    "admin off\nskip_install_trust\nlocal_certs\nauto_https disable_redirects\ndefault_bind "
    "127.0.0.1\n"
)


def has_certificate(port):
    with suppress(OSError):
        return ssl.get_server_certificate(("127.0.0.1", port), timeout=10)


@pytest.fixture
def proxied(start_server, tmp_path):
    if not shutil.which("caddy"):
        pytest.skip("Caddy is not installed.")
    port = free_port()
    server = start_server("serve", f"--public-url=https://127.0.0.1:{port}")
    config = tmp_path / "Caddyfile"
    config.write_text((ROOT / "Caddyfile").read_text().replace("admin off\n", ON_LOOPBACK))
    places = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(tmp_path))
    names = {"DOMAIN": f"127.0.0.1:{port}", "APP": f"127.0.0.1:{server.port}"}
    with (tmp_path / "caddy.log").open("w") as log:
        command = ["caddy", "run", "--config", config]
        caddy = subprocess.Popen(command, env=os.environ | places | names, stdout=log, stderr=log)
    try:
        assert wait_for(port, caddy), (tmp_path / "caddy.log").read_text()
        eventually(lambda: has_certificate(port))
        yield server, f"https://127.0.0.1:{port}"
    finally:
        caddy.kill()
        caddy.wait()


def test_links_cookies_websockets_uploads_and_downloads_work_over_https(
    proxied, open_tab, tmp_path
):
    server, url = proxied
    host = open_tab(server.host_link, "host", ignore_https_errors=True)
    host.fill("Title of a new workshop", "Behind a proxy")
    host.press("Create the workshop")
    link = host.link("Open as facilitator").get_attribute("href")
    assert link.startswith(f"{url}/join/")

    lead = open_tab(link, "facilitator", ignore_https_errors=True)
    lead.click("Panel and links")
    screen_link = lead.link("Open the shared screen").get_attribute("href")
    screen = open_tab(screen_link, "screen", ignore_https_errors=True)
    screen.sees("Behind a proxy")
    lead.click("Set-up")
    lead.fill("Title", "Renamed")
    lead.press("Save and go on")
    screen.sees("Renamed")
    lead.upload("Patient-level data", VETERAN)
    lead.sees("standard")
    lead.click("Export")
    assert b"Renamed" in lead.download("Record as HTML").read_bytes()
    (seat,) = (c for c in lead.page.context.cookies() if c["name"].startswith("seat-"))
    assert seat["secure"] and seat["httpOnly"]

    server.kill()
    assert screen.page.request.get(screen_link).status == 502
    log = tmp_path / "caddy.log"
    eventually(lambda: re.search(r'"status":\s*502', log.read_text()))
    assert "/join/" not in log.read_text()
