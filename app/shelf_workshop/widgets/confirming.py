"""Buttons that ask for confirmation before an action that cannot be undone."""

from collections.abc import Callable

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.widgets import text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands.base import Command


def confirmed(desk: Desk, label: str, key: str, command: Command, loss: str, yes: str) -> None:
    """Draw a button that asks for confirmation before it sends a command.

    Pressing it shows the warning `loss`, and a confirming button labelled `yes`.
    """
    confirmed_with_reason(desk, label, key, lambda _: command, loss, yes, ask="")


def confirmed_with_reason(
    desk: Desk,
    label: str,
    key: str,
    make: Callable[[str], Command],
    loss: str,
    yes: str,
    *,
    ask: str = "Reason, which the record will give (optional)",
) -> None:
    """Draw a button that asks for confirmation and a reason before it sends a command.

    Pressing it shows the warning `loss`, a box labelled `ask`, and a confirming button labelled
    `yes`. `make` builds the command from the reason.
    """
    form = Form(desk, f"confirm-{key}")
    with st.container(key=form.name, width="stretch" if form.is_begun else "content"):
        if not form.is_begun:
            form.opener(label)
            return
        text.notice(loss, "warning")
        if ask:
            form.line("reason", ask)
        with st.container(horizontal=True):
            form.submit(yes, lambda: make(form["reason"] or ""))
            form.cancel()
