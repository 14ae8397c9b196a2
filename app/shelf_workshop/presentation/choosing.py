"""The five things to weigh in choosing the time T (TSD 26, section 3.5.1), with their figures."""

from collections.abc import Collection

from elicitation_core.numbers import percent, whole_percent
from elicitation_core.survival.models import SurvivalModel, spread
from shelf_workshop.workshop.queries.target_time import TargetTimeOutlook
from shelf_workshop.workshop.questions.quantities import Survival


def where_models_differ_most(outlook: TargetTimeOutlook, curve: Survival) -> str:
    """Return a sentence saying at what time the fitted survival models differ most."""
    if outlook.widest == outlook.horizon:
        return f"The models are still drawing apart at the horizon, {curve.time(outlook.horizon)}."
    if outlook.models_diverge:
        return f"The models differ most at {curve.time(outlook.widest)}."
    return (
        "After the data end, the models come closer together, so there is little to choose "
        "between them at any later time. Type a time T to weigh it all the same."
    )


def considerations(
    models: Collection[SurvivalModel], survival: Survival, outlook: TargetTimeOutlook
) -> dict[str, str]:
    """Return five questions for choosing the elicitation time, each with figures and advice."""
    target, time = survival.target, survival.time
    end, horizon, widest, _ = outlook
    alive = [model.survival(target) for model in models]
    gap, most = (100 * spread(models, at) for at in (target, widest))
    return {
        "Far enough beyond the data?": f"The data end at {time(end)}, and T is "
        f"{target / end:.1f} times that. If T is close, the experts can only extend the trend.",
        "Do the models differ there?": f"At T they span {gap:.1f} percentage points. They differ "
        f"most at {time(widest)}, by {most:.1f}. Where they agree, no answer can tell them apart.",
        "Are enough patients left?": f"The models have between {percent(min(alive))} and "
        f"{percent(max(alive))} {survival.outcome} at T. A figure that everyone expects to be near "
        "zero adds nothing.",
        "Can the experts judge that far ahead?": f"Ask whether they see patients {time(target)} "
        "after treatment. They may be unwilling to go much beyond their experience.",
        "Does it matter to the economic model?": f"T is {whole_percent(target / horizon)} of the "
        f"way to the horizon of {time(horizon)}. It should pin down the part of the curve that "
        "drives the results.",
    }
