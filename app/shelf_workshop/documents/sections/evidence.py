"""Writes the tables and figures of trial evidence, which the dossier and the record share."""

from collections.abc import Iterable, Mapping, Sequence

from elicitation_core.numbers import percent
from elicitation_core.survival.evidence import DAYS, Evidence
from shelf_workshop.charts import survival as charts
from shelf_workshop.charts.spec import Table
from shelf_workshop.declared_text import PUBLIC, compose, join, public, sensitive
from shelf_workshop.documents.document import Document, TablePart
from shelf_workshop.documents.sections.groups import GroupMember, QuantityGroup, groups
from shelf_workshop.presentation import phrases
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.privacy.basis import basis

HAZARD = public(
    "The hazard is the percentage of patients who had the event during an interval, out of those "
    "who were at risk when the interval began. Patients whose follow-up ended during the "
    "interval count only for as long as they were followed."
)
RELIABLE = (
    "The last reliable estimate is the Kaplan-Meier estimate at the latest time with at least ten "
    "patients at risk."
)
# With more times than this, the general population's table would not fit across a page.
_MOST_TIMES = 11


def trial_evidence(member: GroupMember) -> Evidence:
    """Return the trial evidence for a member of a group, which must be a survival quantity."""
    assert member.findings.evidence
    return member.findings.evidence


def curves(quantities: Iterable[Findings]) -> list[QuantityGroup]:
    """Group the survival curves by endpoint, with each arm once for each data cut.

    Of several quantities on one curve, the one about the latest time is kept.
    """
    shown: dict[object, tuple[float, Findings]] = {}
    for findings in quantities:
        if (survival := findings.quantity.survival) and findings.evidence:
            key = survival.model_copy(update={"target": 0, "given": None, "follows": False})
            if key not in shown or shown[key][0] < survival.target:
                shown[key] = survival.target, findings
    return groups((findings for _, findings in shown.values()), with_times=False)


def summary(doc: Document, endpoints: Sequence[QuantityGroup]) -> None:
    """Write the table of each arm's follow-up, patients, events and last reliable estimate."""

    def row(member: GroupMember) -> list[str]:
        found, time = trial_evidence(member), member.survival.time
        estimate = "Too few patients"
        if last := found.last_reliable:
            estimate = (
                f"{percent(last.survival)} ({percent(last.lower)} to {percent(last.upper)}) at "
                f"{time(last.time)}"
            )
        counts = [f"{found.patients:,}", f"{found.events:,}"]
        at_risk = f"{last.patients:,}" if last else "–"
        return [member.title, time(found.last.time), *counts, estimate, at_risk]

    doc.shared_table(
        "The trial data.",
        [
            "Arm",
            "Follow-up",
            "Patients",
            "Events",
            public("Last reliable estimate (95% interval)"),
            "At risk at that time",
        ],
        (
            TablePart("" if i else endpoint.name, [row(member)], member.basis("trial"))
            for endpoint in endpoints
            for i, member in enumerate(endpoint)
        ),
        public(RELIABLE),
    )
    for endpoint in endpoints:
        endpoint.say(
            doc, lambda m: phrases.data_caveats(trial_evidence(m)), "trial", f"{endpoint.name}."
        )


def follow_up(
    doc: Document, quantities: Sequence[Findings], withheld: Mapping[str, float] | None
) -> None:
    """Write whether longer follow-up was withheld from the experts, and for which arms.

    This is for the report and the record, and never for the dossier. `withheld` gives the time of
    the cut by quantity, and is None in a session that was saved before format 3.
    """

    def sentence(member: GroupMember) -> str:
        if withheld is None:
            return _cut_in_older_session(member, quantities)
        if member.quantity.id not in withheld:
            return ""
        return compose(
            "The facilitator cut the trial data at {}. Longer follow-up existed, but was withheld "
            "from the experts and was not used to fit the models.",
            member.survival.time(withheld[member.quantity.id]),
        )

    if withheld == {} and (endpoints := curves(quantities)):
        doc.say(
            public(
                "The experts saw all the follow-up in the data that were supplied for this study."
            ),
            "Longer follow-up.",
            basis("trial", (member.findings for endpoint in endpoints for member in endpoint)),
        )
    arms = [m._replace(title=m.survival.label) for endpoint in curves(quantities) for m in endpoint]
    QuantityGroup("", arms).say(doc, sentence, "trial", "Longer follow-up.")
    if withheld != {} and curves(quantities):
        said = (
            "This document does not compare the elicited values with the longer follow-up. If that "
            "comparison is made, it is reported in a separate addendum."
        )
        doc.say(said, basis=PUBLIC)


