"""The shared screen: no controls, and readable in a compressed 1280x720 video call."""

from shelf_workshop.desk import Desk
from shelf_workshop.steps import pages_for
from shelf_workshop.widgets import slide, text
from shelf_workshop.widgets.follow import follow
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.privacy.views import View


def _banner(view: View) -> str:
    asked = [q for q, findings in view.findings.items() if not findings.quantity.seed]
    if view.step.quantity not in asked or len(asked) == 1:
        return view.title
    return f"{view.title} · Question {asked.index(view.step.quantity) + 1} of {len(asked)}"


def page(desk: Desk) -> None:
    """Draw the shared screen for the meeting's current step, or the adjournment message."""
    view = desk.active.view
    pages = pages_for(view.step)
    title = pages.screen_title(view) if view.pause is None else view.pause_title
    slide.begin(title)
    follow(desk, view.step.id)
    text.banner(_banner(view), pages.screen_status(view))
    text.heading(title, 1)
    if view.pause is not None:
        text.say(view.pause or "Everything so far is saved.", style="large")
        return
    room = Room(view, shared=True, note_room=pages.note_room)
    room.notes()
    pages.screen(room)
