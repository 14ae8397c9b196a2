"""What the group sees of RIO's questions and of the distribution that they give."""

from collections.abc import Sequence

import streamlit as st

from shelf_workshop.charts import distributions, judgements
from shelf_workshop.presentation import phrases
from shelf_workshop.presentation.distributions import family_name
from shelf_workshop.widgets import (
    text,
)
from shelf_workshop.widgets.room import CROWD, Room
from shelf_workshop.workshop.meeting.findings import Findings, Outcome
from shelf_workshop.workshop.meeting.rio import Questions


def is_disputed(findings: Findings) -> bool:
    """Return whether a result was closed without everyone's acceptance, or has met an objection."""
    has_reason = bool(findings.closure and findings.closure.reason)
    return has_reason or findings.attempts[-1].responses.objecting > 0


def draw(room: Room) -> None:
    """Draw RIO's distribution if there is one, or else the questions or an introduction."""
    findings = room.view.current
    if attempt := findings.attempt:
        if room.view.part == "compare" and findings.statements:
            _comparison(room)
        else:
            feedback(room, attempt.outcomes)
    elif findings.questions:
        _questions(room, findings.questions)
    else:
        text.say(
            "RIO is a Rational Impartial Observer, who has read the evidence and heard "
            "everything said today. We will now agree what RIO would believe. It is not a "
            "vote, and you need not change your own mind.",
            style="large",
        )
        room.group()


def _questions(room: Room, questions: Questions) -> None:
    quantity = room.view.current.quantity
    if current := questions.current:
        text.say(
            phrases.rio_question(current, quantity),
            f"Question {len(questions.asked)} of 3.",
            "large",
        )
    else:
        text.say("Is this how RIO would share out the probability?", style="large")
    room.chart(judgements.allotted(questions, quantity), "allotted", "strip")
    if room.view.current.statements:
        content = judgements.bars(room.view.current.statements, quantity, me=room.me)
        room.chart(content, "bars")


def feedback(room: Room, outcomes: Sequence[Outcome]) -> None:
    """Draw the charts and statements for one distribution, or for two rival views."""
    quantity = room.view.current.quantity
    if len(outcomes) > 1:
        for number, (side, outcome) in enumerate(zip(room.sides(1, 1), outcomes, strict=True), 1):
            with side:
                text.heading(f"RIO {number}: {outcome.label}", 3)
                rivals = [other.proposal for other in outcomes]
                content = distributions.density(outcome.proposal, quantity, rivals)
                room.chart(content, f"density-{number}")
                _statements(room, outcome)
                _further_feedback(room, outcome, 1)
        return
    (outcome,) = outcomes
    draws = (distributions.density, distributions.cumulative)
    proposal = outcome.proposal
    for side, draw in zip(room.sides(1, 1), draws, strict=True):
        with side:
            room.chart(draw(proposal, quantity), draw.__name__)
    statements, context = room.sides(1, 1)
    with statements:
        _statements(room, outcome)
    with context:
        name = family_name(proposal.distribution, quantity.scale)
        text.say(f"{name}. The median is {proposal.at(50, quantity.scale)}.")
        if sample := phrases.prior_sample(proposal):
            text.say(sample)
        _further_feedback(room, outcome, 1 if sample else 2)
    if not room.shared:
        room.hundred(proposal)


def _statements(room: Room, outcome: Outcome) -> None:
    text.bullets(phrases.rio_statements(outcome.proposal, room.view.current.quantity.scale))
    text.say(phrases.RULING_OUT, style="quiet")


def _further_feedback(room: Room, outcome: Outcome, room_for: int) -> None:
    said = phrases.further_feedback(outcome, room.view.current.quantity.scale)
    for sentence in said[-room_for:] if room.shared else said:
        text.notice(sentence)


def _comparison(room: Room) -> None:
    findings = room.view.current
    crowded = room.shared and len(findings.statements) > CROWD
    left, right = (st.container(), st.container()) if crowded else room.sides(3, 2)
    with left:
        content = distributions.comparison(findings, room.me)
        room.chart(content, "comparison")
        text.say("RIO's bar is cut like the experts', and leaves out 1% tails.", style="quiet")
    if crowded:
        return
    with right:
        content = distributions.curves(
            findings, False, distributions.proposed_distributions(findings), room.me
        )
        room.chart(content, "densities")
