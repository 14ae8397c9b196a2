"""Keeps experts' names out of what the room sees."""

from functools import lru_cache

from shelf_workshop.workshop.meeting.curve_reviews import Recollection, ReviewFindings
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.privacy.anonymity import Mask, PossibleName
from shelf_workshop.workshop.queries import review_subjects
from shelf_workshop.workshop.queries.disclosure import disclosed, question_only
from shelf_workshop.workshop.state import reviews, roster
from shelf_workshop.workshop.state.parts import Elicitation
from shelf_workshop.workshop.state.state import State
from shelf_workshop.workshop.words import passages, rewrite


@lru_cache(maxsize=32)
def _mask(
    names: tuple[str, ...], spared: tuple[str, ...], settled: tuple[tuple[str, bool], ...]
) -> Mask:
    return Mask(names, spared, dict(settled))


def name_mask(state: State) -> Mask:
    """Return the mask for the experts' names. It is reused, since it remembers what it has read."""
    return _mask(
        roster.expert_names(state),
        tuple(roster.team(state).values()),
        tuple(state.privacy.settled.items()),
    )


def in_meeting(state: State, elicitation: Elicitation) -> Findings:
    """Return a quantity's findings as the room sees them, with experts' names masked.

    The question and its evidence are left as they were written.
    """
    masked = rewrite(disclosed(state, elicitation, state.letters), name_mask(state))
    question = question_only(state, elicitation)
    return masked.model_copy(update={"quantity": question.quantity, "evidence": question.evidence})


def reviews_in_meeting(state: State) -> dict[str, ReviewFindings]:
    """Return the current reviews of the curves by subject, with experts' names masked."""
    return {
        key: rewrite(review_subjects.findings(state, review, state.letters), name_mask(state))
        for key, review in reviews.current(state).items()
    }


def recollections_in_meeting(state: State, part: str | None) -> list[Recollection]:
    """Return what the group is reminded of from earlier reviews, with experts' names masked."""
    return [rewrite(each, name_mask(state)) for each in review_subjects.recollections(state, part)]


def doubts_in_meeting(state: State) -> list[PossibleName]:
    """Return the words that may be experts' names and that await the facilitator's ruling."""
    said: list[object] = [state.notes, [written.point for written in state.hazard.points.values()]]
    reasons = []
    for e in map(state.elicitations.__getitem__, state.order):
        answers = [a for own in e.answers.values() for a in (own.current, own.uncounted) if a]
        reasons += [answer.rationale for answer in answers]
        responses = [response for _, response in e.hearing.given] if e.hearing else []
        said += [e.scenario, e.posts, responses, [answer.hazard for answer in answers]]
        reasons += [attempt.rationale for attempt in e.attempts[-1:]]
    for review in state.curve_reviews.values():
        reasons += [response.comment for _, response in review.responses.given]
        said.append(review.sent_back)
    doubts = name_mask(state).doubts([*passages(said), *reasons])
    return [doubt for doubt in doubts if doubt.means_expert is None]
