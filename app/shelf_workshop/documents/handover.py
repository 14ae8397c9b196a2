"""Survival for other software: curves for an economic model, and tables for Bayesian packages."""

import csv
import io
import math
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, permutations

import numpy as np

from elicitation_core.errors import InputError
from elicitation_core.files.bayesian import Handover, for_expertsurv, for_survextrap
from elicitation_core.numbers import number, ordinal
from elicitation_core.survival.catalogue import LIFETIMES
from elicitation_core.survival.selection import Analysis
from elicitation_core.version import __version__
from shelf_workshop.charts.spec import Table
from shelf_workshop.documents.wording import cells
from shelf_workshop.documents.writers.excel import workbook
from shelf_workshop.workshop.meeting.rio import Proposal
from shelf_workshop.workshop.questions.cells import lies_under, other_endpoints
from shelf_workshop.workshop.questions.implications import Beliefs
from shelf_workshop.workshop.questions.quantities import Quantity, Survival

MAX_CYCLES = 10_000
MAX_CELLS = {".csv": 25_000_000, ".xlsx": 5_100_000}


@dataclass(frozen=True)
class CurveRequest:
    """A request for a file of drawn curves. `cycle` is in the analysis's unit of time."""

    analysis: Analysis
    model: str
    cycle: float
    n: int
    seed: int

    def times(self, suffix: str) -> np.ndarray:
        """Return each cycle's time, from zero to the first that reaches the horizon."""
        horizon = self.analysis.horizon
        if not horizon / MAX_CYCLES <= self.cycle <= horizon:
            raise InputError(f"Choose a cycle that fits the horizon 1 to {MAX_CYCLES:,} times.")
        cycles = math.ceil(horizon / self.cycle - 1e-9)
        if self.n * (cycles + 1) > MAX_CELLS[suffix]:
            most = MAX_CELLS[suffix] // (cycles + 1)
            raise InputError(f"With {cycles:,} cycles, a {suffix} file can hold {most:,} curves.")
        return self.cycle * np.arange(cycles + 1)

    def write(
        self,
        suffix: str,
        quantity: Quantity,
        beliefs: Beliefs,
        no_life_table: str,
        among: Iterable[Quantity],
    ) -> bytes:
        """A row for each curve, under a header of times. `no_life_table` is why none applies."""
        analysis, times = self.analysis, self.times(suffix)
        drawn = analysis.curves(self.model, self.n, self.seed)
        survival = drawn.at(times)[beliefs.in_joint_order(quantity.id, drawn.elicited, self.seed)]
        if suffix == ".csv":
            content = io.BytesIO()
            header = ",".join(["draw", *(number(time, 10) for time in times)])
            rows = np.column_stack([np.arange(1, self.n + 1), survival])
            np.savetxt(content, rows, "%.8g", ",", header=header, comments="")
            return content.getvalue()
        aim: list[list[object]] = [
            ["T", analysis.target],
            ["The experts' 5th, 50th and 95th percentiles", *analysis.rio.ppf([0.05, 0.5, 0.95])],
        ]
        about: list[list[object]] = [
            ["Quantity", cells.title(quantity)],
            ["Model", LIFETIMES[self.model].label],
            ["The data end at", analysis.arm.follow_up],
            *([["Curves", "From the data alone"]] if analysis.is_unaided else aim),
            ["Times are in", analysis.time_unit],
            ["Cycle", self.cycle],
            ["Seed", self.seed],
            ["Life table", analysis.background.table.citation if analysis.background else "None"],
            ["Software", f"shelf-workshop {__version__}"],
        ]
        if no_life_table and not analysis.background:
            about.insert(-1, ["Why none applies", no_life_table])
        if warning := unpaired(quantity, among):
            about.append(["Other endpoints", warning])
        about += map(list, quantity.survival.cell.items()) if quantity.survival else []
        curves = ([i, *row.tolist()] for i, row in enumerate(survival.round(10), 1))
        return workbook({"Survival": chain([["Draw", *times.tolist()]], curves), "About": about})


def unpaired(quantity: Quantity, among: Iterable[Quantity]) -> str:
    """Warn that its curves can cross another endpoint's, if they are such that they should not."""
    parts = {
        part.outcome: None
        for other in other_endpoints(quantity, among)
        for part, whole in permutations([quantity.survival, other.survival])
        if part and whole and lies_under(part, whole)
    }
    if not parts:
        return ""
    state = " or ".join(parts)
    return (
        "The endpoints' rows are not paired. Each endpoint's curves are drawn separately, so the "
        f"same row of two files can have more patients {state} than alive. At each time, a "
        f"partitioned survival model must take the smaller of the two as the share who are {state}."
    )


def for_bayes(proposal: Proposal, survival: Survival) -> Handover:
    """Return the table for expertsurv, or for survextrap if survival is conditional."""
    if survival.given is None:
        return for_expertsurv(proposal.distribution)
    return for_survextrap(proposal.distribution, survival.given, survival.target)


def caution(handover: Handover, survival: Survival) -> str:
    twice = "may still count" if survival.given else "counts"
    arm = " A model with covariates needs an arm column too: add one, with this arm's value."
    return (
        f"This is for {handover.package} alone: it describes patients {survival.state} "
        f"({survival.group}). It differs from the experts' distribution by at most "
        f"{100 * handover.error:.1f} percentage points of probability. "
        f"The experts saw the trial, so updating on it as well {twice} it twice. "
        "Check that the fitted posterior for this quantity matches their percentiles (TSD 26, "
        f"Recommendation 21).{arm if handover.package == 'survextrap' else ''}"
    )


def percentiles(handover: Handover, proposal: Proposal) -> Table:
    rows = [
        [ordinal(level), number(value, 4), number(handover.distribution.ppf(level / 100), 4)]
        for level, value in proposal.percentiles.items()
    ]
    return Table(["Percentile", "The experts", "As exported"], rows)


def bayes_archive(proposal: Proposal, survival: Survival) -> bytes:
    """Return a zip file of the package's table, and the percentiles to check it by."""
    handover, content = for_bayes(proposal, survival), io.BytesIO()
    check = percentiles(handover, proposal)
    with zipfile.ZipFile(content, "w") as archive:
        for name, rows in (
            (handover.package, [handover.header, *handover.rows]),
            ("experts-percentiles", [check.header, *check.rows]),
        ):
            csv.writer(text := io.StringIO()).writerows(rows)
            archive.writestr(f"{name}.csv", text.getvalue())
        archive.writestr(
            "check.txt", f"{caution(handover, survival)}\nTimes are in {survival.time_unit}.\n"
        )
    return content.getvalue()
