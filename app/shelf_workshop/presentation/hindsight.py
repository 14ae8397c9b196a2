"""What a later data cut says of one quantity, in words, tables and charts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from elicitation_core.distributions.forms import Distribution
from elicitation_core.numbers import (
    amount,
    capitalised,
    count,
    percent,
    points,
    some_of,
    spelled,
    whole_percent,
)
from elicitation_core.survival.evidence import Evidence
from elicitation_core.survival.hindsight import TAIL, Agreement
from elicitation_core.survival.kaplan_meier import FEWEST_AT_RISK, Estimate
from elicitation_core.survival.means import Spread
from shelf_workshop.charts import hindsight as charts
from shelf_workshop.charts.hindsight import Bar, with_limits
from shelf_workshop.charts.spec import GREY, INK, Chart, Table, expert_colour
from shelf_workshop.declared_text import public
from shelf_workshop.presentation import cells
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.meeting.influence import equal_pool, spread
from shelf_workshop.workshop.meeting.later_cuts import Comparison
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.questions.quantities import Survival

POOL = "Linear pool"
CHANGED_SINCE = (
    "A judgement or the group's distribution was entered after this cut was added, so the "
    "comparison does not test the experts' foresight."
)


def _chance(probability: float) -> str:
    if not 0.005 <= probability <= 0.995:
        return "under 1%" if probability < 0.5 else "over 99%"
    return whole_percent(probability)


def _in_percent(found: Spread) -> str:
    return f"{percent(found.centre)} ({percent(found.lower)} to {percent(found.upper)})"


def _holds(interval: Spread, estimate: Estimate) -> bool:
    """Return whether an interval contains a Kaplan-Meier estimate."""
    return interval.lower <= estimate.survival <= interval.upper


@dataclass(frozen=True)
class LaterCutFindings:
    """A quantity's findings, with what one later cut adds to them."""

    findings: Findings
    comparison: Comparison

    @classmethod
    def all_in(cls, session: Session) -> list["LaterCutFindings"]:
        """Return the findings for each quantity that is compared with the later data cut."""
        assert session.addendum
        return [cls(*pair) for pair in session.addendum.compared(session.quantities)]

    @property
    def title(self) -> str:
        """Return the quantity's title, which names its endpoint, arm and subgroup."""
        return cells.title(self.findings.quantity)

    @property
    def survival(self) -> Survival:
        """Return the quantity's survival definition: its arm, endpoint and target time."""
        assert self.findings.quantity.survival
        return self.findings.quantity.survival

    @property
    def earlier(self) -> Evidence:
        """Return the trial evidence that the experts saw, before the later data cut."""
        assert self.findings.evidence
        return self.findings.evidence

    @property
    def on_later_data(self) -> Findings:
        """Return the quantity's findings with the later data cut as their evidence."""
        return self.comparison.findings(self.findings)

    @cached_property
    def results(self) -> dict[str, Distribution]:
        """Return the agreed distribution, or each of two rival views, by a short name."""
        return cells.results(self.findings, self.findings.attempts[-1].outcomes)

    @cached_property
    def agreements(self) -> dict[str, Agreement]:
        """Return whether each result agrees with the later data, or is too high or too low."""
        found = self.comparison.hindsight
        return {name: found.agreement(form) for name, form in self.results.items()} if found else {}

    @property
    def disagrees(self) -> bool:
        """Return whether any result is too high or too low for the later data."""
        return any(agreement != "agrees" for agreement in self.agreements.values())

    @property
    def reaches_target(self) -> bool:
        """Return whether the later data cut's follow-up reaches the elicitation time."""
        return self.at_target is not None

    @property
    def is_tested(self) -> bool:
        """Return whether enough patients reach the elicitation time to confirm a result."""
        return bool(self.comparison.hindsight and self.comparison.hindsight.is_firm_at_target)

    @property
    def verdict(self) -> str:
        """Return a short verdict on the result given the later data, such as "Too high"."""
        words = {"agrees": "agrees" if self.is_tested else "not contradicted"}
        said = {name: words.get(found, found) for name, found in self.agreements.items()}
        if len(said) > 1:
            return "; ".join(f"{name}: {found}" for name, found in said.items())
        return next(iter(said.values()), "too early to tell").capitalize()

    def stated(self, form: Distribution) -> str:
        """Format a distribution's median and interval as percentages."""
        return _in_percent(spread(self.findings, form))

    @property
    def comparison_of_cuts(self) -> str:
        """Return sentences on whether the earlier and later Kaplan-Meier curves agree."""
        before, after = self.comparison.before, self.comparison.after
        figures = (
            f"At {self.survival.time(before.time)}, the later cut gives {percent(after.survival)}, "
            f"and the experts saw {percent(before.survival)} (95% limits {percent(before.lower)} "
            f"to {percent(before.upper)})."
        )
        if self.comparison.curves_agree:
            return f"The two cuts agree. {figures}"
        return (
            f"The two cuts disagree. {figures} Such a change is unusual with longer follow-up of "
            "the same patients, so the two files may differ in their arm, endpoint or unit of "
            "time."
        )

    @property
    def comparison_with_result(self) -> str:
        """Return sentences that compare each elicited result with the later data cut."""
        found, survival = self.comparison.hindsight, self.survival
        if found is None:
            return (
                "Follow-up in the later cut does not extend beyond "
                f"{survival.time(survival.given or 0)}, so it gives no information on survival "
                "after that time."
            )
        latest = found.latest
        state = survival.model_copy(update={"target": latest.time}).state
        target = survival.time(survival.target)
        reach = f"reaches {target}" if found.reaches_target else f"stops short of {target}"
        sentences = [
            f"The cut {reach}: {percent(latest.survival)} were {state} (95% limits "
            f"{percent(latest.lower)} to {percent(latest.upper)}), with "
            f"{count(latest.patients, 'patient')} at risk."
        ]
        if not found.is_firm_at_target:
            low, high = found.floor.quantile(TAIL), found.ceiling.quantile(1 - TAIL)
            sentences.append(
                f"{'With so few, the' if found.reaches_target else 'The'} data can contradict a "
                "judgement but not confirm it. Allowing for sampling error, they are compatible "
                f"with survival of {percent(low)} to {percent(high)} at {target}."
            )
        return " ".join([*sentences, *map(self._verdict_in_full, self.results)])

    def _verdict_in_full(self, name: str) -> str:
        """Return sentences on whether the result with this name agrees with the later data."""
        found = self.comparison.hindsight
        form = self.results[name]
        survival = self.survival
        assert found
        verdict = {
            "agrees": "agrees with the data" if self.is_tested else "is not contradicted",
            "too high": "is too high for these data",
            "too low": "is too low for these data",
        }[self.agreements[name]]
        label = self.findings.attempts[-1].outcomes[list(self.results).index(name)].label
        called = f"{name} (“{label}”)" if label else name.replace("Result", "The result")
        said = f"{called}, at {self.stated(form)}, {verdict}."
        if self.is_tested:
            chance = _chance(found.ceiling.chance_below(form))
            lower = f"it gave a probability of {chance} to survival below the later estimate"
            return f"{said} Allowing for sampling error, {lower}."
        needed = found.hazard_needed(float(form.ppf(0.5)))
        if found.reaches_target or not (needed and found.recent_hazard):
            return said
        start = survival.given or 0
        middle, end = map(survival.time, ((start + found.firm.time) / 2, found.firm.time))
        target = survival.time(survival.target)
        return (
            f"{said} Reaching its median would require a hazard of {amount(needed, 2)} per "
            f"{survival.time_unit[:-1]} from {end} to {target}, compared with the "
            f"{amount(found.recent_hazard, 2)} observed from {middle} to {end}."
        )

    @property
    def curves(self) -> Chart:
        """Chart both data cuts' Kaplan-Meier curves, with each elicited result's interval."""
        survival, found = self.survival, self.comparison.hindsight
        # Survival among those who pass a time is drawn from the curve's height at that time.
        scale = (found.passed if found else 0) if survival.given else 1
        level = f"median and {self.findings.quantity.coverage}% interval"
        shown = {
            f"{name}: {level}": Spread(
                **{end: scale * value for end, value in spread(self.findings, form)}
            )
            for name, form in self.results.items()
            if scale
        }
        return charts.both_cuts(self.earlier, self.comparison.evidence, survival, shown)

    @cached_property
    def beliefs(self) -> list[tuple[Bar, Distribution]]:
        """Return an interval bar and a distribution for each result, the pool and each expert."""
        findings, pool = self.findings, equal_pool(self.findings)
        named = [
            *((name, INK, form) for name, form in self.results.items()),
            *([(POOL, charts.LIGHT, pool)] if pool else []),
            *((f"Expert {w}", expert_colour(w), own) for w, own in findings.distributions.items()),
        ]
        return [(Bar(name, colour, spread(findings, form)), form) for name, colour, form in named]

    @property
    def at_target(self) -> Estimate | None:
        """Return the later cut's survival estimate at the elicitation time, if it has one."""
        found = self.comparison.hindsight
        return found.latest if found and found.reaches_target else None

    @property
    def accuracy_chart(self) -> Chart | None:
        """Chart the result's, pool's and experts' intervals against the later cut's estimate.

        There is no chart if the cut does not reach the elicitation time.
        """
        if (seen := self.at_target) is None:
            return None
        quantity = self.findings.quantity
        header = [
            "Distribution",
            public(f"Median ({quantity.coverage}% interval)"),
            "Median minus the estimate",
            "Interval contains the estimate",
            "Probability of a lower value, ignoring sampling error",
        ]
        rows = [
            [
                bar.name,
                _in_percent(bar.spread),
                _points_above(bar.spread.centre, seen.survival),
                "Yes" if _holds(bar.spread, seen) else "No",
                _chance(float(form.cdf(seen.survival))).capitalize(),
            ]
            for bar, form in self.beliefs
        ]
        observed = Spread(centre=seen.survival, lower=seen.lower, upper=seen.upper)
        return charts.bars(
            f"Each distribution's median and {quantity.coverage}% interval is compared with the "
            f"later cut's estimate of {percent(seen.survival)} and its 95% confidence interval.",
            quantity,
            [Bar("The later cut", GREY, observed), *(bar for bar, _ in self.beliefs)],
            Table(header, rows),
        )


