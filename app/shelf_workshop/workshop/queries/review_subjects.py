"""What each review step has to go through, and what the group has been shown there."""

from collections.abc import Mapping

from elicitation_core.numbers import listed
from shelf_workshop.workshop.meeting.curve_reviews import (
    Recollection,
    ReviewFindings,
    ReviewSubject,
)
from shelf_workshop.workshop.meeting.findings import Objection
from shelf_workshop.workshop.meeting.protocols import Step
from shelf_workshop.workshop.queries.curve_links import links_among
from shelf_workshop.workshop.queries.modelling import CurveKey
from shelf_workshop.workshop.questions.comparisons import Comparison
from shelf_workshop.workshop.state import reviews
from shelf_workshop.workshop.state.parts import CurveReview
from shelf_workshop.workshop.state.state import State


def subjects(state: State, step: Step) -> dict[str, ReviewSubject]:
    """Return a step's comparisons that have both arms agreed, by key, one for each rival view."""
    found = []
    for comparison in step.comparisons:
        if all(state.elicitations[arm].closure for arm in comparison.arms):
            pairs = _pairs_of_views(state, comparison)
            found += [ReviewSubject(comparison=comparison, views=views) for views in pairs]
    return {subject.key: subject for subject in found}


def awaits_results(state: State, step: Step) -> bool:
    """Return whether any of a step's comparisons lacks a result that is still to come."""
    if not step.comparisons:
        return False
    skipped = (state.steps[name] for name in state.timeline.skipped & state.steps.keys())
    given_up = {
        quantity
        for other in skipped
        if other.rules.awaits in ("agreement", "results")
        for quantity in other.quantities
    }
    for comparison in step.comparisons:
        lacking = {arm for arm in comparison.arms if not state.elicitations[arm].closure}
        if lacking and lacking.isdisjoint(given_up):
            return True
    return False


def _pairs_of_views(state: State, comparison: Comparison) -> list[tuple[int, int]]:
    keys = [
        CurveKey(arm, view)
        for arm in comparison.arms
        for view in range(len(state.elicitations[arm].attempts[-1].outcomes))
    ]
    if len(keys) == len(comparison.arms):
        return [(0, 0)]
    pairs = links_among(state, keys, None).comparisons
    return [(pair.comparator.view, pair.intervention.view) for pair in pairs]


def title(state: State, subject: ReviewSubject) -> str:
    """Name a subject by its arms, with any rival views and subgroup."""
    names, subgroup = [], ""
    for arm, view in zip(subject.comparison.arms, subject.views, strict=True):
        elicitation = state.elicitations[arm]
        survival = elicitation.quantity.survival
        label = elicitation.attempts[-1].outcomes[view].label
        assert survival
        names.append(f"{survival.arm} ({label})" if label else survival.arm)
        subgroup = survival.subgroup
    return ": ".join(filter(None, [subgroup, f"{names[1]} versus {names[0]}"]))


def due(state: State, step: Step) -> list[str]:
    """Return the keys of a step's subjects whose review has yet to be held or closed."""
    held = reviews.current(state) if step.comparisons else {}
    return [key for key in subjects(state, step) if not (key in held and held[key].is_settled)]


def waiting_for(state: State) -> str | None:
    """Return a message naming the experts who must judge everything before any curve is shown."""
    if names := [state.name(who) for who in reviews.unready(state)]:
        have = "have" if len(names) > 1 else "has"
        return f"No curves can be shown until {listed(names)} {have} judged every quantity."
    return None


def findings(state: State, review: CurveReview, letters: Mapping[str, str]) -> ReviewFindings:
    """Return what the group was shown and said at a review, with experts under these letters."""
    return ReviewFindings(
        id=review.id,
        shown=review.shown,
        concordance=review.concordance,
        suggested=sorted(review.suggested.values()),
        responses=reviews.with_attendance(state, review).shown(letters),
        is_current=reviews.is_current(state, review),
        is_closed=review.is_closed,
        reason=review.reason,
        sent_back=review.sent_back,
    )


def recollections(state: State, part: str | None) -> list[Recollection]:
    """Return what was said of earlier curves, where it bears on the meeting's step and `part`."""
    held = list(state.curve_reviews.values())
    if state.step.comparisons:
        now = reviews.current(state).get(part or "")
        if now and now.is_closed:
            return []
        earlier = [r for r in held if r.shown.subject.key == part and r is not now]
        return [_recollection(state, earlier, now)] if earlier else []
    found = []
    for key, review in {r.shown.subject.key: r for r in held}.items():
        reopened = review.sent_back.quantity if review.sent_back else ""
        if reopened in state.step.quantities and not state.elicitations[reopened].closure:
            earlier = [r for r in held if r.shown.subject.key == key]
            found.append(_recollection(state, earlier, None))
    return found


def _recollection(
    state: State, earlier: list[CurveReview], now: CurveReview | None
) -> Recollection:
    """Gather the last reason for going back, and each expert's last objection if it remains."""
    sent_back, objections = None, dict[str, Objection]()
    for review in earlier:
        sent_back = review.sent_back or sent_back
        for who, response in review.responses.latest.items():
            if response.accepts:
                objections.pop(state.letters[who], None)
        for objection in review.responses.shown(state.letters).objections:
            if not objection.withdrawn:
                objections[objection.expert] = objection
    return Recollection(
        sent_back=sent_back,
        objections=tuple(objections.values()),
        has_new_concordance=now is not None and now.shown == earlier[-1].shown,
    )
