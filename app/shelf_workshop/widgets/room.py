"""What the whole room is looking at: on the shared screen, and on each expert's own page."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from textwrap import shorten

import streamlit as st

from shelf_workshop.charts import distributions, judgements, relations, survival
from shelf_workshop.charts.spec import Chart, Table
from shelf_workshop.documents.wording import phrases
from shelf_workshop.widgets import screenful, text
from shelf_workshop.widgets.charts import chart
from shelf_workshop.workshop.meeting.findings import Findings, Outcome
from shelf_workshop.workshop.meeting.hazard import (
    CHECKLIST,
    FACTOR_TOPICS,
    TOPICS,
    Discussion,
    Topic,
)
from shelf_workshop.workshop.meeting.rio import Proposal, Questions
from shelf_workshop.workshop.privacy.views import View

# What the shared screen has for hazard points: lines, and characters in a line.
POINT_LINES, POINT_WIDTH = 15.5, 68
CROWD = 20
# Notes have only this many characters. A long recap takes the place of the disagreements.
NOTE_ROOM, RECAP_ROOM = 320, 1600
_last_bars: tuple[Findings, Chart] | None = None


def _bars(findings: Findings) -> Chart:
    """Every seat draws the same findings at the same moment, so they are drawn only once."""
    global _last_bars
    if (last := _last_bars) is None or last[0] is not findings:
        drawn = judgements.bars(findings.statements, findings.quantity, findings.scenario)
        last = _last_bars = findings, drawn
    return last[1]


class Room:
    """`shared` lays things side by side in large lettering; otherwise they are stacked.

    An expert who goes at their own pace can look at another `quantity` than the room does.
    """

    def __init__(self, view: View, shared: bool = False, quantity: str | None = None) -> None:
        self.view = view.model_copy(update={"part": quantity}) if quantity else view
        self.shared = shared
        self.me = view.me.letter if view.me else None

    def _sides(self, *widths: int) -> Sequence[AbstractContextManager[object]]:
        return st.columns(widths, gap="medium") if self.shared else [st.container() for _ in widths]

    def _wide(self, chart: int, rest: int) -> tuple[int, int]:
        """A large panel's chart needs more of the width."""
        return (chart + 3 * (len(self.view.current.statements) > CROWD)), rest

    @property
    def _notes(self) -> list[str]:
        """The shared screen has room for the start of the last two."""
        if not self.shared:
            return list(self.view.notes)
        latest = self.view.notes[-2:]
        room = (RECAP_ROOM if self.view.step.kind == "disagreements" else NOTE_ROOM) // (
            len(latest) or 1
        )
        return [
            shorten(note, room, placeholder=" … (the rest is on your own page)") for note in latest
        ]

    @property
    def _note_lines(self) -> float:
        return sum(1.9 + len(note) // 110 for note in self._notes)

    def notes(self) -> None:
        for note in self._notes:
            text.notice(note)

    def _height(self, full: int) -> int | None:
        """A chart makes room on the shared screen for the notes above it."""
        return max(200, full - round(30 * self._note_lines)) if self.shared else None

    def evidence(self, findings: Findings) -> None:
        quantity, evidence, curve = findings.quantity, findings.evidence, findings.quantity.survival
        if not (evidence and curve):
            return
        text.say(phrases.arm(evidence, curve))
        charts = (survival.kaplan_meier, survival.hazards)
        for side, draw in zip(self._sides(3, 2), charts, strict=True):
            with side:
                content = draw(evidence, curve)
                chart(content, f"{draw.__name__}-{quantity.id}", self.shared, self._height(460))
                text.say(content.summary, style="quiet")

    def hazard(self) -> None:
        findings, item = self.view.current, CHECKLIST[str(self.view.part)]
        discussion = findings.hazard
        assert discussion and findings.evidence and findings.quantity.survival
        text.say(item.prompt, f"{item.title}.", "large")
        said, seen = self._sides(3, 2)
        with said:
            if item.verdict:
                text.say(discussion.question(item.verdict))
                if verdict := discussion.verdict(item.verdict):
                    text.notice(verdict, "good", "The group's answer:")
            lines = POINT_LINES - self._note_lines - 3.4 * bool(item.verdict)
            for topic in item.topics:
                self._points(discussion, topic, lines / len(item.topics) - 1.4)
        with seen:
            content = survival.hazards(findings.evidence, findings.quantity.survival)
            chart(content, "hazard", self.shared, self._height(420))
            text.say(content.summary, style="quiet")

    def _points(self, discussion: Discussion, topic: Topic, lines: float) -> None:
        points = discussion.on(topic)
        if points or topic in FACTOR_TOPICS:
            text.heading(TOPICS[topic], 3)
            items = [": ".join(filter(None, [phrases.point_label(p), p.text])) for p in points]
            if self.shared and items:
                items = screenful.latest(items, lines, POINT_WIDTH)
            text.bullets(items or ["Points appear here as they are written down."])

    def group(self, height: int = 430) -> None:
        findings = self.view.current
        if not findings.current_answers:
            text.notice("No expert has given values for this question.")
            return
        if self.view.part == "change":
            content = judgements.change(
                findings.first_statements, findings.statements, findings.quantity, self.me
            )
        elif self.view.part in ("densities", "cdfs"):
            content = distributions.curves(findings, self.view.part == "cdfs", me=self.me)
        else:
            content = judgements.pointing_out(_bars(findings), self.me)
        chart(content, "group", self.shared, self._height(height))
        text.say(content.summary, style="quiet")

    def reveal(self) -> None:
        findings = self.view.current
        if self.view.step.stage.band and not findings.revealed:
            self.band()
            return
        if not findings.revealed:
            text.say(
                "In a moment, everyone's judgements will appear here, by letter.", style="large"
            )
            return
        self.group(470)
        if findings.scenario and (curve := findings.quantity.survival):
            text.say(phrases.scenario(findings.scenario, curve), "The scenario band.")

    def band(self) -> None:
        findings = self.view.current
        band, curve, evidence = findings.scenario, findings.quantity.survival, findings.evidence
        if band and curve and evidence:
            content = survival.scenario_fit(evidence, curve, band)
            chart(content, "band", self.shared, self._height(440))
            text.say(phrases.scenario(band, curve), "The scenario band.")
        else:
            text.say(findings.reason or "The facilitator is choosing the scenario.")

    def round_feedback(self) -> None:
        """A round's judgements, with how they have converged once there is more than one."""
        findings = self.view.current
        if not (findings.statements and len(findings.rounds) > 1):
            self.reveal()
            return
        now, course = self._sides(3, 2)
        with now:
            self.reveal()
        with course:
            content = judgements.convergence(findings.rounds, findings.quantity)
            chart(content, "convergence", self.shared, self._height(440))
            text.say(content.summary, style="quiet")

    def discussion(self) -> None:
        for post in self.view.current.posts:
            you = " (you)" if post.expert and post.expert == self.me else ""
            text.say(post.text, f"{phrases.author(post)}{you}:")

    def result(self) -> None:
        findings = self.view.current
        if self.view.part is None:
            text.say("In a moment, the results will appear here.", style="large")
        elif findings.result is None:
            text.say("Nobody gave values for this question, so it has no result.", style="large")
        else:
            quantity, proposal = findings.quantity, findings.result.outcomes[0].proposal
            text.say(
                f"The median is {proposal.at(50, quantity.scale)}. The {quantity.coverage}% "
                f"interval is {phrases.interval(proposal, quantity)}.",
                style="large",
            )
            chart(
                distributions.comparison(findings, self.me),
                "result",
                self.shared,
                self._height(470),
            )
            text.say(f"{phrases.acceptance(findings)}.", style="quiet")
            if not self.shared:
                self._hundred(findings.result.outcomes[0].proposal)

    def seed(self) -> None:
        findings = self.view.current
        if self.view.part is None:
            text.say("In a moment, we will see the seeds' true values.", style="large")
            return
        text.say(phrases.true_value(findings), "The true value:", "large")
        if findings.statements:
            self._against(findings.realisation.value if findings.realisation else None, 470)

    def _against(self, truth: float | None, height: int) -> None:
        findings = self.view.current
        beside = distributions.put_forward(findings)
        content = judgements.bars(
            findings.statements, findings.quantity, None, beside, self.me, truth
        )
        chart(content, "against-truth", self.shared, self._height(height))

    def reasons(self, folded: bool = True) -> None:
        rows = [
            [who, ("" if answer.statement else "Declined. ") + answer.rationale]
            for who, history in self.view.current.answers.items()
            if (answer := history.current)
        ]
        text.table(
            Table(["Expert", "Their reasons"], rows), folded_as="Everyone's reasons" * folded
        )

    def disagreements(self) -> None:
        findings = self.view.current
        if self.shared and sum(map(len, self._notes)) > NOTE_ROOM:
            return
        found = phrases.disagreements(findings)
        seen, said = self._sides(*self._wide(3, 2))
        with seen:
            self.group(500)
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
                self._comparison()
            else:
                self.feedback(attempt.outcomes)
        elif findings.questions:
            self._questions(findings.questions)
        else:
            text.say(
                "RIO is a Rational Impartial Observer, who has read the evidence and heard "
                "everything said today. We will now agree what RIO would believe. It is not a "
                "vote, and you need not change your own mind.",
                style="large",
            )
            self.group(440)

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

    def feedback(self, outcomes: Sequence[Outcome]) -> None:
        quantity = self.view.current.quantity
        if len(outcomes) > 1:
            for number, (side, outcome) in enumerate(
                zip(self._sides(1, 1), outcomes, strict=True), 1
            ):
                with side:
                    text.heading(f"RIO {number}: {outcome.label}", 3)
                    rivals = [other.proposal for other in outcomes]
                    content = distributions.density(outcome.proposal, quantity, rivals)
                    chart(content, f"density-{number}", self.shared, self._height(300))
                    self._statements(outcome)
                    self._further(outcome, 1)
            return
        (outcome,), draws = outcomes, (distributions.density, distributions.cumulative)
        proposal = outcome.proposal
        for side, draw in zip(self._sides(1, 1), draws, strict=True):
            with side:
                chart(draw(proposal, quantity), draw.__name__, self.shared, self._height(350))
        statements, context = self._sides(1, 1)
        with statements:
            self._statements(outcome)
        with context:
            name = phrases.family(proposal.distribution, quantity.scale)
            text.say(f"{name}. The median is {proposal.at(50, quantity.scale)}.")
            if sample := phrases.prior_sample(proposal):
                text.say(sample)
            self._further(outcome, 1 if sample else 2)
        if not self.shared:
            self._hundred(proposal)

    def _hundred(self, proposal: Proposal) -> None:
        if curve := self.view.current.quantity.survival:
            text.say("A hundred patients, at the median:")
            chart(relations.survivors(curve, proposal.percentiles[50]), "hundred")

    def _statements(self, outcome: Outcome) -> None:
        text.bullets(phrases.rio_statements(outcome.proposal, self.view.current.quantity.scale))
        text.say(phrases.RULING_OUT, style="quiet")

    def _further(self, outcome: Outcome, room_for: int) -> None:
        said = phrases.further_feedback(outcome, self.view.current.quantity.scale)
        for sentence in said[-room_for:] if self.shared else said:
            text.notice(sentence)

    def _comparison(self) -> None:
        findings = self.view.current
        crowded = self.shared and len(findings.statements) > CROWD
        left, right = (st.container(), st.container()) if crowded else self._sides(3, 2)
        with left:
            content = distributions.comparison(findings, self.me)
            chart(content, "comparison", self.shared, self._height(500))
            text.say("RIO's bar is cut like the experts', and leaves out 1% tails.", style="quiet")
        if crowded:
            return
        with right:
            content = distributions.curves(
                findings, False, distributions.put_forward(findings), self.me
            )
            chart(content, "densities", self.shared, self._height(500))

    def outcome(self) -> None:
        findings = self.view.current
        truth, curve = findings.truth, findings.quantity.survival
        assert truth and curve
        text.say(phrases.what_happened(truth, curve), style="large")
        whole, judged = self._sides(1, 1)
        with whole:
            chart(survival.whole_follow_up(truth, curve), "whole", self.shared, self._height(480))
        if findings.statements:
            with judged:
                self._against(truth.estimate.survival, 480)

    def results(self) -> None:
        targets = [f for f in self.view.findings.values() if not f.quantity.seed]
        table = phrases.results(targets, self.view.relations.values())
        text.table(Table(["Question", *table.header[1:3]], [row[:3] for row in table.rows]))
