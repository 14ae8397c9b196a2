"""Writes the extrapolated life-years, gains, the treatment effect and scenarios."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from elicitation_core import numbers
from elicitation_core.numbers import capitalised, stated_percent
from elicitation_core.survival.evidence import in_years
from elicitation_core.survival.fitted import AnalysisKind
from shelf_workshop.charts import gains as charts
from shelf_workshop.charts.spec import Table
from shelf_workshop.declared_text import PUBLIC, compose, join, public, sensitive
from shelf_workshop.documents.document import Document, FigurePart, TablePart
from shelf_workshop.documents.sections import models
from shelf_workshop.documents.sections.extrapolations import (
    Extrapolations,
    basis_of,
    curve_name,
    shown_by,
)
from shelf_workshop.documents.sections.groups import in_batches
from shelf_workshop.presentation import gain_checks, gains
from shelf_workshop.presentation.two_arms import SIGNIFICANT, against_comparator, p_value
from shelf_workshop.workshop.meeting.gains import GainScenario, LifeYears
from shelf_workshop.workshop.meeting.named_results import NamedArm, NamedComparison
from shelf_workshop.workshop.privacy.basis import Shows, basis

_DURATION = {
    "sustained": "expected the treatment effect to last",
    "wanes": "expected the treatment effect to wane",
    "uncertain": "were uncertain whether the treatment effect would last or wane",
}
_NO_RATIO = (
    "The hazard ratio applies at that time, and is omitted if almost nobody is left in an arm."
)
_SIMULATION_ERROR = "The limits of each interval have a Monte Carlo error of 1% to 3% of its width."


def terms(results: Iterable[NamedArm | NamedComparison]) -> str:
    """Return a sentence that states the time horizon and the discount rate of these results."""
    stored = [each.result for each in results]
    horizons = " or ".join(dict.fromkeys(numbers.years(each.horizon) for each in stored))
    rates = " or ".join(dict.fromkeys(stated_percent(each.discount) for each in stored))
    return public(
        f"The time horizon is {horizons}. Results are undiscounted, except those marked as "
        f"discounted ({rates} a year)."
    )


def _lead(found: Extrapolations, some: Sequence[NamedComparison]) -> str:
    """Return a paragraph's lead-in: the shortest name for some comparisons, or "" for them all."""
    if len(some) == len(found.comparisons):
        return ""
    arms = dict.fromkeys(map(gains.versus, some))
    if sum(gains.versus(each) in arms for each in found.comparisons) == len(some):
        return capitalised(f"{'; '.join(arms)}.")
    return f"{'; '.join(map(found.short_title, some))}."


def say_of_each(
    doc: Document,
    found: Extrapolations,
    sentence: Callable[[NamedComparison], str],
    shows: Shows,
    is_remark: bool = False,
) -> None:
    """Add a paragraph for each distinct sentence, naming its comparisons unless it is about all."""
    alike: dict[object, tuple[str, list[NamedComparison]]] = {}
    for position, comparison in enumerate(found.comparisons):
        said = sentence(comparison)
        # That two comparisons share a sentence would itself be revealing.
        key = position if doc.has_confidential_parts else said
        alike.setdefault(key, (said, []))[1].append(comparison)
    add = doc.remark if is_remark else doc.say
    for said, some in alike.values():
        add(said, _lead(found, some), basis_of(shows, some))


def _caption(what: str, comparisons: Sequence[NamedComparison]) -> str:
    if len(comparisons) == 1:
        subjects = [gains.subject(comparisons[0].intervention.survival)]
    else:
        curves = (each.intervention.survival for each in comparisons)
        subjects = list(
            dict.fromkeys(s.endpoint.name if s.endpoint else "Survival" for s in curves)
        )
    versus = "; ".join(dict.fromkeys(map(gains.versus, comparisons)))
    return f"{what}: {versus} ({'; '.join(subjects)})."


def _tables(
    doc: Document,
    found: Extrapolations,
    what: str,
    tabulate: Callable[[NamedComparison], Table | None],
    shows: Shows,
    note: str,
) -> None:
    """Add each comparison's table, merging those that have the same header."""
    tables = ((each, tabulate(each)) for each in found.comparisons)
    for header, alike in doc.by_header((t.header, (each, t.rows)) for each, t in tables if t):
        parts = [
            TablePart(found.short_title(c) if len(alike) > 1 else "", rows, basis_of(shows, [c]))
            for c, rows in alike
        ]
        doc.shared_table(_caption(what, [each for each, _ in alike]), header, parts, note)


