"""The console at a review: a private look at the curves, then the responses and closing."""

from collections.abc import Iterator
from functools import partial

import streamlit as st

from elicitation_core import InputError, numbers
from elicitation_core.numbers import count, parse_number
from shelf_workshop.desk import Desk
from shelf_workshop.presentation import curve_reviews as words
from shelf_workshop.presentation import gains, phrases
from shelf_workshop.steps.review import display
from shelf_workshop.widgets import memory, sized_trials, text
from shelf_workshop.widgets.console import attention, to_do
from shelf_workshop.widgets.console.attention import Item
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.commands import panel, reviewing
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.curve_reviews import (
    CONCORDANCES,
    ReviewFindings,
    ShownCurves,
)
from shelf_workshop.workshop.privacy.views import ExpertView
from shelf_workshop.workshop.queries.review_curves import PreparedCurves
from shelf_workshop.workshop.service import review_queries

_SKIPPED = 0.0
_HORIZONS = {
    "lifetime": "The time horizon is {}, which is taken as the patients' lifetime.",
    "chosen": "The time horizon is {}.",
    "elicitation": "The curves stop at {}. A lifetime horizon needs a life table that is matched "
    "to both arms, or some patients would never die of other causes.",
}
_SOURCES = {
    "proposed": "The curves use the proposed model, calibrated to the elicited distributions: {}.",
    "best_fitting": "For at least one arm, every model would be excluded under “Model”. The curves "
    "use the best fit, calibrated to the elicited distributions: {}.",
    "recorded": "The curves use your choice of model, calibrated to the elicited distributions: "
    "{}.",
}


def step(desk: Desk) -> None:
    """Draw the review's controls, with what the group is about to see or is seeing."""
    if desk.view.part is None:
        text.say("There is nothing to review until both arms of a comparison have a result.")
    elif review := display.on_show(desk.view):
        _under_review(desk, review)
    elif desk.leads:
        _preview(desk, desk.view.part)
    else:
        text.say("The facilitator is about to show the curves.")


def recall(desk: Desk) -> None:
    """Remind the team of why a result was reopened, or why the experts are being asked again."""
    if any(each.has_new_concordance for each in desk.view.recollections):
        text.notice(
            "The concordance has changed, and with it the likely ranges, so the earlier responses "
            "no longer count. Ask the experts whether they accept the new figures.",
            "warning",
            "This review needs new responses.",
        )
    for reminder in words.reminders(desk.view.recollections):
        text.notice(reminder)


def _unready(desk: Desk) -> list[ExpertView]:
    return [m for m in desk.console.panel if not m.absent and (m.outstanding or m.missed)]


def _prepared(desk: Desk, key: str, horizon: float | None) -> PreparedCurves:
    preparation = desk.query(review_queries.preparation, key, horizon)
    return memory.remembered(f"review-{key}", preparation.identity, preparation.compute)


def _horizon_form(desk: Desk) -> Form:
    return Form(desk, "review-horizon", years="")


def _typed_horizon(form: Form) -> float | None:
    return form.optional("years", "The time horizon", parse_number)


def _horizon_field(form: Form) -> None:
    form.number("years", "Another time horizon (years)", width=260)


def _preview(desk: Desk, key: str) -> None:
    form, prepared, problem = _horizon_form(desk), None, ""
    try:
        prepared = _prepared(desk, key, _typed_horizon(form))
    except InputError as error:
        problem = str(error)

    def show(keys: list[str]) -> Command:
        horizon = _typed_horizon(form)
        return reviewing.show_curves([_prepared(desk, each, horizon).shown for each in keys])

    with st.container(key="showing"):
        if prepared and prepared.why_none:
            text.notice(prepared.why_none, "warning", "No curves can be drawn.")
        if prepared and not _unready(desk):
            label = "Tell the group" if prepared.why_none else "Show the curves to the group"
            form.submit(label, partial(show, [key]), primary=True)
    with st.container(key="horizon"):
        if prepared:
            _assumptions(desk, prepared.shown)
        _horizon_field(form)
        if problem:
            text.notice(problem, "problem")
    with st.container(key="by-form"):
        keys = desk.query(review_queries.unshown)
        if prepared and len(keys) > 1 and not _unready(desk):
            with st.expander("If the experts reply by form", key="review-by-form"):
                text.say(f"One form can ask about all {len(keys)} comparisons that have results.")
                form.submit("Put them all on the forms", partial(show, keys), action="all")
    if prepared and not prepared.why_none:
        text.heading("What the group will see", 3)
        given = desk.console.concordances.get(prepared.shown.subject.comparison.id)
        unshown = ReviewFindings(id="", shown=prepared.shown, concordance=given)
        display.draw(Room(desk.view), unshown)


