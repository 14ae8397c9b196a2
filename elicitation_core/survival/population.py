"""General-population mortality, for a cohort matched by age and sex (TSD 26, section 3.3)."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from elicitation_core.arrays import Array
from elicitation_core.errors import InputError
from elicitation_core.model import Label, Model

Sex = Literal["male", "female"]
SEXES: tuple[Sex, ...] = ("male", "female")
MAX_AGE = 130
# A table that reaches this age may keep its last rate for the few who live beyond it.
OLD_AGE = 95
# A table closed with qx = 1 would have an infinite hazard.
_HIGHEST_QX = 1 - 1e-9


class LifeTableError(InputError):
    """Raised when a life table is needed but is missing, or stops at too young an age."""


class LifeTable(Model):
    """A life table: for each sex, the annual probability of death at each age from `first_age`."""

    source: Label
    period: Label = ""
    first_age: int
    rates: dict[Sex, tuple[float, ...]]

    @property
    def citation(self) -> str:
        """Return the table's source, with its period if the source does not already state it."""
        return self.source if self.period in self.source else f"{self.source}, {self.period}"

    def _column(self, sex: str, youngest: float) -> tuple[float, ...]:
        column = next((q for name, q in self.rates.items() if name == sex.casefold()), None)
        if column is None:
            raise InputError(
                f"This life table has no {sex} rates, only {' and '.join(self.rates)}."
            )
        if not youngest >= self.first_age:
            raise InputError(f"This life table starts at age {self.first_age}, after {youngest:g}.")
        return column

    def require_age(self, age: int, sex: str) -> None:
        """Refuse a table that stops short of this year of age."""
        last = self.first_age + len(self._column(sex, age)) - 1
        if last < min(age, OLD_AGE):
            raise LifeTableError(
                f"This life table's {sex} rates stop at age {last}, but are needed for age {age}. "
                f"Use a table that reaches age {OLD_AGE}."
            )

    def qx(self, age: float, sex: str) -> float:
        """Return the probability of dying within a year, for a person of this age and sex."""
        column = self._column(sex, age)
        self.require_age(int(min(age, MAX_AGE)), sex)
        return column[int(min(age - self.first_age, len(column) - 1))]

    def hazards(self, ages: Array, sex: Sex) -> tuple[Array, Array]:
        """Return the yearly hazard at exact ages, and the cumulative hazard since `first_age`.

        The hazard is constant within each year of age.
        """
        rates = -np.log1p(-np.minimum(self._column(sex, ages.min()), _HIGHEST_QX))
        since = ages - self.first_age
        year = np.minimum(since, len(rates) - 1).astype(int)
        return rates[year], (np.cumsum(rates) - rates)[year] + (since - year) * rates[year]


class Summary(Model):
    """A cohort as a paper reports it. With no `age_sd`, everyone has the mean age."""

    mean_age: float
    age_sd: float = 0
    male_share: float


