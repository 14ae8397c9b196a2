"""The scenario in which a treatment's effect wanes between the times that the group gave."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from elicitation_core.arrays import Array
from elicitation_core.survival.appraisal import DrawsSummary
from elicitation_core.survival.evidence import DAYS
from elicitation_core.survival.waning import waned
from shelf_workshop.workshop.meeting.findings import Findings, ModelChoice
from shelf_workshop.workshop.questions.quantities import Survival

_STEPS = 2000


class Chosen(NamedTuple):
    """One of a result's views, with a choice of models that gives curves."""

    findings: Findings
    view: int

    @property
    def survival(self) -> Survival:
        assert self.findings.quantity.survival
        return self.findings.quantity.survival

    @property
    def choice(self) -> ModelChoice:
        return self.findings.choices[self.view]

    @property
    def view_name(self) -> str:
        return self.findings.attempts[-1].outcomes[self.view].label

    def partner(self, among: Sequence["Chosen"]) -> "Chosen | None":
        """The one to use with it: the view of the same name, or else the first."""
        same = (other for other in among if other.view_name == self.view_name)
        return next(same, among[0] if among else None)


def chosen(quantities: Sequence[Findings]) -> list[Chosen]:
    return [
        Chosen(findings, view)
        for findings in quantities
        for view, choice in sorted(findings.choices.items())
        if choice.with_curves and not (choice.has_constant_k or findings.superseded)
    ]


@dataclass(frozen=True)
class WaningScenario:
    """`start` and `stop` are in the treated arm's unit, and never before the end of its data."""

    treated: Chosen
    comparator: Chosen
    start: float
    stop: float

    @cached_property
    def times(self) -> Array:
        horizon = min(
            arm.choice.appraisal.horizon / self._in_unit_of(arm)
            for arm in (self.treated, self.comparator)
        )
        return np.linspace(0, horizon, _STEPS + 1)

    def _in_unit_of(self, arm: Chosen) -> float:
        return DAYS[self.treated.survival.time_unit] / DAYS[arm.survival.time_unit]

    def base_case(self, arm: Chosen) -> Array:
        summary = arm.choice.draws[arm.choice.with_curves[0]]
        assert isinstance(summary, DrawsSummary) and summary.base
        return np.asarray(summary.base.at(self.times * self._in_unit_of(arm)))

    @cached_property
    def waned(self) -> Array:
        curves = self.base_case(self.treated), self.base_case(self.comparator)
        return waned(self.times, *curves, self.start, self.stop)


def scenarios(quantities: Sequence[Findings]) -> Iterator[WaningScenario]:
    """One for each arm that has times, once it and its comparator both have curves."""
    everything = chosen(quantities)
    for treated in everything:
        if not (waning := treated.findings.hazard and treated.findings.hazard.waning):
            continue
        wanted = treated.survival.dataset, waning.comparator
        arms = [each for each in everything if (each.survival.dataset, each.survival.arm) == wanted]
        if comparator := treated.partner(arms):
            # Whatever waning came before the data end is in the data.
            end, times = treated.choice.appraisal.end, waning.times(treated.survival.time_unit)
            yield WaningScenario(treated, comparator, *(max(end, time) for time in times))
