"""The workshop's trial data."""

import streamlit as st

from shelf_workshop.charts import trials
from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.setup import choosing, digitised, trial_file
from shelf_workshop.pages.console.setup.confirming import PendingImport
from shelf_workshop.presentation.comparators import removal_warning
from shelf_workshop.widgets import navigation, text, unfinished_uploads, uploads
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.confirming import confirmed
from shelf_workshop.widgets.console import comparator
from shelf_workshop.workshop.commands import data
from shelf_workshop.workshop.questions.datasets import DatasetFacts, by_trial
from shelf_workshop.workshop.questions.quantities import Survival
from shelf_workshop.workshop.service import trial_queries

SOURCES = {"Patient-level data": trial_file.section, "Only a published curve": digitised.section}
# What to do if a reload has emptied each upload box.
RESUMING = {
    trial_file.UPLOAD: "Upload the same file again, and your answers will be restored.",
    digitised.CURVES: "Choose “Only a published curve” and upload the same files again, and what "
    "you typed will be restored.",
}


def section(desk: Desk) -> bool:
    """Draw the set-up page for trial data, and return whether an upload is under way.

    Using that upload is then the next step, so the usual “Go on” button is hidden.
    """
    datasets, importing = desk.console.datasets, PendingImport(desk, data.add_trial)
    if trial_file.held(importing):
        upload(importing)
        return True
    for trial, parts in by_trial(datasets).items():
        with st.container(border=True, key=f"data-{trial}"):
            _card(desk, parts)
    is_unfinished = any(unfinished_uploads.exists(desk, importing.slot(s)) for s in RESUMING)
    in_use = is_under_way(importing) or is_unfinished
    more = navigation.folded("Add more data", f"more-{len(datasets)}", in_use)
    with more if datasets else st.container():
        if not (datasets or is_under_way(importing)):
            text.say(
                "Upload the trial's data if the experts will judge survival. Other kinds of "
                "question need no data, so for those you can go straight on to the quantities."
            )
        upload(importing)
    return is_under_way(importing)


def is_under_way(importing: PendingImport) -> bool:
    """Return whether a file has been uploaded for this import and not yet used."""
    return uploads.holds(*map(importing.slot, (trial_file.UPLOAD, *digitised.UPLOADS)))


def upload(importing: PendingImport) -> None:
    """Draw the choice between patient-level data and a published curve, and its upload form."""
    for slot, advice in RESUMING.items():
        unfinished_uploads.track(importing.desk, importing.slot(slot), advice)
    if trial_file.held(importing):
        trial_file.section(importing)
        return
    key = importing.slot("data-source")
    source = st.radio(
        "I have",
        list(SOURCES),
        horizontal=True,
        key=key,
        persist_state="session",
        label_visibility="collapsed",
    )
    SOURCES[source](importing)


def _card(desk: Desk, parts: list[DatasetFacts]) -> None:
    first = parts[0]
    text.heading(first.label + (" (weighted)" if first.weighted else ""), 3)
    text.table(trials.parts_table(parts))
    comparator.section(desk, first.trial_id)
    with navigation.folded("Choose the time to ask about", f"choose-{first.trial_id}") as is_open:
        if is_open:
            choosing.section(desk, _choose_endpoint(parts))
    label = "See how the data were read, or remove them"
    with navigation.folded(label, f"read-{first.trial_id}") as is_open:
        if is_open:
            _remove_trial(desk, parts)
            for facts in parts:
                _how_it_was_read(desk, facts)
                if len(parts) > 1 and facts.digest not in desk.view.sources:
                    _remove_part(desk, facts)


def _remove_trial(desk: Desk, parts: list[DatasetFacts]) -> None:
    first, digests = parts[0], [facts.digest for facts in parts]
    if not desk.view.sources.keys().isdisjoint(digests):
        text.say("These data cannot be removed while any quantity uses them.", style="quiet")
        return
    confirmed(
        desk,
        "Remove these data",
        f"drop-{first.trial_id}",
        data.remove_trial(first.trial_id),
        f"“{first.label}” will be deleted, and can be restored only by importing it again."
        + removal_warning(desk.console, digests),
        "Yes, remove these data",
    )


def _remove_part(desk: Desk, facts: DatasetFacts) -> None:
    confirmed(
        desk,
        "Remove this part",
        f"drop-{facts.digest}",
        data.remove_trial(facts.trial_id, only=facts.digest),
        f"“{facts.part}” will be deleted, and the rest of the trial will be kept."
        + removal_warning(desk.console, [facts.digest]),
        "Yes, remove this part",
    )


def _choose_endpoint(parts: list[DatasetFacts]) -> DatasetFacts:
    if len(parts) == 1:
        return parts[0]
    by_name = {facts.part: facts for facts in parts}
    key = f"part-{parts[0].trial_id}"
    return by_name[
        st.selectbox("Endpoint and subgroup", list(by_name), key=key, persist_state="session")
    ]


def _how_it_was_read(desk: Desk, facts: DatasetFacts) -> None:
    text.say(" ".join(facts.reading), facts.part and f"{facts.part}.")
    for number, (name, traced) in enumerate(facts.digitised.items()):
        curve = Survival(dataset=facts.digest, arm=name, time_unit=facts.time_unit, target=0)
        content = trials.reconstruction(
            desk.query(trial_queries.arm, curve), traced, facts.time_unit
        )
        text.say(content.summary, f"{name}.")
        chart(content, f"traced-{facts.digest}-{number}")
    link = desk.export_url("trial-confidential.csv", data=facts.digest)
    st.link_button("Download these data for the SHELF R app (confidential)", link, type="tertiary")
