"""Findings in words. The pages and the record say the same thing in the same way."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from typing import Literal

from elicitation_core.distributions.families import FAMILIES
from elicitation_core.distributions.fitting import Fit
from elicitation_core.distributions.forms import (
    Distribution,
    Histogram,
    LinearPool,
    LogPool,
    Parametric,
    Truncated,
    has_mean,
    span,
)
from elicitation_core.distributions.judgement import Judgement
from elicitation_core.numbers import count, listed, number, ordinal, percent, stated_percent
from elicitation_core.survival.evidence import Evidence, Population
from elicitation_core.survival.scenario import Scenario
from shelf_workshop.charts.spec import Table
from shelf_workshop.workshop.meeting.findings import (
    Attempt,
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
from shelf_workshop.workshop.meeting.rio import Proposal, RioQuestion
from shelf_workshop.workshop.questions.asking import FORMATS, Statement
from shelf_workshop.workshop.questions.asking.bins import BinMethod
from shelf_workshop.workshop.questions.asking.four_step import FourStep
from shelf_workshop.workshop.questions.asking.prior_sample import PriorSample
from shelf_workshop.workshop.questions.asking.quantiles import Quantiles
from shelf_workshop.workshop.questions.challenges import Disagreement
from shelf_workshop.workshop.questions.quantities import Quantity, Survival
from shelf_workshop.workshop.questions.scales import KINDS, PROPORTION, Scale

MAX_PAIRS = MAX_POINTS = 12
RULING_OUT = "“Rules out” means a 1% chance, and “does not rule out” a 10% chance."
AS_A_SHARE = (
    "It is one of several shares that must add up to 100%, so its result is its part of their "
    "joint distribution, and not the distribution that was first made for it alone."
)
NO_SUCH_FORM = "It has no form for this distribution. Use the exported samples."
SAMPLE_CAUTION = "Take this as a rough check only: expertise is more than a count of patients."


def arm(evidence: Evidence, survival: Survival) -> str:
    cut = survival.cut is not None and survival.cut <= evidence.last.time
    ends = "with the data cut at" if cut else "followed for up to"
    text = (
        f"Arm “{survival.arm}”: {count(evidence.patients, 'patient')} and "
        f"{count(evidence.events, 'event')}, {ends} {survival.time(evidence.last.time)}."
    )
    if evidence.reconstruction_error is not None:
        text += (
            " These patients are reconstructed from a published curve, which they match to within "
            f"{100 * evidence.reconstruction_error:.1f} percentage points."
        )
    if evidence.effective_size is not None:
        text += (
            " Some patients are weighted to count for more than others, which leaves as much "
            f"information as {evidence.effective_size:.1f} unweighted patients would give (the "
            "effective sample size)."
        )
    return text


def population(cohort: Population) -> str:
    how = (
        "each patient's age and sex" if cohort.from_patients else "summary figures for age and sex"
    )
    return (
        f"People in the general population, matched on {how}: mean age {cohort.mean_age:.1f}, "
        f"{cohort.male_share:.0%} men. Source: {cohort.source}."
    )


def what_happened(truth: Truth, survival: Survival) -> str:
    at = truth.estimate
    return (
        f"{percent(at.survival)} were {survival.outcome} at {survival.time(at.time)} (95% "
        f"confidence interval {percent(at.lower)} to {percent(at.upper)})."
    )


def where_it_fell(truth: float, statement: Statement, scale: Scale) -> str:
    """Which of an expert's own ranges held the truth, addressed to them."""
    values, levels = statement.bar
    say, place = partial(limit, statement, scale=scale), bisect_left(values, truth)
    if not 0 < place < len(values):
        if levels[0]:
            return (
                f"It was outside your range of {say(values[0])} to {say(values[-1])}, as it should "
                "be one time in five. If that happens more often, your ranges are too narrow."
            )
        side, end = ("above your upper", values[-1]) if place else ("below your lower", values[0])
        return (
            f"It was {side} limit of {say(end)}, where you had ruled it out. Most people's first "
            "ranges are too narrow: allow for more surprise in the real questions."
        )
    return (
        f"It was inside your limits, in your range from {say(values[place - 1])} to "
        f"{say(values[place])}, to which you gave a {levels[place] - levels[place - 1]:.0%} "
        "chance. It need not be near your median: the truth can fall in any of your ranges."
    )


