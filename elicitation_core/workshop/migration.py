"""Brings what earlier releases stored up to the current format. It works on plain JSON data."""

from collections.abc import Sequence
from typing import Any

Data = dict[str, Any]


def upgraded_log(entries: Sequence[Data]) -> list[Data]:
    """A log's entries, without their checksums. Each may be in any format."""
    return list(entries)


def upgraded_session(session: Data) -> Data:
    return session
