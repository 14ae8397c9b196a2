"""The meeting of an appraisal: its hazard discussions, related results, plan and training."""

import math
from datetime import date, timedelta

import pytest

from elicitation_core import InputError
from shelf_workshop.charts.hazard import hazards_to_target
from shelf_workshop.charts.spec import Boxes, Line
from shelf_workshop.demo.colon import CONTROL, FEW, MANY, TREATED
from shelf_workshop.presentation.agreed import beside
from shelf_workshop.workshop.commands import (
    agreeing,
    data,
    discussion,
    panel,
    privacy,
    reporting,
    results,
    setup,
    training,
)
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.meeting.protocols import MRC, SHELF
from shelf_workshop.workshop.privacy.redaction import redacted
from shelf_workshop.workshop.queries import trial_evidence
from shelf_workshop.workshop.service import live
from tests.appraisal import LIFE_TABLE, Appraisal
from tests.meeting import AGREEING, as_text

OS, RFS = "overall", "recurrence_free"


@pytest.fixture
def eight(store):
    return Appraisal.prepared(store)


@pytest.fixture
def four(store):
    return Appraisal.prepared(store, subgroups=("",))


def hazard_steps(meeting):
    return [step for step in meeting.state.steps.values() if step.kind == "hazard"]


def check(meeting, item):
    return meeting.session().check(item)


def test_each_endpoint_has_one_hazard_discussion_before_its_first_quantity(eight):
    titles = [eight.state.title(step) for step in hazard_steps(eight)]
    assert titles == [
        "Hazard discussion: Overall survival",
        "Hazard discussion: Recurrence-free survival",
    ]
    ids = list(eight.state.steps)
    for step, kind in zip(hazard_steps(eight), (OS, RFS), strict=True):
        assert len(step.quantities) == 4
        assert ids[ids.index(step.id) + 1] == f"reveal:{eight.cell(kind)}"


def test_a_protocol_stored_with_a_discussion_for_each_quantity_keeps_them(store):
    stages = tuple(stage.model_copy(update={"per_endpoint": False}) for stage in SHELF.stages)
    old = Appraisal.prepared(store, ("",), protocol=SHELF.model_copy(update={"stages": stages}))
    assert [step.quantity for step in hazard_steps(old)] == old.state.order
    assert as_text(old.until("record").session()).count("answers to the hazard checklist") == 4


def test_an_arms_verdict_is_carried_to_its_subgroups_unless_the_group_says_otherwise(eight):
    few, many, treated = (
        eight.cell(OS, *at) for at in ((CONTROL, FEW), (CONTROL, MANY), (TREATED,))
    )

    def net(quantity):
        return eight.view().console.for_team[quantity].hazard.verdicts.get("net")

    eight.until("hazard", few).lead(discussion.judge_arm(few, "age", "no"))
    with pytest.raises(InputError, match=f"for “{TREATED}”: Is growing older"):
        eight.go(f"reveal:{few}")
    eight.lead(discussion.judge_arm(few, "net", "decrease"))
    assert [net(q) for q in (few, many, treated, eight.cell(RFS))] == [
        *["decrease"] * 2,
        None,
        None,
    ]
    eight.lead(discussion.judge_hazard(many, "net", "increase"))
    eight.lead(discussion.judge_arm(many, "net", "constant"))
    assert (net(few), net(many)) == ("constant", "increase")
    eight.lead(discussion.write_point(many, "raise", "Late relapse.", "disease"))
    eight.lead(discussion.write_note(eight.state.place.step, "A lively discussion."))
    said = as_text(eight.until("reveal", few).session())
    assert f"{FEW} – Stay about the same\n{MANY} – Rise\n{TREATED} | " in said
    assert f"Disease, only “{CONTROL}” | Late relapse." in said
    for once in ("Late relapse.", "A lively discussion.", "answers to the hazard checklist"):
        assert said.count(once) == 1
    eight.lead(discussion.judge_hazard(many, "net", None))
    assert net(many) == "constant"


