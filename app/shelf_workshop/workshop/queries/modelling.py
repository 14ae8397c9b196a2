"""From an agreed distribution to the choice of a survival model."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import takewhile
from typing import Any, NamedTuple, cast

from elicitation_core.distributions.forms import Distribution
from elicitation_core.errors import InputError
from elicitation_core.survival.appraisal import Appraisal, HazardView
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.background import Background
from elicitation_core.survival.catalogue import is_joint
from elicitation_core.survival.comparison import ArmComparison, compare_arms
from elicitation_core.survival.evidence import in_unit, in_years
from elicitation_core.survival.fitted import AnalysisKind
from elicitation_core.survival.joint_selection import JointAnalysis
from elicitation_core.survival.population import LifeTableError
from elicitation_core.survival.selection import Analysis
from elicitation_core.survival.unaided import UnaidedAnalysis
from shelf_workshop.workshop.events import CurvesUploaded
from shelf_workshop.workshop.meeting.later_cuts import LaterCut, OnCut
from shelf_workshop.workshop.meeting.model_choice import ModelChoice
from shelf_workshop.workshop.queries import hazard_views, trial_evidence
from shelf_workshop.workshop.queries.later_cuts import is_longer, later_arm, require_cut
from shelf_workshop.workshop.queries.trial_evidence import require_cohort
from shelf_workshop.workshop.questions.comparisons import comparisons
from shelf_workshop.workshop.questions.quantities import Quantity, Survival
from shelf_workshop.workshop.state.parts import Elicitation
from shelf_workshop.workshop.state.state import State

# A longer horizon needs a life table, or the facilitator's reason for having none.
MOST_YEARS_WITHOUT_TABLE = 5


class CurveKey(NamedTuple):
    """Identifies a curve by its quantity's id, and the number of its result's view."""

    quantity: str
    view: int = 0


class Settings(NamedTuple):
    """The economic model's horizon and discount rate, and the standardised mortality ratio."""

    horizon: float
    discount: float
    smr: float = 1

    @classmethod
    def of(cls, appraisal: Appraisal) -> "Settings":
        """Return the settings with which an appraisal of the models was made."""
        return cls(appraisal.horizon, appraisal.discount, appraisal.smr)


class NoLifeTableError(LifeTableError):
    """The curves need a life table, or the facilitator's reason for having none."""


def _later(state: State, first: Elicitation) -> list[Elicitation]:
    """Return the later times on a quantity's curve, as far as they have results."""
    for related in state.relations.values():
        inputs = related.relation.inputs
        if related.relation.kind == "series" and first.quantity.id in inputs:
            following = inputs[inputs.index(first.quantity.id) + 1 :]
            return list(takewhile(lambda e: e.closure, (state.elicitations[q] for q in following)))
    return []


def first_time(state: State, quantity: str) -> str:
    """Return the id of the first quantity on a curve that may have been judged at several times."""
    series = (r.relation.inputs for r in state.relations.values() if r.relation.kind == "series")
    return next((inputs[0] for inputs in series if quantity in inputs), quantity)


def panels(state: State, quantity: str) -> dict[str, dict[str, Distribution]]:
    """Return the experts' distributions by id, for a quantity and each later time on its curve."""
    first = state.elicitations[quantity]
    return {
        each.quantity.id: {who: a.distribution for who, a in each.judged.items() if a.distribution}
        for each in (first, *_later(state, first))
    }


def follow_up(state: State, survival: Survival, cut: LaterCut | None) -> float:
    """Return the end of a curve's follow-up, on the experts' data or on a later cut that has it."""
    later = later_arm(state, cut, survival) if cut else None
    return (trial_evidence.arm(state, survival) if later is None else later).follow_up


def modelled_curves(state: State, cut: LaterCut | None) -> list[CurveKey]:
    """Return every curve that has an agreed distribution, and so can have its models chosen."""
    found = []
    for elicitation in state.targets:
        if not (elicitation.closure and (survival := elicitation.quantity.survival)):
            continue
        try:
            end = _arm(state, survival, cut.id if cut else "").follow_up
        except InputError:
            continue
        if is_modelled(state, elicitation, end):
            views = range(len(elicitation.attempts[-1].outcomes))
            found += [CurveKey(elicitation.quantity.id, view) for view in views]
    return found


