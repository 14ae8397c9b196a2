"""Choosing survival models, among the app's and the analyst's own."""

from collections.abc import Mapping, Sequence

from elicitation_core.errors import InputError
from elicitation_core.survival.appraisal import Appraisal, Exclusion
from elicitation_core.survival.catalogue import LIFETIMES, is_joint
from elicitation_core.survival.curve_table import CurveTable
from elicitation_core.survival.evidence import DAYS, TimeUnit, in_years
from elicitation_core.survival.fitted import AnalysisKind
from elicitation_core.survival.own_model import OwnCurves
from elicitation_core.survival.population import MAX_AGE
from elicitation_core.survival.selection import Analysis
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands.base import Context, command
from shelf_workshop.workshop.meeting.gains import ModelResults
from shelf_workshop.workshop.meeting.model_choice import ModelChoice
from shelf_workshop.workshop.meeting.seats import TEAM
from shelf_workshop.workshop.queries import modelling
from shelf_workshop.workshop.queries.decisions import Decision, Draft
from shelf_workshop.workshop.queries.later_cuts import require_cut
from shelf_workshop.workshop.queries.modelling import CurveKey
from shelf_workshop.workshop.texts import line, passage

MAX_OWN_CURVES = 6


@command(*TEAM)
def choose_models(
    ctx: Context,
    decisions: Sequence[Decision],
    base_case: AnalysisKind | None = None,
    cut: str = "",
) -> ev.ModelsChosen | ev.ModelsChosenAgain:
    """Record decisions on survival models, with the life-years and gains of every recorded curve.

    With no decisions it only brings those up to date, or names another analysis as the
    `base_case`. Choices made on a later `cut` go into its addendum.
    """
    state, later = ctx.state, require_cut(ctx.state, cut) if cut else None
    analyses = {decision.key: _checked_analysis(ctx, decision, cut) for decision in decisions}
    _check_joint_models(decisions, analyses)
    explained = {each.key: _explained(analyses[each.key].appraisal, each) for each in decisions}
    draft = ctx.draft_cache.get(state, decisions, base_case, later)
    if not (decisions or draft.reported):
        raise InputError("There is nothing to update. Record a choice of models first.")
    reasons = _reasons_for_families(decisions, draft)
    results, curves = draft.results(), {curve.key: curve for curve in draft.gains.among.curves}
    _require_base_case(results, analyses)
    choices = []
    for decision in decisions:
        key, analysis, curve = decision.key, analyses[decision.key], curves.get(decision.key)
        arms = modelling.joint_arms(state, key.quantity) if analysis.joint else None
        own = [q for arm in arms or [key.quantity] for q in modelling.panels(state, arm)]
        choice = ModelChoice(
            basis=modelling.basis(state, state.elicitations[key.quantity]),
            appraisal=analysis.appraisal,
            **explained[key],
            draws=draft.gains.summaries(curve) if curve else {},
            base_case=curve.usual if curve else "",
            against=modelling.against_other_arms(state, key.quantity, decision.on),
            why_different=reasons.get(key, ""),
            joint_basis=modelling.joint_basis(state, key.quantity) if arms else "",
            rests_on=tuple(dict.fromkeys([*own, *(draft.gains.rests_on(curve) if curve else ())])),
        )
        choices.append(ev.CurveChoice(quantity=key.quantity, view=key.view, choice=choice))
    if cut:
        return ev.ModelsChosenAgain(cut=cut, choices=choices, results=results)
    return ev.ModelsChosen(choices=choices, results=results)


def _checked_analysis(ctx: Context, decision: Decision, cut: str) -> Analysis:
    """Return the analysis that a decision is about, and refuse a decision that is out of date."""
    elicitation = ctx.elicitation(decision.key.quantity)
    if not elicitation.closure or decision.basis != modelling.full_basis(ctx.state, elicitation):
        raise InputError(
            "The elicited distribution, the experts' view of the hazard or the life table has "
            "changed. Check the models again before you record your choice."
        )
    if (decision.on.cut if decision.on else "") != cut:
        raise InputError(
            "These choices of model are for different data cuts. Record each data cut separately."
        )
    analysis = ctx.draft_cache.analyses.get(
        ctx.state, *decision.key, decision.settings, decision.on
    )
    if unknown := decision.excluded.keys() - analysis.appraisal.candidates.keys():
        raise InputError(f"No model called “{min(unknown)}” was fitted.")
    return analysis


def _check_joint_models(
    decisions: Sequence[Decision], analyses: Mapping[CurveKey, Analysis]
) -> None:
    """Refuse decisions that treat a joint model differently in its two arms."""
    for joint in {analysis.joint for analysis in analyses.values() if analysis.joint}:
        both = [each for each in decisions if analyses[each.key].joint is joint]
        if len(both) < len(joint.arms):
            raise InputError("Record both arms of a comparison together, with the same settings.")
        excluded = {frozenset(filter(is_joint, each.excluded)) for each in both}
        named = {each.base_case for each in both}
        if len(excluded) > 1 or (len(named) > 1 and any(map(is_joint, named))):
            raise InputError(
                "A joint model is fitted to both arms at once, so choose it for both arms or for "
                "neither."
            )


