"""The gain of an intervention over its comparator, as a workshop records it."""

import io

import numpy as np
import pytest
from python_calamine import CalamineWorkbook

from elicitation_core import InputError
from elicitation_core.survival.appraisal import Exclusion
from elicitation_core.survival.indirect import HazardRatio
from elicitation_core.survival.means import TimeGrid
from shelf_workshop.demo import colon
from shelf_workshop.documents.exports import download
from shelf_workshop.workshop.commands import comparators, data, discussion, privacy
from shelf_workshop.workshop.commands.modelling import choose_models
from shelf_workshop.workshop.privacy.redaction import redacted
from shelf_workshop.workshop.queries import trial_evidence
from shelf_workshop.workshop.queries.curve_rows import CurveRows
from shelf_workshop.workshop.queries.modelling import Analyses, Settings
from shelf_workshop.workshop.queries.survival_rows import SurvivalRows
from shelf_workshop.workshop.questions.comparisons import TrialArm
from shelf_workshop.workshop.state import roster
from tests.appraisal import LIFE_TABLE, Appraisal

OS, RFS, HORIZON, RATE = "overall", "recurrence_free", 20, np.log(1.035)


@pytest.fixture
def done(store):
    meeting = Appraisal.prepared(store, subgroups=("",))
    meeting.lead(data.waive_life_table("The horizon is short."))
    return meeting.until("record")


def session(meeting):
    return meeting.workshop.session(meeting.state.seat("recorder"))


def only(meeting, kind, names, **own):
    """Return decisions that carry just these models forward in both arms."""
    decisions = []
    for each in meeting.proposals(meeting.cell(kind), HORIZON):
        analysis, _ = meeting.workshop.analysis(
            meeting.state.seat("recorder"), *each.key, each.settings
        )
        excluded = dict.fromkeys(analysis.models.keys() - names, Exclusion(step=1, reason="No."))
        kept = dict.fromkeys(names, "Simple.")
        decisions.append(each._replace(excluded=excluded, why_kept=kept, **own))
    return decisions


def rate(meeting, arm):
    survival = meeting.state.elicitations[meeting.cell(OS, arm)].quantity.survival
    patients = trial_evidence.arm(meeting.state, survival)
    return patients.events / patients.time.sum(), patients.events


def area(hazard):
    return -np.expm1(-HORIZON * hazard) / hazard


def trial(meeting):
    return meeting.state.quantities[0].survival.trial_id


def test_the_fitted_gain_of_exponential_models_is_the_closed_form(done):
    done.lead(choose_models(only(done, OS, {"exp", "joint_exp"}, base_case="exp"), "fitted"))
    (found,) = session(done).results.comparisons
    assert (found.comparator, found.intervention) == (done.cell(OS), done.cell(OS, colon.TREATED))
    (control, m), (treated, n) = rate(done, colon.CONTROL), rate(done, colon.TREATED)
    fitted = found.analyses["fitted"]
    expected = [area(treated + r) - area(control + r) for r in (0, RATE)]
    assert fitted.gain.deterministic == pytest.approx(expected, abs=1e-5)
    noise = np.random.default_rng(0).normal(size=(2, 200_000))
    gains = area(treated * np.exp(noise[0] / n**0.5)) - area(control * np.exp(noise[1] / m**0.5))
    interval = fitted.gain.plain.lower, fitted.gain.plain.upper
    assert interval == pytest.approx(np.quantile(gains, [0.05, 0.95]), abs=0.1)
    assert fitted.chance_of_loss == pytest.approx(np.mean(gains < 0), abs=0.01)
    assert np.allclose(fitted.hazard_ratio.centre, treated / control, rtol=1e-4)
    joint = next(s for s in found.scenarios if s.models == ("joint_exp", "joint_exp"))
    assert joint.fitted == pytest.approx(expected, abs=1e-4)


def test_the_gain_changes_sign_with_the_comparator_and_needs_one(done):
    done.lead(choose_models(only(done, OS, {"lnorm"})))
    before = session(done).results.comparisons[0].analyses["calibrated"].gain
    done.lead(
        comparators.name_comparator(trial(done), TrialArm(trial=trial(done), arm=colon.TREATED))
    )
    assert session(done).results is None
    done.lead(choose_models(only(done, OS, {"lnorm"})))
    after = session(done).results.comparisons[0].analyses["calibrated"].gain
    assert before.deterministic[0] == pytest.approx(-after.deterministic[0]) != 0
    done.lead(comparators.name_comparator(trial(done), None))
    done.lead(choose_models(only(done, OS, {"lnorm"})))
    assert not session(done).results.comparisons and session(done).results.curves


