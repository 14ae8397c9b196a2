"""Probabilistic samples of a set of curves, in the row order that every export shares."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from elicitation_core.arrays import Array
from elicitation_core.errors import InputError
from elicitation_core.survival.dependence import CurvePlan, JointDraws
from elicitation_core.survival.draws import CalibrationTarget
from elicitation_core.survival.fitted import (
    AnalysisKind,
    FittedCurves,
    SampledCurves,
    survival_between,
)
from elicitation_core.survival.pairing import Lowering
from elicitation_core.survival.ranks import normal_scores, ranks
from shelf_workshop.workshop.queries.curve_set import (
    CurveSet,
    EndpointPair,
    ExportedCurve,
    IndirectCurve,
    Omission,
)
from shelf_workshop.workshop.queries.modelling import CurveKey
from shelf_workshop.workshop.questions.relations import Correlated, Shares

USUAL_CORRELATION = 0.7
MAX_DRAWS = 100_000
# The life table needs memory for every age at every time.
_TIMES_AT_ONCE = 1000
_LOWERING_DRAWS, _LOWERING_TIMES = 10_000, 241


def survival_at(curves: SampledCurves, times: Array) -> Array:
    """Return each sampled curve's survival at these times, one row per curve, never rising."""
    if isinstance(curves, FittedCurves):
        # Its floor at the population's hazard is taken cycle by cycle from the start.
        return curves.at(times)
    spans = np.split(times, range(_TIMES_AT_ONCE, len(times), _TIMES_AT_ONCE))
    return np.minimum.accumulate(np.hstack([curves.at(span) for span in spans]), axis=1)


