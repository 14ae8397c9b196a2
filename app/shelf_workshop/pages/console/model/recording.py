"""Recording the decisions on one comparison or on them all, and updating the results."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from elicitation_core import InputError, numbers
from elicitation_core.numbers import count, listed
from elicitation_core.survival.fitted import AnalysisKind
from shelf_workshop.charts.spec import Table
from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.model.decision import DecisionForm
from shelf_workshop.pages.console.model.settings import ModelSettings, SettingsForm
from shelf_workshop.pages.console.model.subject import EconomicModel, Group
from shelf_workshop.presentation import gains, selection
from shelf_workshop.widgets import navigation, refusals, text
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.commands.modelling import choose_models
from shelf_workshop.workshop.meeting.named_results import named_comparisons
from shelf_workshop.workshop.queries.decisions import Decision
from shelf_workshop.workshop.service import model_queries


@dataclass(frozen=True)
class Recorder:
    """The buttons that record choices of model, while `decisions` are open on the page."""

    desk: Desk
    model: EconomicModel
    settings: SettingsForm
    decisions: DecisionForm

    @property
    def _others(self) -> list[Group]:
        return [group for group in self.model.groups if group is not self.decisions.group]

    def _following(self, settings: ModelSettings, besides: Sequence[Group]) -> list[DecisionForm]:
        """Return the recorded decisions that must be recorded again to share these settings."""
        return [
            DecisionForm(self.desk, group, settings, uses_draft=False)
            for group in self._others
            if group.status == "Recorded"
            and not settings.are_recorded_for(group)
            and not any(group is other for other in besides)
        ]

    def unrecorded(self) -> list[Decision]:
        """Return the decisions that recording the open comparison would send, if it has changed."""
        own, settings = self.decisions, self.decisions.settings
        following = self._following(settings, ())
        is_renamed = settings.analysis != self.settings.recorded_analysis and not own.is_unaided
        if own.is_recorded and not (following or is_renamed):
            return []
        return [decision for form in (own, *following) for decision in form.decisions()]

    def _command(self, decisions: Sequence[Decision], analysis: AnalysisKind | None) -> Command:
        st.toast("Calculating every analysis and scenario.")
        # The command then finds the results ready, and delays no other seat.
        self.desk.query(model_queries.draft, decisions, analysis, self.model.cut).results()
        return choose_models(decisions, analysis, self.model.cut)

    def _button(self, label: str, key: str, groups: Sequence[Group], primary: bool) -> None:
        """Draw a button that records these groups' decisions, and then clears their drafts."""
        forms: list[DecisionForm] = []

        def command() -> Command:
            settings, shown = self.settings.read(), self.decisions
            for group in groups:
                is_shown = group is shown.group and settings == shown.settings
                forms.append(shown if is_shown else DecisionForm(self.desk, group, settings))
            forms.extend(self._following(settings, groups))
            for form in forms:
                if form.group is not shown.group and form.lacks_reason:
                    raise InputError(
                        f"A decision on “{form.group.title}” needs a reason. Open that comparison "
                        "and give one."
                    )
            decisions = [decision for form in forms for decision in form.decisions()]
            return self._command(decisions, settings.analysis)

        def press() -> None:
            self.settings.form.collect()
            self.decisions.form.collect()
            if self.desk.send(key, command):
                self.settings.form.discard()
                for each in forms:
                    each.form.discard()

        st.button(label, key=key, on_click=press, type="primary" if primary else "secondary")

    def record_button(self, is_recorded: bool) -> None:
        """Draw the button that records the open comparison, or say that it is recorded."""
        if is_recorded and not self.model.needs_updating:
            text.notice(f"This choice is in the {self.model.document}.", "good")
        elif not is_recorded:
            self._button("Record this choice", "record-choice", [self.decisions.group], True)

    def _waiting(self) -> list[Group]:
        return [
            group
            for group in self.model.groups
            if group.status != "Recorded"
            or (group is self.decisions.group and not self.decisions.is_recorded)
        ]

    def accept_all_button(self) -> None:
        """Draw the button that records every comparison which is waiting, if others are."""
        waiting = self._waiting()
        if any(group is not self.decisions.group for group in waiting):
            noun = "comparison" if any(len(group.arms) > 1 for group in waiting) else "arm"
            which = "every" if len(waiting) == len(self.model.groups) else "every remaining"
            self._button(f"Accept the proposals for {which} {noun}", "accept-all", waiting, False)
        elif not waiting and self.model.results:
            navigation.go_button("Go on to the workbook", "part", "workbook", "to-workbook")

    def notices(self) -> None:
        """Say if the results or the open comparison's recorded choice no longer count."""
        group, document = self.decisions.group, self.model.document
        refusals.show("accept-all")
        if self.model.needs_updating:
            self._out_of_date_results()
        if group.status == "Out of date":
            text.notice(
                "An elicited distribution, the group's view of the hazard or the life table has "
                f"changed since your last choice, so the {document} no longer gives it. Below is "
                "the new proposal, with your own decisions and reasons kept. Check that they still "
                "hold.",
                "warning",
            )
        elif any(arm.subject.saved and not arm.earlier for arm in self.decisions.arms):
            text.notice("Recording this will replace the choice that the addendum has now.")
        if following := self._following(self.decisions.settings, ()):
            others = listed([f"“{form.group.title}”" for form in following])
            text.notice(
                "The economic model has one horizon, discount rate and mortality ratio, so "
                f"recording this will also update {others}. Your decisions there are kept."
            )
        self._earlier_release()

    def _out_of_date_results(self) -> None:
        lead = f"The results are out of date, so the {self.model.document} gives no gain."
        to_revisit = ("Out of date", "Recorded arm by arm")
        if lapsed := [f"“{g.title}”" for g in self.model.groups if g.status in to_revisit]:
            text.notice(f"Record the choice again for {listed(lapsed)}.", "warning", lead)
            return
        cause = "The comparator, waning, a correlation or an indirect comparator has changed."
        text.notice(cause, "warning", lead)
        key = "update-results"

        def press() -> None:
            self.desk.send(key, lambda: self._command([], None))

        st.button("Update the results", key=key, on_click=press, type="primary")
        refusals.show(key)

    def _earlier_release(self) -> None:
        arms = self.decisions.group.arms
        kept = [(arm, arm.standing) for arm in arms if arm.standing and not arm.standing.in_results]
        if not kept:
            return
        text.notice(
            f"The {self.model.document} keeps its figures, which include no gain. This page shows "
            "the current proposal, with your own decisions kept. Recording it replaces those "
            "figures, and the experts will then need to approve the report again.",
            lead="This choice was recorded with an earlier release.",
        )
        for arm, choice in kept:
            if choice.draws:
                table = selection.means_table(choice.appraisal, choice.draws, arm.survival)
                text.table(table, folded_as=f"The recorded means for {arm.name}")


