"""What the group has been shown of a quantity. Every view and the record start from this."""

from collections import Counter
from collections.abc import Mapping

from elicitation_core.survival.kaplan_meier import FEWEST_AT_RISK, kaplan_meier
from shelf_workshop.workshop.meeting.beliefs import beliefs_of
from shelf_workshop.workshop.meeting.findings import (
    Answer,
    Attempt,
    Findings,
    History,
    Realisation,
    RelationFindings,
    RemarkOnStep,
    RoundTally,
    Truth,
)
from shelf_workshop.workshop.meeting.seats import letter_index
from shelf_workshop.workshop.meeting.subpanels import Subpanels, with_small_groups_emptied
from shelf_workshop.workshop.queries import hazard_views, trial_evidence
from shelf_workshop.workshop.questions.implications import Beliefs
from shelf_workshop.workshop.questions.quantities import Survival
from shelf_workshop.workshop.state import progress, roster
from shelf_workshop.workshop.state.parts import Elicitation, RelationState
from shelf_workshop.workshop.state.state import State


def question_only(state: State, elicitation: Elicitation) -> Findings:
    """Return findings that hold only the question and its evidence."""
    quantity = elicitation.quantity
    return Findings(
        quantity=quantity,
        evidence=trial_evidence.evidence_for(state, quantity),
        superseded=elicitation.superseded,
    )


def disclosed(
    state: State, elicitation: Elicitation, letters: Mapping[str, str], *, all_notes: bool = False
) -> Findings:
    """Return all that the group has been shown of a quantity, with experts under these letters."""
    quantity = elicitation.quantity
    stages = {step.id: step.stage for step in progress.own_steps(state, quantity)}
    shown: dict[str, object] = {
        "notes": tuple(
            RemarkOnStep(stage=stage.name, text=note.text)
            for step, stage in stages.items()
            for note in state.notes.values()
            if note.step == step
            and (all_notes or (note.on_screen and step in state.timeline.opened))
        )
    }
    reached = {
        stage.rules.discloses for step, stage in stages.items() if step in state.timeline.opened
    }
    if "hazard" in reached:
        shown["hazard"] = hazard_views.discussion(state, quantity)
    if "truth" in reached and quantity.survival:
        shown["truth"] = truth(state, quantity.survival)
    if progress.shows_band(state, elicitation) and (choice := elicitation.scenario):
        shown |= {"scenario": choice.scenario, "reason": choice.reason}
    if elicitation.truth_revealed:
        shown["realisation"] = true_value(state, elicitation)
    if elicitation.revealed:
        questions = elicitation.questions
        shown |= {
            "revealed": True,
            **_answers(state, elicitation, letters),
            "posts": tuple(
                post.model_copy(update={"expert": post.expert and letters[post.expert]})
                for post in elicitation.posts
            ),
            "questions": questions.so_far() if questions else None,
            "attempts": tuple(
                _lettered(state, elicitation, a, letters) for a in elicitation.attempts
            ),
            "on_table": elicitation.on_table,
            "closure": elicitation.closure,
        }
    return question_only(state, elicitation).model_copy(update=shown)


def subpanels_shown(state: State, letters: Mapping[str, str]) -> Subpanels:
    """Return each group's letters, for the experts whose revealed answers count.

    A group that is too small to keep its members anonymous has no letters.
    """
    revealed = [e for e in map(state.elicitations.__getitem__, state.order) if e.revealed]
    judges = {who for who in letters if any(e.history(who).current for e in revealed)}
    return with_small_groups_emptied(
        [
            tuple(sorted((letters[who] for who in group if who in judges), key=letter_index))
            for group in roster.subpanels(state)
        ]
    )


def related_so_far(
    state: State, related: RelationState, letters: Mapping[str, str], *, all_notes: bool = False
) -> RelationFindings:
    """Return what the group has been shown of a relation, with experts under these letters."""
    step = progress.step_of(state, related)
    notes = tuple(
        RemarkOnStep(stage=step.stage.name, text=note.text)
        for note in state.notes.values()
        if all_notes and note.step == step.id
    )
    if step.id not in state.timeline.opened:
        return RelationFindings(relation=related.relation, notes=notes)
    panel = sorted(letters.keys() & related.reflections, key=lambda who: letter_index(letters[who]))
    return RelationFindings(
        relation=related.relation,
        reflected=len(panel),
        answers={letters[who]: said for who in panel if (said := related.reflections[who].values)},
        values=related.values,
        accepted=related.accepted,
        notes=notes,
    )


