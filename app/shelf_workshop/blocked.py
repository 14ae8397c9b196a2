"""Which experts' networks block websockets, so that the team hears of it before the meeting.

It is no fact about the elicitation, so it is kept beside the log and is in no backup or export.
"""

import threading
from contextlib import suppress
from datetime import date
from pathlib import Path

from pydantic import TypeAdapter

from elicitation_core import InputError
from shelf_workshop.workshop.service.live import now
from shelf_workshop.workshop.service.store import Store
from shelf_workshop.workshop.storage import disk

_DAYS = TypeAdapter(dict[str, date])


class BlockedExperts:
    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, threading.RLock()
        self._days: dict[str, dict[str, date]] = {}
        store.listeners.append(self._forget_erased)

    def of(self, workshop: str) -> dict[str, date]:
        """Return the day on which each was last blocked, for those who have not connected since."""
        if workshop not in self._days:
            days: dict[str, date] = {}
            # Losing this file is no reason to keep a workshop closed.
            with suppress(InputError):
                days = disk.load(_DAYS, self._path(workshop))
            self._days.setdefault(workshop, days)
        return self._days[workshop]

    def add(self, workshop: str, expert: str) -> None:
        with self._lock:
            self._keep(workshop, {**self.of(workshop), expert: now().date()})

    def remove(self, workshop: str, *seats: str) -> None:
        with self._lock:
            days = self.of(workshop).items()
            self._keep(workshop, {seat: day for seat, day in days if seat not in seats})

    def _forget_erased(self, name: str) -> None:
        workshop = self._store.workshops.get(name)
        people = workshop.state.people if workshop else {}
        if erased := self.of(name).keys() - people.keys():
            self.remove(name, *erased)

    def _keep(self, workshop: str, days: dict[str, date]) -> None:
        if days != self.of(workshop):
            self._days[workshop] = days
            # On a full disk it lives on in memory.
            with suppress(OSError):
                disk.replace(self._path(workshop), _DAYS.dump_json(days), flush=False)

    def _path(self, workshop: str) -> Path:
        return self._store.path / workshop / "blocked.json"
