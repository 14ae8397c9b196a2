"""A trial as a grid of endpoints, arms and subgroups, and the order of its cells."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from elicitation_core.survival.evidence import DAYS, TimeUnit
from shelf_workshop.workshop.questions.datasets import DatasetFacts, by_trial
from shelf_workshop.workshop.questions.endpoints import Endpoint
from shelf_workshop.workshop.questions.quantities import Quantity, Survival, curve_of

# The places of a cell's trial, subgroup, endpoint and arm.
Rank = tuple[int, int, int, int]


class Cell(NamedTuple):
    """One arm of one endpoint, in one subgroup or in all patients."""

    facts: DatasetFacts
    arm: str

    @property
    def subgroup(self) -> str:
        return self.facts.subgroup

    @property
    def curve(self) -> str:
        return curve_of(self.facts.digest, self.arm)


class Grid(NamedTuple):
    """The datasets of one trial. Not every subgroup need have every endpoint and arm."""

    datasets: Sequence[DatasetFacts]

    @property
    def subgroups(self) -> list[str]:
        """All patients come first, as "", and then the subgroups as they were stored."""
        return sorted(dict.fromkeys(facts.subgroup for facts in self.datasets), key=bool)

    @property
    def endpoints(self) -> list[Endpoint | None]:
        """Overall survival comes first, because it bounds the others."""
        stored = dict.fromkeys(facts.endpoint for facts in self.datasets)
        return sorted(stored, key=lambda endpoint: not (endpoint and endpoint.kind == "overall"))

    @property
    def arms(self) -> list[str]:
        return list(dict.fromkeys(arm.name for facts in self.datasets for arm in facts.arms))

    @property
    def usual_subgroups(self) -> list[str]:
        """Those that were split off on import were split off to be asked about."""
        return [subgroup for subgroup in self.subgroups if subgroup] or [""]

    @property
    def cells(self) -> list[Cell]:
        return [Cell(facts, arm.name) for facts in self.datasets for arm in facts.arms]

    def cell(self, subgroup: str, endpoint: Endpoint | None, arm: str) -> Cell | None:
        wanted = subgroup, endpoint, arm
        return next(
            (c for c in self.cells if (c.subgroup, c.facts.endpoint, c.arm) == wanted), None
        )

    def follow_up(self, unit: TimeUnit) -> float:
        """The longest of any arm."""
        days = (a.follow_up * DAYS[facts.time_unit] for facts in self.datasets for a in facts.arms)
        return max(days) / DAYS[unit]

    @property
    def usual_unit(self) -> TimeUnit:
        return "years" if self.follow_up("years") >= 1 else self.datasets[0].time_unit


def meeting_rank(cell: Survival, datasets: Sequence[DatasetFacts]) -> Rank:
    """A meeting finishes an endpoint while its hazard discussion is fresh, subgroup by subgroup."""
    trials = by_trial(datasets)
    grid = Grid(trials[cell.trial_id])
    return (
        list(trials).index(cell.trial_id),
        grid.endpoints.index(cell.endpoint),
        grid.subgroups.index(cell.subgroup),
        grid.arms.index(cell.arm),
    )


def places_among(
    added: Sequence[Quantity], known: Sequence[Quantity], rank: Callable[[Survival], Rank]
) -> dict[str, str]:
    """For each added quantity, the first known one of its trial that should come after it."""
    ranks = {q.id: rank(q.survival) for q in (*added, *known) if q.survival and q.is_extrapolated}
    places: dict[str, str] = {}
    for new in added:
        own = ranks[new.id]
        for other in known:
            if (theirs := ranks.get(other.id)) and theirs[0] == own[0] and theirs > own:
                places.setdefault(new.id, other.id)
    return places
