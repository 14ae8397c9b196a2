"""Every chart's axis of time: in round years, or in the trial's own unit when it is short."""

import math
from collections.abc import Sequence
from itertools import count

from elicitation_core.numbers import number
from elicitation_core.survival.evidence import TimeUnit, in_years
from shelf_workshop.charts.spec import Axis, Reading, padded
from shelf_workshop.workshop.questions.endpoints import event_ending
from shelf_workshop.workshop.questions.quantities import Survival

# A shorter span would have only two whole years to mark.
LONG_YEARS = 2.5
MOST_STEPS = 7


def is_long(unit: TimeUnit | None, span: float) -> bool:
    """Return whether a span of time is long enough for its axis to be labelled in years."""
    return unit is not None and span * in_years(unit) >= LONG_YEARS


def hazard_in_words(frame: Survival, span: str) -> str:
    """Return a sentence that says what the hazard for each `span` of time is the risk of."""
    return (
        f"The hazard is the risk of {event_ending(frame.outcome) or 'an event'} in each {span}, "
        f"among patients who were {frame.outcome} at the start of that period."
    )


def span_in_words(frame: Survival, width: float) -> str:
    """Word an interval's width to follow "per", as in "year" or "6 months"."""
    in_months = frame.time_unit == "years" and width in (0.25, 0.5)
    return f"{12 * width:g} months" if in_months else frame.time(width).removeprefix("1 ")


def _step(least: float, shown: TimeUnit | None) -> float:
    """Return the smallest round step between ticks that is at least `least`."""
    if shown == "months" and 1 <= least <= 12:
        return next(step for step in (1, 2, 3, 6, 12) if step >= least)
    steps = (n * 10.0**power for power in count(math.floor(math.log10(least))) for n in (1, 2, 5))
    return next(step for step in steps if step >= least * (1 - 1e-9))


def axis_in(
    unit: TimeUnit | None,
    end: float,
    *,
    start: float = 0,
    title: str = "Time",
    steps: int = MOST_STEPS,
    short_ticks: Sequence[float] = (),
) -> Axis:
    """Return a time axis with positions in `unit`, labelled in years if the span is long.

    A short axis is marked at `short_ticks`, if there are any.
    """
    span = (end - start) or end
    shown: TimeUnit | None = unit
    size, step = 1.0, _step(span / steps, unit)
    if unit and is_long(unit, span):
        shown, size, short_ticks = "years", 1 / in_years(unit), ()
        step = max(1, _step(span / size / steps, shown))
    # The allowance keeps the tick for a year on data that stop at 365 days.
    first, last = math.ceil(start / size / step - 1e-9), math.floor(end / size / step + 0.01)
    values = short_ticks or [i * step for i in range(first, last + 1)]
    return Axis(
        f"{title} in {shown}" if shown else title,
        *padded(start, end, 0.03),
        ticks=[(value * size, number(value)) for value in values],
        reading=Reading(unit=size),
    )


def time_axis(survival: Survival, end: float) -> Axis:
    """Return a time axis from zero to `end`, for a survival quantity's unit of time."""
    return axis_in(survival.time_unit, end)
