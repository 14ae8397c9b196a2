"""Writes the record's section on the experts' review of the curves, and the report's sentence."""

from collections.abc import Iterator, Mapping, Sequence
from math import isclose

from elicitation_core import numbers
from elicitation_core.numbers import count_in_words, listed, some_of, stated_percent
from shelf_workshop.charts import gains as charts
from shelf_workshop.declared_text import PUBLIC, Basis, compose, join, public
from shelf_workshop.documents.document import Document, FigurePart
from shelf_workshop.documents.sections.agreement import who_accepted
from shelf_workshop.presentation import gain_checks, gains, phrases
from shelf_workshop.presentation.curve_reviews import objection, suggestions
from shelf_workshop.workshop.meeting.curve_reviews import ReviewFindings
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.meeting.named_results import NamedComparison, named_comparisons
from shelf_workshop.workshop.privacy.basis import results_basis
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.questions.comparisons import Comparison

TITLE = "The experts' review of the curves"
_METHOD = (
    "After distributions had been obtained for both arms, the experts were shown the calibrated "
    "survival curves, the difference between them, the hazard ratio over time and the gain in "
    "mean survival. They were asked for the probability that their medians for the two arms were "
    "both too high or both too low (the concordance probability). The intervals were updated with "
    "any answer, and the experts were then asked whether they accepted the curves. Only those who "
    "had judged every quantity took part (TSD 26, Recommendation 15)."
)
# The concordance probability of two independent arms.
_INDEPENDENT = 0.5
_FAILURES = {
    "conflict": "the elicited distribution for “{}” conflicted with the trial or the life table",
    "life_table": "“{}” had no suitable life table",
    "other": "no model could be calibrated for “{}”",
}
_SOURCES = {
    "proposed": "The curves used the model that the selection criteria favoured: {}.",
    "best_fitting": "No model met every criterion in both arms, so the curves used the "
    "best-fitting model: {}.",
    "recorded": "The curves used the model that the analyst had chosen: {}.",
}


def review_basis(review: ReviewFindings) -> Basis:
    """Return the basis of all that was shown and said at a review."""
    return results_basis("trial", review.shown.attempts)


def answer_basis(session: Session) -> Basis:
    """Return the basis of `in_short`: every quantity that is compared or was reviewed."""
    compared = [arm for comparison in session.comparisons for arm in comparison.arms]
    reviewed = [q for review in session.curve_reviews for q in review.shown.attempts]
    return results_basis("trial", [*compared, *reviewed])


def in_short(session: Session) -> str:
    """Answer the question "Did the experts review the final curves?", under `answer_basis`."""
    final = [r for r in session.curve_reviews if r.is_current and not r.shown.failure]
    closed = [review for review in final if review.is_closed]
    if not closed:
        if final:
            return public("The experts were shown the curves, but the review was not completed.")
        return public("The experts did not review the extrapolated curves.")
    total = len(session.comparisons)
    unfinished = {review.shown.subject.comparison.id for review in final if not review.is_closed}
    done = len({review.shown.subject.comparison.id for review in closed} - unfinished)
    scope = f" for {done} of the {total} comparisons" if done < total else ""
    disputed = sum(bool(review.responses.objecting) for review in closed)
    if disputed:
        outcome = f"An objection remained at {some_of(disputed, len(closed), 'review')}."
    elif all(review.responses.accepted == review.responses.asked for review in closed):
        outcome = "Every expert who took part accepted them."
    else:
        outcome = "No objection remained, but not every expert responded."
    if changed := [review for review in closed if _changes(session, review)]:
        known = {findings.quantity.id: findings for findings in session.quantities}
        titles = (_title(review.shown.subject.comparison, known) for review in changed)
        which = f" for {'; '.join(titles)}" if len(changed) < len(closed) else ""
        later = f"The base case{which} was later changed, so they did not see its final form."
    else:
        later = (
            "The curves that they reviewed are those of the final base case."
            if _all_recorded(session, closed)
            else ""
        )
    # One string is one bar when redacted. The number of sentences would be revealing.
    return (
        f"The experts reviewed the extrapolated curves and the gain{scope}. {outcome} {later}"
    ).strip()


