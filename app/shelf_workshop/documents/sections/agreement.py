"""Writes up the distributions proposed to the group, its responses, and the one chosen."""

from collections.abc import Iterator
from functools import partial

from elicitation_core.numbers import count, listed
from shelf_workshop.charts import distributions, relations
from shelf_workshop.charts.spec import Chart, Table
from shelf_workshop.declared_text import compose, join, public
from shelf_workshop.documents.document import Document
from shelf_workshop.documents.sections.groups import GroupMember, QuantityGroup, transposed
from shelf_workshop.presentation import phrases
from shelf_workshop.presentation.agreed import beside
from shelf_workshop.presentation.distributions import describe_distribution, parameter_table
from shelf_workshop.workshop.meeting.findings import Attempt, Findings, Outcome, final_outcomes
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.questions.cells import comparator_arms, other_endpoints

WHY = "Why these values were chosen."
_RULING_OUT = {
    1: "Rules out less than",
    10: "Does not rule out less than",
    90: "Does not rule out more than",
    99: "Rules out more than",
}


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
    return Table(["Attempt", "RIO's probabilities (fitted)", "Distribution", "Responses"], rows)


def _feedback(member: GroupMember) -> Table:
    scale, rows = member.quantity.scale, []
    for number, _, (_, proposal, _) in _each_proposal(member):
        row = [number, *(proposal.at(level, scale) for level in _RULING_OUT)]
        if scale.is_proportion:
            size = proposal.prior_sample
            row.append(count(max(1, round(size)), "patient") if size else "–")
        rows.append(row)
    study = ["About as sure as a study of"] if scale.is_proportion else []
    return Table(["Attempt", *_RULING_OUT.values(), *study], rows)


def _circumstances(member: GroupMember) -> Iterator[str]:
    """Yield sentences on how each attempt went, such as rival views and experts' remarks."""
    for attempt in _put_to_the_group(member.findings):
        at, responses = f"In attempt {attempt.number},", attempt.responses
        if attempt.camps:
            views = listed([f"“{camp.text}” (attempt {camp.attempt})" for camp in attempt.camps])
            how = "pooled" if attempt.proposal else "kept apart"
            yield f"{at} two views were put to the group, {how}: {views}."
        if attempt.reason:
            yield f"{at} the pool was used despite a disagreement: {attempt.reason}"
        if responses.aloud:
            yield f"{at} the facilitator recorded that {responses.aloud} accepted aloud, together."
        if entered := responses.by_facilitator - responses.aloud:
            other = "other " if responses.aloud else ""
            yield f"{at} the facilitator entered {entered} of the {other}responses."
        yield from (f"{at} an expert said, in accepting: {said}" for said in responses.remarks)
        if attempt.rationale and attempt != member.findings.result:
            yield f"{at} the values were chosen for this reason: {attempt.rationale}"


def objections(member: GroupMember) -> Iterator[str]:
    """Yield a sentence for each objection that an expert made to a proposed distribution."""
    for attempt in _put_to_the_group(member.findings):
        for said in attempt.responses.objections:
            yield f"In attempt {attempt.number}, {phrases.objection(said)}"


def _further_feedback(member: GroupMember) -> Iterator[str]:
    for number, _, outcome in _each_proposal(member):
        if said := phrases.further_feedback(outcome, member.quantity.scale):
            yield compose("Also shown with attempt {}: {}", public(number), " ".join(said))


