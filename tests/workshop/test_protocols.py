"""The four protocols that end by a rule, and seed questions in any workshop."""

import html
import io
import zipfile

import numpy as np
import pytest
from lifelines import KaplanMeierFitter

import elicitation_core as ec
from elicitation_core import InputError
from elicitation_core.files.excalibur import parse_study
from shelf_workshop.documents.exports import download
from shelf_workshop.workshop.commands import data, discussion, judging, privacy, results, setup
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.meeting.protocols import PROTOCOLS
from shelf_workshop.workshop.meeting.rules import AGGREGATIONS, Rule
from shelf_workshop.workshop.privacy.redaction import redacted
from shelf_workshop.workshop.questions.asking.four_step import FourStepMethod
from shelf_workshop.workshop.questions.scales import PROPORTION
from tests.figures import VETERAN
from tests.meeting import TRUTHS, Meeting, Practice, Seeded, as_html, four_steps, typed


def under(store, name, **options):
    meeting = Seeded.under(store, name, **options)
    if name == "Classical Model":
        meeting.lead(results.choose_rule(Rule(aggregation="global")))
    return meeting


def result(meeting):
    return meeting.session().quantities[0].result.proposal.distribution


def status(meeting, item):
    return next(check.status for check in meeting.session().assurance if check.item == item)


def outsiders(meeting):
    return [meeting.view(seat).model_dump_json() for seat in ("screen", *meeting.experts)]


def read(*values):
    return FourStepMethod().read(four_steps(*values), PROPORTION)


def test_field_case_4_a_best_estimate_outside_the_range_is_sent_back():
    reading = read(20, 60, 50, 80)
    assert reading.statement is None
    assert "below your highest plausible value of 50%" in reading.problems["best"]


def test_field_case_5_a_standardised_interval_is_capped_and_flagged():
    answer = read(60, 90, 98, 50).require()
    assert answer.interval() == (0.42, 0.9, 1, True)
    assert answer.cells(PROPORTION)[-1] == "42.0% to 100.0% (capped)"


@pytest.mark.parametrize("values", [(0, 0, 2, 80), (0, 0, 0, 100), (90, 100, 100, 50)])
def test_ties_at_a_bound_are_fitted_within_it(values):
    answer = read(*values).require()
    low, *middle, high = answer.fitted(PROPORTION).ppf([0.001, 0.1, 0.5, 0.9, 0.999])
    assert 0 <= low < high <= 1
    assert middle == pytest.approx(answer.interval()[:3], abs=1e-3)


@pytest.mark.parametrize("name", [name for name in PROTOCOLS if "survey" not in name])
def test_each_protocol_takes_survival_from_practice_to_a_model_and_the_record(store, name):
    meeting = Meeting.prepared(store, protocol=PROTOCOLS[name])
    if name == "Classical Model":
        meeting.lead(results.choose_rule(Rule(aggregation="linear")))
    meeting.lead(data.practise_on_gbsg2())
    practice = Practice(meeting.until("practice").workshop)
    practice.lead(setup.forgo_scenario(practice.standard, "Only practice."))
    practice.until("outcome", practice.standard)
    meeting.until("record").choose_models(meeting.standard)
    page = as_html(meeting.session())
    assert "3.9% to 23.3%" in page and "Mean survival, in years." in page
    assert ("rational impartial observer" in page) == (PROTOCOLS[name].aggregation == "rio")
    assert status(meeting, "R15") == status(meeting, "R18") == status(meeting, "R22") == "met"


@pytest.mark.parametrize("name", PROTOCOLS)
def test_nobody_outside_the_team_can_tell_the_true_values_before_their_reveal(store, name):
    meeting, before = under(store, name), None
    assert "Seed 1" not in "".join(outsiders(meeting))
    while meeting.state.step.kind != "answers":
        meeting.finish_step()
        meeting.next()
        before = "".join(outsiders(meeting)) + meeting.session().model_dump_json()
        assert "A registry" not in before
        assert not any(f":{truth}," in before for truth in TRUTHS)
    meeting.lead(results.reveal_seeds())
    assert all(f":{truth}," in view for view in outsiders(meeting) for truth in TRUTHS)


