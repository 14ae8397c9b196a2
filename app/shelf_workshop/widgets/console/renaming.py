"""The form for correcting the names of a trial's arms, endpoints and subgroups."""

from contextlib import AbstractContextManager

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.widgets import refusals, text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.commands.renaming import correct_names
from shelf_workshop.workshop.commands.setup import MakesStaleError
from shelf_workshop.workshop.meeting.later_cuts import Aspect, names_in
from shelf_workshop.workshop.questions.datasets import DatasetFacts
from shelf_workshop.workshop.questions.endpoints import KINDS, Endpoint

_KINDS = {kind: wording.name for kind, wording in KINDS.items()}


def section(desk: Desk, datasets: list[DatasetFacts]) -> None:
    """Draw a button that opens the form for correcting a trial's names, or the open form."""
    trial = datasets[0].trial_id
    names: dict[Aspect, list[str]] = {
        "arm": names_in(datasets, "arm"),
        "subgroup": list(filter(None, names_in(datasets, "subgroup"))),
    }
    endpoints = list(dict.fromkeys(facts.endpoint for facts in datasets if facts.endpoint))
    initial: dict[str, str] = {}
    for aspect, present in names.items():
        initial |= {f"{aspect}-{number}": name for number, name in enumerate(present)}
    for number, endpoint in enumerate(endpoints):
        initial |= {f"{field}-{number}": value for field, value in endpoint}
    form = Form(desk, f"names-{trial}", **initial)
    if not form.is_begun:
        form.opener("Correct the names of arms, endpoints or subgroups")
        return

    def typed(aspect: Aspect) -> dict[str, str]:
        return {name: form[f"{aspect}-{number}"] for number, name in enumerate(names[aspect])}

    def correct(ask_again: bool = False) -> Command:
        changed = {old: _typed_endpoint(form, number) for number, old in enumerate(endpoints)}
        return correct_names(trial, typed("arm"), typed("subgroup"), changed, ask_again=ask_again)

    with st.container(border=True, key=form.name):
        text.heading("Correct the names", 3)
        for aspect, present in names.items():
            for number, name in enumerate(present):
                with _row(f"The {aspect} “{name}”"):
                    label = f"New name for {aspect} {number + 1}"
                    form.line(f"{aspect}-{number}", label, label_visibility="collapsed")
        for number, endpoint in enumerate(endpoints):
            with _row(f"The endpoint “{endpoint.name}”"):
                label = f"Kind of endpoint {number + 1}"
                form.select(f"kind-{number}", label, _KINDS, label_visibility="collapsed")
                if form[f"kind-{number}"] == "other":
                    form.line(f"own_name-{number}", "Name of the endpoint")
                    form.line(f"own_outcome-{number}", "Until the event, patients are")
        text.say(
            "Quantities will be renamed to match, except where you wrote their wording yourself. "
            "If the experts have already answered, the record will mention the correction.",
            style="quiet",
        )
        is_stale = isinstance(refusals.at(form.key()), MakesStaleError)
        form.submit("Save these names", correct, primary=True)
        with st.container(horizontal=True):
            if is_stale:
                form.submit("Change them, and ask again", lambda: correct(True), action="again")
            form.cancel()


def _row(present: str) -> AbstractContextManager[object]:
    """Draw a present name, and return the column beside it for the new one."""
    left, right = st.columns(2, vertical_alignment="center")
    with left:
        text.say(present)
    return right


def _typed_endpoint(form: Form, number: int) -> Endpoint:
    kind = form[f"kind-{number}"]
    if kind != "other":
        return Endpoint(kind=kind)
    name, outcome = form[f"own_name-{number}"], form[f"own_outcome-{number}"]
    return Endpoint(kind=kind, own_name=name, own_outcome=outcome)
