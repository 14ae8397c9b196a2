"""Writes up the choice of survival model for each of an endpoint's curves."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial

from elicitation_core.numbers import amount, percent, stated_percent
from elicitation_core.survival.appraisal import DrawsSummary
from elicitation_core.survival.catalogue import LIFETIMES
from shelf_workshop.charts import diagnostics
from shelf_workshop.charts import selection as charts
from shelf_workshop.charts.spec import Chart, Table
from shelf_workshop.declared_text import public, sensitive
from shelf_workshop.documents.document import Document, FigurePart
from shelf_workshop.documents.sections import evidence, two_arms
from shelf_workshop.documents.sections.groups import GroupMember, QuantityGroup
from shelf_workshop.presentation import selection
from shelf_workshop.presentation.two_arms import cumulative_hazards
from shelf_workshop.workshop.meeting.findings import Findings, RelationFindings
from shelf_workshop.workshop.privacy.basis import Shows, basis, later_times
from shelf_workshop.workshop.questions.cells import is_capped_by


def curve_dependencies(
    member: GroupMember, among: Sequence[Findings], relations: Collection[RelationFindings]
) -> list[Findings]:
    """Return the quantities that a member's exported survival curve also depends on.

    These are any later times that it is calibrated to, and the overall survival that caps it.
    """
    own = member.survival
    above = [
        findings
        for findings in among
        if (s := findings.quantity.survival)
        and (s.patients, s.subgroup) == (own.patients, own.subgroup)
        and is_capped_by(own, s)
    ]
    return [*above, *later_times(member.findings, among, relations)]


def modelled(
    group: QuantityGroup, among: Sequence[Findings], relations: Collection[RelationFindings]
) -> QuantityGroup:
    """Return the group with one member for each quantity and view that has a choice of models."""
    # A model is of the whole curve, and not of the time that was asked about.
    times = (f" at {s.time(s.target)}" for member in group if (s := member.quantity.survival))
    return (
        replace(group, name=group.name.removesuffix(next(times, "")))
        .views(lambda f: {view: f.attempts[-1].outcomes[view].label for view in sorted(f.choices)})
        .resting_on(lambda member: later_times(member.findings, among, relations))
    )


def draw_summaries(member: GroupMember) -> dict[str, DrawsSummary]:
    """Return the summary of each model's sampled curves by model name, omitting any that failed."""
    return {m: s for m, s in member.choice.draws.items() if isinstance(s, DrawsSummary)}


def is_calibrated(member: GroupMember) -> bool:
    """Return whether a member's curves are calibrated to the elicited distribution.

    Otherwise they follow the trial data alone.
    """
    return member.choice.appraisal.observed_at is None


def _decisions(member: GroupMember) -> Table:
    choice, appraisal = member.choice, member.choice.appraisal
    rows = [
        [appraisal.label(m), *selection.fit(appraisal, m)[:3], selection.decision(choice, m)]
        for m in appraisal.candidates
    ]
    rows += map(list, selection.fit_table(appraisal, []).rows)
    # Use the catalogue's order. Ordering by fit or failure would show through in a redacted copy.
    position = {lifetime.label: n for n, lifetime in enumerate(LIFETIMES.values())}
    rows.sort(key=lambda row: position.get(row[0], len(position)))
    return Table(["Model", "AIC", "Above best", "BIC", "Decision"], rows)


def _parameters(member: GroupMember) -> Table:
    appraisal = member.choice.appraisal
    rows = [[appraisal.label(m), selection.fit(appraisal, m)[3]] for m in member.choice.shown]
    return Table(["Model", "Parameters"], rows)


