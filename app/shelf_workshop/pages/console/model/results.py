"""A comparison's results: the gain, the curves and hazard ratio, three analyses and scenarios."""

import streamlit as st

from elicitation_core import numbers
from elicitation_core.survival.appraisal import DrawsSummary
from elicitation_core.survival.fitted import AnalysisKind
from elicitation_core.survival.means import Spread
from shelf_workshop.charts import gains as charts
from shelf_workshop.charts.spec import Chart
from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.model.decision import DecisionForm
from shelf_workshop.pages.console.model.outcome import Outcome
from shelf_workshop.pages.console.model.subject import EconomicModel
from shelf_workshop.presentation import gain_checks, gains, selection
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.console import waning
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.meeting.hazard import Cell
from shelf_workshop.workshop.meeting.named_results import NamedArm, NamedComparison
from shelf_workshop.workshop.questions.cells import is_capped_by

TABS = {"curves": "Curves", "analyses": "Three analyses", "scenarios": "Scenario analyses"}
_CHART_HEIGHT = 290


def headline(decisions: DecisionForm, outcome: Outcome) -> None:
    """Draw each gain with its interval under every analysis, or a lone arm's mean survival."""
    with text.together():
        for comparison in outcome.comparisons:
            found = {kind: comparison.difference(kind) for kind in comparison.result.analyses}
            _figures(
                f"Gain with {gains.versus(comparison)}",
                {kind: each.gain.plain if each else None for kind, each in found.items()},
                [*comparison.arms],
                comparison.base_case,
            )
        for arm in () if outcome.comparisons else outcome.arms:
            means = {kind: arm.outcome(kind) for kind in arm.result.analyses}
            _figures(
                f"Mean survival with {arm.name}",
                {kind: each.life_years.plain if each else None for kind, each in means.items()},
                [arm],
                outcome.kind,
            )
        for each in decisions.arms:
            if not decisions.carried(each):
                text.say(
                    "Carry one forward with a reason, or add curves that you fitted elsewhere.",
                    f"No model is carried forward for {each.subject.name}.",
                )


def _figures(
    lead: str, found: dict[AnalysisKind, Spread | None], arms: list[NamedArm], base: AnalysisKind
) -> None:
    said = f"the {gains.in_sentence(base)} analysis gives no result"
    if figure := found.get(base):
        said = (
            f"{numbers.life_years(figure.centre)} {gains.unit(arms[-1].survival)} (90% interval "
            f"{numbers.interval(figure)})"
        )
    others = [
        f"{gains.ANALYSES[kind]}: {numbers.with_interval(each) if each else 'no result'}."
        for kind, each in found.items()
        if kind != base
    ]
    text.say(said, f"{lead}:", "large")
    horizon = numbers.years(min(arm.result.horizon for arm in arms))
    basis = (
        f"Model: {gains.models(arms)}. "
        f"{gains.ANALYSES[base]} analysis, undiscounted, over {horizon}."
    )
    text.say(" ".join([basis, *others]), style="quiet")


def warnings(model: EconomicModel, decisions: DecisionForm, outcome: Outcome) -> None:
    """Draw what the analyst must know before relying on the gain."""
    conflicts = [arm for arm in decisions.arms if arm.analysis.conflict]
    other = (
        "fit the models to the later data alone" if model.cut else "take this back to the experts"
    )
    for arm in conflicts:
        text.notice(
            f"{arm.analysis.conflict} You can {other}, or make the fitted analysis the base case.",
            "problem" if outcome.kind == "calibrated" else "warning",
            f"No model can be calibrated for {arm.subject.name}.",
        )
    for named in () if conflicts else outcome.arms:
        if isinstance(why := named.result.analyses.get(outcome.kind), str):
            lead = f"The base case gives no curves for {named.name}."
            text.notice(f"{why} Choose another model or another analysis.", "problem", lead)
    if outcome.kind == "bayesian":
        text.notice(
            "It counts the trial twice, because the experts had seen it, so its intervals are "
            "usually too narrow. See the check under “Three analyses”.",
            "warning",
            "The Bayesian analysis is your base case.",
        )
    for comparison in outcome.comparisons:
        for check in (gain_checks.waning_contradiction, gain_checks.calibration_peaks):
            if doubt := check(comparison):
                text.notice(f"{doubt} Consider another model, and report the scenarios.", "warning")


def section(
    desk: Desk, model: EconomicModel, decisions: DecisionForm, outcome: Outcome, tab: str
) -> None:
    """Draw the open tab of results, for one of the group's comparisons or for its lone arm."""
    if not outcome.arms:
        return
    text.heading("Results")
    navigation.tabs("results", TABS | ({"analyses": "Life-years"} if decisions.is_unaided else {}))
    comparison = _choose_comparison(desk, decisions, outcome)
    arms = comparison.arms if comparison else tuple(outcome.arms)
    with st.container(key=f"results-{tab}"):
        if tab == "curves":
            _curves(comparison, arms, outcome.kind)
            _assumptions(model, decisions, comparison, arms, outcome.kind)
        elif tab == "analyses":
            _analyses(comparison, arms, outcome.kind)
        elif comparison:
            _scenarios(desk, comparison, outcome)
        else:
            _means_by_model(decisions, outcome)


