"""Writes the parts that several documents share: the title, notices, panel and departures."""

from datetime import date

from elicitation_core.numbers import capitalised, count_in_words, listed, some_of, spelled
from shelf_workshop.charts.spec import Table
from shelf_workshop.declared_text import Basis
from shelf_workshop.documents.document import Document, Status, TablePart
from shelf_workshop.presentation import departures
from shelf_workshop.workshop.meeting.seats import KNOWLEDGE
from shelf_workshop.workshop.privacy.basis import departure_basis
from shelf_workshop.workshop.privacy.redaction import REDACTED
from shelf_workshop.workshop.privacy.session import Session

FICTIONAL = "Fictional example: the experts and all their judgements are invented."


def day(when: date) -> str:
    """Return a date as text, such as "3 March 2026"."""
    return f"{when.day} {when:%B %Y}"


def new_document(session: Session, subtitle: str) -> Document:
    """Return an empty document with the workshop's title, and the notices that apply to it."""
    statuses: dict[Status, str] = {"Fictional": FICTIONAL} if session.fictional else {}
    if not session.finished:
        statuses["Draft"] = "Draft: the workshop was still in progress when this was written."
    if session.withheld:
        quantities, detours = session.withheld
        statuses["Redacted"] = (
            f"Redacted: confidential data have been removed, together with {quantities} of the "
            f"quantities, {detours} of the departures from the protocol, and everything derived "
            "from them. Free text appears only where the facilitator cleared it for publication, "
            f"and is otherwise replaced by “{REDACTED}”."
        )
    is_marked = bool(session.confidential)
    return Document(session.details.title, subtitle, statuses, has_confidential_parts=is_marked)


def took_part(session: Session) -> str:
    """Return a sentence on how many experts took part, when, and under which protocol."""
    experts = capitalised(count_in_words(session.took_part, "expert"))
    verb = "took" if session.finished else "had so far taken"
    when = f" on {listed(list(map(day, session.days)))}" if session.days else ""
    protocol = f"the {session.protocol.name} protocol"
    if session.has_survival:
        protocol += (
            ", as adapted for survival outcomes in NICE DSU Technical Support Document 26 (TSD 26)"
        )
    return f"{experts} {verb} part in a structured elicitation{when}, following {protocol}."


def aim(session: Session) -> str:
    """Return a sentence on what the group's distribution for a quantity represents."""
    if session.protocol.aggregation != "rio":
        return (
            "Their judgements were combined mathematically into a distribution for each quantity."
        )
    return (
        "For each quantity, they were asked to agree the distribution that a rational impartial "
        "observer (RIO) would hold after reviewing the evidence and hearing their discussion."
    )


def training(session: Session) -> str:
    """Return a paragraph on the lessons, any other training and the practice exercise."""
    panel, passed, said = session.took_part, [lesson.passed for lesson in session.training], []
    lessons = count_in_words(len(passed), "short lesson")
    subject = "probability judgements" + (" and survival analysis" if session.has_survival else "")
    if any(passed) and min(passed) == panel:
        said.append(f"{some_of(panel, panel, 'expert')} completed {lessons} on {subject}.")
    elif any(passed):
        fewest, most = min(passed), max(passed)
        completed = f"The number who completed each lesson ranged from {fewest} to {most}."
        if fewest == most:
            completed = f"Each lesson was completed by {some_of(most, panel, 'expert')}."
        said.append(f"The experts were offered {lessons} on {subject}. {completed}")
    for had in session.trained_elsewhere:
        said.append(
            f"{some_of(had.attended, panel, 'expert')} attended training on {day(had.day)}."
        )
    if practice := session.practice:
        said.append(f"{count_in_words(practice.took_part, 'expert')} did a practice exercise.")
    return " ".join(map(capitalised, said)) or "No completed training was recorded."


def no_quantities(session: Session) -> str:
    """Return a sentence on why no quantity is reported: all are confidential, or none exists."""
    return (
        "Every quantity is confidential."
        if session.withheld
        else "No quantity has been defined yet."
    )