def write(doc: Document, session: Session, in_brief: bool = False) -> None:
    """Write what the group was shown at each review, what it said, and what changed afterwards.

    In brief, it has only the reviews that still hold, without their figures and tables.
    """
    notes = [note for note in session.notes if note.stage == "review" and not in_brief]
    held = [review for review in session.curve_reviews if review.is_current or not in_brief]
    if not (held or notes):
        return
    doc.section(TITLE)
    doc.say(_METHOD if held else "", basis=PUBLIC)
    # The report's summary has already given the outcome.
    if not in_brief:
        doc.say(in_short(session), basis=answer_basis(session))
    for note in notes:
        doc.say(note.text, "Facilitator's note.", PUBLIC)
    known = {findings.quantity.id: findings for findings in session.quantities}
    by_comparison: dict[Comparison, list[ReviewFindings]] = {}
    for review in held:
        by_comparison.setdefault(review.shown.subject.comparison, []).append(review)
    for comparison, reviews in by_comparison.items():
        if not in_brief:
            doc.subsection(_title(comparison, known))
        for review in reviews:
            with doc.resting_on(review_basis(review)):
                _review(doc, session, review, in_brief)


def _title(comparison: Comparison, known: Mapping[str, Findings]) -> str:
    control, treated = (known[arm].quantity.survival for arm in comparison.arms)
    assert control and treated
    return f"{gains.subject(treated)}: {treated.arm} versus {control.arm}"


def _review(doc: Document, session: Session, review: ReviewFindings, in_brief: bool) -> None:
    shown, known = review.shown, {findings.quantity.id: findings for findings in session.quantities}
    title = f"{_title(shown.subject.comparison, known)}."
    if shown.failure:
        why = _FAILURES[shown.failure].format(known[shown.failed].quantity.name)
        doc.say(f"No curves could be shown, because {why}.", title if in_brief else "")
    elif in_brief:
        comparison = review.named(known)
        seen = comparison.difference()
        assert seen
        gain = compose(
            "The experts were shown a gain of {} years (90% interval {}) over {}.",
            numbers.life_years(seen.gain.plain.centre),
            numbers.interval(seen.gain.plain),
            numbers.years(shown.horizon),
        )
        said = [_concordance(review), gain, _responses(review, in_brief)]
        doc.say(join(" ", said), title)
        doc.remark(gain_checks.waning_contradiction(comparison))
    else:
        comparison = review.named(known)
        lead = (
            "Shown to the experts."
            if review.is_current
            else "An earlier version, which was replaced by a later one."
        )
        models = compose(_SOURCES[shown.source], gains.models(comparison.arms))
        said = [models, _gain_shown(review, comparison), gains.chance_of_loss(comparison)]
        if shown.horizon_kind == "elicitation":
            said.append("The curves were not extended further, because there was no life table.")
        doc.say(join(" ", said), lead)
        _exhibits(doc, review, comparison)
        doc.remark(gain_checks.waning_contradiction(comparison))
        doc.say(_concordance(review), "Concordance.")
        doc.say(_responses(review, in_brief), "Responses.")
    doc.bullets(list(_comments(review)), is_remark=True)
    doc.remark(review.reason, "Why the review was closed without everyone's acceptance.")
    if sent_back := review.sent_back:
        name = known[sent_back.quantity].quantity.name
        doc.remark(sent_back.reason, f"Why the group reopened the result for “{name}”.")
    if review.is_current and not shown.failure and (changes := _changes(session, review)):
        final = _final(session, review)
        assert final
        rests_on = results_basis("trial", [*shown.attempts, *final.result.rests_on])
        said = [f"The base case differs from what the experts saw: {listed(changes)}."]
        said += [] if in_brief else [gains.gain(final)]
        doc.remark(" ".join(said), "Changed after the review.", rests_on)


def _gain_shown(review: ReviewFindings, comparison: NamedComparison) -> str:
    """State the gain as the experts saw it, which was undiscounted."""
    gain = review.shown.option(review.concordance).difference.gain.plain
    return compose(
        "Over {}, the undiscounted gain with {} was {} {} (90% interval {}).",
        numbers.years(review.shown.horizon),
        comparison.intervention.name,
        numbers.life_years(gain.centre),
        public(gains.unit(comparison.intervention.survival)),
        numbers.interval(gain),
    )


