"""Going through the trial's results, one endpoint at a time."""

from html import escape

import streamlit as st

from elicitation_core.numbers import listed
from shelf_workshop.charts import endpoint
from shelf_workshop.charts.spec import Line
from shelf_workshop.desk import Desk
from shelf_workshop.presentation import phrases
from shelf_workshop.steps.base import StepPages
from shelf_workshop.widgets import text
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.meeting.evidence_screens import evidence_screens
from shelf_workshop.workshop.privacy.views import ExpertView, View


class EvidencePages(StepPages):
    """The pages of the step that presents a trial's results."""

    def console(self, desk: Desk) -> None:
        """Draw the trial evidence for the current endpoint or curve on the console."""
        self.screen(Room(desk.view))

    def screen(self, room: Room) -> None:
        """Draw the trial evidence for the current endpoint or curve on the shared screen."""
        if room.view.part in room.view.findings:
            room.evidence(room.view.current)
        else:
            _endpoint(room)

    def expert(self, desk: Desk, room: Room) -> None:
        """Draw the trial evidence for the current endpoint or curve on an expert's page."""
        text.heading("The evidence", 1, above=room.view.parts[str(room.view.part)])
        self.screen(room)

    def screen_title(self, view: View) -> str:
        """Return the shared screen's title, with the name of the endpoint or curve on show."""
        return f"{view.step.stage.title}: {view.parts[str(view.part)]}"

    def prompt(self, view: View) -> str | None:
        """Return the facilitator's suggested words for presenting the trial evidence."""
        return (
            "These are the trial's results. Each survival curve is an estimate, and the shading "
            "around it shows how far from it the truth could be. Does anything surprise you, or is "
            "any evidence missing? Please keep your own predictions to yourself for now, so that "
            "you do not influence one another."
        )

    def progress(self, view: View, member: ExpertView) -> str:
        """Return "Nothing to do" as the expert's progress, since this step sets them no task."""
        return "Nothing to do"


def _endpoint(room: Room) -> None:
    """Draw the curves and hazards of an endpoint's arms and subgroups, above a table of them."""
    view = room.view
    presented = [view.findings[q].quantity for q in view.step.quantities if q in view.parts]
    shown = next(screen for screen in evidence_screens(presented) if screen.name == view.part)
    curves = endpoint.curves_of(view.findings[quantity.id] for quantity in shown.quantities)
    _key(endpoint.key(curves))
    charts = endpoint.kaplan_meier(curves), endpoint.hazards(curves)
    for number, (side, content) in enumerate(zip(room.sides(3, 2), charts, strict=True)):
        with side:
            room.chart(content, f"endpoint-{number}")
    text.table(endpoint.summary_table(curves), numeric=range(1, 6))
    cautions = [said for curve in curves for said in phrases.data_caveats(curve.evidence)]
    if thin := [f"“{c.survival.group}”" for c in curves if c.evidence.has_thin_tail]:
        cautions.append(
            f"For {listed(thin)}, the end of the curve is based on too few patients to be reliable."
        )
    explained = [endpoint.meaning(curves[0].survival), charts[1].summary]
    text.say(" ".join([*filter(None, explained), *dict.fromkeys(cautions)]), style="quiet")


def _key(samples: list[Line]) -> None:
    entries = []
    for line in samples:
        stroke = f"{line.width}px {'dashed' if line.dashed else 'solid'} {line.colour}"
        entries.append(
            f'<span><i style="height: 0; border-top: {stroke}"></i>{escape(line.name)}</span>'
        )
    st.html(f'<p class="sw sw-legend">{"".join(entries)}</p>')
