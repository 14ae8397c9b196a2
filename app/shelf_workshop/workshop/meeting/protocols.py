"""Protocols as data: the kinds of step, the rules of each, and the protocols made of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby, product
from typing import Literal, assert_never

from elicitation_core.model import Id, Model, Wording
from shelf_workshop.workshop.meeting.hazard import discussed_with
from shelf_workshop.workshop.questions.asking import Method
from shelf_workshop.workshop.questions.asking.four_step import FourStepMethod
from shelf_workshop.workshop.questions.asking.quantiles import QUARTILES, QuantileMethod
from shelf_workshop.workshop.questions.comparisons import Comparison, TrialArm, comparisons
from shelf_workshop.workshop.questions.quantities import Quantity
from shelf_workshop.workshop.questions.relations import Relation

StepKind = Literal[
    "prepare",
    "evidence",
    "training",
    "practice",
    "judge",
    "hazard",
    "reveal",
    "feedback",
    "disagreements",
    "agree",
    "aggregate",
    "relate",
    "review",
    "answers",
    "outcome",
    "record",
]
Delivery = Literal["workshop", "interviews", "survey"]
# The places for notes in the record's general sections, and in its section on a quantity.
GeneralNotes = Literal["summary", "workshop", "training", "evidence", "review"]
QuantityNotes = Literal["hazard", "comparison", "revisions", "disagreements", "result"]


@dataclass(frozen=True, kw_only=True)
class KindRules:
    """What the workshop's rules need to know about a kind of step."""

    # Whether the step is part of the meeting, or comes before or after it.
    phase: Literal["before", "during", "after"] = "during"
    # What each expert has to do. A step that asks for answers is a round.
    task: Literal["lessons", "answers", "response", "review"] | None = None
    # What the screen can show. "results" are the quantities, once nothing is awaited.
    parts: Literal[
        "group", "quantities", "results", "lessons", "checklist", "fit", "comparisons"
    ] = "group"
    # What must be there before the meeting can go on.
    awaits: Literal[
        "nothing",
        "panel",
        "practice",
        "answers",
        "verdicts",
        "reveal",
        "agreement",
        "results",
        "acceptance",
        "review",
        "true_values",
    ] = "nothing"
    # One action finishes it. That takes the place of Next, and then it cannot be skipped.
    has_action: bool = False
    # What it shows the group about its quantity, from then on.
    discloses: Literal["hazard", "truth"] | None = None
    # The experts look critically at one another's judgements.
    is_review: bool = False
    # It is held again for a quantity that was added late.
    catches_up: bool = False
    # The practice exercise has it too.
    is_rehearsed: bool = True
    per_relation: bool = False
    # Where the record gives its notes: the second applies to a stage that is per quantity.
    general_notes: GeneralNotes = "workshop"
    quantity_notes: QuantityNotes = "result"


@cache
def rules_of(kind: StepKind) -> KindRules:
    """Return the rules that govern this kind of meeting step.

    This is a `match` so that a missing kind fails the type check.
    """
    match kind:
        case "prepare":
            return KindRules(phase="before", awaits="panel", is_rehearsed=False)
        case "evidence":
            return KindRules(parts="quantities", general_notes="evidence")
        case "training":
            return KindRules(
                task="lessons", parts="lessons", is_rehearsed=False, general_notes="training"
            )
        case "practice":
            return KindRules(
                awaits="practice", has_action=True, is_rehearsed=False, general_notes="training"
            )
        case "judge":
            return KindRules(
                task="answers", awaits="answers", catches_up=True, quantity_notes="revisions"
            )
        case "hazard":
            return KindRules(
                parts="checklist",
                awaits="verdicts",
                discloses="hazard",
                quantity_notes="hazard",
            )
        case "reveal":
            return KindRules(awaits="reveal", has_action=True, quantity_notes="comparison")
        case "feedback":
            return KindRules(
                parts="results", awaits="reveal", has_action=True, is_review=True, catches_up=True
            )
        case "disagreements":
            return KindRules(is_review=True, quantity_notes="disagreements")
        case "agree":
            return KindRules(task="response", parts="fit", awaits="agreement", has_action=True)
        case "aggregate":
            return KindRules(parts="results", awaits="results", has_action=True)
        case "relate":
            return KindRules(awaits="acceptance", has_action=True, per_relation=True)
        case "review":
            return KindRules(
                task="review",
                parts="comparisons",
                awaits="review",
                has_action=True,
                is_rehearsed=False,
                general_notes="review",
            )
        case "answers":
            return KindRules(parts="results", awaits="true_values", has_action=True)
        case "outcome":
            return KindRules(discloses="truth")
        case "record":
            return KindRules(phase="after", is_rehearsed=False, general_notes="summary")
        case _:
            assert_never(kind)


