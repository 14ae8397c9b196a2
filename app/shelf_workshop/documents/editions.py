"""Lists the documents and their formats, and turns any of them into a file."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cached_property, partial
from importlib import import_module
from pathlib import PurePath

import numpy as np
import orjson

from shelf_workshop.declared_text import compose
from shelf_workshop.documents import marking
from shelf_workshop.documents.curve_files import Progress
from shelf_workshop.documents.document import AttachedFile, Block, Document
from shelf_workshop.documents.sections.addendum import addendum
from shelf_workshop.documents.sections.briefing import briefing
from shelf_workshop.documents.sections.dossier import dossier
from shelf_workshop.documents.sections.record import record
from shelf_workshop.documents.sections.report import report
from shelf_workshop.documents.sections.slides import slides
from shelf_workshop.workshop.meeting.seats import TEAM, Seat
from shelf_workshop.workshop.privacy.secrecy import Secrecy
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.privacy.views import View
from shelf_workshop.workshop.service.live import NoAccessError, Workshop


def _written_by(writer: str, document: Document, **options: object) -> bytes:
    """Write a document, importing only the writer that it needs, since each is slow to load."""
    module = import_module(f"shelf_workshop.documents.writers.{writer}")
    return bytes(module.write(document, **options))


WRITERS: dict[str, Callable[..., bytes]] = {
    ".docx": partial(_written_by, "word"),
    ".html": partial(_written_by, "html"),
    ".pptx": partial(_written_by, "slides"),
    ".zip": partial(_written_by, "figure_pack"),
}
_TEXT = (".docx", ".html")
FORMATS = {
    "report": _TEXT,
    "record": _TEXT,
    "addendum": _TEXT,
    "slides": (".pptx",),
    "figures": (".zip",),
    "dossier": (*_TEXT, ".pptx"),
    "dossier-and-lessons": (".docx",),
}
FILES = [f"{document}{suffix}" for document, suffixes in FORMATS.items() for suffix in suffixes]


def _figures(session: Session) -> Document:
    """Return every figure of the report and the record as one document, for the figure pack.

    Figures keep their numbers, so each caption (and so each file name) says which it comes from.
    """
    documents = {"Report": report(session), "Record": record(session)}
    blocks: list[Block] = [
        replace(exhibit, caption=compose("{}: {}", name, exhibit.caption))
        for name, document in documents.items()
        for exhibit in document.exhibits
        if exhibit.kind == "Figure"
    ]
    whole = documents["Record"]
    return Document(whole.title, "The figures of the report and the record", whole.statuses, blocks)


_OF_SESSION: dict[str, Callable[[Session], Document]] = {
    "report": report,
    "record": record,
    "addendum": addendum,
    "slides": slides,
    "figures": _figures,
}
# Attachments are read only when a file is written, and only if redaction has left them in.
_OF_VIEW: dict[str, Callable[[View], Document]] = {
    "dossier": dossier,
    "dossier-and-lessons": lambda view: briefing(view, lambda _: b""),
}
# What the experts are asked to approve.
_DRAFTS = ("report", "record")


def _as_data(part: object) -> object:
    """Return a part of a document that JSON has no form for, as data that identify it."""
    if is_dataclass(part):
        return [type(part).__name__, *(getattr(part, each.name) for each in fields(part))]
    if isinstance(part, np.ndarray | np.generic):
        return part.tolist()
    return [type(part).__name__, *part] if isinstance(part, tuple) else repr(part)


@dataclass(frozen=True)
class Edition:
    """One file that can be written: a document, marked or redacted, in a format and a house style.

    Editions with the same name and `source` are identical, so neither need be built to compare.
    """

    name: str
    is_confidential: bool
    describe: Callable[[], Document]
    template: bytes | None
    attachment: Callable[[str], bytes] = lambda _: b""
    source: object = None

    @cached_property
    def document(self) -> Document:
        """Return the document's content, building it on first use."""
        return self.describe()

    def digest(self) -> bytes:
        """Return a SHA-256 hash of the document's content and house style, as a cache key."""
        # A pickle would differ between equal documents, by which of their parts are one object.
        options = orjson.OPT_PASSTHROUGH_DATACLASS | orjson.OPT_NON_STR_KEYS
        described = orjson.dumps(self.document, _as_data, options)
        return hashlib.sha256(described + (self.template or b"")).digest()

    def write(self, progress: Progress = lambda _: None) -> bytes:
        """Return the document as a file's bytes, in the format that its name's suffix gives."""
        blocks = [
            replace(block, content=self.attachment(block.attachment.digest))
            if isinstance(block, AttachedFile)
            else block
            for block in self.document.blocks
        ]
        style = {"template": self.template} if self.template else {}
        write = WRITERS[PurePath(self.name).suffix]
        return write(replace(self.document, blocks=blocks), progress=progress, **style)


