"""Agreeing the Rational Impartial Observer's distribution (TSD 26, sections 4.2.5 and 4.2.6)."""

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Literal

from elicitation_core.distributions.default import default_fit
from elicitation_core.distributions.fitting import Fit, equivalent_prior_sample, fit, fit_all
from elicitation_core.distributions.forms import Distribution, Pool, span
from elicitation_core.distributions.judgement import LOWER_TAIL, UPPER_TAIL, Judgement
from elicitation_core.errors import InputError
from elicitation_core.model import Model
from elicitation_core.numbers import stated_percent
from shelf_workshop.workshop.questions.scales import Scale

LEVELS = (1, 5, 10, 25, 50, 75, 90, 95, 99)


class RioQuestion(Model):
    """RIO's probability of a value at or below the threshold, or above it."""

    threshold: float
    side: Literal["below", "above"]
    probability: float | None = None

    def wording(self, scale: Scale) -> str:
        """Return the range asked about as a phrase, such as "20% or less" or "more than 40%"."""
        value = scale.stated(self.threshold)
        return f"{value} or less" if self.side == "below" else f"more than {value}"

    def implied_by(self, distribution: Distribution) -> float:
        """Return the probability that a distribution gives to the range that is asked about."""
        below = float(distribution.cdf(self.threshold))
        return below if self.side == "below" else 1 - below


class Questions(Model):
    """The questions in the order asked, and the limits on which a distribution is fitted."""

    format: Literal["probabilities"] = "probabilities"
    asked: tuple[RioQuestion, ...]
    lower: float | None
    upper: float | None

    @property
    def current(self) -> RioQuestion | None:
        """The first question that has no answer yet, or None if all are answered."""
        return next((q for q in self.asked if q.probability is None), None)

    @property
    def answered(self) -> list[float]:
        """The probabilities given so far, in the order asked."""
        return [q.probability for q in self.asked if q.probability is not None]

    @property
    def points(self) -> list[tuple[float, float]]:
        """The answers so far as points on the CDF."""
        return sorted(
            (q.threshold, q.probability if q.side == "below" else round(1 - q.probability, 14))
            for q in self.asked
            if q.probability is not None
        )

    def allotted(self) -> list[tuple[float, float, float]]:
        """Return (from, to, probability) for each range between the thresholds answered so far."""
        low, high = span(self.lower, self.upper)
        points = [(low, 0.0), *self.points, (high, 1.0)]
        return [(x0, x1, round(p1 - p0, 14)) for (x0, p0), (x1, p1) in pairwise(points)]

    def so_far(self) -> "Questions":
        """Return a copy without the questions that have not been put yet."""
        return self.model_copy(update={"asked": self.asked[: len(self.answered) + 1]})

    def judgement(self) -> Judgement:
        """Return the group's probabilities and limits as a `Judgement` to fit distributions to."""
        values, probs = zip(*self.points, strict=True)
        return Judgement(values, probs, self.lower, self.upper)


class Proposal(Model):
    """A distribution put to the group, with the numbers they saw. A pool has no questions."""

    questions: Questions | None
    distribution: Distribution
    percentiles: dict[int, float]
    prior_sample: float | None

    def say(self, value: float, scale: Scale) -> str:
        """Format a value with its unit, rounded to suit this distribution's spread."""
        return scale.rounded(value, self.percentiles[90] - self.percentiles[10])

    def at(self, level: int, scale: Scale) -> str:
        """Return the distribution's percentile at `level`, formatted with its unit."""
        return self.say(self.percentiles[level], scale)


def ask(thresholds: Sequence[float], lower: float | None, upper: float | None) -> Questions:
    """Create the three probability questions for the group's (RIO) distribution.

    They ask about the lower tail, then the upper tail, then the middle.
    """
    least, most = span(lower, upper)
    if len(thresholds) != 3 or any(a >= b for a, b in pairwise([least, *thresholds, most])):
        raise InputError(
            "The three thresholds must be in increasing order, and strictly between RIO's lower "
            "and upper limits."
        )
    low, middle, high = thresholds
    asked = (
        RioQuestion(threshold=low, side="below"),
        RioQuestion(threshold=high, side="above"),
        RioQuestion(threshold=middle, side="below"),
    )
    return Questions(asked=asked, lower=lower, upper=upper)


