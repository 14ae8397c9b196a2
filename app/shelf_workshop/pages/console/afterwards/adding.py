"""Adding a later data cut, and matching its arms, endpoints and subgroups to the trial's."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from elicitation_core.numbers import listed
from elicitation_core.survival.evidence import DAYS
from shelf_workshop.demo import colon
from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.setup import data
from shelf_workshop.pages.console.setup.confirming import PendingImport
from shelf_workshop.widgets import navigation, text
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.commands import later_cuts
from shelf_workshop.workshop.commands.base import Command
from shelf_workshop.workshop.meeting.later_cuts import ASPECTS, Aspect, LaterCut, names_in
from shelf_workshop.workshop.questions.datasets import DatasetFacts, by_trial

_ABSENT = -1
_UNNAMED: dict[Aspect, str] = {"endpoint": "The only endpoint", "subgroup": "All patients"}


def trials_with_results(desk: Desk) -> dict[str, list[DatasetFacts]]:
    """Return the datasets, by trial id, of each trial that has an elicited survival result.

    Seed questions do not count.
    """
    targets = (f.quantity for f in desk.view.findings.values() if f.result and not f.quantity.seed)
    used = {quantity.survival.trial_id for quantity in targets if quantity.survival}
    return {trial: own for trial, own in by_trial(desk.console.datasets).items() if trial in used}


def section(desk: Desk) -> None:
    """Draw the controls for adding a later data cut to a trial."""
    trials = trials_with_results(desk)
    form = Form(desk, "later-trial", trial=next(iter(trials)))
    if len(trials) > 1:
        form.select("trial", "Trial", {trial: own[0].label for trial, own in trials.items()})
    trial = form["trial"] if form["trial"] in trials else next(iter(trials))
    add = partial(later_cuts.add_cut, trial)
    is_first = all(cut.trial != trial for cut in desk.console.later_cuts.values())
    importing = PendingImport(desk, add, key=f"cut-{trial}-")
    # Once a file is here, using it is the one thing to do.
    is_first = is_first and not data.is_under_way(importing)
    if is_first and desk.view.fictional and desk.view.title == colon.TITLE:
        text.say(
            "This demo includes a later data cut for you to try: the trial's full follow-up of "
            "about nine years."
        )
        form.submit(
            "Load the demo's later cut",
            lambda: add(colon.LATER_CUT, "years", *colon.trial(cut_years=None)),
            primary=True,
        )
    if is_first and _was_cut_short(desk, trials[trial]):
        text.say(
            "The experts were shown only the early part of the follow-up in the file that you "
            "uploaded."
        )
        desk.button("Use its whole follow-up", "lift-cut", later_cuts.lift_cut(trial), primary=True)
    if subgroups := dict.fromkeys(facts.subgroup for facts in trials[trial] if facts.subgroup):
        text.say(f"Choose the same subgroups as before: {listed(list(subgroups))}.")
    data.upload(importing)


def _was_cut_short(desk: Desk, datasets: Sequence[DatasetFacts]) -> bool:
    """Return whether the experts saw less follow-up than these datasets hold."""
    days = {(d.digest, a.name): a.follow_up * DAYS[d.time_unit] for d in datasets for a in d.arms}
    for findings in desk.view.findings.values():
        survival = findings.quantity.survival
        if survival and survival.cut and not findings.quantity.seed:
            follow_up = days.get((survival.dataset, survival.arm), 0)
            if survival.cut * DAYS[survival.time_unit] < follow_up:
                return True
    return False


def name_matching(desk: Desk, cut: LaterCut) -> None:
    """Draw the form that matches a later cut's arm, endpoint and subgroup names to the trial's.

    The form is folded away unless both sides have unmatched names that nobody has reviewed.
    """
    earlier = by_trial(desk.console.datasets)[cut.trial]
    names = cut.names(earlier)
    is_open_question = not cut.is_matched and any(
        set(names_in(earlier, aspect)) - names[aspect].keys()
        and set(names_in(cut.datasets, aspect)) - set(names[aspect].values())
        for aspect in ASPECTS
    )
    if is_open_question:
        text.notice(
            "Match them to the original names, so that the curves can be compared.",
            "warning",
            "This data cut uses different names.",
        )
        _name_matching_form(desk, cut, earlier, primary=True)
        return
    with navigation.folded(
        "Match this data cut's names to the original ones", f"names-{cut.id}"
    ) as is_open:
        if is_open:
            _name_matching_form(desk, cut, earlier, primary=False)


def _name_matching_form(
    desk: Desk, cut: LaterCut, earlier: Sequence[DatasetFacts], primary: bool
) -> None:
    form, names = Form(desk, f"names-{cut.id}"), cut.names(earlier)
    before = {aspect: names_in(earlier, aspect) for aspect in ASPECTS}
    after = {aspect: names_in(cut.datasets, aspect) for aspect in ASPECTS}
    for aspect in ASPECTS:
        choices = {n: name or _UNNAMED[aspect] for n, name in enumerate(after[aspect])}
        for n, name in enumerate(before[aspect]):
            now, field = names[aspect].get(name), f"{aspect}-{n}"
            form.default(field, _ABSENT if now is None else after[aspect].index(now))
            if before[aspect] == after[aspect] == [""]:
                continue
            with st.container(horizontal=True, vertical_alignment="center", key=form.key(field)):
                with st.container(width=420):
                    text.say(name or _UNNAMED[aspect], f"{aspect.capitalize()}:")
                form.select(
                    field,
                    f"{aspect.capitalize()} {n + 1} in the later cut",
                    choices | {_ABSENT: "Not in this cut"},
                    label_visibility="collapsed",
                    width=380,
                )

    def match() -> Command:
        chosen: dict[Aspect, dict[str, str]] = {aspect: {} for aspect in ASPECTS}
        for aspect in ASPECTS:
            for n, name in enumerate(before[aspect]):
                position = form[f"{aspect}-{n}"]
                if position != _ABSENT:
                    chosen[aspect][name] = after[aspect][position]
        return later_cuts.match_names(cut.id, chosen)

    if cut.choices:
        text.say(
            "If you change a curve's match, you will need to choose its models again.",
            style="quiet",
        )
    form.submit("Save these matches", match, primary=primary)
