"""Charts for choosing a model, and of the curves drawn from it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle, pairwise
from typing import NamedTuple

import numpy as np

from elicitation_core.arrays import Array
from elicitation_core.distributions.forms import Distribution
from elicitation_core.numbers import amount, ordinal, percent
from elicitation_core.survival.appraisal import CHECK_LEVELS, Appraisal, DrawsSummary
from elicitation_core.survival.evidence import Evidence
from elicitation_core.survival.means import Spread
from shelf_workshop.charts import models
from shelf_workshop.charts.ruler import log_ticks
from shelf_workshop.charts.spec import (
    BLUE,
    GREY,
    INK,
    LOGARITHMIC,
    ORANGE,
    SERIES,
    Area,
    Axis,
    Boxes,
    Chart,
    Dots,
    Line,
    Mark,
    Table,
    padded,
)
from shelf_workshop.charts.survival import stairs
from shelf_workshop.charts.times import time_axis
from shelf_workshop.declared_text import public
from shelf_workshop.workshop.meeting.findings import ModelChoice
from shelf_workshop.workshop.questions.quantities import Survival

ABOUT_RATIOS = (
    "Dashed lines are for the models alone. Where both arms have drawn curves, a solid line is the "
    "ratio of their median hazards."
)


class ChosenModels(NamedTuple):
    """The survival models carried forward for one arm, with its name and definition."""

    name: str
    survival: Survival
    choice: ModelChoice

    def hazard(self, model: str, drawn: bool, times: Array) -> Array:
        """Return a model's hazard at `times`: its samples' median if `drawn`, else as fitted."""
        summary = self.choice.draws[model]
        if not drawn:
            return np.asarray(self.choice.appraisal.best_estimate(model).hazard(times))
        assert isinstance(summary, DrawsSummary)
        middles = [(a + b) / 2 for a, b in pairwise(summary.times)]
        return np.interp(times, middles, summary.hazard[2])


def _best_estimates(appraisal: Appraisal, shown: Sequence[str]) -> models.Models:
    return {name: appraisal.best_estimate(name) for name in shown}


def kind_of_curves(appraisal: Appraisal) -> str:
    """Return a label saying whether the curves are calibrated to the experts or use data alone."""
    return "Through the experts' value" if appraisal.observed_at is None else "From the data alone"


def in_percent(spread: Spread) -> list[str]:
    """Return a median and its interval as two table cells, in percentages."""
    return [percent(spread.centre), f"{percent(spread.lower)} to {percent(spread.upper)}"]


def _population(appraisal: Appraisal, hazard: bool) -> list[Mark]:
    if not (trace := appraisal.population):
        return []
    heights = trace.hazard if hazard else [100 * alive for alive in trace.survival]
    name = "General population" + (f" (SMR {appraisal.smr:g})" if appraisal.smr != 1 else "")
    return [Line(trace.times, heights, INK, name, dashed=True, width=2)]


def curves(
    appraisal: Appraisal, shown: Sequence[str], evidence: Evidence, survival: Survival
) -> Chart:
    """Chart the candidate models' survival curves, with Kaplan-Meier and the experts' interval."""
    beside, rio = _population(appraisal, False), appraisal.rio
    if survival.given is None and appraisal.observed_at is None:
        ends = [100 * rio.lower, 100 * rio.upper]
        beside.append(Line([survival.target] * 2, ends, INK, "The experts' 90% interval", width=7))
    marked = {"Elicitation time": survival.target}
    return models.survival_curves(
        _best_estimates(appraisal, shown),
        evidence,
        survival,
        appraisal.horizon,
        marked,
        beside=beside,
    )


def hazards(appraisal: Appraisal, shown: Sequence[str], survival: Survival) -> Chart:
    """Chart the candidate models' hazards to the horizon, with any general population's."""
    marked = {"End of follow-up": appraisal.end, "Elicitation time": survival.target}
    beside = _population(appraisal, True)
    return models.hazard_curves(
        _best_estimates(appraisal, shown),
        survival,
        appraisal.horizon,
        marked,
        end=appraisal.end,
        beside=beside,
    )


def intervals(appraisal: Appraisal, shown: Sequence[str], survival: Survival) -> Chart:
    """Chart each model's 90% interval for survival at the target time, under the experts'.

    If the models are checked against the data alone, the Kaplan-Meier interval replaces the
    experts'.
    """
    rio, who, whose = appraisal.rio, "Experts", "the experts'"
    if appraisal.observed_at is not None:
        who, whose = "Kaplan-Meier", "the trial's estimate"
        survival = survival.model_copy(update={"target": appraisal.observed_at, "given": None})
    candidates = appraisal.candidates
    rows = [(who, INK, rio, "–")] + [
        (appraisal.label(n), colour, candidates[n].at_target, f"{candidates[n].overlap:.0%}")
        for n, colour in models.colours(shown).items()
    ]
    ks = [candidates[name].factor for name in shown]
    factors = ["Median k", "–", *("–" if k is None else f"{k:,.2f}" for k in ks)] if any(ks) else []
    edge = len(rows) - 0.4
    marks: list[Mark] = [Area([100 * rio.lower, 100 * rio.upper], [-0.6] * 2, [edge] * 2, GREY)]
    for y, (_, colour, spread, _) in enumerate(rows):
        marks.append(Boxes([(100 * spread.lower, 100 * spread.upper, y - 0.16, y + 0.16)], colour))
    spreads = [row[2] for row in rows]
    marks.append(Dots([100 * s.centre for s in spreads], list(range(len(rows))), INK, size=11))
    return Chart(
        f"The median and 90% interval of each model, under {whose}. Their overlap is the "
        "share of the shorter interval that lies inside the other.",
        Axis(
            f"Patients {survival.state}",
            *padded(100 * min(s.lower for s in spreads), 100 * max(s.upper for s in spreads)),
            suffix="%",
        ),
        Axis("", edge, -0.6, ticks=[(y, row[0]) for y, row in enumerate(rows)], grid=False),
        marks,
        Table(
            ["", "Median", public("90% interval"), f"Overlap with {whose}", *factors[:1]],
            [
                [name, *in_percent(spread), overlap, *factors[i : i + 1]]
                for i, (name, _, spread, overlap) in enumerate(rows, 1)
            ],
        ),
        height=max(1, len(rows) / 8),
    )


def _ratio(log10: float) -> str:
    if np.isnan(log10):
        return "No hazard left"
    return "Over 1,000" if log10 > 3 else "Under 0.001" if log10 < -3 else amount(10**log10, 3)


def _changes_sides(times: Array, logs: Array, choice: ModelChoice) -> bool:
    """Return whether a hazard ratio crosses 1 after the trial, by more than 10%."""
    within = times <= choice.appraisal.end
    side = np.sign(np.median(logs[within])) if within.any() else 0
    return bool(np.any(side * logs[~within] < -np.log10(1.1)))


def hazard_ratios(
    pairs: Sequence[tuple[str, str]], first: ChosenModels, second: ChosenModels
) -> Chart:
    """Chart the first arm's hazard ratio to the second's over time, for each pair of models.

    Both arms must have the same unit of time.
    """
    horizon = min(first.choice.appraisal.horizon, second.choice.appraisal.horizon)
    times, tabled = np.linspace(0, horizon, 201)[1:], np.linspace(0, horizon, 6)[1:]
    marks: list[Mark] = [Line([0, horizon], [0, 0], GREY, width=1)]
    rows, reach = list[list[str]](), 0.35
    are_calibrated = all(arm.choice.appraisal.observed_at is None for arm in (first, second))
    solid = "Through the experts' values" if are_calibrated else "The drawn curves"
    turns = ""
    for (top, bottom), colour in zip(pairs, cycle(SERIES)):
        labels = first.choice.appraisal.label(top), second.choice.appraisal.label(bottom)
        name = " / ".join(dict.fromkeys(labels))
        draws = first.choice.draws[top], second.choice.draws[bottom]
        has_curves = all(isinstance(summary, DrawsSummary) for summary in draws)
        for drawn in (True, False) if has_curves else (False,):
            kind = solid if drawn else "The models alone"
            legend = name if drawn or not has_curves else ""
            with np.errstate(all="ignore"):
                logs, ratios = (
                    np.log10(first.hazard(top, drawn, t) / second.hazard(bottom, drawn, t))
                    for t in (times, tabled)
                )
            shown = np.abs(logs) < 3
            if drawn and not rows and _changes_sides(times[shown], logs[shown], first.choice):
                turns = (
                    f"With {name}, the arm that has the lower hazard in the trial later has the "
                    "higher one."
                )
            x, y = times[shown].tolist(), logs[shown].tolist()
            marks.append(Line(x, y, colour, legend, dashed=not drawn, width=2.5 if drawn else 1.2))
            rows.append([name, kind, *map(_ratio, ratios)])
            reach = max(reach, min(1.5, 1.1 * float(np.abs(logs[shown]).max(initial=0))))
    ticks = [(float(np.log10(value)), amount(value, 3)) for value in {1, *log_ticks(-reach, reach)}]
    return Chart(
        f"The hazard for “{first.name}” over that for “{second.name}”. Below 1, "
        f"“{first.survival.group}” has the lower hazard. {ABOUT_RATIOS} {turns}".strip(),
        time_axis(first.survival, horizon),
        Axis("Hazard ratio", -reach, reach, sorted(ticks), reading=LOGARITHMIC),
        marks,
        Table(
            [
                "Model in each arm",
                "Curves",
                *(public(first.survival.time(time)) for time in tabled),
            ],
            rows,
        ),
        height=1.2,
        warning=turns,
    )


def _bands(times: Sequence[float], levels: Sequence[Sequence[float]], scale: float) -> list[Mark]:
    low, q1, median, q3, high = (np.multiply(level, scale).tolist() for level in levels)
    return [
        Area(times, low, high, name="90% of curves", opacity=0.15),
        Area(times, q1, q3, name="50%", opacity=0.3),
        Line(times, median, BLUE, "Median"),
    ]


def fan(
    summary: DrawsSummary, appraisal: Appraisal, evidence: Evidence, survival: Survival
) -> Chart:
    """Chart the median and the 50% and 90% bands of sampled survival curves, with Kaplan-Meier."""
    observed = Line(
        *stairs(evidence.curve.times, evidence.curve.survival), INK, "Kaplan-Meier", width=1.5
    )
    bands = _bands(summary.times, summary.fan, 100)
    if base := summary.base:
        heights = [100 * alive for alive in base.survival]
        bands.append(Line(base.times, heights, ORANGE, "Base case", dashed=True, width=2))
    at_target = int(np.abs(np.subtract(summary.times, survival.target)).argmin())
    columns = sorted({at_target, *range(0, len(summary.times), 10), len(summary.times) - 1})
    return Chart(
        "The drawn curves follow the fitted model to the end of the data. They are then bent to "
        f"meet the experts' distribution for patients {survival.state}."
        if appraisal.observed_at is None
        else "The drawn curves are the fitted model's own. The experts' result plays no part.",
        time_axis(survival, appraisal.horizon),
        Axis(f"Patients {survival.outcome}", -2, 103, suffix="%"),
        [
            *bands,
            observed,
            *_population(appraisal, False),
            Line([survival.target] * 2, [0, 100], GREY, "T", dashed=True, width=1.5),
            *(Line([time] * 2, [0, 100], GREY, dashed=True, width=1) for time, _ in summary.later),
        ],
        Table(
            ["Time", "5th", "25th", "Median", "75th", "95th"],
            [
                [survival.time(summary.times[i]), *(percent(c[i]) for c in summary.fan)]
                for i in columns
            ],
        ),
        height=1.2,
        close_up=models.trial_enlarged(evidence, survival, [*bands, observed]),
    )


def factor(k: Spread) -> str:
    """Format the hazard multiplier k as its median and 90% interval."""
    return f"{amount(k.centre, 2)} (90% from {amount(k.lower, 2)} to {amount(k.upper, 2)})"


def drawn_hazard(summary: DrawsSummary, appraisal: Appraisal, survival: Survival) -> Chart:
    """Chart the median and the 50% and 90% bands of the sampled curves' hazards over time."""
    middles = [(a + b) / 2 for a, b in pairwise(summary.times)]
    later = "".join(
        f" To meet the experts' value at {survival.time(time)}, it then becomes {factor(k)}."
        for time, k in summary.later
    )
    unit, rows = survival.time_unit[:-1], range(0, len(middles), 10)
    # The trial's period is shown whole. A hazard that soars near the horizon may leave the chart.
    upper = np.array(summary.hazard[-1])
    in_trial = upper[np.array(middles) <= appraisal.end]
    top = float(max(1.3 * np.percentile(upper, 80), 1.05 * in_trial.max(initial=0)))
    added = " The general population's hazard is added to it." if appraisal.population else ""
    eased = ""
    if appraisal.population and summary.base:
        eased = (
            " So that the total does not jump, the model's is at first reduced by as much, unless "
            "it is an excess hazard. The drawn curves' mean is then a little above that of the "
            "model and the life table."
        )
    how = "glides to k times its own" if summary.base else "is multiplied by k"
    return Chart(
        f"From the end of the data the model's hazard {how}. k has a median of "
        f"{factor(summary.factor)}.{later}{added} The nearer k is to 1, the less this model must "
        "bend to meet the experts' view."
        if appraisal.observed_at is None
        else f"After the end of the data, the curves keep the model's own hazard.{added}{eased}",
        time_axis(survival, appraisal.horizon),
        Axis(f"Hazard per {unit}", 0, top),
        [*_bands(middles, summary.hazard, 1), *_population(appraisal, True)],
        Table(
            ["Time", "5th", "25th", "Median", "75th", "95th"],
            [[survival.time(middles[i]), *(amount(c[i], 3) for c in summary.hazard)] for i in rows],
        ),
    )


