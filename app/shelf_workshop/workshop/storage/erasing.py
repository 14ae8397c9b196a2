"""Carries out an erasure on disk, so that a crash leaves it either not begun or sure to finish.

The new files are first written to a folder of their own. Renaming that folder commits the erasure.
Its files are then moved into place, in steps that can be repeated after a crash and that need no
room on the disk.
"""

import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter

from elicitation_core.errors import DamagedError
from shelf_workshop.workshop.events import Entry
from shelf_workshop.workshop.meeting.seats import Person
from shelf_workshop.workshop.privacy.erased import PastErasure
from shelf_workshop.workshop.questions.datasets import Dataset
from shelf_workshop.workshop.storage import disk, drafts, lines
from shelf_workshop.workshop.storage.folder import (
    DAMAGED,
    DATASETS,
    DRAFTS,
    ERASING,
    LOG,
    PEOPLE,
    Folder,
)
from shelf_workshop.workshop.storage.mark import HighWaterMark
from shelf_workshop.workshop.words import digest

# In the data folder, so that every copy of a workshop shares it and no backup has it.
ERASED = ".erased"
_PAST = TypeAdapter(PastErasure)


def is_unfinished(folder: Folder) -> bool:
    """Return whether an erasure has been committed, and has files still to be moved into place."""
    return (folder.path / ERASING).exists()


def commit(
    folder: Folder,
    entries: Sequence[Entry],
    people: dict[str, Person],
    new_datasets: Iterable[Dataset],
    seats: drafts.BySeat,
    past: PastErasure | None,
) -> None:
    """Save the workshop's files as they will be after an erasure, for `finish` to put in place."""
    staged = Folder(disk.unfinished(folder.path / ERASING))
    shutil.rmtree(staged.path, ignore_errors=True)
    try:
        disk.make_folder(staged.path)
        disk.replace(staged.path / LOG, lines.encoded(entries))
        staged.save_people(people)
        for dataset in new_datasets:
            staged.save_dataset(dataset)
        drafts.save_all(staged.path / DRAFTS, seats)
        if past:
            name = f"{digest(entries[0].command)}-{len(entries):09d}-{digest(past.command)}.json"
            disk.make_folder(staged.path / ERASED)
            disk.replace(staged.path / ERASED / name, _PAST.dump_json(past))
        disk.rename(staged.path, folder.path / ERASING)
    finally:
        shutil.rmtree(staged.path, ignore_errors=True)


def finish(folder: Folder) -> None:
    """Put a committed erasure's files in place, and delete the older copies of them.

    `Folder.tidy` then deletes the unused datasets and attachments, and makes new spares.
    """
    if not is_unfinished(folder):
        return
    path, staged = folder.path, folder.path / ERASING
    disk.sync_folder(path)
    # Words cannot be taken out of files that cannot be read, so those go whole.
    _remove_folder(path / DAMAGED)
    for copy in (disk.spare(path / LOG), disk.spare(path / PEOPLE), HighWaterMark(path / LOG).path):
        disk.delete(copy)
    if (staged / DRAFTS).exists():
        _remove_folder(path / DRAFTS)
        disk.rename(staged / DRAFTS, path / DRAFTS)
    _move_files((staged / DATASETS).glob("*"), path / DATASETS)
    _move_files((staged / ERASED).glob("*"), path.parent / ERASED)
    _move_files([staged / LOG, staged / PEOPLE], path)
    _remove_folder(staged)


def _remove_folder(path: Path) -> None:
    if path.exists():
        disk.delete(path)
        disk.sync_folder(path.parent)


def _move_files(files: Iterable[Path], target: Path) -> None:
    for file in [file for file in files if file.exists()]:
        disk.make_folder(target)
        disk.rename(file, target / file.name)
        disk.sync_folder(target)


def past_erasures(folder: Folder, origin: str) -> list[PastErasure]:
    """Return the erasures made in any copy of a workshop in this data folder, earliest first.

    `origin` is the command of the log's first entry, which every copy shares.
    """
    found = []
    for path in sorted((folder.path.parent / ERASED).glob(f"{digest(origin)}-*.json")):
        # The workshop itself is sound without it.
        with suppress(DamagedError):
            found.append(disk.load(_PAST, path))
    return found
