"""What experts are told about the end of a curve does not rest on its last few patients."""

import numpy as np
import pytest
from lifelines import KaplanMeierFitter

import elicitation_core as ec
from elicitation_core.numbers import percent
from elicitation_core.survival.evidence import summarise
from shelf_workshop.charts import question
from shelf_workshop.charts import survival as charts
from shelf_workshop.declared_text import PUBLIC
from shelf_workshop.documents.document import Document
from shelf_workshop.documents.sections import evidence as section
from shelf_workshop.presentation.answers import beyond_the_trial
from shelf_workshop.presentation.interview import script
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.queries.shown_beside import share_asked_about
from shelf_workshop.workshop.questions.asking.quantiles import QUARTILES
from shelf_workshop.workshop.questions.challenges import challenges
from shelf_workshop.workshop.questions.quantities import Quantity, Survival
from shelf_workshop.workshop.questions.scales import PROPORTION
from tests.figures import real_file
from tests.meeting import text_of, typed

SURVIVAL = Survival(dataset="d", arm="A", time_unit="days", target=10_000)
QUANTITY = Quantity(
    id="q", name="Q", definition="D.", scale=PROPORTION, method=QUARTILES, survival=SURVIVAL
)
# One death a day, so that 10 are at risk on day 91 and 9 in 100 outlive it.
ALL_DIE = ec.Arm(range(1, 101), [1] * 100)


def answer(upper):
    return QUARTILES.read(typed((1, 2, 3, 4, upper)), PROPORTION).statement


def statements(evidence):
    """How the page and form, the chart, the interview and the dossier describe the curve."""
    findings, doc = Findings(quantity=QUANTITY, evidence=evidence), Document("Trial", "Dossier")
    with doc.resting_on(PUBLIC):
        section.summary(doc, section.curves([findings]))
        section.survival(doc, *section.curves([findings]))
    return [
        question.arms_to_target(SURVIVAL, evidence, [], {}).summary,
        charts.kaplan_meier(evidence, SURVIVAL).summary,
        dict(script(findings, "", with_hazard=False))["The evidence"],
        text_of(doc),
    ]


def test_a_curve_that_ends_at_zero_is_described_where_ten_were_at_risk():
    evidence = summarise(ALL_DIE, "days")
    for said in statements(evidence):
        assert "were alive at 91 days, when 10 patients" in said and percent(0.09) in said
        assert "does not show that nobody" in said and " 0% were" not in said
    assert charts.survival_table(evidence, SURVIVAL).rows[-1][2] == "0.0% (unreliable)"
    for said in (charts.hazards(evidence, SURVIVAL).summary, statements(evidence)[-1]):
        assert "hazards after 80 days are based on too few patients" in said
    given = SURVIVAL.model_copy(update={"given": 100})
    assert share_asked_about(given, evidence, {}) == pytest.approx(0.01)


def test_an_answer_is_queried_only_above_the_reliable_estimate():
    evidence = summarise(ALL_DIE, "days")
    assert not beyond_the_trial(answer(8), SURVIVAL, evidence)
    assert "10 patients" in beyond_the_trial(answer(10), SURVIVAL, evidence)[0]
    # The upper limit on day 91 is 0.09 × exp(1.96 × √(0.91 / 9)), or 16.8%.
    assert "above_trial" not in challenges(answer(16), QUANTITY, evidence, {})
    assert "Even at 91 days" in challenges(answer(17), QUANTITY, evidence, {})["above_trial"]


def test_an_arm_of_fewer_than_ten_gives_no_figure_and_no_challenge():
    evidence = summarise(ec.Arm(range(1, 8), [1] * 7), "days")
    assert all("Too few patients" in said for said in statements(evidence))
    assert not beyond_the_trial(answer(90), SURVIVAL, evidence)
    assert "above_trial" not in challenges(answer(90), QUANTITY, evidence, {})


def test_a_curve_with_many_left_at_its_end_has_no_caution():
    evidence = summarise(ALL_DIE.cut(50), "days")
    assert evidence.last_reliable == evidence.last
    assert not charts.thin_tail_caution(evidence, SURVIVAL)


def test_an_older_session_falls_back_on_its_table():
    older = summarise(ALL_DIE, "days").model_copy(update={"last_reliable_estimate": None})
    assert (older.last_reliable.time, older.last_reliable.patients) == (80, 21)


def real_arms():
    yield from ec.read_survival(real_file("maicplus_weighted.csv")).values()
    renal = {"time": "timew", "arm": "molecule", "event_value": 1}
    path = real_file("nice_rcc_pseudo_ipd.xlsx")
    for endpoint in (0, 1):
        checkmate_9er = {"trial": 0, "population": 0, "endpoint": endpoint}
        yield from ec.read_survival(path, where=checkmate_9er, **renal).values()


# lifelines warns about its own confidence limits, which are not used here.
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.filterwarnings("ignore::lifelines.exceptions.StatisticalWarning")
def test_real_curves_are_described_at_their_tenth_last_patient():
    ending_at_zero = 0
    for arm in real_arms():
        evidence, counted = summarise(arm, "days"), arm.weight > 0
        time = np.sort(arm.time[counted])[-10]
        curve = KaplanMeierFitter().fit(arm.time, arm.event, weights=arm.weight.copy())
        last = evidence.last_reliable
        assert (last.time, last.survival) == pytest.approx((time, curve.predict(time)))
        assert last.patients == (arm.time[counted] >= time).sum()
        assert f"{percent(last.survival)} were alive" in statements(evidence)[0]
        ending_at_zero += evidence.last.survival == 0 < last.survival
    assert ending_at_zero
