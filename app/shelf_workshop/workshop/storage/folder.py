"""The files of one workshop, and the backup that holds them all in one."""

import base64
import hashlib
import re
import shutil
from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Base64Bytes, FailFast, TypeAdapter

from elicitation_core.errors import DamagedError, InputError
from elicitation_core.model import Id, Model, Wording
from elicitation_core.numbers import count
from shelf_workshop.workshop.events import FORMAT, Entry
from shelf_workshop.workshop.meeting.dossier import Attachment
from shelf_workshop.workshop.meeting.seats import TEAM, Person
from shelf_workshop.workshop.questions.datasets import Dataset
from shelf_workshop.workshop.state.fold import replay
from shelf_workshop.workshop.state.state import State
from shelf_workshop.workshop.storage import disk, lines
from shelf_workshop.workshop.storage.log import Log
from shelf_workshop.workshop.storage.mark import HighWaterMark

LOG, PEOPLE, DAMAGED = "log.jsonl", "people.json", "damaged"
DATASETS, ATTACHMENTS, DRAFTS = "datasets", "attachments", "drafts"
# Holds the new files while an erasure is committed but not finished.
ERASING = "erasing"
CONFIDENTIAL = "Confidential: holds patient-level data, and names beside judgements."

_PEOPLE = TypeAdapter(dict[Id, Person])
_DATASET = TypeAdapter(Dataset)
_DIGEST = re.compile("[0-9a-f]{64}")


class Backup(Model):
    """Everything but links, keys and drafts. `log` holds the entries with their checksums.

    `lacks` lists the attachments that were missing or damaged when it was made.
    """

    kind: Literal["shelf-workshop backup"] = "shelf-workshop backup"
    notice: Wording = CONFIDENTIAL
    format: int = FORMAT
    lacks: Annotated[tuple[Attachment, ...], FailFast()] = ()
    log: Annotated[tuple[dict[Id, Any], ...], FailFast()]
    people: dict[Id, Person]
    datasets: Annotated[tuple[Dataset, ...], FailFast()]
    attachments: dict[Id, Base64Bytes] = {}

    def entries(self) -> list[Entry]:
        """Return the log in the current format, after verifying its checksums."""
        log = []
        for seq, sealed in enumerate(self.log, 1):
            if (data := lines.unsealed(sealed, "The backup")) is None:
                raise DamagedError(f"The backup is damaged: entry {seq} fails its checksum.")
            log.append(data)
        return lines.as_entries(log, "The backup's log")

    def sound_attachments(self) -> dict[str, bytes]:
        """Return the attachments whose content matches their digest."""
        held = self.attachments.items()
        return {digest: content for digest, content in held if _digest(content) == digest}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@lru_cache(maxsize=4096)
def _digest_of_file(path: Path, *_version: int) -> str:
    return _digest(path.read_bytes())


def replayed(entries: Sequence[Entry]) -> State:
    """Return the state that stored entries lead to, or raise a `DamagedError`."""
    try:
        state = replay(entries)
        state.title(state.step)
    # A fold checks nothing, so an entry that rests on an absent one can fail in any way.
    except Exception as error:
        raise DamagedError(
            "The log is damaged: its entries are inconsistent with one another."
        ) from error
    return state


def assemble(state: State, people: Mapping[str, Person], datasets: Iterable[Dataset]) -> State:
    """Add the people and datasets to a replayed state, and check that none is missing."""
    seated = {
        seat: person
        for seat, person in people.items()
        if seat in TEAM or (seat in state.experts and not state.experts[seat].erased)
    }
    needed = {data.digest: data for data in datasets if data.digest in state.needed_data}
    state.attach(seated, needed)
    for digest, facts in state.needed_data.items():
        if digest not in state.data:
            raise DamagedError(f"The patient-level data “{facts.name}” are missing or damaged.")
    if any(not expert.erased and who not in people for who, expert in state.experts.items()):
        raise DamagedError("The list of people is damaged: an expert is missing from it.")
    return state


def load_dataset(path: Path, digest: str) -> Dataset | None:
    """Return the dataset with this digest, or None if the file no longer holds it."""
    with suppress(DamagedError):
        if (dataset := disk.load(_DATASET, path)).digest == digest:
            return dataset
    return None