def _shape_and_value(member: GroupMember) -> Table:
    """Return the table of steps 2 and 3: each model's hazard shape and predicted survival."""
    appraisal, shown, survival = member.choice.appraisal, member.choice.shown, member.survival
    shapes = selection.shape_table(appraisal, shown, survival)
    values = charts.intervals(appraisal, shown, survival).table
    first, *others = values.rows
    third = selection.third_step(appraisal, survival)
    return Table(
        [*shapes.header, third, values.header[2], "Overlap", *values.header[4:]],
        [
            [first[0], *"–––", *first[1:]],
            *([*shape, *value[1:]] for shape, value in zip(shapes.rows, others, strict=True)),
        ],
    )


def _means(member: GroupMember, group: QuantityGroup, discounted: bool) -> Table | None:
    choice = member.choice
    if not choice.draws:
        return None
    beside = (m.choice.appraisal.candidates[n].mean.centre for m in group for n in m.choice.draws)
    table = selection.means_table(choice.appraisal, choice.draws, member.survival, beside)
    rows = table.rows[len(choice.draws) :] if discounted else table.rows[: len(choice.draws)]
    names = [
        choice.appraisal.label(model)
        + (", the base case" if model == choice.base_case_model else "")
        for model in choice.draws
    ]
    return Table(
        ["Model", "Best estimate", *table.header[3:]],
        [[name, *row[2:]] for name, row in zip(names, rows, strict=True)],
    )


def write_means(doc: Document, group: QuantityGroup) -> None:
    """Add the table of each model's restricted mean survival, undiscounted and discounted."""

    def table(member: GroupMember) -> Table | None:
        return _means_side_by_side(
            member, group, slice(1, 3), ["Best estimate", "Drawn curves (90% interval)"]
        )

    what = selection.restricted_mean(group.members[0].survival)
    shows: Shows = "judgements" if all(map(is_calibrated, group)) else "trial"
    group.table(doc, what, table, shows, _means_note(group), labels=0)


def _means_side_by_side(
    member: GroupMember, group: QuantityGroup, part: slice, header: Sequence[str] = ()
) -> Table | None:
    """Return the columns `part` of the table of means, undiscounted and discounted side by side."""
    plain, discounted_means = (_means(member, group, discounted) for discounted in (False, True))
    if not (plain and discounted_means):
        return None
    header = header or [f"{heading} (90% interval)" for heading in plain.header[part]]
    discounted = [f"Discounted: {heading.lower()}" for heading in header]
    rows = [
        [a[0], *a[part], *b[part]] for a, b in zip(plain.rows, discounted_means.rows, strict=True)
    ]
    return Table(["Model", *map(public, [*header, *discounted])], rows)


def write_crossings(
    doc: Document,
    group: QuantityGroup,
    among: Sequence[Findings],
    relations: Collection[RelationFindings],
) -> None:
    """Add a remark on each curve that crosses overall survival and is therefore capped at it."""
    group.resting_on(lambda member: curve_dependencies(member, among, relations)).say(
        doc,
        lambda m: selection.capping_note(m.findings, m.view, among),
        "judgements",
        is_remark=True,
    )


def _means_note(group: QuantityGroup) -> str:
    def terms(member: GroupMember) -> str:
        appraisal, survival = member.choice.appraisal, member.survival
        said = (
            f"Means are in {survival.time_unit}, to {survival.time(appraisal.horizon)}. "
            f"Discounting is at {stated_percent(appraisal.discount)} a year."
        )
        if is_calibrated(member):
            said += " A best estimate passes through the experts' median."
        if survival.endpoint and survival.endpoint.ends_at_death:
            said += " Unlike the exports, these are not held under overall survival."
        return said

    return public(" ".join(group.members_by_text(terms)))


def _verdict(member: GroupMember) -> str:
    choice = member.choice
    said = [selection.remaining(choice.appraisal, choice.draws), selection.base_case(choice)]
    return " ".join(filter(None, said))


def standardised_mortality(member: GroupMember) -> str:
    """Return a sentence stating the standardised mortality ratio, or "" if the ratio is 1."""
    ratio = member.choice.appraisal.smr
    if ratio == 1:
        return ""
    return f"The general population's hazard is multiplied by {amount(ratio)} (an SMR)."


