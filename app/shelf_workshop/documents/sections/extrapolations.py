"""The survival models and results on one data cut, arranged for the documents."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from elicitation_core.numbers import listed
from elicitation_core.survival.fitted import AnalysisKind
from shelf_workshop.declared_text import Basis
from shelf_workshop.documents.sections.groups import GroupMember, QuantityGroup, groups
from shelf_workshop.presentation import gains
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.meeting.gains import ModelResults
from shelf_workshop.workshop.meeting.named_results import (
    NamedArm,
    NamedComparison,
    are_out_of_date,
    named_arms,
    named_comparisons,
)
from shelf_workshop.workshop.privacy.basis import Shows, later_times, results_basis
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.questions.endpoints import OVERALL


def basis_of(shows: Shows, results: Iterable[NamedArm | NamedComparison]) -> Basis:
    """Return the confidentiality basis of text about these arms' or comparisons' results."""
    rests_on = (quantity for each in results for quantity in each.result.rests_on)
    return results_basis("trial" if shows == "trial" else "judgements", rests_on)


def shown_by(kind: AnalysisKind) -> Shows:
    """Return what an analysis's life-years disclose. Only calibrated ones count as judgements."""
    return "judgements" if kind == "calibrated" else "trial"


def curve_name(member: GroupMember) -> str:
    """Name a modelled curve by its endpoint, arm, subgroup and any rival view."""
    view = member.findings.attempts[-1].outcomes[member.view].label
    return ", ".join(filter(None, [member.survival.label, view]))


class ArmSet(NamedTuple):
    """A comparator followed by the arms that are compared with it, or else one arm by itself."""

    title: str
    arms: Sequence[NamedArm]


