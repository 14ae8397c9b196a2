"""The warning that a result conflicts with the survival models."""

from contextlib import suppress

from elicitation_core import InputError
from elicitation_core.distributions.forms import Distribution
from shelf_workshop.desk import Desk
from shelf_workshop.widgets import (
    memory,
    text,
)


def conflict(desk: Desk, proposed: Distribution, view: str = "") -> None:
    """Say that a result would give no curves, while the experts are still there to be asked."""
    findings = desk.view.current
    survival = findings.quantity.survival
    if desk.is_practice or not (survival and findings.quantity.is_extrapolated):
        return
    basis = proposed.model_dump_json(), survival, findings.evidence
    # An arm to which no model can be fitted has no curves to lose.
    with suppress(InputError):
        if found := memory.remembered(
            f"conflict-{view}", basis, lambda: desk.rehearsal(survival, proposed).conflict
        ):
            text.notice(
                f"{found} Put this to the group now.",
                "warning",
                "Most models would give no curves for the economic model.",
            )
