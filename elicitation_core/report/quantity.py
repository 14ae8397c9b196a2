"""The record's section on one quantity, in the order of the meeting."""

from elicitation_core.charts import distributions, judgements, survival
from elicitation_core.charts.spec import Table
from elicitation_core.distributions.forms import LinearPool
from elicitation_core.numbers import listed
from elicitation_core.report import phrases
from elicitation_core.report.document import Document
from elicitation_core.workshop.findings import Answer, Attempt, Findings, History
from elicitation_core.workshop.hazard import FACTOR_TOPICS, TOPICS, VERDICTS
from elicitation_core.workshop.protocols import Kind, Protocol

_TIMING = {
    "after_discussion": "given after discussion began",
    "after_reveal": "given after the reveal",
}
_CONFIRMED = {
    "percent": "confirmed as percentages",
    "q1": "lower quartile confirmed when challenged",
    "q3": "upper quartile confirmed when challenged",
    "above_trial": "upper limit confirmed, though above the trial's upper confidence limit",
}


class QuantitySection:
    def __init__(self, doc: Document, findings: Findings, protocol: Protocol) -> None:
        self.doc, self.findings, self.protocol = doc, findings, protocol
        self.quantity = findings.quantity
        self.name = self.quantity.name + (" (set aside)" if findings.superseded else "")

    def write(self) -> None:
        doc = self.doc
        doc.section(self.name)
        doc.say(self.quantity.definition, "Definition.")
        doc.say(
            f"{self.quantity.measure}, as a percentage, in arm “{self.quantity.survival.arm}”.",
            "Measure.",
        )
        if self.findings.superseded:
            doc.say("This quantity was later redefined or withdrawn. Nothing here is a result.")
        if not self.findings.revealed:
            doc.say("No judgements have been revealed, so none is reported.")
            self._hazard()
            self._notes("reveal", "judge", "disagreements", "agree")
            return
        self._first_round()
        self._hazard()
        self._scenario()
        self._revisions()
        self._disagreements()
        for attempt in self.findings.attempts:
            self._attempt(attempt)
        self._result()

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
                reasons.append(f"Expert {who}: {answer.rationale}")
            if not answers:
                rows.append([who, *self._unrevised(history, number)])
        self.doc.table(caption, Table(["Expert", *judgements.VALUE_HEADER, "Remarks"], rows))
        if reasons:
            self.doc.say("The experts gave these reasons.")
            self.doc.bullets(list(dict.fromkeys(reasons)))

    def _values(self, answer: Answer | None) -> list[str]:
        if answer is None or answer.statement is None:
            return ["–"] * len(judgements.VALUE_HEADER)
        return judgements.stated_values(answer.statement, self.quantity)

    def _unrevised(self, history: History, number: int) -> list[str]:
        if history.current is None or history.current.round > number:
            return [*self._values(None), "No answer"]
        remark = "Kept unchanged" if number in history.kept else "Not revised"
        return [*self._values(history.current), remark]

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
        doc.subsection("The reveal and the scenario test")
        if band is None:
            doc.say(findings.reason, "No scenario was shown.")
        else:
            doc.say(phrases.scenario(band, self.quantity))
            chart = survival.scenario_fit(findings.evidence, self.quantity.survival, band)
            doc.figure(f"The constant-hazard scenario: {self.name}.", chart)
            doc.table(f"The scenario's numbers: {self.name}.", chart.table)
        if first := findings.first_statements:
            doc.figure(
                f"The judgements as revealed, each in four equally likely ranges with the "
                f"median where blue meets orange: {self.name}.",
                judgements.bars(first, self.quantity, band),
            )
            if band:
                rows = [[who, phrases.feedback(band, answer)] for who, answer in first.items()]
                doc.table(f"Scenario feedback: {self.name}.", Table(["Expert", "Feedback"], rows))
        self._notes("reveal")

    def _revisions(self) -> None:
        doc, findings = self.doc, self.findings
        doc.subsection("Revised judgements")
        histories = findings.answers.values()
        later = sorted({a.round for history in histories for a in history.versions} - {1})
        for number in later:
            self._round(number, f"Round {number} judgements: {self.name}.")
        if not later:
            doc.say("No expert revised their judgement in a second round.")
        if findings.statements and findings.statements != findings.first_statements:
            doc.figure(
                f"The judgements after revision: {self.name}.",
                judgements.bars(
                    findings.statements, self.quantity, findings.scenario, findings.first_statements
                ),
            )
        self._notes("judge")

    def _disagreements(self) -> None:
        doc, found = self.doc, self.findings.disagreements
        doc.subsection("Disagreements")
        doc.say(
            "A disagreement is significant when one expert's quartile lies beyond another's "
            f"limit. The final judgements hold {'these' if found else 'none'}."
        )
        doc.bullets([phrases.disagreement(pair, self.findings) for pair in found])
        self._notes("disagreements")

    def _attempt(self, attempt: Attempt) -> None:
        doc, proposal = self.doc, attempt.proposal
        label = f"attempt {attempt.number}: {self.name}"
        doc.subsection(f"RIO's distribution, attempt {attempt.number}")
        form = proposal.distribution
        described = [phrases.family(form, self.quantity), phrases.parameters(form)]
        doc.say(f"{': '.join(filter(None, described))}.", "Proposed.")
        doc.say(attempt.reason, "Why the pool was used despite a disagreement.")
        if proposal.questions:
            table = distributions.fit_table(proposal, self.quantity)
            doc.table(f"RIO's probabilities in the order asked, {label}.", table)
        doc.say(f"The experts were given this feedback. {phrases.RULING_OUT}")
        doc.bullets(
            [*phrases.four_statements(proposal, self.quantity), phrases.prior_sample(proposal)]
        )
        by_outcome = {
            "Accepted by": [w for w, r in attempt.responses.items() if r.accepts],
            "Objected to by": [w for w, r in attempt.responses.items() if not r.accepts],
            "No response from": [w for w in self.findings.answers if w not in attempt.responses],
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
        doc, findings, quantity = self.doc, self.findings, self.quantity
        doc.subsection("The chosen distribution")
        self._notes("agree")
        if findings.result is None or findings.closure is None:
            doc.say("No distribution has been agreed.")
            return
        proposal = findings.result.proposal
        form = proposal.distribution
        doc.say(f"Attempt {findings.result.number} was chosen. {phrases.acceptance(findings)}.")
        doc.say(findings.closure.reason, "Closed without every expert's acceptance.")
        members = form.members if isinstance(form, LinearPool) else (form,)
        doc.table(
            f"Parameters, for survival as a proportion from 0 to 1: {self.name}."
            + (" The pool is the average of these distributions." if len(members) > 1 else ""),
            Table(
                ["Distribution", "Parameters"],
                [[phrases.family(m, quantity), phrases.parameters(m)] for m in members],
            ),
        )
        density = distributions.density(proposal, quantity)
        doc.table(f"Percentiles of the chosen distribution: {self.name}.", density.table)
        doc.figure(f"Density of the chosen distribution: {self.name}.", density)
        doc.figure(
            f"Cumulative distribution function: {self.name}.",
            distributions.cumulative(proposal, quantity),
        )
        if findings.statements:
            doc.figure(
                f"The chosen distribution beside each expert's fitted density: {self.name}.",
                distributions.densities(findings, proposal),
            )


def _remarks(answer: Answer, latest: bool) -> str:
    remarks = [
        "declined" * (answer.statement is None),
        _TIMING.get(answer.timing, ""),
        "entered by the facilitator" * answer.by_facilitator,
        *(_CONFIRMED.get(name, name) for name in answer.confirmed),
        "withdrawn for correction" if answer.withdrawn else "replaced" * (not latest),
    ]
    return "; ".join(filter(None, remarks)).capitalize() or "–"
