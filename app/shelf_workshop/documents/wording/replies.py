"""What became of a reply, the doubts that an answer raises, and the email that goes with a form."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from elicitation_core.errors import InputError
from elicitation_core.numbers import count, listed
from shelf_workshop.documents.wording import distributions, phrases
from shelf_workshop.workshop.meeting.lessons import LESSONS
from shelf_workshop.workshop.meeting.replies import Fate, Outcome, Unsaved
from shelf_workshop.workshop.privacy.views import Member, View
from shelf_workshop.workshop.questions.asking import Statement
from shelf_workshop.workshop.questions.challenges import BELOW_ONE_PERCENT, FIT, challenges
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.service.papers import Papers

_TOGETHER: dict[Outcome, str] = {
    "saved": "Saved",
    "repeated": "Nothing new, so nothing changed",
    "blank": "Not filled in",
}
_ALONE: dict[Outcome, str] = {
    "saved": "saved",
    "repeated": "nothing new",
    "held": "not saved yet",
    "stale": "out of date",
}
SET_ASIDE = (
    "This question has changed, so your earlier answer has been set aside. Please read it again, "
    "and answer afresh."
)


class Query(NamedTuple):
    """Something that an expert must read, and say yes to, before their answer counts."""

    text: str
    question: str


def doubts(
    view: View, member: Member, quantity: Quantity, statement: Statement
) -> dict[str, Query]:
    """Return the challenges to an answer, and any curve to accept, by the name that confirms it."""
    evidence, scale = view.findings[quantity.id].evidence, quantity.scale
    found = {
        name: Query(
            text,
            "Do you really mean less than 1%? If not, change your values."
            if name in BELOW_ONE_PERCENT
            else "Do you stand by your values? If not, change them.",
        )
        for name, text in challenges(
            statement, quantity, evidence, view.own_statements(member)
        ).items()
    }
    if quantity.shows_fit and not statement.why_unfittable():
        try:
            curve = statement.fitted(scale).distribution
        except InputError:
            # Saving the answer says why.
            return found
        spread = curve.ppf(0.9) - curve.ppf(0.1)
        said = phrases.four_statements(lambda p: scale.rounded(curve.ppf(p / 100), spread), "It")
        family = distributions.family_name(curve, scale)
        text = f"We have drawn a curve through your answer ({family}). {' '.join(said)}"
        found[FIT] = Query(text, "Do you accept this curve? If not, change your values.")
    return found


def reasons_held(papers: Papers, held: Unsaved) -> list[str]:
    """Say all that stands between a part of a reply and its being saved."""
    view, why = papers.view, held.fate.why
    if held.part.kind != "answer":
        return [why]
    quantity = view.findings[held.part.id].quantity
    statement = quantity.method.read(held.typed, quantity.scale).statement
    queries = doubts(view, papers.me, quantity, statement) if statement else {}
    return [*filter(None, [fault(why, queries)]), *(query.text for query in queries.values())]


def fault(why: str, queries: Mapping[str, Query]) -> str:
    """Return why an answer is held, unless that is only one of these queries."""
    is_query = any(query.text in why for query in queries.values())
    return "" if is_query or (FIT in queries and why.startswith("Accept")) else why


def fates(found: Sequence[Fate]) -> list[str]:
    """Word a reply's fate: a line for all that needs nothing more, and one for each exception."""
    lines = [
        f"{heading}: {listed(subjects)}."
        for outcome, heading in _TOGETHER.items()
        if (subjects := [f.subject for f in found if f.outcome == outcome and not f.why])
    ]
    return lines + [f"{f.subject}: {_ALONE[f.outcome]}. {f.why}" for f in found if f.why]


def to_do(papers: Papers) -> list[str]:
    """Return what is still wanted from an expert, other than the answers to queries."""
    me = papers.me
    open_parts = [part for part in papers.parts if not papers.held(part)]
    kinds = [part.kind for part in open_parts]
    asked = [p for p in open_parts if p.round and not me.tasks[p.id].history.decided(p.round)]
    later = max((part.round for part in asked), default=1)
    wanted = {
        "a few details about yourself": "person" in kinds,
        count(len(papers.view.course) - me.lessons_passed, "short lesson"): "lessons" in kinds,
        "the evidence dossier, to read": "dossier" in kinds,
        count(len(asked), "question")
        + (f", to keep or revise in round {later}" if later > 1 else ""): bool(asked),
        "what your answers imply together": "relation" in kinds,
        "the draft report and record, to check": "record" in kinds and me.standing != "commented",
    }
    return [task for task, is_wanted in wanted.items() if is_wanted]


