"""Mixture cure models, S = θ + (1 − θ) Sᵤ, parameterised as in flexsurvcure."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import special

from elicitation_core.arrays import Array
from elicitation_core.numbers import percent
from elicitation_core.survival.lifetime import EarlierFits, Lifetime, Share
from elicitation_core.survival.lifetimes import Weibull

# The widest 95% interval for the cured share that still fixes it.
WIDEST_CURE = 0.5
_PREFIX = "cure_"


class Cure(Lifetime):
    """A mixture cure model, in which those who are not cured follow the `uncured` model."""

    kind, convention = "cure", "flexsurvcure"
    unfixed = "The follow-up does not determine the cure fraction."

    def __init__(self, uncured: Lifetime) -> None:
        self.uncured, self.interpolate = uncured, uncured.interpolate
        self.name = _PREFIX + uncured.name
        self.label = f"Cure ({uncured.label})"
        self.parameters = (Share("theta"), *uncured.parameters)

    def log_survival(self, t: Array, log_odds: Array, *point: Array) -> Any:
        """Return log S(t) for the mixture of cured and uncured patients."""
        cured = special.expit(log_odds)
        return np.log(cured + (1 - cured) * np.exp(self.uncured.log_survival(t, *point)))

    def log_density(self, t: Array, log_odds: Array, *point: Array) -> Any:
        """Return the mixture cure model's log density of an event at time `t`."""
        return special.log_expit(-log_odds) + self.uncured.log_density(t, *point)

    def starts(self, earlier: EarlierFits) -> Sequence[Sequence[float]]:
        """Return starting points with most survivors cured, or an earlier cure model's share."""
        cures = {
            name.removeprefix(_PREFIX): point
            for name, point in earlier.points.items()
            if _PREFIX in name
        }
        those_not_cured = replace(
            earlier,
            log_rate=-math.log(earlier.event_mean),
            points={name: point[1:] for name, point in cures.items()},
        )
        left = float(special.logit(min(0.99, max(0.01, 0.9 * earlier.event_free))))
        shares = [left, *(point[0] for point in cures.values())]
        return [[s, *start] for start in self.uncured.starts(those_not_cured) for s in shares]

    def early_starts(self, earlier: EarlierFits) -> Sequence[Sequence[float]]:
        """Return starting points at which the disease causes half of the deaths, and early."""
        log_scale = math.log(earlier.event_mean / 2)
        steep = {Weibull.name: np.array([1, log_scale])}
        cured = float(special.logit(min(0.99, (1 + earlier.event_free) / 2)))
        starts = self.uncured.starts(replace(earlier, log_rate=-log_scale, points=steep))
        return [[cured, *start] for start in starts]

    def is_adrift(self, point: Array) -> bool:
        """Return whether the search has driven the cured share almost to zero."""
        return bool(point[0] < -7)

    def doubt(self, point: Array, covariance: Array) -> str:
        """Return a warning if the cured share's 95% interval is too wide, or else ""."""
        low, high = special.expit(point[0] + np.array([-1.96, 1.96]) * math.sqrt(covariance[0, 0]))
        if high - low <= WIDEST_CURE:
            return ""
        return f"{self.unfixed} Its 95% interval is {percent(low)} to {percent(high)}."

    def plateau(self, point: Array) -> float:
        """Return the survival at which the curve levels off, which includes the cured share."""
        cured = float(special.expit(point[0]))
        return cured + (1 - cured) * self.uncured.plateau(point[1:])
