"""What one party's judgements imply together: an expert's, or the group's."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from pydantic import TypeAdapter
from scipy import special

from elicitation_core.distributions.forms import Distribution, Histogram, span
from elicitation_core.distributions.judgement import Judgement
from elicitation_core.distributions.sampling import Marginal, draw
from elicitation_core.distributions.shapes import Array
from elicitation_core.errors import InputError
from elicitation_core.joint.copula import as_matrix, gaussian_copula
from elicitation_core.joint.dirichlet import Dirichlet, fit_dirichlet
from elicitation_core.joint.extension import extend_along, extend_over_cases
from elicitation_core.joint.hundred import hundred_patients, with_the_rest
from elicitation_core.model import Label, Model
from elicitation_core.numbers import percent
from elicitation_core.workshop import relations as rel
from elicitation_core.workshop.quantities import Quantity
from elicitation_core.workshop.relations import Relation
from elicitation_core.workshop.scales import PROPORTION, Scale

LEVELS = (0.05, 0.25, 0.5, 0.75, 0.95)
DRAWS, SEED, SCATTERED = 10_000, 1, 300
_SCORES = np.linspace(-5, 5, 1001)
_DISTRIBUTION = TypeAdapter[Distribution](Distribution)


class Spread(Model):
    """`values` are at the five LEVELS."""

    name: Label
    scale: Scale
    values: tuple[float, ...]

    def say(self, value: float) -> str:
        return self.scale.rounded(value, self.values[-1] - self.values[0])


class Implied(Model):
    """All that is shown of a relation. Each kind fills in the parts that it has."""

    inputs: tuple[Spread, ...]
    outputs: tuple[Spread, ...] = ()
    # By input's name, the largest first.
    swings: tuple[tuple[Label, float, float], ...] = ()
    # Each category's label, share and count.
    patients: tuple[tuple[Label, float, int], ...] = ()
    alpha: tuple[float, ...] = ()
    stated_total: float | None = None
    # A few draws of each input.
    scatter: tuple[tuple[float, ...], ...] = ()


class _Tabulated:
    """A distribution whose quantiles are read off a table, so that feedback is instant."""

    def __init__(self, distribution: Distribution) -> None:
        self.distribution, self._values = distribution, distribution.ppf(special.ndtr(_SCORES))

    def ppf(self, q: ArrayLike) -> Any:
        if np.size(q) <= len(LEVELS) or isinstance(self.distribution, Histogram):
            return self.distribution.ppf(q)
        return np.interp(special.ndtri(np.asarray(q, dtype=float)), _SCORES, self._values)


@lru_cache(maxsize=1024)
def _tabulated(stored: str) -> _Tabulated:
    return _Tabulated(_DISTRIBUTION.validate_json(stored))


def _stream(seed: int, name: str) -> np.random.Generator:
    """Each quantity and relation has its own, so that its draws are alike wherever it appears."""
    return np.random.default_rng([seed, zlib.crc32(name.encode())])


@dataclass(frozen=True)
class Beliefs:
    """`marginals`, and the judgements that any were fitted to, are by quantity.

    `values` are by relation. Each may have gaps.
    """

    quantities: Mapping[str, Quantity]
    relations: Sequence[Relation]
    marginals: Mapping[str, Distribution]
    judgements: Mapping[str, Judgement]
    values: Mapping[str, Sequence[float]]

    def saying(self, relation: Relation, values: Sequence[float]) -> "Beliefs":
        return replace(self, values={**self.values, relation.id: values})

    def covers(self, relation: Relation) -> bool:
        return all(q in self.marginals for q in relation.inputs)

    def _dirichlet(self, shares: rel.Shares) -> Dirichlet:
        return fit_dirichlet(
            [self.judgements.get(q) or self.marginals[q] for q in shares.inputs], shares.total
        )

    def _marginal(self, quantity: str, exact: bool) -> Marginal:
        form = self.marginals[quantity]
        return form if exact else _tabulated(form.model_dump_json())

    def _inputs(self, relation: Relation, n: int, seed: int, exact: bool) -> list[Array]:
        """They are independent, unless a correlation or a set of shares joins them."""
        drawn: dict[str, Array] = {}
        for other in self.relations:
            if not (self.covers(other) and set(other.inputs) & set(relation.inputs)):
                continue
            stream = _stream(seed, other.id)
            if isinstance(other, rel.Shares):
                drawn |= zip(other.inputs, self._dirichlet(other).rvs(n, stream).T, strict=True)
            elif isinstance(other, rel.Correlated) and other.id in self.values:
                marginals = [self._marginal(q, exact) for q in other.inputs]
                copula = gaussian_copula(marginals, as_matrix(self.values[other.id]))
                drawn |= zip(other.inputs, copula.rvs(n, stream).T, strict=True)
        return [
            drawn[q] if q in drawn else draw(self._marginal(q, exact), n, _stream(seed, q))
            for q in relation.inputs
        ]

    def samples(
        self, relation: Relation, n: int = DRAWS, seed: int = SEED, exact: bool = False
    ) -> tuple[list[tuple[str, Array]], list[tuple[str, Scale, Array]]]:
        """Joint draws of the relation's inputs, and of its outputs, with their names."""
        quantities = rel.inputs_of(relation, self.quantities)
        if lacking := [q.name for q in quantities if q.id not in self.marginals]:
            raise InputError(f"This needs one distribution for “{lacking[0]}”, and there is none.")
        if relation.kind in ("correlated", "cases") and relation.id not in self.values:
            raise InputError("The picture appears once every question has an answer.")
        drawn, stream = self._inputs(relation, n, seed, exact), _stream(seed, relation.id)
        given = [
            (quantity.name, column) for quantity, column in zip(quantities, drawn, strict=True)
        ]
        marginals, last = [self._marginal(q, exact) for q in relation.inputs], quantities[-1].scale
        match relation:
            case rel.Derived():
                values = relation.parsed(dict(zip(relation.symbols, drawn, strict=True)))
                return given, [(relation.name, relation.scale, _within(values, relation.scale))]
            case rel.Hundred():
                named = dict(zip(relation.symbols, drawn, strict=True))
                shares = {label: formula(named) for label, formula in relation.parsed.items()}
                return given, [(k, PROPORTION, np.broadcast_to(v, n)) for k, v in shares.items()]
            case rel.Series():
                times = [q.survival for q in quantities if q.survival]
                names = [f"{s.outcome.capitalize()} at {s.time(s.target)}" for s in times]
                alive = np.cumprod(drawn, axis=0)
                return given, [(k, PROPORTION, v) for k, v in zip(names, alive, strict=True)]
            case rel.Cases():
                cases, values = extend_over_cases(marginals, self.values[relation.id], n, stream)
                key = "; ".join(f"{n} = {case}" for n, case in enumerate(relation.cases, 1))
                return [(f"Case ({key})", cases + 1)], [(relation.name, last, values)]
            case rel.Along():
                conditionals = list(zip(relation.points, marginals[1:], strict=True))
                values = extend_along(drawn[0], conditionals, last.bounds, stream)
                return given[:1], [(relation.name, last, values)]
        return given, []

    def in_joint_order(self, quantity: str, values: Array, seed: int) -> Any:
        """An order for a quantity's own draws that gives them the correlations that were judged."""
        for relation in self.relations:
            joined = relation.kind == "correlated" and quantity in relation.inputs
            if joined and self.covers(relation) and relation.id in self.values:
                drawn = self._inputs(relation, len(values), seed, exact=False)
                ranks = drawn[relation.inputs.index(quantity)].argsort().argsort()
                return np.asarray(values.argsort()[ranks])
        return np.arange(len(values))

    def implied(self, relation: Relation) -> Implied:
        given, outputs = self.samples(relation)
        quantities = rel.inputs_of(relation, self.quantities)
        marginals = [self.marginals[q] for q in relation.inputs]
        inputs = _spreads(quantities, marginals)
        spreads = tuple(
            Spread(name=name, scale=scale, values=np.quantile(column, LEVELS).tolist())
            for name, scale, column in outputs
        )
        match relation:
            case rel.Derived():
                named = dict(zip(relation.symbols, quantities, strict=True))
                swings = relation.parsed.swings(dict(zip(named, marginals, strict=True)))
                ranked = tuple((named[symbol].name, *ends) for symbol, ends in swings.items())
                return Implied(inputs=inputs, outputs=spreads, swings=ranked)
            case rel.Hundred():
                medians = dict(zip(relation.symbols, (s.values[2] for s in inputs), strict=True))
                shares = {label: float(f(medians)) for label, f in relation.parsed.items()}
                return Implied(inputs=inputs, patients=patients(shares))
            case rel.Correlated():
                few = [column[:SCATTERED].tolist() for _, column in given]
                return Implied(inputs=inputs, scatter=[[float(f"{v:.5g}") for v in c] for c in few])
            case rel.Shares():
                fitted = self._dirichlet(relation)
                return Implied(
                    inputs=inputs,
                    outputs=_spreads(quantities, fitted.marginals),
                    alpha=fitted.alpha,
                    stated_total=fitted.stated_total,
                )
        return Implied(inputs=inputs, outputs=spreads)


def patients(shares: Mapping[str, float]) -> tuple[tuple[str, float, int], ...]:
    counts = hundred_patients(shares)
    return tuple((label, share, counts[label]) for label, share in with_the_rest(shares).items())


def _spreads(quantities: Sequence[Quantity], forms: Sequence[Distribution]) -> tuple[Spread, ...]:
    return tuple(
        Spread(name=quantity.name, scale=quantity.scale, values=form.ppf(LEVELS).tolist())
        for quantity, form in zip(quantities, forms, strict=True)
    )


def _within(values: Array, scale: Scale) -> Array:
    low, high = span(*scale.bounds)
    if outside := float(np.mean((values < low - 1e-9) | (values > high + 1e-9))):
        raise InputError(
            f"These judgements give a {percent(outside)} chance to an impossible value, below 0% "
            "or above 100%. Either they must change, or this is not a proportion."
        )
    return values.clip(low, high)