def test_the_three_analyses_and_the_experts_influence_are_reported(done):
    done.choose_all_models(HORIZON)
    found = session(done)
    for curve in found.results.curves:
        (findings,) = (f for f in found.quantities if f.quantity.id == curve.quantity)
        lower, upper = findings.proposal_in_use.distribution.ppf([0.05, 0.95])
        calibrated, bayesian = (curve.analyses[k].at_target for k in ("calibrated", "bayesian"))
        assert (calibrated.lower, calibrated.upper) == pytest.approx((lower, upper), abs=1e-3)
        assert bayesian.upper - bayesian.lower < upper - lower
    for comparison in found.results.comparisons:
        assert comparison.models[0] == comparison.models[1]
        arms = [found.results.curve(q) for q in (comparison.comparator, comparison.intervention)]
        for kind, difference in comparison.analyses.items():
            control, treated = (arm.analyses[kind].life_years.discounted.centre for arm in arms)
            assert difference.gain.discounted.centre == pytest.approx(treated - control)
        letters = [each.expert for each in comparison.scenarios if each.kind == "without"]
        assert letters == sorted(roster.record_letters(done.state).values())


def test_leaving_out_the_expert_who_expects_most_benefit_lowers_the_gain(store):
    done = Appraisal.prepared(store, subgroups=("",))
    done.lead(data.waive_life_table("The horizon is short."))
    done.until("individual").answer_everything()
    hopeful, treated = done.state.present[1], done.cell(OS, colon.TREATED)
    done.submit(hopeful, treated, [value + 6 for value in done.usual_values(treated, 1)])
    done.until("record").lead(choose_models(only(done, OS, {"lnorm"})))
    scenarios = session(done).results.comparisons[0].scenarios
    without = {each.expert: each.gain.plain.centre for each in scenarios if each.expert}
    lowest, *others = sorted(without, key=without.get)
    assert lowest == roster.record_letters(done.state)[hopeful]
    assert without[lowest] < without[others[0]] - 0.3
    (pool,) = (each.gain.plain.centre for each in scenarios if each.kind == "pool")
    assert np.mean(list(without.values())) == pytest.approx(pool, abs=0.02)


def test_a_concordance_narrows_the_gain_and_leaves_the_trial_and_the_endpoints_alone(done):
    done.lead(choose_models([*only(done, OS, {"lnorm"}), *only(done, RFS, {"lnorm"})]))

    def figures():
        among = done.workshop.curve_set(done.state.seat("recorder"))
        rows = CurveRows(among, 4000, 1)
        at = {c.quantity.id: rows.of(c, "lnorm").at([3, 7]) for c in among.curves}
        control, treated, relapse = done.cell(OS), done.cell(OS, colon.TREATED), done.cell(RFS)
        spread = (at[treated] - at[control]).std(axis=0)
        return *spread, np.corrcoef(at[control][:, 1], at[relapse][:, 1])[0, 1]

    in_trial, at_target, correlation = figures()
    overall = next(c for c in session(done).comparisons if c.comparator == done.cell(OS))
    done.state.comparing.concordances[overall.id] = 0.8
    assert session(done).results is None
    together = figures()
    assert together[0] == pytest.approx(in_trial, rel=1e-9)
    assert together[1] < 0.6 * at_target
    assert together[2] == pytest.approx(correlation, abs=0.03) and correlation > 0.6
    done.lead(choose_models([]))
    stated = {c.comparator: c.concordance for c in session(done).results.comparisons}
    assert stated[done.cell(OS)].achieved == pytest.approx(0.8, abs=0.02)
    assert stated[done.cell(RFS)].is_borrowed and not stated[done.cell(OS)].is_borrowed


def test_waning_never_lengthens_life_in_any_draw(done):
    treated = done.cell(OS, colon.TREATED)
    done.lead(discussion.judge_arm(treated, "waning", "wanes"))
    done.lead(discussion.time_waning(treated, (5, 5), colon.CONTROL))
    done.lead(choose_models(only(done, OS, {"exp"}), "fitted"))
    among = done.workshop.curve_set(done.state.seat("recorder"))
    rows, curve, grid = (
        SurvivalRows(CurveRows(among, 1000, 1)),
        among.find(treated, 0),
        TimeGrid.to(20),
    )
    own, waned = (
        rows.capped(curve, "exp", "calibrated", grid),
        rows.waned(curve, "calibrated", grid),
    )
    assert np.all(waned <= own + 1e-12) and np.any(waned < own - 0.01)
    control, effect = rate(done, colon.CONTROL)[0], rate(done, colon.TREATED)[0]
    expected = (
        -np.expm1(-5 * effect) / effect - np.exp(-5 * effect) * np.expm1(-15 * control) / control
    )
    (scenario,) = (s for s in session(done).results.comparisons[0].scenarios if s.kind == "waning")
    assert scenario.gain.deterministic[0] == pytest.approx(expected - area(control), abs=1e-4)


