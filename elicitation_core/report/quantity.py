"""The record's section on one quantity, in the order of the meeting."""

from elicitation_core.charts import distributions, judgements, relations, survival
from elicitation_core.charts.spec import Table
from elicitation_core.files.snippets import snippets
from elicitation_core.numbers import listed
from elicitation_core.report import phrases, selection
from elicitation_core.report.document import Document
from elicitation_core.workshop.findings import Answer, Attempt, Findings, History, Outcome
from elicitation_core.workshop.hazard import FACTOR_TOPICS, TOPICS, VERDICTS
from elicitation_core.workshop.protocols import Kind, Protocol

_TIMING = {
    "after_discussion": "given after discussion began",
    "after_reveal": "given after the reveal",
    "after_result": "given after the result or true value was shown, and so not counted",
}
_CONFIRMED = {
    "percent": "confirmed as percentages",
    "near_lower": "nearness to the lower limit confirmed",
    "near_upper": "nearness to the upper limit confirmed",
    "gap": "too coarse for a smooth curve, so the histogram is used",
    "fit": "fitted distribution seen and accepted",
    "above_trial": "upper limit confirmed, though above the trial's upper confidence limit",
}


class QuantitySection:
    def __init__(self, doc: Document, findings: Findings, protocol: Protocol) -> None:
        self.doc, self.findings, self.protocol = doc, findings, protocol
        self.quantity = findings.quantity
        self.name = self.quantity.name + " (set aside)" * findings.superseded

    def write(self, confidential: bool) -> None:
        doc = self.doc
        doc.section("Seed: " * self.quantity.seed + self.name + " (confidential)" * confidential)
        doc.say(self.quantity.definition, "Definition.")
        doc.say(phrases.nature(self.quantity), "Measure.")
        if self.findings.superseded:
            doc.say("This quantity was later redefined or withdrawn. Nothing here is a result.")
        if not self.findings.revealed:
            doc.say("No judgements have been revealed, so none is reported.")
            self._hazard()
            self._notes("reveal", "judge", "disagreements", "agree")
            return
        self._first_round()
        if self.quantity.seed and not self.quantity.group_judges:
            self._discussion()
            self._later_rounds()
            self._truth()
            return
        self._hazard()
        self._scenario()
        self._discussion()
        self._revisions()
        self._disagreements()
        for attempt in self.findings.attempts:
            if not attempt.computed_by:
                self._attempt(attempt)
        self._result()
        if self.quantity.seed:
            self._truth()
        for view, choice in sorted(self.findings.choices.items()):
            selection.write(doc, self.findings, self.findings.attempts[-1].outcomes[view], choice)

    def _notes(self, *kinds: Kind) -> None:
        stages = {stage.name for stage in self.protocol.stages if stage.kind in kinds}
        for note in self.findings.notes:
            if note.stage in stages:
                self.doc.say(note.text, "Note.")

    def _round(self, number: int, caption: str) -> None:
        rows, reasons = [], []
        for who, history in self.findings.answers.items():
            answers = [answer for answer in history.versions if answer.round == number]
            for answer in answers:
                rows.append([who, *self._values(answer), _remarks(answer, answer is answers[-1])])
                reasons += [f"Expert {who}: {answer.rationale}"] * bool(answer.rationale)
            if not answers:
                rows.append([who, *self._unrevised(history, number)])
        self.doc.table(caption, Table(["Expert", *self.quantity.method.header, "Remarks"], rows))
        if reasons:
            self.doc.say("The experts gave these reasons.")
            self.doc.bullets(list(dict.fromkeys(reasons)))

    def _values(self, answer: Answer | None) -> list[str]:
        if answer is None or answer.statement is None:
            return ["–"] * len(self.quantity.method.header)
        return answer.statement.cells(self.quantity.scale)

    def _unrevised(self, history: History, number: int) -> list[str]:
        answer = history.up_to(number).counted
        if answer is None:
            return [*self._values(None), "No answer"]
        remark = "Late first answer" if history.late else "No response; the earlier answer stands"
        return [*self._values(answer), "Kept unchanged" if number in history.kept else remark]

    def _first_round(self) -> None:
        self.doc.subsection("Individual judgements")
        self.doc.say("Each expert answered in private, without conferring, except as remarked.")
        self._round(1, f"Round 1 judgements: {self.name}.")

    def _hazard(self) -> None:
        doc, hazard = self.doc, self.findings.hazard
        if hazard is None:
            return
        doc.subsection("Discussion of the hazard")
        doc.table(
            f"The hazard checklist: {self.name}.",
            Table(
                ["Question", "The group's answer"],
                [[hazard.question(v), hazard.verdict(v) or "Not recorded"] for v in VERDICTS],
            ),
        )
        for topic, title in TOPICS.items():
            points = hazard.on(topic)
            if topic in FACTOR_TOPICS and points:
                rows = [[phrases.point_label(point), point.text] for point in points]
                doc.table(f"{title}: {self.name}.", Table(["Concerns", "Factor"], rows))
            elif points or topic != "age":
                doc.say("\n".join(p.text for p in points) or "Nothing was recorded.", f"{title}.")
        self._notes("hazard")

    def _scenario(self) -> None:
        doc, findings, band = self.doc, self.findings, self.findings.scenario
        curve, evidence = self.quantity.survival, findings.evidence
        doc.subsection(
            "The reveal and the scenario test" if self.quantity.is_extrapolated else "The reveal"
        )
        doc.say(findings.reason, "No scenario was shown.")
        if band and curve and evidence:
            doc.say(phrases.scenario(band, curve))
            chart = survival.scenario_fit(evidence, curve, band)
            doc.figure(f"The constant-hazard scenario: {self.name}.", chart)
            doc.table(f"The scenario's numbers: {self.name}.", chart.table)
        if first := findings.first_statements:
            chart = judgements.bars(first, self.quantity, band)
            doc.figure(f"The judgements as revealed: {self.name}. {chart.summary}", chart)
            if band:
                rows = [[who, phrases.feedback(band, answer)] for who, answer in first.items()]
                doc.table(f"Scenario feedback: {self.name}.", Table(["Expert", "Feedback"], rows))
        self._notes("reveal")

    def _discussion(self) -> None:
        if posts := self.findings.posts:
            self.doc.subsection("The written discussion")
            self.doc.bullets([f"{phrases.author(post)}: {post.text}" for post in posts])

    def _truth(self) -> None:
        self.doc.say(phrases.true_value(self.findings), "True value.")

    def _later_rounds(self) -> bool:
        later = [number for number in self.findings.rounds if number > 1]
        for number in later:
            self._round(number, f"Round {number} judgements: {self.name}.")
        return bool(later)

    def _revisions(self) -> None:
        doc, findings = self.doc, self.findings
        doc.subsection("Final judgements")
        if not self._later_rounds():
            doc.say("No expert revised their judgement in a second round.")
        elif self.protocol.repeats and findings.statements:
            chart = judgements.convergence(findings.rounds, self.quantity)
            doc.figure(f"Convergence: {self.name}. {chart.summary}", chart)
            doc.table(f"Convergence: {self.name}.", chart.table)
        if findings.was_revised:
            chart = judgements.change(findings.first_statements, findings.statements, self.quantity)
            doc.figure(f"The change between rounds: {self.name}. {chart.summary}", chart)
        if answers := findings.distributions:
            rows = [
                [who, phrases.family(form, self.quantity.scale), phrases.parameters(form)]
                for who, form in answers.items()
            ]
            doc.table(
                f"The distribution fitted to each expert's final judgement: {self.name}.",
                Table(["Expert", "Distribution", "Parameters"], rows),
            )
        self._notes("judge")

    def _disagreements(self) -> None:
        doc, found = self.doc, phrases.disagreements(self.findings)
        doc.subsection("Disagreements")
        doc.say(
            "A disagreement is significant when one expert's quartile lies beyond another's "
            f"limit. The final judgements hold {'these' if found else 'none'}."
        )
        doc.bullets(found)
        self._notes("disagreements")

    def _attempt(self, attempt: Attempt) -> None:
        doc, scale = self.doc, self.quantity.scale
        label = f"attempt {attempt.number}: {self.name}"
        doc.subsection(f"RIO's distribution, attempt {attempt.number}")
        if attempt.camps:
            views = listed([f"“{camp.text}” (attempt {camp.attempt})" for camp in attempt.camps])
            how = "pooled" if attempt.proposal else "kept apart"
            doc.say(f"The group could not agree on one view. Two were {how}: {views}.")
        doc.say(attempt.reason, "Why the pool was used despite a disagreement.")
        for outcome in attempt.outcomes:
            proposal = outcome.proposal
            lead = f"{outcome.label or 'Proposed'}."
            doc.say(f"{phrases.described(proposal.distribution, scale)}.", lead)
            if proposal.questions and not attempt.camps:
                table = distributions.fit_table(proposal, self.quantity)
                doc.table(f"RIO's probabilities in the order asked, {label}.", table)
            doc.say(f"The experts were given this feedback. {phrases.RULING_OUT}")
            doc.bullets(
                [
                    *phrases.rio_statements(proposal, scale),
                    *phrases.further_feedback(outcome, scale),
                    *filter(None, [phrases.prior_sample(proposal)]),
                ]
            )
        by_outcome = {
            "Accepted by": [w for w, r in attempt.responses.items() if r.accepts],
            "Objected to by": [w for w, r in attempt.responses.items() if not r.accepts],
            "No response from": [
                w for w in self.findings.respondents if w not in attempt.responses
            ],
            "The facilitator entered the response of": [
                w for w, r in attempt.responses.items() if r.by_facilitator
            ],
        }
        outcomes = [
            f"{outcome} Expert{'s' * (len(who) > 1)} {listed(who)}."
            for outcome, who in by_outcome.items()
            if who
        ]
        doc.say(" ".join(outcomes), "Responses.")
        doc.bullets([f"Expert {w}: {r.comment}" for w, r in attempt.responses.items() if r.comment])

    def _result(self) -> None:
        doc, findings = self.doc, self.findings
        doc.subsection("The chosen distribution")
        self._notes("agree")
        if findings.result is None or findings.closure is None:
            doc.say("There is no result.")
            return
        chosen = f"Attempt {findings.result.number} was chosen. " * (
            not findings.result.computed_by
        )
        doc.say(f"{chosen}{phrases.acceptance(findings)}.")
        doc.say(findings.closure.reason, "Closed without every expert's acceptance.")
        for outcome in findings.result.outcomes:
            self._outcome(findings.result, outcome)
        doc.figure(
            f"The result beside each expert's fitted density: {self.name}.",
            distributions.curves(findings, beside=distributions.put_forward(findings)),
        )

    def _outcome(self, attempt: Attempt, outcome: Outcome) -> None:
        doc, quantity, proposal = self.doc, self.quantity, outcome.proposal
        name = ", ".join(filter(None, [self.name, outcome.label]))
        units = ", for a proportion from 0 to 1" * quantity.scale.is_proportion
        table = phrases.parameter_table(attempt, proposal.distribution, quantity.scale)
        doc.table(f"Parameters{units}: {name}.", table)
        density = distributions.density(proposal, quantity)
        doc.table(f"Percentiles of the chosen distribution: {name}.", density.table)
        doc.figure(f"Density of the chosen distribution: {name}.", density)
        if quantity.survival:
            hundred = relations.survivors(quantity.survival, proposal.percentiles[50])
            doc.figure(f"A hundred patients, at the median: {name}.", hundred)
        cumulative = distributions.cumulative(proposal, quantity)
        doc.figure(f"Cumulative distribution function: {name}.", cumulative)
        lines = [
            [target, line or phrases.NO_SUCH_FORM]
            for target, line in snippets(proposal.distribution).items()
        ]
        doc.table(f"The same distribution in other software: {name}.", Table(["In", "Line"], lines))


def _remarks(answer: Answer, latest: bool) -> str:
    is_revision = answer.round > 1 and answer.timing != "after_result"
    remarks = [
        "declined" * (answer.statement is None),
        "revised" if is_revision else _TIMING.get(answer.timing, ""),
        "entered by the facilitator" * answer.by_facilitator,
        *(_CONFIRMED.get(name, name) for name in answer.confirmed),
        "withdrawn for correction" if answer.withdrawn else "replaced" * (not latest),
    ]
    return "; ".join(filter(None, remarks)).capitalize() or "–"
