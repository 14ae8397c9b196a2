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

# Starlette would pass an upload of over 1 MB through a temporary file. Nought means never.
MultiPartParser.spool_max_size = 0

_OFFLINE = "[data-test-connection-state]:not([data-test-connection-state='CONNECTED'])"
# How our scripts find Streamlit's elements in the browser.
SELECTORS = {
    "offline": _OFFLINE,
    "busy": "[data-test-script-state='running'], [data-test-script-state='rerunRequested'], "
    + _OFFLINE,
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


def shell_with(script: str) -> str:
    """Return Streamlit's HTML page, with JavaScript that runs before its own."""
    html = (Path(st.__file__).parent / "static" / "index.html").read_text(encoding="utf-8")
    return html.replace("</head>", f"<script>{script}</script></head>")


def answers_itself(path: str) -> bool:
    """Say whether a path is one of Streamlit's own, or has a last slash that it would remove."""
    return path.startswith(_RESERVED_ROUTE_PREFIXES) or (path != "/" and path.endswith("/"))


def configure(options: dict[str, Any]) -> None:
    """Set Streamlit's options, for a server that Streamlit does not start itself."""
    bootstrap.load_config_options(options)


def never_interrupt_callbacks() -> None:
    """Let every click and typed value reach its callback.

    Streamlit abandons a run as soon as the same tab asks for another, even among the callbacks,
    and the input that they had not yet handled is gone. It has no setting against this.
    """
    call_back, give_way = (
        SafeSessionState.on_script_will_rerun,
        ScriptRequests.on_scriptrunner_yield,
    )

    def call_back_in_full(*arguments: Any, **options: Any) -> None:
        before = _IN_CALLBACKS.set(True)
        try:
            call_back(*arguments, **options)
        finally:
            _IN_CALLBACKS.reset(before)

    SafeSessionState.on_script_will_rerun = call_back_in_full  # type: ignore[method-assign]
    ScriptRequests.on_scriptrunner_yield = (  # type: ignore[method-assign]
        lambda self: None if _IN_CALLBACKS.get() else give_way(self)
    )


def _this_run() -> ScriptRunContext:
    run = get_script_run_ctx()
    assert run
    return run


def page(draw: Callable[[], None], *, title: str, path: str) -> st.Page:
    """Return a page whose inputs Streamlit treats as common to all pages.

    On leaving a page, the browser would otherwise leave out what was last typed in it.
    """

    def draw_as_common() -> None:
        run = _this_run()
        with run.run_with_active_hash(run.pages_manager.main_script_hash):
            draw()

    return st.Page(draw_as_common, title=title, url_path=path)


def opened_path() -> str:
    """Return the path that the tab was opened at, without its slash. Only a first run has one."""
    return _this_run().pages_manager.intended_page_name or ""


def requested_path(pages: Mapping[str, st.Page]) -> str | None:
    """Return the path of the page that the browser asks for, if it is one of these."""
    wanted = _this_run().pages_manager.intended_page_script_hash
    paths = (p for p, page in pages.items() if page._script_hash == wanted or p == opened_path())
    return next(paths, None)


def navigate(pages: Mapping[str, st.Page], path: str) -> st.Page:
    """Call `st.navigation`, and have it choose the page at `path` whatever the browser asked for.

    `st.switch_page` would cost a second run, and an address that is not among the pages would
    bring up a dialog about Streamlit's own folders.
    """
    _this_run().pages_manager.set_script_intent(pages[path]._script_hash, "")
    return st.navigation(list(pages.values()), position="hidden")


class UncheckedFigure(go.Figure):  # type: ignore[misc]
    """A figure that skips Plotly's checking and copying, which is most of a page's time."""

    def __init__(self, figure: dict[str, Any]) -> None:
        self._ready = figure

    def to_dict(self) -> dict[str, Any]:
        return self._ready
