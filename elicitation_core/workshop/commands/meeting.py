"""Moving through the meeting."""

import secrets

from elicitation_core.errors import InputError
from elicitation_core.workshop import agenda
from elicitation_core.workshop import events as ev
from elicitation_core.workshop.commands.base import Context, command
from elicitation_core.workshop.lessons import LESSONS
from elicitation_core.workshop.seats import letter
from elicitation_core.workshop.texts import passage


@command("facilitator")
def move(ctx: Context, to: ev.Place) -> ev.Moved:
    state = ctx.state
    ctx.require_sitting()
    step = state.steps.get(to.step)
    if step is None or (to.part is not None and to.part not in agenda.parts(state, step)):
        raise InputError("There is no such step.")
    lesson = LESSONS.get(to.part or "")
    if to.setting is not None and not (lesson and 0 <= to.setting < len(lesson.settings)):
        raise InputError("There is no such setting.")
    forward = state.position(step.id) > state.position(state.place.step)
    if forward and (obstacle := agenda.obstacle(state, state.step)):
        raise InputError(obstacle)
    if not agenda.is_reachable(state, step):
        raise InputError(f"“{state.title(step)}” depends on a step that has not been done.")
    ends_training = forward and state.step.kind == "training"
    return ev.Moved(to=to, untrained=len(agenda.untrained(state)) if ends_training else 0)


@command("facilitator")
def open_own_time(ctx: Context) -> ev.OwnTimeOpened:
    """Let the experts see the evidence, train and answer the first round before the meeting."""
    if ctx.state.judging_began:
        raise InputError("The experts can already answer.")
    if obstacle := agenda.obstacle(ctx.state, next(iter(ctx.state.steps.values()))):
        raise InputError(obstacle)
    return ev.OwnTimeOpened()


@command("facilitator")
def skip(ctx: Context, reason: str) -> ev.Skipped:
    """Leave the current step undone, and with it the steps that need it."""
    state, step = ctx.state, ctx.state.step
    ctx.require_sitting()
    if not agenda.may_skip(state):
        raise InputError(f"“{state.title(step)}” cannot be skipped.")
    later = list(state.steps.values())[state.position(step.id) + 1 :]
    dependent = [
        s for s in later if (s.stage.needs, s.quantity) == (step.stage.name, step.quantity)
    ]
    following = next(s for s in later if s not in dependent and not agenda.is_settled(state, s))
    return ev.Skipped(
        steps=(step.id, *(s.id for s in dependent)),
        reason=passage(reason, "the reason for skipping", required=True),
        to=ev.Place(step=following.id),
    )


@command("facilitator", whole_workshop=True)
def pause(ctx: Context, message: str = "") -> ev.Paused:
    ctx.require_sitting()
    return ev.Paused(message=passage(message, "the message"))


@command("facilitator", whole_workshop=True)
def resume(ctx: Context) -> ev.Resumed:
    if ctx.state.pause is None:
        raise InputError("The meeting is not adjourned.")
    return ev.Resumed()


@command("facilitator")
def reveal(ctx: Context, quantity: str) -> ev.Revealed:
    if obstacle := agenda.reveal_obstacle(ctx.state, ctx.at("reveal", quantity)):
        raise InputError(obstacle)
    if ctx.state.letters_are_drawn:
        return ev.Revealed(quantity=quantity, letters={})
    # An absent expert gets a letter on answering: a gap in the letters would be known as theirs.
    panel = list(filter(ctx.state.has_judged, ctx.state.experts))
    secrets.SystemRandom().shuffle(panel)
    return ev.Revealed(quantity=quantity, letters={who: letter(i) for i, who in enumerate(panel)})
