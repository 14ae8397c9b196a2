"""Writes each kind of download.

Every function writes to the request's file and returns a name for it. The workshop refuses a seat
that may not have what the file is made from.
"""

import zipfile
from collections.abc import Callable
from typing import IO

import numpy as np

from elicitation_core.errors import InputError
from elicitation_core.files.excalibur import write_study
from elicitation_core.numbers import number
from shelf_workshop.documents import curve_files, editions, forms
from shelf_workshop.documents.curve_files import CurveRequest, Progress
from shelf_workshop.documents.exports.options import (
    USUAL_DRAWS,
    curve_request,
    draws_and_seed,
    rival_view,
)
from shelf_workshop.documents.exports.request import ExportRequest
from shelf_workshop.documents.file_names import slug
from shelf_workshop.documents.handover import bayes_archive
from shelf_workshop.files.shelf_panels import write_panel, write_trial
from shelf_workshop.presentation import relations
from shelf_workshop.workshop.meeting.beliefs import beliefs_of
from shelf_workshop.workshop.privacy.redaction import redacted
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.queries.rival_views import result_samples
from shelf_workshop.workshop.queries.scores import Panel


def document(request: ExportRequest) -> str:
    """Write a report, record, dossier, addendum, slide deck or pack of figures."""
    edition = editions.for_seat(
        request.name, request.workshop, request.seat, request.redact, request.cut
    )
    request.out.write(request.write_document(edition, request.progress))
    return edition.name


def session_data(serialise: Callable[[Session], bytes], request: ExportRequest) -> str:
    """Write the session, or its redacted copy, in the format that `serialise` gives."""
    session = editions.session_for(request.name, request.workshop, request.seat, request.cut)
    request.out.write(serialise(redacted(session) if request.redact else session))
    return editions.session_file_name(request.name, session, request.redact)


def all_forms(request: ExportRequest) -> str:
    """Write a zip archive with every expert's form and email."""
    workshop = request.workshop
    content = forms.forms_archive(workshop, request.seat, request.progress, request.write_document)
    request.out.write(content)
    return editions.file_name(request.name, bool(workshop.state.privacy.confidential))


def one_form(request: ExportRequest) -> str:
    """Write one expert's form as an Excel workbook."""
    request.out.write(forms.own_form(request.workshop, request.seat, request.options))
    expert = request.options.get("expert", request.seat.id)
    return forms.form_name(expert, request.workshop.state.name(expert))


def samples(request: ExportRequest) -> str:
    """Write random samples of a quantity's result as CSV, with a column for each rival view."""
    findings, session = request.findings, request.session
    if findings.result is None:
        raise InputError("No distribution has been agreed for that quantity.")
    n, seed = draws_and_seed(request.options)
    columns = result_samples(findings, session.quantities, session.relations, n, seed)
    header = "value" if len(columns) == 1 else "view_1,view_2"
    np.savetxt(request.out, np.column_stack(columns), "%.12g", ",", header=header, comments="")
    return request.name_for_quantity()


def joint_samples(request: ExportRequest) -> str:
    """Write joint random samples of an accepted relation's inputs and outputs as CSV."""
    session = request.session
    accepted = {r.relation.id: r.relation for r in session.relations if r.accepted}
    if (relation := accepted.get(request.options.get("relation", ""))) is None:
        raise InputError("The group has accepted no such relation.")
    beliefs = beliefs_of(session.quantities, session.relations)
    n, seed = draws_and_seed(request.options)
    request.out.write(relations.samples(beliefs, relation, n, seed, session.quantities))
    # Two names can differ only in their signs, as “a + b” and “a − b” do.
    return "-".join([slug(relation.name), relation.id, request.name])


def judgements(request: ExportRequest, by_name: bool = False) -> str:
    """Write a quantity's judgements as CSV for the SHELF R apps, by letter or by name."""
    quantity, statements = request.findings.quantity, request.findings.statements
    if by_name:
        statements = request.workshop.statements_by_name(request.seat, quantity.id)
    layout = request.options.get("layout", "")
    request.out.write(write_panel(statements, quantity.method, quantity.scale, layout))
    return request.name_for_quantity()


