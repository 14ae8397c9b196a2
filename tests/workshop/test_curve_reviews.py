"""The experts' review of the curves and the gain."""

import numpy as np
import pytest

from elicitation_core import InputError
from shelf_workshop.charts import curve_reviews as charts
from shelf_workshop.demo import colon
from shelf_workshop.documents.sections.curve_reviews import in_short
from shelf_workshop.presentation import curve_reviews as wording
from shelf_workshop.workshop.commands import (
    agreeing,
    comparators,
    data,
    discussion,
    judging,
    meeting,
    panel,
    privacy,
    relating,
    reporting,
    reviewing,
    setup,
)
from shelf_workshop.workshop.commands.modelling import choose_models
from shelf_workshop.workshop.commands.results import choose_rule
from shelf_workshop.workshop.meeting.protocols import PROTOCOLS, SHELF
from shelf_workshop.workshop.meeting.rules import Rule
from shelf_workshop.workshop.privacy.redaction import redacted
from shelf_workshop.workshop.questions.comparisons import TrialArm
from shelf_workshop.workshop.questions.datasets import TrialPart
from shelf_workshop.workshop.questions.quantities import Survival
from shelf_workshop.workshop.questions.relations import Correlated
from shelf_workshop.workshop.service.live import Workshop
from tests.appraisal import LIFE_TABLE, Appraisal
from tests.forms import Post, filled, words
from tests.meeting import AGREEING, NAMES, Meeting, as_text


def compared(store, protocol=SHELF):
    """The veterans' workshop, with three experts and the standard arm as its comparator."""
    m = Meeting.prepared(store, NAMES[:3], protocol)
    m.lead(comparators.name_comparator(m.trial, TrialArm(trial=m.trial, arm="standard")))
    return m


def at_review(m):
    return m.until(next(name for name in m.state.steps if name.startswith("review")))


@pytest.fixture
def reviewing_meeting(store):
    return at_review(compared(store))


@pytest.fixture
def appraisal(store):
    m = Appraisal.prepared(store, ("",))
    m.lead(data.set_life_table(LIFE_TABLE))
    return m


def kinds(m):
    return [step.kind for step in m.state.steps.values()]


def test_each_endpoint_is_reviewed_once_straight_after_its_last_result(store):
    m = Appraisal.prepared(store)
    held = [kind for kind in kinds(m) if kind in ("hazard", "agree", "review")]
    assert held == 2 * ["hazard", *4 * ["agree"], "review"]
    assert [len(s.comparisons) for s in m.state.steps.values() if s.comparisons] == [2, 2]


def test_without_a_comparator_there_is_no_review_and_the_facilitator_is_told(meeting):
    assert "review" not in kinds(meeting)
    undone = [each.task for each in meeting.view().console.to_do if not each.done]
    assert any("cannot review the curves" in task for task in undone)


def test_a_workshop_whose_protocol_had_no_review_keeps_its_agenda(store):
    stages = tuple(stage for stage in SHELF.stages if stage.kind != "review")
    assert "review" not in kinds(compared(store, SHELF.model_copy(update={"stages": stages})))


def test_withdrawing_the_comparator_takes_the_meeting_on_from_its_review(reviewing_meeting):
    m = reviewing_meeting
    m.show_curves()
    m.lead(comparators.name_comparator(m.trial, None))
    assert m.view("screen").is_finished
    assert "was replaced by a later one" in as_text(m.session())


def test_the_curves_pass_through_the_results_and_the_gain_is_the_area_between_them(appraisal):
    m = at_review(appraisal)
    comparison = m.show_curves().named(m.view().findings)
    assert (comparison.result.horizon, m.review.shown.horizon_kind) == (45, "lifetime")
    areas = []
    for arm in comparison.arms:
        band = arm.outcome("calibrated").survival
        assert dict(band.at(7)) == pytest.approx(dict(arm.elicited), abs=0.005)
        areas.append(np.trapezoid(band.centre, band.times))
    assert comparison.difference().gain.deterministic[0] == pytest.approx(
        areas[1] - areas[0], abs=0.01
    )


