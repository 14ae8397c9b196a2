"""A data folder: its workshops, and the links that lead to their seats."""

import codecs
import hashlib
import re
import secrets
import shutil
import threading
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout
from itsdangerous import BadSignature, Signer
from pydantic import TypeAdapter

from elicitation_core.errors import DamagedError, InputError
from elicitation_core.numbers import listed
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.events import Created, Event, Recovered
from shelf_workshop.workshop.meeting.dossier import Attachment
from shelf_workshop.workshop.meeting.protocols import SHELF, Protocol
from shelf_workshop.workshop.meeting.seats import HOST, Seat
from shelf_workshop.workshop.privacy.addenda import with_addendum
from shelf_workshop.workshop.privacy.circulation import circulate
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.privacy.template import Template
from shelf_workshop.workshop.service.erasing import missed_erasures, repeat_erasures
from shelf_workshop.workshop.service.live import Copies, Workshop, now
from shelf_workshop.workshop.state.state import State
from shelf_workshop.workshop.storage import backups, disk, erasing, migration
from shelf_workshop.workshop.storage.folder import LOG, Folder
from shelf_workshop.workshop.storage.gaps import by_host
from shelf_workshop.workshop.storage.recovery import (
    Damage,
    Recovery,
    RecoverySources,
    attachment_faults,
    diagnose,
)
from shelf_workshop.workshop.texts import line

# Ends the name of a restored workshop's folder, which may stand beside its original.
RESTORED = "-restored"
KEY, URL = ".key", ".url"
_FOLDER_NAME = re.compile(rf"\d{{8}}[0-9a-f]{{8}}({RESTORED})?")
_SESSION = TypeAdapter(Session)


class SeatHolder(NamedTuple):
    """Whoever holds a link. The host's belongs to no workshop."""

    workshop: Workshop | None
    seat: Seat

    @property
    def address(self) -> str:
        """The seat's public identifier, which gives no access."""
        return f"{self.workshop.id}-{self.seat.id}" if self.workshop else self.seat.id


def _signer(path: Path) -> Signer:
    key = disk.read(path / KEY).removeprefix(codecs.BOM_UTF8).strip()
    if not re.fullmatch(rb"[!-~]{64,}", key):
        raise InputError(
            f"{path / KEY} is empty or damaged, and no link works without it. Restore it from a "
            "copy of the folder. Otherwise, delete it and start the app again: everyone will then "
            "need a new link."
        )
    return Signer(key, digest_method=hashlib.sha256)


def _token(signer: Signer, holder: SeatHolder) -> str:
    return signer.sign(f"{holder.address}-{holder.seat.generation}").decode()


def host_link(path: Path) -> str:
    """Return the host's link for a data folder that a server is using, or has used."""
    if not (path / URL).exists():
        raise InputError(
            f"The app has never been run with {path}. Start it first, or give the --data-dir that "
            "it uses."
        )
    return f"{disk.read(path / URL).decode()}/join/{_token(_signer(path), SeatHolder(None, HOST))}"


