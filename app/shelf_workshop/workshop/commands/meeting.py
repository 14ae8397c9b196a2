"""Moving through the meeting."""

import secrets
from dataclasses import replace

from elicitation_core.errors import InputError
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands.base import Context, command
from shelf_workshop.workshop.meeting.lessons import LESSONS
from shelf_workshop.workshop.meeting.protocols import delphi_round
from shelf_workshop.workshop.meeting.seats import letter
from shelf_workshop.workshop.queries import agenda, coherence
from shelf_workshop.workshop.state.state import State
from shelf_workshop.workshop.texts import passage


@command("facilitator")
def move(ctx: Context, to: ev.Place) -> ev.Moved:
    """Move the meeting to another step or screen, refusing if a required step is unfinished."""
    state = ctx.state
    ctx.require_sitting()
    step = state.steps.get(to.step)
    if step is None or (to.part is not None and to.part not in agenda.parts(state, step)):
        raise InputError("That step is no longer part of the workshop. Choose another.")
    lesson = LESSONS.get(to.part or "")
    if to.setting is not None and not (lesson and 0 <= to.setting < len(lesson.settings)):
        raise InputError("There is no such setting.")
    forward = state.position(step.id) > state.position(state.place.step)
    if forward and (obstacle := agenda.obstacle(state, state.step)):
        raise InputError(obstacle)
    if not agenda.is_reachable(state, step):
        raise InputError(f"“{state.title(step)}” depends on a step that has not been done.")
    behind = agenda.untrained(state) if state.step.rules.task == "lessons" else []
    behind += agenda.undecided(state, state.step) if state.step.stage.private else []
    back = state.position(step.id) < state.position(state.place.step)
    conflict = coherence.conflict_resolvable_at(state, step.id) if back else None
    return ev.Moved(to=to, behind=len(behind) if forward else 0, conflict=conflict)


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
    """Skip the current step and the steps that depend on it, recording the reason."""
    state, step = ctx.state, ctx.state.step
    ctx.require_sitting()
    if not agenda.may_skip(state):
        raise InputError(f"“{state.title(step)}” cannot be skipped.")
    later = list(state.steps.values())[state.position(step.id) + 1 :]
    dependent = [
        s for s in later if (s.stage.needs, s.quantity) == (step.stage.name, step.quantity)
    ]
    skipped = (step.id, *(s.id for s in dependent))
    # Without a result there may be nothing left to review.
    timeline = replace(state.timeline, skipped={*state.timeline.skipped, *skipped})
    after = replace(state, timeline=timeline)
    following = next(s for s in later if not agenda.is_settled(after, s))
    return ev.Skipped(
        steps=skipped,
        reason=passage(reason, "the reason for skipping", required=True),
        to=ev.Place(step=following.id),
    )


@command("facilitator", whole_workshop=True)
def pause(ctx: Context, message: str = "") -> ev.Paused:
    """Adjourn the meeting, with an optional message for the experts."""
    ctx.require_sitting()
    return ev.Paused(message=passage(message, "the message"))


@command("facilitator", whole_workshop=True)
def take_break(ctx: Context) -> ev.Paused:
    """Pause the meeting for a break, which is not a departure from the protocol."""
    ctx.require_sitting()
    return ev.Paused(message="", is_break=True)


@command("facilitator", whole_workshop=True)
def resume(ctx: Context) -> ev.Resumed:
    """Resume the meeting after a break or an adjournment."""
    if ctx.state.timeline.pause is None:
        raise InputError("The meeting is not adjourned.")
    return ev.Resumed()


def draw_letters(state: State) -> dict[str, str]:
    """Return a random anonymous letter for each expert who has answered, by id.

    The result is empty if the meeting's letters have already been drawn.
    """
    if state.letters_are_drawn:
        return {}
    # An absent expert gets a letter on answering: a gap in the letters would be known as theirs.
    panel = list(filter(state.has_judged, state.experts))
    secrets.SystemRandom().shuffle(panel)
    return {who: letter(i) for i, who in enumerate(panel)}


@command("facilitator")
def reveal(ctx: Context, step: str) -> ev.Revealed:
    """Reveal to the group the experts' judgements of the current step's quantities."""
    state = ctx.state
    ctx.require_sitting()
    if state.step.id != step or state.step.rules.awaits != "reveal":
        raise InputError(f"The meeting has moved to “{state.title(state.step)}”.")
    if obstacle := agenda.reveal_obstacle(state):
        raise InputError(obstacle)
    return ev.Revealed(quantities=agenda.unrevealed(state, state.step), letters=draw_letters(state))


@command("facilitator")
def add_round(ctx: Context) -> ev.RoundAdded:
    """Add another Delphi round of judging, and move the meeting to it."""
    ctx.require_sitting()
    if not agenda.may_add_round(ctx.state):
        raise InputError("A round can be added only after the feedback on the last one.")
    return ev.RoundAdded(stages=delphi_round(ctx.state.protocol.last_round + 1))


@command("facilitator")
def log_interview(ctx: Context, expert: str) -> ev.Interviewed:
    """Record that an expert's answers in this round were given in a one-to-one interview."""
    if (number := agenda.interview_round(ctx.state)) is None:
        raise InputError("No round of interviews is open.")
    return ev.Interviewed(expert=ctx.expert(expert), round=number)
