"""Writes what each trial is compared with, and whether it was adjusted for treatment switching."""

from collections.abc import Iterable, Mapping, Sequence

from elicitation_core.numbers import listed
from shelf_workshop.declared_text import PUBLIC, public
from shelf_workshop.documents.document import Document, TablePart
from shelf_workshop.presentation import comparators as wording
from shelf_workshop.workshop.meeting.findings import Findings
from shelf_workshop.workshop.privacy.basis import basis, of_the_same_trial
from shelf_workshop.workshop.privacy.session import Session
from shelf_workshop.workshop.questions.comparisons import IndirectComparator, Switching
from shelf_workshop.workshop.questions.quantities import Survival


def _first_curve_by_trial(quantities: Iterable[Findings]) -> dict[str, Survival]:
    curves: dict[str, Survival] = {}
    for findings in quantities:
        if survival := findings.quantity.survival:
            curves.setdefault(survival.trial_id, survival)
    return curves


def write_switching(
    doc: Document,
    quantities: Sequence[Findings],
    names: Mapping[str, str],
    stated: Mapping[str, Switching | None],
) -> None:
    """Write a paragraph for each trial that is labelled as adjusted or not for switching.

    `names` and `stated` give the trial's name and its label, by dataset.
    """
    for trial, curve in _first_curve_by_trial(quantities).items():
        if switching := stated.get(curve.dataset):
            lead = f"Treatment switching: {names[curve.dataset]}."
            of = basis("trial", of_the_same_trial(trial, quantities))
            doc.say(wording.switching(switching), lead, of)


def write(doc: Document, session: Session) -> None:
    """Write each trial's label for switching, its comparator and any indirect comparators."""
    current = [findings for findings in session.quantities if not findings.superseded]
    names = {digest: source.name for digest, source in session.datasets.items()}
    stated = {digest: source.switching for digest, source in session.datasets.items()}
    write_switching(doc, current, names, stated)
    curves = _first_curve_by_trial(current)
    targets = _first_curve_by_trial(f for f in current if not f.quantity.seed)
    if unstated := [names[c.dataset] for c in targets.values() if not stated[c.dataset]]:
        which = f" for {listed(unstated)}" if len(unstated) < len(targets) else ""
        said = f"Whether the data were adjusted for treatment switching was not recorded{which}."
        doc.say(said, "Treatment switching.", PUBLIC)
    for trial, curve in curves.items():
        if curve.comparator is None:
            continue
        control_trial, arm = curve.comparator
        said = f"The comparator was “{arm}”"
        if control_trial != trial:
            said += ", an external control, so the comparison is not randomised"
        lead = f"Comparator: {names[curve.dataset]}." if len(curves) > 1 else "Comparator."
        doc.say(f"{said}.", lead, PUBLIC)
    for comparator in session.indirect_comparators:
        _indirect(doc, comparator, of_the_same_trial(comparator.reference.trial, current))


def _indirect(doc: Document, comparator: IndirectComparator, trial: Sequence[Findings]) -> None:
    curves = {s.dataset: s for findings in trial if (s := findings.quantity.survival)}
    rows = []
    for dataset, curve in curves.items():
        if dataset in comparator.ratios:
            endpoint = curve.endpoint.name if curve.endpoint else curve.heading
            part = ", ".join(filter(None, [endpoint, curve.subgroup]))
            rows.append([part, wording.hazard_ratio(comparator.ratios[dataset])])
    if not rows:
        return
    name, reference = comparator.name, comparator.reference.arm
    said = (
        f"Survival with “{name}” was not elicited. It was derived from hazard ratios against "
        f"“{reference}”. {wording.direction(name, reference)}"
    )
    source = f" Source: {comparator.source}" if comparator.source else ""
    doc.say(said + source, "Indirect comparator.", PUBLIC)
    doc.shared_table(
        f"Hazard ratios of “{name}” to “{reference}”.",
        ["Endpoint", public(wording.RATIO)],
        [TablePart("", rows, basis("trial", trial))],
    )
