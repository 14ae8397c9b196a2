"""Numbers the curves and the gains that the workbook reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from elicitation_core.survival.means import Spread
from shelf_workshop.presentation import handing_over
from shelf_workshop.workshop.meeting.gains import Difference, ModelResults
from shelf_workshop.workshop.queries.curve_set import (
    CurvePair,
    CurveSet,
    ExportedCurve,
    IndirectCurve,
)
from shelf_workshop.workshop.questions.endpoints import EndpointKind

# The endpoints at which time on treatment can be capped, in order of preference.
_PROGRESSION: tuple[EndpointKind, ...] = ("progression_free", "recurrence_free", "event_free")


@dataclass(eq=False)
class ReportedCurve:
    """A column of “Survival”: a modelled curve, or an `indirect` comparator derived from one.

    `source` is the modelled curve in either case, and `whole` the overall survival that caps it.
    """

    number: int
    name: str
    arm: str
    source: ExportedCurve
    indirect: IndirectCurve | None = None
    whole: "ReportedCurve | None" = None

    @property
    def title(self) -> str:
        """Return the curve's heading in the workbook: "Curve", its number and its name."""
        return f"Curve {self.number}. {self.name}"

    @property
    def group(self) -> str:
        """Return the arm's name and any subgroup's, as one label."""
        return ", ".join(filter(None, [self.arm, self.source.survival.subgroup]))

    @property
    def kind(self) -> EndpointKind:
        """Return the kind of endpoint, such as "overall"."""
        endpoint = self.source.survival.endpoint
        return endpoint.kind if endpoint else "other"

    @property
    def patients(self) -> tuple[object, ...]:
        """Return a key that is the same for every endpoint of the same patients."""
        survival = self.source.survival
        return survival.patients, survival.subgroup, self.indirect and self.indirect.id


class ReportedGain(NamedTuple):
    """An intervention minus a comparator. `pair` is None if the comparator is indirect."""

    number: int
    intervention: ReportedCurve
    comparator: ReportedCurve
    pair: CurvePair | None

    @property
    def name(self) -> str:
        """Return what is compared: the endpoint, any subgroup and rival views, and the arms."""
        source = self.intervention.source
        views = dict.fromkeys([source.view_name, self.comparator.source.view_name])
        details = [source.survival.cell["Endpoint"] or "Survival", source.survival.subgroup, *views]
        arms = f"{self.intervention.arm} minus {self.comparator.arm}"
        return f"{', '.join(filter(None, details))}: {arms}"

    @property
    def title(self) -> str:
        """Return the gain's heading in the workbook: "Gain", its number and its name."""
        return f"Gain {self.number}. {self.name}"

    def among(self, results: ModelResults) -> Spread | None:
        """Return this gain as it was recorded for the base case, if it was."""
        comparator, intervention = self.comparator.source, self.intervention.source
        indirect = self.comparator.indirect
        own = comparator.key, intervention.key, indirect.id if indirect else ""
        for each in results.comparisons:
            arms = zip((each.comparator, each.intervention), each.views, strict=True)
            found = each.analyses.get(results.base_case)
            if (*arms, each.indirect) == own and isinstance(found, Difference):
                return found.gain.plain
        return None


def reported(among: CurveSet) -> tuple[list[ReportedCurve], list[ReportedGain]]:
    """Return the modelled curves followed by any indirect comparators, and then the gains."""
    # By the id of any indirect comparator, and the modelled curve.
    curves: dict[tuple[str, ExportedCurve], ReportedCurve] = {}
    for curve in among.curves:
        name, arm = handing_over.title(curve), curve.survival.arm
        curves["", curve] = ReportedCurve(len(curves) + 1, name, arm, curve)
    for each in among.indirect:
        if (each.id, each.reference) not in curves:
            name, arm = handing_over.indirect_title(among, each), among.indirect_names[each.id]
            found = ReportedCurve(len(curves) + 1, name, arm, each.reference, each)
            curves[each.id, each.reference] = found
    for (indirect, source), shown in curves.items():
        if pair := among.pair_of(source):
            shown.whole = curves.get((indirect, pair.whole))
    compared = [
        *((p.intervention, curves["", p.comparator], p) for p in among.comparisons),
        *((each.intervention, curves[each.id, each.reference], None) for each in among.indirect),
    ]
    gains = [
        ReportedGain(number, curves["", intervention], comparator, pair)
        for number, (intervention, comparator, pair) in enumerate(compared, 1)
    ]
    return list(curves.values()), gains


def progression_of(treated: ReportedCurve, among: Sequence[ReportedCurve]) -> ReportedCurve | None:
    """Return the same patients' progression-free survival, or the nearest endpoint to it.

    Of rival views, the one with the same name is preferred.
    """
    alike = [c for c in among if c.patients == treated.patients and c.kind in _PROGRESSION]
    view = treated.source.view_name
    return min(
        alike, key=lambda c: (_PROGRESSION.index(c.kind), c.source.view_name != view), default=None
    )
