"""Writes the full evidence on each candidate survival model, for the record and the addendum."""

from collections.abc import Iterator
from functools import partial

from elicitation_core import numbers
from elicitation_core.numbers import amount
from shelf_workshop.charts import model_fit
from shelf_workshop.charts.spec import Table
from shelf_workshop.declared_text import compose, public, sensitive
from shelf_workshop.documents.document import Document
from shelf_workshop.documents.sections import evidence, models
from shelf_workshop.documents.sections.extrapolations import Extrapolations
from shelf_workshop.documents.sections.groups import GroupMember, QuantityGroup
from shelf_workshop.presentation import gains, selection
from shelf_workshop.presentation.two_arms import cumulative_hazards
from shelf_workshop.workshop.meeting.model_choice import ModelChoice

_EXPECTED = {
    "increase": "expected the {} to rise",
    "decrease": "expected the {} to fall",
    "constant": "expected the {} to stay about the same",
    "uncertain": "thought that the {} could rise or fall",
}


def _decision(choice: ModelChoice, model: str) -> str:
    """Say whether a model was carried forward or excluded, and why."""
    candidate, excluded = choice.appraisal.candidates[model], choice.excluded.get(model)
    if excluded and models.is_repeat(choice, model):
        return f"Left out as similar to {choice.appraisal.label(candidate.repeats)}."
    if excluded:
        who = "" if excluded == candidate.proposed else " by the study team"
        return f"Excluded at step {excluded.step}{who}. {excluded.reason}"
    by = " by the study team" if model in choice.overruled else ""
    return f"Carried forward{by}{' as the base case' if model in choice.carried[:1] else ''}."


def _decisions(member: GroupMember) -> Table:
    choice, appraisal, rows = member.choice, member.choice.appraisal, []
    for name, label in models.model_labels([member]).items():
        if name in appraisal.failures:
            rows.append([label, "–", "–", "–", f"Not fitted. {appraisal.failures[name]}"])
        else:
            rows.append([label, *selection.fit(appraisal, name)[:3], _decision(choice, name)])
    return Table(["Model", "AIC", "ΔAIC", "BIC", "Decision"], rows)


def _parameters(member: GroupMember) -> Table:
    appraisal = member.choice.appraisal
    # A joint model has one set of parameters, which is listed with the comparator.
    listed = [name for name in member.choice.shown if not appraisal.candidates[name].is_treated]
    rows = [[appraisal.label(name), selection.fit(appraisal, name)[3]] for name in listed]
    return Table(["Model", "Parameters"], rows)


def _expectation(member: GroupMember) -> str:
    """Say what the experts expected of the hazard, which step 2 compares with each model's."""
    appraisal = member.choice.appraisal
    if appraisal.observed_at is not None:
        return (
            "The experts gave no view of the hazard between the end of this follow-up and the time "
            "horizon, so the study team judged the plausibility of each hazard."
        )
    if appraisal.view is None:
        return "No view of the hazard was recorded, so the models were not compared with one."
    judged = "hazard in excess of general population mortality" if appraisal.residual else "hazard"
    return f"The experts {_EXPECTED[appraisal.view].format(judged)} after the end of follow-up."


def _hazard_and_survival(member: GroupMember) -> Table:
    """Return the table of steps 2 and 3: each model's hazard and its predicted survival."""
    appraisal, survival = member.choice.appraisal, member.survival
    is_elicited = appraisal.observed_at is None
    until = survival.target if is_elicited else appraisal.horizon
    checked = survival.time(appraisal.observed_at or survival.target)
    if is_elicited and survival.given is not None:
        checked += f", from {survival.time(survival.given)}"
    judged = "Excess hazard" if appraisal.residual else "Hazard"
    header = [
        "Model",
        *(sensitive(f"{judged} at {survival.time(time)}") for time in (appraisal.end, until)),
        "Trend between these times",
        compose("{} at {} (90% interval)", survival.heading, sensitive(checked)),
        "Overlap",
    ]
    whose = "Elicited" if is_elicited else "Kaplan-Meier"
    rows = [[whose, *"–––", numbers.with_interval(appraisal.rio, numbers.percent), "–"]]
    for name in member.choice.shown:
        candidate = appraisal.candidates[name]
        shape = (candidate.shape or "is not known").capitalize()
        if candidate.detour:
            shape += f"; once calibrated, it first {candidate.detour}"
        if candidate.below_population and not appraisal.is_floored:
            shape += "; at times below the general population's"
        rows.append(
            [
                appraisal.label(name),
                *([amount(rate, 3) for rate in candidate.hazards] if candidate.hazards else "––"),
                shape,
                numbers.with_interval(candidate.at_target, numbers.percent),
                numbers.whole_percent(candidate.overlap),
            ]
        )
    return Table(header, rows)


