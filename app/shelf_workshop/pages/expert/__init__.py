"""An expert's pages: one task at a time, following the meeting."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.pages.expert import dossier, now
from shelf_workshop.presentation.answers import reasons
from shelf_workshop.presentation.recruiting import PROMISE
from shelf_workshop.steps.agree import responding
from shelf_workshop.widgets import lessons, navigation, refusals, text
from shelf_workshop.widgets.expert import answering, question_navigation, reflecting
from shelf_workshop.widgets.follow import follow
from shelf_workshop.widgets.joining import declaration_form

_STYLE = (Path(__file__).parent / "expert.css").read_text(encoding="utf-8")


def page(desk: Desk) -> None:
    """Draw an expert's page: the joining form at first, and then the section they have open."""
    active = desk.active
    view, me = active.view, active.me
    moment = now.moment(active)
    # An expert who owes answers keeps their place in them, but each step calls them back to Now.
    navigation.reset_when_changed("section", f"{moment}{desk.view.step.id}{view.step.id}")
    navigation.reset_when_changed("question", moment)
    pages = navigation.Pages(SECTIONS, desk)
    text.begin_page(f"{pages.title} · Your workshop page", style=_STYLE)
    place = [pages.name, *map(st.query_params.get, ("lesson", "question"))]
    follow(desk, f"{moment}{place}{me.person.declared}")
    text.banner(view.title, me.person.name + (f" · Expert {me.letter}" if me.letter else ""))
    with refusals.never_lost():
        if not me.person.declared:
            _join(desk)
            return
        pages.draw_links()
        with st.container(key="unsent"):
            responding.unsent(active, now.responding_to(active) if pages.name == "now" else None)
        with st.container(key="offer"):
            now.offer_return(desk)
            if pages.name == "now":
                now.offer_training(desk)
        pages.draw_open_page()


def _join(desk: Desk) -> None:
    text.heading("Welcome", 1)
    if desk.view.purpose:
        text.say(desk.view.purpose)
    text.notice(PROMISE, lead="What others will see.")
    declaration_form(desk, desk.me, "Join the workshop", primary=True)


def _answers(desk: Desk) -> None:
    text.heading("Your answers", 1)
    histories = {q: task.history for q, task in desk.me.tasks.items() if task.history.versions}
    if not histories:
        text.say("Each answer that you submit will be listed here.")
    for q, history in histories.items():
        quantity = desk.view.findings[q].quantity
        text.heading(quantity.name)
        text.bullets(
            f"Round {answer.round}{answering.answer_status(answer, history)}: "
            + answering.in_words(answer, quantity)
            for answer in history.versions
        )
        if history.latest and history.latest.rationale:
            text.say(reasons(history.latest), "Your reasons:")
    question_navigation.missed_questions(desk)
    reflecting.implications(desk)
    with st.expander("Your details", key="own-details"):
        text.say(PROMISE, style="quiet")
        declaration_form(desk, desk.me, "Save my details")


SECTIONS: dict[str, tuple[str, Callable[[Desk], None]]] = {
    "now": ("Now", lambda desk: now.section(desk.active)),
    "dossier": ("Dossier", dossier.section),
    "training": ("Training", lessons.course),
    "answers": ("Answers", _answers),
}