def gap_at_target(summaries: Iterable[DrawsSummary], rio: Distribution) -> float:
    """Return the largest gap in cumulative probability between sampled and elicited survival."""
    return max(float(np.abs(rio.cdf(s.percentiles) - CHECK_LEVELS).max()) for s in summaries)


def by_construction(gap: float) -> str:
    """Return a note that the sampled curves match the elicited distribution only by design."""
    return (
        f"The curves' percentiles at T lie on the experts' distribution, to within {100 * gap:.2f} "
        "percentage points of probability. They are drawn from it, so this holds by construction, "
        "and is no evidence that the curves are right."
    )


def check(summaries: Mapping[str, DrawsSummary], rio: Distribution, survival: Survival) -> Chart:
    """Chart the sampled curves' percentiles at the target time against the elicited CDF.

    `summaries` are keyed by each model's label.
    """
    levels, heights = np.linspace(0.002, 0.998, 200), [100 * level for level in CHECK_LEVELS]
    values = 100 * rio.ppf(levels)
    drawn = {name: summary.percentiles for name, summary in summaries.items()}
    dots = [100 * value for percentiles in drawn.values() for value in percentiles]
    return Chart(
        by_construction(gap_at_target(summaries.values(), rio)),
        Axis(f"Patients {survival.state}", *padded(values[0], values[-1]), suffix="%"),
        Axis("Chance of this or less", -3, 103, suffix="%"),
        [
            Line(values.tolist(), (100 * levels).tolist(), BLUE, "The experts"),
            Dots(dots, heights * len(drawn), ORANGE, "The drawn curves"),
        ],
        Table(
            ["Percentile", *map(ordinal, heights)],
            [
                [name, *map(percent, row)]
                for name, row in {"The experts": rio.ppf(CHECK_LEVELS), **drawn}.items()
            ],
        ),
    )
