"""Half-typed forms. They are private to a seat, and stay out of the log and every export.

Typing never waits for the disk. A draft is written at once to `<seat>.new`, which outlasts a crash
of the app, and flushed a moment later to `<seat>.json`, which outlasts a power cut.
"""

import json
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter

from elicitation_core.errors import InputError
from elicitation_core.model import Id, Model, Prose
from shelf_workshop.workshop.storage import disk

Value = Prose | bool | int | None
FLUSH_SECONDS = 2


class Draft(Model):
    """`based_on` is the version of the workshop that was on the page when typing began."""

    based_on: int
    fields: dict[Id, Value]


_FORMS = TypeAdapter(dict[Id, Draft])


class Drafts:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock, self._flushing = threading.Lock(), threading.Lock()
        self._seats: dict[str, dict[str, Draft]] = {}
        self._unwritten: set[str] = set()
        self._unflushed: set[str] = set()
        self._timer: threading.Timer | None = None
        self._erasing = False
        for path in [*folder.glob("*.json"), *folder.glob("*.new")]:
            if re.fullmatch(r"\w+", path.stem):
                self._seats.setdefault(path.stem, {})
                # A draft was never acknowledged, and is no reason to keep a workshop closed.
                with suppress(InputError):
                    self._seats[path.stem] = disk.load(_FORMS, path)

    def of(self, seat: str) -> dict[str, Draft]:
        return self._seats.get(seat, {})

    def put(self, seat: str, form: str, draft: Draft | None) -> None:
        """It reaches the disk at the next `write`, so that a page need not wait to be drawn."""
        with self._lock:
            forms = {name: kept for name, kept in self.of(seat).items() if name != form}
            self._set(seat, {**forms, form: draft} if draft else forms)

    def rewrite(self, change: Callable[[str], str]) -> None:
        def changed(draft: Draft) -> Draft:
            fields = {k: change(v) if isinstance(v, str) else v for k, v in draft.fields.items()}
            return Draft(based_on=draft.based_on, fields=fields)

        with self._lock:
            self._erasing = True
            for seat, forms in list(self._seats.items()):
                self._set(seat, {name: changed(draft) for name, draft in forms.items()})

    def discard(self, seat: str) -> None:
        """The seat's own, and those that the team was filling in for it."""
        with self._lock:
            self._erasing = True
            for holder, forms in list(self._seats.items()):
                self._set(holder, {k: v for k, v in forms.items() if seat not in (holder + k)})

    def _set(self, seat: str, forms: dict[str, Draft]) -> None:
        if forms != self.of(seat):
            self._seats[seat] = forms
            self._unwritten.add(seat)

    def write(self) -> None:
        """After `rewrite` or `discard`, it returns only once the old words have left the disk."""
        with self._lock:
            erasing, self._erasing = self._erasing, False
            # On a full disk a draft lives on in memory, and sending it reports the fault.
            with suppress(OSError):
                for seat in list(self._unwritten):
                    self._save(seat, ".new", flush=False)
                    self._unwritten.remove(seat)
                    self._unflushed.add(seat)
            if self._unflushed and self._timer is None:
                self._timer = threading.Timer(FLUSH_SECONDS, self.flush)
                self._timer.daemon = True
                self._timer.start()
        if erasing:
            self.flush(everyone=True)

    def flush(self, everyone: bool = False) -> None:
        """With `everyone`, no older file is left, even if the disk has no room for a new one."""
        with self._flushing:
            with self._lock:
                seats, self._unflushed = set(self._seats if everyone else self._unflushed), set()
                if self._timer:
                    self._timer.cancel()
                    self._timer = None
            for seat in seats:
                try:
                    self._save(seat, ".json", flush=True)
                    superseded = [".new"]
                except OSError:
                    superseded = [".new", ".json"] if everyone else []
                with self._lock, suppress(OSError):
                    for suffix in superseded:
                        if suffix == ".json" or seat not in self._unflushed:
                            (self._folder / f"{seat}{suffix}").unlink(missing_ok=True)

    def _save(self, seat: str, suffix: str, flush: bool) -> None:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        content = json.dumps(_FORMS.dump_python(self._seats[seat])).encode()
        disk.replace(self._folder / f"{seat}{suffix}", content, flush)
