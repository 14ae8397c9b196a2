"""The Model page: a comparison's models, its gain under three analyses, and its scenarios."""

import re
import shutil

import numpy as np
import pytest

from elicitation_core import InputError, read_survival
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.catalogue import LIFETIMES, is_joint
from elicitation_core.survival.curve_table import CurveTable
from elicitation_core.survival.indirect import HazardRatio
from elicitation_core.survival.population import Summary
from shelf_workshop.demo import colon
from shelf_workshop.workshop.commands import (
    comparators,
    data,
    discussion,
    later_cuts,
    privacy,
    relating,
    setup,
)
from shelf_workshop.workshop.commands.modelling import choose_models, remove_curves, upload_curves
from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.privacy.redaction import redacted
from shelf_workshop.workshop.questions.comparisons import TrialArm
from shelf_workshop.workshop.questions.datasets import TrialPart
from shelf_workshop.workshop.service.live import Workshop
from tests.appraisal import LIFE_TABLE, Appraisal
from tests.figures import ROOT
from tests.meeting import AGREEING, NAMES, VETERAN, Meeting, as_text
from tests.workshop.test_gains import only
from tests.workshop.test_rival_views import keep_two_views

OS, RFS = "overall", "recurrence_free"
MONTHS = np.arange(0, 361)
ELSEWHERE = np.exp(-((MONTHS / 12 / 6.2) ** 1.25))
OLDER = Summary(mean_age=62, age_sd=10, male_share=0.5)
NAME = "Piecewise *model* =1+1"
RECORDED = "This choice is in the record"
ACCEPT_ALL = "Accept the proposals for every"
CHANGE = "Exclude a model, or carry one forward"


@pytest.fixture
def meeting(store):
    meeting = Appraisal.prepared(store, subgroups=("",)).until("record")
    meeting.lead(data.set_life_table(LIFE_TABLE))
    return meeting


def opened(page, horizon="30", **query):
    return page("facilitator", section="model", **query).fill("Time horizon", horizon)


def choice_of(meeting, quantity, view=0):
    return meeting.state.elicitations[quantity].choices[view]


def gains_shown(tab):
    found = re.findall(r"Gain with [^:]*: (\S+) [^(]*\(90% interval (\S+) to (\S+)\)", tab.text)
    return [[float(figure.replace("−", "-")) for figure in each] for each in found]


def stored_gain(meeting, kind="calibrated"):
    gain = meeting.session().results.comparisons[0].analyses[kind].gain.plain
    return pytest.approx([gain.centre, gain.lower, gain.upper], abs=0.005)


def test_the_gain_follows_each_decision_and_is_the_one_that_is_recorded(meeting, page):
    tab = opened(page).fill("Standardised mortality ratio", "1.5")
    (proposed,) = gains_shown(tab)
    assert proposed[0] > 1 and f"Gain with {colon.TREATED} versus {colon.CONTROL}" in tab.text
    assert "assumed to be independent" in tab.text and "is proposed. Of the models" in tab.text

    tab.fill(CHANGE, "joint_exp").fill("Decision on Joint exponential", 0)
    tab.fill("Base-case model", "joint_exp").fill("Base-case analysis", "fitted")
    (changed,) = gains_shown(tab)
    assert changed != proposed and "Model: Joint exponential. Fitted analysis" in tab.text
    assert "why Joint exponential is kept" in tab.press("Record this choice").text
    # After a reload, and with another model open, the one that needs a reason is still there.
    tab = page("facilitator", section="model").fill(CHANGE, "gamma")
    tab.fill("Why Joint exponential is carried forward", "Asked for by NICE.")
    assert RECORDED in tab.press("Record this choice").text

    assert gains_shown(tab) == [changed] and changed == stored_gain(meeting, "fitted")
    assert meeting.session().results.base_case == "fitted"
    for arm in (colon.CONTROL, colon.TREATED):
        choice = choice_of(meeting, meeting.cell(OS, arm))
        assert (choice.base_case, choice.appraisal.smr) == ("joint_exp", 1.5)
        assert choice.overruled["joint_exp"].reason == "Asked for by NICE."
        tried = [*choice.appraisal.candidates, *choice.appraisal.failures]
        assert {name for name in tried if not is_joint(name)} == set(LIFETIMES)
    assert RECORDED in page("recorder", section="model").text
    assert RECORDED not in tab.fill("Base-case analysis", "bayesian").text
    assert "counts the trial twice" in tab.text


