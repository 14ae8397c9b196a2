"""The sentences and charts about a gain, on curves whose hazard ratio is known."""

from dataclasses import replace

import numpy as np
import pytest

from elicitation_core.survival.means import Spread
from shelf_workshop.charts import gains as charts
from shelf_workshop.declared_text import pieces_of
from shelf_workshop.presentation import gain_checks, gains
from shelf_workshop.workshop.meeting.gains import Band, Concordance
from shelf_workshop.workshop.meeting.hazard import Waning
from shelf_workshop.workshop.meeting.named_results import named_comparisons

YEARS = np.linspace(0, 20, 201)


@pytest.fixture
def comparison(concluded):
    """Overall survival, with three years of follow-up and an elicitation time of seven."""
    session = concluded[0]
    return named_comparisons(session.results, session.quantities, {})[0]


def band(values):
    return Band(times=YEARS, centre=values, lower=values, upper=values)


def with_ratio(comparison, at_3, at_6, verdict, stop=None):
    """The comparison with a hazard ratio that moves between years 3 and 6, and this verdict."""
    ratios, arms = np.interp(YEARS, [3, 6], [at_3, at_6]), []
    for arm, hazard in zip(comparison.arms, (np.full(201, 0.1), 0.1 * ratios), strict=True):
        survival = band(np.exp(-0.1 * np.r_[0, hazard[:-1].cumsum()]))
        outcome = arm.outcome("calibrated").model_copy(update={"survival": survival})
        control = comparison.comparator.survival.arm
        waning = stop and Waning(start=3, stop=stop, time_unit="years", comparator=control)
        said = arm.findings.hazard.model_copy(
            update={"verdicts": {"waning": verdict}, "waning": waning}
        )
        result = arm.result.model_copy(update={"analyses": {"calibrated": outcome}})
        findings = arm.findings.model_copy(update={"hazard": said})
        arms.append(replace(arm, result=result, findings=findings))
    difference = comparison.difference().model_copy(update={"hazard_ratio": band(ratios)})
    result = comparison.result.model_copy(update={"analyses": {"calibrated": difference}})
    return replace(comparison, result=result, comparator=arms[0], intervention=arms[1])


@pytest.mark.parametrize(
    ("at_3", "at_6", "verdict", "stop", "expected"),
    [
        (0.6, 0.6, "sustained", None, ""),
        (0.6, 1.0, "sustained", None, "to last, but the curves imply that it disappears"),
        (0.6, 0.6, "wanes", 5, "it persists: the hazard ratio at 5 years is 0.60"),
        (0.6, 1.0, "wanes", 6, ""),
        (0.6, 0.5, "wanes", None, "it does not: the hazard ratio at 7 years is 0.50"),
        (0.6, 0.8, "wanes", None, ""),
        (0.6, 0.4, "uncertain", None, ""),
        (0.6, 1.5, "uncertain", None, "it reverses: the hazard ratio at 6 years is 1.50"),
        (0.6, 1.5, "none", None, ""),
        (1.2, 1.2, "sustained", None, ""),
    ],
)
def test_the_hazard_ratio_is_checked_against_what_the_group_said_about_waning(
    comparison, at_3, at_6, verdict, stop, expected
):
    said = gain_checks.waning_contradiction(with_ratio(comparison, at_3, at_6, verdict, stop))
    assert expected in said if expected else not said


@pytest.mark.parametrize(
    ("at_4", "at_7", "expected"),
    [(0.3, 0.05, "is 3.0 times as high in"), (0.14, 0.05, ""), (0.3, 0.4, ""), (0.05, 0.02, "")],
)
def test_a_temporary_peak_in_the_hazard_from_calibration_is_stated(
    comparison, at_4, at_7, expected
):
    treated, analyses = comparison.intervention, {}
    hazards = {"calibrated": [0.1, 0.1, at_4, at_7], "fitted": [0.1] * 4}
    for kind, values in hazards.items():
        hazard = np.interp(YEARS[1:], [0, 3, 4, 7], values)
        survival = band(np.exp(-0.1 * np.r_[0, hazard.cumsum()]))
        analyses[kind] = treated.outcome(kind).model_copy(update={"survival": survival})
    treated = replace(treated, result=treated.result.model_copy(update={"analyses": analyses}))
    said = gain_checks.calibration_peaks(replace(comparison, intervention=treated))
    assert expected in said if expected else not said


def test_the_gain_is_the_interventions_mean_less_the_comparators(comparison):
    treated, control, gain = (
        [float(cell.split()[0].replace("−", "-")) for cell in row[1:]]
        for row in gains.analyses_table(comparison).rows[:3]
    )
    assert comparison.comparator.survival.is_comparator
    assert np.subtract(treated, control) == pytest.approx(gain, abs=0.011)
    line = next(m for m in charts.difference(comparison).marks if m.name == "Difference")
    area = np.trapezoid(line.y, line.x) / 100
    assert area == pytest.approx(comparison.difference().gain.deterministic[0], abs=0.02)


def test_no_figure_or_model_is_declared_public(comparison):
    table, _ = gains.scenario_table(gains.scenarios(comparison))
    texts = [gains.gain(comparison), gains.range_over_models(comparison)]
    texts += [cell for row in table.rows for cell in row]
    kept = " ".join(p.text for text in texts for p in pieces_of(text) if p.kind == "public")
    assert "." not in kept.replace("3.5%", "").replace(". ", "").rstrip(".")
    assert comparison.intervention.label(comparison.result.models[1]) not in kept


def test_the_correlation_that_was_assumed_or_achieved_is_stated(comparison):
    assert "assumed to be independent" in gain_checks.between_arms(comparison)
    stated = Concordance(stated=0.95, achieved=0.87, is_borrowed=True, is_capped=True)
    result = comparison.result.model_copy(update={"concordance": stated})
    said = gain_checks.between_arms(replace(comparison, result=result))
    assert "95% that the experts gave for another endpoint" in said and "achieve only 87%" in said


@pytest.mark.parametrize(
    ("shift", "width", "expected"),
    [(0, 0.95, "agrees closely"), (0, 0.4, "narrower intervals"), (0.5, 1, "well away")],
)
def test_the_bayesian_analysis_is_checked_against_the_experts(comparison, shift, width, expected):
    arm = comparison.intervention
    span = arm.elicited.upper - arm.elicited.lower
    centre, half = arm.elicited.centre + shift * span, width * span / 2
    posterior = Spread(centre=centre, lower=centre - half, upper=centre + half)
    outcome = arm.outcome("bayesian").model_copy(update={"at_target": posterior})
    arm = replace(arm, result=arm.result.model_copy(update={"analyses": {"bayesian": outcome}}))
    assert expected in gain_checks.bayesian_verdict([arm])
    assert gain_checks.bayesian_table([arm]).rows[0][3] == f"{width:.0%}"
