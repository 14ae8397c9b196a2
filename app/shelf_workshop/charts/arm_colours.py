"""The colour that a trial's arm keeps from one chart to the next."""

from collections.abc import Collection
from itertools import cycle

from shelf_workshop.charts.spec import BLUE, ORANGE, SERIES
from shelf_workshop.workshop.questions.quantities import Survival

COMPARATOR, INTERVENTIONS = ORANGE, (BLUE, *SERIES[2:])


def arm_colours(curves: Collection[Survival]) -> dict[str, str]:
    """Return each arm's colour by its name, whichever order the curves come in.

    The comparator is orange and the intervention blue. Further arms follow in alphabetical order.
    """
    named = {curve.comparator for curve in curves}
    comparator = min((curve.arm for curve in curves if curve.patients in named), default=None)
    others = sorted({curve.arm for curve in curves if curve.arm != comparator})
    colours = dict(zip(others, cycle(INTERVENTIONS)))
    return colours if comparator is None else {comparator: COMPARATOR, **colours}


def arm_colour(curve: Survival) -> str:
    """Return the colour of an arm that is charted alone."""
    return arm_colours([curve])[curve.arm]
