"""Builds the full record of a workshop. Each endpoint's section is written by `quantity`."""

from elicitation_core.numbers import capitalised, count_in_words, listed
from shelf_workshop.charts.spec import Table
from shelf_workshop.declared_text import PUBLIC
from shelf_workshop.documents.document import Contents, Document, TablePart
from shelf_workshop.documents.sections import (
    assurance,
    comparators,
    curve_reviews,
    earlier_choices,
    evidence,
    front,
    gains,
    methods,
    model_details,
    panel_groups,
    relations,
    scores,
    sized_trials,
    summary,
)
from shelf_workshop.documents.sections.extrapolations import Extrapolations
from shelf_workshop.documents.sections.groups import groups
from shelf_workshop.documents.sections.quantity import GroupSection
from shelf_workshop.presentation import cells, influence, phrases
from shelf_workshop.workshop.meeting.dossier import PARTS
from shelf_workshop.workshop.meeting.findings import Findings, final_outcomes
from shelf_workshop.workshop.meeting.protocols import GeneralNotes
from shelf_workshop.workshop.meeting.training import SUBJECTS
from shelf_workshop.workshop.privacy.basis import PRACTICE, basis, of_the_same_trial
from shelf_workshop.workshop.privacy.session import WITHDRAWN, Session


def record(session: Session) -> Document:
    """Return a workshop's full record as a document, with every judgement, result and method."""
    doc = front.new_document(session, "Record of a structured expert elicitation")
    found = Extrapolations.of(session)
    _summary(doc, session, found)
    doc.blocks.append(Contents())
    # Only the sections on how the workshop was run are public as a whole.
    with doc.resting_on(PUBLIC):
        _workshop(doc, session)
        doc.section("The experts")
        front.experts(doc, session)
        _training(doc, session)
        _dossier(doc, session)
    _trial_data(doc, session)
    for group in groups(session.quantities):
        GroupSection(doc, group, session).write()
    _influence(doc, session)
    model_details.write(doc, found)
    gains.write(doc, found)
    earlier_choices.write(doc, found)
    curve_reviews.write(doc, session)
    relations.write(doc, session)
    sized_trials.write(doc, session)
    panel_groups.write(doc, session)
    scores.write(doc, session)
    front.write_departures(doc, session)
    with doc.resting_on(PUBLIC):
        assurance.write(doc, session)
        methods.write(doc, session, found)
        _readings(doc, session)
        assurance.write_timings(doc, session)
    return doc


def _notes(doc: Document, session: Session, place: GeneralNotes) -> None:
    stages = {s.name for s in session.protocol.stages if s.rules.general_notes == place}
    for note in session.notes:
        if note.stage in stages:
            doc.say(note.text, "Facilitator's note.", PUBLIC)


def _summary(doc: Document, session: Session, found: Extrapolations) -> None:
    doc.section("Summary of results")
    if not any(not findings.superseded for findings in session.quantities):
        doc.say(front.no_quantities(session), basis=PUBLIC)
        return
    doc.say(f"{front.took_part(session)} {front.aim(session)}", basis=PUBLIC)
    doc.say(methods.aggregation(session), basis=PUBLIC)
    current = summary.targets(session)
    table = phrases.results(current, session.relations)
    owners = [f for f in current for _ in range(len(final_outcomes(f, session.relations)) or 1)]
    doc.shared_table(
        "The elicited distributions.",
        table.header,
        (
            TablePart(
                "",
                [[name.replace(f.quantity.name, cells.title(f.quantity), 1), *rest]],
                basis("judgements", [f]),
            )
            for f, (name, *rest) in zip(owners, table.rows, strict=True)
        ),
    )
    doc.shared_table(
        "The experts' view of the hazard after the end of follow-up.",
        ["Quantity", "What was judged", "Expected change"],
        (
            TablePart("", [_hazard_view(findings)], basis("judgements", [findings]))
            for findings in current
            if findings.quantity.is_extrapolated
        ),
    )
    summary.write_gains(doc, found)
    with doc.resting_on(PUBLIC):
        _caveats(doc, session)


