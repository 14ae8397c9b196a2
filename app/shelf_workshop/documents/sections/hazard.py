"""Writes up the hazard discussion, once for each endpoint or else once for each quantity."""

from collections.abc import Iterator, Sequence

from shelf_workshop.charts.hazard import hazards_to_target
from shelf_workshop.declared_text import PUBLIC, compose, public, sensitive
from shelf_workshop.documents.document import Document, FigurePart, TablePart
from shelf_workshop.documents.sections.groups import PANEL_INCHES, QuantityGroup
from shelf_workshop.presentation import phrases
from shelf_workshop.presentation.implied_risk import expectation
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.meeting.hazard import (
    TOPICS,
    VERDICTS,
    SideBySide,
    Verdict,
    discussed_with,
    subject_of,
)
from shelf_workshop.workshop.privacy.basis import basis
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.queries.implied_risk import contradiction

TITLE = "The hazard after the end of follow-up"
_FOR_SUBGROUPS = public(
    "The answers for an arm apply to all its subgroups, unless a subgroup is named."
)


def _discussed_together(findings: Findings, session: Session) -> list[Findings]:
    """Return the quantities whose hazard was discussed together with this one, including itself.

    A superseded quantity counts only if its arm has no other.
    """
    if not any(stage.per_endpoint for stage in session.protocol.stages):
        return [findings]
    alike = discussed_with(findings.quantity, [each.quantity for each in session.quantities])
    found = [each for each in session.quantities if each.quantity in alike]
    arms = {s.arm for each in found if (s := each.quantity.survival) and not each.superseded}
    return [
        each
        for each in found
        if (s := each.quantity.survival) and not (each.superseded and s.arm in arms)
    ]


def _subject(together: Sequence[Findings], session: Session) -> str:
    """Return the name of what a hazard discussion covered, for a caption."""
    if len(together) == 1:
        return together[0].quantity.name + (" (superseded)" if together[0].superseded else "")
    return subject_of([f.quantity for f in together], (f.quantity for f in session.quantities))


def _notes(findings: Findings, session: Session) -> list[str]:
    stages = {s.name for s in session.protocol.stages if s.rules.quantity_notes == "hazard"}
    return [note.text for note in findings.notes if note.stage in stages]


def discussions(group: QuantityGroup, session: Session) -> list[list[Findings]]:
    """Return the hazard discussions to report with this group, each as the quantities it covered.

    A discussion is reported with the group that holds the first of its quantities.
    """
    found = []
    for member in group:
        if not member.quantity.is_extrapolated:
            continue
        findings = member.findings
        together = _discussed_together(findings, session)
        if together[0] is findings and (findings.hazard or _notes(findings, session)):
            found.append(together)
    return found


def write(doc: Document, group: QuantityGroup, session: Session, pictures: bool = True) -> None:
    """Write the subsection on the hazard discussion: its charts, checklist, points and notes."""
    own = discussions(group, session)
    if own:
        doc.subsection(TITLE)
    for together in own:
        if pictures and together[0].hazard and len(together) > 1:
            _figure(doc, together, _subject(together, session))
        verdicts(doc, together, session)
        points(doc, together, session)
        for note in _notes(together[0], session):
            doc.say(note, "Facilitator's note.", PUBLIC)
    for member in group:
        hazard = member.findings.hazard
        if hazard and not any(member.findings in together for together in own):
            net = hazard.verdict("net") or "No view was recorded"
            whose = f" ({member.title})" if len(group) > 1 else ""
            lead = compose(
                "Expected change in the {} after follow-up{}.", sensitive(hazard.judged), whose
            )
            doc.say(f"{net}.", lead, member.basis("judgements"))
    group.say(doc, lambda m: contradicted_verdicts(m.findings), "trial", is_remark=True)


def contradicted_verdicts(findings: Findings) -> Iterator[str]:
    """Yield a sentence for each median of a result that goes against the verdict on the hazard."""
    for label, proposal, _ in findings.result.outcomes if findings.result else ():
        if found := contradiction(findings, proposal.percentiles[50]):
            whose = f"The view “{label}”" if label else "The group's distribution"
            yield (
                f"{whose} is inconsistent with the experts' stated view of the hazard. They "
                f"expected {expectation(found)} after follow-up, but the elicited median implies a "
                f"{found.needs}."
            )


def _in_arm(together: Sequence[Findings], arm: str) -> list[Findings]:
    return [f for f in together if (survival := f.quantity.survival) and survival.arm == arm]


def _figure(doc: Document, together: Sequence[Findings], name: str) -> None:
    # The arms are on the same axes, so each tells a little of the others.
    charts, of = hazards_to_target(together), basis("trial", together)
    doc.shared_figure(
        f"The hazard up to the elicitation time: {name}, by arm.",
        (FigurePart(arm, chart, of) for arm, chart in charts.items()),
        PANEL_INCHES + 0.3,
        next(iter(charts.values())).summary,
    )


def _side_by_side(together: Sequence[Findings]) -> SideBySide:
    return SideBySide((findings.quantity, findings.hazard) for findings in together)


def verdicts(doc: Document, together: Sequence[Findings], session: Session) -> None:
    """Add the table of the group's answers to the hazard checklist, with a row for each arm."""
    said = _side_by_side(together)
    has_subgroups = any(cell.survival.subgroup for cell in said.cells)
    # A confidential document uses the standard questions, since the wording that the group saw
    # would reveal its answer about age.
    usual = [choice.question for choice in VERDICTS.values()]
    questions = usual if doc.has_confidential_parts else map(said.question, VERDICTS)

    def answer(arm: str, verdict: Verdict) -> str:
        missing = "Not recorded" if arm in said.asked(verdict) else "Not asked"
        # The rest of this answer only tells the meeting what it will discuss next.
        return (said.verdict(arm, verdict) or missing).replace(VERDICTS["age"].answers["no"], "No")

    doc.shared_table(
        f"The experts' answers to the hazard checklist: {_subject(together, session)}.",
        ["Arm", *questions],
        (
            TablePart(
                "",
                [[arm, *(answer(arm, verdict) for verdict in VERDICTS)]],
                basis("judgements", _in_arm(together, arm)),
            )
            for arm in said.arms
        ),
        _FOR_SUBGROUPS if has_subgroups else "",
    )


def points(doc: Document, together: Sequence[Findings], session: Session) -> None:
    """Add the table of points that were made in a hazard discussion, by topic."""
    if not (said := _side_by_side(together)).cells:
        return
    parts = []
    for topic, title in TOPICS.items():
        rows = [
            [phrases.point_label(point, cell.survival.arm), point.text]
            for point, cell in said.on(topic)
        ]
        parts.append(TablePart(title, rows, PUBLIC))
    caption = f"Points made in the discussion of the hazard: {_subject(together, session)}."
    doc.shared_table(caption, ["Type of factor, and arms affected", "Point"], parts)
