"""Warnings of results that would have more patients progression-free than alive."""

from functools import partial

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.widgets import sized_trials, text
from shelf_workshop.widgets.confirming import confirmed_with_reason
from shelf_workshop.workshop.commands import agreeing, meeting
from shelf_workshop.workshop.events import Place
from shelf_workshop.workshop.meeting.nesting import EndpointConflict


def _quoted_name(desk: Desk, quantity: str) -> str:
    return f"“{desk.view.findings[quantity].quantity.name}”"


def _revisit_button(
    desk: Desk, label: str, quantity: str, clash: EndpointConflict, aside: str
) -> None:
    move = meeting.move(Place(step=desk.console.revisits[quantity]))
    key = f"revisit-{clash.part}-{clash.whole}-{quantity}"
    desk.gated(label, key, move, None, aside, primary=False)


def at_rio(desk: Desk) -> None:
    """Warn of other endpoints' results that conflict with this one, and offer to revisit them."""
    findings = desk.view.current
    quantity, order = findings.quantity.id, list(desk.view.findings)
    for clash in desk.console.clashes:
        other = clash.other(quantity)
        name = _quoted_name(desk, other)
        if findings.closure:
            remedy = (
                f"To keep the distribution proposed for {name}, reopen this result and change it."
            )
            text.notice(f"{clash.said} {remedy}", "warning")
            continue
        remedy = f"Change RIO's answers here, or revisit {name}."
        text.notice(f"{clash.said} {remedy}", "warning", "This distribution cannot be agreed yet.")
        if not desk.leads:
            continue
        if order.index(other) < order.index(quantity):
            _revisit_button(
                desk,
                "Revisit the other result",
                other,
                clash,
                "Your work on this quantity will be kept.",
            )
        else:
            confirmed_with_reason(
                desk,
                "Revisit the other result",
                f"revisit-{quantity}-{other}",
                partial(agreeing.reopen_clashing, quantity, other),
                f"This withdraws the agreed distribution for {name}, along with the experts' "
                "acceptances and any choice of models. Once you have closed this quantity, the "
                "group will need to agree that one again."
                + sized_trials.if_reopened(desk, [other]),
                "Withdraw that result",
            )


def under_rule(desk: Desk) -> None:
    """Warn of computed results that would conflict, and offer to go back to their quantities."""
    for clash in desk.console.clashes:
        with st.container(border=True, key=f"clash-{clash.part}-{clash.whole}"):
            remedy = "Go back, so that the experts can revise their answers."
            text.notice(
                f"{clash.said} {remedy}",
                "warning",
                "The pooled results would contradict each other.",
            )
            for quantity in (clash.part, clash.whole):
                if not desk.view.findings[quantity].result:
                    _revisit_button(desk, "Revisit", quantity, clash, _quoted_name(desk, quantity))
