"""The choice of a survival model in words and tables, for the pages and the documents."""

import math
from collections.abc import Iterable, Mapping

from elicitation_core.numbers import (
    amount,
    count,
    information_criterion,
    listed,
    percent,
    points,
    stated_percent,
    whole_percent,
)
from elicitation_core.survival.appraisal import Appraisal, DrawsSummary
from elicitation_core.survival.means import Spread
from elicitation_core.survival.models import SurvivalModel
from shelf_workshop.charts import selection as charts
from shelf_workshop.charts.spec import Table
from shelf_workshop.workshop.meeting.hazard import VERDICTS
from shelf_workshop.workshop.questions.quantities import Survival


def fit(appraisal: Appraisal, name: str) -> list[str]:
    """Return a survival model's AIC, gap from the best AIC, BIC and parameters as table cells."""
    candidate = appraisal.candidates[name]
    model = candidate.model(name)
    if source := candidate.uploaded:
        draws = count(source.draws, "draw") if source.draws else "no draws"
        gap = f"{points(source.largest_gap)} points"
        return ["–", "–", "–", f"Uploaded, with {draws}. At most {gap} from Kaplan-Meier."]
    assert isinstance(model, SurvivalModel) and candidate.aic_gap is not None
    said = [", ".join(f"{k} = {amount(value, 5)}" for k, value in model.parameters.items())]
    if model.knots:
        said.append(f"knots at log times {', '.join(amount(knot, 5) for knot in model.knots)}")
    if candidate.discarded >= 0.0005:
        said.append(f"{percent(candidate.discarded)} of draws are left out for a negative hazard")
    if model.is_relative:
        said.append("fitted to the excess hazard")
    return [
        information_criterion(model.aic),
        information_criterion(candidate.aic_gap),
        information_criterion(model.bic),
        "; ".join(said),
    ]


def experts_view(appraisal: Appraisal) -> str:
    """Return a sentence giving the experts' view of the hazard's trend, or saying there is none."""
    if appraisal.observed_at is not None:
        return (
            "These curves are fitted to the data alone, and the experts gave no view of the "
            "hazard from the end of this data cut to the time horizon. Whether each shape is "
            "plausible is the team's judgement."
        )
    if appraisal.view is None:
        return "The experts recorded no view of the hazard to compare the models with."
    judged = "residual hazard, beyond the general population's" if appraisal.residual else "hazard"
    judged += "," if appraisal.residual else ""
    if appraisal.view == "uncertain":
        return f"The experts were uncertain whether the {judged} would rise or fall."
    return (
        f"The experts expected the {judged} to {VERDICTS['net'].answers[appraisal.view].lower()}."
    )


def means_table(
    appraisal: Appraisal,
    draws: Mapping[str, DrawsSummary | str],
    survival: Survival,
    beside: Iterable[float] = (),
) -> Table:
    """Tabulate each model's restricted mean survival to the horizon, plain and discounted.

    The number of decimals suits these means and any others that they will be shown `beside`.
    """
    largest = max([*beside, *(appraisal.candidates[name].mean.centre for name in draws)])
    places = max(0, 3 - math.floor(math.log10(1.5 * largest)))

    def cell(spread: Spread | None) -> str:
        figures = [f"{value:,.{places}f}" for _, value in spread or ()]
        return "{} ({} to {})".format(*figures) if figures else "–"

    rows = []
    kinds = (
        f"{survival.time_unit.capitalize()}, to {survival.time(appraisal.horizon)}",
        f"Discounted at {stated_percent(appraisal.discount)} a year",
    )
    for i, kind in enumerate(kinds):
        for name, summary in draws.items():
            alone = appraisal.candidates[name]
            drawn = None if isinstance(summary, str) else summary
            rows.append(
                [
                    kind,
                    appraisal.label(name),
                    f"{drawn.base_means[i]:,.{places}f}" if drawn and drawn.base_means else "–",
                    cell((drawn.mean, drawn.discounted_mean)[i] if drawn else None),
                    cell((alone.mean, alone.discounted_mean)[i]),
                ]
            )
    unbent = "and the life table" if appraisal.means_with_population else "alone"
    header = [f"{charts.kind_of_curves(appraisal)} (90% interval)", f"The model {unbent}"]
    return Table(["Mean", "Model", "Base case", *header], rows)


def material_adjustments(summary: DrawsSummary, arm: str) -> str:
    """Say what calibration had to change in an arm's samples, or return "" if that was little."""
    changes = [
        (summary.swapped, 0.1, "exchanged their elicited value with another sample's"),
        (summary.redrawn, 0.05, "needed new parameters to reach their elicited value"),
        (summary.floored, 0.01, "could not reach their elicited value"),
    ]
    parts = [f"{whole_percent(share)} {what}" for share, least, what in changes if share >= least]
    said = [f"Of the probabilistic samples for {arm}, {listed(parts)}."] if parts else []
    if summary.base_is_capped:
        said.append(
            f"The deterministic curve for {arm} falls short of the experts' median, because the "
            "fitted model is already too low at the end of follow-up."
        )
    return " ".join(said)
