"""The pages of the experts' review of the curves."""

import pytest

from shelf_workshop.workshop.commands import comparators, panel, reviewing
from shelf_workshop.workshop.questions.comparisons import TrialArm
from tests.meeting import AGREEING

SHOW = "Show the curves to the group"


@pytest.fixture(autouse=True)
def at_the_review(meeting):
    control = TrialArm(trial=meeting.trial, arm="standard")
    meeting.lead(comparators.name_comparator(meeting.trial, control))
    meeting.until("review", meeting.standard)


def test_the_facilitator_looks_first_and_the_model_page_starts_from_the_horizon(page, meeting):
    console = page("facilitator")
    assert "The curves stop at 5 years" in console.text and "would live" in console.text
    assert "would live" not in page("screen").text + page(meeting.experts[0]).text
    assert "must be from" in console.fill("Another time horizon", "0.1").text
    assert "need a life table" in console.fill("Another time horizon", "30").text
    console.fill("Another time horizon", "4").press(SHOW)
    assert "Over 4 years, patients on test would live" in page("screen").text
    console.fill("The group's answer", 0.7)
    assert "The group's answer is 7 in 10" in page("screen").text
    console.press("All accept aloud")
    assert meeting.state.is_finished
    assert console.visit("model").widget("Time horizon").value == "1461"


def test_an_expert_tries_a_concordance_and_objects_and_the_group_goes_back(page, meeting):
    meeting.show_curves()
    expert = page(meeting.experts[0])
    before = expert.text
    assert expert.fill("Your answer (optional)", "9 in 10").text != before
    expert.press("I object").fill("What seems wrong?", "Too hopeful.").press("Send my objection")
    assert "you object. Too hopeful." in expert.text
    assert "you accept the curves" in page(meeting.experts[1]).press("I accept them").text

    console = page("facilitator")
    assert "objected: Too hopeful." in console.text and "9 in 10 (1 expert)" in console.text
    console.fill("Why does the group want", "The tail.")
    assert "Choose the result" in console.press("Reopen this result").text
    console.fill("Which result?", meeting.test).press("Reopen this result")
    assert meeting.state.place.step == f"rio:{meeting.test}"


def test_a_latecomer_is_told_why_there_are_no_curves_and_need_not_hold_up_the_rest(page, meeting):
    late = meeting.invite("Dr Late (fictional)")
    assert "Before you see the curves" in page(late).text
    console = page("facilitator")
    assert "Dr Late (fictional) missed 2 questions." in console.text
    assert SHOW not in [button.label for button in console.test.button]
    console.press("Go on without them").press(SHOW)
    assert "would live" in page("screen").text and "would live" not in page(late).text
    for quantity in meeting.state.order:
        meeting.submit(late, quantity, AGREEING[0])
    assert "would live" in page(late).text


def test_the_facilitator_sees_a_comment_that_came_with_an_acceptance(page, meeting):
    review = meeting.show_curves().id
    meeting.send(meeting.experts[0], reviewing.respond(review, True, "The drop looks steep."))
    assert "An expert who accepted added: The drop looks steep." in page("facilitator").text


def test_an_objection_after_the_meeting_has_gone_on_needs_attention(page, meeting):
    review = meeting.show_curves().id
    meeting.finish_review()
    meeting.send(meeting.experts[0], reviewing.respond(review, False, "On reflection, no."))
    console = page("facilitator").press("Go to the review")
    assert "objected after the review had been closed" in console.text
    console.fill("Why close anyway?", "Discussed.").press("Close with these curves")
    assert meeting.state.is_finished and "is open again" not in console.text


def test_changing_the_concordance_of_a_closed_review_asks_again(page, meeting):
    step = meeting.state.place.step
    meeting.show_curves()
    console = page("facilitator").fill("The group's answer", 0.8).press("All accept aloud")
    meeting.go(step)
    console = page("facilitator")
    assert "Accepted by 4 of 4" in console.text and "reopens this review" in console.text
    console.fill("The group's answer", 0.5)
    assert "Accepted by 0 of 4" in console.text and "needs new responses" in console.text
    assert "you accept the curves" in page(meeting.experts[0]).press("I accept them").text


def test_a_spoken_objection_is_recalled_at_the_result_and_at_the_next_review(page, meeting):
    step = meeting.state.place.step
    meeting.show_curves()
    console = page("facilitator").fill("What do they think is wrong?", "Too hopeful.")
    assert "Choose the expert" in console.press("Record their objection").text
    console.fill("Who objects?", meeting.experts[0]).press("Record their objection")
    console.fill("Which result?", meeting.test).fill("Why does the group want", "A long tail.")
    console.press("Reopen this result")

    def recalls(seat):
        said = page(seat).text
        return "Too hopeful." in said and "A long tail." in said

    assert recalls("facilitator") and recalls("screen")
    late = meeting.invite("Dr Late (fictional)")
    assert not (meeting.view(late).recollections or meeting.view("screen").recollections)
    meeting.lead(panel.mark_absent(late))
    meeting.propose(meeting.test, at=(0.06, 0.1, 0.14))
    meeting.accept(meeting.test)
    meeting.until(step).show_curves()
    assert recalls("facilitator") and recalls("screen")


def test_the_console_agrees_with_the_screen_about_late_and_absent_experts(page, meeting):
    meeting.show_curves()
    meeting.lead(panel.mark_absent(meeting.experts[0]))
    assert "Accepted by 0 of 3 experts" in page("facilitator").text
    assert "0 of 3 have responded" in page("screen").text
    meeting.invite("Dr Late (fictional)")
    console = page("facilitator")
    assert "would live" not in console.text + page("screen").text
    assert "Accepted by 0 of 3 experts" in console.text and meeting.view().tally == (0, 3)