class Stage(Model):
    """A stage of a protocol. Skipping a stage also skips those that name it in `needs`."""

    name: Id
    kind: StepKind
    title: Wording
    per_quantity: bool = False
    # A stage that covers less than all is left out when it has no quantity.
    covers: Literal["all", "survival", "targets", "seeds"] = "all"
    round: int = 0
    may_skip: bool = True
    needs: Id | None = None
    # This round's answers stay hidden from the group until it is over.
    private: bool = False
    # The experts can write to one another, under their letters.
    written: bool = False
    # The scenario band is shown here, without anyone else's answers.
    band: bool = False
    # It is per quantity, but held once for all those of an endpoint, before the first of them.
    per_endpoint: bool = False

    @property
    def rules(self) -> KindRules:
        """The rules that govern this kind of stage."""
        return rules_of(self.kind)

    def applies_to(self, quantity: Quantity) -> bool:
        """Return whether this stage of the protocol covers the quantity."""
        if quantity.seed and not quantity.group_judges:
            return self.covers in ("all", "seeds") and not self.per_quantity
        return {
            "all": True,
            # A seed's evidence waits for its question, so that nobody looks up the answer.
            "survival": quantity.is_extrapolated and (self.per_quantity or not quantity.seed),
            "targets": not quantity.seed,
            "seeds": quantity.seed,
        }[self.covers]


def titled(stage: str, subject: str) -> str:
    """Return a step's title as "stage: subject", or the stage alone if there is no subject."""
    return f"{stage}: {subject}" if subject else stage


class Step(Model):
    """A stage, applied to one quantity, to those of an endpoint or a relation, or to them all."""

    id: str
    stage: Stage
    quantities: tuple[str, ...]
    relation: str | None = None
    comparisons: tuple[Comparison, ...] = ()

    @property
    def kind(self) -> StepKind:
        """The kind of this step's stage, such as "judge" or "reveal"."""
        return self.stage.kind

    @property
    def rules(self) -> KindRules:
        """The rules that govern this kind of step."""
        return self.stage.rules

    @property
    def is_round(self) -> bool:
        """Whether this step is a round in which the experts give their own judgements."""
        return self.rules.task == "answers"

    @property
    def quantity(self) -> str | None:
        """The id of the step's quantity if its stage is held once per quantity, or else None."""
        alone = self.stage.per_quantity and not self.stage.per_endpoint
        return self.quantities[0] if alone else None

    @property
    def about(self) -> tuple[str, ...]:
        """The ids of the step's own quantities or relation, or () for a workshop-wide step."""
        if self.relation:
            return (self.relation,)
        return self.quantities if self.stage.per_quantity or self.comparisons else ()


def _step_for(
    stage: Stage, quantity: Quantity, among: Sequence[Quantity], ever: Sequence[Quantity]
) -> Step | None:
    """Return a stage's step for a quantity, or None if it has none or shares an earlier one's."""
    if not stage.applies_to(quantity):
        return None
    if not stage.per_endpoint:
        return Step(id=f"{stage.name}:{quantity.id}", stage=stage, quantities=(quantity.id,))
    together = tuple(q.id for q in discussed_with(quantity, among) if stage.applies_to(q))
    if together[0] != quantity.id:
        return None
    first = discussed_with(quantity, [*ever, quantity])[0]
    return Step(id=f"{stage.name}:{first.id}", stage=stage, quantities=together)


def _endpoint_of(quantity: Quantity) -> object:
    return quantity.survival and (quantity.survival.trial_id, quantity.survival.endpoint)


