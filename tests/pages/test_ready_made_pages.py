"""Each ready-made question, from an empty workshop to the record."""

import pytest

from tests.meeting import as_text
from tests.ready_made import ReadyMade

FIELDS = {
    "curve": {"The patients": "adults", "First time": "2", "Second time": "5", "Unit of": "years"},
    "spread": {
        "The patients": "adults",
        "What is measured": "*ferritin*",
        "Known median": "40",
        "Another value": "60",
        "It is always positive": True,
    },
    "heterogeneity": {"What the studies": "A against B", "The outcome": "remission"},
}
# What the pictures say, and what is taken away.
SAID = {
    "curve": ("until only half of patients are alive", "Correlation of shape and log(rate)"),
    "spread": ("If patients vary the most", "Gamma(shape"),
    "heterogeneity": ("most likely to be high", "tau ~ d"),
}


@pytest.fixture
def meeting(store):
    return ReadyMade.asking(store)


@pytest.mark.parametrize("kind", FIELDS)
def test_it_is_set_up_seen_in_private_accepted_and_recorded(meeting, page, kind):
    lead = page("facilitator", section="setup", setup="quantities").fill("Or add ready-made", kind)
    for label, value in FIELDS[kind].items():
        lead.widget(label).set_value(value)
    lead.press("Add the questions")
    name, (shown, taken) = meeting.relation(kind).id, SAID[kind]

    meeting.until("individual").answer_everything()
    expert = page(meeting.experts[0])
    assert shown in expert.text
    assert "Your answers are in" in expert.press("That matches").text

    meeting.until("relate", name)
    lead = page("facilitator").press("The group accepts")
    if kind == "curve":
        lead.press("Change the family").fill("Family", "gompertz").press("Use this curve")
        assert "A Gompertz curve" in lead.text and not meeting.state.relations[name].accepted
        lead.press("The group accepts")
    screen = page("screen")
    assert shown in screen.text and len(screen.test.get("plotly_chart")) == 2

    record = as_text(meeting.until("record").session())
    assert shown in record and taken in record
    assert ("cannot show whether it is right" in record) == (kind == "curve")
    assert ("changed after the group had seen it" in record) == (kind == "curve")
    assert taken in page("facilitator", section="export").unfold(f"take-{name}").text
