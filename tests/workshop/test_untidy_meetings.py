from itertools import product

import pytest

from elicitation_core import InputError
from shelf_workshop.presentation import departures, phrases
from shelf_workshop.workshop.commands import agreeing, discussion, judging, panel, setup
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.meeting.lessons import LESSONS
from shelf_workshop.workshop.questions.challenges import CHECKED
from shelf_workshop.workshop.service.live import NoAccessError
from shelf_workshop.workshop.state import progress
from tests.meeting import AGREEING, person, typed


def logged(meeting):
    return " ".join(f"{departures.worded(d)} {d.reason}" for d in meeting.session().departures)


def test_a_tidy_meeting_has_no_departures(meeting):
    for expert, name in product(meeting.experts, progress.lessons(meeting.state)):
        right = [option.right for option in LESSONS[name].options].index(True)
        meeting.send(expert, judging.answer_lesson(name, right))
    session = meeting.until("record").session()
    assert (session.departures, session.finished) == ((), True)


def test_going_on_with_the_lessons_unfinished_is_a_departure(meeting):
    assert (
        logged(meeting.until("individual")).strip()
        == "Four experts had not finished the training when the meeting moved on."
    )


def test_steps_cannot_be_jumped(meeting):
    with pytest.raises(InputError, match="has not been done"):
        meeting.go(f"reveal:{meeting.standard}")
    with pytest.raises(InputError, match="has moved"):
        meeting.lead(moves.reveal(f"reveal:{meeting.standard}"))
    meeting.until("individual")
    with pytest.raises(InputError, match="cannot be skipped"):
        meeting.lead(moves.skip("No time"))


def test_the_hazard_is_discussed_or_skipped_with_a_reason_before_the_reveal(meeting):
    meeting.until("hazard", meeting.standard)
    with pytest.raises(InputError, match="growing older"):
        meeting.go(f"reveal:{meeting.standard}")
    with pytest.raises(InputError, match="reason"):
        meeting.lead(moves.skip(" "))
    meeting.lead(moves.skip("Covered last week."))
    assert meeting.state.step.kind == "reveal"
    assert "skipped. Covered last week." in logged(meeting)


def test_skipping_a_reveal_leaves_that_quantity_hidden(meeting):
    meeting.until("reveal", meeting.standard).lead(moves.skip("No longer needed."))
    assert meeting.state.place.step == f"reveal:{meeting.test}"
    with pytest.raises(InputError, match="has not been done"):
        meeting.go(f"rio:{meeting.standard}")
    standard, test = meeting.until("record").session().quantities
    assert (standard.answers, standard.result) == ({}, None)
    assert test.result


def test_going_back_is_logged_and_next_returns_to_where_the_meeting_was(meeting):
    meeting.until("disagreements", meeting.standard).go("individual")
    meeting.submit(meeting.experts[0], meeting.test, AGREEING[1])
    meeting.next()
    assert meeting.state.step.kind == "disagreements"
    assert "went back to “Individual judgements”" in logged(meeting)
    assert "after the group discussion had begun" in logged(meeting)


def test_an_absent_expert_is_left_out_of_the_pool_and_has_no_row(meeting):
    meeting.until("individual").lead(panel.mark_absent(meeting.experts[3], "Called away."))
    findings = meeting.until("record").session().quantities[0]
    assert (len(findings.answers), len(findings.closure.pool.members)) == (3, 3)
    assert "one expert was absent. Called away." in logged(meeting)


def test_a_late_expert_gets_a_letter_and_holds_up_the_next_reveal(meeting):
    meeting.until("reveal", meeting.test)
    late = meeting.invite("Dr Elm (fictional)")
    with pytest.raises(InputError, match="Waiting for answers from Dr Elm"):
        meeting.lead(moves.reveal(f"reveal:{meeting.test}"))
    for quantity in meeting.state.order:
        meeting.submit(late, quantity, AGREEING[0])
    meeting.lead(moves.reveal(f"reveal:{meeting.test}"))
    agreed, revealed = meeting.view("screen").findings.values()
    assert ("E" in agreed.answers, "E" in revealed.answers) == (False, True)
    assert (len(agreed.uncounted), revealed.tallies[0].after_discussion) == (1, 1)


def test_an_answer_after_the_result_changes_nothing_in_the_account_until_it_is_reopened(meeting):
    absent, standard = meeting.until("individual").experts[3], meeting.standard
    meeting.lead(panel.mark_absent(absent))
    before = meeting.until("record").session().quantities[0]
    assert list(meeting.view("screen").findings[standard].answers) == ["A", "B", "C"]
    for quantity in meeting.state.order:
        meeting.submit(absent, quantity, (30, 40, 45, 50, 60))
    after = meeting.session().quantities[0]
    assert (after.statements, after.disagreements) == (before.statements, before.disagreements)
    assert phrases.acceptance(after) == "Accepted by 3 of 3 experts"
    with pytest.raises(InputError, match="proposed before"):
        meeting.send(absent, agreeing.respond(standard, 1, accepts=True))
    with pytest.raises(InputError, match="withdraw the pool"):
        meeting.lead(judging.send_back(meeting.experts[0], standard, "Look again."))

    meeting.go(f"rio:{standard}")
    meeting.lead(agreeing.reconsider(standard))
    reopened = meeting.session().quantities[0]
    assert (len(reopened.statements), reopened.uncounted) == (4, ())


