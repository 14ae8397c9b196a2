"""The interface of every elicitation method. Other code uses only what is declared here."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, Self, TypeVar, get_args

from elicitation_core.distributions.default import default_fit
from elicitation_core.distributions.fitting import Fit, fit, fit_all
from elicitation_core.distributions.forms import Distribution, span
from elicitation_core.distributions.judgement import Judgement
from elicitation_core.errors import InputError
from elicitation_core.model import Id, Model
from shelf_workshop.workshop.questions.asking.forms import (
    AnswerField,
    BinGrid,
    LivePicture,
    Remark,
    Setting,
    Shortcut,
    Sketch,
    TypedSettings,
)
from shelf_workshop.workshop.questions.asking.illustrations import Illustration
from shelf_workshop.workshop.questions.lesson import Lesson
from shelf_workshop.workshop.questions.scales import Scale

QUARTERS = (0.0, 0.25, 0.5, 0.75, 1.0)
# Where a distribution has no limits of its own, these percentiles stand for them.
OUTLINE = (0.01, 0.25, 0.5, 0.75, 0.99)
# The percentiles that are scored, unless every seed asked for the same others.
USUAL_LEVELS = (0.05, 0.5, 0.95)
BAR_IN_QUARTERS = (
    "Each bar runs between one expert's limits, in four parts that they think equally likely."
)

# What was asked, its value, and the probability of that value or less.
WorkbookRow = tuple[str, float | None, float | None]


class Bar(NamedTuple):
    """An answer drawn as a bar: rising values, and the cumulative probability at each."""

    values: tuple[float, ...]
    levels: tuple[float, ...] = QUARTERS


class BaseStatement(Model):
    """One expert's judgement of one quantity, in the terms in which it was asked for."""

    format: Id

    @abstractmethod
    def judgement(self) -> Judgement:
        """Return the values and probabilities that the statement amounts to."""

    @abstractmethod
    def cells(self, scale: Scale) -> list[str]:
        """Return the answer as formatted table cells, to go under its method's `header`."""

    @abstractmethod
    def typed(self, scale: Scale) -> dict[str, str]:
        """Return the answer as the text of its form's fields, by field name."""

    @abstractmethod
    def in_words(self, scale: Scale) -> str:
        """Return the expert's values as a phrase that can follow "gave"."""

    @abstractmethod
    def workbook_rows(self) -> list[WorkbookRow]:
        """Return the answer as workbook rows of (label, value, cumulative probability)."""

    @property
    @abstractmethod
    def has_limits(self) -> bool:
        """Whether the expert gave plausible limits. If not, 1% tails are used as limits."""

    @abstractmethod
    def suspected_fraction(self, scale: Scale) -> float | None:
        """Return a central value, if proportions seem to be typed for percentages."""

    def challenges(self, scale: Scale) -> dict[str, str]:
        """Return the queries to put to the expert that are specific to this method, by name."""
        return {}

    @property
    def equal_ranges(self) -> list[tuple[float, float]]:
        """The equally likely ranges that the expert is asked to bet on, to check the answer.

        If there are none, the expert confirms `read_back` instead.
        """
        return []

    def read_back(self, scale: Scale) -> str:
        """Return a sentence on the answer's middle 50% and limits, for the expert to confirm."""
        low, first, _, third, high = values = self.limits_and_quartiles
        lower, q1, _, q3, upper = (scale.rounded(value, third - first) for value in values)
        least, most = span(*scale.bounds)
        margin = 1e-4 * (high - low)
        beyond = [f"less than {lower}"] if low > least + margin else []
        if high < most - margin:
            beyond.append(f"more than {upper}")
        verb = "you rule out" if self.has_limits else "it is very unlikely to be"
        ruled_out = f", and {verb} {' or '.join(beyond)}" if beyond else ""
        return (
            f"the true figure is as likely to be between {q1} and {q3} as outside that "
            f"range{ruled_out}."
        )

    @property
    def highest_plausible(self) -> float:
        """The expert's upper plausible limit."""
        return self.limits_and_quartiles[-1]

    def quantiles_at(self, levels: tuple[float, ...]) -> Sequence[float] | None:
        """Return the expert's quantiles at these levels, or None if a fit must supply them."""
        return None

    def moved_for_scoring(self) -> tuple[Sequence[float], Sequence[float]] | None:
        """Return the values before and after, if any had to be moved off a bound to be scored."""
        return None

    def narrowed(self) -> Self | None:
        """Return the same answer on narrower bins, or None if that is not possible."""
        return None

    @property
    def needs_fitting(self) -> bool:
        """Whether a distribution must be fitted, because the answer does not define one."""
        return True

    @property
    def as_stated(self) -> Distribution:
        """The histogram distribution that passes exactly through the expert's values."""
        return fit(self.judgement(), "histogram").distribution

    @property
    def limits_and_quartiles(self) -> tuple[float, ...]:
        """The lower limit, three quartiles and upper limit, read off the answer's histogram."""
        return tuple(self.as_stated.ppf(QUARTERS).tolist())

    @property
    def bar(self) -> Bar:
        """The limits and quartiles with their cumulative probabilities, to draw as a bar."""
        return Bar(self.limits_and_quartiles)

    def why_unfittable(self) -> str | None:
        """Return the reason that no smooth curve can be fitted, if there is one."""
        return None

    def on_own_limits(self) -> Judgement:
        """Return the judgement to fit distributions to, bounded by the expert's own limits."""
        return self.judgement()

    def fits(self, scale: Scale) -> dict[str, Fit]:
        """Return each distribution family's fit to the answer, best first, then the histogram.

        The fits stay within the quantity's physical bounds.
        """
        judgement = self.on_own_limits()
        smooth = {} if self.why_unfittable() else fit_all(judgement, bounds=scale.bounds)
        return {**smooth, "histogram": fit(judgement, "histogram")}

    def fitted(self, scale: Scale, family: str | None = None) -> Fit:
        """Fit the chosen or default family to the answer, or a histogram if none can fit."""
        judgement = self.on_own_limits()
        if self.why_unfittable():
            return fit(judgement, "histogram")
        if family:
            return fit(judgement, family, bounds=scale.bounds)
        return default_fit(judgement, scale.bounds, scale.is_proportion)


