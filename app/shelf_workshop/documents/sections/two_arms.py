"""Writes up the comparison of two arms' models: the implied hazard ratio, and waning scenarios."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

from elicitation_core.numbers import listed
from elicitation_core.survival.comparison import ArmComparison
from shelf_workshop.charts import selection as charts
from shelf_workshop.charts.spec import Chart, Table
from shelf_workshop.charts.waning import waning
from shelf_workshop.declared_text import PUBLIC, public
from shelf_workshop.documents.document import Document, FigurePart, TablePart
from shelf_workshop.presentation.two_arms import (
    against_comparator,
    chosen_models,
    compared,
    hazard_ratio_chart,
    p_value,
)
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.meeting.waning import scenarios
from shelf_workshop.workshop.privacy.basis import Shows, basis
from shelf_workshop.workshop.questions.quantities import Survival


class ArmComparisonChart(NamedTuple):
    """A chart that compares two arms, and the quantities whose confidentiality it shares."""

    title: str
    endpoint: str
    chart: Chart
    rests_on: list[Findings]


def _endpoint(survival: Survival) -> str:
    return survival.endpoint.name if survival.endpoint else ""


def cox_table(against: Mapping[str, ArmComparison], quantities: Sequence[Findings]) -> Table:
    """Return a table of the Cox hazard ratio and test p-values against the comparator."""
    rows = [
        [
            comparator,
            "{:.2f} ({:.2f} to {:.2f})".format(found.hazard_ratio, *found.interval),
            p_value(found.logrank_p),
            p_value(found.proportional_hazards_p),
        ]
        for comparator, found in against_comparator(against, quantities)
    ]
    header = [
        "Comparator",
        public("Cox hazard ratio (95% interval)"),
        "Log-rank test",
        "Test of proportional hazards",
    ]
    return Table(header, rows)


def _of_the_same_patients(arms: Sequence[Findings], among: Sequence[Findings]) -> list[Findings]:
    """Return every quantity about the same patients as these arms.

    An arm's curve can be calibrated to a later time, or be capped at another endpoint.
    """
    curves = {f.quantity.id: (s.patients, s.subgroup) for f in among if (s := f.quantity.survival)}
    wanted = {curves[findings.quantity.id] for findings in arms}
    return [findings for findings in among if curves.get(findings.quantity.id) in wanted]


def _write_together(
    doc: Document, what: str, found: Sequence[ArmComparisonChart], shows: Shows, note: str = ""
) -> None:
    """Add one figure of these charts, followed by their tables."""
    drawn = [FigurePart(each.title, each.chart, basis("trial", each.rests_on)) for each in found]
    doc.shared_figure(_caption(what, found), drawn, 2.6, public(note))
    _tabulate(doc, f"{what}, in figures", found, shows)


def _caption(what: str, found: Sequence[ArmComparisonChart]) -> str:
    if len(found) == 1:
        return f"{what}: {found[0].title}."
    curves = [s for each in found if (s := each.rests_on[0].quantity.survival)]
    endpoints = listed(list(dict.fromkeys(each.endpoint for each in found if each.endpoint)))
    by = ", by subgroup" if any(survival.subgroup for survival in curves) else ""
    return f"{what}: {endpoints}{by}." if endpoints else f"{what}{by}."


def _tabulate(doc: Document, what: str, found: Sequence[ArmComparisonChart], shows: Shows) -> None:
    for header, alike in doc.by_header((each.chart.table.header, each) for each in found):
        parts = [
            TablePart(
                e.title if len(alike) > 1 else "", e.chart.table.rows, basis(shows, e.rests_on)
            )
            for e in alike
        ]
        doc.shared_table(_caption(what, alike), header, parts, labels=0)


def _wanings(quantities: Sequence[Findings]) -> list[ArmComparisonChart]:
    return [
        ArmComparisonChart(
            ", ".join(filter(None, [scenario.treated.survival.label, scenario.treated.view_name])),
            _endpoint(scenario.treated.survival),
            waning(scenario),
            _of_the_same_patients(
                [scenario.treated.findings, scenario.comparator.findings], quantities
            ),
        )
        for scenario in scenarios(quantities)
    ]


def write_waning(doc: Document, quantities: Sequence[Findings], pictures: bool = True) -> None:
    """Write the section on treatment-effect waning scenarios, if any, with or without charts."""
    if not (found := _wanings(quantities)):
        return
    doc.section("Waning, as a scenario")
    if pictures:
        for title, _, chart, of in found:
            doc.say(chart.summary, f"{title}.", basis("judgements", of))
        _write_together(doc, "The waning scenario", found, "judgements")
    else:
        doc.say(
            "The treated arm's hazard moves to the comparator's between the times that the group "
            "gave. The experts' result may already allow for waning, so this is a scenario, and "
            "not their view.",
            basis=PUBLIC,
        )
        _tabulate(doc, "The waning scenario", found, "judgements")


def implied_ratios(quantities: Sequence[Findings]) -> list[ArmComparisonChart]:
    """Return a chart of the hazard ratio over time implied by each pair of arms' chosen models."""
    return [
        ArmComparisonChart(
            f"{treated.name}, over “{control.survival.arm}”",
            _endpoint(treated.survival),
            hazard_ratio_chart(control, treated),
            _of_the_same_patients(arms, quantities),
        )
        for arms in compared(quantities)
        for control, treated in product(*map(chosen_models, arms))
    ]


def write(doc: Document, quantities: Sequence[Findings]) -> None:
    """Write the sections on the hazard ratios that the chosen models imply, and on waning."""
    if found := implied_ratios(quantities):
        doc.section("The hazard ratios that the chosen models imply")
        for title, _, chart, of in found:
            doc.remark(chart.warning, f"{title}.", basis("judgements", of))
        _write_together(doc, "The hazard ratios", found, "trial", charts.ABOUT_RATIOS)
    write_waning(doc, quantities)