def test_accepting_the_proposal_later_gives_the_gain_that_the_experts_saw(appraisal):
    m = at_review(appraisal)
    m.lead(reviewing.give_concordance(m.show_curves().id, 0.8))
    m.until("record").choose_all_models(horizon=45)
    session = m.session()
    overall, free = session.curve_reviews
    assert free.concordance is None and free.shown.options[0].concordance.is_borrowed
    assert set(overall.shown.attempts) < set(free.shown.attempts)
    for review, final in zip(session.curve_reviews, session.results.comparisons, strict=True):
        seen, gain = review.shown.options[0].difference.gain, final.analyses["calibrated"].gain
        assert seen.deterministic == pytest.approx(gain.deterministic)
        # The draws are not the same rows once another endpoint is drawn with them.
        assert dict(seen.plain) == pytest.approx(dict(gain.plain), abs=0.08)
    assert in_short(session).endswith("are those of the final base case.")
    assert "Changed after the review" not in as_text(session)

    decisions = [d._replace(base_case="joint_spline_odds_2") for d in m.proposals(m.standard, 45)]
    m.lead(choose_models(decisions))
    assert m.session().curve_reviews == session.curve_reviews
    assert "the analyst chose another model" in as_text(m.session())
    assert in_short(m.session()).endswith("they did not see its final form.")


def test_a_higher_concordance_narrows_the_difference_and_reaches_the_gains(reviewing_meeting):
    m = reviewing_meeting
    review, widths = m.show_curves(), []
    for concordance in (0.5, 0.6, 0.7):
        m.lead(reviewing.give_concordance(review.id, concordance))
        view = m.view("screen")
        apart = view.curve_reviews[view.part].named(view.findings).difference().survival
        at_target = apart.at(250 / 365.25)
        widths.append(at_target.upper - at_target.lower)
    # For two normal variables of equal spread, the width goes as the root of 1 − sin(π(c − ½)).
    expected = np.sqrt(1 - np.sin(np.pi * np.array([0, 0.1, 0.2])))
    assert np.array(widths) / widths[0] == pytest.approx(expected, abs=0.06)
    assert list(m.state.comparing.concordances.values()) == [0.7]
    # So much of this small trial's uncertainty is the trial's own that 90% is out of reach.
    m.lead(reviewing.give_concordance(review.id, 0.9))
    assert "could achieve a concordance of only" in as_text(m.session())
    m.lead(reviewing.give_concordance(review.id, None))
    assert not m.state.comparing.concordances
    assert "The group gave no concordance probability" in as_text(m.session())
    with pytest.raises(InputError, match="offered"):
        m.lead(reviewing.give_concordance(review.id, 0.05))


def test_the_review_follows_a_correlation_of_its_arms_and_starts_from_it(store):
    m = compared(store)
    m.lead(relating.relate(Correlated(name="Together", inputs=m.state.order)))
    m.values_for = lambda _: (0.75,)
    assert kinds(m)[-3:] == ["relate", "review", "record"]
    assert at_review(m).show_curves().shown.option(None).concordance.stated == 0.75


def test_an_objection_needs_a_reason_to_close_and_is_recorded_by_letter(reviewing_meeting):
    m = reviewing_meeting
    review, (first, second, _) = m.show_curves().id, m.experts
    with pytest.raises(InputError, match="Finish the review"):
        m.go("record")
    m.send(first, reviewing.respond(review, True, concordance=0.7))
    m.send(second, reviewing.respond(review, False, f"As {NAMES[0]} said, the tail is too high."))
    assert m.view("screen").tally == (2, 3)
    assert "Oak" not in m.view("screen").model_dump_json()
    for close in (reviewing.close_review(review), reviewing.close_review(review, aloud=True)):
        with pytest.raises(InputError):
            m.lead(close)
    m.lead(reviewing.close_review(review, "The others were content."))
    said = as_text(m.session())
    assert m.state.is_finished
    assert "One of the three experts accepted the curves; one objected; one did not respond" in said
    assert "the tail is too high" in said and "The others were content." in said
    assert "the experts suggested 70% (1 expert)" in said
    assert "An objection remained" in in_short(m.session())
    assert Workshop(m.workshop.path).state == m.state


def test_a_late_objection_opens_the_review_again_and_lapses_approvals(reviewing_meeting):
    m = reviewing_meeting
    step, review, expert = m.state.place.step, m.show_curves().id, m.experts[0]
    m.finish_review()
    m.lead(reporting.send_draft())
    m.send(expert, reporting.review_record(m.view(expert).me.draft, True))
    m.send(m.experts[1], reviewing.respond(review, False, "On reflection, no."))
    assert m.view(expert).me.standing == "lapsed"
    assert m.view().console.reviews_due_again == (step,)
    m.go(step)
    m.lead(reviewing.close_review(review, "It was discussed."))
    assert m.state.is_finished and not m.view().console.reviews_due_again
    assert "objected after the review had been closed" in as_text(m.session())


