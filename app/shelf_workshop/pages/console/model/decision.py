"""The team's decisions on one comparison's models, while they are being made."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from elicitation_core.survival.appraisal import Appraisal, Exclusion
from elicitation_core.survival.catalogue import family_of, is_joint
from elicitation_core.survival.joint_selection import (
    proposed_base_cases,
    shared_families,
    total_aics,
)
from elicitation_core.survival.selection import Analysis
from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.model.settings import ModelSettings
from shelf_workshop.pages.console.model.subject import Group, Subject, data_in_use
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.meeting.earlier_choices import named_base_case, starting_exclusion
from shelf_workshop.workshop.meeting.model_choice import ModelChoice
from shelf_workshop.workshop.queries.decisions import Decision
from shelf_workshop.workshop.service.live import Workshop
from shelf_workshop.workshop.storage.drafts import Value

# A model's field holds the step at which it is excluded, or this.
KEEP = 0
# The base case's field holds a model's name, or this.
SEPARATELY = "separately"


class Arm(NamedTuple):
    """A curve with its fitted models, and any earlier choice that was made on the same data."""

    subject: Subject
    analysis: Analysis
    basis: str
    earlier: ModelChoice | None

    @property
    def appraisal(self) -> Appraisal:
        """The evidence on each of the arm's models."""
        return self.analysis.appraisal

    def field(self, model: str) -> str:
        """Return the name of a model's field in the form. A joint model has one for both arms."""
        return model if is_joint(model) else f"{self.subject.key}-{model}"


