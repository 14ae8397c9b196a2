"""Charts of the trial and of the constant-hazard scenario."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from elicitation_core.numbers import count, number, percent
from elicitation_core.survival.evidence import Evidence, Population, in_years
from elicitation_core.survival.kaplan_meier import FEWEST_AT_RISK, Estimate
from elicitation_core.survival.scenario import Scenario
from shelf_workshop.charts.arm_colours import arm_colour
from shelf_workshop.charts.spec import (
    GREY,
    INK,
    ORANGE,
    Annotation,
    Area,
    Axis,
    Boxes,
    Chart,
    Dots,
    Line,
    Mark,
    Table,
)
from shelf_workshop.charts.times import axis_in, hazard_in_words, span_in_words, time_axis
from shelf_workshop.declared_text import compose, public, sensitive
from shelf_workshop.workshop.meeting.findings import Truth
from shelf_workshop.workshop.questions.quantities import Survival


def stairs(times: Sequence[float], values: Sequence[float]) -> tuple[list[float], list[float]]:
    """Return the x and y coordinates of a step curve, with y as a percentage."""
    x = np.repeat(times, 2)
    y = np.repeat([1, *values], 2)[1:-1]
    return x.tolist(), (100 * y).tolist()


def _curve(evidence: Evidence, colour: str) -> list[Mark]:
    curve = evidence.curve
    x, survival = stairs(curve.times, curve.survival)
    lower, upper = stairs(curve.times, curve.lower)[1], stairs(curve.times, curve.upper)[1]
    name = "Estimate" if evidence.reconstruction_error is None else "Estimate (reconstructed)"
    marks: list[Mark] = [
        Area(x, lower, upper, colour, name="95% confidence band"),
        Line(x, survival, colour, name=name),
    ]
    if population := evidence.population:
        times, alive = [at.time for at in evidence.estimates], [100 * s for s in population.beside]
        marks.append(Line(times, alive, INK, "General population", dashed=True, width=2))
    return marks


def survival_so_far(evidence: Evidence, survival: Survival) -> str:
    """Say what share were alive at the last reliable time, and how many were at risk then."""
    if (last := evidence.last_reliable) is None:
        return "Too few patients were followed in this arm to give a reliable figure."
    when = "when" if evidence.has_thin_tail else "when the data ended and"
    return (
        f"In this arm, {percent(last.survival)} were {survival.outcome} at "
        f"{survival.time(last.time)}, {when} {count(last.patients, 'patient')} were still being "
        "followed."
    )


def thin_tail_caution(evidence: Evidence, survival: Survival) -> str:
    """Return a caution about a curve that ends on fewer than ten patients, or else nothing."""
    said = []
    if evidence.has_thin_tail and evidence.last_reliable:
        said.append("The rest of the curve is based on too few patients to be reliable.")
    if evidence.has_thin_tail and evidence.last.survival == 0:
        said.append(f"Its drop to zero does not show that nobody would be {survival.outcome}.")
    return " ".join(said)


def end_of_curve(evidence: Evidence, survival: Survival) -> str:
    """Describe survival at the end of follow-up, with a caution if few patients were left."""
    return f"{survival_so_far(evidence, survival)} {thin_tail_caution(evidence, survival)}".strip()


def survival_cell(estimate: Estimate) -> str:
    """Return an estimate for a table, marked if fewer than ten patients were at risk."""
    is_thin = estimate.time > 0 and estimate.patients < FEWEST_AT_RISK
    return percent(estimate.survival) + (" (unreliable)" if is_thin else "")


def unreliable_hazards(evidence: Evidence, survival: Survival) -> str:
    """Return a caution if any whole interval ends with fewer than ten patients at risk."""
    for interval, at_end in zip(evidence.intervals, evidence.estimates[1:], strict=True):
        if at_end.patients < FEWEST_AT_RISK and not evidence.is_short(interval):
            which = f"after {survival.time(interval.start)}" if interval.start else "here"
            return f"The hazards {which} are based on too few patients to be reliable."
    return ""


def survival_table(evidence: Evidence, survival: Survival) -> Table:
    """Tabulate an arm's numbers at risk, Kaplan-Meier estimates and interval hazards."""
    hazards = [
        percent(interval.hazard) + (" (shorter interval)" if evidence.is_short(interval) else "")
        for interval in evidence.intervals
    ]
    return Table(
        [
            "Time",
            "At risk",
            survival.heading,
            public("95% confidence interval"),
            "Hazard since the row above",
        ],
        [
            [
                survival.time(at.time),
                f"{at.patients:,}",
                survival_cell(at),
                f"{percent(at.lower)} to {percent(at.upper)}",
                hazard,
            ]
            for at, hazard in zip(evidence.estimates, ["–", *hazards], strict=True)
        ],
    )


