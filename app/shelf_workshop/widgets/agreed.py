"""Notices of what the group has already agreed for the other arm and endpoint."""

from shelf_workshop.presentation import departures
from shelf_workshop.presentation.agreed import beside
from shelf_workshop.widgets import text
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.meeting.nesting import clashes

# How many results the shared screen has room for.
MOST_LINES = 3


def so_far(room: Room) -> None:
    """Show the results agreed for the other arm and endpoint, and any conflict with them."""
    view, findings = room.view, room.view.current
    # The shared screen has no room for the intervals.
    lines = [
        f"The group agreed on {median if room.shared else result} for {other}. {difference}".strip()
        for other, result, difference, median in beside(findings, view.findings)
    ]
    if room.shared and len(lines) > MOST_LINES:
        hidden = len(lines) - MOST_LINES + 1
        lines = [
            *lines[: MOST_LINES - 1],
            f"There are {hidden} more results on your page, or the facilitator can read them out.",
        ]
    if lines:
        text.notice("\n".join(lines), "good")
    # The console has its own warning of a conflict, beside the buttons that resolve it.
    if findings.attempt and not view.console:
        outcomes = {q: f.result.outcomes for q, f in view.findings.items() if f.result}
        outcomes[findings.quantity.id] = findings.attempt.outcomes
        quantities = [each.quantity for each in view.findings.values()]
        if found := clashes(findings.quantity, quantities, outcomes):
            text.notice(f"{found[0].said} One of the two distributions must change.", "warning")
            return
    if (conflict := view.revisiting) and not (view.console and view.console.clashes):
        names = {q: each.quantity.name for q, each in view.findings.items()}
        said = departures.conflict(conflict, names)
        text.notice(
            f"We have come back to this question. {said} The first figure cannot be higher than "
            "the second.",
            "warning",
        )
