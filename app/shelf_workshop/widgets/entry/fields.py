"""The fields and the live picture for each way of asking."""

import math
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

import streamlit as st

from elicitation_core.distributions.judgement import MAX_BINS
from elicitation_core.numbers import amount, in_patients, listed, stated_percent
from shelf_workshop.charts.distributions import own_fit
from shelf_workshop.charts.judgements import standardised
from shelf_workshop.charts.spec import Table
from shelf_workshop.widgets import text
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.entry import handles
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.questions.asking.base import Reading
from shelf_workshop.workshop.questions.asking.bins import BinMethod, Bins
from shelf_workshop.workshop.questions.asking.four_step import FourStep, FourStepMethod
from shelf_workshop.workshop.questions.asking.prior_sample import PriorSample, PriorSampleMethod
from shelf_workshop.workshop.questions.asking.quantiles import QuantileMethod, Quantiles
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.questions.scales import Scale

FEW_CHIPS = 10
_ALL_BINS = [f"bin{i}" for i in range(MAX_BINS)]
_LIMITS = {
    "lower": "How low could it be? You would be astonished by a true figure below this.",
    "upper": "How high could it be? You would be astonished by a true figure above this.",
}
_FOUR_STEPS = {
    "lowest": "Think of what could make it low. Realistically, how low could it be?",
    "highest": "Think of what could make it high. Realistically, how high could it be?",
    "best": "Weighing both, what is your single best figure?",
    "confidence": "How sure are you that the truth lies between your lowest and highest values?",
}
_MEDIAN = "Split {lower} to {upper} so that the truth is as likely to be below as above."
_SPLITS = {
    "quartiles": {
        "q0": "Suppose the truth is between {lower} and {q1}. Split that into two equally likely "
        "parts.",
        "q2": "Suppose the truth is between {q1} and {upper}. Split that into two equally likely "
        "parts.",
    },
    "tertiles": {
        "q0": "Choose a value below {q1} so that the truth is twice as likely to be above it as "
        "below.",
        "q2": "Choose a value above {q1} so that the truth is twice as likely to be below it as "
        "above.",
    },
}


def draw(form: Form, quantity: Quantity) -> Reading[Any]:
    """Draw the fields, and return what they say so far."""
    method = quantity.method
    if isinstance(method, QuantileMethod):
        return _quantiles(form, quantity, method)
    if isinstance(method, BinMethod):
        return _bins(form, quantity, method)
    if isinstance(method, FourStepMethod):
        return _four_step(form, quantity, method)
    return _prior_sample(form, quantity, method)


def still_needed(reading: Reading[Any]) -> str:
    """What stands between the fields and an answer."""
    if wrong := [
        f"“{label}”" for name, label in reading.labels.items() if name in reading.problems
    ]:
        return f"First correct {listed(wrong)}."
    if empty := _empty(reading):
        others = f", and {len(empty) - 1} more" if empty[1:] else ""
        return f"First fill in “{reading.labels[empty[0]]}”{others}."
    return reading.problem or ""


def _empty(reading: Reading[Any]) -> list[str]:
    return [name for name in reading.labels if name not in reading.values | reading.problems]


def _said_back(value: float, quantity: Quantity) -> str:
    said = quantity.scale.stated(value)
    if not quantity.scale.is_proportion:
        return said
    outcome = f" {quantity.survival.outcome}" if quantity.survival else ""
    return f"{said}: {in_patients(value)}{outcome}"


def _field(
    form: Form, name: str, label: str, problem: str | None, beside: str, signed: bool = False
) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key=form.key(name)):
        # A phone's number pad has no minus sign.
        (form.line if signed else form.number)(name, label, label_visibility="collapsed", width=120)
        if problem:
            text.notice(problem, "problem")
        else:
            text.say(beside, style="quiet")


def _value(form: Form, name: str, reading: Reading[Any], quantity: Quantity) -> None:
    scale, survival = quantity.scale, quantity.survival
    beside = (
        f"percent {survival.outcome if survival else ''}" if scale.is_proportion else scale.unit
    )
    if name in reading.values:
        beside = _said_back(reading.values[name], quantity)
    signed = scale.lower is None or scale.lower < 0
    _field(
        form,
        name,
        reading.labels[name] + " (%)" * scale.is_proportion,
        reading.problems.get(name),
        beside,
        signed,
    )


def _guidance(method: QuantileMethod, name: str) -> str:
    if name in _LIMITS:
        return _LIMITS[name]
    level = method.levels[method.rising.index(name) - 1]
    if level == 0.5:
        return (
            _MEDIAN
            if method.format in _SPLITS
            else "What is the truth as likely to be below as above?"
        )
    if method.format in _SPLITS:
        return _SPLITS[method.format][name]
    chance, side = (level, "below") if level < 0.5 else (1 - level, "above")
    return f"What value has the truth a {stated_percent(round(chance, 9))} chance of being {side}?"


def _ready(form: Form, reading: Reading[Any]) -> Iterator[tuple[str, str]]:
    """Each field, with its lead-in, appears once those before it are good, and then stays."""
    asked = list(reading.labels)
    for i, name in enumerate(asked):
        ready = all(earlier in reading.values for earlier in asked[:i])
        if not ready and not any(form[later] for later in asked[i:]):
            break
        yield name, f"{i + 1} of {len(asked)}. {reading.labels[name]}."


