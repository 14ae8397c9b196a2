"""Writes the record's section on one group of quantities, in the order of the meeting."""

from typing import get_args

from elicitation_core.numbers import listed
from shelf_workshop.charts import judgements, survival
from shelf_workshop.charts.spec import Chart, Table
from shelf_workshop.declared_text import PUBLIC, join, public
from shelf_workshop.documents.document import Document
from shelf_workshop.documents.sections import agreement, disagreements, hazard, rounds
from shelf_workshop.documents.sections.groups import GroupMember, QuantityGroup, transposed
from shelf_workshop.presentation import phrases
from shelf_workshop.presentation.answers import brief_feedback
from shelf_workshop.presentation.distributions import family_name, list_parameters
from shelf_workshop.workshop.meeting.protocols import QuantityNotes
from shelf_workshop.workshop.privacy.basis import Shows
from shelf_workshop.workshop.privacy.session import Session

NOT_YET_SHARED = "The judgements had not been shared with the group, and so are not reported."
_AGAINST_SCENARIO = (
    "Survival above the scenario's 95% interval implies that the hazard falls after follow-up, "
    "and survival below it implies that the hazard rises."
)
_CHANGE = "Each box is an expert's interval, and the dot is their central estimate."
_CHANGE_WITH_LIMITS = (
    "Each line spans an expert's plausible limits. The box spans their quartiles, and the dot is "
    "their median."
)


def heading(group: QuantityGroup) -> str:
    """Return the heading of a group's section: its name, after "Seed:" for a seed question."""
    return f"Seed: {group.name}" if group.members[0].quantity.seed else group.name


def define(doc: Document, group: QuantityGroup) -> None:
    """Write the definitions of a group's quantities.

    Quantities with the standard definition differ only in their patients, so they share one.
    """
    usual = {_usual_definition(member) for member in group} - {""}
    if len(group) > 1 and len(usual) == 1:
        doc.say(usual.pop(), "Definition.", PUBLIC)
        group.say(
            doc,
            lambda m: "" if _usual_definition(m) else m.quantity.definition,
            "nothing",
            "Definition.",
        )
    else:
        group.say(doc, lambda member: member.quantity.definition, "nothing", "Definition.")


def _usual_definition(member: GroupMember) -> str:
    """Return the standard definition worded for every arm, or "" if the quantity has its own."""
    curve = member.quantity.survival
    if not curve or curve.given is not None or member.quantity.definition != curve.usual_definition:
        return ""
    among = ", by subgroup" if curve.subgroup else ""
    return (
        f"The percentage of patients in the target population who would be {curve.state} if they "
        f"were treated as in each arm of the trial{among}."
    )


def _scenario_fit(member: GroupMember) -> Chart | None:
    evidence, band = member.findings.evidence, member.findings.scenario
    return survival.scenario_fit(evidence, member.survival, band) if evidence and band else None


def _scenario_feedback(member: GroupMember) -> Table | None:
    if (band := member.findings.scenario) is None:
        return None
    told: dict[str, list[str]] = {}
    for who, answer in member.findings.first_statements.items():
        told.setdefault(brief_feedback(band, answer), []).append(who)
    said = "\n".join(f"{feedback} ({listed(experts)})" for feedback, experts in told.items())
    return Table(["Implication for the hazard (experts)"], [[said]] if said else [])


def _first_bars(member: GroupMember) -> Chart | None:
    first = member.findings.first_statements
    return judgements.bars(first, member.quantity, member.findings.scenario) if first else None


def _fitted(member: GroupMember) -> Table:
    rows = [
        [who, family_name(form, member.quantity.scale), list_parameters(form)]
        for who, form in member.findings.distributions.items()
    ]
    return Table(["Expert", "Distribution", "Parameters"], rows)


def how_to_read(charts: list[Chart | None]) -> str:
    """Return the charts' different summaries, as a note to stand under their figure."""
    return join(" ", dict.fromkeys(chart.summary for chart in charts if chart))