def excalibur_study(request: ExportRequest, by_name: bool = False) -> str:
    """Write a zip archive of Excalibur's two files, with a key to the experts' numbers."""
    if by_name:
        study = request.workshop.panel(request.seat).study()
    else:
        study = Panel.shown(request.session.quantities).study()
    with zipfile.ZipFile(request.out, "w") as archive:
        for suffix, text in zip((".dtt", ".rls"), write_study(study), strict=True):
            archive.writestr(f"study{suffix}", text)
        key = "".join(f"{n} {expert}\n" for n, expert in enumerate(study.experts, 1))
        archive.writestr("experts.txt", key)
    return request.name


def bayesian_inputs(request: ExportRequest) -> str:
    """Write a zip archive of a survival result's inputs for expertsurv and survextrap."""
    findings = request.findings
    outcomes = findings.result.outcomes[rival_view(request.options) :] if findings.result else []
    if not (outcomes and findings.quantity.survival):
        raise InputError("No distribution for survival has been agreed for that quantity.")
    request.out.write(bayes_archive(outcomes[0].proposal, findings.quantity.survival))
    return request.name_for_quantity()


def trial_data(request: ExportRequest) -> str:
    """Write one dataset's patient-level data as CSV."""
    digest = request.options.get("data", "")
    request.out.write(write_trial(request.workshop.dataset(request.seat, digest)))
    facts = request.workshop.state.needed_data.get(digest)
    return "-".join(filter(None, [slug(facts.part) if facts else "", request.name]))


def backup(request: ExportRequest) -> str:
    """Write the complete backup of the workshop as JSON."""
    request.out.write(request.workshop.backup(request.seat).model_dump_json().encode())
    return request.name


def attachment(request: ExportRequest) -> str:
    """Write a file that is attached to the dossier."""
    attached, content = request.workshop.attachment(request.seat, request.options.get("file", ""))
    request.out.write(content)
    return attached.name


def whole_appraisal(
    write: Callable[[CurveRequest, IO[bytes], Progress], None], request: ExportRequest
) -> str:
    """Write the sampled curves of every quantity, in the format that `write` gives."""
    workshop, seat, cut = request.workshop, request.seat, request.cut
    with workshop.lock:
        among = workshop.curve_set(seat, cut)
        session = workshop.addendum(seat, cut) if cut else request.session
    curves = curve_request(among, {"n": str(USUAL_DRAWS), **request.options})
    write(curves.labelled(session), request.out, request.progress)
    mark = ["confidential"] if session.confidential else []
    return "-".join([*_later_cut(request), *mark, request.name])


def one_models_curves(request: ExportRequest) -> str:
    """Write one model's sampled curves for one quantity as CSV."""
    options = request.options
    among = request.workshop.curve_set(request.seat, request.cut)
    curve = among.find(options.get("quantity", ""), rival_view(options))
    curves, model = curve_request(among.around(curve), options), options.get("model", "")
    if not model:
        raise InputError("Name a model that has been carried forward.")
    curve_files.write_wide(curves, model, options.get("under", ""), request.out, request.progress)
    # The file has no place for these, since programs read its header as numbers.
    details, rows = [*_later_cut(request), slug(model)], curves.rows
    if curves.analysis != "calibrated":
        details.append(curves.analysis)
    if pair := among.pair_of(curve):
        details += ["under", slug(options.get("under") or rows.usual(pair.whole, curves.analysis))]
    if any(rows.is_assumed(p) and p.part is curve for p in among.pairs):
        details += ["assumed-correlation", number(rows.assumed, 3)]
    return request.name_for_quantity(*details, "in", curve.analysis.time_unit)


def _later_cut(request: ExportRequest) -> list[str]:
    cut = request.workshop.state.later_cuts.get(request.cut)
    return [f"later-cut-{cut.number}"] if cut else []
