"""Writes the section on the extrapolated life-years and gains."""

from collections.abc import Callable, Iterable

from elicitation_core import numbers
from elicitation_core.survival.fitted import AnalysisKind
from shelf_workshop.charts import gains as charts
from shelf_workshop.charts.spec import Table
from shelf_workshop.declared_text import PUBLIC, compose, join, public, sensitive
from shelf_workshop.documents.document import Document, TablePart
from shelf_workshop.documents.sections.comparison_text import caption_for, say_of_each, terms
from shelf_workshop.documents.sections.extrapolations import (
    Extrapolations,
    basis_of,
    curve_name,
    shown_by,
)
from shelf_workshop.documents.sections.gain_scenarios import (
    write_influence,
    write_models,
    write_scenarios,
)
from shelf_workshop.documents.sections.treatment_effect import cox_rows, write_treatment_effect
from shelf_workshop.presentation import gain_checks, gains
from shelf_workshop.workshop.meeting.named_results import NamedArm, NamedComparison
from shelf_workshop.workshop.privacy.basis import Shows

_NO_RATIO = (
    "The hazard ratio applies at that time, and is omitted if almost nobody is left in an arm."
)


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
        doc.shared_table(caption_for(what, [each for each, _ in alike]), header, parts, note)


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


def write(doc: Document, found: Extrapolations, in_brief: bool = False) -> None:
    """Write the section on life-years and gains, if there are any that are up to date.

    In brief, it tabulates only the main scenarios, and gives the others without intervals.
    """
    if not found.arms:
        if cox_rows(found):
            doc.section("Comparison of the arms")
            write_treatment_effect(doc, found)
        return
    doc.section("Life-years and the treatment effect" if found.comparisons else "Life-years")
    if found.comparisons:
        _write_gains(doc, found, in_brief)
    if found.lone_arms:
        _write_lone_arms(doc, found)
    _write_bayesian_check(doc, found)
    _write_survival(doc, found)
    write_treatment_effect(doc, found)
    write_models(doc, found)
    write_scenarios(doc, found, in_brief)
    write_influence(doc, found)
