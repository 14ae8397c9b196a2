"""Personal Excel forms, for experts who use no link: making them, and taking their replies in."""

import io
import zipfile
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from elicitation_core.errors import InputError
from shelf_workshop.documents import editions
from shelf_workshop.documents.curve_files import Progress
from shelf_workshop.documents.file_names import slug
from shelf_workshop.documents.forms import contents, spreadsheet
from shelf_workshop.documents.wording import replies as wording
from shelf_workshop.files.replies import parse_reply
from shelf_workshop.workshop.meeting.seats import Seat
from shelf_workshop.workshop.service import replies
from shelf_workshop.workshop.service.live import Workshop
from shelf_workshop.workshop.service.papers import Papers, papers_of

BRIEFING, REPORT, RECORD = "dossier-and-lessons.docx", "report.docx", "record.docx"


class Receipt(NamedTuple):
    """A reply's fate in words. `sender` is empty if the file was refused whole.

    `values` has each saved answer as it was read.
    """

    sender: str
    lines: list[str]
    is_complete: bool
    values: tuple[str, ...] = ()


def take_reply(workshop: Workshop, seat: Seat, content: bytes) -> Receipt:
    """Take a filled-in form from the facilitator, or from the expert whose own it is.

    A bad file gets a receipt that says why. Only a seat that may send no reply is refused.
    """
    workshop.role(seat, "expert", "facilitator")
    try:
        reply = parse_reply(content)
        with workshop.lock:
            fates = replies.take(workshop, seat, reply)
            sender = workshop.state.name(reply.expert)
    except InputError as error:
        return Receipt("", [str(error)], False)
    is_complete = all(fate.outcome in ("saved", "repeated") for fate in fates)
    values = tuple(f"{fate.subject}: {fate.values}." for fate in fates if fate.values)
    return Receipt(sender, wording.fates(fates), is_complete, values)


def form_name(expert: str, name: str) -> str:
    """Part of the id tells apart names that differ only in their signs."""
    return f"form-{slug(name)}-{expert[-4:]}.xlsx"


def _form(papers: Papers, drawn: dict[str, bytes]) -> bytes:
    return spreadsheet.write(contents.sheets(papers), papers.me.id, drawn)


def own_form(workshop: Workshop, seat: Seat, options: Mapping[str, str]) -> bytes:
    """An expert's own form. The facilitator says whose, in the option "expert"."""
    (papers,) = papers_of(workshop, seat, [options.get("expert", seat.id)])
    if not papers.parts:
        raise InputError("There is nothing to fill in just now.")
    return _form(papers, {})


def _documents(papers: Papers) -> list[str]:
    kinds = {part.kind for part in papers.parts}
    return [
        *([BRIEFING] if kinds & {"lessons", "dossier"} else []),
        *([REPORT, RECORD] if "record" in kinds else []),
    ]


def _dossier_files(papers: Papers) -> dict[str, str]:
    """The digests of the dossier's files, by name. Its pictures are in the document."""
    files = [item.attachment for item in papers.view.items if item.attachment]
    return {
        f"{number}-{file.name}".replace("\\", "-"): file.digest
        for number, file in enumerate((file for file in files if not file.is_picture), 1)
    }


def enclosures(papers: Papers) -> list[str]:
    """The names of the files to attach to an expert's email."""
    kinds = {part.kind for part in papers.parts}
    return [
        *([form_name(papers.me.id, papers.me.person.name)] if kinds else []),
        *(editions.file_name(name, papers.view.is_confidential) for name in _documents(papers)),
        *(_dossier_files(papers) if "dossier" in kinds else []),
    ]


def _share(progress: Progress, before: int, of: int, done: float) -> None:
    progress((before + done) / of)


def everyones(workshop: Workshop, seat: Seat, progress: Progress, write: editions.Write) -> bytes:
    """An archive with a form and an email for each expert, and one copy of each document."""
    with workshop.lock:
        workshop.role(seat, "facilitator")
        panel = [papers for papers in papers_of(workshop, seat) if papers.parts]
        signature = workshop.state.team.get("facilitator", "")
        wanted = {name for papers in panel for name in enclosures(papers)}
        # Taken now, so that they are the version which the forms name.
        names = dict.fromkeys(name for papers in panel for name in _documents(papers))
        documents = [editions.for_seat(name, workshop, seat) for name in names]
    if not panel:
        raise InputError("No expert has anything to fill in just now.")
    content, drawn = io.BytesIO(), dict[str, bytes]()
    with zipfile.ZipFile(content, "w") as archive:
        for papers in panel:
            files = enclosures(papers)
            name = files[0]
            archive.writestr(name, _form(papers, drawn))
            email = wording.email(papers, files, signature)
            archive.writestr(f"{name.removesuffix('.xlsx')}-email.txt", email.encode("utf-8-sig"))
        for number, edition in enumerate(documents):
            share = partial(_share, progress, number, len(documents))
            archive.writestr(edition.name, write(edition, share))
        for name, digest in _dossier_files(panel[0]).items():
            if name in wanted:
                archive.writestr(name, workshop.attachment(seat, digest)[1])
    return content.getvalue()
