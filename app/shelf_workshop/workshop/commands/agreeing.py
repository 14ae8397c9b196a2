"""RIO's probabilities, the fits, and the experts' acceptance."""

from collections.abc import Sequence

from elicitation_core.errors import InputError
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands.base import Context, command
from shelf_workshop.workshop.meeting import rio
from shelf_workshop.workshop.meeting.expert_pools import POOLS, PoolKind, PoolSpecification, pool_of
from shelf_workshop.workshop.meeting.findings import Feedback, RivalView
from shelf_workshop.workshop.meeting.seats import TEAM
from shelf_workshop.workshop.queries import agenda, coherence
from shelf_workshop.workshop.questions.challenges import disagreements
from shelf_workshop.workshop.state import progress
from shelf_workshop.workshop.state.parts import Elicitation
from shelf_workshop.workshop.texts import line, passage

_WHY = "why these values were chosen"
_WHY_REOPENED = "why the result is reopened"


@command("facilitator")
def set_thresholds(
    ctx: Context,
    quantity: str,
    thresholds: Sequence[float],
    lower: float | None = None,
    upper: float | None = None,
) -> ev.RioAsked:
    """Set the thresholds at which the group is asked for its (RIO) probabilities.

    Probabilities already given are kept, up to the first threshold that has changed.
    """
    elicitation = ctx.at("agree", quantity)
    scale = elicitation.quantity.scale
    questions = rio.ask(
        thresholds,
        scale.lower if lower is None else scale.checked(lower),
        scale.upper if upper is None else scale.checked(upper),
    )
    standing = []
    for old, new in zip(_asked(elicitation), questions.asked, strict=False):
        if old.probability is None or old.threshold != new.threshold:
            break
        standing.append(old.probability)
    return ev.RioAsked(quantity=quantity, questions=rio.answer(questions, standing, scale))


def _asked(elicitation: Elicitation) -> Sequence[rio.RioQuestion]:
    return elicitation.questions.asked if elicitation.questions else ()


def _questions(elicitation: Elicitation) -> rio.Questions:
    if elicitation.questions is None:
        raise InputError("The facilitator has not chosen the three thresholds yet.")
    return elicitation.questions


@command(*TEAM)
def give_probabilities(ctx: Context, quantity: str, probabilities: Sequence[float]) -> ev.RioAsked:
    """Record the group's (RIO) probabilities so far for a quantity, in the order asked."""
    elicitation = ctx.at("agree", quantity)
    if elicitation.closure:
        raise InputError("This quantity is closed. The facilitator can reopen it.")
    questions = rio.answer(_questions(elicitation), probabilities, elicitation.quantity.scale)
    return ev.RioAsked(quantity=quantity, questions=questions)


@command("facilitator")
def reconsider(ctx: Context, quantity: str, afresh: bool = False, reason: str = "") -> ev.RioAsked:
    """Withdraw a quantity's proposed or agreed distribution, so that the group can revise it.

    With `afresh`, RIO's questions and answers are discarded too.
    """
    elicitation = ctx.at("agree", quantity)
    clashes = coherence.on_table(ctx.state, elicitation) if elicitation.closure else []
    return ev.RioAsked(
        quantity=quantity,
        questions=None if afresh else elicitation.questions,
        reason=passage(reason, _WHY_REOPENED),
        conflict=clashes[0].facts if clashes else None,
    )


@command("facilitator")
def propose_fit(ctx: Context, quantity: str, family: str) -> ev.Proposed:
    """Propose to the group a distribution of this family, fitted to RIO's probabilities."""
    elicitation = ctx.at("agree", quantity)
    proposal = rio.fitted(_questions(elicitation), family, elicitation.quantity.scale)
    return ev.Proposed(quantity=quantity, proposal=proposal)


