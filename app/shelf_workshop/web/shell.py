"""The HTML that a browser gets at any page's address, and that Streamlit then draws in."""

from pathlib import Path

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Match, Route
from starlette.types import Scope

from shelf_workshop import streamlit_internals
from shelf_workshop.site import Site
from shelf_workshop.web import cookies

_SCRIPT = "".join(
    (Path(__file__).parent / name).read_text(encoding="utf-8")
    for name in ("history.js", "probe.js", "fallback.js")
)


class ShellRoute(Route):
    """Answers a browser that opens an address. It matches any path, so it is the last route."""

    def __init__(self, site: Site) -> None:
        script = streamlit_internals.with_selectors(_SCRIPT)
        self._site, self._html = site, streamlit_internals.shell_with(f"(() => {{{script}}})();")
        super().__init__("/{path:path}", self._open)

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        wants_page = "text/html" in Headers(scope=scope).get("accept", "")
        if wants_page and not streamlit_internals.answers_itself(scope["path"]):
            return super().matches(scope)
        return Match.NONE, {}

    def _open(self, request: Request) -> Response:
        # No page has two levels, and from there the HTML would not find its scripts.
        if "/" in request.path_params["path"]:
            return RedirectResponse(f"/?{request.url.query}".removesuffix("?"), 303)
        response = HTMLResponse(self._html, headers={"Cache-Control": "private, no-cache"})
        cookies.tidy(self._site, request, response)
        return response
