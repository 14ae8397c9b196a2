"""Opening the draft report and record to the experts, and who has approved them."""

from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.widgets import navigation, text
from shelf_workshop.workshop.commands import reporting
from shelf_workshop.workshop.state.approval import Standing

STANDINGS: dict[Standing, str] = {
    "waiting": "No reply yet",
    "approved": "Approves this version",
    "lapsed": "Approved an earlier version",
    "commented": "Asks for a change",
    "comment_lapsed": "Asked for a change to an earlier version",
}


def section(desk: Desk) -> None:
    """Draw the button that opens the draft to the experts, or a table of who has approved it.

    Nothing is drawn until the meeting has finished.
    """
    if not desk.view.is_finished:
        return
    text.heading("The experts' approval")
    if not desk.console.draft_sent:
        open_draft(desk)
        return
    text.say(
        "The draft is open for approval. The app does not send email, so please ask the experts to "
        "open their links, or email them an approval form."
    )
    rows = [
        [
            member.person.name,
            STANDINGS[member.standing]
            if member.draft
            else "Gets the draft once they have answered or declined every question",
            "\n".join(review.comment for review in member.reviews if review.comment),
        ]
        for member in desk.console.panel
    ]
    text.table(Table(["Expert", "Approval", "Comments"], rows))
    if desk.leads and any(member.standing != "approved" for member in desk.console.panel):
        navigation.go_button("Go to the approval forms", "section", "forms", "draft-by-form")


def open_draft(desk: Desk, primary: bool = False) -> None:
    """Draw what to finish before the experts see the draft, and the button that opens it."""
    text.say(
        "The experts approve the report and the full record together, through their links or on "
        "a form. They will see every note. Any later change cancels their approvals, so finish "
        "the report first: choose the models, answer the checklist, write your introduction and "
        "discussion, and mark what is confidential. If this page warns that a word in the notes "
        "may be an expert's name, also choose whether to show or hide that word."
    )
    if desk.leads:
        desk.button("Open the draft for approval", "send-draft", reporting.send_draft(), primary)