def scenario(band: Scenario, survival: Survival) -> str:
    return (
        f"If the hazard stayed constant from {survival.time(band.start)}, then "
        f"{percent(band.lower)} to {percent(band.upper)} would be {survival.state}. "
        "This is a point of reference, not a prediction."
    )


def has_limits(statement: Statement) -> bool:
    """Whether the expert ruled values out. If not, the app's 1% tails stand for their limits."""
    return not isinstance(statement, PriorSample | FourStep)


def limit(statement: Statement, value: float, scale: Scale) -> str:
    return scale.stated(value) if has_limits(statement) else scale.rounded(value)


def _rules_out(who: str, statement: Statement, side: Literal["less", "more"], scale: Scale) -> str:
    value = limit(statement, statement.limits_and_quartiles[0 if side == "less" else -1], scale)
    if has_limits(statement):
        return f"Expert {who} rules out {side} than {value}"
    return f"Expert {who}'s answer, extended by the app, leaves 1% for {side} than {value}"


def author(post: Post) -> str:
    return f"Expert {post.expert}" if post.expert else "The team"


def true_value(findings: Findings) -> str:
    if (found := findings.realisation) is None:
        return "Not known yet."
    scale = findings.quantity.scale
    say = scale.rounded if findings.quantity.survival else scale.stated
    return f"{say(found.value)}. {found.text}".strip()


def read_back(statement: Statement, scale: Scale) -> str:
    """What a statement implies, for the expert to recognise or reject."""
    if isinstance(statement, Quantiles):
        first, last = map(scale.stated, (statement.values[1], statement.values[-2]))
        inside = stated_percent(round(statement.levels[-1] - statement.levels[0], 9))
        return f"there is a {inside} chance that the truth is between {first} and {last}."
    if isinstance(statement, FourStep):
        capped = " It has been cut short at what is possible." * statement.interval().capped
        interval = statement.standardised(scale).removesuffix(" (capped)")
        return f"you are 80% sure that the truth lies from {interval}.{capped}"
    lower, q1, _, q3, upper = (
        scale.rounded(v, statement.limits_and_quartiles[3] - statement.limits_and_quartiles[1])
        for v in statement.limits_and_quartiles
    )
    low, high = statement.limits_and_quartiles[0], statement.limits_and_quartiles[-1]
    least, most = span(*scale.bounds)
    margin = 1e-4 * (high - low)
    beyond = [f"less than {lower}"] * (low > least + margin)
    beyond += [f"more than {upper}"] * (high < most - margin)
    verb = "you rule out" if has_limits(statement) else "it is very unlikely to be"
    ruled_out = f", and {verb} {' or '.join(beyond)}" if beyond else ""
    return f"the truth is as likely to be between {q1} and {q3} as outside that range{ruled_out}."


def _own_limit(statement: Statement, side: str) -> str:
    if has_limits(statement):
        return f"Your {side} limit"
    return f"The {side} extreme that your answer implies"


