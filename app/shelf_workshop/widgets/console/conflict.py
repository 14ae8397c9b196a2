"""The warning that a result conflicts with the trial or the life table."""

from contextlib import suppress

from elicitation_core import InputError
from elicitation_core.distributions.forms import Distribution
from elicitation_core.numbers import percent
from shelf_workshop.charts.survival import survival_so_far
from shelf_workshop.desk import Desk
from shelf_workshop.widgets import memory, text
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.questions.quantities import Survival
from shelf_workshop.workshop.service import trial_queries


def conflict(desk: Desk, proposed: Distribution, view: str = "") -> None:
    """Warn if a proposed survival distribution is too high for any survival model to match.

    There would then be no curves, so this is shown while the experts can still be asked.
    """
    findings = desk.view.current
    survival = findings.quantity.survival
    if desk.is_practice or not (survival and findings.quantity.is_extrapolated):
        return
    basis = proposed.model_dump_json(), survival, findings.evidence
    with suppress(InputError):
        if memory.remembered(
            f"conflict-{view}",
            basis,
            lambda: desk.query(trial_queries.rehearsal, survival, proposed).conflict,
        ):
            lead = f"For “{view}”, the" if view else "The"
            text.notice(
                _explanation(findings, survival, proposed),
                "warning",
                f"{lead} highest values are hard to reconcile with the evidence.",
            )


def _explanation(findings: Findings, survival: Survival, proposed: Distribution) -> str:
    evidence, high = findings.evidence, percent(float(proposed.ppf(0.95)))
    assert evidence
    said = [f"This distribution gives a 1 in 20 chance that over {high} are {survival.state}."]
    if survival.given is None and evidence.last_reliable:
        said.append(f"{survival_so_far(evidence, survival)} That proportion can only fall.")
    if evidence.population:
        said.append("The life table shows that some patients will also die of other causes.")
    said += [
        "No survival model can be calibrated to such high values, so there would be no curves for "
        "the economic model.",
        f"\nAsk the group: “Could over {high} really be {survival.state}? That leaves little or "
        "no room for further events.” If not, lower RIO's probability for the highest values. If "
        "the group keeps its view, record its reasons.",
    ]
    return " ".join(said)