def _review_steps(stage: Stage, among: Sequence[Quantity], ever: Sequence[Quantity]) -> list[Step]:
    """Return a step for each endpoint of a trial that has any comparison with a comparator."""
    comparators = {
        survival.trial_id: TrialArm(trial=survival.comparator[0], arm=survival.comparator[1])
        for quantity in among
        if (survival := quantity.survival) and survival.comparator
    }
    endpoints = {quantity.id: _endpoint_of(quantity) for quantity in among}
    by_endpoint: dict[object, list[Comparison]] = {}
    for comparison in comparisons(among, comparators):
        by_endpoint.setdefault(endpoints[comparison.intervention], []).append(comparison)
    steps = []
    for endpoint, compared in by_endpoint.items():
        first = next(quantity for quantity in (*ever, *among) if _endpoint_of(quantity) == endpoint)
        arms = tuple(dict.fromkeys(arm for comparison in compared for arm in comparison.arms))
        name = f"{stage.name}:{first.id}"
        steps.append(Step(id=name, stage=stage, quantities=arms, comparisons=tuple(compared)))
    return steps


def _insert_review(steps: list[Step], review: Step) -> None:
    """Put a review as early as it can be held, after all that concerns the arms it compares."""
    about_its_arms = (i for i, s in enumerate(steps) if set(s.quantities) & set(review.quantities))
    at = 1 + max(about_its_arms)
    while at < len(steps) and steps[at].comparisons:
        at += 1
    steps.insert(at, review)


class Protocol(Model):
    """A way to run a workshop. `question` and `shows_fit` are a new quantity's defaults."""

    name: Wording
    question: Method
    shows_fit: bool = False
    aggregation: Literal["rio", "linear", "quantile", "performance"]
    delivery: Delivery = "workshop"
    # Whether the facilitator can add rounds.
    repeats: bool = False
    stages: tuple[Stage, ...]

    @property
    def last_round(self) -> int:
        """The number of the protocol's last round of judgements."""
        return max(stage.round for stage in self.stages)

    def steps(
        self,
        quantities: Sequence[Quantity],
        relations: Sequence[Relation] = (),
        ever: Sequence[Quantity] = (),
    ) -> list[Step]:
        """Return the meeting's steps in order, by applying the stages to quantities and relations.

        Neighbouring per-quantity stages run together, one quantity after another. An endpoint's
        step is named after the first of its quantities that was `ever` defined, so that it outlives
        the withdrawal of that one.
        """
        steps: list[Step] = []
        for per_quantity, run in groupby(self.stages, lambda stage: stage.per_quantity):
            stages = list(run)
            if per_quantity:
                for quantity, stage in product(quantities, stages):
                    if step := _step_for(stage, quantity, quantities, ever):
                        steps.append(step)
                continue
            for stage in stages:
                covered = tuple(q.id for q in quantities if stage.applies_to(q))
                if stage.rules.parts == "comparisons":
                    for review in _review_steps(stage, quantities, ever):
                        _insert_review(steps, review)
                elif stage.rules.per_relation:
                    steps += [
                        Step(
                            id=f"{stage.name}:{r.id}",
                            stage=stage,
                            quantities=r.inputs,
                            relation=r.id,
                        )
                        for r in relations
                    ]
                elif covered or stage.covers == "all":
                    steps.append(Step(id=stage.name, stage=stage, quantities=covered))
        return steps

    def with_stages(self, added: Sequence[Stage]) -> "Protocol":
        """Return a copy of the protocol with these stages inserted after its last review stage."""
        at = 1 + max(i for i, stage in enumerate(self.stages) if stage.rules.is_review)
        return self.model_copy(update={"stages": (*self.stages[:at], *added, *self.stages[at:])})


def _feedback(number: int, title: str = "", *, written: bool = False) -> Stage:
    title = title or f"Feedback on round {number}"
    return Stage(
        name=f"feedback{number}",
        kind="feedback",
        title=title,
        round=number,
        may_skip=False,
        written=written,
    )


def _round(number: int, *, written: bool = False) -> Stage:
    return Stage(
        name=f"round{number}",
        kind="judge",
        title=f"Round {number}",
        round=number,
        private=True,
        written=written,
    )