S = TypeVar("S", bound=BaseStatement)


@dataclass
class Reading(Generic[S]):
    """A parsed answer form: its valid values, its errors and, once complete, the statement."""

    labels: dict[str, str]
    values: dict[str, float] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)
    statement: S | None = None
    # What is wrong with the fields taken together.
    problem: str | None = None

    def take(self, name: str, typed: Mapping[str, str], parse: Callable[[str], float]) -> None:
        """Parse one form field, unless it is blank, and record its value or its error message."""
        if typed.get(name, "").strip():
            try:
                self.values[name] = parse(typed[name])
            except InputError as error:
                self.problems[name] = str(error)

    @property
    def is_complete(self) -> bool:
        """Whether every field of the form has a valid value."""
        return self.values.keys() == self.labels.keys()

    @property
    def empty(self) -> list[str]:
        """The names of the fields in which nothing has been typed."""
        return [name for name in self.labels if name not in self.values | self.problems]

    @property
    def faults(self) -> list[str]:
        """An error message for each missing or invalid field, or else for the whole answer."""
        field_errors = [
            f"{label}: {self.problems.get(name, 'type a number.')}"
            for name, label in self.labels.items()
            if name not in self.values
        ]
        if field_errors:
            return field_errors
        return [self.problem] if self.problem else []

    @property
    def why_incomplete(self) -> str | None:
        """The first error message about the form's fields, or None if there is none."""
        return next(iter(self.faults), None)

    def require(self) -> S:
        """Return the parsed statement, or raise InputError with the form's first error."""
        if self.statement is None:
            raise InputError(self.why_incomplete)
        return self.statement


@dataclass(frozen=True, kw_only=True)
class MethodDescription:
    """The facts and wording of an elicitation method that do not depend on its settings."""

    title: str
    # For the record: what follows "The app asked each expert", and how answers were interpreted.
    asked_for: str
    interpretation: str
    lesson: Lesson
    # The lesson's picture, for each position of its control.
    illustration: Callable[[int], Illustration]
    # The percentage in the interval that the panel is shown, and a result is given with.
    coverage: int
    # Fields appear one by one, or all at once, or are filled in only through the live picture.
    entry: Literal["in_turn", "together", "on_picture"]
    instruction: str = ""
    settings: tuple[Setting, ...] = ()
    settings_advice: str = ""
    proportions_only: bool = False
    # Whether its settings are values of one quantity, which would mislead for any other.
    tied_to_quantity: bool = False
    centre: str = "median"
    # For answers from a file, if the title would claim a procedure that nobody saw followed.
    imported_title: str = ""
    # The SHELF R apps' file layouts that can hold its answers. `shelf_table` fills them.
    shelf_layouts: tuple[str, ...] = ()


