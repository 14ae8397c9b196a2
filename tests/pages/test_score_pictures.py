"""The comparisons in pictures, from the Scores page to the record and its redacted copy."""

import json

import pytest

from shelf_workshop.documents.sections.record import record
from shelf_workshop.documents.sections.report import report
from shelf_workshop.documents.sections.slides import slides
from shelf_workshop.presentation.score_charts import CAPTIONS
from shelf_workshop.workshop.commands import dividing, privacy
from tests.documents.test_marking import copies
from tests.meeting import NAMES, Seeded


@pytest.fixture
def meeting(store, request):
    name, options = request.param
    return Seeded.under(store, name, **options)


def figures(document):
    """The panels of each kind of picture."""
    kinds = {f"{caption}.": kind for kind, caption in CAPTIONS.items()}
    return {kinds[e.caption]: e.content.panels for e in document.exhibits if e.caption in kinds}


def drawn(tab):
    """Each chart's traces, by name."""
    charts = (json.loads(chart.proto.spec)["data"] for chart in tab.test.get("plotly_chart"))
    return [{trace["name"]: trace for trace in traces} for traces in charts]


@pytest.mark.parametrize("meeting", [("SHELF", {"group_judges": True})], indirect=True)
def test_rio_joins_the_pictures_once_the_group_has_given_it(meeting, page):
    meeting.until("reveal", meeting.quantity)
    lead = page("facilitator", section="scores", scoring="pictures")
    assert CAPTIONS["groups"] not in lead.widget("Picture").options
    (target,) = drawn(lead.fill("Picture", "targets"))
    assert "Equal weights" in target and "RIO" not in target and NAMES[0] in lead.text
    meeting.until("record")
    assert "RIO" in drawn(lead.run())[0]
    seeds = drawn(lead.fill("Picture", "seeds"))
    assert [seed["True value"]["x"][0] for seed in seeds] == pytest.approx([12.34, 17.77, 33.91])
    (calibration,) = drawn(lead.fill("Picture", "idea"))
    assert calibration["Experts"]["x"] == pytest.approx([200 / 3] * 3)

    found = figures(record(meeting.session()))
    sizes = {kind: len(panels) for kind, panels in found.items()}
    assert sizes == {"seeds": 3, "targets": 1, "accuracy": 1, "idea": 3}
    *experts, equal, weighted, rio, truth = found["seeds"][0].chart.table.rows
    assert sorted(row[1:] for row in experts) == [
        ["10", "14", "19"],
        ["11", "15", "20"],
        ["12", "16", "21"],
    ]
    assert [equal[0], weighted[0], rio[0]] == ["Equal weights", "Global weights, optimised", "RIO"]
    assert truth[1] == "12.34" and {row[0] for row in experts} == set("ABC")

    meeting.lead(privacy.mark_confidential(meeting.quantity, True))
    redacted = figures(copies(meeting, record)[1])
    assert [kind for kind, panels in redacted.items() if not panels[0].chart] == ["targets"]


@pytest.mark.parametrize("meeting", [("IDEA", {"truths": (0.15,) * 5 + (0.9,) * 2})], indirect=True)
def test_groups_scores_reach_the_documents_and_are_barred_with_a_seed(meeting, page):
    for number in range(3):
        meeting.invite(f"Fictional {number}")
    meeting.lead(dividing.divide_at_random(2, seed=1))
    meeting.until("record")
    lead = page("facilitator", section="scores", scoring="pictures").fill("Picture", "groups")
    (calibration,) = drawn(lead.fill("Showing", 3))
    for group in ("Group 1", "Group 2"):
        assert calibration[group]["x"] == pytest.approx([100 * 5 / 7] * 7)
    assert len(drawn(lead.fill("Picture", "seeds"))) == 6
    assert len(drawn(lead.fill("Showing", 6))) == 1

    table = figures(record(meeting.session()))["groups"][3].chart.table
    assert table.rows[:2] == [[group, *["71.43"] * 7] for group in ("Group 1", "Group 2")]
    assert list(figures(report(meeting.session()))) == ["accuracy", "groups"]
    assert list(figures(slides(meeting.session()))) == ["accuracy"]

    meeting.lead(privacy.mark_confidential(meeting.state.order[-1], True))
    for describe in (record, report):
        redacted = figures(copies(meeting, describe)[1]).values()
        assert redacted and not any(panel.chart for panels in redacted for panel in panels)
