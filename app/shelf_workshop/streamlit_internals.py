"""Everything that relies on the private parts of Streamlit, and of Starlette and Plotly under it.

Any release may change these, so pyproject.toml holds Streamlit to one minor release, and
tests/pages/test_streamlit_internals.py says which of them has changed. That test also checks the
names of Streamlit's elements in our style sheets.
"""

import json
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import plotly.graph_objects as go
import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime.scriptrunner_utils.script_requests import ScriptRequests
from streamlit.runtime.scriptrunner_utils.script_run_context import (
    ScriptRunContext,
    get_script_run_ctx,
)
from streamlit.runtime.state.safe_session_state import SafeSessionState
from streamlit.runtime.uploaded_file_manager import UploadedFile as UploadedFile
from streamlit.web import bootstrap
from streamlit.web.server.starlette.starlette_app import _RESERVED_ROUTE_PREFIXES

# Starlette would pass an upload of over 1 MB through a temporary file. Zero means never.
MultiPartParser.spool_max_size = 0

_OFFLINE = "[data-test-connection-state]:not([data-test-connection-state='CONNECTED'])"
_RUNNING = "[data-test-script-state='running'], [data-test-script-state='rerunRequested']"
# How our scripts find Streamlit's elements in the browser.
SELECTORS = {
    "offline": _OFFLINE,
    "running": _RUNNING,
    "busy": f"{_RUNNING}, {_OFFLINE}",
    "runState": "data-test-script-state",
    "chart": ".stPlotlyChart",
    "button": ".stButton",
    "textFields": ".stTextInput input, .stTextArea textarea",
    "scroller": "[data-testid='stMain']",
    # An element's key follows this, as one of its classes.
    "keyPrefix": "st-key-",
}
_IN_CALLBACKS = ContextVar("in_callbacks", default=False)


def with_selectors(script: str) -> str:
    """Return the JavaScript with `SELECTORS` defined at its head, as `STREAMLIT`."""
    return f"const STREAMLIT = {json.dumps(SELECTORS)};\n{script}"


def index_html_with_script(script: str) -> str:
    """Return Streamlit's HTML page, with JavaScript that runs before its own."""
    html = (Path(st.__file__).parent / "static" / "index.html").read_text(encoding="utf-8")
    return html.replace("</head>", f"<script>{script}</script></head>")


def is_streamlit_path(path: str) -> bool:
    """Return whether Streamlit handles this path: one of its own, or one with a trailing slash."""
    return path.startswith(_RESERVED_ROUTE_PREFIXES) or (path != "/" and path.endswith("/"))


def configure(options: dict[str, Any]) -> None:
    """Set Streamlit's options, for a server that Streamlit does not start itself."""
    bootstrap.load_config_options(options)


def never_interrupt_callbacks() -> None:
    """Patch Streamlit so that a rerun cannot interrupt widgets' callbacks.

    Streamlit abandons a run as soon as the same tab asks for another, even among the callbacks,
    and the clicks and typing that they had not yet handled are lost. It has no setting for this.
    """
    run_callbacks = SafeSessionState.on_script_will_rerun
    check_for_interruption = ScriptRequests.on_scriptrunner_yield

    def run_callbacks_uninterrupted(*arguments: Any, **options: Any) -> None:
        before = _IN_CALLBACKS.set(True)
        try:
            run_callbacks(*arguments, **options)
        finally:
            _IN_CALLBACKS.reset(before)

    SafeSessionState.on_script_will_rerun = run_callbacks_uninterrupted  # type: ignore[method-assign]
    ScriptRequests.on_scriptrunner_yield = (  # type: ignore[method-assign]
        lambda self: None if _IN_CALLBACKS.get() else check_for_interruption(self)
    )


def _run_context() -> ScriptRunContext:
    run = get_script_run_ctx()
    assert run
    return run


def page(draw: Callable[[], None], *, title: str, path: str) -> st.Page:
    """Return an `st.Page` whose widgets Streamlit treats as shared by all pages.

    On leaving a page, the browser would otherwise leave out what was last typed in it.
    """

    def draw_as_common() -> None:
        run = _run_context()
        with run.run_with_active_hash(run.pages_manager.main_script_hash):
            draw()

    return st.Page(draw_as_common, title=title, url_path=path)


def opened_path() -> str:
    """Return the path that the tab was opened at, without its slash, or "" after the first run."""
    return _run_context().pages_manager.intended_page_name or ""


def requested_path(pages: Mapping[str, st.Page]) -> str | None:
    """Return the path of the page that the browser asks for, if it is one of these."""
    wanted = _run_context().pages_manager.intended_page_script_hash
    for path, page in pages.items():
        if page._script_hash == wanted or path == opened_path():
            return path
    return None


def navigate(pages: Mapping[str, st.Page], path: str) -> st.Page:
    """Call `st.navigation`, and have it choose the page at `path` whatever the browser asked for.

    `st.switch_page` would cost a second run, and an address that is not among the pages would
    bring up a dialog about Streamlit's own folders.
    """
    _run_context().pages_manager.set_script_intent(pages[path]._script_hash, "")
    return st.navigation(list(pages.values()), position="hidden")


class UncheckedFigure(go.Figure):  # type: ignore[misc]
    """A figure that skips Plotly's checking and copying, which is most of a page's time."""

    def __init__(self, figure: dict[str, Any]) -> None:
        self._as_dict = figure

    def to_dict(self) -> dict[str, Any]:
        """Return the dictionary that the figure was made from, without copying it."""
        return self._as_dict
