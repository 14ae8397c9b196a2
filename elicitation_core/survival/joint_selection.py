"""Choosing survival models for both arms of a comparison together (TSD 14 and TSD 26)."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from elicitation_core.survival import proposal
from elicitation_core.survival.appraisal import Appraisal, Candidate, Exclusion
from elicitation_core.survival.catalogue import JOINT, family_of, is_joint
from elicitation_core.survival.joint_bayesian import updated_joint_model
from elicitation_core.survival.joint_models import JointArm, JointModel, fit_joint_models
from elicitation_core.survival.models import FittedModels, SurvivalModels

if TYPE_CHECKING:
    from elicitation_core.survival.selection import Analysis

ROLES = "comparator", "intervention"


class JointAnalysis:
    """Adds jointly fitted models to two arms' analyses, which must share a unit of time.

    `arms` holds the comparator's and the intervention's analyses, with those models among their
    candidates. A joint model is proposed for exclusion in both arms or in neither.
    """

    def __init__(self, comparator: "Analysis", intervention: "Analysis") -> None:
        self.arms = replace(comparator, joint=self), replace(intervention, joint=self)

    @property
    def _fits(self) -> FittedModels[JointModel]:
        return self.arms[0].fitted_once("joint", self._fit)

    def _fit(self) -> FittedModels[JointModel]:
        comparator, intervention = (each.arm.normalised() for each in self.arms)
        if not (comparator.events and intervention.events):
            return FittedModels()
        return fit_joint_models(comparator, intervention, "all")

    def _arm_of(self, fit: JointModel, analysis: "Analysis") -> JointArm:
        return fit.comparator if analysis is self.arms[0] else fit.intervention

    def models(self, analysis: "Analysis") -> SurvivalModels:
        """Return one arm of each joint model, under names such as "joint_weibull"."""
        found = SurvivalModels()
        found.update({JOINT + n: self._arm_of(fit, analysis) for n, fit in self._fits.items()})
        found.failures = {JOINT + name: why for name, why in self._fits.failures.items()}
        return found

    def updated(self, name: str, analysis: "Analysis") -> JointArm:
        """Return one arm of a joint model that is fitted to the data and to both arms' beliefs."""

        def fit() -> JointModel:
            arms = [each.arm.normalised() for each in self.arms]
            beliefs = [each.belief for each in self.arms]
            return updated_joint_model(self._fits.require(family_of(name)), arms, beliefs)

        return self._arm_of(self.arms[0].fitted_once(("bayesian", name), fit), analysis)

    def candidates(self, analysis: "Analysis") -> dict[str, Candidate]:
        """Return the joint models as candidates for one arm, judged on both arms together."""
        own = analysis.own_candidates
        return {name: own[name].model_copy(update=found) for name, found in self._judged.items()}

    @cached_property
    def _judged(self) -> dict[str, dict[str, object]]:
        first, second = (each.own_candidates for each in self.arms)
        doubted = {name for each in self.arms for name, m in each.models.items() if m.doubt}
        totals = total_aics(first, second)
        best = min((aic for name, aic in totals.items() if name not in doubted), default=0)
        gaps = {name: aic - best for name, aic in totals.items()}
        later = {name: _earlier(first[name].proposed, second[name].proposed) for name in totals}
        poor = proposal.poor_fit_exclusions(gaps, [name for name in later if not later[name]])
        return {
            name: {"aic_gap": gaps[name], "proposed": poor.get(name) or later[name]}
            for name in filter(is_joint, totals)
        }


def _earlier(*exclusions: Exclusion | None) -> Exclusion | None:
    """Return the two arms' exclusions as one, at the earlier of their steps."""
    found = {role: each for role, each in zip(ROLES, exclusions, strict=True) if each}
    if not found:
        return None
    step = min(each.step for each in found.values())
    reasons = {role: each.reason for role, each in found.items() if each.step == step}
    if len(reasons) == len(ROLES) and len(set(reasons.values())) == 1:
        reasons = {"comparator and the intervention": reasons["comparator"]}
    said = [f"For the {role}, {why[0].lower()}{why[1:]}" for role, why in reasons.items()]
    return Exclusion(step=step, reason=" ".join(said))


def total_aics(*arms: Mapping[str, Candidate]) -> dict[str, float]:
    """Return the AIC for all the arms of each model that was fitted to them all, the lowest first.

    It is a joint model's own, or the sum of the separate fits'.
    """
    totals = {}
    for name in arms[0]:
        aics = [aic for arm in arms if name in arm and (aic := arm[name].aic) is not None]
        if len(aics) == len(arms):
            totals[name] = aics[0] if is_joint(name) else sum(aics)
    return dict(sorted(totals.items(), key=lambda item: item[1]))


def shared_families(
    appraisals: Sequence[Appraisal], carried: Sequence[Collection[str]]
) -> list[str]:
    """Return the models that are `carried` forward in every arm, the lowest total AIC first."""
    totals = total_aics(*(appraisal.candidates for appraisal in appraisals))
    return [name for name in totals if all(name in names for names in carried)]


def proposed_base_cases(arms: Sequence["Analysis"], carried: Sequence[Sequence[str]]) -> list[str]:
    """Propose each arm's base-case model, or "" for an arm that carries none forward.

    It is the shared family with the lowest total AIC (TSD 14), or failing that each arm's own best
    fit. A model that cannot be calibrated is passed over, unless none can be.
    """

    def first_usable(names: Sequence[str], among: Sequence["Analysis"]) -> str:
        usable = (name for name in names if all(arm.can_calibrate(name) for arm in among))
        return next(usable, names[0] if names else "")

    if shared := shared_families([arm.appraisal for arm in arms], carried):
        return [first_usable(shared, arms)] * len(arms)
    return [
        first_usable(sorted(names, key=lambda name: name in arm.own), [arm])
        for arm, names in zip(arms, carried, strict=True)
    ]
