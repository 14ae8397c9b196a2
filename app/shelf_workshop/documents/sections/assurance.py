"""Writes the record's sections on TSD 26's checklist, the experts' approval and the time taken."""

from collections import Counter

from elicitation_core.numbers import capitalised, count_in_words, listed, number, some_of
from shelf_workshop.charts.spec import Table
from shelf_workshop.documents.document import Document
from shelf_workshop.presentation.assurance import LISTS, STATUSES, row
from shelf_workshop.workshop.meeting.protocols import titled
from shelf_workshop.workshop.privacy.session import Session


def table(session: Session, kind: str) -> Table:
    """Return the table of TSD 26's checklist items of one kind, with their status and grounds.

    `kind` is "R" for the recommendations, or "A" for the assurances.
    """
    rows = [row(check) for check in session.assurance if check.item.startswith(kind)]
    return Table(["No.", "Item", "Status", "Source", "Grounds"], rows)


def tally(session: Session) -> str:
    """Return a sentence that counts TSD 26's checklist items by status, such as met or not met."""
    found = Counter(check.status for check in session.assurance)
    counts = [
        f"{n} {'was' if n == 1 else 'were'} {words.lower()}"
        for status, words in STATUSES.items()
        if (n := found[status])
    ]
    items = len(session.assurance)
    return f"Of the {items} recommendations and assurances in TSD 26, {listed(counts)}."


def approval(session: Session) -> str:
    """Return a statement of how many experts have approved the report and the record."""
    found = session.approval
    if found.sent is None:
        return "The report and the record have not been sent to the experts for approval."
    whole = ", in their unredacted form" if session.withheld else ""
    said = [
        f"{some_of(found.approved, session.took_part, 'expert')} approved the report and the "
        f"record{whole} (version code {found.version})."
    ]
    if found.lapsed:
        said.append(f"{count_in_words(found.lapsed, 'expert')} approved only an earlier version.")
    if found.objecting:
        said.append(f"{count_in_words(found.objecting, 'expert')} asked for a change.")
    return " ".join(map(capitalised, said))


def write_brief(doc: Document, session: Session) -> None:
    """Write the report's section on the checklist, with only the items that need attention."""
    doc.section("Quality assurance")
    scope = "" if session.has_survival else " TSD 26 was written for survival outcomes."
    doc.say(tally(session) + scope)
    wanting = (check for check in session.assurance if check.status in ("not_met", "open"))
    if rows := [[check.item, *(row(check)[i] for i in (1, 2, 4))] for check in wanting]:
        doc.table(
            "Items in TSD 26 that were not met, or not answered.",
            Table(["No.", "Item", "Status", "Grounds"], rows),
            "R denotes a recommendation (TSD 26, section 6.1) and A an assurance (section 2.9). "
            "“Not answered” means that the facts did not settle the item, and the facilitator had "
            "not yet given a verdict.",
        )
    doc.say(approval(session), "Approval.")


def write(doc: Document, session: Session) -> None:
    """Write the quality assurance section: TSD 26's checklist, and the experts' approval."""
    doc.section("Quality assurance")
    doc.say(
        f"{tally(session)} Each item was assessed from the workshop's log where possible, and "
        "otherwise by the facilitator. The items are summarised here; TSD 26 gives them in full."
    )
    for kind, caption in LISTS.items():
        doc.table(caption, table(session, kind))
    doc.say(approval(session), "Approval.")
    doc.bullets(
        [
            f"An expert's comment on {'this' if remark.on_this_version else 'an earlier'} version: "
            f"{remark.comment}"
            for remark in session.approval.comments
        ]
    )


def write_timings(doc: Document, session: Session) -> None:
    """Write the appendix of minutes spent and allowed for each step, if any were timed."""
    if not (timings := session.timings):
        return
    doc.appendix("The time taken")
    spent = [(titled(t.stage, t.subject), t.planned, t.minutes) for t in timings]
    planned = sum(timing.planned or 0 for timing in timings)
    spent.append(("Total", planned, sum(timing.minutes for timing in timings)))
    rows = [[step, number(used), str(plan or "–")] for step, plan, used in spent]
    doc.table(
        "Time spent on each step.",
        Table(["Step", "Minutes taken", "Minutes planned"], rows),
        "Breaks, adjournments, work in the experts' own time, and inactivity beyond an hour are "
        "not counted.",
    )