def _beside_population(table: Table, evidence: Evidence) -> Table:
    if not (population := evidence.population):
        return table
    hazards = ["–", *map(percent, population.hazards)]
    return Table(
        [*table.header, "General population: alive", "General population: hazard"],
        [
            [*row, percent(alive), hazard]
            for row, alive, hazard in zip(table.rows, population.beside, hazards, strict=True)
        ],
    )


def population_table(population: Population, survival: Survival) -> Table:
    """Tabulate the general population's survival and yearly risk of death."""
    rows = zip(population.times, population.survival, population.risks, strict=True)
    return Table(
        ["Time", "Still alive", "Risk of dying in the next year"],
        [
            [sensitive(survival.time(time)), percent(alive), percent(risk)]
            for time, alive, risk in rows
        ],
    )


def characteristics_table(evidence: Evidence, survival: Survival) -> Table:
    """Tabulate the patients' characteristics, at baseline and among the survivors."""
    return Table(
        [
            "Characteristic",
            "At the start",
            compose(
                "Known to be {} at {}",
                survival.outcome,
                sensitive(survival.time(evidence.landmark)),
            ),
        ],
        [[row.label, row.at_start, row.among_survivors] for row in evidence.characteristics],
    )


def _with_numbers_at_risk(evidence: Evidence, survival: Survival) -> Axis:
    last, width, unit = evidence.last, evidence.interval_width, survival.time_unit
    # The end of follow-up gets no tick where it would run into the one before.
    counts = {
        at.time: at.patients
        for at in evidence.estimates
        if at is not last or last.time - evidence.estimates[-2].time > 0.6 * width
    }
    axis = axis_in(unit, last.time, short_ticks=list(counts))
    counts |= {year * (1 / in_years(unit)): n for year, n in enumerate(evidence.at_risk_yearly)}
    ticks = [
        (time, f"{label}\n({counts[time]:,})" if time in counts else label)
        for time, label in axis.ticks or ()
    ]
    return replace(axis, title=f"{axis.title} (patients at risk)", ticks=ticks)


def kaplan_meier(evidence: Evidence, survival: Survival) -> Chart:
    """Chart an arm's Kaplan-Meier curve, with its 95% band and numbers at risk."""
    return Chart(
        f"Kaplan-Meier curve. {end_of_curve(evidence, survival)}",
        _with_numbers_at_risk(evidence, survival),
        Axis(f"Patients {survival.outcome}", -2, 103, suffix="%"),
        _curve(evidence, arm_colour(survival)),
        _beside_population(survival_table(evidence, survival), evidence),
    )


def hazards(evidence: Evidence, survival: Survival) -> Chart:
    """Chart the hazard in each whole interval. A shorter one would look like a fall."""
    whole = [interval for interval in evidence.intervals if not evidence.is_short(interval)]
    gap = 0.04 * evidence.interval_width
    edges = [0, *(interval.end for interval in whole)]
    span = span_in_words(survival, evidence.interval_width)
    usual = evidence.population.hazards[: len(whole)] if evidence.population else []
    middles = [(i.start + i.end) / 2 for i in whole]
    beside: list[Mark] = (
        [Dots(middles, [100 * h for h in usual], INK, name="General population")] if usual else []
    )
    summary = [
        hazard_in_words(survival, span),
        "" if evidence.reconstruction_error is None else "The data are reconstructed.",
        unreliable_hazards(evidence, survival),
    ]
    return Chart(
        " ".join(filter(None, summary)),
        replace(axis_in(survival.time_unit, edges[-1], short_ticks=edges), grid=False),
        Axis(
            f"Hazard per {span}", 0, 120 * max(0.01, *usual, *(i.hazard for i in whole)), suffix="%"
        ),
        [
            Boxes(
                [(i.start + gap, i.end - gap, 0, 100 * i.hazard) for i in whole],
                arm_colour(survival),
            ),
            *beside,
            *(
                Annotation((i.start + i.end) / 2, 100 * i.hazard, f"{number(100 * i.hazard, 2)}%")
                for i in whole
            ),
        ],
        _beside_population(survival_table(evidence, survival), evidence),
    )


