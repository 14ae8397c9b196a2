"""Builds the full record of a workshop. Each endpoint's section is written by `quantity`."""

from elicitation_core.numbers import count, listed
from shelf_workshop.charts.spec import Table
from shelf_workshop.declared_text import PUBLIC
from shelf_workshop.documents.document import Contents, Document, TablePart
from shelf_workshop.documents.sections import (
    assurance,
    comparators,
    evidence,
    front,
    methods,
    panel_groups,
    relations,
    scores,
    sized_trials,
    summary,
    two_arms,
)
from shelf_workshop.documents.sections.groups import groups
from shelf_workshop.documents.sections.quantity import GroupSection
from shelf_workshop.presentation import influence, phrases, selection
from shelf_workshop.presentation.scores import rule_in_words
from shelf_workshop.workshop.meeting.dossier import PARTS
from shelf_workshop.workshop.meeting.findings import Findings, final_outcomes
from shelf_workshop.workshop.meeting.protocols import GeneralNotes
from shelf_workshop.workshop.meeting.training import SUBJECTS
from shelf_workshop.workshop.privacy.basis import PRACTICE, basis, of_the_same_trial
from shelf_workshop.workshop.privacy.session import WITHDRAWN, Session


def record(session: Session) -> Document:
    """Return a workshop's full record as a document, with every judgement, result and method."""
    doc = front.new_document(session, "Record of a structured expert elicitation")
    _summary(doc, session)
    doc.blocks.append(Contents())
    # Only the sections on how the workshop was run are public as a whole.
    with doc.resting_on(PUBLIC):
        _workshop(doc, session)
        front.experts(doc, session)
        _training(doc, session)
        _dossier(doc, session)
    _trial_data(doc, session)
    for group in groups(session.quantities):
        GroupSection(doc, group, session).write()
    _influence(doc, session)
    two_arms.write(doc, session.quantities)
    relations.write(doc, session)
    sized_trials.write(doc, session)
    panel_groups.write(doc, session)
    scores.write(doc, session)
    front.write_departures(doc, session)
    with doc.resting_on(PUBLIC):
        assurance.write(doc, session)
        methods.write(doc, session)
        _readings(doc, session)
        assurance.write_timings(doc, session)
    return doc


def _notes(doc: Document, session: Session, place: GeneralNotes) -> None:
    stages = {s.name for s in session.protocol.stages if s.rules.general_notes == place}
    for note in session.notes:
        if note.stage in stages:
            doc.say(note.text, "Note.", PUBLIC)


def _summary(doc: Document, session: Session) -> None:
    doc.section("Summary of results")
    if not any(not findings.superseded for findings in session.quantities):
        doc.say(front.no_quantities(session), basis=PUBLIC)
        return
    doc.say(front.in_short(session), basis=PUBLIC)
    doc.say(rule_in_words(session.rule) if session.rule else "", "The rule.", PUBLIC)
    current = summary.targets(session)
    table = phrases.results(current, session.relations)
    owners = [f for f in current for _ in range(len(final_outcomes(f, session.relations)) or 1)]
    doc.shared_table(
        "The agreed distributions." if session.protocol.aggregation == "rio" else "The results.",
        table.header,
        (
            TablePart("", [row], basis("judgements", [f]))
            for f, row in zip(owners, table.rows, strict=True)
        ),
    )
    doc.shared_table(
        "The experts' view of the hazard after the end of the trial data.",
        ["Quantity", "What was judged", "Expected change"],
        (
            TablePart("", [_hazard_view(findings)], basis("judgements", [findings]))
            for findings in current
            if findings.quantity.is_extrapolated
        ),
    )
    for findings in current:
        for choice in findings.choices.values():
            none = "" if choice.draws else selection.verdict(choice.appraisal, ())
            said = none + selection.refusals(choice.appraisal, choice.draws)
            doc.remark(said.strip(), f"{findings.quantity.name}.", basis("trial", [findings]))
    with doc.resting_on(PUBLIC):
        _caveats(doc, session)


def _caveats(doc: Document, session: Session) -> None:
    """Write the summary's caveats: missing reasons, the experts' approval, departures and notes."""
    agreed = [f.result for f in summary.targets(session) if f.result and not f.result.computed_by]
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
    doc.say(session.details.purpose or front.NOT_STATED, "Purpose.")
    doc.say(session.details.population or front.NOT_STATED, "Target population.")
    doc.say(listed(list(map(front.day, session.days))), "Held on.")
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
                front.day(had.day),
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
            f"{count(practice.took_part, 'expert')} judged from data that had been cut short. "
            + ("What had happened was then shown." if practice.finished else "It was not finished.")
            + " The exercise plays no part in any result.",
            "Practice exercise.",
        )
        asked = f"“{practice.question}”, from {practice.source}."
        doc.say(asked, "Its question.", PRACTICE)
    _notes(doc, session, "training")


def _dossier(doc: Document, session: Session) -> None:
    doc.section("The evidence")
    dossier = session.dossier
    doc.say(front.dossier_offered(session))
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


def _trial_data(doc: Document, session: Session) -> None:
    endpoints = evidence.curves(session.quantities)
    sources = (session.datasets[m.survival.dataset].name for found in endpoints for m in found)
    if endpoints:
        doc.say(f"{listed(list(dict.fromkeys(sources)))}.", "The trial data.", PUBLIC)
    comparators.write(doc, session)
    evidence.summary(doc, endpoints)
    evidence.withheld_follow_up(doc, session.quantities, session.withheld_follow_up)
    evidence.population(doc, endpoints)
    for endpoint in endpoints:
        doc.subsection(endpoint.name)
        evidence.survival(doc, endpoint)
        evidence.characteristics(doc, endpoint)


def _influence(doc: Document, session: Session) -> None:
    """Write the section that compares each result with the pool, leaving out each expert."""
    if found := list(influence.checked(session)):
        doc.section(influence.TITLE)
        doc.say(influence.METHOD, basis=PUBLIC)
        whole = influence.table(found)
        parts = (
            TablePart("", [row], basis("judgements", [each.findings]))
            for each, row in zip(found, whole.rows, strict=True)
        )
        doc.shared_table(
            "Each result, the pool, and the pool without each expert.", whole.header, parts
        )


def _readings(doc: Document, session: Session) -> None:
    """Add an appendix on how each trial's file was read."""
    curves = filter(None, (findings.quantity.survival for findings in session.quantities))
    accounts = []
    for trial in dict.fromkeys(survival.trial_id for survival in curves):
        quantities = of_the_same_trial(trial, session.quantities)
        files = [session.datasets[s.dataset] for f in quantities if (s := f.quantity.survival)]
        if said := " ".join(dict.fromkeys(line for file in files for line in file.reading)):
            accounts.append((said, f"{files[0].name}.", basis("trial", quantities)))
    if accounts:
        doc.appendix("How the files were read")
    for account in accounts:
        doc.say(*account)
