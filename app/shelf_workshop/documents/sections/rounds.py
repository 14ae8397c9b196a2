"""Writes up the experts' judgements, round by round.

How answers arrived, and who gave none, are reported only as counts. People in the room know who was
late, absent or on the phone, so marking a letter would identify its expert.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from elicitation_core.numbers import capitalised, count_in_words, some_of
from shelf_workshop.charts.spec import Table
from shelf_workshop.declared_text import PUBLIC, public
from shelf_workshop.documents.document import Document
from shelf_workshop.documents.sections.groups import GroupMember, QuantityGroup
from shelf_workshop.workshop.meeting.findings import Answer, Findings, RoundTally

_CONFIRMED = {
    "percent": "the expert confirmed that the values were percentages",
    "small_bins": "the expert confirmed bins ending at 1% or less",
    "fraction": "the expert confirmed a value below 1%",
    "near_lower": "the expert confirmed a value close to their lower limit",
    "near_upper": "the expert confirmed a value close to their upper limit",
    "gap": "too coarse for a smooth curve, so the histogram is used",
    "fit": "the expert accepted the fitted distribution",
    "above_trial": "the expert confirmed an upper limit above the trial's upper confidence limit",
    "endpoints": "the expert confirmed this answer, although it then conflicted with theirs for "
    "another endpoint",
}


def _values(answer: Answer, findings: Findings) -> list[str]:
    quantity = findings.quantity
    if answer.statement is None:
        return ["–"] * len(quantity.method.header)
    return answer.statement.cells(quantity.scale)


def _remarks(answer: Answer, latest: bool) -> str:
    remarks = ["declined"] if answer.statement is None else []
    remarks += [_CONFIRMED.get(name, name) for name in answer.confirmed]
    if answer.kept:
        remarks.append("kept as it was before the earlier round was corrected")
    if answer.corrected:
        remarks.append("corrected by the facilitator after the true value was revealed")
    if answer.withdrawn or not latest:
        remarks.append("withdrawn for correction" if answer.withdrawn else "replaced")
    return "; ".join(remarks).capitalize() or "–"


def _how_they_came(tally: RoundTally) -> str:
    """Return a sentence for each number of answers imported, entered for experts or given late."""
    said = {
        "imported from a file, with no record of the elicitation": tally.imported,
        "entered by the facilitator": tally.by_facilitator,
        "given after the discussion had begun": tally.after_discussion,
        "given after other experts' answers could be seen": tally.after_reveal,
    }
    return "".join(
        f" {capitalised(count_in_words(n, 'answer was', 'answers were'))} {how}."
        for how, n in said.items()
        if n
    )


def _answers_in_round(findings: Findings, round: int) -> dict[str, list[Answer]]:
    """Return every version of each expert's answer in one round, by letter."""
    given = {}
    for who, history in findings.answers.items():
        if answers := [answer for answer in history.versions if answer.round == round]:
            given[who] = answers
    return given


def _turnout(member: GroupMember, round: int, panel: int) -> Iterator[str]:
    """Yield a statement of how many experts answered in a round."""
    # An answer that was only kept has a row of its own if the earlier round was later corrected.
    answered = sum(not own[-1].kept for own in _answers_in_round(member.findings, round).values())
    for tally in (tally for tally in member.findings.tallies if tally.round == round):
        if round == 1:
            said = f"{capitalised(some_of(answered, panel, 'expert'))} responded in round 1."
        else:
            silent = len(member.findings.answers) - answered - tally.kept
            said = f"No judgement changed in round {round}."
            if answered:
                said = f"In round {round}, {count_in_words(answered, 'expert')} gave a new answer."
            if tally.kept:
                said += (
                    f" {capitalised(count_in_words(tally.kept, 'expert'))} kept an earlier answer."
                )
            if silent:
                who = count_in_words(silent, "expert")
                said += f" For {who} who did not respond, the earlier answer was used."
        yield said + _how_they_came(tally)


def _answers(member: GroupMember, round: int) -> Table:
    rows = [
        [who, *_values(answer, member.findings), _remarks(answer, answer is answers[-1])]
        for who, answers in _answers_in_round(member.findings, round).items()
        for answer in answers
    ]
    return Table(["Expert", *map(public, member.quantity.method.header), "Remarks"], rows)


