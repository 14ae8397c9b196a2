"""The workshop's trial data."""

import streamlit as st

from shelf_workshop.charts import trials
from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.setup import choosing, confirming, digitised, trial_file
from shelf_workshop.widgets import navigation, text, uploads
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.confirming import confirmed
from shelf_workshop.workshop.commands import data
from shelf_workshop.workshop.meeting.protocols import titled
from shelf_workshop.workshop.questions.datasets import DatasetFacts
from shelf_workshop.workshop.questions.quantities import Survival

SOURCES = {"Patient-level data": trial_file.section, "Only a published curve": digitised.section}


def section(desk: Desk) -> None:
    datasets = desk.console.datasets
    for facts in datasets:
        with st.container(border=True, key=f"data-{facts.digest}"):
            _card(desk, facts)
    in_use = uploads.holds(trial_file.UPLOAD, *digitised.UPLOADS)
    more = navigation.folded("Add more data", f"more-{len(datasets)}", in_use)
    with more if datasets else st.container():
        source = st.radio(
            "I have", list(SOURCES), horizontal=True, key="data-source", persist_state="session"
        )
        SOURCES[source](desk)


def _card(desk: Desk, facts: DatasetFacts) -> None:
    text.heading(titled(facts.label, facts.part) + (" (weighted)" if facts.weighted else ""), 3)
    confirming.arms_table(facts.arms, facts.time_unit)
    if facts.reading:
        text.say(" ".join(facts.reading), style="quiet")
    if facts.digitised:
        with navigation.folded("The reconstruction", f"traced-{facts.digest}") as is_open:
            for number, (name, traced) in enumerate(facts.digitised.items() if is_open else ()):
                curve = Survival(
                    dataset=facts.digest, arm=name, time_unit=facts.time_unit, target=0
                )
                content = trials.reconstruction(desk.arm(curve), traced, facts.time_unit)
                text.say(content.summary, f"{name}.")
                chart(content, f"traced-{facts.digest}-{number}")
    with navigation.folded("Choose the time to ask about", f"choose-{facts.digest}") as is_open:
        if is_open:
            choosing.section(desk, facts)
    with st.container(horizontal=True, vertical_alignment="center"):
        link = desk.export_url("trial-confidential.csv", data=facts.digest)
        st.link_button("Download for the SHELF R app (confidential)", link, type="tertiary")
        if facts.digest not in desk.view.sources:
            confirmed(
                desk,
                "Remove these data",
                f"drop-{facts.digest}",
                data.remove_trial(facts.trial_id),
                f"“{facts.label}” will be deleted. To have it back, you must import it afresh.",
                "Yes, remove these data",
            )
