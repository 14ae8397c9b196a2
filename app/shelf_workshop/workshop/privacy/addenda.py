"""Makes the session with one later cut's addendum. No expert's seat is ever given it."""

from elicitation_core.survival.evidence import summarise
from elicitation_core.survival.hindsight import hindsight
from elicitation_core.survival.kaplan_meier import kaplan_meier
from shelf_workshop.workshop.meeting.later_cuts import Addendum, Comparison, LaterCut
from shelf_workshop.workshop.privacy.anonymity import Mask, PossibleName
from shelf_workshop.workshop.privacy.circulation import circulate, lettered_results
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.queries import modelling, trial_evidence
from shelf_workshop.workshop.queries.later_cuts import is_longer, later_arm, require_cut, results_on
from shelf_workshop.workshop.questions.datasets import by_trial
from shelf_workshop.workshop.state import roster
from shelf_workshop.workshop.state.parts import Elicitation
from shelf_workshop.workshop.state.state import State
from shelf_workshop.workshop.words import passages, rewrite


def with_addendum(state: State, cut: str) -> Session:
    """Return the anonymised session, with the addendum for one later data cut added."""
    session, later = circulate(state), require_cut(state, cut)
    secret = set(session.confidential)
    # A confidential trial's later cuts are the same patients.
    if later.confidential or by_trial(state.datasets.values())[later.trial][0].digest in secret:
        secret.add(later.id)
    addendum = rewrite(_unmasked_addendum(state, later), _mask(state))
    return session.model_copy(update={"addendum": addendum, "confidential": tuple(sorted(secret))})


def doubts(state: State, cut: str) -> list[PossibleName]:
    """Return the ambiguous words in a later data cut's text that may refer to an expert."""
    later = require_cut(state, cut)
    return _mask(state).doubts(passages(later))


def _mask(state: State) -> Mask:
    return Mask(
        roster.expert_names(state),
        roster.team(state).values(),
        state.privacy.settled | state.privacy.settled_later,
    )


def _unmasked_addendum(state: State, cut: LaterCut) -> Addendum:
    comparisons, missing, no_longer = {}, [], []
    for elicitation, survival in results_on(state, cut.trial):
        quantity = elicitation.quantity.id
        if cut.match(survival) is None:
            missing.append(quantity)
        elif comparison := _comparison(state, cut, elicitation):
            comparisons[quantity] = comparison
        else:
            no_longer.append(quantity)
    choices = [choice for found in comparisons.values() for choice in found.choices.values()]
    unmatched = any(choice.appraisal.population is None for choice in choices)
    return Addendum(
        id=cut.id,
        number=cut.number,
        name=cut.label,
        trial=by_trial(state.datasets.values())[cut.trial][0].label,
        reading=tuple(dict.fromkeys(line for facts in cut.datasets for line in facts.reading)),
        added=cut.added,
        changed=cut.changed,
        removed=state.cuts_removed,
        comparisons=comparisons,
        missing=tuple(missing),
        no_longer=tuple(no_longer),
        results=lettered_results(state, cut),
        no_life_table=modelling.waiver(state, cut) if unmatched else "",
    )


def _comparison(state: State, cut: LaterCut, elicitation: Elicitation) -> Comparison | None:
    quantity, survival = elicitation.quantity.id, elicitation.quantity.survival
    assert survival
    match = cut.match(survival)
    arm = later_arm(state, cut, survival)
    earlier = trial_evidence.arm(state, survival)
    if not (match and arm and is_longer(arm, earlier)):
        return None
    shared = min(trial_evidence.evidence(state, survival).landmark, arm.follow_up)
    traced = cut.facts(match).digitised.get(match.later_arm)
    error = {"reconstruction_error": traced.largest_error if traced else None}
    background = modelling.background(state, survival)
    return Comparison(
        later_arm=match.later_arm,
        evidence=summarise(arm, survival.time_unit).model_copy(update=error),
        before=kaplan_meier(earlier).at(shared),
        after=kaplan_meier(arm).at(shared),
        hindsight=hindsight(arm, survival.target, survival.given or 0, background),
        changed_since=cut.judged.get(quantity) != elicitation.progress,
        is_modelled=modelling.is_modelled(state, elicitation, arm.follow_up),
        choices=modelling.standing(state, elicitation, cut),
    )
