"""A quantity's judgements in the record, round by round.

How an answer came, and who gave none, is only ever a count: the room knows who was late, absent or
on the phone, and so could name a letter that was marked.
"""

from elicitation_core.numbers import count
from shelf_workshop.charts.spec import Table
from shelf_workshop.documents.document import Document
from shelf_workshop.workshop.meeting.findings import Answer, Findings, RoundTally

_CONFIRMED = {
    "percent": "confirmed as percentages",
    "small_bins": "bins that end at 1% or less confirmed",
    "fraction": "a value below 1% confirmed",
    "near_lower": "nearness to the lower limit confirmed",
    "near_upper": "nearness to the upper limit confirmed",
    "gap": "too coarse for a smooth curve, so the histogram is used",
    "fit": "fitted distribution accepted",
    "above_trial": "upper limit confirmed, though above the trial's upper confidence limit",
    "endpoints": "confirmed, though in conflict with their answer for another endpoint at the time",
}


def _values(answer: Answer, findings: Findings) -> list[str]:
    quantity = findings.quantity
    if answer.statement is None:
        return ["–"] * len(quantity.method.header)
    return answer.statement.cells(quantity.scale)


def _remarks(answer: Answer, latest: bool) -> str:
    remarks = ["declined"] if answer.statement is None else []
    remarks += [_CONFIRMED.get(name, name) for name in answer.confirmed]
    if answer.withdrawn or not latest:
        remarks.append("withdrawn for correction" if answer.withdrawn else "replaced")
    return "; ".join(remarks).capitalize() or "–"


def _how_they_came(tally: RoundTally) -> str:
    said = {
        "came from a file, so the log does not show how they were asked for": tally.imported,
        "entered by the facilitator": tally.by_facilitator,
        "given after the discussion had begun": tally.after_discussion,
        "given after others' answers could be seen": tally.after_reveal,
    }
    counts = [f"{n} {how}" for how, n in said.items() if n]
    return f" Of these answers: {'; '.join(counts)}." if counts else ""


def write_round(
    doc: Document, findings: Findings, tally: RoundTally, name: str, panel: int
) -> None:
    """Write up one round. `panel` is the number of experts who took part in the workshop."""
    rows, reasons, views, answered = [], [], [], 0
    for who, history in findings.answers.items():
        answers = [answer for answer in history.versions if answer.round == tally.round]
        answered += bool(answers)
        for answer in answers:
            rows.append([who, *_values(answer, findings), _remarks(answer, answer is answers[-1])])
            reasons += [f"Expert {who}: {answer.rationale}"] if answer.rationale else []
        if answers and (view := answers[-1].hazard):
            views.append([who, *(s or "–" for s in (view.on_balance, view.raising, view.lowering))])
    if tally.round == 1:
        said = f"Of {count(panel, 'expert')}, {answered} answered or declined in time to count."
    else:
        silent = len(findings.answers) - answered - tally.kept
        said = f"In round {tally.round}, {count(answered, 'expert')} gave a new answer"
        said += f" and {tally.kept} kept theirs."
        said += f" For {silent} who did neither, the earlier answer stands." if silent else ""
    doc.say(said + _how_they_came(tally))
    if rows:
        header = ["Expert", *findings.quantity.method.header, "Remarks"]
        doc.table(f"Round {tally.round} judgements: {name}.", Table(header, rows))
    if reasons:
        doc.say("The experts gave these reasons.")
        doc.bullets(list(dict.fromkeys(reasons)))
    if views:
        header = ["Expert", "On balance, after the trial", "What may raise it", "What may lower it"]
        caption = f"Each expert's view of the hazard in round {tally.round}: {name}."
        doc.table(caption, Table(header, views))


def final_table(findings: Findings) -> Table:
    """Tabulate the answers that stand, which are the only ones that any result rests on."""
    rows = [
        [who, *_values(answer, findings), str(answer.round)]
        for who, answer in findings.current_answers.items()
    ]
    return Table(["Expert", *findings.quantity.method.header, "From round"], rows)


def write_uncounted(doc: Document, findings: Findings, name: str) -> None:
    if late := findings.uncounted:
        doc.say(
            f"After the result, the pool or the true value was fixed, {count(len(late), 'answer')} "
            "came in. These play no part in it."
        )
        rows = [
            [*_values(a, findings), ("" if a.statement else "Declined. ") + (a.rationale or "–")]
            for a in late
        ]
        header = [*findings.quantity.method.header, "Reasons"]
        doc.table(f"Answers that were not counted: {name}.", Table(header, rows))