def _by_analysis(
    table: Table, kinds: Iterable[AnalysisKind], results: NamedArm | NamedComparison
) -> Table:
    """Return a table with a column for each analysis, whose cells have that analysis's basis."""
    bases = [basis_of(shown_by(kind), [results]) for kind in kinds]
    rows = [[label, *map(sensitive, cells, bases)] for label, *cells in table.rows]
    return Table(table.header, rows)


def write_correlations(doc: Document, found: Extrapolations) -> None:
    """Write which correlations the gains assumed, between the arms and between endpoints."""
    curves = (findings.quantity.survival for findings in found.session.quantities)
    endpoints = {curve.endpoint for curve in curves if curve and curve.endpoint}

    def between_arms(comparison: NamedComparison) -> str:
        others = endpoints - {comparison.intervention.survival.endpoint}
        if len(others) != 1:
            return gain_checks.between_arms(comparison)
        (other,) = others
        return gain_checks.between_arms(comparison, other.own_name or other.name.lower())

    say_of_each(doc, found, between_arms, "judgements")
    arms, by_source = (
        [arm for arm in found.arms if arm.result.correlation],
        dict[str, list[float]](),
    )
    for each in filter(None, (arm.result.correlation for arm in arms)):
        by_source.setdefault(each.source, []).append(each.value)
    clauses = []
    for source, values in by_source.items():
        ends = dict.fromkeys(map(numbers.ratio, (min(values), max(values))))
        clauses.append(f"{' to '.join(ends)} ({gain_checks.SOURCES[source]})")
    if clauses:
        said = "In each arm, overall survival and {} were sampled with a correlation of {}."
        doc.say(
            compose(said, public(found.capped_endpoints), ", or ".join(clauses)),
            basis=basis_of("trial", arms),
        )


def _write_gains(doc: Document, found: Extrapolations, in_brief: bool) -> None:
    doc.subsection("The gain under each analysis")
    _tables(
        doc,
        found,
        "Restricted means and the gain",
        lambda c: _by_analysis(gains.analyses_table(c), c.result.analyses, c),
        "judgements",
        compose(
            "Means and gains are averages of the probabilistic samples. The deterministic gain "
            "comes from a single curve for each arm, and so can differ from the average. {}",
            terms(found.comparisons),
        ),
    )
    say_of_each(
        doc, found, lambda c: " ".join(gains.missing_analyses(c.result.analyses)), "trial", True
    )
    # The report's summary has already given them.
    if not in_brief:
        write_correlations(doc, found)
    for title, arms in found.sets:
        if len(arms) > 1 and not arms[0].indirect:
            lead, of = f"{title}.", basis_of("trial", arms)
            if not in_brief:
                doc.say(join(" ", map(gain_checks.between_endpoints, arms)), lead, of)
            capped = (gain_checks.capping(arm, found.base_case(arm)) for arm in arms)
            doc.remark(join(" ", capped), lead, of)


def _write_lone_arms(doc: Document, found: Extrapolations) -> None:
    """Write the mean survival of the arms that are in no comparison."""
    doc.subsection("Mean survival under each analysis")
    tables = []
    for arm in found.lone_arms:
        kinds = [kind for kind in gains.ANALYSES if kind in arm.result.analyses]
        table = _by_analysis(gains.means_table([arm], found.base_case(arm)), kinds, arm)
        part = TablePart(curve_name(found.member(arm)), table.rows, basis_of("judgements", [arm]))
        tables.append((table.header, part))
    for header, parts in doc.by_header(tables):
        caption = f"Restricted means: {'; '.join(part.title for part in parts)}."
        doc.shared_table(caption, header, parts, terms(found.lone_arms))
    for arm in found.lone_arms:
        lead, of = f"{curve_name(found.member(arm))}.", basis_of("trial", [arm])
        doc.say(gain_checks.between_endpoints(arm), lead, of)
        capped = gain_checks.capping(arm, found.base_case(arm))
        doc.remark(join(" ", [*gains.missing_analyses(arm.result.analyses), capped]), lead, of)


