"""RIO on the console: thresholds, probabilities, the fit, and closing."""

import streamlit as st

from elicitation_core import InputError
from elicitation_core.numbers import percent, typed_percent
from shelf_workshop.charts.distributions import fit_table
from shelf_workshop.charts.judgements import allotted
from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.presentation import phrases
from shelf_workshop.presentation.distributions import family_name, ranking_table
from shelf_workshop.steps.agree import display, pools, table
from shelf_workshop.widgets import agreed, implied_risk, navigation, text
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.console import answers
from shelf_workshop.widgets.console.conflict import conflict
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.commands import agreeing
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting import rio
from shelf_workshop.workshop.meeting.findings import Outcome
from shelf_workshop.workshop.meeting.nesting import clashes
from shelf_workshop.workshop.questions.quantities import Quantity

NAME = "RIO's probability"
THRESHOLDS = {"low": "Lower threshold", "middle": "Middle threshold", "high": "Upper threshold"}


def step(desk: Desk) -> None:
    """Draw the console for whichever part of RIO's step the group has reached."""
    findings = desk.view.current
    quantity = findings.quantity
    questions = desk.console.for_team[quantity.id].questions
    with st.container(key="agreed"):
        agreed.so_far(Room(desk.view))
    with st.container(key="rio-task"):
        if attempt := findings.attempt:
            table.current_attempt(desk, attempt)
        elif questions is None and desk.leads:
            text.say(
                "You will ask the group what a Rational Impartial Observer (RIO) would believe, "
                "in three questions. First, how likely is the true value to be at or below the "
                "lower threshold? Second, how likely is it to be above the upper threshold? "
                "Third, how likely is it to be at or below the middle threshold? The suggested "
                "thresholds come from the pool of the experts' answers, and you can change them "
                "to suit the discussion."
            )
            _thresholds(desk, quantity, "Ask the first question", primary=True)
        elif questions is None:
            text.say("The facilitator is choosing RIO's three questions.")
        elif questions.current:
            _ask(desk, quantity, questions, questions.current)
        else:
            _fit(desk, quantity, questions)
    with st.container(key="rio-options"):
        if not findings.attempt:
            _options(desk, quantity, questions)
        if desk.leads and not findings.closure:
            pools.two_views(desk)
        if earlier := [attempt for attempt in findings.attempts if attempt != findings.attempt]:
            table.earlier_attempts(earlier, quantity.scale)
    answers.by_name(desk)


def _options(desk: Desk, quantity: Quantity, questions: rio.Questions | None) -> None:
    pool = desk.console.for_team[quantity.id].pool
    if questions and desk.leads:
        with st.expander("Change the thresholds", key="thresholds"):
            _thresholds(desk, quantity, "Use these thresholds")
    if pool is None:
        return
    with navigation.folded("What the pool suggests (do not read out)", "pool") as is_open:
        if is_open:
            say, levels = quantity.scale.rounded, (10, 30, 50, 70, 90)
            spread = pool.ppf(0.9) - pool.ppf(0.1)
            values = [say(pool.ppf(level / 100), spread) for level in levels]
            text.table(Table([f"{level}th percentile" for level in levels], [values]))
            asked = questions.asked if questions else ()
            rows = [[q.wording(quantity.scale), percent(q.implied_by(pool))] for q in asked]
            if rows:
                text.table(Table([quantity.measure, "The pool's probability"], rows))
    if desk.leads:
        pools.adopt(desk, unfolded=not (questions or desk.view.current.attempts))


def _thresholds(desk: Desk, quantity: Quantity, button: str, primary: bool = False) -> None:
    scale, for_team = quantity.scale, desk.console.for_team[quantity.id]
    questions, values = for_team.questions, []
    if questions:
        values = sorted(question.threshold for question in questions.asked)
    elif for_team.pool:
        values = rio.suggested_thresholds(for_team.pool, scale)
    limits = questions or scale
    form = Form(
        desk,
        f"thresholds-{quantity.id}",
        **dict(zip(THRESHOLDS, map(scale.typed, values), strict=False)),
        lower=scale.typed(limits.lower),
        upper=scale.typed(limits.upper),
    )
    with st.container(horizontal=True):
        for field, label in THRESHOLDS.items():
            form.line(field, f"{label} (%)" if scale.is_proportion else label, width=190)
    with st.expander("If the group sets limits for RIO", key=form.key("limits"), type="compact"):
        text.say(
            "RIO's distribution will treat values outside these limits as impossible.",
            style="quiet",
        )
        form.line("lower", "RIO's lower limit", placeholder="None", width=190)
        form.line("upper", "RIO's upper limit", placeholder="None", width=190)
    form.submit(
        button,
        lambda: agreeing.set_thresholds(
            quantity.id,
            [form.parsed(field, label, scale.parse) for field, label in THRESHOLDS.items()],
            form.optional("lower", "Lower limit", scale.parse),
            form.optional("upper", "Upper limit", scale.parse),
        ),
        primary,
    )


