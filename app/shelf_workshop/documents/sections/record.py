"""The record of a workshop: its front and back matter. Each quantity's section is in `quantity`."""

from elicitation_core.numbers import count, listed
from shelf_workshop.charts.spec import Table
from shelf_workshop.documents.document import Contents, Document
from shelf_workshop.documents.sections import (
    assurance,
    evidence,
    influence,
    methods,
    relations,
    scores,
    selection,
    two_arms,
)
from shelf_workshop.documents.sections.quantity import QuantitySection
from shelf_workshop.documents.wording import departures, phrases
from shelf_workshop.workshop.meeting.dossier import PARTS
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.meeting.protocols import GeneralNotes
from shelf_workshop.workshop.meeting.seats import KNOWLEDGE
from shelf_workshop.workshop.meeting.training import SUBJECTS
from shelf_workshop.workshop.privacy.redaction import REDACTED
from shelf_workshop.workshop.privacy.session import WITHDRAWN, Session

NOT_STATED = "Not stated."
FICTIONAL = "Fictional example: the experts and all their judgements are invented."


def record(session: Session) -> Document:
    notices = []
    if session.fictional:
        notices.append(FICTIONAL)
    if not session.finished:
        notices.append("Draft: the workshop was still in progress when this record was written.")
    if session.confidential:
        notices.append("Confidential: this record holds data that are not to be published.")
    if session.withheld:
        quantities, detours = session.withheld
        notices.append(
            f"Redacted: confidential data are left out, with {quantities} of the quantities, "
            f"{detours} of the departures, and all that rests on them. Free text that could quote "
            f"them stands only where the facilitator cleared it, and is otherwise “{REDACTED}”."
        )
    doc = Document(session.details.title, "Record of a structured expert elicitation", notices)
    _summary(doc, session)
    doc.blocks.append(Contents())
    _workshop(doc, session)
    _experts(doc, session)
    _training(doc, session)
    _evidence(doc, session)
    for findings in sorted(session.quantities, key=lambda findings: findings.quantity.seed):
        QuantitySection(doc, findings, session).write(findings.quantity.id in session.confidential)
    influence.write(doc, session)
    two_arms.write(doc, session.quantities)
    relations.write(doc, session)
    scores.write(doc, session)
    _departures(doc, session)
    assurance.write(doc, session)
    methods.write(doc, session)
    return doc


def _notes(doc: Document, session: Session, place: GeneralNotes) -> None:
    stages = {s.name for s in session.protocol.stages if s.rules.general_notes == place}
    for note in session.notes:
        if note.stage in stages:
            doc.say(note.text, "Note.")


def _summary(doc: Document, session: Session) -> None:
    doc.section("Summary of results")
    current = [findings for findings in session.quantities if not findings.superseded]
    if not current:
        doc.say(
            "Every quantity is confidential."
            if session.withheld
            else "No quantity has been defined yet."
        )
        return
    protocol = f"the {session.protocol.name} protocol"
    if session.has_survival:
        protocol += ", as adapted for survival in NICE DSU Technical Support Document 26 (TSD 26)"
    result = (
        "Each result was put to them as the distribution that a Rational Impartial Observer (RIO) "
        "would hold after reading the evidence and hearing the discussion."
        if session.protocol.aggregation == "rio"
        else "Each result is computed from the experts' final judgements by a rule."
    )
    doc.say(
        f"{count(session.took_part, 'expert')} {'took' if session.finished else 'so far took'} "
        f"part, under {protocol}. {result} The whole distribution is the result: its median alone "
        "is not the experts' estimate."
    )
    if session.rule:
        doc.say(scores.rule_in_words(session.rule), "The rule.")
    current = [findings for findings in current if not findings.quantity.seed]
    caption = (
        "The agreed distributions." if session.protocol.aggregation == "rio" else "The results."
    )
    doc.table(caption, phrases.results(current, session.relations))
    views = [_hazard_view(findings) for findings in current if findings.quantity.is_extrapolated]
    if views:
        doc.table(
            "The experts' view of the hazard after the end of the trial data.",
            Table(["Quantity", "What was judged", "Expected change"], views),
        )
    for findings in current:
        for choice in findings.choices.values():
            said = selection.verdict(choice.appraisal, choice.draws)
            said += selection.refusals(choice.appraisal, choice.draws)
            doc.say(said, f"{findings.quantity.name}.")
    agreed = [f.result for f in current if f.result and not f.result.computed_by]
    if gaps := sum(not result.rationale for result in agreed):
        doc.say(f"Why the values were chosen is not recorded for {count(gaps, 'result')}.")
    doc.say(assurance.approval(session))
    if session.departures:
        doc.say(
            f"This record lists {count(len(session.departures), 'departure')} from the protocol, "
            "near its end."
        )
    _notes(doc, session, "summary")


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
    doc.say(phrases.collection(session.collected), "How the answers were collected.")
    for role, name in session.team.items():
        doc.say(name, f"{role.capitalize()}.")
    _notes(doc, session, "workshop")
    for aside in (comment for comment in session.dossier.comments if comment.aside):
        answer = f" The team answered: {aside.message}" if aside.message else ""
        doc.say(aside.text + answer, "An expert's message to the team.")
    for note in session.notes:
        if note.stage == WITHDRAWN:
            doc.say(note.text, "Note on a step that was withdrawn or not reached.")


