"""Findings in words. The pages and the record say the same thing in the same way."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial

from elicitation_core.distributions.forms import span
from elicitation_core.numbers import (
    capitalised,
    count,
    count_in_words,
    fixed,
    percent,
    points,
    whole_percent,
)
from elicitation_core.survival.evidence import Evidence, Population
from elicitation_core.survival.kaplan_meier import FEWEST_AT_RISK
from elicitation_core.survival.scenario import Scenario
from shelf_workshop.charts.spec import Table
from shelf_workshop.charts.survival import band_in_words
from shelf_workshop.declared_text import compose, public
from shelf_workshop.presentation.distributions import (
    describe_distribution,
    limits_in_words,
)
from shelf_workshop.workshop.meeting.findings import (
    Feedback,
    Findings,
    Objection,
    Outcome,
    Post,
    RelationFindings,
    Responses,
    Truth,
    final_outcomes,
)
from shelf_workshop.workshop.meeting.hazard import SOURCES, HazardPoint
from shelf_workshop.workshop.meeting.histories import AnswerSource, CollectedBy
from shelf_workshop.workshop.meeting.rio import Proposal, RioQuestion
from shelf_workshop.workshop.meeting.subpanels import Division, subpanel_name
from shelf_workshop.workshop.questions.quantities import Quantity, Survival
from shelf_workshop.workshop.questions.scales import KINDS, Scale

AS_A_SHARE = (
    "It is one of several shares that must add up to 100%, so its result is its part of their "
    "joint distribution, and not the distribution that was first made for it alone."
)
NO_SUCH_FORM = "It has no form for this distribution. Use the exported samples."
SAMPLE_CAUTION = "This is only a rough check, since expertise is more than a count of patients."


def curve(survival: Survival) -> str:
    """Name a survival curve by its endpoint, arm and any subgroup."""
    subgroup = f", subgroup “{survival.subgroup}”" if survival.subgroup else ""
    arm = f"{survival.endpoint.name}, arm" if survival.endpoint else "Arm"
    return f"{arm} “{survival.arm}”{subgroup}"


def arm(evidence: Evidence, survival: Survival) -> str:
    """Describe an arm's data: its patients, events and follow-up, with any caveats."""
    cut = survival.cut is not None and survival.cut <= evidence.last.time
    ends = "with the data cut at" if cut else "followed for up to"
    text = (
        f"{curve(survival)}: {count(evidence.patients, 'patient')} and "
        f"{count(evidence.events, 'event')}, {ends} {survival.time(evidence.last.time)}."
    )
    return " ".join([text, *data_caveats(evidence)])


def data_caveats(evidence: Evidence) -> Iterator[str]:
    """Yield a sentence each if the data are reconstructed or weighted."""
    if evidence.reconstruction_error is not None:
        yield compose(
            "These patients are reconstructed from a published curve, which they match to within "
            "{} percentage points.",
            points(evidence.reconstruction_error),
        )
    if evidence.effective_size is not None:
        yield compose(
            "Some patients are weighted to count for more than others, which leaves as much "
            "information as {} unweighted patients would give (the effective sample size).",
            fixed(evidence.effective_size, 1),
        )


def cohort(matched: Population) -> str:
    """Describe a matched cohort by its mean age and share of men."""
    return f"mean age {fixed(matched.mean_age, 1)}, {whole_percent(matched.male_share)} men"


def cohorts(matched: Sequence[Population]) -> str:
    """Give the mean age and the share of men in some matched cohorts, as ranges if they differ."""
    ages, men = sorted(c.mean_age for c in matched), sorted(c.male_share for c in matched)
    age = " to ".join(dict.fromkeys(fixed(end, 1) for end in (ages[0], ages[-1])))
    share = " to ".join(dict.fromkeys(map(whole_percent, (men[0], men[-1]))))
    varies = "Depending on the arm, the" if " to " in age + share else "The"
    return f"{varies} patients' mean age at the start was {age} years, and {share} were men."


def matching(matched: Population) -> str:
    """Say how the general population was matched to the patients, and from which life table."""
    how = (
        "each patient's age and sex" if matched.from_patients else "summary figures for age and sex"
    )
    return (
        f"The general population was chosen to resemble the trial's patients, using {how}. Its "
        f"death rates were taken from the life table entitled “{matched.source}”."
    )


def what_happened(truth: Truth, survival: Survival) -> str:
    """Return a sentence giving the survival that was really observed in the practice exercise."""
    at = truth.estimate
    said = (
        f"In the trial, {percent(at.survival)} of patients were {survival.outcome} at "
        f"{survival.time(at.time)} (95% confidence interval {percent(at.lower)} to "
        f"{percent(at.upper)})."
    )
    if at.patients < FEWEST_AT_RISK:
        said += f" That is only a rough guide, as it is based on {count(at.patients, 'patient')}."
    return said