def whole_follow_up(truth: Truth, survival: Survival) -> Chart:
    """Chart a practice exercise's curve, including the follow-up that was hidden."""
    chart, at, cut = kaplan_meier(truth.evidence, survival), truth.estimate, survival.cut or 0
    marks: list[Mark] = [
        Line([cut] * 2, [0, 100], GREY, "End of what you saw", dashed=True, width=1.5),
        Dots([at.time], [100 * at.survival], INK, name="What happened"),
    ]
    return replace(chart, marks=[*chart.marks, *marks])


def band_in_words(scenario: Scenario) -> str:
    """Return a scenario's 95% band as a range, or as one figure if its ends round alike."""
    lower, upper = percent(scenario.lower), percent(scenario.upper)
    if lower == upper:
        return lower.replace("<", "less than ").replace(">", "more than ")
    return f"{lower} to {upper}"


def _scenario_table(scenario: Scenario, survival: Survival, weighted: bool) -> Table:
    summed = " (summed weights)" if weighted else ""
    unit, target = survival.time_unit, survival.time(scenario.target)
    if scenario.conditional:
        target += f", among those left at {survival.time(scenario.end)}"
    return Table(
        ["Scenario", "Value"],
        [
            ["Hazard constant from (t*)", survival.time(scenario.start)],
            [f"{survival.heading} at t*", percent(scenario.survival_at_start)],
            [
                compose("Events from t* to {}{}", sensitive(survival.time(scenario.end)), summed),
                number(scenario.events, 5),
            ],
            [f"Time at risk in that window{summed}", f"{number(scenario.exposure)} patient-{unit}"],
            ["Hazard rate", f"{number(scenario.rate, 4)} per {unit.removesuffix('s')}"],
            ["Standard error of its logarithm", number(scenario.log_rate_std_err, 3)],
            [f"{survival.heading} at {target} (median)", percent(scenario.median)],
            [
                public(f"95% band at {target}"),
                band_in_words(scenario),
            ],
        ],
    )


def scenario_fit(evidence: Evidence, survival: Survival, scenario: Scenario) -> Chart:
    """Chart the Kaplan-Meier curve with the constant-hazard scenario and its band."""
    times = np.linspace(scenario.start, scenario.target, 60)
    constant = 100 * scenario.survival_at_start * np.exp(-scenario.rate * (times - scenario.start))
    reached = evidence.share_reaching_end if scenario.conditional else 1
    band = [100 * reached * scenario.lower, 100 * reached * scenario.upper]
    return replace(
        kaplan_meier(evidence, survival),
        summary=f"With the hazard constant from {survival.time(scenario.start)}, "
        f"{band_in_words(scenario)} would be {survival.state}.",
        x=time_axis(survival, scenario.target),
        marks=[
            # Orange is the scenario's colour here, so the arm cannot have its own.
            *_curve(evidence, GREY),
            Line([scenario.start] * 2, [0, 92], GREY, width=1),
            Annotation(scenario.start, 92, "t*"),
            Line(times.tolist(), constant.tolist(), ORANGE, "Constant hazard", dashed=True),
            Line([scenario.target] * 2, band, ORANGE, "Scenario band", width=6),
        ],
        table=_scenario_table(scenario, survival, evidence.effective_size is not None),
    )


def scenario_sensitivity(bands: Sequence[Scenario], survival: Survival, chosen: Scenario) -> Chart:
    """Chart how the scenario band changes with t*, the time from which the hazard is constant."""
    bands = sorted({*bands, chosen}, key=lambda band: band.start)
    starts = [band.start for band in bands]
    lower, upper = [100 * b.lower for b in bands], [100 * b.upper for b in bands]
    return Chart(
        "The scenario band for each choice of t*.",
        axis_in(survival.time_unit, starts[-1], start=starts[0], title="t*"),
        Axis(f"Patients {survival.state}", 0, 1.1 * max(upper), suffix="%"),
        [
            Area(starts, lower, upper, ORANGE, "Scenario band"),
            Line(starts, [100 * band.median for band in bands], ORANGE, "Its median"),
            Dots([chosen.start] * 2, [100 * chosen.lower, 100 * chosen.upper], name="This t*"),
        ],
        Table(
            ["t*", "Events after it", "Lower", "Upper"],
            [
                [survival.time(b.start), number(b.events, 4), percent(b.lower), percent(b.upper)]
                for b in bands
            ],
        ),
    )