@command("facilitator")
def propose_pool(
    ctx: Context, quantity: str, reason: str = "", recipe: PoolSpecification | None = None
) -> ev.Proposed:
    """Propose to the group a pool of the experts' distributions as the result.

    A reason is required if the experts disagree significantly.
    """
    elicitation = ctx.at("agree", quantity)
    if elicitation.on_table and any(h.is_uncounted for h in elicitation.answers.values()):
        raise InputError(
            "A late answer has not been counted yet. Withdraw the proposed distribution first, so "
            "that the pool can include it."
        )
    judged, scale = elicitation.judged, elicitation.quantity.scale
    experts = {ctx.state.letters[who]: who for who in judged}
    pool, members = pool_of({letter: judged[who] for letter, who in experts.items()}, scale, recipe)
    disputed = bool(disagreements({w: a.statement for w, a in judged.items() if a.statement}))
    reason = passage(reason, "why the pool is used despite the disagreement", required=disputed)
    return ev.Proposed(
        quantity=quantity,
        proposal=rio.pooled(pool, scale),
        members=tuple(experts[letter] for letter in members),
        reason=reason if disputed else "",
    )


@command("facilitator")
def propose_two(
    ctx: Context,
    quantity: str,
    labelled: Sequence[tuple[int, str]],
    kind: PoolKind | None = None,
    weights: Sequence[float] = (1, 1),
) -> ev.Proposed:
    """Propose two earlier attempts as rival views, kept separate or pooled as `kind` says."""
    elicitation = ctx.at("agree", quantity)
    single = {a.number: a.proposal for a in elicitation.attempts if a.proposal and not a.camps}
    if len({number for number, _ in labelled} & single.keys()) != 2 or len(labelled) != 2:
        raise InputError("Choose a different distribution for each of the two views.")
    camps = tuple(
        RivalView(text=line(label, "a name for each view"), attempt=number, proposal=single[number])
        for number, label in labelled
    )
    if camps[0].text == camps[1].text:
        raise InputError("Give the two views different names.")
    if kind is None:
        return ev.Proposed(quantity=quantity, proposal=None, camps=camps)
    if min(weights) <= 0:
        raise InputError("Give each view a weight above zero.")
    pool = POOLS[kind]([camp.proposal.distribution for camp in camps], weights)
    proposal = rio.pooled(pool, elicitation.quantity.scale)
    return ev.Proposed(quantity=quantity, proposal=proposal, camps=camps)