class Folder:
    """One workshop's files."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def open(self) -> tuple[Log, State]:
        """Read the log and the state, without writing anything or checking the attachments."""
        log = Log(self.path / LOG)
        state = replayed(log.entries)
        datasets = (load_dataset(self.dataset_path(d), d) for d in state.needed_data)
        return log, assemble(state, self.people(), filter(None, datasets))

    def origin(self) -> str | None:
        """Return the id that all copies of the workshop share, even if this one is damaged."""
        log = self.path / LOG
        with suppress(InputError):
            for path in (HighWaterMark(log).path, log, disk.spare(log)):
                first = next(lines.intact(disk.remains(path), path.name), None)
                if first and first["seq"] == 1:
                    return str(first.get("command"))
        return None

    def create(
        self,
        entries: Sequence[Entry],
        people: dict[str, Person],
        datasets: Iterable[Dataset] = (),
        attachments: Iterable[bytes] = (),
    ) -> None:
        """Write a new workshop's folder, which appears whole or not at all."""
        staged = Folder(disk.unfinished(self.path))
        try:
            disk.make_folder(staged.path)
            staged.save_people(people)
            for dataset in datasets:
                staged.save_dataset(dataset)
            for content in attachments:
                staged.save_attachment(content)
            Log.write(staged.path / LOG, entries)
            disk.rename(staged.path, self.path)
        finally:
            shutil.rmtree(staged.path, ignore_errors=True)
        disk.sync_folder(self.path.parent)

    def delete(self) -> None:
        """Delete the folder. It is renamed first, so that a crash cannot leave half a workshop."""
        doomed = disk.unfinished(self.path)
        disk.rename(self.path, doomed)
        disk.sync_folder(self.path.parent)
        disk.delete(doomed)

    def tidy(self, entries: Sequence[Entry], state: State) -> None:
        """Delete what a crash or an erasure left behind, and update the mark and the spares."""
        self.keep_only({*state.data, *state.attachments})
        shutil.rmtree(disk.unfinished(self.path / ERASING), ignore_errors=True)
        for leftover in filter(Path.is_file, self.path.rglob(f"*{disk.PARTIAL}")):
            disk.delete(leftover)
        if any(who in state.experts for who in self.people().keys() - state.people.keys()):
            self.save_people(state.people)
        log = self.path / LOG
        HighWaterMark(log).write(entries)
        for path in (log, self.path / PEOPLE, *map(self.dataset_path, state.data)):
            disk.renew_spare(path)

    def backup(self, entries: Sequence[Entry], state: State) -> Backup:
        """Return a backup, which lists any attachments that cannot be read."""
        attachments, lacks = {}, []
        for digest, attachment in state.attachments.items():
            try:
                attachments[digest] = base64.b64encode(self.attachment(digest))
            except InputError:
                lacks.append(attachment)
        lacking = f" It lacks {count(len(lacks), 'attachment')} that could not be read."
        return Backup(
            notice=CONFIDENTIAL + (lacking if lacks else ""),
            lacks=tuple(lacks),
            log=tuple(map(lines.sealed, entries)),
            people=state.people,
            datasets=tuple(state.data.values()),
            attachments=attachments,
        )

    def keep_damaged(self, paths: Iterable[Path]) -> None:
        """Copy these files, as they are, to a new numbered folder."""
        disk.make_folder(kept := self.path / DAMAGED)
        numbers = (int(path.name) for path in kept.iterdir() if path.name.isdecimal())
        disk.make_folder(target := kept / str(max(numbers, default=0) + 1))
        for path in paths:
            if path.exists():
                disk.replace(target / path.name, disk.remains(path))

    def people(self) -> dict[str, Person]:
        """Read the names and declarations, by seat."""
        return disk.load(_PEOPLE, self.path / PEOPLE)

    def save_people(self, people: dict[str, Person]) -> None:
        """Replace the names and declarations, and their spare."""
        disk.replace_with_spare(self.path / PEOPLE, _PEOPLE.dump_json(people, indent=1))

    def dataset_path(self, digest: str) -> Path:
        """Return the path of the dataset with this digest."""
        return self.path / DATASETS / f"{digest}.json"

    def save_dataset(self, dataset: Dataset) -> None:
        """Write a dataset and its spare, named by its digest."""
        disk.make_folder(self.path / DATASETS)
        disk.replace_with_spare(self.dataset_path(dataset.digest), _DATASET.dump_json(dataset))

    def attachment_path(self, digest: str) -> Path:
        """Return the path of the attachment with this digest."""
        return self.path / ATTACHMENTS / digest

    def save_attachment(self, content: bytes) -> None:
        """Write an attachment, named by its digest."""
        disk.make_folder(self.path / ATTACHMENTS)
        disk.replace(self.attachment_path(_digest(content)), content)

    def attachment(self, digest: str) -> bytes:
        """Return an attachment's content, after checking it against its digest."""
        content = disk.remains(self.attachment_path(digest))
        if _digest(content) != digest:
            raise DamagedError(
                "An attached file is missing or damaged. The host's page shows which one, and "
                "offers to recover the workshop."
            )
        return content

    def lost_attachments(self, attachments: Mapping[str, Attachment]) -> dict[str, Attachment]:
        """Return the attachments that are missing or damaged. Unchanged files are hashed once."""
        lost = dict(attachments)
        for digest in attachments:
            with suppress(OSError):
                stat = (path := self.attachment_path(digest)).stat()
                if _digest_of_file(path, stat.st_ino, stat.st_mtime_ns, stat.st_size) == digest:
                    del lost[digest]
        return lost

    def keep_only(self, digests: Container[str]) -> None:
        """Delete the datasets and attachments that are no longer in use."""
        for path in [*self.path.glob("datasets/*"), *self.path.glob("attachments/*")]:
            named = _DIGEST.match(path.name)
            if named and named[0] not in digests and path.is_file():
                disk.delete(path)