class Store:
    """The workshops in a data folder. Only one store can have the folder open at a time."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.listeners: list[Callable[[str], None]] = []
        self._lock = threading.RLock()
        self._claim = FileLock(path / ".lock", mode=0o600, thread_local=False)
        key = path / KEY
        try:
            disk.make_folder(path)
            self._claim.acquire(blocking=False)
            if not key.exists():
                disk.replace(key, secrets.token_hex(32).encode())
        except Timeout:
            raise InputError(
                f"Another server is using {path}. Stop it first, or choose another --data-dir."
            ) from None
        except OSError as error:
            raise InputError(f"{path} cannot be used for data: {error.strerror}.") from None
        try:
            self._signer = _signer(path)
        except InputError:
            self._claim.release()
            raise
        self.workshops: dict[str, Workshop] = {}
        self._closed: dict[str, InputError] = {}
        self._diagnoses: dict[object, Damage] = {}
        self.copies = RestoredCopies(self)
        # An unfinished erasure comes first, since the workshop's other copies must repeat it.
        for found in filter(_is_workshop, path.iterdir()):
            with suppress(OSError):
                erasing.finish(Folder(found))
        for found in sorted(path.iterdir()):
            if _is_workshop(found):
                with suppress(InputError):
                    self._open(found)
            elif _FOLDER_NAME.fullmatch(found.name.removesuffix(disk.PARTIAL)):
                shutil.rmtree(found, ignore_errors=True)

    def serve_at(self, url: str) -> None:
        """Save the server's public address, for `host_link`."""
        with disk.saving():
            disk.replace(self.path / URL, url.encode())

    def close(self) -> None:
        """Flush the drafts and release the data folder."""
        for workshop in self.workshops.values():
            workshop.drafts.flush()
        self._claim.release()

    def _open(self, path: Path) -> Workshop:
        with self._lock:
            self._diagnoses.clear()
            try:
                workshop = Workshop(path, self._changed, self.copies)
            except InputError as error:
                self._closed[path.name] = error
                raise
            workshop.tidy()
            self._closed.pop(path.name, None)
            self.workshops = {**self.workshops, workshop.id: workshop}
            # If this fails, the host's page says so.
            with suppress(InputError):
                repeat_erasures(workshop)
        return workshop

    @property
    def damaged(self) -> dict[str, Damage]:
        """The damage to each damaged workshop, by folder name.

        A workshop that lacks only attachments stays open meanwhile.
        """
        with self._lock:
            found = {name: self._diagnosis(name) for name in self._closed}
        for name, workshop in self.workshops.items():
            if lost := self._lost_attachments(workshop):
                found[name] = Damage(workshop.state.details.title, attachment_faults(lost))
        return found

    def _diagnosis(self, name: str) -> Damage:
        """Return what is wrong with a closed workshop. It is slow to find, so it is cached."""
        supplies = self._supplies()
        key = name, frozenset(supplies.datasets)
        if key not in self._diagnoses:
            self._diagnoses[key] = diagnose(Folder(self.path / name), supplies, self._closed[name])
        return self._diagnoses[key]

    def _lost_attachments(self, workshop: Workshop) -> dict[str, Attachment]:
        with workshop.lock:
            attachments = workshop.state.attachments
        return Folder(self.path / workshop.id).lost_attachments(attachments)

    def _supplies(self, content: bytes | None = None) -> RecoverySources:
        supplies = RecoverySources()
        for workshop in self.workshops.values():
            supplies.datasets |= workshop.state.data
        if content is not None:
            backup = backups.from_upload(content)
            supplies.datasets |= {dataset.digest: dataset for dataset in backup.datasets}
            supplies.attachments = backup.sound_attachments()
            supplies.names = {seat: person.name for seat, person in backup.people.items()}
        return supplies

    def damage_left(self, name: str, backup: bytes) -> Damage:
        """Return the damage that a workshop would still have with the help of this backup."""
        supplies = self._supplies(backup)
        if workshop := self.workshops.get(name):
            faults = attachment_faults(self._lost_attachments(workshop), supplies.attachments)
            return Damage(workshop.state.details.title, faults)
        return diagnose(Folder(self.path / name), supplies, self._closed[name])

    def recover(self, name: str, backup: bytes | None = None) -> Workshop:
        """Open a damaged workshop with all that can be read, and what a backup can supply."""
        folder, supplies = Folder(self.path / name), self._supplies(backup)
        with self._lock, disk.saving():
            if workshop := self.workshops.get(name):
                self._recover_attachments(workshop, folder, supplies)
                return workshop
            if name not in self._closed:
                raise InputError("That workshop has been deleted.")
            # Its files may have been put back by hand.
            with suppress(DamagedError):
                return self._open(folder.path)
            Recovery(folder, supplies).carry_out()
            return self._open(folder.path)

    def _recover_attachments(
        self, workshop: Workshop, folder: Folder, supplies: RecoverySources
    ) -> None:
        with workshop.lock:
            if not (lost := self._lost_attachments(workshop)):
                return
            folder.keep_damaged(map(folder.attachment_path, lost))
            for digest in lost.keys() & supplies.attachments.keys():
                folder.save_attachment(supplies.attachments[digest])
            noted = Recovered(files=tuple(d for d in lost if d not in supplies.attachments))
            # The record need not say that a house style was put back.
            if noted.files or lost.keys() & workshop.state.dossier.attachments.keys():
                workshop.send(HOST, Command(("host",), lambda _: noted, whole_workshop=True))
            folder.keep_only({*workshop.state.data, *workshop.state.attachments})

    def _changed(self, workshop: str) -> None:
        for listener in self.listeners:
            listener(workshop)

    def create(self, title: str, fictional: bool = False, protocol: Protocol = SHELF) -> Workshop:
        """Create an empty workshop that follows this protocol."""
        created = Created(title=line(title, "the title"), protocol=protocol, fictional=fictional)
        return self._begin([created])

    def copy(self, title: str, template: Template, kept: Collection[str]) -> Workshop:
        """Create a workshop from the pieces of a template that are named in `kept`."""
        return self._begin(template.events(line(title, "the title"), kept))

    def _begin(self, events: Sequence[Event]) -> Workshop:
        entries = [by_host(seq, event, now()) for seq, event in enumerate(events, 1)]
        return self._add(lambda folder: folder.create(entries, {}))

    def restore(self, content: bytes) -> Workshop:
        """Open a backup as a new workshop, with new links, and repeat any erasures made since."""
        entries, state, files = backups.unpack(backups.from_upload(content))
        return self._add(
            lambda folder: folder.create(entries, state.people, state.data.values(), files),
            RESTORED,
        )

    def _add(self, fill: Callable[[Folder], None], suffix: str = "") -> Workshop:
        path = self.path / f"{now():%Y%m%d}{secrets.token_hex(4)}{suffix}"
        try:
            with disk.saving():
                fill(Folder(path))
            return self._open(path)
        except InputError:
            self._closed.pop(path.name, None)
            shutil.rmtree(path, ignore_errors=True)
            raise

    def delete(self, workshop: Workshop) -> None:
        """Delete an open workshop and its folder, for good."""
        with self._lock, workshop.lock:
            workshop.drafts.flush()
            self._remove(workshop.id)

    def delete_unopened(self, name: str) -> None:
        """Delete a workshop that is too damaged to open."""
        with self._lock:
            if name in self._closed:
                self._remove(name)

    def _remove(self, name: str) -> None:
        try:
            with disk.saving():
                Folder(self.path / name).delete()
        finally:
            if not (self.path / name).exists():
                self.workshops = {k: w for k, w in self.workshops.items() if k != name}
                self._closed.pop(name, None)
                self._diagnoses.clear()
                self._changed(name)

    def token(self, holder: SeatHolder) -> str:
        """Return the secret part of a seat's link. It is derived from the key, never stored."""
        return _token(self._signer, holder)

    def holder(self, token: str) -> SeatHolder | None:
        """Return the holder of a link's token, or None if the link does not work."""
        with suppress(BadSignature):
            address, generation = self._signer.unsign(token).decode().rsplit("-", 1)
            if address == HOST.id:
                return SeatHolder(None, HOST)
            name, seat_id = address.rsplit("-", 1)
            workshop, seat = self.workshops.get(name), Seat(seat_id, int(generation))
            if workshop and workshop.state.role(seat):
                return SeatHolder(workshop, seat)
        return None


