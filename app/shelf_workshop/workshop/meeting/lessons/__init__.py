"""The training of TSD 26, section 3.4. Examples are unlike any real quantity, so none anchors."""

from collections.abc import Sequence

from shelf_workshop.workshop.meeting.lessons import general, survival
from shelf_workshop.workshop.questions.asking import METHODS
from shelf_workshop.workshop.questions.quantities import Quantity

# Those that suit any quantity are taught first.
_ASKING = {
    name: method.way.lesson
    for name, method in sorted(METHODS.items(), key=lambda item: item[1].way.proportions_only)
}
LESSONS = general.LESSONS | _ASKING | survival.LESSONS


def course(quantities: Sequence[Quantity], with_rio: bool) -> list[str]:
    """Return the names of the lessons that these quantities call for, in order."""
    formats = {quantity.method.format for quantity in quantities}
    names = ["probability", "density", "biases", *(name for name in _ASKING if name in formats)]
    if any(quantity.survival for quantity in quantities):
        names += ["kaplan_meier", "hazard"]
    if any(quantity.scale.is_proportion for quantity in quantities):
        names.append("sample_size")
    if any(quantity.seed for quantity in quantities):
        names.append("seeds")
    return [*names, "rio"] if with_rio else names
