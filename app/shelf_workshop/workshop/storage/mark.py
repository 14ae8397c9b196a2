"""The high-water mark beside a log, which says how many entries have been acknowledged.

It is written after the log is flushed, so it is never ahead. Under the count are copies of the few
entries whose loss would reopen a link, undo an erasure or hide that a reveal took place.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.storage import disk, lines

_VITAL = (
    ev.Created
    | ev.ExpertAdded
    | ev.ExpertsAdded
    | ev.ExpertErased
    | ev.LinkChanged
    | ev.Archived
    | ev.MarkedConfidential
    | ev.WordsSettled
    | ev.MarkingScoped
    | ev.PassagesCleared
    | ev.Revealed
    | ev.SeedsRevealed
    | ev.Aggregated
)
# The count is given twice, so that a bad byte or a torn write cannot pass for another number.
_COUNT = re.compile(rb"(?:\xef\xbb\xbf)?(\d{9}) \1")


def _count(entries: Sequence[ev.Entry]) -> bytes:
    return b"%09d %09d\n" % (len(entries), len(entries))


class HighWaterMark:
    def __init__(self, log: Path) -> None:
        self.path = log.with_suffix(".mark")

    def read(self) -> int | None:
        """None if there is no mark to go by, as in a folder of format 1."""
        found = _COUNT.match(disk.remains(self.path))
        return int(found[1]) if found else None

    def write(self, entries: Sequence[ev.Entry]) -> None:
        vital = (entry for entry in entries if isinstance(entry.event, _VITAL))
        disk.replace(self.path, _count(entries) + lines.encoded(vital))

    def advance(self, entries: Sequence[ev.Entry]) -> None:
        """Count one more entry. Most need only the count changed in place, with no flush."""
        if isinstance(entries[-1].event, _VITAL) or not self.path.exists():
            self.write(entries)
        else:
            with self.path.open("r+b", buffering=0) as file:
                file.write(_count(entries))
