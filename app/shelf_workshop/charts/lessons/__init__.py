"""The picture in each lesson, for each setting of its control."""

from shelf_workshop.charts.lessons import asking, general, survival
from shelf_workshop.charts.spec import Chart
from shelf_workshop.workshop.questions.asking import METHODS

_PICTURES = general.PICTURES | survival.PICTURES


def picture(lesson: str, setting: int) -> Chart:
    """Return the lesson's picture, whose summary is the sentence that goes with it."""
    if lesson in METHODS:
        return asking.draw(METHODS[lesson].way.illustration(setting))
    return _PICTURES[lesson](setting)
