"""Builds the report: the short document for a submission, in the order that an assessor reads."""

from collections.abc import Iterator

from elicitation_core.distributions.forms import Histogram
from elicitation_core.numbers import listed
from shelf_workshop.charts import distributions, judgements
from shelf_workshop.charts.spec import Chart, Table
from shelf_workshop.declared_text import PUBLIC, join, public
from shelf_workshop.documents.document import Document
from shelf_workshop.documents.sections import (
    agreement,
    assurance,
    comparators,
    curve_reviews,
    disagreements,
    earlier_choices,
    evidence,
    front,
    gains,
    hazard,
    limitations,
    methods,
    model_methods,
    models,
    panel_groups,
    quantity,
    relations,
    rounds,
    scores,
    sized_trials,
    summary,
)
from shelf_workshop.documents.sections.extrapolations import Extrapolations
from shelf_workshop.documents.sections.groups import GroupMember, QuantityGroup, groups
from shelf_workshop.presentation.distributions import describe_distribution
from shelf_workshop.workshop.meeting.findings import Answer, Findings
from shelf_workshop.workshop.privacy.session import Session

_BESIDE = {
    "Pool": public(
        "“RIO” is the distribution that the group agreed, and “Pool” is the average of the "
        "experts' own distributions, for comparison. Both are shown from their 1st to their 99th "
        "percentiles."
    ),
    "Result": public("“Result” is the distribution obtained by combining the judgements."),
}
# The most characters of experts' reasons to quote (over a page). More are left to the record.
_MOST_REASONS = 5000


def report(session: Session) -> Document:
    """Return the short report of a workshop as a document: summary, methods and results."""
    doc = front.new_document(session, "Report of a structured expert elicitation")
    found = Extrapolations.of(session)
    summary.write(doc, session, found)
    _commentary(doc, "Introduction", session.commentary.introduction)
    with doc.resting_on(PUBLIC):
        _methods(doc, session, found)
    for group in groups(summary.targets(session)):
        _group_section(doc, group, session)
    models.write_brief(doc, found)
    gains.write(doc, found, in_brief=True)
    earlier_choices.write(doc, found)
    curve_reviews.write(doc, session, in_brief=True)
    relations.write(doc, session, in_brief=True)
    sized_trials.write(doc, session, in_brief=True)
    panel_groups.write(doc, session, in_brief=True)
    scores.write(doc, session, in_brief=True)
    _commentary(doc, "Discussion", session.commentary.discussion)
    doc.section("Limitations")
    limitations.write(doc, session, found)
    front.write_departures(doc, session)
    with doc.resting_on(PUBLIC):
        assurance.write_brief(doc, session)
        doc.say(
            "A separate, longer document (the record) gives every judgement and reason, the "
            "evidence that the experts received, and the methods and results in full. The analyses "
            f"were run with {session.software}.",
            "Further detail.",
        )
        doc.say(methods.TSD_26, "Reference.")
    return doc


def _commentary(doc: Document, heading: str, text: str) -> None:
    if text:
        doc.section(heading)
    for paragraph in text.split("\n\n"):
        doc.say(paragraph.strip(), basis=PUBLIC)


def _methods(doc: Document, session: Session, found: Extrapolations) -> None:
    doc.section("Methods")
    doc.subsection("The experts")
    front.experts(doc, session)
    doc.say(front.training(session), "Training.")
    doc.subsection("The evidence")
    doc.say(front.dossier_offered(session))
    endpoints = evidence.curves(summary.targets(session))
    if sources := [session.datasets[m.survival.dataset].name for each in endpoints for m in each]:
        doc.say(f"{listed(list(dict.fromkeys(sources)))}.", "Source of the trial data.")
    evidence.summary(doc, endpoints)
    evidence.follow_up(doc, found.quantities, session.withheld_follow_up)
    comparators.write(doc, session)
    evidence.life_table(doc, summary.targets(session))
    doc.subsection("Elicitation")
    methods.write_brief(doc, session)
    model_methods.write(doc, found, in_brief=True)


def final_bars(member: GroupMember) -> Chart | None:
    """Return a chart of each expert's final range beside the result, or None with no judgements."""
    if not (statements := member.findings.statements):
        return None
    return judgements.bars(
        statements, member.quantity, beside=distributions.proposed_distributions(member.findings)
    )


def judgements_figure(doc: Document, group: QuantityGroup) -> None:
    """Add the figure of each expert's final judgement beside the result, a panel per quantity."""
    bars = {member.title: final_bars(member) for member in group}
    note = quantity.how_to_read(list(bars.values()))
    shown = {name for m in group for name in distributions.proposed_distributions(m.findings)}
    note = join(" ", [note, *(key for name, key in _BESIDE.items() if name in shown)])
    what = "The experts' final judgements and the group's distribution"
    group.figure(doc, what, lambda member: bars[member.title], "judgements", note, inches=1.4)


def _distributions(doc: Document, group: QuantityGroup, session: Session) -> None:
    """Add a table of the chosen distributions, or a sentence if there is only one."""

    def described(member: GroupMember) -> str:
        form = agreement.outcome(member, session).proposal.distribution
        if isinstance(form, Histogram):
            return "A histogram, whose cumulative probabilities are given in the record"
        return describe_distribution(form, member.quantity.scale, digits=4)

    chosen = agreement.results(group.where(lambda findings: findings.result), session)
    if len(chosen) == 1:
        chosen.say(doc, lambda member: f"{described(member)}.", "judgements", "Distribution.")
        return
    what = "The group's distributions"
    chosen.listing(doc, what, lambda m: Table(["Distribution"], [[described(m)]]), "judgements")


def _final_answers(findings: Findings) -> Iterator[tuple[str, Answer]]:
    """Yield each final answer with its expert's letter, saying if it was a revision."""
    for who, answer in findings.current_answers.items():
        yield f"{who}, on revising their answer" if who in findings.revisers else who, answer


def _group_section(doc: Document, group: QuantityGroup, session: Session) -> None:
    """Write the report's section on one group of quantities: the judgements and their outcome."""
    doc.section(group.name)
    quantity.define(doc, group)
    hazard.write(doc, group, session, pictures=False)
    if not (group := group.where(lambda findings: findings.revealed)):
        doc.say(quantity.NOT_YET_SHARED, basis=PUBLIC)
        return
    doc.subsection("Individual judgements")
    judgements_figure(doc, group)
    reasons = {a.rationale for f in session.quantities for a in f.current_answers.values()}
    if sum(map(len, reasons)) <= _MOST_REASONS:
        rounds.write_reasons(doc, group, _final_answers)
    else:
        doc.say("The reasons that each expert gave are in the record.", basis=PUBLIC)
    is_agreed = session.protocol.aggregation == "rio"
    doc.subsection("Disagreements and their resolution" if is_agreed else "Aggregation")
    disagreements.table(doc, group)
    disagreements.write_account(doc, group, session)
    group.say(doc, agreement.objections, "nothing")
    agreement.write_reasoning(doc, group, session)
    _distributions(doc, group, session)