def own_feedback(band: Scenario, statement: Statement, survival: Survival) -> list[str]:
    """The scenario test's feedback, addressed to the expert."""
    after, (lower, *_, upper) = survival.time(band.start), statement.limits_and_quartiles
    say = partial(limit, statement, scale=PROPORTION)
    if certain := band.certain_change(lower, upper):
        side, move = ("below", "rise") if certain == "rising" else ("above", "fall")
        return [
            f"Your whole range, {say(lower)} to {say(upper)}, is {side} the band. That says you "
            f"are all but sure that the hazard will {move} after {after}. If you are not, widen "
            "your range."
        ]
    low, high = (_own_limit(statement, side) for side in ("lower", "upper"))
    feedback = {
        "rising": f"{low}, {say(lower)}, is below the band. Survival that low would need the "
        f"hazard to rise after {after}. If you do not think that possible, raise your low values.",
        "falling": f"{high}, {say(upper)}, is above the band. Survival that high would need the "
        f"hazard to fall after {after}. If you do not think that possible, lower your high values.",
    }
    return [feedback[c] for c in band.implied_changes(lower, upper)] or [
        "Your range is inside the band, so this test can give you no feedback. That neither "
        "supports nor questions your values: a changing hazard can also end up in there."
    ]


def beyond_the_trial(statement: Statement, survival: Survival, evidence: Evidence) -> list[str]:
    last = evidence.last
    if survival.given is not None or statement.limits_and_quartiles[-1] <= last.survival:
        return []
    return [
        f"{_own_limit(statement, 'upper')} is more than the {percent(last.survival)} who were "
        f"{survival.outcome} in the trial at {survival.time(last.time)}, and the figure can only "
        "fall after that. It would need the patients to do better than the trial's did."
    ]


def feedback(band: Scenario, statement: Statement) -> str:
    """The scenario test's feedback, for a table."""
    lower, *_, upper = statement.limits_and_quartiles
    if certain := band.certain_change(lower, upper):
        return f"Their whole range needs a {certain} hazard"
    changes = band.implied_changes(lower, upper)
    if not changes:
        return "No feedback: inside the band"
    reach = "Their limits" if has_limits(statement) else "The 1% tails that the app added"
    return f"{reach} allow for {' or '.join(f'a {change}' for change in changes)} hazard"


def disagreements(findings: Findings) -> list[str]:
    """Pair by pair; or in a large panel, which has hundreds of pairs, limit by limit."""
    pairs, scale = findings.disagreements, findings.quantity.scale
    if len(pairs) <= MAX_PAIRS:
        return [_disagreement(pair, findings) for pair in pairs]
    against = Counter[tuple[str, Literal["less", "more"]]]()
    for pair in pairs:
        against[pair.low, "more"] += pair.above_upper_limit
        against[pair.high, "less"] += pair.below_lower_limit
    statements = findings.statements
    return [
        f"{_rules_out(who, statements[who], side, scale)}, which gets at least 1 in 4 from "
        f"{count(others, 'other')}."
        for (who, side), others in (+against).most_common()
    ]


def _disagreement(found: Disagreement, findings: Findings) -> str:
    scale, statements = findings.quantity.scale, findings.statements
    above = _rules_out(found.low, statements[found.low], "more", scale)
    below = _rules_out(found.high, statements[found.high], "less", scale)
    if found.above_upper_limit and found.below_lower_limit:
        return f"{above}, and {below}. Each gives at least 1 in 4 to the other's extreme."
    sure, other = (above, found.high) if found.above_upper_limit else (below, found.low)
    return f"{sure}, but Expert {other} gives that at least 1 in 4."


def point_label(point: HazardPoint) -> str:
    if point.source is None:
        return ""
    return f"{SOURCES[point.source]}, {'all arms' if point.all_arms else 'this arm'}"


def rio_question(question: RioQuestion, quantity: Quantity) -> str:
    values = question.wording(quantity.scale)
    if survival := quantity.survival:
        values += f" of patients being {survival.state}"
        return f"What probability would RIO give to {values}?"
    return f"What probability would RIO give to the true value being {values}?"


def four_statements(at: Callable[[int], str], who: str = "RIO") -> list[str]:
    """The 1st, 10th, 90th and 99th percentiles (TSD 26, section 4.2.6)."""
    return [
        f"{who} rules out less than {at(1)}.",
        f"{who} does not rule out less than {at(10)}.",
        f"{who} does not rule out more than {at(90)}.",
        f"{who} rules out more than {at(99)}.",
    ]


