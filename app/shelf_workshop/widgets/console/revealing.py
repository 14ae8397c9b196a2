"""The button that reveals the judgements, and the scenarios that must be chosen first."""

from shelf_workshop.desk import Desk
from shelf_workshop.widgets import text
from shelf_workshop.widgets.console import scenario
from shelf_workshop.workshop.commands import meeting
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.queries.agenda import needs_scenario

FINAL = "Everyone will see them, and this cannot be undone."


def controls(desk: Desk) -> None:
    """Draw the facilitator's button for revealing the judgements, and any scenario choices."""
    step, obstacle = desk.view.step, desk.console.reveal_obstacle
    if not desk.leads:
        text.say("The facilitator is about to reveal the judgements.")
        return
    aside = (
        "Each group will see only its own judgements. This cannot be undone."
        if desk.view.apart
        else FINAL
    )
    desk.gated(
        "Reveal the judgements", f"reveal-{step.id}", meeting.reveal(step.id), obstacle, aside
    )
    for findings in map(desk.view.findings.__getitem__, step.quantities):
        if needs_scenario(findings.quantity):
            if step.quantity is None:
                text.heading(findings.quantity.name, 3)
            choose_scenario(desk, findings)


def choose_scenario(desk: Desk, findings: Findings) -> None:
    """Draw the form for choosing a quantity's scenario, collapsed if a choice has been made."""
    unchosen = desk.console.for_team[findings.quantity.id].scenario is None
    scenario.chooser(desk, findings, unfolded=unchosen)
