"""The files that can be taken away from a workshop, and who may take each."""

import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from elicitation_core.errors import InputError
from elicitation_core.files.shelf_csv import write_panel, write_trial
from elicitation_core.report import html, word
from elicitation_core.report.record import record
from elicitation_core.workshop.findings import Findings
from elicitation_core.workshop.live import Workshop
from elicitation_core.workshop.seats import Seat
from elicitation_core.workshop.session import Session

RECORD_WRITERS: dict[str, Callable[[Session], bytes]] = {
    ".docx": lambda session: word.write(record(session)),
    ".html": lambda session: html.write(record(session)),
}


MAX_DRAWS = 1_000_000
Options = Mapping[str, str]


@dataclass(frozen=True)
class Export:
    """`write` refuses a seat that may not have the file."""

    media_type: str
    write: Callable[[Workshop, Seat, Options], bytes]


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


EXPORTS = {
    "record.docx": Export(
        "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
        lambda workshop, seat, _: RECORD_WRITERS[".docx"](workshop.session(seat)),
    ),
    "record.html": Export(
        "text/html", lambda workshop, seat, _: RECORD_WRITERS[".html"](workshop.session(seat))
    ),
    "session.json": Export(
        "application/json",
        lambda workshop, seat, _: workshop.session(seat).model_dump_json(indent=1).encode(),
    ),
    "samples.csv": Export("text/csv", _samples),
    "judgements.csv": Export("text/csv", _by_letter),
    "judgements-confidential.csv": Export("text/csv", _by_name),
    "trial-confidential.csv": Export(
        "text/csv",
        lambda workshop, seat, options: write_trial(
            workshop.dataset(seat, options.get("data", ""))
        ),
    ),
    "backup-confidential.json": Export(
        "application/json",
        lambda workshop, seat, _: workshop.backup(seat).model_dump_json().encode(),
    ),
}
