"""Folds the events that set a workshop up."""

from elicitation_core.workshop import events as ev
from elicitation_core.workshop.accounts import Elicitation, Expert
from elicitation_core.workshop.events import Entry, Place
from elicitation_core.workshop.fold.aggregating import seeds_changed
from elicitation_core.workshop.fold.base import depart, fold, reorder
from elicitation_core.workshop.fold.relating import lapse
from elicitation_core.workshop.state import State


@fold.register
def _(event: ev.Created | ev.PersonChanged, state: State, entry: Entry) -> None:
    """What these record is held elsewhere."""


@fold.register
def _(event: ev.Described, state: State, entry: Entry) -> None:
    if state.judging_began and state.details.population not in ("", event.details.population):
        state.population_reworded = True
        depart(
            state, f"The target population was reworded. It had been: {state.details.population}"
        )
    if (state.details.purpose, state.details.population) != (
        event.details.purpose,
        event.details.population,
    ):
        state.dossier.changed = entry.seq
    state.details = event.details


@fold.register
def _(event: ev.DatasetAdded, state: State, entry: Entry) -> None:
    state.datasets[event.dataset.digest] = event.dataset


@fold.register
def _(event: ev.DatasetRemoved, state: State, entry: Entry) -> None:
    del state.datasets[event.digest]
    state.forget_evidence()


@fold.register
def _(event: ev.QuantityDefined, state: State, entry: Entry) -> None:
    new, state.dossier.changed = event.quantity, entry.seq
    if same := state.elicitations.get(new.id):
        old = same.quantity
        if same.answers and old.definition != new.definition:
            depart(
                state,
                f"The definition of “{new.name}” was reworded after judgements had been made, "
                f"and they were kept. It had been: {old.definition}",
                about=[new.id],
            )
        if (old.survival and old.survival.basis) != (new.survival and new.survival.basis):
            same.scenario = None
        if (old.scale.kind, old.scale.unit) != (new.scale.kind, new.scale.unit) or not new.seed:
            same.realisation = None
        same.quantity = new
        reorder(state, state.order)
        return
    state.elicitations[new.id] = Elicitation(new, replaces=event.replaces)
    order = [*state.order, new.id]
    if event.replaces:
        replaced = state.elicitations[event.replaces]
        replaced.superseded = True
        lapse(state, [event.replaces])
        for related in state.relations.values():
            if event.replaces in (inputs := related.relation.inputs):
                renamed = tuple(new.id if q == event.replaces else q for q in inputs)
                related.relation = related.relation.model_copy(update={"inputs": renamed})
                related.reflections.clear()
                state.opened.discard(state.step_of(related).id)
        if replaced.quantity.seed:
            seeds_changed(state)
        state.elicitations[new.id].truth_revealed = replaced.truth_revealed
        state.elicitations[new.id].follows_reveal = replaced.revealed or replaced.follows_reveal
        order = [new.id if q == event.replaces else q for q in state.order]
        depart(
            state,
            f"“{replaced.quantity.name}” was redefined after judgements had been made. They were "
            "set aside, and the experts were asked again.",
            about=[event.replaces],
        )
    elif state.judging_began:
        depart(
            state,
            f"“{new.name}” was added after the individual judgements had begun.",
            about=[new.id],
        )
    if not state.is_before_first_round:
        state.place = Place(step=state.first_round.id)
    reorder(state, order)


@fold.register
def _(event: ev.QuantityRemoved, state: State, entry: Entry) -> None:
    removed, state.dossier.changed = state.elicitations[event.quantity], entry.seq
    if state.judging_began:
        depart(
            state,
            f"“{removed.quantity.name}” was withdrawn from the workshop.",
            about=[event.quantity],
        )
    removed.superseded = True
    if removed.quantity.seed:
        seeds_changed(state)
    reorder(state, [q for q in state.order if q != event.quantity])
    if not (removed.answers or removed.revealed):
        del state.elicitations[event.quantity]


@fold.register
def _(event: ev.ExpertAdded, state: State, entry: Entry) -> None:
    state.experts[event.expert] = Expert(event.draw)
    if state.first_round.id in state.opened:
        depart(state, "An expert was added after the individual judgements had begun.")


@fold.register
def _(event: ev.ExpertErased, state: State, entry: Entry) -> None:
    state.experts[event.expert].erased = True
    state.revoked.add(event.expert)
    for name, comment in state.dossier.comments.items():
        if comment.expert == event.expert:
            state.dossier.comments[name] = comment.model_copy(update={"attachment": None})
    if state.has_judged(event.expert):
        depart(state, "An expert's personal details were erased. Their judgements were kept.")


@fold.register
def _(event: ev.LinkChanged, state: State, entry: Entry) -> None:
    state.generations[event.seat] = state.seat(event.seat).generation + 1
    (state.revoked.discard if event.active else state.revoked.add)(event.seat)


@fold.register
def _(event: ev.Archived, state: State, entry: Entry) -> None:
    state.archived = event.archived


@fold.register
def _(event: ev.PracticeSet, state: State, entry: Entry) -> None:
    state.set_practice(event.exercise)
    reorder(state, state.order)
