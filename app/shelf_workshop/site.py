"""What every connection shares: the store, the links to it, and who is connected."""

import hashlib
import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from urllib.parse import urlencode

from shelf_workshop.blocked import BlockedExperts
from shelf_workshop.rate_limit import RateLimiter
from shelf_workshop.workshop.meeting.seats import TEAM, Seat
from shelf_workshop.workshop.service.live import Workshop
from shelf_workshop.workshop.service.store import Holder, Store


def cookie_name(address: str) -> str:
    """Return the name of a seat's cookie. Each has its own, so one browser can hold several."""
    return f"seat-{address}"


def export_url(holder: Holder, name: str, **options: object) -> str:
    assert holder.workshop
    return f"/export/{holder.workshop.id}/{name}?{urlencode({'seat': holder.address, **options})}"


class Site:
    def __init__(self, store: Store, url: str, is_local: bool = True) -> None:
        self.store, self.url, self.is_local = store, url, is_local
        self._watchers: dict[Callable[[], object], Holder] = {}
        # By a seat's address and a request: the share of its file that has been made.
        self._exports: dict[tuple[str, object], float] = {}
        self.changes, self.downloads = RateLimiter(120, "changes"), RateLimiter(60, "downloads")
        self.blocked = BlockedExperts(store)
        store.listeners.append(self._wake)

    def link(self, holder: Holder) -> str:
        return f"{self.url}/join/{self.store.token(holder)}"

    def identify(self, cookies: Mapping[str, str], address: str | None) -> Holder | None:
        holder = self.store.holder(cookies.get(cookie_name(address or ""), ""))
        return holder if holder and holder.address == address else None

    def seats_held(self, cookies: Mapping[str, str]) -> list[Holder]:
        """Return every seat for which a browser has a working cookie."""
        return list(filter(None, map(self.store.holder, cookies.values())))

    def connected(self, workshop: str) -> set[str]:
        holders = list(self._watchers.values())
        return {h.seat.id for h in holders if h.workshop and h.workshop.id == workshop}

    def note_blocked(self, holder: Holder) -> None:
        """Tell the team that an expert's network blocks websockets."""
        assert holder.workshop
        self.blocked.add(holder.workshop.id, holder.seat.id)
        self._wake(holder.workshop.id)

    @contextmanager
    def watching(self, holder: Holder, wake: Callable[[], object]) -> Iterator[None]:
        """Count a seat as connected, and call `wake` whenever its workshop may have changed."""
        assert holder.workshop
        self._watchers[wake] = holder
        self.blocked.remove(holder.workshop.id, holder.seat.id)
        self._wake(holder.workshop.id)
        try:
            yield
        finally:
            del self._watchers[wake]
            self._wake(holder.workshop.id)

    @contextmanager
    def exporting(self, address: str, workshop: str) -> Iterator[Callable[[float], None]]:
        """Tell a seat's pages that a file is being made, and yield a way to say how much is."""
        key = address, object()
        self._exports[key] = 0
        self._wake(workshop)
        try:
            yield lambda done: self._exports.update({key: done})
        finally:
            del self._exports[key]
            self._wake(workshop)

    def export_progress(self, address: str) -> float | None:
        """How far a seat's furthest file has got, if any is being made."""
        shares = self._exports.copy().items()
        return max((done for (whose, _), done in shares if whose == address), default=None)

    def _wake(self, workshop: str) -> None:
        for wake, holder in list(self._watchers.items()):
            if holder.workshop and holder.workshop.id == workshop:
                wake()


# A page drawn before a restart has buttons that the new server does not know, so it must run again.
_THIS_START = secrets.token_hex(4)


def fingerprint(
    workshop: Workshop,
    seat: Seat,
    connected: set[str],
    blocked: Mapping[str, date],
    is_exporting: bool,
) -> str:
    """Return a hash that changes only when this seat's page would, so that no other reruns."""
    presence = [sorted(connected), sorted(blocked.items())] if seat.id in TEAM else []
    shown = f"{workshop.fingerprint(seat)}{presence}{is_exporting}{_THIS_START}"
    return hashlib.sha256(shown.encode()).hexdigest()[:20]
