"""Middleware that keeps the app to itself."""

from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADERS = {
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Refuses other sites' requests, closes Streamlit's metrics, and forbids outside loads."""

    def __init__(self, app: ASGIApp, url: str) -> None:
        self._app, self._public = app, urlsplit(url).netloc

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        headers = MutableHeaders(scope=scope)
        origin = headers.get("origin")
        foreign = origin and origin.partition("://")[2] not in (headers.get("host"), self._public)
        if foreign or scope["path"].startswith("/_stcore/metrics"):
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
