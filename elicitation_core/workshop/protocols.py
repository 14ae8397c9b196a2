"""Protocols as data, and the steps that a protocol gives for a workshop's quantities."""

from collections.abc import Mapping
from itertools import groupby
from typing import Literal

from elicitation_core.model import Model

Kind = Literal[
    "prepare",
    "evidence",
    "training",
    "practice",
    "judge",
    "hazard",
    "reveal",
    "disagreements",
    "agree",
    "outcome",
    "record",
]


class Stage(Model):
    """One line of a protocol. Skipping a stage also skips those that name it in `needs`."""

    name: str
    kind: Kind
    title: str
    per_quantity: bool = False
    survival_only: bool = False
    round: int = 0
    may_skip: bool = True
    needs: str | None = None


class Step(Model):
    """A stage, applied to one quantity or to all of them."""

    id: str
    stage: Stage
    quantities: tuple[str, ...]

    @property
    def kind(self) -> Kind:
        return self.stage.kind

    @property
    def quantity(self) -> str | None:
        return self.quantities[0] if self.stage.per_quantity else None


class Protocol(Model):
    name: str
    question: Literal["quartiles"]
    aggregation: Literal["rio"]
    stages: tuple[Stage, ...]

    def steps(self, is_survival: Mapping[str, bool]) -> list[Step]:
        """Neighbouring per-quantity stages run together, one quantity after another."""

        def covered(stage: Stage) -> tuple[str, ...]:
            return tuple(q for q in is_survival if is_survival[q] or not stage.survival_only)

        steps = []
        for per_quantity, run in groupby(self.stages, lambda stage: stage.per_quantity):
            stages = list(run)
            if per_quantity:
                steps += [
                    Step(id=f"{stage.name}:{quantity}", stage=stage, quantities=(quantity,))
                    for quantity, survival in is_survival.items()
                    for stage in stages
                    if survival or not stage.survival_only
                ]
            else:
                steps += [
                    Step(id=stage.name, stage=stage, quantities=covered(stage))
                    for stage in stages
                    if covered(stage) or not stage.survival_only
                ]
        return steps


SHELF = Protocol(
    name="SHELF",
    question="quartiles",
    aggregation="rio",
    stages=(
        Stage(name="prepare", kind="prepare", title="Preparation", may_skip=False),
        Stage(name="evidence", kind="evidence", title="The evidence", survival_only=True),
        Stage(name="training", kind="training", title="Training"),
        Stage(name="practice", kind="practice", title="Practice exercise"),
        Stage(
            name="individual", kind="judge", title="Individual judgements", round=1, may_skip=False
        ),
        Stage(
            name="hazard",
            kind="hazard",
            title="Hazard discussion",
            per_quantity=True,
            survival_only=True,
        ),
        Stage(name="reveal", kind="reveal", title="The reveal", per_quantity=True),
        Stage(
            name="revise",
            kind="judge",
            title="Optional revision",
            per_quantity=True,
            round=2,
            needs="reveal",
        ),
        Stage(
            name="disagreements",
            kind="disagreements",
            title="Disagreements",
            per_quantity=True,
            needs="reveal",
        ),
        Stage(
            name="rio", kind="agree", title="RIO's distribution", per_quantity=True, needs="reveal"
        ),
        Stage(name="record", kind="record", title="The record", may_skip=False),
    ),
)
