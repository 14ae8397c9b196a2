"""Making downloads: off the threads that pages use, and once for all who may have the same file."""

import tempfile
import threading
from collections import OrderedDict
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from typing import IO, NamedTuple
from weakref import WeakValueDictionary

import anyio

from shelf_workshop.documents.curve_files import Progress
from shelf_workshop.documents.editions import Edition
from shelf_workshop.documents.exports import ATTACHMENT, download, write_long
from shelf_workshop.workshop.meeting.seats import Seat
from shelf_workshop.workshop.service.live import Workshop
from shelf_workshop.workshop.service.store import Store
from shelf_workshop.workshop.storage import backups

# There is room for a dossier with all the attachments that it may have.
MAX_KEPT_MEGABYTES = 200
MAKERS = 3
Download = tuple[str, bytes]


class _Kept(NamedTuple):
    """The latest file of one name. `source` and `digest` are as an edition's."""

    source: object
    digest: bytes
    removals: int
    content: bytes


class Downloads:
    """A cache of downloads. All of a workshop's are forgotten when anything in it is erased.

    A seat's access is checked afresh each time, before the cache is looked at.
    """

    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, threading.Lock()
        self._kept = OrderedDict[tuple[str, str], _Kept]()
        self._turns = WeakValueDictionary[tuple[str, str], anyio.Lock]()
        self._makers = anyio.CapacityLimiter(MAKERS)
        # One at a time, so that the memory they need does not add up.
        self._long_maker = anyio.CapacityLimiter(1)
        store.listeners.append(self._forget)

    async def get(
        self,
        name: str,
        workshop: Workshop,
        seat: Seat,
        options: Mapping[str, str],
        progress: Progress = lambda _: None,
    ) -> Download:
        """Return a file's name and content. Requests for it take turns, holding no thread."""
        turn = self._turns.setdefault((workshop.id, name), anyio.Lock())
        # A page's pictures cost nothing to make, and must not wait behind documents.
        limiter = None if name == ATTACHMENT else self._makers
        async with turn:
            return await anyio.to_thread.run_sync(
                self._download, name, workshop, seat, options, progress, limiter=limiter
            )

    async def spooled(
        self,
        name: str,
        workshop: Workshop,
        seat: Seat,
        options: Mapping[str, str],
        progress: Progress,
    ) -> tuple[str, IO[bytes]]:
        """Return a long export's name, and a file that vanishes once the caller has closed it."""
        with ExitStack() as unless_made:
            file = unless_made.enter_context(tempfile.TemporaryFile())
            own_name = await anyio.to_thread.run_sync(
                write_long, name, workshop, seat, options, file, progress, limiter=self._long_maker
            )
            unless_made.pop_all()
        return own_name, file

    def _download(
        self,
        name: str,
        workshop: Workshop,
        seat: Seat,
        options: Mapping[str, str],
        progress: Progress,
    ) -> Download:
        # Counted before anything is read, so that no file outlives an erasure made meanwhile.
        kept_or_made = partial(self._kept_or_made, workshop, workshop.removals)

        def write(edition: Edition, progress: Progress) -> bytes:
            make = partial(edition.write, progress)
            return kept_or_made(edition.name, edition.source, edition.digest, make)

        own_name, content = download(name, workshop, seat, options, progress, write)
        if name.startswith("backup"):
            backups.check_size(content)
        if name == ATTACHMENT:
            # A room of slow readers then holds one copy between them.
            digest = options["file"]
            return own_name, kept_or_made(digest, digest, digest.encode, lambda: content)
        return own_name, content

    def _kept_or_made(
        self,
        workshop: Workshop,
        removals: int,
        name: str,
        source: object,
        digest: Callable[[], bytes],
        make: Callable[[], bytes],
    ) -> bytes:
        key = workshop.id, name
        with self._lock:
            kept = self._kept.get(key)
        if kept is None or kept.source != source:
            drawn = digest()
            content = kept.content if kept and kept.digest == drawn else make()
            kept = _Kept(source, drawn, removals, content)
        with workshop.lock, self._lock:
            if workshop.removals == kept.removals and workshop.id in self._store.workshops:
                self._kept[key] = kept
                self._kept.move_to_end(key)
            while sum(len(k.content) for k in self._kept.values()) > MAX_KEPT_MEGABYTES * 2**20:
                self._kept.popitem(last=False)
        return kept.content

    def _forget(self, name: str) -> None:
        workshop = self._store.workshops.get(name)
        with self._lock:
            for key, kept in list(self._kept.items()):
                if key[0] == name and (workshop is None or kept.removals != workshop.removals):
                    del self._kept[key]
