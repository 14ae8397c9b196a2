"""Builds the report: the short document for a submission, in the order that an assessor reads."""

from collections import Counter
from collections.abc import Callable

from elicitation_core.numbers import count, listed
from shelf_workshop.charts import distributions, judgements
from shelf_workshop.charts.spec import Chart, Table
from shelf_workshop.declared_text import PUBLIC, join, public
from shelf_workshop.documents.document import Document
from shelf_workshop.documents.sections import (
    agreement,
    assurance,
    comparators,
    evidence,
    front,
    hazard,
    limitations,
    methods,
    models,
    panel_groups,
    quantity,
    relations,
    rounds,
    scores,
    sized_trials,
    summary,
    two_arms,
)
from shelf_workshop.documents.sections.groups import GroupMember, QuantityGroup, groups
from shelf_workshop.presentation import phrases, selection
from shelf_workshop.presentation.assurance import row
from shelf_workshop.presentation.distributions import describe_distribution
from shelf_workshop.workshop.privacy.session import Session

# Why models were excluded, by step. 0 is for one that passes all three but repeats another.
_EXCLUDED = {1: "for their fit", 2: "for their hazard", 3: "for their value", 0: "as repeats"}
_ABOUT_EXCLUSIONS = public(
    "A model is excluded for a poor fit, for a hazard that goes against the experts' view, or for "
    "a value that is far from theirs. A repeat gives nearly the mean of a model that fits better."
)
_BESIDE = public(
    "The pool is the experts' equal-weight average. Its bar and RIO's are cut as the experts' "
    "are, and end no further out than the 1st and 99th percentiles."
)
# The most characters of experts' reasons to quote (over a page). More are left to the record.
_MOST_REASONS = 5000


def report(session: Session) -> Document:
    """Return the short report of a workshop as a document: results, methods and limitations."""
    doc = front.new_document(session, "Report of a structured expert elicitation")
    with doc.resting_on(PUBLIC):
        doc.section("Results")
        if not (found := summary.targets(session)):
            doc.say(front.no_quantities(session))
        else:
            doc.say(front.in_short(session))
            summary.table(doc, session)
            summary.figure(doc, session)
        _commentary(doc, "Introduction", session.commentary.introduction)
        _methods(doc, session)
        front.experts(doc, session)
    for group in groups(found):
        _group_section(doc, group, session)
    two_arms.write_waning(doc, session.quantities, pictures=False)
    relations.write(doc, session, in_brief=True)
    sized_trials.write(doc, session, in_brief=True)
    panel_groups.write(doc, session, in_brief=True)
    scores.write(doc, session, in_brief=True)
    _commentary(doc, "Discussion", session.commentary.discussion)
    doc.section("Limitations")
    limitations.write(doc, session)
    front.write_departures(doc, session)
    with doc.resting_on(PUBLIC):
        _checklist(doc, session)
    return doc


def _commentary(doc: Document, heading: str, text: str) -> None:
    if text:
        doc.section(heading)
    for paragraph in text.split("\n\n"):
        doc.say(paragraph.strip(), basis=PUBLIC)


def _training(session: Session) -> str:
    done = min((lesson.passed for lesson in session.training), default=0)
    at_least = "at least " if done < session.took_part else ""
    said = (
        f"The app offered {count(len(session.training), 'short lesson')}. Each was completed by "
        f"{at_least}{done} of {count(session.took_part, 'expert')}."
    )
    if session.trained_elsewhere:
        said += " The facilitator also recorded training outside the app."
    if practice := session.practice:
        said += f" {count(practice.took_part, 'expert')} took part in a practice exercise."
    return said