class GroupSection:
    """Writes the record's section on one group of quantities.

    `all` is the whole group, and `group` has the members whose judgements have been revealed.
    """

    def __init__(self, doc: Document, group: QuantityGroup, session: Session) -> None:
        self.doc = doc
        self.session = session
        self.all = group
        self.group = group.where(lambda findings: findings.revealed)

    def write(self) -> None:
        """Write the record's section on these quantities, from definition to result."""
        doc, group, session = self.doc, self.group, self.session
        self._introduction()
        hazard.write(doc, self.all, session)
        unseen = self.all.where(lambda findings: not findings.revealed)
        self.all.say(doc, lambda m: NOT_YET_SHARED if m in unseen.members else "", "nothing")
        self._notes(*(place for place in get_args(QuantityNotes) if place != "hazard"), of=unseen)
        if not group:
            return
        doc.subsection("Individual judgements")
        rounds.write_round(doc, group, 1, session.took_part)
        first = group.members[0].quantity
        if first.seed and not first.group_judges:
            self._discussion()
            rounds.write_later_rounds(doc, group, session.took_part)
        else:
            self._comparison()
            self._discussion()
            self._revisions()
            agreement.write_attempts(doc, group)
            doc.subsection("The group's distribution")
            self._notes("result")
            agreement.write_result(doc, group, session)
        if first.seed:
            group.say(doc, lambda m: phrases.true_value(m.findings), "trial", "True value.")

    def _introduction(self) -> None:
        doc, group = self.doc, self.all
        doc.section(heading(group))
        define(doc, group)
        measure = "Measure."
        group.say(
            doc,
            lambda m: phrases.nature(m.quantity, m.findings.is_imported, len(group) == 1),
            "judgements",
            measure,
        )
        if group.members[0].findings.superseded:
            said = "This quantity was later redefined or withdrawn. Its judgements were not used."
            doc.say(said, basis=PUBLIC)

    def _notes(self, *places: QuantityNotes, of: QuantityGroup | None = None) -> None:
        """Write the notes taken at these stages, for the members `of` or else those revealed."""
        wanted = (self.group if of is None else of).members
        disagreements.write_notes(self.doc, self.all, self.session, places, wanted)

    def _comparison(self) -> None:
        doc, group = self.doc, self.group
        has_scenario_test = any(member.quantity.is_extrapolated for member in group)
        tested = " with the constant-hazard scenario" if has_scenario_test else ""
        doc.subsection(f"Comparison of the first judgements{tested}")
        group.say(doc, lambda member: member.findings.reason, "nothing", "No scenario was shown.")
        if with_band := group.where(lambda findings: findings.scenario):
            doc.say(
                "The experts were shown what survival would be if the hazard stayed constant, at "
                "its average level between a chosen time (t*) and the end of follow-up. This was "
                "presented as a point of reference, and not as a prediction.",
                basis=PUBLIC,
            )
        fits = {member.title: _scenario_fit(member) for member in group}
        group.figure(
            doc, "The constant-hazard scenario", lambda m: fits[m.title], "trial", inches=1.7
        )
        group.listing(
            doc,
            "Inputs and results of the constant-hazard scenario",
            lambda m: transposed(chart.table) if (chart := fits[m.title]) else None,
            "trial",
        )
        bars = {member.title: _first_bars(member) for member in group}
        shows: Shows = "trial" if with_band else "judgements"
        note = how_to_read(list(bars.values()))
        group.figure(doc, "The first judgements", lambda m: bars[m.title], shows, note, inches=1.6)
        what = "The first judgements in relation to the scenario"
        group.listing(doc, what, _scenario_feedback, "trial", public(_AGAINST_SCENARIO))
        self._notes("comparison")

    def _discussion(self) -> None:
        # A divided panel's discussions are in the section on its groups.
        if posted := self.group.where(lambda f: f.posts and not self.session.division):
            self.doc.subsection("The written discussion")
        for member in posted:
            said = "The following comments were made." if member.title else ""
            self.doc.say(said, self.group.lead([member]), PUBLIC)
            posts = [f"{phrases.author(post)}: {post.text}" for post in member.findings.posts]
            self.doc.bullets(posts, PUBLIC)

    def _revisions(self) -> None:
        doc, group = self.doc, self.group
        doc.subsection("Final judgements")
        again = group.where(lambda findings: any(t.round > 1 for t in findings.tallies))
        final = "The judgements from round 1 were final."
        group.say(doc, lambda member: "" if member in again.members else final, "nothing")
        rounds.write_later_rounds(doc, group, self.session.took_part)
        if self.session.protocol.repeats:
            lines = {
                member.title: judgements.convergence(member.findings)
                for member in again.where(lambda findings: findings.statements)
            }
            note = public("Each line is an expert's median.")
            group.figure(doc, "Convergence", lambda m: lines.get(m.title), "judgements", note)
            group.table(
                doc,
                "Convergence",
                lambda m: c.table if (c := lines.get(m.title)) else None,
                "judgements",
            )
        changes = {
            m.title: judgements.change(
                m.findings.statements_before_revision, m.findings.statements, m.quantity
            )
            for m in group.where(lambda findings: findings.was_revised)
        }
        has_limits = all(s.has_limits for m in group for s in m.findings.statements.values())
        group.figure(
            doc,
            "Judgements before and after revision",
            lambda m: changes.get(m.title),
            "judgements",
            public(_CHANGE_WITH_LIMITS if has_limits else _CHANGE),
            inches=1.6,
        )
        group.table(doc, "The distribution fitted to each final judgement", _fitted, "judgements")
        self._notes("revisions")
        disagreements.table(doc, group)
        self._notes("disagreements")
