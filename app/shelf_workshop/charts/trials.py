"""Charts for checking data as they come in."""

from collections.abc import Mapping, Sequence
from itertools import cycle

from elicitation_core import kaplan_meier
from elicitation_core.numbers import amount, count, fixed, number, percent, points
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.evidence import TimeUnit, summarise
from elicitation_core.survival.reconstruction import Digitised
from shelf_workshop.charts.spec import SERIES, Axis, Chart, Dots, Line, Table
from shelf_workshop.charts.survival import stairs
from shelf_workshop.charts.times import axis_in
from shelf_workshop.workshop.questions.datasets import DatasetFacts

_ALIVE = Axis("Without the event", -2, 103, suffix="%")


def _line(arm: Arm, colour: str, name: str) -> Line:
    curve = summarise(arm, "days").curve
    return Line(*stairs(curve.times, curve.survival), colour, name)


def arms(trial: Mapping[str, Arm], unit: TimeUnit | None) -> Chart:
    """Chart the Kaplan-Meier curve of each arm of a trial."""
    shown = {name: arm for name, arm in trial.items() if arm.follow_up}
    lines = [_line(arm, c, name[:40]) for (name, arm), c in zip(shown.items(), cycle(SERIES))]
    return Chart(
        "The Kaplan-Meier curve of each arm.",
        axis_in(unit, max(arm.follow_up for arm in trial.values()) or 1),
        _ALIVE,
        lines,
        Table(
            ["Arm", "Without the event at the end of follow-up"],
            [[name, percent(line.y[-1] / 100)] for name, line in zip(shown, lines, strict=True)],
        ),
    )


def check_table(
    endpoints: Sequence[tuple[str, Mapping[str, Mapping[str, Arm]]]], unit: TimeUnit | None
) -> tuple[Table, dict[int, str]]:
    """Tabulate the arms of each named endpoint, by subgroup, for checking against a report.

    Also return the endpoints' names, by the index of their first rows.
    """
    rows: list[list[str]] = []
    bands = {}
    for endpoint, by_subgroup in endpoints:
        bands[len(rows)] = endpoint
        for subgroup, trial in by_subgroup.items():
            rows += [
                [
                    ", ".join(filter(None, [name, subgroup])),
                    f"{len(arm):,}",
                    f"{arm.events:,}",
                    fixed(arm.follow_up, 0 if unit == "days" else 1),
                    percent(kaplan_meier(arm).at(arm.follow_up).survival),
                ]
                for name, arm in trial.items()
            ]
    follow_up = f"Longest follow-up ({unit})" if unit else "Longest follow-up"
    return Table(
        ["Arm", "Patients", "Events", follow_up, "Survival at end of follow-up"], rows
    ), bands


def reconstruction(arm: Arm, traced: Digitised, unit: TimeUnit | None) -> Chart:
    """Chart a reconstructed Kaplan-Meier curve against the points traced from the original."""
    counts = zip(traced.risk_times, traced.at_risk, strict=True)
    return Chart(
        f"The reconstructed curve is at most {points(traced.largest_error)} percentage points "
        "from any traced point.",
        axis_in(unit, traced.times[-1]),
        _ALIVE,
        [
            Dots(traced.times, [100 * s for s in traced.survival], name="Traced points", size=8),
            _line(arm, SERIES[0], "Reconstructed"),
        ],
        Table(
            ["Time", "At risk, as published", "At risk, reconstructed"],
            [[number(time), f"{n:,}", f"{(arm.time >= time).sum():,}"] for time, n in counts],
        ),
    )


def parts_table(parts: Sequence[DatasetFacts]) -> Table:
    """Tabulate events and patients by arm, for each of a trial's endpoints and subgroups."""
    names = list(dict.fromkeys(arm.name for facts in parts for arm in facts.arms))
    rows = []
    for facts in parts:
        cells = {
            a.name: f"{count(a.events, 'event')} in {count(a.patients, 'patient')}"
            for a in facts.arms
        }
        longest = f"{amount(max(arm.follow_up for arm in facts.arms), 4)} {facts.time_unit}"
        rows.append([facts.part or "All", *(cells.get(name, "–") for name in names), longest])
    return Table(["Endpoint", *names, "Longest follow-up"], rows)
