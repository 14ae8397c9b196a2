"""Pages that need no websocket. On them an expert takes part by downloading and sending a form."""

import asyncio
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import anyio
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from elicitation_core import InputError
from shelf_workshop.documents import forms
from shelf_workshop.documents.exports import ATTACHMENT
from shelf_workshop.files.replies import MAX_MEGABYTES
from shelf_workshop.pages import no_seat
from shelf_workshop.presentation import emails, receipts
from shelf_workshop.presentation import replies as wording
from shelf_workshop.rate_limit import TooFastError
from shelf_workshop.site import Site, export_url
from shelf_workshop.web.guard import NOT_CACHED, PLAIN_PAGE, upload_fits
from shelf_workshop.workshop.privacy.views import View
from shelf_workshop.workshop.service.correspondence import correspondence_of
from shelf_workshop.workshop.service.live import NoAccessError
from shelf_workshop.workshop.service.store import SeatHolder

# Each reply is read in a process of its own.
READERS = 2
PROBE_SECONDS = 15
_HERE = Path(__file__).parent
_TEMPLATES = Environment(
    loader=FileSystemLoader([_HERE / "templates", _HERE]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)


def render_template(template: str, address: str, status: int = 200, **values: object) -> Response:
    """Render an HTML template as an uncached response, with links for the seat at `address`."""
    query = f"?{urlencode({'seat': address})}"
    html = _TEMPLATES.get_template(f"{template}.html.jinja").render(query=query, **values)
    return HTMLResponse(html, status, NOT_CACHED)


def _is_expert(holder: SeatHolder) -> bool:
    return bool(holder.workshop and holder.workshop.state.role(holder.seat) == "expert")


def _document_links(holder: SeatHolder, view: View) -> list[tuple[str, str]]:
    """Return the label and address of each document that an expert may read now."""
    lessons = "The dossier and the lessons" if view.dossier_is_open else "The lessons"
    documents = [
        (f"{lessons} (Word)", forms.BRIEFING, view.course or view.dossier_is_open),
        ("The dossier (HTML file)", "dossier.html", view.dossier_is_open),
        ("The draft report (Word)", forms.REPORT, view.me and view.me.draft),
        ("The draft record, in full (Word)", forms.RECORD, view.me and view.me.draft),
    ]
    links = [(label, export_url(holder, name)) for label, name, is_open in documents if is_open]
    for item in view.items:
        file = item.attachment
        if file and not file.is_picture:
            links.append((file.name, export_url(holder, ATTACHMENT, file=file.digest)))
    return links


def _seat_page(
    site: Site, request: Request, status: int = 200, refusal: receipts.Receipt | None = None
) -> Response:
    """Return the plain page for the requesting seat: an expert's form, or else an explanation."""
    address = request.query_params.get("seat")
    holder, host = site.identify(request.cookies, address), urlsplit(site.url).hostname
    if holder and not _is_expert(holder):
        return render_template("blocked", holder.address, status, host=host)
    if holder and holder.workshop:
        with suppress(NoAccessError):
            (papers,) = correspondence_of(holder.workshop, holder.seat)
            receipt = receipts.receipt(papers)
            has_receipt = receipt.problems or papers.has_replied
            return render_template(
                "expert",
                holder.address,
                status,
                host=host,
                receipt=refusal or (receipt if has_receipt else None),
                view=papers.view,
                has_form=bool(papers.parts),
                is_queried=any(map(papers.held, papers.parts)),
                points=list(emails.messages(papers)),
                saved=wording.saved_answers(papers),
                wanted=wording.to_do(papers),
                form=export_url(holder, "form.xlsx"),
                reading=_document_links(holder, papers.view),
            )
    said = no_seat.explanation(site, request.cookies, names_seat=address is not None)
    return render_template("no_seat", "", status, said=said, was_sent=request.method == "POST")


async def _read_uploaded_form(request: Request) -> bytes:
    """Return the content of the uploaded form, or raise `InputError` if missing or too large."""
    if not upload_fits(request.headers, MAX_MEGABYTES):
        raise InputError(
            f"It is larger than the limit of {MAX_MEGABYTES} MB for a form, or your network hid "
            "its size. Check that you chose the form, or email it to your facilitator."
        )
    with suppress(HTTPException, ClientDisconnect):
        async with request.form(max_files=1, max_fields=1) as form:
            if isinstance(file := form.get("reply"), UploadFile) and file.filename:
                return await file.read()
    raise InputError("No file arrived. Choose your filled-in form, and send it again.")


async def _echo(socket: WebSocket) -> None:
    """Answer one websocket message, so that a page can tell that websockets work both ways."""
    with suppress(TimeoutError, WebSocketDisconnect, RuntimeError):
        await socket.accept()
        await asyncio.wait_for(socket.receive(), PROBE_SECONDS)
        await socket.send_text("open")
        await socket.close()


def routes(site: Site) -> list[BaseRoute]:
    """Return the routes for experts whose network blocks websockets.

    They report the block, show a page that needs no Streamlit, and take an uploaded form.
    """
    readers = anyio.CapacityLimiter(READERS)

    def requesting_expert(request: Request) -> SeatHolder | None:
        holder = site.identify(request.cookies, request.query_params.get("seat"))
        return holder if holder and _is_expert(holder) else None

    def show(request: Request) -> Response:
        return _seat_page(site, request)

    async def receive_form(request: Request) -> Response:
        """Read an expert's uploaded form, and lead back to their page with its receipt.

        A file from any other seat is refused unread.
        """
        status, receipt = 403, None
        if (holder := requesting_expert(request)) and holder.workshop:
            try:
                site.changes.check(holder.address)
                sent = holder.workshop, holder.seat, await _read_uploaded_form(request)
                receipt = await anyio.to_thread.run_sync(forms.take_reply, *sent, limiter=readers)
                if receipt.sender:
                    # Reloading the page must not send the file again.
                    page = f"{PLAIN_PAGE}?{urlencode({'seat': holder.address})}"
                    return RedirectResponse(page, 303, NOT_CACHED)
                status = 200
            except InputError as error:
                status = {NoAccessError: 403, TooFastError: 429}.get(type(error), 400)
                receipt = receipts.Receipt.refusal(str(error))
        return await run_in_threadpool(_seat_page, site, request, status, receipt)

    def note_blocked(request: Request) -> Response:
        """Record that the requesting expert's network blocks websockets."""
        if (holder := requesting_expert(request)) is None:
            return Response(status_code=403)
        try:
            site.changes.check(holder.address)
        except TooFastError:
            return Response(status_code=429)
        site.note_blocked(holder)
        return Response(status_code=204)

    return [
        Route(PLAIN_PAGE, show),
        Route(PLAIN_PAGE, receive_form, methods=["POST"]),
        Route(f"{PLAIN_PAGE}/blocked", note_blocked, methods=["POST"]),
        Route("/probe", lambda _: Response(status_code=204, headers=NOT_CACHED)),
        WebSocketRoute("/probe", _echo),
    ]
