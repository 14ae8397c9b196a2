"""The charts and tables that the group sees, on the shared screen and on each expert's page.

`slide` says how a step lays out the shared screen.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from textwrap import shorten

import streamlit as st

from elicitation_core.distributions.forms import Distribution
from shelf_workshop.charts import distributions, judgements, relations, survival
from shelf_workshop.charts.ranges_on_curves import ranges_on_curves
from shelf_workshop.charts.spec import Chart, Table
from shelf_workshop.presentation import phrases
from shelf_workshop.presentation.answers import reasons
from shelf_workshop.presentation.curve_reviews import reminders
from shelf_workshop.presentation.implied_risk import experts_medians
from shelf_workshop.presentation.phrases import own_group_only
from shelf_workshop.widgets import text
from shelf_workshop.widgets.charts import Size, chart
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.meeting.rio import Proposal
from shelf_workshop.workshop.meeting.subpanels import subpanel_name
from shelf_workshop.workshop.privacy.views import View

# A panel larger than this needs a wider chart.
CROWD = 20
# How many characters of notes the shared screen usually has room for.
NOTE_ROOM = 320
_last_bars: tuple[Findings, Chart] | None = None


def _bars(findings: Findings) -> Chart:
    """Return the chart of the experts' bars, reusing the last one, since every seat needs it."""
    global _last_bars
    if (last := _last_bars) is None or last[0] is not findings:
        drawn = judgements.bars(findings.statements, findings.quantity, findings.scenario)
        last = _last_bars = findings, drawn
    return last[1]


@contextmanager
def _stacked() -> Iterator[None]:
    """Open an area below the last, keeping in its place any text that `text.together` holds."""
    text.flush()
    with st.container():
        yield
        text.flush()


