"""Following one group at a time on the console."""

from shelf_workshop.desk import Desk
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.meeting.subpanels import subpanel_names


def chosen_room(desk: Desk) -> Room:
    """Draw a choice of group while they are apart, and return the room as that group sees it."""
    view, groups = desk.view, desk.console.subpanels
    if not Room(view).is_apart:
        return Room(view)
    choices = {**subpanel_names(len(groups)), 0: "Whole panel"}
    number = int(navigation.tabs("group", {str(n): name for n, name in choices.items()}))
    text.say("The groups are apart: do not read one's answers out to another.", style="quiet")
    if not number:
        return Room(view)
    theirs = view.current.within(number, groups[number - 1])
    findings = view.findings | {theirs.quantity.id: theirs}
    return Room(view.model_copy(update={"findings": findings}))
