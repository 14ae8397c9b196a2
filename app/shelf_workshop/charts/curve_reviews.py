"""The charts of the gain as the experts see them at a review, labelled in everyday words."""

from dataclasses import replace

from shelf_workshop.charts import gains
from shelf_workshop.charts.spec import GREY, Area, Chart, Line, Mark, padded
from shelf_workshop.workshop.meeting.curve_reviews import ShownCurves
from shelf_workshop.workshop.meeting.gains import Band
from shelf_workshop.workshop.meeting.named_results import NamedComparison

_END_OF_TRIAL = {"End of follow-up": "End of trial"}
# The risks are compared once this share of each arm has had an event, or halfway through the trial.
_FEWEST_EVENTS = 0.05


def _relabelled(chart: Chart, summary: str, y_title: str, names: dict[str, str]) -> Chart:
    """Return a chart with other words. A mark that is missing from `names` leaves the legend."""
    marks: list[Mark] = [
        replace(mark, name=names.get(mark.name, "")) if isinstance(mark, Line | Area) else mark
        for mark in chart.marks
    ]
    y = replace(chart.y, title=y_title)
    return replace(chart, summary=summary, y=y, marks=marks, height=1)


def curves(comparison: NamedComparison) -> Chart:
    """Chart both arms' trial data and proposed curves, with their bands and the agreed ranges."""
    chart = gains.curves(comparison.arms, "calibrated")
    summary = (
        "Black lines are the trial's results, and upright bars are the group's figures. There is "
        "a 9 in 10 chance that the truth is within a shaded band or a likely range."
    )
    names = {arm.name: arm.name for arm in comparison.arms}
    return _relabelled(chart, summary, chart.y.title, names)


def difference(comparison: NamedComparison, shown: ShownCurves) -> Chart:
    """Chart the extra patients in every 100, on an axis that suits every concordance on offer."""
    chart, treated = gains.difference(comparison), comparison.intervention
    assert chart
    bands = [option.difference.survival for option in shown.options]
    low, high = min(min(band.lower) for band in bands), max(max(band.upper) for band in bands)
    low, high = padded(100 * low, 100 * high, 0.08)
    summary = (
        f"This shows how many more patients in every 100 are {treated.survival.outcome} with "
        f"{treated.name} than with {comparison.comparator.name}."
    )
    # The line at the end of follow-up spans the axis.
    marks = [
        replace(mark, y=[low, high]) if isinstance(mark, Line) and mark.dashed else mark
        for mark in chart.marks
    ]
    chart = replace(chart, y=replace(chart.y, low=low, high=high), marks=marks)
    return _relabelled(chart, summary, "Extra patients in 100", _END_OF_TRIAL)


def _without_first_weeks(comparison: NamedComparison) -> NamedComparison:
    """Drop the hazard ratio at early times, when there are too few events to estimate it."""
    found = comparison.difference()
    assert found
    band = found.hazard_ratio
    arms = [outcome.survival for arm in comparison.arms if (outcome := arm.outcome("calibrated"))]
    first = sum(
        time < comparison.intervention.follow_up / 2
        and any(arm.centre_at(time) > 1 - _FEWEST_EVENTS for arm in arms)
        for time in band.times
    )
    later = Band(**{name: values[first:] for name, values in band})
    analyses = {"calibrated": found.model_copy(update={"hazard_ratio": later})}
    return replace(comparison, result=comparison.result.model_copy(update={"analyses": analyses}))


def effect(comparison: NamedComparison) -> Chart | None:
    """Chart the ratio of the arms' risks over time, with any period of waning the group gave."""
    if (chart := gains.hazard_ratio(_without_first_weeks(comparison))) is None:
        return None
    treated, y = comparison.intervention, chart.y
    summary = (
        f"This shows how much lower or higher the risk is with {treated.name} than with "
        f"{comparison.comparator.name}, among the patients who are left at each time. The line "
        "starts once there have been enough events to compare the two."
    )
    ticks = [
        (at, f"{10**at - 1:+.0%}".replace("-", "−") if at else "Same") for at, _ in y.ticks or ()
    ]
    chart = _relabelled(
        replace(chart, y=replace(y, ticks=ticks)), summary, "Change in risk", _END_OF_TRIAL
    )
    waning = treated.findings.hazard.waning if treated.findings.hazard else None
    if waning is None or (times := waning.times("years"))[0] >= chart.x.high:
        return chart
    span = [times[0], min(times[1], chart.x.high)]
    period = Area(span, [y.low] * 2, [y.high] * 2, GREY, "Expected to fade")
    return replace(chart, marks=[period, *chart.marks])