def test_an_indirect_comparator_has_the_reference_arms_hazard_times_its_ratio(done):
    dataset = done.state.elicitations[done.cell(OS)].quantity.survival.dataset
    ratios = {dataset: HazardRatio(estimate=1.25, lower=1, upper=1.5625)}
    reference = TrialArm(trial=trial(done), arm=colon.CONTROL)
    done.lead(comparators.set_indirect_comparator("Another drug", reference, ratios, ""))
    done.lead(choose_models(only(done, OS, {"exp"})))
    direct, indirect = session(done).results.comparisons
    assert indirect.indirect and not direct.indirect
    expected = area(rate(done, colon.TREATED)[0]) - area(1.25 * rate(done, colon.CONTROL)[0])
    assert indirect.analyses["fitted"].gain.deterministic[0] == pytest.approx(expected, abs=1e-4)
    drawn = ratios[dataset].draws(10_000, np.random.default_rng(1))
    assert np.quantile(drawn, [0.025, 0.975]) == pytest.approx([1, 1.5625], abs=0.002)


def test_two_families_need_a_reason_and_a_joint_model_needs_both_arms(done):
    control, treated = only(done, OS, {"exp", "lnorm", "joint_exp"})
    mixed = [control._replace(base_case="exp"), treated._replace(base_case="lnorm")]
    with pytest.raises(InputError, match="different families"):
        done.lead(choose_models(mixed))
    with pytest.raises(InputError, match="both arms of a comparison together"):
        done.lead(choose_models([control]))
    with pytest.raises(InputError, match="for both arms or for neither"):
        done.lead(choose_models([control._replace(base_case="joint_exp"), mixed[1]]))
    done.lead(
        choose_models([each._replace(why_different="The mechanisms differ.") for each in mixed])
    )
    assert session(done).results.comparisons[0].models == ("exp", "lnorm")


def test_a_confidential_arm_hides_every_figure_that_was_drawn_with_it(done):
    done.lead(choose_models(only(done, OS, {"joint_exp"})))
    done.lead(privacy.mark_confidential(done.cell(OS, colon.TREATED), True))
    public = redacted(session(done))
    assert public.results is None
    assert public.quantities and not any(findings.choices for findings in public.quantities)


def test_recording_another_endpoint_leaves_overall_survivals_gain_as_it_was(done):
    done.lead(choose_models(only(done, OS, {"lnorm"})))
    (before,) = session(done).results.comparisons
    done.lead(choose_models(only(done, RFS, {"lnorm"})))
    after = next(c for c in session(done).results.comparisons if c.comparator == done.cell(OS))
    for kind, difference in before.analyses.items():
        assert dict(after.analyses[kind].gain.plain) == pytest.approx(dict(difference.gain.plain))


def test_the_workbook_gives_the_reported_gain_beside_its_own(done):
    done.lead(choose_models(only(done, OS, {"lnorm"})))
    gain = session(done).results.comparisons[0].analyses["calibrated"].gain
    _, content = download("workbook.xlsx", done.workshop, done.state.seat("recorder"), {"n": "20"})
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    rows = book.get_sheet_by_name("Control")
    (row,) = (row for row in rows.to_python() if str(row[0]).startswith("Gain 1."))
    assert row[2] == pytest.approx(gain.deterministic[0], abs=1e-3)
    assert row[4:7] == pytest.approx([gain.plain.centre, gain.plain.lower, gain.plain.upper])


def test_a_new_horizon_reuses_the_fits_and_gives_what_a_fresh_analysis_does(done):
    done.lead(data.set_life_table(LIFE_TABLE))
    analyses = Analyses()

    def analysis(cache, *settings):
        return cache.get(done.state, done.cell(OS, colon.TREATED), 0, Settings(*settings))

    first = analysis(analyses, 30, 0.035)
    assert first.appraisal.horizon == 30
    again, fresh = (analysis(cache, 15, 0.015) for cache in (analyses, Analyses()))
    assert again.appraisal == fresh.appraisal
    assert all(again.models[name] is model for name, model in first.models.items())
    # A cure model is fitted beside the life table, so it changes with the mortality ratio.
    frailer, fresh = (analysis(cache, 15, 0.015, 2) for cache in (analyses, Analyses()))
    assert frailer.appraisal == fresh.appraisal
    assert frailer.models["cure_weibull"].aic != first.models["cure_weibull"].aic
