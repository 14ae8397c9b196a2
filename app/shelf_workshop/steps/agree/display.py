"""What the group sees of RIO's questions and of the distribution that they give."""

from collections.abc import Sequence

from elicitation_core.distributions.forms import Distribution
from elicitation_core.numbers import count
from shelf_workshop.charts import distributions, judgements
from shelf_workshop.presentation import phrases
from shelf_workshop.presentation.distributions import family_name
from shelf_workshop.widgets import implied_risk, text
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
        # The console has this warning above the buttons that close the result.
        if not room.view.console:
            implied_risk.contradictions(room.view, attempt.outcomes)
        if room.view.part == "compare" and findings.statements:
            _comparison(room)
        elif room.view.part == "cumulative":
            _cumulative(room, attempt.outcomes)
        else:
            feedback(room, attempt.outcomes)
    elif findings.questions:
        _questions(room, findings.questions)
    else:
        text.say(
            "RIO is an imaginary Rational Impartial Observer, who has read the evidence and "
            "heard everything said today. We will now agree what RIO would believe, and draw it "
            "as a curve of uncertainty, or distribution. It is not a vote, and you need not "
            "change your own mind.",
            style="large",
        )
        room.group()


def _questions(room: Room, questions: Questions) -> None:
    quantity = room.view.current.quantity
    if current := questions.current:
        text.say(
            phrases.rio_question(current, quantity),
            f"RIO's question {len(questions.asked)} of 3.",
            "large",
        )
    else:
        text.say("Does RIO agree with the chance shown for each range?", style="large")
    room.chart(judgements.allotted(questions, quantity), "allotted", "strip")
    if room.view.current.statements:
        content = judgements.bars(room.view.current.statements, quantity, me=room.me)
        room.beside_curves(content, "bars")


def _named(outcomes: Sequence[Outcome]) -> dict[str, Distribution]:
    names = ["RIO"] if len(outcomes) == 1 else ["RIO 1", "RIO 2"]
    return {name: o.proposal.distribution for name, o in zip(names, outcomes, strict=True)}


def feedback(room: Room, outcomes: Sequence[Outcome]) -> None:
    """Draw the charts and statements for one distribution, or for two rival views."""
    if len(outcomes) > 1:
        _rival_views(room, outcomes)
        return
    quantity, (outcome,) = room.view.current.quantity, outcomes
    proposal, curves = outcome.proposal, room.curves(_named(outcomes))
    charts = {"curves": curves} if curves else {}
    charts["density"] = distributions.density(proposal, quantity)
    # The shared screen has room for two charts, and has this one in a view of its own.
    if not (curves and room.shared):
        charts["cumulative"] = distributions.cumulative(proposal, quantity)
    for side, (key, content) in zip(room.sides(*[1] * len(charts)), charts.items(), strict=True):
        with side:
            room.chart(content, key)
    statements, context = room.sides(1, 1)
    with statements:
        median = proposal.at(50, quantity.scale)
        text.say("In RIO's view:", f"RIO's best guess (the median) is {median}.")
        _statements(room, outcome)
        _further_feedback(room, outcome, 1 if curves else 2)
    with context:
        implied_risk.meaning(room.view, outcome)
        text.say(
            f"{_whose_answers(room.view.current)} {phrases.prior_sample(proposal)}".strip(),
            style="quiet",
        )
        if room.view.console:
            text.say(family_name(proposal.distribution, quantity.scale), "Distribution:", "quiet")
    if not room.shared:
        room.hundred(proposal)


def _whose_answers(findings: Findings) -> str:
    """Return a sentence saying that RIO's distribution is a pool, if it is one."""
    if not (findings.attempt and (members := findings.attempt.members)):
        return ""
    return f"This curve combines the answers of {count(len(members), 'expert')}."


def _rival_views(room: Room, outcomes: Sequence[Outcome]) -> None:
    quantity, rivals = room.view.current.quantity, [outcome.proposal for outcome in outcomes]
    # The shared screen has no room for the curves here, and has them beside the experts' bars.
    if not room.shared and (curves := room.curves(_named(outcomes))):
        room.chart(curves, "curves")
    for number, (side, outcome) in enumerate(zip(room.sides(1, 1), outcomes, strict=True), 1):
        with side:
            text.heading(f"RIO {number}: {outcome.label}", 3)
            density = distributions.density(outcome.proposal, quantity, rivals)
            room.chart(density, f"density-{number}")
            _statements(room, outcome)
            _further_feedback(room, outcome, 1)
            if not room.shared:
                implied_risk.meaning(room.view, outcome)


def _statements(room: Room, outcome: Outcome) -> None:
    text.bullets(phrases.rio_statements(outcome.proposal, room.view.current.quantity.scale))


def _further_feedback(room: Room, outcome: Outcome, room_for: int) -> None:
    said = phrases.further_feedback(outcome, room.view.current.quantity.scale)
    for sentence in said[-room_for:] if room.shared else said:
        text.notice(sentence)


def _densities(room: Room) -> None:
    findings = room.view.current
    proposed = distributions.proposed_distributions(findings)
    room.chart(distributions.curves(findings, False, proposed, room.me), "densities")


def _about_pool(findings: Findings) -> str:
    """Return a sentence that explains the linear pool, if the charts show it."""
    if "Pool" not in distributions.proposed_distributions(findings):
        return ""
    return " “Pool” is a simple average of the experts' answers, shown only for comparison."


def _comparison(room: Room) -> None:
    findings = room.view.current
    outcomes, bars = findings.attempts[-1].outcomes, distributions.comparison(findings, room.me)
    caption = (
        "RIO's bar covers all but the most extreme values, in four parts that are about equally "
        f"likely.{_about_pool(findings)}"
    )
    if findings.quantity.survival or (room.shared and len(findings.statements) > CROWD):
        room.beside_curves(bars, "comparison", _named(outcomes), caption)
        for side, outcome in zip(room.sides(*[1] * len(outcomes)), outcomes, strict=True):
            with side:
                implied_risk.meaning(room.view, outcome)
        return
    left, right = room.sides(3, 2)
    with left:
        room.chart(bars, "comparison")
        text.say(caption, style="quiet")
    with right:
        _densities(room)


def _cumulative(room: Room, outcomes: Sequence[Outcome]) -> None:
    findings = room.view.current
    if len(outcomes) == 1:
        content = distributions.cumulative(outcomes[0].proposal, findings.quantity)
    else:
        content = distributions.curves(findings, True, _named(outcomes), room.me)
    left, right = room.sides(1, 1)
    with left:
        room.chart(content, "cumulative")
        text.say(
            "Pick a value along the bottom. The line's height there is how sure RIO is that the "
            "true figure is that value or less.",
            style="quiet",
        )
    with right:
        _densities(room)
        text.say(
            f"The higher a curve is, the more believable that value is.{_about_pool(findings)}",
            style="quiet",
        )
