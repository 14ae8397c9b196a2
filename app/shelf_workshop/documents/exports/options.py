"""The options of a download, read from the text that a page or an address gives."""

from collections.abc import Mapping
from dataclasses import replace

from elicitation_core.errors import InputError
from elicitation_core.numbers import parse_number
from elicitation_core.survival.evidence import DAYS
from elicitation_core.survival.fitted import ANALYSES
from shelf_workshop.documents.curve_files import CurveRequest
from shelf_workshop.workshop.queries.curve_rows import USUAL_CORRELATION, CurveRows
from shelf_workshop.workshop.queries.curve_set import CurveSet

MAX_DRAWS = 1_000_000
# Of each model, in a file of the whole appraisal.
USUAL_DRAWS = 1000
Options = Mapping[str, str]


def whole_number(text: str, name: str, least: int, most: int) -> int:
    """Read a whole number within limits. `name` says which option it is in a refusal."""
    if not (text.strip().isdecimal() and len(text) < 12 and least <= int(text) <= most):
        raise InputError(f"{name} must be a whole number from {least} to {most:,}.")
    return int(text)


def draws_and_seed(options: Options) -> tuple[int, int]:
    """Read the number of random draws and their seed, which are 10,000 and 1 by default."""
    draws = options.get("n", "10000").replace(",", "")
    return (
        whole_number(draws, "The number of draws", 1, MAX_DRAWS),
        whole_number(options.get("seed", "1"), "The seed", 0, 2**32),
    )


def rival_view(options: Options) -> int:
    """Read which of a result's two rival views is wanted, counting from 0."""
    return whole_number(options.get("view", "0"), "The view", 0, 1)


def _number(options: Options, option: str, name: str, usual: float) -> float:
    try:
        return parse_number(options[option]) if option in options else usual
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def curve_request(among: CurveSet, options: Options) -> CurveRequest:
    """Read the analysis, draws, seed, correlation and cycle length for an export of curves.

    With no `unit`, a `cycle` is in the curves' own unit. With neither, it is a week.
    """
    own = (among.curves or [among.shortest])[0].analysis.time_unit
    asked = options.get("unit", own if "cycle" in options else "weeks")
    unit = next((unit for unit in DAYS if unit == asked), None)
    if unit is None:
        raise InputError(f"The cycle's unit must be one of {', '.join(DAYS)}.")
    assumed = _number(options, "correlation", "The correlation", USUAL_CORRELATION)
    named = options.get("analysis") or among.base_case
    kind = next((kind for kind in ANALYSES if kind == named), None)
    if kind is None:
        raise InputError(f"The analysis must be one of {', '.join(ANALYSES)}.")
    return CurveRequest(
        CurveRows(replace(among, base_case=kind), *draws_and_seed(options), assumed),
        _number(options, "cycle", "The cycle length", 1),
        unit,
        base_case=among.base_case,
        all_bayesian=options.get("all_bayesian") == "1",
    )
