"""The text of the email that the facilitator sends with an expert's form."""

from collections.abc import Iterator, Sequence

from shelf_workshop.presentation.receipts import explanation
from shelf_workshop.presentation.replies import SET_ASIDE, to_do
from shelf_workshop.workshop.meeting.lessons import LESSONS
from shelf_workshop.workshop.privacy.views import ExpertView
from shelf_workshop.workshop.service.correspondence import Correspondence

_FIRST_FORM = (
    "The form opens in Excel or LibreOffice, and has no macros. Please fill in the yellow boxes, "
    "save the file and email it back to me, without copying in anyone else. We need your own "
    "opinion, so please do not discuss your figures with the other experts or look at the "
    "predictions of any statistical model. Your answers will be reported under a letter, such as "
    "“Expert B”, and never under your name."
)
_HOW_TO_CORRECT = (
    "The attached form contains what you typed before. Please go to each sheet that is marked "
    "“Not saved yet”, and either correct it or answer the query in the yellow box. If you change "
    "any numbers, please also answer the yes-or-no question below the chart again."
)


def email(correspondence: Correspondence, files: Sequence[str], signature: str) -> str:
    """Return the email for an expert's form, which is the first of the attached `files`."""
    view, me = correspondence.view, correspondence.me
    points = [*_unsaved_points(correspondence), *messages(correspondence)]
    tasks = to_do(correspondence)
    has_query = any(map(correspondence.held, correspondence.parts))
    has_taken_part = me.may_judge or me.lessons or correspondence.unsaved
    is_first = bool(files) and not (has_taken_part or correspondence.last_reply)
    if is_first:
        opening = f"We would value your judgement as one of the experts for “{view.title}”."
        closing = _FIRST_FORM
    else:
        opening = f"Thank you for your help with “{view.title}”."
        closing = _closing(needs_reply=bool(tasks or has_query), has_form=bool(files))
    these_points = "this point" if len(points) == 1 else "these points"
    paragraphs = [
        f"Subject: Your form for “{view.title}”" if files else f"Subject: {view.title}",
        f"Dear {me.person.name},",
        opening,
        f"Purpose: {view.purpose}" if is_first and view.purpose else "",
        _bulleted(f"Please look at {these_points}:", points),
        _acknowledgement(me),
        _HOW_TO_CORRECT if has_query else "",
        _bulleted(f"The {'form also' if has_query else 'attached form'} asks you to:", tasks),
        closing,
        f"With thanks,\n{signature}".strip(),
        f"Attached: {'; '.join(files)}" if files else "",
    ]
    return "\n\n".join(filter(None, paragraphs))


def messages(correspondence: Correspondence) -> Iterator[str]:
    """Yield what an expert's own page would tell them, such as that an answer was sent back."""
    view, me = correspondence.view, correspondence.me
    for quantity, task in me.tasks.items():
        is_set_aside = task.asked_again and task.round and not task.history.given
        if said := task.sent_back or (is_set_aside and SET_ASIDE):
            yield f"“{view.findings[quantity].quantity.name}”: {said}"
    for name, tried in me.lessons.items():
        if name not in me.learnt and any(part.kind == "lessons" for part in correspondence.parts):
            feedback = LESSONS[name].options[tried.option].feedback
            yield (
                f"Your answer to the lesson “{LESSONS[name].title}” was not the right one. "
                f"{feedback} Please try another answer."
            )
    for comment in me.comments:
        if comment.message and view.early:
            yield f"You wrote “{comment.text}” Our answer is: {comment.message}"


def _unsaved_points(correspondence: Correspondence) -> Iterator[str]:
    """Yield each open query, and each unused part that came at this step of the meeting."""
    for unsaved in correspondence.unsaved:
        is_recent = unsaved.step in ("", correspondence.view.step.id)
        if unsaved.receipt.outcome == "held" or (is_recent and not unsaved.is_superseded):
            yield explanation(correspondence, unsaved)


def _bulleted(introduction: str, items: Sequence[str]) -> str:
    return "\n- ".join([introduction, *items]) if items else ""


def _acknowledgement(me: ExpertView) -> str:
    """Return a reply to an expert's last comment on the draft, or "" if they made none."""
    if not (me.reviews and (comment := me.reviews[-1].comment)):
        return ""
    since = {
        "approved": "We have recorded your approval, and will also consider your comment.",
        "commented": "We will consider this, and send you the draft again if it changes.",
    }.get(me.standing, "The draft has changed since then.")
    return f"About the draft report and record, you wrote “{comment}” {since}"


def _closing(*, needs_reply: bool, has_form: bool) -> str:
    if needs_reply:
        return "Please email the form back to me, without copying in anyone else."
    if has_form:
        return (
            "Nothing more is needed from you for now. Please use the attached form only if you "
            "would like to add or change something."
        )
    return "Nothing more is needed from you for now."
