"""An appraisal's question on a laptop and on a phone."""

import pytest
from playwright.sync_api import expect

from tests.appraisal import Appraisal


def test_the_evidence_stays_beside_the_form_with_the_range_drawn_at_t(store, seats):
    meeting = Appraisal.prepared(store, experts=1).until("individual")
    meeting.submit(meeting.experts[0], meeting.cell("overall"), (30, 40, 45, 50, 60))
    *_, tab = seats(meeting, 0)
    page = tab.page
    # On a phone, even below the receipt for the first answer.
    tab.resize(360, 640)
    box = tab.field("Lower limit").bounding_box()
    assert box["y"] + box["height"] <= 640
    tab.resize(1280, 720)
    plot = page.locator(".st-key-beside .js-plotly-plot")
    expect(tab.field("Lower limit")).to_be_in_viewport()
    expect(plot).to_be_in_viewport(ratio=1)
    plot.evaluate("e => e.dataset.first = 'yes'")

    tab.type_values((40, 52, 57, 62, 80))
    tab.sees("12 more would be alive at 7 years")
    tab.button("Submit my answer").scroll_into_view_if_needed()
    expect(plot).to_be_in_viewport(ratio=1)
    expect(plot).to_have_attribute("data-first", "yes")

    for width in (1280, 390):
        tab.resize(width, 720)
        lowest, *_, highest = (box.bounding_box() for box in page.locator(".sw-front i").all())
        # The grid's lines are at each year, and at each twenty percent.
        at_t = plot.locator(".xgrid").last.bounding_box()
        rows = [line.bounding_box()["y"] for line in plot.locator(".ygrid").all()]
        assert lowest["x"] + lowest["width"] / 2 == pytest.approx(at_t["x"], abs=2)
        assert lowest["y"] + lowest["height"] == pytest.approx(rows[2], abs=2)
        assert highest["y"] == pytest.approx(rows[4], abs=2)
        assert tab.overflow()[0] == 0
        tab.photograph(f"question-{width}")

    tab.press("All questions")
    tab.press("Answer 5")
    tab.type_values((35, 45, 50, 53, 58))
    tab.sees("Question 5 of 8", "These cannot both be right")
    tab.press("Change my answer to question 1 instead")
    tab.sees("Question 1 of 8")
    expect(tab.field("Median")).to_have_value("45")
