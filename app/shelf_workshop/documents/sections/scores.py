"""Writes the documents' section on the seed questions' scores, with its tables and figures."""

import math
from collections.abc import Sequence

from elicitation_core.errors import InputError
from elicitation_core.numbers import count
from shelf_workshop.charts.measures import COMBINED, MEASURES
from shelf_workshop.charts.spec import Table
from shelf_workshop.declared_text import PUBLIC, Basis, join, public
from shelf_workshop.documents.document import Document, FigurePart
from shelf_workshop.presentation.score_charts import AGAINST_IDEA, CAPTIONS, ScoreCharts
from shelf_workshop.presentation.scores import (
    ABOUT_COMPARISON,
    ABOUT_SCORES,
    adjustments,
    caution,
    comparison_tables,
    experts_table,
    makers_table,
)
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.meeting.rules import Rule
from shelf_workshop.workshop.privacy.basis import basis
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.queries.scores import Panel, decision_makers

_SEEDS = (
    "Seed questions are questions whose true values were known to the study team but not given to "
    "the experts. The experts' answers to them were scored by Cooke's Classical Model."
)
_NOT_USED = "The scores are for information only, and were not used to weight the experts."
_WEIGHTS = (
    "The last two columns show the weight that each expert would have in a pool based on these "
    "scores. Global weights are proportional to the combined score. Optimised weights also leave "
    "out experts whose statistical accuracy is below a cut-off, which is chosen to give the pool "
    "its best score."
)
_MAKERS = (
    "Each decision maker is a weighted average of the experts' distributions, scored as if it were "
    "an expert. Global weights are the same for every question, whereas item weights vary with the "
    "information in each answer. These scores come from the same seed questions as the weights, "
    "and so are optimistic."
)
_MOST_COLUMNS = 12
# The most of a page that one figure may take.
_PAGE_INCHES = 7.8


def write(doc: Document, session: Session, in_brief: bool = False) -> None:
    """Write the section that scores the experts and decision makers on the seed questions, if any.

    In brief, it has only the main tables and figures.
    """
    seeds = [f for f in session.quantities if f.quantity.seed and not f.superseded]
    if session.all_seeds and not seeds:
        return
    doc.section("Scores on the seed questions")
    # A true value can be a trial's figure. Targets play a part only in information.
    with doc.resting_on(basis("trial", seeds)):
        _scores(doc, session, seeds, in_brief)


def _scores(doc: Document, session: Session, seeds: list[Findings], in_brief: bool) -> None:
    panel = Panel.shown(session.quantities, session.subpanels)
    rule = session.rule or Rule(aggregation="equal")
    if not (session.all_seeds and panel.can_be_scored):
        why = "No scores are given, because true values are withheld or not yet known."
        doc.say(why, basis=PUBLIC)
        return
    study = panel.study(rule.background)
    if unknown := sum(f.realisation is None for f in seeds):
        doc.say(
            f"The true value of {count(unknown, 'seed question')} is not yet known.", basis=PUBLIC
        )
    if corrected := sum(f.corrected_after_truth for f in seeds):
        doc.say(
            f"The facilitator corrected {count(corrected, 'answer')} after the true values had "
            "been revealed, and the scores use the corrected values. The departures from the "
            "protocol give the reasons.",
            basis=PUBLIC,
        )
    try:
        makers = decision_makers(study, rule)
    except InputError as error:
        doc.say(str(error))
        return
    is_used = bool(session.rule and session.rule.uses_seeds)
    said = [_SEEDS, "" if is_used else _NOT_USED, caution(study)]
    doc.say(" ".join(filter(None, said)), basis=PUBLIC)
    doc.say(ABOUT_SCORES, basis=PUBLIC)
    doc.table("The experts' scores.", experts_table(makers), public(_WEIGHTS))
    if is_used or not in_brief:
        caption = "The scores of the pooled distributions (decision makers)."
        doc.table(caption, makers_table(makers), public(_MAKERS))
    pictures = ScoreCharts(study, rule, makers, panel)
    if in_brief:
        _main_figures(doc, pictures)
        return
    if moved := adjustments(panel):
        # These quote the answers for targets too.
        everything = basis("trial", session.quantities)
        doc.remark("For scoring, these values were moved off a physical bound.", basis=everything)
        doc.bullets(moved, everything, is_remark=True)
    _answer_figures(doc, pictures, session.quantities)
    if pictures.can_compare:
        doc.subsection("Experts and aggregations compared")
        doc.say(ABOUT_COMPARISON, basis=PUBLIC)
        _comparison_figures(doc, pictures, basis("trial", seeds))
        for caption, table in comparison_tables(pictures.comparison, study.levels):
            # A larger table of correlations would not fit across a page.
            for first in range(1, len(table.header), _MOST_COLUMNS):
                part = slice(first, first + _MOST_COLUMNS)
                rows = [[row[0], *row[part]] for row in table.rows]
                title = f"{caption}, continued" if first > 1 else caption
                doc.table(f"{title}.", Table([table.header[0], *table.header[part]], rows))


