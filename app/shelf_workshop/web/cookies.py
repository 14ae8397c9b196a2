"""A browser's seat cookies. It sends them all with each request, so there must not be many."""

import secrets

from starlette.requests import Request
from starlette.responses import Response

from shelf_workshop.site import Site, cookie_name
from shelf_workshop.workshop.meeting.seats import TEAM, Seat
from shelf_workshop.workshop.service.store import Holder, Store

COOKIE_SECONDS = 180 * 24 * 3600
# These come to about 5 kB. Our websockets, and many proxies, refuse a header of over 8 kB.
MAX_SEATS = 40
# So many of the last to be opened are kept, whatever their roles.
NEWEST = 10


def grant(site: Site, request: Request, response: Response, holder: Holder) -> None:
    """Give a browser a seat, and make room for it."""
    name, token = cookie_name(holder.address), site.store.token(holder)
    response.set_cookie(
        name,
        token,
        max_age=COOKIE_SECONDS,
        httponly=True,
        samesite="lax",
        secure=site.url.startswith("https:"),
    )
    _expire_unwanted(site, response, request.cookies | {name: token}, name)


def tidy(site: Site, request: Request, response: Response) -> None:
    """Expire a browser's dead and surplus cookies, but never that of the page it is opening."""
    opened = cookie_name(request.query_params.get("seat", ""))
    _expire_unwanted(site, response, request.cookies, opened)


def _expire_unwanted(site: Site, response: Response, cookies: dict[str, str], opened: str) -> None:
    # A browser lists the oldest first.
    names = sorted((n for n in cookies if n.startswith(cookie_name(""))), key=opened.__eq__)
    holders = {name: site.store.holder(cookies[name]) for name in names}
    alive = [name for name in names if holders[name] or not _has_ended(site.store, cookies[name])]

    def importance(name: str) -> tuple[bool, ...]:
        if (holder := holders[name]) is None:
            return (False,)
        if holder.workshop is None:
            return True, True
        is_open = holder.seat.id in site.connected(holder.workshop.id)
        return True, False, name in alive[-NEWEST:], holder.seat.id in (*TEAM, "screen"), is_open

    for name in set(names) - set(sorted(alive, key=importance)[-MAX_SEATS:]):
        # Only a name that the app could have given can be sent back.
        if name.isascii() and name.replace("-", "").isalnum():
            response.set_cookie(name, max_age=0, samesite=None)


def _has_ended(store: Store, token: str) -> bool:
    """Say whether a link that does not work never will.

    It may belong to a damaged workshop, or to a server on another port, which shares cookies.
    """
    address, _, generation = token.rpartition(".")[0].rpartition("-")
    if not (token.isascii() and generation.isdecimal() and len(generation) < 10):
        return True
    workshop = address.rpartition("-")[0]
    if workshop in store.workshops:
        return True
    signed_here = store.token(Holder(None, Seat(address, int(generation))))
    return secrets.compare_digest(token, signed_here) and not (store.path / workshop).is_dir()
