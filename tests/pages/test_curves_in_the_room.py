"""The curves beside the experts' ranges, and what the group is told that a median implies."""

import json
import math

import numpy as np
import pandas as pd
import pytest
from lifelines import KaplanMeierFitter

from elicitation_core.survival.arm import Arm
from elicitation_core.survival.evidence import summarise
from shelf_workshop.charts import endpoint, judgements, relations, survival
from shelf_workshop.charts.hazard import hazards_to_target
from shelf_workshop.charts.ranges_on_curves import ranges_on_curves
from shelf_workshop.charts.spec import BLUE, ORANGE, QUARTERS, Annotation, Boxes, Dots, Line
from shelf_workshop.demo import colon
from shelf_workshop.presentation import phrases
from shelf_workshop.presentation.implied_risk import meaning
from shelf_workshop.workshop.commands import agreeing, data, discussion, relating
from shelf_workshop.workshop.commands.meeting import move
from shelf_workshop.workshop.events import Place
from shelf_workshop.workshop.meeting.hazard import Discussion
from shelf_workshop.workshop.meeting.protocols import MRC
from shelf_workshop.workshop.queries.implied_risk import contradiction, implied_risk
from tests.appraisal import LIFE_TABLE, Appraisal
from tests.meeting import as_text

OS = "overall"
PATIENTS = pd.read_csv(colon.FILE).query("arm == @colon.CONTROL")
FITTED = KaplanMeierFitter().fit(PATIENTS.os_days / 365.25, PATIENTS.os_event)
AT_TWO, AT_THREE = FITTED.predict([2, 3])
LAST_YEAR = 1 - AT_THREE / AT_TWO


class WithLaterTimes(Appraisal):
    def usual_values(self, quantity, expert=0):
        if self.state.elicitations[quantity].quantity.survival.follows:
            return [value + 5 * expert for value in (40, 55, 60, 65, 75)]
        return super().usual_values(quantity, expert)


@pytest.fixture
def meeting(store, request):
    prepared = WithLaterTimes.prepared(store, ("",), **getattr(request, "param", {}))
    prepared.lead(data.set_life_table(LIFE_TABLE))
    return prepared


def picture(meeting, seat="screen", quantity=None):
    view = meeting.view(seat)
    findings = view.findings[quantity] if quantity else view.current
    return ranges_on_curves(findings, view.findings.values(), me=view.me and view.me.letter)


def marks(chart, kind):
    return [mark for mark in chart.marks if isinstance(mark, kind)]


def labels_on_curves(tab):
    """The labels of the page's first chart that has a panel of ranges."""
    layouts = [json.loads(chart.proto.spec)["layout"] for chart in tab.test.get("plotly_chart")]
    labels = [[label["text"] for label in layout["annotations"]] for layout in layouts]
    return next((found for found in labels if found and found[0].startswith("At ")), [])


def agree(meeting, quantity, median):
    meeting.until("rio", quantity).propose(quantity, at=(median - 0.04, median, median + 0.04))
    meeting.accept(quantity)


def test_ranges_stand_at_the_time_asked_about_and_nothing_joins_them_to_the_data(meeting):
    control, treated = meeting.cell(OS), meeting.cell(OS, colon.TREATED)
    agree(meeting, control, 0.45)
    meeting.until("reveal", treated)
    assert not marks(picture(meeting), Boxes)
    meeting.finish_step()

    chart = picture(meeting)
    edges = [edge for boxes in marks(chart, Boxes) for edge in boxes.edges]
    assert len(edges) == 3 * 4 and min(left for left, *_ in edges) > 7
    given = {value for n in range(3) for value in meeting.usual_values(treated, n)}
    assert {round(height, 6) for edge in edges for height in edge[2:]} == given
    curves = [line for line in marks(chart, Line) if line.name]
    assert [line.name for line in curves] == [f"{colon.TREATED} (this question)", colon.CONTROL]
    assert curves[1].y[-1] == pytest.approx(100 * AT_THREE)
    assert all(max(line.x) <= 3 or min(line.x) > 7 for line in marks(chart, Line))
    (agreed,) = marks(chart, Dots)
    assert agreed.y == [pytest.approx(45, abs=0.05)] and agreed.colour == curves[1].colour


def test_only_a_closed_result_is_drawn_and_a_latecomer_sees_no_range(meeting, page):
    control, treated = meeting.cell(OS), meeting.cell(OS, colon.TREATED)
    meeting.until("rio", control).propose(control)
    assert not marks(picture(meeting, quantity=treated), Dots)
    meeting.accept(control)
    assert marks(picture(meeting, quantity=treated), Dots)
    meeting.until("revise", treated)
    late = meeting.invite("Dr Late (fictional)")
    chart = picture(meeting, late)
    assert not marks(chart, Boxes | Dots) and len(marks(chart, Annotation)) == 1
    assert not labels_on_curves(page(late))


