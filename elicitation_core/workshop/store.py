"""A data folder: its workshops, and the links that lead to their seats."""

import hashlib
import secrets
import shutil
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout
from itsdangerous import BadSignature, Signer
from pydantic import TypeAdapter

from elicitation_core.errors import InputError
from elicitation_core.workshop.circulation import circulate
from elicitation_core.workshop.events import Created, Entry
from elicitation_core.workshop.live import Workshop, now
from elicitation_core.workshop.protocols import SHELF, Protocol
from elicitation_core.workshop.seats import HOST, Seat
from elicitation_core.workshop.session import Session
from elicitation_core.workshop.storage import disk
from elicitation_core.workshop.storage.folder import LOG, Backup, Folder
from elicitation_core.workshop.texts import line

# Ends the name of a restored workshop's folder, which may stand beside its original.
RESTORED = "-restored"
KEY, URL = ".key", ".url"
_BACKUP, _SESSION = TypeAdapter(Backup), TypeAdapter(Session)


class Holder(NamedTuple):
    """Whoever holds a link. The host's belongs to no workshop."""

    workshop: Workshop | None
    seat: Seat

    @property
    def address(self) -> str:
        """Names the seat. It is no secret, and gives no access."""
        return f"{self.workshop.id}-{self.seat.id}" if self.workshop else self.seat.id


def _signer(path: Path) -> Signer:
    return Signer(disk.read(path / KEY), digest_method=hashlib.sha256)


def _token(signer: Signer, holder: Holder) -> str:
    return signer.sign(f"{holder.address}-{holder.seat.generation}").decode()


def host_link(path: Path) -> str:
    """For the data folder of a server that is running, or has run."""
    if not (path / URL).exists():
        raise InputError(f"No server has used {path}. Start one, or give its --data-dir.")
    return f"{disk.read(path / URL).decode()}/join/{_token(_signer(path), Holder(None, HOST))}"


class Store:
    """Only one store can have a data folder open. `damaged` says why a workshop is not."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.listeners: list[Callable[[str], None]] = []
        self._lock = threading.Lock()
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
        self._signer = _signer(path)
        self.workshops: dict[str, Workshop] = {}
        self.damaged: dict[str, str] = {}
        for log in sorted(path.glob(f"*/{LOG}")):
            try:
                self._open(log.parent)
            except InputError as error:
                self.damaged[log.parent.name] = str(error)

    def serve_at(self, url: str) -> None:
        """Keep the address, for `host_link`."""
        with disk.saving():
            disk.replace(self.path / URL, url.encode())

    def close(self) -> None:
        self._claim.release()

    def _open(self, path: Path) -> Workshop:
        workshop = Workshop(path, self._changed)
        with self._lock:
            self.workshops = {**self.workshops, workshop.id: workshop}
        return workshop

    def _changed(self, workshop: str) -> None:
        for listener in self.listeners:
            listener(workshop)

    def create(self, title: str, fictional: bool = False, protocol: Protocol = SHELF) -> Workshop:
        created = Created(title=line(title, "the title"), protocol=protocol, fictional=fictional)
        entry = Entry(seq=1, command="create", based_on=0, at=now(), by=HOST.id, event=created)
        return self._add(lambda folder: folder.create([entry], {}))

    def restore(self, content: bytes) -> Workshop:
        """Open a backup as a new workshop, with new links."""
        data = disk.parse_json(content, "The file")
        if _kind(data) == Session.model_fields["kind"].default:
            raise InputError(
                "This is a session.json, which leaves out names and patient data. Restoring "
                "needs the backup file."
            )
        backup = _backup(data, "The file")
        state = backup.state()
        files = [backup.attachments[digest] for digest in state.dossier.attachments]
        return self._add(
            lambda folder: folder.create(
                backup.entries(), state.people, state.data.values(), files
            ),
            RESTORED,
        )

    def _add(self, fill: Callable[[Folder], None], suffix: str = "") -> Workshop:
        path = self.path / f"{now():%Y%m%d}{secrets.token_hex(4)}{suffix}"
        with disk.saving():
            fill(Folder(path))
        return self._open(path)

    def delete(self, workshop: Workshop) -> None:
        with self._lock, workshop.lock, disk.saving():
            shutil.rmtree(self.path / workshop.id)
            self.workshops = {k: w for k, w in self.workshops.items() if w is not workshop}
        self._changed(workshop.id)

    def token(self, holder: Holder) -> str:
        """The secret part of a seat's link. It is derived from the key, and stored nowhere."""
        return _token(self._signer, holder)

    def holder(self, token: str) -> Holder | None:
        """Whose link this is, if it works."""
        with suppress(BadSignature):
            address, generation = self._signer.unsign(token).decode().rsplit("-", 1)
            if address == HOST.id:
                return Holder(None, HOST)
            name, seat_id = address.rsplit("-", 1)
            workshop, seat = self.workshops.get(name), Seat(seat_id, int(generation))
            if workshop and workshop.state.role(seat):
                return Holder(workshop, seat)
        return None


def read_session(path: Path) -> Session:
    """The circulated form of a session.json, a backup or a workshop's folder."""
    if path.is_dir():
        return circulate(Folder(path).open()[1])
    data = disk.parse_json(disk.read(path), path.name)
    if _kind(data) == Session.model_fields["kind"].default:
        return disk.validated(_SESSION, data, path.name)
    return circulate(_backup(data, path.name).state())


def _kind(data: Any) -> object:
    return data.get("kind") if isinstance(data, dict) else None


def _backup(data: Any, source: str) -> Backup:
    if _kind(data) != Backup.model_fields["kind"].default:
        raise InputError(f"{source} is not a session or a backup from shelf-workshop.")
    return disk.validated(_BACKUP, data, source)
