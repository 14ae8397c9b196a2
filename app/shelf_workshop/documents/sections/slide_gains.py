"""Builds the slides on extrapolated survival: the gain, the curves and the scenarios."""

from collections.abc import Iterable, Sequence

from elicitation_core import numbers
from elicitation_core.numbers import capitalised, listed
from shelf_workshop.charts import gains as charts
from shelf_workshop.charts import overview
from shelf_workshop.declared_text import PUBLIC, Basis, compose, public
from shelf_workshop.documents.document import Document, FigurePart
from shelf_workshop.documents.sections import earlier_choices, summary
from shelf_workshop.documents.sections.comparison_text import terms
from shelf_workshop.documents.sections.extrapolations import Extrapolations, basis_of, shown_by
from shelf_workshop.documents.sections.gain_scenarios import with_scenarios
from shelf_workshop.documents.sections.treatment_effect import hazard_ratio_change
from shelf_workshop.presentation import gain_checks, gains
from shelf_workshop.workshop.meeting.gains import LifeYears
from shelf_workshop.workshop.meeting.named_results import NamedArm, NamedComparison

_INCHES = 2.5


def _rounded(years: float) -> str:
    """Write years for a title, to one decimal unless that would show next to nothing."""
    return numbers.fixed(years, 1) if abs(years) >= 0.095 else numbers.life_years(years)


def _range(values: Iterable[float]) -> str:
    ordered = sorted(values)
    return " to ".join(dict.fromkeys(map(_rounded, (ordered[0], ordered[-1]))))


def headline(comparisons: Sequence[NamedComparison]) -> str:
    """State the base-case gain in comparisons of one endpoint, or return "" if any lacks one."""
    spreads = [found.gain.plain for each in comparisons if (found := each.difference())]
    if len(spreads) < len(comparisons):
        return ""
    treated, values = comparisons[0].intervention, [spread.centre for spread in spreads]
    gain = f"{_range(values)} {gains.unit(treated.survival)}"
    said = f"{capitalised(treated.name)} adds an estimated {gain}"
    if len(set(map(gains.versus, comparisons))) > 1:
        return f"The estimated gain is {gain}, depending on the comparison"
    if min(values) < 0:
        said = f"The estimated gain with {treated.name} is {gain}"
    if len(comparisons) > 1:
        return f"{said}, depending on the subgroup"
    interval = f"90% interval {numbers.interval(spreads[0], _rounded)}"
    return f"{said} ({'; '.join(filter(None, [treated.survival.subgroup, interval]))})"


def _base_case_basis(found: Extrapolations, arms: Sequence[NamedArm]) -> Basis:
    is_calibrated = all(found.base_case(arm) == "calibrated" for arm in arms)
    return basis_of(shown_by("calibrated" if is_calibrated else "fitted"), arms)


def _gain(doc: Document, found: Extrapolations) -> None:
    if not (main := found.main_comparisons):
        return
    rests_on = basis_of(shown_by(main[0].base_case), main)
    with doc.slide("The gain in mean survival", headline(main), rests_on):
        doc.say(summary.analyses(found), basis=PUBLIC)
        summary.comparisons_table(doc, found)


def _means(found: Extrapolations, arms: Sequence[NamedArm]) -> str:
    """State each arm's mean in the base case, or return "" if none has one."""
    survival = arms[0].survival
    means = [
        f"{numbers.life_years(outcome.life_years.plain.centre)} years with {arm.name}"
        for arm in reversed(arms)
        if (outcome := arm.outcome(found.base_case(arm)))
    ]
    return f"{gains.subject(survival)}: a mean of {listed(means)}" if means else ""


def _curves(doc: Document, found: Extrapolations) -> None:
    for title, arms in found.sets:
        chart = charts.curves(arms, found.base_case(arms[-1]))
        with doc.slide(title, _means(found, arms), _base_case_basis(found, arms)):
            doc.shared_figure(
                f"Survival in the trial and in the base case: {title}.",
                [FigurePart("", chart, basis_of("trial", arms))],
                _INCHES,
                compose(
                    "The bands are 90% intervals for the curves, and a vertical bar is the 90% "
                    "interval of an elicited value. Means are undiscounted, over {}.",
                    public(numbers.years(arms[-1].result.horizon)),
                ),
            )


