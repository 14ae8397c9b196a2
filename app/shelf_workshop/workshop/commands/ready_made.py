"""Commands that add ready-made relations, which come with their own questions."""

from collections.abc import Sequence

from elicitation_core.errors import InputError
from elicitation_core.survival.evidence import TimeUnit
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands.base import Context, command
from shelf_workshop.workshop.commands.relating import checked_relation, require_relation
from shelf_workshop.workshop.commands.setup import check_place, check_target
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.questions.ready_made.curve import ParametricCurve
from shelf_workshop.workshop.questions.ready_made.heterogeneity import Heterogeneity
from shelf_workshop.workshop.questions.ready_made.spread import Spread
from shelf_workshop.workshop.questions.relations import series_successors
from shelf_workshop.workshop.questions.scales import Scale
from shelf_workshop.workshop.texts import LINE, line


def _with_questions(
    ctx: Context, relation: ParametricCurve | Spread | Heterogeneity, about: str
) -> ev.RelationAdded:
    relation.check([])
    added: list[Quantity] = []
    for question in relation.wording(about):
        if (excess := max(len(question.name), len(relation.name)) - LINE) > 0:
            raise InputError(
                f"These words make a name too long, by {excess} characters. Shorten them, and put "
                "the detail in the quantity's definition afterwards."
            )
        new = Quantity(
            id=f"{ctx.new_id('q')}x{len(added)}",
            method=ctx.state.protocol.question,
            **question._asdict(),
        )
        check_place(new, [*ctx.state.quantities, *added])
        added.append(new)
    whole = relation.model_copy(update={"inputs": tuple(quantity.id for quantity in added)})
    return ev.RelationAdded(relation=checked_relation(ctx, whole, added), quantities=tuple(added))


def _with_horizon(curve: ParametricCurve, horizon: float | None) -> ParametricCurve:
    """Return the curve with its horizon set, by default to twice its later time."""
    end = 2 * max(curve.times, default=0) if horizon is None else horizon
    for time in (*curve.times, horizon or 0):
        check_target(curve.at(time))
    return curve.model_copy(update={"horizon": end})


@command("facilitator")
def add_curve(
    ctx: Context,
    patients: str,
    outcome: str,
    times: Sequence[float],
    unit: TimeUnit,
    family: str = "weibull",
    horizon: float | None = None,
) -> ev.RelationAdded:
    """Add a parametric survival curve to be elicited at two times, without trial data."""
    patients, outcome = line(patients, "who the patients are"), line(outcome, "what is counted")
    name = f"Proportion {outcome} over time ({patients})"
    curve = ParametricCurve(
        name=name, measure=outcome, family=family, times=times, time_unit=unit, horizon=0
    )
    return _with_questions(ctx, _with_horizon(curve, horizon), patients)


@command("facilitator")
def add_curve_through(
    ctx: Context, quantity: str, family: str = "weibull", horizon: float | None = None
) -> ev.RelationAdded:
    """Add a parametric curve that passes through a survival quantity and its next later time."""
    later = series_successors(related.relation for related in ctx.state.relations.values()).get(
        quantity
    )
    if later is None:
        raise InputError(
            "A parametric curve needs survival at two times. First add a later time, with "
            "“Survival at several times”."
        )
    first, inputs = ctx.survival(quantity), (quantity, later)
    asked = [ctx.elicitation(q).quantity for q in inputs]
    curve = ParametricCurve(
        name=f"Parametric curve: {asked[0].name}"[:LINE],
        inputs=inputs,
        measure=first.outcome,
        family=family,
        times=(first.target, ctx.survival(later).target),
        time_unit=first.time_unit,
        horizon=0,
        is_on_trial=True,
    )
    return ev.RelationAdded(relation=checked_relation(ctx, _with_horizon(curve, horizon), asked))


@command("facilitator")
def change_curve(
    ctx: Context, relation: str, family: str, horizon: float | None
) -> ev.RelationAdded:
    """Change a parametric curve's family or horizon.

    The experts' judgements still count, but the group must accept the curve again.
    """
    old = require_relation(ctx, relation).relation
    if not isinstance(old, ParametricCurve):
        raise InputError(
            "A distribution family, such as the Weibull, can be chosen only for a parametric "
            "survival curve."
        )
    new = _with_horizon(old.model_copy(update={"family": family}), horizon)
    new.check([])
    if new == old:
        raise InputError("Nothing has changed. Choose another family or time, or cancel.")
    return ev.RelationAdded(relation=new)


@command("facilitator")
def add_spread(
    ctx: Context,
    patients: str,
    measure: str,
    unit: str,
    median: float,
    value: float,
    log: bool = False,
) -> ev.RelationAdded:
    """Add a relation, with its question, that elicits a standard deviation between patients."""
    patients, measure = line(patients, "who the patients are"), line(measure, "what is measured")
    scale = Scale.of("positive" if log else "real", line(unit, "the unit", required=False), log=log)
    name = f"Standard deviation of {'log ' if log else ''}{measure} ({patients})"
    spread = Spread(name=name, measure=measure, scale=scale, median=median, value=value)
    return _with_questions(ctx, spread, patients)


@command("facilitator")
def add_heterogeneity(ctx: Context, comparison: str, outcome: str) -> ev.RelationAdded:
    """Add a relation, with its question, that elicits the heterogeneity between studies."""
    comparison, outcome = line(comparison, "what the studies compare"), line(outcome, "the outcome")
    name = f"Differences between studies in {outcome} ({comparison})"
    return _with_questions(ctx, Heterogeneity(name=name, measure=outcome), comparison)
