"""What each part of a session rests on, and so whose confidentiality it shares.

The documents, `session.json` and `results.xlsx` are all redacted by these bases.
"""

from collections.abc import Iterable, Sequence
from typing import Literal

from shelf_workshop.declared_text import PUBLIC, Basis
from shelf_workshop.workshop.meeting.departures import Departure
from shelf_workshop.workshop.meeting.findings import Findings, RelationFindings
from shelf_workshop.workshop.queries.required_size import quantities_of
from shelf_workshop.workshop.questions.relations import Relation
from shelf_workshop.workshop.questions.sizing import Sizing

Shows = Literal["trial", "judgements", "nothing"]
PRACTICE = Basis("trial", frozenset({"practice"}))


def basis(shows: Shows, quantities: Iterable[Findings]) -> Basis:
    """Return the sources that decide whether content about these quantities is confidential.

    `shows` says whether the content gives their trial figures, their judgements or neither.
    """
    ids = frozenset(findings.quantity.id for findings in quantities)
    return PUBLIC if shows == "nothing" else Basis(shows, ids)


def relation_basis(shows: Literal["trial", "judgements"], relation: Relation) -> Basis:
    """Return the ids on which a result of related quantities rests: the relation and its inputs.

    `shows` says whether it includes the trial's own figures, or only judgements.
    """
    return Basis(shows, frozenset({relation.id, *relation.inputs}))


def sizing_basis(
    shows: Literal["trial", "judgements"],
    sizing: Sizing,
    quantities: Iterable[Findings],
    relations: Sequence[RelationFindings],
) -> Basis:
    """Return the sources that decide whether a calculated trial size is confidential.

    These are its inputs, and the seeds that may weight the experts.
    """
    seeds = {findings.quantity.id for findings in quantities if findings.quantity.seed}
    return Basis(shows, frozenset({*sizing.sources, *quantities_of(sizing, relations), *seeds}))


def departure_basis(departure: Departure) -> Basis:
    """Return the sources that decide whether a departure from the protocol is confidential.

    A departure is public unless it quotes figures.
    """
    about = set(departure.about)
    if departure.conflict:
        return Basis("trial", frozenset(about.union(departure.conflict.pair)))
    quotes_figures = departure.figures or departure.what == "as_worded"
    return Basis("trial", frozenset(about)) if quotes_figures else PUBLIC


def later_times(
    first: Findings, among: Sequence[Findings], relations: Iterable[RelationFindings]
) -> list[Findings]:
    """Return the quantities of a curve that was judged at several times, or none if it was not.

    Its models are calibrated to all of them.
    """
    series = [r.relation.inputs for r in relations if r.relation.kind == "series"]
    ids = {q for inputs in series if first.quantity.id in inputs for q in inputs}
    return [findings for findings in among if findings.quantity.id in ids]


def results_basis(shows: Literal["trial", "judgements"], rests_on: Iterable[str]) -> Basis:
    """Return the basis of a choice of models, or of its life-years or gain, from its `rests_on`.

    Joint models and joint draws make one curve's figures depend on the curves linked to it.
    """
    return Basis(shows, frozenset(rests_on))


def of_the_same_trial(trial: str, among: Iterable[Findings]) -> list[Findings]:
    """Return every quantity on a trial. The account of how its file was read rests on them all."""
    return [f for f in among if f.quantity.survival and f.quantity.survival.trial_id == trial]
