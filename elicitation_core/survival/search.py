"""Preparing arms for fitting, and finding the highest peak of each model's likelihood."""

import math
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from elicitation_core.arrays import Array
from elicitation_core.errors import InputError
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.catalogue import LIFETIMES
from elicitation_core.survival.cure import Cure
from elicitation_core.survival.kaplan_meier import kaplan_meier
from elicitation_core.survival.lifetime import EarlierFits, Lifetime, NoFitError
from elicitation_core.survival.likelihood import Maximum, Sample, Tally, likeliest, maximise


@dataclass(frozen=True, eq=False)
class FittingData:
    """One or more arms as `samples`, with time counted in `unit`s so that its mean is 1.

    `event_times` are those of all the arms, and `event_weights` is None if all patients have the
    same weight. `earlier` gains each fit that is accepted.
    """

    samples: tuple[Sample, ...]
    unit: float
    event_times: Array
    event_weights: Array | None
    earlier: EarlierFits

    @classmethod
    def of(cls, arms: Sequence[Arm], expected_hazard: ArrayLike | None = None) -> Self:
        """Prepare arms for fitting. `expected_hazard` has a rate for each patient of one arm."""
        counted = [(arm.weight > 0) & (arm.event | (arm.time > 0)) for arm in arms]
        pairs = list(zip(arms, counted, strict=True))
        time = np.concatenate([_positive_times(arm, kept) for arm, kept in pairs])
        event = np.concatenate([arm.event[kept] for arm, kept in pairs])
        weight = np.concatenate([arm.weight[kept] for arm, kept in pairs])
        group = np.repeat(np.arange(len(arms)), [kept.sum() for kept in counted])
        unit = float(np.average(time, weights=weight))
        time = time / unit
        expected = None
        if expected_hazard is not None:
            expected = unit * _one_rate_each(arms[0], expected_hazard)[counted[0]][event]
        samples = []
        for index in range(len(arms)):
            died, lived = event & (group == index), ~event & (group == index)
            events = Tally.of(time[died], weight[died], expected)
            samples.append(Sample(events, Tally.of(time[lived], weight[lived])))
        # Only cure models start from this, and they are fitted to one arm at a time.
        event_free = kaplan_meier(arms[0]).at(arms[0].follow_up).survival if len(arms) == 1 else 0
        earlier = EarlierFits(
            log_rate=math.log(sum(sample.event_weight for sample in samples) / weight.sum()),
            points={},
            event_mean=float(np.average(time[event], weights=weight[event])),
            event_free=float(event_free),
        )
        event_weights = weight[event] if np.ptp(weight) else None
        return cls(tuple(samples), unit, time[event], event_weights, earlier)

    @property
    def log_jacobian(self) -> float:
        """Return what to subtract from a log-likelihood to put it in the arms' own unit of time."""
        return sum(sample.event_weight for sample in self.samples) * math.log(self.unit)

    def accept(self, lifetime: Lifetime, point: Array) -> None:
        """Keep a fit for later models to start from, or raise `NoFitError` if it is no curve."""
        require_curve(lifetime, point)
        self.earlier.points[lifetime.name] = point


def _positive_times(arm: Arm, counted: NDArray[np.bool_]) -> Array:
    """Return the counted patients' times, with any zero moved to half the first later time."""
    time = arm.time[counted]
    if not (arm.event[counted].any() and time.any()):
        raise InputError("No model can be fitted, because this arm has no events after time zero.")
    return np.where(time > 0, time, time[time > 0].min() / 2)


def _one_rate_each(arm: Arm, expected_hazard: ArrayLike) -> Array:
    rates = np.asarray(expected_hazard, dtype=float)
    if rates.shape != arm.time.shape or not np.all(np.isfinite(rates) & (rates >= 0)):
        raise InputError(
            f"The expected hazard must be {len(arm):,} rates, one for each patient, none negative."
        )
    return rates


def fitting_order(wanted: Collection[str]) -> list[str]:
    """Return the wanted models' names, with those of the models that they start from.

    A model's fit is then the same whichever others are asked for.
    """
    kinds = {"standard", *(LIFETIMES[name].kind for name in wanted)}
    if "cure" in kinds:
        kinds.add("additional")
    return [name for name, lifetime in LIFETIMES.items() if lifetime.kind in kinds]


def require_curve(lifetime: Lifetime, point: Array) -> None:
    """Raise `NoFitError` if the hazard goes negative with these parameters."""
    if not lifetime.is_curve(point[None]).all():
        raise NoFitError("The fitted hazard is negative at some times.")


def highest_peak(lifetime: Lifetime, sample: Sample, earlier: EarlierFits) -> Maximum:
    """Return the highest peak of a model's likelihood, or raise `NoFitError` if it has none."""
    searches, floor = [lifetime.starts(earlier)], -np.inf
    if isinstance(lifetime, Cure):
        # Other causes can explain the later deaths, which often makes a second peak.
        if sample.events.expected.any():
            searches.append(lifetime.early_starts(earlier))
        # With nobody cured it is the plain model, so a peak below that one's is not the maximum.
        plain = earlier.points.get(lifetime.uncured.name)
        if plain is not None:
            (floor,) = sample.values(lifetime.uncured, plain[None])
    peaks = []
    for starts in searches:
        with suppress(NoFitError):
            peaks.append(maximise(lifetime, sample, likeliest(lifetime, sample, starts)))
    best = max(peaks, key=lambda peak: peak.log_likelihood, default=None)
    if best is None or best.log_likelihood < floor:
        raise NoFitError(lifetime.unfixed)
    return best
