"""Dividing the panel into groups."""

import streamlit as st

from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.documents.exports.options import whole_number
from shelf_workshop.presentation.phrases import how_divided
from shelf_workshop.widgets import navigation, rows, text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import dividing
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.seats import FEWEST_EXPERTS
from shelf_workshop.workshop.meeting.subpanels import subpanel_names

_WAYS = {"random": "At random", "hand": "By hand"}


def section(desk: Desk) -> None:
    """Draw the controls for dividing the experts into groups and moving them between groups."""
    division, obstacle = desk.console.division, desk.console.division_obstacle
    in_doubt = desk.console.groups_in_doubt
    starts_open = bool(division) or in_doubt
    with navigation.folded("Groups within the panel", "groups", starts_open) as is_open:
        if not is_open:
            return
        if in_doubt:
            text.notice(
                "The workshop was recovered from damaged files, and a change to the groups may "
                "have been lost. The experts cannot see one another's answers until you confirm "
                "the groups shown here, or divide the panel again as it was before.",
                "warning",
            )
        if division:
            text.say(how_divided(division))
            _list_groups(desk)
        if in_doubt:
            label = "Confirm these groups" if division else "Confirm that there were no groups"
            desk.button(label, "confirm-groups", dividing.confirm_groups())
        if obstacle:
            text.say(obstacle, style="quiet")
        else:
            _division_form(desk)


def _list_groups(desk: Desk) -> None:
    members, names = desk.console.panel, subpanel_names(len(desk.console.subpanels))
    people = {m.id: f"{m.person.name} (absent)" if m.absent else m.person.name for m in members}
    cells = [
        [name, ", ".join(people[m.id] for m in members if m.subpanel == number)]
        for number, name in names.items()
    ]
    text.table(Table(["Group", "Experts"], cells))
    for number, name in names.items():
        if sum(m.subpanel == number and not m.absent for m in members) < FEWEST_EXPERTS:
            text.notice(
                f"{name} has fewer than {FEWEST_EXPERTS} experts present. If so few answer, they "
                "may be able to guess who gave each answer, and the record will not report this "
                "group separately.",
                "warning",
            )
    form = Form(desk, "move-expert")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        form.select("expert", "Move an expert", people, width=320)
        form.select("to", "To the group", names, width=180)
        form.submit("Move them", lambda: dividing.move_expert(form["expert"], form["to"] or 0))


def _division_form(desk: Desk) -> None:
    members, division = desk.console.panel, desk.console.division
    most = len(members) // FEWEST_EXPERTS
    form = Form(desk, "divide", way="random", groups=2)
    if division and not form.is_begun:
        with st.container(horizontal=True):
            form.opener("Divide the panel again")
            desk.button("Merge the groups", "undivide", dividing.undivide())
        return
    text.say(
        "Each group has its own feedback and written discussion, and does not see the other "
        "groups' answers until the end. Results are reported for each group and for the whole "
        f"panel. A group needs at least {FEWEST_EXPERTS} experts, and anyone added later joins "
        "the smallest group."
    )
    if most < 2:
        return
    form.radio("way", "Divide the panel", _WAYS, horizontal=True)
    if form["way"] == "hand":
        for n, member in enumerate(members, 1):
            form.default(member.id, member.subpanel or None)
            with rows.row(f"group-of-{member.id}"):
                hidden = {"label_visibility": "collapsed", "width": 180}
                form.select(member.id, f"Group of expert {n}", subpanel_names(most), **hidden)
                text.say(member.person.name)
    else:
        with st.container(horizontal=True):
            form.select("groups", "Groups", {n: str(n) for n in range(2, most + 1)}, width=140)
            form.number("seed", "Random seed", placeholder="Any whole number", width=220)

    def divide() -> Command:
        if form["way"] == "hand":
            return dividing.divide_by_hand({m.id: form[m.id] or 0 for m in members})
        seed = whole_number(form["seed"] or "", "The random seed", 0, dividing.MAX_SEED)
        return dividing.divide_at_random(form["groups"], seed)

    with st.container(horizontal=True):
        form.submit("Make the groups", divide)
        if division:
            form.cancel()