def test_every_seat_gets_the_curves_from_the_reveal_to_rios_fit(meeting, page):
    control, expert = meeting.cell(OS), meeting.experts[0]
    meeting.until("reveal", control).finish_step()
    screen, own = page("screen"), page(expert)
    others = [letter for letter in "ABC" if letter != meeting.view(expert).me.letter]

    def shown(*more):
        assert labels_on_curves(screen.run()) == ["At 7 years", "A", "B", "C", *more]
        assert sorted(labels_on_curves(own.run())) == sorted(["At 7 years", "You", *others, *more])

    shown()
    meeting.until("rio", control)
    shown()
    meeting.lead(agreeing.set_thresholds(control, (0.4, 0.45, 0.5)))
    meeting.lead(agreeing.give_probabilities(control, (0.2, 0.2, 0.5)))
    shown()
    meeting.lead(agreeing.propose_fit(control, "beta"))
    shown("RIO")
    meeting.lead(move(Place(step=f"rio:{control}", part="compare")))
    shown("RIO")
    meeting.lead(move(Place(step=f"rio:{control}", part="cumulative")))
    assert "that value or less" in screen.run().text


def test_the_median_is_put_as_patients_and_yearly_risks(meeting, page):
    control = meeting.cell(OS)
    agree(meeting, control, 0.45)
    left = meeting.view().current.proposal_in_use.percentiles[50] / AT_THREE
    said = (
        f"of 100 patients alive at 3 years, {100 * left:.0f} are still alive at 7 years. Between "
        f"those times the risk averages {1 - left**0.25:.1%} a year, compared with {LAST_YEAR:.1%} "
        "in the trial's last year. The general population's risk of dying is"
    )
    for seat in ("screen", "facilitator", meeting.experts[0]):
        assert said in page(seat).text

    def alive(years):
        rows = zip(PATIENTS.age, PATIENTS.sex, strict=True)
        rates = [LIFE_TABLE.rates[sex][age : age + years] for age, sex in rows]
        return np.prod(1 - np.array(rates), axis=1).mean()

    findings = meeting.view().current
    risk = implied_risk(findings.quantity.survival, findings.evidence, 0.45)
    assert risk.ahead.population == pytest.approx(math.log(alive(3) / alive(7)) / 4, rel=1e-3)
    assert "even lower than the general population's" in meaning(findings, [], 0.62, "it")
    assert "with no exceptions" in meaning(findings, [], 0.7, "it")


def test_a_fall_after_a_verdict_of_rising_is_pointed_out_before_closing(meeting, page):
    control, warning = meeting.cell(OS), "expected the hazard to rise after the trial"
    meeting.until("hazard", control).lead(discussion.judge_arm(control, "net", "increase"))
    meeting.until("rio", control).lead(agreeing.set_thresholds(control, (0.45, 0.5, 0.55)))
    meeting.lead(agreeing.give_probabilities(control, (0.2, 0.2, 0.5)))
    assert warning in page("facilitator").text and warning not in page("screen").text
    meeting.lead(agreeing.propose_fit(control, "beta"))
    for seat in ("screen", "facilitator", meeting.experts[0]):
        shown = page(seat).text
        assert shown.count(warning) == 1 and f"need it to fall, from {LAST_YEAR:.1%}" in shown
        assert f"from {LAST_YEAR:.1%} a year to" in shown
        assert f"a year ({1 - (1 - LAST_YEAR) ** 0.5:.1%} to" in shown and "per 6 months)" in shown
        assert ("Ask the group which it believes" in shown) == (seat == "facilitator")
    meeting.go(f"hazard:{control}")
    meeting.lead(discussion.judge_arm(control, "net", "decrease"))
    meeting.go(f"rio:{control}")
    assert "The group expected" not in page("screen").text


def test_each_verdict_is_tested_against_the_hazard_that_it_was_about(meeting):
    findings = meeting.until("rio", meeting.cell(OS)).view().current

    def needs(net, times, age="no", **changes):
        """`times` is the hazard ahead, as a multiple of that in the trial's last year."""
        said = Discussion(verdicts={"age": age, "net": net}, points=())
        judged = findings.model_copy(update={"hazard": said, **changes})
        found = contradiction(judged, AT_THREE * (1 - LAST_YEAR) ** (4 * times))
        return found and found.needs

    multiples = (0.3, 0.85, 0.95, 1.05, 1.2, 2)
    assert [needs("increase", m) for m in multiples] == ["fall", "fall", None, None, None, None]
    assert [needs("decrease", m) for m in multiples] == [None, None, None, None, "rise", "rise"]
    assert [needs("constant", m) for m in multiples] == ["fall", None, None, None, None, "rise"]
    assert not any(needs("uncertain", m) for m in multiples)
    wide = findings.scenario.model_copy(update={"lower": 0.1})
    assert needs("constant", 2, scenario=wide) is None

    # Ageing explains a small rise in the total hazard, and makes a level one a fall in the rest.
    assert needs("decrease", 1.105) == "rise" and needs("decrease", 1.105, "yes") is None
    assert needs("increase", 0.93) is None and needs("increase", 0.93, "yes") == "fall"
    no_table = {"evidence": findings.evidence.model_copy(update={"population": None})}
    assert needs("decrease", 2, "yes", **no_table) is None
    assert needs("increase", 0.5, "yes", **no_table) == "fall"


