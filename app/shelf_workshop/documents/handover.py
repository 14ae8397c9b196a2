"""Exports an elicited distribution as input for the R packages expertsurv and survextrap."""

import csv
import io
import zipfile

from elicitation_core.files.bayesian import Handover, for_expertsurv, for_survextrap
from elicitation_core.numbers import number, ordinal, points
from shelf_workshop.charts.spec import Table
from shelf_workshop.workshop.meeting.rio import Proposal
from shelf_workshop.workshop.questions.quantities import Survival


def for_bayes(proposal: Proposal, survival: Survival) -> Handover:
    """Return a result as input for expertsurv, or for survextrap if survival is conditional."""
    if survival.given is None:
        return for_expertsurv(proposal.distribution)
    return for_survextrap(proposal.distribution, survival.given, survival.target)


def caution(handover: Handover, survival: Survival) -> str:
    """Return the caveats on using an exported distribution in a Bayesian survival package.

    They cover whom it describes, its approximation error, and counting the trial twice.
    """
    twice = "may still count" if survival.given else "counts"
    arm = " A model with covariates needs an arm column too: add one, with this arm's value."
    error = (
        f"Its probabilities differ from the experts' by at most {points(handover.error)} "
        "percentage points."
        if handover.error >= 0.0005
        else "Its parameters reproduce that distribution almost exactly."
    )
    return (
        f"This table is for the {handover.package} R package only. It gives the experts' "
        f"distribution for the proportion of patients {survival.state} ({survival.group}). "
        f"{error} The experts saw the trial's data, so fitting a model to both their "
        f"distribution and those data {twice} the trial twice. Check that the fitted posterior "
        "for this quantity matches the experts' percentiles "
        f"(TSD 26, Recommendation 21).{arm if handover.package == 'survextrap' else ''}"
    )


def percentiles(handover: Handover, proposal: Proposal) -> Table:
    """Return a table comparing the experts' percentiles with the exported distribution's."""
    rows = [
        [ordinal(level), number(value, 4), number(handover.distribution.ppf(level / 100), 4)]
        for level, value in proposal.percentiles.items()
    ]
    return Table(["Percentile", "The experts", "As exported"], rows)


def bayes_archive(proposal: Proposal, survival: Survival) -> bytes:
    """Return a zip file of the input for expertsurv or survextrap, with percentiles to check."""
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
