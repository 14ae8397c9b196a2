"""Writes the summary that opens the report: the question, the panel, the values and the gain."""

from collections.abc import Iterator, Sequence

from elicitation_core import numbers
from elicitation_core.numbers import some_of
from elicitation_core.survival.fitted import AnalysisKind
from shelf_workshop.charts import distributions, overview
from shelf_workshop.charts import gains as gain_charts
from shelf_workshop.declared_text import PUBLIC, compose, join, public, sensitive
from shelf_workshop.documents.document import Document, FigurePart, TablePart
from shelf_workshop.documents.sections import (
    agreement,
    curve_reviews,
    earlier_choices,
    front,
    model_methods,
    relations,
    sized_trials,
)
from shelf_workshop.documents.sections.comparison_text import terms
from shelf_workshop.documents.sections.extrapolations import (
    Extrapolations,
    basis_of,
    curve_name,
    shown_by,
)
from shelf_workshop.documents.sections.gain_scenarios import range_over_models
from shelf_workshop.documents.sections.gains import write_correlations
from shelf_workshop.documents.sections.groups import GroupMember, QuantityGroup, groups, in_batches
from shelf_workshop.presentation import gains, phrases
from shelf_workshop.workshop.meeting.base_cases import chosen
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.meeting.gains import LifeYears
from shelf_workshop.workshop.meeting.named_results import NamedArm, NamedComparison
from shelf_workshop.workshop.privacy.basis import basis
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.questions.endpoints import OVERALL

# More densities than this would not fit under the table.
MOST_DENSITIES = 9
# The most gains to state in words as well as in the table.
_MOST_SENTENCES = 2
_MOST_ROLES = 8
OUT_OF_DATE = (
    "Life-years and gains are not reported, because the inputs changed after they were computed "
    "and the analysis has not yet been repeated."
)
NO_COMPARATOR = "No comparator has been named, so no difference between the arms is reported."
_TWO_ANALYSES = (
    "Survival was extrapolated with models fitted to the trial data. In the fitted analysis, the "
    "models were not adjusted, and the experts' judgements only informed which to use. In the "
    "calibrated analysis, the curves beyond the trial's follow-up were adjusted to match the "
    "elicited values."
)


def targets(session: Session) -> list[Findings]:
    """Return the findings for the target quantities, leaving out seeds and superseded ones."""
    return [f for f in session.quantities if not (f.superseded or f.quantity.seed)]


def _rows(group: QuantityGroup, session: Session, levels: set[int]) -> Iterator[TablePart]:
    views = agreement.results(group, session)
    members: list[GroupMember] = []
    for member in group:
        own_views = [view for view in views if view.findings is member.findings]
        members += own_views or [member]
    for i, member in enumerate(members):
        name = (
            member.title if len(group) > 1 else ", ".join(filter(None, [group.name, member.title]))
        )
        cells = ["Not obtained", "–"]
        if member.findings.result:
            proposal, quantity = agreement.outcome(member, session).proposal, member.quantity
            level = f" ({quantity.coverage}%)" if len(levels) > 1 else ""
            cells = [proposal.at(50, quantity.scale), phrases.interval(proposal, quantity) + level]
        title = group.name if len(group) > 1 and not i else ""
        yield TablePart(title, [[name, *cells]], member.basis("judgements"))


def table(doc: Document, session: Session) -> None:
    """Add the table of each elicited distribution's median and interval."""
    found = targets(session)
    levels = {findings.quantity.coverage for findings in found}
    interval = public(f"{min(levels)}% interval") if len(levels) == 1 else "Interval"
    # A row with no subheading of its own would seem to belong to the one above.
    ordered = sorted(groups(found), key=lambda group: len(group) > 1)
    doc.shared_table(
        "The elicited values.",
        ["Quantity", "Median", interval],
        (row for group in ordered for row in _rows(group, session, levels)),
    )