class DecisionForm:
    """The models that are carried forward in each arm of a group, and its base case.

    The form starts from the proposal, except where the team last decided otherwise. Without
    `uses_draft`, it leaves out any changes that have not been recorded.
    """

    def __init__(
        self, desk: Desk, group: Group, settings: ModelSettings, uses_draft: bool = True
    ) -> None:
        self.group, self.settings = group, settings
        self.on = data_in_use(desk, group)
        self.arms = [self._fitted(desk, subject) for subject in group.arms]
        name = f"choice-{group.key}{'-unaided' if self.is_unaided else ''}"
        self.form = Form(desk, name if uses_draft else f"{name}-recorded", **self._exclusions())
        self.form.about = group.title
        # The proposed base case depends on which models the form now carries forward.
        for field, value in self._base_case().items():
            self.form.default(field, value)

    @property
    def is_unaided(self) -> bool:
        """Whether the curves follow a later cut's data alone."""
        return bool(self.on and self.on.unaided)

    def _fitted(self, desk: Desk, subject: Subject) -> Arm:
        settings, earlier = self.settings.for_arm(subject), subject.saved
        analysis, basis = desk.query(Workshop.analysis, *subject.curve, settings, self.on)
        if earlier and (earlier.appraisal.observed_at is not None) != self.is_unaided:
            earlier = None
        return Arm(subject, analysis, basis, earlier)

    def _exclusions(self) -> dict[str, Value]:
        fields: dict[str, Value] = {}
        for arm in self.arms:
            for name in arm.appraisal.candidates:
                usual = starting_exclusion(name, arm.appraisal, arm.earlier)
                overruled = arm.earlier.overruled.get(name) if arm.earlier else None
                fields |= {
                    arm.field(name): usual.step if usual else KEEP,
                    f"why-{arm.field(name)}": usual.reason if usual else "",
                    f"keep-{arm.field(name)}": overruled.reason if overruled else "",
                }
        return fields

    def _base_case(self) -> dict[str, Value]:
        earlier = [arm.earlier for arm in self.arms if arm.earlier]
        named = [named_base_case(arm.earlier, earlier) if arm.earlier else "" for arm in self.arms]
        models = [
            name if name in self.carried(arm) else proposed
            for arm, name, proposed in zip(self.arms, named, self.proposed, strict=True)
        ]
        distinct = set(filter(None, named))
        if len(distinct) == 1 and distinct <= set(self.shared):
            models = [*distinct] * len(self.arms)
        fields: dict[str, Value] = {
            "base": models[0] if len(set(models)) == 1 and models[0] else SEPARATELY,
            "why-different": next((c.why_different for c in earlier if c.why_different), ""),
        }
        for arm, model in zip(self.arms, models, strict=True):
            own = self.separate_models(arm)
            # In place of a joint model comes its family, or else the arm's best fit.
            ranked = sorted(
                own, key=lambda name: (name != family_of(model), name in arm.analysis.own)
            )
            fields[f"base-{arm.subject.key}"] = next(iter(ranked), None)
        self._starting_base = fields
        return fields

    def exclusion(self, arm: Arm, model: str) -> Exclusion | None:
        """Return the step at which the form excludes a model in an arm, with the reason."""
        step = self.form[arm.field(model)]
        return Exclusion(step=step, reason=self.form[f"why-{arm.field(model)}"]) if step else None

    def carried(self, arm: Arm) -> list[str]:
        """Return the models that the form carries forward in an arm, the best fit first."""
        return [name for name in arm.appraisal.by_fit if not self.form[arm.field(name)]]

    def separate_models(self, arm: Arm) -> list[str]:
        """Return the models carried forward that one arm can use without the others."""
        return [name for name in self.carried(arm) if not is_joint(name)]

    @cached_property
    def total_aics(self) -> dict[str, float]:
        """Each model's AIC for all the arms together, the lowest first."""
        return total_aics(*(arm.appraisal.candidates for arm in self.arms))

    @cached_property
    def models(self) -> dict[str, str]:
        """Every candidate's label by name: any uploaded curves, then the others by total AIC."""
        labels = {n: arm.appraisal.label(n) for arm in self.arms for n in arm.appraisal.by_fit}
        uploaded = [name for arm in self.arms for name in arm.analysis.own]
        return {name: labels[name] for name in (*uploaded, *self.total_aics, *labels)}

    def having(self, model: str) -> list[Arm]:
        """Return the arms in which a model is a candidate."""
        return [arm for arm in self.arms if model in arm.appraisal.candidates]

    @property
    def departures(self) -> list[str]:
        """The models on which the form differs from the proposal in any arm."""
        return [
            name
            for name in self.models
            if any(
                self.exclusion(arm, name) != arm.appraisal.candidates[name].proposed
                for arm in self.having(name)
            )
        ]

    @property
    def shared(self) -> list[str]:
        """The models that could be the base case in every arm, the lowest total AIC first."""
        carried = list(map(self.carried, self.arms))
        if len(carried) == 1:
            return carried[0]
        return shared_families([arm.appraisal for arm in self.arms], carried)

    @property
    def proposed(self) -> list[str]:
        """The proposed base-case model of each arm, or "" where none is carried forward."""
        analyses = [arm.analysis for arm in self.arms]
        return proposed_base_cases(analyses, list(map(self.carried, self.arms)))

    def _chosen(self, field: str, among: Sequence[str]) -> str:
        """Return a base-case field's value, or its starting one if that model is now excluded."""
        found = (
            value for value in (self.form[field], self._starting_base[field]) if value in among
        )
        return str(next(found, ""))

    @property
    def is_separate(self) -> bool:
        """Whether each arm's base-case model is named by itself."""
        return self._chosen("base", [*self.shared, SEPARATELY]) in (SEPARATELY, "")

    @property
    def base_cases(self) -> list[str]:
        """The base-case model of each arm, or "" where none is carried forward."""
        if not self.is_separate:
            return [self._chosen("base", self.shared)] * len(self.arms)
        return [
            self._chosen(f"base-{arm.subject.key}", self.separate_models(arm)) for arm in self.arms
        ]

    @property
    def needs_reason(self) -> bool:
        """Whether the arms have different base-case families, although they could share one."""
        chosen = list(zip(self.arms, self.base_cases, strict=True))
        are_uploaded = all(model in arm.analysis.own for arm, model in chosen)
        return len(set(self.base_cases)) > 1 and bool(self.shared) and not are_uploaded

    def decisions(self) -> list[Decision]:
        """Return the form's decision for each arm."""
        found = []
        for arm, base_case in zip(self.arms, self.base_cases, strict=True):
            exclusions = {name: self.exclusion(arm, name) for name in arm.appraisal.candidates}
            overruled = [n for n in self.carried(arm) if arm.appraisal.candidates[n].proposed]
            found.append(
                Decision(
                    arm.subject.curve,
                    arm.basis,
                    self.settings.for_arm(arm.subject),
                    self.on,
                    excluded={name: each for name, each in exclusions.items() if each},
                    why_kept={name: self.form[f"keep-{arm.field(name)}"] for name in overruled},
                    base_case=base_case,
                    why_different=self.form["why-different"] if self.needs_reason else "",
                )
            )
        return found

    @property
    def lacks_reason(self) -> bool:
        """Whether any decision that needs a reason has none yet."""
        reasons = [self.form["why-different"]] if self.needs_reason else []
        for decision in self.decisions():
            reasons += [each.reason for each in decision.excluded.values()]
            reasons += decision.why_kept.values()
        return not all(reason.strip() for reason in reasons)

    @property
    def is_recorded(self) -> bool:
        """Whether the up-to-date recorded choices are exactly those in the form."""
        if self.group.status != "Recorded" or not self.settings.are_recorded_for(self.group):
            return False
        for arm, now in zip(self.arms, self.decisions(), strict=True):
            then = arm.earlier
            if not (
                then
                and then.appraisal.candidates.keys() == arm.appraisal.candidates.keys()
                and _decided(then.excluded, then.appraisal) == _decided(now.excluded, arm.appraisal)
                and then.base_case == now.base_case
                and {name: each.reason for name, each in then.overruled.items()} == now.why_kept
                and then.why_different == now.why_different
            ):
                return False
        return True


def _decided(excluded: Mapping[str, Exclusion], appraisal: Appraisal) -> dict[str, tuple[int, str]]:
    """Return the step at which each model is excluded, with the reason if it is the team's own.

    A proposed reason is left out, since another release may have worded it differently.
    """
    return {
        name: (each.step, "" if each == appraisal.candidates[name].proposed else each.reason)
        for name, each in excluded.items()
    }