def _assumptions(desk: Desk, shown: ShownCurves) -> None:
    """Say which horizon and models the curves have, and offer the life table if one is lacking."""
    said = [_HORIZONS[shown.horizon_kind].format(numbers.years(shown.horizon))]
    if not shown.failure:
        models = gains.models(shown.named(desk.view.findings, None).arms)
        said.append(_SOURCES[shown.source].format(models))
    text.say(" ".join(said))
    if desk.leads and (shown.horizon_kind == "elicitation" or shown.failure == "life_table"):
        to_do.go_button("Go to the life table", "population", "review-life-table")


def _under_review(desk: Desk, review: ReviewFindings) -> None:
    with st.container(key="responses"):
        if not review.shown.failure:
            _count_responses(review)
        for objection in review.responses.objections:
            text.notice(words.objection(objection), "info" if objection.withdrawn else "warning")
        for remark in review.responses.remarks:
            text.notice(phrases.remark(remark))
    with st.container(key="concordance"):
        if not review.shown.failure:
            _concordance(desk, review)
    with st.container(key="closing"):
        if desk.leads:
            _closing(desk, review)
            _sending_back(desk, review)
            _showing_again(desk, review)
    text.heading("On the screen", 3)
    if _unready(desk):
        text.say(display.WAITING)
    else:
        display.draw(Room(desk.view), review)


def _count_responses(review: ReviewFindings) -> None:
    """Count the responses. Until the review is closed, the total is the shared screen's."""
    given = review.responses
    if review.is_closed:
        text.notice(f"{phrases.responses(given, over=True)}.", "good", "Closed.")
        return
    present = given.model_copy(update={"asked": given.asked - given.absent, "absent": 0})
    said = f"{phrases.responses(present, over=False)}."
    if given.absent:
        said += f" This leaves out {count(given.absent, 'absent expert')}."
    text.notice(said)


def _concordance(desk: Desk, review: ReviewFindings) -> None:
    text.say(f"“{words.concordance_question(review.named(desk.view.findings))}”", "Ask:")
    said = words.CONCORDANCE_HELP
    if review.suggested:
        own = words.suggestions(review, CONCORDANCES.__getitem__)
        said += f" On their own pages or forms, the experts answered {own}."
    if review.concordance is None:
        said += f" {words.concordance_answer(review)}"
    if achieved := review.shown.option(review.concordance).shortfall:
        said += (
            f" The curves can achieve only {numbers.whole_percent(achieved)}, because the "
            "uncertainty within the trial's follow-up stays independent."
        )
    if review.is_closed:
        said += " Changing the answer reopens this review, and the experts must respond again."
    elif review.responses.accepted or review.responses.objections:
        said += " If you change the answer, the experts must respond again."
    text.say(said, style="quiet")
    desk.choice(
        st.radio,
        "The group's answer (the concordance probability)",
        f"concordance-{review.id}",
        {**CONCORDANCES, _SKIPPED: "No answer"},
        review.concordance or _SKIPPED,
        lambda value: reviewing.give_concordance(review.id, value or None),
        horizontal=True,
    )


