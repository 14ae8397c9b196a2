"""The curves whose models can be chosen, on the experts' data or on a later cut."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import streamlit as st

from elicitation_core.numbers import listed
from shelf_workshop.desk import Desk
from shelf_workshop.presentation import cells, gains
from shelf_workshop.presentation.hindsight import LaterCutFindings
from shelf_workshop.widgets import text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.meeting.earlier_choices import differ_without_reason
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.meeting.gains import ModelResults
from shelf_workshop.workshop.meeting.later_cuts import OnCut
from shelf_workshop.workshop.meeting.model_choice import ModelChoice
from shelf_workshop.workshop.queries.modelling import CurveKey
from shelf_workshop.workshop.questions.quantities import Survival
from shelf_workshop.workshop.service import model_queries
from shelf_workshop.workshop.service.live import Workshop

ORIGINAL = "original"
CURVES = {False: "Use the elicited distributions", True: "Fit to the later data alone"}
Status = Literal[
    "Not recorded",
    "Out of date",
    "Recorded with an earlier release",
    "Recorded arm by arm",
    "Recorded",
]


class Subject(NamedTuple):
    """One curve: a survival result, or one of its rival views.

    `saved` is its last recorded choice of models, which may be out of date.
    """

    findings: Findings
    view: int
    saved: ModelChoice | None
    later: LaterCutFindings | None = None
    cut: str = ""

    @property
    def curve(self) -> CurveKey:
        """The quantity's id and the view's number."""
        return CurveKey(self.findings.quantity.id, self.view)

    @property
    def option(self) -> str:
        """The value that stands for this curve in a select box."""
        return f"{self.findings.quantity.id} {self.view}"

    @property
    def key(self) -> str:
        """A widget key made of the quantity's id, the view's number and any later cut."""
        return "-".join(filter(None, [self.findings.quantity.id, str(self.view), self.cut]))

    @property
    def survival(self) -> Survival:
        """The survival question that the experts answered."""
        assert self.findings.quantity.survival
        return self.findings.quantity.survival

    @property
    def view_name(self) -> str:
        """The name of the rival view, if there were two."""
        return self.findings.attempts[-1].outcomes[self.view].label

    @property
    def name(self) -> str:
        """The arm's name, with that of any rival view."""
        arm = self.survival.arm
        return f"{arm} ({self.view_name})" if self.view_name else arm

    @property
    def standing(self) -> ModelChoice | None:
        """The recorded choice of models, if it is up to date."""
        return self.saved if self.view in self.findings.choices else None


@dataclass(frozen=True)
class Group:
    """Curves whose models are chosen together: a comparator and its interventions, or one arm."""

    arms: Sequence[Subject]

    @property
    def key(self) -> str:
        """A widget key for the group."""
        return "-".join(arm.key for arm in self.arms)

    @property
    def title(self) -> str:
        """The group's endpoint and subgroup, with its arms."""
        first, *others = self.arms
        treated = [arm.name for arm in others if arm.survival.patients != first.survival.patients]
        controls = listed([arm.name for arm in self.arms if arm.name not in treated])
        arms = f"{listed(treated)} versus {controls}" if treated else controls
        return f"{gains.subject(first.survival)}: {arms}"

    @property
    def status(self) -> Status:
        """Whether the group's choice of models is recorded and up to date."""
        if not all(arm.saved for arm in self.arms):
            return "Not recorded"
        standing = [arm.standing for arm in self.arms if arm.standing]
        if len(standing) < len(self.arms):
            return "Out of date"
        if not all(choice.in_results for choice in standing):
            return "Recorded with an earlier release"
        return "Recorded arm by arm" if differ_without_reason(standing) else "Recorded"


@dataclass(frozen=True)
class EconomicModel:
    """Every survival result on one cut of the data, with any up-to-date recorded `results`."""

    cut: str
    subjects: Sequence[Subject]
    groups: Sequence[Group]
    results: ModelResults | None
    indirect_names: Mapping[str, str]

    @property
    def curves(self) -> list[Subject]:
        """The results that have models of their own, which a later time on a curve does not."""
        return [arm for group in self.groups for arm in group.arms]

    @property
    def document(self) -> str:
        """The name of the document that holds these choices."""
        return "addendum" if self.cut else "record"

    @property
    def needs_updating(self) -> bool:
        """Whether the choices of model still count, although the results from them do not."""
        standing = filter(None, (arm.standing for arm in self.curves))
        return self.results is None and any(c.in_results and c.carried for c in standing)


