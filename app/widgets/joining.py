"""An expert's declaration."""

from app.desk import Desk
from app.widgets.forms import Form
from elicitation_core.workshop.commands import panel
from elicitation_core.workshop.views import Member


def declaration(desk: Desk, member: Member, button: str, primary: bool = False) -> None:
    form = Form(desk, f"declaration-{member.id}", **member.person.model_dump())
    form.line("name", "Name, as it should appear in the record")
    form.passage("expertise", "Expertise", placeholder="Role, and experience with these patients")
    form.passage(
        "interests",
        "Interests",
        placeholder="Any financial or other interest in the outcome, or “None”",
    )
    form.submit(
        button,
        lambda: panel.declare(form["name"], form["expertise"], form["interests"], member.id),
        primary,
    )
