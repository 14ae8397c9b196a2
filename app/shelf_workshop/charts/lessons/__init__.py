"""The picture in each lesson, for each setting of its control."""

from shelf_workshop.charts.lessons import asking, general, survival
from shelf_workshop.charts.spec import Chart

_PICTURES = general.PICTURES | asking.PICTURES | survival.PICTURES


def picture(lesson: str, setting: int) -> Chart:
    """The chart's summary is the sentence that goes with the picture."""
    return _PICTURES[lesson](setting)
