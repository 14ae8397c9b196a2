"""The queries that an answer on a form raises, and what is still needed from each expert."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from elicitation_core.errors import InputError
from elicitation_core.numbers import count, listed
from shelf_workshop.presentation import distributions, phrases
from shelf_workshop.workshop.meeting.replies import PartReceipt, UnsavedPart
from shelf_workshop.workshop.privacy.views import ExpertView, View
from shelf_workshop.workshop.questions.asking import Statement
from shelf_workshop.workshop.questions.challenges import BELOW_ONE_PERCENT, FIT, challenges
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.service.correspondence import Correspondence

SET_ASIDE = (
    "This question has changed, so your earlier answer no longer counts. Please read the question "
    "again and give a new answer."
)


class Query(NamedTuple):
    """A challenge or fitted curve that an expert must confirm before their answer counts."""

    text: str
    question: str


def doubts(
    view: View, member: ExpertView, quantity: Quantity, statement: Statement
) -> dict[str, Query]:
    """Return the queries that an expert must confirm before an answer counts, by their names.

    These are the challenges to the answer, and any fitted curve to accept.
    """
    evidence, scale = view.findings[quantity.id].evidence, quantity.scale
    found = {
        name: Query(
            text,
            "Do you really mean less than 1%? If not, please change your values."
            if name in BELOW_ONE_PERCENT
            else "Are these the values that you meant to give? If not, please change them.",
        )
        for name, text in challenges(
            statement, quantity, evidence, view.own_statements(member)
        ).items()
    }
    if quantity.shows_fit and not statement.why_unfittable():
        try:
            curve = statement.fitted(scale).distribution
        except InputError:
            # The error is reported when the answer is saved.
            return found
        spread = curve.ppf(0.9) - curve.ppf(0.1)
        said = phrases.tail_statements(lambda p: scale.rounded(curve.ppf(p / 100), spread))
        family = distributions.family_name(curve, scale)
        text = (
            f"We have drawn a curve through your answer ({family}), which says the following. "
            f"{' '.join(said)}"
        )
        found[FIT] = Query(text, "Do you accept this curve? If not, please change your values.")
    return found


def reasons_held(correspondence: Correspondence, held: UnsavedPart) -> list[str]:
    """Return every reason why a part of an expert's returned form has not been saved."""
    view = correspondence.view
    if held.part.kind != "answer":
        return [held.receipt.why]
    quantity = view.findings[held.part.id].quantity
    statement = quantity.method.read(held.typed, quantity.scale).statement
    queries = doubts(view, correspondence.me, quantity, statement) if statement else {}
    return [
        *filter(None, [fault(held.receipt, queries)]),
        *(query.text for query in queries.values()),
    ]


def fault(receipt: PartReceipt, queries: Mapping[str, Query]) -> str:
    """Return why an answer was not saved, or "" if these queries only need confirming."""
    return "" if receipt.needs_confirming and queries else receipt.why


def to_do(correspondence: Correspondence) -> list[str]:
    """Return what an expert still has to do, apart from queries, as phrases that follow "to"."""
    me = correspondence.me
    parts = [part for part in correspondence.needed if not correspondence.held(part)]
    kinds = {part.kind for part in parts}
    questions = [part for part in parts if part.kind == "answer"]
    revisable = [part for part in questions if me.tasks[part.id].history.has_answered]
    unanswered = len(questions) - len(revisable)
    lessons = len(correspondence.view.course) - me.lessons_passed
    tasks = {
        "fill in a few personal details": "person" in kinds,
        f"complete {count(lessons, 'short lesson')}": "lessons" in kinds,
        "read the evidence dossier": "dossier" in kinds,
        f"answer {count(unanswered, 'question')}": unanswered > 0,
        f"keep or revise {count(len(revisable), 'answer')}": bool(revisable),
        "check what the answers imply when they are combined": "relation" in kinds,
        "review the survival curves that follow from the panel's answers": "curves" in kinds,
        "check the draft report and record": "record" in kinds,
    }
    return [task for task, is_needed in tasks.items() if is_needed]


