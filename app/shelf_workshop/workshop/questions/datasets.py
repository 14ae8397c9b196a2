"""Patient-level data as stored: only the columns in use, named by their hash."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field

from elicitation_core.errors import InputError
from elicitation_core.model import Id, Label, Model, Prose
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.characteristics import Characteristic
from elicitation_core.survival.evidence import TimeUnit, in_unit
from elicitation_core.survival.reconstruction import Digitised, Reconstruction
from shelf_workshop.workshop.questions.endpoints import Endpoint

ByArm = Mapping[str, Mapping[str, Characteristic]]


class Columns(Model):
    """One arm's patient-level data, as columns with a value for each patient."""

    # An error for each of millions of bad values would fill the memory.
    time: Annotated[tuple[float, ...], Field(fail_fast=True)]
    event: Annotated[tuple[bool, ...], Field(fail_fast=True)]
    weight: Annotated[tuple[float, ...], Field(fail_fast=True)] | None
    characteristics: dict[
        Literal["Age", "Sex"] | Label, Annotated[Characteristic, Field(fail_fast=True)]
    ] = {}


class Dataset(Model):
    """The patient-level survival data for one endpoint and subgroup, by arm."""

    arms: dict[Label, Columns]

    @classmethod
    def of(cls, arms: Mapping[str, Arm], characteristics: ByArm | None = None) -> "Dataset":
        """Create a dataset from each arm's patients and characteristics, sorted by time."""

        def columns(arm: Arm, kept: Mapping[str, Characteristic]) -> Columns:
            # Sorted, so that a row cannot be matched to the file by its position.
            order = np.lexsort((arm.weight, arm.event, arm.time))
            return Columns(
                time=arm.time[order].tolist(),
                event=arm.event[order].tolist(),
                weight=arm.weight[order].tolist() if arm.weighted else None,
                characteristics={name: [cells[i] for i in order] for name, cells in kept.items()},
            )

        kept = characteristics or {}
        return cls(arms={name: columns(arm, kept.get(name, {})) for name, arm in arms.items()})

    @cached_property
    def digest(self) -> str:
        """The SHA-256 hash of the dataset's contents, which does not depend on their formatting."""
        sha = hashlib.sha256()
        for name, arm in self.arms.items():
            sha.update(f"{name}\0{len(arm.time)}\0".encode())
            sha.update(np.array([*arm.time, *arm.event, *(arm.weight or ())], "<f8").tobytes())
            sha.update(json.dumps(arm.characteristics).encode())
        return sha.hexdigest()

    def arm(self, name: str) -> Arm:
        """Return the named arm's times, events and weights as an `Arm`."""
        columns = self.arms[name]
        return Arm(columns.time, columns.event, columns.weight)


class ArmFacts(Model):
    """An arm's name, numbers of patients and events, and length of follow-up."""

    name: Label
    patients: int
    events: int
    follow_up: float


def arm_facts(arms: Mapping[str, Arm]) -> tuple[ArmFacts, ...]:
    """Return each arm's name, numbers of patients and events, and length of follow-up."""
    return tuple(
        ArmFacts(name=name, patients=len(arm), events=arm.events, follow_up=arm.follow_up)
        for name, arm in arms.items()
    )


class TrialPart(NamedTuple):
    """The data read for one endpoint of a trial, in one subgroup or in all its patients."""

    arms: Mapping[str, Arm]
    endpoint: Endpoint | None = None
    subgroup: str = ""
    characteristics: ByArm | None = None
    # How the file was read, for the record.
    reading: Sequence[str] = ()
    digitised: Mapping[str, Digitised] | None = None
    # By arm, with overall survival in the same subgroup. None where it is undefined.
    correlations: Mapping[str, float | None] | None = None

    @classmethod
    def traced(
        cls,
        arms: Sequence[tuple[str, Reconstruction]],
        endpoint: Endpoint | None = None,
        subgroup: str = "",
    ) -> "TrialPart":
        """Create an endpoint's data from patients reconstructed from each arm's published curve."""
        if len(named := dict(arms)) < len(arms):
            raise InputError("Give each arm a different name.")
        digitised = {name: found.digitised for name, found in named.items()}
        patients = {name: found.arm for name, found in named.items()}
        return cls(patients, endpoint, subgroup, digitised=digitised)


class DatasetFacts(Model):
    """What the log says of a dataset: one endpoint of a trial, in one subgroup or in all patients.

    `name` is the trial's. `digitised` holds the curve behind each reconstructed arm.
    `correlations` holds each arm's `endpoint_correlation` with overall survival in the same
    subgroup, if it could be found at upload: stored patients are sorted, and cannot be linked.
    """

    digest: Id
    name: Label
    time_unit: TimeUnit
    weighted: bool
    arms: tuple[ArmFacts, ...]
    reading: tuple[Prose, ...] = ()
    digitised: dict[Label, Digitised] = {}
    # Shared by the datasets of one trial. Without it, a dataset is a trial by itself.
    trial: Id = ""
    endpoint: Endpoint | None = None
    subgroup: Label = ""
    correlations: dict[Label, Annotated[float, Field(ge=-1, le=1)]] = {}

    @classmethod
    def of(cls, dataset: Dataset, name: str, time_unit: TimeUnit) -> "DatasetFacts":
        """Create a summary of a dataset: its hash, name, time unit and each arm's counts."""
        arms = {arm: dataset.arm(arm) for arm in dataset.arms}
        return cls(
            digest=dataset.digest,
            name=name,
            time_unit=time_unit,
            weighted=any(arm.weighted for arm in arms.values()),
            arms=arm_facts(arms),
        )

    def follow_up(self, arm: str, unit: TimeUnit) -> float:
        """Return an arm's longest follow-up in a unit of time, without reading its patients."""
        longest = next(facts.follow_up for facts in self.arms if facts.name == arm)
        # Converted as the patients' own times are, so that the two agree to the last digit.
        return in_unit(Arm([longest], [0]), self.time_unit, unit).follow_up

    def named(self, dataset: Dataset) -> Dataset:
        """Return the stored patients under their arms' current names, for reading only.

        The file keeps the names that it was uploaded with, since they are part of its digest.
        """
        return Dataset.model_construct(
            arms=dict(zip(self.arm_names, dataset.arms.values(), strict=True))
        )

    @property
    def arm_names(self) -> list[str]:
        """The names of the dataset's arms, in the order of the file."""
        return [arm.name for arm in self.arms]

    @property
    def trial_id(self) -> str:
        """The id of the dataset's trial, or the dataset's own hash if it stands alone."""
        return self.trial or self.digest

    @property
    def part(self) -> str:
        """The dataset's endpoint and subgroup as a label, or "" if it has neither."""
        endpoint = self.endpoint.name if self.endpoint else ""
        return ", ".join(filter(None, [endpoint, self.subgroup]))

    @property
    def label(self) -> str:
        """The trial's name, with "(reconstructed)" if the data came from published curves."""
        return self.name + (" (reconstructed)" if self.digitised else "")


def by_trial(datasets: Iterable[DatasetFacts]) -> dict[str, list[DatasetFacts]]:
    """Group datasets by the id of their trial."""
    trials: dict[str, list[DatasetFacts]] = {}
    for facts in datasets:
        trials.setdefault(facts.trial_id, []).append(facts)
    return trials
