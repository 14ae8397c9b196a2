"""Each result's deterministic base case, and the effect of capping it at overall survival."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from elicitation_core.arrays import Array
from elicitation_core.survival.appraisal import DrawsSummary
from elicitation_core.survival.evidence import in_years
from elicitation_core.survival.means import restricted_means
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.meeting.model_choice import ModelChoice
from shelf_workshop.workshop.questions.cells import is_capped_by
from shelf_workshop.workshop.questions.quantities import Survival


class ChosenCurve(NamedTuple):
    """An elicited result (or one of its rival views) with the survival models chosen for it."""

    findings: Findings
    view: int

    @property
    def key(self) -> tuple[str, int]:
        """The (quantity id, view number) pair that identifies this curve."""
        return self.findings.quantity.id, self.view

    @property
    def survival(self) -> Survival:
        """The survival question that this curve answers: its arm, endpoint and time."""
        assert self.findings.quantity.survival
        return self.findings.quantity.survival

    @property
    def choice(self) -> ModelChoice:
        """The team's choice of survival models for this result."""
        return self.findings.choices[self.view]

    @property
    def view_name(self) -> str:
        """The label of the rival view that this curve is for, or "" if the result has only one."""
        return self.findings.attempts[-1].outcomes[self.view].label

    @property
    def years(self) -> float:
        """The length in years of this curve's unit of time."""
        return in_years(self.survival.time_unit)

    @property
    def horizon(self) -> float:
        """The time horizon of the extrapolation, in years."""
        return self.choice.appraisal.horizon * self.years

    @property
    def model(self) -> str:
        """The display name of the survival model used for the base case."""
        return self.choice.appraisal.label(self.choice.with_curves[0])

    def base_case(self, years: Array) -> Array:
        """Return the base-case survival probabilities at these times, given in years."""
        return self.curve(self.choice.with_curves[0], years)

    def curve(self, model: str, years: Array) -> Array:
        """Return a model's survival at these times in years, calibrated to the elicited median."""
        summary = self.choice.draws[model]
        assert isinstance(summary, DrawsSummary) and summary.base
        return np.asarray(summary.base.at(years / self.years))

    def partner(self, among: Sequence["ChosenCurve"]) -> "ChosenCurve | None":
        """Return the curve in `among` with the same view name, or else the first, or None."""
        same = (other for other in among if other.view_name == self.view_name)
        return next(same, among[0] if among else None)

    def whole(self, among: Sequence["ChosenCurve"]) -> "ChosenCurve | None":
        """Return the same patients' overall survival curve if it caps this one, or else None."""
        own = self.survival
        alike = (
            o
            for o in among
            if (own.patients, own.subgroup) == (o.survival.patients, o.survival.subgroup)
        )
        return self.partner([other for other in alike if is_capped_by(own, other.survival)])


def chosen(quantities: Sequence[Findings]) -> list[ChosenCurve]:
    """Return a `ChosenCurve` for each current result or rival view with a base-case model."""
    return [
        ChosenCurve(findings, view)
        for findings in quantities
        for view, choice in sorted(findings.choices.items())
        if choice.base_case_model and not findings.superseded
    ]


class Crossing(NamedTuple):
    """Where a base case crosses overall survival, and its mean before and after capping.

    Times and means are in the `part` curve's unit. Each pair of means is undiscounted, then
    discounted.
    """

    part: ChosenCurve
    whole: ChosenCurve
    first_time: float
    horizon: float
    before: tuple[float, float]
    after: tuple[float, float]


def crossings(quantities: Sequence[Findings]) -> list[Crossing]:
    """Return a `Crossing` for each base-case curve that rises above overall survival."""
    everything = chosen(quantities)
    found = []
    for part in everything:
        whole = part.whole(everything)
        crossing = _crossing(part, whole) if whole else None
        if crossing:
            found.append(crossing)
    return found


def _crossing(part: ChosenCurve, whole: ChosenCurve) -> Crossing | None:
    horizon = min(part.horizon, whole.horizon)

    def both(years: Array) -> Array:
        own = part.base_case(years)
        return np.array([own, np.minimum(own, whole.base_case(years))])

    years = np.linspace(0, horizon, 2001)
    excess = np.subtract(*both(years))
    if excess.max() < 1e-3:
        return None
    means = restricted_means(both, horizon, part.choice.appraisal.discount, years[::10].tolist())
    before, after = (
        (plain / part.years, less / part.years) for plain, less in zip(*means, strict=True)
    )
    first = years[np.argmax(excess >= 1e-3)]
    return Crossing(part, whole, first / part.years, horizon / part.years, before, after)