def base_case_analysis(state: State, cut: LaterCut | None) -> AnalysisKind:
    """Return the analysis that was last named as the base case, which is at first calibrated."""
    results = cut.results if cut else state.reporting.results
    return results.base_case if results else "calibrated"


def joint_arms(state: State, quantity: str) -> tuple[str, str] | None:
    """Return the comparator and intervention that can be fitted jointly, if a quantity is either.

    A joint model needs a comparison of just two results, with one unit of time.
    """
    named = comparisons(state.quantities, state.comparing.comparators)
    own = [comparison for comparison in named if quantity in comparison.arms]
    if len(own) != 1 or sum(not set(own[0].arms).isdisjoint(c.arms) for c in named) > 1:
        return None
    arms = [state.elicitations[each] for each in own[0].arms]
    units = {survival.time_unit for arm in arms if (survival := arm.quantity.survival)}
    is_agreed = all(arm.closure and len(arm.attempts[-1].outcomes) == 1 for arm in arms)
    return own[0].arms if is_agreed and len(units) == 1 else None


def joint_basis(state: State, quantity: str) -> str:
    """Return a fingerprint of what a quantity's joint models depend on, or "" if it has none."""
    arms = joint_arms(state, quantity) or ()
    return " | ".join(f"{arm}: {basis(state, state.elicitations[arm])}" for arm in arms)


def full_basis(state: State, elicitation: Elicitation) -> str:
    """Return a fingerprint of all that a quantity's candidate models depend on, in either arm."""
    return joint_basis(state, elicitation.quantity.id) or basis(state, elicitation)


def is_modelled(state: State, elicitation: Elicitation, end: float) -> bool:
    """Return whether a curve's models are chosen under this quantity, with data to `end`.

    Of several times on one curve, that is the first beyond the data, or else the last.
    """
    survival = elicitation.quantity.survival
    assert survival
    if survival.follows and survival.given and end < survival.given:
        return False
    return end < survival.target or not _later(state, elicitation)


def _later_results(state: State, first: Elicitation) -> Iterator[tuple[float, Distribution]]:
    for later in _later(state, first):
        assert later.closure
        proposal = later.closure.proposal_in_use(later.attempts[-1])
        if not (proposal and (survival := later.quantity.survival)):
            raise InputError(
                f"“{later.quantity.name}” has two rival views, and the curves need one. Choose it "
                "under “Set-up”, where the quantities are related."
            )
        yield survival.target, proposal.distribution


def basis(state: State, elicitation: Elicitation) -> str:
    """Return a fingerprint of what a choice of model depends on, to tell when it is out of date."""
    survival = elicitation.quantity.survival
    verdicts = hazard_views.discussion(state, elicitation.quantity).verdicts
    population = trial_evidence.evidence(state, survival).population if survival else None
    cohort = population and f"{population.survival[-1]:.6f}"
    attempt = elicitation.closure and len(elicitation.attempts)
    attempts = [attempt, *(len(e.attempts) for e in _later(state, elicitation))]
    chosen = [later.closure.chosen_view for later in _later(state, elicitation) if later.closure]
    views = "".join(f"; view {view}" for view in chosen if view is not None)
    return f"{attempts}; {verdicts.get('age')}; {verdicts.get('net')}; {cohort}{views}"


def standing(
    state: State, elicitation: Elicitation, cut: LaterCut | None = None
) -> dict[int, ModelChoice]:
    """Return a quantity's choices of model that are still up to date, by view."""
    choices = cut.choices.get(elicitation.quantity.id, {}) if cut else elicitation.choices
    if not choices:
        return {}
    own, joint = basis(state, elicitation), joint_basis(state, elicitation.quantity.id)
    return {v: c for v, c in choices.items() if c.basis == own and c.joint_basis in ("", joint)}


def background(state: State, survival: Survival, smr: float = 1) -> Background | None:
    """Return the general population's mortality for an arm, or None if it has no matched cohort."""
    if not trial_evidence.evidence(state, survival).population:
        return None
    return Background(*require_cohort(state, survival), survival.time_unit, smr)


