"""The equivalent prior sample method for a proportion (TSD 26, section 2.4.2)."""

from collections.abc import Mapping
from typing import ClassVar, Literal, Self, final

from elicitation_core.distributions.fitting import Fit
from elicitation_core.distributions.forms import Parametric
from elicitation_core.distributions.judgement import Judgement
from elicitation_core.errors import InputError
from elicitation_core.numbers import amount, number, parse_number
from shelf_workshop.workshop.questions.asking.base import (
    OUTLINE,
    BaseMethod,
    BaseStatement,
    MethodDescription,
    Reading,
    WorkbookRow,
)
from shelf_workshop.workshop.questions.asking.forms import (
    AnswerField,
    CurveWithSliders,
    Sketch,
    Slider,
    TypedSettings,
)
from shelf_workshop.workshop.questions.asking.illustrations import MovedEstimate
from shelf_workshop.workshop.questions.lesson import Lesson, Option
from shelf_workshop.workshop.questions.scales import Scale

MAX_SIZE = 1_000_000
# With a smaller shape, a beta's quantiles cannot be told from 0 or 1.
_LEAST_SHAPE = 0.2
_LABELS = {"estimate": "Best estimate", "size": "Sample size"}

_WORTHS = (3, 10, 30, 100, 1000)
_LESSON = Lesson(
    title="What is your knowledge worth?",
    paragraphs=(
        "We will ask for your best estimate of a percentage, and then for the size of study "
        "that would leave you about as sure as you are now.",
        "To judge this, imagine a new study that disagrees with you. If you would move your "
        "estimate halfway towards its result, then your knowledge is worth about as much as a "
        "study of that size.",
    ),
    control="You expect 60%, and a study of 30 patients finds 40%. Your knowledge is worth",
    settings=tuple(f"{size:,} patients" for size in _WORTHS),
    start=1,
    stills={
        1: "You expect 60%, and your knowledge is worth 10 patients. A study of 30 patients "
        "finds 40%.",
        3: "The same study, when your knowledge is worth 100 patients.",
    },
    question=(
        "A study of 50 patients surprises you, and you move nearly all the way to its result. What "
        "was your knowledge worth?"
    ),
    options=(
        Option("About 50 patients", "Then you would have moved only halfway."),
        Option(
            "Far fewer than 50 patients",
            "Yes. The study counted for much more than what you already knew.",
            right=True,
        ),
        Option("Far more than 50 patients", "Then you would hardly have moved."),
    ),
)


def _illustration(setting: int) -> MovedEstimate:
    worth = _WORTHS[setting]
    after = (60 * worth + 40 * 30) / (worth + 30)
    halfway = ", which is halfway" if worth == 30 else ""
    summary = f"You would move from 60% to {after:.0f}%{halfway}."
    return MovedEstimate(summary, before=60, study=40, after=after, worth=worth)


@final
class PriorSample(BaseStatement):
    """An estimate of a proportion, and the sample size that the expert's knowledge is worth."""

    format: Literal["prior_sample"] = "prior_sample"
    estimate: float
    size: float

    @property
    def as_stated(self) -> Parametric:
        """The beta distribution that the expert's estimate and sample size define."""
        shapes = {"shape1": self.size * self.estimate, "shape2": self.size * (1 - self.estimate)}
        return Parametric(family="beta", parameters=shapes, lower=0, upper=1)

    @property
    def limits_and_quartiles(self) -> tuple[float, ...]:
        """The 1st, 25th, 50th, 75th and 99th percentiles of the answer's beta distribution."""
        return tuple(self.as_stated.ppf(OUTLINE).tolist())

    def judgement(self) -> Judgement:
        """Return the quartiles of the answer's beta distribution, as a `Judgement`."""
        return Judgement(self.limits_and_quartiles[1:4], OUTLINE[1:4], 0, 1)

    def fits(self, scale: Scale) -> dict[str, Fit]:
        """Return the answer's own beta distribution as the only fit, by family name."""
        return {"beta": self.fitted(scale)}

    def fitted(self, scale: Scale, family: str | None = None) -> Fit:
        """Return the beta distribution that the answer defines, as a fit, ignoring `family`."""
        return Fit("beta", self.as_stated, 0.0, self.judgement())

    def cells(self, scale: Scale) -> list[str]:
        """Return table cells for the estimate, the sample size and the implied 90% interval."""
        low, high = self.as_stated.ppf([0.05, 0.95])
        interval = f"{scale.rounded(low, high - low)} to {scale.rounded(high, high - low)}"
        return [scale.stated(self.estimate), amount(self.size), interval]

    def typed(self, scale: Scale) -> dict[str, str]:
        """Return the estimate and sample size as the text of the form's fields, by name."""
        return {"estimate": scale.typed(self.estimate), "size": number(self.size, 12)}

    def in_words(self, scale: Scale) -> str:
        """Return a phrase that gives the expert's estimate and equivalent sample size."""
        return (
            f"an estimate of {scale.stated(self.estimate)}, worth a sample of {amount(self.size)}"
        )

    def workbook_rows(self) -> list[WorkbookRow]:
        """Return workbook rows for the estimate and the sample size."""
        return [("Estimate", self.estimate, None), ("Sample size", self.size, None)]

    @property
    def has_limits(self) -> bool:
        """False, because the expert gives no plausible limits in this method."""
        return False

    @property
    def needs_fitting(self) -> bool:
        """False, because the answer defines its beta distribution exactly."""
        return False

    def suspected_fraction(self, scale: Scale) -> float | None:
        """Return the estimate if it is below 1%, as 0.12 may have been typed for 12%, or None."""
        return self.estimate if self.estimate < 0.01 else None


