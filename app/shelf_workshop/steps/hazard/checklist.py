"""Writing down the hazard checklist."""

from functools import partial

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.documents.wording import phrases
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.confirming import confirmed
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import discussion
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.hazard import (
    CHECKLIST,
    FACTOR_TOPICS,
    SOURCES,
    TOPICS,
    VERDICTS,
    ChecklistItem,
    HazardPoint,
    Topic,
    Verdict,
)


def step(desk: Desk) -> None:
    """The item on the screen is open, and so is any that has words not yet added."""
    quantity = desk.view.current.quantity.id
    for name, item in CHECKLIST.items():
        with st.container(key=f"item-{name}"):
            unfinished = any(
                _new_point(desk, quantity, topic)["text"] or _being_edited(desk, quantity, topic)
                for topic in item.topics
            )
            if name == desk.view.part or unfinished:
                with st.container(border=True):
                    _item(desk, quantity, item)
            else:
                verdict = item.verdict and desk.console.backstage[quantity].hazard.verdict(
                    item.verdict
                )
                with navigation.folded(
                    f"{item.title} ✓" if verdict else item.title, f"{quantity}-{name}"
                ) as is_open:
                    if is_open:
                        _item(desk, quantity, item)


def not_added(desk: Desk, beside: str | None = None) -> None:
    """Points that were typed and left behind. `beside` is a quantity whose checklist is shown."""
    for quantity, findings in desk.view.findings.items():
        for topic in TOPICS:
            if quantity == beside:
                continue
            about = f"{findings.quantity.name}: {TOPICS[topic]}."
            for point in _being_edited(desk, quantity, topic):
                with st.container(border=True, key=f"left-{quantity}-{point.id}"):
                    text.notice(about, "warning", "This change is not in the record yet.")
                    _point(desk, quantity, point)
            form = _new_point(desk, quantity, topic)
            if not form["text"]:
                continue
            with st.container(border=True, key=form.key("left")):
                text.notice(about, "warning", "This point is not in the record yet.")
                _fields(form, topic)
                with st.container(horizontal=True):
                    form.submit("Add this point", partial(_write, form, quantity, topic), True)
                    form.cancel("Discard it")


def whole_checklist(desk: Desk, quantity: str) -> None:
    for item in CHECKLIST.values():
        _item(desk, quantity, item)


def _item(desk: Desk, quantity: str, item: ChecklistItem) -> None:
    if item.verdict:
        _verdict(desk, quantity, item.verdict)
    for topic in item.topics:
        text.heading(TOPICS[topic], 3)
        with st.container(key=f"points-{quantity}-{topic}"):
            for point in desk.console.backstage[quantity].hazard.on(topic):
                _point(desk, quantity, point)
        form = _new_point(desk, quantity, topic)
        _fields(form, topic)
        form.submit("Add this point", partial(_write, form, quantity, topic))


def _verdict(desk: Desk, quantity: str, verdict: Verdict) -> None:
    hazard, answers = desk.console.backstage[quantity].hazard, VERDICTS[verdict].answers
    desk.choice(
        st.radio,
        hazard.question(verdict),
        f"verdict-{quantity}-{verdict}",
        answers,
        hazard.verdicts.get(verdict),
        lambda answer: discussion.judge_hazard(quantity, verdict, answer),
    )


def _new_point(desk: Desk, quantity: str, topic: Topic) -> Form:
    return Form(desk, f"point-{quantity}-{topic}")


def _fields(form: Form, topic: Topic) -> None:
    form.passage("text", TOPICS[topic], height=68, label_visibility="collapsed")
    if topic in FACTOR_TOPICS:
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            form.radio(
                "source", "It concerns", SOURCES, horizontal=True, label_visibility="collapsed"
            )
            form.tick("all_arms", "Applies to all arms")


def _write(form: Form, quantity: str, topic: Topic, point: str | None = None) -> Command:
    return discussion.write_point(
        quantity, topic, form["text"], form["source"], all_arms=bool(form["all_arms"]), point=point
    )


def _editor(desk: Desk, quantity: str, point: HazardPoint) -> Form:
    return Form(
        desk,
        f"edit-{quantity}-{point.id}",
        text=point.text,
        source=point.source,
        all_arms=point.all_arms,
    )


def _being_edited(desk: Desk, quantity: str, topic: Topic) -> list[HazardPoint]:
    points = desk.console.backstage[quantity].hazard.on(topic)
    return [point for point in points if _editor(desk, quantity, point).is_changed]


def _point(desk: Desk, quantity: str, point: HazardPoint) -> None:
    form = _editor(desk, quantity, point)
    with st.container(horizontal=True, vertical_alignment="center", key=form.name):
        label = phrases.point_label(point)
        text.say(point.text, label and f"{label}:")
        if not form.is_begun:
            form.opener("Edit")
            withdraw = discussion.write_point(quantity, point.topic, "", point=point.id)
            arms = " for every arm" if point.all_arms else ""
            loss = f"This point will leave the record{arms}."
            confirmed(desk, "Remove", form.name, withdraw, loss, "Yes, remove the point")
    if form.is_begun:
        _fields(form, point.topic)
        with st.container(horizontal=True):
            form.submit("Save", partial(_write, form, quantity, point.topic, point.id))
            form.cancel()
