"""The practice exercise (TSD 26, section 3.4.1).

It runs as a meeting of its own inside the workshop, with its own state and letters, so nothing
said in it can reach a result.
"""

from elicitation_core.model import Model, Prose
from elicitation_core.survival.arm import Arm
from shelf_workshop.workshop.meeting.protocols import Protocol, Stage
from shelf_workshop.workshop.questions.datasets import DatasetFacts
from shelf_workshop.workshop.questions.quantities import Quantity

GBSG2_NAME = "German Breast Cancer Study Group 2 (Schumacher and others, 1994)"
GBSG2_ARM = "no hormone therapy"
GBSG2_OUTCOME = "alive and free of recurrence"
GBSG2_POPULATION = (
    "Women with node-positive breast cancer, given chemotherapy after surgery in Germany in the "
    "1980s, without tamoxifen."
)
GBSG2_CUT_YEARS, GBSG2_TARGET_YEARS = 2, 5


class Exercise(Model):
    """The practice exercise's protocol, data, quantity and population."""

    protocol: Protocol
    dataset: DatasetFacts
    quantity: Quantity
    population: Prose


def gbsg2() -> dict[str, Arm]:
    """Load the GBSG2 breast cancer trial's arm without hormone therapy, with times in days."""
    from lifelines.datasets import load_gbsg2  # Slow to import.

    patients = load_gbsg2().query("horTh == 'no'")
    return {GBSG2_ARM: Arm(patients["time"], patients["cens"])}


def practice_protocol(protocol: Protocol) -> Protocol:
    """Return the shortened protocol for the practice exercise, which ends with the true value."""
    outcome = Stage(
        name="outcome", kind="outcome", title="What happened", per_quantity=True, may_skip=False
    )
    stages = (*(stage for stage in protocol.stages if stage.rules.is_rehearsed), outcome)
    # There are no seeds to weight by.
    aggregation = "linear" if protocol.aggregation == "performance" else protocol.aggregation
    return protocol.model_copy(update={"stages": stages, "aggregation": aggregation})
