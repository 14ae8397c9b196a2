"""What an expert's form asks now."""

from collections.abc import Iterator

from shelf_workshop.workshop.meeting.curve_reviews import figures_version
from shelf_workshop.workshop.meeting.replies import Part
from shelf_workshop.workshop.queries import agenda
from shelf_workshop.workshop.state import progress, reviews, roster
from shelf_workshop.workshop.state.approval import content_digest, standing_of, version
from shelf_workshop.workshop.state.state import State
from shelf_workshop.workshop.words import digest


def question(state: State, expert: str, quantity: str) -> Part:
    """Return the part of an expert's form that asks about a quantity.

    Its round is 0 if the expert cannot answer now.
    """
    elicitation = state.elicitations[quantity]
    asked = elicitation.as_first_asked
    return Part(
        "answer",
        quantity,
        agenda.open_round(state, expert, quantity) or 0,
        digest(repr((asked.basis, asked.wording, state.details.population)))[:8],
        len(elicitation.history(expert).given),
    )


def relation(state: State, expert: str, name: str) -> Part:
    """Return the part of an expert's form that asks about a relation.

    Its version changes with each of the answers that the relation rests on.
    """
    related = state.relations[name].relation
    given = progress.versions_given(state, expert, related)
    return Part("relation", name, version=digest(repr((related.inputs, given)))[:8])


def parts(state: State, expert: str) -> Iterator[Part]:
    """Yield the parts of an expert's form in order: everything that their page would ask now."""
    if not roster.has_declared(state, expert):
        yield Part("person")
    is_early = state.is_before_first_round or progress.outstanding(state, expert)
    if (
        is_early
        and not state.is_finished
        and not roster.learnt(state, expert) >= set(progress.lessons(state))
    ):
        yield Part("lessons")
    unread = progress.dossier_is_open(state) and state.dossier.progress(expert) != "read"
    if unread and not state.is_finished:
        yield Part("dossier", seen=state.seq)
    may_post = state.step.stage.written and not progress.outstanding(state, expert)
    discussed = progress.to_present(state, state.step) if may_post else []
    # Missed questions are asked only when they keep the expert from the curves or the draft.
    awaits_draft = state.is_finished and state.reporting.draft_sent and state.has_judged(expert)
    is_kept_out = (state.step.comparisons or awaits_draft) and progress.withheld_from(state, expert)
    for quantity in state.order:
        if progress.has_missed(state, expert, state.elicitations[quantity]) and not is_kept_out:
            continue
        if (asked := question(state, expert, quantity)).round:
            yield asked
        if quantity in discussed and state.elicitations[quantity].revealed:
            yield Part("post", quantity)
    for name in progress.to_reflect_on(state, expert):
        yield relation(state, expert, name)
    if reviews.may_see_curves(state, expert) and not state.is_finished:
        for review in reviews.current(state).values():
            if not (review.is_closed or review.shown.failure):
                yield Part("curves", review.id, version=figures_version(review.concordance))
    if (
        progress.draft_is_open_to(state, expert)
        and standing_of(state.experts[expert].reviews, content_digest(state)) != "approved"
    ):
        yield Part("record", version=version(state))
