"""The shared screen: no controls, and readable in a compressed 1280x720 video call."""

from shelf_workshop.desk import Desk
from shelf_workshop.steps import pages_for
from shelf_workshop.widgets import text
from shelf_workshop.widgets.follow import follow
from shelf_workshop.widgets.room import Room

STYLE = """
html { font-size: 21px !important; }
[data-testid="stMainBlockContainer"] { padding: 0.6rem 1.5rem 0 !important; }
[data-testid="stVerticalBlock"] { gap: 0.45rem; }
h1.sw { font-size: 1.45rem; }
p.sw, ul.sw li { line-height: 1.35; }
table.sw { font-size: 1.15rem; }
"""


def page(desk: Desk) -> None:
    view = desk.active.view
    text.begin_page("Shared screen", wide=True, style=STYLE)
    follow(desk, view.step.id)
    pages = pages_for(view.step)
    text.banner(view.title, pages.screen_status(view))
    if view.pause is not None:
        text.heading(view.pause_title, 1)
        text.say(view.pause or "Everything so far is saved.", style="large")
        return
    text.heading(pages.screen_title(view), 1)
    room = Room(view, shared=True, note_room=pages.note_room)
    room.notes()
    pages.screen(room)
