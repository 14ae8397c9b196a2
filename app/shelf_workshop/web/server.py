"""Starting the server."""

import socket
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
import uvicorn
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware

from elicitation_core import InputError
from shelf_workshop import demo, main, streamlit_internals
from shelf_workshop.charts.spec import BLUE, INK
from shelf_workshop.site import Site
from shelf_workshop.web.guard import MAX_UPLOAD_MEGABYTES, SecurityMiddleware
from shelf_workshop.web.routes import routes
from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.service.store import SeatHolder, Store

CONFIG = {
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "minimal",
    "logger.enableRich": False,
    "logger.level": "warning",
    # A rerun that interrupts another can lose a click.
    "runner.fastReruns": False,
    # A full collection after every run costs most of a core with a dozen seats connected.
    "runner.postScriptGC": False,
    "server.baseUrlPath": "",
    "server.enableAgentApi": False,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "server.maxUploadSize": MAX_UPLOAD_MEGABYTES,
    "theme.base": "light",
    "theme.primaryColor": BLUE,
    "theme.textColor": INK,
    "theme.showWidgetBorder": True,
}
# Caddy reuses an idle connection for two minutes, and answers 502 if the app is just closing it.
IDLE_SECONDS = 130
LOOPBACK = ("127.0.0.1", "localhost", "::1")


def base_url(host: str, port: int, public_url: str | None, allow_http: bool = False) -> str:
    """Return the address that links start with, and refuse one that others could eavesdrop on."""
    if public_url is None and host in ("", "0.0.0.0", "::"):
        raise InputError(
            "Give --public-url as well, or set SHELF_WORKSHOP_PUBLIC_URL: links need the address "
            "at which experts reach the app."
        )
    url_host = f"[{host}]" if ":" in host else host
    parts = urlsplit(public_url or f"http://{url_host}:{port}")
    if parts.scheme not in ("http", "https") or not parts.netloc or parts.path.strip("/"):
        raise InputError(
            "--public-url must be an address such as https://workshop.example.org, with no path."
        )
    is_local = host in LOOPBACK and parts.hostname in LOOPBACK
    if not (is_local or parts.scheme == "https" or allow_http):
        raise InputError(
            "Other machines could reach the app without HTTPS, and read its links and data. Put it "
            "behind an HTTPS proxy, and give that address as --public-url. On a network that you "
            "trust, add --allow-http instead."
        )
    return f"{parts.scheme}://{parts.netloc.lower()}"


def listen(host: str, port: int) -> socket.socket:
    """Return a socket listening on this host and port, or raise `InputError` if it cannot."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise InputError(
            f"The app cannot listen on {host}, port {port}: {error.strerror}. Try another --port."
        ) from None
    # A page arrives as many small messages, which would otherwise wait 40 ms for one another.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(app: st.App, listener: socket.socket) -> None:
    """Serve a Streamlit app on a listening socket until the process is interrupted."""
    address, port, *_ = listener.getsockname()
    streamlit_internals.configure({**CONFIG, "server.address": address, "server.port": port})
    streamlit_internals.never_interrupt_callbacks()
    config = uvicorn.Config(
        app,
        # An access log would hold the links.
        access_log=False,
        log_level="warning",
        ws_per_message_deflate=False,
        timeout_keep_alive=IDLE_SECONDS,
        timeout_graceful_shutdown=3,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def run(data_dir: Path, host: str, port: int, url: str, browser: bool, with_demo: bool) -> None:
    """Open the data folder and serve its workshops until the process is interrupted.

    Links start with `url`. With `browser`, the host's page opens once the server is ready. With
    `with_demo`, any demo workshop that is missing is created first.
    """
    store = Store(data_dir.resolve())
    listener = listen(host, port)
    store.serve_at(url)
    site = Site(store, url, is_local=urlsplit(url).hostname in LOOPBACK)
    if with_demo:
        for title, example in demo.DEMOS.items():
            if demo.latest(store, title) is None:
                example.create(store)

    @asynccontextmanager
    async def announce(_: object) -> AsyncIterator[None]:
        """Print how to reach the host's page as the server starts, and open it if asked to."""
        link = site.link(SeatHolder(None, HOST))
        print(f"Workshops are kept in {store.path}. Press Ctrl+C to stop.")
        # Anything but a terminal may be a log.
        shown = (
            link if sys.stdout.isatty() else f'shelf-workshop host-link --data-dir "{store.path}"'
        )
        print(
            f"For the host's private link, which opens every workshop:\n\n  {shown}\n", flush=True
        )
        if browser:
            threading.Timer(0.5, webbrowser.open, [link]).start()
        yield

    app = st.App(
        partial(main.page, site),
        routes=routes(site),
        middleware=[
            Middleware(SecurityMiddleware, site=site),
            Middleware(GZipMiddleware, compresslevel=3),
        ],
        lifespan=announce,
        on_script_error=main.show_error_notice,
    )
    serve(app, listener)
