"""Finds where the parametric models diverge, to guide the elicitation time T (TSD 26, 3.5.1)."""

from collections.abc import Collection
from typing import NamedTuple

from elicitation_core.errors import InputError
from elicitation_core.numbers import number
from elicitation_core.survival.models import SurvivalModel, widest_spread
from shelf_workshop.workshop.questions.quantities import Survival

# With no horizon typed, the curves run to this many times the follow-up.
USUAL_REACH = 10
# The models diverge only if they differ most after this multiple of the follow-up.
LEAST_PARTING = 1.1


class TargetTimeOutlook(NamedTuple):
    """The times that guide the choice of the elicitation time.

    Follow-up stops at `end`, the models differ most at `widest`, and `typed` is the user's choice.
    """

    end: float
    horizon: float
    widest: float
    typed: float | None

    @property
    def models_diverge(self) -> bool:
        """Whether the fitted models differ most well after the end of follow-up."""
        return self.widest >= LEAST_PARTING * self.end

    @property
    def target(self) -> float | None:
        """The elicitation time to assess: as typed, or else where the models differ most.

        It is None if none was typed and the models do not diverge after the end of follow-up.
        """
        return self.typed or (float(number(self.widest, 3)) if self.models_diverge else None)


def outlook(
    models: Collection[SurvivalModel],
    curve: Survival,
    *,
    end: float,
    horizon: float | None,
    target: float | None,
) -> TargetTimeOutlook:
    """Return the times that guide the choice of elicitation time, such as where models diverge.

    A horizon or target that is not after the end of follow-up is refused.
    """
    horizon = horizon or USUAL_REACH * end
    if min(horizon, horizon if target is None else target) <= end:
        raise InputError(
            "The elicitation time and the time horizon must both be after the end of follow-up, "
            f"at {curve.time(end)}."
        )
    if target and target > horizon:
        raise InputError(
            f"The elicitation time is beyond the time horizon of {curve.time(horizon)}. Type a "
            "longer horizon."
        )
    if not models:
        raise InputError("Tick at least one model.")
    return TargetTimeOutlook(end, horizon, widest_spread(models, end, horizon), target)
