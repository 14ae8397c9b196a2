"""Writes the gain with each model, in each scenario, and with each expert left out."""

from collections.abc import Iterable, Iterator, Sequence

from elicitation_core import numbers
from elicitation_core.survival.evidence import in_years
from elicitation_core.survival.fitted import AnalysisKind
from shelf_workshop.declared_text import PUBLIC, compose, public, sensitive
from shelf_workshop.documents.document import Document, TablePart
from shelf_workshop.documents.sections import models
from shelf_workshop.documents.sections.comparison_text import caption_for, say_of_each, terms
from shelf_workshop.documents.sections.extrapolations import (
    Extrapolations,
    basis_of,
    curve_name,
    shown_by,
)
from shelf_workshop.documents.sections.groups import in_batches
from shelf_workshop.presentation import gains
from shelf_workshop.workshop.meeting.gains import GainScenario, LifeYears
from shelf_workshop.workshop.meeting.named_results import NamedArm, NamedComparison

_SIMULATION_ERROR = "The limits of each interval have a Monte Carlo error of 1% to 3% of its width."


def _scenario_parts(
    comparison: NamedComparison, rows: Sequence[gains.ScenarioRow]
) -> Iterator[TablePart]:
    """Yield a part of the scenario table for each row, since their bases differ."""
    kinds = list(comparison.result.analyses)
    for position, row in enumerate(gains.scenario_table(rows)[0].rows):
        # The analyses come first, and each later row changes one thing in the base case.
        kind = kinds[position] if position < len(kinds) else comparison.base_case
        yield TablePart("", [row], basis_of(shown_by(kind), [comparison]))


def with_scenarios(comparison: NamedComparison, *kinds: str) -> NamedComparison:
    """Return a comparison with only these kinds of scenario."""
    kept = tuple(each for each in comparison.result.scenarios if each.kind in kinds)
    result = comparison.result.model_copy(update={"scenarios": kept})
    return NamedComparison(result, *comparison.arms, comparison.base_case)


def _scenario_note(comparisons: Sequence[NamedComparison]) -> str:
    kinds = {scenario.kind for each in comparisons for scenario in each.result.scenarios}
    waning = (
        "The experts may already have allowed for waning in their judgements, in which case the "
        "waning scenario counts it twice."
    )
    said = [
        "Gains are in years.",
        terms(comparisons),
        _SIMULATION_ERROR,
        waning if "waning" in kinds else "",
        "In the linear pool scenario, the curves were calibrated to the average of the experts' "
        "individual distributions instead of the group's."
        if "pool" in kinds
        else "",
    ]
    return public(" ".join(filter(None, said)))


def _main_scenarios(doc: Document, found: Extrapolations) -> None:
    """Add one table of the gain under each analysis, with waning and with the linear pool."""
    parts = []
    for each in found.comparisons:
        first, *rest = _scenario_parts(
            each, gains.scenarios(with_scenarios(each, "waning", "pool"))
        )
        parts += [first._replace(title=found.short_title(each)), *rest]
    if parts:
        caption = caption_for("The gain in the main scenarios", found.comparisons)
        doc.shared_table(caption, gains.SCENARIO_HEADER, parts, _scenario_note(found.comparisons))


def _every_scenario(doc: Document, comparison: NamedComparison) -> None:
    rows = gains.scenarios(comparison)
    parts = list(_scenario_parts(comparison, rows))
    for position, band in gains.scenario_table(rows)[1].items():
        parts[position] = parts[position]._replace(title=band)
    caption = caption_for("The gain in every scenario", [comparison])
    doc.shared_table(caption, gains.SCENARIO_HEADER, parts, _scenario_note([comparison]))