class Room:
    """The layout, charts and tables that several steps show to the group.

    The `shared` screen lays things side by side in large lettering; other pages stack them.
    An expert who goes at their own pace can look at another `quantity` than the room does.
    """

    def __init__(
        self,
        view: View,
        *,
        shared: bool = False,
        quantity: str | None = None,
        note_room: int = NOTE_ROOM,
    ) -> None:
        self.view = view.model_copy(update={"part": quantity}) if quantity else view
        self.shared, self._note_room = shared, note_room
        self.me = view.me.letter if view.me else None

    @property
    def is_apart(self) -> bool:
        """Return whether each subpanel sees only its own revealed answers to this quantity."""
        return self.view.current.revealed and self.view.current.quantity.id in self.view.apart

    def sides(self, *widths: int) -> Sequence[AbstractContextManager[object]]:
        """Return columns of these relative widths on the shared screen, or else stacked areas."""
        if self.shared:
            return st.columns(widths, gap="medium")
        return [_stacked() for _ in widths]

    def wide(self, chart: int, rest: int) -> tuple[int, int]:
        """Return the widths of a chart's column and its neighbour, widened for many experts."""
        return (chart + 3 if len(self.view.current.statements) > CROWD else chart), rest

    @property
    def shown_notes(self) -> list[str]:
        """Return the notes to display: on the shared screen, the last two, shortened.

        What was said at an earlier review of the curves counts as the first note.
        """
        recalled = " ".join(reminders(self.view.recollections))
        notes = [note for note in (recalled, *self.view.notes) if note]
        if not self.shared:
            return notes
        latest = notes[-2:]
        room = self._note_room // (len(latest) or 1)
        return [
            shorten(note, room, placeholder=" … (the full note is on your page)") for note in latest
        ]

    @property
    def note_lines(self) -> float:
        """Return the approximate height of the displayed notes, in lines of text."""
        return sum(1.9 + len(note) // 110 for note in self.shown_notes)

    def notes(self) -> None:
        """Draw the notes that the team has put on the screen."""
        for note in self.shown_notes:
            text.notice(note)

    def chart(self, content: Chart, key: str, size: Size = "full") -> None:
        """Draw a chart, which on the shared screen takes the height that the text leaves."""
        chart(content, key, self.shared, size=size)

    def evidence(self, findings: Findings) -> None:
        """Draw the trial's Kaplan-Meier curve and hazards for a survival quantity."""
        quantity, evidence = findings.quantity, findings.evidence
        curve = quantity.survival
        if not (evidence and curve):
            return
        text.say(phrases.arm(evidence, curve))
        charts = (survival.kaplan_meier, survival.hazards)
        for side, draw in zip(self.sides(3, 2), charts, strict=True):
            with side:
                content = draw(evidence, curve)
                self.chart(content, f"{draw.__name__}-{quantity.id}")
                text.say(content.summary, style="quiet")

    def curves(self, proposed: Mapping[str, Distribution] | None = None) -> Chart | None:
        """Return the trial's curves with everyone's ranges, if the current quantity has them."""
        return ranges_on_curves(self.view.current, self.view.findings.values(), proposed, self.me)

    def beside_curves(
        self,
        content: Chart,
        key: str,
        proposed: Mapping[str, Distribution] | None = None,
        caption: str = "",
    ) -> None:
        """Draw a chart of the current quantity, after the trial's curves if it is survival.

        If the chart has a `caption`, so do the curves.
        """
        experts = len(self.view.current.statements)
        # A very large panel's bars need the whole width of the shared screen.
        curves = None if self.shared and experts > 2 * CROWD else self.curves(proposed)
        drawn = [(curves, "curves", curves.summary)] if curves else []
        drawn.append((content, key, caption))
        widths = (2, 3 if experts > CROWD else 2) if curves else (1,)
        sides = self.sides(*widths)
        for side, (picture, name, said) in zip(sides, drawn, strict=True):
            with side:
                self.chart(picture, name)
                if caption:
                    text.say(said, style="quiet")

    def group(self, with_curves: bool = True) -> None:
        """Chart the experts' judgements of the current quantity, in the view that is selected.

        Pass `with_curves=False` where the chart has only part of the shared screen's width.
        """
        findings = self.view.current
        if self.is_apart and self.shared:
            text.say(findings.quantity.definition)
            text.say(
                "Your own group's answers are on your page or your form. Please keep them within "
                "your group until the results.",
                style="large",
            )
            return
        if self.is_apart and self.view.me:
            text.say(own_group_only(self.view.me.subpanel), style="quiet")
        if not findings.current_answers:
            text.notice("No expert has given values for this question.")
            return
        if self.view.part == "change":
            content = judgements.change(
                findings.statements_before_revision, findings.statements, findings.quantity, self.me
            )
        elif self.view.part in ("densities", "cdfs"):
            content = distributions.curves(findings, self.view.part == "cdfs", me=self.me)
        else:
            content = judgements.with_own_row_labelled(_bars(findings), self.me)
        if with_curves or not self.shared:
            self.beside_curves(content, "group", caption=content.summary)
        else:
            self.chart(content, "group")
            text.say(content.summary, style="quiet")
        if said := experts_medians(findings, self.view.findings.values()):
            text.say(said)

    def reveal(self, with_curves: bool = True) -> None:
        """Draw the experts' judgements and the scenario band, if they have been revealed.

        Until then, draw the band alone or a message to wait, depending on the step.
        """
        findings = self.view.current
        if self.view.step.stage.band and not findings.revealed:
            self.band()
            return
        if not findings.revealed:
            text.say(
                "In a moment, everyone's answers will appear here, with letters in place of names.",
                style="large",
            )
            if self.shared and (curves := self.curves()):
                self.chart(curves, "curves")
                text.say(curves.summary, style="quiet")
            return
        self.group(with_curves)
        if findings.scenario and (curve := findings.quantity.survival):
            text.say(phrases.scenario(findings.scenario, curve), "The scenario band.")

    def band(self) -> None:
        """Draw the scenario band without any expert's answer, or say why there is none."""
        findings = self.view.current
        band, curve, evidence = findings.scenario, findings.quantity.survival, findings.evidence
        if band and curve and evidence:
            content = survival.scenario_fit(evidence, curve, band)
            self.chart(content, "band")
            text.say(phrases.scenario(band, curve), "The scenario band.")
        else:
            text.say(
                findings.reason
                or "In a moment, you will see what would happen if the risk stayed constant."
            )

    def round_feedback(self) -> None:
        """Draw a round's judgements, and their convergence once there are several rounds."""
        findings = self.view.current
        if not (findings.statements and len(findings.rounds) > 1):
            self.reveal()
            return
        now, course = self.sides(3, 2)
        with now:
            self.reveal(with_curves=False)
        with course:
            content = judgements.convergence(findings)
            self.chart(content, "convergence")
            text.say(content.summary, style="quiet")

    def discussion(self) -> None:
        """Draw the written discussion of the current quantity."""
        for post in self.view.current.posts:
            you = " (you)" if post.expert and post.expert == self.me else ""
            to = f", to {subpanel_name(post.subpanel)}" if post.subpanel else ""
            text.say(post.text, f"{phrases.author(post)}{you}{to}:")

    def against(self, truth: float | None) -> None:
        """Chart the experts' judgements and any result against the true value."""
        findings = self.view.current
        beside = distributions.proposed_distributions(findings)
        content = judgements.bars(
            findings.statements, findings.quantity, None, beside, self.me, truth
        )
        self.chart(content, "against-truth")

    def reasons(self, folded: bool = True) -> None:
        """Tabulate each expert's reasons for their answer, by letter."""
        rows = [
            [who, ("" if answer.statement else "Declined. ") + reasons(answer)]
            for who, history in self.view.current.answers.items()
            if (answer := history.current)
        ]
        text.table(
            Table(["Expert", "Their reasons"], rows),
            folded_as="Everyone's reasons" if folded else "",
        )

    def hundred(self, proposal: Proposal) -> None:
        """Draw 100 patients as dots, at a proposal's median, for a survival quantity."""
        if curve := self.view.current.quantity.survival:
            text.say("If this best guess is right, here is what happens to 100 patients:")
            chart(relations.survivors(curve, proposal.percentiles[50]), "hundred")