def _points_above(value: float, other: float) -> str:
    """Format a difference in percentage points. It uses the printed values, so it adds up."""
    gap = round(100 * value, 1) - round(100 * other, 1)
    return f"{gap:+.1f} points".replace("-", "−") if gap else "0.0 points"


def _rank(name: str) -> tuple[bool, bool, int, str]:
    """Return a sort key that puts the results first, then the pool, then the experts."""
    return name.startswith("Expert"), name == POOL, len(name), name


def overall_table(found: Sequence[LaterCutFindings]) -> Table | None:
    """Tabulate how well the results, the pool and each expert predicted the later data.

    There is no table unless the cut reaches the elicitation time for at least two quantities.
    """
    reached = [(each, seen) for each in found if (seen := each.at_target)]
    # For each distribution and quantity: whether its interval held the estimate, and its error.
    hits_and_errors: dict[str, list[tuple[bool, float]]] = {}
    for each, seen in reached:
        for (name, _, own), _ in each.beliefs:
            hits_and_errors.setdefault(name, []).append(
                (_holds(own, seen), abs(own.centre - seen.survival))
            )
    rows = [
        [
            name,
            f"{sum(held for held, _ in own)} of {len(own)}",
            f"{points(fmean(miss for _, miss in own))} points",
        ]
        for name, own in sorted(hits_and_errors.items(), key=lambda item: _rank(item[0]))
    ]
    header = ["Distribution", "Intervals that contain the estimate", "Mean error of the median"]
    return Table(header, rows) if len(reached) > 1 else None


