"""Showing what related judgements imply together, to one expert in private or to the group."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations

import streamlit as st

from elicitation_core import IncoherentError, InputError
from elicitation_core.joint.copula import as_pairs
from elicitation_core.numbers import listed, stated_percent, typed_percent
from shelf_workshop.charts import relations as charts
from shelf_workshop.desk import Desk
from shelf_workshop.presentation import relations as words
from shelf_workshop.widgets import refusals, text
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import relating
from shelf_workshop.workshop.privacy.views import ExpertView, View
from shelf_workshop.workshop.questions.implications import Beliefs, RelationResult
from shelf_workshop.workshop.questions.relations import READY_MADE, Relation, inputs_of
from shelf_workshop.workshop.storage.drafts import Value

# The shared screen has room for this many pairs of correlated quantities in a row.
PAIRS_IN_A_ROW = 5


def feedback(view: View, relation: Relation, implied: RelationResult, key: str) -> None:
    """Draw the sentence and charts that show what a relation implies."""
    sentence, pictures = words.feedback(relation, implied, view.findings)
    text.say(sentence, style="large")
    for number, picture in enumerate(pictures):
        chart(picture, f"{key}-{relation.id}-{number}")
        text.say(picture.summary, style="quiet")


def own_feedback(view: View, relation: Relation, beliefs: Beliefs, key: str = "own") -> None:
    """Draw what these beliefs imply for a relation, or say why that cannot be calculated."""
    try:
        feedback(view, relation, beliefs.implied(relation), key)
    except InputError as error:
        text.notice(str(error), "warning")


def _as_fields(relation: Relation, values: Sequence[float]) -> dict[str, Value]:
    """Return the answers to a relation's questions as form fields."""
    say = bool if relation.kind == "series" else _percent
    return {f"v{i}": say(value) for i, value in enumerate(values)}


def _percent(value: float) -> str:
    return typed_percent(value) + ("%" if 0 < value < 0.01 else "")


def questions_form(desk: Desk, name: str, relation: Relation, values: Sequence[float]) -> Form:
    """Return the form for a relation's own questions, starting from these answers."""
    return Form(desk, f"{name}-{relation.id}", **_as_fields(relation, values))


def ask(view: View, form: Form, relation: Relation) -> Callable[[], list[float]]:
    """Draw a relation's questions, and return a function that reads or refuses the answers."""
    asked = words.questions(relation, view.findings)
    is_yes_no = relation.kind == "series"
    if asked:
        text.say(words.GUIDANCE[relation.kind], style="quiet")
    for i, question in enumerate(asked):
        text.say(question)
        if is_yes_no:
            choices = {True: "Yes", False: "No"}
            form.radio(
                f"v{i}", f"Answer {i + 1}", choices, horizontal=True, label_visibility="collapsed"
            )
        else:
            form.number(f"v{i}", f"Chance {i + 1} (%)", width=140)

    def read() -> list[float]:
        fields = [f"v{i}" for i in range(len(asked))]
        if any(form[field] in (None, "") for field in fields):
            raise InputError("Answer every question first.")
        values = [float(form[f]) if is_yes_no else form.percentage(f, "The chance") for f in fields]
        relation.check_answers(values, inputs_of(relation, view.beliefs().quantities))
        return values

    return read


def preview(
    view: View, form: Form, relation: Relation, beliefs: Beliefs, read: Callable[[], list[float]]
) -> None:
    """Draw what the answers being typed imply for a relation, or warn that they are invalid.

    If they are incoherent, offer the nearest values that are not.
    """
    try:
        own_feedback(view, relation, beliefs.with_answers(relation, read()))
    except IncoherentError as error:
        nearest = as_pairs(error.nearest)
        why = "" if refusals.at(form.key()) else f"{error} "
        values = listed(list(map(stated_percent, nearest)))
        text.notice(
            f"{why}The closest answers that are consistent with one another are {values}.",
            "warning",
        )
        use = partial(form.retype, **_as_fields(relation, nearest))
        st.button("Use the nearest values", key=form.key("nearest"), on_click=use)
    except InputError as error:
        if relation.kind == "series":
            own_feedback(view, relation, beliefs)
        elif form.is_begun:
            text.notice(str(error), "warning")