def _reasons_for_families(decisions: Sequence[Decision], draft: Draft) -> dict[CurveKey, str]:
    """Return the reason for each base case that is not of the family of the other arm's.

    One is required unless the arms have no family in common, or both curves were uploaded.
    """
    decided = {decision.key: decision for decision in decisions}
    reasons: dict[CurveKey, str] = {}
    for pair in draft.gains.among.comparisons:
        arms = pair.comparator, pair.intervention
        if arms[0].usual == arms[1].usual or not all(arm.key in decided for arm in arms):
            continue
        said = decided[arms[1].key].why_different or decided[arms[0].key].why_different
        could_share = not arms[0].models.keys().isdisjoint(arms[1].models)
        is_needed = could_share and not all(arm.usual in arm.analysis.own for arm in arms)
        reason = passage(said, "why the two arms have different families", required=is_needed)
        reasons |= {arm.key: reason for arm in arms}
    return reasons


def _require_base_case(results: ModelResults, analyses: Mapping[CurveKey, Analysis]) -> None:
    """Refuse a base-case model that gives no curves, unless no other model could give any."""
    for curve in results.curves:
        outcome = curve.analyses.get(results.base_case)
        analysis = analyses.get(CurveKey(curve.quantity, curve.view))
        if analysis and isinstance(outcome, str) and not analysis.conflict:
            raise InputError(
                f"{analysis.appraisal.label(curve.model)} cannot be the base case. {outcome} "
                "Choose another model or another analysis."
            )


def _explained(appraisal: Appraisal, decision: Decision) -> dict[str, dict[str, Exclusion]]:
    """Return a decision's exclusions, and the proposals that it overrules, each with its reason."""

    def explained(name: str, at: Exclusion, reason: str, outcome: str) -> Exclusion:
        what = f"why {appraisal.label(name)} is {outcome}"
        return Exclusion(step=at.step, reason=passage(reason, what, required=True))

    excluded = {n: explained(n, e, e.reason, "excluded") for n, e in decision.excluded.items()}
    overruled = {
        name: explained(name, candidate.proposed, decision.why_kept.get(name, ""), "kept")
        for name, candidate in appraisal.candidates.items()
        if candidate.proposed and name not in excluded
    }
    return {"excluded": excluded, "overruled": overruled}


@command(*TEAM)
def upload_curves(
    ctx: Context,
    quantity: str,
    label: str,
    table: CurveTable,
    *,
    time_unit: TimeUnit,
    has_other_causes: bool,
    cut: str = "",
) -> ev.CurvesUploaded:
    """Add survival curves that were fitted elsewhere to a quantity's candidate models."""
    survival, label = ctx.survival(quantity), line(label, "a name for these curves")
    if cut:
        require_cut(ctx.state, cut)
    known = modelling.uploaded(ctx.state, survival).values()
    taken = [own.curves.label for own in known if own.cut == cut]
    if len(taken) >= MAX_OWN_CURVES:
        raise InputError(f"An arm can have {MAX_OWN_CURVES} uploads. Remove one first.")
    if label.casefold() in map(str.casefold, [*taken, *(m.label for m in LIFETIMES.values())]):
        raise InputError(f"A model is already called “{label}”. Choose another name.")
    factor = DAYS[time_unit] / DAYS[survival.time_unit]
    table = table.model_copy(update={"times": tuple(factor * time for time in table.times)})
    own = OwnCurves(label=label, table=table, has_other_causes=has_other_causes)
    if table.times[-1] * in_years(survival.time_unit) > 2 * MAX_AGE:
        raise InputError(
            f"These curves run to {survival.time(table.times[-1])}, which is implausibly long. "
            "Check the file's unit of time."
        )
    if not own.reaches(survival.target):
        raise InputError(
            f"These curves stop at {survival.time(table.times[-1])}, before the elicitation time. "
            "Check their unit of time, and extend them to the economic model's time horizon."
        )
    return ev.CurvesUploaded(
        dataset=survival.dataset,
        arm=survival.arm,
        id=ctx.new_id("own"),
        cut=cut,
        time_unit=survival.time_unit,
        curves=own,
    )


@command(*TEAM)
def remove_curves(ctx: Context, curves: str) -> ev.CurvesRemoved:
    """Remove uploaded survival curves, unless a recorded choice of models uses them."""
    state = ctx.state
    if (own := state.own_curves.get(curves)) is None:
        raise InputError("Those curves have already been removed.")
    cut = state.later_cuts.get(own.cut)
    choices = (c for e in state.targets for c in modelling.standing(state, e, cut).values())
    if any(curves in choice.draws for choice in choices):
        raise InputError("A recorded choice carries these curves forward. Exclude them first.")
    return ev.CurvesRemoved(id=curves)