def scenario(band: Scenario, survival: Survival) -> str:
    """Explain the constant-hazard scenario and its band to the experts."""
    return (
        f"If the average risk (hazard) seen in the trial from {survival.time(band.start)} onwards "
        f"carried on unchanged, {band_in_words(band)} of patients would be {survival.state}. This "
        "is a point of reference, not a prediction."
    )


def author(post: Post) -> str:
    """Return who wrote a post in the discussion: an expert's letter, or the team."""
    return f"Expert {post.expert}" if post.expert else "The team"


def true_value(findings: Findings) -> str:
    """Return a seed's true value and its source, or say that it is not known yet."""
    if (found := findings.realisation) is None:
        return "Not known yet."
    scale = findings.quantity.scale
    say = scale.rounded if findings.quantity.survival else scale.stated
    return f"{say(found.value)}. {found.text}".strip()


def arms_of(point: HazardPoint, arm: str) -> str:
    """Say whether a point about the hazard applies to all arms or only to this one."""
    return "all arms" if point.all_arms else f"only “{arm}”"


def point_label(point: HazardPoint, arm: str) -> str:
    """Return the source and arms of a point about the hazard, which was written under `arm`."""
    arms = arms_of(point, arm)
    return f"{SOURCES[point.source]}, {arms}" if point.source else arms[0].upper() + arms[1:]


def rio_question(question: RioQuestion, quantity: Quantity) -> str:
    """Word one of the probability questions that the group answers for RIO."""
    values = question.wording(quantity.scale)
    if survival := quantity.survival:
        return (
            f"Think of the percentage of patients {survival.state}. What chance would RIO give "
            f"that it is {values}?"
        )
    return f"What chance would RIO give that the true figure is {values}?"


def tail_statements(at: Callable[[int], str]) -> list[str]:
    """Return four sentences on which low and high values are almost ruled out, and which are not.

    The 1st and 99th percentiles bound what is ruled out, and the 10th and 90th what is not (TSD 26,
    section 4.2.6).
    """
    return [
        f"A figure below {at(1)} is almost ruled out: a 1 in 100 chance.",
        f"A figure below {at(10)} is unlikely but possible: a 1 in 10 chance.",
        f"A figure above {at(90)} is unlikely but possible: a 1 in 10 chance.",
        f"A figure above {at(99)} is almost ruled out: a 1 in 100 chance.",
    ]


def rio_statements(proposal: Proposal, scale: Scale) -> list[str]:
    """Return four sentences on the extreme values that a distribution allows or rules out."""
    return tail_statements(partial(proposal.at, scale=scale))


def chance_below(point: Feedback, scale: Scale, spread: float) -> str:
    """Word the probabilities of being at or below a value, and of being above it."""
    value, chance = scale.rounded(point.value, spread), point.probability
    return (
        f"the chance of {value} or less at {percent(chance)}, and of more at {percent(1 - chance)}"
    )


def further_feedback(outcome: Outcome, scale: Scale) -> list[str]:
    """Return a sentence for each extra percentile or value that the group was shown."""
    at = outcome.proposal.percentiles
    return [f"RIO puts {chance_below(p, scale, at[90] - at[10])}." for p in outcome.feedback]


def prior_sample(proposal: Proposal) -> str:
    """Say how many patients a distribution is worth, or return nothing if that is unknown."""
    if proposal.prior_sample is None:
        return ""
    patients = count(max(1, round(proposal.prior_sample)), "patient")
    return f"RIO is about as sure as you would be after a study of {patients}. {SAMPLE_CAUTION}"


def nature(quantity: Quantity, imported: bool = False, in_whom: bool = True) -> str:
    """Say what kind of quantity this is, and how its answers were asked for or imported."""
    scale, method = quantity.scale, quantity.method
    what = KINDS[scale.kind] + (f", in {scale.unit}" if scale.unit else "")
    if possible := limits_in_words(*span(*scale.bounds), scale, ""):
        what += f",{possible}"
    if survival := quantity.survival:
        what = f"{quantity.measure}, as a percentage"
        if in_whom:
            what += f", in arm “{survival.arm}”"
        if in_whom and survival.subgroup:
            what += f" and subgroup “{survival.subgroup}”"
        what = public(what)
    way, settings = method.way, method.settings_in_words(scale)
    how = f"Asked by {way.title.lower()}"
    if imported:
        how = f"Imported as {(way.imported_title or way.title).lower()}"
    return compose("{}. {}{}.", what, public(how), compose(" ({})", settings) if settings else "")


