"""Viewing one subpanel at a time on the console."""

from shelf_workshop.desk import Desk
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.meeting.subpanels import subpanel_names


def chosen_room(desk: Desk) -> Room:
    """Draw tabs for choosing a subpanel, and return the `Room` that shows its answers.

    If the subpanels are not working apart, draw nothing and return the whole panel's.
    """
    view = desk.view
    if not Room(view).is_apart:
        return Room(view)
    choices = {**subpanel_names(len(desk.console.subpanels)), 0: "Whole panel"}
    number = int(navigation.tabs("group", {str(n): name for n, name in choices.items()}))
    text.say(
        "The groups are working separately, so do not read one group's answers to another.",
        style="quiet",
    )
    return room_of(desk, number, view.current.quantity.id)


def room_of(desk: Desk, subpanel: int, quantity: str) -> Room:
    """Return the `Room` that shows one subpanel's view of a quantity, or with 0 the panel's."""
    view = desk.view
    if subpanel and quantity in view.apart:
        theirs = view.findings[quantity].within(subpanel, desk.console.subpanels[subpanel - 1])
        view = view.model_copy(update={"findings": view.findings | {quantity: theirs}})
    return Room(view, quantity=None if quantity == view.current.quantity.id else quantity)
