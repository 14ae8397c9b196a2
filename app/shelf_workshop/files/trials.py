"""One file as a whole trial: its endpoints, each for all patients and for each subgroup."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from elicitation_core.errors import InputError
from elicitation_core.files.tables.table import FileTable, code, has_number, is_missing
from elicitation_core.files.trial import Choices, Trial, interpret
from elicitation_core.files.trial.codes import arm_key
from elicitation_core.files.trial.linking import linked
from elicitation_core.survival.arm import Arm
from elicitation_core.survival.characteristics import AGE, SEX
from elicitation_core.survival.correlation import endpoint_correlation
from elicitation_core.survival.evidence import DAYS, TimeUnit
from shelf_workshop.workshop.questions.datasets import TrialPart
from shelf_workshop.workshop.questions.endpoints import Endpoint, EndpointKind

MAX_ENDPOINTS, MAX_SUBGROUPS = 6, 24
# An abbreviation with several meanings, such as TTD, is left for the user.
_KINDS: dict[EndpointKind, str] = {
    "progression_free": r"\bpfs|progression.?free",
    "recurrence_free": r"\brfs|(recurrence|relapse).?free",
    "event_free": r"\befs|event.?free",
    "on_treatment": r"\btot\b|time on treatment",
    "overall": r"\bos(\b|time|status|event|days|months)|overall survival|^(death|dead|died)$",
}


class Subgroup(NamedTuple):
    """A column's header and one of its values. An empty `value` is the patients with no flag."""

    header: str
    value: str


class EndpointRead(NamedTuple):
    """An endpoint as the file names it (`words`), with its data by subgroup (None for all)."""

    words: str
    groups: dict[Subgroup | None, Trial]

    @property
    def whole(self) -> Trial:
        """Return the endpoint's data for all patients, rather than for a subgroup."""
        return self.groups[None]


class Names(NamedTuple):
    """What the facilitator calls each thing in the file."""

    endpoints: Sequence[Endpoint]
    arms: Mapping[str, str]
    subgroups: Mapping[Subgroup, str]
    characteristics: Mapping[str, str]


def likely_kind(*words: str) -> EndpointKind | None:
    """Return the kind of endpoint that these codes or headers name, or None if unclear."""
    texts = [re.sub(r"[\W_]+", " ", text.casefold()).strip() for text in words]
    found = [kind for kind, said in _KINDS.items() if any(re.search(said, t) for t in texts)]
    return found[0] if len(found) == 1 else None


def read_endpoint(
    table: FileTable, choices: Choices, by: Collection[str]
) -> dict[Subgroup | None, Trial]:
    """Read one endpoint for all its patients, and for each value in the columns `by`.

    If the choices keep one value of such a column, those rows are all the patients. The rows with
    its other values are then subgroups of them, and are never added to them.
    """
    whole = interpret(table, choices)
    subgroups = [subgroup for header in by for subgroup in _subgroups(table, choices, header)]
    if len(subgroups) > MAX_SUBGROUPS:
        raise InputError(f"Those columns make over {MAX_SUBGROUPS} subgroups. Choose fewer.")
    groups: dict[Subgroup | None, Trial] = {None: whole}
    for subgroup in subgroups:
        only = {"where": {subgroup.header: [subgroup.value]}}
        groups[subgroup] = interpret(table, choices.answered(only))
    return groups


def _subgroups(table: FileTable, choices: Choices, header: str) -> list[Subgroup]:
    """Return the subgroups that a column defines among the rows that are kept.

    Each is spelt as it first is in the whole file, so that the endpoints agree.
    """
    kept, column = table, table.column(header)
    for other, wanted in choices.where.items():
        if other != header:
            kept = kept.where(other, wanted)
    spellings = {code(cell): cell for cell in reversed(dict.fromkeys(table.cells(column)))}
    present = {code(cell) for cell in set(kept.cells(column))}
    if len(present) < 2:
        return []
    present -= set(map(code, choices.where.get(header, ())))
    values = sorted(spellings[value] for value in present if not is_missing(spellings[value]))
    # Where a flag is Y or blank, the blanks are the other subgroup. Elsewhere they are unknown.
    if len(spellings) == 2 and "" in present and values:
        values.append("")
    return [Subgroup(header, value) for value in values]


def subgroup_names(read: Sequence[EndpointRead]) -> dict[Subgroup, str]:
    """Return a suggested name for each subgroup: its value, with its header if that is unclear.

    A value such as "Y" or "2" means nothing by itself.
    """
    subgroups = list(dict.fromkeys(s for endpoint in read for s in endpoint.groups if s))
    values = [code(value) for _, value in subgroups]
    unclear = {
        header
        for header, value in subgroups
        if len(value) < 4
        or has_number([value])
        or code(value) in ("true", "high", "none")
        or values.count(code(value)) > 1
    }
    return {
        s: f"{s.header}: {s.value or 'blank'}" if s.header in unclear else s.value
        for s in subgroups
    }