def _main_figures(doc: Document, pictures: ScoreCharts) -> None:
    """Add the main figures that compare the scores of experts, aggregations and groups."""
    if pictures.can_compare:
        doc.figure(f"{CAPTIONS['accuracy']}.", pictures.against(), pictures.note("accuracy"))
    if pictures.groups:
        doc.figure(
            f"{CAPTIONS['groups']}.", pictures.across_groups(COMBINED), pictures.note("groups")
        )


def _answer_figures(doc: Document, pictures: ScoreCharts, quantities: Sequence[Findings]) -> None:
    """Add figures of the experts' answers to each seed and target question, split among pages.

    A panel is confidential if its own quantity is, or any seed, since the seeds give the weights.
    """
    assert pictures.panel
    study, by_id = pictures.study, {findings.quantity.id: findings for findings in quantities}
    asked = [by_id[question.quantity.id] for question in pictures.panel.questions]
    seeds = [asked[i] for i in study.seeds]
    for kind, items, most in (("seeds", study.seeds, 3), ("targets", pictures.targets, 2)):
        if not (charts := [pictures.item(i) for i in items]):
            continue
        parts = [
            FigurePart(study.items[i].id, chart, basis("trial", [*seeds, asked[i]]))
            for i, chart in zip(items, charts, strict=True)
        ]
        inches = 1.5 * max(chart.height for chart in charts)
        columns = 2 if len(parts) == 4 else most
        rows = math.ceil(len(parts) / columns)
        pages = math.ceil(rows / int(_PAGE_INCHES / inches))
        size = columns * math.ceil(rows / pages)
        for first in range(0, len(parts), size):
            caption = CAPTIONS[kind] + (", continued." if first else ".")
            note = "" if first else join(" ", [charts[0].summary, pictures.note(kind)])
            page = parts[first : first + size]
            # A single row needs extra height for the legend.
            height = inches + 0.4 if len(page) <= columns else inches
            doc.shared_figure(caption, page, height, note, columns)


def _comparison_figures(doc: Document, pictures: ScoreCharts, seeds: Basis) -> None:
    """Add every figure that compares the scores of experts, aggregations and groups."""
    doc.figure(f"{CAPTIONS['accuracy']}.", pictures.against(), pictures.note("accuracy"))
    parts = [FigurePart("", pictures.against(*pair), seeds) for pair in AGAINST_IDEA]
    doc.shared_figure(f"{CAPTIONS['idea']}.", parts, 2.9, pictures.note("idea"), columns=3)
    if pictures.groups:
        charts = {measure: pictures.across_groups(measure) for measure in MEASURES}
        parts = [FigurePart(measure.name, chart, seeds) for measure, chart in charts.items()]
        doc.shared_figure(f"{CAPTIONS['groups']}.", parts, 2.2, pictures.note("groups"))
        doc.table("Each aggregation's combined score in each group.", charts[COMBINED].table)
