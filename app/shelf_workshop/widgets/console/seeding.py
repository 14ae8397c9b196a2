"""The seeds' true values: entering and revealing them, correcting answers, and sharing scores."""

import streamlit as st

from elicitation_core.numbers import number, some_of
from shelf_workshop.desk import Desk
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.entry import fields
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import results
from shelf_workshop.workshop.privacy.views import ExpertView
from shelf_workshop.workshop.questions.quantities import Quantity


def _seeds(desk: Desk) -> list[Quantity]:
    return [f.quantity for f in desk.view.findings.values() if f.quantity.seed]


def true_value(desk: Desk, seed: Quantity) -> None:
    """Draw the form for one seed's true value and its source."""
    found, scale = desk.console.for_team[seed.id].realisation, seed.scale
    form = Form(
        desk,
        f"truth-{seed.id}",
        value=scale.typed(found.value if found else None),
        source=found.text if found else "",
    )
    with st.container(horizontal=True, vertical_alignment="bottom", key=f"enter-truth-{seed.id}"):
        label = "True value (%)" if scale.is_proportion else "True value"
        form.line("value", label, placeholder="Not known yet", width=160)
        form.line("source", "Source of the true value")

        def value() -> float | None:
            if scale.is_proportion and form["value"].strip():
                return form.percentage("value", "The true value")
            return form.optional("value", "The true value", scale.parse)

        form.submit(
            "Save the true value",
            lambda: results.answer_seed(seed.id, value(), form["source"]),
            primary=form.is_begun,
        )
    # A true value that was read from the trial's data has more digits than anyone needs.
    saved = f"Saved: {scale.stated(float(number(found.value)))}." if found else ""
    text.say("Not saved yet." if form.is_begun else saved, style="quiet")


def true_values(desk: Desk) -> None:
    """Show how many seed questions' true values are known, with forms to enter or change them."""
    seeds = _seeds(desk)
    if not seeds:
        text.say(
            "This workshop has no seed questions. You can make any quantity a seed question under "
            "“Set-up”."
        )
    elif desk.leads:
        known = sum(bool(desk.console.for_team[seed.id].realisation) for seed in seeds)
        text.say(f"entered for {some_of(known, len(seeds), 'seed question')}.", "True values:")
        with navigation.folded("Enter or change true values", "truths") as is_open:
            for seed in seeds if is_open else ():
                text.heading(seed.name, 3)
                true_value(desk, seed)


def correcting(desk: Desk) -> None:
    """Offer to correct an expert's answer to a seed whose true value has been revealed."""
    for_team = desk.console.for_team
    seeds = {seed.id: seed for seed in _seeds(desk) if for_team[seed.id].truth_revealed}
    if not (seeds and desk.leads):
        return
    with navigation.folded("Correct an expert's answer", "correct-seed") as is_open:
        if not is_open:
            return
        text.say(
            "Use this only for an answer that was recorded wrongly. The experts now know the true "
            "values, so they cannot change their minds. The record will give both versions and "
            "your reason, and the scores will use the corrected answer."
        )
        choice = Form(desk, "correct-seed")
        with st.container(horizontal=True):
            choice.select("seed", "Seed question", {q: seed.name for q, seed in seeds.items()})
            if choice["seed"] is None:
                return
            panel = {m.id: m for m in desk.console.panel if m.tasks[choice["seed"]].history.current}
            choice.select("expert", "Expert", {who: m.person.name for who, m in panel.items()})
        if choice["expert"]:
            _correction(desk, panel[choice["expert"]], seeds[choice["seed"]])


def _correction(desk: Desk, member: ExpertView, seed: Quantity) -> None:
    saved = member.tasks[seed.id].history.current
    assert saved
    lead = "Corrected, and saved as:" if saved.corrected else "Their saved answer:"
    text.say(f"{saved.in_words(seed.scale)}.", lead)
    typed = saved.statement.typed(seed.scale) if saved.statement else {}
    form = Form(desk, f"correct-{member.id}-{seed.id}", **typed)
    statement = fields.draw(form, seed).statement
    with st.container(key=form.key("read-back")):
        if statement and statement != saved.statement:
            text.say(f"{statement.in_words(seed.scale)}.", "The corrected answer:")
    form.line(
        "reason",
        "Reason for the correction",
        placeholder="What went wrong, in words that do not identify the expert",
    )
    rule = desk.console.rule
    with st.container(key=form.key("cost")):
        if rule and rule.uses_seeds and any(f.result for f in desk.view.findings.values()):
            text.notice(
                "The results are weighted by these scores. Saving a correction withdraws the "
                "results, along with any choice of models or joint result based on them, so you "
                "will need to compute them again.",
                "warning",
            )
    form.submit(
        "Save the correction",
        lambda: results.correct_seed_judgement(member.id, seed.id, form.texts, form["reason"]),
    )


def revealing(desk: Desk) -> None:
    """Draw the buttons that reveal the seeds' true values, and show experts their own scores."""
    console = desk.console
    revealed = [console.for_team[seed.id].truth_revealed for seed in _seeds(desk)]
    if not desk.leads:
        return
    is_due = desk.view.step.rules.awaits == "true_values"
    if not all(revealed) and (is_due or not console.seeds_obstacle):
        desk.gated(
            "Reveal the true values",
            "reveal-seeds",
            results.reveal_seeds(),
            console.seeds_obstacle,
            "Everyone will see the true values, including any that you enter later. The record "
            "gives no scores until they are revealed.",
        )
    if any(revealed) and any(findings.realisation for findings in desk.view.findings.values()):
        unaware = {member.id: member.person.name for member in console.panel if not member.score}
        text.say(
            f"shown to {some_of(len(console.panel) - len(unaware), len(console.panel), 'expert')}.",
            "Experts' own scores:",
        )
        if unaware:
            form = Form(desk, "share-scores", who="all")
            with st.container(horizontal=True, vertical_alignment="bottom"):
                form.select(
                    "who", "Who should see their own scores?", {"all": "Every expert", **unaware}
                )
                form.submit(
                    "Show their own scores",
                    lambda: results.share_scores(
                        list(unaware) if form["who"] == "all" else [form["who"]]
                    ),
                )