def panel_table(doc: Document, session: Session) -> None:
    """Add a table of the experts' names, roles, experience and interests, if any are listed."""
    rows = [
        [d.name or "Chose not to be named", d.role or "–", d.expertise or "–", d.interests]
        for d in session.panel
    ]
    if rows:
        doc.table(
            "The experts, with their expertise and interests as declared.",
            Table(["Name", "Role", "Experience", "Interests"], rows),
        )


def experts(doc: Document, session: Session) -> None:
    """Write about the experts: their recruitment, declarations and prior knowledge."""
    doc.say(session.details.recruitment, "Recruitment.")
    took_part = some_of(session.took_part, session.invited, "invited expert")
    said = [f"{capitalised(took_part)} took part."]
    enquiries = session.enquiries
    if asked := sum(enquiries.knowledge.values()):
        ratings = {KNOWLEDGE[level].lower(): n for level, n in enquiries.knowledge.items()}
        rated = [
            f"{rating} ({count_in_words(n, 'expert')})" if n < asked else rating
            for rating, n in ratings.items()
        ]
        whom = "them" if asked == session.took_part else f"the {spelled(asked)} who were asked"
        seen = [
            "none" if n == 0 else "all" if n == asked else spelled(n)
            for n in (enquiries.seen_data, enquiries.seen_extrapolations)
        ]
        said.append(f"They rated their own knowledge of the subject as {listed(rated)}.")
        before = f"Before the workshop, {seen[0]} of {whom} had seen"
        if session.has_survival:
            said.append(f"{before} the trial's results, and {seen[1]} had seen extrapolations.")
        else:
            said.append(f"{before} study results on the quantities to be judged.")
    said.append(
        "To keep the judgements anonymous, each expert is identified by a random letter, which "
        "need not be the one that they had in the meeting."
    )
    doc.say(" ".join(said))
    panel_table(doc, session)
    if session.unnamed:
        unnamed = capitalised(count_in_words(session.unnamed, "expert"))
        doc.say(f"{unnamed} cannot be listed, because {_why_unnamed(session)}.")


def _why_unnamed(session: Session) -> str:
    if not session.finished:
        return "experts are not named in a draft"
    if session.took_part == 1:
        return "naming a sole expert would identify their judgements"
    return (
        "an expert is listed only if they made a declaration of interests and gave judgements "
        "before the meeting ended"
    )


def dossier_offered(session: Session) -> str:
    """Return a paragraph on when the experts were offered the dossier, and how many read it."""
    dossier, check = session.dossier, session.check("R9")
    if dossier.shared:
        when = f"on {day(dossier.shared)}"
    elif session.own_time or session.days:
        when = "when the first round opened" if session.own_time else "when the meeting began"
    else:
        return "The evidence dossier has not yet been made available to the experts."
    held = {"met": "no extrapolated curves", "not_met": "extrapolated curves"}.get(check.status)
    source = "It" if check.from_log else "The facilitator stated that it"
    read = f"{capitalised(some_of(dossier.read, session.took_part, 'expert'))} confirmed reading it"
    if dossier.read_latest < dossier.read:
        latest = spelled(dossier.read_latest) if dossier.read_latest else "none"
        read += f" ({latest} after it was last changed)"
    said = [
        f"An evidence dossier was made available to the experts {when}.",
        f"{source} contained {held}." if held else "",
        f"{read}.",
    ]
    return " ".join(filter(None, said))


def write_departures(doc: Document, session: Session) -> None:
    """Write the section that tabulates the departures from the protocol, if there were any."""
    if session.departures:
        doc.section("Departures from the protocol")
    names, parts = {f.quantity.id: f.quantity.name for f in session.quantities}, []
    for alike in departures.by_kind(session.departures):
        about = {quantity for each in alike for quantity in departure_basis(each).of or ()}
        parts.append(
            TablePart("", [departures.row(alike, names)], Basis("trial", frozenset(about)))
        )
    doc.shared_table(
        "Departures from the protocol, in the order in which they first occurred.",
        departures.HEADER,
        parts,
        labels=len(departures.HEADER),
    )
