"""Reading a backup file."""

from typing import Any, NamedTuple

from pydantic import TypeAdapter

from elicitation_core.errors import InputError
from shelf_workshop.workshop.events import Entry, Recovered
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.state.fold import apply
from shelf_workshop.workshop.state.state import State
from shelf_workshop.workshop.storage import disk
from shelf_workshop.workshop.storage.folder import Backup, assemble, replayed
from shelf_workshop.workshop.storage.gaps import by_host

MAX_MEGABYTES = 200
# Roughly the memory that reading takes for each of these characters, and the most allowed in all.
# A colon allows for the report of a fault, since every key may have one.
_BYTES_FOR = {b",": 40, b'"': 25, b":": 400, b"[": 100, b"{": 400}
_MAX_PARSED = 10**9
_BACKUP = TypeAdapter(Backup)


def check_size(content: bytes) -> None:
    """Refuse a backup that is too large. The limit is the same for making and for restoring it."""
    if (
        len(content) > MAX_MEGABYTES * 10**6
        or sum(content.count(sign) * cost for sign, cost in _BYTES_FOR.items()) > _MAX_PARSED
    ):
        raise InputError(
            f"This is too large for a backup, which holds at most {MAX_MEGABYTES} MB and about 20 "
            "million values. Copy the workshop's folder instead."
        )


def is_session(data: Any) -> bool:
    """Return whether parsed JSON is a session.json."""
    return bool(_kind(data) == Session.model_fields["kind"].default)


def _kind(data: Any) -> object:
    return data.get("kind") if isinstance(data, dict) else None


def from_data(data: Any, source: str) -> Backup:
    """Return the backup in parsed JSON, or say why it is not one."""
    if is_session(data):
        raise InputError(
            "This is a session.json, which does not include names or patient-level data. To "
            "restore a workshop, choose its backup file."
        )
    if _kind(data) != Backup.model_fields["kind"].default:
        raise InputError(f"{source} is not a session or a backup from shelf-workshop.")
    return disk.validated(_BACKUP, data, source)


def from_upload(content: bytes) -> Backup:
    """Return the backup in an uploaded file, after checking its size."""
    check_size(content)
    return from_data(disk.parse_json(content, "The file"), "The file")


class Unpacked(NamedTuple):
    entries: list[Entry]
    state: State
    attachments: list[bytes]


def unpack(backup: Backup) -> Unpacked:
    """Return the workshop in a backup, adding an entry to note any attachments that it lacks."""
    entries, files = backup.entries(), backup.sound_attachments()
    state = assemble(replayed(entries), backup.people, backup.datasets)
    if lost := tuple(digest for digest in state.attachments if digest not in files):
        entries.append(by_host(len(entries) + 1, Recovered(files=lost)))
        apply(state, entries[-1])
    return Unpacked(entries, state, [files[digest] for digest in state.attachments])
