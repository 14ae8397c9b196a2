"""Naming a trial's comparator, and the less usual things that can be said about a trial."""

from collections.abc import Callable

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.presentation import comparators as wording
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.console import indirect_comparators, renaming
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.labels import is_plain
from shelf_workshop.workshop.commands import comparators
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.later_cuts import names_in
from shelf_workshop.workshop.questions.comparisons import Switching, TrialArm
from shelf_workshop.workshop.questions.datasets import DatasetFacts, by_trial

QUESTION = "Which arm is the comparator?"
SWITCHING = {"": "Not stated", "adjusted": "Adjusted", "unadjusted": "Not adjusted"}
MOST_RADIO_BUTTONS = 6


def _choices(desk: Desk, trial: str) -> dict[TrialArm, str]:
    """Return the arms that could be a trial's comparator, with their labels: its own go first."""
    trials = by_trial(desk.console.datasets)
    own_arms = names_in(trials[trial], "arm")
    choices = {TrialArm(trial=trial, arm=arm): arm for arm in own_arms if len(own_arms) > 1}
    if _is_external_control(desk, trial):
        return choices
    for other, datasets in trials.items():
        for arm in names_in(datasets, "arm") if other != trial else ():
            choices[TrialArm(trial=other, arm=arm)] = f"{arm} (from {datasets[0].name})"
    return choices


def _is_external_control(desk: Desk, trial: str) -> bool:
    named = desk.console.comparators.items()
    return any(other != trial and comparator.trial == trial for other, comparator in named)


def is_unanswered(desk: Desk, trial: str) -> bool:
    """Return whether a trial has several arms, and none has been named as its comparator."""
    arms = names_in(by_trial(desk.console.datasets)[trial], "arm")
    return len(arms) > 1 and trial not in desk.console.comparators


def ask(desk: Desk, trial: str) -> None:
    """Draw the question of which arm is a trial's comparator, which one click answers.

    Nothing is drawn if there is no arm to choose. Only the facilitator can answer.
    """
    if not (choices := _choices(desk, trial)):
        return
    if not desk.leads:
        text.say(f"{QUESTION} The facilitator can say so under “Set-up”.")
        return
    is_short = len(choices) <= MOST_RADIO_BUTTONS
    widget: Callable[..., object] = st.selectbox
    if is_short and all(map(is_plain, choices.values())):
        widget = st.radio
    # A widget's state outlives a rerun, so its options are plain values.
    arms = {f"{arm.trial}:{arm.arm}": arm for arm in choices}
    named = desk.console.comparators.get(trial)
    with st.container(key=f"comparator-{trial}"):
        desk.choice(
            widget,
            QUESTION,
            f"comparator-of-{trial}",
            {key: choices[arm] for key, arm in arms.items()},
            f"{named.trial}:{named.arm}" if named else None,
            lambda key: comparators.name_comparator(trial, arms[key]),
        )
        text.say("Life-years gained and hazard ratios are relative to this arm.", style="quiet")


def section(desk: Desk, trial: str) -> None:
    """Draw a trial's comparator or the question about it, and a fold for what is seldom needed."""
    trials = by_trial(desk.console.datasets)
    datasets, named = trials[trial], desk.console.comparators.get(trial)
    if named and named.trial != trial:
        source = trials[named.trial]
        text.say(f"The comparator is “{named.arm}”, an external control from “{source[0].name}”.")
        if warning := wording.mismatch(datasets, named, source):
            text.notice(warning, "warning")
    elif named:
        text.say(f"The comparator is “{named.arm}”.")
    else:
        ask(desk, trial)
    if stated := desk.console.switching.get(trial):
        text.say(wording.switching(stated))
    label = "Correct names, change or add comparators, or record treatment switching"
    with navigation.folded(label, f"comparators-{trial}") as is_open:
        if is_open:
            _details(desk, datasets)


def _details(desk: Desk, datasets: list[DatasetFacts]) -> None:
    trial = datasets[0].trial_id
    if trial in desk.console.comparators:
        ask(desk, trial)
        clear = comparators.name_comparator(trial, None)
        desk.button("Clear the choice of comparator", f"no-comparator-{trial}", clear)
    renaming.section(desk, datasets)
    indirect_comparators.section(desk, datasets)
    _switching(desk, trial)


def _switching(desk: Desk, trial: str) -> None:
    """Draw the question on treatment switching, which a click answers, and a box for details."""
    stated = desk.console.switching.get(trial)
    method = stated.method if stated else ""

    def state(status: str, details: str) -> Command:
        switching = Switching(status=status, method=details) if status else None
        return comparators.state_switching(trial, switching)

    desk.choice(
        st.radio,
        "Were these data adjusted for treatment switching?",
        f"switching-status-{trial}",
        SWITCHING,
        stated.status if stated else "",
        lambda status: state(status, method),
        horizontal=True,
    )
    if stated:
        form = Form(desk, f"switching-{trial}", method=method)
        form.passage("method", "Details for the dossier and the report (optional)", height=68)
        with st.container(horizontal=True, vertical_alignment="center"):
            form.submit("Save the details", lambda: state(stated.status, form["method"]))
            if form["method"] != method:
                text.say("These details have not been saved yet.", style="quiet")