def rio_statements(proposal: Proposal, scale: Scale) -> list[str]:
    return four_statements(partial(proposal.at, scale=scale))


def chance_below(point: Feedback, scale: Scale, spread: float) -> str:
    value, chance = scale.rounded(point.value, spread), point.probability
    return f"{percent(chance)} to {value} or less, and {percent(1 - chance)} to more"


def further_feedback(outcome: Outcome, scale: Scale) -> list[str]:
    at = outcome.proposal.percentiles
    return [f"RIO gives {chance_below(p, scale, at[90] - at[10])}." for p in outcome.feedback]


def prior_sample(proposal: Proposal) -> str:
    if proposal.prior_sample is None:
        return ""
    patients = count(max(1, round(proposal.prior_sample)), "patient")
    return f"RIO is about as sure as a study of {patients} would make you. {SAMPLE_CAUTION}"


def family(distribution: Distribution, scale: Scale) -> str:
    """The kind of distribution, without its parameters."""
    return _family(distribution, scale) + " (has no mean)" * (not has_mean(distribution))


def _family(distribution: Distribution, scale: Scale) -> str:
    if isinstance(distribution, LinearPool | LogPool):
        weighting = "Equal-weight" if len(set(distribution.weights)) == 1 else "Weighted"
        kind = "linear" if isinstance(distribution, LinearPool) else "logarithmic"
        return f"{weighting} {kind} pool of {count(len(distribution.members), 'distribution')}"
    if isinstance(distribution, Histogram):
        low, high = (float(f"{end:.6g}") for end in distribution.support)
        return f"Histogram{_range(low, high, scale, ' on')}"
    if isinstance(distribution, Truncated):
        kept = _range(*span(distribution.lower, distribution.upper), scale, "")
        return f"{_family(distribution.base, scale)}, truncated to values{kept}"
    label = FAMILIES[distribution.family].label
    return label[0].upper() + label[1:] + _range(*distribution.support, scale, " on")


def _range(low: float, high: float, scale: Scale, joiner: str) -> str:
    if math.isfinite(low) and math.isfinite(high):
        return f"{joiner or ' from'} {scale.stated(low)} to {scale.stated(high)}"
    if math.isfinite(low):
        return f" above {scale.stated(low)}"
    return f" below {scale.stated(high)}" if math.isfinite(high) else ""


def described(distribution: Distribution, scale: Scale) -> str:
    return ": ".join(filter(None, [family(distribution, scale), parameters(distribution)]))


def miss(found: Fit, judgement: Judgement, scale: Scale, who: str) -> str:
    """A fit's largest error, in the terms of whoever gave the judgement."""
    points = zip(judgement.values, judgement.probs, strict=True)
    value, said = max(judgement.points or points, key=lambda p: abs(found.cdf(p[0]) - p[1]))
    gives = found.cdf(value)
    if abs(gives - said) < 0.005:
        return "Matches to within half a percentage point"
    return f"For {scale.stated(value)} or less, {who} said {said:.0%} and this gives {gives:.0%}"


def ranking(fits: Mapping[str, Fit], judgement: Judgement, scale: Scale, who: str) -> Table:
    """The families in order of fit. The histogram always fits, and so has no rank."""
    rows = []
    for rank, (name, found) in enumerate(fits.items(), 1):
        label = family(found.distribution, scale)
        place = "–" if name == "histogram" else str(rank)
        rows.append([place, label, miss(found, judgement, scale, who)])
    return Table(["Rank", "Distribution", "Largest error"], rows)


