"""The visibility table. Charts encode their numbers, so views are compared, not searched."""

import io
import random
import secrets
import zipfile

import pytest

from shelf_workshop.documents import exports
from shelf_workshop.documents.forms.contents import sheets
from shelf_workshop.workshop.commands import (
    agreeing,
    comparators,
    discussion,
    judging,
    panel,
    results,
    reviewing,
)
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.commands import setup as preparation
from shelf_workshop.workshop.questions.comparisons import TrialArm
from shelf_workshop.workshop.service.correspondence import correspondence_of
from shelf_workshop.workshop.service.live import NoAccessError
from tests.meeting import AGREEING, ANSWERS, Divided, Meeting, person

OTHER_ANSWERS = [(1, 2, 3, 4, 5), (20, 25, 30, 35, 40), (2, 9, 11, 13, 31), (7, 8, 9, 10, 33)]


@pytest.fixture
def twins(store, monkeypatch):
    return alike(lambda: Meeting.prepared(store), monkeypatch)


def alike(make, monkeypatch):
    """Two workshops that differ in nothing, not even their random draws."""
    pair = []
    for _ in range(2):
        with monkeypatch.context() as patch:
            ids = iter(range(100))
            unique = secrets.token_hex
            patch.setattr(
                secrets,
                "token_hex",
                lambda n, ids=ids, unique=unique: f"{next(ids)}" if n == 5 else unique(n),
            )
            pair.append(make())
    monkeypatch.setattr(secrets, "SystemRandom", lambda: random.Random(1))
    return pair


def assert_alike(twins):
    first, second = twins
    for seat in ("screen", first.experts[0]):
        assert first.view(seat).model_dump_json() == second.view(seat).model_dump_json()
    assert first.view("recorder") != second.view("recorder")


def test_views_are_identical_whatever_the_hidden_answers_and_bands_are(twins):
    for twin, hidden, start in zip(twins, (AGREEING, OTHER_ANSWERS), (100, 60), strict=True):
        twin.until("individual")
        twin.lead(preparation.choose_scenario(twin.test, start))
        twin.submit(twin.experts[0], twin.standard, AGREEING[0])
        twin.submit(twin.experts[0], twin.test, AGREEING[0])
        for expert, values in zip(twin.experts[1:], hidden[1:], strict=True):
            twin.submit(expert, twin.standard, values, f"Because {values}")
            twin.submit(expert, twin.test, values, f"Because {values}")
        twin.lead(discussion.write_note("individual", f"Private: {hidden}"))
    while twins[0].state.step.kind != "reveal":
        assert_alike(twins)
        for twin in twins:
            twin.finish_step()
            twin.next()
    assert_alike(twins)
    for twin in twins:
        twin.lead(moves.reveal(f"reveal:{twin.standard}"))
    assert twins[0].view("screen") != twins[1].view("screen")


def test_the_second_arm_stays_hidden_while_the_first_is_agreed(twins):
    for twin, hidden in zip(twins, (AGREEING, OTHER_ANSWERS), strict=True):
        twin.until("individual").answer_everything(test=[AGREEING[0], *hidden[1:]])
        twin.until("reveal", twin.test)
    assert_alike(twins)


def test_an_answer_replaced_before_the_reveal_is_never_shown(twins):
    for twin, mistake in zip(twins, OTHER_ANSWERS, strict=False):
        twin.until("individual").submit(twin.experts[1], twin.standard, mistake)
        twin.lead(judging.send_back(twin.experts[1], twin.standard, f"Not {mistake}"))
        twin.until("record")
    assert_alike(twins)
    assert len(twins[0].session().quantities[0].answers["A"].versions) == 1


def test_nobody_sees_the_trial_until_the_meeting_starts(meeting):
    assert meeting.view("screen").findings == meeting.view(meeting.experts[0]).findings == {}
    meeting.next()
    assert meeting.view("screen").findings[meeting.standard].evidence.last.time == 150


def test_an_expert_who_has_not_answered_everything_sees_no_reveal(meeting):
    late = meeting.experts[3]
    meeting.until("individual").lead(panel.mark_absent(late))
    meeting.submit(late, meeting.standard, AGREEING[0])
    meeting.until("rio", meeting.standard).propose(meeting.standard)
    meeting.lead(discussion.write_note(meeting.state.place.step, "About 14%", on_screen=True))
    view = meeting.view(late)
    findings = view.current
    assert (findings.answers, findings.scenario, findings.attempts) == ({}, None, ())
    assert (findings.questions, findings.hazard, view.notes, findings.notes) == (None, None, (), ())

    meeting.send(late, judging.decline(meeting.test, "Not my field."))
    assert len(meeting.view(late).current.statements) == 4
    assert meeting.view(late).notes == ("About 14%",)


def test_the_group_sees_no_name_or_link_and_the_recorder_no_link(meeting):
    meeting.until("record")
    screen, own = meeting.view("screen"), meeting.view(meeting.experts[0])
    assert screen.console is own.console is None
    for other, name in zip(meeting.experts[1:], ("Pine", "Rowan", "Yew"), strict=True):
        for view in (screen, own):
            assert other not in view.model_dump_json()
            assert name not in view.model_dump_json()
    assert meeting.view("recorder").console.links == {}
    assert len(meeting.view().console.links) == 7