class RestoredCopies(Copies):
    """Finds the copies of a workshop in a data folder, and keeps their erasures in step."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def folders(self, workshop: Workshop) -> list[str]:
        """Return the names of the other copies' folders, including any that are damaged."""
        others = (path for path in sorted(self._store.path.iterdir()) if path != workshop.path)
        candidates = filter(_is_workshop, others)
        return [path.name for path in candidates if Folder(path).origin() == workshop.origin]

    def repeat_erasures(self, workshop: Workshop) -> None:
        """Repeat the erasures in each open copy. A damaged one does so when it is recovered."""
        failed = []
        for copy in self._open_copies(workshop):
            try:
                self.catch_up(copy)
            except InputError:
                failed.append(copy.id)
        if failed:
            raise InputError(
                "The erasure was made in this workshop, but failed in the copy in folder "
                f"{listed(failed)}. The host can try again, or delete that copy, on the host's "
                "page."
            )

    def catch_up(self, workshop: Workshop) -> None:
        """Repeat in one workshop the erasures made in its other copies."""
        with workshop.lock:
            # It may have been deleted meanwhile.
            if workshop.path.exists():
                repeat_erasures(workshop)

    def is_behind(self, workshop: Workshop) -> bool:
        """Return whether an erasure from another copy has yet to be repeated in this one."""
        return bool(missed_erasures(workshop))

    def erased_elsewhere(self, workshop: Workshop) -> list[str]:
        """Return the names of this workshop's experts who have been erased from another copy."""
        erased = set[str]()
        for copy in self._open_copies(workshop):
            with copy.lock:
                erased.update(who for who, expert in copy.state.experts.items() if expert.erased)
        return [person.name for seat, person in workshop.state.people.items() if seat in erased]

    def _open_copies(self, workshop: Workshop) -> list[Workshop]:
        others = (other for other in self._store.workshops.values() if other is not workshop)
        return [other for other in others if other.origin == workshop.origin]


