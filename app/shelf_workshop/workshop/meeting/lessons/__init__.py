"""The training of TSD 26, section 3.4. Examples are unlike any real quantity, so none anchors."""

from collections.abc import Sequence

from shelf_workshop.workshop.meeting.lessons import asking, general, survival
from shelf_workshop.workshop.questions.quantities import Quantity

LESSONS = general.LESSONS | asking.LESSONS | survival.LESSONS


def course(quantities: Sequence[Quantity], with_rio: bool) -> list[str]:
    """The lessons that these quantities call for, in order."""
    formats = {quantity.method.format for quantity in quantities}
    return [
        "probability",
        "density",
        "biases",
        *(name for name in asking.LESSONS if name in formats),
        *["kaplan_meier", "hazard"] * any(quantity.survival for quantity in quantities),
        *["sample_size"] * any(quantity.scale.is_proportion for quantity in quantities),
        *["seeds"] * any(quantity.seed for quantity in quantities),
        *["rio"] * with_rio,
    ]
