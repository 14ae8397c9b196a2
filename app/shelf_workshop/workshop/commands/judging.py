"""Training, and the experts' own judgements."""

from collections.abc import Collection, Mapping

from elicitation_core.errors import InputError, UnconfirmedError
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands.base import Context, command
from shelf_workshop.workshop.meeting.interview import HazardView, asks_hazard
from shelf_workshop.workshop.meeting.lessons import LESSONS
from shelf_workshop.workshop.queries import agenda, trial_evidence
from shelf_workshop.workshop.questions.challenges import CHECKED, FIT, challenges
from shelf_workshop.workshop.texts import passage

REASONS = "the reasons for this answer"


@command("expert")
def answer_lesson(ctx: Context, lesson: str, option: int) -> ev.LessonAnswered:
    """Record the option that an expert chose in a training lesson, and whether it is right."""
    options = LESSONS[lesson].options if lesson in LESSONS else ()
    if not 0 <= option < len(options):
        raise InputError("Choose one of the answers.")
    return ev.LessonAnswered(lesson=lesson, option=option, right=options[option].right)


def _round(ctx: Context, expert: str, quantity: str) -> int:
    ctx.elicitation(quantity)
    if not (ctx.state.people[expert].declared or ctx.state.has_judged(expert)):
        raise InputError("Please fill in the form about experience and interests before answering.")
    if (number := agenda.open_round(ctx.state, expert, quantity)) is None:
        raise InputError(
            "This round is not open, so nothing was changed. What you typed is kept. Tell the "
            "facilitator if it matters."
        )
    return number


@command("expert", "facilitator")
def submit(
    ctx: Context,
    quantity: str,
    typed: Mapping[str, str],
    rationale: str,
    confirmed: Collection[str] = (),
    expert: str | None = None,
    *,
    family: str | None = None,
) -> ev.Answered:
    """Check and record an expert's typed judgement of a quantity, with their reasons.

    `confirmed` names the checks and challenges that the expert has confirmed. `typed` also holds
    any view of the hazard that an interview asks for.
    """
    expert = ctx.expert(expert)
    number = _round(ctx, expert, quantity)
    subject = ctx.elicitation(quantity).quantity
    statement = subject.method.read(typed, subject.scale).require()
    own = {
        other: said
        for other in ctx.state.quantities
        if (said := ctx.state.elicitations[other.id].history(expert).statement)
    }
    doubts = challenges(statement, subject, trial_evidence.evidence_for(ctx.state, subject), own)
    for name, doubt in doubts.items():
        if name not in confirmed:
            raise UnconfirmedError(f"Change your answer or confirm it. {doubt}")
    if CHECKED not in confirmed:
        raise InputError(
            f"Answer the {'bet' if statement.equal_ranges else 'check'} above first"
            f"{'' if rationale.strip() else ', and give your reasons'}. If these values "
            "are not what you believe, change them."
        )
    shows_fit = subject.shows_fit and not statement.why_unfittable()
    if shows_fit and FIT not in confirmed:
        raise UnconfirmedError(
            "Accept the curve first. If it is wrong, change your values or try another curve."
        )
    return ev.Answered(
        expert=expert,
        quantity=quantity,
        round=number,
        statement=statement,
        distribution=statement.fitted(subject.scale, family if shows_fit else None).distribution,
        rationale=passage(rationale, REASONS, required=True),
        confirmed=(*doubts, FIT) if shows_fit else tuple(doubts),
        hazard=HazardView.read(typed) if asks_hazard(ctx.state.protocol, subject) else None,
        via=ctx.channel,
    )


@command("expert", "facilitator")
def decline(ctx: Context, quantity: str, reason: str, expert: str | None = None) -> ev.Answered:
    """Record that an expert will not answer a question, with their reason."""
    expert = ctx.expert(expert)
    return ev.Answered(
        expert=expert,
        quantity=quantity,
        round=_round(ctx, expert, quantity),
        statement=None,
        rationale=passage(reason, "the reason for not answering", required=True),
        via=ctx.channel,
    )


@command("expert", "facilitator")
def keep(ctx: Context, quantity: str, expert: str | None = None) -> ev.AnswerKept:
    """Record that an expert keeps their earlier answer in the round that is open."""
    expert = ctx.expert(expert)
    number = _round(ctx, expert, quantity)
    if not ctx.elicitation(quantity).history(expert).has_answered:
        raise InputError("There is no answer to keep yet.")
    return ev.AnswerKept(expert=expert, quantity=quantity, round=number, via=ctx.channel)


@command("facilitator")
def send_back(ctx: Context, expert: str, quantity: str, message: str) -> ev.SentBack:
    """Withdraw an answer that shows a misunderstanding, with a message for that expert alone."""
    if not ctx.elicitation(quantity).history(ctx.expert(expert)).has_answered:
        raise InputError("There is no answer to send back.")
    if obstacle := agenda.change_obstacle(ctx.state, ctx.elicitation(quantity)):
        raise InputError(obstacle)
    message = passage(message, "a message for the expert", required=True)
    return ev.SentBack(expert=expert, quantity=quantity, message=message)
