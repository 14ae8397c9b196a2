"""The experts, their links and their attendance."""

import secrets
from collections.abc import Callable, Collection, Sequence
from functools import partial

from elicitation_core.errors import InputError
from elicitation_core.numbers import listed
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands.base import Context, command
from shelf_workshop.workshop.meeting.seats import KNOWLEDGE, STANDING, Person
from shelf_workshop.workshop.privacy.erasure import Erasure
from shelf_workshop.workshop.state import progress
from shelf_workshop.workshop.state.state import State
from shelf_workshop.workshop.texts import Faults, line, passage

MAX_EXPERTS = 100


def _names_taken(ctx: Context, owner: str | None = None) -> set[str]:
    panel = ctx.state.experts.keys() & ctx.state.people
    return {ctx.state.name(who).casefold() for who in panel if who != owner}


def _unique_name(ctx: Context, typed: str, owner: str | None = None) -> str:
    name = line(typed, "the expert's name")
    if name.casefold() in _names_taken(ctx, owner):
        raise InputError(f"“{name}” is already on the panel. Add something that tells them apart.")
    return name


def new_expert(ctx: Context, name: str) -> ev.ExpertAdded:
    """Return the event that adds an expert to the panel, and queue their name for saving."""
    if len(ctx.state.experts.keys() | ctx.people.keys()) >= MAX_EXPERTS:
        raise InputError(f"A panel can have at most {MAX_EXPERTS} experts.")
    expert = f"e{secrets.token_hex(5)}"
    ctx.people[expert] = Person(name=_unique_name(ctx, name))
    return ev.ExpertAdded(expert=expert, draw=secrets.randbits(48))


add_expert = command("facilitator")(new_expert)


@command("facilitator")
def add_experts(ctx: Context, names: Sequence[str]) -> ev.ExpertsAdded:
    """Add several experts to the panel by name, or none of them if any name is a repeat."""
    if not (names := [line(name, "each expert's name") for name in names]):
        raise InputError("Type or paste at least one name.")
    on_panel, seen = _names_taken(ctx), set[str]()
    faults: dict[str, str] = {}
    for name in names:
        if (key := name.casefold()) in on_panel:
            faults.setdefault(key, f"“{name}” is already on the panel")
        elif key in seen:
            faults.setdefault(key, f"“{name}” is in the list more than once")
        seen.add(key)
    if faults:
        raise InputError(
            f"Nobody was added: {listed(list(faults.values()))}. Take out each repeat, or add "
            "something that tells the two apart."
        )
    added = [new_expert(ctx, name) for name in names]
    return ev.ExpertsAdded(draws={each.expert: each.draw for each in added})


@command("expert", "facilitator", whole_workshop=True)
def declare(ctx: Context, person: Person, expert: str | None = None) -> ev.PersonChanged:
    """Save an expert's declaration of their name, expertise, interests and consent."""
    expert = ctx.expert(expert)
    written, faults = dict[str, str](), Faults()
    readers: dict[str, Callable[[str], str]] = {
        "name": lambda said: _unique_name(ctx, said, expert),
        "role": partial(line, name="the role"),
        "expertise": partial(passage, name="the experience", required=True),
        "interests": partial(passage, name="the interests, or write “None”", required=True),
        "strengths": partial(passage, name="the strengths"),
        "weaknesses": partial(passage, name="the weaknesses"),
    }
    for field, read in readers.items():
        with faults.noting():
            written[field] = read(getattr(person, field))
    for answered, question in (
        (person.knowledge in KNOWLEDGE, "knowledge of this subject"),
        (person.seen_data is not None, "the study's results"),
        (person.seen_extrapolations is not None, "predictions from models"),
        (person.consents is not None, "being named"),
    ):
        if not answered:
            faults.append(f"Please answer the question about {question}.")
    faults.refuse()
    old = ctx.state.people[expert]
    former = tuple(name for name in old.names if name != written["name"])
    new = ctx.people[expert] = person.model_copy(update={**written, "former": former})
    private = {"strengths", "weaknesses", "former"}
    in_record = new.model_dump(exclude=private) != old.model_dump(exclude=private)
    return ev.PersonChanged(seat=expert, in_record=in_record)


@command("facilitator")
def erase_expert(
    ctx: Context, expert: str, seen: str | None = None, files: Collection[str] | None = None
) -> ev.ExpertErased:
    """Permanently erase an expert's names, declaration and link, but keep their numbers."""
    preview, files = ctx.erase(Erasure.of_expert(ctx.state, ctx.expert(expert)), seen, files)
    # Ambiguous words must be decided now: afterwards the name is gone, and masking is permanent.
    for doubt in preview.doubts:
        if doubt.means_expert is None:
            raise InputError(
                f"The word “{doubt.word}” appears in the workshop's text, and may be this "
                "expert's name. Say whether it is before you erase them."
            )
    ctx.people[expert] = None
    return ev.ExpertErased(expert=expert, files=files)


@command("facilitator", "host")
def change_link(ctx: Context, seat: str, active: bool) -> ev.LinkChanged:
    """Revoke a seat's invitation link, and issue a new one if `active`."""
    if seat not in STANDING:
        ctx.expert(seat)
    if seat == ctx.seat:
        raise InputError(
            "You cannot replace your own link here. The host can reissue it on the host's page."
        )
    return ev.LinkChanged(seat=seat, active=active)


@command("facilitator", whole_workshop=True)
def mark_absent(ctx: Context, expert: str, reason: str = "") -> ev.AttendanceMarked:
    """Mark an expert as absent, so that the meeting does not wait for them.

    Their link still works, and what they send still counts.
    """
    if ctx.expert(expert) not in ctx.state.present:
        raise InputError("That expert is already marked as absent.")
    return ev.AttendanceMarked(expert=expert, absent=True, reason=passage(reason, "the reason"))


@command("expert", "facilitator", whole_workshop=True)
def mark_back(ctx: Context, expert: str) -> ev.AttendanceMarked:
    """Mark an absent expert as present again."""
    if ctx.expert(expert) in ctx.state.present:
        raise InputError("That expert is not marked as absent.")
    return ev.AttendanceMarked(expert=expert, absent=False, reason="")


def shows_return(state: State, seat: str, event: ev.Event) -> bool:
    """Return whether an absent expert has just taken part in what the meeting is doing now.

    First answers do not show that: the facilitator may have chosen not to wait for them.
    """
    if seat not in state.experts or seat in state.present or not state.is_sitting:
        return False
    if progress.outstanding(state, seat):
        return False
    match event:
        case ev.Responded():
            return event.quantity in state.step.quantities
        case ev.CurvesAnswered():
            return bool(state.step.comparisons)
        case ev.Answered() | ev.AnswerKept():
            return event.round > 1 and event.round == state.step.stage.round
        case _:
            return isinstance(event, ev.Posted)
