"""Writes the figures of choices of model that were stored before gains were computed (format 2).

They stay in the documents, as they were approved, until the models are chosen again.
"""

import math
from collections.abc import Iterator

import numpy as np

from elicitation_core.numbers import amount, fixed, stated_percent
from elicitation_core.survival.appraisal import DrawsSummary
from elicitation_core.survival.means import Spread
from shelf_workshop.charts.selection import fan
from shelf_workshop.charts.spec import Chart, Table
from shelf_workshop.declared_text import public, sensitive
from shelf_workshop.documents.document import Document, TablePart
from shelf_workshop.documents.sections import evidence
from shelf_workshop.documents.sections.extrapolations import Extrapolations, curve_name
from shelf_workshop.documents.sections.groups import GroupMember, QuantityGroup
from shelf_workshop.workshop.meeting import base_cases, waning
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.privacy.basis import basis, later_times
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.questions.cells import is_capped_by

NO_GAIN = (
    "The models in the following table were chosen with an earlier release of the software, which "
    "analysed each arm separately. Their mean survival is reported as it was recorded, without a "
    "gain between the arms."
)


def _means(member: GroupMember) -> Table:
    """Return each model's mean survival in the curve's own unit, undiscounted and discounted."""
    choice, appraisal = member.choice, member.choice.appraisal
    largest = max(appraisal.candidates[name].mean.centre for name in choice.draws)
    places = max(0, 3 - math.floor(math.log10(1.5 * largest)))

    def cell(spread: Spread) -> str:
        return "{} ({} to {})".format(*(fixed(value, places) for _, value in spread))

    rows = []
    for name, drawn in choice.draws.items():
        fitted = appraisal.candidates[name]
        label = appraisal.label(name) + (
            ", the base case" if name == choice.base_case_model else ""
        )
        columns = [["–", "–"], ["–", "–"], [cell(fitted.mean), cell(fitted.discounted_mean)]]
        if isinstance(drawn, DrawsSummary):
            columns[0] = [fixed(mean, places) for mean in drawn.base_means or ()] or columns[0]
            columns[1] = [cell(drawn.mean), cell(drawn.discounted_mean)]
        deterministic, sampled, alone = ("\n".join(lines) for lines in columns)
        rows.append([label, deterministic, sampled, sensitive(alone, member.basis("trial"))])
    curves = "Calibrated" if appraisal.observed_at is None else "Extrapolated"
    return Table(["Model", f"{curves}, deterministic", f"{curves}, probabilistic", "Fitted"], rows)


def _terms(member: GroupMember) -> str:
    appraisal, survival = member.choice.appraisal, member.survival
    return (
        f"Means are in {survival.time_unit}, to {survival.time(appraisal.horizon)}, with 90% "
        "intervals in brackets. The second line of each cell is discounted at "
        f"{stated_percent(appraisal.discount)} a year."
    )


def linked(findings: Findings, session: Session) -> list[Findings]:
    """Return the quantities that a curve depends on: its later times, and any that caps it."""
    own = findings.quantity.survival
    assert own
    above = [
        other
        for other in session.quantities
        if (s := other.quantity.survival)
        and (s.patients, s.subgroup) == (own.patients, own.subgroup)
        and is_capped_by(own, s)
    ]
    return [findings, *above, *later_times(findings, session.quantities, session.relations)]


def base_case_table(doc: Document, found: Extrapolations) -> None:
    """Add a table of each base-case model and its deterministic mean, after any capping."""
    capped = {each.part.key: each.after for each in base_cases.crossings(found.quantities)}
    parts = []
    for member in found.earlier_curves:
        choice, time = member.choice, member.survival.time
        cells = ["None", "–"]
        if model := choice.base_case_model:
            drawn = choice.draws[model]
            assert isinstance(drawn, DrawsSummary)
            means = capped.get((member.quantity.id, member.view), drawn.base_means)
            mean = f"{amount(means[0], 3)} {member.survival.time_unit}" if means else "–"
            cells = [choice.appraisal.label(model), mean]
        elif choice.with_curves:
            cells = [choice.appraisal.label(choice.with_curves[0]), "Not computed"]
        row = [curve_name(member), *cells, public(time(choice.appraisal.horizon))]
        parts.append(
            TablePart("", [row], basis("judgements", linked(member.findings, found.session)))
        )
    doc.shared_table(
        "Mean survival in the base case, as recorded.",
        ["Curve", "Model", "Mean", "Time horizon"],
        parts,
        public("The means are deterministic and undiscounted, after any cap at overall survival."),
    )


def _capping(member: GroupMember, found: Extrapolations) -> Iterator[str]:
    """Yield a sentence if capping at overall survival changed the base case's mean."""
    for crossing in base_cases.crossings(found.quantities):
        before, after = (amount(means[0], 3) for means in (crossing.before, crossing.after))
        if crossing.part.key == (member.quantity.id, member.view) and before != after:
            yield (
                f"Capping the base case at overall survival reduced its mean from {before} to "
                f"{after} {member.survival.time_unit}."
            )


def _waning(member: GroupMember, found: Extrapolations) -> Iterator[str]:
    """Yield a sentence on the base case's mean if the treatment effect wanes."""
    for scenario in waning.scenarios(found.quantities):
        if scenario.treated.key == (member.quantity.id, member.view):
            curves = scenario.base_case(scenario.treated), scenario.waned
            before, after = (amount(float(np.trapezoid(c, scenario.times)), 3) for c in curves)
            yield (
                "In a scenario in which the treatment effect waned as the experts described, the "
                f"base case's mean was {after} {member.survival.time_unit}, compared with {before} "
                "without waning."
            )


def _write_means(doc: Document, found: Extrapolations) -> None:
    """Add tables of each model's mean survival, with the effects of capping and of waning."""
    # Waning also uses the comparator's curves, so these remarks rest on every curve.
    every_curve = basis("judgements", (f for f in found.session.quantities if f.quantity.survival))
    for endpoint in found.endpoints:
        members = [m for m in endpoint if m.choice.draws and not m.choice.in_results]
        group = QuantityGroup(endpoint.name, members)
        note = public(" ".join(group.members_by_text(_terms)))
        group.table(doc, "Restricted means", _means, "judgements", note, labels=0)
        for member in group:
            said = " ".join([*_capping(member, found), *_waning(member, found)])
            doc.remark(said, f"{curve_name(member)}.", every_curve)


def _samples(member: GroupMember) -> Chart:
    drawn = member.choice.draws[member.choice.with_curves[0]]
    assert isinstance(drawn, DrawsSummary)
    return fan(drawn, member.choice.appraisal, evidence.trial_evidence(member), member.survival)


def write(doc: Document, found: Extrapolations) -> None:
    """Write the section on the mean survival of these choices, if there are any."""
    if not any(member.choice.draws for member in found.earlier_curves):
        return
    doc.section("Mean survival, as recorded with an earlier release")
    _write_means(doc, found)
    for endpoint in found.endpoints:
        sampled = [m for m in endpoint if m.choice.with_curves and not m.choice.in_results]
        what = "Probabilistic samples from the base-case model"
        QuantityGroup(endpoint.name, sampled).figure(doc, what, _samples, "trial", inches=1.7)
