"""What the judgements of an expert, or of the group, imply for related quantities."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from pydantic import TypeAdapter
from scipy import special

from elicitation_core.arrays import Array
from elicitation_core.distributions.forms import Distribution, Histogram, span
from elicitation_core.distributions.judgement import Judgement
from elicitation_core.distributions.sampling import Marginal, draw
from elicitation_core.errors import InputError
from elicitation_core.joint.copula import as_matrix, gaussian_copula
from elicitation_core.joint.dirichlet import Dirichlet, fit_dirichlet
from elicitation_core.joint.extension import extend_along, extend_over_cases
from elicitation_core.joint.hundred import hundred_patients, with_the_rest
from elicitation_core.model import Label, Model
from elicitation_core.numbers import LARGEST, percent
from shelf_workshop.workshop.questions import relations as rel
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.questions.ready_made.base import JudgedInput, ReadyMade
from shelf_workshop.workshop.questions.ready_made.curve import CurveSummary
from shelf_workshop.workshop.questions.ready_made.heterogeneity import HeterogeneitySummary
from shelf_workshop.workshop.questions.ready_made.spread import SpreadSummary
from shelf_workshop.workshop.questions.relations import Relation
from shelf_workshop.workshop.questions.scales import PROPORTION, Scale

LEVELS = (0.05, 0.25, 0.5, 0.75, 0.95)
DRAWS, SEED, SCATTERED = 10_000, 1, 300
# How far from 1 the means of shares may add up to, since they are then scaled to it.
SHARES_TOLERANCE = 0.1
_SCORES = np.linspace(-5, 5, 1001)
_DISTRIBUTION = TypeAdapter[Distribution](Distribution)


class Percentiles(Model):
    """A named quantity's 5th, 25th, 50th, 75th and 95th percentiles."""

    name: Label
    scale: Scale
    values: tuple[float, ...]

    def say(self, value: float) -> str:
        """Format a value with its unit, rounded to suit the spread of the percentiles."""
        return self.scale.rounded(value, self.values[-1] - self.values[0])


class RelationResult(Model):
    """The results shown for a relation. Each kind of relation fills in only some fields."""

    inputs: tuple[Percentiles, ...]
    outputs: tuple[Percentiles, ...] = ()
    # By input's name, the largest first.
    swings: tuple[tuple[Label, float, float], ...] = ()
    # Each category's label, share and count.
    patients: tuple[tuple[Label, float, int], ...] = ()
    alpha: tuple[float, ...] = ()
    stated_total: float | None = None
    # Before format 3, `alpha` was fitted as if the shares had no bounds.
    fitted_to_bounds: bool = False
    # A few draws of each input.
    scatter: tuple[tuple[float, ...], ...] = ()
    summary: CurveSummary | SpreadSummary | HeterogeneitySummary | None = None

    @property
    def dirichlet(self) -> Dirichlet:
        """The joint distribution of a set of shares, truncated to their bounds."""
        bounds = tuple(share.scale.bounds for share in self.inputs)
        return Dirichlet(self.alpha, self.stated_total or 1, bounds, self.fitted_to_bounds)

    @property
    def marginals(self) -> list[Distribution]:
        """The marginal distribution of each share, in input order, or [] for other relations."""
        if not self.alpha:
            return []
        try:
            return self.dirichlet.marginals
        except InputError:
            # Format 1 accepted shares that their bounds all but rule out. Those must still open.
            return self.dirichlet.betas


def shares_total_error(stated_total: float) -> str | None:
    """Return an error message if the shares' means add up to far from 100%, or else None."""
    if round(abs(stated_total - 1), 9) <= SHARES_TOLERANCE:
        return None
    cause = (
        "either a share is missing, or one is too low"
        if stated_total < 1
        else "either the shares overlap, or one is too high"
    )
    return (
        "The shares should add up to 100%, but these answers add up to about "
        f"{percent(stated_total)}. That is more than {100 * SHARES_TOLERANCE:.0f} points out, so "
        f"{cause}."
    )


class _Tabulated:
    """A distribution whose quantiles are read off a table, so that feedback is instant."""

    def __init__(self, distribution: Distribution) -> None:
        self.distribution = distribution
        self._values = distribution.ppf(special.ndtr(_SCORES))

    def ppf(self, q: ArrayLike) -> Any:
        if np.size(q) <= len(LEVELS) or isinstance(self.distribution, Histogram):
            return self.distribution.ppf(q)
        return np.interp(special.ndtri(np.asarray(q, dtype=float)), _SCORES, self._values)


@lru_cache(maxsize=1024)
def _tabulated(stored: str) -> _Tabulated:
    return _Tabulated(_DISTRIBUTION.validate_json(stored))


def _stream(seed: int, name: str) -> np.random.Generator:
    """Give each quantity and relation its own random stream, so its draws are alike anywhere."""
    return np.random.default_rng([seed, zlib.crc32(name.encode())])


def independent_samples(name: str, distribution: Distribution, n: int, seed: int) -> Array:
    """Return `n` draws from a distribution, on a random stream specific to `name` and `seed`."""
    return draw(distribution, n, _stream(seed, name))