def delphi_round(number: int) -> tuple[Stage, Stage]:
    """Return the two stages of a Delphi round: private judgements, then feedback."""
    return _round(number), _feedback(number)


_OPENING = (
    Stage(name="prepare", kind="prepare", title="Preparation", may_skip=False),
    Stage(name="evidence", kind="evidence", title="The evidence", covers="survival"),
    Stage(name="training", kind="training", title="Training"),
    Stage(name="practice", kind="practice", title="Practice exercise"),
    Stage(name="individual", kind="judge", title="Individual judgements", round=1, may_skip=False),
    Stage(
        name="hazard",
        kind="hazard",
        title="Hazard discussion",
        per_quantity=True,
        per_endpoint=True,
        covers="survival",
    ),
)
_REVEAL = Stage(name="reveal", kind="reveal", title="The reveal", per_quantity=True)
_REVISE = Stage(
    name="revise",
    kind="judge",
    title="Optional revision",
    per_quantity=True,
    round=2,
    needs="reveal",
)
_DISAGREEMENTS = Stage(
    name="disagreements",
    kind="disagreements",
    title="Disagreements",
    per_quantity=True,
    needs="reveal",
)
_RIO = Stage(
    name="rio", kind="agree", title="RIO's distribution", per_quantity=True, needs="reveal"
)
_SCENARIO = Stage(
    name="scenario",
    kind="judge",
    title="The scenario test",
    per_quantity=True,
    covers="survival",
    round=2,
    band=True,
)
_AGGREGATE = Stage(name="aggregate", kind="aggregate", title="The results", covers="targets")
_CLOSING = (
    Stage(name="relate", kind="relate", title="Taken together"),
    Stage(name="review", kind="review", title="Review of the curves", covers="survival"),
    Stage(name="answers", kind="answers", title="The seeds' true values", covers="seeds"),
    Stage(name="record", kind="record", title="The record", may_skip=False),
)
_NINETY = QuantileMethod.at([0.05, 0.5, 0.95])

SHELF = Protocol(
    name="SHELF",
    question=QUARTILES,
    aggregation="rio",
    stages=(*_OPENING, _REVEAL, _REVISE, _DISAGREEMENTS, _RIO, *_CLOSING),
)
CLASSICAL = Protocol(
    name="Classical Model",
    question=_NINETY,
    aggregation="performance",
    stages=(*_OPENING, _SCENARIO, _AGGREGATE, *_CLOSING),
)
IDEA = Protocol(
    name="IDEA",
    question=FourStepMethod(),
    aggregation="quantile",
    stages=(
        *_OPENING,
        _feedback(1, "Feedback and discussion", written=True),
        _round(2, written=True),
        _AGGREGATE,
        *_CLOSING,
    ),
)
DELPHI = Protocol(
    name="modified Delphi",
    question=QUARTILES,
    aggregation="linear",
    delivery="interviews",
    repeats=True,
    stages=(*_OPENING, _feedback(1), *delphi_round(2), _AGGREGATE, *_CLOSING),
)
MRC = Protocol(
    name="MRC",
    question=QUARTILES,
    shows_fit=True,
    aggregation="linear",
    stages=(*_OPENING, _REVEAL, _DISAGREEMENTS, _REVISE, _AGGREGATE, *_CLOSING),
)
# What the host can choose from, each with a line that describes it.
_OFFERED = {
    "SHELF": (
        SHELF,
        "The group discusses, and agrees one distribution. TSD 26 is written around it.",
    ),
    "Classical Model": (
        CLASSICAL,
        "Experts answer alone, and are weighted by how they do on seed questions.",
    ),
    "IDEA": (IDEA, "Two private rounds with anonymous discussion between, then an average."),
    "Delphi, by interviews": (
        DELPHI,
        "Any number of anonymous rounds, each expert with the facilitator.",
    ),
    "Delphi, by survey": (
        DELPHI.model_copy(update={"delivery": "survey"}),
        "The same without interviews. TSD 26 does not accept this.",
    ),
    "MRC": (MRC, "A curve for each expert, optional discussion, then an equal-weight pool."),
}
PROTOCOLS = {name: protocol for name, (protocol, _) in _OFFERED.items()}
DESCRIPTIONS = {name: description for name, (_, description) in _OFFERED.items()}
