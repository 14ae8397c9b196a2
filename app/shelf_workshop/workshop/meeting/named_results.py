"""Life-years and gains joined to their arms' names and evidence, ready to be described."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from elicitation_core.survival.catalogue import LIFETIMES, family_of, label_of
from elicitation_core.survival.evidence import Evidence, in_years
from elicitation_core.survival.fitted import AnalysisKind
from elicitation_core.survival.means import Spread
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.meeting.gains import (
    ArmOutcome,
    ComparisonResult,
    CurveResult,
    Difference,
    ModelResults,
)
from shelf_workshop.workshop.questions.quantities import Survival


@dataclass(frozen=True)
class NamedArm:
    """One arm's results, with the findings on its quantity. Every time here is in years.

    `uploads` holds the label of each uploaded curve by its name. For an indirect comparator,
    `indirect` is its name, and the findings are those of the arm that its hazard ratio multiplies.
    """

    result: CurveResult
    findings: Findings
    uploads: Mapping[str, str] = field(default_factory=dict)
    indirect: str = ""

    @property
    def survival(self) -> Survival:
        """The survival question that the experts answered."""
        assert self.findings.quantity.survival
        return self.findings.quantity.survival

    @property
    def view_name(self) -> str:
        """The name of the rival view that these results are for, if there were two."""
        return self.findings.attempts[-1].outcomes[self.result.view].label

    @property
    def name(self) -> str:
        """The arm's name, with that of any rival view."""
        arm = self.indirect or self.survival.arm
        return f"{arm} ({self.view_name})" if self.view_name else arm

    @property
    def evidence(self) -> Evidence | None:
        """The arm's own trial data, which an indirect comparator does not have."""
        return None if self.indirect else self.findings.evidence

    @property
    def unit(self) -> float:
        """The length in years of the quantity's own unit of time."""
        return in_years(self.survival.time_unit)

    @property
    def target(self) -> float:
        """The elicitation time."""
        return self.survival.target * self.unit

    @property
    def follow_up(self) -> float:
        """The end of the trial's follow-up, or 0 if its data are withheld."""
        evidence = self.findings.evidence
        return evidence.last.time * self.unit if evidence else 0

    @property
    def elicited(self) -> Spread:
        """The median and 90% interval of the elicited distribution."""
        outcome = self.findings.attempts[-1].outcomes[self.result.view]
        lower, median, upper = outcome.proposal.distribution.ppf([0.05, 0.5, 0.95])
        return Spread(centre=median, lower=lower, upper=upper)

    def outcome(self, kind: AnalysisKind) -> ArmOutcome | None:
        """Return the arm's life-years and survival under an analysis, if that gave any."""
        found = self.result.analyses.get(kind)
        return found if isinstance(found, ArmOutcome) else None

    def label(self, model: str) -> str:
        """Return the display name of a fitted model or an uploaded curve."""
        if family_of(model) not in LIFETIMES:
            return self.uploads.get(model, "Uploaded curves")
        return label_of(model)


@dataclass(frozen=True)
class NamedComparison:
    """A comparison's results with its two arms, and the analysis that is its base case."""

    result: ComparisonResult
    comparator: NamedArm
    intervention: NamedArm
    base_case: AnalysisKind

    @classmethod
    def of(
        cls,
        result: ComparisonResult,
        arms: Iterable[NamedArm],
        base_case: AnalysisKind,
        indirect_names: Mapping[str, str],
    ) -> "NamedComparison":
        """Find a comparison's two arms among `arms`, and name any indirect comparator."""
        by_key = {(arm.result.quantity, arm.result.view): arm for arm in arms}
        comparator = by_key[result.comparator, result.views[0]]
        intervention = by_key[result.intervention, result.views[1]]
        if result.indirect:
            own = {"analyses": result.indirect_arm, "correlation": None}
            comparator = replace(
                comparator,
                result=comparator.result.model_copy(update=own),
                indirect=indirect_names.get(result.indirect, "the indirect comparator"),
            )
        kind = base_case if base_case in result.analyses else "fitted"
        return cls(result, comparator, intervention, kind)

    @property
    def arms(self) -> tuple[NamedArm, NamedArm]:
        """The comparator and then the intervention."""
        return self.comparator, self.intervention

    def difference(self, kind: AnalysisKind | None = None) -> Difference | None:
        """Return the gain under an analysis, by default the base case, if that gave one."""
        found = self.result.analyses.get(kind or self.base_case)
        return found if isinstance(found, Difference) else None


def are_out_of_date(results: ModelResults | None, quantities: Iterable[Findings]) -> bool:
    """Return whether these choices of model once had results, and now have none that still hold."""
    choices = (choice for findings in quantities for choice in findings.choices.values())
    return results is None and any(choice.in_results and choice.draws for choice in choices)


def named_arms(results: ModelResults, quantities: Iterable[Findings]) -> list[NamedArm]:
    """Return each curve in the results whose quantity is among these findings."""
    by_id, arms = {findings.quantity.id: findings for findings in quantities}, []
    for curve in results.curves:
        if findings := by_id.get(curve.quantity):
            choice = findings.choices.get(curve.view)
            candidates = choice.appraisal.candidates if choice else {}
            uploads = {name: c.uploaded.label for name, c in candidates.items() if c.uploaded}
            arms.append(NamedArm(curve, findings, uploads))
    return arms


def named_comparisons(
    results: ModelResults, quantities: Iterable[Findings], indirect_names: Mapping[str, str]
) -> list[NamedComparison]:
    """Return each comparison in the results whose two quantities are among these findings."""
    arms = named_arms(results, quantities)
    known = {arm.result.quantity for arm in arms}
    return [
        NamedComparison.of(each, arms, results.base_case, indirect_names)
        for each in results.comparisons
        if {each.comparator, each.intervention} <= known
    ]
