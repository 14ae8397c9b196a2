"""The sentences and tables about comparators and treatment switching."""

from collections.abc import Collection, Sequence

from elicitation_core import numbers
from elicitation_core.numbers import listed
from elicitation_core.survival.indirect import HazardRatio
from shelf_workshop.workshop.privacy.views import Console
from shelf_workshop.workshop.questions.comparisons import Switching, TrialArm
from shelf_workshop.workshop.questions.datasets import DatasetFacts, by_trial

RATIO = "Hazard ratio (95% interval)"


def switching(stated: Switching) -> str:
    """Return the sentence that says whether data were adjusted for treatment switching."""
    was = "were" if stated.status == "adjusted" else "were not"
    return f"The data {was} adjusted for patients who switched treatment. {stated.method}".strip()


def hazard_ratio(ratio: HazardRatio) -> str:
    """Format a hazard ratio with its interval, and the number of any samples."""
    said = "{} ({} to {})".format(*map(numbers.ratio, (ratio.estimate, ratio.lower, ratio.upper)))
    return f"{said}, from {len(ratio.samples):,} samples" if ratio.samples else said


def direction(name: str, reference: str) -> str:
    """Return the sentence that says which way up an indirect comparator's hazard ratios are."""
    return (
        f"Each ratio is the hazard with “{name}” divided by the hazard with “{reference}”, so a "
        f"value below 1 favours “{name}”."
    )


def mismatch(
    trial: Sequence[DatasetFacts], control: TrialArm, other: Sequence[DatasetFacts]
) -> str:
    """Return a warning about a trial's endpoints and subgroups that its external control lacks.

    `other` are the datasets of the control's upload. The warning is empty if it has them all.
    """
    available = [facts for facts in other if control.arm in facts.arm_names]
    matched = {(facts.endpoint, facts.subgroup) for facts in available}
    missing = [facts for facts in trial if (facts.endpoint, facts.subgroup) not in matched]
    if not missing:
        return ""

    def parts(datasets: Sequence[DatasetFacts]) -> str:
        return listed([f"“{facts.part or 'Unnamed endpoint'}”" for facts in datasets])

    return (
        f"“{control.arm}” has no data for {parts(missing)}, so no comparison can be made there. It "
        f"has {parts(available)}. Add the missing data to “{other[0].name}”, or correct the names "
        "if they mean the same."
    )


def removal_warning(console: Console, removed: Collection[str]) -> str:
    """Return sentences on the comparators that would be lost with the datasets of these digests.

    The text is empty if none would be. Otherwise it begins with a space, to follow a sentence.
    """
    kept = by_trial(facts for facts in console.datasets if facts.digest not in removed)
    gone = [facts for facts in console.datasets if facts.digest in removed]
    warning = ""
    for trial, control in console.comparators.items():
        lost = [f for f in gone if f.trial_id == control.trial and control.arm in f.arm_names]
        if trial not in kept or not lost:
            continue
        name = kept[trial][0].name
        if not any(control.arm in facts.arm_names for facts in kept.get(control.trial, ())):
            warning += (
                f" “{control.arm}” is the comparator for “{name}”, which will have no comparator "
                "until you choose another."
            )
        elif trial != control.trial and {f.part for f in lost} & {f.part for f in kept[trial]}:
            warning += f" “{name}” will no longer have an external control for this part."
    for indirect in console.indirect_comparators:
        if not indirect.ratios.keys().isdisjoint(removed):
            warning += f" The hazard ratios of “{indirect.name}” for these data will be deleted."
    return warning
