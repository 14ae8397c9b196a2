"""The three steps of choosing a model, and the decision."""

import streamlit as st

from elicitation_core.survival.appraisal import Exclusion
from elicitation_core.survival.catalogue import LIFETIMES
from elicitation_core.survival.selection import Analysis
from shelf_workshop.charts import selection as charts
from shelf_workshop.desk import Desk
from shelf_workshop.documents.sections import selection
from shelf_workshop.documents.wording import phrases
from shelf_workshop.pages.console.model.subject import Subject
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.charts import chart
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import reporting
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.storage.drafts import Value

KEEP = 0
DECISIONS = {
    KEEP: "Carry forward",
    **{n: f"Exclude: {s[0].lower()}{s[1:]}" for n, s in selection.STEPS.items()},
}


def section(desk: Desk, subject: Subject, analysis: Analysis, basis: str) -> None:
    findings, appraisal = subject.findings, analysis.appraisal
    survival, evidence = findings.quantity.survival, findings.evidence
    assert survival and evidence
    text.heading(f"Step 1. {selection.STEPS[1]}")
    text.say(phrases.arm(evidence, survival))
    text.table(selection.fit_table(appraisal))
    chart(charts.curves(appraisal, evidence, survival), "model-curves")
    text.heading(f"Step 2. {selection.STEPS[2]}")
    text.say(selection.experts_view(appraisal))
    if findings.hazard and not analysis.is_unaided:
        text.bullets(
            point.text
            for topic in ("timing", "disagreement")
            for point in findings.hazard.on(topic)
        )
    text.table(selection.shape_table(appraisal, survival))
    chart(charts.hazards(appraisal, survival), "model-hazards")
    text.heading(f"Step 3. {selection.third_step(appraisal, survival)}")
    chart(charts.intervals(appraisal, survival), "model-intervals")
    with st.container(key="decision"):
        _decide(desk, subject, analysis, basis)


def _decide(desk: Desk, subject: Subject, analysis: Analysis, basis: str) -> None:
    quantity, appraisal = subject.findings.quantity, analysis.appraisal
    assert quantity.survival
    saved, on, fields = subject.saved, subject.on(appraisal), dict[str, Value]()
    document = "addendum" if on else "record"
    if saved and subject.on(saved.appraisal) != on:
        text.notice("Recording this will replace the choice that the addendum has now.")
        saved = None
    is_current = saved is not None and saved.basis == basis
    for name, candidate in appraisal.candidates.items():
        usual = saved.excluded.get(name) if saved and is_current else candidate.proposed
        fields |= {
            name: usual.step if usual else KEEP,
            f"why-{name}": usual.reason if usual else "",
            f"keep-{name}": saved.overruled[name].reason
            if saved and name in saved.overruled
            else "",
        }
    form = Form(desk, f"choice-{subject.key}{'-unaided' if analysis.is_unaided else ''}", **fields)
    text.heading("Your decision")
    if not is_current:
        text.say("This starts from the app's proposal. Change any of it, and give your reasons.")
    if saved and not is_current:
        text.notice(
            "The result, the view of the hazard or the life table has changed since your last "
            f"choice, which the {document} no longer gives. You had excluded: "
            + (
                " ".join(f"{LIFETIMES[n].label}: {e.reason}" for n, e in saved.excluded.items())
                or "nothing."
            ),
            "warning",
        )
    for name in appraisal.candidates:
        with st.container(horizontal=True, key=f"decide-{name}"):
            form.select(name, LIFETIMES[name].label, DECISIONS, width=290)
            if form[name]:
                form.line(f"why-{name}", f"Why {LIFETIMES[name].label} is excluded")
            elif appraisal.candidates[name].proposed:
                form.line(f"keep-{name}", f"Why {LIFETIMES[name].label} is kept after all")

    def kept() -> list[str]:
        return [name for name in appraisal.candidates if not form[name]]

    def record() -> Command:
        excluded = {
            name: Exclusion(step=form[name], reason=form[f"why-{name}"])
            for name in appraisal.candidates
            if form[name]
        }
        # Drawn now, so that no other seat waits while the command asks for them.
        analysis.summaries(kept())
        why = {name: form[f"keep-{name}"] for name in kept()}
        return reporting.choose_models(
            quantity.id,
            subject.view,
            basis,
            horizon=appraisal.horizon,
            discount=appraisal.discount,
            excluded=excluded,
            why_kept=why,
            on=on,
        )

    text.notice(selection.verdict(kept()), "info" if kept() else "warning")
    same_settings = saved and (saved.appraisal.horizon, saved.appraisal.discount) == (
        appraisal.horizon,
        appraisal.discount,
    )
    if not (saved and is_current and same_settings) or form.is_begun:
        form.submit("Record this choice", record, primary=True)
        return
    text.notice(f"This choice is in the {document}.", "good")
    if saved.draws:
        text.heading(selection.restricted_mean(quantity.survival))
        text.table(selection.means_table(saved.appraisal, saved.draws, quantity.survival))
        navigation.go_button("Go on to the curves", "part", "curves", "to-curves", primary=True)
