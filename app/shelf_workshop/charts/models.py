"""Charts of parametric models. They hold extrapolations, and so are never in the dossier."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle

import numpy as np

from elicitation_core.arrays import Array, quantiles
from elicitation_core.numbers import amount, information_criterion, number, percent
from elicitation_core.survival.appraisal import BestEstimate
from elicitation_core.survival.catalogue import LIFETIMES
from elicitation_core.survival.evidence import Evidence
from elicitation_core.survival.models import SurvivalModel, SurvivalModels
from shelf_workshop.charts.spec import (
    GREY,
    INK,
    SERIES,
    Annotation,
    Area,
    Axis,
    Chart,
    CloseUp,
    Line,
    Mark,
    Table,
    padded,
)
from shelf_workshop.charts.survival import stairs
from shelf_workshop.charts.times import axis_in, time_axis
from shelf_workshop.workshop.questions.quantities import Survival

Models = Mapping[str, SurvivalModel | BestEstimate]
_COLOURS = (*SERIES, "#332288", "#7a4b00", "#44aa99", "#aa4499")


def colours(names: Iterable[str]) -> dict[str, str]:
    """Return a colour for each model's name, assigned in order.

    A page's charts show the same models in the same order, so each keeps its colour.
    """
    return dict(zip(names, cycle(_COLOURS)))


def rate(hazard: float) -> str:
    """Format a hazard rate to three significant figures, or as a dash if it is NaN."""
    return "–" if np.isnan(hazard) else amount(hazard, 3)


def fit_table(models: SurvivalModels) -> Table:
    """Tabulate each model's fit and parameters, the lowest AIC first."""
    rows = []
    for model in sorted(models.values(), key=lambda model: model.aic):
        named = ", ".join(
            f"{name} = {amount(value, 4)}" for name, value in model.parameters.items()
        )
        plateau = (
            f". The curve levels off at {percent(model.plateau)}" if model.plateau > 1e-4 else ""
        )
        rows.append(
            [model.label, *map(information_criterion, (model.aic, model.bic)), named + plateau]
        )
    for name, why in models.failures.items():
        rows.append([LIFETIMES[name].label, "–", "–", f"Failed. {why}"])
    return Table(["Model", "AIC", "BIC", "Parameters"], rows)


def _by_time(models: Models, survival: Survival, times: Sequence[float], hazard: bool) -> Table:
    def cells(model: SurvivalModel | BestEstimate) -> Iterable[str]:
        return map(rate, model.hazard(times)) if hazard else map(percent, model.survival(times))

    first = f"Model's hazard per {survival.time_unit[:-1]}" if hazard else "Model"
    return Table(
        [first, *map(survival.time, times)],
        [[model.label, *cells(model)] for model in models.values()],
    )


def _time_markers(times: Mapping[str, float], top: float) -> list[Mark]:
    """Return a dashed vertical line and a label for each named time."""
    marks: list[Mark] = []
    for i, (name, time) in enumerate(times.items()):
        height = top * (0.92 - 0.09 * i)
        marks += [
            Line([time] * 2, [0, height], GREY, dashed=True, width=1.5),
            Annotation(time, height, name),
        ]
    return marks


def _trial_axis(survival: Survival, end: float) -> Axis:
    return axis_in(survival.time_unit, end, title="Trial period", steps=4)


def trial_enlarged(evidence: Evidence, survival: Survival, marks: Sequence[Mark]) -> CloseUp:
    """Return the axes of a close-up panel that shows the curves over the trial's follow-up."""
    end = evidence.last.time
    lowest = min(
        float(np.interp(end, mark.x, mark.low if isinstance(mark, Area) else mark.y))
        for mark in marks
        if isinstance(mark, Line | Area)
    )
    y = Axis(f"Patients {survival.outcome}", *padded(lowest, 100, 0.08), suffix="%")
    return CloseUp(_trial_axis(survival, end), y)


def _times(end: float, horizon: float) -> Array:
    """Return times that are close enough for a smooth curve in both panels."""
    return np.union1d(np.linspace(0, min(end, horizon), 40), np.linspace(0, horizon, 120))


def survival_curves(
    models: Models,
    evidence: Evidence,
    survival: Survival,
    horizon: float,
    marked: Mapping[str, float],
    *,
    beside: Sequence[Mark] = (),
) -> Chart:
    """Chart each model's survival curve to the horizon, over the Kaplan-Meier estimate.

    `marked` names times to mark with a line, and `beside` has any further marks to draw.
    """
    times, curve = _times(evidence.last.time, horizon), evidence.curve
    lines = [
        Line(times.tolist(), (100 * m.survival(times)).tolist(), colour, m.label, width=2)
        for m, colour in zip(models.values(), colours(models).values(), strict=True)
    ]
    observed = (
        "Kaplan-Meier" if evidence.reconstruction_error is None else "Kaplan-Meier (reconstructed)"
    )
    lines.append(Line(*stairs(curve.times, curve.survival), INK, observed))
    return Chart(
        "Each model's curve over the Kaplan-Meier estimate, with the trial enlarged on the left.",
        time_axis(survival, horizon),
        Axis(f"Patients {survival.outcome}", -2, 103, suffix="%"),
        [*lines, *beside, *_time_markers(marked, 100)],
        _by_time(models, survival, sorted({*marked.values(), horizon}), hazard=False),
        height=1.4,
        close_up=trial_enlarged(evidence, survival, lines),
    )


def _highest_hazard(times: Array, hazards: Iterable[Array], until: float) -> float:
    """Return the top of an axis on which one runaway hazard does not flatten the others."""
    even = np.linspace(0, until, 301)[1:]
    rates = (np.interp(even, times, hazard) for hazard in hazards)
    typical = [float(quantiles(r[np.isfinite(r)], [0.95])[0]) for r in rates if np.isfinite(r[0])]
    return 1.2 * min(max(typical), 3 * float(np.median(typical))) if typical else 1


def hazard_curves(
    models: Models,
    survival: Survival,
    horizon: float,
    marked: Mapping[str, float],
    *,
    end: float,
    beside: Sequence[Mark] = (),
) -> Chart:
    """Chart each model's hazard to the horizon, with a close-up to the `end` of follow-up."""
    times, title = _times(end, horizon)[1:], f"Hazard per {survival.time_unit[:-1]}"
    rates = {name: model.hazard(times) for name, model in models.items()}
    top, near_top = (_highest_hazard(times, rates.values(), until) for until in (horizon, end))
    lines = []
    for name, colour in colours(models).items():
        shown = rates[name] < 10 * max(top, near_top)
        if shown.any():
            x, y = times[shown].tolist(), rates[name][shown].tolist()
            lines.append(Line(x, y, colour, models[name].label, width=2))
    return Chart(
        f"Each model's hazard, up to {number(top, 2)} per {survival.time_unit[:-1]}.",
        time_axis(survival, horizon),
        Axis(title, 0, top),
        [*lines, *beside, *_time_markers(marked, top)],
        _by_time(models, survival, sorted({*marked.values(), horizon}), hazard=True),
        height=1.4,
        close_up=CloseUp(_trial_axis(survival, end), Axis(title, 0, near_top)),
    )
