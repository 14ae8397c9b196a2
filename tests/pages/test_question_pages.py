"""The expert's question in an appraisal, and the same form in an interview."""

import json

import pytest

from shelf_workshop.demo import colon
from shelf_workshop.workshop.meeting.protocols import PROTOCOLS
from shelf_workshop.workshop.state import progress
from tests.appraisal import Appraisal
from tests.pages.test_pages import type_answer

OVERALL, FREE = (30, 40, 45, 50, 60), (35, 45, 50, 53, 58)


@pytest.fixture
def meeting(store, request):
    protocol = PROTOCOLS[getattr(request, "param", "SHELF")]
    return Appraisal.prepared(store, experts=2, protocol=protocol).until("individual")


def markup(tab):
    return " ".join(element.proto.body for element in tab.test.get("html"))


def go_to(tab, meeting, here, label):
    tab.test.session_state[f"questions-{meeting.state.order[here - 1]}"] = True
    tab.run().widget(label).click()
    tab.test.session_state[f"questions-{meeting.state.order[here - 1]}"] = True
    return tab.run()


def test_both_arms_run_to_t_and_typing_moves_only_the_range(meeting, page):
    tab = page(meeting.experts[0])
    before = tab.test.get("plotly_chart")[0].proto.spec
    figure = json.loads(before)
    assert figure["layout"]["xaxis"]["ticktext"] == list("01234567")
    arms = [trace for trace in figure["data"] if trace["name"]]
    assert [(arm["name"], max(arm["x"])) for arm in arms] == [
        ("observation (this question)", 3),
        (colon.TREATED, 3),
    ]
    assert not any(min(trace["x"]) < 3 < max(trace["x"]) for trace in figure["data"])
    assert 'aria-label="Your range at 7 years: 30%"' in markup(tab.fill("Lower limit", "30"))
    assert "Your range at 7 years: 30% to 60%" in markup(tab.fill("Upper limit", "60"))
    assert tab.test.get("plotly_chart")[0].proto.spec == before


def test_an_expert_moves_among_eight_questions_and_mends_a_conflict(meeting, page):
    expert = meeting.experts[0]
    tab = type_answer(page(expert), OVERALL).press("Submit my answer")
    assert "Question 2 of 8" in tab.text and "45%30%\xa0to\xa060%" in tab.text
    type_answer(tab, (40, 52, 57, 62, 72))
    assert "12 more would be alive at 7 years with “levamisole and 5-FU”" in tab.text

    type_answer(go_to(tab, meeting, 2, "Answer 5"), FREE)
    assert "Question 5 of 8" in tab.text and "These cannot both be right" in tab.text
    assert "Change your answer or confirm it" in tab.press("Submit my answer").text
    assert "Question 1 of 8" in tab.press("Change my answer to question 1").text
    type_answer(tab, (40, 50, 55, 60, 70)).press("Submit my answer")
    assert "Question 2 of 8" in page(expert).text
    tab.press("Submit my answer")
    assert "Question 5 of 8" in tab.text and "These cannot both be right" not in tab.text
    tab.press("Submit my answer")
    go_to(tab, meeting, 3, "Change 1")
    assert "Saved for “Recurrence-free survival" in tab.text
    assert "Question 3 of 8" in tab.press("Cancel, and keep").text
    assert len(progress.outstanding(meeting.state, expert)) == 5


def test_a_conflict_that_stands_is_shown_to_the_expert_and_the_console_until_mended(meeting, page):
    expert, free = meeting.experts[0], meeting.cell("recurrence_free")
    meeting.answer_everything()
    meeting.submit(expert, free, (45, 55, 60, 65, 75))
    assert page(expert).text.count("These cannot both be right") == 1
    assert page(expert).text.count("Of every 100 patients") == 4
    assert "is higher than their answer for" in page("facilitator").text
    meeting.submit(expert, free, meeting.usual_values(free))
    assert "is higher than their answer for" not in page("facilitator").text


@pytest.mark.parametrize("meeting", ["Delphi, by interviews"], indirect=True)
def test_an_interview_has_a_script_and_keeps_the_view_of_the_hazard(meeting, page):
    lead = page("facilitator").press("Type their answers")
    assert "There are no right answers" in lead.text and "What could make it rise" in lead.text
    lead.fill("What could push", "Late relapses.").fill("On balance", "increase")
    assert "Their range at 7 years: 30% to 60%" in markup(type_answer(lead, OVERALL))
    lead.press("Submit the answer")
    own = page(meeting.experts[0], section="answers").text
    assert "The hazard, on balance: Rise\nWhat may raise it: Late relapses." in own
    meeting.answer_everything()
    meeting.until("feedback1").finish_step()
    assert "What may raise it: Late relapses." in page(meeting.experts[1]).text
    meeting.until("round2")
    again = page(meeting.experts[0]).press("Revise my answer")
    assert again.widget("What could push").value == "Late relapses."
