"""Life-years and gains in words and tables, for the pages and the documents."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from elicitation_core import numbers
from elicitation_core.numbers import stated_percent
from elicitation_core.survival.appraisal import Appraisal, DrawsSummary
from elicitation_core.survival.evidence import in_years
from elicitation_core.survival.fitted import AnalysisKind
from elicitation_core.survival.means import Spread
from shelf_workshop.charts import gains as charts
from shelf_workshop.charts.spec import Chart, Table
from shelf_workshop.declared_text import compose, join, public, sensitive
from shelf_workshop.workshop.meeting.gains import ArmOutcome, Difference, GainScenario, LifeYears
from shelf_workshop.workshop.meeting.named_results import NamedArm, NamedComparison
from shelf_workshop.workshop.questions.endpoints import OVERALL
from shelf_workshop.workshop.questions.quantities import Survival

ANALYSES: dict[AnalysisKind, str] = {
    "fitted": "Fitted",
    "calibrated": "Calibrated",
    "bayesian": "Bayesian",
}
MEANINGS: dict[AnalysisKind, str] = {
    "fitted": "The model is fitted to the trial alone, and the experts only help to choose it.",
    "calibrated": "The model follows the trial to the end of follow-up, and is then calibrated to "
    "the elicited distribution.",
    "bayesian": "The model is fitted to the trial and the elicited distribution together. This "
    "counts the trial twice, because the experts had seen it.",
}
SCENARIO_HEADER = (
    "Scenario",
    public("Gain (90% interval)"),
    public("Discounted gain (90% interval)"),
)
_SCENARIO_GROUPS = {
    "waning": "Waning of the treatment effect",
    "pool": "The experts' own distributions, calibrated",
    "without": "The experts' own distributions, calibrated",
    "models": "Each model carried forward",
}


def unit(survival: Survival) -> str:
    """Return the unit of an endpoint's mean, such as "life-years" for overall survival."""
    if survival.outcome == OVERALL.outcome:
        return "life-years"
    return f"years {survival.outcome.removeprefix('still ')}"


def subject(survival: Survival) -> str:
    """Name an endpoint with any subgroup, such as "Overall survival, aged over 65"."""
    endpoint = survival.endpoint.name if survival.endpoint else "Survival"
    return ", ".join(filter(None, [endpoint, survival.subgroup]))


def versus(comparison: NamedComparison) -> str:
    """Name a comparison by its arms, the intervention first."""
    return f"{comparison.intervention.name} versus {comparison.comparator.name}"


def title(comparison: NamedComparison) -> str:
    """Name a comparison by its endpoint, subgroup and arms."""
    return f"{subject(comparison.intervention.survival)}: {versus(comparison)}"


def _name(arm: NamedArm) -> str:
    """Return an arm's name, which is public unless it includes that of a rival view."""
    return arm.name if arm.view_name else public(arm.name)


def _with_interval(figure: LifeYears, measured_in: str, discount: float) -> str:
    return compose(
        "{} {} (90% interval {}), or {} ({}) when discounted at {} a year",
        numbers.life_years(figure.plain.centre),
        public(measured_in),
        numbers.interval(figure.plain),
        numbers.life_years(figure.discounted.centre),
        numbers.interval(figure.discounted),
        public(stated_percent(discount)),
    )


def gain(comparison: NamedComparison, kind: AnalysisKind | None = None) -> str:
    """State the gain under an analysis, by default the base case, or say why there is none."""
    result, kind = comparison.result, kind or comparison.base_case
    if (found := comparison.difference(kind)) is None:
        return f"The {in_sentence(kind)} analysis gave no gain. {result.analyses.get(kind, '')}"
    return compose(
        "Over {}, the estimated gain with {} compared with {} was {}.",
        public(numbers.years(result.horizon)),
        _name(comparison.intervention),
        _name(comparison.comparator),
        _with_interval(found.gain, unit(comparison.intervention.survival), result.discount),
    )


def mean_survival(arm: NamedArm, kind: AnalysisKind) -> str:
    """State one arm's mean survival under an analysis, or say why there is none."""
    result = arm.result
    if (found := arm.outcome(kind)) is None:
        return f"The {in_sentence(kind)} analysis gave no curves. {result.analyses.get(kind, '')}"
    return compose(
        "Over {}, the estimated mean with {} was {}.",
        public(numbers.years(result.horizon)),
        _name(arm),
        _with_interval(found.life_years, unit(arm.survival), result.discount),
    )


def chance_of_loss(comparison: NamedComparison) -> str:
    """State the base case's probability that the comparator is the better, or return ""."""
    if (found := comparison.difference()) is None:
        return ""
    return compose(
        "The probability that {} gives the longer mean survival was {}.",
        _name(comparison.comparator),
        numbers.chance(found.chance_of_loss),
    )


def in_sentence(kind: AnalysisKind) -> str:
    """Return an analysis's name as it is written in the middle of a sentence."""
    return ANALYSES[kind] if kind == "bayesian" else kind


