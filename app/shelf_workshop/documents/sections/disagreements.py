"""Writes where the experts' final judgements disagreed, and the facilitator's account of it."""

from collections.abc import Collection

from elicitation_core.numbers import count
from shelf_workshop.charts.spec import Table
from shelf_workshop.declared_text import public
from shelf_workshop.documents.document import Document
from shelf_workshop.documents.sections.groups import GroupMember, QuantityGroup
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.meeting.protocols import QuantityNotes
from shelf_workshop.workshop.privacy.session import Session

_DEFINITION = (
    "Two experts disagreed significantly if one gave a probability of at least 25% to values "
    "beyond one of the other's plausible limits."
)
_IMPLIED_LIMITS = (
    " Where an expert gave no limits, the 1st and 99th percentiles implied by their answer were "
    "used instead."
)
# With more pairs than this, only the pair with the widest gap is named.
_MOST_PAIRS = 3


def _medians(findings: Findings) -> dict[str, float]:
    return {who: said.limits_and_quartiles[2] for who, said in findings.statements.items()}


def _written(findings: Findings, who: str) -> str:
    """Format an expert's median as they gave it, or rounded if it is only implied."""
    _, lower, median, upper, _ = findings.statements[who].limits_and_quartiles
    scale = findings.quantity.scale
    is_stated = scale.stated(median) in findings.statements[who].cells(scale)
    return scale.stated(median) if is_stated else scale.rounded(median, upper - lower)


def _pairs(findings: Findings) -> str:
    """Name the experts who disagreed significantly, with their medians."""
    medians = _medians(findings)
    pairs = dict.fromkeys(
        tuple(sorted(found[:2], key=lambda who: (medians[who], who)))
        for found in findings.disagreements
    )
    lines = [
        f"Expert {low} ({_written(findings, low)}) and Expert {high} ({_written(findings, high)})"
        for low, high in sorted(pairs, key=lambda pair: medians[pair[0]] - medians[pair[1]])
    ]
    if len(lines) > _MOST_PAIRS:
        return f"{count(len(lines), 'pair')}, of which the furthest apart were {lines[0]}"
    return "\n".join(lines) or "None"


def _row(member: GroupMember) -> Table | None:
    findings, medians = member.findings, _medians(member.findings)
    if len(medians) < 2:
        return None
    ends = (_written(findings, pick(medians, key=medians.__getitem__)) for pick in (min, max))
    return Table(
        [
            "Range of the medians",
            "Experts who revised",
            "Pairs who disagreed significantly (with their medians)",
        ],
        [[" to ".join(ends), f"{len(findings.revisers)} of {len(medians)}", _pairs(findings)]],
    )


def table(doc: Document, group: QuantityGroup) -> None:
    """Add a table of how far apart the final judgements were, and who disagreed significantly."""
    statements = (said for member in group for said in member.findings.statements.values())
    note = _DEFINITION + ("" if all(said.has_limits for said in statements) else _IMPLIED_LIMITS)
    group.listing(doc, "Differences between the final judgements", _row, "judgements", public(note))


def _notes(member: GroupMember, session: Session, places: Collection[QuantityNotes]) -> list[str]:
    stages = {s.name for s in session.protocol.stages if s.rules.quantity_notes in places}
    return [note.text for note in member.findings.notes if note.stage in stages]


def write_account(doc: Document, group: QuantityGroup, session: Session) -> None:
    """Write the facilitator's notes on the discussion, or say that a disagreement has none."""
    places: tuple[QuantityNotes, ...] = ("comparison", "revisions", "disagreements", "result")
    write_notes(doc, group, session, places)

    def lacking(member: GroupMember) -> str:
        result = member.findings.result
        if not (result and member.findings.disagreements) or result.computed_by:
            return ""
        if result.rationale or _notes(member, session, places):
            return ""
        return "No account was recorded of how the group dealt with the disagreement."

    group.say(doc, lacking, "judgements", is_remark=True)


def write_notes(
    doc: Document,
    group: QuantityGroup,
    session: Session,
    places: Collection[QuantityNotes],
    only: Collection[GroupMember] | None = None,
) -> None:
    """Write the notes that were taken at these stages, on all the members or `only` some."""

    def notes(member: GroupMember) -> list[str]:
        return _notes(member, session, places) if only is None or member in only else []

    group.say(doc, notes, "nothing", "Facilitator's note.")