def test_one_press_records_every_comparison_and_they_keep_one_horizon(meeting, page):
    tab = opened(page).press(ACCEPT_ALL)
    assert "2 of 2 comparisons recorded" in tab.text and gains_shown(tab)[0] == stored_gain(meeting)
    for query, expected in (
        (
            {"results": "analyses"},
            ("Calibrated (base case)", "Recommendation 21", "Relative width"),
        ),
        ({"results": "scenarios"}, ("Linear pool without Expert C", "as in the base case")),
        (
            {"step": "hazard", "models": "cure"},
            ("The experts were uncertain whether", "Cure (Weibull)"),
        ),
        ({"step": "survival", "models": "joint"}, ("Joint Weibull",)),
        ({"step": "diagnostics"}, ("smoothed with a", "Parallel lines", "Cox hazard ratio is")),
    ):
        shown = page("recorder", section="model", **query).unfold("more").text
        assert all(words in shown for words in expected), query
    assert "fitted to the excess hazard" in tab.unfold("reasons").text
    tab.fill("Comparison", f"{meeting.cell(RFS)} 0")
    assert "correlation with overall survival was 0.8" in tab.text

    assert RECORDED in tab.fill("Time horizon", "25").press("Record this choice").text
    assert [curve.horizon for curve in meeting.session().results.curves] == [25] * 4


def test_different_families_need_a_reason_and_outlast_a_new_life_table(meeting, page):
    control, treated = meeting.cell(OS), meeting.cell(OS, colon.TREATED)
    tab = opened(page).fill("Base-case model", "separately")
    tab.fill("Base-case model of arm 1", "lnorm").fill(CHANGE, "gengamma")
    tab.fill("Decision on Generalised gamma in arm 1", 3)
    tab.fill("Why Generalised gamma is excluded in arm 1", "Too low late on.")
    assert "why the two arms have different families" in tab.press("Record this choice").text
    tab.fill("Comparison", f"{meeting.cell(RFS)} 0")
    assert "will be capped at overall survival" in tab.text
    assert "needs a reason. Open that comparison" in tab.press(ACCEPT_ALL).text
    tab.fill("Comparison", f"{control} 0").fill("Why the arms have", "Only one arm has a plateau.")
    assert RECORDED in tab.press("Record this choice").text
    assert choice_of(meeting, control).base_case == "lnorm" != choice_of(meeting, treated).base_case
    assert choice_of(meeting, treated).why_different == "Only one arm has a plateau."

    meeting.lead(data.give_cohort(meeting.trial, OLDER))
    assert "your own decisions and reasons kept" in tab.run().text
    assert tab.widget("Why Generalised gamma is excluded").value == "Too low late on."
    assert tab.widget("Base-case model of arm 1").value == "lnorm"


