"""Makes personal Excel forms for experts who use no link, and reads their replies."""

import io
import zipfile
from collections.abc import Mapping, Sequence
from functools import partial

from elicitation_core.errors import InputError
from shelf_workshop.documents import editions
from shelf_workshop.documents.curve_files import Progress
from shelf_workshop.documents.file_names import slug
from shelf_workshop.documents.forms import contents, spreadsheet
from shelf_workshop.files.replies import parse_reply
from shelf_workshop.presentation.emails import email
from shelf_workshop.presentation.receipts import Receipt, receipt
from shelf_workshop.workshop.meeting.seats import Seat
from shelf_workshop.workshop.service import receipts, replies
from shelf_workshop.workshop.service.correspondence import Correspondence, correspondence_of
from shelf_workshop.workshop.service.live import Workshop
from shelf_workshop.workshop.state import roster

BRIEFING, REPORT, RECORD = "dossier-and-lessons.docx", "report.docx", "record.docx"
_NO_QUESTIONS = "There is no form to download, because no questions are open at the moment."


def take_reply(workshop: Workshop, seat: Seat, content: bytes) -> Receipt:
    """Save the answers in an expert's filled-in Excel form, and return a receipt.

    The facilitator or the form's own expert may send it, and any other seat is refused. A bad file
    gets a receipt that says what is wrong.
    """
    workshop.role(seat, "expert", "facilitator")
    try:
        reply = parse_reply(content)
        with workshop.lock:
            receipts.remember_reply(workshop, reply.expert, replies.take(workshop, seat, reply))
            return receipt(*correspondence_of(workshop, seat, [reply.expert]))
    except InputError as error:
        return Receipt.refusal(str(error))


def take_uploads(workshop: Workshop, seat: Seat, files: Sequence[tuple[str, bytes]]) -> None:
    """Save the replies in these named files for the facilitator, and remember any refusals."""
    for name, _ in files:
        receipts.forget_refusal(workshop, seat, name)
    for name, content in files:
        result = take_reply(workshop, seat, content)
        if not result.sender:
            receipts.remember_refusal(workshop, seat, name, *result.problems)


def form_name(expert: str, name: str) -> str:
    """Return a form's file name. Part of the expert's id tells apart similar names."""
    return f"form-{slug(name)}-{expert[-4:]}.xlsx"


def _form(correspondence: Correspondence, drawn: dict[str, bytes]) -> bytes:
    return spreadsheet.write(contents.sheets(correspondence), correspondence.me.id, drawn)


def own_form(workshop: Workshop, seat: Seat, options: Mapping[str, str]) -> bytes:
    """Return one expert's Excel form: the seat's own, or that named by the option "expert"."""
    (correspondence,) = correspondence_of(workshop, seat, [options.get("expert", seat.id)])
    if not correspondence.parts:
        raise InputError(_NO_QUESTIONS)
    return _form(correspondence, {})


def _documents(correspondence: Correspondence) -> list[str]:
    """Return the names of the documents that must be sent with an expert's form."""
    kinds = {part.kind for part in correspondence.parts}
    return [
        *([BRIEFING] if kinds & {"lessons", "dossier"} else []),
        *([REPORT, RECORD] if "record" in kinds else []),
    ]


def _dossier_files(correspondence: Correspondence) -> dict[str, str]:
    """Return the digests of the dossier's files by name, leaving out its pictures."""
    files = [item.attachment for item in correspondence.view.items if item.attachment]
    return {
        f"{number}-{file.name}".replace("\\", "-"): file.digest
        for number, file in enumerate((file for file in files if not file.is_picture), 1)
    }


def enclosures(correspondence: Correspondence) -> list[str]:
    """Return the names of the files to attach to an expert's email."""
    kinds = {part.kind for part in correspondence.parts}
    return [
        *([form_name(correspondence.me.id, correspondence.me.person.name)] if kinds else []),
        *(
            editions.file_name(name, correspondence.view.is_confidential)
            for name in _documents(correspondence)
        ),
        *(_dossier_files(correspondence) if "dossier" in kinds else []),
    ]


def _report_progress(progress: Progress, before: int, of: int, done: float) -> None:
    """Report overall progress, given the share `done` of one document among several."""
    progress((before + done) / of)


def forms_archive(
    workshop: Workshop, seat: Seat, progress: Progress, write: editions.Write
) -> bytes:
    """Return an archive of each expert's form and email, with one copy of each document."""
    with workshop.lock:
        workshop.role(seat, "facilitator")
        panel = [
            correspondence
            for correspondence in correspondence_of(workshop, seat)
            if correspondence.parts
        ]
        signature = roster.team(workshop.state).get("facilitator", "")
        wanted = {name for correspondence in panel for name in enclosures(correspondence)}
        # Taken now, so that they are the version which the forms name.
        names = dict.fromkeys(
            name for correspondence in panel for name in _documents(correspondence)
        )
        documents = [editions.for_seat(name, workshop, seat) for name in names]
    if not panel:
        raise InputError(_NO_QUESTIONS)
    content, drawn = io.BytesIO(), dict[str, bytes]()
    with zipfile.ZipFile(content, "w") as archive:
        for correspondence in panel:
            files = enclosures(correspondence)
            name = files[0]
            archive.writestr(name, _form(correspondence, drawn))
            message = email(correspondence, files, signature).encode("utf-8-sig")
            archive.writestr(f"{name.removesuffix('.xlsx')}-email.txt", message)
        for number, edition in enumerate(documents):
            share = partial(_report_progress, progress, number, len(documents))
            archive.writestr(edition.name, write(edition, share))
        for name, digest in _dossier_files(panel[0]).items():
            if name in wanted:
                archive.writestr(name, workshop.attachment(seat, digest)[1])
    return content.getvalue()
