"""Sizing a trial, from its page to the record."""

import math

import numpy as np
import pytest
from scipy import stats

import elicitation_core as ec
from shelf_workshop import demo
from shelf_workshop.documents import marking
from shelf_workshop.documents.sections.record import record
from shelf_workshop.documents.sections.report import report
from shelf_workshop.presentation import sample_size
from shelf_workshop.workshop.commands import agreeing, privacy, relating, setup
from shelf_workshop.workshop.privacy.redaction import redacted
from tests.documents.test_marking import values_in
from tests.meeting import Meeting, as_text


def size_the_veterans(lead):
    lead.press("Size a trial").fill("A name for", "Phase III").fill("Design and test", "logrank")
    lead.fill("Survival at the end of follow-up with the treatment", "b + 10%")
    lead.fill("Survival at the end of follow-up with the control", "a").fill(
        "Prior probability of no effect", "20"
    )
    return lead.press("Save the trial")


def test_a_trial_is_sized_once_its_inputs_have_results_and_follows_them(meeting, page):
    lead = size_the_veterans(page("facilitator", section="size"))
    assert "no single agreed or pooled distribution for “Alive at 250 days (standard)”" in lead.text

    control, treated = (
        f.result.proposal.distribution for f in meeting.until("record").session().quantities
    )
    usual = math.ceil(ec.size_trial("logrank", treated.ppf(0.5) + 0.1, control.ppf(0.5)).at_medians)
    said = f"the trial needs {usual} patients in each arm"
    shown = page("recorder", section="size").text
    assert "is given by “Alive at 250 days (test)” + 10 percentage points." in shown
    assert said in shown and "Equal weights" in shown and "Expert D" in shown
    assert all(said in as_text(meeting.session(), describe) for describe in (report, record))

    meeting.go(f"rio:{meeting.test}")
    meeting.lead(agreeing.reconsider(meeting.test, reason="A second thought."))
    assert said not in as_text(meeting.session()) and "cannot be calculated" in as_text(
        meeting.session()
    )
    meeting.lead(setup.remove_quantity(meeting.test))
    lead = page("facilitator", section="size")
    assert "redefined or withdrawn" in lead.text
    lead.press("Remove this trial").press("Yes, remove it")
    assert "Sample size and assurance" not in as_text(meeting.session())


def test_a_refused_trial_keeps_what_was_typed(meeting, page):
    lead = page("facilitator", section="size").press("Size a trial").fill("A name for", "Phase III")
    lead.fill("The proportion with the treatment", "a + z").fill(
        "The proportion with the control", "0.2"
    )
    assert "“z” is not one of the symbols" in lead.press("Save the trial").text
    assert lead.widget("A name for").value == "Phase III" and not meeting.state.sizings


def test_an_impossible_trial_is_refused_once_there_are_results(meeting, page):
    meeting.until("record")
    lead = page("facilitator", section="size").press("Size a trial").fill("A name for", "Phase III")
    lead.fill("The proportion with the treatment", "a + 0.8").fill(
        "The proportion with the control", "a"
    )
    assert "treatment is outside 0% to 100% in" in lead.press("Save the trial").text
    lead.fill("The proportion with the treatment", "a + 0.1").fill("Planned number", "1,000")
    assert "With the planned 1,000 patients in each arm, the" in lead.press("Save the trial").text


def test_rates_and_inputs_can_be_percentages_or_fractions(meeting, page):
    meeting.until("record")
    lead = page("facilitator", section="size").press("Size a trial").fill("A name for", "Phase III")
    lead.fill("The proportion with the treatment", "0 * a + 60%")
    lead.fill("The proportion with the control", "40").fill("Power", "0.9")
    lead.fill("Significance level", "0.5")
    assert "could mean 0.5% or 50%" in lead.press("Save the trial").text
    shown = lead.fill("Significance level", "0.05").press("Save the trial").text
    # R's power.prop.test(p1 = 0.6, p2 = 0.4, power = 0.9) gives 129.25.
    assert "the proportion is 60.0% with the treatment and 40.0% with the control" in shown
    assert "needs 130 patients in each arm for 90% power" in shown
    assert "is given by 0 * “Alive at 250 days (standard)” + 60%." in shown
    assert "is fixed at 40%." in shown and "looks reversed" not in shown