def test_uploaded_curves_go_through_the_three_steps_and_into_the_record(meeting, page):
    rows = "".join(f"{month},{alive:.6f}\n" for month, alive in zip(MONTHS, ELSEWHERE, strict=True))
    quantity, tab = meeting.cell(OS), opened(page)
    fold = f"own-{quantity}-0-{meeting.cell(OS, colon.TREATED)}-0"
    tab.unfold(fold).test.file_uploader[0].set_value(
        ("own.csv", f"time,survival\n{rows}".encode(), "text/csv")
    )
    answers = {
        "Which arm": quantity,
        "A name for": NAME,
        "The file's unit": "days",
        "Do they": False,
    }
    for label, value in answers.items():
        tab.unfold(fold).widget(label).set_value(value)
    tab.unfold(fold).widget("Add these curves").click()
    assert "Check their unit of time" in tab.unfold(fold).text
    tab.widget("The file's unit").set_value("months")
    tab.unfold(fold).widget("Add these curves").click()
    assert f"{NAME} ({colon.CONTROL}). No draws, to 30 years." in tab.unfold(fold).text
    assert (
        "before the time horizon, so these curves are left out"
        in tab.fill("Time horizon", "35").text
    )
    (name,) = meeting.state.own_curves
    if tab.fill("Time horizon", "30").fill(CHANGE, name).widget("Decision on your curves").value:
        tab.fill("Decision on your curves", 0).fill("Why your curves", "It is the company's.")
    tab.fill("Base-case model", "separately").fill("Base-case model of arm 1", name)
    tab.fill("Why the arms have", "It was fitted to a registry.").press("Record this choice")
    assert f"{NAME} for {colon.CONTROL}" in tab.text and "Bayesian: no result" in tab.text

    choice = choice_of(meeting, quantity)
    at_target = choice.appraisal.candidates[name].at_target.centre
    assert choice.base_case == name and at_target == pytest.approx(ELSEWHERE[84], abs=1e-4)
    assert choice.draws[name].percentiles[4] == pytest.approx(choice.appraisal.rio.centre, abs=1e-3)
    assert NAME in as_text(meeting.session())
    assert Workshop(meeting.workshop._folder.path).session(HOST) == meeting.session()
    with pytest.raises(InputError, match="Exclude them first"):
        meeting.lead(remove_curves(name))
    table = CurveTable.of(MONTHS, ELSEWHERE)
    with pytest.raises(InputError, match="already called"):
        meeting.lead(
            upload_curves(quantity, NAME, table, time_unit="months", has_other_causes=True)
        )


def test_waning_and_an_indirect_comparator_need_only_one_press_to_update(meeting, page):
    treated = meeting.cell(OS, colon.TREATED)
    meeting.lead(discussion.judge_arm(treated, "waning", "wanes"))
    tab = opened(page, results="scenarios")
    before = re.findall(r"without Expert \w.{20}", tab.text)
    assert re.findall(r"without Expert \w.{20}", tab.press("Record this choice").text) == before
    tab.fill("Starts to wane", "6").fill("Fully waned by", "2")
    assert "must start before it ends" in tab.press("Record these times").text
    tab.fill("Starts to wane", "2").fill("Fully waned by", "4").press("Record these times")
    # The data run to three years, and already hold any waning before that.
    assert "Effect wanes from 3 to 4 years" in tab.text
    assert "to wane fully by 4 years, but the curves imply that it persists" in tab.text

    dataset = meeting.state.elicitations[treated].quantity.survival.dataset
    control = TrialArm(trial=meeting.trial, arm=colon.CONTROL)
    ratios = {dataset: HazardRatio.reported(0.9, 0.75, 1.08)}
    meeting.lead(comparators.set_indirect_comparator("capecitabine", control, ratios))
    assert "results are out of date" in tab.run().text and meeting.session().results is None
    assert "out of date" not in tab.press("Update the results").text
    direct, indirect = gains_shown(tab)
    assert direct == stored_gain(meeting) and 0 < indirect[0] < direct[0]
    tab = page("recorder", section="model").fill("Results for", 1)
    assert f"The hazard ratio of capecitabine to {colon.CONTROL}" in tab.text

    meeting.lead(privacy.mark_confidential(meeting.cell(OS), True))
    public = redacted(meeting.session())
    assert not any(choice.against for f in public.quantities for choice in f.choices.values())
    meeting.lead(discussion.judge_arm(treated, "waning", "sustained"))
    assert "Effect wanes" not in page("recorder", section="model", results="scenarios").text