def _exhibits(doc: Document, review: ReviewFindings, comparison: NamedComparison) -> None:
    drawn = {
        "Survival": charts.curves(comparison.arms, "calibrated"),
        "Difference in survival": charts.difference(comparison),
        "Hazard ratio": charts.hazard_ratio(comparison),
    }
    name = public(gains.subject(comparison.intervention.survival))
    doc.shared_figure(
        compose("The curves that the experts reviewed: {}.", name),
        [FigurePart(title, chart, review_basis(review)) for title, chart in drawn.items()],
        2.0,
        public(
            "The bands are 90% intervals, and each vertical bar is the 90% interval of an elicited "
            "value."
        ),
        columns=3,
    )
    doc.table(
        compose("Survival in the curves that the experts reviewed: {}.", name),
        gains.landmark_table(comparison),
        public("Each figure is followed by its 90% interval."),
    )


def _concordance(review: ReviewFindings) -> str:
    used = review.shown.option(review.concordance).concordance
    if used is None:
        said = (
            "The group gave no concordance probability, so the curves treated the arms as "
            "independent."
        )
    elif review.concordance is None:
        whose = "for another endpoint" if used.is_borrowed else "for these two quantities earlier"
        said = (
            "The group gave no concordance probability at this review. The curves used the "
            f"{stated_percent(round(used.stated, 3))} that it had given {whose}."
        )
    else:
        said = f"The group gave a concordance probability of {stated_percent(used.stated)}."
    if achieved := review.shown.option(review.concordance).shortfall:
        said += (
            " The sampled curves could achieve a concordance of only "
            f"{numbers.whole_percent(achieved)}."
        )
    if review.suggested:
        said += f" Individually, the experts suggested {suggestions(review, stated_percent)}."
    return said


def _responses(review: ReviewFindings, in_brief: bool) -> str:
    responses = review.responses
    said = who_accepted(responses, "the curves")
    if responses.aloud and not in_brief:
        said += (
            " The facilitator recorded spoken acceptance from "
            f"{count_in_words(responses.aloud, 'expert')}."
        )
    if entered := responses.by_facilitator - responses.aloud:
        said += f" The facilitator entered the response of {count_in_words(entered, 'expert')}."
    is_unfinished = review.is_current and not review.is_closed
    return f"{said} The review was not closed." if is_unfinished else said


def _comments(review: ReviewFindings) -> Iterator[str]:
    yield from map(objection, review.responses.objections)
    yield from map(phrases.remark, review.responses.remarks)


def _final(session: Session, review: ReviewFindings) -> NamedComparison | None:
    """Return the recorded base case for the comparison that was reviewed, if there is one."""
    subject = review.shown.subject
    for found in _recorded(session):
        result = found.result
        is_same = (result.comparator, result.intervention) == subject.comparison.arms
        if is_same and result.views == subject.views and not result.indirect:
            return found
    return None


def _all_recorded(session: Session, reviews: Sequence[ReviewFindings]) -> bool:
    return all(_final(session, review) for review in reviews)


def _recorded(session: Session) -> Sequence[NamedComparison]:
    return named_comparisons(session.results, session.quantities, {}) if session.results else []


def _changes(session: Session, review: ReviewFindings) -> list[str]:
    """Return a clause for each way in which the recorded base case differs from a review's."""
    if (final := _final(session, review)) is None:
        return []
    shown, changes = review.shown, []
    if final.result.models != tuple(arm.model for arm in shown.arms):
        changes.append(f"the analyst chose another model ({gains.models(final.arms)})")
    if final.base_case != "calibrated":
        changes.append(f"the base case is the {gains.ANALYSES[final.base_case]} analysis")
    if not isclose(final.result.horizon, shown.horizon, rel_tol=0.01):
        changes.append(f"the time horizon is {numbers.years(final.result.horizon)}")
    # A concordance can also come from another endpoint's review, or a rival view's.
    used, reviewed = (
        each.stated if each else _INDEPENDENT
        for each in (final.result.concordance, shown.option(review.concordance).concordance)
    )
    if not isclose(used, reviewed, abs_tol=0.005):
        changes.append(f"the concordance probability is {numbers.whole_percent(used)}")
    found, seen = final.difference(), shown.option(review.concordance).difference
    # The life table, the mortality ratio or the cap at overall survival may have changed.
    gap = abs(found.gain.plain.centre - seen.gain.plain.centre) if found else 0
    if not changes and gap > 0.05 * (seen.gain.plain.upper - seen.gain.plain.lower):
        changes.append("the same model gives another gain under the final assumptions")
    return changes
