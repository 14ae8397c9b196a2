"""How a later data cut is judged, and the models that were chosen again on it."""

from collections.abc import Sequence

from elicitation_core.numbers import percent, some_of
from elicitation_core.survival.hindsight import STEEPEST, TAIL
from elicitation_core.survival.kaplan_meier import FEWEST_AT_RISK
from shelf_workshop.charts.spec import Table
from shelf_workshop.presentation import cells
from shelf_workshop.presentation.hindsight import LaterCutFindings
from shelf_workshop.workshop.meeting.model_choice import ModelChoice
from shelf_workshop.workshop.privacy.session import Session

RULES = {
    "The two data cuts.": "The cuts were taken to agree if the later Kaplan-Meier estimate lay "
    "within the earlier 95% confidence limits, at the last time tabulated in the record with at "
    f"least {FEWEST_AT_RISK} patients at risk.",
    "The elicited distribution and the later data.": f"Where at least {FEWEST_AT_RISK} patients "
    "were at risk at the elicitation time, the estimate was compared with the elicited "
    "distribution, widened by the estimate's standard error on the log scale. The distribution was "
    f"classed as too high if it gave a probability under {percent(TAIL)} to values below the "
    f"estimate, and as too low if it gave a probability under {percent(TAIL)} to values above it. "
    "Otherwise it was classed as agreeing with the data.",
    "Shorter follow-up, or few patients at risk.": "Survival at the elicitation time could then "
    "only be bounded, and the same test was applied to each bound. The upper bound assumed that, "
    "after the last estimate, there were no events other than deaths in the general population, if "
    f"a life table was used. The lower bound started from the last time with {FEWEST_AT_RISK} "
    f"patients at risk, and assumed that the hazard was then {STEEPEST} times its earlier mean. "
    "That mean was taken over the whole period or over its second half, whichever was higher. A "
    "distribution that passed was classed as not contradicted, rather than as confirmed.",
    "Limitations.": "These rules are not part of TSD 26, which gives none. The experts judged "
    "survival in the target population, which may differ from the trial's patients. One trial "
    "cannot show which expert judges best, and its endpoints and subgroups share their patients.",
}


def not_compared(session: Session) -> dict[str, str]:
    """Return the titles of the quantities that the later cut cannot test, keyed by the reason."""
    assert session.addendum
    titles = {f.quantity.id: cells.title(f.quantity) for f in session.quantities}
    groups = {
        "Not included in this data cut:": session.addendum.missing,
        "No additional follow-up in this data cut:": session.addendum.no_longer,
    }
    return {why: "; ".join(titles[q] for q in ids) + "." for why, ids in groups.items() if ids}


def chosen_again(found: Sequence[LaterCutFindings]) -> str:
    """Say for how many curves the survival models were chosen again on the later data cut."""
    curves = [each.comparison for each in found if each.comparison.is_modelled]
    if done := sum(bool(curve.choices) for curve in curves):
        return (
            "Model selection was repeated on the later data for "
            f"{some_of(done, len(curves), 'curve')}."
        )
    return "Model selection has not been repeated on the later data."


def _base_case(choice: ModelChoice | None) -> str:
    """Name a choice's base-case model, and say how many models were carried forward."""
    if choice is None:
        return "No choice recorded"
    if not choice.carried:
        return "Every model was excluded"
    return f"{choice.appraisal.label(choice.carried[0])} ({len(choice.draws)} carried forward)"


def models_table(found: Sequence[LaterCutFindings]) -> Table:
    """Tabulate the base-case models chosen on the later cut beside the original ones."""
    rows = [
        [
            ": ".join(filter(None, [each.title, each.findings.attempts[-1].outcomes[view].label])),
            _base_case(each.findings.choices.get(view)),
            _base_case(choice),
            "Yes" if choice.appraisal.observed_at is None else "No",
        ]
        for each in found
        for view, choice in sorted(each.comparison.choices.items())
    ]
    header = ["Quantity", "In the record", "On the later cut", "Uses the elicited distribution"]
    return Table(header, rows)