@pytest.mark.parametrize("name", [name for name in PROTOCOLS if "survey" not in name])
def test_sending_back_reopens_that_result_and_the_review_is_due_again(store, name):
    m = compared(store, PROTOCOLS[name])
    if name == "Classical Model":
        m.lead(choose_rule(Rule(aggregation="linear")))
    step, first = at_review(m).state.place.step, m.show_curves()
    m.lead(reviewing.give_concordance(first.id, 0.7))
    m.lead(reviewing.send_back(first.id, m.test, "Too hopeful."))
    assert [bool(e.closure) for e in m.state.targets] == [True, False]
    assert not m.view(m.experts[0]).curve_reviews
    with pytest.raises(InputError, match="reopened"):
        m.send(m.experts[0], reviewing.respond(first.id, True))
    if name == "SHELF":
        m.propose(m.test, at=(0.06, 0.1, 0.14))
        m.accept(m.test)
    else:
        for expert, values in zip(m.experts, AGREEING, strict=False):
            m.submit(expert, m.test, [value - 2 for value in values])
    second = m.until(step).show_curves()
    assert second.concordance == 0.7
    gains = [r.shown.options[0].difference.gain.plain.centre for r in (first, second)]
    assert gains[1] < gains[0]
    m.finish_review()
    said = as_text(m.session())
    assert m.state.is_finished and "Too hopeful." in said
    assert said.count("was replaced by a later one.") == said.count("Shown to the experts.") == 1


def test_reopening_overall_survival_also_reopens_the_review_that_it_capped(appraisal):
    m = appraisal.until("record")
    m.go(f"rio:{m.standard}")
    m.lead(agreeing.reconsider(m.standard))
    assert m.view().curve_reviews == {}
    assert in_short(m.session()).startswith("The experts did not review")


def test_no_curve_is_seen_before_every_quantity_is_judged(reviewing_meeting):
    m = reviewing_meeting
    shown, late = m.curves_for().shown, m.invite("Dr Late (fictional)")
    with pytest.raises(InputError, match=r"until Dr Late .* has judged every quantity"):
        m.lead(reviewing.show_curves([shown]))
    m.lead(panel.mark_absent(late))
    m.lead(reviewing.show_curves([shown]))
    review = m.review.id

    def sees(seat):
        return '"chance_of_loss"' in m.view(seat).model_dump_json()

    assert sees("screen") and sees(m.experts[0]) and not sees(late)
    m.lead(panel.mark_back(late))
    m.submit(late, m.standard, AGREEING[0])
    assert not sees("screen") and not sees(late) and sees(m.experts[0])
    for refused in (
        reviewing.respond(review, True, expert=late),
        reviewing.close_review(review, aloud=True),
    ):
        with pytest.raises(InputError, match="every quantity"):
            m.lead(refused)
    m.send(late, judging.decline(m.test, "Not my field."))
    assert sees("screen") and sees(late)


def test_recommendation_15_counts_the_review_as_an_extrapolation(store):
    m = compared(store)
    for quantity in m.state.order:
        m.lead(setup.forgo_scenario(quantity, "None suits."))
    assert at_review(m).session().check("R15").facts == "No extrapolation was shown."
    m.show_curves()
    assert "The first extrapolation was shown at" in m.session().check("R15").facts
    assert m.session().check("R15").status == "met"


def test_without_a_life_table_the_curves_stop_at_the_elicitation_time(store):
    m = at_review(Appraisal.prepared(store, ("",)))
    shown = m.curves_for().shown
    assert (shown.horizon, shown.horizon_kind) == (7, "elicitation")
    assert shown.arms[0].analyses["calibrated"].survival.times[-1] == 7
    assert "need a life table" in m.curves_for(horizon=30).why_none
    with pytest.raises(InputError, match="life table"):
        m.proposals(m.standard, 7)
    with pytest.raises(InputError, match="from 7 years"):
        m.curves_for(horizon=6)
    m.lead(data.set_life_table(LIFE_TABLE))
    assert m.show_curves(horizon=30).shown.horizon == 30
    m.finish_review()
    assert m.until(list(m.state.steps)[-2]).curves_for().shown.horizon == 30


def test_a_conflict_with_the_trial_is_put_to_the_group_and_can_be_passed(store):
    m = compared(store)
    m.until("rio", m.test).propose(m.test, at=(0.6, 0.7, 0.8))
    m.accept(m.test)
    prepared = at_review(m).curves_for()
    assert (prepared.shown.failure, prepared.shown.failed) == ("conflict", m.test)
    assert "more survivors than the trial allows" in prepared.why_none
    m.lead(reviewing.close_review(m.show_curves().id))
    assert m.state.is_finished and in_short(m.session()).startswith("The experts did not review")
    assert "No curves could be shown, because the elicited" in as_text(m.session())


