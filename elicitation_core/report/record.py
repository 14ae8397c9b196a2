"""The record of a workshop: its front and back matter. Each quantity's section is in `quantity`."""

from elicitation_core.charts import survival as charts
from elicitation_core.charts.spec import Table
from elicitation_core.numbers import count, listed
from elicitation_core.report import methods, phrases
from elicitation_core.report.document import Contents, Document
from elicitation_core.report.quantity import QuantitySection
from elicitation_core.workshop.findings import Findings
from elicitation_core.workshop.protocols import Kind
from elicitation_core.workshop.session import Session

NOT_STATED = "Not stated."


def record(session: Session) -> Document:
    notices = []
    if session.fictional:
        notices.append("Fictional example: the experts and all their judgements are invented.")
    if not session.finished:
        notices.append("Draft: the workshop was still in progress when this record was written.")
    doc = Document(session.details.title, "Record of a structured expert elicitation", notices)
    _summary(doc, session)
    doc.blocks.append(Contents())
    _workshop(doc, session)
    _experts(doc, session)
    _training(doc, session)
    if session.has_survival:
        _evidence(doc, session)
    for findings in session.quantities:
        QuantitySection(doc, findings, session.protocol).write()
    _departures(doc, session)
    methods.write(doc, session)
    return doc


def _notes(doc: Document, session: Session, *kinds: Kind) -> None:
    stages = {stage.name for stage in session.protocol.stages if stage.kind in kinds}
    for note in session.notes:
        if note.stage in stages:
            doc.say(note.text, "Note.")


def _summary(doc: Document, session: Session) -> None:
    doc.section("Summary of results")
    current = [findings for findings in session.quantities if not findings.superseded]
    if not current:
        doc.say("No quantity has been defined yet.")
        return
    experts = len(session.panel) + session.unnamed
    protocol = f"the {session.protocol.name} protocol"
    if session.has_survival:
        protocol += ", as adapted for survival in NICE DSU Technical Support Document 26 (TSD 26)"
    doc.say(
        f"A panel of {count(experts, 'expert')} was consulted under {protocol}. Each result is the "
        "distribution that a Rational Impartial Observer (RIO) would hold after reading the "
        "evidence and hearing the discussion. The whole distribution is the result: its median "
        "alone is not the experts' estimate."
    )
    doc.table(
        "The agreed distributions.",
        Table(
            ["Quantity", "Median", "90% interval", "Distribution", "Acceptance"],
            [
                [*row, phrases.acceptance(findings) if findings.result else "–"]
                for findings in current
                for row in phrases.results(findings)
            ],
        ),
    )
    views = [_hazard_view(findings) for findings in current if findings.quantity.survival]
    if views:
        doc.table(
            "The experts' view of the hazard after the end of the trial data.",
            Table(["Quantity", "What was judged", "Expected change"], views),
        )
    if session.departures:
        doc.say(
            f"The log holds {count(len(session.departures), 'departure')} from the protocol, "
            "listed near the end of this record."
        )
    _notes(doc, session, "record")


def _hazard_view(findings: Findings) -> list[str]:
    hazard, name = findings.hazard, findings.quantity.name
    if hazard and (net := hazard.verdict("net")):
        return [name, hazard.judged.capitalize(), net]
    return [name, "–", "No view was recorded"]


def _workshop(doc: Document, session: Session) -> None:
    doc.section("The workshop")
    doc.say(session.details.purpose or NOT_STATED, "Purpose.")
    doc.say(session.details.population or NOT_STATED, "Target population.")
    doc.say(listed([f"{day.day} {day:%B %Y}" for day in session.days]), "Held on.")
    if session.own_time:
        doc.say(
            "The experts could train and give their first answers in their own time beforehand."
        )
    for role, name in session.team.items():
        doc.say(name, f"{role.capitalize()}.")
    _notes(doc, session, "prepare", "judge")


def _experts(doc: Document, session: Session) -> None:
    doc.section("The experts")
    doc.say(session.details.recruitment or NOT_STATED, "Recruitment.")
    taking_part = len(session.panel) + session.unnamed
    doc.say(
        f"Of {count(session.invited, 'expert')} invited, {taking_part} took part. They are listed "
        "here by name. Everywhere else they appear by letter, drawn at random for this record: "
        "the letters follow neither this list nor those used in the meeting."
    )
    if session.panel:
        doc.table(
            "The experts, with their expertise and interests as they declared them.",
            Table(
                ["Name", "Expertise", "Interests"],
                [
                    [person.name, person.expertise or NOT_STATED, person.interests or NOT_STATED]
                    for person in session.panel
                ],
            ),
        )
    if session.unnamed:
        why = (
            "it would identify their judgements"
            if taking_part == 1
            else "it was erased or could identify them"
        )
        doc.say(f"The name of {count(session.unnamed, 'expert')} is left out, because {why}.")


def _training(doc: Document, session: Session) -> None:
    doc.section("Training")
    doc.say(
        "The training was a set of short lessons. Each has a picture to "
        "manipulate and a question with feedback. An expert completed a lesson by answering its "
        "question correctly, in any number of tries."
    )
    experts = len(session.panel) + session.unnamed
    doc.table(
        "The lessons.",
        Table(
            ["Lesson", "Led by the facilitator", "Experts who completed it"],
            [
                [lesson.title, "Yes" if lesson.led else "No", f"{lesson.passed} of {experts}"]
                for lesson in session.training
            ],
        ),
    )
    _notes(doc, session, "training")


def _evidence(doc: Document, session: Session) -> None:
    doc.section("The evidence")
    doc.say(
        "The experts had these curves and tables before they judged, and could return to them "
        "throughout. None holds an extrapolation. The hazard of an interval is the share of "
        "those at risk at its start who had the event in it."
    )
    _notes(doc, session, "evidence")
    shown = []
    for findings in session.quantities:
        evidence, survival = findings.evidence, findings.quantity.survival
        if not (survival and evidence) or (survival.curve, evidence) in shown:
            continue
        shown.append((survival.curve, evidence))
        doc.subsection(f"{session.datasets[survival.dataset]}: {survival.arm}")
        doc.say(phrases.arm(evidence, survival))
        curve = charts.kaplan_meier(evidence, survival)
        doc.figure(f"Kaplan-Meier estimate and numbers at risk, {survival.arm}.", curve)
        doc.figure(f"Hazard by interval, {survival.arm}.", charts.hazards(evidence, survival))
        doc.table(f"Survival and hazard, {survival.arm}.", curve.table)


def _departures(doc: Document, session: Session) -> None:
    doc.section("Departures from the protocol")
    if not session.departures:
        doc.say("None was logged.")
        return
    doc.table(
        "Departures, in the order in which they happened.",
        Table(
            ["During", "What happened", "Reason or message"],
            [[d.stage, d.what, d.reason or "–"] for d in session.departures],
        ),
    )
