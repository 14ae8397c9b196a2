"""The panel beside an answer form: the trial's curves, the range typed, and related answers."""

from typing import Any, Literal

from shelf_workshop.charts import question
from shelf_workshop.charts.spec import Annotation, Table
from shelf_workshop.charts.survival import hazards
from shelf_workshop.desk import Desk
from shelf_workshop.presentation import phrases
from shelf_workshop.presentation.answers import limit
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.charts import StaticChart, chart
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.privacy.views import ExpertView
from shelf_workshop.workshop.queries.shown_beside import other_curves, share_asked_about
from shelf_workshop.workshop.questions import cells
from shelf_workshop.workshop.questions.asking.base import Bar, Reading
from shelf_workshop.workshop.questions.quantities import Quantity

_SIDES: tuple[Literal["below", "above"], ...] = ("below", "above")


class EvidencePanel:
    """The trial's evidence beside an answer form.

    Creating it draws everything that typing does not change. `show` then adds the expert's range.
    """

    def __init__(self, desk: Desk, member: ExpertView, findings: Findings) -> None:
        view, quantity, evidence = desk.view, findings.quantity, findings.evidence
        assert quantity.survival and evidence
        survival = self._survival = quantity.survival
        self._scale = quantity.scale
        self._whose = "Their" if desk.leads else "Your"
        self._answers = view.own_statements(member)
        self._share = share_asked_about(survival, evidence, self._answers)
        answered = {
            other.survival.arm: self._answers[other].limits_and_quartiles
            for other in cells.other_arms(quantity, self._answers)
            if other.survival
        }
        others = other_curves(quantity, view.findings.values())
        content = question.arms_to_target(survival, evidence, others, answered)
        self._backdrop = StaticChart(content, f"evidence-{quantity.id}")
        beside = " Any range given for another arm is drawn beside it." if answered else ""
        with text.together():
            self._related(quantity)
            text.say(f"{content.summary} {self._how_to_read()}{beside}", style="quiet")
        with navigation.folded(
            "The numbers at risk, and the hazard", f"trial-{quantity.id}", compact=True
        ) as is_open:
            if is_open:
                text.say(phrases.arm(evidence, survival))
                text.table(content.table)
                risks = hazards(evidence, survival)
                chart(risks, f"hazards-beside-{quantity.id}")
                text.say(risks.summary, style="quiet")

    def _how_to_read(self) -> str:
        survival = self._survival
        appears = f"{self._whose} range appears at {survival.time(survival.target)}"
        if survival.given is None:
            return f"{appears}."
        if self._share is None:
            return f"{appears} once there is an answer for {survival.time(survival.given)}."
        return f"{appears}, drawn as a share of all the patients who started."

    def _related(self, quantity: Quantity) -> None:
        rows = []
        for other in (
            *cells.other_arms(quantity, self._answers),
            *cells.other_endpoints(quantity, self._answers),
        ):
            said = self._answers[other]
            low, _, median, _, high = (
                limit(said, value, other.scale) for value in said.limits_and_quartiles
            )
            rows.append([other.name, median, f"{low}\N{NO-BREAK SPACE}to\N{NO-BREAK SPACE}{high}"])
        if rows:
            text.table(Table([f"{self._whose} related answers", "Median", "Range"], rows))

    def show(self, reading: Reading[Any], so_far: Bar) -> None:
        """Draw the expert's range over the survival chart, or as much as has been typed."""
        statement = reading.statement
        share, target = self._share, self._survival.target
        bar = statement.bar if statement else so_far
        if share is None or not bar.values:
            self._backdrop.show([], [], "No range yet")
            return
        ends = sorted({bar.values[0], bar.values[-1]})
        named = [
            limit(statement, end, self._scale) if statement else self._scale.stated(end)
            for end in ends
        ]
        boxes = question.range_at_target(
            bar._replace(values=tuple(share * value for value in bar.values)), target
        )
        # Conditional survival is a share of fewer patients, so its labels would not match the axis.
        labels = [
            Annotation(boxes[0].edges[0][0], 100 * end, name, sits=sits)
            for end, name, sits in zip(ends, named, _SIDES, strict=False)
            if self._survival.given is None
        ]
        summary = f"{self._whose} range at {self._survival.time(target)}: {' to '.join(named)}"
        self._backdrop.show(boxes, labels, summary)
