"""Looking up any percentile or value of a distribution."""

from collections.abc import Mapping

import streamlit as st

from elicitation_core import InputError
from elicitation_core.distributions.forms import Distribution
from elicitation_core.numbers import parse_percent
from shelf_workshop.presentation import phrases
from shelf_workshop.widgets import text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.meeting.findings import Feedback
from shelf_workshop.workshop.questions.scales import Scale


def asked(form: Form, scale: Scale) -> list[tuple[float | None, float | None]]:
    """Return the percentile and the value typed into a form's look-up fields.

    Each is a pair: (probability, None) for a percentile, and (None, value) for a value.
    """
    level = form.optional("look_level", "Percentile", parse_percent)
    value = form.optional("look_value", "Value", scale.parse)
    return [pair for pair in ((level, None), (None, value)) if pair != (None, None)]


def look_up(form: Form, distributions: Mapping[str, Distribution], scale: Scale) -> None:
    """Draw fields for looking up a percentile or value, and the answer from each distribution."""
    with st.container(horizontal=True):
        form.number("look_level", "Look up a percentile", placeholder="such as 2.5", width=200)
        form.line("look_value", "or a value", placeholder=scale.unit, width=200)
    try:
        for level, value in asked(form, scale):
            for name, distribution in distributions.items():
                point = Feedback.of(distribution, level, value)
                spread = distribution.ppf(0.9) - distribution.ppf(0.1)
                text.say(f"{name} puts {phrases.chance_below(point, scale, spread)}.")
    except InputError as error:
        text.notice(str(error), "problem")
