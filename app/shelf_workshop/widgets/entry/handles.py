"""Pictures that can be dragged. They respond in the browser, and then fill in the typed fields."""

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import streamlit as st

from elicitation_core.distributions.forms import span
from elicitation_core.distributions.judgement import MAX_CHIPS
from elicitation_core.numbers import brief, number
from shelf_workshop.charts.judgements import range_colours
from shelf_workshop.charts.ruler import log_ticks
from shelf_workshop.charts.spec import PALE
from shelf_workshop.widgets import refusals, text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.questions.asking.base import Reading
from shelf_workshop.workshop.questions.asking.forms import BinGrid, DraggableRanges, Slider
from shelf_workshop.workshop.questions.scales import Scale

_FRACTIONS = {"1/4": "¼", "1/2": "½", "3/4": "¾", "1/3": "⅓", "2/3": "⅔", "1/6": "⅙", "1": "all"}


@cache
def _source(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


def _mount(name: str, key: str, data: dict[str, Any], apply: Callable[[list[str]], None]) -> None:
    """Draw a draggable component, which calls `apply` with its values as text when it is moved."""

    def moved() -> None:
        if values := st.session_state[key].get("moved"):
            refusals.clear()
            apply([number(float(value), 12) for value in values])

    script = _source("shared.js") + _source(f"{name}.js")
    component = st.components.v2.component(name, js=script, css=_source("handles.css"))
    component(key=key, data=data, on_moved_change=moved)


def _axis(values: Sequence[float], bounds: tuple[float, float], log: bool) -> dict[str, Any]:
    """Return an axis's limits, step size and ticks, with room to drag beyond the values."""
    if log and values[0] > 0:
        margin = max(1.5, (values[-1] / values[0]) ** 0.15)
        low, high = max(bounds[0], values[0] / margin), min(bounds[1], values[-1] * margin)
        ticks = log_ticks(math.log10(low), math.log10(high))
        return {"log": True, "low": low, "high": high, "ticks": [(t, brief(t)) for t in ticks]}
    width = values[-1] - values[0]
    low, high = max(bounds[0], values[0] - width / 5), min(bounds[1], values[-1] + width / 5)
    power = 10.0 ** math.floor(math.log10((high - low) / 5))
    gap = next(power * n for n in (1, 2, 5, 10) if power * n >= (high - low) / 5)
    ticks = [i * gap for i in range(math.ceil(low / gap), math.floor(high / gap) + 1)]
    step = 10.0 ** math.floor(math.log10((high - low) / 20))
    return {
        "log": False,
        "low": low,
        "high": high,
        "step": step,
        "ticks": [(t, brief(t)) for t in ticks],
    }


def _share(probability: float) -> str:
    fraction = Fraction(probability).limit_denominator(1000)
    return _FRACTIONS.get(str(fraction), f"{number(100 * probability, 3)}%")


def ranges(form: Form, picture: DraggableRanges, labels: Mapping[str, str], scale: Scale) -> None:
    """Draw a chart with a draggable handle on each judged value, which updates the form.

    The area of the box between two handles shows that range's probability.
    """
    values, levels = picture.values, [picture.levels[name] for name in picture.values]
    shown = [float(scale.typed(value)) for value in values.values()]
    least, most = span(*scale.bounds)
    shares = [b - a for a, b in pairwise(levels)]
    data = {
        "values": shown,
        "names": [labels[name] for name in values],
        "shares": shares,
        "labels": list(map(_share, shares)),
        "colours": range_colours(tuple(levels)) if len(shares) > 1 else [PALE],
        "suffix": "%" if scale.is_proportion else "",
        **_axis(shown, (scale.factor * least, scale.factor * most), scale.log),
    }
    key = form.key(f"ranges-{len(shown)}")
    _mount(
        "ranges", key, data, lambda typed: form.overwrite(**dict(zip(values, typed, strict=True)))
    )
    text.say(
        "The area of each box shows how likely you think that range is. You can drag the handles "
        "to adjust your values.",
        style="quiet",
    )


def slider(form: Form, picture: Slider, label: str) -> None:
    """Draw a slider that sets one of the form's numeric fields."""
    text.say(f"Drag to adjust the {label.lower()}.", style="quiet")
    data = {
        "values": [picture.value],
        "names": [label],
        "shares": [],
        "suffix": picture.suffix,
        **_axis(picture.around, picture.bounds, picture.log),
    }
    key = form.key(f"slider-{picture.field}")
    _mount("ranges", key, data, lambda typed: form.overwrite(**{picture.field: typed[0]}))


def grid(form: Form, picture: BinGrid, reading: Reading[Any], scale: Scale) -> None:
    """Draw an editable histogram of chips or probabilities per bin, which updates the form."""
    edges, chips = picture
    suffix = "%" if scale.is_proportion else ""
    amounts = [reading.values.get(name, 0) * (1 if chips else 100) for name in reading.labels]
    data = {
        "values": [round(value, 10) for value in amounts],
        "names": list(reading.labels.values()),
        "edges": [brief(float(number(scale.factor * edge))) + suffix for edge in edges],
        "title": "" if scale.is_proportion else scale.unit,
        "chips": chips,
        "most": MAX_CHIPS if chips else 100,
    }

    def apply(typed: list[str]) -> None:
        form.overwrite(
            edges=" ".join(map(repr, edges)), **dict(zip(reading.labels, typed, strict=True))
        )

    _mount("grid", form.key(f"grid-{len(edges)}-{edges[0]}-{edges[-1]}"), data, apply)
