"""The hazard checklist (TSD 26, section 3.7.1)."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from elicitation_core.model import Id, Label, Model, Prose
from elicitation_core.numbers import listed, number
from elicitation_core.survival.evidence import DAYS, TimeUnit
from shelf_workshop.workshop.questions.quantities import Quantity, Survival

Topic = Literal["age", "raise", "lower", "waning", "timing", "disagreement"]
FactorSource = Literal["patient", "disease", "treatment"]
Verdict = Literal["age", "waning", "net"]

TOPICS: dict[Topic, str] = {
    "age": "Comments on age",
    "raise": "What may raise the hazard",
    "lower": "What may lower the hazard",
    "waning": "How the treatment's effect may change",
    "timing": "When any change would come",
    "disagreement": "Where the experts disagree",
}
FACTOR_TOPICS: tuple[Topic, ...] = ("raise", "lower")
SOURCES: dict[FactorSource, str] = {
    "patient": "Patient",
    "disease": "Disease",
    "treatment": "Treatment",
}


class Choice(NamedTuple):
    question: str
    answers: dict[str, str]


VERDICTS: dict[Verdict, Choice] = {
    "age": Choice(
        "Is growing older the main influence on the hazard?",
        {
            "no": "No: the total hazard is judged",
            "yes": "Yes: the residual hazard, beyond the effect of age, is judged",
        },
    ),
    "waning": Choice(
        "Will the treatment's effect last?",
        {
            "sustained": "It is expected to last",
            "wanes": "It is expected to wane",
            "uncertain": "Uncertain: it may last or wane",
            "none": "Does not apply to this arm",
        },
    ),
    "net": Choice(
        "On balance, what will the hazard do after the trial ends?",
        {
            "increase": "Rise",
            "decrease": "Fall",
            "constant": "Stay about the same",
            "uncertain": "Uncertain: it could rise or fall",
        },
    ),
}
MAY_WANE = ("wanes", "uncertain")
REQUIRED: tuple[Verdict, ...] = ("age", "net")


class ChecklistItem(NamedTuple):
    """One screenful of the checklist."""

    title: str
    prompt: str
    verdict: Verdict | None
    topics: tuple[Topic, ...]


CHECKLIST = {
    "age": ChecklistItem(
        "Age",
        "Look at the hazard so far, then think of the time after the trial. If ageing will "
        "outweigh everything else, we discuss only the hazard on top of it.",
        "age",
        ("age",),
    ),
    "raise": ChecklistItem(
        "What may raise it",
        "What could push the hazard up, even if you expect it to fall overall? Think of the "
        "patients who are left, the course of the disease, and how the treatment works.",
        None,
        ("raise",),
    ),
    "lower": ChecklistItem(
        "What may lower it",
        "What could pull the hazard down, even if you expect it to rise overall? Think again of "
        "the patients, the disease and the treatment.",
        None,
        ("lower",),
    ),
    "waning": ChecklistItem(
        "Waning",
        "Would any benefit of treatment carry on, or fade as time passes?",
        "waning",
        ("waning",),
    ),
    "net": ChecklistItem(
        "On balance",
        "Taking it all together, which way does the hazard go, and when? “Uncertain” is a proper "
        "answer. You need not agree: differences are recorded.",
        "net",
        ("timing", "disagreement"),
    ),
}


class HazardPoint(Model):
    """Something said about the hazard. A factor has a source, and may apply to all arms."""

    id: Id
    topic: Topic
    text: Prose
    source: FactorSource | None = None
    all_arms: bool = False


class Waning(Model):
    """When the group expects an arm's hazard to start moving to another's, and to reach it."""

    start: float
    stop: float
    time_unit: TimeUnit
    comparator: Label

    def times(self, unit: TimeUnit) -> tuple[float, float]:
        factor = DAYS[self.time_unit] / DAYS[unit]
        return factor * self.start, factor * self.stop


class Discussion(Model):
    """`waning` is given only while the verdict is that the effect will, or may, wane."""

    verdicts: dict[Verdict, Id]
    points: tuple[HazardPoint, ...]
    waning: Waning | None = None

    @property
    def judged(self) -> str:
        return "residual hazard" if self.verdicts.get("age") == "yes" else "hazard"

    @property
    def may_wane(self) -> bool:
        return self.verdicts.get("waning") in MAY_WANE

    def verdict(self, name: Verdict) -> str | None:
        answer = VERDICTS[name].answers.get(self.verdicts.get(name, ""))
        if name == "waning" and (waning := self.waning):
            times = f"from {number(waning.start)} to {number(waning.stop)} {waning.time_unit}"
            return f"{answer}, {times}, to the hazard of “{waning.comparator}”"
        return answer

    def question(self, name: Verdict) -> str:
        question = VERDICTS[name].question
        return question.replace("hazard", self.judged) if name == "net" else question

    def on(self, topic: Topic) -> list[HazardPoint]:
        return [point for point in self.points if point.topic == topic]


def _endpoint(quantity: Quantity) -> object:
    survival = quantity.survival
    return survival and (survival.trial_id, survival.endpoint, quantity.seed)


def discussed_with(quantity: Quantity, among: Iterable[Quantity]) -> list[Quantity]:
    """Return those on the same endpoint of the same trial. Seeds are kept apart from targets."""
    endpoint = _endpoint(quantity)
    return [other for other in among if other.is_extrapolated and _endpoint(other) == endpoint]


def subject_of(together: Sequence[Quantity], among: Iterable[Quantity]) -> str:
    """Name a discussion by its endpoint, and by its arms where that is not enough."""
    curves = [quantity.survival for quantity in together if quantity.survival]
    endpoint, arms = curves[0].endpoint, listed(list(dict.fromkeys(c.arm for c in curves)))
    name = endpoint.name if endpoint else arms
    if endpoint and any(
        s.endpoint == endpoint and s.trial_id != curves[0].trial_id
        for quantity in among
        if (s := quantity.survival)
    ):
        name = f"{name} ({arms})"
    return f"{name}, as a seed" if together[0].seed else name


class Cell(NamedTuple):
    quantity: str
    survival: Survival
    said: Discussion


class SideBySide:
    """One discussion, put together from what it holds for each of its quantities."""

    def __init__(self, discussions: Iterable[tuple[Quantity, Discussion | None]]) -> None:
        self.cells = [
            Cell(quantity.id, quantity.survival, said)
            for quantity, said in discussions
            if quantity.survival and said
        ]
        self.arms: dict[str, list[Cell]] = {}
        for cell in self.cells:
            self.arms.setdefault(cell.survival.arm, []).append(cell)

    def question(self, name: Verdict, arm: str | None = None) -> str:
        """It speaks of the residual hazard only if that is judged throughout."""
        asked = {cell.said.question(name) for cell in (self.arms[arm] if arm else self.cells)}
        return asked.pop() if len(asked) == 1 else VERDICTS[name].question

    def verdict(self, arm: str, name: Verdict) -> str | None:
        """An arm's answer, or a line for each subgroup where they differ."""
        cells = self.arms[arm]
        if len({cell.said.verdict(name) for cell in cells}) == 1:
            return cells[0].said.verdict(name)
        lines = (
            f"{cell.survival.subgroup or 'All patients'} – {cell.said.verdict(name) or 'No answer'}"
            for cell in cells
        )
        return "\n".join(dict.fromkeys(lines))

    def on(self, topic: Topic) -> list[tuple[HazardPoint, Cell]]:
        """Each point once, in the order written, with the first quantity that has it."""
        found = {p.id: (p, cell) for cell in reversed(self.cells) for p in cell.said.on(topic)}
        return [found[name] for name in sorted(found, key=lambda name: (len(name), name))]
