"""Writes up the distributions proposed to the group, its responses, and the one chosen."""

from collections.abc import Iterator
from functools import partial

from elicitation_core.numbers import (
    capitalised,
    count,
    count_in_words,
    listed,
    ordinal,
    some_of,
    spelled,
)
from shelf_workshop.charts import distributions, relations
from shelf_workshop.charts.spec import Chart, Table
from shelf_workshop.declared_text import compose, join, public
from shelf_workshop.documents.document import Document
from shelf_workshop.documents.sections.groups import GroupMember, QuantityGroup, transposed
from shelf_workshop.presentation import phrases
from shelf_workshop.presentation.distributions import describe_distribution, parameter_table
from shelf_workshop.workshop.meeting.findings import (
    Attempt,
    Findings,
    Outcome,
    Responses,
    final_outcomes,
)
from shelf_workshop.workshop.privacy.session import Session

WHY = "The group's reasoning."
_FEEDBACK_LEVELS = 1, 10, 90, 99


def _put_to_the_group(findings: Findings) -> list[Attempt]:
    """Return the attempts that the group discussed, leaving out any that a rule computed."""
    return [attempt for attempt in findings.attempts if not attempt.computed_by]


def _each_proposal(member: GroupMember) -> Iterator[tuple[str, Attempt, Outcome]]:
    """Yield a row label, the attempt and the outcome for each distribution that was proposed."""
    for attempt in _put_to_the_group(member.findings):
        for outcome in attempt.outcomes:
            yield join(", ", [public(str(attempt.number)), outcome.label]), attempt, outcome


def probabilities(member: GroupMember, attempt: Attempt, outcome: Outcome) -> str:
    """Return RIO's stated probabilities as text, a line each, with the fitted ones in brackets.

    A proposal that was not fitted to stated probabilities gets a dash.
    """
    if attempt.camps or not outcome.proposal.questions:
        return "–"
    asked = distributions.fit_table(outcome.proposal, member.quantity).rows
    return "\n".join(f"{values}: {said} ({fitted})" for values, said, fitted in asked)


def _attempts(member: GroupMember) -> Table:
    rows = [
        [
            number,
            probabilities(member, attempt, outcome),
            describe_distribution(outcome.proposal.distribution, member.quantity.scale),
            phrases.responses(attempt.responses, True),
        ]
        for number, attempt, outcome in _each_proposal(member)
    ]
    return Table(
        ["Proposal", "Probabilities stated (and fitted)", "Distribution", "Responses"], rows
    )


def _feedback(member: GroupMember) -> Table:
    scale, rows = member.quantity.scale, []
    for number, _, (_, proposal, _) in _each_proposal(member):
        row = [number, *(proposal.at(level, scale) for level in _FEEDBACK_LEVELS)]
        if scale.is_proportion:
            size = proposal.prior_sample
            row.append(count(max(1, round(size)), "patient") if size else "–")
        rows.append(row)
    study = ["Equivalent prior sample"] if scale.is_proportion else []
    return Table(
        [
            "Proposal",
            *(public(f"{ordinal(level)} percentile") for level in _FEEDBACK_LEVELS),
            *study,
        ],
        rows,
    )


def _circumstances(member: GroupMember) -> Iterator[str]:
    """Yield sentences on how each attempt went, such as rival views and experts' remarks."""
    for attempt in _put_to_the_group(member.findings):
        at, responses = f"For proposal {attempt.number},", attempt.responses
        if attempt.camps:
            views = listed([f"“{camp.text}” (proposal {camp.attempt})" for camp in attempt.camps])
            how = "and pooled" if attempt.proposal else "and kept separate"
            yield f"{at} two views were put to the group {how}: {views}."
        if attempt.reason:
            yield f"{at} the pool was used despite a significant disagreement: {attempt.reason}"
        if responses.aloud:
            experts = count_in_words(responses.aloud, "expert")
            yield f"{at} the facilitator recorded spoken acceptance from {experts}."
        if entered := responses.by_facilitator - responses.aloud:
            other = "other " if responses.aloud else ""
            yield f"{at} the facilitator entered {spelled(entered)} of the {other}responses."
        yield from (
            f"{at} an expert who accepted it commented: {said}" for said in responses.remarks
        )
        if attempt.rationale and attempt != member.findings.result:
            yield f"{at} the values were chosen for this reason: {attempt.rationale}"


def objections(member: GroupMember) -> Iterator[str]:
    """Yield a sentence for each objection that an expert made to a proposed distribution."""
    for attempt in _put_to_the_group(member.findings):
        for said in attempt.responses.objections:
            yield f"For proposal {attempt.number}, {phrases.objection(said)}"


def _further_feedback(member: GroupMember) -> Iterator[str]:
    for number, _, outcome in _each_proposal(member):
        if said := phrases.further_feedback(outcome, member.quantity.scale):
            yield compose("Also shown with proposal {}: {}", public(number), " ".join(said))


