"""Which version of the record an expert saw, and whether their approval still stands."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import TypeAdapter

from shelf_workshop.workshop.state.parts import Elicitation, Review
from shelf_workshop.workshop.state.state import State
from shelf_workshop.workshop.words import digest

# The last two concern an earlier version.
Standing = Literal["waiting", "approved", "commented", "lapsed", "comment_lapsed"]
_FACTS = TypeAdapter[Any](Any)


def content_digest(state: State) -> str:
    """Hash what people said and decided, leaving out timings and the app's own wording."""
    if state.content is None:
        used = {s.dataset for e in state.elicitations.values() if (s := e.quantity.survival)}
        facts = [
            state.details,
            state.people_changed,
            sorted(state.named or ()),
            [(who, sorted(e.passed), sorted(e.interviews)) for who, e in state.experts.items()],
            [(d.name, d.reading) for d in state.datasets.values() if d.digest in used],
            (state.life_table, state.no_life_table, state.cohorts, state.dossier),
            list(map(_said_about, state.elicitations.values())),
            (state.relations, state.chosen_rule, state.points, state.notes),
            (state.departures, state.assurances, sorted(state.confidential), state.settled),
            *state.conclusions.items(),
            *state.arm_verdicts.values(),
            *state.wanings.values(),
            *state.trainings.values(),
            *state.sizings.values(),
            *([state.division, state.subpanels] if state.division else []),
            *state.commentary.model_dump(exclude_defaults=True).items(),
            *(["figures only"] if state.figures_only else []),
        ]
        state.content = digest(_FACTS.dump_json(facts, exclude_defaults=True).decode())[:12]
    return state.content


def _said_about(e: Elicitation) -> list[object]:
    responses = [hearing.given for hearing in e.hearings.values()]
    judged = [e.quantity, e.answers, e.scenario, e.verdicts, e.posts, e.revealed, e.realisation]
    return [*judged, e.truth_revealed, e.attempts, responses, e.closure, e.choices]


def version(state: State) -> str:
    """The name of the record as it is now. Once it has been reviewed, it keeps that name."""
    content = content_digest(state)
    reviews = (review for expert in state.experts.values() for review in expert.reviews)
    return next((r.digest for r in reviews if r.content == content and r.approves), content)


def standing_of(reviews: Sequence[Review], content: str) -> Standing:
    if not reviews:
        return "waiting"
    if reviews[-1].content == content:
        return "approved" if reviews[-1].approves else "commented"
    return "lapsed" if reviews[-1].approves else "comment_lapsed"
