"""A trial's size and assurance: under the result, each aggregation and each expert."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from elicitation_core.errors import InputError
from elicitation_core.sizing.assurance import TrialSize, size_trial
from shelf_workshop.workshop.meeting.beliefs import beliefs_of
from shelf_workshop.workshop.meeting.expert_pools import pool_of
from shelf_workshop.workshop.meeting.findings import Findings, RelationFindings
from shelf_workshop.workshop.meeting.rules import Rule
from shelf_workshop.workshop.queries.rival_views import beliefs_under_other_view, view_labels
from shelf_workshop.workshop.queries.scores import Panel, by_performance, decision_makers
from shelf_workshop.workshop.questions.implications import Beliefs
from shelf_workshop.workshop.questions.sizing import Sizing

RESULT, EQUAL, CLASSICAL = "Main analysis", "Equal weights", "The Classical Model"
# The label of an expert's own figures is this prefix followed by their letter.
EXPERT = "Expert "


def quantities_of(sizing: Sizing, relations: Sequence[RelationFindings]) -> set[str]:
    """Return the quantities that a trial's size depends on, including correlated ones."""
    return sizing.quantities([related.relation for related in relations])


def _sized(sizing: Sizing, beliefs: Beliefs) -> TrialSize:
    drawn = dict(zip(sizing.symbols, map(beliefs.column, sizing.sources), strict=True))
    first, second = (formula(drawn) for formula in sizing.parsed)
    settings = sizing.model_dump(include={"alpha", "power", "no_effect", "higher_is_better"})
    return size_trial(sizing.design, first, second, **settings)


def has_lost_input(
    sizing: Sizing, quantities: Sequence[Findings], relations: Sequence[RelationFindings]
) -> bool:
    """Return whether a quantity on which a trial's size depends was redefined or withdrawn."""
    current = {f.quantity.id for f in quantities if not f.superseded}
    return not quantities_of(sizing, relations) <= current


def why_not_ready(
    sizing: Sizing, quantities: Sequence[Findings], relations: Sequence[RelationFindings]
) -> str:
    """Return why a trial's sample size cannot be calculated yet, or "" if it can."""
    standing = {f.quantity.id: f for f in quantities if not f.superseded}
    needed = quantities_of(sizing, relations)
    if has_lost_input(sizing, quantities, relations):
        return "One of the trial's inputs has been redefined or withdrawn, and must be replaced."
    for findings in (findings for q, findings in standing.items() if q in needed):
        name = findings.quantity.name
        if not findings.result:
            return f"There is no single agreed or pooled distribution for “{name}” yet."
        if not findings.proposal_in_use:
            return f"The facilitator has yet to choose one of the two views of “{name}”."
    used = sizing.relations([related.relation for related in relations])
    for related in relations:
        if related.relation in used and not related.accepted:
            return f"The group has yet to accept “{related.relation.name}”."
    return ""


def size_from_results(
    sizing: Sizing, quantities: Sequence[Findings], relations: Sequence[RelationFindings]
) -> TrialSize:
    """Return a trial's size and assurance under the agreed results, refusing if any is missing."""
    if lacking := why_not_ready(sizing, quantities, relations):
        raise InputError(lacking)
    return _sized(sizing, beliefs_of(quantities, relations))


def _aggregations(
    needed: Sequence[Findings], panel: Panel | None, rule: Rule, group: Beliefs
) -> Iterator[tuple[str, Beliefs]]:
    """Yield the beliefs under equal weights and, if it can be scored, the Classical Model.

    Each keeps the group's correlations, since only the marginals are pooled.
    """
    with suppress(InputError):
        pools = {f.quantity.id: pool_of(f.current_answers, f.quantity.scale)[0] for f in needed}
        yield EQUAL, replace(group, marginals=pools, judgements={})
    if panel and panel.can_be_scored:
        with suppress(InputError):
            makers = decision_makers(panel.study(rule.background), rule)
            maker = makers[by_performance(makers, rule)]
            items = [question.quantity.id for question in panel.questions]
            weighted = {
                f.quantity.id: maker.distribution(
                    items.index(f.quantity.id), f.quantity.scale.bounds
                )
                for f in needed
            }
            yield CLASSICAL, replace(group, marginals=weighted, judgements={})


def sizes_by_beliefs(
    sizing: Sizing,
    quantities: Sequence[Findings],
    relations: Sequence[RelationFindings],
    rule: Rule | None,
    all_seeds: bool,
) -> dict[str, TrialSize]:
    """Return a trial's size and assurance under each set of beliefs, by its label.

    These are the agreed results, any rival view, the pools and each expert. It refuses until the
    results are complete. Any other is left out if it lacks an input or gives an impossible one.
    """
    standing = {f.quantity.id: f for f in quantities if not f.superseded}
    found = {RESULT: size_from_results(sizing, quantities, relations)}
    if not sizing.sources:
        return found
    needed = [standing[q] for q in sorted(quantities_of(sizing, relations))]
    # Other parties' shares are fitted afresh, and not taken from what the group accepted.
    group = beliefs_of(standing.values(), relations).with_accepted({})
    panel = Panel.shown(quantities) if all_seeds else None
    others = {}
    for findings in needed:
        if labels := view_labels(findings):
            who = f"With the view “{labels[1]}” of “{findings.quantity.name}”"
            others[who] = beliefs_under_other_view(findings, standing.values(), relations)
    others.update(_aggregations(needed, panel, rule or Rule(aggregation="equal"), group))
    for letter in needed[0].distributions:
        own = beliefs_of(standing.values(), relations, letter)
        if all(findings.quantity.id in own.marginals for findings in needed):
            others[EXPERT + letter] = replace(own, values={**group.values, **own.values})
    for who, beliefs in others.items():
        with suppress(InputError):
            found[who] = _sized(sizing, beliefs)
    return found
