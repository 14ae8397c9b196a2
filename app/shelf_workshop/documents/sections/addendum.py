"""The addendum to a record: what one later data cut shows, and the models chosen again on it."""

from collections.abc import Callable, Sequence

from elicitation_core import numbers
from elicitation_core.numbers import count_in_words, listed
from shelf_workshop.charts.spec import Table
from shelf_workshop.declared_text import PUBLIC, compose, public, sensitive
from shelf_workshop.documents.document import Contents, Document, Status, TablePart
from shelf_workshop.documents.sections import (
    earlier_choices,
    gains,
    model_details,
    model_methods,
    summary,
)
from shelf_workshop.documents.sections.extrapolations import Extrapolations, basis_of
from shelf_workshop.documents.sections.front import FICTIONAL, day
from shelf_workshop.presentation import hindsight, phrases
from shelf_workshop.presentation.gains import in_sentence
from shelf_workshop.presentation.hindsight import LaterCutFindings
from shelf_workshop.presentation.later_cut_summary import (
    RULES,
    chosen_again,
    not_compared,
)
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.meeting.later_cuts import Addendum
from shelf_workshop.workshop.meeting.named_results import NamedComparison
from shelf_workshop.workshop.privacy.basis import basis, later_times
from shelf_workshop.workshop.privacy.redaction import REDACTED
from shelf_workshop.workshop.privacy.session import Session

_REFITTED = (
    "The models were fitted again to the later cut, and its end of follow-up took the place of the "
    "original one. If the cut reached the elicitation time, or the study team so decided, the "
    "experts' judgements were not used and only the fitted analysis was run. In that case no model "
    "was excluded at step 2, and step 3 compared each model with the Kaplan-Meier estimate."
)


def addendum(session: Session) -> Document:
    """Return the addendum to the record, which compares the results with a later data cut."""
    later, found = session.addendum, LaterCutFindings.all_in(session)
    assert later
    subtitle = f"Addendum {later.number} to the record: a later data cut. {day(later.changed)}"
    doc = Document(session.details.title, subtitle, _statuses(session, later))
    doc.has_confidential_parts = bool(session.confidential)
    refitted = Extrapolations(session, [each.on_later_data for each in found], later.results)
    _summary(doc, session, later, found, refitted)
    if not found:
        return doc
    doc.blocks.append(Contents())
    doc.section("The later data")
    doc.say(" ".join(later.reading), "How the data were imported.")
    _table_by_quantity(doc, "The two cuts.", hindsight.data_table, found, session)
    for each in found:
        with doc.resting_on(basis("trial", [each.findings])):
            _quantity(doc, each)
    model_details.write(doc, refitted)
    gains.write(doc, refitted)
    earlier_choices.write(doc, refitted)
    with doc.resting_on(PUBLIC):
        doc.section("Methods")
        doc.subsection("Comparison with the later data")
        for lead, rule in RULES.items():
            doc.say(rule, lead)
        model_methods.write(doc, refitted)
        doc.say(_REFITTED if refitted.curves else "", "Use of the later cut.")
        doc.say(f"{session.software}.", "Software.")
    return doc


def _table_by_quantity(
    doc: Document,
    caption: str,
    tabulate: Callable[[Sequence[LaterCutFindings]], Table],
    found: Sequence[LaterCutFindings],
    session: Session,
) -> None:
    """Add a table in which each row is as confidential as the curve that it is about."""
    owners: dict[tuple[str, ...], list[Findings]] = {}
    for each in found:
        curve = [each.findings, *later_times(each.findings, session.quantities, session.relations)]
        for row in tabulate([each]).rows:
            owners.setdefault(tuple(row), []).extend(curve)
    parts = (TablePart("", [row], basis("trial", of)) for row, of in owners.items())
    doc.shared_table(caption, tabulate(found).header, parts)


def _statuses(session: Session, later: Addendum) -> dict[Status, str]:
    """Return the notices that apply to this addendum: fictional, draft or redacted."""
    statuses: dict[Status, str] = {"Fictional": FICTIONAL} if session.fictional else {}
    if not session.finished:
        statuses["Draft"] = "Draft: the meeting had been reopened when this was written."
    if session.withheld:
        statuses["Redacted"] = (
            f"Redacted: confidential data have been removed, together with {later.withheld} of the "
            "quantities. Free text appears only where the facilitator cleared it for publication, "
            f"and is otherwise replaced by “{REDACTED}”."
        )
    return statuses