def answer(questions: Questions, probabilities: Sequence[float], scale: Scale) -> Questions:
    """Return the questions with these probabilities filled in, in the order asked.

    Raise InputError if the probabilities are inconsistent.
    """
    if len(probabilities) > len(questions.asked):
        raise InputError("There are more answers than questions.")
    given = dict(enumerate(probabilities))
    asked = [
        q.model_copy(update={"probability": given.get(i)}) for i, q in enumerate(questions.asked)
    ]
    for question in asked[: len(given)]:
        if not 0 < (question.probability or 0) < 1:
            raise InputError(
                f"The probability of {question.wording(scale)} must be above 0% and below 100%. "
                "If RIO is certain, move that threshold towards the middle."
            )
    answered = questions.model_copy(update={"asked": tuple(asked)})
    low, high, middle = asked
    if len(given) > 1 and given[0] + given[1] >= 1 - 1e-12:
        raise InputError(
            f"{stated_percent(given[0])} for {low.wording(scale)} and {stated_percent(given[1])} "
            f"for {high.wording(scale)} leave nothing for the values between. Together they must "
            "be less than 100%."
        )
    if len(given) > 2 and min(share for *_, share in answered.allotted()) <= 0:
        raise InputError(
            f"The probability of {middle.wording(scale)} must be more than "
            f"{stated_percent(given[0])}, which RIO gave to {low.wording(scale)}, and less than "
            f"{stated_percent(1 - given[1])}, which is what RIO left after "
            f"{high.wording(scale)}."
        )
    return answered


def missing_tail(questions: Questions, scale: Scale) -> str | None:
    """Return an error message if an outer threshold is not far enough into its tail, or None."""
    limits = (LOWER_TAIL, round(1 - UPPER_TAIL, 14))
    for question, limit in zip(questions.asked, limits, strict=False):
        if question.probability is not None and question.probability >= limit:
            tail, move = ("lower", "down") if question.side == "below" else ("upper", "up")
            return (
                f"RIO's chance that the true value is {question.wording(scale)} was given as "
                f"{stated_percent(question.probability)}. That says too little about the {tail} "
                f"tail to fit a distribution. Move that threshold {move} and ask again, until the "
                f"chance is below {stated_percent(limit)}."
            )
    return None


def _judgement(questions: Questions, scale: Scale) -> Judgement:
    if questions.current:
        raise InputError("Answer all three questions before fitting.")
    if problem := missing_tail(questions, scale):
        raise InputError(problem)
    return questions.judgement()


def fits(questions: Questions, scale: Scale) -> tuple[dict[str, Fit], str]:
    """Return each family's fit to the group's probabilities, best first, and the default's name."""
    judgement = _judgement(questions, scale)
    limits = (questions.lower, questions.upper)
    found = fit_all(judgement, bounds=limits)
    if None not in limits:
        found["histogram"] = fit(judgement, "histogram")
    return found, default_fit(judgement, limits, scale.is_proportion).family


def fitted(questions: Questions, family: str, scale: Scale) -> Proposal:
    """Fit a family to the group's probabilities, and return it as a proposal to put to them."""
    judgement = _judgement(questions, scale)
    distribution = fit(judgement, family, bounds=(questions.lower, questions.upper)).distribution
    return _proposal(questions, distribution, scale)


def pooled(pool: Distribution, scale: Scale) -> Proposal:
    """Return a pooled distribution as a proposal for the group, with its percentiles."""
    return _proposal(None, pool, scale)


def _proposal(questions: Questions | None, distribution: Distribution, scale: Scale) -> Proposal:
    values = distribution.ppf([level / 100 for level in LEVELS]).tolist()
    if not all(map(math.isfinite, values)):
        raise InputError("This distribution's tails are too long to use. Try another family.")
    prior_sample = None
    if scale.is_proportion:
        # A pool piled against 0 or 1 has no distinct percentiles to fit.
        with suppress(InputError):
            middle = values[2:-2], [level / 100 for level in LEVELS[2:-2]]
            like = questions.judgement() if questions else Judgement(*middle)
            prior_sample = equivalent_prior_sample(like)
    return Proposal(
        questions=questions,
        distribution=distribution,
        percentiles=dict(zip(LEVELS, values, strict=True)),
        prior_sample=prior_sample,
    )


def suggested_thresholds(pool: Pool, scale: Scale) -> list[float]:
    """Return round values near the pool's 20th, 50th and 80th percentiles, to ask about.

    See TSD 26, Appendix C.1.
    """
    exact: list[float] = pool.ppf([0.2, 0.5, 0.8]).tolist()
    gap = min(b - a for a, b in pairwise(exact))
    coarsest = -math.floor(math.log10(max(gap, 1e-100) / 2))
    least, most = span(*scale.bounds)
    for digits in range(coarsest, coarsest + 4):
        rounded = [round(value, digits) for value in exact]
        if all(a < b for a, b in pairwise([least, *rounded, most])):
            return rounded
    return exact