def _figure_under(results: NamedArm | NamedComparison, kind: AnalysisKind) -> LifeYears | None:
    """Return a comparison's gain, or an arm's mean survival, under an analysis that gave one."""
    if isinstance(results, NamedComparison):
        return difference.gain if (difference := results.difference(kind)) else None
    return outcome.life_years if (outcome := results.outcome(kind)) else None


def _main_analyses(found: Extrapolations) -> list[AnalysisKind]:
    """Return the base-case analysis, and then the calibrated and fitted ones if there are any."""
    assert found.results
    run = {kind for arm in found.arms for kind in arm.result.analyses}
    wanted: list[AnalysisKind] = [found.results.base_case, "calibrated", "fitted"]
    return [kind for kind in dict.fromkeys(wanted) if kind in run]


def _results_table(
    doc: Document,
    found: Extrapolations,
    caption: str,
    rows: Sequence[tuple[str, NamedArm | NamedComparison]],
) -> None:
    """Add a table of gains or means under the main analyses, and the discounted base case."""
    kinds, parts = _main_analyses(found), []
    for name, results in rows:
        cells = []
        for kind, is_discounted in [*((kind, False) for kind in kinds), (kinds[0], True)]:
            cell = "No result"
            if figure := _figure_under(results, kind):
                cell = numbers.with_interval(figure.discounted if is_discounted else figure.plain)
            cells.append(sensitive(cell, basis_of(shown_by(kind), [results])))
        parts.append(TablePart("", [[name, *cells]], basis_of("judgements", [results])))
    labels = [gains.analysis_label(kind, kinds[0]) for kind in kinds]
    note = compose("The 90% intervals are in brackets. {}", terms(each for _, each in rows))
    doc.shared_table(caption, ["Endpoint", *labels, "Base case, discounted"], parts, note)


def _gain_in_words(found: Extrapolations, comparison: NamedComparison) -> str:
    """State a comparison's gain under each of the main analyses."""
    survival, clauses = comparison.intervention.survival, []
    for kind in _main_analyses(found):
        said = "not estimable"
        if gain := _figure_under(comparison, kind):
            centre, interval = numbers.life_years(gain.plain.centre), numbers.interval(gain.plain)
            said = f"{centre} {gains.unit(survival)} (90% interval {interval})"
        value = sensitive(said, basis_of(shown_by(kind), [comparison]))
        clauses.append(compose("{} in the {} analysis", value, public(gains.in_sentence(kind))))
    return compose(
        "Over {}, the estimated gain with {} compared with {} was {}.",
        public(numbers.years(comparison.result.horizon)),
        public(comparison.intervention.name),
        public(comparison.comparator.name),
        join(", and ", clauses),
    )


def headlines(found: Extrapolations) -> list[NamedComparison]:
    """Return the comparisons to state in words: all, or those of overall survival, if few."""
    overall = [c for c in found.comparisons if c.intervention.survival.outcome == OVERALL.outcome]
    return next((some for some in (found.comparisons, overall) if len(some) <= _MOST_SENTENCES), [])


def comparisons_table(doc: Document, found: Extrapolations) -> None:
    """Add the table of each comparison's gain, if there are any."""
    if comparisons := found.comparisons:
        first, is_alike = comparisons[0], len(set(map(gains.versus, comparisons))) == 1
        arms = f" with {first.intervention.name} compared with {first.comparator.name}"
        caption = f"The gain in mean survival{arms if is_alike else ''}, in years."
        _results_table(doc, found, caption, [(found.short_title(c), c) for c in comparisons])


def means_table(doc: Document, found: Extrapolations) -> None:
    """Add the table of mean survival in the arms that are not compared, if there are any."""
    if found.lone_arms:
        rows = [(curve_name(found.member(arm)), arm) for arm in found.lone_arms]
        _results_table(doc, found, "Mean survival, in years.", rows)