def _caveats(doc: Document, session: Session) -> None:
    """Write the summary's caveats: missing reasons, the experts' approval, departures and notes."""
    agreed = [f.result for f in summary.targets(session) if f.result and not f.result.computed_by]
    if gaps := sum(not result.rationale for result in agreed):
        distributions = count_in_words(gaps, "distribution")
        doc.say(f"The group's reasoning was not recorded for {distributions}.")
    doc.say(assurance.approval(session))
    if session.departures:
        departures = count_in_words(len(session.departures), "departure")
        doc.say(f"This record lists {departures} from the protocol.")
    _notes(doc, session, "summary")


def _hazard_view(findings: Findings) -> list[str]:
    hazard, name = findings.hazard, cells.title(findings.quantity)
    if hazard and (net := hazard.verdict("net")):
        return [name, hazard.judged.capitalize(), net]
    return [name, "–", "No view was recorded"]


def _workshop(doc: Document, session: Session) -> None:
    doc.section("The workshop")
    doc.say(session.details.purpose, "Purpose.")
    doc.say(session.details.population, "Target population.")
    held = f"The workshop was held on {listed(list(map(front.day, session.days)))}."
    doc.say(held if session.days else "The workshop had not begun when this was written.")
    doc.say(methods.conduct(session), "Conduct.")
    _notes(doc, session, "workshop")
    for aside in (comment for comment in session.dossier.comments if comment.aside):
        doc.say(aside.text, "An expert's message to the study team.")
        doc.say(aside.message, "The study team's reply.")
    for note in session.notes:
        if note.stage == WITHDRAWN:
            doc.say(note.text, "Note on a step that was withdrawn or not reached.")


def _training(doc: Document, session: Session) -> None:
    doc.section("Training")
    said = (
        "The experts were offered a set of short lessons, each with an illustration and a test "
        "question with feedback. A lesson counted as completed once its question had been answered "
        "correctly, in any number of attempts."
    )
    if session.lessons_by_form:
        by_form = capitalised(count_in_words(session.lessons_by_form, "expert"))
        said += f" {by_form} read the lessons as a document, and answered on a spreadsheet form."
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
            "Other training, as recorded by the facilitator.",
            Table(["Date", "Covered", "Experts who attended", "How it was given"], rows),
        )
    if practice := session.practice:
        doc.say(
            f"{capitalised(count_in_words(practice.took_part, 'expert'))} judged survival from "
            "trial data that had been cut short. "
            + (
                "The observed survival was then shown."
                if practice.finished
                else "The exercise was not completed."
            )
            + " These judgements were not used in any result.",
            "Practice exercise.",
        )
        asked = f"“{practice.question}”, from {practice.source}."
        doc.say(asked, "Practice question.", PRACTICE)
    _notes(doc, session, "training")


def _dossier(doc: Document, session: Session) -> None:
    doc.section("The evidence")
    dossier = session.dossier
    doc.say(front.dossier_offered(session))
    if dossier.contents:
        rows = [[PARTS[part], title] for part, title in dossier.contents]
        doc.table(
            "Items that the study team added to the dossier.", Table(["Part", "Heading"], rows)
        )
    reviews = [c for c in dossier.comments if not c.aside]
    if reviews:
        rows = [
            ["Missing evidence" if c.missing else "Comment", c.text, c.message or "–"]
            for c in reviews
        ]
        header = ["Kind", "Expert's comment", "Study team's reply"]
        doc.table("The experts' review of the dossier.", Table(header, rows))
    _notes(doc, session, "evidence")
    doc.say(session.no_life_table, "Reason for using no life table.")


def _trial_data(doc: Document, session: Session) -> None:
    endpoints = evidence.curves(session.quantities)
    sources = (session.datasets[m.survival.dataset].name for found in endpoints for m in found)
    if endpoints:
        doc.say(f"{listed(list(dict.fromkeys(sources)))}.", "Source of the trial data.", PUBLIC)
    comparators.write(doc, session)
    evidence.summary(doc, endpoints)
    evidence.follow_up(doc, session.quantities, session.withheld_follow_up)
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
            "Each elicited distribution, the linear pool, and the pool without each expert.",
            whole.header,
            parts,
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
        doc.appendix("How the trial data were imported")
    for account in accounts:
        doc.say(*account)