def test_a_later_cut_starts_from_the_records_settings_and_leaves_the_record_alone(meeting, page):
    opened(page).fill("Standardised mortality ratio", "1.5").press("Record this choice")
    meeting.lead(later_cuts.add_cut(meeting.trial, "Interim", "years", *colon.trial(5)))
    (cut,), recorded = meeting.state.later_cuts, meeting.session().results
    tab = page("facilitator", section="model").fill("Data", cut)
    assert tab.widget("Standardised mortality ratio").value == "1.5"
    assert "is in the addendum" in tab.press("Record this choice").text
    assert "will replace the choice that the addendum has" in tab.fill("The curves", True).text
    assert "Fitted analysis, undiscounted" in tab.text and "Calibrated:" not in tab.text
    assert "is in the addendum" in tab.press("Record this choice").text
    assert meeting.session().results == recorded


class TestOtherDesigns:
    @pytest.fixture
    def meeting(self, store):
        return Meeting.prepared(store)

    def name_comparator(self, meeting):
        control = TrialArm(trial=meeting.trial, arm="standard")
        meeting.lead(comparators.name_comparator(meeting.trial, control))

    def test_each_arm_stands_alone_until_the_comparator_is_named(self, meeting, page):
        meeting.until("record")
        tab = opened(page, "1825", results="scenarios")
        assert "Mean survival with standard:" in tab.text and "Calibrated, discounted" in tab.text
        assert "2 of 2 arms recorded" in tab.press(ACCEPT_ALL).text and not gains_shown(tab)
        for results in ("curves", "analyses"):
            shown = page("recorder", section="model", results=results).text
            assert "Gain with" not in shown and "Implied hazard ratio" not in shown
        tab.fill("Which arm is the comparator?", f"{meeting.trial}:test")
        assert "Gain with standard versus test" in tab.text
        # By itself each arm had another family, so an update alone would not do.
        assert "Record the choice again for “Survival: standard versus test”" in tab.text
        assert RECORDED in tab.press("Record this choice").text
        assert gains_shown(tab)[0] == stored_gain(meeting)

    def test_each_rival_view_has_its_gain(self, meeting, page):
        self.name_comparator(meeting)
        keep_two_views(meeting, meeting.test, (0.10, 0.16))
        meeting.until("record")
        tab = opened(page, "1825").press("Record this choice")
        low, high = gains_shown(tab)
        assert "test (Low) versus standard" in tab.text and RECORDED in tab.text
        assert low[0] < high[0]

    def test_a_series_of_times_is_one_curve(self, meeting, page):
        self.name_comparator(meeting)
        meeting.lead(relating.add_later_times(meeting.standard, [400]))
        later = meeting.relation("series").inputs[1]
        meeting.until(meeting.state.first_round.id)
        for expert in meeting.experts:
            meeting.submit(expert, later, (20, 35, 40, 45, 60))
        meeting.until("record")
        tab = opened(page, "1825").press("Record this choice")
        assert len(tab.widget("Comparison").options) == 1
        assert gains_shown(tab)[0] == stored_gain(meeting)
        assert len(page("recorder", section="model", part="bayes").widget("Quantity").options) == 3

    def test_a_conflict_with_the_trial_leaves_the_fitted_analysis(self, meeting, page):
        self.name_comparator(meeting)
        meeting.until("rio", meeting.test).propose(meeting.test, at=(0.4, 0.5, 0.6))
        meeting.accept(meeting.test)
        meeting.until("record")
        tab = opened(page, "1825")
        assert "No model can be calibrated for test" in tab.text
        assert "the calibrated analysis gives no result" in tab.text and "Fitted: " in tab.text
        tab.fill("Base-case analysis", "fitted").press("Record this choice")
        assert gains_shown(tab)[0] == stored_gain(meeting, "fitted")

    def test_it_can_be_recorded_that_no_model_remains(self, meeting, page):
        self.name_comparator(meeting)
        meeting.until("rio", meeting.test).propose(meeting.test, at=(0.9, 0.93, 0.96))
        meeting.accept(meeting.test)
        meeting.until("record")
        tab = opened(page, "1825")
        assert "No model is carried forward for test" in tab.text and "Gain with" not in tab.text
        assert RECORDED in tab.press("Record this choice").text
        assert not choice_of(meeting, meeting.test).draws
        tab.fill(CHANGE, "lnorm").fill("Decision on Log-normal in arm 2", 0)
        assert "Gain with test versus standard" in tab.text

    def test_an_external_control_in_another_unit_shares_one_horizon(self, store, meeting, page):
        meeting.workshop = store.create("External control", fictional=True)
        for name, arm in read_survival(VETERAN).items():
            meeting.lead(data.add_trial(f"Study of {name}", "days", TrialPart({name: arm})))
        control, treated = meeting.state.datasets.values()
        named = TrialArm(trial=control.trial_id, arm="standard")
        meeting.lead(comparators.name_comparator(treated.trial_id, named))
        in_weeks = {"dataset": treated.digest, "time_unit": "weeks", "target": 36, "cut": 21}
        asked = {100: meeting.survival("standard"), 14: meeting.survival("test", **in_weeks)}
        for start, survival in asked.items():
            meeting.lead(setup.define_quantity(survival))
            meeting.lead(setup.choose_scenario(meeting.state.order[-1], start))
        for name in NAMES:
            meeting.invite(name)
        meeting.until("record")
        tab = page("facilitator", section="model").fill("Time horizon (years)", "4")
        assert RECORDED in tab.press("Record this choice").text
        assert gains_shown(tab)[0] == stored_gain(meeting)
        horizons = [choice_of(meeting, q).appraisal.horizon for q in meeting.state.order]
        assert horizons == pytest.approx([1461, 1461 / 7])
        assert RECORDED in page("recorder", section="model").text

    def test_three_arms_share_one_family_and_one_comparator(self, store, meeting, page):
        arms = read_survival(VETERAN)
        arms["third"] = Arm(1.2 * arms["test"].time, arms["test"].event)
        meeting.workshop = store.create("Three arms", fictional=True)
        meeting.lead(data.add_trial("Three arms", "days", TrialPart(arms)))
        self.name_comparator(meeting)
        for arm in arms:
            meeting.lead(setup.define_quantity(meeting.survival(arm)))
            meeting.lead(setup.choose_scenario(meeting.state.order[-1], 100))
        experts = [meeting.invite(name) for name in ("Ann Abara", "Bo Berg", "Cy Cole")]
        meeting.until(meeting.state.first_round.id)
        for expert, values in zip(experts, AGREEING, strict=False):
            meeting.submit(expert, meeting.state.order[2], values)
        meeting.until("record")
        tab = opened(page, "1825").press("Record this choice")
        assert tab.widget("Comparison").options == ["Survival: test and third versus standard"]
        assert len(gains_shown(tab)) == 2
        assert len({curve.model for curve in meeting.session().results.curves}) == 1


