"""The training of TSD 26, section 3.4. Examples are unlike any real quantity, so none anchors."""

from collections.abc import Iterable, Sequence

from elicitation_core.numbers import listed
from shelf_workshop.workshop.meeting.lessons import general, survival
from shelf_workshop.workshop.questions.asking import METHODS
from shelf_workshop.workshop.questions.endpoints import OVERALL
from shelf_workshop.workshop.questions.quantities import Quantity

# The elicitation methods that suit any quantity are taught first.
_ASKING = {
    name: method.way.lesson
    for name, method in sorted(METHODS.items(), key=lambda item: item[1].way.proportions_only)
}
LESSONS = general.LESSONS | _ASKING | survival.LESSONS
_ABOUT_DEATHS = ["kaplan_meier", "hazard"]


def course(quantities: Sequence[Quantity], with_rio: bool) -> list[str]:
    """Return the names of the lessons that these quantities call for, in order."""
    formats = {quantity.method.format for quantity in quantities}
    names = ["probability", "density", "biases", *(name for name in _ASKING if name in formats)]
    if any(quantity.survival for quantity in quantities):
        names += _ABOUT_DEATHS
    if any(quantity.scale.is_proportion for quantity in quantities):
        names.append("sample_size")
    if any(quantity.seed for quantity in quantities):
        names.append("seeds")
    return [*names, "rio"] if with_rio else names


def other_outcomes(lesson: str, quantities: Iterable[Quantity]) -> str:
    """Return a note on how a lesson about deaths applies to other endpoints in use, or ""."""
    outcomes = dict.fromkeys(q.survival.outcome for q in quantities if q.survival)
    others = [f"“{outcome}”" for outcome in outcomes if outcome != OVERALL.outcome]
    if lesson not in _ABOUT_DEATHS or not others:
        return ""
    return (
        f"Some questions ask how many patients are {listed(others)}. The same ideas apply, but we "
        "count everyone who stops fitting that description, and not only those who die."
    )