@command("facilitator")
def give_feedback(
    ctx: Context, quantity: str, level: float | None = None, value: float | None = None
) -> ev.FeedbackGiven:
    """Show the group a percentile of the proposed distribution, or its chance below a value."""
    elicitation = ctx.at("agree", quantity)
    if not elicitation.on_table:
        raise InputError("No distribution is being proposed to the group at the moment.")
    forms = [outcome.proposal.distribution for outcome in elicitation.attempts[-1].outcomes]
    return ev.FeedbackGiven(
        quantity=quantity, feedback=tuple(Feedback.of(form, level, value) for form in forms)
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
    """Record that an expert accepts a proposed distribution, or objects to it.

    An objection is recorded even if the attempt has since been closed or set aside.
    """
    expert, elicitation = ctx.expert(expert), ctx.elicitation(quantity)
    if progress.outstanding(ctx.state, expert):
        raise InputError(
            "Experts must give their own judgements before they can accept or object to RIO's "
            "distribution."
        )
    if not elicitation.history(expert).current:
        raise InputError(
            "This distribution was proposed before that expert had answered, so they are not "
            "asked to accept it."
        )
    if not 1 <= attempt <= len(elicitation.attempts):
        raise InputError("The group was shown no such distribution.")
    is_current = elicitation.on_table and attempt == len(elicitation.attempts)
    if accepts and not is_current:
        raise InputError("That distribution has been withdrawn. Please look at the next one.")
    if elicitation.attempts[attempt - 1].computed_by:
        raise InputError(
            "This result was calculated by the aggregation rule, so the experts are not asked to "
            "accept it."
        )
    comment = passage(comment, "what seems wrong", required=not accepts)
    return ev.Responded(
        expert=expert, quantity=quantity, attempt=attempt, accepts=accepts, comment=comment
    )


@command("facilitator")
def close(
    ctx: Context,
    quantity: str,
    reason: str = "",
    rationale: str = "",
    *,
    go_on: bool = False,
    aloud: bool = False,
) -> ev.Accepted:
    """Accept the proposed distribution as a quantity's result.

    `rationale` says why it was chosen, and a `reason` is required unless everyone accepts it. With
    `aloud`, everyone present who has not responded has said that they accept it. With `go_on`, the
    meeting moves to its next step.
    """
    elicitation = ctx.at("agree", quantity)
    if not elicitation.on_table or elicitation.closure:
        raise InputError("No distribution is waiting to be accepted.")
    if clashes := coherence.on_table(ctx.state, elicitation):
        other = ctx.elicitation(clashes[0].other(quantity)).quantity.name
        raise InputError(f"{clashes[0].said} Change this distribution, or revisit “{other}”.")
    heard = elicitation.hearing.latest if elicitation.hearing else {}
    expected = progress.expected_to_respond(ctx.state, elicitation)
    spoken = tuple(who for who in expected if aloud and who not in heard)
    for expert in spoken:
        respond(quantity, len(elicitation.attempts), True, expert=expert).decide(ctx)
    unanimous = progress.is_unanimous(ctx.state, elicitation, spoken)
    if aloud and not unanimous:
        why = "an expert has objected" if ctx.state.present else "no expert is present"
        raise InputError(
            f"Acceptance by everyone cannot be recorded, because {why}. To close anyway, give "
            "your reason under “If not everyone accepts”."
        )
    reason = passage(
        reason, "why you are closing without everyone's acceptance", required=not unanimous
    )
    return ev.Accepted(
        quantity=quantity,
        reason="" if unanimous else reason,
        pool=elicitation.pool(),
        rationale=passage(rationale, _WHY),
        to=agenda.next_place(ctx.state) if go_on else None,
        spoken=spoken,
    )


@command("facilitator")
def keep_result(ctx: Context, quantity: str, objections: int, reason: str = "") -> ev.Accepted:
    """Decide that a closed result stays as it is, despite objections that arrived late.

    `objections` is the number that the facilitator has read. A `reason` is needed if any of them is
    to the result itself, and not to an earlier attempt.
    """
    elicitation = ctx.elicitation(quantity)
    pending = {}
    for number, hearing in elicitation.hearings.items():
        pending[number] = sum(said.pending for said in hearing.shown(ctx.state.letters).objections)
    if not (elicitation.closure and any(pending.values())):
        raise InputError("No objection to a closed result is waiting for a decision.")
    if sum(pending.values()) != objections:
        raise InputError("The objections have just changed. Read them, then try again.")
    is_disputed = bool(pending.get(len(elicitation.attempts)))
    reason = passage(reason, "why the result is kept", required=is_disputed)
    return ev.Accepted(
        quantity=quantity, reason=reason if is_disputed else "", pool=elicitation.closure.pool
    )


@command(*TEAM)
def explain(
    ctx: Context, quantity: str, attempt: int, rationale: str, *, add: bool = False
) -> ev.Explained:
    """Record why the group chose a proposed distribution's values, at the time or afterwards.

    The words replace any reasons that are saved or, with `add`, follow them.
    """
    attempts = ctx.elicitation(quantity).attempts
    if not any(a.number == attempt and not a.computed_by for a in attempts):
        raise InputError("The group was shown no such distribution.")
    if add:
        rationale = f"{attempts[attempt - 1].rationale}\n{rationale}"
    return ev.Explained(quantity=quantity, attempt=attempt, rationale=passage(rationale, _WHY))


@command("facilitator")
def reopen_clashing(ctx: Context, quantity: str, other: str, reason: str = "") -> ev.RioAsked:
    """Reopen the `other` quantity's result, which conflicts with this quantity's proposal."""
    clashes = coherence.on_table(ctx.state, ctx.at("agree", quantity))
    clash = next((clash for clash in clashes if clash.other(quantity) == other), None)
    if clash is None:
        raise InputError("These two results no longer conflict, so neither was withdrawn.")
    return ev.RioAsked(
        quantity=other,
        questions=ctx.elicitation(other).questions,
        reason=passage(reason, _WHY_REOPENED),
        conflict=clash.facts,
    )