def _summary(
    doc: Document,
    session: Session,
    later: Addendum,
    found: Sequence[LaterCutFindings],
    refitted: Extrapolations,
) -> None:
    doc.section("Summary")
    held = f", held on {listed(list(map(day, session.days)))}" if session.days else ""
    doc.say(
        f"A later cut of “{later.trial}”, called “{later.name}”, was added on {day(later.added)}, "
        f"after the workshop{held}. This addendum supplements version {session.approval.version} "
        "of the record, and changes none of its judgements, results or choices of model. The later "
        "data were not presented to the experts in the workshop, and their approval of the record "
        "does not cover this addendum.",
        basis=PUBLIC,
    )
    if found and session.protocol.aggregation == "rio":
        rio = "RIO denotes the distribution agreed for a rational impartial observer."
        doc.say(rio, basis=PUBLIC)
    if later.removed:
        removed = count_in_words(later.removed, "other cut")
        doc.say(f"The study team also added and then removed {removed}.", basis=PUBLIC)
    if found:
        doc.say(hindsight.headline(found))
        whole = hindsight.verdict_table(found)
        rows = (
            TablePart("", [row], basis("trial", [each.findings]))
            for each, row in zip(found, whole.rows, strict=True)
        )
        doc.shared_table("The elicited values and the later data.", whole.header, rows)
    else:
        said = "Every comparison is confidential." if later.withheld else "Nothing was compared."
        doc.say(said, basis=PUBLIC)
    for each in found:
        if not each.comparison.curves_agree:
            doc.remark(each.comparison_of_cuts, f"{each.title}.")
        if each.comparison.changed_since:
            doc.say(hindsight.CHANGED_SINCE, f"{each.title}.", PUBLIC)
    for why, which in not_compared(session).items():
        doc.remark(which, why)
    if overall := hindsight.overall_table(found):
        doc.table("Accuracy where the later cut reaches the elicitation time.", overall)
    doc.say(chosen_again(found) if found else "", basis=PUBLIC)
    summary.write_gains(doc, refitted)
    _beside_the_record(doc, session, refitted)
    summary.base_case_figure(doc, refitted)
    unmatched = [
        each.title
        for each in found
        if any(choice.appraisal.population is None for choice in each.comparison.choices.values())
    ]
    if unmatched:
        doc.say(
            "These curves and means make no allowance for general population mortality: "
            f"{'; '.join(unmatched)}.",
            "No life table was used.",
            PUBLIC,
        )
        doc.say(later.no_life_table, "The facilitator's reason.", PUBLIC)


def _beside_the_record(doc: Document, session: Session, refitted: Extrapolations) -> None:
    """Add a table of each base-case gain in the record and on the later cut, where both have it."""

    def key(comparison: NamedComparison) -> tuple[object, ...]:
        result = comparison.result
        return result.intervention, result.comparator, result.views, result.indirect

    def cell(comparison: NamedComparison) -> str:
        found = comparison.difference()
        return compose(
            "{}, in the {} analysis to {}",
            numbers.with_interval(found.gain.plain) if found else "No result",
            sensitive(in_sentence(comparison.base_case)),
            public(numbers.years(comparison.result.horizon)),
        )

    original = {key(each): each for each in Extrapolations.of(session).comparisons}
    parts = []
    for each in refitted.comparisons:
        if before := original.get(key(each)):
            row = [refitted.short_title(each), cell(before), cell(each)]
            parts.append(TablePart("", [row], basis_of("trial", [before, each])))
    doc.shared_table(
        "The base-case gain in years, in the record and on the later cut.",
        ["Comparison", "In the record", "On the later cut"],
        parts,
        public("The gains are undiscounted, and the 90% intervals are in brackets."),
    )


def _quantity(doc: Document, each: LaterCutFindings) -> None:
    """Write the section that compares one quantity's result with the later data cut."""
    name, later = each.title, each.on_later_data
    assert later.evidence and later.quantity.survival
    doc.section(name)
    doc.say(phrases.arm(later.evidence, later.quantity.survival), "The later cut.")
    doc.say(each.comparison_of_cuts)
    doc.say(each.comparison_with_result)
    doc.say(hindsight.CHANGED_SINCE if each.comparison.changed_since else "", basis=PUBLIC)
    curves = each.curves
    doc.figure(f"The two data cuts and the elicited value: {name}.", curves)
    doc.table(f"Survival in the later cut: {each.survival.label}.", curves.table, labels=0)
    if fared := each.accuracy_chart:
        doc.subsection("Accuracy of the judgements")
        doc.say(fared.summary)
        doc.table(
            f"The elicited distribution, the pool and each expert's distribution: {name}.",
            fared.table,
        )
        doc.figure(f"The judgements and the later estimate: {name}.", fared)
