"""Builds the slides for a client or a committee, each with a title that states its finding."""

from elicitation_core.numbers import capitalised, count_in_words, listed
from shelf_workshop.declared_text import PUBLIC
from shelf_workshop.documents.document import Document
from shelf_workshop.documents.sections import (
    agreement,
    assurance,
    curve_reviews,
    front,
    limitations,
    report,
    slide_findings,
    slide_gains,
    summary,
)
from shelf_workshop.documents.sections.extrapolations import Extrapolations
from shelf_workshop.documents.sections.groups import GroupMember, QuantityGroup, groups, in_batches
from shelf_workshop.presentation import phrases
from shelf_workshop.workshop.privacy.session import Session

# The most panels of the experts' ranges that are legible side by side.
_MOST_PANELS = 2


def slides(session: Session) -> Document:
    """Return the slide deck of a workshop's results, as a document with a section per slide."""
    doc = front.new_document(session, "Results of a structured expert elicitation")
    found = Extrapolations.of(session)
    _question(doc, session)
    slide_gains.main_results(doc, found)
    slide_findings.related_quantities(doc, session)
    slide_findings.trial_sizes(doc, session)
    _elicited_values(doc, session)
    for group in groups(summary.targets(session)):
        for some in _by_slide(group.where(lambda findings: findings.revealed)):
            _judgements(doc, some, session)
    slide_gains.sensitivity(doc, found)
    slide_findings.seed_scores(doc, session)
    slide_findings.panel_groups(doc, session)
    _panel(doc, session)
    if session.has_survival:
        _assurance(doc, session, found)
    experts = count_in_words(session.took_part, "expert")
    with doc.slide(
        "Limitations", f"Limitations: the results rest on the views of {experts}", PUBLIC
    ):
        if summary.targets(session) and session.took_part:
            limitations.write(doc, session, found)
    return doc


def _question(doc: Document, session: Session) -> None:
    targets, finding = summary.targets(session), ""
    if targets and session.took_part:
        what = count_in_words(len(targets), "uncertain quantity", "uncertain quantities")
        if all(findings.quantity.is_extrapolated for findings in targets):
            what = "survival beyond the trial's follow-up"
        experts = capitalised(count_in_words(session.took_part, "expert"))
        finding = f"{experts} {'was' if session.took_part == 1 else 'were'} asked to judge {what}"
    with doc.slide("The question", finding, PUBLIC):
        doc.say(session.details.purpose, "Purpose.")
        doc.say(session.details.population, "Target population.")
        doc.say(f"{front.took_part(session)} {front.aim(session)}", "Method.")
        doc.say("" if session.has_survival else assurance.approval(session), "Approval.")
        doc.say("" if targets else front.no_quantities(session))


def _elicited_values(doc: Document, session: Session) -> None:
    targets, finding = summary.targets(session), summary.acceptance(session).removesuffix(".")
    if not finding and (obtained := sum(bool(f.result) for f in targets)):
        distributions = count_in_words(obtained, "distribution")
        finding = f"The experts' judgements were combined into {distributions}"
    with doc.slide("The elicited values", finding, PUBLIC):
        # The slide of the experts' judgements gives a single quantity's result.
        if len(targets) > 1 or any(not findings.statements for findings in targets):
            summary.table(doc, session)


def _by_slide(group: QuantityGroup) -> list[QuantityGroup]:
    """Split a group into the members for each slide, keeping a subgroup's arms together."""
    subgroups: dict[str, list[GroupMember]] = {}
    for member in group:
        survival = member.quantity.survival
        is_by_arm = survival and member.title == survival.group
        subgroups.setdefault(member.survival.subgroup if is_by_arm else "", []).append(member)
    return [
        QuantityGroup(", ".join(filter(None, [group.name, subgroup])), some)
        for subgroup, members in subgroups.items()
        for some in in_batches(members, _MOST_PANELS)
    ]


def _elicited(group: QuantityGroup, session: Session) -> str:
    """State the median of each member's distribution, or return "" if none has been obtained."""
    results = agreement.results(group.where(lambda findings: findings.result), session)
    values = []
    for member in results:
        proposal, survival = agreement.outcome(member, session).proposal, member.quantity.survival
        value = proposal.at(50, member.quantity.scale)
        if survival and member.title == survival.group:
            value += f" with {survival.arm}"
        elif member.title:
            value += f" ({member.title})"
        if len(results) == 1:
            level = member.quantity.coverage
            value += f" ({level}% interval {phrases.interval(proposal, member.quantity)})"
        values.append(value)
    return f"{group.name}: an estimated {listed(values)}" if values else ""


def _judgements(doc: Document, group: QuantityGroup, session: Session) -> None:
    topic = f"{group.name}: the experts' judgements"
    with doc.slide(topic, _elicited(group, session), group.basis("judgements")):
        if any(agreement.is_a_share(member.findings, session) for member in group):
            doc.say(phrases.AS_A_SHARE, f"{group.name}.", PUBLIC)
        report.judgements_figure(doc, group)


def _panel(doc: Document, session: Session) -> None:
    listed_experts = capitalised(count_in_words(len(session.panel), "expert"))
    finding = f"{listed_experts} declared their expertise and interests"
    with doc.slide("The experts", finding, PUBLIC):
        front.panel_table(doc, session)


def _assurance(doc: Document, session: Session, found: Extrapolations) -> None:
    statuses = [check.status for check in session.assurance]
    finding = (
        f"The study met {statuses.count('met')} of the {len(statuses)} items in TSD 26's checklist"
    )
    if unanswered := statuses.count("open"):
        finding += f", with {unanswered} not yet answered"
    with doc.slide("Quality assurance", finding, PUBLIC):
        doc.say(assurance.tally(session), "Checklist.")
        if found.curves or session.curve_reviews:
            reviewed = curve_reviews.in_short(session)
            doc.say(reviewed, "Review by the experts.", curve_reviews.answer_basis(session))
        modelled = (f.evidence.population for f in session.quantities if f.choices and f.evidence)
        for source in dict.fromkeys(cohort.source for cohort in modelled if cohort):
            doc.say(
                f"The curves allow for general population mortality. Source: {source}.",
                "Life table.",
            )
        doc.say(assurance.approval(session), "Approval.")
