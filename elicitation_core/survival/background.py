"""General-population mortality, in a trial's own unit of time."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from elicitation_core.arrays import Array
from elicitation_core.errors import InputError
from elicitation_core.survival.evidence import TimeUnit, in_years
from elicitation_core.survival.population import Cohort, LifeTable

SMR_LIMITS = 0.1, 50
_Measure = Callable[[Cohort, LifeTable, Array], Any]


@dataclass(frozen=True, eq=False)
class Background:
    """General-population mortality, with time in a trial's own unit.

    Attributes:
        table: A life table, from `read_life_table`.
        cohort: The patients' ages and sexes at time zero.
        unit: "days", "weeks", "months" or "years".
        smr: A standardised mortality ratio, which multiplies the hazard at every age.
    """

    table: LifeTable
    cohort: Cohort
    unit: TimeUnit
    smr: float = 1

    def __post_init__(self) -> None:
        in_years(self.unit)
        if not SMR_LIMITS[0] <= self.smr <= SMR_LIMITS[1]:
            raise InputError(
                "The standardised mortality ratio must be from {} to {}.".format(*SMR_LIMITS)
            )

    @cached_property
    def _table(self) -> LifeTable:
        if self.smr == 1:
            return self.table
        rates = {
            sex: tuple(1 - (1 - qx) ** self.smr for qx in column)
            for sex, column in self.table.rates.items()
        }
        return self.table.model_copy(update={"rates": rates})

    def log_survival(self, time: ArrayLike) -> Any:
        """Return the logarithm of the matched population's survival, after applying the SMR."""
        return self._cached(Cohort.log_survival, time)

    def hazard(self, time: ArrayLike) -> Any:
        """Return the matched population's hazard per unit of time, after applying the SMR."""
        return in_years(self.unit) * self._cached(Cohort.hazard, time)

    def _cached(self, measure: _Measure, time: ArrayLike) -> Any:
        times = np.asarray(time, dtype=float)
        return self._latest(measure, times.tobytes()).reshape(times.shape).copy()[()]

    @cached_property
    def _latest(self) -> Callable[[_Measure, bytes], Array]:
        """A cache of the latest results, since every model asks about the same times."""
        cohort, table, years = self.cohort, self._table, in_years(self.unit)
        return lru_cache(32)(lambda measure, t: measure(cohort, table, years * np.frombuffer(t)))

    def trend(self, time: ArrayLike, until: float) -> Any:
        """Return the mean hazard over the year around each time, kept between 0 and `until`.

        Unlike `hazard`, it has no steps at birthdays.
        """
        year = min(1 / in_years(self.unit), until)
        start = (np.asarray(time, dtype=float) - year / 2).clip(0, until - year)
        return (self.log_survival(start) - self.log_survival(start + year)) / year


def log_spared(background: Background | None, start: float, time: ArrayLike) -> Any:
    """Return the log of general-population survival from `start` to each time.

    It is zero for times before `start`, or if there is no background.
    """
    if background is None:
        return np.zeros(np.shape(time))[()]
    # The times are passed on unchanged, so that every `start` shares the background's cache.
    spared = background.log_survival(time) - background.log_survival(start)
    return np.where(np.greater(time, start), spared, 0.0)[()]