def _gain_with(comparison: NamedComparison, model: str) -> str:
    """Return a model's cell in the table of gains: in the base-case analysis, and as fitted."""
    used = [each for each in comparison.result.scenarios if model in each.models]
    # A base-case model also stands in for the other arm in each of that arm's own scenarios.
    own = [each for each in used if set(each.models) == {model}]
    own = own or [each for each in used if each.models == comparison.result.models]
    if not (own or used):
        return "–"
    scenario = (own or used)[0]
    gain = scenario.gain
    figures = [numbers.life_years(gain.deterministic[0]) if isinstance(gain, LifeYears) else "None"]
    if scenario.analysis != "fitted" and scenario.fitted:
        figures.append(numbers.life_years(scenario.fitted[0]))
    mark = "*" if scenario.models == comparison.result.models else ""
    if len(set(scenario.models)) > 1:
        mark += "†" if scenario.models[1] == model else "‡"
    return " / ".join(figures) + mark


def range_over_models(comparison: NamedComparison) -> str:
    """Say how far the deterministic gain varies among the models, or return "" for only one."""
    own = [each for each in comparison.result.scenarios if each.kind == "models"]
    drawn = [each.gain.deterministic[0] for each in own if isinstance(each.gain, LifeYears)]
    values: dict[AnalysisKind, list[float]] = {
        comparison.base_case: drawn,
        "fitted": [each.fitted[0] for each in own if each.fitted],
    }
    ranges = [
        f"from {numbers.life_years(min(found))} to {numbers.life_years(max(found))} years in the "
        f"{gains.in_sentence(kind)} analysis"
        for kind, found in values.items()
        if len(found) > 1
    ]
    if not ranges:
        return ""
    return f"Depending on the model, the deterministic gain ranged {', and '.join(ranges)}."


def _mean_with(found: Extrapolations, arm: NamedArm, model: str) -> str:
    """Return a model's cell in the table of an arm's means: calibrated, and as fitted."""
    choice, unit = found.member(arm).choice, in_years(arm.survival.time_unit)
    if (drawn := choice.draws.get(model)) is None:
        return "–"
    figures = [numbers.life_years(unit * choice.appraisal.candidates[model].mean.centre)]
    if "calibrated" in arm.result.analyses:
        means = None if isinstance(drawn, str) else drawn.base_means
        figures.insert(0, numbers.life_years(unit * means[0]) if means else "None")
    return " / ".join(figures) + ("*" if model == arm.result.model else "")


def _by_model(
    doc: Document, caption: str, labels: dict[str, str], columns: dict[str, list[str]], note: str
) -> None:
    """Add tables with a row for each of the models' `labels`, and these columns of cells."""
    for part, titles in enumerate(in_batches(list(columns), models.MOST_COLUMNS)):
        rows = list(zip(labels.values(), *(columns[title] for title in titles), strict=True))
        # A confidential table keeps its empty rows, which would show what had been excluded.
        rows = [row for row in rows if doc.has_confidential_parts or set(row[1:]) != {"–"}]
        doc.shared_table(
            f"{caption}{', continued' if part else ''}.",
            ["Model", *titles],
            [TablePart("", rows, PUBLIC)],
            public(note),
        )


def write_models(doc: Document, found: Extrapolations) -> None:
    """Write the gain, or an uncompared arm's mean, with each model that was carried forward."""
    labels = models.model_labels(map(found.member, found.arms))
    direct = [each for each in found.comparisons if not each.result.indirect]
    if not (direct or found.lone_arms):
        return
    doc.subsection("Results with each model carried forward")
    analyses = " or ".join(dict.fromkeys(gains.in_sentence(each.base_case) for each in direct))
    order = f"\n({analyses} / fitted)"
    about = f"Each cell gives the deterministic, undiscounted gain in the {analyses} analysis"
    if any(each.base_case != "fitted" for each in direct):
        about += " and, after the slash, in the fitted (unadjusted) analysis"
    _by_model(
        doc,
        "The gain in years with each model carried forward",
        labels,
        {
            found.short_title(each) + ("" if each.base_case == "fitted" else order): [
                sensitive(_gain_with(each, name), basis_of("trial", [each])) for name in labels
            ]
            for each in direct
        },
        f"{about}. The base case is marked *. A cell is marked † if the model was used for the "
        "intervention only, or ‡ if for the comparator only, and the other arm then kept its "
        "base-case curve. A dash shows that the model was not carried forward in either arm.",
    )
    _by_model(
        doc,
        "Mean survival in years with each model carried forward",
        labels,
        {
            curve_name(found.member(arm)): [
                sensitive(_mean_with(found, arm, name), basis_of("trial", [arm])) for name in labels
            ]
            for arm in found.lone_arms
        },
        "Each cell gives the deterministic, undiscounted mean, before any cap at overall survival. "
        "Where there are two figures, the first is calibrated and the second is as fitted. * marks "
        "the base case. A dash shows that the model was not carried forward.",
    )


