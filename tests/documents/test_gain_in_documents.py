"""The gain in the report, the record, the addendum, the slides and results.xlsx."""

import re
import shutil

import pytest

from elicitation_core.survival.appraisal import Exclusion
from elicitation_core.survival.catalogue import is_joint
from elicitation_core.survival.indirect import HazardRatio
from shelf_workshop.demo import colon
from shelf_workshop.documents import marking
from shelf_workshop.documents.results_workbook import results
from shelf_workshop.documents.sections.addendum import addendum
from shelf_workshop.documents.sections.record import record
from shelf_workshop.documents.sections.report import report
from shelf_workshop.documents.sections.slides import slides
from shelf_workshop.presentation import marks
from shelf_workshop.workshop.commands import agreeing, comparators, later_cuts, privacy, reporting
from shelf_workshop.workshop.commands.modelling import choose_models
from shelf_workshop.workshop.meeting.later_cuts import OnCut
from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.questions.comparisons import TrialArm
from shelf_workshop.workshop.service.store import read_session
from tests.documents.test_submission import sheets
from tests.formats.freeze import FOLDER
from tests.meeting import as_text, text_of


def written(spread):
    return "{:.2f} ({:.2f} to {:.2f})".format(*(value for _, value in spread)).replace("-", "−")


def table(document, caption):
    return next(e.content for e in document.exhibits if e.caption.startswith(caption))


def name_comparator(meeting, arm):
    control = arm and TrialArm(trial=meeting.trial, arm=arm)
    meeting.lead(comparators.name_comparator(meeting.trial, control))


def add_rival(meeting):
    ratios = dict.fromkeys(meeting.state.datasets, HazardRatio(estimate=0.8, lower=0.64, upper=1))
    reference = TrialArm(trial=meeting.trial, arm="test")
    meeting.lead(comparators.set_indirect_comparator("Rival", reference, ratios, "A network."))


@pytest.fixture
def done(meeting):
    """The veterans' workshop, with the second arm in the file as the comparator."""
    name_comparator(meeting, "test")
    meeting.until("record").choose_all_models()
    return meeting


@pytest.mark.parametrize("describe", [report, record, slides])
def test_every_document_gives_each_gain_and_the_correlations_assumed(concluded, describe):
    session = concluded[0]
    rows = table(describe(session), "The gain in mean survival with levamisole").rows
    for row, result in zip(rows, session.results.comparisons, strict=True):
        calibrated, fitted = (result.analyses[kind].gain for kind in ("calibrated", "fitted"))
        assert row[1:] == list(
            map(written, (calibrated.plain, fitted.plain, calibrated.discounted))
        )
    said = as_text(session, describe)
    assert "about each was assumed to be independent" in said
    assert "(estimated from the trial)." in said or describe is slides
    assert "Effect wanes from 5 to 10 years | " in said and "Linear pool of all the" in said


def test_the_gain_is_the_intervention_less_the_named_comparator(done):
    session = done.session()
    means = {c.quantity: c.analyses["calibrated"].life_years.plain for c in session.results.curves}
    gain = f"{means[done.standard].centre - means[done.test].centre:z.2f}".replace("-", "−")
    said = as_text(session, report)
    assert f"gain with standard compared with test was {gain} life-years (90% interval" in said
    assert "Survival: standard versus test | " in said


def test_the_report_has_each_models_decision_and_gain(concluded):
    session, document = concluded[0], report(concluded[0])
    first = session.results.comparisons[0]
    control, treated = (findings.choices[0] for findings in session.quantities[:2])
    decisions = {row[0]: row[1] for row in table(document, "Models carried forward and").rows}
    gains = {row[0]: row[1] for row in table(document, "The gain in years with each").rows}
    assert len(decisions) == 39
    for name, exclusion in control.excluded.items():
        ground = [r"poor fit \(|unreliable cure", "hazard", "survival"][exclusion.step - 1]
        own = re.split(r" / (?=[A-Z])", decisions[control.appraisal.label(name)])[-1]
        assert re.search(f"{ground}|other arm" if is_joint(name) else ground, own.lower())
    for name in {*control.draws, *treated.draws}:
        used = tuple(name if name in arm.draws else arm.base_case for arm in (control, treated))
        scenario = next(each for each in first.scenarios if each.models == used)
        mark = "†" if name not in control.draws else "‡" if name not in treated.draws else ""
        mark += "*" if name == control.base_case else ""
        expected = f"{scenario.gain.deterministic[0]:.2f} / {scenario.fitted[0]:.2f}{mark}"
        assert gains[control.appraisal.label(name)] == expected