def _arms_without_results(doc: Document, found: Extrapolations) -> None:
    """Add slides of the trial data and the elicited values, for arms that have no life-years."""
    key = f"{overview.KEY} {overview.KEY_TO_CURVES}" if found.earlier_curves else overview.KEY
    for title, chart, rests_on in summary.survival_panels(found.session, found):
        assert chart
        values = [f"{median} at {time} with {arm}" for arm, time, median, _ in chart.table.rows]
        finding = f"{title}: the experts expect {listed(values)}" if values else ""
        with doc.slide(f"{title}: the trial data", finding, rests_on):
            doc.figure(
                f"Survival in the trial, and the elicited values: {title}.", chart, public(key)
            )


def main_results(doc: Document, found: Extrapolations) -> None:
    """Add the slides of the gain, the mean survival of other arms, and the base-case curves."""
    with doc.slide("Life-years and gains are out of date", "", PUBLIC):
        doc.say(summary.OUT_OF_DATE if found.is_out_of_date else "")
    _gain(doc, found)
    if arms := found.lone_arms:
        alike = [a for a in arms if gains.subject(a.survival) == gains.subject(arms[0].survival)]
        finding = _means(found, alike)
        with doc.slide("Mean survival", finding, _base_case_basis(found, arms)):
            doc.say(summary.NO_COMPARATOR if summary.lacks_a_comparator(found) else "", "", PUBLIC)
            summary.means_table(doc, found)
    with doc.slide("Mean survival in the base case", "", PUBLIC):
        if any(member.choice.draws for member in found.earlier_curves):
            doc.say(earlier_choices.NO_GAIN)
            earlier_choices.base_case_table(doc, found)
    _curves(doc, found)
    _arms_without_results(doc, found)


def _treatment_effect(doc: Document, found: Extrapolations, comparison: NamedComparison) -> None:
    named, finding = found.short_title(comparison), ""
    if change := hazard_ratio_change(comparison):
        first, last = map(numbers.ratio, change)
        finding = (
            f"{named}: the hazard ratio is {first} at the end of follow-up and {last} at "
            f"{numbers.years(comparison.intervention.target)}"
        )
    rests_on = basis_of("trial", [comparison])
    with doc.slide(f"{named}: the treatment effect over time", finding, rests_on):
        doc.remark(gain_checks.waning_contradiction(comparison))
        doc.shared_figure(
            f"{gains.title(comparison)}. The hazard ratio in the base case.",
            [FigurePart("", charts.hazard_ratio(comparison), rests_on)],
            _INCHES,
            public("A hazard ratio below 1 favours the intervention."),
        )


def _scenarios(doc: Document, found: Extrapolations, comparison: NamedComparison) -> None:
    """Add the slide of the gain under each analysis, with waning and with the linear pool."""
    rows = gains.scenarios(with_scenarios(comparison, "waning", "pool"))
    values = [row.gain.plain.centre for row in rows if isinstance(row.gain, LifeYears)]
    unit, finding = gains.unit(comparison.intervention.survival), ""
    named = found.short_title(comparison)
    if values:
        finding = (
            f"{named}: the estimated gain is {_range(values)} {unit} across the main scenarios"
        )
    rests_on = basis_of("trial", [comparison])
    with doc.slide(f"{named}: the gain in the main scenarios", finding, rests_on):
        doc.say(gain_checks.between_arms(comparison), basis=basis_of("judgements", [comparison]))
        doc.remark(" ".join(gains.missing_scenarios(rows)))
        doc.shared_figure(
            compose("{}. The undiscounted gain and its 90% interval.", gains.title(comparison)),
            [FigurePart("", gains.scenario_chart(comparison, rows), rests_on)],
            _INCHES,
            terms([comparison]),
        )


def sensitivity(doc: Document, found: Extrapolations) -> None:
    """Add the slides of the hazard ratio and the main scenarios, for the main endpoint."""
    for comparison in found.main_comparisons:
        _treatment_effect(doc, found, comparison)
        _scenarios(doc, found, comparison)