def responses(given: Responses, over: bool) -> str:
    """Count in words the experts who accepted, objected, were absent or did not respond."""
    others = {
        "objected": given.objecting,
        "absent": given.absent,
        "gave no response" if over else "yet to respond": given.silent,
    }
    accepted = f"Accepted by {given.accepted} of {count(given.asked, 'expert')}"
    return "; ".join([accepted, *(f"{n} {how}" for how, n in others.items() if n)])


def remark(said: str) -> str:
    """Report the comment of an expert who accepted."""
    return f"An expert who accepted added: {said}"


def objection(said: Objection) -> str:
    """Return a sentence that gives an objection, and says if it came late or was withdrawn."""
    when = {
        None: "",
        "after_closing": " after the result had been closed",
        "after_setting_aside": " after the distribution had been withdrawn",
    }[said.late]
    then = ", and later accepted" if said.withdrawn else ""
    return f"Expert {said.expert} objected{when}{then}: {said.comment}"


def acceptance(findings: Findings) -> str:
    """Say how the experts responded to the latest distribution, or what it was computed from."""
    attempt, judged = findings.attempts[-1], len(findings.statements)
    if not attempt.computed_by:
        return responses(attempt.responses, findings.closure is not None)
    weighted = len(attempt.members)
    some = f", of which {weighted} had weight" if 0 < weighted < judged else ""
    return f"{attempt.computed_by}, from {count(judged, 'judgement')}{some}"


def interval(proposal: Proposal, quantity: Quantity) -> str:
    """Return the central interval at the level that the panel was shown."""
    tail = (100 - quantity.coverage) // 2
    return " to ".join(proposal.at(level, quantity.scale) for level in (tail, 100 - tail))


def results(quantities: Iterable[Findings], relations: Collection[RelationFindings]) -> Table:
    """Tabulate the name, median, interval, description and standing of each agreed distribution."""
    quantities = list(quantities)
    levels = {findings.quantity.coverage for findings in quantities}
    rows = []
    for findings in quantities:
        quantity, scale = findings.quantity, findings.quantity.scale
        outcomes = final_outcomes(findings, relations)
        is_own = findings.result and outcomes == findings.result.outcomes
        level = f" ({quantity.coverage}%)" if len(levels) > 1 else ""
        rows += [
            [
                ": ".join(filter(None, [quantity.name, label])),
                proposal.at(50, scale),
                interval(proposal, quantity) + level,
                describe_distribution(proposal.distribution, scale),
                acceptance(findings) if is_own else "Fitted with the other shares of a whole",
            ]
            for label, proposal, _ in outcomes
        ] or [[quantity.name, "No result", "–", "–", "–"]]
    heading = public(f"{levels.pop()}% interval") if len(levels) == 1 else "Interval"
    return Table(["Quantity", "Median", heading, "Distribution", "Status"], rows)


_BY_PHONE = "by speaking to the facilitator, who entered them"
_COLLECTED: dict[AnswerSource, str] = {
    "expert": "on private web pages",
    "form": "on personal spreadsheet forms",
    "grid": "through the facilitator, who entered them in a grid for the whole panel",
    "phone": _BY_PHONE,
    "facilitator": _BY_PHONE,
    "file": "elsewhere, and these were imported from a file",
}


def collection(experts: Mapping[CollectedBy, int]) -> str:
    """Say how many experts gave their answers in each way."""
    ways = [
        f"{capitalised(count_in_words(experts[source], 'expert'))} gave their answers {how}."
        for source, how in _COLLECTED.items()
        if source in experts
    ]
    said = list(ways)
    if len(ways) > 1:
        said.append("An expert who used several methods is counted under each.")
    if experts.keys() & {"form", "grid"}:
        said.append("These answers had the same checks as answers entered on a web page.")
    if kept := experts.get("all_keep"):
        said.append(
            f"For {count_in_words(kept, 'expert')} who gave no new answer in a round of revision, "
            "the facilitator recorded the earlier answer as kept."
        )
    return " ".join(said)


def how_divided(division: Division) -> str:
    """Describe how the panel was divided into groups, and any later additions or moves."""
    how = f"at random, with seed {division.seed}"
    said = f"The panel was divided into {division.groups} groups "
    said += "by hand." if division.seed is None else f"{how}."
    if division.added:
        said += f" Each later invitee ({division.added}) was put in the smallest group."
    if division.moved:
        said += f" The facilitator made {count(division.moved, 'move')} between groups."
    return said


def own_group_only(number: int) -> str:
    """Tell an expert which group they are in, and that they see only that group's answers."""
    return (
        f"You are in {subpanel_name(number)}. Until the results are shown, you will see only your "
        "own group's answers."
    )
