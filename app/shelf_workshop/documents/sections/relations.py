"""Writes the documents' section on related quantities."""

from collections.abc import Mapping

from elicitation_core import numbers
from elicitation_core.numbers import listed, stated_percent
from elicitation_core.survival.judged_curves import FAMILIES
from shelf_workshop.charts.parametric_curve import median_time
from shelf_workshop.charts.relations import cells
from shelf_workshop.declared_text import PUBLIC, compose
from shelf_workshop.documents.document import Document
from shelf_workshop.presentation.distributions import list_parameters
from shelf_workshop.presentation.relations import (
    answers_table,
    definition,
    experts_chart,
    feedback,
    parameters,
    questions,
    views_used,
)
from shelf_workshop.workshop.meeting.findings import Findings, RelationFindings
from shelf_workshop.workshop.privacy.basis import relation_basis
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.questions import relations as rel
from shelf_workshop.workshop.questions.implications import Percentiles
from shelf_workshop.workshop.questions.ready_made.curve import CurveSummary, ParametricCurve
from shelf_workshop.workshop.questions.ready_made.heterogeneity import HeterogeneitySummary
from shelf_workshop.workshop.questions.ready_made.spread import Spread


def write(doc: Document, session: Session, in_brief: bool = False) -> None:
    """Write the section on related quantities. In brief, it has only what the group accepted."""
    known = {findings.quantity.id: findings for findings in session.quantities}
    if shown := [related for related in session.relations if related.accepted or not in_brief]:
        doc.section("Related quantities")
    for related in shown:
        relation = related.relation
        with doc.resting_on(relation_basis("judgements", relation)):
            doc.subsection(relation.name)
            doc.say(definition(relation, known), f"{rel.KINDS[relation.kind]}.")
            if not in_brief:
                _judged(doc, related, known)
            if related.accepted is None:
                doc.say("The group has not accepted a joint distribution.", basis=PUBLIC)
            else:
                _accepted(doc, related, session, in_brief)


def _estimate(spread: Percentiles) -> str:
    return "{} (90% interval {})".format(*cells(spread))


def _curve_finding(relation: ParametricCurve, summary: CurveSummary) -> str:
    chosen, end = summary.families[relation.family], relation.at(relation.horizon)
    median, interval = median_time(relation, chosen.median)
    low, middle, high = map(numbers.percent, chosen.survival[-1])
    ends = [family.survival[-1][1] for family in summary.families.values()]
    return (
        f"With a {FAMILIES[relation.family]} curve through the elicited values, the median time to "
        f"the event was {median} (90% interval {interval}), and the proportion {end.state} was "
        f"{middle} ({low} to {high}). Across the families of curve that were considered, that "
        f"proportion ranged from {numbers.percent(min(ends))} to {numbers.percent(max(ends))}."
    )


def finding(related: RelationFindings) -> str:
    """State the main result of a relation that the group has accepted."""
    relation, implied = related.relation, related.accepted
    assert implied
    match relation, implied.summary:
        case ParametricCurve() as curve, CurveSummary() as summary:
            return _curve_finding(curve, summary)
        case _, HeterogeneitySummary(prior=prior):
            family = "gamma" if prior.family == "gamma" else "log-normal"
            return (
                "The between-study standard deviation of the log odds ratios, τ, had a median of "
                f"{_estimate(implied.outputs[-1])}. The prior fitted for τ was {family}, with "
                f"{list_parameters(prior, digits=3)}."
            )
        case Spread(scale=scale), _:
            of = "the logarithm of the measurement" if scale.log else "the measurement"
            return (
                f"The standard deviation of {of} between patients had a median of "
                f"{_estimate(implied.outputs[-1])}."
            )
        case rel.Hundred(), _:
            counts = "; ".join(f"{label}, {n}" for label, _, n in implied.patients)
            return f"At the elicited medians, 100 patients would be divided as follows: {counts}."
        case rel.Correlated(), _:
            values = list(map(stated_percent, related.values or ()))
            what = "probabilities were" if len(values) > 1 else "probability was"
            return f"The group's concordance {what} {listed(values)}, where 50% means independence."
        case rel.Shares(), _:
            shares = listed([f"{_estimate(share)} for “{share.name}”" for share in implied.outputs])
            return f"In the joint (Dirichlet) distribution, the median shares were {shares}."
    output = implied.outputs[-1]
    return f"The median of “{output.name}” was {_estimate(output)}."


def write_findings(doc: Document, session: Session) -> None:
    """Write the main result of each relation that the group accepted, for the summary."""
    for related in session.relations:
        if related.accepted:
            of = relation_basis("judgements", related.relation)
            doc.say(finding(related), f"{related.relation.name}.", of)


def _judged(doc: Document, related: RelationFindings, known: Mapping[str, Findings]) -> None:
    """Write the experts' further judgements about a relation, and the notes on it."""
    if related.answers:
        seen = f"Expert{'s' if len(related.answers) > 1 else ''} {listed(list(related.answers))}"
        doc.say(f"{seen} privately reviewed what their own judgements implied.", basis=PUBLIC)
    if table := answers_table(related, known):
        if len(asked := questions(related.relation, known)) >= 4:
            doc.bullets([f"Question {n}: {q}" for n, q in enumerate(asked, 1)])
        doc.table(f"Further judgements: {related.relation.name}.", table)
    for note in related.notes:
        doc.say(note.text, "Facilitator's note.", PUBLIC)


def _accepted(doc: Document, related: RelationFindings, session: Session, in_brief: bool) -> None:
    """Write up the joint result that the group accepted, with its charts and parameters."""
    known = {findings.quantity.id: findings for findings in session.quantities}
    relation, implied, name = related.relation, related.accepted, related.relation.name
    assert implied
    sentence, pictures = feedback(relation, implied, known)
    doc.say(f"The group reviewed and accepted the following results. {finding(related)}")
    if not in_brief:
        doc.say(sentence, "Feedback given to the group.")
    doc.say(" ".join(views_used(relation, session.relations, known)))
    # These pictures show the trial's own curve, which can be confidential when judgements are not.
    shows_trial = relation.kind in ("series", "curve")
    with doc.resting_on(relation_basis("trial" if shows_trial else "judgements", relation)):
        for n, picture in enumerate(pictures, 1):
            title = f"{name} ({n} of {len(pictures)})." if pictures[1:] else f"{name}."
            doc.figure(title, picture, compose("The group was told: “{}”", picture.summary))
            if relation.kind != "correlated":
                doc.table(f"Values shown in the figure: {title}", picture.table)
    if not in_brief and (each := experts_chart(related, session.relations, known, implied)):
        doc.say(each.summary)
        doc.figure(f"What each expert's judgements imply: {name}.", each)
        doc.table(f"What each expert's judgements imply: {name}.", each.table)
    for caption, found in parameters(related, known):
        doc.table(f"{caption}: {name}.", found)
