"""RIO's probabilities, the fits, and the experts' acceptance."""

from collections.abc import Sequence

from elicitation_core.errors import InputError
from elicitation_core.workshop import events as ev
from elicitation_core.workshop import rio
from elicitation_core.workshop.commands.base import Context, command
from elicitation_core.workshop.quartiles import disagreements
from elicitation_core.workshop.seats import TEAM
from elicitation_core.workshop.state import Elicitation
from elicitation_core.workshop.texts import passage


@command("facilitator")
def set_thresholds(
    ctx: Context,
    quantity: str,
    thresholds: Sequence[float],
    lower: float | None = None,
    upper: float | None = None,
) -> ev.RioAsked:
    """Choose RIO's questions. Answers stand up to the first question that has changed."""
    elicitation = ctx.at("agree", quantity)
    scale = elicitation.quantity.scale
    questions = rio.ask(
        thresholds,
        scale.lower if lower is None else lower,
        scale.upper if upper is None else upper,
        scale,
    )
    standing = []
    for old, new in zip(_asked(elicitation), questions.asked, strict=False):
        if old.probability is None or old.threshold != new.threshold:
            break
        standing.append(old.probability)
    return ev.RioAsked(quantity=quantity, questions=rio.answer(questions, standing, scale))


def _asked(elicitation: Elicitation) -> Sequence[rio.Question]:
    return elicitation.questions.asked if elicitation.questions else ()


def _questions(elicitation: Elicitation) -> rio.Questions:
    if elicitation.questions is None:
        raise InputError("The facilitator has not chosen the three thresholds yet.")
    return elicitation.questions


@command(*TEAM)
def give_probabilities(ctx: Context, quantity: str, probabilities: Sequence[float]) -> ev.RioAsked:
    """Record RIO's answers so far, in the order asked."""
    elicitation = ctx.at("agree", quantity)
    if elicitation.closure:
        raise InputError("This quantity is closed. The facilitator can reopen it.")
    questions = rio.answer(_questions(elicitation), probabilities, elicitation.quantity.scale)
    return ev.RioAsked(quantity=quantity, questions=questions)


@command("facilitator")
def reconsider(ctx: Context, quantity: str) -> ev.RioAsked:
    """Take the distribution off the table, to change RIO's answers or the family."""
    return ev.RioAsked(quantity=quantity, questions=ctx.at("agree", quantity).questions)


@command("facilitator")
def propose_fit(ctx: Context, quantity: str, family: str = "beta") -> ev.Proposed:
    elicitation = ctx.at("agree", quantity)
    proposal = rio.fitted(_questions(elicitation), family, elicitation.quantity.scale)
    return ev.Proposed(quantity=quantity, proposal=proposal)


@command("facilitator")
def propose_pool(ctx: Context, quantity: str, reason: str = "") -> ev.Proposed:
    elicitation = ctx.at("agree", quantity)
    if (pool := elicitation.pool()) is None:
        raise InputError("No expert has given a judgement, so there is nothing to pool.")
    disputed = bool(disagreements(elicitation.statements))
    reason = passage(reason, "why the pool is used despite the disagreement", required=disputed)
    return ev.Proposed(
        quantity=quantity, proposal=rio.pooled(pool), reason=reason if disputed else ""
    )


@command("expert", "facilitator")
def respond(
    ctx: Context,
    quantity: str,
    attempt: int,
    accepts: bool,
    comment: str = "",
    expert: str | None = None,
) -> ev.Responded:
    """Accept or object. A response that crosses the closing of the quantity still counts."""
    expert, elicitation = ctx.expert(expert), ctx.elicitation(quantity)
    if ctx.state.outstanding(expert):
        raise InputError("An expert's own judgements come before any response to RIO's.")
    if not elicitation.on_table or attempt != len(elicitation.attempts):
        raise InputError("That distribution has been set aside. Please look at the next one.")
    comment = passage(comment, "what seems wrong", required=not accepts)
    return ev.Responded(
        expert=expert, quantity=quantity, attempt=attempt, accepts=accepts, comment=comment
    )


@command("facilitator")
def close(ctx: Context, quantity: str, reason: str = "") -> ev.Accepted:
    """Take the distribution on the table as the result."""
    elicitation = ctx.at("agree", quantity)
    if not elicitation.on_table or elicitation.closure:
        raise InputError("No distribution is waiting to be accepted.")
    unanimous = ctx.state.is_unanimous(elicitation)
    reason = passage(
        reason, "why you are closing without everyone's acceptance", required=not unanimous
    )
    return ev.Accepted(
        quantity=quantity, reason="" if unanimous else reason, pool=elicitation.pool()
    )
