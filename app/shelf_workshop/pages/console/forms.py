"""The “Forms” page, which leads the facilitator through collecting answers by email."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from elicitation_core.numbers import count, listed
from shelf_workshop.desk import Desk
from shelf_workshop.documents.forms import BRIEFING, enclosures, take_uploads
from shelf_workshop.files.replies import MAX_MEGABYTES
from shelf_workshop.presentation import emails, receipts
from shelf_workshop.presentation import replies as wording
from shelf_workshop.steps.record import approval
from shelf_workshop.widgets import long_downloads, navigation, refusals, rows, text, uploads
from shelf_workshop.workshop.commands import meeting
from shelf_workshop.workshop.meeting.replies import UnsavedPart
from shelf_workshop.workshop.service import replies
from shelf_workshop.workshop.service.correspondence import (
    Correspondence,
    correspondence_of,
    discard,
)
from shelf_workshop.workshop.service.receipts import forget_refusal, refused_files

NAME_WIDTH, REPLY_WIDTH, ACTIONS_WIDTH = 190, 190, 250
_REPLIES = "replies"


def section(desk: Desk) -> None:
    """Draw the four steps of a round of forms, with no download until the forms hold questions."""
    with st.container(width=1100):
        text.heading("Forms by email", 1)
        text.say(
            "Experts who cannot open a link can answer on a personal Excel form. The app does not "
            "send email: it prepares each form and its message, and you send them yourself."
        )
        if not (panel := desk.query(correspondence_of)):
            text.notice("Each form is made for one expert, so add the experts first.")
            navigation.go_button("Add the experts", "section", "panel", "to-panel", primary=True)
            return
        with st.container(key="opening"):
            _open_questions(desk, panel)
        with st.container(key="downloading"):
            _download_forms(desk, panel)
        with st.container(key="uploading"):
            _upload_replies(desk, panel)
        with st.container(key="reply-receipts"):
            _show_receipts(desk, panel)
        _reply_table(desk, panel)


def _have_questions_opened(desk: Desk) -> bool:
    tasks = (task for member in desk.console.panel for task in member.tasks.values())
    return any(task.round or task.history.given for task in tasks)


def _open_questions(desk: Desk, panel: list[Correspondence]) -> None:
    """Draw step 1: what the forms ask now, or else how to put something in them."""
    is_finished = desk.view.is_finished
    text.heading("1. Open the draft" if is_finished else "1. Open the questions")
    if is_finished and not desk.console.draft_sent:
        approval.open_draft(desk, primary=True)
    elif request := wording.request(panel):
        text.say(request, "✓")
    elif is_finished:
        text.say("Every expert has approved the draft report and record.", "✓")
    elif _have_questions_opened(desk):
        text.say(
            "No questions are open at this step of the meeting. There will be new forms when it "
            "reaches another round, and when the draft report is ready for approval."
        )
    else:
        desk.gated(
            "Open the questions",
            "own-time",
            meeting.open_own_time(),
            desk.console.obstacle if desk.view.step.rules.phase == "before" else None,
            "This lets every expert read the evidence dossier and answer the first round, on a "
            "form or through their link.",
        )


def _download_forms(desk: Desk, panel: list[Correspondence]) -> None:
    text.heading("2. Download the forms, and email them")
    if not any(correspondence.parts for correspondence in panel):
        text.say("You can download the forms once they have questions in them.", style="quiet")
        return
    is_next = any(c.needed for c in panel) and not any(c.has_replied for c in panel)
    text.say(
        "The download is a zip file with each expert's form, the text of their email and the "
        "documents to attach. Write to each expert separately, because each form is personal."
    )
    with st.container(horizontal=True):
        is_primary = is_next and not uploads.holds(_REPLIES)
        long_downloads.link("Download everyone's forms", desk.export_url("forms.zip"), is_primary)
        long_downloads.documents(desk, BRIEFING)
    long_downloads.progress(desk)


def _upload_replies(desk: Desk, panel: list[Correspondence]) -> None:
    text.heading("3. Upload the replies")
    if not (_have_questions_opened(desk) or any(c.last_reply or c.unsaved for c in panel)):
        text.say("You will upload the completed forms here when they come back.", style="quiet")
        return
    files = uploads.several(_REPLIES, "Completed forms, one or several at a time", MAX_MEGABYTES)

    def save() -> None:
        desk.query(take_uploads, [(file.name, file.content) for file in files])
        uploads.release(_REPLIES)

    if files:
        _button(f"Save {count(len(files), 'reply', 'replies')}", _REPLIES, save, primary=True)


def _show_receipts(desk: Desk, panel: list[Correspondence]) -> None:
    """Draw the refused files, then the replies that have a problem, and last what was saved."""
    for number, (name, why) in enumerate(desk.query(refused_files).items()):
        with st.container(horizontal=True, vertical_alignment="center"):
            text.notice(why, "problem", f"“{name}” was not used.")
            _button("Dismiss", f"dismiss-{number}", partial(desk.query, forget_refusal, name))
    complete = []
    for correspondence in panel:
        receipt = receipts.receipt(correspondence)
        if receipt.problems:
            _receipt_with_problems(desk, correspondence, receipt)
        elif correspondence.has_replied:
            complete.append(receipt.sender)
    if complete:
        noun = "reply" if len(complete) == 1 else "replies"
        text.notice(f"There are no problems with the {noun} from {listed(complete)}.", "good")
    if replied := [c for c in panel if c.last_reply]:
        with navigation.folded("What was saved (private)", "saved-values") as is_open:
            for correspondence in replied if is_open else ():
                receipt = receipts.receipt(correspondence)
                text.say(" ".join(receipt.notes), f"{receipt.sender}.")
                text.bullets(wording.saved_answers(correspondence))
    _earlier_unused_parts(desk, panel)


def _receipt_with_problems(
    desk: Desk, correspondence: Correspondence, receipt: receipts.Receipt
) -> None:
    with st.container(border=True, key=f"receipt-{correspondence.me.id}"):
        text.heading(f"The reply from {receipt.sender} needs attention", 3)
        for unsaved in receipts.unsettled(correspondence):
            text.notice(receipts.explanation(correspondence, unsaved), "warning")
            _settling_buttons(desk, correspondence, unsaved)
        if receipt.gaps:
            text.notice("\n".join(receipt.gaps), "warning")
        if correspondence.needed:
            text.say("To raise this with them, send their new form and email from the table below.")
        if receipt.notes:
            text.say(" ".join(receipt.notes), style="quiet")


def _settling_buttons(desk: Desk, correspondence: Correspondence, unsaved: UnsavedPart) -> None:
    """Draw the buttons that discard an unsaved part, or save an answer that was confirmed aloud."""
    view, me, part = correspondence.view, correspondence.me, unsaved.part
    key = f"{me.id}-{part.tag}"
    is_queried = (part.kind, unsaved.receipt.outcome) == ("answer", "held")
    asked = view.findings[part.id].quantity if is_queried else None
    with st.container(horizontal=True, vertical_alignment="center"):
        if asked and (statement := asked.method.read(unsaved.typed, asked.scale).statement):
            text.say(f"They gave {statement.in_words(asked.scale)}.")
            doubts = list(wording.doubts(view, me, asked, statement))
            confirm = partial(desk.query, replies.confirm, me.id, part, doubts)
            _button("They have confirmed it: save it", f"stands-{key}", confirm)
        _button("Discard this part", f"discard-{key}", partial(desk.query, discard, me.id, part))


def _earlier_unused_parts(desk: Desk, panel: list[Correspondence]) -> None:
    """Draw a collapsed list of the unused parts of replies that no longer need attention."""
    earlier = [(c, part) for c in panel for part in c.unsaved if part not in receipts.unsettled(c)]
    if not earlier:
        return
    with navigation.folded("Unused parts of earlier replies (private)", "unused") as is_open:
        for correspondence, unsaved in earlier if is_open else ():
            name = correspondence.me.person.name
            text.say(receipts.explanation(correspondence, unsaved), f"{name}.")
            _settling_buttons(desk, correspondence, unsaved)


def _reply_table(desk: Desk, panel: list[Correspondence]) -> None:
    text.heading("4. Follow up what is still needed")
    if not _have_questions_opened(desk):
        text.say("A table here will show who has replied, and what is missing.", style="quiet")
        return
    text.say(wording.progress(panel))
    with rows.row("reply-headings"):
        _cell("", "Expert", NAME_WIDTH)
        _cell("", "Reply", REPLY_WIDTH)
        text.say("", "What they still need to do")
    for correspondence in panel:
        _expert_row(desk, correspondence)
    if not (desk.view.is_finished or any(correspondence.needed for correspondence in panel)):
        navigation.go_button("Go to the meeting", "section", "meeting", "to-meeting", primary=True)


def _cell(words: str, lead: str, width: int) -> None:
    with st.container(width=width):
        text.say(words, lead)


def _expert_row(desk: Desk, correspondence: Correspondence) -> None:
    member = correspondence.me
    with rows.row(member.id):
        _cell("(marked absent)" if member.absent else "", member.person.name, NAME_WIDTH)
        _cell(wording.reply_status(correspondence), "", REPLY_WIDTH)
        text.say(wording.still_needed(correspondence))
        with st.container(horizontal=True, horizontal_alignment="right", width=ACTIONS_WIDTH):
            if correspondence.parts:
                address = desk.export_url("form.xlsx", expert=member.id)
                st.link_button("Download form", address, type="tertiary")
            is_open = rows.toggle("Show email text", "email", member.id)
    if is_open:
        with st.container(border=True, key=f"email-{member.id}"):
            text.say(
                "Copy this into your own email program. Its last line lists any files to attach.",
                style="quiet",
            )
            signature = desk.console.team.get("facilitator", "")
            email = emails.email(correspondence, enclosures(correspondence), signature)
            st.code(email, language=None, wrap_lines=True)


def _button(label: str, key: str, action: Callable[[], object], primary: bool = False) -> None:
    def press() -> None:
        refusals.attempt(key, action)

    st.button(label, key=key, on_click=press, type="primary" if primary else "secondary")
    refusals.show(key)
