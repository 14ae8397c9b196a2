"""The hazard checklist (TSD 26, section 3.7.1)."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from elicitation_core.model import Id, Label, Model, Prose
from elicitation_core.numbers import listed, number
from elicitation_core.survival.evidence import DAYS, TimeUnit
from shelf_workshop.workshop.questions.datasets import DatasetFacts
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
    """A multiple-choice question of the hazard checklist, with its answers' labels by key."""

    question: str
    answers: dict[str, str]


VERDICTS: dict[Verdict, Choice] = {
    "age": Choice(
        "Is growing older the main influence on the hazard?",
        {
            "no": "No, so the whole hazard is considered",
            "yes": "Yes, so only the residual hazard, beyond the effect of age, is considered",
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
    """A page of the hazard checklist: its prompt, its question and its topics for notes."""

    title: str
    prompt: str
    verdict: Verdict | None
    topics: tuple[Topic, ...]


CHECKLIST = {
    "age": ChecklistItem(
        "Age",
        "The hazard is the risk that the remaining patients face in each period. We first ask "
        "whether ageing will outweigh everything else. If it will, the hazard is bound to rise, "
        "so our later questions will leave ageing out and ask only about the risk from the "
        "disease and its treatment.",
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
        "Taking everything together, will the hazard rise or fall, and when? It is fine to say "
        "that you are uncertain. You do not have to agree, and we will record any differences.",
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
    """When a treatment's effect starts and finishes waning to the comparator's hazard."""

    start: float
    stop: float
    time_unit: TimeUnit
    comparator: Label
    # The comparator's trial, if that is another upload.
    trial: Id = ""

    def times(self, unit: TimeUnit) -> tuple[float, float]:
        """Return the times at which waning starts and stops, converted to this unit."""
        factor = DAYS[self.time_unit] / DAYS[unit]
        return factor * self.start, factor * self.stop


def waning_targets(survival: Survival, facts: DatasetFacts) -> dict[str, str]:
    """Return the arms to whose hazard this one could wane, each with its `Waning.trial`.

    They are the other arms of its dataset, `facts`, and any external control.
    """
    targets = {arm: "" for arm in facts.arm_names if arm != survival.arm}
    trial, arm = survival.comparator or survival.patients
    if trial != survival.trial_id:
        targets[arm] = trial
    return targets


class Discussion(Model):
    """The group's answers and notes from the hazard checklist, for one quantity.

    `waning` is given only while the verdict is that the effect will, or may, wane.
    """

    verdicts: dict[Verdict, Id]
    points: tuple[HazardPoint, ...]
    waning: Waning | None = None

    @property
    def judged(self) -> str:
        """The term for what the experts judge: "residual hazard" if age dominates, or "hazard"."""
        return "residual hazard" if self.verdicts.get("age") == "yes" else "hazard"

    @property
    def may_wane(self) -> bool:
        """Whether the group said that the treatment's effect will or may wane."""
        return self.verdicts.get("waning") in MAY_WANE

    def verdict(self, name: Verdict) -> str | None:
        """Return the group's answer to a hazard checklist question in words, or None."""
        answer = VERDICTS[name].answers.get(self.verdicts.get(name, ""))
        if name == "waning" and (waning := self.waning):
            times = f"between {number(waning.start)} and {number(waning.stop)} {waning.time_unit}"
            return f"{answer} {times}, until the hazard is the same as with “{waning.comparator}”"
        return answer

    def question(self, name: Verdict) -> str:
        """Return the wording of a hazard checklist question for this quantity."""
        question = VERDICTS[name].question
        return question.replace("hazard", self.judged) if name == "net" else question

    def on(self, topic: Topic) -> list[HazardPoint]:
        """Return the points made in the hazard discussion on this topic."""
        return [point for point in self.points if point.topic == topic]


def _discussion_key(quantity: Quantity) -> object:
    survival = quantity.survival
    return survival and (survival.discussion_trial, survival.endpoint, quantity.seed)


def discussed_with(quantity: Quantity, among: Iterable[Quantity]) -> list[Quantity]:
    """Return the quantities that share this one's hazard discussion: same trial and endpoint.

    An external control counts as part of the trial. Seeds are kept apart from targets.
    """
    endpoint = _discussion_key(quantity)
    return [
        other for other in among if other.is_extrapolated and _discussion_key(other) == endpoint
    ]


def subject_of(together: Sequence[Quantity], among: Iterable[Quantity]) -> str:
    """Return a hazard discussion's title: its endpoint, with its arms if that is ambiguous."""
    curves = [quantity.survival for quantity in together if quantity.survival]
    endpoint = curves[0].endpoint
    arms = listed(list(dict.fromkeys(c.arm for c in curves)))
    name = endpoint.name if endpoint else arms
    others = [quantity.survival for quantity in among if quantity.survival]
    if endpoint and any(
        s.endpoint == endpoint and s.discussion_trial != curves[0].discussion_trial for s in others
    ):
        name = f"{name} ({arms})"
    return f"{name}, as a seed" if together[0].seed else name


class Cell(NamedTuple):
    """A quantity's id and survival question, with what was said about its hazard."""

    quantity: str
    survival: Survival
    said: Discussion


class SideBySide:
    """A hazard discussion across several arms and subgroups, arranged by arm."""

    def __init__(self, discussions: Iterable[tuple[Quantity, Discussion | None]]) -> None:
        self.cells = [
            Cell(quantity.id, quantity.survival, said)
            for quantity, said in discussions
            if quantity.survival and said
        ]
        self.arms: dict[str, list[Cell]] = {}
        for cell in self.cells:
            self.arms.setdefault(cell.survival.arm, []).append(cell)

    def asked(self, name: Verdict) -> dict[str, list[Cell]]:
        """Return the arms about which a checklist question is asked, with their quantities.

        Waning is not asked about a comparator, unless an answer has been recorded for it already.
        """
        if name != "waning":
            return self.arms
        comparators = {cell.survival.comparator for cell in self.cells}
        return {
            arm: cells
            for arm, cells in self.arms.items()
            if cells[0].survival.patients not in comparators
            or any(name in cell.said.verdicts for cell in cells)
        }

    def question(self, name: Verdict, arm: str | None = None) -> str:
        """Return the wording of a hazard checklist question, for one arm or for all.

        It mentions the residual hazard only if that is judged for every quantity concerned.
        """
        asked = {cell.said.question(name) for cell in (self.arms[arm] if arm else self.cells)}
        return asked.pop() if len(asked) == 1 else VERDICTS[name].question

    def verdict(self, arm: str, name: Verdict) -> str | None:
        """Return an arm's answer to a checklist question, by subgroup if the answers differ."""
        cells = self.arms[arm]
        if len({cell.said.verdict(name) for cell in cells}) == 1:
            return cells[0].said.verdict(name)
        lines = (
            f"{cell.survival.subgroup or 'All patients'} – {cell.said.verdict(name) or 'No answer'}"
            for cell in cells
        )
        return "\n".join(dict.fromkeys(lines))

    def on(self, topic: Topic) -> list[tuple[HazardPoint, Cell]]:
        """Return a topic's discussion points in the order written, each with its first quantity."""
        found: dict[str, tuple[HazardPoint, Cell]] = {}
        for cell in self.cells:
            for point in cell.said.on(topic):
                found.setdefault(point.id, (point, cell))
        return [found[name] for name in sorted(found, key=lambda name: (len(name), name))]