class BaseMethod(Model):
    """An elicitation method, with the settings chosen for one quantity."""

    # A subclass narrows this to one `Literal`. Approvals hash only what differs from a default, so
    # giving a stored field a default, or taking one away, would void them.
    format: Id

    @classmethod
    def format_name(cls) -> str:
        """Return the `format` tag under which this elicitation method is stored."""
        return str(get_args(cls.model_fields["format"].annotation)[0])

    @property
    @abstractmethod
    def way(self) -> MethodDescription:
        """The elicitation method's fixed description. Subclasses set it as a class variable."""

    @classmethod
    @abstractmethod
    def from_settings(cls, typed: TypedSettings, scale: Scale) -> "BaseMethod":
        """Create the elicitation method from the settings typed in the set-up form."""

    def typed_settings(self, scale: Scale) -> dict[str, str]:
        """Return the method's settings as the text of the set-up form's fields, by name."""
        return {}

    def settings_in_words(self, scale: Scale) -> str:
        """Return a phrase that describes the method's settings, or "" if it has none."""
        return ""

    def check_scale(self, scale: Scale) -> None:
        """Raise InputError if this method cannot be used for a quantity on this scale."""

    @property
    def basis(self) -> object:
        """A key for the settings that answers depend on. If it changes, they are out of date."""
        return self.format

    @property
    def stated_levels(self) -> tuple[float, ...] | None:
        """The percentiles that every expert states, as proportions, if there are any."""
        return None

    @property
    @abstractmethod
    def header(self) -> list[str]:
        """The column headings for a table of answers given by this method."""

    @property
    @abstractmethod
    def bar_summary(self) -> str:
        """A caption that explains the chart in which each expert's answer is a bar."""

    @abstractmethod
    def read(self, typed: Mapping[str, str], scale: Scale) -> Reading[Any]:
        """Parse an answer form, which may be incomplete, into its values and error messages."""

    @abstractmethod
    def fields(self, typed: Mapping[str, str], scale: Scale) -> list[AnswerField]:
        """Return the answer's fields in the order asked, worded for what is typed so far."""

    @abstractmethod
    def live_picture(self, typed: Mapping[str, str], scale: Scale) -> LivePicture | None:
        """Describe the interactive chart of the answer so far, or return None if it is too soon."""

    @abstractmethod
    def sketch(self, typed: Mapping[str, str], scale: Scale) -> Sketch | BinGrid:
        """Describe the chart that a spreadsheet form draws as its fields are filled in."""

    def labels_from_low_to_high(self, scale: Scale) -> dict[str, str]:
        """Return the fields' labels by name: the values from low to high, then any other fields."""
        labels, sketch = self.read({}, scale).labels, self.sketch({}, scale)
        rising = sketch.rising if isinstance(sketch, Sketch) else ()
        return {name: labels[name] for name in (*rising, *labels)}

    def footer(self, typed: Mapping[str, str], scale: Scale) -> list[Remark | Shortcut]:
        """Return the remarks and shortcut buttons to show under the answer form."""
        return []

    def why_unfinished(self, typed: Mapping[str, str], scale: Scale) -> str | None:
        """Return a prompt to keep going if a valid answer is only just begun, or else None."""
        return None

    def shelf_table(
        self, statements: Sequence[tuple[str, BaseStatement]], scale: Scale, layout: str
    ) -> list[Sequence[object]]:
        """Return named experts' answers as rows in one of the SHELF R apps' CSV layouts."""
        raise NotImplementedError

    def shelf_caveat(self, statements: Sequence[BaseStatement]) -> str | None:
        """Return a warning if exporting these answers for SHELF would lose detail, or None."""
        return None


def may_be_a_fraction(highest: float, scale: Scale) -> bool:
    """Return whether a proportion is so small that 0.12 may have been typed for 12%."""
    return scale.is_proportion and 0 < round(100 * highest, 12) <= (scale.upper or 1)
