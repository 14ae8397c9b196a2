"""Choosing the aggregation rule, and computing the results by it."""

import streamlit as st

from elicitation_core.numbers import count, number, parse_number
from shelf_workshop.desk import Desk
from shelf_workshop.presentation.scores import rule_in_words
from shelf_workshop.widgets import sized_trials, text
from shelf_workshop.widgets.confirming import confirmed
from shelf_workshop.widgets.console import clashes
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import results
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.rules import AGGREGATIONS, BACKGROUNDS, Rule

_SETTINGS = {"overshoot": "Overshoot", "cut_off": "Cut-off", "power": "Calibration power"}
_ABOUT_SETTINGS = (
    "These are the settings of Cooke's Classical Model, and the defaults suit most workshops. An "
    "expert's information score says how much narrower their distribution is than a flat one "
    "that spans all the experts' answers. The background measure says whether that distribution "
    "is flat on the ordinary (uniform) scale or on the logarithmic scale. The overshoot widens "
    "the flat distribution: 0.1 adds 10% of its width at each end. An expert whose statistical "
    "accuracy is below the cut-off gets no weight. Setting the calibration power below 1 makes "
    "the experts' statistical accuracy scores more alike, and so evens out their weights."
)


def settings_form(desk: Desk, name: str, rule: Rule) -> Form:
    """Return the form for the Classical Model's settings, starting from a rule's."""
    numbers = {field: number(getattr(rule, field), 12) for field in _SETTINGS}
    return Form(desk, name, background=rule.background, **numbers)


def settings_fields(form: Form) -> None:
    """Draw the fields for the Classical Model's settings."""
    with st.container(horizontal=True):
        form.select("background", "Background measure", BACKGROUNDS, width=260)
        for field, label in _SETTINGS.items():
            form.number(field, label, width=150)
    text.say(_ABOUT_SETTINGS, style="quiet")


def with_settings(form: Form, rule: Rule) -> Rule:
    """Return a copy of the rule with the settings that the form holds."""
    numbers = {field: form.parsed(field, label, parse_number) for field, label in _SETTINGS.items()}
    return rule.model_copy(update={**numbers, "background": form["background"]})


def computing(desk: Desk) -> None:
    """Draw the controls for choosing the aggregation rule and computing the results by it."""
    rule, obstacle = desk.console.rule, desk.console.aggregate_obstacle
    computed = any(findings.result for findings in desk.view.findings.values())
    if rule:
        text.say(rule_in_words(rule), "Aggregation rule:")
    elif not desk.leads:
        text.say("Scores will appear once the facilitator has recorded the aggregation rule.")
    if not desk.leads:
        return
    clashes.under_rule(desk)
    is_due = desk.view.step.rules.awaits == "results"
    if not obstacle or (rule and is_due and not computed):
        aside = "Everyone will see the results and the individual judgements."
        seeds = (q for q, findings in desk.view.findings.items() if findings.quantity.seed)
        unknown = sum(not desk.console.for_team[q].realisation for q in seeds)
        if rule and rule.uses_seeds and unknown:
            text.notice(
                f"You have not yet entered a true value for {count(unknown, 'seed question')}. If "
                "you compute the results now, they will use only the known values, and will be "
                "withdrawn when you enter another.",
                "warning",
            )
        if not is_due:
            text.notice(
                "Some target questions have no result at present. Press “Compute the results”.",
                "warning",
            )
        desk.gated("Compute the results", "aggregate", results.aggregate(), obstacle, aside)
    if computed:
        confirmed(
            desk,
            "Change the rule, or count a late answer",
            "set-aside",
            results.set_results_aside(),
            "This withdraws the results, along with any choice of models or joint result based on "
            "them. The record will report that they were withdrawn."
            + sized_trials.if_reopened(desk, desk.view.findings),
            "Withdraw the results",
        )
    else:
        _choose(desk, rule)


def _choose(desk: Desk, rule: Rule | None) -> None:
    form = settings_form(desk, "rule", rule or Rule(aggregation="best"))
    form.default("aggregation", rule.aggregation if rule else "best")
    if rule and not form.is_begun:
        form.opener("Change the rule")
        return
    text.say(
        "Decide how the experts will be weighted before you see their scores. The record lists "
        "any later change."
    )
    form.select("aggregation", "Aggregate by", AGGREGATIONS, width=520)
    names = {member.id: member.person.name for member in desk.console.panel}
    names |= dict.fromkeys(desk.console.erased, "An expert who has been erased")
    names = names if form["aggregation"] == "own" else {}
    for n, (who, name) in enumerate(names.items(), 1):
        form.default(who, number(rule.weights.get(who, 1) if rule else 1))
        with st.container(horizontal=True, vertical_alignment="center"):
            form.number(who, f"Weight {n}", label_visibility="collapsed", width=100)
            text.say(name)
    if Rule(aggregation=form["aggregation"]).uses_seeds:
        settings_fields(form)

    def choose() -> Command:
        weights = {who: form.parsed(who, name, parse_number) for who, name in names.items()}
        chosen = Rule(aggregation=form["aggregation"], weights=weights)
        return results.choose_rule(with_settings(form, chosen))

    form.submit("Record the rule", choose, primary=True)
    if rule:
        form.cancel()