def status(papers: Papers) -> str:
    """Say, for the facilitator, where an expert's forms stand."""
    me, held = papers.me, list(filter(None, map(papers.held, papers.parts)))
    said = [f"{count(len(held), 'query', 'queries')} to answer."] if held else []
    if wanted := to_do(papers):
        said.append(f"Still wanted: {'; '.join(wanted)}.")
    said = said or ["Nothing is wanted now."]
    if unused := [each.fate.subject for each in papers.unsaved if each.fate.outcome == "stale"]:
        said.append(f"Not used, and kept under “Email”: {'; '.join(unused)}.")
    if me.standing in ("approved", "commented") and (comment := me.reviews[-1].comment):
        did = (
            "Approves the draft, with a comment" if me.reviews[-1].approves else "Asks for a change"
        )
        said.insert(0, f"{did}: “{comment}”")
    return " ".join(said)


def _review(me: Member) -> str:
    """Acknowledge an expert's last comment on the draft."""
    if not (me.reviews and (comment := me.reviews[-1].comment)):
        return ""
    since = {
        "approved": "We have your approval, and will consider this too.",
        "commented": "We will consider this, and send you the draft again if it changes.",
    }.get(me.standing, "The draft has changed since then.")
    return f"On the draft report and record, you wrote “{comment}” {since}"


def points(papers: Papers) -> Iterator[str]:
    """What an expert should look at, from what they sent."""
    view, me = papers.view, papers.me
    for unsaved in papers.unsaved:
        if unsaved.fate.outcome == "held":
            yield f"{unsaved.fate.subject}: {' '.join(reasons_held(papers, unsaved))}"
        elif unsaved.step in ("", view.step.id):
            yield f"{unsaved.fate.subject}: {unsaved.fate.why}"
    for quantity, task in me.tasks.items():
        is_set_aside = task.asked_again and task.round and not task.history.given
        if said := task.sent_back or (is_set_aside and SET_ASIDE):
            yield f"“{view.findings[quantity].quantity.name}”: {said}"
    for name, tried in me.lessons.items():
        if name not in me.learnt and any(part.kind == "lessons" for part in papers.parts):
            feedback = LESSONS[name].options[tried.option].feedback
            yield f"The lesson “{LESSONS[name].title}”: {feedback} Please try another answer."
    for comment in me.comments:
        if comment.message and view.early:
            yield f"You wrote “{comment.text}” Our answer: {comment.message}"


def email(papers: Papers, files: Sequence[str], signature: str) -> str:
    """The message that goes with an expert's form, which is the first of the attached `files`."""
    view, me = papers.view, papers.me
    listing, wanted = [f"- {point}" for point in points(papers)], to_do(papers)
    is_first = not (me.person.declared or papers.unsaved or me.lessons)
    is_held = any(map(papers.held, papers.parts))
    paragraphs = [
        f"Dear {me.person.name},",
        f"We would value your judgement in an expert workshop: {view.title}."
        if is_first
        else f"Thank you for your help with “{view.title}”.",
        view.purpose if is_first else "",
        "Please look at these points from what you sent:" if listing else "",
        *listing,
        _review(me),
        "The attached form has what you typed. On each sheet that is marked “Not saved yet”, "
        "change it, or confirm it in the yellow box under the query. If you change your values, "
        "answer the check below them again."
        if is_held
        else "",
        f"The attached form asks for this: {'; '.join(wanted)}." if wanted else "",
        "It opens in Excel or LibreOffice, and has no macros. Fill in "
        "the yellow boxes, save it, and send it back to me alone. Please do not discuss your own "
        "figures with the other experts, or look at any model's predictions. Your answers will be "
        "reported under a letter, never under your name."
        if is_first
        else "Please send the form back to me alone."
        if wanted or is_held
        else "Nothing more is needed from you now. Use the attached form only if you want to add "
        "or change something."
        if files
        else "Nothing more is needed from you now.",
        f"With thanks,\n{signature}".strip(),
        f"Attached: {'; '.join(files)}" if files else "",
    ]
    return "\n\n".join(filter(None, paragraphs))


def saved_answers(papers: Papers) -> list[str]:
    quantities = {q: findings.quantity for q, findings in papers.view.findings.items()}
    answers = {q: task.history.current for q, task in papers.me.tasks.items()}
    return [
        f"{quantities[q].name}: {answer.in_words(quantities[q].scale)}"
        for q, answer in answers.items()
        if answer
    ]


def chat_request(quantity: Quantity) -> str:
    """Ask for a quantity's values in a way that the grid can read."""
    labels = quantity.method.read({}, quantity.scale).labels.values()
    unit = "Type 12 for 12%. " if quantity.scale.is_proportion else ""
    return (
        f"{quantity.name}. Please write to me alone, with these numbers in one line and then your "
        f"reasons: {'; '.join(label.lower() for label in labels)}. {unit}"
    ).strip()