def still_needed(correspondence: Correspondence) -> str:
    """Return a sentence for the facilitator on all that an expert still has to do."""
    queries = sum(bool(correspondence.held(part)) for part in correspondence.parts)
    tasks = [f"answer {count(queries, 'query', 'queries')}"] if queries else []
    tasks += to_do(correspondence)
    return f"{listed(tasks).capitalize()}." if tasks else "Nothing for now."


def reply_status(correspondence: Correspondence) -> str:
    """Return whether an expert has replied to what is being asked now, and when or how."""
    me, reply = correspondence.me, correspondence.last_reply
    if me.standing in ("approved", "commented"):
        verdict = "Approved the draft" if me.standing == "approved" else "Asked for a change"
        comment = me.reviews[-1].comment
        return f"{verdict}: “{comment}”" if comment else verdict
    if reply and correspondence.has_replied:
        return f"Replied on {reply.day.day} {reply.day:%B}"
    if any(part.kind == "record" for part in correspondence.parts):
        return "No reply to this draft yet"
    if reviews := [part for part in correspondence.parts if part.kind == "curves"]:
        has_reviewed = all(part.id in me.curve_responses for part in reviews)
        return "Has reviewed the curves" if has_reviewed else "No review of the curves yet"
    latest = max((part.round for part in correspondence.parts), default=0)
    tasks = [task for task in me.tasks.values() if not latest or task.round == latest]
    if any(task.history.decided(latest) for task in tasks):
        return "Has answered"
    return f"No reply to round {latest} yet" if latest > 1 else "No reply yet"


def progress(panel: Sequence[Correspondence]) -> str:
    """Return a sentence on how many experts still have something to do."""
    waiting = sum(bool(correspondence.needed) for correspondence in panel)
    if not waiting:
        return "Nothing more is needed from any expert for now."
    if waiting == len(panel):
        return "Every expert still has something to do."
    return f"You are waiting for {waiting} of the {len(panel)} experts."


def request(panel: Sequence[Correspondence]) -> str:
    """Return a sentence on what the panel's forms ask now, or "" if there are no forms."""
    parts = [part for correspondence in panel for part in correspondence.parts]
    kinds = {part.kind for part in parts}
    if "record" in kinds:
        return "The forms ask the experts to approve the draft report and record."
    if "curves" in kinds:
        return "The forms ask the experts to review the survival curves and the gain."
    if "post" in kinds:
        return "The forms show the panel's answers, and invite comments on them."
    if latest := max((part.round for part in parts), default=0):
        questions = count(len({part.id for part in parts if part.round == latest}), "question")
        return f"The forms ask {questions}, for round {latest}."
    return "The forms ask the experts to check what their answers imply." if parts else ""


def saved_answers(correspondence: Correspondence) -> list[str]:
    """Return an expert's answers that count, and any that came too late to count."""
    lines = []
    for q, findings in correspondence.view.findings.items():
        quantity, history = findings.quantity, correspondence.me.tasks[q].history
        if answer := history.current:
            lines.append(f"{quantity.name}: {answer.in_words(quantity.scale)}")
        if late := history.uncounted:
            lines.append(f"{quantity.name}, too late to count: {late.in_words(quantity.scale)}")
    return lines


def chat_request(quantity: Quantity, may_keep: bool = False) -> str:
    """Return a message asking experts to send a quantity's values and reasons by private chat."""
    labels = quantity.method.read({}, quantity.scale).labels.values()
    unit = "Give percentages, so type 12 for 12%. " if quantity.scale.is_proportion else ""
    ask = (
        "To keep your answer, send me the word “keep” in a private message. To revise it, send me"
        if may_keep
        else "Please send me a private message with"
    )
    return (
        f"{quantity.name}. {ask} these numbers on one line: "
        f"{'; '.join(label.lower() for label in labels)}. {unit}Then add your reasons."
    )
