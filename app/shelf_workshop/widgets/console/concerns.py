"""Answers that need the team's attention: possible misunderstandings, and those that came late."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import streamlit as st

from elicitation_core.numbers import count, listed
from shelf_workshop.desk import Desk
from shelf_workshop.widgets import text
from shelf_workshop.widgets.console import answers, attention
from shelf_workshop.widgets.console.attention import Item
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import judging
from shelf_workshop.workshop.privacy.views import ExpertView, View
from shelf_workshop.workshop.questions.cells import nested_pairs
from shelf_workshop.workshop.questions.challenges import conflicts
from shelf_workshop.workshop.questions.quantities import Quantity

_SIGNS = {
    "above_trial": (
        "includes values above the upper 95% confidence limit for survival at the end of the "
        "trial's follow-up. Survival can only fall after that, so the expert may be counting "
        "patients who have already had the event"
    ),
    "percent": "is entirely below 1%, so they may have typed proportions instead of percentages",
    "gap": "is too coarse for a smooth curve, so narrower bins may be needed",
}
_CONFLICT = (
    "is higher than their answer for an endpoint that it cannot exceed, such as overall survival"
)


class _Concern(NamedTuple):
    """A sign of a misunderstanding, and the one or two questions whose answers show it."""

    sign: str
    quantities: tuple[Quantity, ...]


def _subject(kind: str, member: ExpertView, *quantities: str) -> str:
    """Return a key for an expert's answers, which changes when they give a new one."""
    versions = (f"{q}-{len(member.tasks[q].history.given)}" for q in quantities)
    return "-".join([kind, member.id, *versions])


def _concern_subject(member: ExpertView, concern: _Concern) -> str:
    return _subject("doubt", member, *(quantity.id for quantity in concern.quantities))


def _concerns(view: View, member: ExpertView) -> Iterator[_Concern]:
    """Yield the signs of misunderstanding in those of the step's answers that can be sent back."""
    everything = [findings.quantity for findings in view.findings.values()]
    own = view.own_statements(member)
    for q in view.step.quantities:
        findings, task = view.findings[q], member.tasks[q]
        answer = task.history.current
        if not answer or (findings.revealed and not view.step.is_round):
            continue
        for name, sign in _SIGNS.items():
            if name in answer.confirmed and not task.is_fixed:
                yield _Concern(sign, (findings.quantity,))
        for part, whole in nested_pairs(findings.quantity, everything):
            if member.tasks[part.id].is_fixed and member.tasks[whole.id].is_fixed:
                continue
            if part in own and whole in own and conflicts(part, own[part], {whole: own[whole]}):
                yield _Concern(_CONFLICT, (part, whole))


def misunderstandings(desk: Desk) -> Iterator[Item]:
    """Yield an item for each expert with answers that look mistaken, without giving the values."""
    for member in desk.console.panel:
        found = [
            concern
            for concern in dict.fromkeys(_concerns(desk.view, member))
            if not attention.is_dismissed(desk, _concern_subject(member, concern))
        ]
        if not found:
            continue
        by_sign: dict[str, list[Quantity]] = {}
        for sign, quantities in found:
            by_sign.setdefault(sign, []).append(quantities[0])
        yield Item(
            f"doubts-{member.id}",
            f"{member.person.name} may have misunderstood.",
            " ".join(f"{_which(asked)} {sign}." for sign, asked in by_sign.items()),
            partial(_review, desk, member, found),
        )


def _which(asked: list[Quantity]) -> str:
    if len(asked) == 1:
        return f"Their answer for “{asked[0].name}”"
    return f"Each of {len(asked)} of their answers"


def _review(desk: Desk, member: ExpertView, found: list[_Concern]) -> None:
    """Draw the buttons for an expert's doubtful answers, or the form that sends one back."""
    quantities = {q.id: q for concern in found for q in concern.quantities}
    changeable = {q: about.name for q, about in quantities.items() if not member.tasks[q].is_fixed}
    form = Form(desk, f"send-back-{member.id}", quantity=next(iter(changeable)))
    if not form.is_begun:
        with st.container(horizontal=True):
            form.opener("Look at the values")
            subjects = [_concern_subject(member, concern) for concern in found]
            attention.dismiss_button(desk, "Keep the answer as it is", subjects)
        return
    for q, quantity in quantities.items():
        if answer := member.tasks[q].history.current:
            text.say(f"{answer.in_words(quantity.scale)}. {answer.rationale}", f"{quantity.name}:")
    if desk.leads:
        form.select("quantity", "The answer to send back", changeable)
        answers.message_field(form)
    with st.container(horizontal=True, vertical_alignment="center"):
        if desk.leads:
            form.submit(
                "Send it back",
                lambda: judging.send_back(member.id, form["quantity"], form["message"]),
            )
        form.cancel()


def late_answers(desk: Desk) -> Iterator[Item]:
    """Yield an item for each expert with answers that came too late to count."""
    view = desk.view
    for member in desk.console.panel:
        late = [
            q
            for q, task in member.tasks.items()
            if task.history.is_uncounted
            and not attention.is_dismissed(desk, _subject("late", member, q))
        ]
        if not late:
            continue
        names = listed([f"“{view.findings[q].quantity.name}”" for q in late])
        countable = [q for q in late if not member.tasks[q].truth_revealed]
        if not countable:
            remedy = "A late answer cannot be counted once the true value has been revealed."
        elif view.protocol.aggregation == "rio":
            remedy = "To count a late answer, reopen the result or withdraw the proposed pool."
        else:
            remedy = "To count a late answer, withdraw the results and compute them again."
        yield Item(
            f"late-{member.id}",
            f"{member.person.name} gave {count(len(late), 'answer')} too late to count.",
            f"This concerns {names}. The record lists late answers separately. {remedy}",
            partial(_late_actions, desk, member, late, countable),
        )


def _late_actions(desk: Desk, member: ExpertView, late: list[str], countable: list[str]) -> None:
    steps = [line.step for line in desk.console.agenda]
    at_rio = (s for s in steps if s.rules.awaits == "agreement" and s.quantity in countable)
    by_rule = (s for s in steps if s.rules.awaits == "results" and countable)
    deciding = [*at_rio, *by_rule]
    with st.container(horizontal=True):
        if deciding and desk.view.step not in deciding:
            label = (
                "Go to that result" if len(deciding) == 1 else "Go to the first of these results"
            )
            attention.step_button(desk, label, f"count-{member.id}", deciding[0].id)
        subjects = [_subject("late", member, q) for q in late]
        attention.dismiss_button(desk, "Do not count them", subjects)
