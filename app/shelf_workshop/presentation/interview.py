"""The script for taking one expert's answers by word of mouth. It suggests no value."""

from elicitation_core.numbers import percent
from shelf_workshop.charts.survival import survival_so_far, thin_tail_caution
from shelf_workshop.workshop.meeting.findings import Findings

OPENING = (
    "I will read you each question and type what you say. There are no right answers: I want to "
    "know what you think, and how sure you are. The others will see your answers only under a "
    "letter, and you will see theirs only after giving your own."
)
AGAIN = (
    "You have answered this before. I will tell you what the others said, and why. You may then "
    "keep your answer or change it: either is fine."
)
CLOSING = (
    "That was the last question. I will read back what has been saved. Is there anything that you "
    "would change? Please do not discuss your answers with the others yet."
)


def script(findings: Findings, population: str, with_hazard: bool) -> list[tuple[str, str]]:
    """Return each part of the interview on one question, with the words to say."""
    quantity, evidence = findings.quantity, findings.evidence
    survival = quantity.survival
    about = f" These are the patients that we have in mind: {population}" if population else ""
    parts = [("The question", f"{quantity.definition}{about} Is anything in that unclear?")]
    if survival and evidence:
        said = survival_so_far(evidence, survival)
        if last := evidence.last_reliable:
            said += (
                f" The true figure could be from {percent(last.lower)} to {percent(last.upper)}."
            )
        parts.append(("The evidence", f"{said} {thin_tail_caution(evidence, survival)}".strip()))
    if survival and with_hazard:
        said = (
            f"Think of the patients who are {survival.still} at the end of the trial's follow-up. "
            "We call the risk that they face each year the hazard. What could make it rise in "
            "later years, and what could make it fall? On balance, which do you expect? It is fine "
            "to say that you are uncertain."
        )
        parts.append(("The hazard", said))
    return [
        *parts,
        (
            "The values",
            "I will now ask you for some numbers, one at a time. Take as long as you need.",
        ),
        (
            "The check",
            "I will read back what your numbers mean. Please tell me whether that is what you "
            "believe, and why.",
        ),
    ]
