"""Making downloads: off the threads that pages use, and once for all who may have the same file."""

import hashlib
import pickle
import tempfile
import threading
from collections import OrderedDict
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import PurePath
from typing import IO
from weakref import WeakValueDictionary

import anyio

from shelf_workshop.documents.curve_files import Progress
from shelf_workshop.documents.exports import ATTACHMENT, EXPORTS, download, write_long
from shelf_workshop.documents.sections.dossier import dossier
from shelf_workshop.workshop.meeting.seats import Seat
from shelf_workshop.workshop.service.live import Workshop
from shelf_workshop.workshop.service.store import Store
from shelf_workshop.workshop.storage import backups

# There is room for a dossier with all the attachments that it may have.
MAX_KEPT_MEGABYTES = 200
MAKERS = 3
Download = tuple[str, bytes]


def _source(name: str, workshop: Workshop, seat: Seat, options: Mapping[str, str]) -> object:
    """Return all that this seat's copy is made from, or None if the file is not worth keeping.

    It refuses a seat as the export would, or else differs from that of every seat that is let in.
    """
    if name == ATTACHMENT:
        digest = options.get("file")
        return [a for a in workshop.view(seat)[0].attachments if a.digest == digest] or None
    if name in EXPORTS and PurePath(name).stem == "record":
        return workshop.record(seat).model_dump_json()
    if name in EXPORTS and PurePath(name).stem == "dossier" and workshop.role(seat) != "host":
        view = workshop.view(seat)[0]
        return view.dossier_is_open, dossier(view)
    return None


class Downloads:
    """A cache of downloads. A workshop's are forgotten at its next change, such as an erasure."""

    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, threading.Lock()
        self._kept = OrderedDict[tuple[str, bytes], Download]()
        self._turns = WeakValueDictionary[tuple[str, str], anyio.Lock]()
        self._makers = anyio.CapacityLimiter(MAKERS)
        # One at a time, so that the memory they need does not add up.
        self._long_maker = anyio.CapacityLimiter(1)
        store.listeners.append(self._forget)

    async def get(
        self, name: str, workshop: Workshop, seat: Seat, options: Mapping[str, str]
    ) -> Download:
        """Return a file's name and content. Requests for it take turns, holding no thread."""
        turn = self._turns.setdefault((workshop.id, name), anyio.Lock())
        # A page's pictures cost nothing to make, and must not wait behind documents.
        limiter = None if name == ATTACHMENT else self._makers
        async with turn:
            return await anyio.to_thread.run_sync(
                self._kept_or_made, name, workshop, seat, options, limiter=limiter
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

    def _kept_or_made(
        self, name: str, workshop: Workshop, seat: Seat, options: Mapping[str, str]
    ) -> Download:
        asked = sorted((option, value) for option, value in options.items() if option != "seat")
        with workshop.lock:
            role, version = workshop.role(seat), workshop.state.seq
            source = _source(name, workshop, seat, options)
        identity = pickle.dumps((version, role, name, asked, source))
        key = workshop.id, hashlib.sha256(identity).digest()
        with self._lock:
            if key in self._kept:
                self._kept.move_to_end(key)
                return self._kept[key]
        file = download(name, workshop, seat, options)
        if name.startswith("backup"):
            backups.check_size(file[1])
        with workshop.lock, self._lock:
            if source and workshop.state.seq == version and workshop.id in self._store.workshops:
                self._kept[key] = file
            while sum(len(kept) for _, kept in self._kept.values()) > MAX_KEPT_MEGABYTES * 2**20:
                self._kept.popitem(last=False)
        return file

    def _forget(self, workshop: str) -> None:
        with self._lock:
            for key in [key for key in self._kept if key[0] == workshop]:
                del self._kept[key]