def _hazard_views(member: GroupMember, round: int) -> Table:
    rows = []
    for who, answers in _answers_in_round(member.findings, round).items():
        if view := answers[-1].hazard:
            rows.append([who, view.on_balance or "–", view.raising or "–", view.lowering or "–"])
    header = ["Expert", "On balance, after the trial", "What may raise it", "What may lower it"]
    return Table(header, rows)


def write_reasons(
    doc: Document, group: QuantityGroup, answers: Callable[[Findings], Iterable[tuple[str, Answer]]]
) -> None:
    """Write the experts' reasons. One that was given for several quantities appears once."""
    said = group.members_by_text(
        lambda m: (f"Expert {who}: {a.rationale}" for who, a in answers(m.findings) if a.rationale)
    )
    # Reasons that apply to every quantity come first.
    ordered = sorted(said.items(), key=lambda item: len(item[1]) < len(group))
    reasons = [
        reason
        if len(members) == len(group)
        else f"{reason} [{'; '.join(m.title for m in members)}]"
        for reason, members in ordered
    ]
    doc.say("The experts gave the following reasons." if reasons else "", basis=PUBLIC)
    doc.bullets(reasons, PUBLIC)


def _with_own_reasons(findings: Findings, round: int) -> Iterator[tuple[str, Answer]]:
    """Yield a round's answers by letter, without those whose reasons are copied from another."""
    for who, answers in _answers_in_round(findings, round).items():
        for answer in answers:
            if not (answer.kept or answer.corrected):
                yield who, answer


def write_round(doc: Document, group: QuantityGroup, round: int, panel: int) -> None:
    """Write one round's turnout, table of judgements, reasons and views of the hazard.

    `panel` is the number of experts who took part in the workshop.
    """
    group.say(doc, partial(_turnout, round=round, panel=panel), "nothing")
    has_remarks = any(row[-1] != "–" for member in group for row in _answers(member, round).rows)

    def answers(member: GroupMember) -> Table:
        table, kept = _answers(member, round), slice(None if has_remarks else -1)
        return Table(table.header[kept], [row[kept] for row in table.rows])

    group.table(doc, public(f"Round {round} judgements"), answers, "judgements")
    write_reasons(doc, group, partial(_with_own_reasons, round=round))
    views = public(f"Each expert's view of the hazard in round {round}")
    group.table(doc, views, partial(_hazard_views, round=round), "judgements")


def final_table(member: GroupMember) -> Table:
    """Return a table of each expert's final judgement, and the round in which it was given."""
    rows = [
        [who, *_values(answer, member.findings), str(answer.round)]
        for who, answer in member.findings.current_answers.items()
    ]
    return Table(["Expert", *map(public, member.quantity.method.header), "Round"], rows)


def _has_changed(findings: Findings) -> bool:
    """Return whether any expert gave more than one answer, or answered after the first round."""
    given = (history.versions for history in findings.answers.values())
    return any(len(answers) > 1 or any(a.round > 1 for a in answers) for answers in given)


def _uncounted(member: GroupMember) -> Table:
    rows = [
        [*_values(a, member.findings), ("" if a.statement else "Declined. ") + (a.rationale or "–")]
        for a in member.findings.uncounted
    ]
    return Table([*map(public, member.quantity.method.header), "Reasons"], rows)


def _late_answers(member: GroupMember) -> str:
    late = len(member.findings.uncounted)
    if not late:
        return ""
    return (
        f"{capitalised(count_in_words(late, 'answer'))} arrived after the group's distribution or "
        f"the true value had been fixed, and {'was' if late == 1 else 'were'} not counted."
    )


def write_later_rounds(doc: Document, group: QuantityGroup, panel: int) -> None:
    """Write up each round after the first, the final judgements, and any that were not counted."""
    for round in sorted({t.round for member in group for t in member.findings.tallies} - {1}):
        write_round(doc, group, round, panel)
    group.where(_has_changed).table(doc, "Final judgements", final_table, "judgements")
    group.say(doc, _late_answers, "nothing")
    group.table(doc, "Answers that were not counted", _uncounted, "judgements", labels=0)