@pytest.mark.parametrize("stored", [1, 2])
def test_an_older_choice_keeps_its_figures_until_it_is_recorded_again(
    stored, store, meeting, page, tmp_path
):
    shutil.unpack_archive(ROOT / f"tests/formats/format-{stored}.zip", tmp_path / "old")
    backups = (path.read_bytes() for path in sorted((tmp_path / "old").glob("*.backup.json")))
    restored = (store.restore(backup) for backup in backups if b"models_chosen" in backup)
    meeting.workshop = next(w for w in restored if any(e.choices for e in w.state.targets))
    before = meeting.session()
    findings = next(each for each in before.quantities if each.choices)
    quantity, old = findings.quantity.id, findings.choices[0]
    tab = page("facilitator", section="model").fill("Arm", f"{quantity} 0")
    assert "recorded with an earlier release" in tab.text and "The recorded means for" in tab.text
    assert not gains_shown(tab) and meeting.session() == before
    assert RECORDED in tab.press("Record this choice").text
    new = choice_of(meeting, quantity)
    assert new.in_results and new.appraisal.horizon == old.appraisal.horizon
    assert not any("repeat" in each.reason for each in new.excluded.values())


def test_a_peak_in_the_hazard_that_calibration_adds_to_a_cure_model_is_shown(meeting, page):
    peak = "This peak comes from the calibration"
    assert peak not in opened(page, "20").text
    meeting.lead(choose_models(only(meeting, OS, {"cure_weibull"})))
    assert peak in page("facilitator", section="model").text
