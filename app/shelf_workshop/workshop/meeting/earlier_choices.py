"""What is kept from an earlier choice of models: only the team's departures from the proposal."""

from collections.abc import Sequence

from elicitation_core.survival.appraisal import Appraisal, Exclusion
from elicitation_core.survival.joint_selection import shared_families
from shelf_workshop.workshop.meeting.model_choice import ModelChoice


def starting_exclusion(
    name: str, appraisal: Appraisal, earlier: ModelChoice | None
) -> Exclusion | None:
    """Return a model's proposed exclusion, unless the team decided against its earlier one."""
    if earlier and name in earlier.appraisal.candidates:
        decided = earlier.excluded.get(name)
        then = earlier.appraisal.candidates[name]
        # In format 2, a model that repeated another came back when that one was excluded.
        came_back = decided is None and then.repeats in earlier.excluded
        if decided != then.proposed and not came_back:
            return decided
    return appraisal.candidates[name].proposed


def named_base_case(choice: ModelChoice, group: Sequence[ModelChoice]) -> str:
    """Return the base-case model if the team named it, or "" if they accepted the proposal.

    `group` holds the choices for all the arms that are compared, including this one.
    """
    if choice.why_different or not choice.in_results:
        return choice.base_case
    is_shared = all(other.base_case == choice.base_case for other in group)
    arms = group if is_shared else [choice]
    ranked = shared_families([arm.appraisal for arm in arms], [arm.draws for arm in arms])
    usable = [name for name in ranked if not any(isinstance(a.draws[name], str) for a in arms)]
    return "" if choice.base_case in (usable or ranked)[:1] else choice.base_case


def differ_without_reason(group: Sequence[ModelChoice]) -> bool:
    """Return whether compared arms have different base-case families, and need a reason for it.

    That happens when their models were chosen before the comparator was named.
    """
    if len({choice.base_case for choice in group}) < 2 or any(c.why_different for c in group):
        return False
    if not shared_families([c.appraisal for c in group], [c.draws for c in group]):
        return False
    return not all(c.appraisal.candidates[c.base_case].uploaded for c in group)
