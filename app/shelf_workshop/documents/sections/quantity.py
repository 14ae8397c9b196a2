"""The record's section on one quantity, in the order of the meeting."""

from typing import get_args

from elicitation_core.files.snippets import snippets
from elicitation_core.numbers import listed
from shelf_workshop.charts import distributions, judgements, relations, survival
from shelf_workshop.charts.spec import Table
from shelf_workshop.documents.document import Document
from shelf_workshop.documents.sections import hazard, rounds, selection
from shelf_workshop.documents.wording import phrases
from shelf_workshop.documents.wording.agreed import beside
from shelf_workshop.documents.wording.answers import brief_feedback, describe_disagreements
from shelf_workshop.documents.wording.distributions import (
    describe_distribution,
    family_name,
    list_parameters,
    parameter_table,
)
from shelf_workshop.workshop.meeting.findings import Attempt, Findings, Outcome, final_outcomes
from shelf_workshop.workshop.meeting.protocols import QuantityNotes
from shelf_workshop.workshop.privacy.session import Session

WHY = "Why these values were chosen."


class QuantitySection:
    def __init__(self, doc: Document, findings: Findings, session: Session) -> None:
        self.doc, self.findings, self.protocol = doc, findings, session.protocol
        self.panel, self.outcomes = session.took_part, final_outcomes(findings, session.relations)
        self.quantity, self.session = findings.quantity, session
        self.name = self.quantity.name + (" (set aside)" if findings.superseded else "")

    def write(self, confidential: bool) -> None:
        doc = self.doc
        hazard.write_before(doc, self.findings, self.session)
        title = f"Seed: {self.name}" if self.quantity.seed else self.name
        doc.section(f"{title} (confidential)" if confidential else title)
        doc.say(self.quantity.definition, "Definition.")
        doc.say(phrases.nature(self.quantity, self.findings.is_imported), "Measure.")
        if self.findings.superseded:
            doc.say("This quantity was later redefined or withdrawn. Nothing here is a result.")
        if not self.findings.revealed:
            doc.say("No judgements have been revealed, so none is reported.")
            hazard.write_within(doc, self.findings, self.session)
            self._notes(*(place for place in get_args(QuantityNotes) if place != "hazard"))
            return
        self._first_round()
        if self.quantity.seed and not self.quantity.group_judges:
            self._discussion()
            self._later_rounds()
            self._final()
            self._truth()
            return
        hazard.write_within(doc, self.findings, self.session)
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
        for view in sorted(self.findings.choices):
            selection.write(doc, self.findings, view, self.session.quantities)

    def _notes(self, *places: QuantityNotes) -> None:
        stages = {s.name for s in self.protocol.stages if s.rules.quantity_notes in places}
        for note in self.findings.notes:
            if note.stage in stages:
                self.doc.say(note.text, "Note.")

    def _first_round(self) -> None:
        self.doc.subsection("Individual judgements")
        for tally in self.findings.tallies:
            if tally.round == 1:
                rounds.write_round(self.doc, self.findings, tally, self.name, self.panel)

    def _scenario(self) -> None:
        doc, findings, band = self.doc, self.findings, self.findings.scenario
        curve, evidence = self.quantity.survival, findings.evidence
        tested = " and the scenario test" if self.quantity.is_extrapolated else ""
        doc.subsection(f"The first judgements compared{tested}")
        doc.say(findings.reason, "No scenario was shown.")
        if band and curve and evidence:
            doc.say(phrases.scenario(band, curve))
            chart = survival.scenario_fit(evidence, curve, band)
            doc.figure(f"The constant-hazard scenario: {self.name}.", chart)
            doc.table(f"The scenario's numbers: {self.name}.", chart.table)
        if first := findings.first_statements:
            chart = judgements.bars(first, self.quantity, band)
            doc.figure(f"The first judgements: {self.name}. {chart.summary}", chart)
            if band:
                rows = [[who, brief_feedback(band, answer)] for who, answer in first.items()]
                doc.table(f"Scenario feedback: {self.name}.", Table(["Expert", "Feedback"], rows))
        self._notes("comparison")

    def _discussion(self) -> None:
        if posts := self.findings.posts:
            self.doc.subsection("The written discussion")
            self.doc.bullets([f"{phrases.author(post)}: {post.text}" for post in posts])

    def _truth(self) -> None:
        self.doc.say(phrases.true_value(self.findings), "True value.")

    def _later_rounds(self) -> bool:
        later = [tally for tally in self.findings.tallies if tally.round > 1]
        for tally in later:
            rounds.write_round(self.doc, self.findings, tally, self.name, self.panel)
        return bool(later)

    def _final(self) -> None:
        findings = self.findings
        given = (history.versions for history in findings.answers.values())
        if any(answers[1:] or any(a.round > 1 for a in answers) for answers in given):
            self.doc.table(f"Final judgements: {self.name}.", rounds.final_table(findings))
        rounds.write_uncounted(self.doc, findings, self.name)

    def _revisions(self) -> None:
        doc, findings = self.doc, self.findings
        doc.subsection("Final judgements")
        if not self._later_rounds():
            doc.say("No answer from a later round counts, so those of round 1 are final.")
        elif self.protocol.repeats and findings.statements:
            chart = judgements.convergence(findings.rounds, self.quantity)
            doc.figure(f"Convergence: {self.name}. {chart.summary}", chart)
            doc.table(f"Convergence: {self.name}.", chart.table)
        self._final()
        if findings.was_revised:
            chart = judgements.change(findings.first_statements, findings.statements, self.quantity)
            doc.figure(f"The change between rounds: {self.name}. {chart.summary}", chart)
        if answers := findings.distributions:
            rows = [
                [who, family_name(form, self.quantity.scale), list_parameters(form)]
                for who, form in answers.items()
            ]
            doc.table(
                f"The distribution fitted to each expert's final judgement: {self.name}.",
                Table(["Expert", "Distribution", "Parameters"], rows),
            )
        self._notes("revisions")

    def _disagreements(self) -> None:
        doc, found = self.doc, describe_disagreements(self.findings)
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
            doc.say(f"Two views were put to the group, {how}: {views}.")
        doc.say(attempt.reason, "Why the pool was used despite a disagreement.")
        for outcome in attempt.outcomes:
            proposal = outcome.proposal
            lead = f"{outcome.label or 'Proposed'}."
            doc.say(f"{describe_distribution(proposal.distribution, scale)}.", lead)
            if proposal.questions and not attempt.camps:
                table = distributions.fit_table(proposal, self.quantity)
                doc.table(f"RIO's probabilities in the order asked, {label}.", table)
            doc.say(f"This feedback was shown with it. {phrases.RULING_OUT}")
            doc.bullets(
                [
                    *phrases.rio_statements(proposal, scale),
                    *phrases.further_feedback(outcome, scale),
                    *filter(None, [phrases.prior_sample(proposal)]),
                ]
            )
        if attempt != self.findings.result:
            doc.say(attempt.rationale, WHY)
        responses = attempt.responses
        said = f"{phrases.responses(responses, True)}."
        if responses.aloud:
            said += f" The facilitator recorded that {responses.aloud} accepted aloud, together."
        if entered := responses.by_facilitator - responses.aloud:
            other = "other " if responses.aloud else ""
            said += f" The facilitator entered {entered} of the {other}responses."
        doc.say(said, "Responses.")
        doc.bullets(
            [
                *map(phrases.objection, responses.objections),
                *(f"An expert, in accepting: {remark}" for remark in responses.remarks),
            ]
        )

    def _result(self) -> None:
        doc, findings = self.doc, self.findings
        doc.subsection("The chosen distribution")
        self._notes("result")
        if findings.result is None or findings.closure is None:
            doc.say("There is no result.")
            return
        chosen = (
            "" if findings.result.computed_by else f"Attempt {findings.result.number} was chosen. "
        )
        doc.say(f"{chosen}{phrases.acceptance(findings)}.")
        doc.say(findings.closure.reason, "Closed without every expert's acceptance.")
        if not findings.result.computed_by:
            doc.say(findings.result.rationale or "No reason was recorded.", WHY)
        self._beside_the_others()
        compared = distributions.put_forward(findings)
        if self.outcomes != findings.result.outcomes:
            doc.say(phrases.AS_A_SHARE)
            compared = {"Result": self.outcomes[0].proposal.distribution}
        for outcome in self.outcomes:
            self._outcome(findings.result, outcome)
        doc.figure(
            f"The result beside each expert's fitted density: {self.name}.",
            distributions.curves(findings, beside=compared),
        )

    def _beside_the_others(self) -> None:
        standing = {f.quantity.id: f for f in self.session.quantities if not f.superseded}
        if self.quantity.id in standing and (rows := beside(self.findings, standing)):
            self.doc.table(
                f"Beside the other arms and endpoints: {self.name}.",
                Table(
                    ["The result for", "Its median", "The difference implied"],
                    [[other, result, difference or "–"] for other, result, difference in rows],
                ),
            )

    def _outcome(self, attempt: Attempt, outcome: Outcome) -> None:
        doc, quantity, proposal = self.doc, self.quantity, outcome.proposal
        name = ", ".join(filter(None, [self.name, outcome.label]))
        units = ", for a proportion from 0 to 1" if quantity.scale.is_proportion else ""
        table = parameter_table(attempt, proposal.distribution, quantity.scale)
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