def test_idea_averages_the_second_rounds_standardised_intervals(store):
    meeting = under(store, "IDEA").until("round2")
    first, second, third = meeting.experts
    seen = meeting.view(second), meeting.view("screen").findings
    meeting.submit(first, meeting.quantity, four_steps(10, 20, 40, 50))
    meeting.send(third, judging.keep(meeting.quantity))
    assert (meeting.view(second), meeting.view("screen").findings) == seen
    meeting.until("record")
    stated = [(4, 20, 52), (15 - 9 * 8 / 7, 15, 15 + 16 * 8 / 7), (16 - 72 / 7, 16, 16 + 128 / 7)]
    assert 100 * result(meeting).ppf([0.1, 0.5, 0.9]) == pytest.approx(np.mean(stated, axis=0))


def test_the_written_discussion_is_by_letter_and_waits_for_ones_own_answers(store):
    meeting = under(store, "IDEA").until("feedback1")
    author, quantity = meeting.experts[0], meeting.quantity
    with pytest.raises(InputError, match="not open"):
        meeting.send(author, discussion.post(quantity, "Too early."))
    meeting.finish_step()
    meeting.send(author, discussion.post(quantity, "Dr Pine forgets the clinics."))
    (post,) = meeting.view(meeting.experts[1]).findings[quantity].posts
    assert (post.expert, post.text) == (
        meeting.view(author).me.letter,
        "[an expert] forgets the clinics.",
    )
    late = meeting.invite("Dr Elm (fictional)")
    assert "clinics" not in meeting.view(late).model_dump_json()
    assert author not in meeting.session().model_dump_json()


def test_delphi_takes_further_rounds_and_meets_tsd_26_only_by_interviews(store):
    survey = under(store, "Delphi, by survey").until("record")
    assert status(survey, "R13") == "not_met"

    meeting = under(store, "Delphi, by interviews").until("individual")
    meeting.answer_everything()
    assert status(meeting, "R13") == "not_met"
    for step in ("individual", "round2"):
        for expert in meeting.until(step).experts:
            meeting.lead(moves.log_interview(expert))
    meeting.until("feedback2").lead(moves.add_round())
    meeting.lead(moves.log_interview(meeting.experts[1]))
    meeting.lead(judging.keep(meeting.quantity, meeting.experts[2]))
    assert status(meeting, "R13") == "not_met"
    revised = typed((2, 11, 15, 20, 40))
    meeting.lead(
        judging.submit(
            meeting.quantity, revised, "Persuaded.", ["checked", "near_lower"], meeting.experts[0]
        )
    )
    findings = meeting.until("record").session().quantities[0]
    assert list(findings.rounds) == [1, 2, 3]
    assert status(meeting, "R13") == "met"
    assert not any(d.what == "entered_for_expert" for d in meeting.state.departures)
    assert result(meeting).cdf(0.15) == pytest.approx(
        np.mean([form.cdf(0.15) for form in findings.distributions.values()])
    )


def test_field_case_6_an_expert_who_declines_is_left_out_of_the_pool(store):
    meeting = under(store, "MRC").until("individual")
    meeting.send(meeting.experts[0], judging.decline(meeting.quantity, "Not my field."))
    assert len(result(meeting.until("record")).members) == 2
    assert "Not my field." in as_html(meeting.session())


def test_the_classical_result_is_the_decision_maker_of_the_exported_study(store):
    meeting = under(store, "Classical Model").until("record")
    content = download("study.zip", meeting.workshop, meeting.state.seat("recorder"), {})[1]
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        study = parse_study(archive.read("study.dtt"), archive.read("study.rls"))
    assert [item.realisation for item in study.items] == [None, *TRUTHS]
    maker = ec.classical_model(study, "global")
    assert result(meeting).ppf([0.05, 0.5, 0.95]) == pytest.approx(maker.quantiles[0])
    assert "Correlations of the medians" in as_html(meeting.session())
    assert status(meeting, "R16") == "met"