def _means(member: GroupMember) -> Table | None:
    """Return each model's mean survival in years, as fitted and as calibrated."""
    choice, of = member.choice, member.basis("trial")
    if not choice.in_results:
        return None
    draws = {name: choice.draws[name] for name in choice.carried}
    table = gains.means_by_model(choice.appraisal, draws, member.survival)
    # Two means of a fitted model would disclose its parameters, so they count as trial data.
    rows = [[row[0], *(sensitive(c, of) for c in row[1:3]), *row[3:]] for row in table.rows]
    return Table(["Model", *table.header[1:]], rows)


def _calibration_remarks(member: GroupMember) -> Iterator[str]:
    """Yield a sentence on any models that could not be calibrated, and on material adjustments."""
    choice, refused = member.choice, dict[str, list[str]]()
    for name, drawn in choice.draws.items():
        if isinstance(drawn, str):
            refused.setdefault(drawn, []).append(choice.appraisal.label(name))
        elif name == choice.carried[0]:
            yield selection.material_adjustments(drawn, "the base-case model")
    for why, labels in refused.items():
        which = "any model" if 1 < len(labels) == len(choice.draws) else "; ".join(labels)
        yield f"No calibrated curves could be sampled from {which}. {why}"


def _log_cumulative_hazards(doc: Document, group: QuantityGroup, found: Extrapolations) -> None:
    # The arms of a subgroup share a chart.
    first: dict[str, GroupMember] = {}
    for member in group:
        first.setdefault(member.survival.dataset, member._replace(title=member.survival.subgroup))
    among = found.quantities
    QuantityGroup(group.name, list(first.values())).resting_on(
        lambda m: (
            f for f in among if (s := f.quantity.survival) and s.dataset == m.survival.dataset
        )
    ).figure(
        doc,
        "Log cumulative hazard",
        lambda m: cumulative_hazards(m.findings, among),
        "trial",
        public(
            "A straight line suggests a Weibull model, and parallel lines suggest proportional "
            "hazards."
        ),
    )


def _endpoint(doc: Document, group: QuantityGroup, found: Extrapolations) -> None:
    doc.subsection(group.name)
    _log_cumulative_hazards(doc, group, found)
    table = partial(group.table, doc, shows="trial")
    about_aic = public(
        "ΔAIC is the AIC minus the lowest AIC. A joint model's AIC and BIC cover both arms. To "
        "compare it with a model that was fitted to each arm separately, that model's two AICs "
        "were added together."
    )
    table(
        public("Fit to the trial data, and the decision on each model"), _decisions, note=about_aic
    )
    about_joint = public(
        "The table lists the models carried forward. If a whole class of models, such as the "
        "splines, was excluded, its best-fitting model is listed for comparison. A model "
        "that was fitted jointly to both arms is listed once, under the comparator."
    )
    table("Parameters of the short-listed models", _parameters, note=about_joint, labels=0)
    group.figure(
        doc,
        "Curves of the short-listed models, as fitted",
        lambda m: model_fit.survival_curves(m.choice, evidence.trial_evidence(m), m.survival),
        "trial",
        public("The dashed vertical line marks the elicitation time."),
        inches=2.1,
    )
    group.figure(
        doc,
        "Hazards in the short-listed models, as fitted",
        lambda m: model_fit.hazards(m.choice, m.survival),
        "trial",
        public("The dashed vertical lines mark the end of follow-up and the elicitation time."),
    )
    group.say(doc, _expectation, "judgements")
    units = " or ".join(group.members_by_text(lambda member: member.survival.time_unit[:-1]))
    table(
        "Extrapolations from the short-listed models",
        _hazard_and_survival,
        note=public(
            f"Hazards are per {units}. The overlap compares each model's 90% interval for survival "
            "with the interval in the first row. It is the length that they have in common, as a "
            "percentage of the narrower interval."
        ),
        labels=0,
    )
    current = QuantityGroup(group.name, [m for m in group if found.has_means(m)])
    current.table(
        doc,
        "Restricted mean in years with each model carried forward",
        _means,
        "judgements",
        public(
            "The 90% intervals are in brackets. The fitted means are deterministic, whereas the "
            "calibrated means are averages of the probabilistic samples. No curve was capped at "
            "overall survival for this table, so the means can differ from those in the section on "
            "life-years."
        ),
        labels=0,
    )
    current.say(doc, _calibration_remarks, "trial", "Calibration.", is_remark=True)


def write(doc: Document, found: Extrapolations) -> None:
    """Write the section on the choice of survival models in full, if any were chosen."""
    if not found.curves:
        return
    doc.section("Survival models")
    models.base_case_table(doc, found)
    models.write_own_decisions(doc, found)
    for group in found.endpoints:
        _endpoint(doc, group, found)
    models.write_fit(doc, found)