def _experts(doc: Document, session: Session) -> None:
    doc.section("The experts")
    doc.say(session.details.recruitment or NOT_STATED, "Recruitment.")
    doc.say(
        f"Of {count(session.invited, 'expert')} invited, {session.took_part} took part. "
        "Their judgements appear by letter. The letters are drawn at random for this record, "
        "independently of any list of names and of the letters used in the meeting."
    )
    if session.panel:
        doc.table(
            "The experts, with their expertise and interests as declared.",
            Table(
                ["Name", "Role", "Experience", "Interests"],
                [
                    [
                        d.name or "Chose not to be named",
                        d.role or "–",
                        d.expertise or "–",
                        d.interests,
                    ]
                    for d in session.panel
                ],
            ),
        )
    if session.unnamed:
        doc.say(f"{count(session.unnamed, 'expert')} cannot be listed: {_why_unnamed(session)}.")
    enquiries = session.enquiries
    if asked := sum(enquiries.knowledge.values()):
        rated = [f"{KNOWLEDGE[level].lower()} ({n})" for level, n in enquiries.knowledge.items()]
        doc.say(
            f"They rated their own knowledge of the subject as {listed(rated)}. Of these {asked}, "
            f"{enquiries.seen_data} had already seen the study's results, and "
            f"{enquiries.seen_extrapolations} had seen a model's extrapolations."
        )


def _why_unnamed(session: Session) -> str:
    if not session.finished:
        return "a draft names nobody"
    if session.took_part == 1:
        return "a sole expert's name would give away their answers"
    return (
        "the list has only those with a declaration on file who had answered by the time that the "
        "meeting first finished"
    )


def _training(doc: Document, session: Session) -> None:
    doc.section("Training")
    said = (
        "The app offered a set of short lessons. Each has a picture and a question with feedback. "
        "An expert completed a lesson by answering its question correctly, in any number of tries."
    )
    if session.lessons_by_form:
        said += (
            f" {count(session.lessons_by_form, 'expert')} answered on a spreadsheet form, for "
            "which the lessons are a document with fixed pictures."
        )
    doc.say(said)
    experts = session.took_part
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
    if session.trained_elsewhere:
        rows = [
            [
                f"{had.day.day} {had.day:%B %Y}",
                "\n".join(SUBJECTS[subject] for subject in had.subjects),
                f"{had.attended} of {experts}",
                had.text or "–",
            ]
            for had in session.trained_elsewhere
        ]
        doc.table(
            "Training outside the app, as the facilitator recorded it.",
            Table(["Date", "Covered", "Experts who attended", "How it was given"], rows),
        )
    if practice := session.practice:
        doc.say(
            f"{count(practice.took_part, 'expert')} judged “{practice.question}” from data that "
            f"had been cut short: {practice.source}. "
            + ("What had happened was then shown." if practice.finished else "It was not finished.")
            + " The exercise plays no part in any result.",
            "Practice exercise.",
        )
    _notes(doc, session, "training")


def _dossier_offered(session: Session) -> str:
    dossier, check = session.dossier, session.check("R9")
    if dossier.shared:
        when = f"from {dossier.shared.day} {dossier.shared:%B %Y}"
    elif session.own_time or session.days:
        when = "when the first round opened" if session.own_time else "when the meeting began"
    else:
        return "The evidence dossier has not been offered to the experts yet."
    source = "The app put" if check.from_log else "The facilitator states that there was"
    held = {
        "met": f" {source} no extrapolation in it.",
        "not_met": " The facilitator states that it held an extrapolation.",
    }.get(check.status, "")
    later = dossier.read_latest < dossier.read
    return (
        f"The app offered the experts an evidence dossier {when}.{held} Of "
        f"{count(session.took_part, 'expert')}, {dossier.read} confirmed reading it"
        + (f", {dossier.read_latest} of them after its last change." if later else ".")
    )


def _evidence(doc: Document, session: Session) -> None:
    doc.section("The evidence")
    dossier = session.dossier
    doc.say(_dossier_offered(session))
    if dossier.contents:
        rows = [[PARTS[part], title] for part, title in dossier.contents]
        doc.table("What the team added to the dossier.", Table(["Part", "Heading"], rows))
    reviews = [c for c in dossier.comments if not c.aside]
    if reviews:
        rows = [
            ["Missing evidence" if c.missing else "Comment", c.text, c.message or "–"]
            for c in reviews
        ]
        header = ["Kind", "From an expert", "The team's answer"]
        doc.table("The experts' review of the dossier.", Table(header, rows))
    _notes(doc, session, "evidence")
    doc.say(session.no_life_table, "Where an arm has no life table, the facilitator's reason.")
    arms = evidence.arms(session.quantities)
    doc.say(evidence.HAZARD if arms else "")
    for arm in arms:
        source = session.datasets[arm.survival.dataset]
        doc.subsection(f"{source.name}: {arm.survival.label}")
        doc.say(" ".join(source.reading), "How the file was read.")
        arm.curves(doc)
        arm.characteristics(doc)
        arm.population(doc)


def _departures(doc: Document, session: Session) -> None:
    doc.section("Departures from the protocol")
    if not session.departures:
        doc.say("None was logged.")
        return
    doc.table(
        "Departures, in the order in which they happened.",
        departures.table(
            session.departures, {f.quantity.id: f.quantity.name for f in session.quantities}
        ),
    )