def uploaded(state: State, survival: Survival) -> dict[str, CurvesUploaded]:
    """Return the analyst's own curves for this arm, on any cut of its data."""
    return {
        name: own
        for name, own in state.own_curves.items()
        if (own.curve, own.time_unit) == (survival.curve, survival.time_unit)
    }


def against_other_arms(state: State, quantity: str, on: OnCut | None) -> dict[str, ArmComparison]:
    """Compare a quantity's arm with each other one that has a quantity, where that can be done."""
    own = state.elicitations[quantity].quantity.survival
    assert own
    others = {
        theirs.arm: (other.id, theirs)
        for other in reversed(state.quantities)
        if (theirs := other.survival) and theirs.dataset == own.dataset and theirs.arm != own.arm
    }
    found = {}
    for other, theirs in reversed(others.values()):
        with suppress(InputError):
            reference = in_unit(
                _arm(state, theirs, on.cut if on else ""), theirs.time_unit, own.time_unit
            )
            found[other] = compare_arms(reference, _arm(state, own, on.cut if on else ""))
    return found


def check_reach(state: State, quantities: Iterable[Quantity]) -> None:
    """Refuse a life table that stops short of the ages in any arm's dossier."""
    for survival in filter(None, (quantity.survival for quantity in quantities)):
        try:
            table, cohort = require_cohort(state, survival)
            # The dossier gives the risk of dying in the year after T.
            cohort.require_ages(table, survival.target * in_years(survival.time_unit) + 1)
        except LifeTableError:
            raise
        except InputError:
            # An arm that has no match is not in the dossier, and the console says why.
            continue


def waiver(state: State, cut: LaterCut | None) -> str:
    """Return the recorded reason for using no life table: a later cut's, or else the workshop's."""
    return (cut.no_life_table if cut else "") or state.population.no_life_table


def rests_on_waiver(state: State, own: LaterCut | None) -> bool:
    """Return whether any choice of models relies on a recorded reason for having no life table.

    The reason is that of the later cut `own`, or the workshop's if that is None.
    """
    if own:
        covered: list[LaterCut | None] = [] if state.population.no_life_table else [own]
    else:
        covered = [None, *(cut for cut in state.later_cuts.values() if not cut.no_life_table)]
    for elicitation in state.targets:
        survival = elicitation.quantity.survival
        if survival is None:
            continue
        for cut in covered:
            for choice in standing(state, elicitation, cut).values():
                years = choice.appraisal.horizon * in_years(survival.time_unit)
                if choice.appraisal.population is None and years > MOST_YEARS_WITHOUT_TABLE:
                    return True
    return False


def _require_other_causes(
    state: State, survival: Survival, horizon: float, on: OnCut | None
) -> None:
    years = round(horizon * in_years(survival.time_unit), 9)
    if years <= MOST_YEARS_WITHOUT_TABLE or waiver(state, state.later_cuts[on.cut] if on else None):
        return
    try:
        table, cohort = require_cohort(state, survival)
        cohort.unchecked_log_survival(table, 0)
    except InputError as error:
        raise NoLifeTableError(
            f"Curves and mean survival beyond {MOST_YEARS_WITHOUT_TABLE} years need a life table "
            f"matched to this arm, or some patients would never die of other causes. {error}"
        ) from None


def rehearsal(state: State, survival: Survival, proposed: Distribution) -> Analysis:
    """Return the survival analysis that a proposed distribution would give if it were agreed."""
    return Analysis(
        trial_evidence.arm(state, survival),
        proposed,
        target=survival.target,
        horizon=survival.target,
        time_unit=survival.time_unit,
        background=background(state, survival),
        conditional=survival.given is not None,
    )


def _arm(state: State, survival: Survival, cut: str) -> Arm:
    if not cut:
        return trial_evidence.arm(state, survival)
    arm = later_arm(state, require_cut(state, cut), survival)
    if arm is None or not is_longer(arm, trial_evidence.arm(state, survival)):
        raise InputError("This data cut adds no follow-up to that curve.")
    return arm


def _recorded_knots(
    state: State, elicitation: Elicitation, view: int, on: OnCut | None
) -> dict[str, list[float]]:
    """Return the splines' knots in the current choice of models, if there is one.

    Version 0.2 placed knots without regard to weights. Curves that are drawn again for a choice
    made then must still be those in its record.
    """
    choice = standing(state, elicitation, state.later_cuts[on.cut] if on else None).get(view)
    candidates = choice.appraisal.candidates if choice else {}
    return {
        name: [knot + math.log(candidate.unit) for knot in candidate.knots]
        for name, candidate in candidates.items()
        if candidate.knots and not is_joint(name)
    }


