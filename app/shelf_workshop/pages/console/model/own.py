"""Adding curves that were fitted elsewhere to the candidates."""

import streamlit as st

from elicitation_core import InputError
from elicitation_core.numbers import count
from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.model.decision import Arm, DecisionForm
from shelf_workshop.pages.console.model.subject import Group
from shelf_workshop.pages.console.setup.confirming import UNITS
from shelf_workshop.widgets import navigation, rows, text, uploads
from shelf_workshop.widgets.confirming import confirmed
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.reading.own_curves import own_curves
from shelf_workshop.workshop.commands import modelling
from shelf_workshop.workshop.commands.base import Command

OTHER_CAUSES = {
    True: "Yes: they already include general-population mortality after the trial",
    False: "No: add it after the trial, as for the app's own models",
}


def section(desk: Desk, decisions: DecisionForm) -> None:
    """List the survival curves uploaded from other software, and draw the form to add more."""
    group = decisions.group
    with st.container(key="own-curves"):
        for arm in {arm.subject.curve.quantity: arm for arm in decisions.arms}.values():
            _list(desk, arm)
    with navigation.folded("Add your own curves", f"own-{group.key}", compact=True) as is_open:
        if is_open:
            _upload(desk, group)


def _list(desk: Desk, arm: Arm) -> None:
    subject, survival = arm.subject, arm.subject.survival
    for name, own in desk.console.for_team[subject.curve.quantity].own_curves.items():
        if own.cut != subject.cut:
            continue
        with rows.row(name):
            draws = count(own.draws, "draw") if own.draws else "No draws"
            said = f"{draws}, to {survival.time(own.last)}."
            if name not in arm.analysis.own:
                said += " That is before the time horizon, so these curves are left out."
            text.say(said, f"{own.label} ({survival.arm}).")
            if subject.standing and name in subject.standing.draws:
                text.say("Carried forward", style="quiet")
                continue
            removal = modelling.remove_curves(name)
            loss = "You would have to upload them again."
            confirmed(desk, "Remove", name, removal, loss, "Yes, remove these curves")


def _upload(desk: Desk, group: Group) -> None:
    arms = {arm.curve.quantity: arm.survival.arm for arm in group.arms}
    only = next(iter(arms)) if len(arms) == 1 else None
    form = Form(desk, f"own-{group.key}", arm=only, unit=None, other_causes=None)
    text.say(
        "A piecewise, network or other model that you fitted elsewhere goes through the same three "
        "steps. Give its survival for one arm, from time zero to the horizon."
    )
    if (table := own_curves(desk, form.name)) is None:
        return
    with st.container(horizontal=True):
        if not only:
            form.select("arm", "Which arm are these curves for?", arms, width=280)
        form.line("label", "A name for these curves", width=320)
        form.select("unit", "The file's unit of time", UNITS, width=200)
    form.radio("other_causes", "Do they allow for deaths from other causes?", OTHER_CAUSES)

    def add() -> Command:
        if form["arm"] is None:
            raise InputError("Choose the arm that these curves are for.")
        if form["unit"] is None or form["other_causes"] is None:
            raise InputError(
                "Choose the file's unit of time, and say whether the curves allow for deaths "
                "from other causes."
            )
        return modelling.upload_curves(
            form["arm"],
            form["label"],
            table,
            time_unit=form["unit"],
            has_other_causes=form["other_causes"],
            cut=group.arms[0].cut,
        )

    form.submit("Add these curves", add, primary=True, then=lambda: uploads.release(form.name))
