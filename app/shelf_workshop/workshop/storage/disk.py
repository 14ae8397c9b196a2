"""Writing and reading files so that a crash leaves the old content or the new, never a mixture."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from elicitation_core.errors import DamagedError, InputError, NotSavedError
from shelf_workshop.workshop.events import FORMAT

T = TypeVar("T")
# Ends the name of a file or folder that is being made or deleted.
PARTIAL = ".partial"


def private(path: str, flags: int) -> int:
    """An opener for files that only their owner can read."""
    return os.open(path, flags, 0o600)


def make_folder(path: Path) -> None:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    sync_folder(path.parent)


def sync_folder(path: Path) -> None:
    # Windows cannot open a folder, and needs no such step.
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def unfinished(path: Path) -> Path:
    return path.with_name(path.name + PARTIAL)


def replace(path: Path, content: bytes, flush: bool = True) -> None:
    """Unless it is flushed, the new content outlasts a crash of the app but not a power cut."""
    partial = unfinished(path)
    try:
        with open(partial, "wb", opener=private) as file:
            file.write(content)
            if flush:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    except OSError:
        partial.unlink(missing_ok=True)
        raise
    if flush:
        sync_folder(path.parent)


def spare(path: Path) -> Path:
    """The second copy of a file, which only a recovery reads."""
    return path.with_suffix(".spare")


def replace_with_spare(path: Path, content: bytes) -> None:
    replace(path, content)
    renew_spare(path)


def renew_spare(path: Path) -> None:
    """Copy a file that is known to be sound. The file is saved even if its spare is not."""
    try:
        if (content := path.read_bytes()) != remains(spare(path)):
            replace(spare(path), content, flush=False)
    except OSError:
        # The old one may hold erased words.
        spare(path).unlink(missing_ok=True)


@contextmanager
def saving() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise NotSavedError(
            f"Not saved: the server could not write to its disk ({error.strerror}). What you "
            "typed is still here. Tell the facilitator, then try again."
        ) from error


def parse_json(content: bytes, source: str) -> Any:
    """JSON that this release can understand."""
    try:
        data = json.loads(content)
    except (ValueError, RecursionError):
        raise DamagedError(f"{source} is damaged: it is not valid JSON.") from None
    refuse_newer(data, source)
    return data


def refuse_newer(data: Any, source: str) -> None:
    version = data.get("format") if isinstance(data, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            f"{source} was written by a newer release (format {version}; this one reads up to "
            f"{FORMAT}). Upgrade shelf-workshop to open it."
        )


def validated(adapter: TypeAdapter[T], data: Any, source: str) -> T:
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
    return validated(adapter, parse_json(read(path), path.name), path.name)


def read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        # A file that is only locked, or another user's, needs no recovery.
        kind = InputError if isinstance(error, PermissionError) else DamagedError
        raise kind(f"{path.name} cannot be read: {error.strerror}.") from None


def remains(path: Path) -> bytes:
    """A file's content, or nothing if it is gone."""
    try:
        return read(path)
    except DamagedError:
        return b""
