"""Which version of the record an expert saw, and whether their approval still stands."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

from pydantic import TypeAdapter

from shelf_workshop.workshop.meeting.consequences import Record
from shelf_workshop.workshop.state import roster
from shelf_workshop.workshop.state.parts import Elicitation, Review
from shelf_workshop.workshop.state.state import State
from shelf_workshop.workshop.words import digest

# The status of an expert's review. The last two mean that it was of an earlier version.
Standing = Literal["waiting", "approved", "commented", "lapsed", "comment_lapsed"]
_FACTS = TypeAdapter[Any](Any)


def content_digest(state: State) -> str:
    """Return a hash of the record's content, leaving out timings and the app's own wording."""
    if state.content is None:
        state.content = _hash([fact for part in Record for fact in _PARTS[part](state)])
    return state.content


def part_digest(state: State, part: Record) -> str:
    """Return a hash of one part of the record, to tell whether an event has changed it."""
    return _hash(list(_PARTS[part](state)))


def _hash(facts: Sequence[object]) -> str:
    return digest(_FACTS.dump_json(facts, exclude_defaults=True).decode())[:12]


def _panel(state: State) -> list[object]:
    preparation = [
        (who, sorted(expert.passed), sorted(expert.interviews))
        for who, expert in state.experts.items()
    ]
    return [state.people_changed, sorted(state.reporting.named or ()), preparation]


def _evidence(state: State) -> list[object]:
    curves = (elicitation.quantity.survival for elicitation in state.elicitations.values())
    used = {curve.dataset for curve in curves if curve}
    trials = [(data.name, data.reading) for data in state.datasets.values() if data.digest in used]
    return [
        trials,
        (
            state.population.life_table,
            state.population.no_life_table,
            state.population.cohorts,
            state.dossier,
        ),
    ]


def _said_about(e: Elicitation) -> list[object]:
    responses = [hearing.given for hearing in e.hearings.values()]
    judged = [e.quantity, e.answers, e.scenario, e.verdicts, e.posts, e.revealed, e.realisation]
    return [*judged, e.truth_revealed, e.attempts, responses, e.closure, e.choices]


def _curve_reviews(state: State) -> list[object]:
    said: list[object] = [*state.comparing.concordances.items()]
    for review in state.curve_reviews.values():
        answers = review.concordance, review.suggested, review.responses.given
        outcome = review.is_closed, review.responses.considered, review.reason, review.sent_back
        said.append((review.shown, answers, outcome))
    return said


# Where the state holds each part. A part that is unused adds nothing to the hash, so that a new
# one leaves the versions of older workshops as they were.
_PARTS: dict[Record, Callable[[State], Iterable[object]]] = {
    Record.DETAILS: lambda state: [state.details],
    Record.PANEL: _panel,
    Record.EVIDENCE: _evidence,
    Record.JUDGEMENTS: lambda state: [list(map(_said_about, state.elicitations.values()))],
    Record.DISCUSSION: lambda state: [
        (state.relations, state.chosen_rule, state.hazard.points, state.notes)
    ],
    Record.CONDUCT: lambda state: [
        (
            state.departures,
            state.reporting.assurances,
            sorted(state.privacy.confidential),
            state.privacy.settled,
        )
    ],
    Record.HAZARD_VERDICTS: lambda state: state.hazard.arm_verdicts.values(),
    Record.WANING: lambda state: state.hazard.wanings.values(),
    Record.TRAINING: lambda state: state.trainings.values(),
    Record.TRIAL_SIZES: lambda state: state.sizings.values(),
    Record.GROUPS: lambda state: (
        [state.division, roster.subpanels(state)] if state.division else []
    ),
    Record.COMMENTARY: lambda state: state.reporting.commentary.model_dump(
        exclude_defaults=True
    ).items(),
    Record.MARKING_SCOPE: lambda state: ["figures only"] if state.privacy.figures_only else [],
    Record.COMPARATORS: lambda state: [
        *state.comparing.comparators.items(),
        *state.comparing.switching.items(),
        *state.comparing.indirect.values(),
    ],
    Record.GAINS: lambda state: filter(None, [state.reporting.results]),
    Record.CURVE_REVIEWS: _curve_reviews,
}


def version(state: State) -> str:
    """Return the record's version id. An approved record keeps the id that its reviewer saw."""
    content = content_digest(state)
    reviews = (review for expert in state.experts.values() for review in expert.reviews)
    return next((r.digest for r in reviews if r.content == content and r.approves), content)


def standing_of(reviews: Sequence[Review], content: str) -> Standing:
    """Return the status of an expert's latest review, given the record's current digest."""
    if not reviews:
        return "waiting"
    if reviews[-1].content == content:
        return "approved" if reviews[-1].approves else "commented"
    return "lapsed" if reviews[-1].approves else "comment_lapsed"