def test_the_discussion_outlives_the_quantity_that_it_is_named_after(four):
    first, second = four.cell(OS), four.cell(OS, TREATED)
    step = four.until("hazard", first).state.place.step
    four.lead(discussion.write_note(step, "A lively discussion."))
    four.until("reveal", first).lead(setup.remove_quantity(first))
    assert hazard_steps(four)[0].id == step
    four.until("reveal", second)
    said = as_text(four.session())
    assert said.count("A lively discussion.") == 1
    assert "withdrawn or not reached" not in said
    assert four.session().quantities[0].hazard.verdicts["net"] == "uncertain"


def test_a_confidential_arm_leaves_the_discussion_that_is_published(four):
    secret = four.cell(OS, TREATED)
    four.until("hazard", four.cell(OS)).lead(discussion.judge_arm(secret, "net", "decrease"))
    four.until("reveal", four.cell(OS))
    for kind in (OS, RFS):
        four.lead(privacy.mark_confidential(four.cell(kind, TREATED), True))
    said = as_text(redacted(four.session()))
    assert f"after the trial ends?\n{CONTROL} | No" in said
    assert TREATED not in said and "Fall" not in said


def test_the_hazard_chart_runs_to_t_with_only_the_general_population_beyond_the_data(eight):
    eight.lead(data.set_life_table(LIFE_TABLE))
    together = [eight.view().findings[q] for q in hazard_steps(eight)[0].quantities]
    control, treated = hazards_to_target(together).values()
    assert (control.x, control.y) == (treated.x, treated.y) and control.x.high > 7
    few, many = (mark for mark in control.marks if isinstance(mark, Boxes))
    assert (few.name, many.name) == (FEW, MANY)
    assert max(right for _, right, _, _ in few.edges + many.edges) < 3
    arm = trial_evidence.arm(eight.state, together[0].quantity.survival)
    early = sum(t <= 0.5 and event for t, event in zip(arm.time, arm.event, strict=True))
    assert few.edges[0][3] == pytest.approx(100 * early / len(arm))
    usual = next(mark for mark in control.marks if isinstance(mark, Line))
    assert (usual.name, usual.x[-1]) == ("General population", 7)
    # Two half-years make the year whose risk the dossier gives.
    yearly = together[0].evidence.population.risks[6]
    assert usual.y[-1] == pytest.approx(100 * (1 - math.sqrt(1 - yearly)))


def agree(meeting, quantity, middle):
    meeting.until("rio", quantity).propose(quantity, at=[middle - 0.05, middle, middle + 0.05])
    meeting.accept(quantity)


def test_the_room_sees_what_it_agreed_and_the_difference_implied(four):
    control, treated, free = four.cell(OS), four.cell(OS, TREATED), four.cell(RFS, TREATED)

    def shown(quantity, seat="screen"):
        findings = four.view(seat).findings
        return beside(findings[quantity], findings)

    agree(four, control, 0.44)
    four.until("reveal", treated)
    assert [(b.other, b.difference) for b in shown(treated)] == [(f"the “{CONTROL}” arm", "")]
    four.finish_step()
    # The three experts' medians are 52%, 53% and 59%.
    assert shown(treated)[0].difference == (
        "For this question, the experts' best guesses are higher than that by 8 to 15 patients "
        "in every 100."
    )
    compared = "For this question, the best guess is"
    agree(four, treated, 0.56)
    agree(four, four.cell(RFS), 0.37)
    agree(four, free, 0.51)
    assert [(b.other, b.difference) for b in shown(free)] == [
        (f"the “{CONTROL}” arm", f"{compared} higher than that by 14 patients in every 100."),
        ("patients alive at 7 years", f"{compared} lower than that by 5 patients in every 100."),
    ]
    assert shown(free, four.invite("Dr Late (fictional)")) == []


