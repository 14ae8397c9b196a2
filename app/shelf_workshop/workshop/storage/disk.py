"""Writing and reading files so that a crash leaves the old content or the new, never a mixture."""

import json
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from elicitation_core.errors import DamagedError, InputError, NotSavedError
from shelf_workshop.workshop.events import FORMAT

T = TypeVar("T")
# Ends the name of a file or folder that is being made or deleted.
PARTIAL = ".partial"
# The seconds to wait before each further attempt: about one second in all.
_WAITS = (0.01, 0.02, 0.05, 0.1, 0.3, 0.5)


def private(path: str, flags: int) -> int:
    """Open a file, creating it so that only its owner can read it. It is an opener for `open`."""
    return os.open(path, flags, 0o600)


def make_folder(path: Path) -> None:
    """Create a folder that only its owner can read, unless it exists."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    sync_folder(path.parent)


def sync_folder(path: Path) -> None:
    """Flush a folder's list of files to disk, so that a rename in it outlasts a power cut."""
    # Windows cannot open a folder, and needs no such step.
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def unfinished(path: Path) -> Path:
    """Return the name that a file or folder has while it is being made or deleted."""
    return path.with_name(path.name + PARTIAL)


def _retried(attempt: Callable[[], T]) -> T:
    """Read, rename or delete a file, and try again for a second if that is refused.

    Windows refuses while another program is using it, such as a virus scanner, or the server and
    the `report` command at once.
    """
    for wait in _WAITS:
        try:
            return attempt()
        except PermissionError:
            time.sleep(wait)
    return attempt()


def rename(source: Path, target: Path) -> None:
    """Rename a file or folder, replacing any file at `target`. Every rename goes through here."""
    _retried(lambda: source.replace(target))


def delete(path: Path) -> None:
    """Delete a file, or a folder with all that it holds, if it exists."""
    _retried(lambda: shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True))


def replace(path: Path, content: bytes, flush: bool = True) -> None:
    """Write a file whole, in place of any that is there.

    Unless it is flushed, the new content outlasts a crash of the app but not a power cut.
    """
    partial = unfinished(path)
    try:
        with open(partial, "wb", opener=private) as file:
            file.write(content)
            if flush:
                file.flush()
                os.fsync(file.fileno())
        rename(partial, path)
    except OSError:
        delete(partial)
        raise
    if flush:
        sync_folder(path.parent)


def spare(path: Path) -> Path:
    """Return the path of a file's second copy, which only a recovery reads."""
    return path.with_suffix(".spare")


def replace_with_spare(path: Path, content: bytes) -> None:
    """Write a file whole, and then its second copy."""
    replace(path, content)
    renew_spare(path)


def renew_spare(path: Path) -> None:
    """Update the second copy of a sound file, or delete the copy if it cannot be written."""
    try:
        if (content := _retried(path.read_bytes)) != remains(spare(path)):
            replace(spare(path), content, flush=False)
    except OSError:
        # The old one may hold erased words.
        delete(spare(path))


@contextmanager
def saving() -> Iterator[None]:
    """Report a failure to write as a `NotSavedError`, in words for whoever pressed the button."""
    try:
        yield
    except OSError as error:
        raise NotSavedError(
            f"Not saved: the server could not write to its disk ({error.strerror}). What you "
            "typed is still here. Tell the facilitator, then try again."
        ) from error


def parse_json(content: bytes, source: str) -> Any:
    """Parse stored JSON, refusing any that is damaged or from a newer release."""
    try:
        data = json.loads(content)
    except (ValueError, RecursionError):
        raise DamagedError(f"{source} is damaged: it is not valid JSON.") from None
    refuse_newer(data, source)
    return data


def refuse_newer(data: Any, source: str) -> None:
    """Raise an error if the data are in a newer format than this release reads."""
    version = data.get("format") if isinstance(data, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            f"{source} was written by a newer release (format {version}; this one reads up to "
            f"{FORMAT}). Upgrade shelf-workshop to open it."
        )


def validated(adapter: TypeAdapter[T], data: Any, source: str) -> T:
    """Return the data as the adapter's type, or raise a `DamagedError` that names a fault."""
    try:
        return adapter.validate_python(data)
    except ValidationError as error:
        # Listing millions of faults would take gigabytes.
        if error.error_count() > 10_000:
            raise DamagedError(f"{source} is damaged in many places.") from None
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the top level"
        raise DamagedError(f"{source} is damaged at {where}: {first['msg']}.") from None


def load(adapter: TypeAdapter[T], path: Path) -> T:
    """Read a JSON file as the adapter's type."""
    return validated(adapter, parse_json(read(path), path.name), path.name)


def read(path: Path) -> bytes:
    """Return a file's content, or raise an error that says why it cannot be read."""
    try:
        return _retried(path.read_bytes)
    except OSError as error:
        # A file that is only locked, or another user's, needs no recovery.
        kind = InputError if isinstance(error, PermissionError) else DamagedError
        raise kind(f"{path.name} cannot be read: {error.strerror}.") from None


def remains(path: Path) -> bytes:
    """Return a file's content, or no bytes if the file is gone."""
    try:
        return read(path)
    except DamagedError:
        return b""