def _ask(
    desk: Desk, quantity: Quantity, questions: rio.Questions, current: rio.RioQuestion
) -> None:
    answered = questions.answered
    text.say(
        phrases.rio_question(current, quantity), f"Question {len(answered) + 1} of 3.", "large"
    )
    form = Form(desk, f"probability-{quantity.id}-{len(answered)}")
    with st.container(horizontal=True, vertical_alignment="bottom", key="enter-probability"):
        with st.container(key=f"focus-{form.name}", width="content"):
            form.number("probability", "RIO's probability (%)", width=190)
        form.submit(
            "Record RIO's answer",
            lambda: agreeing.give_probabilities(
                quantity.id, [*answered, form.percentage("probability", NAME)]
            ),
            primary=True,
        )
        if answered:
            undo = agreeing.give_probabilities(quantity.id, answered[:-1])
            desk.button("Back one question", form.key("back"), undo)
    if problem := rio.missing_tail(questions, quantity.scale):
        text.notice(problem, "warning")
    chart(allotted(questions.so_far(), quantity), "allotted")


def _foresee_clashes(desk: Desk, outcome: Outcome) -> None:
    """Warn of any clash with other quantities' results that would stop this fit being closed."""
    everything, quantity = desk.view.findings, desk.view.current.quantity
    outcomes = {
        q: findings.result.outcomes for q, findings in everything.items() if findings.result
    }
    among = [findings.quantity for findings in everything.values()]
    for clash in clashes(quantity, among, outcomes | {quantity.id: [outcome]}):
        text.notice(clash.said, "warning", "This distribution conflicts with another result.")


def _fit(desk: Desk, quantity: Quantity, questions: rio.Questions) -> None:
    scale = quantity.scale
    stated = {
        f"p{i}": typed_percent(p) + ("%" if p < 0.01 else "")
        for i, p in enumerate(questions.answered, 1)
    }
    change = Form(desk, f"probabilities-{quantity.id}", **stated)
    text.heading("RIO's probabilities", 3)
    for field, question in zip(stated, questions.asked, strict=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            change.number(field, f"Answer {field[1:]} (%)", label_visibility="collapsed", width=100)
            text.say(f"% for {question.wording(scale)}")

    def changed() -> Command:
        return agreeing.give_probabilities(
            quantity.id, [change.percentage(f, NAME) for f in stated]
        )

    if change.is_begun:
        change.submit("Record the changed answers", changed, primary=True)
        change.cancel()
        return
    if not desk.leads:
        chart(allotted(questions, quantity), "allotted")
        return
    try:
        fits, usual = rio.fits(questions, scale)
        form = Form(desk, f"family-{quantity.id}", family=usual)
        names = {name: family_name(fit.distribution, scale) for name, fit in fits.items()}
        form.select("family", "Distribution, best fit first", names)
        ranking = ranking_table(fits, questions.judgement(), scale, "RIO")
        text.table(ranking, folded_as="Compare the fits")
        proposal = rio.fitted(questions, form["family"] or usual, scale)
    except InputError as error:
        text.notice(str(error), "warning")
        return
    text.table(fit_table(proposal, quantity))
    with st.container(key="conflict"):
        conflict(desk, proposal.distribution)
        _foresee_clashes(desk, Outcome("", proposal, ()))
        implied_risk.contradictions(desk.view, [Outcome("", proposal, ())])

    def propose() -> Command:
        change.collect()
        if change.is_begun:
            raise InputError(
                "The distribution was not shown, because you have changed a probability. Press "
                "“Record the changed answers” first."
            )
        return agreeing.propose_fit(quantity.id, form["family"] or usual)

    form.submit("Show this fit to the group", propose, primary=True)
    text.heading("Preview, not yet on the screen", 3)
    display.feedback(Room(desk.view), [Outcome("", proposal, ())])
