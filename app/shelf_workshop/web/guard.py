"""Middleware that keeps the app to itself."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from shelf_workshop.site import Site
from shelf_workshop.workshop.commands.dossier import MAX_FILE_MEGABYTES
from shelf_workshop.workshop.meeting.seats import HOST, TEAM
from shelf_workshop.workshop.service.store import Holder

HEADERS = {
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
NOT_CACHED = {"Cache-Control": "no-store"}
MAX_UPLOAD_MEGABYTES = 200
PLAIN_PAGE = "/plain"


def is_within(headers: Headers, megabytes: int) -> bool:
    """Say whether a request gives its size, and holds a file of at most this."""
    size = headers.get("content-length", "")
    # The form around the file needs a little room too.
    return size.isdecimal() and int(size) < 1.01 * megabytes * 2**20


def _allowance(holder: Holder) -> int:
    if holder.seat.id in (HOST.id, *TEAM):
        return MAX_UPLOAD_MEGABYTES
    return 0 if holder.seat.id == "screen" else MAX_FILE_MEGABYTES


class Guard:
    """Refuses other sites' requests, closes Streamlit's metrics, and forbids outside loads."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site, self._public = app, site, urlsplit(site.url).netloc

    def _may_upload(self, scope: Scope) -> bool:
        """Say whether a seat may send a file this large. Streamlit would take one from anyone."""
        # That page checks the seat and the size before it reads a file, and words its refusal.
        if (scope["method"], scope["path"]) == ("POST", PLAIN_PAGE):
            return True
        request = HTTPConnection(scope)
        holders = self._site.seats_held(request.cookies)
        return is_within(request.headers, max(map(_allowance, holders), default=0))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        headers = MutableHeaders(scope=scope)
        origin = headers.get("origin")
        foreign = origin and origin.partition("://")[2] not in (headers.get("host"), self._public)
        unwanted = scope.get("method") in ("PUT", "POST") and not self._may_upload(scope)
        if foreign or unwanted or scope["path"].startswith("/_stcore/metrics"):
            if scope["type"] == "websocket":
                await send({"type": "websocket.close", "code": 1008})
            else:
                await PlainTextResponse("Forbidden", 403)(scope, receive, send)
            return
        # Given an origin that is not its own host, as behind a proxy, Streamlit would ask an
        # outside service for this machine's address.
        del headers["origin"]

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        await self._app(scope, receive, send_with_headers)
