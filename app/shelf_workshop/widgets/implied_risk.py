"""Telling the group what a proposed median means for patients."""

from collections.abc import Sequence

from shelf_workshop.presentation import implied_risk as words
from shelf_workshop.widgets import text
from shelf_workshop.workshop.meeting.findings import Outcome
from shelf_workshop.workshop.privacy.views import View
from shelf_workshop.workshop.queries.implied_risk import contradiction


def _whose(view: View, outcome: Outcome) -> str:
    if outcome.label:
        return f"the best guess in the view “{outcome.label}”"
    return "RIO's best guess" if view.protocol.aggregation == "rio" else "the panel's best guess"


def meaning(view: View, outcome: Outcome) -> None:
    """Say what a distribution's median implies for patients, if the quantity is survival."""
    whose, median = _whose(view, outcome), outcome.proposal.percentiles[50]
    if said := words.meaning(view.current, view.findings.values(), median, whose):
        text.say(said)


def contradictions(view: View, outcomes: Sequence[Outcome]) -> None:
    """Warn of each median that goes against the group's verdict on the hazard.

    Until the result is closed, the console also says what can be done about it.
    """
    said = []
    for outcome in outcomes:
        if found := contradiction(view.current, outcome.proposal.percentiles[50]):
            said.append(words.against_the_verdict(view.current, found, _whose(view, outcome)))
    if said and view.console and not view.current.closure:
        said.append(words.WHAT_TO_DO)
    if said:
        text.notice(" ".join(said), "warning")