def reflection_form(desk: Desk, member: ExpertView, relation: Relation) -> Form:
    """Return an expert's private form for a relation, with any answers already given."""
    given = member.reflections.get(relation.id, ())
    return questions_form(desk, f"reflect-{member.id}", relation, given)


def reflection(desk: Desk, member: ExpertView, relation: Relation) -> None:
    """Draw the form on which an expert sees and confirms what their answers imply together."""
    view, form = desk.view, reflection_form(desk, member, relation)
    with st.container(key=form.key("typed")):
        read = ask(view, form, relation)
    with st.container(key=form.key("picture")):
        preview(view, form, relation, view.own_beliefs(member), read)
    form.submit(
        "They agree with this" if desk.leads else "That matches what I believe",
        lambda: relating.reflect(relation.id, read(), member.id),
        primary=True,
    )


def _draw_correlated_pairs(implied: RelationResult, chances: Sequence[float], shared: bool) -> None:
    """Draw a scatter plot of each pair of correlated quantities, with its concordance chance.

    The quantities are numbered, since their names would not all fit.
    """
    numbers = [str(n) for n in range(1, len(implied.inputs) + 1)]
    pictures = charts.scatters(implied, [f"Quantity {n}" for n in numbers])
    pairs = list(zip(combinations(numbers, 2), chances, pictures, strict=True))
    key = [f"Quantity {n}: {s.name}" for n, s in zip(numbers, implied.inputs, strict=True)]
    text.say("\n".join(key), style="quiet" if shared and len(key) > 3 else "")
    text.say(
        "For each pair, this is the chance that both turn out higher than expected, or both lower."
    )
    rows = math.ceil(len(pairs) / PAIRS_IN_A_ROW)
    across = len(pairs) // rows if shared else 1
    for start in range(0, len(pairs), across):
        row = zip(st.columns(across), pairs[start : start + across], strict=True)
        for side, ((first, second), chance, picture) in row:
            with side:
                text.say(stated_percent(chance), f"{first} and {second}:")
                chart(
                    picture, f"room-{first}-{second}", shared, size="small" if rows > 1 else "full"
                )
    text.say(charts.DOTS, style="quiet")


def in_the_room(view: View, shared: bool = False) -> None:
    """Draw the current relation's results for the group, fitted to the screen if `shared`."""
    related = view.relations[str(view.step.relation)]
    relation, table = related.relation, words.answers_table(related, view.findings)
    try:
        implied = related.accepted or view.beliefs().implied(relation)
    except InputError as error:
        asked = words.questions(relation, view.findings)
        if not asked or related.values is not None:
            text.notice(words.view_awaited(relation, view.findings) or str(error), "warning")
        elif len(asked) >= 4 or not table:
            text.bullets(f"Question {n}: {question}" for n, question in enumerate(asked, 1))
        if table:
            text.table(table)
        return
    sentence, pictures = words.feedback(relation, implied, view.findings)
    # A ready-made relation's output, such as τ, is a parameter that means little to the experts.
    if view.console or relation.kind not in READY_MADE:
        each = words.experts_chart(related, list(view.relations.values()), view.findings, implied)
        if each:
            pictures.append(each)
    if relation.kind == "correlated" and related.values:
        _draw_correlated_pairs(implied, related.values, shared)
        pictures = []
    else:
        text.say(sentence, style="large")
    views = words.views_used(relation, list(view.relations.values()), view.findings)
    text.say(" ".join(views), style="quiet")
    sides = st.columns(len(pictures)) if shared and pictures else [st.container() for _ in pictures]
    for number, (side, picture) in enumerate(zip(sides, pictures, strict=True)):
        with side:
            chart(picture, f"room-{number}", shared)
            text.say(picture.summary, style="quiet")
    if table and not shared:
        text.table(table)