@final
class PriorSampleMethod(BaseMethod):
    """Asks for an estimate of a proportion and an equivalent sample size."""

    format: Literal["prior_sample"] = "prior_sample"

    way: ClassVar[MethodDescription] = MethodDescription(
        title="Equivalent prior sample",
        asked_for="for an estimate and a sample size",
        interpretation="An estimate p and a size n define a beta(np, n(1 − p)) distribution. Its "
        "1st and 99th percentiles stand for the expert's limits.",
        lesson=_LESSON,
        illustration=_illustration,
        coverage=90,
        entry="in_turn",
        proportions_only=True,
    )

    @classmethod
    def from_settings(cls, typed: TypedSettings, scale: Scale) -> Self:
        """Create the equivalent prior sample method, which has no settings to read."""
        return cls()

    def check_scale(self, scale: Scale) -> None:
        """Raise InputError unless the scale is a proportion from 0% to 100%."""
        if not scale.is_proportion or scale.bounds != (0, 1):
            raise InputError(
                "An equivalent prior sample needs a proportion that runs from 0% to 100%."
            )

    @property
    def bar_summary(self) -> str:
        """A caption that explains the chart in which each expert's answer is a bar."""
        return (
            "Each bar covers the values that one expert finds plausible (1st to 99th percentile), "
            "in four parts that are about equally likely."
        )

    @property
    def header(self) -> list[str]:
        """The column headings for a table of equivalent prior sample answers."""
        return ["Estimate", "Sample size", "Implied 90% interval"]

    def read(self, typed: Mapping[str, str], scale: Scale) -> Reading[PriorSample]:
        """Parse the typed estimate and sample size into values and error messages."""
        reading = Reading[PriorSample](_LABELS)

        def estimate(text: str) -> float:
            if not 0 < (value := scale.parse(text)) < 1:
                raise InputError("This must be above 0% and below 100%.")
            return value

        def size(text: str) -> float:
            value, share = parse_number(text), reading.values.get("estimate", 0.5)
            least = max(1, _LEAST_SHAPE / min(share, 1 - share))
            if not least * (1 - 1e-9) <= value <= MAX_SIZE:
                raise InputError(
                    f"With this estimate, the sample must be from {amount(least, 3)} to "
                    f"{MAX_SIZE:,}."
                )
            return value

        reading.take("estimate", typed, estimate)
        reading.take("size", typed, size)
        if reading.is_complete:
            reading.statement = PriorSample.model_validate(reading.values)
        return reading

    def fields(self, typed: Mapping[str, str], scale: Scale) -> list[AnswerField]:
        """Return the form's two fields: the best estimate and the sample size."""
        size = self.read(typed, scale).values.get("size")
        return [
            AnswerField(
                "estimate", _LABELS["estimate"], "value", "What single figure would you give?"
            ),
            AnswerField(
                "size",
                _LABELS["size"],
                "count",
                "How large a study would leave you about as sure as you are now? If a study of "
                "that size disagreed with you, you would move your estimate halfway towards its "
                "result.",
                hint=f"like a study of {amount(size)}" if size else "patients",
            ),
        ]

    def sketch(self, typed: Mapping[str, str], scale: Scale) -> Sketch:
        """Return the formulas with which a spreadsheet form draws the beta's percentiles."""
        shapes = "{size}*{estimate}/100,{size}*(1-{estimate}/100)"
        return Sketch(tuple(f"100*BETAINV({level},{shapes})" for level in OUTLINE), OUTLINE)

    def live_picture(self, typed: Mapping[str, str], scale: Scale) -> CurveWithSliders | None:
        """Describe the density chart with its two sliders, or return None if incomplete."""
        if (said := self.read(typed, scale).statement) is None:
            return None
        sizes = max(1, said.size / 8), said.size * 8
        return CurveWithSliders(
            (
                Slider("estimate", 100 * said.estimate, (0, 100), bounds=(0, 100), suffix="%"),
                Slider("size", said.size, sizes, bounds=(1, MAX_SIZE), log=True),
            )
        )
