"""The console's one list of what needs attention, in which each item has its own actions."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.widgets import navigation, refusals, text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import meeting
from shelf_workshop.workshop.events import Place

_DISMISSED = "dismissed"


class Item(NamedTuple):
    """Something that needs attention: what it is, more about it, and what draws its controls."""

    key: str
    lead: str
    detail: str
    actions: Callable[[], None]


def draw(items: Sequence[Item]) -> None:
    """Draw the items as one list, or nothing if there are none."""
    if not items:
        return
    with st.container(key="attention"):
        text.heading("Needs your attention", 3)
        for item in items:
            with st.container(key=f"attention-{item.key}"):
                text.say(item.detail, item.lead)
                item.actions()


def is_dismissed(desk: Desk, subject: str) -> bool:
    """Return whether this seat has chosen to take no action on a subject."""
    return bool(Form(desk, _DISMISSED)[subject])


def dismiss(desk: Desk, subjects: Sequence[str]) -> None:
    """Remember that this seat will take no action on these subjects."""
    Form(desk, _DISMISSED).update(**dict.fromkeys(subjects, True))


def restore(desk: Desk, subject: str) -> None:
    """Forget that a subject was dismissed, so that it is listed when it next arises."""
    if is_dismissed(desk, subject):
        Form(desk, _DISMISSED).update(**{subject: None})


def dismiss_button(desk: Desk, label: str, subjects: Sequence[str]) -> None:
    """Draw a button that takes these subjects off the list."""
    st.button(label, key=f"dismiss-{subjects[0]}", on_click=dismiss, args=(desk, subjects))


def step_button(desk: Desk, label: str, key: str, step: str) -> None:
    """Draw a button that takes the meeting and this tab to a result's step, if it can go there."""
    line = next(line for line in desk.console.agenda if line.step.id == step)
    is_there = desk.view.step.id == step

    def go() -> None:
        if is_there or desk.send(key, lambda: meeting.move(Place(step=step))):
            navigation.go("section", "meeting")

    if desk.leads and line.reachable:
        st.button(label, key=key, on_click=go)
        refusals.show(key)
    elif desk.leads:
        when = "this step is finished" if desk.view.pause is None else "the meeting resumes"
        text.say(f"You can go to that result once {when}.", style="quiet")