def _four_step(form: Form, quantity: Quantity, method: FourStepMethod) -> Reading[FourStep]:
    reading = method.read(form.texts, quantity.scale)
    with st.container(key=form.key("typed")):
        for name, lead in _ready(form, reading):
            text.say(_FOUR_STEPS[name], lead)
            if name == "confidence":
                _field(form, name, "Confidence (%)", reading.problems.get(name), "50% to 100% sure")
            else:
                _value(form, name, reading, quantity)
    if reading.statement:
        chart(standardised(reading.statement, quantity), form.name)
    return reading


def _quantiles(form: Form, quantity: Quantity, method: QuantileMethod) -> Reading[Quantiles]:
    scale = quantity.scale
    reading = method.read(form.texts, scale)
    named = {name: f"your {label.lower()}" for name, label in reading.labels.items()}
    named |= {name: scale.stated(value) for name, value in reading.values.items()}
    typed = st.container(key=form.key("typed"))
    # The picture is drawn first, and the server is given a moment to send it before the rest.
    with st.container(key=form.key("picture")):
        if {"lower", "upper"} <= reading.values.keys():
            _ranges(form, reading, method, scale)
    with typed:
        for name, lead in _ready(form, reading):
            text.say(_guidance(method, name).format(**named), lead)
            _value(form, name, reading, quantity)
    return reading


def _ranges(form: Form, reading: Reading[Quantiles], method: QuantileMethod, scale: Scale) -> None:
    levels = dict(zip(method.rising, (0, *method.levels, 1), strict=True))
    given = {name: reading.values[name] for name in method.rising if name in reading.values}
    handles.ranges(form, given, reading.labels, scale, [levels[name] for name in given])
    time.sleep(0.001)
    rows = [
        [scale.stated(given[a]), scale.stated(given[b]), f"{levels[b] - levels[a]:.1%}"]
        for a, b in pairwise(given)
    ]
    text.table(Table(["From", "To", "Share of your belief"], rows), folded_as="Show as a table")
    form.undo()


def _bins(form: Form, quantity: Quantity, method: BinMethod) -> Reading[Bins]:
    scale = quantity.scale
    reading = method.read(form.texts, scale)
    total = sum(reading.values.values())
    with st.container(key=form.key("typed")):
        if method.format == "roulette":
            text.say(
                "Pile chips on the bins where the truth may lie, more where it is more likely. "
                "About 20 is enough. Click or tap at the height you want, or use the arrow keys."
            )
        else:
            text.say("How likely is it that the truth lies in each range? Share out 100% in all.")
            for i, (name, label) in enumerate(reading.labels.items(), 1):
                _field(form, name, f"Range {i} (%)", reading.problems.get(name), f"% for {label}")
    with st.container(key=form.key("picture")):
        if method.format == "roulette" or reading.values:
            handles.grid(form, method, reading, scale)
            form.undo()
    with st.container(key=form.key("total")):
        if reading.problem and reading.is_complete and method.format == "intervals":
            text.notice(reading.problem, "problem")
        elif method.format == "intervals":
            text.say(f"{stated_percent(round(total, 10))} shared out so far.", style="quiet")
        if (empty := _empty(reading)) and math.isclose(total, 1):
            st.button(
                "Put 0% in the empty ranges",
                key=form.key("zeros"),
                on_click=partial(form.overwrite, **dict.fromkeys(empty, "0")),
            )
        if method.edges_in(form.texts, scale) != method.edges:
            st.button(
                "Start again on the whole range",
                key=form.key("widen"),
                on_click=partial(form.overwrite, edges="", **dict.fromkeys(_ALL_BINS, "")),
            )
        # The first few chips always leave a tail unknown, which is no cause for a warning.
        if (
            method.format == "roulette"
            and reading.statement
            and total < FEW_CHIPS
            and reading.statement.why_unfittable()
        ):
            more = f"Keep going: place at least {FEW_CHIPS} chips."
            return replace(reading, statement=None, problem=more)
    return reading


def _prior_sample(
    form: Form, quantity: Quantity, method: PriorSampleMethod
) -> Reading[PriorSample]:
    reading = method.read(form.texts, quantity.scale)
    with st.container(key=form.key("typed")):
        text.say("What single figure would you give?", "1 of 2. Best estimate.")
        _value(form, "estimate", reading, quantity)
        if "estimate" in reading.values or form["size"]:
            text.say(
                "How large a study would leave you about as sure as you are now? If a study of "
                "that size disagreed with you, you would meet it halfway.",
                "2 of 2. Sample size.",
            )
            size = reading.values.get("size")
            worth = f"like a study of {amount(size)}" if size else "patients"
            _field(form, "size", "Sample size", reading.problems.get("size"), worth)
    if statement := reading.statement:
        chart(own_fit(statement, statement.as_stated, quantity), form.name)
        handles.prior_sample(form, statement, quantity.scale)
        form.undo()
    return reading
