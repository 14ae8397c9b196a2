"""The five things to weigh in choosing the time T (TSD 26, section 3.5.1), with their figures."""

from collections.abc import Collection

from elicitation_core.numbers import percent
from elicitation_core.survival.models import SurvivalModel, spread
from shelf_workshop.workshop.questions.quantities import Survival


def considerations(
    models: Collection[SurvivalModel], survival: Survival, end: float, widest: float, horizon: float
) -> dict[str, str]:
    """`end` is that of the data, and `widest` the time at which the models differ most."""
    target, time = survival.target, survival.time
    alive = [model.survival(target) for model in models]
    gap, most = (100 * spread(models, at) for at in (target, widest))
    return {
        "Far enough beyond the data?": f"The data end at {time(end)}, and T is "
        f"{target / end:.1f} times that. If T is close, the experts can only extend the trend.",
        "Do the models differ there?": f"At T they span {gap:.1f} percentage points. They differ "
        f"most at {time(widest)}, by {most:.1f}. Where they agree, no answer can tell them apart.",
        "Are enough patients left?": f"The models put survival at T between {percent(min(alive))} "
        f"and {percent(max(alive))}. A figure that everyone expects to be near zero adds nothing.",
        "Can the experts judge that far ahead?": f"Ask whether they see patients {time(target)} "
        "after treatment. They may be unwilling to go much beyond their experience.",
        "Does it matter to the economic model?": f"T is {target / horizon:.0%} of the way to the "
        f"horizon of {time(horizon)}. It should pin down the part of the curve that drives the "
        "results.",
    }