@pytest.mark.parametrize("aggregation", AGGREGATIONS)
def test_every_rule_gives_a_result_within_the_bounds(store, aggregation):
    meeting = Seeded.under(store, "Classical Model")
    weights = dict(zip(meeting.experts, (0, 1, 3), strict=True))
    meeting.lead(results.choose_rule(Rule(aggregation=aggregation, weights=weights)))
    low, high = result(meeting.until("record")).support
    assert 0 <= low < 0.14 < high <= 1
    assert AGGREGATIONS[aggregation] in html.unescape(as_html(meeting.session()))


def test_scores_wait_for_the_rule_and_a_later_change_is_in_the_record(store):
    meeting = Seeded.under(store, "Classical Model").until("aggregate")
    with pytest.raises(InputError, match="Record the aggregation rule"):
        meeting.workshop.panel(meeting.state.seat("facilitator"))
    meeting.lead(results.choose_rule(Rule(aggregation="item")))
    assert not meeting.state.departures[1:]
    meeting.lead(results.choose_rule(Rule(aggregation="equal")))
    assert meeting.state.departures[-1].what == "rule_after_scores"


def test_true_values_can_come_months_later_and_a_corrected_one_sets_results_aside(store):
    meeting = under(store, "Classical Model", truths=[None] * 3).until("aggregate")
    with pytest.raises(InputError, match="needs seed questions with true values"):
        meeting.lead(results.aggregate())
    meeting.lead(moves.skip("The registry reports in June."))
    seeds = meeting.until("record").state.order[1:]
    for seed, truth in zip(seeds, TRUTHS, strict=True):
        meeting.lead(results.answer_seed(seed, truth))
    meeting.lead(results.aggregate())
    on_the_day = result(under(store, "Classical Model").until("record"))
    assert result(meeting).probs == pytest.approx(on_the_day.probs)
    meeting.lead(results.answer_seed(seeds[0], 0.5))
    assert meeting.session().quantities[0].result is None


def test_an_answer_to_a_seed_after_its_reveal_is_never_scored(store):
    meeting = under(store, "IDEA").until("record")
    meeting.invite("Dr Elm (fictional)")
    meeting.answer_everything()
    meeting.lead(results.set_results_aside())
    questions = meeting.workshop.panel(meeting.state.seat("recorder")).questions
    assert [len(question.answers) for question in questions] == [4, 3, 3, 3]


def test_an_experts_scores_reach_that_expert_alone(store):
    meeting = under(store, "Classical Model").until("answers")
    first, second, _ = meeting.experts
    with pytest.raises(InputError, match="Reveal the true values"):
        meeting.lead(results.share_scores([first]))
    meeting.lead(results.reveal_seeds())
    meeting.lead(results.share_scores([first]))
    assert meeting.view(first).me.score.bin_counts == (0, 1, 1, 1)
    assert "bin_counts" not in meeting.view(second).model_dump_json()


def test_rio_is_compared_where_the_group_judged_the_seeds(store):
    for judged in (False, True):
        meeting = under(store, "SHELF", group_judges=judged).until("record")
        compared = as_html(meeting.session()).partition("aggregations compared")[2]
        assert ("<td>RIO</td>" in compared) == judged


def test_a_redacted_seed_takes_the_scores_with_it(store):
    meeting = under(store, "IDEA").until("record")
    meeting.lead(privacy.mark_confidential(meeting.state.order[1], True))
    page = as_html(redacted(meeting.session()))
    assert "No scores are given" in page and "12.34" not in page


def test_a_survival_seed_is_answered_by_the_data_that_were_cut_off(meeting):
    hidden = meeting.survival("standard", cut=60, target=120)
    with pytest.raises(InputError, match="would give away the answer to the seed"):
        meeting.lead(setup.define_quantity(hidden, seed=True))
    meeting.lead(setup.remove_quantity(meeting.standard))
    meeting.lead(setup.define_quantity(hidden, seed=True))
    arm = ec.read_survival(VETERAN)["standard"]
    found = meeting.view().console.for_team[meeting.state.order[-1]].realisation
    assert found.value == pytest.approx(KaplanMeierFitter().fit(arm.time, arm.event).predict(120))
    meeting.until("individual")
    dossier = download("dossier.html", meeting.workshop, meeting.state.seat(meeting.experts[1]), {})
    assert b"120 days" not in dossier[1]