def analysis_label(kind: AnalysisKind, base_case: AnalysisKind) -> str:
    """Name an analysis, and say if it is the base case."""
    return public(ANALYSES[kind] + (" (base case)" if kind == base_case else ""))


def models(arms: Sequence[NamedArm]) -> str:
    """Name the arms' base-case models, once if they are the same."""
    labels = [arm.label(arm.result.model) for arm in arms]
    if len(set(labels)) == 1:
        return sensitive(labels[0])
    return sensitive("; ".join(f"{m} for {arm.name}" for m, arm in zip(labels, arms, strict=True)))


def _figure_rows(name: str, figures: Sequence[LifeYears | None]) -> list[list[str]]:
    """Return rows for a figure under each analysis: plain, discounted and deterministic."""
    rows: list[list[str]] = [
        [name],
        [compose("{}, discounted", name)],
        [compose("{}, deterministic", name)],
    ]
    for figure in figures:
        rows[0].append(numbers.with_interval(figure.plain) if figure else "–")
        rows[1].append(numbers.with_interval(figure.discounted) if figure else "–")
        rows[2].append(numbers.life_years(figure.deterministic[0]) if figure else "–")
    return rows


def _arm_rows(arm: NamedArm, kinds: Sequence[AnalysisKind]) -> list[list[str]]:
    outcomes = map(arm.outcome, kinds)
    means = [outcome.life_years if outcome else None for outcome in outcomes]
    return _figure_rows(compose("Mean with {}", _name(arm)), means)


def analyses_table(comparison: NamedComparison) -> Table:
    """Tabulate each arm's mean survival and the gain, with a column for each analysis."""
    kinds = list(comparison.result.analyses)
    found = list(map(comparison.difference, kinds))
    losses = [numbers.chance(each.chance_of_loss).capitalize() if each else "–" for each in found]
    return Table(
        [
            public(f"{unit(comparison.intervention.survival).capitalize()} (90% interval)"),
            *(analysis_label(kind, comparison.base_case) for kind in kinds),
        ],
        [
            _arm_rows(comparison.intervention, kinds)[0],
            _arm_rows(comparison.comparator, kinds)[0],
            *_figure_rows(public("Gain"), [each.gain if each else None for each in found]),
            [public("Probability that the gain is negative"), *losses],
        ],
    )


def means_table(arms: Sequence[NamedArm], base_case: AnalysisKind) -> Table:
    """Tabulate the mean survival of arms that are not compared, with a column for each analysis."""
    kinds = [kind for kind in ANALYSES if any(kind in arm.result.analyses for arm in arms)]
    return Table(
        [
            public(f"{unit(arms[0].survival).capitalize()} (90% interval)"),
            *(analysis_label(kind, base_case) for kind in kinds),
        ],
        [row for arm in arms for row in _arm_rows(arm, kinds)],
    )


def means_by_model(
    appraisal: Appraisal, draws: Mapping[str, DrawsSummary | str], survival: Survival
) -> Table:
    """Tabulate one arm's mean in years under each model carried forward, before any cap."""

    def cell(mean: Spread) -> str:
        factor = in_years(survival.time_unit)
        return numbers.with_interval(mean, lambda value: numbers.life_years(factor * value))

    is_calibrated, rows = appraisal.observed_at is None, []
    for name, drawn in draws.items():
        fitted = appraisal.candidates[name]
        row = [sensitive(appraisal.label(name)), cell(fitted.mean), cell(fitted.discounted_mean)]
        if is_calibrated and isinstance(drawn, str):
            row += ["No result"] * 2
        elif is_calibrated and isinstance(drawn, DrawsSummary):
            row += [cell(drawn.mean), cell(drawn.discounted_mean)]
        rows.append(row)
    header = [
        public(f"{unit(survival).capitalize()} (90% interval)"),
        "Fitted",
        "Fitted, discounted",
    ]
    return Table(header + (["Calibrated", "Calibrated, discounted"] if is_calibrated else []), rows)


def missing_analyses(analyses: Mapping[AnalysisKind, ArmOutcome | Difference | str]) -> list[str]:
    """Return a remark on each analysis that gave no figures, saying why."""
    return [
        f"The {in_sentence(kind)} analysis gave no result. {why}"
        for kind, why in analyses.items()
        if isinstance(why, str)
    ]


def landmark_table(comparison: NamedComparison, kind: AnalysisKind | None = None) -> Table:
    """Tabulate both arms' survival at the landmark years, its difference and the hazard ratio."""
    arms, found = comparison.arms[::-1], comparison.difference(kind)
    survival = charts.survival_table(arms, kind or comparison.base_case)
    rows = []
    for time, row in zip(charts.landmarks(arms), survival.rows, strict=True):
        apart = ratio = "–"
        if found:
            apart = numbers.with_interval(found.survival.at(time), numbers.points)
        if found and time <= max(found.hazard_ratio.times, default=0):
            ratio = numbers.with_interval(found.hazard_ratio.at(time), numbers.ratio)
        rows.append([*row, apart, ratio])
    return Table([*survival.header, "Difference (percentage points)", "Hazard ratio"], rows)


