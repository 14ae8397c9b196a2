"""Drawing the input fields and live picture of an elicitation method."""

import time
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any, assert_never

import streamlit as st

from elicitation_core.numbers import in_patients, listed, percent
from shelf_workshop.charts.distributions import own_fit
from shelf_workshop.charts.judgements import standardised
from shelf_workshop.charts.spec import Table
from shelf_workshop.widgets import text
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.entry import handles
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.questions.asking.base import Bar, Reading
from shelf_workshop.workshop.questions.asking.forms import (
    AnswerField,
    BinGrid,
    CurveWithSliders,
    DraggableRanges,
    LivePicture,
    Remark,
    Shortcut,
    StandardisedRange,
)
from shelf_workshop.workshop.questions.quantities import Quantity


def draw(form: Form, quantity: Quantity) -> Reading[Any]:
    """Draw a quantity's input fields and live picture, and return the answer parsed so far."""
    method, scale, typed = quantity.method, quantity.scale, form.texts
    reading: Reading[Any] = method.read(typed, scale)
    above = st.container(key=form.key("typed"))
    # The picture is drawn first, so that the server can send it before the rest.
    with st.container(key=form.key("picture")):
        if picture := method.live_picture(typed, scale):
            _picture(form, picture, reading, quantity)
    with above:
        if method.way.instruction:
            text.say(method.way.instruction)
        _fields(form, method.fields(typed, scale), reading, quantity)
    with st.container(key=form.key("footer")):
        for part in method.footer(typed, scale):
            _footer(form, part)
    if more := method.why_unfinished(typed, scale):
        return replace(reading, statement=None, problem=more)
    return reading


def typed_values(form: Form, quantity: Quantity, reading: Reading[Any]) -> Bar:
    """Return the values that have been typed, with their probabilities where those are known."""
    method, scale = quantity.method, quantity.scale
    if isinstance(picture := method.live_picture(form.texts, scale), DraggableRanges):
        levels = (picture.levels[name] for name in picture.values)
        return Bar(tuple(picture.values.values()), tuple(levels))
    names = (field.name for field in method.fields(form.texts, scale) if field.kind == "value")
    values = [reading.values[name] for name in names if name in reading.values]
    return Bar(tuple(sorted({min(values), max(values)})) if values else (), (0, 1))


def still_needed(reading: Reading[Any]) -> str:
    """Return a message saying what to fill in or correct before the answer can be submitted."""
    wrong = [f"“{label}”" for name, label in reading.labels.items() if name in reading.problems]
    if wrong:
        return f"First correct {listed(wrong)}."
    if empty := reading.empty:
        others = ", and then the rest" if len(empty) > 1 else ""
        return f"First fill in “{reading.labels[empty[0]]}”{others}."
    return reading.problem or ""


def _fields(
    form: Form, fields: list[AnswerField], reading: Reading[Any], quantity: Quantity
) -> None:
    match entry := quantity.method.way.entry:
        case "in_turn":
            # A field appears once the earlier ones are valid, and then stays.
            for i, field in enumerate(fields):
                ready = all(earlier.name in reading.values for earlier in fields[:i])
                if not ready and not any(form[later.name] for later in fields[i:]):
                    break
                text.say(field.guidance, f"{i + 1} of {len(fields)}. {field.label}.")
                _field(form, field, reading, quantity)
        case "together":
            for field in fields:
                if field.guidance:
                    text.say(field.guidance)
                _field(form, field, reading, quantity)
        case "on_picture":
            pass
        case _:
            assert_never(entry)


def _field(form: Form, field: AnswerField, reading: Reading[Any], quantity: Quantity) -> None:
    scale = quantity.scale
    box = form.number
    hint = field.hint
    match field.kind:
        case "value":
            in_percent = scale.is_proportion
            hint = _value_with_unit(reading.values.get(field.name), quantity)
            # A phone's number pad has no minus sign.
            if scale.lower is None or scale.lower < 0:
                box = form.line
        case "percent" | "count":
            in_percent = field.kind == "percent"
        case _:
            assert_never(field.kind)
    label = f"{field.label} (%)" if in_percent else field.label
    with st.container(
        horizontal=True, vertical_alignment="center", wrap=False, key=form.key(field.name)
    ):
        box(field.name, label, label_visibility="collapsed", width=120)
        if problem := reading.problems.get(field.name):
            text.notice(problem, "problem")
        else:
            text.say(hint, style="quiet")


def _value_with_unit(value: float | None, quantity: Quantity) -> str:
    """Return a value with its unit, or the unit alone until there is one."""
    scale, survival = quantity.scale, quantity.survival
    if not scale.is_proportion:
        return scale.unit if value is None else scale.stated(value)
    if value is None:
        return f"percent {survival.outcome if survival else ''}"
    outcome = f" {survival.outcome}" if survival else ""
    return f"{scale.stated(value)}: {in_patients(value)}{outcome}"


def _picture(form: Form, picture: LivePicture, reading: Reading[Any], quantity: Quantity) -> None:
    scale = quantity.scale
    match picture:
        case DraggableRanges(values, levels):
            handles.ranges(form, picture, reading.labels, scale)
            # Pause, so that the server can send the picture before the rest is drawn.
            time.sleep(0.001)
            rows = [
                [scale.stated(values[a]), scale.stated(values[b]), percent(levels[b] - levels[a])]
                for a, b in pairwise(values)
            ]
            table = Table(["From", "To", "Chance that you give it"], rows)
            text.table(table, folded_as="Show as a table")
            form.undo()
        case BinGrid():
            handles.grid(form, picture, reading, scale)
            form.undo()
        case CurveWithSliders(sliders):
            statement = reading.require()
            chart(own_fit(statement, statement.as_stated, quantity), form.name)
            for slider in sliders:
                handles.slider(form, slider, reading.labels[slider.field])
            form.undo()
        case StandardisedRange():
            chart(standardised(picture, reading.require(), quantity), form.name)
        case _:
            assert_never(picture)


def _footer(form: Form, part: Remark | Shortcut) -> None:
    match part:
        case Remark(words, is_problem):
            if is_problem:
                text.notice(words, "problem")
            else:
                text.say(words, style="quiet")
        case Shortcut(key, label, fills):
            st.button(label, key=form.key(key), on_click=partial(form.overwrite, **fills))
        case _:
            assert_never(part)