def test_a_thin_tail_is_left_out_of_what_a_median_implies(meeting):
    findings = meeting.view().findings[meeting.cell(OS)]
    # One of twenty patients dies each quarter, so ten are at risk at 2.75 years and none survive.
    evidence = summarise(Arm(np.arange(1, 21) / 4, np.ones(20)), "years")
    said = meaning(findings.model_copy(update={"evidence": evidence}), [], 0.09, "RIO's median")
    assert "of 100 patients alive at 2.75 years, 20 are still alive at 7 years" in said
    assert f"compared with {4 / 13:.1%} in the trial's last year" in said
    assert "end at 2.75 years, when 10 patients were still being followed" in said
    too_few = summarise(Arm([1, 2, 3], [1, 0, 1]), "years")
    assert meaning(findings.model_copy(update={"evidence": too_few}), [], 0.09, "it") == ""


def test_a_later_landmark_is_also_counted_from_the_start(meeting, page):
    control = meeting.cell(OS)
    meeting.lead(relating.add_later_times(control, [15]))
    later = next(q.id for q in meeting.state.quantities if q.survival.follows)
    assert picture(meeting, "facilitator", later) is None
    agree(meeting, control, 0.5)
    meeting.until("reveal", later).finish_step()
    assert "That is about 30.0% to 35.0% of all the patients who started" in page("screen").text
    chart = picture(meeting)
    assert max(edge[3] for boxes in marks(chart, Boxes) for edge in boxes.edges) == pytest.approx(
        0.5 * 85, abs=0.01
    )
    assert [(dot.x, round(dot.y[0])) for dot in marks(chart, Dots)] == [([7], 50)]
    meeting.until("rio", later).propose(later, at=(0.55, 0.6, 0.65))
    shown = page("screen").text
    assert "alive at 7 years, 60 are still alive at 15 years. That is about 30.0% of all" in shown
    assert f"averages {1 - 0.6 ** (1 / 8):.1%} a year" in shown


@pytest.mark.parametrize("meeting", [{"protocol": MRC}], indirect=True)
def test_a_result_by_rule_has_the_curves_too(meeting, page):
    meeting.until("aggregate").finish_step()
    screen = page("screen")
    assert labels_on_curves(screen)[-2:] == ["Result", "Agreed,<br>other arm"]
    assert "best guess means that, of 100 patients alive at 3 years" in screen.text


def test_rios_bar_has_its_own_colours_and_patients_are_dots(meeting):
    control = meeting.cell(OS)
    meeting.until("rio", control).propose(control)
    findings = meeting.view().current
    strip = judgements.allotted(findings.questions, findings.quantity)
    colours = {boxes.colour for boxes in marks(strip, Boxes)}
    assert len(colours) == 4 and colours.isdisjoint(QUARTERS)
    hundred = relations.survivors(findings.quantity.survival, 0.43)
    assert [len(dots.x) for dots in marks(hundred, Dots)] == [43, 57]


def test_an_arm_keeps_its_colour_whichever_arm_is_asked_about(meeting):
    control, treated = meeting.cell(OS), meeting.cell(OS, colon.TREATED)
    agree(meeting, control, 0.45)
    expected = {colon.CONTROL: ORANGE, colon.TREATED: BLUE}
    both = [meeting.view().findings[q] for q in (treated, control)]
    assert {c.survival.arm: c.colour for c in endpoint.curves_of(both)} == expected
    bars = hazards_to_target(both)
    assert {arm: marks(chart, Boxes)[0].colour for arm, chart in bars.items()} == expected
    for findings in both:
        lines = marks(picture(meeting, quantity=findings.quantity.id), Line)
        named = {line.name.removesuffix(" (this question)"): line.colour for line in lines}
        assert named.items() >= expected.items()
        arm = findings.quantity.survival
        alone = survival.kaplan_meier(findings.evidence, arm)
        assert marks(alone, Line)[0].colour == expected[arm.arm]
    assert f"agreed for “{colon.CONTROL}”" in picture(meeting, quantity=treated).summary


def test_a_band_whose_ends_round_alike_is_given_as_one_figure(meeting):
    findings = meeting.until("rio", meeting.cell(OS)).view().current
    band = findings.scenario.model_copy(update={"lower": 1e-6, "upper": 1e-4})
    arm = findings.quantity.survival
    assert ", less than 0.1% of patients" in phrases.scenario(band, arm)
    assert ", less than 0.1% would" in survival.scenario_fit(findings.evidence, arm, band).summary


def test_the_record_says_when_the_agreed_median_contradicts_the_verdict(meeting):
    control, treated = meeting.cell(OS), meeting.cell(OS, colon.TREATED)
    meeting.until("hazard", control).lead(discussion.judge_arm(control, "net", "increase"))
    meeting.lead(discussion.judge_arm(treated, "net", "decrease"))
    agree(meeting, control, 0.5)
    agree(meeting, treated, 0.65)
    said = as_text(meeting.until("record").session())
    assert (
        "expected the hazard to rise after follow-up, but the elicited median implies a fall"
        in said
    )
    assert "to fall after follow-up" not in said