def _closing(desk: Desk, review: ReviewFindings) -> None:
    responses = review.responses
    if review.is_closed and not any(objection.pending for objection in responses.objections):
        return
    key, close = f"close-{review.id}", partial(reviewing.close_review, review.id)
    present = [member for member in desk.console.panel if not member.absent]
    silent = [member for member in present if review.id not in member.curve_responses]
    if review.shown.failure:
        desk.button("Go on without this review", key, close())
        return
    if present and not responses.objecting and not silent:
        desk.button("Close and go on", key, close(), primary=True)
        return
    if present and not responses.objecting and not _unready(desk):
        is_aloud = not any(member.id in desk.connected for member in silent)
        desk.button(
            "All accept aloud: close and go on", f"{key}-aloud", close(aloud=True), is_aloud
        )
    form = Form(desk, f"close-review-{review.shown.subject.key}")
    with st.expander("If not everyone accepts", bool(responses.objecting), key=form.key("fold")):
        _objecting(desk, review)
        text.say(
            "After discussing an objection, you can go back to one of the results (below), or "
            "close the review anyway.",
            style="quiet",
        )
        form.line(
            "reason", "Why close anyway? The record will give your reason, and any objections."
        )
        form.submit("Close with these curves", lambda: close(form["reason"]))


def _objecting(desk: Desk, review: ReviewFindings) -> None:
    """Draw the form in which the facilitator records an objection that was made aloud."""
    form = Form(desk, f"spoken-objection-{review.shown.subject.key}", expert=None)
    unready = _unready(desk)
    names = {m.id: m.person.name for m in desk.console.panel if not (m.absent or m in unready)}

    def objection() -> Command:
        if not form["expert"]:
            raise InputError("Choose the expert who objects.")
        return reviewing.respond(review.id, False, form["comment"], expert=form["expert"])

    form.select("expert", "Who objects?", names)
    form.line("comment", "What do they think is wrong?")
    form.submit("Record their objection", objection)


def _sending_back(desk: Desk, review: ReviewFindings) -> None:
    form = Form(desk, f"send-back-{review.shown.subject.key}", result=review.shown.failed or None)
    names = {q: desk.view.findings[q].quantity.name for q in review.shown.attempts}
    is_wanted = review.shown.failure == "conflict"
    with st.expander("Go back to one of the results", is_wanted, key=form.key("fold")):
        text.say(
            "This reopens the result, and withdraws any choice of model that is based on it. The "
            "group will review the new curves afterwards." + sized_trials.if_reopened(desk, names),
            style="quiet",
        )
        form.select("result", "Which result?", names)
        form.line("reason", "Why does the group want to look at it again?")
        form.submit(
            "Reopen this result",
            lambda: reviewing.send_back(review.id, form["result"], form["reason"]),
        )


def _showing_again(desk: Desk, review: ReviewFindings) -> None:
    form, key = _horizon_form(desk), review.shown.subject.key

    def show() -> Command:
        prepared = _prepared(desk, key, _typed_horizon(form))
        if prepared.why_none:
            raise InputError(prepared.why_none)
        if prepared.shown == review.shown:
            raise InputError("Nothing has changed, so the group would see the same curves.")
        return reviewing.show_curves([prepared.shown])

    with st.expander("Time horizon and models", key="review-again"):
        _assumptions(desk, review.shown)
        text.say(
            "If you change the horizon, the life table or the models, you can show the new curves. "
            "The experts are then asked to accept them afresh.",
            style="quiet",
        )
        _horizon_field(form)
        form.submit("Show the new curves", show, action="again")


def needing_attention(desk: Desk) -> Iterator[Item]:
    """Yield the experts who keep the curves off the screen, and any review that is due again."""
    view = desk.view

    def do_not_wait(member: ExpertView) -> None:
        if desk.leads:
            absent = panel.mark_absent(member.id)
            desk.button("Go on without them", f"review-without-{member.id}", absent)

    # An expert who owes answers that would count is listed already.
    for member in _unready(desk) if view.step.comparisons else ():
        if not member.outstanding:
            yield Item(
                f"unready-{member.id}",
                f"{member.person.name} missed {count(len(member.missed), 'question')}.",
                "The shared screen shows no curves until everyone present has judged every "
                "quantity. They can answer or decline on their own page. If you go on without "
                "them, ask them not to watch the screen.",
                partial(do_not_wait, member),
            )
    for line in desk.console.agenda:
        if line.step.id in desk.console.reviews_due_again:
            yield Item(
                f"due-{line.step.id}",
                f"“{line.title}” is open again.",
                "An expert has objected, or a result has changed, since the meeting went on.",
                partial(
                    attention.step_button,
                    desk,
                    "Go to the review",
                    f"to-{line.step.id}",
                    line.step.id,
                ),
            )