def write_attempts(doc: Document, group: QuantityGroup) -> None:
    """Write the subsection on each distribution proposed for RIO, with feedback and objections."""
    if not group.where(_put_to_the_group):
        return
    doc.subsection("Distributions proposed to the group")
    order = public(
        "The group was asked, in this order, what probability a rational impartial observer would "
        "give to each range of values. The fitted distribution's probabilities are in brackets."
    )
    group.listing(doc, "The proposed distributions", _attempts, "judgements", order, labels=1)
    group.listing(doc, "Feedback given on each proposal", _feedback, "judgements", labels=1)
    group.say(doc, _further_feedback, "judgements")
    group.say(doc, _circumstances, "nothing")
    group.say(doc, objections, "nothing")


def results(group: QuantityGroup, session: Session) -> QuantityGroup:
    """Return the group with one member for each final distribution, so two for rival views."""
    return group.views(
        lambda f: {view: o.label for view, o in enumerate(final_outcomes(f, session.relations))}
    )


def outcome(member: GroupMember, session: Session) -> Outcome:
    """Return the final outcome, with its distribution, for this member's quantity and view."""
    return final_outcomes(member.findings, session.relations)[member.view]


def _acceptance(member: GroupMember) -> str:
    """Return sentences on how a distribution was obtained, and whether the experts accepted it."""
    if (result := member.findings.result) is None:
        return "No distribution has been adopted."
    if result.computed_by:
        judged, weighted = len(member.findings.statements), len(result.members)
        said = f"The group's distribution combines {count_in_words(judged, 'judgement')}"
        method = result.computed_by[0].lower() + result.computed_by[1:]
        if 0 < weighted < judged:
            said += f", of which {spelled(weighted)} had a weight above zero"
        return f"{said} (method: {method})."
    which = f"proposal {result.number}" if result.number > 1 else "the group's distribution"
    return who_accepted(result.responses, which)


def who_accepted(given: Responses, which: str) -> str:
    """Return a sentence on how many experts accepted something, and what the others did."""
    others = {
        "objected": given.objecting,
        f"{'was' if given.absent == 1 else 'were'} absent": given.absent,
        "did not respond": given.silent,
    }
    accepted = f"{capitalised(some_of(given.accepted, given.asked, 'expert'))} accepted {which}"
    return "; ".join([accepted] + [f"{spelled(n)} {how}" for how, n in others.items() if n]) + "."


def _reason_for_closing(member: GroupMember) -> str:
    closure = member.findings.closure
    return closure.reason if closure else ""


def _rationale(member: GroupMember) -> str:
    result = member.findings.result
    if not result or result.computed_by:
        return ""
    return result.rationale


def write_reasoning(doc: Document, group: QuantityGroup, session: Session) -> None:
    """Write whether the experts accepted each result, and why its values were chosen."""
    group.say(doc, _acceptance, "nothing")
    closed = "Reason for proceeding without every expert's acceptance."
    group.say(doc, _reason_for_closing, "nothing", closed)
    group.say(doc, _rationale, "nothing", WHY)
    group.say(
        doc, lambda m: phrases.AS_A_SHARE if is_a_share(m.findings, session) else "", "nothing"
    )


def is_a_share(findings: Findings, session: Session) -> bool:
    """Return whether the agreed result was later adjusted, so that a set of shares adds up to 1."""
    result = findings.result
    return bool(result and final_outcomes(findings, session.relations) != result.outcomes)


def _densities_chart(member: GroupMember, session: Session) -> Chart:
    """Return a chart of the result's density beside each expert's."""
    findings, compared = member.findings, distributions.proposed_distributions(member.findings)
    if is_a_share(findings, session):
        compared = {"Result": outcome(member, session).proposal.distribution}
    return distributions.curves(findings, beside=compared)


def write_result(doc: Document, group: QuantityGroup, session: Session) -> None:
    """Write up the chosen distributions: the reasoning, parameters, percentiles and charts."""
    write_reasoning(doc, group, session)
    if not (chosen := results(group.where(lambda findings: findings.result), session)):
        return
    of = partial(outcome, session=session)

    def parameters(member: GroupMember) -> Table:
        assert member.findings.result
        distribution = of(member).proposal.distribution
        return parameter_table(member.findings.result, distribution, member.quantity.scale)

    def hundred(member: GroupMember) -> Chart | None:
        survival, median = member.quantity.survival, of(member).proposal.percentiles[50]
        return relations.survivors(survival, median) if survival else None

    is_proportion = all(member.quantity.scale.is_proportion for member in chosen)
    units = ", for a proportion from 0 to 1" if is_proportion else ""
    chosen.listing(doc, public(f"Parameters{units}"), parameters, "judgements")
    chosen.listing(
        doc,
        "Percentiles of the group's distribution",
        lambda m: transposed(distributions.percentile_table(of(m).proposal, m.quantity)),
        "judgements",
    )
    for what, chart in (
        ("Density of the group's distribution", distributions.density),
        ("Cumulative distribution function", distributions.cumulative),
    ):
        draw = partial(lambda m, chart: chart(of(m).proposal, m.quantity), chart=chart)
        chosen.figure(doc, what, draw, "judgements", inches=1.5)
    chosen.figure(
        doc, "Outcomes for a hundred patients, at the median", hundred, "judgements", inches=1.3
    )
    group.where(lambda findings: findings.result).figure(
        doc,
        "The group's distribution and each expert's fitted distribution",
        partial(_densities_chart, session=session),
        "judgements",
        inches=1.6,
    )