def nature(quantity: Quantity, imported: bool = False) -> str:
    """What kind of quantity this is, and how it was asked about or else `imported`."""
    scale, method = quantity.scale, quantity.method
    what = KINDS[scale.kind] + (f", in {scale.unit}" if scale.unit else "")
    if possible := _range(*span(*scale.bounds), scale, ""):
        what += f",{possible}"
    if survival := quantity.survival:
        what = f"{quantity.measure}, as a percentage, in arm “{survival.arm}”"
    asked = FORMATS[method.format].lower()
    if method.format == "quantiles":
        asked += f" ({listed([ordinal(100 * level) for level in method.levels])})"
    if isinstance(method, BinMethod):
        asked += f" (edges at {listed(list(map(scale.stated, method.edges)))})"
    if imported:
        return f"{what}. Imported as {asked.removeprefix('four steps: ')}."
    return f"{what}. Asked by {asked}."


def parameters(distribution: Distribution) -> str:
    if isinstance(distribution, Histogram):
        if len(distribution.values) > MAX_POINTS:
            return f"{len(distribution.values) - 1} bins"
        points = zip(distribution.values, distribution.probs, strict=True)
        return ", ".join(f"F({number(value)}) = {number(prob, 4)}" for value, prob in points)
    base = distribution.base if isinstance(distribution, Truncated) else distribution
    named = base.parameters if isinstance(base, Parametric) else {}
    return ", ".join(f"{name} = {number(value)}" for name, value in named.items())


def responses(given: Responses, over: bool) -> str:
    others = {
        "objected": given.objecting,
        "absent": given.absent,
        "gave no response" if over else "yet to respond": given.silent,
    }
    accepted = f"Accepted by {given.accepted} of {count(given.asked, 'expert')}"
    return "; ".join([accepted, *(f"{n} {how}" for how, n in others.items() if n)])


def objection(said: Objection) -> str:
    then = ", and later accepted" if said.withdrawn else ""
    return f"Expert {said.expert} objected{then}: {said.comment}"


def acceptance(findings: Findings) -> str:
    """How the experts responded to the distribution on the table, or what it was computed from."""
    attempt, judged = findings.attempts[-1], len(findings.statements)
    if not attempt.computed_by:
        return responses(attempt.responses, findings.closure is not None)
    weighted = len(attempt.members)
    some = f", of which {weighted} had weight" if 0 < weighted < judged else ""
    return f"{attempt.computed_by}, from {count(judged, 'judgement')}{some}"


def interval(proposal: Proposal, quantity: Quantity) -> str:
    """The central interval at the level that the panel was shown."""
    tail = (100 - quantity.coverage) // 2
    return " to ".join(proposal.at(level, quantity.scale) for level in (tail, 100 - tail))


def results(quantities: Iterable[Findings], relations: Collection[RelationFindings]) -> Table:
    """The name, median, interval, description and standing of each agreed distribution."""
    quantities = list(quantities)
    levels, rows = {findings.quantity.coverage for findings in quantities}, []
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
                described(proposal.distribution, scale),
                acceptance(findings) if is_own else "Fitted with the other shares of a whole",
            ]
            for label, proposal, _ in outcomes
        ] or [[quantity.name, "No result", "–", "–", "–"]]
    heading = f"{levels.pop()}% interval" if len(levels) == 1 else "Interval"
    return Table(["Quantity", "Median", heading, "Distribution", "Standing"], rows)


def parameter_table(attempt: Attempt, distribution: Distribution, scale: Scale) -> Table:
    if not isinstance(distribution, LinearPool | LogPool):
        row = [family(distribution, scale), parameters(distribution)]
        return Table(["Distribution", "Parameters"], [row])
    names = [f"Expert {who}" for who in attempt.members] or [camp.text for camp in attempt.camps]
    members = zip(names, distribution.weights, distribution.members, strict=True)
    rows = [[name, number(w, 4), family(m, scale), parameters(m)] for name, w, m in members]
    return Table(
        ["Of", "Weight", "Distribution", "Parameters"],
        sorted(rows, key=lambda row: (len(row[0]), row[0])),
    )
