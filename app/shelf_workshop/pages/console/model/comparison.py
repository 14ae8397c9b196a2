"""The tab on which one comparison's models are chosen, with its gain always in view."""

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.model import choice, recording, results, subject
from shelf_workshop.pages.console.model.decision import DecisionForm
from shelf_workshop.pages.console.model.outcome import outcome_of
from shelf_workshop.pages.console.model.settings import SettingsForm
from shelf_workshop.pages.console.model.subject import EconomicModel, Group
from shelf_workshop.widgets import navigation, refusals, text
from shelf_workshop.widgets.console import comparator


def section(desk: Desk, model: EconomicModel) -> None:
    """Draw the model's settings, and one comparison's gain, choice of models and results."""
    settings = SettingsForm(desk, model)
    uses = [subject.data_in_use(desk, group) for group in model.groups]
    settings.draw(asks_analysis=not all(on and on.unaided for on in uses))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=720):
            group = subject.choose_group(desk, model.groups)
        beside = st.container(width="content", key="accept-all-place")
    with st.container(key="model-questions"):
        if len(model.groups) > 1:
            recording.overview(model)
        _ask_for_comparator(desk, group)
        subject.ask_about_later_data(desk, group)
    if not settings.has_horizon:
        text.say("Type the economic model's time horizon to fit the models and see the results.")
        return
    tab = navigation.chosen("results", results.TABS)
    with st.container(key="model-fitting"), st.spinner("Fitting the models"):
        decisions = DecisionForm(desk, group, settings.read())
        recorder = recording.Recorder(desk, model, settings, decisions)
        unrecorded = recorder.unrecorded()
        outcome = outcome_of(desk, model, decisions, unrecorded, tab == "scenarios")
    with beside:
        recorder.accept_all_button()
    with st.container(key="model-notices"):
        recorder.notices()
    with st.container(key="gain-bar"):
        with st.container(horizontal=True, vertical_alignment="center"):
            results.headline(decisions, outcome)
            with st.container(width="content"):
                recorder.record_button(is_recorded=not unrecorded)
        refusals.show("record-choice")
    with st.container(key="model-warnings"):
        results.warnings(model, decisions, outcome)
    with st.container(key=f"choice-{group.key}"):
        choice.section(desk, decisions)
    with st.container(key=f"results-{group.key}"):
        results.section(desk, model, decisions, outcome, tab)


def _ask_for_comparator(desk: Desk, group: Group) -> None:
    trial = group.arms[0].survival.trial_id
    if comparator.is_unanswered(desk, trial):
        text.notice("No gain or hazard ratio can be given until the comparator is named.")
        comparator.ask(desk, trial)
