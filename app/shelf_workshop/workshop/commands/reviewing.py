"""The experts' review of the curves: showing them, the concordance, responses and closing."""

from collections.abc import Sequence

from elicitation_core.errors import InputError
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands.base import Context, command
from shelf_workshop.workshop.meeting.curve_reviews import (
    CONCORDANCES,
    SentBack,
    ShownCurves,
    figures_version,
)
from shelf_workshop.workshop.meeting.seats import TEAM
from shelf_workshop.workshop.queries import agenda, coherence, review_subjects
from shelf_workshop.workshop.state import reviews
from shelf_workshop.workshop.state.parts import CurveReview
from shelf_workshop.workshop.texts import passage

_REPLACED = "These curves have been replaced, or a result behind them has been reopened."


def _require_review_step(ctx: Context) -> None:
    ctx.require_sitting()
    if not ctx.state.step.comparisons:
        raise InputError(f"The meeting has moved to “{ctx.state.title(ctx.state.step)}”.")


def _review(ctx: Context, review: str) -> CurveReview:
    if review not in ctx.state.curve_reviews:
        raise InputError("The group was shown no such curves.")
    return ctx.state.curve_reviews[review]


def _before_the_group(ctx: Context, review: str) -> CurveReview:
    """Return a review, and refuse unless it is current and the meeting is at its step."""
    _require_review_step(ctx)
    found, step = _review(ctx, review), ctx.state.step
    if not reviews.is_current(ctx.state, found):
        raise InputError(_REPLACED)
    if found.shown.subject.comparison not in step.comparisons:
        raise InputError(f"The meeting has moved to “{ctx.state.title(step)}”.")
    return found


def _check_concordance(concordance: float | None) -> None:
    if concordance is not None and concordance not in CONCORDANCES:
        raise InputError("Choose one of the percentages that are offered.")


@command("facilitator")
def show_curves(ctx: Context, shown: Sequence[ShownCurves]) -> ev.CurvesShown:
    """Put comparisons' curves before the group, once everyone present has judged every quantity."""
    _require_review_step(ctx)
    if waiting := review_subjects.waiting_for(ctx.state):
        raise InputError(waiting)
    if not shown:
        raise InputError("The group has already been shown every comparison.")
    steps = reviews.review_steps(ctx.state)
    on_agenda = [key for step in steps for key in review_subjects.subjects(ctx.state, step)]
    for each in shown:
        if each.subject.key not in on_agenda or not reviews.results_hold(ctx.state, each.attempts):
            raise InputError(
                "An elicited distribution has changed since these curves were calculated. Check "
                "the updated curves, then show them."
            )
    prefix = ctx.new_id("review")
    return ev.CurvesShown(shown={f"{prefix}_{i}": each for i, each in enumerate(shown)})


@command(*TEAM)
def give_concordance(ctx: Context, review: str, concordance: float | None) -> ev.ConcordanceGiven:
    """Record the group's chance that both arms turn out high or low together, or None to skip.

    A new answer changes the figures, so the review is opened afresh if anyone has responded.
    """
    if _before_the_group(ctx, review).shown.failure:
        raise InputError("There are no curves for this comparison.")
    _check_concordance(concordance)
    return ev.ConcordanceGiven(review=review, concordance=concordance)


@command("expert", "facilitator")
def respond(
    ctx: Context,
    review: str,
    accepts: bool,
    comment: str = "",
    concordance: float | None = None,
    expert: str | None = None,
    seen: str | None = None,
) -> ev.CurvesAnswered:
    """Record that an expert accepts the curves or objects, with any concordance of their own.

    `seen` is the `figures_version` on their page or form, and an acceptance of any other figures
    is refused. An objection is recorded even if the review has since been closed or replaced.
    """
    expert, found = ctx.expert(expert), _review(ctx, review)
    if not reviews.may_see_curves(ctx.state, expert):
        raise InputError("An expert must judge every quantity before reviewing any curves.")
    if accepts and not reviews.is_current(ctx.state, found):
        raise InputError(_REPLACED)
    if accepts and seen not in (None, figures_version(found.concordance)):
        raise InputError(
            "The group has changed its answer on whether the two treatments go together, so the "
            "likely ranges have changed. Please look at the new figures before accepting them."
        )
    if found.shown.failure:
        raise InputError("There are no curves for this comparison.")
    _check_concordance(concordance)
    return ev.CurvesAnswered(
        expert=expert,
        review=review,
        accepts=accepts,
        comment=passage(comment, "what seems wrong", required=not accepts),
        concordance=concordance,
    )


@command("facilitator")
def close_review(
    ctx: Context, review: str, reason: str = "", *, aloud: bool = False
) -> ev.ReviewClosed:
    """Close a review and go on. A `reason` is required unless everyone accepts the curves.

    With `aloud`, everyone present who has not responded has said that they accept them.
    """
    state, found = ctx.state, _before_the_group(ctx, review)
    if found.is_settled:
        raise InputError("This review has already been closed.")
    silent = [] if found.is_closed or found.shown.failure else reviews.silent(state, found)
    if aloud and (waiting := review_subjects.waiting_for(state)):
        raise InputError(waiting)
    objects = not all(response.accepts for response in found.responses.latest.values())
    if aloud and (objects or not state.present):
        why = "an expert has objected" if objects else "no expert is present"
        raise InputError(
            f"Acceptance by everyone cannot be recorded, because {why}. To close anyway, give "
            "your reason under “If not everyone accepts”."
        )
    nobody = not (found.responses.given or found.shown.failure)
    needs_reason = not aloud and bool(objects or silent or nobody)
    reason = passage(
        reason, "why you are closing without everyone's acceptance", required=needs_reason
    )
    return ev.ReviewClosed(
        review=review,
        reason=reason if needs_reason else "",
        spoken=silent if aloud else (),
        to=agenda.place_after_review(state, found.shown.subject.key),
    )


@command("facilitator")
def send_back(ctx: Context, review: str, quantity: str, reason: str) -> ev.ReviewSentBack:
    """Reopen one of the results behind the curves, and take the meeting back to it."""
    state, found = ctx.state, _before_the_group(ctx, review)
    if quantity not in found.shown.attempts:
        raise InputError("Choose the result that the group wants to look at again.")
    step = state.steps[coherence.step_to_change(state, quantity)]
    if not agenda.is_reachable(state, step):
        step = state.steps[f"{step.stage.needs}:{quantity}"]
    reason = passage(reason, "why the result is reopened", required=True)
    return ev.ReviewSentBack(
        review=review,
        sent_back=SentBack(quantity=quantity, reason=reason),
        to=ev.Place(step=step.id),
    )