def test_closing_the_last_arm_leads_to_the_review_each_time(store):
    m = compared(store)
    m.until("rio", m.test)
    for _ in range(2):
        m.propose(m.test)
        m.lead(agreeing.close(m.test, go_on=True, aloud=True))
        assert m.state.step.kind == "review"
        m.finish_review()
        m.go(f"rio:{m.test}")


def test_a_review_is_passed_when_an_arm_has_no_result(store):
    m = compared(store)
    m.until("rio", m.test).lead(meeting.skip("No time."))
    assert m.state.is_finished


def test_each_rival_view_is_reviewed_in_turn(store):
    m = compared(store)
    m.until("rio", m.test).propose(m.test)
    m.propose(m.test, at=(0.04, 0.06, 0.09))
    m.lead(agreeing.propose_two(m.test, [(1, "Hopeful"), (2, "Wary")]))
    m.accept(m.test)
    titles = list(at_review(m).view().parts.values())
    assert titles == ["test (Hopeful) versus standard", "test (Wary) versus standard"]
    hopeful, wary = m.until("record").session().curve_reviews
    assert hopeful.shown.options[0].difference.gain.plain.centre > (
        wary.shown.options[0].difference.gain.plain.centre
    )


def test_a_series_of_times_is_reviewed_after_its_last_and_passes_through_it(store):
    m = compared(store)
    m.lead(relating.add_later_times(m.test, [400]))
    later = m.state.order[-1]
    m.until("individual").answer_everything(test=AGREEING)
    for expert in m.experts:
        m.submit(expert, later, (20, 40, 50, 60, 80))
    m.until("rio", later).propose(later, at=(0.4, 0.5, 0.6))
    m.accept(later)
    shown = at_review(m).show_curves().shown
    band = shown.arms[1].analyses["calibrated"].survival
    median = m.view().findings[later].result.proposal.percentiles[50]
    assert later in shown.attempts
    ratio = band.at(400 / 365.25).centre / band.at(250 / 365.25).centre
    assert ratio == pytest.approx(median, abs=0.01)


def test_three_arms_and_an_external_control_in_another_unit_are_reviewed(store):
    m = Meeting(store.create("Arms", fictional=True))
    whole, few, _ = (part.arms for part in colon.trial()[:3])
    arms = {"one": whole[colon.TREATED], "two": few[colon.TREATED]}
    m.lead(data.add_trial("Trial", "years", TrialPart(arms)))
    control = whole[colon.CONTROL]
    in_months = type(control)(12 * control.time, control.event)
    m.lead(data.add_trial("Registry", "months", TrialPart({"registry": in_months})))
    trial, registry = m.state.datasets.values()
    m.lead(
        comparators.name_comparator(
            trial.trial_id, TrialArm(trial=registry.trial_id, arm="registry")
        )
    )
    for facts, unit, target in ((trial, "years", 5), (registry, "months", 60)):
        for arm in facts.arm_names:
            asked = Survival(dataset=facts.digest, arm=arm, time_unit=unit, target=target)
            m.lead(setup.define_quantity(asked))
            m.lead(setup.forgo_scenario(m.state.order[-1], "None."))
    expert = m.invite(NAMES[0])
    m.until("individual")
    for quantity in m.state.order:
        m.submit(expert, quantity, (30, 45, 50, 55, 62))
    for quantity in m.state.order:
        m.until("rio", quantity).propose(quantity, at=(0.45, 0.5, 0.55))
        m.accept(quantity)
    assert list(at_review(m).view().parts.values()) == [
        "one versus registry",
        "two versus registry",
    ]
    for review in m.until("record").session().curve_reviews:
        # The arms were given the same distribution, so they meet at five years.
        at_five = review.shown.options[0].difference.survival.at(5)
        assert at_five.centre == pytest.approx(0, abs=0.002)