def _cut_in_older_session(member: GroupMember, quantities: Sequence[Findings]) -> str:
    """Describe a data cut without claiming that there was follow-up beyond it."""
    survival, end = member.survival, trial_evidence(member).last.time
    if survival.cut is None or survival.cut > end:
        return ""
    for findings in quantities:
        other, shown = findings.quantity.survival, findings.evidence
        if not (other and shown and other.curve == survival.curve):
            continue
        if shown.last.time * DAYS[other.time_unit] > end * DAYS[survival.time_unit]:
            return ""
    return compose(
        "The facilitator cut the trial data at {}, so any longer follow-up was withheld from the "
        "experts. The session file is in an older format, which does not record how much there "
        "was.",
        survival.time(end),
    )


def survival(doc: Document, endpoint: QuantityGroup) -> None:
    """Write an endpoint's Kaplan-Meier curves, interval hazards and table of estimates."""
    drawn = {m.quantity.id: charts.kaplan_meier(trial_evidence(m), m.survival) for m in endpoint}
    endpoint.figure(
        doc,
        "Kaplan-Meier estimates and numbers at risk",
        lambda m: drawn[m.quantity.id],
        "trial",
        public("Each line is an estimate, and the band is its 95% confidence interval."),
    )
    thin = endpoint.where(lambda findings: findings.evidence and findings.evidence.has_thin_tail)
    for member in thin:
        said = charts.end_of_curve(trial_evidence(member), member.survival)
        doc.remark(said, endpoint.lead([member]), member.basis("trial"))
    endpoint.figure(
        doc,
        "Hazard by interval",
        lambda m: charts.hazards(trial_evidence(m), m.survival),
        "trial",
        HAZARD,
        inches=1.5,
    )
    endpoint.say(doc, lambda m: charts.unreliable_hazards(trial_evidence(m), m.survival), "trial")
    endpoint.table(
        doc, "Estimates and hazards", lambda m: drawn[m.quantity.id].table, "trial", labels=0
    )


def characteristics(doc: Document, endpoint: QuantityGroup) -> None:
    """Write the table of patients' characteristics, at baseline and among the survivors."""
    endpoint.table(
        doc,
        "Characteristics of the patients at baseline, and of those remaining",
        lambda m: charts.characteristics_table(trial_evidence(m), m.survival),
        "trial",
    )


def life_table(doc: Document, quantities: Sequence[Findings]) -> None:
    """Write which life table was used, and the ages and sexes to which it was matched."""
    cohorts = [f.evidence.population for f in quantities if f.evidence and f.evidence.population]
    if cohorts:
        sources = public(" ".join(dict.fromkeys(map(phrases.matching, cohorts))))
        patients = sensitive(phrases.cohorts(cohorts), basis("trial", quantities))
        doc.say(join(" ", [sources, patients]), "Life table.", PUBLIC)


def population(doc: Document, endpoints: Sequence[QuantityGroup]) -> None:
    """Write the matched general population's survival, once for each group of patients."""
    cohorts: dict[object, list[GroupMember]] = {}
    for member in (member for endpoint in endpoints for member in endpoint):
        if cohort := trial_evidence(member).population:
            key = member.survival.patients, member.survival.subgroup, cohort.times, cohort.survival
            cohorts.setdefault(key, []).append(member)
    parts, sources = [], []
    for first, *others in cohorts.values():
        cohort = trial_evidence(first).population
        assert cohort
        title = f"{first.survival.group}: {phrases.cohort(cohort)}"
        table = charts.population_table(cohort, first.survival)
        if len(table.rows) <= _MOST_TIMES:
            header, *rows = zip(table.header, *table.rows, strict=True)
            table = Table(header, rows)
        parts.append((title, table, basis("trial", (m.findings for m in (first, *others)))))
        sources.append(phrases.matching(cohort))
    for said in dict.fromkeys(sources):
        doc.say(said, basis=PUBLIC)
    doc.shared_tables("The general population, matched to each group of patients.", parts)