def _methods(doc: Document, session: Session) -> None:
    doc.section("Methods")
    doc.say(session.details.purpose or front.NOT_STATED, "Purpose.")
    doc.say(session.details.population or front.NOT_STATED, "Target population.")
    doc.say(front.dossier_offered(session), "Evidence.")
    evidence.summary(doc, evidence.curves(summary.targets(session)))
    current = [findings for findings in session.quantities if not findings.superseded]
    evidence.withheld_follow_up(doc, current, session.withheld_follow_up)
    comparators.write(doc, session)
    cohorts = (f.evidence.population for f in summary.targets(session) if f.evidence)
    for said in dict.fromkeys(phrases.matching(cohort) for cohort in cohorts if cohort):
        doc.say(f"{said} Any extrapolated curves include their deaths.", "Other causes of death.")
    doc.say(_training(session), "Training.")
    held = f"It was held on {listed(list(map(front.day, session.days)))}. " if session.days else ""
    team = "".join(f"The {role} was {name}. " for role, name in session.team.items())
    doc.say(f"{held}{team}{phrases.collection(session.collected)}".strip(), "The workshop.")
    methods.write_brief(doc, session)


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
    if any("Pool" in distributions.proposed_distributions(member.findings) for member in group):
        note = join(" ", [note, _BESIDE])
    group.figure(doc, "Each expert beside the result", lambda m: bars[m.title], "judgements", note)


def _one_row_each(
    doc: Document,
    group: QuantityGroup,
    what: str,
    row: Callable[[GroupMember], Table],
    note: str = "",
) -> None:
    """Add a table with a row for each member, or sentences if there is only one member."""
    if len(group) != 1:
        group.listing(doc, what, row, "judgements", note)
        return
    (member,) = group
    table = row(member)
    for heading, cell in zip(table.header, table.rows[0], strict=True):
        doc.say(cell.replace("\n", "; ") + ".", f"{heading}.", member.basis("judgements"))


def _revisions_table(member: GroupMember) -> Table:
    """Return a one-row table of how many experts revised, and which still disagree."""
    findings = member.findings
    pairs = dict.fromkeys(" and ".join(sorted(found[:2])) for found in findings.disagreements)
    row = [f"{len(findings.revisers)} of {len(findings.statements)}", "; ".join(pairs) or "None"]
    return Table(["Experts who revised", "Significant disagreements left"], [row])


def _scenario(member: GroupMember) -> Table | None:
    if (band := member.findings.scenario) is None:
        return None
    header = ["Hazard constant from", public(f"{member.quantity.measure} (95% band)")]
    return Table(header, [[member.survival.time(band.start), phrases.band(band)]])


def result_table(doc: Document, group: QuantityGroup, session: Session) -> None:
    """Add a table of the chosen distributions and RIO's probabilities, or sentences for one."""

    def rows(member: GroupMember) -> Table:
        result, outcome = member.findings.result, agreement.outcome(member, session)
        assert result
        described = describe_distribution(outcome.proposal.distribution, member.quantity.scale)
        if not outcome.proposal.questions or result.camps:
            return Table(["Distribution"], [[described]])
        asked = agreement.probabilities(member, result, outcome)
        return Table(["RIO's probabilities (fitted)", "Distribution"], [[asked, described]])

    chosen = agreement.results(group.where(lambda findings: findings.result), session)
    _one_row_each(doc, chosen, "The distribution chosen", rows)


def _models_considered(member: GroupMember) -> Table:
    """Return a one-row table of the models that were fitted, excluded and carried forward."""
    choice, appraisal = member.choice, member.choice.appraisal
    steps = Counter[int]()
    for model, exclusion in choice.excluded.items():
        candidate = appraisal.candidates[model]
        is_repeat = exclusion == candidate.proposed and candidate.repeats
        steps[0 if is_repeat else exclusion.step] += 1
    kept = "; ".join(
        f"{appraisal.label(m)}: {selection.fit(appraisal, m)[1]}"
        for m in appraisal.by_fit
        if m in choice.draws
    )
    excluded = "; ".join(f"{steps[n]} {why}" for n, why in _EXCLUDED.items() if steps[n])
    return Table(
        ["Fitted", "Excluded", "Carried forward: AIC above the best"],
        [[str(len(appraisal.candidates)), excluded or "None", kept or "None"]],
    )


