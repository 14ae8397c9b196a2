"""Recording the group's answer to one of the checklist's questions, for each arm."""

from functools import partial

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.widgets import navigation, refusals, text
from shelf_workshop.widgets.binding import among, bound
from shelf_workshop.workshop.commands import discussion
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.hazard import VERDICTS, Cell, SideBySide, Verdict
from shelf_workshop.workshop.meeting.protocols import Step

AS_THE_ARM = "arm"


def ask(desk: Desk, step: Step, said: SideBySide, verdict: Verdict) -> None:
    """Draw radio buttons that record the group's answer to one hazard question.

    Age is asked about once, since the arms have similar patients. An arm or a subgroup can still be
    given an answer of its own.
    """
    text.say("", said.question(verdict))
    if verdict != "age" or len(said.arms) == 1 or not step.stage.per_endpoint:
        _for_each_arm(desk, step, said, verdict)
        return
    given = {cell.said.verdicts.get(verdict) for cell in said.cells}
    _for_all_arms(desk, step, said, verdict, next(iter(given)) if len(given) == 1 else None)
    label, key = "Give a different answer for one arm", f"{step.id}-{verdict}-arms"
    with navigation.folded(label, key, in_use=len(given) > 1) as is_open:
        if is_open:
            _for_each_arm(desk, step, said, verdict)


def _for_all_arms(
    desk: Desk, step: Step, said: SideBySide, verdict: Verdict, current: str | None
) -> None:
    key = f"verdict-{step.id}-{verdict}"

    def record(answer: str | None) -> None:
        if answer is None or answer == current:
            return
        for cells in said.arms.values():
            judge = partial(discussion.judge_arm, cells[0].quantity, verdict, answer)
            desk.send(f"{key}-{cells[0].quantity}", judge)

    choices = among(VERDICTS[verdict].answers, current)
    st.radio(
        "For every arm", **choices, **bound(key, current, record), label_visibility="collapsed"
    )
    for cells in said.arms.values():
        refusals.show(f"{key}-{cells[0].quantity}")


def _for_each_arm(desk: Desk, step: Step, said: SideBySide, verdict: Verdict) -> None:
    for_team, shared = desk.console.for_team, step.stage.per_endpoint
    judge = discussion.judge_arm if shared else discussion.judge_hazard
    if not (arms := said.asked(verdict)):
        text.say("This is not asked about a comparator.", style="quiet")
        return
    for column, (arm, cells) in zip(st.columns(len(arms)), arms.items(), strict=True):
        quantity = cells[0].quantity
        given = for_team[quantity].arm_verdicts if shared else cells[0].said.verdicts
        with column:
            text.say(f"Arm: {arm}", style="quiet")
            desk.choice(
                st.radio,
                said.question(verdict, arm),
                f"verdict-{quantity}-{verdict}",
                VERDICTS[verdict].answers,
                given.get(verdict),
                partial(judge, quantity, verdict),
                label_visibility="collapsed",
            )
    differs = any(_subgroup_answer(desk, cell, verdict) != AS_THE_ARM for cell in said.cells)
    if shared and (differs or any(len(cells) > 1 for cells in arms.values())):
        label = "Give a different answer for a subgroup"
        with navigation.folded(label, f"{step.id}-{verdict}-subgroups", differs) as is_open:
            if is_open:
                for column, cells in zip(st.columns(len(arms)), arms.values(), strict=True):
                    with column:
                        for cell in cells:
                            _subgroup_selector(desk, cell, verdict)


def _subgroup_answer(desk: Desk, cell: Cell, verdict: Verdict) -> str:
    """Return a subgroup's answer if it differs from its arm's, or else `AS_THE_ARM`."""
    answer = cell.said.verdicts.get(verdict)
    usual = desk.console.for_team[cell.quantity].arm_verdicts.get(verdict)
    return AS_THE_ARM if answer in (None, usual) else str(answer)


def _subgroup_selector(desk: Desk, cell: Cell, verdict: Verdict) -> None:
    def judge(answer: str) -> Command:
        own = None if answer == AS_THE_ARM else answer
        return discussion.judge_hazard(cell.quantity, verdict, own)

    text.say(desk.view.findings[cell.quantity].quantity.name, style="quiet")
    desk.choice(
        st.selectbox,
        "This subgroup's answer",
        f"exception-{cell.quantity}-{verdict}",
        {AS_THE_ARM: "The same as its arm", **VERDICTS[verdict].answers},
        _subgroup_answer(desk, cell, verdict),
        judge,
        label_visibility="collapsed",
    )
