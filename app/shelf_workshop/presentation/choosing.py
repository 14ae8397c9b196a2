"""The five considerations in choosing the elicitation time (TSD 26, section 3.5.1)."""

from collections.abc import Collection

from elicitation_core.numbers import fixed, percent, points, whole_percent
from elicitation_core.survival.models import SurvivalModel, spread
from shelf_workshop.workshop.queries.target_time import TargetTimeOutlook
from shelf_workshop.workshop.questions.quantities import Survival


def where_models_differ_most(outlook: TargetTimeOutlook, curve: Survival) -> str:
    """Return a sentence saying at what time the fitted survival models differ most."""
    if outlook.widest == outlook.horizon:
        return f"The models are still diverging at the horizon of {curve.time(outlook.horizon)}."
    if outlook.models_diverge:
        return f"The models differ most at {curve.time(outlook.widest)}."
    return (
        "The models converge after the end of follow-up, so no later time would distinguish well "
        "between them. You can still type an elicitation time above to assess it."
    )


def considerations(
    models: Collection[SurvivalModel], survival: Survival, outlook: TargetTimeOutlook
) -> dict[str, str]:
    """Return five questions for choosing the elicitation time, each with figures and advice."""
    target, time = survival.target, survival.time
    end, horizon, widest, _ = outlook
    alive = [model.survival(target) for model in models]
    gap, most = (points(spread(models, at)) for at in (target, widest))
    return {
        "Is it far enough beyond follow-up?": f"Follow-up ends at {time(end)}, and this time is "
        f"{fixed(target / end, 1)} times as long. Close to the end of follow-up, the experts can "
        "do little more than extend the observed trend.",
        "Do the models differ at this time?": f"Their predictions span {gap} percentage "
        f"points. They differ most at {time(widest)}, by {most} points. Where the models "
        "agree, the experts' judgements cannot help to choose between them.",
        "Will enough patients be left?": f"The models predict that between {percent(min(alive))} "
        f"and {percent(max(alive))} will be {survival.outcome}. Little is learnt by asking about "
        "a figure that everyone expects to be near zero.",
        "Can the experts judge that far ahead?": f"Ask whether they see patients {time(target)} "
        "after treatment. They may be unwilling to go much beyond their experience.",
        "Does it matter to the economic model?": f"This time is {whole_percent(target / horizon)} "
        f"of the way to the horizon of {time(horizon)}. It should fall in the part of the curve "
        "that drives the results.",
    }
