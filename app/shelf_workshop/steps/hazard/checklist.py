"""Writing down the hazard checklist."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from functools import partial

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.presentation import phrases
from shelf_workshop.steps.hazard import verdicts
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.confirming import confirmed
from shelf_workshop.widgets.console import waning
from shelf_workshop.widgets.console.attention import Item
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import discussion
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.hazard import (
    CHECKLIST,
    FACTOR_TOPICS,
    REQUIRED,
    SOURCES,
    TOPICS,
    Cell,
    ChecklistItem,
    HazardPoint,
    SideBySide,
    Topic,
)
from shelf_workshop.workshop.meeting.protocols import Step

ALL_ARMS = "all"


def step(desk: Desk) -> None:
    """Draw the hazard checklist's forms for the current step, on the console.

    An item is folded unless it is on the shared screen, has unsaved text, or was passed without an
    answer that is required.
    """
    sheet = DiscussionForms(desk, desk.view.step)
    passed = list(CHECKLIST)[: list(CHECKLIST).index(str(desk.view.part))]
    for name, item in CHECKLIST.items():
        is_overdue = name in passed and item.verdict in REQUIRED and not sheet.is_answered(item)
        with st.container(key=f"item-{name}"):
            if name == desk.view.part or is_overdue or any(map(sheet.is_unfinished, item.topics)):
                with st.container(border=True):
                    sheet.item(item)
            else:
                title = f"{item.title} ✓" if sheet.is_answered(item) else item.title
                with navigation.folded(title, f"{sheet.name}-{name}") as is_open:
                    if is_open:
                        sheet.item(item)


def unsaved_points(desk: Desk) -> Iterator[Item]:
    """Yield an item for each unsaved point that was typed at another step's hazard discussion."""
    for line in desk.console.agenda:
        if line.step.rules.parts == "checklist" and line.status != "open":
            yield from DiscussionForms(desk, line.step).left_behind(line.title)


def whole_checklist(desk: Desk, discussed: Step) -> None:
    """Draw the forms for every item of one step's hazard checklist, unfolded."""
    sheet = DiscussionForms(desk, discussed)
    for item in CHECKLIST.values():
        sheet.item(item)


class DiscussionForms:
    """The forms that record one hazard discussion's answers and points."""

    def __init__(self, desk: Desk, discussed: Step) -> None:
        self.desk = desk
        self.step = discussed
        self.name = discussed.id.partition(":")[2]
        self.said = SideBySide(
            (desk.view.findings[q].quantity, desk.console.for_team[q].hazard)
            for q in discussed.quantities
        )
        # A point is written under the first quantity of its arm.
        self.arms = {cells[0].quantity: arm for arm, cells in self.said.arms.items()}

    def is_answered(self, item: ChecklistItem) -> bool:
        """Return whether a checklist item's question is answered wherever it is asked."""
        if item.verdict is None:
            return False
        asked = self.said.asked(item.verdict).values()
        return all(item.verdict in cell.said.verdicts for cells in asked for cell in cells)

    def is_unfinished(self, topic: Topic) -> bool:
        """Return whether a topic has a new or edited point that has not been saved."""
        return bool(self._new_point(topic)["text"] or self._being_edited(topic))

    def item(self, item: ChecklistItem) -> None:
        """Draw one checklist item's question, its saved points and the forms for adding more."""
        if item.verdict:
            verdicts.ask(self.desk, self.step, self.said, item.verdict)
        if item.verdict == "waning":
            for cells in self.said.arms.values():
                waning.times(self.desk, max(cells, key=lambda cell: cell.said.may_wane))
        for topic in item.topics:
            text.heading(TOPICS[topic], 3)
            with st.container(key=f"points-{self.name}-{topic}"):
                for point, cell in self.said.on(topic):
                    self._point(point, cell)
            form = self._new_point(topic)
            with self._fields(form, topic):
                form.submit("Add this point", partial(self._write, form, topic))

    def left_behind(self, title: str) -> Iterator[Item]:
        """Yield an item for each unsaved point or edit, with buttons to save or discard it."""
        for topic in TOPICS:
            about = f"{title}. {TOPICS[topic]}."
            for point, cell in self._being_edited(topic):
                lead, edit = (
                    "This change is not in the record yet.",
                    partial(self._point, point, cell),
                )
                yield Item(f"{self.name}-{point.id}", lead, about, edit)
            form = self._new_point(topic)
            if form["text"]:
                lead = "This point is not in the record yet."
                yield Item(form.name, lead, about, partial(self._add_or_discard, form, topic))

    def _add_or_discard(self, form: Form, topic: Topic) -> None:
        with self._fields(form, topic):
            form.submit("Add this point", partial(self._write, form, topic), True)
            form.cancel("Discard it")

    def _new_point(self, topic: Topic) -> Form:
        arm = ALL_ARMS if len(self.arms) > 1 else self.step.quantities[0]
        return Form(self.desk, f"point-{self.name}-{topic}", arm=arm)

    def _fields(self, form: Form, topic: Topic) -> AbstractContextManager[object]:
        """Draw a point's fields, and return their last row, for its buttons."""
        form.passage("text", TOPICS[topic], height=68, label_visibility="collapsed")
        row = st.container(horizontal=True, vertical_alignment="center", gap="medium")
        with row:
            if topic in FACTOR_TOPICS:
                form.radio(
                    "source", "It concerns", SOURCES, horizontal=True, label_visibility="collapsed"
                )
            arms = {ALL_ARMS: "All arms", **{q: f"Only {arm}" for q, arm in self.arms.items()}}
            form.select("arm", "It applies to", arms, label_visibility="collapsed", width=230)
        return row

    def _write(self, form: Form, topic: Topic, point: str | None = None) -> Command:
        all_arms = form["arm"] == ALL_ARMS
        quantity = self.step.quantities[0] if all_arms else form["arm"]
        return discussion.write_point(
            quantity, topic, form["text"], form["source"], all_arms, point=point
        )

    def _editor(self, point: HazardPoint, cell: Cell) -> Form:
        return Form(
            self.desk,
            f"edit-{self.name}-{point.id}",
            text=point.text,
            source=point.source,
            arm=ALL_ARMS if point.all_arms else cell.quantity,
        )

    def _being_edited(self, topic: Topic) -> list[tuple[HazardPoint, Cell]]:
        return [written for written in self.said.on(topic) if self._editor(*written).is_changed]

    def _point(self, point: HazardPoint, cell: Cell) -> None:
        form = self._editor(point, cell)
        with st.container(horizontal=True, vertical_alignment="center", key=form.name):
            text.say(point.text, f"{phrases.point_label(point, cell.survival.arm)}:")
            if not form.is_begun:
                form.opener("Edit")
                withdraw = discussion.write_point(cell.quantity, point.topic, "", point=point.id)
                arms = " for every arm" if point.all_arms else ""
                loss = f"This point will be removed from the record{arms}."
                confirmed(self.desk, "Remove", form.name, withdraw, loss, "Yes, remove the point")
        if form.is_begun:
            with self._fields(form, point.topic):
                form.submit("Save", partial(self._write, form, point.topic, point.id))
                form.cancel()