def group_beliefs(state: State) -> Beliefs:
    """Return the group's agreed distributions and relations."""
    return beliefs_of(
        (disclosed(state, e, state.letters) for e in state.targets),
        (related_so_far(state, related, state.letters) for related in state.relations.values()),
    )


def true_value(state: State, seed: Elicitation) -> Realisation | None:
    """Return a seed's true value and its source, or None if it is not known yet."""
    found = trial_evidence.realisation(state, seed)
    if found is None or seed.realisation:
        return found
    source = "The Kaplan-Meier estimate from the trial's whole follow-up."
    survival = seed.quantity.survival
    if survival and truth(state, survival).estimate.patients < FEWEST_AT_RISK:
        source += " Fewer than ten patients were still being followed, so it is only a rough guide."
    return Realisation(value=found.value, text=source)


def truth(state: State, survival: Survival) -> Truth:
    """Return the estimate and evidence from a trial's whole follow-up, ignoring its data cut."""
    whole = survival.model_copy(update={"cut": None, "interval_width": None})
    estimate = kaplan_meier(trial_evidence.arm(state, whole)).at(survival.target)
    return Truth(estimate=estimate, evidence=trial_evidence.evidence(state, whole))


def _lettered(
    state: State, elicitation: Elicitation, attempt: Attempt, letters: Mapping[str, str]
) -> Attempt:
    shown: dict[str, object] = {"members": tuple(letters[who] for who in attempt.members)}
    if attempt.subpanels:
        listed = dict(enumerate(subpanels_shown(state, letters), 1))
        shown["subpanels"] = tuple(own for own in attempt.subpanels if listed.get(own.number))
    if hearing := elicitation.hearings.get(attempt.number):
        shown["responses"] = hearing.shown(letters)
    return attempt.model_copy(update=shown)


def _answers(
    state: State, elicitation: Elicitation, letters: Mapping[str, str]
) -> dict[str, object]:
    """Return the `Findings` fields for the answers by letter and the counts of how they came."""
    hidden = progress.hidden_round(state, elicitation)
    # Whatever a result was computed from is shown with it.
    last = None if elicitation.closure else hidden
    answers = {}
    uncounted: list[Answer] = []
    tallies: dict[int, Counter[str]] = {}
    # In order of letter, since any other order would say who is who.
    for who in sorted(elicitation.answers, key=lambda who: letter_index(letters[who])):
        history = elicitation.answers[who]
        given = [version for version in history.given if not version.private]
        shown = [v for v in given if v.counts and not (last and v.answer.round >= last)]
        late = (version.answer for version in given if not version.counts)
        uncounted += [answer for answer in late if not (hidden and answer.round >= hidden)]
        if not shown:
            continue
        answers[letters[who]] = History(versions=tuple(version.answer for version in shown))
        by_round = {v.answer.round: v for v in shown if not v.answer.kept}
        for number, version in by_round.items():
            tally = tallies.setdefault(number, Counter())
            if version.source in ("file", "facilitator"):
                tally["imported" if version.source == "file" else "by_facilitator"] += 1
            if number == 1 and version.source != "file" and version.timing != "independent":
                tally[version.timing] += 1
        for number in set(history.kept) - by_round.keys():
            if not (last and number >= last):
                tallies.setdefault(number, Counter())["kept"] += 1
    for step in state.steps.values():
        held = step.is_round and elicitation.quantity.id in state.timeline.closed.get(step.id, ())
        if held and not (last and step.stage.round >= last):
            tallies.setdefault(step.stage.round, Counter())
    return {
        "answers": answers,
        "tallies": tuple(RoundTally(round=n, **tallies[n]) for n in sorted(tallies)),
        "uncounted": tuple(sorted(uncounted, key=Answer.model_dump_json)),
    }
