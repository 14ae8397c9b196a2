"""What the group has been shown of a quantity. Every view and the record start from this."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from elicitation_core.survival.kaplan_meier import kaplan_meier
from elicitation_core.workshop.accounts import Elicitation, Related
from elicitation_core.workshop.anonymity import Names
from elicitation_core.workshop.findings import (
    Attempt,
    Findings,
    History,
    Post,
    RelationFindings,
    RemarkOnStep,
    Truth,
    beliefs_of,
)
from elicitation_core.workshop.implications import Beliefs
from elicitation_core.workshop.quantities import Survival
from elicitation_core.workshop.seats import letter_index
from elicitation_core.workshop.state import State
from elicitation_core.workshop.texts import rewrite


def bare(state: State, elicitation: Elicitation) -> Findings:
    """The question and its evidence alone."""
    quantity = elicitation.quantity
    return Findings(
        quantity=quantity,
        evidence=state.evidence_for(quantity),
        superseded=elicitation.superseded,
    )


def disclosed(
    state: State, elicitation: Elicitation, letters: Mapping[str, str], all_notes: bool = False
) -> Findings:
    """All that has been put before the group, with experts under the given letters."""
    quantity = elicitation.quantity
    stages = {step.id: step.stage for step in state.protocol.steps([quantity]) if step.quantity}
    shown: dict[str, object] = {
        "notes": tuple(
            RemarkOnStep(stage=stage.name, text=note.text)
            for step, stage in stages.items()
            for note in state.notes.values()
            if note.step == step and (all_notes or (note.on_screen and step in state.opened))
        )
    }
    reached = {stage.kind for step, stage in stages.items() if step in state.opened}
    if "hazard" in reached:
        shown["hazard"] = state.discussion(quantity)
    if "outcome" in reached and quantity.survival:
        shown["truth"] = truth(state, quantity.survival)
    if state.shows_band(elicitation) and (choice := elicitation.scenario):
        shown |= {"scenario": choice.scenario, "reason": choice.reason}
    if elicitation.truth_revealed:
        shown["realisation"] = state.realisation(elicitation)
    if elicitation.revealed:
        # In order of letter, since any other order would say who is who.
        panel = sorted(letters, key=lambda who: letter_index(letters[who]))
        questions, hidden = elicitation.questions, state.hidden_round
        shown |= {
            "revealed": True,
            "answers": {letters[who]: _since_reveal(elicitation, who, hidden) for who in panel},
            "posts": tuple(
                Post(expert=post.expert and letters[post.expert], text=post.text)
                for post in elicitation.posts
            ),
            "questions": questions.so_far() if questions else None,
            "attempts": tuple(_lettered(a, letters, panel) for a in elicitation.attempts),
            "on_table": elicitation.on_table,
            "closure": elicitation.closure,
        }
    return bare(state, elicitation).model_copy(update=shown)


def related_so_far(
    state: State, related: Related, letters: Mapping[str, str], all_notes: bool = False
) -> RelationFindings:
    step = state.step_of(related)
    if step.id not in state.opened:
        return RelationFindings(relation=related.relation)
    panel = sorted(letters.keys() & related.reflections, key=lambda who: letter_index(letters[who]))
    return RelationFindings(
        relation=related.relation,
        answers={letters[who]: related.reflections[who].values for who in panel},
        values=related.values,
        accepted=related.accepted,
        notes=tuple(
            RemarkOnStep(stage=step.stage.name, text=note.text)
            for note in state.notes.values()
            if all_notes and note.step == step.id
        ),
    )


def group_beliefs(state: State) -> Beliefs:
    return beliefs_of(
        (disclosed(state, e, state.letters) for e in state.targets),
        (related_so_far(state, related, state.letters) for related in state.relations.values()),
    )


def truth(state: State, survival: Survival) -> Truth:
    whole = survival.model_copy(update={"cut": None, "interval_width": None})
    estimate = kaplan_meier(state.arm(whole)).at(survival.target)
    return Truth(estimate=estimate, evidence=state.evidence(whole))


def _lettered(attempt: Attempt, letters: Mapping[str, str], panel: list[str]) -> Attempt:
    responses = {letters[who]: attempt.responses[who] for who in panel if who in attempt.responses}
    members = tuple(letters[who] for who in attempt.members)
    return attempt.model_copy(update={"responses": responses, "members": members})


def _since_reveal(elicitation: Elicitation, expert: str, hidden_round: int | None) -> History:
    history = elicitation.history(expert)
    shown = History(
        versions=history.versions[elicitation.unseen.get(expert, 0) :],
        kept=history.kept,
        late=expert not in elicitation.answered_at_reveal,
    )
    return shown.up_to(hidden_round - 1) if hidden_round and not elicitation.closure else shown


@lru_cache(maxsize=32)
def name_remover(names: tuple[str, ...]) -> Callable[[str], str]:
    return lru_cache(maxsize=4096)(Names(names).remove)


def in_meeting(state: State, elicitation: Elicitation) -> Findings:
    """What the room sees: the meeting's letters, and no expert's name in any free text."""
    findings, remove = (
        disclosed(state, elicitation, state.letters),
        name_remover(state.expert_names),
    )
    written = ("answers", "attempts", "hazard", "notes", "posts")
    return findings.model_copy(update={f: rewrite(getattr(findings, f), remove) for f in written})
