"""The choice of a survival model in words and tables, for the pages and the documents."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence

from elicitation_core.numbers import amount, count, listed, percent, stated_percent
from elicitation_core.survival.appraisal import Appraisal, DrawsSummary
from elicitation_core.survival.catalogue import LIFETIMES
from elicitation_core.survival.means import Spread
from elicitation_core.survival.models import SurvivalModel
from shelf_workshop.charts import selection as charts
from shelf_workshop.charts.spec import Table
from shelf_workshop.declared_text import compose, public, sensitive
from shelf_workshop.workshop.meeting.base_cases import crossings
from shelf_workshop.workshop.meeting.findings import Findings, ModelChoice
from shelf_workshop.workshop.meeting.hazard import VERDICTS
from shelf_workshop.workshop.questions.endpoints import OVERALL
from shelf_workshop.workshop.questions.quantities import Survival

STEPS = {1: "Fit to the data", 2: "Shape of the hazard", 3: "The value at T"}
FOR_EACH = "Results should be given for each (Recommendation 19)."
CAPPED = "The base case falls short of the experts' median, since the best fit is too low for it."


def fit(appraisal: Appraisal, name: str) -> list[str]:
    """Return a survival model's AIC, gap from the best AIC, BIC and parameters as table cells."""
    candidate = appraisal.candidates[name]
    model = candidate.model(name)
    if source := candidate.uploaded:
        draws = count(source.draws, "draw") if source.draws else "no draws"
        gap = f"{100 * source.largest_gap:.1f} points"
        return ["–", "–", "–", f"Uploaded, with {draws}. At most {gap} from Kaplan-Meier."]
    assert isinstance(model, SurvivalModel)
    said = [", ".join(f"{k} = {amount(value, 5)}" for k, value in model.parameters.items())]
    if model.knots:
        said.append(f"knots at log times {', '.join(amount(knot, 5) for knot in model.knots)}")
    if candidate.discarded >= 0.0005:
        said.append(f"{percent(candidate.discarded)} of draws are left out for a negative hazard")
    if model.is_relative:
        said.append("fitted to the excess hazard")
    return [f"{model.aic:,.1f}", f"{candidate.aic_gap:.1f}", f"{model.bic:,.1f}", "; ".join(said)]


def fit_table(appraisal: Appraisal, shown: Sequence[str], failed_kind: str | None = None) -> Table:
    """Tabulate the AIC, BIC and parameters of the survival models that are `shown`.

    The models that could not be fitted follow: all of them, or only those of `failed_kind`.
    """
    rows = [[appraisal.label(name), *fit(appraisal, name)] for name in shown]
    rows += [
        [appraisal.label(name), "–", "–", "–", f"Failed. {why}"]
        for name, why in appraisal.failures.items()
        if failed_kind in (None, LIFETIMES[name].kind)
    ]
    return Table(["Model", "AIC", "Above the best", "BIC", "Parameters"], rows)


def third_step(appraisal: Appraisal, survival: Survival) -> str:
    """Return the heading of model selection's third step, the check of survival at one time."""
    at = appraisal.observed_at
    if at is None:
        return STEPS[3]
    return sensitive(STEPS[3] if at == survival.target else f"Survival at {survival.time(at)}")


