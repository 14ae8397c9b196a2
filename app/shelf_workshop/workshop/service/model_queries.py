"""What the team may ask about survival models before a choice is recorded."""

from collections.abc import Sequence

from elicitation_core.survival.fitted import AnalysisKind
from shelf_workshop.workshop.meeting.later_cuts import OnCut
from shelf_workshop.workshop.meeting.seats import TEAM, Seat
from shelf_workshop.workshop.queries import modelling
from shelf_workshop.workshop.queries.decisions import Decision, Draft, comparison_groups
from shelf_workshop.workshop.queries.later_cuts import require_cut
from shelf_workshop.workshop.queries.modelling import CurveKey, Settings
from shelf_workshop.workshop.service.live import Workshop
from shelf_workshop.workshop.state import roster


def groups(workshop: Workshop, seat: Seat, cut: str = "") -> list[list[CurveKey]]:
    """Return the curves whose models can be chosen, each comparator with its interventions."""
    with workshop.lock:
        workshop.role(seat, *TEAM)
        state = workshop.state
        later = require_cut(state, cut) if cut else None
        return comparison_groups(state, modelling.modelled_curves(state, later), later)


def proposal(
    workshop: Workshop, seat: Seat, key: CurveKey, settings: Settings, on: OnCut | None = None
) -> Decision:
    """Return the proposed decision for one curve. Its models are fitted outside the lock."""
    analysis, basis = workshop.analysis(seat, *key, settings, on)
    return Decision.as_proposed(key, analysis, basis, on)


def draft(
    workshop: Workshop,
    seat: Seat,
    decisions: Sequence[Decision],
    base_case: AnalysisKind | None = None,
    cut: str = "",
) -> Draft:
    """Return what would follow from recording these decisions.

    Its figures are computed later, outside the lock. Call its `results` before sending
    `choose_models`, which then finds them ready and delays no other seat.
    """
    with workshop.lock:
        workshop.role(seat, *TEAM)
        later = require_cut(workshop.state, cut) if cut else None
        return workshop.models.get(workshop.state, decisions, base_case, later)


def base_case_analysis(workshop: Workshop, seat: Seat, cut: str = "") -> AnalysisKind:
    """Return the analysis that was last named as the base case, even in out-of-date results."""
    with workshop.lock:
        workshop.role(seat, *TEAM)
        state = workshop.state
        return modelling.base_case_analysis(state, require_cut(state, cut) if cut else None)


def record_letters(workshop: Workshop, seat: Seat) -> dict[str, str]:
    """Return the experts' letters in the record by id, for labelling a draft's scenarios."""
    with workshop.lock:
        workshop.role(seat, *TEAM)
        return roster.record_letters(workshop.state)
