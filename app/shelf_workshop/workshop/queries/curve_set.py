"""A set of survival curves with their models and links, for the gains and for export."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from elicitation_core.errors import InputError
from elicitation_core.survival.evidence import in_years
from elicitation_core.survival.fitted import AnalysisKind
from elicitation_core.survival.selection import Analysis
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.meeting.later_cuts import LaterCut, OnCut
from shelf_workshop.workshop.meeting.model_choice import ModelChoice
from shelf_workshop.workshop.queries import curve_links, modelling
from shelf_workshop.workshop.queries.curve_links import CurveLinks, links_among
from shelf_workshop.workshop.queries.modelling import CurveKey, Settings
from shelf_workshop.workshop.questions.implications import Beliefs
from shelf_workshop.workshop.questions.quantities import Quantity, Survival
from shelf_workshop.workshop.state.state import State
from shelf_workshop.workshop.words import digest

Cause = Literal["no choice", "out of date", "earlier release", "refused"]
_RECORD_AGAIN = "Record it again to export curves."
_NO_RESULT = "No distribution has been agreed."


class Selection(NamedTuple):
    """The models that are carried forward for one curve, with the base case's first."""

    settings: Settings
    on: OnCut | None
    models: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class ExportedCurve:
    """One result's survival curve, or one rival view's, with the models carried forward.

    `models` holds each model's label by name, with the base case's first.
    """

    quantity: Quantity
    analysis: Analysis
    models: dict[str, str]
    view: int = 0
    view_name: str = ""
    trial: str = ""
    life_table: str = ""

    @property
    def key(self) -> CurveKey:
        """The quantity's id and the view's number."""
        return CurveKey(self.quantity.id, self.view)

    @property
    def survival(self) -> Survival:
        """The definition of the survival quantity behind this curve."""
        assert self.quantity.survival
        return self.quantity.survival

    @property
    def usual(self) -> str:
        """The name of the curve's base-case model."""
        return next(iter(self.models))

    @property
    def years(self) -> float:
        """The length of the curve's unit of time, in years."""
        return in_years(self.analysis.time_unit)

    @property
    def horizon(self) -> float:
        """The curve's time horizon, in years."""
        return self.analysis.horizon * self.years


EndpointPair = curve_links.EndpointPair[ExportedCurve]
CurvePair = curve_links.CurvePair[ExportedCurve]
Waning = curve_links.Waning[ExportedCurve]
IndirectCurve = curve_links.IndirectCurve[ExportedCurve]


class Omission(NamedTuple):
    """A curve that is left out or, with the label of a `model`, only that model of it."""

    quantity: Quantity
    view: int
    view_name: str
    cause: Cause
    reason: str
    model: str = ""


@dataclass(frozen=True)
class CurveSet:
    """Survival curves with their links, and any that had to be left out.

    `beliefs` holds the workshop's other results, and `indirect_names` the names of the indirect
    comparators by id. `cut` is the title of any later cut, and `no_life_table` the reason why none
    applies. A set that has been narrowed keeps all the curves that it is `drawn_with`.
    """

    curves: Sequence[ExportedCurve]
    beliefs: Beliefs = field(default_factory=lambda: Beliefs({}, (), {}, {}, {}))
    pairs: Sequence[EndpointPair] = ()
    wanings: Sequence[Waning] = ()
    omissions: Sequence[Omission] = ()
    comparisons: Sequence[CurvePair] = ()
    correlated: Sequence[CurvePair] = ()
    indirect: Sequence[IndirectCurve] = ()
    indirect_names: Mapping[str, str] = field(default_factory=dict)
    base_case: AnalysisKind = "calibrated"
    no_life_table: str = ""
    cut: str = ""
    drawn_with: Sequence[ExportedCurve] = ()

    @property
    def shortest(self) -> ExportedCurve:
        """The curve with the shortest time horizon, which sets the horizon of an export."""
        if not self.curves:
            raise InputError("No curves can be drawn yet. Record a choice of models under “Model”.")
        return min(self.curves, key=lambda curve: curve.horizon)

    @property
    def horizon(self) -> float:
        """The shortest of the curves' time horizons, in years."""
        return self.shortest.horizon

    def pair_of(self, part: ExportedCurve) -> EndpointPair | None:
        """Return the pair that caps this curve at overall survival, or None if there is none."""
        return next((pair for pair in self.pairs if pair.part is part), None)

    def find(self, quantity: str, view: int) -> ExportedCurve:
        """Return the curve for a quantity and view, or raise an error saying why it is missing."""
        for curve in self.curves:
            if curve.key == (quantity, view):
                return curve
        reasons = (o.reason for o in self.omissions if (o.quantity.id, o.view) == (quantity, view))
        raise InputError(next(reasons, "No models have been carried forward for that quantity."))

    def around(self, curve: ExportedCurve) -> "CurveSet":
        """Return a set of only this curve and any overall survival curve that caps it.

        Its samples are the same as in the whole set.
        """
        pair = self.pair_of(curve)
        curves = [curve, pair.whole] if pair else [curve]
        return replace(self, curves=curves, wanings=(), drawn_with=self.drawn_with or self.curves)

    def connected(self, curve: ExportedCurve) -> list[ExportedCurve]:
        """Return a curve with all those that are linked to it, directly or through others."""
        links = [
            *((pair.part, pair.whole) for pair in self.pairs),
            *((p.comparator, p.intervention) for p in (*self.comparisons, *self.correlated)),
            *((waning.treated, waning.comparator) for waning in self.wanings),
            *((each.reference, each.intervention) for each in self.indirect),
        ]
        found = {curve}
        while more := {c for link in links if not found.isdisjoint(link) for c in link} - found:
            found |= more
        return [each for each in self.curves if each in found]


