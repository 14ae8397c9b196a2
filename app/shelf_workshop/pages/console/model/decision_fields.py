"""The fields in which the team names the base-case model, and changes decisions on the others."""

import streamlit as st

from elicitation_core.survival.catalogue import is_joint
from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.model.decision import KEEP, SEPARATELY, Arm, DecisionForm
from shelf_workshop.presentation import selection
from shelf_workshop.widgets import navigation, rows, text
from shelf_workshop.widgets.forms import Form

DECISIONS = {
    KEEP: "Carry forward",
    1: "Exclude: fit to the data",
    2: "Exclude: shape of the hazard",
    3: "Exclude: long-term survival",
}
_NAME_WIDTH, _DECISION_WIDTH, _MODEL_WIDTH = 260, 250, 310


def draw(desk: Desk, decisions: DecisionForm) -> None:
    """Draw the selectors for the base case and for a model to change, and what they open."""
    form, labels, shared = decisions.form, decisions.models, decisions.shared
    picker = Form(desk, f"changing-{decisions.group.key}", model=None)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if shared:
            choices = {name: labels[name] for name in shared}
            if len(decisions.arms) > 1:
                choices[SEPARATELY] = "A different model for each arm"
            form.select("base", "Base-case model", choices, width=_MODEL_WIDTH)
        label = "Exclude a model, or carry one forward"
        picker.select("model", label, labels, width=_MODEL_WIDTH, placeholder="Choose a model")
        if any(decisions.proposed):
            text.say(_why_proposed(decisions), style="quiet")
    with st.container(key="base-case-by-arm"):
        if decisions.is_separate and any(decisions.proposed):
            _base_case_by_arm(decisions)
    # A decision that departs from the proposal stays in view, with its reason.
    opened = {picker["model"], *decisions.departures}
    with st.container(key="changed-decisions"):
        for name in (name for name in labels if name in opened):
            arms = decisions.having(name)
            for arm in arms[:1] if is_joint(name) else arms:
                _row(decisions, arm, name)


def _base_case_by_arm(decisions: DecisionForm) -> None:
    form, columns = decisions.form, st.columns(len(decisions.arms))
    for number, (arm, column) in enumerate(zip(decisions.arms, columns, strict=True), 1):
        own = {name: decisions.models[name] for name in decisions.separate_models(arm)}
        with column:
            # A field's label is Markdown, so it cannot hold the name that a user gave.
            text.say("", f"Base-case model for {arm.subject.name}")
            label = f"Base-case model of arm {number}"
            form.select(f"base-{arm.subject.key}", label, own, label_visibility="collapsed")
    if decisions.needs_reason:
        form.passage("why-different", "Why the arms have different families", height=68)


def _why_proposed(decisions: DecisionForm) -> str:
    shared, proposed = decisions.shared, decisions.proposed[0]
    if not shared:
        return "No family is carried forward in every arm, so each arm has its own model."
    fitted = [name for name in shared if name in decisions.total_aics]
    if not fitted:
        return "No fitted model is carried forward."
    able = "" if proposed == fitted[0] else " that can be calibrated"
    where, summed = (
        (" in every arm", ", summed over the arms") if len(decisions.arms) > 1 else ("", "")
    )
    return (
        f"{decisions.models[proposed]} is proposed. Of the models carried forward{where}{able}, "
        f"it has the lowest AIC{summed}."
    )


def _row(decisions: DecisionForm, arm: Arm, name: str) -> None:
    form, field, label = decisions.form, arm.field(name), decisions.models[name]
    own = list(arm.analysis.own)
    called = f"your curves {own.index(name) + 1}" if name in own else label
    whose, numbered = "", ""
    if len(decisions.arms) > 1:
        whose = "Both arms" if is_joint(name) else arm.subject.name
        numbered = "" if is_joint(name) else f" in arm {decisions.arms.index(arm) + 1}"
    hidden = {"label_visibility": "collapsed"}
    with rows.row(f"decide-{field}"):
        with st.container(width=_NAME_WIDTH):
            text.say(f"\n{whose}" if whose else "", label)
        decision = f"Decision on {called}{numbered}"
        form.select(field, decision, DECISIONS, width=_DECISION_WIDTH, **hidden)
        if form[field]:
            why = f"Why {called} is excluded"
            form.passage(f"why-{field}", why + numbered, height=68, placeholder=why, **hidden)
        elif proposed := arm.appraisal.candidates[name].proposed:
            why = f"Why {called} is carried forward"
            with st.container(gap=None):
                form.line(f"keep-{field}", why + numbered, placeholder=why, **hidden)
                text.say(f"The proposal was to exclude it. {proposed.reason}", style="quiet")
        else:
            text.say("It passes all three steps.", style="quiet")


def reasons(decisions: DecisionForm) -> None:
    """Draw a fold with every model's decision and reason, its BIC and its parameters."""
    label = "Every model's decision, reason and parameters"
    with navigation.folded(label, "reasons", compact=True) as is_open:
        for arm in decisions.arms if is_open else ():
            appraisal, lines = arm.appraisal, []
            for name in appraisal.by_fit:
                excluded = decisions.exclusion(arm, name)
                said = f"Carried forward. {decisions.form[f'keep-{arm.field(name)}']}"
                if excluded:
                    said = f"Excluded at step {excluded.step}. {excluded.reason}"
                aic, _, bic, parameters = selection.fit(appraisal, name)
                lines.append([appraisal.label(name), said, aic, bic, parameters])
            for name, why in appraisal.failures.items():
                lines.append([appraisal.label(name), f"Could not be fitted. {why}", "–", "–", "–"])
            text.heading(arm.subject.name, 3)
            text.table(Table(["Model", "Decision", "AIC", "BIC", "Parameters"], lines))
