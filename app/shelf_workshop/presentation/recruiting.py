"""Inviting the experts, and what TSD 26 says of a panel (Recommendations 6 and 7)."""

from elicitation_core.numbers import count, listed
from shelf_workshop.workshop.meeting.seats import FEWEST_EXPERTS
from shelf_workshop.workshop.privacy.views import Console, View

PROMISE = (
    "With your consent, the record will list your name, role and experience. It will list "
    "everyone's declared interests. Your answers will be labelled with a letter, such as “Expert "
    "B”, and nothing that is circulated will link that letter to your name. The facilitator and "
    "the recorder will know which answers are yours, and you may be asked to explain them in the "
    "meeting."
)


def invitation(view: View, name: str, link: str) -> str:
    """Return the text of an email that invites an expert, with their personal link."""
    facilitator = view.console.team.get("facilitator", "") if view.console else ""
    paragraphs = [
        f"Dear {name},",
        f"We would value your judgement in an expert workshop: {view.title}.",
        view.purpose and f"Purpose: {view.purpose}",
        "You will be asked what you expect, and how sure you are. You need no statistics, and "
        "nothing to install. This link is yours alone, so please do not forward it:",
        link,
        "Before the meeting, please use it to fill in a short form about yourself, do the lessons "
        "(about fifteen minutes), and read the evidence once it appears there. Please do not "
        "discuss your own figures with the other experts, or look at any model's predictions.",
        "Your answers will be reported under a letter, never under your name.",
        f"With thanks,\n{facilitator}".strip(),
    ]
    return "\n\n".join(filter(None, paragraphs))


def panel_warnings(console: Console) -> list[str]:
    """Return warnings if the panel is too small, or an expert has seen model extrapolations."""
    present = [member for member in console.panel if not member.absent]
    warnings = []
    if 0 < len(present) < FEWEST_EXPERTS:
        warnings.append(
            f"The panel has {count(len(present), 'expert')}. TSD 26 advises at least three."
        )
    if anchored := [m.person.name for m in present if m.person.seen_extrapolations]:
        warnings.append(
            f"{listed(anchored)} {'have' if len(anchored) > 1 else 'has'} seen a model's "
            "extrapolations, which can anchor a judgement. TSD 26 advises leaving out such experts "
            "unless no panel can be found without them."
        )
    return warnings