def lacks_a_comparator(found: Extrapolations) -> bool:
    """Return whether two arms of a trial have models, but neither is named as the comparator."""
    unnamed = {m.survival.patients for m in found.curves if m.survival.comparator is None}
    return len({trial for trial, _ in unnamed}) < len(unnamed)


def analyses(found: Extrapolations) -> str:
    """Say how survival was extrapolated, and how the fitted and calibrated analyses differ."""
    if found.is_calibrated:
        return _TWO_ANALYSES
    return "Survival was extrapolated with models fitted to the trial data alone."


def _without_a_model(found: Extrapolations) -> str:
    """Say which curves have no results because no model was left, or return ""."""
    if not (names := [curve_name(member) for member in found.curves if not member.choice.carried]):
        return ""
    return (
        f"No suitable model was found for {'; '.join(names)}. Mean survival, and any gain that "
        "depends on it, could therefore not be estimated."
    )


def _write_trial(doc: Document, found: Extrapolations) -> None:
    """Write which trial data were extrapolated, and how long their follow-up was."""
    if arms := [arm for arm in found.arms if arm.evidence]:
        names = dict.fromkeys(found.session.datasets[arm.survival.dataset].name for arm in arms)
        longest = numbers.years(max(arm.follow_up for arm in arms))
        said = compose(
            "The analysis used the data from {}. The longest follow-up analysed was {}.",
            public(numbers.listed([f"“{name}”" for name in names])),
            sensitive(longest, basis_of("trial", arms)),
        )
        doc.say(said, "Trial data.", PUBLIC)


def write_gains(doc: Document, found: Extrapolations) -> None:
    """Write the main results of the extrapolation, or why there are none."""
    lead = "Extrapolation."
    if found.is_out_of_date:
        doc.say(OUT_OF_DATE, lead, PUBLIC)
    elif found.is_calibrated:
        doc.say(f"{analyses(found)} {model_methods.base_case(found)}", lead, PUBLIC)
    elif found.arms:
        doc.say(analyses(found), lead, PUBLIC)
    for each in headlines(found):
        subject = gains.subject(each.intervention.survival)
        doc.say(_gain_in_words(found, each), f"{subject}.", basis_of("judgements", [each]))
        model = gains.models(each.arms[::-1])
        said = f"The base-case model was {model}. {range_over_models(each)}"
        doc.remark(said.strip(), basis=basis_of("trial", [each]))
    comparisons_table(doc, found)
    means_table(doc, found)
    if found.curves:
        doc.remark(_without_a_model(found), basis=QuantityGroup("", found.curves).basis("trial"))
    write_correlations(doc, found)
    if any(member.choice.draws for member in found.earlier_curves):
        doc.say(earlier_choices.NO_GAIN, "" if found.arms else lead, PUBLIC)
        earlier_choices.base_case_table(doc, found)
    elif found.lone_arms and lacks_a_comparator(found):
        doc.say(NO_COMPARATOR, basis=PUBLIC)


def base_case_figure(doc: Document, found: Extrapolations) -> None:
    """Add the figure of the base-case curves, with a panel for each comparison or other arm."""
    for part, sets in enumerate(in_batches(found.sets, 8)):
        parts = []
        for title, arms in sets:
            chart = gain_charts.curves(arms, found.base_case(arms[-1]))
            parts.append(FigurePart(title, chart, basis_of("trial", arms)))
        doc.shared_figure(
            f"Survival in the trial and in the base case{', continued' if part else ''}.",
            parts,
            1.75 if len(parts) > 2 else 2.5,
            public(
                "The coloured lines are the modelled curves, and the bands are their 90% "
                "intervals. A vertical bar shows the 90% interval of an elicited value."
            ),
        )