@dataclass(frozen=True, eq=False)
class CurveRows:
    """Draws samples of a set of curves, so that the same row of each belongs to one draw.

    That holds whichever model and analysis each curve uses. `assumed` is the correlation of any
    endpoints whose trial gives none. `targets` replaces some curves' elicited distributions.
    """

    among: CurveSet
    n: int
    seed: int
    assumed: float = USUAL_CORRELATION
    targets: Mapping[CurveKey, CalibrationTarget] = field(default_factory=dict)
    _refusals: dict[object, InputError] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        if self.n > MAX_DRAWS:
            raise InputError(f"The number of draws can be at most {MAX_DRAWS:,}.")
        if not -1 <= self.assumed <= 1:
            raise InputError(f"A correlation lies between −1 and 1, and {self.assumed:g} does not.")

    @cached_property
    def joint(self) -> JointDraws[CurveKey]:
        """The draws of all the curves together, whose dependence follows their base-case models."""
        among, plans = self.among, {}
        for curve in among.drawn_with or among.curves:
            analysis = curve.analysis
            target = self.targets.get(curve.key, analysis.calibration)
            model = analysis.model(curve.usual)
            plans[curve.key] = CurvePlan(analysis.arm, model, target, curve.years)
        return JointDraws(
            plans,
            self.n,
            self.seed,
            correlations={(p.part.key, p.whole.key): self.correlation(p) for p in among.pairs},
            concordances={
                (pair.comparator.key, pair.intervention.key): pair.concordance
                for pair in (*among.comparisons, *among.correlated)
                if pair.concordance is not None
            },
            comparisons=[(p.comparator.key, p.intervention.key) for p in among.comparisons],
            capped_at={pair.part.key: pair.whole.key for pair in among.pairs},
        )

    def of(
        self, curve: ExportedCurve, model: str, kind: AnalysisKind = "calibrated"
    ) -> SampledCurves:
        """Return a curve's samples under one model and analysis, or refuse and say why.

        A curve that follows a later cut alone is the fitted one under every analysis.
        """
        if model not in curve.models:
            raise InputError("That model has not been carried forward.")
        if refusal := self._refusals.get((curve, model, kind)):
            raise refusal
        try:
            fitted = curve.analysis.model(model, kind)
            if kind == "calibrated" and not curve.analysis.is_unaided:
                return self.joint.calibrated(curve.key, fitted)
            rows = self.joint.parameters(curve.key, fitted)
        except InputError as error:
            self._refusals[curve, model, kind] = error
            raise
        return FittedCurves(fitted, rows, curve.analysis.background)

    def refusal(self, curve: ExportedCurve, model: str, kind: AnalysisKind = "calibrated") -> str:
        """Return why a model gives no samples under an analysis, or "" if it gives them.

        A borderline model may succeed with one seed and fail with another.
        """
        try:
            self.of(curve, model, kind)
        except InputError as error:
            return str(error)
        return ""

    def models(self, curve: ExportedCurve, kind: AnalysisKind = "calibrated") -> list[str]:
        """Return the names of a curve's models that give samples under an analysis."""
        return [name for name in curve.models if not self.refusal(curve, name, kind)]

    def usual(self, curve: ExportedCurve, kind: AnalysisKind = "calibrated") -> str:
        """Return the name of the first of a curve's models that gives samples under an analysis."""
        for name in curve.models:
            if not self.refusal(curve, name, kind):
                return name
        raise InputError(
            f"No model of “{curve.quantity.name}” gives curves with this seed and number of draws. "
            f"{self.refusal(curve, curve.usual, kind)}"
        )

    def omissions(self, kind: AnalysisKind = "calibrated") -> list[Omission]:
        """Return the curves and models that give no samples under an analysis, with the reasons."""
        found = list(self.among.omissions)
        for curve in self.among.curves:
            for name, label in curve.models.items():
                if reason := self.refusal(curve, name, kind):
                    about = curve.quantity, curve.view, curve.view_name
                    found.append(Omission(*about, "refused", reason, label))
        return found

    def correlation(self, pair: EndpointPair) -> float:
        """Return the correlation of two endpoints: the group's, the trial's or the assumed one."""
        return self.assumed if pair.correlation is None else pair.correlation

    def is_assumed(self, pair: EndpointPair) -> bool:
        """Return whether a pair's correlation is assumed, because the trial gives none."""
        return pair.correlation is None

    def ratios(self, indirect: IndirectCurve) -> Array:
        """Return an indirect comparator's hazard ratio in each row.

        Uploaded samples keep their rows together across endpoints. Other ratios are independent.
        """
        name = indirect.id if indirect.ratio.samples else f"{indirect.id} {indirect.reference.key}"
        generator = np.random.default_rng([self.seed, zlib.crc32(name.encode())])
        return indirect.ratio.draws(self.n, generator)

    def other(self, quantity: str) -> Array:
        """Return the draws of a quantity that has no curve, in the same row order as the curves.

        They keep any correlation that the group gave it with a survival quantity.
        """
        beliefs = self.among.beliefs
        own = beliefs.own_samples(quantity, self.n, self.seed)
        related = {
            name
            for relation in beliefs.relations
            if isinstance(relation, Correlated | Shares) and quantity in relation.inputs
            for name in relation.inputs
        }
        curves = [
            c for c in self.among.curves if c.quantity.id in related & beliefs.marginals.keys()
        ]
        if not curves:
            return own
        as_judged = _scores([beliefs.own_samples(c.quantity.id, self.n, self.seed) for c in curves])
        in_curves = _scores([self._elicited(curve) for curve in curves])
        # Its regression on the survival quantities is moved from their own draws to the curves'.
        scores = normal_scores(ranks(own))
        slopes = np.linalg.lstsq(as_judged, scores, rcond=None)[0]
        return np.asarray(np.sort(own)[ranks(scores + (in_curves - as_judged) @ slopes)])

    def _elicited(self, curve: ExportedCurve) -> Array:
        kind, analysis = self.among.base_case, curve.analysis
        drawn = self.of(curve, self.usual(curve, kind), kind)
        return survival_between(drawn, analysis.origin, analysis.target)

    def lowering(self, pair: EndpointPair) -> Lowering:
        """Return how much capping an endpoint at overall survival lowers its base-case samples."""
        years, kind = np.linspace(0, self.among.horizon, _LOWERING_TIMES), self.among.base_case
        rows = np.arange(min(self.n, _LOWERING_DRAWS))
        whole, part = (
            self.of(curve, self.usual(curve, kind), kind).take(rows).at(years / curve.years)
            for curve in (pair.whole, pair.part)
        )
        return Lowering.of(whole, part, years)


def _scores(columns: list[Array]) -> Array:
    return np.column_stack([normal_scores(ranks(column)) for column in columns])
