"""An objection that the meeting overtakes gets a receipt, a decision and a true record."""

import pytest

from elicitation_core import InputError
from shelf_workshop.workshop.commands import agreeing
from shelf_workshop.workshop.service.live import Workshop
from tests.meeting import as_text

WORDS = "It rules out 7%."
NOTICE = "Late objection to"


@pytest.fixture
def m(meeting):
    meeting.until("rio", meeting.standard).propose(meeting.standard)
    return meeting


@pytest.fixture
def objector(m, page):
    """An expert's page, with an objection typed but not yet sent."""
    return page(m.experts[0]).press("I object").fill("What seems wrong?", WORDS)


def close_and_go_on(m):
    m.lead(agreeing.close(m.standard, rationale="The trial.", go_on=True, aloud=True))


@pytest.mark.parametrize("redrawn", [False, True])
def test_an_objection_after_closing_reaches_everyone_and_the_result_can_be_kept(
    m, page, objector, redrawn
):
    close_and_go_on(m)
    if redrawn:
        assert "has not been sent" in objector.run().text
    said = objector.press("Send my objection").text
    assert "is in the record" in said and "will decide whether to reopen" in said
    assert "is in the record" not in page(m.experts[1]).text
    assert WORDS in page("recorder").text
    lead = page("facilitator", section="export")
    assert f"objected after the result had been closed: {WORDS}" in lead.text
    assert "Please fill in why the result is kept" in lead.press("Keep the result").text
    lead.fill("If you keep the result", "That was discussed.").press("Keep the result")
    assert NOTICE not in lead.text
    assert "decided to keep the result: That was discussed." in objector.run().text
    objector.press("Dismiss")
    assert "is in the record" not in page(m.experts[0]).text
    record = as_text(m.session())
    assert "Accepted by 3 of 4 experts; 1 objected" in record and "That was discussed." in record
    assert f"objected after the result had been closed: {WORDS}" in record


def test_the_facilitator_can_go_back_and_reopen(m, page, objector):
    close_and_go_on(m)
    objector.press("Send my objection")
    lead = page("facilitator").press("Go back to discuss or reopen it")
    assert "Closed." in lead.text
    lead.press("Reopen").press("Withdraw the result")
    assert "has reopened the result" in objector.run().text
    m.propose(m.standard, (0.25, 0.2, 0.5))
    m.accept(m.standard)
    assert NOTICE not in lead.run().text and "Agreed." in lead.text


def test_an_expert_recorded_as_accepting_aloud_can_still_object(m, page):
    m.lead(agreeing.close(m.standard, aloud=True))
    expert = page(m.experts[0])
    assert "recorded that you accepted it aloud" in expert.text
    expert.press("I object").fill("What seems wrong?", WORDS).press("Send my objection")
    assert NOTICE in page("facilitator").text
    expert.press("I accept it")
    assert NOTICE not in page("facilitator").text


def test_an_objection_that_was_only_opened_follows_the_expert(m, page):
    expert = page(m.experts[0]).press("I object")
    close_and_go_on(m)
    assert "You can still send it" in expert.run().text


@pytest.mark.parametrize("replaced", [False, True])
def test_an_objection_to_an_attempt_that_was_set_aside_is_recorded_against_it(
    m, page, objector, replaced
):
    m.lead(agreeing.reconsider(m.standard))
    if replaced:
        m.propose(m.standard, (0.25, 0.2, 0.5))
    assert "object to the next distribution" in objector.press("Send my objection").text
    assert f"had been withdrawn: {WORDS}" in page("facilitator").text
    first, *later = m.view().current.attempts
    assert [a.responses.objecting for a in (first, *later)] == [1] + [0] * len(later)


def test_an_objection_to_an_earlier_attempt_does_not_put_the_result_in_dispute(m, page, objector):
    m.propose(m.standard, (0.25, 0.2, 0.5))
    m.accept(m.standard)
    objector.press("Send my objection")
    assert NOTICE not in page("facilitator").press("Keep the result").text
    assert m.state.elicitations[m.standard].closure.reason == ""
    assert "moved to a different distribution" in objector.run().text


def test_keeping_a_result_after_the_meeting_changes_nothing_that_rests_on_it(m, store):
    m.until("record")
    before = m.session().quantities[0]
    first, second = m.experts[:2]
    m.send(first, agreeing.respond(m.standard, before.result.number, False, WORDS))
    m.send(second, agreeing.respond(m.standard, before.result.number, False, "So I think."))
    with pytest.raises(InputError, match="just changed"):
        m.lead(agreeing.keep_result(m.standard, 1, "Discussed."))
    m.lead(agreeing.keep_result(m.standard, 2, "Discussed."))
    with pytest.raises(InputError, match="No objection"):
        m.lead(agreeing.keep_result(m.standard, 2, "Again."))
    after = m.session().quantities[0]
    assert (after.result.proposal, after.choices) == (before.result.proposal, before.choices)
    reopened = Workshop(store.path / m.workshop.id).state
    assert reopened.elicitations[m.standard].closure.reason == "Discussed."
    m.go(f"rio:{m.standard}")
    m.lead(agreeing.reconsider(m.standard))
    assert m.view().current.closure is None


def test_the_facilitator_sees_a_comment_that_came_with_an_acceptance(m, page):
    m.send(m.experts[0], agreeing.respond(m.standard, 1, True, "A little narrow."))
    assert "An expert who accepted added: A little narrow." in page("facilitator").text
