"""How survival curves depend on one another: endpoints, comparisons, waning and correlations."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from statistics import fmean
from typing import Generic, NamedTuple, TypeVar

from elicitation_core.distributions.sampling import correlation_of
from elicitation_core.survival.evidence import in_years
from elicitation_core.survival.indirect import HazardRatio
from shelf_workshop.workshop.meeting.later_cuts import LaterCut
from shelf_workshop.workshop.queries import hazard_views, modelling
from shelf_workshop.workshop.queries.modelling import CurveKey
from shelf_workshop.workshop.questions.cells import is_capped_by
from shelf_workshop.workshop.questions.comparisons import TrialArm, comparisons, counterpart
from shelf_workshop.workshop.questions.quantities import Survival
from shelf_workshop.workshop.questions.relations import Correlated
from shelf_workshop.workshop.state.state import State

# A curve is its key while the links are found, and an `ExportedCurve` in a set of curves.
Curve = TypeVar("Curve")


class EndpointPair(NamedTuple, Generic[Curve]):
    """An endpoint, overall survival in the same patients, and any correlation between them.

    The correlation is the trial's, unless it `is_stated` by the group.
    """

    part: Curve
    whole: Curve
    correlation: float | None
    is_stated: bool = False


class CurvePair(NamedTuple, Generic[Curve]):
    """Two arms' curves, and any concordance between them.

    That `is_borrowed` if the group gave it only for the same patients' other endpoints.
    """

    comparator: Curve
    intervention: Curve
    concordance: float | None = None
    is_borrowed: bool = False


class Waning(NamedTuple, Generic[Curve]):
    """A treatment effect that wanes to the comparator's hazard from `start` to `stop` years."""

    treated: Curve
    comparator: Curve
    start: float
    stop: float


class IndirectCurve(NamedTuple, Generic[Curve]):
    """A comparator with the `reference` curve's hazard times a ratio, against an intervention."""

    id: str
    reference: Curve
    intervention: Curve
    ratio: HazardRatio


@dataclass(frozen=True)
class CurveLinks:
    """The links among some curves. `correlated` pairs are any others that the group related."""

    pairs: list[EndpointPair[CurveKey]] = field(default_factory=list)
    comparisons: list[CurvePair[CurveKey]] = field(default_factory=list)
    wanings: list[Waning[CurveKey]] = field(default_factory=list)
    indirect: list[IndirectCurve[CurveKey]] = field(default_factory=list)
    correlated: list[CurvePair[CurveKey]] = field(default_factory=list)


def links_among(state: State, keys: Iterable[CurveKey], cut: LaterCut | None) -> CurveLinks:
    """Return every link among these curves, on the original data or on a later cut."""
    finder = _LinkFinder(state, list(keys), cut)
    pairs, compared = list(finder.endpoint_pairs()), finder.comparisons()
    linked = {frozenset(link[:2]) for link in (*pairs, *compared)}
    correlated = [pair for pair in finder.stated_pairs() if frozenset(pair[:2]) not in linked]
    return CurveLinks(pairs, compared, list(finder.wanings()), list(finder.indirect()), correlated)


def stated_concordances(state: State) -> dict[frozenset[str], float]:
    """Return the concordance that the group gave for each pair of quantities, by their ids."""
    stated: dict[frozenset[str], float] = {}
    for related in state.relations.values():
        if isinstance(related.relation, Correlated) and related.values:
            pairs = map(frozenset, combinations(related.relation.inputs, 2))
            stated.update(zip(pairs, related.values, strict=True))
    for comparison in comparisons(state.quantities, state.comparing.comparators):
        if comparison.id in state.comparing.concordances:
            stated[frozenset(comparison.arms)] = state.comparing.concordances[comparison.id]
    return stated