@dataclass(frozen=True)
class Extrapolations:
    """The choices of model among these `quantities`, and their `results` if those are up to date.

    For an addendum, both are those of the later data cut.
    """

    session: Session
    quantities: Sequence[Findings]
    results: ModelResults | None

    @classmethod
    def of(cls, session: Session) -> "Extrapolations":
        """Return the models and results on the data that the experts saw."""
        return cls(session, [f for f in session.quantities if not f.superseded], session.results)

    def _linked(self, member: GroupMember) -> list[Findings]:
        everything = self.session.quantities
        linked = [f for f in everything if f.quantity.id in member.choice.rests_on]
        return linked or later_times(member.findings, everything, self.session.relations)

    @cached_property
    def endpoints(self) -> list[QuantityGroup]:
        """Each endpoint's curves, with a member for each quantity and view that has a choice."""
        found = []
        for group in groups(findings for findings in self.quantities if findings.choices):
            curves = group.views(
                lambda f: {view: f.attempts[-1].outcomes[view].label for view in sorted(f.choices)}
            )
            # A model is of the whole curve, and not of the time that was asked about.
            survival = curves.members[0].survival
            at = f" at {survival.time(survival.target)}"
            name = (
                group.name.replace(at, "", 1) if survival.endpoint else group.name.removesuffix(at)
            )
            found.append(replace(curves, name=name).resting_on(self._linked))
        return found

    @cached_property
    def curves(self) -> list[GroupMember]:
        """Every curve that has a choice of models."""
        return [member for endpoint in self.endpoints for member in endpoint]

    @property
    def earlier_curves(self) -> list[GroupMember]:
        """The curves whose models were chosen with a release that computed no gains."""
        return [member for member in self.curves if not member.choice.in_results]

    @property
    def is_out_of_date(self) -> bool:
        """Whether life-years were computed, but something that they depend on has since changed."""
        # A redacted session may lack its results only because they are confidential.
        return are_out_of_date(self.results, self.quantities) and not self.session.withheld

    def has_means(self, member: GroupMember) -> bool:
        """Return whether a curve's mean survival may be printed, since it is not out of date."""
        return bool(member.choice.draws and (self.results or not member.choice.in_results))

    @property
    def _modelled(self) -> list[Findings]:
        return [findings for findings in self.quantities if findings.choices]

    @cached_property
    def arms(self) -> list[NamedArm]:
        """Every curve that has results."""
        return named_arms(self.results, self._modelled) if self.results else []

    @property
    def is_calibrated(self) -> bool:
        """Whether any results use the elicited distributions, as those on a later cut may not."""
        return any("calibrated" in arm.result.analyses for arm in self.arms)

    @property
    def main_comparisons(self) -> list[NamedComparison]:
        """The comparisons of overall survival, or else those of the first endpoint."""
        by_outcome: dict[str, list[NamedComparison]] = {}
        for each in self.comparisons:
            by_outcome.setdefault(each.intervention.survival.outcome, []).append(each)
        return by_outcome.get(OVERALL.outcome) or next(iter(by_outcome.values()), [])

    @property
    def capped_endpoints(self) -> str:
        """The endpoints that are paired with overall survival, as words for a sentence."""
        paired = (arm.survival.endpoint for arm in self.arms if arm.result.correlation)
        names = (each.own_name or each.name.lower() for each in paired if each)
        return listed(list(dict.fromkeys(names)))

    @cached_property
    def comparisons(self) -> list[NamedComparison]:
        """Every comparison that has results, including those with an indirect comparator."""
        names = {each.id: each.name for each in self.session.indirect_comparators}
        return named_comparisons(self.results, self._modelled, names) if self.results else []

    @cached_property
    def lone_arms(self) -> list[NamedArm]:
        """The curves that have results, but are not in any comparison."""
        compared = {_key(arm) for each in self.comparisons for arm in each.arms}
        return [arm for arm in self.arms if _key(arm) not in compared]

    @cached_property
    def sets(self) -> list[ArmSet]:
        """Each comparator with its interventions, and then each arm that is not compared."""
        together: dict[object, list[NamedArm]] = {}
        for each in self.comparisons:
            together.setdefault(_key(each.comparator), [each.comparator]).append(each.intervention)
        found = [*together.values(), *([arm] for arm in self.lone_arms)]
        subjects = Counter(gains.subject(arms[0].survival) for arms in found)
        titled = []
        for arms in found:
            title = gains.subject(arms[0].survival)
            if subjects[title] > 1 or len(arms) == 1:
                title += f": {' versus '.join(arm.name for arm in reversed(arms))}"
            titled.append(ArmSet(title, arms))
        return titled

    @cached_property
    def chosen_together(self) -> list[QuantityGroup]:
        """The curves of each set of arms, comparator first, and then each other curve by itself."""
        found = [
            QuantityGroup(title, [self.member(arm) for arm in arms])
            for title, arms in self.sets
            if len(arms) > 1 and not arms[0].indirect
        ]
        in_sets = {(member.quantity.id, member.view) for group in found for member in group}
        alone = (m for m in self.curves if (m.quantity.id, m.view) not in in_sets)
        return found + [QuantityGroup(curve_name(member), [member]) for member in alone]

    def base_case(self, arm: NamedArm) -> AnalysisKind:
        """Return an arm's base-case analysis. It is the fitted one if the arm has no other."""
        assert self.results
        return self.results.base_case if self.results.base_case in arm.result.analyses else "fitted"

    def member(self, arm: NamedArm) -> GroupMember:
        """Return the curve whose choice of models gave an arm's results."""
        key = arm.result.quantity, arm.result.view
        return next(m for m in self.curves if (m.quantity.id, m.view) == key)

    def short_title(self, comparison: NamedComparison) -> str:
        """Name a comparison, leaving out its arms if every comparison has the same two."""
        if len(set(map(gains.versus, self.comparisons))) > 1:
            return gains.title(comparison)
        return gains.subject(comparison.intervention.survival)


def _key(arm: NamedArm) -> tuple[str, int, str]:
    return arm.result.quantity, arm.result.view, arm.indirect