def test_the_review_can_be_held_by_form(store):
    m = at_review(compared(store, PROTOCOLS["Delphi, by survey"]))
    post, (first, second, third) = Post(m), m.experts
    review = m.show_curves()
    assert "review the survival curves" in post.email(first)
    assert "would live" in words(post.form(first), "Curves 1")
    accepted = filled(post.form(first), {"curves": {"accepts": "yes", "concordance": "8 in 10"}})
    assert "Saved: The review of the curves" in post.take(accepted)
    assert "Unchanged" in post.take(accepted)
    assert "review the survival curves" not in post.email(first)
    assert "not saved yet" in post.reply(second, {"curves": {"accepts": "No"}})
    assert "An objection" in post.reply(second, {"curves": {"accepts": "No", "comment": "High."}})
    assert (m.review.suggested, m.review.responses.accepted) == ((0.8,), 1)

    outdated = filled(post.form(third), {"curves": {"accepts": "Yes"}})
    m.lead(reviewing.send_back(review.id, m.test, "An expert thought it high."))
    assert "could not be used" in post.take(outdated)
    assert m.session().curve_reviews[0].responses.accepted == 1


def test_a_note_is_in_the_record_and_a_confidential_review_is_not_published(reviewing_meeting):
    m = reviewing_meeting
    m.lead(discussion.write_note(m.state.place.step, "They lingered on the tail."))
    m.finish_review()
    assert as_text(m.session()).count("They lingered on the tail.") == 1
    m.lead(privacy.mark_confidential(m.standard, True))
    assert m.session().curve_reviews and not redacted(m.session()).curve_reviews


def test_a_changed_concordance_reopens_the_review_and_the_record_keeps_both(reviewing_meeting):
    m = reviewing_meeting
    step, review = m.state.place.step, m.show_curves().id
    m.lead(reviewing.give_concordance(review, 0.8))
    m.lead(reviewing.close_review(review, aloud=True))
    m.go(step)
    m.lead(reviewing.give_concordance(review, 0.8))
    assert m.review.is_closed
    m.lead(reviewing.give_concordance(review, 0.5))
    held = [(r.concordance, r.responses.accepted, r.is_current) for r in m.session().curve_reviews]
    assert held == [(0.8, 3, False), (0.5, 0, True)]
    assert m.view("screen").tally == (0, 3) and "was not completed" in in_short(m.session())
    with pytest.raises(InputError, match="Finish the review"):
        m.go("record")
    m.lead(reviewing.close_review(review, aloud=True))
    assert "Every expert who took part accepted them" in in_short(m.session())
    assert "was replaced by a later one." in as_text(m.session())
    assert Workshop(m.workshop.path).state == m.state


def test_a_form_cannot_accept_figures_that_it_did_not_show(store):
    m = at_review(compared(store, PROTOCOLS["Delphi, by survey"]))
    post, expert, review = Post(m), m.experts[0], m.show_curves().id
    outdated = filled(post.form(expert), {"curves": {"accepts": "Yes"}})
    m.lead(reviewing.give_concordance(review, 0.8))
    assert "likely ranges have changed" in post.take(outdated)
    assert m.review.responses.accepted == 0
    post.reply(expert, {"curves": {"accepts": "Yes"}})
    assert m.review.responses.accepted == 1
    m.lead(reviewing.give_concordance(review, 0.6))
    assert "review the survival curves" in post.email(expert)


def test_the_record_says_if_another_endpoint_s_concordance_changed_the_figures(appraisal):
    m = at_review(appraisal)
    step, review = m.state.place.step, m.show_curves().id
    m.lead(reviewing.give_concordance(review, 0.8))
    m.until("record").go(step)
    m.lead(reviewing.give_concordance(review, 0.6))
    m.until("record").choose_all_models(horizon=45)
    assert "what the experts saw: the concordance probability is 60%" in as_text(m.session())


def test_a_benefit_that_reverses_is_called_harm_and_the_first_weeks_are_not_charted(appraisal):
    m, (control, treated) = appraisal, appraisal.state.order[:2]
    m.until("hazard", control).lead(discussion.judge_arm(treated, "waning", "wanes"))
    for quantity, values in ((control, (0.46, 0.5, 0.54)), (treated, (0.51, 0.55, 0.59))):
        m.until("rio", quantity).propose(quantity, at=values)
        m.accept(quantity)
    comparison = at_review(m).show_curves().named(m.view().findings)
    assert "the treatment becomes harmful after about 3.4 years" in wording.effect(comparison)
    band = comparison.difference().hazard_ratio
    assert band.at(3.2).centre < 1 < band.at(3.6).centre
    assert wording.waning(comparison).endswith("to fade, rather than turn into harm.")
    assert wording.chance_of_loss(comparison).startswith("Over all 45 years")
    ratio = charts.effect(comparison).marks[2]
    assert 0.5 < ratio.x[0] < 1 and ratio.y[0] < 0
