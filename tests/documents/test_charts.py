"""Axes of time, enlarged panels and long names, in both back ends."""

import plotly.graph_objects as go
import pytest

from elicitation_core.survival.evidence import summarise
from shelf_workshop.charts import matplotlib_backend, models, plotly_backend, relations, survival
from shelf_workshop.charts.spec import Figure, Panel
from shelf_workshop.charts.times import axis_in
from shelf_workshop.demo import colon
from shelf_workshop.workshop.queries import trial_evidence
from shelf_workshop.workshop.questions.implications import Percentiles
from shelf_workshop.workshop.questions.scales import PROPORTION
from tests.appraisal import Appraisal


@pytest.mark.parametrize(
    ("unit", "end", "title", "ticks"),
    [
        ("days", 250, "days", {0: "0", 50: "50", 100: "100", 150: "150", 200: "200", 250: "250"}),
        ("days", 1095, "years", {0: "0", 365.25: "1", 730.5: "2", 1095.75: "3"}),
        ("months", 24, "months", {0: "0", 6: "6", 12: "12", 18: "18", 24: "24"}),
        ("months", 480, "years", {0: "0", 120: "10", 240: "20", 360: "30", 480: "40"}),
        ("years", 3, "years", {0: "0", 1: "1", 2: "2", 3: "3"}),
        ("years", 1.5, "years", {0: "0", 0.5: "0.5", 1: "1", 1.5: "1.5"}),
    ],
)
def test_time_is_in_round_years_or_a_short_trials_unit(unit, end, title, ticks):
    axis = axis_in(unit, end)
    assert axis.title == f"Time in {title}"
    assert {round(at, 6): label for at, label in axis.ticks} == ticks


def test_a_long_trial_in_days_has_its_numbers_at_risk_by_the_year(meeting):
    in_years = colon.trial(None)[0].arms[colon.CONTROL]
    arm = in_years.rescaled(365.25).cut(1500)
    chart = survival.kaplan_meier(summarise(arm, "days"), meeting.survival("standard"))
    expected = [f"{year}\n({(in_years.time >= year).sum()})" for year in range(5)]
    assert [label for _, label in chart.x.ticks] == expected


def test_a_model_chart_enlarges_the_trial_beside_the_horizon(store):
    m = Appraisal.prepared(store, ("",), experts=0)
    asked = m.state.quantities[0].survival
    fitted, evidence = (
        trial_evidence.models(m.state, asked),
        trial_evidence.evidence(m.state, asked),
    )
    curves = models.survival_curves(fitted, evidence, asked, 40, {"T": 7})
    assert 0.55 < curves.close_up.y.low / 100 < evidence.last.survival
    for chart in (curves, models.hazard_curves(fitted, asked, 40, {"T": 7}, end=3)):
        layout = go.Figure(plotly_backend.figure(chart, 300, 14)).layout
        assert (layout.xaxis2.tickvals, layout.xaxis.tickvals[-1]) == ((0, 1, 2, 3), 40)
    drawing = matplotlib_backend.image(Figure.of(curves), "svg")
    assert b"Trial period in years" in drawing and drawing.count(b"<clipPath") == 2
    beside = Figure([Panel("", curves)] * 2, 2, 1.9)
    assert b"Trial period" not in matplotlib_backend.image(beside, "svg")


def test_a_long_name_is_wrapped_and_not_cut_short():
    name = f"Recurrence-free survival at 7 years ({colon.TREATED}, {colon.FEW})"
    spread = Percentiles(name=name, scale=PROPORTION, values=(0.1, 0.2, 0.3, 0.4, 0.5))
    layout = plotly_backend.figure(relations.intervals({name: spread}, name), 300, 14)["layout"]
    for drawn in (layout["xaxis"]["title"]["text"], layout["yaxis"]["ticktext"][0]):
        assert "<br>" in drawn and drawn.replace("<br>", " ") == name


def test_long_names_of_rows_shrink_to_fit_the_shared_screen():
    spread = Percentiles(name="", scale=PROPORTION, values=(0.1, 0.2, 0.3, 0.4, 0.5))
    names = [
        f"Recurrence-free survival at {n} years ({colon.TREATED}, {colon.FEW})" for n in range(8)
    ]
    chart = relations.intervals(dict.fromkeys(names, spread), "Gain").at_usual_height()
    rows = plotly_backend.figure(chart, 430, 20)["layout"]["yaxis"]
    assert [name.replace("<br>", " ") for name in rows["ticktext"]] == names
    lines = sum(name.count("<br>") + 1 for name in rows["ticktext"])
    assert 14 <= rows["tickfont"]["size"] <= 350 / (1.3 * lines)
