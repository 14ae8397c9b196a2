"""The log, which is appended to and flushed before anything is shown."""

import codecs
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from elicitation_core.errors import DamagedError, InputError
from shelf_workshop.workshop.events import Entry
from shelf_workshop.workshop.storage import disk, lines
from shelf_workshop.workshop.storage.mark import HighWaterMark
from shelf_workshop.workshop.storage.migration import Data


class Scan(NamedTuple):
    """The readable lines of a log, the place where the last one ends, and all that follows it."""

    found: list[Data]
    size: int
    tail: bytes

    @classmethod
    def of(cls, content: bytes, source: str) -> "Scan":
        """Return a log's entries with valid checksums, and whatever follows the last of them."""
        found: list[Data] = []
        size = place = 0
        for line in content.splitlines(keepends=True):
            place += len(line)
            if data := lines.decoded(line, source):
                found.append(data)
                size = place
        return cls(found, size, content[size:])

    def ends_badly(self, acknowledged: int | None) -> bool:
        """Return whether the log's unreadable end is more than one interrupted write."""
        tail = self.tail.lstrip().removeprefix(codecs.BOM_UTF8)
        if acknowledged is None:
            return b"\n" in tail or b"\0" in tail
        return b"\n" in tail.rstrip()


def _last_in(spare: Path) -> int:
    return max((data["seq"] for data in lines.intact(disk.remains(spare), spare.name)), default=0)


class Log:
    """A workshop's entries. Opening writes nothing, so it is safe while a server is running."""

    def __init__(self, path: Path) -> None:
        self.path, self._mark = path, HighWaterMark(path)
        # The log is read last, since a server may be adding to all three files.
        acknowledged = self._mark.read()
        at_least = acknowledged or _last_in(disk.spare(path))
        content = disk.read(path)
        scan = Scan.of(content, path.name)
        if len(scan.found) < at_least or scan.ends_badly(acknowledged):
            raise DamagedError(f"{path.name} is damaged: entries that were saved cannot be read.")
        self.entries = lines.as_entries(scan.found, path.name)
        self._size, self._unterminated = scan.size, not content.endswith(b"\n", 0, scan.size)

    @staticmethod
    def write(path: Path, entries: Sequence[Entry]) -> None:
        """Write a whole log, with its spare and its mark, in place of any that is there."""
        disk.replace_with_spare(path, lines.encoded(entries))
        try:
            HighWaterMark(path).write(entries)
        except OSError:
            # The old mark describes a different log, so it must not stay.
            disk.delete(HighWaterMark(path).path)

    def append(self, entry: Entry) -> None:
        """Add an entry to the log, returning once it is on disk."""
        line = (b"\n" if self._unterminated else b"") + lines.encoded([entry])
        with self.path.open("r+b", buffering=0) as file:
            try:
                # This drops a write that a crash cut short, which was never acknowledged.
                file.truncate(self._size)
                file.seek(self._size)
                written = 0
                while written < len(line):
                    written += file.write(line[written:])
                os.fsync(file.fileno())
            except OSError:
                file.truncate(self._size)
                raise
        self._size, self._unterminated = self._size + len(line), False
        self.entries.append(entry)
        # The entry is already saved, so a failure to update the mark or the spare is ignored.
        with suppress(OSError, InputError):
            self._mark.advance(self.entries)
        with suppress(OSError), open(disk.spare(self.path), "ab", opener=disk.private) as spare:
            spare.write(line)
