"""Alternatives to one agreed fit: a pool of the experts, or two rival distributions."""

import streamlit as st

from elicitation_core import InputError
from elicitation_core.distributions.families import FAMILIES
from elicitation_core.numbers import parse_number, parse_percent
from shelf_workshop.charts.distributions import curves
from shelf_workshop.desk import Desk
from shelf_workshop.presentation.distributions import family_name
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import agreeing
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.expert_pools import PoolSpecification, pool_of

KINDS = {
    "linear": "Linear: the average of the distributions",
    "log": "Logarithmic: only values that every expert thinks possible",
}
APART = "apart"
_FAMILIES = {name: family.label for name, family in FAMILIES.items()} | {"histogram": "histogram"}


def adopt(desk: Desk, unfolded: bool) -> None:
    """Draw the controls for proposing a pool of the experts' distributions as RIO's."""
    findings = desk.view.current
    quantity, disputed = findings.quantity, bool(findings.disagreements)
    form = Form(
        desk,
        f"pool-{quantity.id}",
        kind="linear",
        **{f"weight-{who}": "1" for who in findings.statements},
    )

    def recipe() -> PoolSpecification:
        experts = findings.statements
        return PoolSpecification(
            kind=form["kind"],
            weights={
                who: form.parsed(f"weight-{who}", f"Expert {who}'s weight", parse_number)
                for who in experts
            },
            families={who: family for who in experts if (family := form[f"family-{who}"])},
        )

    with st.expander("Adopt a pool of the experts instead", unfolded and not disputed, key="adopt"):
        if disputed:
            text.notice(
                "The experts disagree significantly, so the protocol calls for RIO's questions. "
                "Using a pool anyway is recorded as a departure.",
                "warning",
            )
            form.line("reason", "Why use the pool anyway?")
        else:
            text.say(
                "The experts do not disagree significantly, so you can propose the pool of their "
                "distributions as the RIO distribution. A disagreement is significant if one "
                "expert gives at least a 1 in 4 chance to values that another thinks implausible."
            )
        with navigation.folded("Kind of pool, weights and families", form.key("recipe")) as is_open:
            if is_open:
                form.radio("kind", "Kind of pool", KINDS)
                for who, distribution in findings.distributions.items():
                    with st.container(horizontal=True):
                        form.number(f"weight-{who}", f"Expert {who}'s weight", width=170)
                        own = family_name(distribution, quantity.scale)
                        form.select(
                            f"family-{who}", f"Expert {who}'s family", _FAMILIES, placeholder=own
                        )
        if is_open or form.is_begun:
            try:
                pool, _ = pool_of(findings.current_answers, quantity.scale, recipe())
            except InputError as error:
                text.notice(str(error), "problem")
            else:
                text.say(f"{family_name(pool, quantity.scale)}.")
                chart(curves(findings, beside={"Pool": pool}), "pool-preview")
        form.submit(
            "Show the pool to the group",
            lambda: agreeing.propose_pool(quantity.id, form["reason"] or "", recipe()),
        )


def two_views(desk: Desk) -> None:
    """Draw the controls for proposing two earlier attempts as rival views."""
    findings = desk.view.current
    quantity, scale = findings.quantity.id, findings.quantity.scale
    attempts = {
        a.number: f"Attempt {a.number}, with median {a.proposal.at(50, scale)}"
        for a in findings.attempts
        if a.proposal and not a.camps
    }
    if len(attempts) < 2:
        return
    first, second = list(attempts)[-2:]
    form = Form(desk, f"two-{quantity}", first=first, second=second, how=APART, share="50")

    def propose() -> Command:
        labelled = [(form[view], form[f"{view}-name"]) for view in ("first", "second")]
        if form["how"] == APART:
            return agreeing.propose_two(quantity, labelled)
        share = form.parsed("share", "The first view's weight", parse_percent)
        return agreeing.propose_two(quantity, labelled, form["how"], (share, 1 - share))

    with st.expander("Record two views, because the group cannot agree", key="two-views"):
        for view in ("first", "second"):
            with st.container(horizontal=True):
                form.select(view, f"The {view} view", attempts)
                form.line(
                    f"{view}-name", f"Name of the {view} view", placeholder="If the effect lasts"
                )
        form.radio(
            "how",
            "How should the two views be reported?",
            {APART: "Kept apart", "linear": "Pooled linearly", "log": "Pooled logarithmically"},
            horizontal=True,
        )
        if form["how"] != APART:
            form.number("share", "The first view's weight (%)", width=240)
        form.submit("Show the two views to the group", propose)