Write = Callable[[Edition, Progress], bytes]


def file_name(name: str, is_confidential: bool, redact: bool = False) -> str:
    """Return a file name, prefixed with "confidential-" or "redacted-" if it is confidential.

    The marking comes first so that a truncated name still shows it.
    """
    return f"{'redacted' if redact else 'confidential'}-{name}" if is_confidential else name


def session_file_name(name: str, session: Session, redact: bool) -> str:
    """Return a session's file name, with any addendum's number and date and any marking."""
    if later := session.addendum:
        name = name.replace(".", f"-{later.number}-{later.changed}.")
    return file_name(name, bool(session.confidential), redact)


def of_session(name: str, session: Session, redact: bool, template: bytes | None) -> Edition:
    """Return the writable edition of a session's document, such as "report.docx"."""
    describe = partial(marking.of_session, _OF_SESSION[PurePath(name).stem], session, redact)
    own_name = session_file_name(name, session, redact)
    return Edition(own_name, bool(session.confidential), describe, template)


def of_view(
    name: str,
    view: View,
    secrecy: Secrecy | None,
    redact: bool,
    template: bytes | None,
    attachment: Callable[[str], bytes],
) -> Edition:
    """Return the writable edition of the dossier or the briefing, made from a seat's view."""
    describe = partial(marking.of_view, _OF_VIEW[PurePath(name).stem], view, secrecy, redact)
    own_name = file_name(name, view.is_confidential, redact)
    return Edition(own_name, view.is_confidential, describe, template, attachment)


def session_for(name: str, workshop: Workshop, seat: Seat, cut: str = "") -> Session:
    """Return the session that the named file is made from, refusing a seat without access."""
    document = PurePath(name).stem
    if document == "addendum":
        return workshop.addendum(seat, cut)
    return workshop.record(seat) if document in _DRAFTS else workshop.session(seat)


def for_seat(
    name: str, workshop: Workshop, seat: Seat, redact: bool = False, cut: str = ""
) -> Edition:
    """Return the current edition of the named document, refusing a seat without access.

    `name` is one of `FILES`, and `cut` is the id of an addendum's later data cut.
    """
    file = PurePath(name)
    with workshop.lock:
        if file.stem in _OF_SESSION:
            session = session_for(name, workshop, seat, cut)
            edition = of_session(name, session, redact, workshop.house_style(seat, file.suffix))
            return replace(edition, source=workshop.state.seq)
        workshop.role(seat, "expert", *TEAM)
        view, version = workshop.view(seat)
        if file.stem == "dossier" and not (view.dossier_is_open or view.console):
            raise NoAccessError("The dossier is not ready yet.")
        secrecy, template = workshop.secrecy(seat), workshop.house_style(seat, file.suffix)
    edition = of_view(
        name, view, secrecy, redact, template, lambda file: workshop.attachment(seat, file)[1]
    )
    return replace(edition, source=(version, seat.id))