def arm_names(read: Sequence[EndpointRead]) -> list[str]:
    """Return the distinct arms' names across all endpoints, each as it is first spelt."""
    spellings: dict[str, str] = {}
    for endpoint in read:
        spellings = {arm_key(arm): arm for arm in endpoint.whole.arms} | spellings
    order = (arm_key(arm) for endpoint in read for arm in endpoint.whole.arms)
    return [spellings[arm] for arm in dict.fromkeys(order)]


def other_characteristics(read: Sequence[EndpointRead]) -> list[str]:
    """Return the names of the patient characteristics that were read, other than age and sex."""
    kept = next(iter(read[0].whole.characteristics.values()))
    return [name for name in kept if name not in (AGE, SEX)]


def stated_unit(read: Sequence[EndpointRead]) -> TimeUnit | None:
    """Return the first endpoint's unit of time, or None unless the file gives one for them all.

    `parts` converts every endpoint to this unit.
    """
    units = [endpoint.whole.unit for endpoint in read]
    return units[0] if None not in units else None


def check_units(read: Sequence[EndpointRead]) -> None:
    """Raise `InputError` if the endpoints' units differ and one is unknown."""
    units = {endpoint.whole.unit for endpoint in read}
    if len(units - {None}) > 1 and None in units:
        raise InputError("The endpoints' headers give different units of time, and one gives none.")


def named_arms(read: Sequence[EndpointRead], names: Names) -> list[dict[str, Mapping[str, Arm]]]:
    """Return each endpoint's arms by subgroup ("" for all patients), as they would be stored.

    While two have the same new name, the file's names are used, so that neither disappears.
    """
    if len(set(names.arms.values())) < len(names.arms):
        names = names._replace(arms={arm: arm for arm in names.arms})
    if len(set(names.subgroups.values())) < len(names.subgroups):
        names = names._replace(subgroups=subgroup_names(read))
    unit = stated_unit(read)
    return [
        {
            names.subgroups[subgroup] if subgroup else "": _part(trial, names, unit).arms
            for subgroup, trial in endpoint.groups.items()
        }
        for endpoint in read
    ]


def parts(read: Sequence[EndpointRead], names: Names) -> list[TrialPart]:
    """Return a trial part for each endpoint and subgroup, under the facilitator's names."""
    if {AGE, SEX} & set(names.characteristics.values()):
        raise InputError(
            f"“{AGE}” and “{SEX}” are reserved. Give the other characteristics other names."
        )
    check_units(read)
    unit = stated_unit(read)
    named = list(zip(read, names.endpoints, strict=True))
    overall = next((found.groups for found, endpoint in named if endpoint.kind == "overall"), {})
    return [
        _part(trial, names, unit)._replace(
            endpoint=endpoint,
            subgroup=names.subgroups[subgroup] if subgroup else "",
            correlations=_correlations(trial, overall.get(subgroup), names),
        )
        for found, endpoint in named
        for subgroup, trial in found.groups.items()
    ]


def _arms(trial: Trial, names: Names) -> dict[str, str]:
    """Map the facilitator's name for each of a trial's arms to its name in the file."""
    spelt = {arm_key(arm): arm for arm in trial.arms}
    return {new: spelt[arm_key(old)] for old, new in names.arms.items() if arm_key(old) in spelt}


def _correlations(trial: Trial, overall: Trial | None, names: Names) -> dict[str, float | None]:
    """Return each arm's correlation between this endpoint and overall survival."""
    if overall is None or overall is trial:
        return {}
    ours, theirs = _arms(trial, names), _arms(overall, names)
    correlations = {}
    for arm, old in ours.items():
        if arm not in theirs:
            continue
        same = theirs[arm]
        pair = linked(
            trial.arms[old], trial.origins[old], overall.arms[same], overall.origins[same]
        )
        if pair:
            correlations[arm] = endpoint_correlation(*pair)
    return correlations


def _part(trial: Trial, names: Names, unit: TimeUnit | None) -> TrialPart:
    arms = _arms(trial, names)
    reading = [
        f"Arm “{old}” is called “{new}”." for new, old in arms.items() if code(old) != code(new)
    ]
    factor = DAYS[trial.unit] / DAYS[unit] if unit and trial.unit else 1
    if factor != 1:
        reading.append(f"Times were turned from {trial.unit} into {unit}.")
    labels = names.characteristics
    return TrialPart(
        {new: trial.arms[old].rescaled(factor) for new, old in arms.items()},
        characteristics={
            new: {
                labels.get(name, name): cells for name, cells in trial.characteristics[old].items()
            }
            for new, old in arms.items()
        },
        reading=[*trial.reading, *reading],
    )