def test_no_route_closes_with_more_recurrence_free_than_alive(four):
    alive, free = four.cell(OS), four.cell(RFS)
    agree(four, alive, 0.33)
    four.until("rio", free)
    routes = [
        lambda: four.propose(free, at=(0.3, 0.35, 0.4)),
        lambda: four.lead(agreeing.propose_pool(free, "Time.")),
        # Its median is lower, but not its 95th percentile.
        lambda: four.propose(free, at=(0.2, 0.3, 0.4)),
        lambda: four.lead(agreeing.propose_two(free, [(1, "High"), (2, "Low")], "linear")),
    ]
    for propose in routes:
        propose()
        with pytest.raises(InputError, match="recurrence-free is also alive"):
            four.lead(agreeing.close(free, "Time ran out."))
    four.propose(free, at=(0.2, 0.25, 0.3))
    four.lead(agreeing.propose_two(free, [(1, "High"), (5, "Low")]))
    with pytest.raises(
        InputError, match=r"in the view “High”.* revisit “Overall survival at 7 years \(obs"
    ):
        four.lead(agreeing.close(free, "Time ran out."))
    assert four.view().console.revisits[alive] == f"rio:{alive}"


def test_the_other_result_can_be_revisited_in_either_direction(four):
    alive, free = four.cell(OS), four.cell(RFS)
    agree(four, alive, 0.33)
    four.until("rio", free).propose(free, at=(0.3, 0.35, 0.4))
    four.go(f"rio:{alive}")
    assert four.view().console.clashes
    agree(four, alive, 0.44)
    four.until("rio", free).accept(free)

    four.go(f"rio:{alive}")
    with pytest.raises(InputError, match="no longer conflict"):
        four.lead(agreeing.reopen_clashing(alive, free))
    four.propose(alive, at=(0.25, 0.3, 0.35))
    with pytest.raises(InputError, match=r"medians are 3[45]\.\d% alive and recurrence-free at 7"):
        four.accept(alive)
    four.lead(agreeing.reopen_clashing(alive, free))
    four.lead(agreeing.close(alive, go_on=True))
    four.finish_review()
    assert four.state.place.step == f"rio:{free}"
    said = as_text(four.session())
    assert "and “Recurrence-free survival at 7 years (observation)” had been accepted, but" in said


def test_a_rule_gives_no_result_to_a_pair_that_clashes_until_the_experts_revise(store):
    m = Appraisal.prepared(store, ("",), protocol=MRC)
    alive, free = m.cell(OS), m.cell(RFS)
    for expert in m.until("individual").experts:
        m.submit(expert, free, (35, 46, 50, 54, 60))
    m.until("aggregate").lead(results.aggregate())
    assert {e.quantity.id for e in m.state.targets if not e.closure} == {alive, free}
    with pytest.raises(InputError, match="Let the experts revisit"):
        m.lead(results.aggregate())
    m.go(m.view().console.revisits[free])
    for expert in m.experts:
        m.submit(expert, free, (20, 30, 34, 38, 45))
    m.next()
    assert m.view().console.clashes == ()
    m.lead(results.aggregate())
    assert all(e.closure for e in m.state.targets)


def test_the_record_gives_why_rios_values_were_chosen_or_shows_the_gap(meeting):
    standard, test = meeting.standard, meeting.test
    meeting.until("rio", standard).propose(standard)
    meeting.send("recorder", agreeing.explain(standard, 1, "Dr Oak cited the registry."))
    meeting.lead(agreeing.close(standard, "Time.", "The plateau is doubtful.", go_on=True))
    assert meeting.state.place.step == f"reveal:{test}"
    said = as_text(meeting.until("record").session())
    assert "reasoning (standard). [an expert] cited the registry.\nThe plateau is doubtful." in said
    assert "reasoning was not recorded for one distribution" in said
    assert "Dr Oak" not in meeting.view("screen").model_dump_json()
    meeting.lead(reporting.send_draft())
    expert = meeting.experts[0]
    meeting.send(expert, reporting.review_record(meeting.view(expert).me.draft, True))
    meeting.lead(agreeing.explain(test, 1, "All agreed."))
    assert "No reason was recorded" not in as_text(meeting.session())
    assert meeting.session().approval.lapsed == 1


