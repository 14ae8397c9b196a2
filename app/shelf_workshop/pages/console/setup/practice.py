"""Setting up the practice exercise."""

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.setup import quantity_form
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.confirming import confirmed
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import data


def section(desk: Desk) -> None:
    """Draw the controls for choosing the experts' practice exercise, or for removing it."""
    if exercise := desk.console.exercise:
        survival = exercise.quantity.survival
        assert survival and survival.cut
        text.notice(
            f"{exercise.quantity.measure}, using “{exercise.dataset.label}” with the data cut at "
            f"{survival.time(survival.cut)}. The exercise comes after the training.",
            "good",
            "The experts will practise on:",
        )
        confirmed(
            desk,
            "Remove the practice exercise",
            "no-practice",
            data.remove_practice(),
            "The exercise, and all that you set up for it, will be taken out of the meeting.",
            "Yes, remove the exercise",
        )
        return
    text.say(
        "The experts rehearse the whole protocol on the early follow-up of a real trial, and are "
        "then shown what actually happened. The exercise does not affect the workshop's results."
    )
    desk.button("Practise on a breast cancer trial (GBSG2)", "gbsg2", data.practise_on_gbsg2())
    if desk.console.datasets:
        with navigation.folded(
            "Practise on data that you have uploaded", "own-practice"
        ) as is_open:
            if is_open:
                form = Form(desk, "own-practice", outcome="alive")
                with st.container(key="practice-curve"):
                    survival_of = quantity_form.survival_fields(desk, form)
                form.passage("population", "Describe these patients for the experts")
                form.submit(
                    "Practise on this arm",
                    lambda: data.practise_on(survival_of(), form["population"]),
                )
