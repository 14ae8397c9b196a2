"""The files of one workshop, and the backup that holds them all in one."""

import base64
import hashlib
import shutil
from collections.abc import Container, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import Base64Bytes, TypeAdapter

from elicitation_core.errors import InputError
from elicitation_core.model import Model
from elicitation_core.workshop.datasets import Dataset
from elicitation_core.workshop.events import FORMAT, Entry
from elicitation_core.workshop.fold import replay
from elicitation_core.workshop.seats import Person
from elicitation_core.workshop.state import State
from elicitation_core.workshop.storage import disk
from elicitation_core.workshop.storage.log import Log, sealed, unsealed

LOG, DAMAGED = "log.jsonl", "damaged"
CONFIDENTIAL = "Confidential: holds patient-level data, and names beside judgements."

_PEOPLE = TypeAdapter(dict[str, Person])
_DATASET = TypeAdapter(Dataset)


class Backup(Model):
    """Everything but links, keys and drafts. `log` holds the entries with their checksums."""

    kind: Literal["shelf-workshop backup"] = "shelf-workshop backup"
    notice: str = CONFIDENTIAL
    format: int = FORMAT
    log: tuple[dict[str, Any], ...]
    people: dict[str, Person]
    datasets: tuple[Dataset, ...]
    attachments: dict[str, Base64Bytes] = {}

    def entries(self) -> list[Entry]:
        return [unsealed(data, i, f"Entry {i} of the backup") for i, data in enumerate(self.log, 1)]

    def state(self) -> State:
        if not self.log:
            raise InputError("The backup is damaged: its log is empty.")
        state = assemble(self.entries(), self.people, self.datasets)
        for digest, attachment in state.dossier.attachments.items():
            if hashlib.sha256(self.attachments.get(digest, b"")).hexdigest() != digest:
                raise InputError(f"The attachment “{attachment.name}” is missing or damaged.")
        return state


def assemble(
    entries: Sequence[Entry], people: Mapping[str, Person], datasets: Iterable[Dataset]
) -> State:
    """Replay a log, and join to it what is stored beside it."""
    state = replay(entries)
    state.people = {
        seat: person
        for seat, person in people.items()
        if seat in ("facilitator", "recorder")
        or (seat in state.experts and not state.experts[seat].erased)
    }
    state.data = {data.digest: data for data in datasets if data.digest in state.needed_data}
    for digest, facts in state.needed_data.items():
        if digest not in state.data:
            raise InputError(f"The patient-level data “{facts.name}” are missing or damaged.")
    if any(not expert.erased and who not in people for who, expert in state.experts.items()):
        raise InputError("The list of people is damaged: an expert is missing from it.")
    return state


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def open(self) -> tuple[Log, State]:
        log = Log(self.path / LOG)
        people = disk.load(_PEOPLE, self.path / "people.json")
        datasets = (disk.load(_DATASET, path) for path in self._dataset_files())
        return log, assemble(log.entries, people, datasets)

    def create(
        self,
        entries: Sequence[Entry],
        people: dict[str, Person],
        datasets: Iterable[Dataset] = (),
        attachments: Iterable[bytes] = (),
    ) -> None:
        """The log comes last, since a folder is a workshop only once it has one."""
        disk.make_folder(self.path)
        self.save_people(people)
        for dataset in datasets:
            self.save_dataset(dataset)
        for content in attachments:
            self.save_attachment(content)
        Log.write(self.path / LOG, entries)

    def backup(self, entries: Sequence[Entry], state: State) -> Backup:
        return Backup(
            log=tuple(map(sealed, entries)),
            people=state.people,
            datasets=tuple(state.data.values()),
            attachments={
                digest: base64.b64encode(self.attachment(digest))
                for digest in state.dossier.attachments
            },
        )

    @property
    def keeps_damaged(self) -> bool:
        """Whether the originals from before a recovery are here."""
        return (self.path / DAMAGED).exists()

    def discard_damaged(self) -> None:
        """Words cannot be taken out of files that cannot be read, so those go whole."""
        if self.keeps_damaged:
            shutil.rmtree(self.path / DAMAGED)

    def save_people(self, people: dict[str, Person]) -> None:
        disk.replace(self.path / "people.json", _PEOPLE.dump_json(people, indent=1))

    def save_dataset(self, dataset: Dataset) -> None:
        disk.make_folder(self.path / "datasets")
        disk.replace(self.path / "datasets" / f"{dataset.digest}.json", _DATASET.dump_json(dataset))

    def save_attachment(self, content: bytes) -> None:
        disk.make_folder(self.path / "attachments")
        disk.replace(self.path / "attachments" / hashlib.sha256(content).hexdigest(), content)

    def attachment(self, digest: str) -> bytes:
        return disk.read(self.path / "attachments" / digest)

    def keep_only(self, digests: Container[str]) -> None:
        """Delete the datasets and attachments that are no longer in use."""
        for path in [*self._dataset_files(), *self.path.glob("attachments/*")]:
            if path.stem not in digests:
                path.unlink()

    def _dataset_files(self) -> list[Path]:
        return list((self.path / "datasets").glob("*.json"))