def _mean_gains(comparison: NamedComparison, kind: str) -> list[tuple[float, GainScenario]]:
    """Return the mean gain in each scenario of one kind that gave a result, the lowest first."""
    own = (each for each in comparison.result.scenarios if each.kind == kind)
    found = [(s.gain.plain.centre, s) for s in own if isinstance(s.gain, LifeYears)]
    return sorted(found, key=lambda pair: pair[0])


def with_experts_left_out(found: Extrapolations) -> list[NamedComparison]:
    """Return the comparisons that have a scenario without each expert."""
    return [c for c in found.comparisons if any(s.kind == "without" for s in c.result.scenarios)]


def largest_influence(comparisons: Iterable[NamedComparison]) -> str:
    """Return the most that leaving out one expert changed a pooled gain, with its unit."""
    # The gains are rounded first, so that this agrees with the table.
    shifts = [
        abs(round(gain, 2) - round(pooled, 2))
        for each in comparisons
        for pooled, _ in _mean_gains(each, "pool")
        for gain, _ in _mean_gains(each, "without")
    ]
    return f"{numbers.life_years(max(shifts))} years" if shifts else "an unknown amount"


def write_influence(doc: Document, found: Extrapolations) -> None:
    """Write how far the gain changes when each expert in turn is left out of the linear pool."""
    if not (checked := with_experts_left_out(found)):
        return
    parts = []
    for each in checked:
        pool, without = _mean_gains(each, "pool"), _mean_gains(each, "without")
        cells = ["No result"] * 3
        if pool and without:
            ends = without[0], without[-1]
            cells = [numbers.life_years(pool[0][0])]
            cells += [f"{numbers.life_years(gain)} (without Expert {s.expert})" for gain, s in ends]
        base = each.difference()
        said = numbers.life_years(base.gain.plain.centre) if base else "No result"
        cells.append(sensitive(said, basis_of(shown_by(each.base_case), [each])))
        parts.append(
            TablePart("", [[found.short_title(each), *cells]], basis_of("judgements", [each]))
        )
    doc.subsection("The influence of individual experts")
    doc.say(
        compose(
            "To test whether any one expert drove the result, the curves were calibrated to the "
            "linear pool of all the experts, and then to the pool with each expert left out in "
            "turn. Leaving out one expert changed the pool's gain by up to {}.",
            largest_influence(checked),
        ),
        basis=basis_of("judgements", checked),
    )
    doc.shared_table(
        "The undiscounted gain in years when one expert is left out of the linear pool.",
        ["Comparison", "Pool of all experts", "Lowest gain", "Highest gain", "Base case"],
        parts,
    )


def write_scenarios(doc: Document, found: Extrapolations, in_brief: bool) -> None:
    """Write the gain in every scenario or, in brief, in the main ones."""
    if found.comparisons:
        doc.subsection("Scenario analyses")
    if in_brief:
        _main_scenarios(doc, found)
    else:
        for comparison in found.comparisons:
            _every_scenario(doc, comparison)

    def missing(comparison: NamedComparison) -> str:
        shown = with_scenarios(comparison, "waning", "pool") if in_brief else comparison
        rows = gains.scenarios(shown)[len(comparison.result.analyses) :]
        return " ".join(gains.missing_scenarios(rows))

    say_of_each(doc, found, missing, "trial", is_remark=True)