class ScenarioRow(NamedTuple):
    """A row of the scenario table, under its `group`. Text in place of a gain says why.

    A row for a model also has that model's deterministic gain when it is only `fitted`.
    """

    group: str
    label: str
    gain: LifeYears | str
    fitted: float | None = None


def _scenario_label(
    comparison: NamedComparison, scenario: GainScenario, letters: Mapping[str, str] | None
) -> str:
    if scenario.kind == "models":
        used = zip(comparison.arms, scenario.models, strict=True)
        changed = [(arm, model) for arm, model in used if model != arm.result.model]
        if not changed:
            return sensitive(f"{models(comparison.arms)}, as in the base case")
        arm, model = changed[0]
        only = "" if len(set(scenario.models)) == 1 else f", for {arm.name} only"
        return sensitive(arm.label(model) + only)
    if scenario.kind == "pool":
        return public("Linear pool of all the experts")
    if scenario.waning:
        start, stop = map(numbers.years, scenario.waning)
        when = f"at {start}" if start == stop else f"from {start.split()[0]} to {stop}"
        return compose("Effect wanes {}", sensitive(when))
    letter = scenario.expert if letters is None else letters.get(scenario.expert, "?")
    return f"Linear pool without Expert {letter}"


def scenarios(
    comparison: NamedComparison, letters: Mapping[str, str] | None = None
) -> list[ScenarioRow]:
    """Return the gain under each analysis, and then with one thing changed from the base case.

    A session names experts by letter. For a draft's results, give their `letters` by id.
    """
    rows = []
    for kind, found in comparison.result.analyses.items():
        label = analysis_label(kind, comparison.base_case)
        if isinstance(found, str):
            rows.append(ScenarioRow("Analysis", label, found))
        else:
            fitted = found.gain.deterministic[0] if kind == "fitted" else None
            rows.append(ScenarioRow("Analysis", label, found.gain, fitted))
    # After the base case's models come those that both arms share.
    ordered = sorted(
        comparison.result.scenarios,
        key=lambda each: (each.models != comparison.result.models, len(set(each.models))),
    )
    for scenario_kind, group in _SCENARIO_GROUPS.items():
        alike = [
            ScenarioRow(
                group,
                _scenario_label(comparison, each, letters),
                each.gain,
                each.fitted[0] if each.fitted else None,
            )
            for each in ordered
            if each.kind == scenario_kind
        ]
        rows += sorted(alike, key=lambda row: row.label) if scenario_kind == "without" else alike
    return rows


def scenario_table(
    rows: Sequence[ScenarioRow], with_fitted: bool = False
) -> tuple[Table, dict[int, str]]:
    """Return the scenario table, and the subheading that goes above each group's first row."""
    cells, bands = [], {}
    for i, (group, label, found, fitted) in enumerate(rows):
        if not i or rows[i - 1].group != group:
            bands[i] = group
        if isinstance(found, str):
            cells.append([label, "No result", "No result"])
        else:
            cells.append([label, *map(numbers.with_interval, (found.plain, found.discounted))])
        if with_fitted:
            cells[-1].append("" if fitted is None else numbers.life_years(fitted))
    last = ["Fitted gain (deterministic)"] if with_fitted else []
    return Table([*SCENARIO_HEADER, *last], cells), bands


def missing_scenarios(rows: Sequence[ScenarioRow]) -> Iterator[str]:
    """Yield a remark for each reason why scenarios gave no result, naming those scenarios."""
    labels: dict[str, list[str]] = {}
    for row in rows:
        if isinstance(row.gain, str):
            labels.setdefault(row.gain, []).append(row.label)
    for why, names in labels.items():
        yield f"No result for: {'; '.join(names)}. {why}"


def scenario_chart(comparison: NamedComparison, rows: Sequence[ScenarioRow]) -> Chart | None:
    """Chart the gain in these scenarios, or return None if none gave a gain."""
    found = [(row.label, row.gain.plain) for row in rows if isinstance(row.gain, LifeYears)]
    base = comparison.difference()
    return charts.gains(found, base.gain.plain if base else None) if found else None


def range_over_models(comparison: NamedComparison) -> str:
    """Say how far the gain varies among the models carried forward, or return "" for only one."""
    own = [each for each in comparison.result.scenarios if each.kind == "models"]
    drawn = [each.gain.plain.centre for each in own if isinstance(each.gain, LifeYears)]
    if len(drawn) < 2:
        return ""

    def ranged(values: Sequence[float]) -> str:
        return f"{numbers.life_years(min(values))} to {numbers.life_years(max(values))}"

    said = compose(
        "Across the models carried forward, the gain in the {} analysis ranged from {} {}.",
        public(in_sentence(own[0].analysis)),
        ranged(drawn),
        public(unit(comparison.intervention.survival)),
    )
    fitted = [each.fitted[0] for each in own if each.fitted and each.analysis != "fitted"]
    if not fitted:
        return said
    alone = compose("As fitted to the trial alone, they gave {} (deterministic).", ranged(fitted))
    return join(" ", [said, alone])
