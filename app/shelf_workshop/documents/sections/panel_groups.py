"""Writes up a divided panel's groups: how they were formed, their results and their discussions."""

from elicitation_core.numbers import count, listed
from shelf_workshop.charts.spec import Table
from shelf_workshop.charts.subpanels import beside_the_whole
from shelf_workshop.declared_text import PUBLIC
from shelf_workshop.documents.document import Document, FigurePart
from shelf_workshop.documents.sections.quantity import how_to_read
from shelf_workshop.presentation import phrases
from shelf_workshop.presentation.phrases import how_divided
from shelf_workshop.workshop.meeting.findings import Findings, Post
from shelf_workshop.workshop.meeting.seats import FEWEST_EXPERTS
from shelf_workshop.workshop.meeting.subpanels import Subpanels, subpanel_name, subpanel_names
from shelf_workshop.workshop.privacy.basis import basis
from shelf_workshop.workshop.privacy.session import Session


def write(doc: Document, session: Session, in_brief: bool = False) -> None:
    """Write the section on the groups within the panel, if the experts were divided into groups.

    In brief, it leaves out the tables and the written discussions.
    """
    if not session.division:
        return
    with doc.resting_on(PUBLIC):
        doc.section("Groups within the panel")
        doc.say(
            f"{how_divided(session.division)} While answers could still be revised, each "
            "expert was shown only their own group's answers, reasons and comments. Unless a "
            "group is named, this document is about the whole panel."
        )
        if not any(findings.answers for findings in session.quantities):
            doc.say("No group's answers are given while they can still be revised.")
            return
        _members(doc, session.subpanels, in_brief)
        _results(doc, session, in_brief)
        if not in_brief:
            _discussions(doc, session)


def _members(doc: Document, subpanels: Subpanels, in_brief: bool) -> None:
    named = {subpanel_name(number): group for number, group in enumerate(subpanels, 1)}
    if left_out := [name for name, group in named.items() if not group]:
        doc.say(
            f"Nothing is given separately for {listed(left_out)}. If fewer than {FEWEST_EXPERTS} "
            "experts in a group answered, reporting it could identify them. A second group is also "
            "omitted if the first could otherwise be worked out by elimination. Every answer still "
            "counts in the whole panel's results."
        )
    rows = [[name, listed(group)] for name, group in named.items() if group]
    if rows and not in_brief:
        doc.table("The experts in each group.", Table(["Group", "Experts"], rows))


def _results(doc: Document, session: Session, in_brief: bool) -> None:
    current = (findings for findings in session.quantities if not findings.superseded)
    drawn = [(findings, chart) for findings in current if (chart := beside_the_whole(findings))]
    if not drawn:
        return
    doc.say(
        "The method of aggregation was also applied within each group. The main results are those "
        "for the whole panel, which aggregate the individual experts and not the groups."
    )
    doc.shared_figure(
        "The aggregated distribution in each group and in the whole panel.",
        (FigurePart(f.quantity.name, chart, basis("judgements", [f])) for f, chart in drawn),
        min(8, 0.9 + 0.17 * max(len(chart.table.rows) for _, chart in drawn)),
        how_to_read([chart for _, chart in drawn]),
    )
    if in_brief:
        return
    parts = ((f.quantity.name, chart.table, basis("judgements", [f])) for f, chart in drawn)
    doc.shared_tables("The results by group.", parts)
    for findings, _ in drawn:
        said = " ".join(_exceptions(findings, session.subpanels))
        doc.remark(said, f"{findings.quantity.name}.", basis("judgements", [findings]))
    if any(related.relation.kind == "shares" for related in session.relations):
        doc.say(
            "Shares are given here as they were aggregated, before they were adjusted to sum to "
            "100%."
        )


def _exceptions(findings: Findings, subpanels: Subpanels) -> list[str]:
    """Return a sentence for each group with no result, or with a different decision maker.

    A group's best decision maker need not be the whole panel's.
    """
    assert findings.result
    rules = {own.number: own.computed_by for own in findings.result.subpanels}
    sentences = []
    for number, group in enumerate(subpanels, 1):
        if not group or rules.get(number) == findings.result.computed_by:
            continue
        name = subpanel_name(number)
        if number in rules:
            sentences.append(f"{name}'s result is from the {rules[number]}.")
        else:
            judgements = count(len(findings.statements.keys() & group), "judgement")
            sentences.append(f"The rule gives {name} no result, with {judgements}.")
    return sentences


def _discussions(doc: Document, session: Session) -> None:
    """Write each group's discussion as its members saw it, then the unlisted groups' comments."""
    threads: dict[str, list[tuple[Findings, list[Post]]]] = {}
    for findings in session.quantities:
        rest = list(findings.posts)
        for number, group in enumerate(session.subpanels, 1):
            if group and (posts := [p for p in findings.posts if p.is_for(number, group)]):
                threads.setdefault(subpanel_name(number), []).append((findings, posts))
                rest = [post for post in rest if post not in posts]
        if rest:
            threads.setdefault("the groups that are left out", []).append((findings, rest))
    order = subpanel_names(len(session.subpanels)).values()
    for name in dict.fromkeys(name for name in [*order, *threads] if name in threads):
        doc.subsection(f"The written discussion in {name}")
        for findings, posts in threads[name]:
            lead = findings.quantity.name + (" (superseded)" if findings.superseded else "")
            doc.say("The following comments were made.", f"{lead}.")
            doc.bullets([f"{phrases.author(post)}: {post.text}" for post in posts])