@dataclass(frozen=True, eq=False)
class Cohort:
    """People whose general-population survival is wanted: S(t) = Σ wᵢSᵢ(t), over ages and sexes.

    Make one with `Cohort.of(ages, sexes, weights)`, then call `survival` or `hazard` with a life
    table and times in years.

    Attributes:
        groups: For each sex that is present, exact ages and their shares wᵢ of the whole cohort.

    >>> Cohort.of([58, 72], ["male", "female"]).mean_age
    65.0
    """

    groups: dict[Sex, tuple[Array, Array]]

    @classmethod
    def of(cls, ages: ArrayLike, sexes: ArrayLike, weights: ArrayLike | None = None) -> "Cohort":
        """Build a cohort from individuals' ages and sexes.

        Ages are rounded to a tenth of a year.
        """
        age, sex = np.round(np.asarray(ages, dtype=float), 1), np.asarray(sexes)
        weight = np.ones(age.shape) if weights is None else np.asarray(weights, dtype=float)
        if not (age.size and age.shape == sex.shape == weight.shape and np.isin(sex, SEXES).all()):
            raise InputError("Each member of a cohort needs an age, and a sex of male or female.")
        if not np.all((age >= 0) & (age <= MAX_AGE) & (weight >= 0)) or not weight.any():
            raise InputError(f"Ages must be from 0 to {MAX_AGE} years, and weights not negative.")
        groups = {}
        for name in SEXES:
            rows = (sex == name) & (weight > 0)
            if rows.any():
                distinct, group = np.unique(age[rows], return_inverse=True)
                groups[name] = distinct, np.bincount(group, weight[rows]) / weight.sum()
        return cls(groups)

    @classmethod
    def summarised(cls, summary: Summary) -> "Cohort":
        """Make a cohort from summary figures. Ages are normal, and the same for both sexes."""
        mean, sd, male = summary.mean_age, summary.age_sd, summary.male_share
        if not (0 <= mean <= MAX_AGE and 0 <= sd <= 40 and 0 <= male <= 1):
            raise InputError(
                f"The mean age must be from 0 to {MAX_AGE}, its standard deviation from 0 to 40, "
                "and the share of men from 0% to 100%."
            )
        ages = (mean + sd * special.ndtri((np.arange(200) + 0.5) / 200)).clip(0, MAX_AGE)
        return cls.of(np.tile(ages, 2), np.repeat(SEXES, 200), np.repeat([male, 1 - male], 200))

    @property
    def mean_age(self) -> float:
        """Return the weighted mean age at time zero."""
        return float(sum(ages @ shares for ages, shares in self.groups.values()))

    @property
    def male_share(self) -> float:
        """Return the weighted proportion who are male."""
        return float(self.groups["male"][1].sum()) if "male" in self.groups else 0.0

    def _members(self, table: LifeTable, years: ArrayLike) -> tuple[Array, Array]:
        """Return the log of each group's share still alive, and its hazard, along the last axis."""
        elapsed, alive, rates = np.asarray(years, dtype=float)[..., None], [], []
        for sex, (ages, shares) in self.groups.items():
            at_start = table.hazards(ages, sex)[1]
            rate, accumulated = table.hazards(ages + elapsed, sex)
            alive.append(np.log(shares) + at_start - accumulated)
            rates.append(rate)
        return np.concatenate(alive, axis=-1), np.concatenate(rates, axis=-1)

    def require_ages(self, table: LifeTable, years: ArrayLike) -> None:
        """Refuse a table that stops short of the ages attained in this time."""
        for sex, (ages, _) in self.groups.items():
            attained = min(ages.max() + np.max(years, initial=0), MAX_AGE)
            # A birthday that ends the period needs no rate for the year after it.
            table.require_age(max(int(ages.max()), math.ceil(attained - 1e-9) - 1), sex)

    def log_survival(self, table: LifeTable, years: ArrayLike) -> Any:
        """Return the log of the cohort's expected survival, and refuse too short a table."""
        self.require_ages(table, years)
        return self.unchecked_log_survival(table, years)

    def unchecked_log_survival(self, table: LifeTable, years: ArrayLike) -> Any:
        """Return log survival with the last rate kept beyond any table, as stored dossiers do."""
        alive = _log_total(self._members(table, years)[0])
        # The shares add up to 1 only to within rounding.
        return np.where(np.equal(years, 0), 0.0, np.minimum(0, alive))[()]

    def survival(self, table: LifeTable, years: ArrayLike) -> Any:
        """Return the cohort's expected survival after these years.

        >>> table = LifeTable(source="", first_age=0, rates={"male": (0.1, 0.5, 0.5)})
        >>> Cohort.of([0, 1], ["male", "male"]).survival(table, [1, 2]).round(3).tolist()
        [0.7, 0.35]
        """
        return np.exp(self.log_survival(table, years))

    def hazard(self, table: LifeTable, years: ArrayLike) -> Any:
        """Return the yearly hazard among the members who are still alive after these years."""
        self.require_ages(table, years)
        alive, rates = self._members(table, years)
        return (special.softmax(alive, axis=-1) * rates).sum(axis=-1)


def _log_total(logs: Array) -> Array:
    """Return what `special.logsumexp` does along the last axis, several times faster."""
    highest = logs.max(axis=-1)
    return np.asarray(highest + np.log(np.exp(logs - highest[..., None]).sum(axis=-1)))
