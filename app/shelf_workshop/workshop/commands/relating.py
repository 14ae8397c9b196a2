"""Relating quantities, and judging what they imply together."""

from collections.abc import Sequence

from elicitation_core.errors import InputError
from elicitation_core.joint.formulas import symbol
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands.base import Context, command
from shelf_workshop.workshop.commands.setup import check_place, check_target
from shelf_workshop.workshop.meeting.seats import TEAM
from shelf_workshop.workshop.queries import modelling
from shelf_workshop.workshop.queries.disclosure import group_beliefs
from shelf_workshop.workshop.questions import relations as rel
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.questions.ready_made.base import ReadyMade
from shelf_workshop.workshop.state import progress
from shelf_workshop.workshop.state.parts import RelationState
from shelf_workshop.workshop.texts import line

MAX_RELATIONS, MAX_LATER_TIMES = 30, 5


def _inputs(ctx: Context, relation: rel.Relation) -> list[Quantity]:
    return [ctx.elicitation(q).quantity for q in relation.inputs]


def require_relation(ctx: Context, relation: str) -> RelationState:
    """Return the state of the relation with this id, refusing one that has been withdrawn."""
    if relation not in ctx.state.relations:
        raise InputError("That relation has been withdrawn.")
    return ctx.state.relations[relation]


def checked_relation(
    ctx: Context, relation: rel.Relation, inputs: Sequence[Quantity]
) -> rel.Relation:
    """Check a new relation against the workshop, and return it with an id and a tidied name."""
    others = [related.relation for related in ctx.state.relations.values()]
    name = line(relation.name, "the name")
    if len(others) >= MAX_RELATIONS:
        raise InputError(f"A workshop can have at most {MAX_RELATIONS} relations.")
    if name in [named.name for named in others] + [q.name for q in ctx.state.quantities]:
        raise InputError(f"Something else is already called “{name}”.")
    if len(set(relation.inputs)) < len(relation.inputs):
        raise InputError("Choose each quantity only once.")
    for quantity in inputs:
        if quantity.seed:
            raise InputError(
                f"“{quantity.name}” is a seed question, so it cannot be related to other "
                "quantities."
            )
        for other in others:
            if quantity.id in other.inputs and _clash(relation, other, quantity.id):
                raise InputError(
                    f"“{other.name}” already describes how “{quantity.name}” depends on other "
                    "quantities. Remove that relation first."
                )
    relation.check(inputs)
    return relation.model_copy(update={"id": ctx.new_id("r"), "name": name})


def _clash(first: rel.Relation, second: rel.Relation, quantity: str) -> bool:
    """Return whether two relations would both say how a quantity varies with others.

    The first of several times can still be correlated with another arm's.
    """
    kinds = {first.kind, second.kind}
    if kinds == {"series", "correlated"}:
        return quantity != (first if first.kind == "series" else second).inputs[0]
    return isinstance(first, rel.JOINING) and isinstance(second, rel.JOINING)


def _tidied(relation: rel.Relation) -> rel.Relation:
    """Return the relation with its text tidied, and only the symbols that its formulas use."""
    if isinstance(relation, rel.Cases):
        return relation.model_copy(
            update={"cases": tuple(line(c, "each case") for c in relation.cases)}
        )
    if not isinstance(relation, rel.Derived | rel.Hundred):
        return relation
    named = dict(zip(map(symbol, relation.symbols), relation.inputs, strict=True))
    if len(named) < len(relation.inputs):
        raise InputError("Give each quantity a different symbol.")
    relation = relation.model_copy(update={"symbols": tuple(named)})
    if isinstance(relation, rel.Derived):
        scale = relation.scale.model_copy(
            update={"unit": line(relation.scale.unit, "the unit", required=False)}
        )
        used = relation.parsed.used
        words = {"formula": line(relation.formula, "the formula"), "scale": scale}
    else:
        used = {name for formula in relation.parsed.values() for name in formula.used}
        pairs = (
            (line(k, "each category's name"), line(f, "each formula"))
            for k, f in relation.categories
        )
        words = {"categories": tuple(pairs)}
    kept = {name: quantity for name, quantity in named.items() if name in used}
    return relation.model_copy(
        update={**words, "symbols": tuple(kept), "inputs": tuple(kept.values())}
    )


@command("facilitator")
def relate(ctx: Context, relation: rel.Relation) -> ev.RelationAdded:
    """Add a relation among existing quantities."""
    if isinstance(relation, rel.Series):
        raise InputError("To ask about later times, add them to a survival quantity.")
    if isinstance(relation, ReadyMade):
        raise InputError(
            "This is a ready-made question, and cannot be added as an ordinary relation."
        )
    relation = _tidied(relation)
    return ev.RelationAdded(relation=checked_relation(ctx, relation, _inputs(ctx, relation)))