def test_the_plan_follows_section_6_2(eight):
    plan = eight.view().console.timetable
    assert [item.planned for item in plan.items] == [30, 45, 8 * 15, *[20, *4 * [40], 20] * 2]
    assert plan.items[4].title == eight.state.quantities[0].name
    assert [n for n, item in enumerate(plan.items) if item.after_break] == [2, 3, 6, 10, 13]
    assert plan.length == plan.left(live.now()) == 595 + 5 * 15
    eight.lead(moves.open_own_time())
    assert eight.view().console.timetable.items[2].planned == 15


def test_the_clock_counts_work_and_a_break_is_no_departure(meeting, monkeypatch):
    moment = live.now().replace(hour=9)
    monkeypatch.setattr(live, "now", lambda: moment)
    whole = meeting.until("evidence").view().console.timetable.length
    moment += timedelta(minutes=20)
    plan = meeting.view().console.timetable
    assert (plan.used(moment), plan.left(moment)) == (20, whole - 20)
    meeting.lead(moves.take_break())
    assert meeting.view("screen").pause_title == "We are taking a break"
    moment += timedelta(minutes=15)
    meeting.lead(moves.resume())
    moment += timedelta(minutes=25)
    plan = meeting.view().console.timetable
    assert (plan.used(moment), plan.left(moment)) == (45, whole - 30)
    assert not meeting.state.departures
    meeting.lead(moves.take_break())
    moment += timedelta(days=1)
    meeting.lead(moves.resume())
    assert [departure.what for departure in meeting.state.departures] == ["adjourned", "resumed"]


def test_a_step_with_nothing_to_do_is_passed_with_no_departure_and_no_claim(meeting):
    meeting.lead(
        training.record_training(date.today(), ["probability", "survival"], meeting.experts)
    )
    meeting.until("revise", meeting.test)
    assert meeting.view().console.onward.step == f"rio:{meeting.test}"
    meeting.submit(meeting.experts[0], meeting.test, (20, 25, 30, 35, 40))
    assert meeting.view().console.onward.step == f"disagreements:{meeting.test}"
    meeting.submit(meeting.experts[0], meeting.test, AGREEING[0])
    agenda = meeting.until("record").view().console.agenda
    passed = [line.step.id for line in agenda if line.status == "passed"]
    assert passed == ["training", f"disagreements:{meeting.test}"]
    assert not meeting.state.departures
    assert check(meeting, "A7").status == "open"
    assert "for one of the two quantities. For the rest, there" in check(meeting, "A7").facts


def test_training_elsewhere_counts_on_the_checklist_and_is_given_as_counts(meeting):
    day, (first, *rest) = date(2024, 3, 5), meeting.experts
    with pytest.raises(InputError, match="in the future"):
        meeting.lead(training.record_training(date.today() + timedelta(1), ["survival"], rest))
    meeting.lead(training.record_training(day, ["survival", "practice"], meeting.experts))
    meeting.lead(training.record_training(day, ["probability"], rest, "By Dr Oak's colleague."))
    session = meeting.until("training").session()
    found = [session.check(item).status for item in ("R10", "R11", "R12", "A5")]
    assert found == ["not_met", "met", "met", "not_met"]
    assert "three of the four experts had been trained outside" in session.check("R10").facts
    assert "5 March 2024 | Probability judgements, and their biases | 3 of 4 | By [an" in as_text(
        session
    )
    assert not any(f'"{who}"' in session.model_dump_json() for who in meeting.experts)
    assert meeting.view(first).me.lessons_passed == 3
    meeting.lead(training.withdraw_training(next(iter(meeting.state.trainings))))
    assert check(meeting, "R11").status == "not_met"


def test_the_checklist_counts_a_result_that_an_absent_expert_never_accepted(four):
    first, second = four.state.order[:2]
    four.until("rio", second).lead(panel.mark_absent(four.experts[0], "Called away."))
    four.propose(second)
    for expert in four.experts[1:]:
        four.send(expert, agreeing.respond(second, 1, True))
    four.lead(agreeing.close(second))
    assert four.state.elicitations[first].closure
    record = as_text(four.session())
    assert "Not every expert accepted one of the two distributions." in record
    assert "An expert was absent for one of these." in record
