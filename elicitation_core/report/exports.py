"""The files that can be taken away from a workshop, and who may take each."""

from collections.abc import Callable
from dataclasses import dataclass

from elicitation_core.report import html, word
from elicitation_core.report.record import record
from elicitation_core.workshop.live import Workshop
from elicitation_core.workshop.seats import Seat
from elicitation_core.workshop.session import Session

RECORD_WRITERS: dict[str, Callable[[Session], bytes]] = {
    ".docx": lambda session: word.write(record(session)),
    ".html": lambda session: html.write(record(session)),
}


@dataclass(frozen=True)
class Export:
    """`write` refuses a seat that may not have the file."""

    media_type: str
    write: Callable[[Workshop, Seat], bytes]


EXPORTS = {
    "record.docx": Export(
        "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
        lambda workshop, seat: RECORD_WRITERS[".docx"](workshop.session(seat)),
    ),
    "record.html": Export(
        "text/html", lambda workshop, seat: RECORD_WRITERS[".html"](workshop.session(seat))
    ),
    "session.json": Export(
        "application/json",
        lambda workshop, seat: workshop.session(seat).model_dump_json(indent=1).encode(),
    ),
    "backup-confidential.json": Export(
        "application/json", lambda workshop, seat: workshop.backup(seat).model_dump_json().encode()
    ),
}
