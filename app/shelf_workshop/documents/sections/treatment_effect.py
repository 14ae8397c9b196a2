"""Writes the treatment effect: observed in the trial, and implied by the curves afterwards."""

from elicitation_core import numbers
from shelf_workshop.charts import gains as charts
from shelf_workshop.declared_text import public
from shelf_workshop.documents.document import Document, FigurePart, TablePart
from shelf_workshop.documents.sections.comparison_text import say_of_each
from shelf_workshop.documents.sections.extrapolations import (
    Extrapolations,
    basis_of,
)
from shelf_workshop.documents.sections.groups import in_batches
from shelf_workshop.presentation import gain_checks, gains
from shelf_workshop.presentation.two_arms import SIGNIFICANT, against_comparator, p_value
from shelf_workshop.workshop.meeting.named_results import NamedComparison
from shelf_workshop.workshop.privacy.basis import basis

_DURATION = {
    "sustained": "expected the treatment effect to last",
    "wanes": "expected the treatment effect to wane",
    "uncertain": "were uncertain whether the treatment effect would last or wane",
}


def cox_rows(found: Extrapolations) -> list[TablePart]:
    """Return a row for each arm's Cox comparison with its named comparator in the same trial."""
    parts = []
    for member in (member for member in found.curves if member.view == 0):
        against = member.choice.against
        others = [f for f in found.session.quantities if f.quantity.id in against]
        for comparator, cox in against_comparator(against, others):
            test = cox.proportional_hazards_p
            row = [
                f"{gains.subject(member.survival)}: {member.survival.arm} versus {comparator}",
                "{} ({} to {})".format(*map(numbers.ratio, (cox.hazard_ratio, *cox.interval))),
                p_value(cox.logrank_p),
                f"{'Yes' if test < SIGNIFICANT else 'No'} ({p_value(test)})",
            ]
            parts.append(TablePart("", [row], basis("trial", [member.findings, *others])))
    return parts


def _hazard_ratio_figure(doc: Document, found: Extrapolations) -> None:
    """Add the figure of the hazard ratio over time in each comparison's base case."""
    parts = [
        FigurePart(found.short_title(each), charts.hazard_ratio(each), basis_of("trial", [each]))
        for each in found.comparisons
    ]
    for part, some in enumerate(in_batches(parts, 8)):
        doc.shared_figure(
            f"The hazard ratio implied by the base-case curves{', continued' if part else ''}.",
            some,
            1.6 if len(some) > 2 else 2.3,
            public(
                "The hazard ratio is the intervention's hazard divided by the comparator's, so a "
                "value below 1 favours the intervention."
            ),
        )


def hazard_ratio_change(comparison: NamedComparison) -> tuple[float, float] | None:
    """Return the base case's hazard ratio at the end of follow-up and at the elicitation time."""
    treated, found = comparison.intervention, comparison.difference()
    band, start, stop = found and found.hazard_ratio, treated.follow_up, treated.target
    if not (band and band.times and start < stop <= band.times[-1]):
        return None
    # The ratio is stored at the middle of each interval, so this is the last within follow-up.
    start = max((time for time in band.times if time <= start), default=start)
    return band.at(start).centre, band.at(stop).centre


def _hazard_ratio_trend(comparison: NamedComparison) -> str:
    """Describe the base case's hazard ratio beyond follow-up, with the experts' view of waning."""
    if comparison.result.indirect:
        return ""
    treated = comparison.intervention
    verdict = treated.findings.hazard and treated.findings.hazard.verdicts.get("waning")
    view = "No view was recorded on whether the treatment effect would wane."
    if verdict in _DURATION:
        view = f"The experts {_DURATION[verdict]}."
    if not (ratios := hazard_ratio_change(comparison)):
        return view
    first, last = ratios
    return (
        f"The hazard ratio in the base case was {numbers.ratio(first)} at the end of follow-up and "
        f"{numbers.ratio(last)} at {numbers.years(treated.target)}. {view}"
    )


def write_treatment_effect(doc: Document, found: Extrapolations) -> None:
    """Write the hazard ratio in the trial, and the one that the base case implies afterwards."""
    cox = cox_rows(found)
    if not (cox or found.comparisons):
        return
    doc.subsection("The treatment effect over time")
    doc.shared_table(
        "The treatment effect observed in the trial.",
        [
            "Comparison",
            public("Cox hazard ratio (95% interval)"),
            "Log-rank test",
            "Evidence against proportional hazards",
        ],
        cox,
        public(
            "Proportional hazards were assessed by the Grambsch-Therneau test, at the 5% level."
        ),
    )
    _hazard_ratio_figure(doc, found)
    say_of_each(doc, found, _hazard_ratio_trend, "trial")
    for check in (gain_checks.waning_contradiction, gain_checks.calibration_peaks):
        say_of_each(doc, found, check, "trial", is_remark=True)
