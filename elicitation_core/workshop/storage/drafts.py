"""Half-typed forms. They are private to a seat, and stay out of the log and every export."""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter

from elicitation_core.errors import InputError
from elicitation_core.model import Model
from elicitation_core.workshop.storage import disk

Value = str | bool | int | None


class Draft(Model):
    """`based_on` is the version of the workshop that was on the page when typing began."""

    based_on: int
    fields: dict[str, Value]


_FORMS = TypeAdapter(dict[str, Draft])


class Drafts:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._seats: dict[str, dict[str, Draft]] = {}
        self._unwritten: set[str] = set()
        for path in folder.glob("*.json"):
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
            for seat, forms in list(self._seats.items()):
                self._set(seat, {name: changed(draft) for name, draft in forms.items()})

    def discard(self, seat: str) -> None:
        """The seat's own, and those that the team was filling in for it."""
        with self._lock:
            for holder, forms in list(self._seats.items()):
                self._set(holder, {k: v for k, v in forms.items() if seat not in (holder + k)})

    def _set(self, seat: str, forms: dict[str, Draft]) -> None:
        if forms != self.of(seat):
            self._seats[seat] = forms
            self._unwritten.add(seat)

    def write(self) -> None:
        # On a full disk a draft lives on in memory, and sending it reports the fault.
        with self._lock, suppress(OSError):
            for seat in list(self._unwritten):
                self._folder.mkdir(mode=0o700, exist_ok=True)
                content = json.dumps(_FORMS.dump_python(self._seats[seat])).encode()
                disk.replace(self._folder / f"{seat}.json", content, flush=False)
                self._unwritten.remove(seat)