def test_values_given_by_phone_are_logged_and_need_a_declaration(meeting):
    caller = meeting.until("individual").invite("Dr Elm (fictional)", joins=False)
    answer = judging.submit(meeting.standard, typed(AGREEING[0]), "Why", [CHECKED], expert=caller)
    with pytest.raises(InputError, match="experience and interests"):
        meeting.lead(answer)
    meeting.lead(panel.declare(person("Dr Elm (fictional)"), caller))
    meeting.lead(answer)
    assert meeting.view(caller).me.tasks[meeting.standard].history.given[0].source == "phone"
    assert meeting.session().collected == {"phone": 1}
    assert "facilitator entered" not in logged(meeting)


def test_an_adjourned_meeting_resumes_where_it_stopped(meeting):
    meeting.until("reveal", meeting.standard).lead(moves.pause("Until Tuesday"))
    assert meeting.view("screen").pause == "Until Tuesday"
    with pytest.raises(InputError, match="adjourned"):
        meeting.lead(moves.reveal(f"reveal:{meeting.standard}"))
    meeting.lead(moves.resume())
    meeting.lead(moves.reveal(f"reveal:{meeting.standard}"))
    assert "adjourned on" in logged(meeting)


def test_changing_the_data_says_what_goes_stale_and_asks_again(meeting):
    old = meeting.until("reveal", meeting.test).standard
    later = meeting.survival("standard", target=300)
    for ask_again in (None, False):
        with pytest.raises(setup.MakesStaleError, match=r"answers of 4 experts.*agreed result"):
            meeting.lead(setup.define_quantity(later, quantity=old, ask_again=ask_again))
    meeting.lead(setup.define_quantity(later, quantity=old, ask_again=True))
    assert meeting.state.place.step == "individual"
    assert meeting.view(meeting.experts[0]).me.outstanding == [meeting.standard]
    assert [t.asked_again for t in meeting.view(meeting.experts[0]).me.tasks.values()] == [
        True,
        False,
    ]
    meeting.lead(setup.choose_scenario(meeting.standard, 100))
    new, _, superseded = meeting.until("record").session().quantities
    assert new.quantity.name == "Alive at 300 days (standard)"
    assert new.tallies[0].after_reveal == 4
    assert (superseded.superseded, len(superseded.statements)) == (True, 4)


def test_rewording_can_keep_the_judgements_and_is_logged(meeting):
    meeting.until("hazard", meeting.standard)
    edit = {
        "about": meeting.survival("standard"),
        "definition": "New",
        "quantity": meeting.standard,
    }
    with pytest.raises(setup.MakesStaleError):
        meeting.lead(setup.define_quantity(**edit))
    meeting.lead(setup.define_quantity(**edit, ask_again=False))
    assert meeting.view(meeting.experts[0]).me.outstanding == []
    assert "The earlier wording was: Of all patients" in logged(meeting)


def test_a_new_cut_before_judging_discards_the_scenario(meeting):
    edit = setup.define_quantity(meeting.survival("standard", cut=200), quantity=meeting.standard)
    meeting.lead(edit)
    assert meeting.view().console.for_team[meeting.standard].scenario is None


def test_a_quantity_can_use_another_unit_of_time(meeting):
    weeks = meeting.survival("standard", time_unit="weeks", target=50, cut=100 / 7)
    meeting.lead(setup.define_quantity(weeks))
    evidence = meeting.view().findings[meeting.state.order[-1]].evidence
    assert evidence.last.survival == pytest.approx(0.50198084348829)


def test_a_factor_for_all_arms_appears_under_each(meeting):
    meeting.until("hazard", meeting.standard)
    for text, all_arms in (("Frailty", True), ("Toxicity", False)):
        meeting.send(
            "recorder", discussion.write_point(meeting.standard, "raise", text, "patient", all_arms)
        )
    standard, test = meeting.until("record").session().quantities
    assert [point.text for point in standard.hazard.points] == ["Frailty", "Toxicity"]
    assert [point.text for point in test.hazard.points] == ["Frailty"]


def test_seats_can_do_only_their_own_work(meeting):
    expert, other = meeting.until("individual").experts[:2]
    for seat, command in (
        (expert, moves.skip("No")),
        (expert, discussion.write_note("prepare", "No")),
        ("screen", moves.pause()),
        ("recorder", panel.change_link(expert, False)),
        ("recorder", agreeing.close(meeting.standard)),
    ):
        with pytest.raises(NoAccessError):
            meeting.send(seat, command)
    with pytest.raises(InputError, match="only for yourself"):
        meeting.send(expert, judging.decline(meeting.standard, "No", expert=other))
