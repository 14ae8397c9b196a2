"""Writes results.xlsx, the Excel workbook of a workshop's results and judgements."""

from collections.abc import Iterator, Sequence

from elicitation_core.files.snippets import snippets
from elicitation_core.survival.appraisal import DrawsSummary
from elicitation_core.survival.models import SurvivalModel
from shelf_workshop.documents.sections.extrapolations import Extrapolations
from shelf_workshop.documents.sections.summary import OUT_OF_DATE
from shelf_workshop.documents.writers.excel import SheetRow, workbook
from shelf_workshop.presentation import assurance, gain_checks, gains, relations
from shelf_workshop.presentation.distributions import describe_distribution
from shelf_workshop.presentation.phrases import NO_SUCH_FORM
from shelf_workshop.workshop.meeting.findings import Answer, Findings, final_outcomes
from shelf_workshop.workshop.meeting.gains import LifeYears
from shelf_workshop.workshop.meeting.rio import LEVELS
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.questions import implications
from shelf_workshop.workshop.questions.asking.base import WorkbookRow

_GIVES = {
    "R": "10,000 draws, x",
    "Python": "10,000 draws, x",
    "Excel": "One draw",
    "Stan": "The density of x",
}
_IN_YEARS = [
    *("Mean", "5th percentile", "95th percentile", "Deterministic"),
    *("Discounted mean", "Discounted 5th percentile", "Discounted 95th percentile"),
    "Discounted deterministic",
]
# Excel would cut a longer text short.
_LONGEST_CELL = 32_767


def results(session: Session) -> bytes:
    """Return an Excel workbook of a session's results, judgements, models and checklist."""
    current = [findings for findings in session.quantities if not findings.superseded]
    notices = {
        "Fictional example": session.fictional,
        "Confidential": session.confidential,
        "Redacted": session.withheld,
    }
    about = [
        ["Workshop", session.details.title],
        ["Software", session.software],
        ["Units", "A proportion runs from 0 to 1. Letters are those of the record."],
        *(["Notice", notice] for notice, applies in notices.items() if applies),
    ]
    found = Extrapolations.of(session)
    if found.is_out_of_date:
        about.append(["Notice", OUT_OF_DATE])
    checks = [[check.item, *assurance.row(check)[1:]] for check in session.assurance]
    return workbook(
        {
            "About": about,
            "Results": _results(current, session),
            **({"Gains": _gains(found)} if found.comparisons else {}),
            **({"Life-years": _life_years(found)} if found.arms else {}),
            "Code": _code(current, session),
            "Judgements": _judgements(session.quantities),
            "Together": _relations(session),
            "Seeds": _seeds(current),
            "RIO": _rio(current),
            "Models": _models(found),
            "Assurance": [["Item", "Summary", "Status", "Source", "Grounds"], *checks],
        }
    )


def _results(quantities: Sequence[Findings], session: Session) -> Iterator[SheetRow]:
    cells = [f.quantity.survival.cell for f in quantities if f.quantity.survival]
    yield [
        "Quantity",
        "View",
        "Unit",
        "Definition",
        "Distribution",
        *(f"P{level}" for level in LEVELS),
        *(cells[0] if cells else ()),
    ]
    for findings in quantities:
        quantity, scale = findings.quantity, findings.quantity.scale
        unit = "proportion" if scale.is_proportion else scale.unit
        for label, proposal, _ in final_outcomes(findings, session.relations):
            described = describe_distribution(proposal.distribution, scale)
            yield [
                quantity.name,
                label,
                unit,
                quantity.definition,
                described,
                *proposal.percentiles.values(),
                *(quantity.survival.cell.values() if quantity.survival else ()),
            ]


def _figures(figure: LifeYears | str) -> list[float | None]:
    """Return life-years or a gain as the cells under `_IN_YEARS`, which are empty without one."""
    if isinstance(figure, str):
        return [None] * len(_IN_YEARS)
    spreads = zip((figure.plain, figure.discounted), figure.deterministic, strict=True)
    return [value for s, own in spreads for value in (s.centre, s.lower, s.upper, own)]


def _gains(found: Extrapolations) -> Iterator[SheetRow]:
    """Yield the rows of the sheet of each comparison's gain in years, in every scenario."""
    names = ["Outcome", "Intervention", "Comparator", "Kind of scenario", "Scenario"]
    yield [*names, *_IN_YEARS, "Horizon in years", "Discount rate", "Note"]
    for each in found.comparisons:
        about = [gains.subject(each.intervention.survival), *(a.name for a in each.arms[::-1])]
        terms, assumed = [each.result.horizon, each.result.discount], gain_checks.correlations(each)
        for group, label, gain, _ in gains.scenarios(each):
            note = gain if isinstance(gain, str) else " ".join(assumed)
            yield [*about, group, str(label), *_figures(gain), *terms, note]


