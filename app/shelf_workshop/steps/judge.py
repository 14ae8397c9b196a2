"""A round: the experts' first answers, or their chance to revise them."""

import streamlit as st

from elicitation_core.numbers import listed
from shelf_workshop.desk import Desk
from shelf_workshop.files.shelf_panels import layouts_for
from shelf_workshop.steps.base import StepPages
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.console import (
    answers,
    grid,
    importing,
    interviews,
    revealing,
    subpanels,
)
from shelf_workshop.widgets.console import rounds as round_files
from shelf_workshop.widgets.entry import answer_form
from shelf_workshop.widgets.expert import answering, reflecting, rounds
from shelf_workshop.widgets.forms import Form
from shelf_workshop.widgets.room import Room
from shelf_workshop.workshop.privacy.views import ExpertView, Task, View

# About how many characters of definitions fit on the screen.
DEFINITIONS_ROOM = 1400
# Experts who answer by form have no page, so every prompt suits both.
_IN_PRIVATE = "on your own page or in a private message to the facilitator"
_DECIDE = (
    "Please choose on your own page whether to keep or revise your answer. If you have no page, "
    "tell me in a private message."
)


class JudgePages(StepPages):
    """The pages of a round in which the experts give or revise their judgements."""

    def console(self, desk: Desk) -> None:
        """Draw the round's progress and the ways to enter or import answers, on the console."""
        if tally := desk.view.tally:
            st.progress(tally[0] / max(1, tally[1]), f"{tally[0]} of {tally[1]} have finished")
        with st.container(key="doubts"):
            _closed_questions(desk)
        with st.container(key="importing"):
            if desk.leads and not desk.is_practice:
                _import_round(desk)
        with st.container(key="grid"):
            grid.section(desk)
        interviews.section(desk)
        answers.by_name(desk)
        if desk.view.step.stage.band and desk.leads:
            revealing.choose_scenario(desk, desk.view.current)
        elif desk.view.step.quantity:
            subpanels.chosen_room(desk).reveal()

    def screen(self, room: Room) -> None:
        """Draw the round's questions, or the request to keep or revise, on the shared screen."""
        step = room.view.step
        if step.stage.round == 1:
            _questions(room.view)
        elif step.quantity is None:
            text.say(f"Please keep or revise each of your answers, {_IN_PRIVATE}.", style="large")
        else:
            text.say(f"Please keep or revise your answer, {_IN_PRIVATE}. Either is fine.")
            if step.stage.band:
                room.band()
            else:
                room.group()

    def expert(self, desk: Desk, room: Room) -> None:
        """Draw an expert's submitted first answers, or their form to keep or revise an answer."""
        view, step = desk.view, desk.view.step
        if step.stage.round == 1:
            reflecting.submitted(desk)
        elif step.quantity is None:
            _revision_page(desk)
        elif step.stage.band and not (view.current.scenario or view.current.reason):
            room.band()
        else:
            answering.own_feedback(desk, view.current)
            answering.revision(desk, view.current)
            room.reveal()
            if view.current.revealed:
                room.reasons()
            reflecting.implications(desk, step.quantity)

    def prompt(self, view: View) -> str | None:
        """Return the facilitator's suggested words for asking experts to answer or revise."""
        if view.protocol.delivery == "interviews":
            return (
                "I will read each question to you. Please take your time, and tell me the reasons "
                "for your answer."
            )
        if view.step.stage.band:
            return (
                "The dashed line shows what would happen if the patients' risk stayed the same "
                "from year to year. That is not a prediction, only something to compare your own "
                f"answer with. {_DECIDE}"
            )
        if view.step.stage.round == 1:
            return (
                "Please now answer the questions on your own page, or send me your answers in a "
                "private message. We need each person's own opinion, so please do not confer or "
                "say any numbers aloud. If anything is unclear, ask me privately in the chat."
            )
        return (
            "Now that you have seen the other answers and heard the discussion, you may change "
            f"your own answer, but there is no pressure to do so. {_DECIDE}"
        )

    def progress(self, view: View, member: ExpertView) -> str:
        """Return a phrase for how many questions an expert has answered, kept or revised."""
        stage = view.step.stage
        if member.outstanding or not stage.private:
            return super().progress(view, member)
        asked = [task.history for task in member.tasks.values() if task.round]
        return f"{sum(h.decided(stage.round) for h in asked)} of {len(asked)} kept or revised"

    def task_progress(self, view: View, task: Task) -> str:
        """Return "Deciding", "Revised" or "Kept" for an expert's answer in this round."""
        if not task.history.decided(view.step.stage.round):
            return "Deciding"
        return "Revised" if task.history.last_in(view.step.stage.round) else "Kept"


def _closed_questions(desk: Desk) -> None:
    view = desk.view
    closed = [q for q in view.step.quantities if q not in desk.console.open_questions]
    if len(closed) == len(view.step.quantities):
        text.notice("This round has already ended, so the experts cannot change their answers now.")
    elif names := [f"“{view.findings[q].quantity.name}”" for q in closed]:
        text.notice(
            f"This round has already ended for {listed(names)}, so the experts cannot change those "
            "answers now."
        )


def _import_round(desk: Desk) -> None:
    number, findings = desk.view.step.stage.round, desk.view.findings
    asked = {q: findings[q].quantity for q in desk.console.open_questions}
    by_quantiles = {q: about.name for q, about in asked.items() if layouts_for(about.method)}
    with navigation.folded("Import this round from a file", "round-file") as is_open:
        if is_open and by_quantiles:
            form = Form(desk, "round-file", quantity=next(iter(by_quantiles)))
            form.select("quantity", "A file from the SHELF R apps, for", by_quantiles)
            importing.judgements(desk, asked[form["quantity"]], number)
        if is_open and len(by_quantiles) < len(asked):
            round_files.section(desk, number)


def _questions(view: View) -> None:
    text.say(f"Please answer without conferring, {_IN_PRIVATE}.", style="large")
    if view.population:
        text.say(view.population, "The population:")
    everything = list(view.findings.values())
    unrevealed = [findings for findings in everything if not findings.revealed]
    asked = [findings.quantity for findings in unrevealed or everything]
    if sum(len(quantity.definition) + 150 for quantity in asked) > DEFINITIONS_ROOM:
        text.say(
            f"There are {len(asked)} questions. You can read them in full on your page or your "
            "form."
        )
        return
    for quantity in asked:
        text.say(quantity.definition, f"{quantity.name}.")


def _revision_page(desk: Desk) -> None:
    view, me = desk.view, desk.me
    names = {q: view.findings[q].quantity.name for q in view.step.quantities if me.tasks[q].round}
    begun = [q for q in names if answer_form(desk, me, view.findings[q].quantity).is_begun]
    waiting = [q for q in names if not me.tasks[q].history.decided(view.step.stage.round)]
    quantity = navigation.chosen("question", names, next(iter([*begun, *waiting]), "done"))
    if quantity == "done":
        text.heading("Your answers are in", 1, above=view.step.stage.title)
        if names:
            text.say(
                "The other experts will not see them until this round is over. Until then, you can "
                "change them."
            )
            navigation.go_button("Look at them again", "question", next(iter(names)), "again")
        else:
            text.say(
                "You have no answers to revise in this round. This page will move on with the "
                "meeting."
            )
        return
    rounds.heading(desk, quantity, list(names))
    answering.revision(desk, view.findings[quantity])
    rounds.others(desk, quantity)
    reflecting.implications(desk, quantity)
    rounds.previous_next_buttons(quantity, list(names))
