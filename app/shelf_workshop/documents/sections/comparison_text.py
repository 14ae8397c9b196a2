"""Words that the sections on a workshop's comparisons share."""

from collections.abc import Callable, Iterable, Sequence

from elicitation_core import numbers
from elicitation_core.numbers import capitalised, stated_percent
from shelf_workshop.declared_text import public
from shelf_workshop.documents.document import Document
from shelf_workshop.documents.sections.extrapolations import (
    Extrapolations,
    basis_of,
)
from shelf_workshop.presentation import gains
from shelf_workshop.workshop.meeting.named_results import NamedArm, NamedComparison
from shelf_workshop.workshop.privacy.basis import Shows


def terms(results: Iterable[NamedArm | NamedComparison]) -> str:
    """Return a sentence that states the time horizon and the discount rate of these results."""
    stored = [each.result for each in results]
    horizons = " or ".join(dict.fromkeys(numbers.years(each.horizon) for each in stored))
    rates = " or ".join(dict.fromkeys(stated_percent(each.discount) for each in stored))
    return public(
        f"The time horizon is {horizons}. Results are undiscounted, except those marked as "
        f"discounted ({rates} a year)."
    )


def _lead(found: Extrapolations, some: Sequence[NamedComparison]) -> str:
    """Return a paragraph's lead-in: the shortest name for some comparisons, or "" for them all."""
    if len(some) == len(found.comparisons):
        return ""
    arms = dict.fromkeys(map(gains.versus, some))
    if sum(gains.versus(each) in arms for each in found.comparisons) == len(some):
        return capitalised(f"{'; '.join(arms)}.")
    return f"{'; '.join(map(found.short_title, some))}."


def say_of_each(
    doc: Document,
    found: Extrapolations,
    sentence: Callable[[NamedComparison], str],
    shows: Shows,
    is_remark: bool = False,
) -> None:
    """Add a paragraph for each distinct sentence, naming its comparisons unless it is about all."""
    alike: dict[object, tuple[str, list[NamedComparison]]] = {}
    for position, comparison in enumerate(found.comparisons):
        said = sentence(comparison)
        # That two comparisons share a sentence would itself be revealing.
        key = position if doc.has_confidential_parts else said
        alike.setdefault(key, (said, []))[1].append(comparison)
    add = doc.remark if is_remark else doc.say
    for said, some in alike.values():
        add(said, _lead(found, some), basis_of(shows, some))


def caption_for(what: str, comparisons: Sequence[NamedComparison]) -> str:
    """Return a caption that says `what` is shown, and for which arms and endpoints."""
    if len(comparisons) == 1:
        subjects = [gains.subject(comparisons[0].intervention.survival)]
    else:
        curves = (each.intervention.survival for each in comparisons)
        subjects = list(
            dict.fromkeys(s.endpoint.name if s.endpoint else "Survival" for s in curves)
        )
    versus = "; ".join(dict.fromkeys(map(gains.versus, comparisons)))
    return f"{what}: {versus} ({'; '.join(subjects)})."