def headline(found: Sequence[LaterCutFindings]) -> str:
    """Return a summary of how many results agree or disagree with the later data cut."""
    against = sum(each.disagrees for each in found)
    agreeing = sum(each.is_tested and not each.disagrees for each in found)
    counts = (
        (agreeing, "agrees", "agree", "with the later data"),
        (against, "disagrees", "disagree", "with the later data"),
        (len(found) - against - agreeing, "is", "are", "neither contradicted nor yet confirmed"),
    )
    said = [
        f"{some_of(n, len(found), 'elicited distribution')} {one if n == 1 else more} {how}."
        for n, one, more, how in counts
        if n
    ]
    reached = sum(each.reaches_target for each in found)
    some = f" for {spelled(reached)} of them" if 0 < reached < len(found) else ""
    said.append(f"the cut {'reaches' if reached else 'stops short of'} the elicitation time{some}")
    if thin := sum(each.reaches_target and not each.is_tested for each in found):
        said[-1] += (
            f", although for {spelled(thin)} of them fewer than {FEWEST_AT_RISK} patients are then "
            "at risk"
        )
    return " ".join(map(capitalised, said)) + "."


def verdict_table(found: Sequence[LaterCutFindings]) -> Table:
    """Tabulate each quantity's result, the later cut's estimate, and the verdict."""

    def latest(each: LaterCutFindings) -> list[str]:
        if not (seen := each.comparison.hindsight):
            return ["–", "–"]
        at = "" if seen.reaches_target else f" at {each.survival.time(seen.latest.time)}"
        return [with_limits(seen.latest) + at, f"{seen.latest.patients:,}"]

    levels = {each.findings.quantity.coverage for each in found}
    level = f"{min(levels)}% " if len(levels) == 1 else ""
    return Table(
        [
            "Quantity",
            public(f"Elicited median ({level}interval)"),
            public("The later cut (95% limits)"),
            "At risk",
            "Verdict",
        ],
        [
            [
                each.title,
                "; ".join(map(each.stated, each.results.values())),
                *latest(each),
                each.verdict,
            ]
            for each in found
        ],
    )


def data_table(found: Sequence[LaterCutFindings]) -> Table:
    """Tabulate each curve's patients, events and follow-up in the earlier and later data cuts."""

    def described(evidence: Evidence, survival: Survival) -> str:
        return (
            f"{count(evidence.patients, 'patient')}, {count(evidence.events, 'event')}, to "
            f"{survival.time(evidence.last.time)}"
        )

    rows = []
    for each in found:
        survival, later = each.survival, each.comparison
        renamed = f", as “{later.later_arm}”" if later.later_arm != survival.arm else ""
        rows.append(
            (
                survival.label,
                described(each.earlier, survival),
                described(later.evidence, survival) + renamed,
                "Yes" if later.curves_agree else "No",
            )
        )
    header = ["Curve", "What the experts saw", "The later cut", "The curves agree"]
    return Table(header, list(dict.fromkeys(rows)))
