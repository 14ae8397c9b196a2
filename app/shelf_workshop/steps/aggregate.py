"""Computing the results by the workshop's rule, and showing them."""

from shelf_workshop.charts import distributions, subpanels
from shelf_workshop.desk import Desk
from shelf_workshop.presentation import phrases
from shelf_workshop.steps.base import StepPages, stage_heading
from shelf_workshop.widgets import implied_risk, text
from shelf_workshop.widgets.console import answers, rule
from shelf_workshop.widgets.console.conflict import conflict
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.privacy.views import View


class AggregatePages(StepPages):
    """The pages of the step that pools the judgements by the workshop's rule."""

    def console(self, desk: Desk) -> None:
        """Draw the pooled result and the controls for computing it, on the console."""
        if desk.view.part:
            text.heading(desk.view.current.quantity.name, 3)
            self.screen(Room(desk.view))
            if result := desk.view.current.result:
                conflict(desk, result.outcomes[0].proposal.distribution)
        rule.computing(desk)
        answers.by_name(desk)

    def screen(self, room: Room) -> None:
        """Draw the current quantity's pooled distribution, with its median and interval."""
        findings = room.view.current
        if room.view.part is None:
            text.say("In a moment, the results will appear here.", style="large")
        elif findings.result is None:
            text.say("Nobody gave values for this question, so it has no result.", style="large")
        else:
            quantity, proposal = findings.quantity, findings.result.outcomes[0].proposal
            text.say(
                "Combining the experts' answers gives a best guess (median) of "
                f"{proposal.at(50, quantity.scale)}. The panel is {quantity.coverage}% sure that "
                f"the true figure is in the range {phrases.interval(proposal, quantity)}.",
                style="large",
            )
            by_group = subpanels.beside_the_whole(findings)
            # The screen has room for one chart.
            if not (by_group and room.shared):
                content = distributions.comparison(findings, room.me)
                room.beside_curves(
                    content, "result", distributions.proposed_distributions(findings)
                )
            if by_group:
                room.chart(by_group.at_usual_height(), "by-group")
                text.say(by_group.summary, style="quiet")
            implied_risk.meaning(room.view, findings.result.outcomes[0])
            implied_risk.contradictions(room.view, findings.result.outcomes)
            if room.view.console:
                text.say(f"{phrases.acceptance(findings)}.", "Method:", "quiet")
            if not room.shared:
                room.hundred(findings.result.outcomes[0].proposal)

    def expert(self, desk: Desk, room: Room) -> None:
        """Draw the current quantity's pooled distribution on an expert's page."""
        self.screen(room)

    def prompt(self, view: View) -> str | None:
        """Return None, since this step has no suggested words for the facilitator."""
        return None

    def expert_heading(self, view: View) -> None:
        """Draw the stage's title and any current quantity's name on an expert's page."""
        stage_heading(view)
