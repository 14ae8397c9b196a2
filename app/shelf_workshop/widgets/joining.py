"""The form on which an expert declares their expertise and interests."""

from collections.abc import Mapping
from typing import Any

from shelf_workshop.desk import Desk
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import panel
from shelf_workshop.workshop.meeting.seats import ENQUIRY, ENQUIRY_HINTS, KNOWLEDGE, Person
from shelf_workshop.workshop.privacy.views import ExpertView

_CHOICES: dict[str, Mapping[Any, str]] = {
    "knowledge": KNOWLEDGE,
    "seen_data": {True: "Yes, I have seen them", False: "No, I have not"},
    "seen_extrapolations": {True: "Yes, I have seen predictions", False: "No, I have not seen any"},
    "consents": {True: "Yes, name me", False: "No, list only my interests"},
}


def declaration_form(desk: Desk, member: ExpertView, button: str, primary: bool = False) -> None:
    """Draw the form for an expert's expertise, interests and consent to be named.

    `button` is the label of its submit button.
    """
    saved = member.person.model_dump(exclude={"former"})
    form = Form(desk, f"declaration-{member.id}", **saved)
    for field, question in ENQUIRY.items():
        if field in _CHOICES:
            form.radio(field, question, _CHOICES[field], horizontal=field == "knowledge")
        else:
            box = form.passage if field in ("expertise", "interests") else form.line
            box(field, question, placeholder=ENQUIRY_HINTS.get(field))
    form.submit(
        button,
        lambda: panel.declare(Person(**{f: form[f] for f in saved}), member.id),
        primary,
    )
