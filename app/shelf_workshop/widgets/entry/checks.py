"""The checks before an answer is submitted: challenges, a bet or read-back, and its fit."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from elicitation_core import InputError
from shelf_workshop.charts.distributions import own_fit
from shelf_workshop.charts.relations import survivors
from shelf_workshop.presentation import distributions, phrases
from shelf_workshop.presentation.answers import differences
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.feedback import look_up
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.questions.asking import Statement
from shelf_workshop.workshop.questions.challenges import (
    BELOW_ONE_PERCENT,
    CHECKED,
    ENDPOINTS,
    FIT,
    OwnAnswers,
    challenges,
    confirmation_field,
    conflicts,
    stray_fractions,
)
from shelf_workshop.workshop.questions.quantities import Quantity

NO_FAVOURITE = "none"
# Offers to change the same expert's answer for another quantity, which conflicts with this one.
Offer = Callable[[Quantity], None]


def chosen_family(form: Form, statement: Statement) -> str | None:
    """Return the distribution family that the expert chose for an answer, or None if none."""
    return form[confirmation_field(statement, "family")] or None


def confirmed_checks(
    form: Form, statement: Statement, findings: Findings, own: OwnAnswers
) -> list[str]:
    """Return the names of the challenges and checks that the expert has confirmed on the form."""
    names = [*challenges(statement, findings.quantity, findings.evidence, own), CHECKED]
    passed = [
        name for name in names if form[confirmation_field(statement, name)] in (True, NO_FAVOURITE)
    ]
    accepts_fit = form[confirmation_field(statement, f"{FIT}-{chosen_family(form, statement)}")]
    return [*passed, FIT] if accepts_fit else passed


def draw(
    form: Form, statement: Statement, findings: Findings, own: OwnAnswers, offer: Offer | None
) -> None:
    """Draw the checks that an expert confirms before submitting an answer.

    These are any challenges, a bet or a read-back of the answer, and its fitted curve if shown.
    """
    quantity = findings.quantity
    for name, challenge in challenges(statement, quantity, findings.evidence, own).items():
        text.notice(challenge, "warning")
        stand_by = "I have thought about it, and stand by this"
        if name in BELOW_ONE_PERCENT:
            _offer_percent(form, statement, quantity, name)
            stand_by = "No, I do mean less than 1%"
        elif name == "gap":
            if narrowed := statement.narrowed():
                update = partial(form.overwrite, **narrowed.typed(quantity.scale))
                st.button("Use narrower bins", key=form.key("narrow"), on_click=update)
            stand_by = "Keep it as it is"
        elif name == ENDPOINTS and offer:
            for other in conflicts(quantity, statement, own):
                offer(other)
        form.tick(confirmation_field(statement, name), stand_by)
    for difference in differences(quantity, statement, own):
        text.notice(difference, lead="Comparing your answers for the two treatments:")
    if quantity.survival:
        hundred = survivors(quantity.survival, statement.limits_and_quartiles[2])
        text.say("If your best guess is right, here is what happens to 100 patients:")
        chart(hundred, form.key("hundred"))
    if statement.equal_ranges:
        _bet(form, statement, quantity)
    else:
        text.say(statement.read_back(quantity.scale), "Your answer says:")
        form.tick(confirmation_field(statement, CHECKED), "Yes, that is what I believe")
    if quantity.shows_fit and not statement.why_unfittable():
        with st.container(border=True, key=form.key("fit")):
            _fit(form, statement, quantity)


def _offer_percent(form: Form, statement: Statement, quantity: Quantity, challenge: str) -> None:
    """Draw a button that multiplies by 100 the values that look like fractions."""
    scale, typed = quantity.scale, statement.typed(quantity.scale)
    is_all = challenge == "percent"
    scaled = {
        field.name: scale.typed(100 * scale.parse(typed[field.name]))
        for field in quantity.method.fields(typed, scale)
        if field.kind == "value" and (is_all or field.name in stray_fractions(statement, quantity))
    }
    update = partial(form.overwrite, **scaled)
    label = "Yes: multiply my percentages by 100" if is_all else "Yes: correct it"
    st.button(label, key=form.key("scale"), on_click=update)


def _bet(form: Form, statement: Statement, quantity: Quantity) -> None:
    """Ask which of the equally likely ranges the expert would bet on, and warn of a favourite."""
    scale, field = quantity.scale, confirmation_field(statement, CHECKED)
    # A radio's options are Markdown, so they take no unit that a user has written.
    say = (scale if scale.is_proportion else scale.model_copy(update={"unit": ""})).stated
    ranges = {str(i): f"{say(a)} to {say(b)}" for i, (a, b) in enumerate(statement.equal_ranges)}
    form.radio(
        field,
        "A bet: imagine that you win a prize if the true figure is in the range you pick. Which "
        "would you pick?",
        {**ranges, NO_FAVOURITE: "I have no favourite"},
    )
    if form[field] in ranges:
        text.notice(
            f"That means you think {ranges[form[field]]} is more likely than the other ranges, but "
            "they should be equally likely. Change your values above to make that range narrower, "
            "until you have no favourite.",
            "warning",
        )


def _fit(form: Form, statement: Statement, quantity: Quantity) -> None:
    scale, chosen = quantity.scale, chosen_family(form, statement)
    text.heading("A curve through your answer", 3)
    fitted = statement.fitted(scale, chosen)
    curve = fitted.distribution
    if statement.needs_fitting:
        chart(own_fit(statement, curve, quantity), form.key("fit"))
        text.say(f"{distributions.miss(fitted, statement.judgement(), scale, 'you')}.")
    spread = curve.ppf(0.9) - curve.ppf(0.1)
    text.say("", "According to this curve:")
    text.bullets(phrases.tail_statements(lambda p: scale.rounded(curve.ppf(p / 100), spread)))
    with navigation.folded("Try another curve, or look up a value", form.key("curves")) as is_open:
        if is_open:
            try:
                fits = statement.fits(scale)
            except InputError as error:
                text.notice(str(error), "problem")
            else:
                names = {
                    name: distributions.family_name(f.distribution, scale)
                    for name, f in fits.items()
                }
                form.select(
                    confirmation_field(statement, "family"),
                    "Curve",
                    names,
                    placeholder=names[fitted.family],
                )
                text.table(distributions.ranking_table(fits, statement.judgement(), scale, "you"))
            look_up(form, {"The curve": curve}, scale)
    form.tick(confirmation_field(statement, f"{FIT}-{chosen}"), "I accept this curve")
