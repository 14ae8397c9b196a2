"""The team's recorded choice of survival models for one curve."""

from elicitation_core.model import Id, Model, Prose, Wording
from elicitation_core.survival.appraisal import Appraisal, DrawsSummary, Exclusion
from elicitation_core.survival.comparison import ArmComparison

MOST_SHOWN = 7


class ModelChoice(Model):
    """The team's choice of survival models for one result.

    `draws` has, for each model carried forward, its calibrated curves or why it gave none.
    """

    basis: Id
    appraisal: Appraisal
    excluded: dict[Id, Exclusion]
    # Why each of these was kept, although the app proposed to exclude it at that step.
    overruled: dict[Id, Exclusion]
    draws: dict[Id, DrawsSummary | Wording]
    # The base case's model. Before format 3 it could be left empty, for the best fit.
    base_case: Id = ""
    # This arm against each other one, by that one's quantity.
    against: dict[Id, ArmComparison] = {}
    # Why the base case is not of the same family as the other arm's, although it could have been.
    why_different: Prose = ""
    # If joint models were among the candidates, a fingerprint of both arms' results.
    joint_basis: Id = ""
    # The quantities whose data or results shaped these figures. Choices before format 3 have none.
    rests_on: tuple[Id, ...] = ()

    @property
    def in_results(self) -> bool:
        """Whether life-years and gains are reported for this choice, as they are from format 3."""
        return bool(self.rests_on)

    @property
    def carried(self) -> list[str]:
        """The names of the models carried forward: the base case's, then the others by fit."""
        if not self.in_results:
            return self.with_curves
        names = [name for name in self.appraisal.by_fit if name in self.draws]
        return sorted(names, key=lambda name: name != self.base_case)

    @property
    def needs_recording_again(self) -> bool:
        """Whether an earlier release made its curves in a way that they are no longer made.

        On a later cut alone, release 0.2 added the general population's hazard to the model's.
        """
        appraisal = self.appraisal
        was_added = appraisal.observed_at is not None and appraisal.means_with_population
        return self.predates_base_cases or was_added

    @property
    def base_case_model(self) -> str | None:
        """The name of the model that gives the deterministic base case, if there is one."""
        for name in self.with_curves[:1]:
            summary = self.draws[name]
            if isinstance(summary, DrawsSummary) and summary.base:
                return name
        return None

    @property
    def predates_base_cases(self) -> bool:
        """Whether the curves are from release 0.1, which had no deterministic base case.

        They can be reported, but not sampled again.
        """
        return bool(self.with_curves) and self.base_case_model is None

    @property
    def shown(self) -> list[str]:
        """The names of the models to plot: all if few, or else those short-listed or carried on."""
        names, listed = self.appraisal.by_fit, {*self.appraisal.short_list, *self.draws}
        return [name for name in names if name in listed or len(names) <= MOST_SHOWN]

    @property
    def with_curves(self) -> list[str]:
        """The names of the models that have sampled curves, with the base case first."""
        candidates = self.appraisal.candidates
        names = sorted(
            self.appraisal.by_fit,
            key=lambda name: (name != self.base_case, bool(candidates[name].uploaded)),
        )
        return [name for name in names if isinstance(self.draws.get(name), DrawsSummary)]