def overview(model: EconomicModel) -> None:
    """Draw a folded table of every comparison, with its status and any recorded gain."""
    findings = [arm.findings for arm in model.subjects]
    results = model.results
    compared = named_comparisons(results, findings, model.indirect_names) if results else []
    rows = []
    for group in model.groups:
        keys, said = {arm.curve for arm in group.arms}, []
        own = [c for c in compared if (c.result.intervention, c.result.views[1]) in keys]
        for each in own:
            if found := each.difference():
                lead = f"{gains.versus(each)}: " if len(own) > 1 else ""
                over = f" over {numbers.years(each.result.horizon)}"
                said.append(lead + numbers.with_interval(found.gain.plain) + over)
        chosen = [arm.standing for arm in group.arms if arm.standing]
        labels = (c.appraisal.label(c.carried[0]) if c.carried else "None" for c in chosen)
        models = "; ".join(dict.fromkeys(labels))
        rows.append([group.title, group.status, models or "–", "\n".join(said) or "–"])
    done = sum(group.status == "Recorded" for group in model.groups)
    noun = "comparison" if any(len(group.arms) > 1 for group in model.groups) else "arm"
    header = [
        noun.capitalize(),
        "Status",
        "Base-case model",
        "Recorded gain in years (90% interval)",
    ]
    shown = slice(None if compared else -1)
    table = Table(header[shown], [row[shown] for row in rows])
    summary = f"{done} of {count(len(rows), noun)} recorded"
    if empty := sum(not arm.standing.carried for arm in model.subjects if arm.standing):
        summary += f", but every model is excluded for {count(empty, 'curve')}"
    text.table(table, folded_as=summary)