def recorded(state: State, cut: LaterCut | None) -> dict[CurveKey, Selection]:
    """Return the up-to-date choices of model whose curves can be drawn."""
    found = {}
    for elicitation in state.targets:
        for view, choice in sorted(modelling.standing(state, elicitation, cut).items()):
            appraisal = choice.appraisal
            if choice.carried and not choice.needs_recording_again:
                on = OnCut(cut.id, appraisal.observed_at is not None) if cut else None
                selection = Selection(Settings.of(appraisal), on, tuple(choice.carried))
                found[CurveKey(elicitation.quantity.id, view)] = selection
    return found


def fingerprint(
    state: State, selections: Mapping[CurveKey, Selection], cut: LaterCut | None
) -> str:
    """Return a hash of all that the gains depend on, to tell when they are out of date."""
    keys = sorted(selections)
    chosen = [
        (key, modelling.basis(state, state.elicitations[key.quantity]), selections[key])
        for key in keys
    ]
    links = vars(links_among(state, keys, cut)).values()
    return digest(str(_plain([chosen, *links])))[:12]


def _plain(value: Any) -> Any:
    """Return nested sequences as lists of text, with numbers alike however they were computed."""
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return f"{value:.9g}" if isinstance(value, int | float) else str(value)


def curve_set(
    state: State,
    analyses: modelling.Analyses,
    selections: Mapping[CurveKey, Selection],
    cut: LaterCut | None,
    labels: Mapping[str, Findings] | None = None,
    trials: Mapping[str, str] | None = None,
) -> CurveSet:
    """Return the selected curves with their links.

    For an export, `labels` (by quantity) and `trials` (names by dataset) come from a session, so
    that their text is safe to circulate.
    """
    curves, omissions = {}, []
    for key in sorted(selections, key=lambda key: (state.order.index(key.quantity), key.view)):
        settings, on, models = selections[key]
        findings = labels[key.quantity] if labels else None
        named = findings or state.elicitations[key.quantity]
        quantity, view_name = named.quantity, named.attempts[-1].outcomes[key.view].label
        try:
            analysis = analyses.get(state, *key, settings, on)
        except InputError as error:
            omissions.append(Omission(quantity, key.view, view_name, "refused", str(error)))
            continue
        choice = findings.choices.get(key.view) if findings else None
        population = findings.evidence.population if findings and findings.evidence else None
        assert quantity.survival
        curves[key] = ExportedCurve(
            quantity,
            analysis,
            {name: choice.appraisal.label(name) if choice else name for name in models},
            key.view,
            view_name,
            trial=(trials or {}).get(quantity.survival.dataset, ""),
            life_table=population.source if population and analysis.background else "",
        )
    links = _with_curves(links_among(state, curves, cut), curves)
    return CurveSet(list(curves.values()), omissions=omissions, **links)


def _with_curves(links: CurveLinks, curves: Mapping[CurveKey, ExportedCurve]) -> dict[str, Any]:
    """Return each kind of link by name, with curves in place of their keys."""

    def resolved(link: Any) -> Any:
        return link._make(curves[part] if isinstance(part, CurveKey) else part for part in link)

    return {name: list(map(resolved, found)) for name, found in vars(links).items()}


def omissions_of(state: State, findings: Findings, cut: LaterCut | None) -> list[Omission]:
    """Return those of a survival quantity's curves that have no usable choice of models."""
    quantity = findings.quantity
    elicitation = state.elicitations[quantity.id]
    if not findings.choices and (quantity.seed or not findings.result):
        return [] if quantity.seed else [Omission(quantity, 0, "", "no choice", _NO_RESULT)]
    assert elicitation.quantity.survival
    end = modelling.follow_up(state, elicitation.quantity.survival, None)
    if not (cut or modelling.is_modelled(state, elicitation, end)):
        return []
    ever = cut.choices.get(quantity.id, {}) if cut else elicitation.choices
    found = []
    for view, outcome in enumerate(findings.attempts[-1].outcomes):
        if why := _why_omitted(findings.choices.get(view), view in ever):
            found.append(Omission(quantity, view, outcome.label, *why))
    return found


def _why_omitted(choice: ModelChoice | None, was_recorded: bool) -> tuple[Cause, str] | None:
    if choice is None and was_recorded:
        return "out of date", f"The choice of models is out of date. {_RECORD_AGAIN}"
    if choice is None:
        return "no choice", "No choice of models has been recorded."
    if choice.needs_recording_again:
        reason = f"The choice of models was recorded with an earlier release. {_RECORD_AGAIN}"
        return "earlier release", reason
    return None if choice.carried else ("refused", "Every model was excluded.")
