"""The experts' review of the curves and the gain that follow from their judgements.

What they were shown is stored, so that no later release or choice of models changes it.
"""

from collections.abc import Iterable, Mapping
from typing import Literal

from elicitation_core.model import Id, Model, Prose
from shelf_workshop.workshop.meeting.findings import Findings, Objection, Responses
from shelf_workshop.workshop.meeting.gains import (
    ComparisonResult,
    Concordance,
    CurveResult,
    Difference,
)
from shelf_workshop.workshop.meeting.named_results import NamedArm, NamedComparison
from shelf_workshop.workshop.questions.comparisons import Comparison

# The answers that the group can give to the question on concordance.
CONCORDANCES = {tenths / 10: f"{tenths} in 10" for tenths in range(5, 10)}
# "elicitation" is the shortest horizon, which is all that can be shown without a life table.
HorizonKind = Literal["lifetime", "chosen", "elicitation"]
# The models are the app's proposal, its best fit if that excluded them all, or the team's choice.
ModelSource = Literal["proposed", "best_fitting", "recorded"]
# The experts conflict with the trial, a life table is lacking, or something else is wrong.
NoCurves = Literal["conflict", "life_table", "other"]


class ReviewSubject(Model):
    """A comparison, with the number of each arm's rival view, the comparator's first."""

    comparison: Comparison
    views: tuple[int, int] = (0, 0)

    @property
    def key(self) -> str:
        """The name of this subject's part of a review step."""
        return "{}-{}-{}".format(self.comparison.id, *self.views)


class DifferenceOption(Model):
    """The difference between the arms under one concordance, or with the arms independent."""

    concordance: Concordance | None
    difference: Difference

    @property
    def shortfall(self) -> float | None:
        """The concordance that the curves achieve, if that is clearly less than was stated."""
        used = self.concordance
        if used and used.is_capped and used.achieved and abs(used.stated - used.achieved) > 0.02:
            return used.achieved
        return None


class ShownCurves(Model):
    """One comparison's calibrated curves, and their difference under each concordance on offer.

    `attempts` holds the number of the agreed attempt for every quantity that they rest on, and
    `horizon` is in years. The first of the `options` applies if the group gives no concordance.
    If there are no curves, `failure` says why, and `failed` is the quantity concerned.
    """

    subject: ReviewSubject
    attempts: dict[Id, int]
    horizon: float
    horizon_kind: HorizonKind
    source: ModelSource = "proposed"
    arms: tuple[CurveResult, ...] = ()
    options: tuple[DifferenceOption, ...] = ()
    failure: NoCurves | None = None
    failed: Id = ""

    def option(self, concordance: float | None) -> DifferenceOption:
        """Return the difference under a concordance, or under None if the group gave none."""
        offered = self.options[1:]
        found = (o for o in offered if o.concordance and o.concordance.stated == concordance)
        return next(found, self.options[0])

    def named(self, findings: Mapping[str, Findings], concordance: float | None) -> NamedComparison:
        """Join the curves to their quantities' findings, as those were when they were shown."""
        arms = []
        for curve in self.arms:
            own = findings[curve.quantity]
            then = {"attempts": own.attempts[: self.attempts[curve.quantity]]}
            arms.append(NamedArm(curve, own.model_copy(update=then)))
        option, (comparator, intervention) = self.option(concordance), self.arms
        result = ComparisonResult(
            intervention=intervention.quantity,
            comparator=comparator.quantity,
            views=self.subject.views,
            models=(comparator.model, intervention.model),
            rests_on=tuple(self.attempts),
            horizon=self.horizon,
            discount=intervention.discount,
            analyses={"calibrated": option.difference},
            concordance=option.concordance,
        )
        return NamedComparison(result, arms[0], arms[1], "calibrated")


class SentBack(Model):
    """The quantity whose result the group reopened after seeing the curves, and why."""

    quantity: Id
    reason: Prose


class ReviewFindings(Model):
    """What the group was shown at one review and what it said, with experts as letters.

    `concordance` is the group's answer, and `suggested` holds the experts' own, in order of size.
    A review `is_current` until it is held again, or a result that it rests on is reopened.
    `reason` says why it was closed without everyone's acceptance.
    """

    id: Id
    shown: ShownCurves
    concordance: float | None = None
    suggested: tuple[float, ...] = ()
    responses: Responses = Responses()
    is_current: bool = True
    is_closed: bool = False
    reason: Prose = ""
    sent_back: SentBack | None = None

    @property
    def is_open(self) -> bool:
        """Whether the experts are being asked to accept these curves."""
        return self.is_current and not self.is_closed and not self.shown.failure

    def named(self, findings: Mapping[str, Findings]) -> NamedComparison:
        """Return the comparison as the group last saw it."""
        return self.shown.named(findings, self.concordance)


class Recollection(Model):
    """What was said of earlier curves, for a group that is revising a result or reviewing again.

    `has_new_concordance` says that the curves are the same, and only the concordance has changed.
    """

    sent_back: SentBack | None = None
    objections: tuple[Objection, ...] = ()
    has_new_concordance: bool = False


def figures_version(concordance: float | None) -> str:
    """Name the figures that a review shows under the group's concordance, or without one."""
    return "" if concordance is None else f"{100 * concordance:.0f}"


def reviewed_horizon(shown: Iterable[ShownCurves]) -> ShownCurves | None:
    """Return the last curves whose horizon an economic model could start from, if any."""
    usable = [each for each in shown if each.horizon_kind != "elicitation" and not each.failure]
    return usable[-1] if usable else None
