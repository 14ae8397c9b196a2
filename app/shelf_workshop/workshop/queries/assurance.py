"""TSD 26's 24 recommendations (section 6.1) and nine assurances (2.9), checked against the log.

Where the log cannot settle an item, it is left open for the facilitator to answer.
"""

from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple

from elicitation_core.model import Id, Model, Prose, Wording
from elicitation_core.numbers import capitalised, count, count_in_words, listed, some_of, spelled
from shelf_workshop.workshop.events import CheckStatus
from shelf_workshop.workshop.meeting.lessons import general, survival
from shelf_workshop.workshop.meeting.protocols import Step
from shelf_workshop.workshop.meeting.seats import FEWEST_EXPERTS
from shelf_workshop.workshop.queries import agenda, hazard_views, modelling, trial_evidence
from shelf_workshop.workshop.queries.decisions import standing_results
from shelf_workshop.workshop.state import progress, roster
from shelf_workshop.workshop.state.parts import ChecklistAnswer, Elicitation
from shelf_workshop.workshop.state.state import State

ITEMS = {
    "R1": "A distribution is elicited for survival at one or more times",
    "R2": "The experts say how the hazard may change",
    "R3": "Survival is elicited at a further time only if the experts have further knowledge",
    "R4": "The target population is stated, and not altered",
    "R5": "Knowledge of the trial data does not exclude an expert",
    "R6": "Experts who have seen extrapolations are excluded, where feasible",
    "R7": "There are at least three experts",
    "R8": "A dossier of survival curves, hazards and population survival is sent in advance",
    "R9": "The dossier contains no extrapolation",
    "R10": "The experts are trained in probability judgements",
    "R11": "The experts are trained in survivor and hazard functions",
    "R12": "There is a practice exercise in extrapolation",
    "R13": "A standard protocol is followed",
    "R14": "The steps for survival are fixed in advance",
    "R15": "No extrapolation is shown before every expert has judged",
    "R16": "Judgements are critically assessed, by peers or by performance",
    "R17": "A hazard checklist is used",
    "R18": "Any scenario comes after the hazard discussion and the judgements",
    "R19": "Every model consistent with the data and the judgements is carried forward",
    "R20": "The whole elicited distribution is used, rather than a point estimate from it",
    "R21": "Any Bayesian synthesis is checked for double counting",
    "R22": "Individual and aggregated judgements are both reported",
    "R23": "The design and conduct are described well enough to be reproduced",
    "R24": "Recruitment, names, expertise and interests are disclosed; judgements are anonymous",
    "A1": "The relevant evidence was gathered, shared and discussed",
    "A2": "The panel has the breadth of expertise needed",
    "A3": "Conflicts of interest are minimised and stated",
    "A4": "The experts understood the tasks",
    "A5": "Training addressed biases",
    "A6": "The experts took enough time and care",
    "A7": "Judgements were scrutinised and challenged",
    "A8": "In agreeing a distribution, all took part, none dominated, and all accept it",
    "A9": "In pooling, outlying judgements were investigated",
}
_SURVIVAL_ONLY = (
    "R1",
    "R2",
    "R3",
    "R6",
    "R9",
    "R11",
    "R12",
    "R14",
    "R15",
    "R17",
    "R18",
    "R19",
    "R21",
)


class Check(Model):
    """The status of one TSD 26 checklist item.

    `facts` come from the log, and `text` from the facilitator.
    """

    item: Id
    status: CheckStatus
    from_log: bool
    facts: Wording
    text: Prose = ""


class _Finding(NamedTuple):
    status: CheckStatus = "open"
    facts: str = ""


def checks(state: State) -> tuple[Check, ...]:
    """Return the status of every TSD 26 checklist item, from the log or the facilitator."""
    found, rows = _Audit(state).findings(), []
    for item in ITEMS:
        status, facts = found.get(item, _Finding())
        from_log = status != "open"
        answer = state.reporting.assurances.get(item) or ChecklistAnswer(status="open", text="")
        rows.append(
            Check(
                item=item,
                status=status if from_log else answer.status,
                from_log=from_log,
                facts=facts,
                text=answer.text,
            )
        )
    return tuple(rows)