def test_the_report_checks_the_bayesian_analysis_and_each_experts_influence(concluded):
    session, document = concluded[0], report(concluded[0])
    posterior = session.results.curves[0].analyses["bayesian"].at_target
    choice = session.quantities[0].choices[0]
    fitted = choice.appraisal.candidates[choice.base_case].at_target
    row = table(document, "Survival at the elicitation time").rows[0]
    assert row[1].startswith(f"{fitted.centre:.1%} [")
    assert row[3].startswith(f"{posterior.centre:.1%}")
    without = [s for s in session.results.comparisons[0].scenarios if s.kind == "without"]
    lowest = min(without, key=lambda scenario: scenario.gain.plain.centre)
    cell = table(document, "The undiscounted gain in years when one").rows[0][2]
    assert cell == f"{lowest.gain.plain.centre:.2f} (without Expert {lowest.expert})"
    times = [row[0] for row in table(document, "Survival at landmark times").rows[:6]]
    assert times == ["1 year", "2 years", "5 years", "7 years", "10 years", "20 years"]


def test_the_limitations_say_what_the_analysis_left_out(done, concluded):
    said = as_text(done.session(), report)
    assert "did not use the longer follow-up that was withheld from the experts, or examine" in said
    assert "The analysis did not" not in as_text(concluded[0], report)


def test_the_report_says_if_a_disagreement_has_no_account(meeting):
    lacking = "No account was recorded of how the group dealt with the disagreement."
    assert lacking in as_text(meeting.until("record").session(), report)
    meeting.lead(agreeing.explain(meeting.standard, 1, "The registry settled it."))
    assert lacking not in as_text(meeting.session(), report)


def test_the_summary_says_if_a_curve_has_no_model(meeting):
    meeting.until("record").choose_models(meeting.standard)
    candidates = meeting.state.elicitations[meeting.standard].choices[0].appraisal.candidates
    excluded = dict.fromkeys(candidates, Exclusion(step=1, reason="Poor."))
    meeting.choose_models(meeting.standard, excluded=excluded)
    summary = as_text(meeting.session(), report).partition("\nMethods\n")[0]
    assert "No suitable model was found for " in summary


def test_the_report_describes_the_hazard_ratio_and_says_if_there_was_no_view_of_waning(done):
    (result,) = done.session().results.comparisons
    ratio = result.analyses["calibrated"].hazard_ratio.at(250 / 365.25).centre
    said = as_text(done.session(), report)
    assert f"{ratio:.2f} at 0.68 years. No view was recorded on whether the" in said
    assert "it is reported in a separate addendum" in said


def test_the_results_workbook_has_every_gain_at_full_precision(concluded):
    found = sheets(results(concluded[0]))
    first = concluded[0].results.comparisons[0]
    header, *rows = found["Gains"]
    assert len(rows) == sum(3 + len(each.scenarios) for each in concluded[0].results.comparisons)
    base = dict(zip(header, rows[1], strict=True))
    assert (base["Scenario"], base["Comparator"]) == ("Calibrated (base case)", colon.CONTROL)
    assert base["Mean"] == pytest.approx(first.analyses["calibrated"].gain.plain.centre, rel=1e-12)
    assert "independent" in base["Note"] and len(found["Life-years"]) == 1 + 8 * 3


def test_results_that_are_out_of_date_are_never_printed(done):
    before = done.session()
    mean = written(before.results.curves[0].analyses["calibrated"].life_years.plain)
    assert mean in as_text(before) and before.check("R21").status == "met"
    add_rival(done)
    session = done.session()
    for describe in (report, record, slides):
        said = as_text(session, describe)
        assert "Life-years and gains are not reported" in said
        assert mean not in said and "Calibrated (base case)" not in said
    found = sheets(results(session))
    assert "Gains" not in found and not any(any(row[17:]) for row in found["Models"][1:])
    assert {session.check(item).status for item in ("R19", "R20", "R21")} == {"open"}


