"""The life table, and the general-population cohort matched to each trial's patients."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import streamlit as st

from elicitation_core import InputError
from elicitation_core.numbers import (
    fixed,
    listed,
    number,
    parse_number,
    percent,
    typed_percent,
    whole_percent,
)
from elicitation_core.survival.population import Summary
from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.model import life_table
from shelf_workshop.pages.console.setup import life_table_file, onward
from shelf_workshop.widgets import refusals, text, uploads
from shelf_workshop.widgets.confirming import confirmed
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import data
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.questions.quantities import Survival, cohort_of
from shelf_workshop.workshop.service import trial_queries

Asked = Sequence[tuple[Survival, Findings]]


class Scope(NamedTuple):
    """A group of patients whose summary age and sex can be entered.

    `key` identifies the group in widget keys, so it contains no text that a user typed.
    """

    key: str
    label: str
    saved: Summary | None
    give: Callable[[Summary | None], Command]


def section(desk: Desk) -> bool:
    """Draw the set-up page for the life table, and for matching it to each trial's patients.

    Return whether the page has its own button for the next step.
    """
    text.say(
        "The life table shows the experts how long people of the same age and sex live in the "
        "general population. It is also needed to extrapolate survival beyond five years, unless "
        "you give a reason why no life table applies. The same table is used for the whole "
        "workshop."
    )
    with st.container(key="after-the-meeting"):
        life_table.warn_if_finished(desk)
    with st.container(key="life-table"):
        life_table_file.section(desk)
    life_table.show_waiver(desk)
    if desk.console.life_table is None:
        is_uploading = uploads.holds(life_table_file.UPLOAD)
        if not (is_uploading or desk.console.no_life_table):
            with st.expander("If no life table applies", key="no-table"):
                life_table.waiver_form(desk)
        return is_uploading
    trials: dict[str, list[tuple[Survival, Findings]]] = {}
    for findings in desk.view.findings.values():
        if survival := findings.quantity.survival:
            trials.setdefault(survival.trial_id, []).append((survival, findings))
    figures: list[tuple[Scope, Form]] = []
    for trial, asked in trials.items():
        with st.container(key=f"cohorts-{trial}"):
            figures += _trial_cohorts(desk, trial, asked)
    has_changes = any(form.is_changed for _, form in figures)
    onward.button(desk, "population", partial(_save_typed_figures, desk, figures), has_changes)
    for _, form in figures:
        refusals.show(form.key("onward"))
    return True


def _save_typed_figures(desk: Desk, figures: Sequence[tuple[Scope, Form]]) -> bool:
    """Save every group's typed figures, and return whether all were accepted."""
    for scope, form in figures:
        form.collect()
        if not form.is_changed:
            continue
        if not desk.send(form.key("onward"), partial(_match, scope, form)):
            return False
        form.discard()
    return True


def _trial_cohorts(desk: Desk, trial: str, asked: Asked) -> list[tuple[Scope, Form]]:
    """Draw a trial's match to the life table, and return each group with its form of figures."""
    text.heading(desk.view.sources[asked[0][0].dataset], 3)
    # Dictionaries serve as ordered sets, since quantities may share a cohort.
    rows: dict[tuple[str, ...], None] = {}
    faults: dict[str, None] = {}
    for survival, findings in asked:
        if findings.evidence and (matched := findings.evidence.population):
            how = (
                "Each patient's age and sex"
                if matched.from_patients
                else "Mean age and percentage of men"
            )
            alive = f"{percent(matched.survival[-1])} at {survival.time(matched.times[-1])}"
            figures = fixed(matched.mean_age, 1), whole_percent(matched.male_share), alive
            rows[survival.group, how, *figures] = None
        else:
            faults[_why_unmatched(desk, survival)] = None
    if rows:
        header = ["Patients", "Matched on", "Mean age", "Men", "General-population survival"]
        text.table(Table(header, list(rows)))
    for fault in faults:
        text.notice(fault, "warning")
    scopes = _scopes(desk, trial, asked)
    forms = {key: _figures_form(desk, scope) for key, scope in scopes.items()}
    is_typed = any(form.is_changed for form in forms.values())
    label = "Match on a different age and sex"
    with st.container() if faults else st.expander(label, is_typed, key=f"as-{trial}"):
        choice = Form(desk, f"cohort-for-{trial}", scope=trial)
        if len(scopes) > 1:
            labels = {key: scope.label for key, scope in scopes.items()}
            choice.select("scope", "Figures for", labels, width=420)
        if own := [f"“{s.label}”" for key, s in scopes.items() if s.saved and key != trial]:
            text.say(f"Separate figures have been saved for {listed(own)}.", style="quiet")
        chosen = choice["scope"] if choice["scope"] in scopes else trial
        _draw_figures(desk, scopes[chosen], forms[chosen], is_needed=bool(faults))
    return [(scopes[key], form) for key, form in forms.items()]


def _why_unmatched(desk: Desk, survival: Survival) -> str:
    try:
        table, cohort = desk.query(trial_queries.cohort, survival)
        cohort.survival(table, 0)
    except InputError as error:
        return str(error)
    return f"{survival.label} has no match in the general population."


def _scopes(desk: Desk, trial: str, asked: Asked) -> dict[str, Scope]:
    given, give = desk.console.cohorts, partial(data.give_cohort, trial)
    scopes = [Scope(trial, "The whole trial", given.get(cohort_of(trial)), give)]
    subgroups = {survival.subgroup: survival.dataset for survival, _ in asked if survival.subgroup}
    for subgroup, digest in subgroups.items():
        saved = given.get(cohort_of(trial, subgroup))
        scopes.append(Scope(f"in-{digest}", subgroup, saved, partial(give, subgroup=subgroup)))
    for survival, findings in {s.curve: (s, f) for s, f in asked}.values():
        if saved := given.get(survival.curve):
            quantity, label = findings.quantity.id, survival.label
            scopes.append(Scope(quantity, label, saved, partial(data.summarise_cohort, quantity)))
    return {scope.key: scope for scope in scopes}


def _figures_form(desk: Desk, scope: Scope) -> Form:
    typed = dict.fromkeys(("age", "sd", "men"), "")
    if saved := scope.saved:
        ages = {"age": number(saved.mean_age, 12), "sd": number(saved.age_sd, 12)}
        typed = {**ages, "men": typed_percent(saved.male_share)}
    return Form(desk, f"cohort-{scope.key}", **typed)


def _match(scope: Scope, form: Form) -> Command:
    whose = f"{scope.label}, "
    summary = Summary(
        mean_age=form.parsed("age", whose + "mean age", parse_number),
        age_sd=form.optional("sd", whose + "standard deviation of age", parse_number) or 0,
        male_share=form.percentage("men", whose + "percentage of men"),
    )
    return scope.give(summary)


def _draw_figures(desk: Desk, scope: Scope, form: Form, is_needed: bool) -> None:
    with st.container(horizontal=True):
        form.number("age", "Mean age at baseline", width=220)
        form.number("sd", "Standard deviation of age", placeholder="Optional", width=220)
        form.number("men", "Men (%)", width=220)
    with st.container(horizontal=True):
        # Figures that are still needed are saved by the button that leads to the next page.
        if not is_needed:
            form.submit("Match on these figures", partial(_match, scope, form))
        if scope.saved:
            confirmed(
                desk,
                "Remove these figures",
                form.key("own"),
                scope.give(None),
                "These patients will be matched on the figures for the whole trial if there are "
                "any, and otherwise on their own ages and sexes.",
                "Yes, remove these figures",
            )
