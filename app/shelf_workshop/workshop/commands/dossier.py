"""Adding to the evidence dossier, reading it, and commenting on it."""

import io
import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from PIL import Image

from elicitation_core.errors import InputError
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands.base import Context, command
from shelf_workshop.workshop.meeting.dossier import Attachment, Comment, DossierItem, Part
from shelf_workshop.workshop.meeting.seats import TEAM
from shelf_workshop.workshop.queries import agenda
from shelf_workshop.workshop.state import progress
from shelf_workshop.workshop.texts import line, passage

MAX_ITEMS, MAX_COMMENTS, MAX_TEXT = 100, 30, 20_000
MAX_TABLE_ROWS, MAX_TABLE_COLUMNS = 200, 12
MAX_FILE_MEGABYTES, MAX_TOTAL_MEGABYTES, MAX_PIXELS = 20, 100, 40_000_000
PICTURES = (".png", ".jpg", ".jpeg")
FILE_TYPES = (".pdf", ".docx", ".xlsx", ".pptx", ".csv", ".txt", *PICTURES)
_MODELLED = re.compile(
    r"extrapolat\w*|weibull|gompertz|log-? ?(?:logistic|normal)|generali[sz]ed gamma|spline\w*"
    r"|cure model|parametric|projected",
    re.IGNORECASE,
)


class Upload(NamedTuple):
    """An uploaded file's name and content."""

    name: str
    content: bytes


class MayExtrapolateError(InputError):
    """A dossier item may hold an extrapolation, so the team must confirm that it has none."""


def _attach(ctx: Context, upload: Upload) -> Attachment:
    name, content = line(PurePath(upload.name).name, "the file's name"), upload.content
    suffix = PurePath(name).suffix.lower()
    if suffix not in FILE_TYPES:
        raise InputError(f"An attachment's name must end in one of {', '.join(FILE_TYPES)}.")
    held = sum(attachment.size for attachment in ctx.state.dossier.attachments.values())
    if (
        len(content) > MAX_FILE_MEGABYTES * 2**20
        or held + len(content) > MAX_TOTAL_MEGABYTES * 2**20
    ):
        raise InputError(
            f"The limit is {MAX_FILE_MEGABYTES} MB a file, and {MAX_TOTAL_MEGABYTES} MB in all."
        )
    if suffix in PICTURES:
        try:
            with Image.open(io.BytesIO(content), formats=["PNG", "JPEG"]) as picture:
                if picture.width * picture.height > MAX_PIXELS:
                    raise Image.DecompressionBombError
                picture.load()
        except (OSError, SyntaxError, Image.DecompressionBombError):
            raise InputError(
                f"“{name}” is damaged, or too large, to be shown as a picture."
            ) from None
    return ctx.attach(name, content, is_picture=suffix in PICTURES)


@command(*TEAM)
def write_item(
    ctx: Context,
    part: Part,
    title: str,
    text: str,
    table: Sequence[Sequence[str]] = (),
    upload: Upload | None = None,
    observed_only: bool = False,
    item: str | None = None,
) -> ev.ItemWritten:
    """Add an item to the evidence dossier or, given its id, edit one.

    `observed_only` is the team's confirmation that it holds no extrapolation.
    """
    items = ctx.state.dossier.items
    if item is None and len(items) >= MAX_ITEMS:
        raise InputError(f"A dossier can have at most {MAX_ITEMS} items.")
    if item is not None and item not in items:
        raise InputError("That item has been removed.")
    if len(table) > MAX_TABLE_ROWS or any(len(row) > MAX_TABLE_COLUMNS for row in table):
        raise InputError(
            f"A table can have at most {MAX_TABLE_ROWS} rows and {MAX_TABLE_COLUMNS} columns."
        )
    earlier = items[item].attachment if item else None
    written = DossierItem(
        id=item or ctx.new_id("d"),
        part=part,
        title=line(title, "the heading"),
        text=passage(text, "the text", required=not (table or upload or earlier), limit=MAX_TEXT),
        table=tuple(tuple(passage(cell, "a cell", limit=1000) for cell in row) for row in table),
        attachment=_attach(ctx, upload) if upload else earlier,
    )
    words = " ".join([written.title, written.text, *(cell for row in table for cell in row)])
    if ((found := _MODELLED.search(words)) or upload) and not observed_only:
        raise MayExtrapolateError(
            (
                "The dossier must not contain extrapolations, because they would anchor the "
                "experts' judgements. "
            )
            + (
                f"This mentions “{found[0]}”."
                if found
                else "Attached files cannot be checked automatically."
            )
        )
    return ev.ItemWritten(item=written)


@command(*TEAM)
def remove_item(ctx: Context, item: str) -> ev.ItemRemoved:
    """Remove an item from the evidence dossier."""
    if item not in ctx.state.dossier.items:
        raise InputError("That item has already been removed.")
    return ev.ItemRemoved(item=item)


@command("facilitator")
def share(ctx: Context) -> ev.DossierShared:
    """Let the experts read the evidence dossier before the meeting."""
    if progress.dossier_is_open(ctx.state):
        raise InputError("The experts can already read the dossier.")
    if obstacle := agenda.obstacle(ctx.state, ctx.state.step):
        raise InputError(obstacle)
    return ev.DossierShared()


def _require_open(ctx: Context) -> None:
    if not progress.dossier_is_open(ctx.state):
        raise InputError("The dossier is not ready yet.")
    if ctx.state.is_finished:
        raise InputError("The meeting is over, so the dossier's review has closed.")


@command("expert", whole_workshop=True)
def confirm_reading(ctx: Context) -> ev.DossierRead:
    """Record that an expert has read the evidence dossier."""
    _require_open(ctx)
    return ev.DossierRead()


@command("expert")
def comment(
    ctx: Context,
    text: str,
    missing: bool = False,
    upload: Upload | None = None,
    aside: bool = False,
) -> ev.DossierCommented:
    """Add an expert's comment on the evidence dossier, with any attached file.

    `missing` says that it reports evidence that the dossier lacks.
    """
    _require_open(ctx)
    if sum(c.expert == ctx.seat for c in ctx.state.dossier.comments.values()) >= MAX_COMMENTS:
        raise InputError(f"You can send at most {MAX_COMMENTS} comments.")
    return ev.DossierCommented(
        comment=Comment(
            id=ctx.new_id("c"),
            expert=ctx.seat,
            missing=missing,
            aside=aside,
            text=passage(text, "your comment", required=True),
            attachment=_attach(ctx, upload) if upload else None,
        )
    )


@command(*TEAM)
def answer_comment(ctx: Context, comment: str, message: str) -> ev.CommentAnswered:
    """Record the team's reply to an expert's comment on the dossier."""
    if comment not in ctx.state.dossier.comments:
        raise InputError("There is no such comment.")
    return ev.CommentAnswered(id=comment, message=passage(message, "the answer", required=True))