def choose_data(desk: Desk) -> EconomicModel:
    """Draw a selector for the data cut if there is a choice, and return the results on that cut."""
    cuts, form = desk.console.later_cuts, Form(desk, "modelling", cut=ORIGINAL)
    with st.container(key="which-data"):
        if cuts:
            titles = {ORIGINAL: "The data that the experts saw"}
            form.select("cut", "Data", titles | {k: c.title for k, c in cuts.items()}, width=480)
    cut = cuts.get(form["cut"])
    later: dict[str, LaterCutFindings] = {}
    if cut:
        session = desk.query(Workshop.addendum, cut.id)
        found = LaterCutFindings.all_in(session)
        later = {each.findings.quantity.id: each for each in found if each.comparison.is_modelled}
        chosen = [each.on_later_data for each in later.values()]
        saved, results = cut.choices, session.addendum.results if session.addendum else None
    else:
        session = desk.query(Workshop.session)
        standing = {f.quantity.id: f.choices for f in session.quantities}
        chosen = [
            findings.model_copy(update={"choices": standing[quantity]})
            for quantity, findings in desk.view.findings.items()
            if findings.quantity.survival and findings.result
        ]
        saved = {quantity: held.choices for quantity, held in desk.console.for_team.items()}
        results = session.results
    subjects, cut_id = {}, cut.id if cut else ""
    for findings in chosen:
        quantity = findings.quantity.id
        for view in range(len(findings.attempts[-1].outcomes)):
            own = saved.get(quantity, {}).get(view)
            subjects[CurveKey(quantity, view)] = Subject(
                findings, view, own, later.get(quantity), cut_id
            )
    grouped = (
        [subjects[key] for key in keys if key in subjects]
        for keys in desk.query(model_queries.groups, cut_id)
    )
    return EconomicModel(
        cut_id,
        list(subjects.values()),
        [Group(arms) for arms in grouped if arms],
        results,
        {each.id: each.name for each in session.indirect_comparators},
    )


def choose_curve(desk: Desk, among: Sequence[Subject]) -> Subject:
    """Draw a selector for one of these curves, and return the choice."""
    form = Form(desk, "modelling", which=among[0].option)
    titles = {
        each.option: ": ".join(filter(None, [cells.title(each.findings.quantity), each.view_name]))
        for each in among
    }
    form.select("which", "Quantity", titles, width=720)
    return next(each for each in among if each.option == form["which"])


def choose_group(desk: Desk, groups: Sequence[Group]) -> Group:
    """Draw a selector for a comparison, and return the choice.

    The other tabs choose a single curve in the same field, so any arm stands for its group.
    """
    form = Form(desk, "modelling", which=groups[0].arms[0].option)
    by_option = {}
    for group in groups:
        options = [arm.option for arm in group.arms]
        by_option[form["which"] if form["which"] in options else options[0]] = group
    label = "Comparison" if any(len(group.arms) > 1 for group in groups) else "Arm"
    form.select("which", label, {key: group.title for key, group in by_option.items()})
    return by_option[form["which"]]


def _disagreements(group: Group) -> dict[str, str]:
    """Return how each elicited distribution that a later cut contradicts is wrong, by arm."""
    found: dict[str, str] = {}
    for arm in group.arms:
        if arm.later:
            agreement = arm.later.agreements.get(list(arm.later.results)[arm.view], "agrees")
            if agreement != "agrees":
                found[arm.name] = agreement
    return found


def _reaches_target(group: Group) -> bool:
    return any(arm.later and arm.later.reaches_target for arm in group.arms)


def unaided_form(desk: Desk, group: Group) -> Form:
    """Return the form that says whether curves on a later cut follow its data alone."""
    saved = next((arm.saved for arm in group.arms if arm.saved), None)
    usual = saved.appraisal.observed_at is not None if saved else bool(_disagreements(group))
    return Form(desk, f"unaided-{group.key}", unaided=usual)


def data_in_use(desk: Desk, group: Group) -> OnCut | None:
    """Return a group's later cut and whether its curves follow that alone, or else None."""
    if not (cut := group.arms[0].cut):
        return None
    return OnCut(cut, _reaches_target(group) or unaided_form(desk, group)["unaided"])


def ask_about_later_data(desk: Desk, group: Group) -> None:
    """Ask whether curves on a later cut use the elicited distributions, or the data alone.

    Nothing is asked if the cut reaches the elicitation time, since the data then decide.
    """
    if not group.arms[0].cut:
        return
    if _reaches_target(group):
        text.notice(
            "The models are therefore checked against the Kaplan-Meier estimate, and the elicited "
            "distributions play no part.",
            lead="This cut reaches the elicitation time.",
        )
        return
    unaided_form(desk, group).radio("unaided", "The curves", CURVES, horizontal=True)
    for arm, agreement in _disagreements(group).items():
        text.notice(f"The elicited distribution for {arm} is {agreement} for this cut.", "warning")