@dataclass(frozen=True)
class Beliefs:
    """One party's distributions for the quantities, and answers about the relations among them.

    `marginals`, and the `judgements` that any were fitted to, are by quantity. `values` and
    `accepted` are by relation. Any of them may be incomplete.
    """

    quantities: Mapping[str, Quantity]
    relations: Sequence[Relation]
    marginals: Mapping[str, Distribution]
    judgements: Mapping[str, Judgement]
    values: Mapping[str, Sequence[float]]
    accepted: Mapping[str, RelationResult] = field(default_factory=dict)

    def with_accepted(self, accepted: Mapping[str, RelationResult | None]) -> "Beliefs":
        """Return a copy that uses these accepted results, by relation, instead of refitting."""
        return replace(self, accepted={k: implied for k, implied in accepted.items() if implied})

    def with_answers(self, relation: Relation, values: Sequence[float]) -> "Beliefs":
        """Return a copy with these answers to a relation's own questions."""
        return replace(self, values={**self.values, relation.id: values})

    def covers(self, relation: Relation) -> bool:
        """Return whether each of a relation's inputs has a distribution."""
        return all(q in self.marginals for q in relation.inputs)

    def _quantities(self, relation: Relation) -> list[Quantity]:
        quantities = rel.inputs_of(relation, self.quantities)
        if lacking := [q.name for q in quantities if q.id not in self.marginals]:
            raise InputError(f"This needs one distribution for “{lacking[0]}”, and there is none.")
        return quantities

    def _dirichlet(self, shares: rel.Shares) -> Dirichlet:
        if shares.id in self.accepted:
            return self.accepted[shares.id].dirichlet
        return fit_dirichlet(
            [self.judgements.get(q) or self.marginals[q] for q in shares.inputs],
            shares.total,
            [self.quantities[q].scale.bounds for q in shares.inputs],
        )

    def _shares_containing(self, quantity: str) -> rel.Shares | None:
        """Return the set of shares that a quantity belongs to."""
        wholes = (r for r in self.relations if isinstance(r, rel.Shares) and self.covers(r))
        return next((shares for shares in wholes if quantity in shares.inputs), None)

    def _joint_marginal(self, quantity: str) -> Distribution:
        """Return the distribution that a quantity has in the joint draws."""
        if shares := self._shares_containing(quantity):
            return self._dirichlet(shares).marginals[shares.inputs.index(quantity)]
        return self.marginals[quantity]

    def _marginal(self, quantity: str, exact: bool) -> Marginal:
        form = self._joint_marginal(quantity)
        return form if exact else _tabulated(form.model_dump_json())

    def _draw(self, quantities: Sequence[str], n: int, seed: int, exact: bool) -> list[Array]:
        """Draw the quantities, independently unless a correlation or a set of shares joins them."""
        drawn: dict[str, Array] = {}
        for other in self.relations:
            if not (self.covers(other) and set(other.inputs) & set(quantities)):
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
            for q in quantities
        ]

    def _judged_inputs(self, relation: Relation, drawn: Sequence[Array]) -> list[JudgedInput]:
        pairs = zip(relation.inputs, drawn, strict=True)
        return [
            JudgedInput(self._joint_marginal(q), self.judgements.get(q), column)
            for q, column in pairs
        ]

    def own_samples(self, quantity: str, n: int, seed: int) -> Array:
        """Return `n` draws of one quantity, consistent with the joint samples of its relations.

        A set of shares affects the draws only once it has been accepted.
        """
        if (shares := self._shares_containing(quantity)) and shares.id not in self.accepted:
            return independent_samples(quantity, self.marginals[quantity], n, seed)
        return self._draw([quantity], n, seed, exact=True)[0]

    def column(self, source: str) -> Array:
        """Return the joint draws of a quantity, or of a relation that gives one number."""
        if relation := next((r for r in self.relations if r.id == source), None):
            return self.samples(relation)[1][-1][2]
        return self._draw([source], DRAWS, SEED, exact=False)[0]

    def obstacle(self, relation: Relation) -> str | None:
        """Return why the group cannot yet accept a relation's result, with a remedy, or None."""
        if isinstance(relation, rel.Shares):
            if not self.covers(relation):
                return None
            try:
                far = shares_total_error(self._dirichlet(relation).stated_total)
            except InputError as error:
                return str(error)
            remedy = "Go back and reopen a share, or relate them again under “Set-up”."
            return f"{far} {remedy}" if far else None
        for shares in filter(None, map(self._shares_containing, relation.inputs)):
            if shares.id not in self.accepted:
                return f"This rests on “{shares.name}”. Accept or remove that first."
        return None

    def samples(
        self, relation: Relation, n: int = DRAWS, seed: int = SEED, exact: bool = False
    ) -> tuple[list[tuple[str, Array]], list[tuple[str, Scale, Array]]]:
        """Return joint draws of the relation's inputs and outputs, with their names."""
        quantities = self._quantities(relation)
        if relation.kind in ("correlated", "cases") and relation.id not in self.values:
            raise InputError("The picture appears once every question has an answer.")
        drawn = self._draw(relation.inputs, n, seed, exact)
        stream = _stream(seed, relation.id)
        given = [
            (quantity.name, column) for quantity, column in zip(quantities, drawn, strict=True)
        ]
        marginals = [self._marginal(q, exact) for q in relation.inputs]
        last = quantities[-1].scale
        match relation:
            case ReadyMade():
                return given, relation.outputs(self._judged_inputs(relation, drawn))
            case rel.Derived():
                values = relation.parsed(dict(zip(relation.symbols, drawn, strict=True)))
                return given, [
                    (relation.name, relation.scale, _clipped_to_bounds(values, relation.scale))
                ]
            case rel.Hundred():
                named = dict(zip(relation.symbols, drawn, strict=True))
                shares = {label: formula(named) for label, formula in relation.parsed.items()}
                return given, [
                    (label, PROPORTION, _clipped_to_bounds(np.broadcast_to(share, n), PROPORTION))
                    for label, share in shares.items()
                ]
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
        """Return indices that reorder `values` to match the ranks of a quantity's joint samples."""
        if not any(quantity in r.inputs and self.covers(r) for r in self.relations):
            return np.arange(len(values))
        ranks = self.own_samples(quantity, len(values), seed).argsort().argsort()
        return np.asarray(values.argsort()[ranks])

    def last_output(self, relation: Relation) -> Percentiles:
        """Return the percentiles of a relation's main output, without the data for its charts."""
        return _percentiles(*self.samples(relation)[1][-1])

    def implied(self, relation: Relation) -> RelationResult:
        """Return what these beliefs imply for a relation: its percentiles and its charts' data."""
        quantities = self._quantities(relation)
        # A set of shares shows its inputs as judged. Other relations use the fitted shares.
        distribution = (
            self.marginals.__getitem__ if relation.kind == "shares" else self._joint_marginal
        )
        marginals = list(map(distribution, relation.inputs))
        inputs = _percentiles_of_each(quantities, marginals)
        if isinstance(relation, rel.Hundred):
            medians = dict(zip(relation.symbols, (s.values[2] for s in inputs), strict=True))
            shares = {label: float(f(medians)) for label, f in relation.parsed.items()}
            return RelationResult(inputs=inputs, patients=patients(shares))
        given, outputs = self.samples(relation)
        if isinstance(relation, ReadyMade):
            summary = relation.summary(
                self._judged_inputs(relation, [column for _, column in given])
            )
            # Only its summary can give an output that may be infinite, such as a median time.
            finite = [output for output in outputs[:-1] if output[2].max() < LARGEST]
            shown = tuple(_percentiles(*output) for output in (*finite, outputs[-1]))
            return RelationResult(inputs=inputs, outputs=shown, summary=summary)
        spreads = tuple(_percentiles(*output) for output in outputs)
        match relation:
            case rel.Derived():
                named = dict(zip(relation.symbols, quantities, strict=True))
                swings = relation.parsed.swings(dict(zip(named, marginals, strict=True)))
                ranked = tuple((named[symbol].name, *ends) for symbol, ends in swings.items())
                return RelationResult(inputs=inputs, outputs=spreads, swings=ranked)
            case rel.Correlated():
                few = [column[:SCATTERED].tolist() for _, column in given]
                return RelationResult(
                    inputs=inputs, scatter=[[float(f"{v:.5g}") for v in c] for c in few]
                )
            case rel.Shares():
                fitted = self._dirichlet(relation)
                return RelationResult(
                    inputs=inputs,
                    outputs=_percentiles_of_each(quantities, fitted.marginals),
                    alpha=fitted.alpha,
                    stated_total=fitted.stated_total,
                    fitted_to_bounds=fitted.fitted_to_bounds,
                )
        return RelationResult(inputs=inputs, outputs=spreads)


