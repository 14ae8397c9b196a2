"""One arm of a trial, patient by patient."""

import math
import zlib
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from elicitation_core.errors import InputError


class Arm:
    """The right-censored times of one arm of a trial.

    Args:
        time: Each patient's time, zero or more.
        event: 1 if it ended in the event, and 0 if it was censored.
        weight: Each patient's weight, such as from matching to another population.

    >>> arm = Arm([2, 4, 6, 8], [1, 0, 1, 0]).cut(5)
    >>> len(arm), arm.events, arm.follow_up
    (4, 1, 5.0)
    """

    def __init__(self, time: ArrayLike, event: ArrayLike, weight: ArrayLike | None = None) -> None:
        self.time = np.array(time, dtype=float)
        flags = np.array(event, dtype=float)
        self.event = flags == 1
        self.weighted = weight is not None
        self.weight = np.ones_like(self.time) if weight is None else np.array(weight, dtype=float)
        shape = self.time.shape
        if len(shape) != 1 or not len(self) or not shape == flags.shape == self.weight.shape:
            raise InputError("An arm needs patients, each with one time, one event and one weight.")
        if not np.all(np.isfinite(self.time) & (self.time >= 0)):
            raise InputError("Every time must be a number, zero or more.")
        if not np.all(self.event | (flags == 0)):
            raise InputError("Every event must be 1 (it happened) or 0 (censored).")
        if not np.all(np.isfinite(self.weight) & (self.weight >= 0)) or not self.weight.any():
            raise InputError(
                "Weights must be zero or more, and in each arm one must be above zero."
            )
        for column in (self.time, self.event, self.weight):
            column.flags.writeable = False

    def __len__(self) -> int:
        return len(self.time)

    def __repr__(self) -> str:
        return f"<Arm: {len(self)} patients, {self.events} events>"

    @property
    def events(self) -> int:
        """Return the number of patients who had the event, ignoring weights."""
        return int(self.event.sum())

    @cached_property
    def follow_up(self) -> float:
        """Return the last time at which a patient with any weight was observed."""
        return float(self.time[self.weight > 0].max())

    @cached_property
    def checksum(self) -> int:
        """Return a checksum of the order in which events and censorings fall."""
        return zlib.crc32(self.event[np.lexsort((self.event, self.time))].tobytes())

    @property
    def effective_size(self) -> float:
        """Return the effective sample size, (Σw)² / Σw², which without weights is the count."""
        return float(self.weight.sum() ** 2 / (self.weight @ self.weight))

    def cut(self, time: float) -> "Arm":
        """Return the arm with a data cut at `time`: everyone still observed is censored there."""
        if not 0 < time <= math.inf:
            raise InputError(f"A data cut must be a time above zero, not {time:g}.")
        return self._with(np.minimum(self.time, time), self.event & (self.time <= time))

    def beyond(self, time: float) -> "Arm":
        """Return the patients who were followed past `time`, or all of them if it is zero."""
        kept = self.time > time
        weight = self.weight[kept] if self.weighted else None
        return Arm(self.time[kept], self.event[kept], weight) if time else self

    def rescaled(self, factor: float) -> "Arm":
        """Return the arm with every time multiplied by `factor`, to change its unit."""
        if factor == 1:
            return self
        # Rounded so that 24 months is exactly 2 years, and falls on the right side of a cut.
        return self._with(np.round(self.time * factor, 10), self.event)

    def normalised(self) -> "Arm":
        """Return the arm with its weights scaled to add up to its effective sample size."""
        factor = self.effective_size / self.weight.sum()
        return Arm(self.time, self.event, factor * self.weight) if self.weighted else self

    def _with(self, time: ArrayLike, event: ArrayLike) -> "Arm":
        return Arm(time, event, self.weight if self.weighted else None)
