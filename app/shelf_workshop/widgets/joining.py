"""An expert's enquiry form."""

from shelf_workshop.desk import Desk
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import panel
from shelf_workshop.workshop.meeting.seats import KNOWLEDGE, Person
from shelf_workshop.workshop.privacy.views import Member

_SEEN = {True: "Yes, I have seen them", False: "No, I have not"}
_MODELS = {True: "Yes, I have seen predictions", False: "No predictions"}
_CONSENT = {True: "Yes, name me", False: "No: give only my interests"}


def declaration(desk: Desk, member: Member, button: str, primary: bool = False) -> None:
    saved = member.person.model_dump(exclude={"former"})
    form = Form(desk, f"declaration-{member.id}", **saved)
    form.line("name", "Name")
    form.line("role", "Role", placeholder="Such as consultant oncologist")
    form.passage("expertise", "Experience", placeholder="With these patients and treatments")
    form.passage(
        "interests",
        "Interests",
        placeholder="Any financial or other interest in the outcome, or “None”",
    )
    form.radio(
        "knowledge",
        "How would you rate your knowledge of this subject?",
        KNOWLEDGE,
        horizontal=True,
    )
    form.line("strengths", "Where is your knowledge strongest? (optional, for the team only)")
    form.line("weaknesses", "Where is it weakest? (optional, for the team only)")
    form.radio("seen_data", "Have you seen the results of the trial or study concerned?", _SEEN)
    form.radio(
        "seen_extrapolations",
        "Have you seen a statistical model's predictions (extrapolations) beyond those results?",
        _MODELS,
    )
    form.radio("consents", "May the record give your name, role and experience?", _CONSENT)
    form.submit(
        button,
        lambda: panel.declare(Person(**{f: form[f] for f in saved}), member.id),
        primary,
    )