class SavedWorkshop(NamedTuple):
    """A whole workshop, read from its folder or a backup. `attachment` gives a file by digest."""

    state: State
    attachment: Callable[[str], bytes]


def read_saved(path: Path) -> SavedWorkshop | Session:
    """Read a workshop's folder, a backup or a session.json, and change nothing."""
    if path.is_dir():
        return SavedWorkshop(_sound_state(Folder(path)), Folder(path).attachment)
    data = disk.parse_json(disk.read(path), path.name)
    if backups.is_session(data):
        return disk.validated(_SESSION, migration.upgraded_session(data), path.name)
    _, state, files = backups.unpack(backups.from_data(data, path.name))
    return SavedWorkshop(state, dict(zip(state.attachments, files, strict=True)).__getitem__)


def session_in(saved: SavedWorkshop | Session, addendum: int | None = None) -> Session:
    """Return the circulated session, with the `addendum` of that number if one is given."""
    if isinstance(saved, SavedWorkshop):
        return _circulated(saved.state, addendum)
    if addendum not in (None, saved.addendum and saved.addendum.number):
        raise InputError(
            f"That file has no addendum {addendum}. Give that cut's addendum.json, a backup or "
            "the workshop's folder."
        )
    return saved


def read_session(path: Path, addendum: int | None = None) -> Session:
    """Return the circulated session from a workshop's folder, a backup or a session.json."""
    return session_in(read_saved(path), addendum)


def _circulated(state: State, addendum: int | None) -> Session:
    if addendum is None:
        return circulate(state)
    for cut in state.later_cuts.values():
        if cut.number == addendum:
            return with_addendum(state, cut.id)
    raise InputError(f"This workshop has no later cut {addendum}.")


def _sound_state(folder: Folder) -> State:
    if not _is_workshop(folder.path):
        raise InputError(f"{folder.path} is not a workshop's folder: it has no {LOG}.")
    while True:
        _wait_for_erasure(folder)
        before = disk.remains(folder.path / LOG)
        try:
            state = folder.open()[1]
            faults = attachment_faults(folder.lost_attachments(state.attachments))
        except DamagedError as error:
            faults = diagnose(folder, RecoverySources(), error).faults
        if not faults:
            return state
        # A server that moved on meanwhile may only have removed what was being read.
        if disk.remains(folder.path / LOG) == before and not erasing.is_unfinished(folder):
            advice = "Start the app, and recover it on the host's page."
            raise DamagedError("\n".join(["This workshop is damaged.", *faults, advice]))


def _wait_for_erasure(folder: Folder) -> None:
    """Give a running server five seconds to finish an erasure, or refuse to read the folder."""
    for _ in range(100):
        if not erasing.is_unfinished(folder):
            return
        time.sleep(0.05)
    raise InputError("An erasure in this workshop was interrupted. Start the app to finish it.")


def _is_workshop(path: Path) -> bool:
    """Return whether this is a folder with a log, or one that the app named and that lost it."""
    if path.name.endswith(disk.PARTIAL):
        return False
    # Unlike `exists`, `glob` passes over a folder that may not be read, such as lost+found.
    return path.is_dir() and bool(_FOLDER_NAME.fullmatch(path.name) or any(path.glob(LOG)))