def _analysis(
    state: State, quantity: str, view: int, settings: Settings, on: OnCut | None
) -> Analysis:
    """Build the survival analysis of a result. `view` picks one of any two rival views."""
    elicitation = state.elicitations.get(quantity)
    if not (elicitation and elicitation.closure and (survival := elicitation.quantity.survival)):
        raise InputError("No distribution for survival has been agreed for that quantity.")
    arm = _arm(state, survival, on.cut if on else "")
    if on and arm.follow_up >= survival.target and not on.unaided:
        raise InputError(
            "This data cut reaches the elicitation time, so its curves are fitted to the data "
            "alone."
        )
    if not is_modelled(state, elicitation, arm.follow_up):
        raise InputError(
            "Choose the models under this curve's first elicitation time. They are calibrated to "
            "this later time as well."
            if arm.follow_up < survival.target
            else (
                "Follow-up now goes beyond this elicitation time. Choose the models under a "
                "later elicitation time."
            )
        )
    outcomes = elicitation.attempts[-1].outcomes
    if not 0 <= view < len(outcomes):
        raise InputError("There is no such view.")
    _require_other_causes(state, survival, settings.horizon, on)
    common: dict[str, Any] = {
        "target": survival.target,
        "horizon": settings.horizon,
        "time_unit": survival.time_unit,
        "discount": settings.discount,
        "background": background(state, survival, settings.smr),
        "among": "all",
        "knots": _recorded_knots(state, elicitation, view, on) if arm.weighted else {},
        "own": {
            name: own.curves
            for name, own in uploaded(state, survival).items()
            if own.cut == (on.cut if on else "") and own.curves.reaches(settings.horizon)
        },
    }
    if on and on.unaided:
        return UnaidedAnalysis.of(arm, **common)
    # The experts' view of the hazard was for the years up to the first time.
    verdicts = (
        {} if survival.follows else hazard_views.discussion(state, elicitation.quantity).verdicts
    )
    given = survival.given or 0
    return Analysis(
        arm,
        outcomes[view].proposal.distribution,
        view=cast(HazardView | None, verdicts.get("net")),
        residual=verdicts.get("age") == "yes",
        conditional=given >= arm.follow_up,
        given=given if given < arm.follow_up else 0,
        later=tuple(_later_results(state, elicitation)),
        **common,
    )


class _Kept(NamedTuple):
    """An analysis with its settings, and a `key` of all that its fitted models depend on."""

    key: object
    settings: Settings
    analysis: Analysis


class Analyses:
    """A cache of the latest survival analysis of each result, since they are slow to compute."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, int, OnCut | None], _Kept] = {}

    def get(
        self,
        state: State,
        quantity: str,
        view: int,
        settings: Settings,
        on: OnCut | None = None,
    ) -> Analysis:
        """Return the analysis of a quantity's models, reusing the last one if it still applies."""
        arms = {quantity: _analysis(state, quantity, view, settings, on)}
        # A later cut may have no longer follow-up of the other arm.
        with suppress(InputError):
            both = joint_arms(state, quantity) or ()
            arms = {arm: _analysis(state, arm, view, settings, on) for arm in both} or arms
        key = (
            {arm: basis(state, state.elicitations[arm]) for arm in arms},
            [list(arms), *(list(fresh.own) for fresh in arms.values())],
            settings.smr,
            state.population.life_table,
            state.population.no_life_table,
            on and state.later_cuts[on.cut].matches,
        )
        kept = self._kept.get((quantity, view, on))
        if kept is None or (kept.key, kept.settings) != (key, settings):
            joined = JointAnalysis(*arms.values()).arms if len(arms) > 1 else arms.values()
            for arm, analysis in zip(arms, joined, strict=True):
                if (earlier := self._kept.get((arm, view, on))) and earlier.key == key:
                    analysis.reuse_fits(earlier.analysis)
                self._kept[arm, view, on] = _Kept(key, settings, analysis)
        return self._kept[quantity, view, on].analysis
