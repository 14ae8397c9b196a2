"""Folds the events that set a workshop up."""

from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.events import Entry
from shelf_workshop.workshop.meeting.seats import HOST
from shelf_workshop.workshop.state import progress
from shelf_workshop.workshop.state.fold.aggregating import seeds_changed
from shelf_workshop.workshop.state.fold.base import depart, fold, reorder
from shelf_workshop.workshop.state.fold.comparing import forget_removed_data, with_comparator
from shelf_workshop.workshop.state.fold.dividing import place_newcomers
from shelf_workshop.workshop.state.fold.relating import lapse
from shelf_workshop.workshop.state.parts import Elicitation, Expert
from shelf_workshop.workshop.state.state import State


@fold.register
def _(event: ev.Created, state: State, entry: Entry) -> None:
    """Do nothing, since `replay` builds the first state from this event."""


@fold.register
def _(event: ev.PersonChanged, state: State, entry: Entry) -> None:
    state.experts[event.seat].joined = True
    if event.in_record and state.has_judged(event.seat):
        state.people_changed = entry.seq


@fold.register
def _(event: ev.Described, state: State, entry: Entry) -> None:
    if state.judging_began and state.details.population not in ("", event.details.population):
        state.population_reworded = True
        depart(state, "population_reworded", quoted=state.details.population)
    if event.renames_team:
        state.people_changed = entry.seq
    if (state.details.purpose, state.details.population) != (
        event.details.purpose,
        event.details.population,
    ):
        state.dossier.changed = entry.seq
    state.details = event.details
    state.details_are_copied = entry.by == HOST.id


@fold.register
def _(event: ev.TrialAdded, state: State, entry: Entry) -> None:
    state.datasets |= {facts.digest: facts for facts in event.datasets}


@fold.register
def _(event: ev.TrialRemoved, state: State, entry: Entry) -> None:
    for digest in event.digests:
        del state.datasets[digest]
    forget_removed_data(state)


@fold.register
def _(event: ev.QuantityDefined, state: State, entry: Entry) -> None:
    new, same = with_comparator(state, event.quantity), state.elicitations.get(event.quantity.id)
    if not same or same.quantity != new:
        state.dossier.changed = entry.seq
    if same:
        old = same.quantity
        if same.answers and old.definition != new.definition:
            depart(state, "definition_reworded", [new.id], name=new.name, quoted=old.definition)
        if (old.survival and old.survival.basis) != (new.survival and new.survival.basis):
            same.scenario = None
        if not new.shares_truth_with(old):
            same.realisation = None
        if (old.basis, old.wording) != (new.basis, new.wording):
            same.former_names.clear()
        same.quantity = new
        reorder(state, state.order)
        return
    state.elicitations[new.id] = Elicitation(
        new, replaces=event.replaces, is_late=state.judging_began
    )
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
                state.timeline.opened.discard(progress.step_of(state, related).id)
        if replaced.quantity.seed:
            seeds_changed(state)
        state.elicitations[new.id].truth_revealed = replaced.truth_revealed
        state.elicitations[new.id].follows_reveal = replaced.revealed or replaced.follows_reveal
        order = [new.id if q == event.replaces else q for q in state.order]
        depart(state, "redefined", [event.replaces], name=replaced.quantity.name)
    elif state.judging_began:
        depart(state, "quantity_added", [new.id], name=new.name)
    if not state.is_before_first_round:
        progress.return_to_first_round(state)
    reorder(state, order)


@fold.register
def _(event: ev.QuantitiesAdded, state: State, entry: Entry) -> None:
    for quantity in event.quantities:
        fold(ev.QuantityDefined(quantity=quantity), state, entry)
    order = list(state.order)
    for new, later in event.before.items():
        if later in order:
            order.remove(new)
            order.insert(order.index(later), new)
    reorder(state, order)


@fold.register
def _(event: ev.PresetCopied, state: State, entry: Entry) -> None:
    state.preset = event.preset


@fold.register
def _(event: ev.QuantityRemoved, state: State, entry: Entry) -> None:
    removed = state.elicitations[event.quantity]
    state.dossier.changed = entry.seq
    if state.judging_began:
        depart(state, "quantity_withdrawn", [event.quantity], name=removed.quantity.name)
    removed.superseded = True
    if removed.quantity.seed:
        seeds_changed(state)
    reorder(state, [q for q in state.order if q != event.quantity])
    if not (removed.answers or removed.revealed):
        del state.elicitations[event.quantity]


@fold.register
def _(event: ev.ExpertAdded, state: State, entry: Entry) -> None:
    state.experts[event.expert] = Expert(event.draw)
    place_newcomers(state)
    if state.first_round.id in state.timeline.opened:
        depart(state, "expert_added")


@fold.register
def _(event: ev.ExpertsAdded, state: State, entry: Entry) -> None:
    for expert, draw in event.draws.items():
        fold(ev.ExpertAdded(expert=expert, draw=draw), state, entry)


@fold.register
def _(event: ev.ExpertErased, state: State, entry: Entry) -> None:
    state.experts[event.expert].erased = True
    state.links.revoked.add(event.expert)
    state.detach(event.files)
    for name, comment in state.dossier.comments.items():
        if comment.expert == event.expert:
            state.dossier.comments[name] = comment.model_copy(update={"attachment": None})
    if state.has_judged(event.expert):
        depart(state, "expert_erased")


@fold.register
def _(event: ev.LinkChanged, state: State, entry: Entry) -> None:
    state.links.generations[event.seat] = state.seat(event.seat).generation + 1
    if event.active:
        state.links.revoked.discard(event.seat)
    else:
        state.links.revoked.add(event.seat)


@fold.register
def _(event: ev.Archived, state: State, entry: Entry) -> None:
    state.links.archived = event.archived
