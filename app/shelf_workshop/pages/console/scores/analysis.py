"""A study's scores, range plots, robustness, validation and comparison."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeVar

import streamlit as st

from elicitation_core.scoring import validation
from elicitation_core.scoring.classical import STANDARD, DecisionMaker
from elicitation_core.scoring.comparison import LABELS
from elicitation_core.scoring.study import Study
from shelf_workshop.charts import scores as charts
from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.scores import gallery
from shelf_workshop.presentation import scores
from shelf_workshop.presentation.score_charts import ScoreCharts
from shelf_workshop.widgets import memory, navigation, text
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.console import rule as ruling
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.meeting.rules import Rule
from shelf_workshop.workshop.queries.scores import Panel, decision_makers
from shelf_workshop.workshop.questions.scales import Scale

T = TypeVar("T")
PARTS = {
    "table": "Experts and pools",
    "ranges": "Range plots",
    "robustness": "Robustness",
    "validation": "Validation",
    "compare": "Compare",
    "pictures": "In pictures",
}
_SHOWN_SETS = 30


def settings(desk: Desk, recorded: Rule) -> Rule:
    """Draw fields for trying other scoring settings, and return the rule with them applied.

    The recorded rule is not changed.
    """
    form = ruling.settings_form(desk, "trying", recorded)
    text.heading("The scores")
    with st.expander("Try other settings", key="trying"):
        text.say(
            "These settings affect only this page. They do not change the results or the record.",
            style="quiet",
        )
        ruling.settings_fields(form)
    if form.is_begun:
        with st.container(horizontal=True, vertical_alignment="center"):
            text.notice("You are trying other settings.", "warning")
            form.cancel("Restore the original settings")
    return ruling.with_settings(form, recorded)


def draw(desk: Desk, study: Study, rule: Rule, panel: Panel | None = None) -> None:
    """Draw a study's Classical Model scores, with tabs for plots, robustness and validation."""
    makers = decision_makers(study, rule)
    scales = panel.scales if panel else None
    if caution := scores.caution(study):
        text.notice(caution, "warning")
    # If the rule does not weight by the seeds, open on the comparison of protocols.
    first = "compare" if panel and not rule.uses_seeds and len(study.seeds) > 1 else "table"
    part = navigation.tabs("scoring", {first: PARTS[first], **PARTS})
    with st.container(key=f"scoring-{part}"):
        if part == "table":
            _tables(desk, study, makers, scales)
        elif part == "ranges":
            _range_plots(desk, study, makers, scales)
        elif part == "compare":
            text.say(scores.ABOUT_COMPARISON)
            found = ScoreCharts(study, rule, makers, panel).comparison
            for caption, table in scores.comparison_tables(found, study.levels):
                text.heading(caption, 3)
                text.table(table)
        elif part == "pictures":
            gallery.draw(desk, ScoreCharts(study, rule, makers, panel))
        else:
            _robustness_or_validation(desk, part, study, rule, makers)


def _choose_decision_maker(desk: Desk) -> str:
    form = Form(desk, "maker", name="global_optimised")
    form.select("name", "Decision maker", {name: LABELS[name] for name in STANDARD}, width=320)
    return str(form["name"])


def _tables(
    desk: Desk, study: Study, makers: Mapping[str, DecisionMaker], scales: list[Scale] | None
) -> None:
    text.say(scores.ABOUT_SCORES)
    text.table(scores.experts_table(makers))
    text.table(scores.makers_table(makers))
    if len(study.seeds) < len(study.items):
        text.heading("Each decision maker's percentiles for the target questions", 3)
        text.table(scores.targets_table(study, makers[_choose_decision_maker(desk)], scales))


def _range_plots(
    desk: Desk, study: Study, makers: Mapping[str, DecisionMaker], scales: list[Scale] | None
) -> None:
    form = Form(desk, "ranges", item=0, expert=0)
    form.select("item", "Question", {i: item.id for i, item in enumerate(study.items)})
    index = form["item"]
    pools = {label: maker.quantiles[index] for label, maker in scores.labelled(makers).items()}
    content = charts.by_item(study, pools, index, scales[index] if scales else charts.UNSCALED)
    chart(content, "by-item")
    text.say(content.summary, style="quiet")
    form.select("expert", "Expert", dict(enumerate(study.experts)))
    chart(charts.by_expert(study, form["expert"], scales), "by-expert")


def _run_with_progress(
    name: str, study: Study, asked: object, work: Callable[[validation.OnProgress], T]
) -> T:
    """Run a slow check with a progress bar, once for each study and question."""
    place = st.empty()
    depends_on = study.experts, study.items, study.quantiles.tobytes(), asked
    try:
        return memory.remembered(
            name, depends_on, lambda: work(lambda done: place.progress(done, "Calculating"))
        )
    finally:
        place.empty()


def _robustness_or_validation(
    desk: Desk, part: str, study: Study, rule: Rule, makers: Mapping[str, DecisionMaker]
) -> None:
    name = _choose_decision_maker(desk)
    kind, optimise = STANDARD[name]
    whole = makers[name]
    engine = whole.engine
    cut_off = None if optimise else rule.cut_off
    if part == "validation":
        text.say(
            "Each seed question is predicted using weights calculated from the other seed "
            "questions."
        )
        rows = [
            [LABELS[n], *scores.cells(validation.leave_one_out(engine, STANDARD[n][0], cut_off))]
            for n in dict.fromkeys([name, "equal"])
        ]
        text.table(Table(["Leaving one out", *scores.COLUMNS], rows))
        text.say(
            "Below, weights are calculated from some of the seed questions, and compared with "
            "equal weights on the rest."
        )
        splits = _run_with_progress(
            "splits",
            study,
            (name, rule),
            lambda p: validation.over_splits(engine, kind, cut_off, p),
        )
        text.table(scores.splits_table(splits))
        return
    form = Form(desk, "leaving-out", what="seeds", most=1)
    with st.container(horizontal=True):
        form.radio("what", "Leave out", {"seeds": "Seeds", "experts": "Experts"}, horizontal=True)
        form.radio(
            "most", "Most to leave out at once", {n: str(n) for n in (1, 2, 3)}, horizontal=True
        )
    most = form["most"]
    found = _run_with_progress(
        "left-out",
        study,
        (name, rule, form["what"], most),
        lambda p: (
            validation.without_seeds(engine, kind, cut_off, most, p)
            if form["what"] == "seeds"
            else validation.without_experts(
                study,
                kind,
                cut_off,
                most=most,
                overshoot=rule.overshoot,
                power=rule.power,
                progress=p,
            )
        ),
    )
    table = scores.left_out_table(found, whole)
    text.say(f"The decision maker's scores in each of {len(found):,} cases, the worst first.")
    text.table(replace(table, rows=table.rows[: _SHOWN_SETS + 1]))
    if len(found) > _SHOWN_SETS:
        text.table(replace(table, rows=table.rows[_SHOWN_SETS + 1 :]), folded_as="The rest")