def _calibration_table(member: GroupMember) -> Table | None:
    """Return a table of how far calibration changed each model's curves, or None if unused."""
    if not is_calibrated(member):
        return None

    def factors(summary: DrawsSummary) -> str:
        later = [f"To {member.survival.time(t)}: {charts.factor(k)}" for t, k in summary.later]
        return "\n".join([charts.factor(summary.factor), *later])

    rows = [
        [
            member.choice.appraisal.label(model),
            factors(summary),
            percent(summary.swapped) if summary.base else "–",
            percent(summary.redrawn),
            percent(summary.floored),
        ]
        for model, summary in draw_summaries(member).items()
    ]
    return Table(["Model", "Median k", "Swapped values", "New parameters", "Fell short"], rows)


def shortfalls(member: GroupMember) -> Iterator[str]:
    """Yield a warning for each model with no sampled curves, or a base case that is too low.

    A base case is too low if it cannot reach the experts' median.
    """
    label = member.choice.appraisal.label
    for model, summary in member.choice.draws.items():
        if isinstance(summary, str):
            yield f"No curves were drawn from {label(model)}. {summary}"
        elif summary.base_is_capped:
            yield f"{label(model)}: {selection.CAPPED}"


def _uncalibrated_hazards(member: GroupMember) -> Iterator[str]:
    """Yield a description of each model's sampled hazard, if the curves follow the data alone."""
    if not is_calibrated(member):
        for summary in filter(lambda each: each.fan, draw_summaries(member).values()):
            yield charts.drawn_hazard(summary, member.choice.appraisal, member.survival).summary


def _write_calibration_check(doc: Document, group: QuantityGroup) -> None:
    """Write how closely the sampled curves match the elicited distribution at its time."""
    calibrated = [member for member in group if is_calibrated(member) and draw_summaries(member)]
    gaps = (
        charts.gap_at_target(
            draw_summaries(m).values(),
            m.findings.attempts[-1].outcomes[m.view].proposal.distribution,
        )
        for m in calibrated
    )
    if calibrated:
        doc.say(
            charts.by_construction(max(gaps)),
            basis=basis("judgements", (m.findings for m in calibrated)),
        )


def fan_chart(member: GroupMember, model: str) -> Chart:
    """Return the fan chart of one model's sampled survival curves, with the trial's own curve."""
    return charts.fan(
        draw_summaries(member)[model],
        member.choice.appraisal,
        evidence.trial_evidence(member),
        member.survival,
    )


def _fans(doc: Document, group: QuantityGroup) -> None:
    for member in group:
        label, of = member.choice.appraisal.label, member.basis("trial")
        panels = [
            FigurePart(sensitive(label(model)), fan_chart(member, model), of)
            for model, summary in draw_summaries(member).items()
            if summary.fan
        ]
        doc.shared_figure(
            group.caption("Curves for a probabilistic analysis", [member]),
            panels,
            1.6 if len(panels) > 1 else 2.6,
            columns=4 if len(panels) in (4, 7, 8) else 3,
        )


def _curves(doc: Document, group: QuantityGroup) -> None:
    whole = {
        m.title: charts.curves(
            m.choice.appraisal, m.choice.shown, evidence.trial_evidence(m), m.survival
        )
        for m in group
    }
    # A chart that stands alone has room for its own close-up.
    if len(group) > 1:
        near = "The models' curves, during the trial"
        group.figure(doc, near, lambda m: whole[m.title].enlarged(), "trial", inches=2.3)
    group.figure(doc, "The models' curves", lambda m: whole[m.title], "trial", inches=2.3)


def _arms_compared(doc: Document, group: QuantityGroup, among: Sequence[Findings]) -> None:
    """Add the table of Cox comparisons, of each intervention against its comparator."""

    def table(member: GroupMember) -> Table:
        return two_arms.cox_table(member.choice.against, among)

    compared = group.resting_on(lambda m: (f for f in among if f.quantity.id in m.choice.against))
    compared.table(doc, "The arms compared", table, "trial")


