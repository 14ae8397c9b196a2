"""Patient-level data as stored: only the columns in use, named by their hash."""

import hashlib
from collections.abc import Mapping
from functools import cached_property

import numpy as np

from elicitation_core.model import Model
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.evidence import TimeUnit


class Columns(Model):
    time: tuple[float, ...]
    event: tuple[bool, ...]
    weight: tuple[float, ...] | None


class Dataset(Model):
    arms: dict[str, Columns]

    @classmethod
    def of(cls, arms: Mapping[str, Arm]) -> "Dataset":
        def columns(arm: Arm) -> Columns:
            # Sorted, so that a row cannot be matched to the file by its position.
            order = np.lexsort((arm.weight, arm.event, arm.time))
            return Columns(
                time=arm.time[order].tolist(),
                event=arm.event[order].tolist(),
                weight=arm.weight[order].tolist() if arm.weighted else None,
            )

        return cls(arms={name: columns(arm) for name, arm in arms.items()})

    @cached_property
    def digest(self) -> str:
        """A hash of the numbers themselves, so that it does not depend on how they are written."""
        sha = hashlib.sha256()
        for name, arm in self.arms.items():
            sha.update(f"{name}\0{len(arm.time)}\0".encode())
            sha.update(np.array([*arm.time, *arm.event, *(arm.weight or ())], "<f8").tobytes())
        return sha.hexdigest()

    def arm(self, name: str) -> Arm:
        columns = self.arms[name]
        return Arm(columns.time, columns.event, columns.weight)


class ArmFacts(Model):
    name: str
    patients: int
    events: int
    follow_up: float


def arm_facts(arms: Mapping[str, Arm]) -> tuple[ArmFacts, ...]:
    return tuple(
        ArmFacts(name=name, patients=len(arm), events=arm.events, follow_up=arm.follow_up)
        for name, arm in arms.items()
    )


class DatasetFacts(Model):
    """What the log says of a dataset."""

    digest: str
    name: str
    time_unit: TimeUnit
    weighted: bool
    arms: tuple[ArmFacts, ...]