def _overrulings(member: GroupMember) -> list[str]:
    """Return a line for each model on which the team departed from the software's proposal."""
    choice, candidates = member.choice, member.choice.appraisal.candidates
    return [
        f"{choice.appraisal.label(m)}: {selection.decision(choice, m)}".replace("\n", " ")
        for m in choice.appraisal.by_fit
        if m in choice.overruled
        or choice.excluded.get(m, candidates[m].proposed) != candidates[m].proposed
    ]


def means_table(doc: Document, group: QuantityGroup, session: Session) -> None:
    """Add the table of each model's mean survival, after any remarks on curves that are capped."""
    models.write_crossings(doc, group, session.quantities, session.relations)
    models.write_means(doc, group)


def curves_figure(doc: Document, group: QuantityGroup) -> None:
    """Add the figure of the base-case model's sampled survival curves, a panel per quantity."""
    group.figure(
        doc,
        "The base-case model's curves for a probabilistic analysis",
        lambda m: models.fan_chart(m, m.choice.with_curves[0]) if m.choice.with_curves else None,
        "trial",
        public("T is the time that the experts were asked about."),
        inches=1.7,
    )


def _models(doc: Document, group: QuantityGroup, session: Session) -> None:
    if not (group := models.modelled(group, session.quantities, session.relations)):
        return
    doc.subsection("The choice of survival model")
    group.listing(doc, "The models considered", _models_considered, "trial", _ABOUT_EXCLUSIONS)
    group.say(doc, models.standardised_mortality, "nothing")
    group.say(doc, _overrulings, "trial", "The team's own decision.", is_remark=True)
    group.say(doc, models.shortfalls, "trial", is_remark=True)
    group.say(
        doc,
        lambda m: selection.why_base_case(m.choice) if selection.base_case(m.choice) else "",
        "judgements",
        "The base case.",
        is_remark=True,
    )
    means_table(doc, group, session)
    curves_figure(doc, group)


def _group_section(doc: Document, group: QuantityGroup, session: Session) -> None:
    """Write the report's section on one group of quantities: judgements, result and models."""
    doc.section(group.name)
    quantity.define(doc, group)
    hazard.write(doc, group, session, pictures=False)
    if not (group := group.where(lambda findings: findings.revealed)):
        doc.say("No judgements have been revealed, so none is reported.", basis=PUBLIC)
        return
    doc.subsection("The experts' judgements")
    _one_row_each(
        doc, group, "Revisions and disagreements", _revisions_table, quantity.DISAGREEMENT
    )
    group.table(doc, "Final judgements", rounds.final_table, "judgements")
    judgements_figure(doc, group)
    reasons = {a.rationale for f in session.quantities for a in f.current_answers.values()}
    if sum(map(len, reasons)) <= _MOST_REASONS:
        rounds.write_reasons(doc, group, lambda findings: findings.current_answers.items())
    else:
        doc.say("The record has the reasons that each expert gave.", basis=PUBLIC)
    note = public("This was shown after the first judgements, as a point of reference.")
    group.listing(doc, "The constant-hazard scenario", _scenario, "trial", note)
    doc.subsection("RIO's distribution" if session.protocol.aggregation == "rio" else "The result")
    agreement.write_reasoning(doc, group, session)
    group.say(doc, agreement.objections, "nothing")
    result_table(doc, group, session)
    _models(doc, group, session)


def _checklist(doc: Document, session: Session) -> None:
    doc.section("Quality assurance")
    doc.say(assurance.tally(session))
    wanting = [check for check in session.assurance if check.status in ("not_met", "open")]
    rows = [[c.item, *(row(c)[i] for i in (1, 2, 4))] for c in wanting]
    if rows:
        doc.table(
            "The items that are not met, or not answered.",
            Table(["Item", "In short", "Status", "Grounds"], rows),
            "R is a recommendation (section 6.1) and A an assurance (section 2.9).",
        )
    doc.say(assurance.approval(session), "Approval.")
    doc.say(
        "It has every answer and reason, the evidence, each model's fit and the methods in full.",
        "The record.",
    )
    doc.say(f"{session.software}.", "Software.")
    doc.say(methods.TSD_26, "Reference.")
