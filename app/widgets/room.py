"""What the whole room is looking at: on the shared screen, and on each expert's own page."""

from collections.abc import Sequence
from contextlib import AbstractContextManager

import streamlit as st

from app.widgets import text
from app.widgets.charts import chart
from elicitation_core.charts import distributions, judgements, survival
from elicitation_core.charts.spec import Table
from elicitation_core.report import phrases
from elicitation_core.workshop.findings import Findings
from elicitation_core.workshop.hazard import CHECKLIST, FACTOR_TOPICS, TOPICS, Discussion, Topic
from elicitation_core.workshop.rio import Proposal, Questions
from elicitation_core.workshop.views import View

# The shared screen cannot scroll, so a long list shows only this many items.
SCREEN_ITEMS = 5


class Room:
    """`shared` lays things side by side in large lettering; otherwise they are stacked."""

    def __init__(self, view: View, shared: bool = False) -> None:
        self.view, self.shared = view, shared
        self.me = view.me.letter if view.me else None

    def _sides(self, *widths: int) -> Sequence[AbstractContextManager[object]]:
        return st.columns(widths, gap="medium") if self.shared else [st.container() for _ in widths]

    def notes(self) -> None:
        for note in self.view.notes[-2:] if self.shared else self.view.notes:
            text.notice(note)

    def _height(self, full: int) -> int | None:
        """A chart makes room on the shared screen for the notes above it."""
        lines = sum(1.9 + len(note) // 115 + note.count("\n") for note in self.view.notes[-2:])
        return max(240, full - round(33 * lines)) if self.shared else None

    def evidence(self, findings: Findings) -> None:
        quantity, evidence = findings.quantity, findings.evidence
        text.say(phrases.arm(evidence, quantity))
        charts = (survival.kaplan_meier, survival.hazards)
        for side, draw in zip(self._sides(3, 2), charts, strict=True):
            with side:
                content = draw(evidence, quantity.survival)
                chart(content, f"{draw.__name__}-{quantity.id}", self.shared, self._height(460))
                text.say(content.summary, style="quiet")

    def hazard(self) -> None:
        findings, item = self.view.current, CHECKLIST[str(self.view.part)]
        discussion = findings.hazard
        assert discussion
        text.say(item.prompt, f"{item.title}.", "large")
        said, seen = self._sides(3, 2)
        with said:
            if item.verdict:
                text.say(discussion.question(item.verdict))
                if verdict := discussion.verdict(item.verdict):
                    text.notice(verdict, "good", "The group's answer:")
            for topic in item.topics:
                self._points(discussion, topic)
        with seen:
            content = survival.hazards(findings.evidence, findings.quantity.survival)
            chart(content, "hazard", self.shared, self._height(420))
            text.say(content.summary, style="quiet")

    def _points(self, discussion: Discussion, topic: Topic) -> None:
        points = discussion.on(topic)
        if points or topic in FACTOR_TOPICS:
            text.heading(TOPICS[topic], 3)
            items = [": ".join(filter(None, [phrases.point_label(p), p.text])) for p in points]
            if self.shared and len(items) > SCREEN_ITEMS:
                items = [f"({len(items) - SCREEN_ITEMS} earlier points)", *items[-SCREEN_ITEMS:]]
            text.bullets(items or ["Points appear here as they are written down."])

    def bars(self, height: int = 430) -> None:
        findings = self.view.current
        if not findings.statements:
            text.notice("No expert has given values for this question.")
            return
        content = judgements.bars(
            findings.statements,
            findings.quantity,
            findings.scenario,
            findings.first_statements,
            me=self.me,
        )
        chart(content, "bars", self.shared, self._height(height))
        text.say(content.summary, style="quiet")

    def reveal(self) -> None:
        findings = self.view.current
        if not findings.revealed:
            text.say(
                "In a moment, everyone's judgements will appear here, by letter.", style="large"
            )
            return
        self.bars(470)
        if findings.scenario:
            text.say(phrases.scenario(findings.scenario, findings.quantity), "The scenario band.")

    def reasons(self) -> None:
        rows = [
            [who, ("" if answer.statement else "Declined. ") + answer.rationale]
            for who, history in self.view.current.answers.items()
            if (answer := history.current)
        ]
        text.table(Table(["Expert", "Their reasons"], rows), folded_as="Everyone's reasons")

    def disagreements(self) -> None:
        findings = self.view.current
        found = [phrases.disagreement(pair, findings) for pair in findings.disagreements]
        seen, said = self._sides(3, 2)
        with seen:
            self.bars(500)
        with said:
            if not found:
                text.say(
                    "Nobody rules out values that someone else finds likely. Is there anything "
                    "else that you would like to discuss?",
                    "No significant disagreement.",
                )
                return
            text.heading("To discuss", 3)
            if self.shared and len(found) > 3:
                found = [*found[:3], f"And {len(found) - 3} more, on your own page."]
            text.bullets(found)

    def agree(self) -> None:
        findings = self.view.current
        if attempt := findings.attempt:
            if self.view.part == "compare" and findings.statements:
                self._comparison(attempt.proposal)
            else:
                self.feedback(attempt.proposal)
        elif findings.questions:
            self._questions(findings.questions)
        else:
            text.say(
                "RIO is a Rational Impartial Observer, who has read the evidence and heard "
                "everything said today. We will now agree what RIO would believe. It is not a "
                "vote, and you need not change your own mind.",
                style="large",
            )
            self.bars(440)

    def _questions(self, questions: Questions) -> None:
        quantity = self.view.current.quantity
        if current := questions.current:
            text.say(
                phrases.rio_question(current, quantity),
                f"Question {len(questions.asked)} of 3.",
                "large",
            )
        else:
            text.say("Is this how RIO would share out the probability?", style="large")
        chart(judgements.allotted(questions, quantity), "allotted", self.shared, 330)
        if self.view.current.statements:
            content = judgements.bars(self.view.current.statements, quantity, me=self.me)
            chart(content, "bars", self.shared, self._height(330))

    def feedback(self, proposal: Proposal) -> None:
        quantity = self.view.current.quantity
        for side, draw in zip(
            self._sides(1, 1), (distributions.density, distributions.cumulative), strict=True
        ):
            with side:
                chart(draw(proposal, quantity), draw.__name__, self.shared, self._height(370))
        statements, context = self._sides(1, 1)
        with statements:
            text.bullets(phrases.four_statements(proposal, quantity))
            text.say(phrases.RULING_OUT, style="quiet")
        with context:
            median = quantity.scale.rounded(proposal.percentiles[50])
            text.say(f"{phrases.family(proposal.distribution, quantity)}, with median {median}.")
            text.say(phrases.prior_sample(proposal))

    def _comparison(self, proposal: Proposal) -> None:
        findings = self.view.current
        left, right = self._sides(3, 2)
        with left:
            content = distributions.comparison(findings, proposal, self.me)
            chart(content, "comparison", self.shared, self._height(500))
            text.say("RIO's bar runs from its 1st to its 99th percentile.", style="quiet")
        with right:
            content = distributions.densities(findings, proposal)
            chart(content, "densities", self.shared, self._height(500))

    def results(self) -> None:
        rows = []
        for findings in self.view.findings.values():
            row = ["No distribution was agreed", ""]
            if findings.result:
                at, say = findings.result.proposal.percentiles, findings.quantity.scale.rounded
                row = [say(at[50]), f"{say(at[5])} to {say(at[95])}"]
            rows.append([findings.quantity.name, *row])
        text.table(Table(["Question", "RIO's median", "90% sure it is within"], rows))
