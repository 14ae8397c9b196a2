"""Recording training that the experts had outside the app."""

from collections.abc import Collection
from datetime import date

from elicitation_core.errors import InputError
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands.base import Context, command
from shelf_workshop.workshop.meeting.training import SUBJECTS, Subject, Training
from shelf_workshop.workshop.texts import passage


@command("facilitator", whole_workshop=True)
def record_training(
    ctx: Context, day: date, subjects: Collection[Subject], experts: Collection[str], text: str = ""
) -> ev.TrainedElsewhere:
    """Record a training session held outside the app, with its subjects and attendees."""
    judged = ctx.state.timeline.clock.last_first_answer
    if day > date.today():
        raise InputError("That date is in the future. Record the training once it has been held.")
    if ctx.state.discussion_began and judged and day > judged.date():
        raise InputError(
            "That date is after the experts gave their judgements. Only earlier training can be "
            "recorded."
        )
    if not subjects:
        raise InputError("Tick what the training covered.")
    if not experts:
        raise InputError("Tick who attended.")
    training = Training(
        id=ctx.new_id("t"),
        day=day,
        subjects=tuple(subject for subject in SUBJECTS if subject in subjects),
        experts=tuple(dict.fromkeys(map(ctx.expert, experts))),
        text=passage(text, "the account of the training"),
    )
    return ev.TrainedElsewhere(training=training)


@command("facilitator", whole_workshop=True)
def withdraw_training(ctx: Context, training: str) -> ev.TrainedElsewhere:
    """Remove the record of a training session that was held outside the app."""
    if (found := ctx.state.trainings.get(training)) is None:
        raise InputError("That training has already been removed.")
    return ev.TrainedElsewhere(training=found.model_copy(update={"experts": (), "text": ""}))
