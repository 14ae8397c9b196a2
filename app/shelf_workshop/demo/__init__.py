"""Demonstration workshops, and fictional experts who answer automatically."""

from collections.abc import Container
from contextlib import suppress

from elicitation_core import InputError
from shelf_workshop.demo import colon, diagnostic, veterans
from shelf_workshop.demo.cast import Character, Opinion
from shelf_workshop.presentation.relations import questions
from shelf_workshop.workshop.commands import (
    agreeing,
    dossier,
    judging,
    panel,
    relating,
    reporting,
    reviewing,
)
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.curve_reviews import CONCORDANCES
from shelf_workshop.workshop.meeting.lessons import LESSONS
from shelf_workshop.workshop.meeting.seats import Person
from shelf_workshop.workshop.privacy.views import View
from shelf_workshop.workshop.questions.asking.quantiles import QUARTILES
from shelf_workshop.workshop.questions.challenges import CHECKED, ENDPOINTS, FIT
from shelf_workshop.workshop.service.live import Workshop
from shelf_workshop.workshop.service.store import Store

DEMOS = {demo.TITLE: demo for demo in (colon, veterans, diagnostic)}


def latest(store: Store, title: str) -> Workshop | None:
    """Return the newest demo workshop with this title that is not archived, or None."""
    for workshop in reversed(store.workshops.values()):
        state = workshop.state
        if state.fictional and state.details.title == title and not state.links.archived:
            return workshop
    return None


def play(workshop: Workshop, taken: Container[str] = ()) -> str:
    """Have a demo's fictional experts complete their current tasks, and return a status message.

    Experts in `taken`, whose pages the user has open, are skipped.
    """
    if not workshop.state.fictional:
        raise InputError("Only fictional experts can be made to answer.")
    before = workshop.state.seq
    cast = {character.name: character for demo in DEMOS.values() for character in demo.CAST}
    for who in workshop.state.present:
        seat, character = workshop.state.seat(who), cast.get(workshop.state.name(who))
        if character is None or who in taken or not workshop.state.role(seat):
            continue
        # What answers imply can be looked at only once they have been given.
        for moves in (_moves, _reflections):
            view = workshop.view(seat)[0]
            for command in moves(character, view.practice or view):
                # The person trying the demo may have got there first.
                with suppress(InputError):
                    workshop.send(seat, command, practice=view.practice is not None)
    done = "have nothing to do at this step" if workshop.state.seq == before else "have answered"
    return (
        f"The fictional experts {done}. They decline any question that you added, and leave an "
        "expert whose page is open to you."
    )


def _submit(quantity: str, opinion: Opinion) -> Command:
    typed = dict(zip(QUARTILES.rising, opinion.values.split(), strict=True))
    confirmed = [CHECKED, FIT, "fraction", "near_lower", "near_upper", "above_trial", ENDPOINTS]
    return judging.submit(quantity, typed, opinion.rationale, confirmed)


def _moves(character: Character, view: View) -> list[Command]:
    """Return the commands by which a fictional expert completes their current tasks."""
    assert view.me
    me, moves = view.me, []
    if not me.person.declared:
        person = Person(
            name=me.person.name,
            role=character.role,
            expertise=character.expertise,
            interests=character.interests,
            knowledge=4,
            seen_data=False,
            seen_extrapolations=False,
            consents=True,
        )
        moves.append(panel.declare(person))
    if me.draft and me.standing != "approved":
        moves.append(reporting.review_record(me.draft, approves=True))
    if view.dossier_is_open and me.dossier != "read":
        moves.append(dossier.confirm_reading())
    if view.step.rules.task == "lessons" or view.own_time:
        moves += [
            judging.answer_lesson(
                name, [option.right for option in LESSONS[name].options].index(True)
            )
            for name in view.course
            if name not in me.lessons
        ]
    for q, task in me.tasks.items():
        if q not in view.findings or q in me.missed:
            continue
        quantity, attempt = view.findings[q].quantity, view.findings[q].attempt
        survival = quantity.survival
        topic = survival.label if survival and survival.given is None else quantity.name
        if quantity.method != QUARTILES:
            topic = ""  # The cast's opinions are written as quartiles.
        if q in me.outstanding and topic in character.opinions:
            moves.append(_submit(q, character.opinions[topic]))
        elif q in me.outstanding:
            moves.append(judging.decline(q, "A fictional expert has no view on this question."))
        elif task.round and not task.history.decided(task.round):
            revision = character.revisions.get(topic)
            moves.append(_submit(q, revision) if revision else judging.keep(q))
        elif attempt and not task.response and q == view.step.quantity:
            moves.append(agreeing.respond(q, attempt.number, accepts=True))
    for review in view.curve_reviews.values():
        if review.is_open and review.id not in me.curve_responses:
            own = min(CONCORDANCES, key=lambda offered: abs(offered - character.concordance))
            moves.append(reviewing.respond(review.id, accepts=True, concordance=own))
    return moves


def _reflections(character: Character, view: View) -> list[Command]:
    """Return the commands by which a fictional expert answers the questions about relations."""
    assert view.me
    moves = []
    for name in view.me.to_reflect_on:
        relation = view.relations[name].relation
        asked = len(questions(relation, view.findings))
        value = {"correlated": character.concordance, "cases": 1 / max(1, asked)}.get(
            relation.kind, 1
        )
        moves.append(relating.reflect(name, [value] * asked))
    return moves
