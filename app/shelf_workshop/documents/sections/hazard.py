"""The record's account of a hazard discussion, with its arms side by side."""

from collections.abc import Sequence

from elicitation_core.numbers import listed
from shelf_workshop.charts.hazard import hazards_to_target
from shelf_workshop.charts.spec import Table
from shelf_workshop.documents.document import Document
from shelf_workshop.documents.wording import phrases
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.meeting.hazard import (
    FACTOR_TOPICS,
    TOPICS,
    VERDICTS,
    SideBySide,
    discussed_with,
    subject_of,
)
from shelf_workshop.workshop.privacy.session import Session

TITLE = "Discussion of the hazard"


def is_per_endpoint(session: Session) -> bool:
    return any(stage.per_endpoint for stage in session.protocol.stages)


def _together(findings: Findings, session: Session) -> list[Findings]:
    """Its endpoint's quantities. One that was set aside counts only if its arm has no other."""
    alike = discussed_with(findings.quantity, [each.quantity for each in session.quantities])
    found = [each for each in session.quantities if each.quantity in alike]
    arms = {s.arm for each in found if (s := each.quantity.survival) and not each.superseded}
    return [
        each
        for each in found
        if (s := each.quantity.survival) and not (each.superseded and s.arm in arms)
    ]


def subject(findings: Findings, session: Session) -> str:
    together = [each.quantity for each in _together(findings, session)]
    return subject_of(together, (each.quantity for each in session.quantities))


def write_before(doc: Document, findings: Findings, session: Session) -> None:
    """Give an endpoint's discussion a section, if this is the first of its quantities."""
    if not (is_per_endpoint(session) and findings.quantity.is_extrapolated):
        return
    together = _together(findings, session)
    notes = _notes(findings, session)
    if findings is not together[0] or not (findings.hazard or notes):
        return
    name = subject(findings, session)
    is_secret = any(each.quantity.id in session.confidential for each in together)
    doc.section(f"{TITLE}: {name}{' (confidential)' if is_secret else ''}")
    if findings.hazard:
        for arm, chart in hazards_to_target(together).items():
            own = (s for f in together if (s := f.quantity.survival) and s.arm == arm)
            subgroups = listed(list(dict.fromkeys(s.subgroup or "all patients" for s in own)))
            about = f"{name}, {arm}" + ("" if subgroups == "all patients" else f", for {subgroups}")
            doc.figure(f"The hazard up to the time asked about: {about}. {chart.summary}", chart)
    _checklist(doc, together, name, notes)


def write_within(doc: Document, findings: Findings, session: Session) -> None:
    """In a quantity's section: its own discussion, or its verdict from its endpoint's."""
    hazard, name = findings.hazard, findings.quantity.name
    if not is_per_endpoint(session):
        if hazard:
            doc.subsection(TITLE)
        name += " (set aside)" if findings.superseded else ""
        _checklist(doc, [findings], name, _notes(findings, session))
    elif hazard:
        net = hazard.verdict("net") or "No view was recorded"
        where = f"See “{TITLE}: {subject(findings, session)}”."
        doc.say(f"{net}. {where}", f"The {hazard.judged} after the trial.")


def _notes(findings: Findings, session: Session) -> list[str]:
    stages = {s.name for s in session.protocol.stages if s.rules.quantity_notes == "hazard"}
    return [note.text for note in findings.notes if note.stage in stages]


def _checklist(doc: Document, together: Sequence[Findings], name: str, notes: list[str]) -> None:
    said = SideBySide((findings.quantity, findings.hazard) for findings in together)
    if said.cells:
        rows = [
            [said.question(v), *(said.verdict(arm, v) or "Not recorded" for arm in said.arms)]
            for v in VERDICTS
        ]
        header = ["Question", *(f"Arm “{arm}”" for arm in said.arms)]
        doc.table(f"The hazard checklist, with the group's answers: {name}.", Table(header, rows))
        if any(cell.survival.subgroup for cell in said.cells):
            doc.say("An arm's answer holds for each of its subgroups, unless they are named.")
        _points(doc, said, name)
    for note in notes:
        doc.say(note, "Note.")


def _points(doc: Document, said: SideBySide, name: str) -> None:
    for topic, title in TOPICS.items():
        rows = [[phrases.point_label(p, cell.survival.arm), p.text] for p, cell in said.on(topic)]
        if topic in FACTOR_TOPICS and rows:
            doc.table(f"{title}: {name}.", Table(["Concerns", "Factor"], rows))
        elif rows or topic != "age":
            doc.say("\n".join(map(": ".join, rows)) or "Nothing was recorded.", f"{title}.")