def _life_years(found: Extrapolations) -> Iterator[SheetRow]:
    """Yield the rows of the sheet of each arm's mean survival in years, under each analysis."""
    names = ["Outcome", "Arm", "Model", "Analysis"]
    yield [*names, *_IN_YEARS, "Horizon in years", "Discount rate", "Note"]
    indirect = [arms[0] for _, arms in found.sets if arms[0].indirect]
    for arm in [*found.arms, *indirect]:
        about = [gains.subject(arm.survival), arm.name, arm.label(arm.result.model)]
        for kind, outcome in arm.result.analyses.items():
            figure = outcome if isinstance(outcome, str) else outcome.life_years
            yield [
                *about,
                str(gains.analysis_label(kind, found.base_case(arm))),
                *_figures(figure),
                arm.result.horizon,
                arm.result.discount,
                figure if isinstance(figure, str) else "",
            ]


def _code(quantities: Sequence[Findings], session: Session) -> Iterator[SheetRow]:
    """Yield the rows of the sheet of code that reproduces each result in other software."""
    yield ["Quantity", "View", "Software", "Gives", "Code"]
    for findings in quantities:
        for label, proposal, _ in final_outcomes(findings, session.relations):
            for software, line in snippets(proposal.distribution).items():
                if line and len(line) > _LONGEST_CELL:
                    line = "It is too long for a cell. Copy it from the “Export” page."
                gives = _GIVES[software] if line else ""
                yield [findings.quantity.name, label, software, gives, line or NO_SUCH_FORM]


def _stated(answer: Answer) -> list[WorkbookRow]:
    return answer.statement.workbook_rows() if answer.statement else [("Declined", None, None)]


def _judgements(quantities: Sequence[Findings]) -> Iterator[SheetRow]:
    yield [
        "Quantity",
        "Expert",
        "Round",
        "Counted",
        "Asked",
        "Value",
        "Probability below",
        "Reasons",
    ]
    for findings in quantities:
        given = [
            (who, answer, answer is history.current and not findings.superseded)
            for who, history in findings.answers.items()
            for answer in history.versions
        ]
        for who, answer, counted in [*given, *(("", late, False) for late in findings.uncounted)]:
            about = [findings.quantity.name, who, answer.round, "Yes" if counted else "No"]
            yield from ([*about, *stated, answer.rationale] for stated in _stated(answer))


def _relations(session: Session) -> Iterator[SheetRow]:
    """Yield the rows of the sheet on related quantities."""
    known = {findings.quantity.id: findings for findings in session.quantities}
    yield [
        "Relation",
        "What",
        "Of",
        "Value",
        *(f"P{100 * level:g}" for level in implications.LEVELS),
    ]
    for related in session.relations:
        name, implied = related.relation.name, related.accepted
        for spread in implied.outputs if implied else ():
            yield [name, "Percentiles", spread.name, None, *spread.values]
        for label, _, n in implied.patients if implied else ():
            yield [name, "Patients in 100", label, n]
        for caption, table in relations.parameters(related, known):
            yield from ([name, caption, row[0], row[-1]] for row in table.rows)


def _seeds(quantities: Sequence[Findings]) -> Iterator[SheetRow]:
    yield ["Seed", "True value", "Source"]
    for findings in quantities:
        if found := findings.realisation:
            yield [findings.quantity.name, found.value, found.text]


def _rio(quantities: Sequence[Findings]) -> Iterator[SheetRow]:
    yield ["Quantity", "Attempt", "Threshold", "Side", "RIO's probability", "Fitted probability"]
    for findings in quantities:
        for attempt in findings.attempts:
            if (proposal := attempt.proposal) and proposal.questions:
                for q in proposal.questions.asked:
                    fitted = q.implied_by(proposal.distribution)
                    yield [
                        findings.quantity.name,
                        attempt.number,
                        q.threshold,
                        q.side,
                        q.probability,
                        fitted,
                    ]


def _models(found: Extrapolations) -> Iterator[SheetRow]:
    """Yield a row for each model of each curve. Times are in the curve's own unit."""
    measures = (
        "Fitted survival at the elicitation time",
        "Fitted mean",
        "Fitted discounted mean",
        "Calibrated mean",
        "Calibrated discounted mean",
    )
    spreads = [f"{measure}{end}" for measure in measures for end in ("", ", 5%", ", 95%")]
    about = ["Quantity", "View", "Model", "Decision", "Reason", "AIC", "BIC", "Horizon"]
    yield [*about, *spreads]
    for member in found.curves:
        choice, appraisal = member.choice, member.choice.appraisal
        for name, c in appraisal.candidates.items():
            model, excluded = c.model(name), choice.excluded.get(name)
            figures = [c.at_target, c.mean, c.discounted_mean]
            if found.has_means(member) and isinstance(
                drawn := choice.draws.get(name), DrawsSummary
            ):
                figures += [drawn.mean, drawn.discounted_mean]
            decision = ["Carried forward", ""]
            if excluded:
                decision = [f"Excluded at step {excluded.step}", excluded.reason]
            yield [
                member.quantity.name,
                member.view + 1,
                appraisal.label(name),
                *decision,
                *((model.aic, model.bic) if isinstance(model, SurvivalModel) else (None, None)),
                appraisal.horizon,
                *(value for spread in figures for _, value in spread),
            ]