class _LinkFinder:
    def __init__(self, state: State, keys: list[CurveKey], cut: LaterCut | None) -> None:
        self.state, self.keys, self.cut = state, keys, cut
        self.stated = stated_concordances(state)
        # On a later cut, a curve that was judged at several times may be under a later one.
        self.firsts = {key: modelling.first_time(state, key.quantity) for key in keys}

    def _survival(self, key: CurveKey) -> Survival:
        survival = self.state.elicitations[key.quantity].quantity.survival
        assert survival
        return survival

    def _curves_of(self, quantity: str) -> list[CurveKey]:
        return [key for key in self.keys if self.firsts[key] == quantity]

    def _partner(self, key: CurveKey, among: Sequence[CurveKey]) -> CurveKey | None:
        """Return the curve in `among` whose rival view has the same name, or else the first."""

        def name(each: CurveKey) -> str:
            return self.state.elicitations[each.quantity].attempts[-1].outcomes[each.view].label

        return next((k for k in among if name(k) == name(key)), among[0] if among else None)

    def _pairs(self, first: str, second: str) -> list[tuple[CurveKey, CurveKey]]:
        """Pair two quantities' curves, so that every rival view of either is in some pair."""
        firsts, seconds = self._curves_of(first), self._curves_of(second)
        found = [(other, key) for key in seconds if (other := self._partner(key, firsts))]
        unpaired = [key for key in firsts if key not in {pair[0] for pair in found}]
        return found + [(key, other) for key in unpaired if (other := self._partner(key, seconds))]

    def _stated(self, first: CurveKey, second: CurveKey) -> float | None:
        return self.stated.get(frozenset({self.firsts[first], self.firsts[second]}))

    def _patients(self, key: CurveKey) -> tuple[object, ...]:
        survival = self._survival(key)
        return survival.patients, survival.subgroup

    def endpoint_pairs(self) -> Iterator[EndpointPair[CurveKey]]:
        for part in self.keys:
            survival = self._survival(part)
            alike = (key for key in self.keys if self._patients(key) == self._patients(part))
            wholes = [key for key in alike if is_capped_by(survival, self._survival(key))]
            if (whole := self._partner(part, wholes)) is None:
                continue
            if (stated := self._stated(part, whole)) is None:
                yield EndpointPair(part, whole, self._trial_correlation(survival))
            else:
                yield EndpointPair(part, whole, float(correlation_of(stated)), is_stated=True)

    def _trial_correlation(self, survival: Survival) -> float | None:
        cut, first = self.cut, self.state.datasets[survival.dataset].correlations.get(survival.arm)
        match = cut.match(survival) if cut else None
        return cut.facts(match).correlations.get(match.later_arm, first) if cut and match else first

    def comparisons(self) -> list[CurvePair[CurveKey]]:
        named = comparisons(self.state.quantities, self.state.comparing.comparators)
        pairs = [pair for comparison in named for pair in self._pairs(*comparison.arms)]
        found = []
        for pair in pairs:
            patients = list(map(self._patients, pair))
            alike = [other for other in pairs if list(map(self._patients, other)) == patients]
            given = [value for other in alike if (value := self._stated(*other)) is not None]
            if (own := self._stated(*pair)) is None and given:
                found.append(CurvePair(*pair, fmean(given), is_borrowed=True))
            else:
                found.append(CurvePair(*pair, own))
        return found

    def stated_pairs(self) -> Iterator[CurvePair[CurveKey]]:
        for quantities, concordance in self.stated.items():
            for first, second in self._pairs(*sorted(quantities)):
                yield CurvePair(first, second, concordance)

    def _in_arm(self, key: CurveKey, arm: TrialArm) -> CurveKey | None:
        """Return the curve for the same endpoint and subgroup in an arm, which may be its own."""
        survival = self._survival(key)
        if survival.patients == (arm.trial, arm.arm):
            return key
        other = counterpart(survival, arm, self.state.quantities)
        return self._partner(key, self._curves_of(other.id)) if other else None

    def wanings(self) -> Iterator[Waning[CurveKey]]:
        for key in self.keys:
            quantity, survival = self.state.elicitations[key.quantity].quantity, self._survival(key)
            if (said := hazard_views.discussion(self.state, quantity).waning) is None:
                continue
            target = TrialArm(trial=said.trial or survival.trial_id, arm=said.comparator)
            if comparator := self._in_arm(key, target):
                # Any waning before the end of follow-up is already in the data.
                end = modelling.follow_up(self.state, survival, self.cut)
                start, stop = (max(time, end) for time in said.times(survival.time_unit))
                years = in_years(survival.time_unit)
                yield Waning(key, comparator, start * years, stop * years)

    def _is_intervention(self, key: CurveKey) -> bool:
        survival = self._survival(key)
        if (named := self.state.comparing.comparators.get(survival.trial_id)) is None:
            return len(self.state.datasets[survival.dataset].arms) == 1
        return survival.patients != (named.trial, named.arm)

    def indirect(self) -> Iterator[IndirectCurve[CurveKey]]:
        comparators = self.state.comparing.comparators
        for each in self.state.comparing.indirect.values():
            for key in filter(self._is_intervention, self.keys):
                trial = self._survival(key).trial_id
                if trial != each.reference.trial and comparators.get(trial) != each.reference:
                    continue
                reference = self._in_arm(key, each.reference)
                if reference and (ratio := each.ratios.get(self._survival(reference).dataset)):
                    yield IndirectCurve(each.id, reference, key, ratio)
