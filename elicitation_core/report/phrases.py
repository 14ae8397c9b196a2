"""Findings in words. The pages and the record say the same thing in the same way."""

from elicitation_core.distributions.families import FAMILIES
from elicitation_core.distributions.forms import Distribution, LinearPool, Parametric, Truncated
from elicitation_core.numbers import count, listed, number
from elicitation_core.survival.evidence import Evidence
from elicitation_core.survival.scenario import Scenario
from elicitation_core.workshop.findings import Findings
from elicitation_core.workshop.hazard import SOURCES, Point
from elicitation_core.workshop.quantities import Quantity
from elicitation_core.workshop.quartiles import Disagreement, Quartiles
from elicitation_core.workshop.rio import Proposal, Question

RULING_OUT = "“Rules out” means a 1% chance, and “does not rule out” a 10% chance."
SAMPLE_CAUTION = "Take this as a rough check only: expertise is more than a count of patients."


def arm(evidence: Evidence, quantity: Quantity) -> str:
    survival = quantity.survival
    cut = survival.cut is not None and survival.cut <= evidence.last.time
    ends = "with the data cut at" if cut else "followed for up to"
    text = (
        f"Arm “{survival.arm}”: {count(evidence.patients, 'patient')} and "
        f"{count(evidence.events, 'event')}, {ends} {survival.time(evidence.last.time)}."
    )
    if evidence.effective_size is not None:
        text += (
            " The estimates are weighted, with an effective sample size of "
            f"{evidence.effective_size:.1f}."
        )
    return text


def scenario(band: Scenario, quantity: Quantity) -> str:
    survival, say = quantity.survival, quantity.scale.rounded
    return (
        f"If the hazard stayed constant from {survival.time(band.start)}, then {say(band.lower)} "
        f"to {say(band.upper)} would be {survival.outcome} at {survival.time(band.target)}. This "
        "is a point of reference, not a prediction."
    )


def own_feedback(band: Scenario, statement: Quartiles, quantity: Quantity) -> list[str]:
    """The scenario test's feedback, addressed to the expert."""
    say, after = quantity.scale.stated, quantity.survival.time(band.start)
    feedback = {
        "rising": f"Your lower limit, {say(statement.lower)}, is below the band. Survival that "
        f"low would need the hazard to rise after {after}. If you do not think that possible, "
        "raise your lower limit.",
        "falling": f"Your upper limit, {say(statement.upper)}, is above the band. Survival that "
        f"high would need the hazard to fall after {after}. If you do not think that possible, "
        "lower your upper limit.",
    }
    return [feedback[c] for c in band.implied_changes(statement.lower, statement.upper)] or [
        "Your limits are inside the band, so this test can give you no feedback. That neither "
        "supports nor questions your values: a changing hazard can also end up in there."
    ]


def feedback(band: Scenario, statement: Quartiles) -> str:
    """The scenario test's feedback, for a table."""
    changes = band.implied_changes(statement.lower, statement.upper)
    if not changes:
        return "No feedback: inside the band"
    return f"Must find {listed([f'a {change}' for change in changes])} hazard possible"


def disagreement(found: Disagreement, findings: Findings) -> str:
    say, statements = findings.quantity.scale.stated, findings.statements
    low, high = f"Expert {found.low}", f"Expert {found.high}"
    above = f"more than {say(statements[found.low].upper)}"
    below = f"less than {say(statements[found.high].lower)}"
    if found.above_upper_limit and found.below_lower_limit:
        return (
            f"{low} rules out {above}, and {high} {below}. Each gives at least 1 in 4 to what the "
            "other rules out."
        )
    sure, values, other = (low, above, high) if found.above_upper_limit else (high, below, low)
    return f"{sure} rules out {values}, but {other} gives that at least 1 in 4."


def point_label(point: Point) -> str:
    if point.source is None:
        return ""
    return f"{SOURCES[point.source]}, {'all arms' if point.all_arms else 'this arm'}"


def rio_question(question: Question, quantity: Quantity) -> str:
    survival = quantity.survival
    return (
        f"What probability would RIO give to {question.wording(quantity.scale)} of patients being "
        f"{survival.outcome} at {survival.time(survival.target)}?"
    )


def four_statements(proposal: Proposal, quantity: Quantity) -> list[str]:
    """The 1st, 10th, 90th and 99th percentiles (TSD 26, section 4.2.6)."""
    at = {level: quantity.scale.rounded(value) for level, value in proposal.percentiles.items()}
    return [
        f"RIO rules out less than {at[1]}.",
        f"RIO does not rule out less than {at[10]}.",
        f"RIO does not rule out more than {at[90]}.",
        f"RIO rules out more than {at[99]}.",
    ]


def prior_sample(proposal: Proposal) -> str:
    patients = count(max(1, round(proposal.prior_sample)), "patient")
    return f"RIO is about as sure as a study of {patients} would make you. {SAMPLE_CAUTION}"


def family(distribution: Distribution, quantity: Quantity) -> str:
    """The kind of distribution, without its parameters."""
    if isinstance(distribution, LinearPool):
        return f"Equal-weight linear pool of {count(len(distribution.members), 'expert')}"
    low, high = map(quantity.scale.stated, distribution.support)
    if isinstance(distribution, Truncated):
        label = FAMILIES[distribution.base.family].label
        return f"{label[0].upper()}{label[1:]}, truncated to {low} to {high}"
    label = FAMILIES[distribution.family].label if isinstance(distribution, Parametric) else ""
    return f"{label[0].upper()}{label[1:]} on {low} to {high}"


def parameters(distribution: Distribution) -> str:
    base = distribution.base if isinstance(distribution, Truncated) else distribution
    named = base.parameters if isinstance(base, Parametric) else {}
    return ", ".join(f"{name} = {number(value)}" for name, value in named.items())


def acceptance(findings: Findings) -> str:
    """How the experts responded to the distribution on the table."""
    attempt = findings.attempts[-1]
    panel, responded = len(findings.answers), len(attempt.responses)
    text = f"Accepted by {attempt.acceptances} of {count(panel, 'expert')}"
    if objections := responded - attempt.acceptances:
        text += f"; {objections} objected"
    silent = "absent or gave no response" if findings.closure else "yet to respond"
    return text + (f"; {panel - responded} {silent}" if panel > responded else "")
