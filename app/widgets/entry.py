"""Guided entry of the five values, by an expert or by the facilitator for one on the phone."""

from functools import partial

import streamlit as st

from app.desk import Desk
from app.widgets import text
from app.widgets.charts import chart
from app.widgets.forms import Form
from elicitation_core.charts.judgements import own_ranges
from elicitation_core.numbers import in_patients
from elicitation_core.workshop import quartiles
from elicitation_core.workshop.commands import judging
from elicitation_core.workshop.findings import Findings
from elicitation_core.workshop.quantities import Quantity
from elicitation_core.workshop.quartiles import ASKED, BET, LABELS, Quartiles, Reading
from elicitation_core.workshop.views import Member

NO_FAVOURITE = "none"
_GUIDANCE = {
    "lower": "How low could it be? You would be astonished by a true figure below this.",
    "upper": "How high could it be? You would be astonished by a true figure above this.",
    "median": "Split {lower} to {upper} so that the truth is as likely to be below as above.",
    "q1": "Suppose the truth is between {lower} and {median}. Split that into two equally likely "
    "parts.",
    "q3": "Suppose the truth is between {median} and {upper}. Split that into two equally likely "
    "parts.",
}


def answer_form(desk: Desk, member: Member, quantity: Quantity) -> Form:
    """Empty, unless it is the expert's own earlier answer that is being changed."""
    versions = member.tasks[quantity.id].history.versions
    last = versions[-1] if versions else None
    typed = {}
    if last and last.statement:
        typed = {field: quantity.scale.typed(getattr(last.statement, field)) for field in ASKED}
        typed["rationale"] = "" if last.round != member.tasks[quantity.id].round else last.rationale
    return Form(desk, f"answer-{member.id}-{quantity.id}", **typed)


def entry(desk: Desk, member: Member, findings: Findings) -> None:
    quantity = findings.quantity
    form = answer_form(desk, member, quantity)

    def typed() -> dict[str, str]:
        return {field: form[field] or "" for field in ASKED}

    reading = quartiles.read(typed(), quantity.scale)
    with st.container(key=form.key("fields")):
        _fields(form, reading, quantity)
    with st.container(key=form.key("picture")):
        if {"lower", "upper"} <= reading.values.keys():
            chart(own_ranges(reading.values, quantity), form.name)

    def confirmed() -> list[str]:
        answer = quartiles.read(typed(), quantity.scale).require()
        names = quartiles.challenges(answer, quantity, findings.evidence)
        stood_by = [name for name in names if form[_about(answer, name)]]
        return [*stood_by, BET] if form[_about(answer, BET)] == NO_FAVOURITE else stood_by

    with st.container(key=form.key("checks")):
        if reading.quartiles:
            _checks(form, reading.quartiles, findings)
    with st.container(key=form.key("finish")):
        if reading.quartiles or form["rationale"]:
            form.passage("rationale", "Why these values?", placeholder="A sentence or two")
            text.say(
                "The group will read this under your letter, so leave out anything that "
                "identifies you or a patient.",
                style="quiet",
            )
            form.submit(
                "Submit the answer" if desk.leads else "Submit my answer",
                lambda: judging.submit(
                    quantity.id, typed(), form["rationale"], confirmed(), member.id
                ),
                primary=True,
            )
    if member.tasks[quantity.id].history.current:
        form.cancel("Cancel, and keep the earlier answer")
    else:
        _declining(desk, member, quantity)


def _about(answer: Quartiles, name: str) -> str:
    """A confirmation belongs to the values that it was given for."""
    return f"{name}-{'-'.join(map(str, answer.values))}"


def _fields(form: Form, reading: Reading, quantity: Quantity) -> None:
    """Each field appears once those before it are good, and then stays."""
    said = {field: quantity.scale.stated(value) for field, value in reading.values.items()}
    named = {field: said.get(field, f"your {LABELS[field].lower()}") for field in ASKED}
    for number, field in enumerate(ASKED):
        ready = all(earlier in reading.values for earlier in ASKED[:number])
        if not ready and not any(form[later] for later in ASKED[number:]):
            break
        label = f"{LABELS[field]} ({quantity.scale.unit})"
        text.say(_GUIDANCE[field].format(**named), f"{number + 1} of 5. {LABELS[field]}.")
        with st.container(horizontal=True, vertical_alignment="center", key=form.key(field)):
            form.number(field, label, label_visibility="collapsed", placeholder="%", width=110)
            if field in reading.problems:
                text.notice(reading.problems[field], "problem")
            elif field in reading.values:
                patients = in_patients(reading.values[field])
                text.say(f"{said[field]}: {patients} {quantity.survival.outcome}", style="quiet")
            else:
                text.say(f"percent {quantity.survival.outcome}", style="quiet")


def _checks(form: Form, answer: Quartiles, findings: Findings) -> None:
    quantity, say = findings.quantity, findings.quantity.scale.stated
    for name, challenge in quartiles.challenges(answer, quantity, findings.evidence).items():
        text.notice(challenge, "warning")
        if name == "percent":
            scaled = {f: quantity.scale.typed(100 * getattr(answer, f)) for f in ASKED}
            st.button(
                f"Yes, I meant {say(100 * answer.median)}: multiply all five by 100",
                key=form.key("scale"),
                on_click=partial(form.update, **scaled),
            )
            form.tick(_about(answer, name), "No, I do mean less than 1%")
        else:
            form.tick(_about(answer, name), "I have thought about it, and stand by this value")
    bet = _about(answer, BET)
    ranges = {
        str(i): f"{say(low)} to {say(high)}" for i, (low, high) in enumerate(answer.intervals)
    }
    form.radio(
        bet,
        "A bet: you win a prize if the true figure is in the range you pick. Which would you pick?",
        {**ranges, NO_FAVOURITE: "I have no favourite"},
    )
    if form[bet] in ranges:
        text.notice(
            f"Then {ranges[form[bet]]} holds more than a quarter of your belief. Change your "
            "values above to make that range narrower, until you have no favourite.",
            "warning",
        )


def _declining(desk: Desk, member: Member, quantity: Quantity) -> None:
    form = Form(desk, f"decline-{member.id}-{quantity.id}")
    with st.expander("I cannot answer this question", key=form.key("fold"), type="compact"):
        form.passage("reason", "Why not? The record will give this under your letter.")
        form.submit(
            "Decline this question", lambda: judging.decline(quantity.id, form["reason"], member.id)
        )
