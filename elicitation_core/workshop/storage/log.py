"""The log: one checksummed JSON object a line, appended and flushed before anything is shown."""

import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from elicitation_core.errors import InputError
from elicitation_core.workshop.events import Created, Entry
from elicitation_core.workshop.storage import disk

_ENTRY = TypeAdapter(Entry)


def _checksum(data: dict[str, Any]) -> str:
    canonical = json.dumps(data, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()[:16]


def sealed(entry: Entry) -> dict[str, Any]:
    data = entry.model_dump(mode="json")
    return {**data, "checksum": _checksum(data)}


def unsealed(data: Any, seq: int, source: str) -> Entry:
    """The entry that should stand at this place in a log."""
    content = dict(data) if isinstance(data, dict) else {}
    if content.pop("checksum", None) != _checksum(content):
        raise InputError(f"{source} is damaged: its checksum does not match.")
    entry = disk.validated(_ENTRY, content, source)
    if entry.seq != seq or isinstance(entry.event, Created) != (seq == 1):
        raise InputError(f"{source} is out of sequence: an entry is missing or repeated.")
    return entry


def _line(entry: Entry) -> bytes:
    return json.dumps(sealed(entry), ensure_ascii=False).encode() + b"\n"


class Log:
    """Reading changes nothing on disk, so a log can be read while a server is writing it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        content = disk.read(path)
        *lines, tail = content.split(b"\n")
        self.entries = [self._entry(line, seq) for seq, line in enumerate(lines, 1)]
        self._size, self._unterminated = len(content) - len(tail), False
        try:
            self.entries.append(self._entry(tail, len(lines) + 1))
            self._size, self._unterminated = len(content), True
        except InputError:
            # A write that a crash cut short. It was never acknowledged, and the next replaces it.
            pass
        if not self.entries:
            raise InputError(f"{path.name} is damaged: it is empty.")

    def _entry(self, line: bytes, seq: int) -> Entry:
        source = f"Line {seq} of {self.path.name}"
        return unsealed(disk.parse_json(line, source), seq, source)

    @staticmethod
    def write(path: Path, entries: Sequence[Entry]) -> None:
        disk.replace(path, b"".join(map(_line, entries)))

    def append(self, entry: Entry) -> None:
        line = b"\n" * self._unterminated + _line(entry)
        with self.path.open("r+b", buffering=0) as file:
            try:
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