def _whether(met: object, facts: str) -> _Finding:
    return _Finding("met" if met else "not_met", facts)


def _open_unless_evidenced(found: _Finding, has_substance: bool, doubt: str) -> _Finding:
    """Reopen an item that was met only formally, so that the facilitator must answer it.

    Pressing Next through a step proves nothing.
    """
    if found.status == "met" and not has_substance:
        return _Finding("open", f"{found.facts} {doubt}")
    return found


def _some(n: int, total: int, noun: str = "expert") -> str:
    """Return how many of a total, in words that can begin a sentence."""
    return capitalised(some_of(n, total, noun))


def _time(moment: datetime) -> str:
    moment = moment.astimezone(UTC)
    return f"{moment:%H:%M:%S} UTC on {moment.day} {moment:%B %Y}"


class _Audit:
    """Works out what a workshop's log shows about each checklist item."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.experts = roster.participants(state) if state.started else list(state.present)
        self.everything = state.targets
        self.survival = [e for e in self.everything if e.quantity.is_extrapolated]
        self.people = [p for who in self.experts if (p := state.people.get(who)) and p.declared]

    def findings(self) -> dict[str, _Finding]:
        """Return the status and supporting facts of each item that the log bears on."""
        found = self._elicited() | self._analyses() | self._panel()
        found |= self._preparation() | self._conduct()
        if self.everything and not self.survival:
            found |= dict.fromkeys(
                _SURVIVAL_ONLY, _Finding("not_applicable", "No survival was judged.")
            )
        return found

    def _for_each(
        self, elicitations: list[Elicitation], done: Iterable[object], what: str
    ) -> _Finding:
        n = sum(map(bool, done))
        every = 0 < n == len(elicitations)
        some = some_of(n, len(elicitations), "quantity", "quantities")
        return _whether(every, f"{what} for {'every quantity' if every else some}.")

    def _steps_about(self, elicitation: Elicitation) -> list[Step]:
        return [s for s in self.state.steps.values() if elicitation.quantity.id in s.quantities]

    def _were_held(self, steps: Iterable[Step]) -> bool:
        ids, state = [step.id for step in steps], self.state
        return bool(ids) and all(
            s in state.timeline.closed and s not in state.timeline.skipped for s in ids
        )

    def _reviews(self, elicitation: Elicitation) -> list[Step]:
        return [step for step in self._steps_about(elicitation) if step.rules.is_review]

    def _left_a_trace(self, elicitation: Elicitation) -> bool:
        state, steps = self.state, {step.id for step in self._reviews(elicitation)}
        noted = any(note.step in steps for note in state.notes.values())
        seconds = sum(state.timeline.clock.seconds.get(step, 0) for step in steps)
        return noted or bool(elicitation.posts) or seconds >= 60

    def _trained(self, lessons: Iterable[str]) -> _Finding:
        needed = set(lessons) & set(progress.lessons(self.state))
        here = sum(self.state.experts[who].passed >= needed for who in self.experts)
        n = sum(roster.learnt(self.state, who) >= needed for who in self.experts)
        facts = f"{_some(here, len(self.experts))} completed the workshop's training."
        if n > here:
            others = some_of(n - here, len(self.experts), "expert")
            elsewhere = (
                f"The facilitator recorded that {others} had been trained outside the workshop."
            )
            facts = f"{facts} {elsewhere}" if here else elsewhere
        return _whether(0 < n == len(self.experts), facts)

    def _practised(self) -> _Finding:
        state, panel = self.state, len(self.experts)
        if state.practice and progress.has_outcome(state.practice):
            return _whether(True, "A practice exercise was completed.")
        if n := sum("practice" in roster.trained_in(state, who) for who in self.experts):
            facts = (
                f"The facilitator recorded that {some_of(n, panel, 'expert')} did one elsewhere."
            )
            return _whether(n == panel, facts)
        return _whether(False, "No practice exercise was completed.")

    def _scrutiny(self) -> _Finding:
        """Return whether the judgements were reviewed by the group.

        A step with nothing to discuss is neither a failure nor proof of scrutiny.
        """
        state, everything = self.state, self.everything
        held = [self._were_held(self._reviews(e)) for e in everything]
        passed = sum(
            {agenda.status(state, step) for step in self._reviews(e)} == {"passed"}
            for e in everything
        )
        found = self._for_each(everything, held, "The group discussed the judgements")
        if passed and passed == len(everything):
            said = "The group saw the judgements, and had no significant disagreement to discuss."
            return _Finding("open", said)
        if passed and passed + sum(held) == len(everything):
            rest = "For the rest, there was no significant disagreement to discuss."
            return _Finding("open", f"{found.facts} {rest}")
        return _open_unless_evidenced(
            found,
            all(map(self._left_a_trace, everything)),
            "At least one discussion took under a minute, and left no note or comment.",
        )

    def _elicited(self) -> dict[str, _Finding]:
        state, arms = self.state, self.survival
        agreed = [e for e in arms if e.closure]
        times = Counter(e.quantity.survival.curve for e in arms if e.quantity.survival)
        views = (hazard_views.discussion(state, e.quantity).verdicts.get("net") for e in arms)
        results = [e.attempts[-1] for e in self.everything if e.closure]
        pooled = sum(bool(result.members or result.computed_by) for result in results)
        reported = (e.closure for e in self.everything)
        return {
            "R1": _whether(
                agreed,
                f"The workshop gave {count_in_words(len(agreed), 'survival distribution')}.",
            ),
            "R2": self._for_each(arms, views, "The experts' view was recorded"),
            "R3": self._further_times() if max(times.values(), default=0) == 1 else _Finding(),
            "R22": self._for_each(self.everything, reported, "Both are reported"),
            "A8": _Finding("not_applicable", "Every distribution was pooled.")
            if results and pooled == len(results)
            else self._acceptance(),
            "A9": _Finding("not_applicable", "No distribution was pooled.")
            if results and not pooled
            else _Finding(),
        }

    def _analyses(self) -> dict[str, _Finding]:
        """Return the items on the choice of models, and on how the distributions were used."""
        state, results = self.state, standing_results(self.state)
        agreed = [e for e in self.survival if e.closure]
        standing = [(e, modelling.standing(state, e)) for e in agreed]
        choices = [choice for _, own in standing for choice in own.values()]
        chosen = (len(own) == len(e.attempts[-1].outcomes) for e, own in standing)
        status, facts = self._for_each(agreed, chosen, "A choice of models is recorded")
        dropped = sum(name in c.appraisal.remaining for c in choices for name in c.excluded)
        if dropped:
            facts += f" The study team excluded {count(dropped, 'model')} that met the criteria."
        lacks_results = results is None and any(c.in_results and c.draws for c in choices)
        if lacks_results:
            facts += " The results for those models are out of date."
        is_met = status == "met" and not (dropped or lacks_results)
        found = {"R19": _Finding("met" if is_met else "open", facts)}
        if results is None:
            return found
        # The facilitator may know of other uses, such as an economic model or their own synthesis.
        answered = {item for item, a in state.reporting.assurances.items() if a.status != "open"}
        sampled = {quantity for curve in results.curves for quantity in curve.rests_on}
        is_whole = results.base_case == "calibrated" and "R20" not in answered
        found["R20"] = _Finding(
            "met"
            if is_whole and all(e.quantity.id in sampled for e in self.everything)
            else "open",
            "The calibrated analysis samples from the whole of each survival distribution.",
        )
        found["R21"] = _Finding(
            "open" if results.base_case == "bayesian" or "R21" in answered else "met",
            "The Bayesian analysis is compared with the elicited distributions, and is "
            + ("the base case." if results.base_case == "bayesian" else "only a scenario."),
        )
        return found

    def _acceptance(self) -> _Finding:
        """Return whether any result was closed without every expert's acceptance.

        Responses are counted, since closing needs no reason when only the absent have not accepted.
        """
        closed = [(e.closure, e.hearing) for e in self.everything if e.closure]
        lacking = absent = 0
        for closure, hearing in closed:
            if hearing:
                accepting = {who for who, response in hearing.latest.items() if response.accepts}
                lacking += bool(closure.reason or hearing.asked - accepting)
                absent += bool(hearing.absent - hearing.latest.keys())
        if not lacking:
            accepted = "Each distribution was accepted by every expert who had judged it."
            return _Finding("open", accepted if closed else "")
        facts = f"Not every expert accepted {some_of(lacking, len(closed), 'distribution')}."
        if absent:
            facts += f" An expert was absent for {spelled(absent)} of these."
        return _Finding("not_met", facts)

    def _further_times(self) -> _Finding:
        series = [r for r in self.state.relations.values() if r.relation.kind == "series"]
        if not series:
            return _Finding("not_applicable", "Survival was elicited at one time in each arm.")
        said = [value for related in series if related.accepted for value in related.values or ()]
        return _whether(
            all(related.accepted for related in series) and all(said),
            f"The group found further knowledge behind {sum(map(bool, said))} of "
            f"{count(sum(len(r.relation.inputs) - 1 for r in series), 'later time')}.",
        )

    def _panel(self) -> dict[str, _Finding]:
        n, people, details = len(self.experts), self.people, self.state.details
        anchored = sum(bool(person.seen_extrapolations) for person in people)
        named = sum(bool(person.consents) for person in roster.listed(self.state))
        judged = sum(map(self.state.has_judged, self.experts))
        seen = sum(bool(person.seen_data) for person in people)
        respondent = "expert" if len(people) == n else "respondent"
        panel = count_in_words(judged or n, "expert")
        erased = sum(self.state.experts[who].erased for who in self.experts)
        since = f" The details of {count(erased, 'expert')} have been erased." if erased else ""
        return {
            "R5": _Finding(
                "open",
                f"{_some(seen, len(people), respondent)} declared that they had seen the data "
                f"before taking part. It is not known whether anyone was left out for that "
                f"reason.{since}",
            ),
            "R6": _Finding(
                "met" if 0 < len(people) == n and not anchored else "open",
                f"{_some(anchored, len(people), respondent)} had seen an extrapolation.{since}",
            ),
            "R7": _whether(
                (judged or n) >= FEWEST_EXPERTS,
                f"The panel {'had' if judged else 'so far has'} {panel}.",
            ),
            "R24": _whether(
                details.recruitment and 0 < named == n,
                f"Recruitment is {'' if details.recruitment else 'not '}described. The "
                f"{'' if self.state.is_finished else 'final '}record names "
                f"{some_of(named, n, 'expert')}.",
            ),
            "A3": _Finding("open", f"{_some(len(people), n)} completed a declaration.{since}"),
        }

    def _preparation(self) -> dict[str, _Finding]:
        state, dossier, details = self.state, self.state.dossier, self.state.details
        summaries = (trial_evidence.evidence_for(state, e.quantity) for e in self.survival)
        matched = sum(bool(summary and summary.population) for summary in summaries)
        read = sum(dossier.progress(who) != "unread" for who in self.experts)
        shared = dossier.shared or state.timeline.own_time_opened_dossier
        reading = f"{_some(read, len(self.experts))} confirmed reading the dossier."
        curves = some_of(matched, len(self.survival), "curve")
        population = f" It included general population survival for {curves}."
        probability = self._trained(set(progress.lessons(state)) - survival.LESSONS.keys())
        comments = sum(not comment.aside for comment in dossier.comments.values())
        unstated = [n for n in ("purpose", "population", "recruitment") if not getattr(details, n)]
        return {
            "R4": _whether(
                details.population and not state.population_reworded,
                "It was reworded after judging began."
                if state.population_reworded
                else f"The population is {'' if details.population else 'not '}stated.",
            ),
            "R8": _whether(
                shared and matched == len(self.survival),
                f"It was {'' if shared else 'not '}shared before the meeting. {reading}"
                + (population if self.survival else ""),
            ),
            "R9": _Finding(
                "open", f"The study team added {count_in_words(len(dossier.items), 'item')} to it."
            )
            if dossier.items or not progress.dossier_is_open(state)
            else _Finding("met", "It contained only the definitions and the observed data."),
            "R10": probability,
            "R11": self._trained(survival.LESSONS),
            "R12": self._practised(),
            "R23": _whether(
                not unstated and state.is_finished,
                f"The record omits the {listed(unstated)}."
                if unstated
                else "The record states the purpose, population and recruitment.",
            ),
            "A1": _Finding("open", f"{reading} They sent {count_in_words(comments, 'comment')}."),
            "A4": probability
            if probability.status == "not_met"
            else _Finding("open", probability.facts),
            "A5": self._trained(general.LESSONS),
        }

    def _delivery(self, fixed: str) -> _Finding:
        state = self.state
        if state.protocol.delivery == "workshop":
            return _whether(state.started, fixed)
        if state.protocol.delivery == "survey":
            return _whether(False, "Delphi was run as a survey, which TSD 26 does not recommend.")
        steps = [
            state.steps[s]
            for s in (state.timeline.opened & state.steps.keys()) - state.timeline.skipped
        ]
        rounds = {1, *(step.stage.round for step in steps if step.is_round)}
        due = [(who, n) for who in filter(state.has_judged, self.experts) for n in rounds]
        held = sum(number in state.experts[who].interviews for who, number in due)
        return _whether(
            0 < held == len(due),
            f"Delphi was set to run by one-to-one interviews: {held} of the {len(due)} due are "
            "logged.",
        )

    def _conduct(self) -> dict[str, _Finding]:
        state, clock = self.state, self.state.timeline.clock
        fixed = f"The {state.protocol.name} protocol's steps were fixed at the outset."
        judged, shown = clock.last_first_answer, clock.first_extrapolation
        unanchored = _whether(state.discussion_began, "No extrapolation was shown.")
        if judged and shown:
            unanchored = _whether(
                not clock.answered_after_extrapolation,
                f"The last first-round answer came at {_time(judged)}. The first extrapolation "
                f"was shown at {_time(shown)}.",
            )
        given = (v for e in self.survival for h in e.answers.values() for v in h.given)
        unanchored = _open_unless_evidenced(
            unanchored,
            all(version.source != "file" for version in given),
            "It is not known what the experts saw before giving the imported answers.",
        )
        vouched = state.reporting.assurances.get("R9")
        if vouched and vouched.status == "not_met" and state.dossier.items:
            unanchored = _whether(False, "The facilitator stated that the dossier contained one.")
        discussed = [
            self._were_held(s for s in self._steps_about(e) if s.rules.discloses == "hazard")
            for e in self.survival
        ]
        banded = [
            done
            for done, e in zip(discussed, self.survival, strict=True)
            if progress.shows_band(state, e) and e.scenario and e.scenario.scenario
        ]
        scrutiny = self._scrutiny()
        if state.rule and state.rule.uses_seeds and scrutiny.status != "met":
            weighted = (e.closure for e in self.everything)
            scrutiny = self._for_each(self.everything, weighted, "Seeds tested the experts")
        minutes = clock.seconds.get(state.first_round.id, 0) / 60
        taken = count(round(minutes), "minute") if minutes >= 1 else "under a minute"
        return {
            "R13": self._delivery(fixed),
            "R14": _whether(state.started, fixed),
            "R15": unanchored,
            "R16": scrutiny,
            "R17": _open_unless_evidenced(
                self._for_each(self.survival, discussed, "The checklist was discussed"),
                all(hazard_views.discussion(state, e.quantity).points for e in self.survival),
                "For at least one, no discussion points were recorded.",
            ),
            "R18": _Finding(
                unanchored.status if all(banded) else "not_met",
                f"{_some(sum(banded), len(banded), 'scenario')} followed the hazard discussion. "
                + unanchored.facts,
            )
            if banded
            else _Finding(
                "not_applicable" if state.is_finished else "open", "No scenario was shown."
            ),
            "A6": _Finding(
                "open",
                f"In the meeting, the experts spent {taken} making their individual judgements."
                + (" They could also answer beforehand." if state.timeline.own_time else ""),
            ),
            "A7": scrutiny,
        }
