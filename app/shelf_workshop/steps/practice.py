"""The practice exercise."""

from shelf_workshop.desk import Desk
from shelf_workshop.steps.base import StepPages
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.privacy.views import View


class PracticePages(StepPages):
    """It draws nothing itself, since the pages follow the exercise's own steps."""

    def console(self, desk: Desk) -> None:
        pass

    def screen(self, room: Room) -> None:
        pass

    def expert(self, desk: Desk, room: Room) -> None:
        pass

    def prompt(self, view: View) -> str | None:
        return None