def _diagnostics(doc: Document, group: QuantityGroup, among: Sequence[Findings]) -> None:
    group.figure(
        doc,
        "The models' hazards over the trial's own",
        lambda m: diagnostics.smoothed_hazard(m.choice.appraisal, m.choice.shown, m.survival),
        "trial",
        public("The trial's hazard is smoothed, and the band is its 95% interval."),
        inches=2.1,
    )
    # The arms of a subgroup share a chart.
    first = {
        m.survival.dataset: m._replace(title=m.survival.subgroup) for m in reversed(group.members)
    }
    with_others = QuantityGroup(group.name, list(first.values())[::-1]).resting_on(
        lambda m: (
            f for f in among if (s := f.quantity.survival) and s.dataset == m.survival.dataset
        )
    )
    with_others.figure(
        doc,
        "The log cumulative hazard",
        lambda m: cumulative_hazards(m.findings, among),
        "trial",
        public("A straight line suits a Weibull model. Parallel lines mean proportional hazards."),
    )
    _arms_compared(doc, group, among)


def write(
    doc: Document,
    group: QuantityGroup,
    among: Sequence[Findings],
    relations: Collection[RelationFindings],
) -> None:
    """Write the record's subsection on the choice of survival model, with its tables and figures.

    `among` are the findings on every quantity, from the same cut of the data.
    """
    if not (group := modelled(group, among, relations)):
        return
    doc.subsection("The choice of survival model")
    group.say(doc, _verdict, "judgements")
    if any(len(member.choice.draws) > 1 for member in group):
        doc.remark(selection.FOR_EACH, basis=basis("judgements", (m.findings for m in group)))
    group.say(doc, standardised_mortality, "nothing")
    group.table(
        doc, public("Step 1, fit to the data, and the decision on each model"), _decisions, "trial"
    )
    group.table(doc, "The parameters of the short list", _parameters, "trial", labels=0)
    _curves(doc, group)
    _diagnostics(doc, group, among)
    group.say(
        doc,
        lambda m: selection.experts_view(m.choice.appraisal),
        "judgements",
        public("Step 2."),
    )
    units = " or ".join(group.members_by_text(lambda member: member.survival.time_unit[:-1]))
    group.table(
        doc,
        public("Step 2, the hazard, and step 3, the value reached"),
        _shape_and_value,
        "trial",
        public(
            f"Hazards are per {units}. The overlap is the share of the shorter interval, the "
            "model's or the first row's, that lies inside the other."
        ),
        labels=0,
    )
    group.figure(
        doc,
        "The models' hazards",
        lambda m: charts.hazards(m.choice.appraisal, m.choice.shown, m.survival),
        "trial",
        inches=2.1,
    )
    group.figure(
        doc,
        public("Each model's median and 90% interval"),
        lambda m: charts.intervals(m.choice.appraisal, m.choice.shown, m.survival),
        "trial",
        inches=1.6,
    )
    write_means(doc, group)
    write_crossings(doc, group, among, relations)
    # These means count as trial data: they use no judgement, and two reveal a model's parameters.
    uncalibrated = partial(_means_side_by_side, group=group, part=slice(3, 4))
    group.table(doc, "The same means, before the models are bent", uncalibrated, "trial", labels=0)
    group.say(doc, shortfalls, "trial", is_remark=True)
    group.table(
        doc,
        "How the curves were bent",
        _calibration_table,
        "trial",
        public(
            "The nearer k is to 1, the less the model's hazard is bent to meet the experts. The "
            "shares are of the drawn curves."
        ),
        labels=0,
    )
    group.say(doc, _uncalibrated_hazards, "trial", is_remark=True)
    _fans(doc, group)
    _write_calibration_check(doc, group)
