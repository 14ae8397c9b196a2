"""Experts who join the colon appraisal late, or who leave it and come back."""

import pytest

from elicitation_core import InputError
from shelf_workshop.workshop.commands import agreeing, judging, panel, reporting
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.queries import forms
from tests.appraisal import Appraisal


@pytest.fixture
def meeting(store):
    """Four quantities, of which the first two have been agreed."""
    appraisal = Appraisal.prepared(store, subgroups=("",))
    return appraisal.until("rio", appraisal.state.order[1])


def join_late(meeting):
    meeting.finish_step()
    late = meeting.invite("Dr Late (fictional)")
    return late, meeting.state.order[:2], meeting.state.order[2:]


def test_a_reveal_waits_only_for_answers_that_can_count(meeting):
    late, closed, live = join_late(meeting)
    meeting.until("reveal", live[0])
    me = meeting.view(late).me
    assert (me.missed, me.outstanding) == (closed, live)
    assert meeting.view().console.reveal_obstacle == "Waiting for answers from Dr Late (fictional)."
    for quantity in live:
        meeting.submit(late, quantity, meeting.usual_values(quantity))
    meeting.lead(moves.reveal(meeting.state.step.id))
    assert len(meeting.view(late).current.statements) == 4
    meeting.until("record").lead(reporting.send_draft())
    assert meeting.view(late).me.draft
    assert meeting.view(late).findings[closed[0]].result


def test_a_draft_with_curves_waits_for_the_questions_that_an_expert_missed(meeting):
    late, closed, live = join_late(meeting)
    for quantity in live:
        meeting.submit(late, quantity, meeting.usual_values(quantity))
    meeting.lead(panel.mark_absent(late))
    meeting.until("record").lead(reporting.send_draft())
    assert meeting.state.curve_reviews and meeting.view(late).me.draft is None
    with pytest.raises(InputError):
        meeting.workshop.session(meeting.state.seat(late))
    assert [part.id for part in forms.parts(meeting.state, late)] == closed
    for quantity in closed:
        meeting.send(late, judging.decline(quantity, "I was not there."))
    assert meeting.view(late).me.draft


def test_a_missed_question_stays_hidden_and_is_asked_if_its_result_is_reopened(meeting):
    late, closed, live = join_late(meeting)
    for quantity in live:
        meeting.submit(late, quantity, meeting.usual_values(quantity))
    assert meeting.view(late).me.sits_out
    meeting.until("rio", live[0])
    view = meeting.view(late)
    assert not view.me.sits_out and view.current.revealed
    assert not any(view.findings[q].answers or view.findings[q].attempts for q in closed)

    meeting.go(f"rio:{closed[0]}")
    meeting.lead(agreeing.reconsider(closed[0]))
    view = meeting.view(late)
    assert view.me.outstanding == closed[:1]
    assert not any(findings.answers for findings in view.findings.values())


def test_someone_who_joins_after_the_last_result_holds_up_nothing_and_sees_nothing(meeting):
    meeting.until("record").lead(reporting.send_draft())
    late = meeting.invite("Dr Late (fictional)")
    view = meeting.view(late)
    assert (view.me.outstanding, view.me.draft, view.me.sits_out) == ([], None, True)
    assert not any(findings.revealed for findings in view.findings.values())


def test_a_pool_can_be_accepted_without_someone_who_came_too_late_for_it(meeting):
    quantity = meeting.state.step.quantity
    meeting.lead(agreeing.propose_pool(quantity, reason="To save time."))
    meeting.invite("Dr Late (fictional)")
    assert meeting.view("screen").tally == (0, 3)
    meeting.lead(agreeing.close(quantity, aloud=True))
    assert meeting.view().current.result.responses.accepted == 3


def counts(meeting):
    """Who has responded, of how many: on the shared screen, and in the console's sentence."""
    said = meeting.view().current.attempt.responses
    on_console = said.accepted + said.objecting, said.asked - said.absent
    assert meeting.view("screen").tally == on_console
    return on_console


def test_an_absent_expert_who_objects_is_back(meeting):
    quantity, away = meeting.state.step.quantity, meeting.experts[0]
    meeting.lead(panel.mark_absent(away))
    meeting.propose(quantity)
    assert counts(meeting) == (0, 2)
    meeting.send(away, agreeing.respond(quantity, 1, False, "Too narrow."))
    assert counts(meeting) == (1, 3)
    assert away in meeting.state.present
    assert [d.what for d in meeting.state.departures[-2:]] == ["absent", "came_back"]


def test_a_response_taken_by_phone_is_counted_but_is_no_return(meeting):
    quantity, away = meeting.state.step.quantity, meeting.experts[0]
    meeting.lead(panel.mark_absent(away))
    meeting.propose(quantity)
    meeting.lead(agreeing.respond(quantity, 1, True, expert=away))
    assert counts(meeting) == (1, 3)
    assert away not in meeting.state.present


def test_catching_up_on_first_answers_does_not_make_the_meeting_wait_again(meeting):
    late, _, live = join_late(meeting)
    meeting.lead(panel.mark_absent(late))
    meeting.submit(late, live[0], meeting.usual_values(live[0]))
    meeting.until("revise", live[0]).send(late, judging.keep(live[0]))
    assert late not in meeting.state.present
    meeting.submit(late, live[1], meeting.usual_values(live[1]))
    meeting.send(late, judging.keep(live[0]))
    assert late in meeting.state.present


def test_an_expert_can_say_that_they_are_back_but_not_that_another_is(meeting):
    first, second, _ = meeting.experts
    for expert in (first, second):
        meeting.lead(panel.mark_absent(expert))
    with pytest.raises(InputError, match="only for yourself"):
        meeting.send(first, panel.mark_back(second))
    meeting.send(first, panel.mark_back(first))
    assert first in meeting.state.present and second not in meeting.state.present