def test_rios_questions_appear_one_at_a_time_and_the_pool_only_once_accepted(meeting):
    quantity = meeting.standard
    meeting.until("rio", quantity).lead(agreeing.set_thresholds(quantity, [0.1, 0.15, 0.2]))
    for answered, shown in (([], [0.1]), ([0.2], [0.1, 0.2]), ([0.2, 0.15], [0.1, 0.2, 0.15])):
        meeting.send("recorder", agreeing.give_probabilities(quantity, answered))
        assert [q.threshold for q in meeting.view("screen").current.questions.asked] == shown
    meeting.propose(quantity)
    assert meeting.view().console.for_team[quantity].pool
    for seat in ("screen", meeting.experts[0]):
        assert "linear_pool" not in meeting.view(seat).model_dump_json()
    meeting.accept(quantity)
    assert meeting.view("screen").current.closure.pool.ppf(0.9) == pytest.approx(0.2178, abs=5e-5)


def outside_group_two(twin):
    """All that reaches the screen and an expert of Group 1: views, push hashes and the form."""
    seats = [twin.state.seat(seat) for seat in ("screen", twin.experts[0])]
    views = [(twin.view(seat.id), twin.workshop.fingerprint(seat)) for seat in seats]
    return views, sheets(correspondence_of(twin.workshop, seats[1])[0])


@pytest.mark.parametrize("protocol", ["IDEA", "Delphi, by survey", "MRC"])
def test_a_group_and_the_screen_learn_nothing_of_another_until_the_results(
    store, monkeypatch, protocol
):
    twins = alike(lambda: Divided.into(store, 2, protocol), monkeypatch)
    first, second = (twin.until("individual") for twin in twins)
    quantity, answer = first.quantity, ANSWERS[first.state.protocol.question.format]
    for twin, shift in zip(twins, (0, 5), strict=True):
        for expert in twin.experts[3:]:
            twin.submit(expert, quantity, answer(shift), f"Because of {shift}.")
    rounds = 0
    while first.state.step.kind != "aggregate":
        for twin in twins:
            twin.finish_step()
        step, before = second.state.step, outside_group_two(second)
        if step.is_round and step.stage.round > 1:
            rounds += 1
            second.submit(second.experts[3], quantity, answer(rounds), "Second thoughts.")
            second.send(second.experts[4], judging.keep(quantity))
            first.send(first.experts[3], judging.keep(quantity))
            first.send(first.experts[5], judging.keep(quantity))
        elif step.stage.written:
            second.send(second.experts[3], discussion.post(quantity, "Only for us."))
            second.lead(discussion.post(quantity, "Only for them.", 2))
            first.send(first.experts[3], discussion.post(quantity, "Also only for us."))
            first.lead(discussion.post(quantity, "Also only for them.", 2))
            assert outside_group_two(second)[0] == before[0]
        assert outside_group_two(first) == outside_group_two(second)
        for twin in twins:
            again = rounds == 1 and twin.view().console.may_add_round
            twin.lead(moves.add_round()) if again else twin.next()
    assert outside_group_two(first) == outside_group_two(second)
    assert len(first.view(first.experts[0]).current.answers) == 3
    assert first.view("screen").current.answers == {}
    seat = first.state.seat(first.experts[0])
    for name in ("record.html", "session.json", "results.xlsx", "judgements.csv", "study.zip"):
        with pytest.raises(NoAccessError):
            exports.download(name, first.workshop, seat, {"quantity": quantity})

    for twin in twins:
        twin.lead(results.aggregate())
    assert len(first.view("screen").current.answers) == 6
    assert first.view(first.experts[0]).current != second.view(first.experts[0]).current
    for twin in twins:
        twin.lead(results.set_results_aside())
    assert outside_group_two(first) == outside_group_two(second)


def test_the_archive_of_forms_draws_each_group_its_own_answers(store):
    meeting = Divided.into(store).until("round2")
    _, content = exports.download(
        "forms.zip", meeting.workshop, meeting.state.seat("facilitator"), {}
    )
    archive, pictures = zipfile.ZipFile(io.BytesIO(content)), []
    for name in (name for name in archive.namelist() if name.endswith(".xlsx")):
        pictures.append(zipfile.ZipFile(io.BytesIO(archive.read(name))).read("xl/media/image1.png"))
    assert [pictures.index(picture) for picture in pictures] == [0, 0, 0, 3, 3, 3]


@pytest.mark.parametrize("answers", [0, 1], ids=["no answer", "one answer"])
def test_a_latecomer_and_the_screen_show_nothing_of_a_review(twins, answers):
    for twin, horizon in zip(twins, (2, 4), strict=True):
        control = TrialArm(trial=twin.trial, arm="standard")
        twin.lead(comparators.name_comparator(twin.trial, control))
        review = twin.until("review", twin.standard).show_curves(horizon).id
        twin.send(twin.experts[0], reviewing.respond(review, False, f"Too high at {horizon}."))
        twin.lead(panel.add_expert("Dr Late (fictional)"))
        for quantity in twin.state.order[:answers]:
            twin.send(twin.experts[-1], panel.declare(person("Dr Late (fictional)")))
            twin.submit(twin.experts[-1], quantity, AGREEING[0])

    def seen(twin, seat):
        held = twin.state.seat(twin.experts[seat])
        (papers,) = correspondence_of(twin.workshop, held)
        return twin.view(held.id).model_dump_json(exclude={"me": {"id"}}), repr(sheets(papers))

    first, second = twins
    assert seen(first, -1) == seen(second, -1)
    assert first.view("screen") == second.view("screen")
    assert all(ours != theirs for ours, theirs in zip(seen(first, 0), seen(second, 0), strict=True))
    with pytest.raises(NoAccessError):
        first.workshop.session(first.state.seat(first.experts[-1]))
