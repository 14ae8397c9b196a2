"""Writing down what the group says."""

from elicitation_core.errors import InputError
from shelf_workshop.workshop import events as ev
from shelf_workshop.workshop.commands.base import Context, command
from shelf_workshop.workshop.meeting.findings import Post
from shelf_workshop.workshop.meeting.hazard import (
    FACTOR_TOPICS,
    VERDICTS,
    FactorSource,
    HazardPoint,
    Topic,
    Verdict,
    Waning,
    waning_targets,
)
from shelf_workshop.workshop.meeting.seats import TEAM
from shelf_workshop.workshop.questions.quantities import Survival
from shelf_workshop.workshop.state import progress, roster
from shelf_workshop.workshop.texts import passage

MAX_POSTS = 500


def _checked(verdict: Verdict, answer: str) -> str:
    if answer not in VERDICTS[verdict].answers:
        raise InputError("Choose one of the answers.")
    return answer


@command(*TEAM)
def judge_arm(ctx: Context, quantity: str, verdict: Verdict, answer: str) -> ev.ArmJudged:
    """Record the group's verdict on the hazard of a quantity's arm, for all its subgroups."""
    survival, answer = ctx.survival(quantity), _checked(verdict, answer)
    return ev.ArmJudged(dataset=survival.dataset, arm=survival.arm, verdict=verdict, answer=answer)


@command(*TEAM)
def judge_hazard(
    ctx: Context, quantity: str, verdict: Verdict, answer: str | None
) -> ev.HazardJudged:
    """Record a hazard verdict for one quantity alone or, with None, use its arm's again."""
    ctx.survival(quantity)
    said = "" if answer is None else _checked(verdict, answer)
    return ev.HazardJudged(quantity=quantity, verdict=verdict, answer=said)


@command(*TEAM)
def time_waning(
    ctx: Context, quantity: str, times: tuple[float, float] | None, comparator: str = ""
) -> ev.WaningTimed:
    """Record when an arm's treatment effect starts and finishes waning, or withdraw that.

    It wanes to the hazard of the arm `comparator`, which by default is the trial's comparator.
    """
    survival, waning = ctx.survival(quantity), None
    if times:
        targets = waning_targets(survival, ctx.state.datasets[survival.dataset])
        if not comparator and survival.comparator:
            _, comparator = survival.comparator
        if comparator not in targets:
            raise InputError(
                "Choose the arm whose hazard applies once the treatment effect has waned."
            )
        if not 0 <= times[0] <= times[1] <= 1000 * survival.target:
            raise InputError(
                "Waning must start before it ends. Measure both times from the start of the trial."
            )
        start, stop = times
        waning = Waning(
            start=start,
            stop=stop,
            time_unit=survival.time_unit,
            comparator=comparator,
            trial=targets[comparator],
        )
    return ev.WaningTimed(dataset=survival.dataset, arm=survival.arm, waning=waning)


@command(*TEAM)
def write_point(
    ctx: Context,
    quantity: str,
    topic: Topic,
    text: str,
    source: FactorSource | None = None,
    all_arms: bool = False,
    *,
    point: str | None = None,
) -> ev.PointWritten:
    """Add or edit a point from the discussion of the hazard. Empty text withdraws it."""
    arm: Survival | ev.PointWritten = ctx.survival(quantity)
    if point is not None and all_arms and point in ctx.state.hazard.points:
        arm = ctx.state.hazard.points[point]
    text = passage(text, "what was said", required=point is None)
    if text and topic in FACTOR_TOPICS and source is None:
        raise InputError("Say whether this is about the patient, the disease or the treatment.")
    written = HazardPoint(
        id=point or ctx.new_id("p"), topic=topic, text=text, source=source, all_arms=all_arms
    )
    return ev.PointWritten(dataset=arm.dataset, arm=arm.arm, point=written)


@command(*TEAM)
def write_note(
    ctx: Context, step: str, text: str, on_screen: bool = False, note: str | None = None
) -> ev.NoteWritten:
    """Add or edit the team's note on a step of the meeting. Empty text withdraws it."""
    if step not in ctx.state.steps and note not in ctx.state.notes:
        raise InputError("That step is no longer part of the workshop. Choose another.")
    text = passage(text, "the note", required=note is None)
    written = ev.Note(id=note or ctx.new_id("n"), step=step, text=text, on_screen=on_screen)
    return ev.NoteWritten(note=written)


@command("expert", *TEAM)
def post(ctx: Context, quantity: str, text: str, subpanel: int | None = 0) -> ev.Posted:
    """Add a comment to a quantity's written discussion. The team may address one group or all."""
    state, expert = ctx.state, ctx.seat if ctx.role == "expert" else None
    if not (state.step.stage.written and ctx.elicitation(quantity).revealed):
        raise InputError("The written discussion is not open. What you typed is kept.")
    if expert and quantity in progress.withheld_from(state, expert):
        raise InputError("Please give your own judgements before you join the discussion.")
    if len(ctx.elicitation(quantity).posts) >= MAX_POSTS:
        raise InputError(f"A question can have at most {MAX_POSTS} comments.")
    if subpanel is None or not 0 <= subpanel <= (0 if expert else len(roster.subpanels(state))):
        raise InputError("Choose who is to read this comment.")
    text = passage(text, "your comment", required=True)
    written = Post(expert=expert, text=text, subpanel=subpanel)
    return ev.Posted(quantity=quantity, post=written)