def test_a_hazard_ratio_has_its_own_field_and_a_reversed_benefit_is_pointed_out(meeting, page):
    meeting.until("record")
    lead = page("facilitator", section="size").press("Size a trial").fill("A name for", "Phase III")
    lead.fill("Design and test", "logrank").fill("Give the treatment's effect as", "hazard_ratio")
    lead.fill("The hazard ratio", "0.7").fill("Survival at the end of follow-up with the c", "a")
    shown = lead.press("Save the trial").text
    # Schoenfeld's formula gives 246.8 events.
    assert "the hazard ratio is 0.70" in shown and "247 events in total" in shown
    assert "looks reversed" not in shown

    assert lead.press("Change this trial").widget("The hazard ratio").value == "0.7"
    shown = lead.fill("The hazard ratio", "1 / 0.7").press("Save the trial").text
    assert "looks reversed" in shown and "the treatment is worse, so no sample size" in shown
    lead.press("Change this trial").fill("The treatment is better if", False)
    shown = lead.press("Save the trial").text
    assert "247 events" in shown and "higher survival is usually the benefit" in shown


def test_the_size_is_as_confidential_as_its_inputs(meeting, page):
    size_the_veterans(page("facilitator", section="size"))
    meeting.until("record").lead(privacy.mark_confidential(meeting.test, True))
    marked, barred = (marking.of_session(record, meeting.session(), r) for r in (False, True))
    for copy, has_values in ((marked, True), (barred, False)):
        start, stop = (
            copy.blocks.index(h)
            for h in copy.sections
            if h.text.startswith(("Sample size", "Departures"))
        )
        copy.blocks = copy.blocks[start:stop]
        assert bool(values_in(copy)) == has_values
    assert redacted(meeting.session()).sizings == ()


@pytest.fixture
def meeting_on_diagnosis(store):
    meeting = Meeting(demo.diagnostic.create(store))
    while (step := meeting.state.step).kind != "record":
        demo.play(meeting.workshop)
        if step.kind == "agree":
            meeting.lead(agreeing.propose_pool(step.quantity, "It is a test."))
            meeting.accept(step.quantity)
        elif step.relation:
            if meeting.state.relations[step.relation].relation.kind == "correlated":
                meeting.lead(relating.judge_relation(step.relation, [0.8]))
            meeting.lead(relating.accept_relation(step.relation))
        elif step.kind != "judge":
            meeting.finish_step()
        meeting.next()
    return meeting


def test_the_diagnostic_demo_ends_on_its_size_with_its_correlation(meeting_on_diagnosis):
    session = meeting_on_diagnosis.session()
    found = sample_size.sized(session.sizings[0], session)
    assert (
        list(found)[:3] == ["Main analysis", "Equal weights", "The Classical Model"]
        and len(found) == 6
    )

    rng, n = np.random.default_rng(3), 200_000
    eta, psi, early, late = (f.result.proposal.distribution for f in session.quantities[:4])
    rho = np.sin(np.pi * 0.3)
    ranks = stats.norm.cdf(rng.multivariate_normal([0, 0], [[1, rho], [rho, 1]], n))
    grid = np.linspace(0, 1, 2001)[1:-1]
    eta, psi, early, late = (
        np.interp(u, grid, form.ppf(grid))
        for u, form in zip([*rng.random((2, n)), *ranks.T], (eta, psi, early, late), strict=True)
    )
    cases = eta + (1 - eta) * psi
    direct = ec.size_trial("mcnemar", (1 - eta) * psi * late / cases, eta * (1 - early) / cases)
    assert found["Main analysis"].assurance(100) == pytest.approx(direct.assurance(100), abs=0.01)
    assert found["Main analysis"].at_medians == pytest.approx(direct.at_medians, rel=0.05)
