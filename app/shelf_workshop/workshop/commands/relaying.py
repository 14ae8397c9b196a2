"""Runs experts' own commands for replies that came on a form or through the facilitator's grid."""

from collections.abc import Mapping
from dataclasses import replace

from elicitation_core.errors import InputError
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands.base import Command, Context, command
from shelf_workshop.workshop.meeting.histories import Channel


@command("expert", "facilitator")
def relay(ctx: Context, channel: Channel, commands: Mapping[str, Command]) -> ev.Relayed:
    """Run a command on behalf of each of these experts, saving all of them or none."""
    if not commands:
        raise InputError("There is nothing to save yet.")
    said = {}
    for expert, own in commands.items():
        theirs = replace(ctx, seat=ctx.expert(expert), role="expert", relayed_by=channel)
        try:
            event = own.decide(theirs) if "expert" in own.roles else None
        except InputError as error:
            if channel != "grid":
                raise
            raise InputError(f"{ctx.state.name(expert)}: {error}") from None
        if not isinstance(event, ev.Relayable):
            raise InputError("That cannot be done on an expert's behalf.")
        said[expert] = event
    return ev.Relayed(said=said)
