"""The files that can be taken away from a workshop, and who may take each."""

import io
import re
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from elicitation_core.errors import InputError
from elicitation_core.files.shelf_csv import write_panel, write_trial
from elicitation_core.report import html, word
from elicitation_core.report.document import Document
from elicitation_core.report.dossier import dossier
from elicitation_core.report.record import record
from elicitation_core.workshop.findings import Findings
from elicitation_core.workshop.live import NoAccessError, Workshop
from elicitation_core.workshop.seats import TEAM, Seat

WRITERS: dict[str, Callable[[Document], bytes]] = {".docx": word.write, ".html": html.write}
MAX_DRAWS = 1_000_000
ATTACHMENT = "attachment"
Options = Mapping[str, str]
# It refuses a seat that may not have the file.
Export = Callable[[Workshop, Seat, Options], bytes]


def whole_number(text: str, name: str, least: int, most: int) -> int:
    if not (text.strip().isdecimal() and len(text) < 12 and least <= int(text) <= most):
        raise InputError(f"{name} must be a whole number from {least} to {most:,}.")
    return int(text)


def draws_and_seed(options: Options) -> tuple[int, int]:
    return (
        whole_number(
            options.get("n", "10000").replace(",", ""), "The number of draws", 1, MAX_DRAWS
        ),
        whole_number(options.get("seed", "1"), "The seed", 0, 2**32),
    )


def _findings(workshop: Workshop, seat: Seat, options: Options) -> Findings:
    for findings in workshop.session(seat).quantities:
        if findings.quantity.id == options.get("quantity"):
            return findings
    raise InputError("There is no such quantity.")


def _samples(workshop: Workshop, seat: Seat, options: Options) -> bytes:
    result = _findings(workshop, seat, options).result
    if result is None:
        raise InputError("No distribution has been agreed for that quantity.")
    n, seed = draws_and_seed(options)
    generator = np.random.default_rng(seed)
    columns = [outcome.proposal.distribution.rvs(n, generator) for outcome in result.outcomes]
    content = io.BytesIO()
    header = "value" if len(columns) == 1 else "view_1,view_2"
    np.savetxt(content, np.column_stack(columns), "%.12g", ",", header=header, comments="")
    return content.getvalue()


def _by_letter(workshop: Workshop, seat: Seat, options: Options) -> bytes:
    findings = _findings(workshop, seat, options)
    method, scale = findings.quantity.method, findings.quantity.scale
    return write_panel(findings.statements, method, scale, options.get("layout", ""))


def _by_name(workshop: Workshop, seat: Seat, options: Options) -> bytes:
    quantity = _findings(workshop, seat, options).quantity
    statements = workshop.statements_by_name(seat, quantity.id)
    return write_panel(statements, quantity.method, quantity.scale, options.get("layout", ""))


def _record(suffix: str, workshop: Workshop, seat: Seat, _: Options) -> bytes:
    return WRITERS[suffix](record(workshop.session(seat)))


def _dossier(suffix: str, workshop: Workshop, seat: Seat, _: Options) -> bytes:
    workshop.role(seat, "expert", *TEAM)
    view, _version = workshop.view(seat)
    if not (view.dossier_is_open or view.console):
        raise NoAccessError("The dossier is not ready yet.")
    return WRITERS[suffix](dossier(view, lambda digest: workshop.attachment(seat, digest)[1]))


EXPORTS: dict[str, Export] = {
    **{f"record{suffix}": partial(_record, suffix) for suffix in WRITERS},
    **{f"dossier{suffix}": partial(_dossier, suffix) for suffix in WRITERS},
    "session.json": lambda shop, seat, _: shop.session(seat).model_dump_json(indent=1).encode(),
    "samples.csv": _samples,
    "judgements.csv": _by_letter,
    "judgements-confidential.csv": _by_name,
    "trial-confidential.csv": lambda shop, seat, options: write_trial(
        shop.dataset(seat, options.get("data", ""))
    ),
    "backup-confidential.json": lambda shop, seat, _: shop.backup(seat).model_dump_json().encode(),
}


def download(name: str, workshop: Workshop, seat: Seat, options: Options) -> tuple[str, bytes]:
    """A file's own name, and its content."""
    if name == ATTACHMENT:
        attachment, content = workshop.attachment(seat, options.get("file", ""))
        return attachment.name, content
    if name not in EXPORTS:
        raise NoAccessError("There is no such file.")
    content = EXPORTS[name](workshop, seat, options)
    if name.startswith(("samples", "judgements")):
        words = re.findall(r"\w+", _findings(workshop, seat, options).quantity.name.lower())
        name = "-".join([*words[:8], name])
    return name, content
