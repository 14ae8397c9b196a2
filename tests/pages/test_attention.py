"""The colon appraisal's console when things get untidy, and the pages of those who come late."""

import pytest

from shelf_workshop.site import Site
from shelf_workshop.workshop.commands import agreeing, panel
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.events import Place
from tests.appraisal import Appraisal

TOO_HIGH = (70, 80, 85, 90, 99)


@pytest.fixture
def meeting(store):
    return Appraisal.prepared(store)


def labels(tab):
    return [button.label for button in tab.test.button]


def test_the_evidence_takes_a_screen_for_each_endpoint(meeting, page):
    meeting.until("evidence")
    assert "The evidence: Overall survival" in (shown := page("screen").text)
    # Patients and deaths by three years, in each arm and subgroup.
    assert all(counts in shown for counts in ("22858", "22543", "8751", "7935"))
    # A closer look at one curve does not add a press.
    meeting.lead(moves.move(Place(step="evidence", part=meeting.state.order[1])))
    assert "225 patients and 43 events" in page("screen").text
    meeting.next()
    assert "Recurrence-free survival" in page(meeting.experts[0]).text
    meeting.next()
    assert meeting.state.step.kind == "training"


def test_age_is_asked_once_and_before_the_next_item(meeting, page):
    meeting.until("hazard", meeting.state.order[0])
    lead = page("facilitator")
    assert lead.widget("Next").disabled
    lead.fill("For every arm", "no")
    for_team = meeting.view().console.for_team
    assert {for_team[q].hazard.verdicts["age"] for q in meeting.state.step.quantities} == {"no"}
    assert lead.press("Next").widget("On the shared screen").value == "raise"


def test_going_back_lists_each_expert_once_with_an_action_that_works(meeting, page):
    order, muddled = meeting.until("individual").state.order, meeting.experts[0]
    for quantity in order:
        meeting.submit(muddled, quantity, TOO_HIGH)
    meeting.lead(panel.mark_absent(muddled))
    meeting.until("reveal", order[6]).go("individual")
    lead = page("facilitator")
    assert lead.text.count("may have misunderstood") == 1
    assert "Dr Aspen (fictional) may have misunderstood. Each of 2 of their answers" in lead.text
    assert "85%" not in lead.text
    lead.press("Look at the values").fill("Message for that expert", "Count the survivors.")
    assert "85%" in lead.text and len(lead.widget("The answer to send back").options) == 2
    lead.press("Send it back")
    assert meeting.view(muddled).me.outstanding == [order[6]]
    assert "Needs your attention" not in lead.press("Keep the answer as it is").text
    assert "Needs your attention" not in page("facilitator").text


def test_only_the_step_at_hand_is_offered_again_after_going_back(meeting, page):
    order = meeting.until("individual").state.order
    for quantity in order:
        for expert in meeting.experts:
            meeting.submit(expert, quantity, meeting.usual_values(quantity))
    meeting.until("reveal", order[5]).go(f"revise:{order[0]}")
    assert labels(page("facilitator")).count("Include this step") == 1
    reachable = {line.step.id for line in meeting.view().console.agenda if line.reachable}
    assert f"disagreements:{order[3]}" in reachable
    meeting.go(f"rio:{order[0]}")
    assert "Include this step" not in labels(page("facilitator"))


def test_the_phone_form_closes_with_its_step_and_its_values_are_kept(meeting, page):
    order = meeting.state.order
    meeting.until("revise", order[0])
    lead = page("facilitator").fill("Which expert?", meeting.experts[0])
    lead.press("Enter their values for them").fill("Lower limit", "11")
    assert "Entering values for" in lead.text and "not been submitted" not in lead.text
    assert "Entering values for" not in lead.press("Next").text
    assert "Values typed for Dr Aspen (fictional) have not been submitted" in lead.text
    meeting.go(f"revise:{order[0]}")
    assert "Entering values for" not in lead.run().text
    assert lead.press("Open the form again").widget("Lower limit").value == "11"


def test_a_latecomer_starts_at_the_open_questions_and_may_answer_a_closed_one(meeting, page):
    order = meeting.state.order
    meeting.until("reveal", order[6])
    late = meeting.invite("Dr Late (fictional)")
    tab, lead = page(late), page("facilitator")
    assert "Question 7 of 8 (6 closed)" in tab.text
    assert "Dr Late (fictional) has 2 open questions to answer" in lead.text
    for quantity in order[6:]:
        meeting.submit(late, quantity, meeting.usual_values(quantity))
    assert "Needs your attention" not in lead.run().text
    assert not lead.widget("Reveal the judgements").disabled

    meeting.go(f"rio:{order[0]}")
    assert "closed before you had answered it" in tab.run().text
    assert "Question 2 of 8" in tab.press("Answer anyway", 1).text
    assert "Nothing to do just now" in tab.press("Leave this question").text
    meeting.submit(late, order[1], meeting.usual_values(order[1]))
    assert "Dr Late (fictional) gave 1 answer too late to count" in lead.run().text
    lead.press("Go to that result")
    assert meeting.state.step.id == f"rio:{order[1]}"
    assert "Needs your attention" not in lead.press("Do not count them").text


def test_every_page_agrees_about_an_absent_expert_who_returns(meeting, page, monkeypatch):
    quantity, away = meeting.state.order[0], meeting.experts[0]
    meeting.until("rio", quantity).propose(quantity)
    meeting.lead(panel.mark_absent(away))
    assert "3 experts (1 absent)" in page("host").text
    monkeypatch.setattr(Site, "connected", lambda *_: {away})
    lead = page("facilitator")
    assert "Dr Aspen (fictional) is marked as absent, but is online" in lead.text
    assert "I am back" in labels(page(away))

    meeting.send(away, agreeing.respond(quantity, 1, False, "Too narrow."))
    assert "● OnlineObjects" in lead.run().text and "absent, but" not in lead.text
    assert "Accepted by 0 of 3 experts; 1 objected; 2 yet to respond" in lead.text
    assert "1 of 3 have responded" in page("screen").text
    assert "3 experts ·" in page("host").text


def test_the_console_offers_to_hide_revealed_answers_from_a_latecomer(meeting, page):
    quantity, hide = meeting.state.order[6], "Hide the answers with a break"
    meeting.until("reveal", quantity).finish_step()
    late = meeting.invite("Dr Late (fictional)")
    lead = page("facilitator")
    assert "could be influenced" in lead.text and page("screen").test.get("plotly_chart")
    assert "could be influenced" not in lead.press(hide).text
    assert not page("screen").test.get("plotly_chart")
    assert "Question 7 of 8" in page(late).text
    meeting.submit(late, quantity, meeting.usual_values(quantity))
    assert "could be influenced" not in lead.run().press("Resume the meeting").text
