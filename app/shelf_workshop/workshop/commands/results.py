"""Seeds, the rule for aggregating, and the results that it gives."""

from collections.abc import Mapping, Sequence

from elicitation_core.errors import InputError
from elicitation_core.scoring.engine import check_settings
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands.base import Context, command
from shelf_workshop.workshop.commands.meeting import draw_letters
from shelf_workshop.workshop.meeting.findings import Realisation
from shelf_workshop.workshop.meeting.rules import Rule
from shelf_workshop.workshop.queries import agenda, coherence, results_by_rule
from shelf_workshop.workshop.texts import passage


@command("facilitator")
def choose_rule(ctx: Context, rule: Rule) -> ev.RuleChosen:
    """Record the rule by which the experts' judgements will be aggregated."""
    if ctx.state.protocol.aggregation == "rio":
        raise InputError(
            "In this protocol the group agrees each distribution, so there is no aggregation rule."
        )
    if any(target.closure for target in ctx.state.targets):
        raise InputError(
            "The results were computed with the recorded rule. Withdraw them before you change it."
        )
    check_settings(rule.overshoot, rule.power, rule.cut_off)
    weights = rule.weights
    if weights.keys() - ctx.state.experts.keys():
        raise InputError("That expert is not on the panel.")
    if rule.aggregation == "own" and not (
        weights and min(weights.values()) >= 0 and sum(weights.values()) > 0
    ):
        raise InputError("Weights cannot be negative, and at least one must be above zero.")
    kept = weights if rule.aggregation == "own" else {}
    return ev.RuleChosen(rule=rule.model_copy(update={"weights": kept}))


@command("facilitator")
def answer_seed(
    ctx: Context, quantity: str, value: float | None, source: str = ""
) -> ev.SeedAnswered:
    """Record a seed question's true value and its source or, with no value, remove it."""
    seed = ctx.elicitation(quantity).quantity
    if not seed.seed:
        raise InputError(f"“{seed.name}” is not a seed question.")
    if value is None:
        return ev.SeedAnswered(quantity=quantity, realisation=None)
    found = Realisation(value=seed.scale.checked(value), text=passage(source, "the source"))
    return ev.SeedAnswered(quantity=quantity, realisation=found)


@command("facilitator")
def correct_seed_judgement(
    ctx: Context, expert: str, quantity: str, typed: Mapping[str, str], reason: str
) -> ev.SeedJudgementCorrected:
    """Correct an expert's answer to a seed whose true value has been revealed.

    The expert cannot be asked again by then. The record gives both versions and the reason, and
    any results that were weighted by the seeds are set aside.
    """
    seed, expert = ctx.elicitation(quantity), ctx.expert(expert)
    asked = seed.quantity
    if not seed.truth_revealed:
        raise InputError(
            f"The true value of “{asked.name}” has not been revealed, so the expert can still "
            "correct their own answer. Send it back to them under “Answers by name”."
        )
    if (saved := seed.history(expert).current) is None:
        raise InputError(
            f"This expert has no counted answer for “{asked.name}”, so there is nothing to correct."
        )
    statement = asked.method.read(typed, asked.scale).require()
    if statement == saved.statement:
        raise InputError(
            "These values are the same as the saved ones. Change those that are wrong."
        )
    return ev.SeedJudgementCorrected(
        expert=expert,
        quantity=quantity,
        statement=statement,
        distribution=statement.fitted(asked.scale).distribution,
        reason=passage(reason, "the reason for the correction", required=True),
    )


@command("facilitator")
def aggregate(ctx: Context) -> ev.Aggregated:
    """Compute by the rule a result for each target that lacks one, and reveal its judgements.

    Two results that would have more patients progression-free than alive are both held back.
    """
    state = ctx.state
    ctx.require_sitting()
    if obstacle := agenda.aggregate_obstacle(state):
        raise InputError(obstacle)
    assert state.rule
    results = results_by_rule.results(state, state.rule, results_by_rule.awaited(state))
    clashes = coherence.computed(state, results)
    held_back = {quantity for clash in clashes for quantity in (clash.part, clash.whole)}
    results = {quantity: found for quantity, found in results.items() if quantity not in held_back}
    if not results:
        part, whole = (
            ctx.elicitation(q).quantity.name for q in (clashes[0].part, clashes[0].whole)
        )
        raise InputError(f"{clashes[0].said} Let the experts revisit “{part}” or “{whole}”.")
    return ev.Aggregated(results=results, letters=draw_letters(state))


@command("facilitator")
def set_results_aside(ctx: Context) -> ev.ResultsSetAside:
    """Discard the computed results, so that the rule can change or late answers count."""
    if not any(e.closure and e.attempts[-1].computed_by for e in ctx.state.targets):
        raise InputError("No result has been computed.")
    return ev.ResultsSetAside()


@command("facilitator")
def reveal_seeds(ctx: Context) -> ev.SeedsRevealed:
    """Show everyone the seeds' true values and the experts' judgements of them."""
    ctx.require_sitting()
    if obstacle := agenda.seeds_obstacle(ctx.state):
        raise InputError(obstacle)
    return ev.SeedsRevealed(letters=draw_letters(ctx.state))


@command("facilitator")
def share_scores(ctx: Context, experts: Sequence[str]) -> ev.ScoresShared:
    """Let each of these experts, and only them, see their own scores."""
    if not any(seed.truth_revealed for seed in ctx.state.seeds):
        raise InputError(
            "Reveal the true values of the seed questions first, because the scores would give "
            "clues to them."
        )
    return ev.ScoresShared(experts=tuple(map(ctx.expert, experts)))