def survival_panels(session: Session, found: Extrapolations) -> Iterator[FigurePart]:
    """Yield a panel for the survival quantities that have no results from the extrapolation."""
    drawn = {arm.survival.curve for arm in found.arms}
    others = [f for f in targets(session) if (s := f.quantity.survival) and s.curve not in drawn]
    colours = overview.arm_colours(others)
    curves = [curve for curve in chosen(others) if not curve.choice.in_results]
    names = {m.quantity.id: group.name for group in groups(others, with_times=False) for m in group}
    panels: dict[tuple[str, str, str], list[Findings]] = {}
    for findings in others:
        survival = findings.quantity.survival
        assert survival
        key = names[findings.quantity.id], survival.subgroup, survival.time_unit
        panels.setdefault(key, []).append(findings)
    for (name, subgroup, _), arms in panels.items():
        linked = [f for arm in arms if arm.choices for f in earlier_choices.linked(arm, session)]
        title = ", ".join(filter(None, [name, subgroup]))
        chart = overview.overview(arms, curves, colours)
        yield FigurePart(title, chart, basis("trial", [*arms, *linked]))


def figure(doc: Document, session: Session, found: Extrapolations) -> None:
    """Add the summary figure: the survival curves, or else the elicited densities."""
    base_case_figure(doc, found)
    panels = list(survival_panels(session, found))
    doc.shared_figure(
        "Survival in the trial, and the elicited values.",
        panels,
        2.1 if len(panels) > 2 else 2.7,
        public(
            f"{overview.KEY} {overview.KEY_TO_CURVES}" if found.earlier_curves else overview.KEY
        ),
    )
    if panels or found.arms:
        return
    results = [m for group in groups(targets(session)) for m in agreement.results(group, session)]
    drawn = (
        FigurePart(
            ", ".join(filter(None, [member.quantity.name, member.title])),
            distributions.density(agreement.outcome(member, session).proposal, member.quantity),
            member.basis("judgements"),
        )
        for member in results
    )
    if len(results) <= MOST_DENSITIES:
        columns = 3 if len(results) > 4 else 2
        doc.shared_figure("The elicited distributions.", drawn, 1.7, columns=columns)


def acceptance(session: Session) -> str:
    """Say whether the experts accepted the distributions that were put to them."""
    results = (findings.result for findings in targets(session))
    given = [result.responses for result in results if result and not result.computed_by]
    if lacking := sum(not 0 < each.accepted == each.asked for each in given):
        return f"Not every expert accepted {some_of(lacking, len(given), 'distribution')}."
    if not given:
        return ""
    which = some_of(len(given), len(given), "distribution") if given[1:] else "the distribution"
    if all(each.asked == session.took_part for each in given):
        return f"Every expert accepted {which}."
    return f"The experts who had judged each quantity accepted {which} unanimously."


def write_panel(doc: Document, session: Session) -> None:
    """Write who took part, under which protocol, and whether they accepted the distributions."""
    roles = list(dict.fromkeys(expert.role for expert in session.panel if expert.role))
    roles = [role[0].lower() + role[1:] if role[1:2].islower() else role for role in roles]
    who = f"Their roles were {numbers.listed(roles)}." if 1 < len(roles) <= _MOST_ROLES else ""
    said = [front.took_part(session), who, front.aim(session), acceptance(session)]
    doc.say(" ".join(filter(None, said)), "Panel.", PUBLIC)


def write(doc: Document, session: Session, found: Extrapolations) -> None:
    """Write the report's summary, which can be read without the rest."""
    doc.section("Summary")
    doc.say(session.details.purpose, "Purpose.", PUBLIC)
    doc.say(session.details.population, "Target population.", PUBLIC)
    if not targets(session):
        doc.say(front.no_quantities(session), basis=PUBLIC)
        return
    _write_trial(doc, found)
    write_panel(doc, session)
    table(doc, session)
    write_gains(doc, found)
    if found.curves or session.curve_reviews:
        reviewed = curve_reviews.in_short(session)
        doc.say(reviewed, "Review by the experts.", curve_reviews.answer_basis(session))
    relations.write_findings(doc, session)
    sized_trials.write_findings(doc, session)
    figure(doc, session, found)
