"""Builds the slides on related quantities, trial sizes, seed scores and a divided panel."""

import math

from elicitation_core.errors import InputError
from elicitation_core.numbers import capitalised, count_in_words, listed, some_of, stated_percent
from elicitation_core.sizing.assurance import LARGEST_TRIAL
from shelf_workshop.charts import assurance_curve
from shelf_workshop.charts.parametric_curve import median_time
from shelf_workshop.charts.relations import cells
from shelf_workshop.charts.subpanels import beside_the_whole
from shelf_workshop.declared_text import PUBLIC, public
from shelf_workshop.documents.document import Document, FigurePart
from shelf_workshop.documents.sections import relations, summary
from shelf_workshop.documents.sections.groups import in_batches
from shelf_workshop.documents.sections.quantity import how_to_read
from shelf_workshop.presentation import sample_size
from shelf_workshop.presentation.relations import feedback
from shelf_workshop.presentation.score_charts import CAPTIONS, ScoreCharts
from shelf_workshop.presentation.scores import ABOUT_SCORES, caution, experts_table
from shelf_workshop.workshop.meeting.findings import RelationFindings
from shelf_workshop.workshop.meeting.rules import Rule
from shelf_workshop.workshop.privacy.basis import basis, relation_basis, sizing_basis
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.queries import required_size
from shelf_workshop.workshop.queries.scores import Panel, decision_makers
from shelf_workshop.workshop.questions import relations as rel
from shelf_workshop.workshop.questions.ready_made.curve import CurveSummary, ParametricCurve
from shelf_workshop.workshop.questions.ready_made.spread import Spread


def _in_a_title(related: RelationFindings) -> str:
    """State an accepted relation's main result briefly."""
    relation, implied = related.relation, related.accepted
    assert implied
    match relation, implied.summary:
        case ParametricCurve() as curve, CurveSummary() as found:
            median, _ = median_time(curve, found.families[curve.family].median)
            return f"{relation.name}: the median time to the event is an estimated {median}"
        case rel.Hundred() | rel.Correlated(), _:
            return relations.finding(related).removesuffix(".")
        case rel.Shares(), _:
            shares = listed([cells(share)[0] for share in implied.outputs])
            return f"{relation.name}: the estimated shares are {shares}"
    output = implied.outputs[-1]
    return f"{output.name}: an estimated {cells(output)[0]}"


def related_quantities(doc: Document, session: Session) -> None:
    """Add a slide for each relation that the group accepted, with its main chart."""
    known = {findings.quantity.id: findings for findings in session.quantities}
    for related in session.relations:
        if not related.accepted:
            continue
        relation = related.relation
        _, pictures = feedback(relation, related.accepted, known)
        with doc.slide(relation.name, _in_a_title(related), relation_basis("judgements", relation)):
            if not (pictures and isinstance(relation, rel.Hundred | rel.Correlated)):
                doc.say(relations.finding(related))
            # These charts show the trial's own curve.
            shows_trial = relation.kind in ("series", "curve")
            rests_on = relation_basis("trial" if shows_trial else "judgements", relation)
            # A spread's charts are of its two extremes, and either would mislead by itself.
            shown = pictures if isinstance(relation, Spread) else pictures[:1]
            parts = [FigurePart("", picture, rests_on) for picture in shown]
            doc.shared_figure(f"{relation.name}.", parts, 2.5, how_to_read(list(shown)))


def trial_sizes(doc: Document, session: Session) -> None:
    """Add a slide for each planned trial, with its assurance against its size."""
    for sizing in session.sizings:
        topic = f"Sample size: {sizing.name}"
        rests_on = sizing_basis("judgements", sizing, session.quantities, session.relations)
        try:
            found = sample_size.sized(sizing, session)
        except InputError as error:
            with doc.slide(topic, "", rests_on):
                doc.say(str(error), sample_size.NO_FIGURES)
            continue
        result, power = found[required_size.RESULT], stated_percent(sizing.power)
        finding = f"{sizing.name}: no sample size gives {power} power"
        if result.at_medians <= LARGEST_TRIAL:
            size = f"{max(2, math.ceil(result.at_medians)):,} {result.design.unit}"
            finding = f"{sizing.name} needs an estimated {size} for {power} power"
        with doc.slide(topic, finding, rests_on):
            doc.say(sample_size.chance_of_success(sizing, result))
            doc.figure(
                f"Assurance against sample size: {sizing.name}.",
                assurance_curve.assurance(found),
                sample_size.headline(sizing, result),
            )


def seed_scores(doc: Document, session: Session) -> None:
    """Add the slides of the experts' and the aggregations' scores, if the seeds can be scored."""
    seeds = [f for f in session.quantities if f.quantity.seed and not f.superseded]
    panel = Panel.shown(session.quantities, session.subpanels)
    if not (seeds and session.all_seeds and panel.can_be_scored):
        return
    rule, rests_on = session.rule or Rule(aggregation="equal"), basis("trial", seeds)
    study, topic = panel.study(rule.background), "Scores on the seed questions"
    try:
        makers = decision_makers(study, rule)
    except InputError as error:
        with doc.slide(topic, "", rests_on):
            doc.say(str(error))
        return
    scores = {who: score.combined_score for who, score in makers["global"].experts.items()}
    best = [who for who, score in scores.items() if score == max(scores.values())]
    finding = (
        f"Expert{'s' if len(best) > 1 else ''} {listed(best)} scored highest on the seed questions"
    )
    with doc.slide(topic, finding, rests_on):
        said = "Seed questions have known answers, which show how well each expert judges."
        doc.say(f"{said} {caution(study)}".strip(), basis=PUBLIC)
        doc.table("The experts' scores.", experts_table(makers), public(ABOUT_SCORES))
    pictures = ScoreCharts(study, rule, makers, panel)
    if not pictures.can_compare:
        return
    equal = makers["equal"].combined_score
    better = some_of(sum(score > equal for score in scores.values()), len(scores), "expert")
    finding = f"{capitalised(better)} scored higher than the equally weighted pool"
    with doc.slide(CAPTIONS["accuracy"], finding, rests_on):
        doc.figure(f"{CAPTIONS['accuracy']}.", pictures.against(), pictures.note("accuracy"))


def panel_groups(doc: Document, session: Session) -> None:
    """Add slides of each group's results beside the whole panel's, if the panel was divided."""
    targets = summary.targets(session) if session.division else []
    drawn = [(findings, chart) for findings in targets if (chart := beside_the_whole(findings))]
    number = count_in_words(len(session.subpanels), "group")
    for some in in_batches(drawn, 2):
        names = "; ".join(findings.quantity.name for findings, _ in some)
        finding = f"The panel worked in {number}, whose judgements were also combined separately"
        with doc.slide("Groups within the panel", finding, PUBLIC):
            doc.shared_figure(
                f"The aggregated distribution in each group and in the whole panel: {names}.",
                (FigurePart(f.quantity.name, chart, basis("judgements", [f])) for f, chart in some),
                2.5,
                how_to_read([chart for _, chart in some]),
            )