@command("facilitator")
def add_later_times(ctx: Context, quantity: str, times: Sequence[float]) -> ev.RelationAdded:
    """Add a question about survival to each later time, among those who reach the time before."""
    first, survival = ctx.elicitation(quantity).quantity, ctx.survival(quantity)
    if survival.given is not None:
        raise InputError("Choose a quantity about all the patients in an arm.")
    if not 0 < len(times) <= MAX_LATER_TIMES:
        raise InputError(f"Give 1 to {MAX_LATER_TIMES} later times.")
    added: list[Quantity] = []
    for before, time in zip([survival.target, *times], times, strict=False):
        if time <= before:
            raise InputError(
                "Give the times in increasing order, all later than "
                f"{survival.time(survival.target)}."
            )
        later = survival.model_copy(update={"target": time, "given": before, "follows": True})
        check_target(later)
        new = first.model_copy(
            update={
                "id": f"{ctx.new_id('q')}x{len(added)}",
                "name": later.usual_name,
                "definition": later.usual_definition,
                "survival": later,
                "method": ctx.state.protocol.question
                if first.method.way.tied_to_quantity
                else first.method,
            }
        )
        check_place(new, [*ctx.state.quantities, *added])
        added.append(new)
    modelling.check_reach(ctx.state, added)
    name = survival.series_name
    if any(related.relation.name == name for related in ctx.state.relations.values()):
        name = f"{first.name}, and later"
    series = rel.Series(name=name, inputs=(quantity, *(q.id for q in added)))
    return ev.RelationAdded(
        relation=checked_relation(ctx, series, [first]), quantities=tuple(added)
    )


@command("facilitator")
def remove_relation(ctx: Context, relation: str) -> ev.RelationRemoved:
    """Remove a relation, and any quantities that it added."""
    found = require_relation(ctx, relation).relation
    for related in ctx.state.relations.values():
        if set(found.added) & set(related.relation.inputs) and related.relation != found:
            what = "a later time" if found.kind == "series" else "one of its quantities"
            raise InputError(f"“{related.relation.name}” uses {what}. Remove that first.")
    if ctx.state.started and set(ctx.state.order) <= set(found.added):
        raise InputError(
            "A workshop that has started needs a quantity. Add another before you remove this one."
        )
    return ev.RelationRemoved(relation=relation)


@command("expert", "facilitator")
def reflect(
    ctx: Context, relation: str, values: Sequence[float] = (), expert: str | None = None
) -> ev.Reflected:
    """Record that an expert has seen what their answers imply, with any further answers."""
    state, expert, related = ctx.state, ctx.expert(expert), require_relation(ctx, relation)
    if progress.step_of(state, related).id in state.timeline.opened:
        raise InputError(
            "The group is already discussing this question, so it is too late to give a private "
            "answer."
        )
    if not all(state.elicitations[q].history(expert).statement for q in related.relation.inputs):
        raise InputError("Please answer the earlier questions that this one depends on first.")
    related.relation.check_answers(values, _inputs(ctx, related.relation))
    return ev.Reflected(relation=relation, expert=expert, values=tuple(values))


def _before_the_group(ctx: Context, relation: str) -> RelationState:
    ctx.require_sitting()
    if ctx.state.step.relation != relation:
        raise InputError(f"The meeting has moved to “{ctx.state.title(ctx.state.step)}”.")
    return require_relation(ctx, relation)


@command(*TEAM)
def judge_relation(ctx: Context, relation: str, values: Sequence[float]) -> ev.RelationJudged:
    """Record the group's answers to a relation's own questions, such as its concordances."""
    found = _before_the_group(ctx, relation).relation
    found.check_answers(values, _inputs(ctx, found))
    return ev.RelationJudged(relation=relation, values=tuple(values))


@command("facilitator")
def choose_view(ctx: Context, quantity: str, view: int) -> ev.ViewChosen:
    """Choose which of a result's two rival views, 0 or 1, relations and trial sizes use."""
    elicitation = ctx.elicitation(quantity)
    if not elicitation.closure or elicitation.attempts[-1].proposal:
        raise InputError(f"“{elicitation.quantity.name}” has no result with two separate views.")
    if view not in (0, 1):
        raise InputError("Choose one of the two views.")
    return ev.ViewChosen(quantity=quantity, view=view)


@command("facilitator")
def accept_relation(ctx: Context, relation: str) -> ev.RelationAccepted:
    """Record that the group accepts what a relation implies, and store what it was shown."""
    related = _before_the_group(ctx, relation)
    if related.values is None and related.relation.questions(_inputs(ctx, related.relation)):
        raise InputError("Record the group's answers first.")
    beliefs = group_beliefs(ctx.state)
    if obstacle := beliefs.obstacle(related.relation):
        raise InputError(obstacle)
    return ev.RelationAccepted(relation=relation, implied=beliefs.implied(related.relation))