def experts_view(appraisal: Appraisal) -> str:
    """Return a sentence giving the experts' view of the hazard's trend, or saying there is none."""
    if appraisal.observed_at is not None:
        return (
            "These curves follow the data alone, and the experts gave no view of the hazard from "
            "here to the horizon. Whether each shape is plausible is the team's judgement."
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


def shape_table(appraisal: Appraisal, shown: Sequence[str], survival: Survival) -> Table:
    """Tabulate each model's hazard at the end of follow-up and later, and its shape between."""
    judged = "Residual hazard" if appraisal.residual else "Hazard"
    rows = []
    for name in shown:
        candidate = appraisal.candidates[name]
        rates = [amount(rate, 3) for rate in candidate.hazards] if candidate.hazards else ["–", "–"]
        shape = (candidate.shape or "not known").capitalize()
        if candidate.detour:
            shape += f"; once bent, it first {candidate.detour}"
        if candidate.below_population:
            shape += "; dips below the population's"
        rows.append([appraisal.label(name), *rates, shape])
    until = survival.target if appraisal.observed_at is None else appraisal.horizon
    at = [
        compose("{} at {}", sensitive(judged), time)
        for time in (sensitive(survival.time(appraisal.end)), public(survival.time(until)))
    ]
    return Table(["Model", *at, "In between, it"], rows)


def verdict(appraisal: Appraisal, kept: Collection[str]) -> str:
    """Say which models remain, adding that results are needed for each if there are several."""
    return remaining(appraisal, kept) + (f" {FOR_EACH}" if len(kept) > 1 else "")


def remaining(appraisal: Appraisal, kept: Collection[str]) -> str:
    """Return a sentence that lists the survival models that remain after exclusions."""
    labels = list(map(appraisal.label, kept))
    if not labels:
        return "No model remains: each was excluded, or could not be fitted."
    if len(labels) == 1:
        return f"One model remains: {labels[0]}."
    return f"{len(labels)} models remain: {listed(labels)}."


def refusals(appraisal: Appraisal, draws: Mapping[str, DrawsSummary | str]) -> str:
    """Return a sentence naming the models from which no curves could be sampled, or else ""."""
    refused = [appraisal.label(name) for name, drawn in draws.items() if isinstance(drawn, str)]
    if not refused:
        return ""
    which = "any of them" if 1 < len(refused) == len(draws) else listed(refused)
    return f" No curves could be drawn from {which}. The section on the choice of model says why."


def restricted_mean(survival: Survival) -> str:
    """Return the label for an endpoint's restricted mean, such as "Restricted mean survival"."""
    if survival.outcome == OVERALL.outcome:
        return "Restricted mean survival"
    return f"Restricted mean time {survival.outcome.removeprefix('still ')}"


def base_case(choice: ModelChoice) -> str:
    """Say which model is the base case and why, or return "" if there is none."""
    if choice.base_case_model is None:
        return ""
    through = ", through the experts' median" if choice.appraisal.observed_at is None else ""
    label = choice.appraisal.label(choice.base_case_model)
    return f"The base case is {label}, at its best estimate{through}. {why_base_case(choice)}"


def why_base_case(choice: ModelChoice) -> str:
    """Return a sentence explaining why the base-case model was chosen."""
    if choice.with_curves[0] == choice.base_case:
        return "The team named it."
    if choice.appraisal.candidates[choice.with_curves[0]].uploaded:
        return "It was uploaded, and no fitted model that was carried forward gives curves."
    return "Of the fitted models that were carried forward and give curves, it has the lowest AIC."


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


def capping_note(findings: Findings, view: int, among: Sequence[Findings]) -> str:
    """Say how capping a base-case curve at overall survival changes its mean, or return ""."""
    for found in crossings(among):
        if found.part.key == (findings.quantity.id, view):
            survival = found.part.survival
            before, after = ([amount(m, 3) for m in means] for means in (found.before, found.after))
            return (
                f"This base case passes that of overall survival ({found.whole.model}) at about "
                f"{survival.time(float(f'{found.first_time:.2g}'))}. The exports hold it under, "
                f"which takes its mean to {survival.time(found.horizon)} from {before[0]} to "
                f"{after[0]} {survival.time_unit}, or from {before[1]} to {after[1]} discounted."
            )
    return ""


def material_adjustments(summary: DrawsSummary, arm: str) -> str:
    """Say what calibration had to change in an arm's samples, or return "" if that was little."""
    changes = [
        (summary.swapped, 0.1, "exchanged their elicited value with another sample's"),
        (summary.redrawn, 0.05, "needed new parameters to reach their elicited value"),
        (summary.floored, 0.01, "could not reach their elicited value"),
    ]
    parts = [f"{share:.0%} {what}" for share, least, what in changes if share >= least]
    said = [f"Of the probabilistic samples for {arm}, {listed(parts)}."] if parts else []
    if summary.base_is_capped:
        said.append(
            f"The deterministic curve for {arm} falls short of the experts' median, because the "
            "fitted model is already too low at the end of follow-up."
        )
    return " ".join(said)


def decision(choice: ModelChoice, model: str) -> str:
    """Say whether a survival model was carried forward or excluded, with any reason."""
    candidate, excluded = choice.appraisal.candidates[model], choice.excluded.get(model)
    if excluded and excluded == candidate.proposed and candidate.repeats:
        return f"Left out as a repeat of {choice.appraisal.label(candidate.repeats)}."
    if excluded:
        passed = "" if candidate.proposed else "\nThe software would have kept it."
        return f"Excluded at step {excluded.step}. {excluded.reason}{passed}"
    if (own := choice.overruled.get(model)) and (proposed := candidate.proposed):
        return f"Carried forward. {own.reason}\nThe software proposed otherwise: {proposed.reason}"
    return "Carried forward."
