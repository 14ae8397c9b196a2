"""Commands for after the meeting: the TSD 26 checklist, the documents and their approval."""

from pathlib import PurePath

from elicitation_core.errors import InputError
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands.base import Context, command
from shelf_workshop.workshop.meeting.seats import TEAM
from shelf_workshop.workshop.queries import assurance
from shelf_workshop.workshop.state import progress
from shelf_workshop.workshop.state.approval import content_digest, version
from shelf_workshop.workshop.texts import line, passage

LONGEST_COMMENTARY = 20_000
# Leaves room in a backup for two, beside a full dossier.
MAX_STYLE_MEGABYTES = 10


@command("facilitator")
def answer_checklist_item(ctx: Context, item: str, status: ev.CheckStatus, text: str) -> ev.Vouched:
    """Record the facilitator's answer to an item of the TSD 26 checklist.

    If the log already settles the item, only the comment is recorded.
    """
    check = next((check for check in assurance.checks(ctx.state) if check.item == item), None)
    if check is None:
        raise InputError("There is no such recommendation.")
    if check.from_log:
        return ev.Vouched(item=item, status="open", text=passage(text, "the comment"))
    needs_grounds = status != "open"
    return ev.Vouched(
        item=item,
        status=status,
        text=passage(text, "the reasons for your answer", required=needs_grounds),
    )


@command(*TEAM)
def write_report(ctx: Context, introduction: str, discussion: str) -> ev.ReportWritten:
    """Save the introduction and the discussion that the team wrote for the report."""
    commentary = ev.Commentary(
        introduction=passage(introduction, "the introduction", limit=LONGEST_COMMENTARY),
        discussion=passage(discussion, "the discussion", limit=LONGEST_COMMENTARY),
    )
    return ev.ReportWritten(commentary=commentary)


@command(*TEAM)
def set_house_style(ctx: Context, suffix: ev.Styled, name: str, cleaned: bytes) -> ev.HouseStyleSet:
    """Store a Word or PowerPoint file as the design template for exported documents.

    `cleaned` is the file after `documents.house_styles` has removed its content.
    """
    if len(cleaned) > MAX_STYLE_MEGABYTES * 2**20:
        raise InputError(
            f"Even without its text, that file is over {MAX_STYLE_MEGABYTES} MB. Compress its "
            "pictures, or save it without embedded fonts."
        )
    file = ctx.attach(line(PurePath(name).name, "the file's name"), cleaned)
    return ev.HouseStyleSet(suffix=suffix, file=file)


@command(*TEAM)
def remove_house_style(ctx: Context, suffix: ev.Styled) -> ev.HouseStyleSet:
    """Remove the Word or PowerPoint design template, so that the default is used again."""
    return ev.HouseStyleSet(suffix=suffix, file=None)


@command("facilitator")
def send_draft(ctx: Context) -> ev.DraftSent:
    """Open the draft report and record to the experts for review, once the meeting is over."""
    if not ctx.state.is_finished:
        raise InputError("The draft can go to the experts once the meeting has finished.")
    return ev.DraftSent()


@command("expert")
def review_record(
    ctx: Context, digest: str, approves: bool, comment: str = ""
) -> ev.RecordReviewed:
    """Approve, or comment on, the version of the report and the record that has this digest."""
    if not progress.draft_is_open_to(ctx.state, ctx.seat):
        raise InputError("There is no draft for you to review now.")
    outdated = digest not in (version(ctx.state), content_digest(ctx.state))
    if approves and outdated:
        raise InputError("The draft has just changed. Please look at the new version.")
    comment = passage(comment, "what should change", required=not approves)
    return ev.RecordReviewed(digest=digest, approves=approves, comment=comment, outdated=outdated)
