"""Comparing a later data cut with the earlier one and with the results, and its addendum."""

import streamlit as st

from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.afterwards import adding
from shelf_workshop.presentation import hindsight, later_cut_summary
from shelf_workshop.presentation.hindsight import LaterCutFindings
from shelf_workshop.widgets import memory, navigation, text
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.confirming import confirmed
from shelf_workshop.widgets.console import doubts, offers, redacting
from shelf_workshop.widgets.console.offers import Offer
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import later_cuts
from shelf_workshop.workshop.meeting.later_cuts import LaterCut
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.service.live import Workshop

ADDENDUM = Offer(
    "The addendum",
    "A dated supplement to the report and the record.",
    ["addendum.docx", "addendum.html", "addendum.json"],
)


def section(desk: Desk) -> None:
    """Draw a later data cut's comparison with the results, and the controls for adding a cut."""
    cuts = desk.console.later_cuts
    may_add = desk.view.is_finished and adding.trials_with_results(desk)
    if not cuts:
        text.say(
            "When the trial has longer follow-up, add the new data cut here. You can then compare "
            "it with the elicited distributions, choose the models again and download a dated "
            "addendum. The record and its approvals do not change, and the experts are not shown "
            "the new data."
        )
        if not may_add:
            text.notice(
                "You can add a later data cut once the meeting has finished with at least one "
                "result."
            )
        elif desk.leads:
            adding.section(desk)
        else:
            text.notice("Only the facilitator can add a later data cut.")
        return
    # A new form for each new cut, so that the one just added is the one shown.
    newest = next(reversed(cuts))
    form = Form(desk, f"later-cut-{newest}", which=newest)
    if len(cuts) > 1:
        form.select("which", "Data cut", {key: cut.title for key, cut in cuts.items()})
    cut = cuts.get(form["which"], cuts[newest])
    with st.container(key=f"cut-{cut.id}"):
        _draw_cut(desk, cut)
    if desk.leads and may_add:
        with navigation.folded("Add another cut", f"another-{newest}") as is_open:
            if is_open:
                adding.section(desk)


def _draw_cut(desk: Desk, cut: LaterCut) -> None:
    session = desk.query(Workshop.addendum, cut.id)
    found = memory.remembered(
        "revisited", (cut.id, desk.version), lambda: LaterCutFindings.all_in(session)
    )
    text.heading(cut.title)
    if found:
        _verdicts(found)
    if cut.matches:
        for why, which in later_cut_summary.not_compared(session).items():
            text.notice(which, "warning", why)
    if desk.leads:
        with st.container(key="matching"):
            adding.name_matching(desk, cut)
    if found:
        with st.container(key="closer"):
            _result_detail(desk, found)
        _model_choices(desk, cut, found)
        with st.container(key="addendum"):
            _addendum(desk, cut, session, is_next=bool(cut.choices))
    if desk.leads:
        confirmed(
            desk,
            "Remove this cut",
            f"drop-{cut.id}",
            later_cuts.remove_cut(cut.id),
            "This data cut and the models chosen for it will be deleted. The record will not "
            "change, and any other addendum will say that a data cut was removed.",
            "Yes, remove this cut",
        )


def _verdicts(found: list[LaterCutFindings]) -> None:
    if odd := dict.fromkeys(e.survival.label for e in found if not e.comparison.curves_agree):
        text.notice(
            f"{'; '.join(odd)}. Check the file, its unit of time, and how its names are matched.",
            "problem",
            "This data cut does not match the Kaplan-Meier curve that the experts saw:",
        )
    against = any(each.disagrees for each in found)
    confirmed_all = not odd and all(each.is_tested for each in found)
    tone: text.Tone = "warning" if against else "good" if confirmed_all else "info"
    text.notice(hindsight.headline(found), tone)
    text.table(hindsight.verdict_table(found))
    text.table(hindsight.data_table(found), folded_as="Patients and events in each data cut")
    if overall := hindsight.overall_table(found):
        text.table(overall, folded_as="Overall accuracy of the results, the pool and each expert")


def _result_detail(desk: Desk, found: list[LaterCutFindings]) -> None:
    by_id = {each.findings.quantity.id: each for each in found}
    form = Form(desk, "revisited", which=next(iter(by_id)))
    form.select("which", "Show details for", {key: each.title for key, each in by_id.items()})
    each = by_id[form["which"]]
    if each.comparison.changed_since:
        text.notice(hindsight.CHANGED_SINCE, "warning")
    text.say(each.comparison_of_cuts)
    text.say(each.comparison_with_result)
    chart(each.curves, "both-cuts")
    if fared := each.accuracy_chart:
        text.heading("Accuracy of each result", 3)
        text.say(f"{fared.summary} Experts have the same letters as in the record.")
        chart(fared, "fared")
    with st.expander("How agreement is judged", key="agreement-rules"):
        for lead, rule in later_cut_summary.RULES.items():
            text.say(rule, lead)


def _model_choices(desk: Desk, cut: LaterCut, found: list[LaterCutFindings]) -> None:
    def go() -> None:
        Form(desk, "modelling").update(cut=cut.id)
        navigation.keep("part", "")
        navigation.go(navigation.SECTION, "model")

    text.heading("The models")
    text.say(
        f"{later_cut_summary.chosen_again(found)} The models reported in the record do not change."
    )
    if (table := later_cut_summary.models_table(found)).rows:
        text.table(table)
    st.button(
        "Choose the models on this cut",
        key="to-later-models",
        on_click=go,
        type="secondary" if cut.choices else "primary",
    )


def _addendum(desk: Desk, cut: LaterCut, session: Session, is_next: bool) -> None:
    text.heading("The addendum")
    found = desk.query(Workshop.doubts, cut.id)
    if any(doubt.means_expert is None for doubt in found):
        text.notice(doubts.UNSETTLED.format("addendum"), "warning", "Check these words first.")
    doubts.settle(desk, found, "addendum", in_addenda=True)
    doubts.reconsider(desk, found, "addendum", in_addenda=True)
    with st.container(key="which-copy"):
        copy = offers.choose_copy(desk) if session.confidential else ""
    offers.show(desk, [ADDENDUM], copy, is_next, cut=cut.id)
    with st.container(key="clearing"):
        if copy:
            redacting.clearing(desk, session)
    if desk.leads and (cut.confidential or cut.id not in session.confidential):
        label = (
            "Remove the confidential marking"
            if cut.confidential
            else "Mark this cut as confidential"
        )
        command = later_cuts.mark_cut(cut.id, not cut.confidential)
        desk.button(label, f"mark-cut-{cut.confidential}", command)