def patients(shares: Mapping[str, float]) -> tuple[tuple[str, float, int], ...]:
    """Return each category's label, share and whole number of patients out of 100."""
    counts = hundred_patients(shares)
    return tuple((label, share, counts[label]) for label, share in with_the_rest(shares).items())


def _percentiles(name: str, scale: Scale, draws: Array) -> Percentiles:
    return Percentiles(name=name, scale=scale, values=np.quantile(draws, LEVELS).tolist())


def _percentiles_of_each(
    quantities: Sequence[Quantity], forms: Sequence[Distribution]
) -> tuple[Percentiles, ...]:
    return tuple(
        Percentiles(name=quantity.name, scale=quantity.scale, values=form.ppf(LEVELS).tolist())
        for quantity, form in zip(quantities, forms, strict=True)
    )


def _clipped_to_bounds(values: Array, scale: Scale) -> Array:
    """Clip draws to the scale's bounds, or raise InputError if any is clearly outside them."""
    low, high = span(*scale.bounds)
    if outside := float(np.mean((values < low - 1e-9) | (values > high + 1e-9))):
        raise InputError(
            f"These judgements give a {percent(outside)} chance to an impossible value, below 0% "
            "or above 100%. Either they must change, or this is not a proportion."
        )
    return values.clip(low, high)