def _unadjusted(found: Extrapolations, arm: NamedArm) -> str:
    """Return the survival that an arm's base-case model predicts, and the range over its models."""
    choice = found.member(arm).choice
    predicted = {name: choice.appraisal.candidates[name].at_target.centre for name in choice.draws}
    low, high = (numbers.percent(pick(predicted.values())) for pick in (min, max))
    return numbers.percent(predicted[arm.result.model]) + (f" [{low} to {high}]" * (low != high))


def _write_bayesian_check(doc: Document, found: Extrapolations) -> None:
    """Write the check of TSD 26's Recommendation 21, if there is a Bayesian analysis."""
    if not (arms := [arm for arm in found.arms if "bayesian" in arm.result.analyses]):
        return
    doc.subsection("The fitted and Bayesian models compared with the elicited values")
    doc.say(gain_checks.RECOMMENDATION_21, basis=PUBLIC)
    doc.remark(gain_checks.bayesian_verdict(arms), basis=basis_of("trial", arms))
    by_subject: dict[str, list[NamedArm]] = {}
    for arm in arms:
        by_subject.setdefault(gains.subject(arm.survival), []).append(arm)
    parts = []
    for subject, own in by_subject.items():
        rows = [
            [name, _unadjusted(found, arm), *rest]
            for arm in own
            for name, *rest in gain_checks.bayesian_table([arm]).rows
        ]
        parts.append(TablePart(subject, rows, basis_of("trial", own)))
    first, *others = gain_checks.bayesian_table([]).header
    doc.shared_table(
        "Survival at the elicitation time: fitted, elicited and Bayesian.",
        [first, "Fitted [range]", *others],
        parts,
        public(
            "The fitted value is from the base-case model before calibration, and its range "
            "covers all the models carried forward. The relative width is the width of the "
            "Bayesian interval as a percentage of the width of the elicited interval."
        ),
    )


def _write_survival(doc: Document, found: Extrapolations) -> None:
    doc.subsection("Survival over time")
    note = public(
        "Each value is deterministic, and is followed by its 90% interval from the probabilistic "
        "samples."
    )
    _tables(
        doc,
        found,
        "Survival at landmark times in the base case",
        gains.landmark_table,
        "trial",
        public(f"{note} {_NO_RATIO}"),
    )
    parts = (
        TablePart(
            curve_name(found.member(arm)),
            charts.survival_table([arm], found.base_case(arm)).rows,
            basis_of("trial", [arm]),
        )
        for arm in found.lone_arms
    )
    doc.shared_table(
        "Survival at landmark times in the base case, by arm.", ["Time", "Estimate"], parts, note
    )


def _cox_rows(found: Extrapolations) -> list[TablePart]:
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


def _write_treatment_effect(doc: Document, found: Extrapolations) -> None:
    cox = _cox_rows(found)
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
        caption = _caption("The gain in the main scenarios", found.comparisons)
        doc.shared_table(caption, gains.SCENARIO_HEADER, parts, _scenario_note(found.comparisons))


def _every_scenario(doc: Document, comparison: NamedComparison) -> None:
    rows = gains.scenarios(comparison)
    parts = list(_scenario_parts(comparison, rows))
    for position, band in gains.scenario_table(rows)[1].items():
        parts[position] = parts[position]._replace(title=band)
    caption = _caption("The gain in every scenario", [comparison])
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


def _write_models(doc: Document, found: Extrapolations) -> None:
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


def write(doc: Document, found: Extrapolations, in_brief: bool = False) -> None:
    """Write the section on life-years and gains, if there are any that are up to date.

    In brief, it tabulates only the main scenarios, and gives the others without intervals.
    """
    if not found.arms:
        if _cox_rows(found):
            doc.section("Comparison of the arms")
            _write_treatment_effect(doc, found)
        return
    doc.section("Life-years and the treatment effect" if found.comparisons else "Life-years")
    if found.comparisons:
        _write_gains(doc, found, in_brief)
    if found.lone_arms:
        _write_lone_arms(doc, found)
    _write_bayesian_check(doc, found)
    _write_survival(doc, found)
    _write_treatment_effect(doc, found)
    _write_models(doc, found)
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
    write_influence(doc, found)