def write_attempts(doc: Document, group: QuantityGroup) -> None:
    """Write the subsection on each distribution proposed for RIO, with feedback and objections."""
    if not group.where(_put_to_the_group):
        return
    doc.subsection("RIO's distribution")
    order = public("The probabilities are in the order in which they were asked for.")
    group.listing(doc, "What was put to the group", _attempts, "judgements", order, labels=1)
    note = phrases.RULING_OUT
    if any(member.quantity.scale.is_proportion for member in group):
        note += " The size of study is a rough check: expertise is more than a count of patients."
    group.listing(
        doc, "The feedback shown with it", _feedback, "judgements", public(note), labels=1
    )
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
    """Return a sentence on which attempt was chosen, and whether the experts accepted it."""
    if (result := member.findings.result) is None:
        return "There is no result."
    had_earlier_attempts = result.number > 1 and not result.computed_by
    chosen = f"Attempt {result.number} was chosen. " if had_earlier_attempts else ""
    return f"{chosen}{phrases.acceptance(member.findings)}."


def _reason_for_closing(member: GroupMember) -> str:
    closure = member.findings.closure
    return closure.reason if closure else ""


def _rationale(member: GroupMember) -> str:
    result = member.findings.result
    if not result or result.computed_by:
        return ""
    return result.rationale or "No reason was recorded."


def write_reasoning(doc: Document, group: QuantityGroup, session: Session) -> None:
    """Write whether the experts accepted each result, and why its values were chosen."""
    group.say(doc, _acceptance, "nothing")
    closed = "Closed without every expert's acceptance."
    group.say(doc, _reason_for_closing, "nothing", closed)
    group.say(doc, _rationale, "nothing", WHY)
    group.say(
        doc, lambda m: phrases.AS_A_SHARE if _is_a_share(m.findings, session) else "", "nothing"
    )


def _is_a_share(findings: Findings, session: Session) -> bool:
    """Return whether the agreed result was later adjusted, so that a set of shares adds up to 1."""
    result = findings.result
    return bool(result and final_outcomes(findings, session.relations) != result.outcomes)


def _beside_the_others(doc: Document, group: QuantityGroup, session: Session) -> None:
    """Add a table that compares each result with those for its comparator and other endpoints."""
    standing = {f.quantity.id: f for f in session.quantities if not f.superseded}
    quantities = [findings.quantity for findings in standing.values()]

    def others(member: GroupMember) -> list[Findings]:
        own = member.quantity
        related = comparator_arms(own, quantities) + other_endpoints(own, quantities)
        return [standing[quantity.id] for quantity in related]

    def table(member: GroupMember) -> Table:
        related = {findings.quantity.id: findings for findings in others(member)}
        rows = [[*row[:2], row.difference or "–"] for row in beside(member.findings, related)]
        return Table(["Beside the result for", "Its median", "The difference implied"], rows)

    compared = group.where(lambda f: f.result and not f.superseded).resting_on(others)
    compared.table(doc, "Beside the comparator and the other endpoints", table, "judgements")


def _densities_chart(member: GroupMember, session: Session) -> Chart:
    """Return a chart of the result's density beside each expert's."""
    findings, compared = member.findings, distributions.proposed_distributions(member.findings)
    if _is_a_share(findings, session):
        compared = {"Result": outcome(member, session).proposal.distribution}
    return distributions.curves(findings, beside=compared)


def write_result(doc: Document, group: QuantityGroup, session: Session) -> None:
    """Write up the chosen distributions: the reasoning, parameters, percentiles and charts."""
    write_reasoning(doc, group, session)
    _beside_the_others(doc, group, session)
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
        "Percentiles of the chosen distribution",
        lambda m: transposed(distributions.percentile_table(of(m).proposal, m.quantity)),
        "judgements",
    )
    for what, chart in (
        ("Density of the chosen distribution", distributions.density),
        ("Cumulative distribution function", distributions.cumulative),
    ):
        draw = partial(lambda m, chart: chart(of(m).proposal, m.quantity), chart=chart)
        chosen.figure(doc, what, draw, "judgements", inches=1.5)
    chosen.figure(doc, "A hundred patients, at the median", hundred, "judgements", inches=1.3)
    group.where(lambda findings: findings.result).figure(
        doc,
        "The result beside each expert's fitted density",
        partial(_densities_chart, session=session),
        "judgements",
        inches=1.6,
    )