def test_without_a_comparator_there_are_means_and_no_difference(meeting):
    meeting.until("record").choose_all_models()
    for describe in (report, record, slides):
        said = as_text(meeting.session(), describe)
        assert "No comparator has been named" in said and "Mean survival, in years." in said
        assert "versus" not in said and "Hazard ratio" not in said


def test_different_families_are_reported_with_their_reason(done):
    decisions = []
    for decision, model in zip(done.proposals(done.test), ("weibull", "lnorm"), strict=True):
        kept = {"weibull", "lnorm"}
        excluded = {name: why for name, why in decision.excluded.items() if name not in kept}
        excluded["gamma"] = Exclusion(step=2, reason="It is implausible.")
        own = {"why_kept": dict.fromkeys(kept, "Usual."), "why_different": "The drugs differ."}
        decisions.append(decision._replace(excluded=excluded, base_case=model, **own))
    done.lead(choose_models(decisions, "bayesian"))
    said = as_text(done.session(), report)
    assert (
        "Weibull for test; Log-normal for standard | The arms have different families of model. "
        "The drugs differ." in said
    )
    assert "The study team excluded Gamma: It is implausible." in said
    assert "Endpoint | Bayesian (base case) | Calibrated | Fitted |" in said
    assert done.session().check("R21").status == "open"


def test_the_facilitators_own_answer_on_other_uses_still_counts(meeting):
    meeting.until("record").lead(reporting.answer_checklist_item("R20", "not_met", "A median."))
    meeting.choose_all_models()
    assert [meeting.session().check(item).status for item in ("R20", "R21")] == ["not_met", "met"]


def test_an_indirect_comparator_has_its_own_gain(done):
    add_rival(done)
    done.lead(choose_models([]))
    session = done.session()
    gain = session.results.comparisons[-1].analyses["calibrated"].gain.plain
    for describe in (report, record):
        said = as_text(session, describe)
        assert f"Survival: standard versus Rival | {written(gain)}" in said
        assert "The hazard ratio of Rival to test was sampled independently" in said
    assert "Rival" in {row[1] for row in sheets(results(session))["Life-years"]}


def test_with_only_the_trials_figures_confidential_only_the_calibrated_gain_is_public(done):
    done.lead(privacy.mark_confidential(next(iter(done.state.datasets)), True))
    session = done.session().model_copy(update={"figures_only": True})
    document = marking.of_session(report, session, redact=True)
    _, calibrated, fitted, _ = map(marks.plain, table(document, "The gain in mean").rows[0])
    gains = {kind: found.gain for kind, found in session.results.comparisons[0].analyses.items()}
    assert (calibrated, fitted) == (written(gains["calibrated"].plain), marks.BAR)
    for kind in ("fitted", "bayesian"):
        assert written(gains[kind].plain) not in text_of(document)


def test_choices_of_format_2_keep_their_figures_and_give_no_gain(tmp_path):
    shutil.unpack_archive(FOLDER / "format-2.zip", tmp_path)
    sessions = map(read_session, tmp_path.glob("*.session.json"))
    session = next(each for each in sessions if any(f.choices for f in each.quantities))
    for describe in (report, record):
        said = as_text(session, describe)
        for findings in session.quantities:
            for drawn in findings.choices[0].draws.values():
                assert f"{drawn.mean.centre:.1f} ({drawn.mean.lower:.1f} to " in said
        assert "chosen with an earlier release" in said and "almost the same mean" in said
        assert "Bayesian analysis" not in said and "versus" not in said


def test_the_addendum_sets_the_new_gain_beside_the_records(appraisal):
    appraisal.lead(later_cuts.add_cut(appraisal.trial, "Final", "years", *colon.trial(None)))
    (cut,) = appraisal.state.later_cuts
    appraisal.choose_models(appraisal.cell("overall"), 40, OnCut(cut, True))
    session = appraisal.workshop.addendum(HOST, cut)
    before = session.results.comparisons[0].analyses["calibrated"].gain.plain
    after = session.addendum.results.comparisons[0].analyses["fitted"].gain.plain
    ((_, old, new),) = table(addendum(session), "The base-case gain in years").rows
    assert old == f"{written(before)}, in the calibrated analysis to 40 years"
    assert new == f"{written(after)}, in the fitted analysis to 40 years"
    assert "parameters were sampled" in as_text(session, addendum)