def _choose_comparison(
    desk: Desk, decisions: DecisionForm, outcome: Outcome
) -> NamedComparison | None:
    form = Form(desk, f"results-{decisions.group.key}", shown=0)
    with st.container(key="which-results"):
        if len(outcome.comparisons) < 2:
            return next(iter(outcome.comparisons), None)
        titles = dict(enumerate(map(gains.versus, outcome.comparisons)))
        form.select("shown", "Results for", titles, width=560)
    return outcome.comparisons[int(form["shown"])]


def _pair_of_charts(titled: dict[str, Chart | None]) -> None:
    for (title, content), column in zip(titled.items(), st.columns(len(titled)), strict=True):
        if content:
            with column:
                text.say("", title)
                chart(content.at_usual_height(), title, height=_CHART_HEIGHT)
                text.say(content.summary, style="note")


def _curves(
    comparison: NamedComparison | None, arms: tuple[NamedArm, ...], kind: AnalysisKind
) -> None:
    is_elicited = "calibrated" in arms[-1].result.analyses
    survival, hazards = charts.curves(arms, kind, is_elicited), charts.hazards(arms, kind)
    if comparison is None:
        _pair_of_charts({"Survival": survival, "Hazard": hazards})
        return
    ratio = charts.hazard_ratio(comparison)
    _pair_of_charts({"Survival": survival, "Implied hazard ratio": ratio})
    label = "The difference in survival, each arm's hazard, and landmark years"
    with navigation.folded(label, "more", compact=True) as is_open:
        if is_open:
            difference = charts.difference(comparison)
            _pair_of_charts({"Difference in survival": difference, "Hazard": hazards})
            text.table(gains.landmark_table(comparison), numeric=range(1, 5))


def _assumptions(
    model: EconomicModel,
    decisions: DecisionForm,
    comparison: NamedComparison | None,
    arms: tuple[NamedArm, ...],
    kind: AnalysisKind,
) -> None:
    said = [gain_checks.between_endpoints(arm) for arm in arms]
    if comparison:
        said = gain_checks.correlations(comparison)
    said += [gain_checks.capping(arm, kind) for arm in arms]
    if any(arm.result.correlation is None and _has_cap(model, arm) for arm in arms):
        said.append(
            "These curves will be capped at overall survival once its models are recorded, which "
            "may lower their mean survival."
        )
    for each in decisions.arms if kind == "calibrated" and decisions.is_recorded else ():
        summary = each.earlier.draws.get(each.earlier.base_case) if each.earlier else None
        if isinstance(summary, DrawsSummary):
            said.append(selection.material_adjustments(summary, each.subject.name))
    if any(said):
        text.say(" ".join(filter(None, said)), style="quiet")


def _has_cap(model: EconomicModel, arm: NamedArm) -> bool:
    """Return whether the same patients' overall survival is among the model's curves."""
    own, others = arm.survival, (each.survival for each in model.curves)
    alike = (s for s in others if (s.patients, s.subgroup) == (own.patients, own.subgroup))
    return not arm.indirect and any(is_capped_by(own, other) for other in alike)


def _analyses(
    comparison: NamedComparison | None, arms: tuple[NamedArm, ...], kind: AnalysisKind
) -> None:
    table = gains.analyses_table(comparison) if comparison else gains.means_table(arms, kind)
    result = comparison.result if comparison else arms[0].result
    text.table(table, numeric=range(1, len(table.header)))
    meanings = [f"{gains.ANALYSES[each]}: {gains.MEANINGS[each]}" for each in result.analyses]
    text.say("\n".join(meanings if len(meanings) > 1 else []), style="note")
    for why in gains.missing_analyses(result.analyses):
        text.say(why)
    if verdict := gain_checks.bayesian_verdict(arms):
        text.heading("Check of the Bayesian analysis", 3)
        text.say(f"{gain_checks.RECOMMENDATION_21} {verdict}")
        text.table(gain_checks.bayesian_table(arms), numeric=(1, 2, 3))


def _scenarios(desk: Desk, comparison: NamedComparison, outcome: Outcome) -> None:
    rows = gains.scenarios(comparison, outcome.letters)
    table, bands = gains.scenario_table(rows, with_fitted=comparison.base_case != "fitted")
    if ranged := gains.range_over_models(comparison):
        text.say(ranged)
    with st.container(key="scenario-table"):
        text.table(table, bands=bands, numeric=(1, 2, 3))
    note = f"Gains are in {gains.unit(comparison.intervention.survival)}."
    if any(each.kind == "without" for each in comparison.result.scenarios):
        note += " The experts' letters are those of the record."
    text.say(note, style="note")
    for why in gains.missing_scenarios(rows):
        text.say(why, style="quiet")
    treated = comparison.intervention
    said = treated.findings.hazard
    with st.container(key="waning"):
        if said and said.may_wane and not (said.waning or comparison.result.indirect):
            waning.times(desk, Cell(treated.result.quantity, treated.survival, said))


def _means_by_model(decisions: DecisionForm, outcome: Outcome) -> None:
    for arm in decisions.arms:
        if decisions.carried(arm):
            summaries = outcome.summaries(arm)
            table = gains.means_by_model(arm.appraisal, summaries, arm.subject.survival)
            with st.container(key=f"scenario-table-{arm.subject.key}"):
                text.table(table, numeric=range(1, len(table.header)))
            for model, why in summaries.items():
                if isinstance(why, str) and not arm.analysis.conflict:
                    text.say(why, f"{decisions.models[model]}:", "quiet")
