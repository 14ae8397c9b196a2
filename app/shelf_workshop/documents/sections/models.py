"""Writes which survival models were excluded, which is the base case, and how well it fits."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from elicitation_core import numbers
from elicitation_core.survival.appraisal import Appraisal
from elicitation_core.survival.catalogue import JOINT, LIFETIMES, is_joint
from elicitation_core.survival.joint_selection import ROLES, shared_families, total_aics
from shelf_workshop.charts import model_fit
from shelf_workshop.declared_text import PUBLIC, compose, public, sensitive
from shelf_workshop.documents.document import Document, TablePart
from shelf_workshop.documents.sections import evidence
from shelf_workshop.documents.sections.extrapolations import Extrapolations, curve_name
from shelf_workshop.documents.sections.groups import GroupMember, QuantityGroup, in_batches
from shelf_workshop.presentation import gains
from shelf_workshop.workshop.meeting.model_choice import ModelChoice

_KEY = (
    "The next table marks the models that were carried forward as “Kept”, and gives the reason "
    "for excluding each of the others. A number in brackets shows how far the model's AIC was "
    "above the lowest. An entry about the hazard or survival shows how the model's extrapolation "
    "conflicted with the experts' judgements. “Not fitted” means that no valid estimate could be "
    "obtained."
)
_EARLIER_KEY = " “Duplicate” means that a better-fitting model gave almost the same mean."
MOST_COLUMNS = 4
_CATALOGUE = [*LIFETIMES, *(JOINT + name for name in LIFETIMES)]


def in_catalogue_order(appraisal: Appraisal) -> list[str]:
    """Return the name of every model that was tried, with any uploaded curves last.

    An order that depended on fit or failure would show through in a redacted copy.
    """
    tried = [*appraisal.candidates, *appraisal.failures]
    return [name for name in _CATALOGUE if name in tried] + sorted(set(tried) - set(_CATALOGUE))


def model_labels(members: Iterable[GroupMember]) -> dict[str, str]:
    """Return the label of every model that was tried on any of these curves, by its name."""
    labels = {}
    for member in members:
        appraisal = member.choice.appraisal
        for name in in_catalogue_order(appraisal):
            label = appraisal.label(name)
            labels[name] = public(label) if name in _CATALOGUE else label
    return labels


def is_repeat(choice: ModelChoice, model: str) -> bool:
    """Return whether an earlier release left a model out for resembling a better-fitting one."""
    candidate = choice.appraisal.candidates[model]
    return bool(candidate.repeats) and choice.excluded.get(model) == candidate.proposed


def _why_excluded(choice: ModelChoice, model: str) -> str:
    """Return the reason for excluding a model, in a few words."""
    excluded, candidate = choice.excluded[model], choice.appraisal.candidates[model]
    if excluded != candidate.proposed:
        return "Study team's decision"
    if is_repeat(choice, model):
        return "Duplicate"
    if excluded.step == 1:
        if candidate.aic_gap is None:
            return "Poor fit"
        gap = numbers.information_criterion(candidate.aic_gap)
        return f"Poor fit ({gap})" if "AIC" in excluded.reason else "Unreliable cure fraction"
    # A joint model is excluded from both arms, even if only the other arm is at fault.
    if is_joint(model) and ROLES[bool(candidate.is_treated)] not in excluded.reason:
        return "Failed in the other arm"
    if excluded.step == 2:
        return f"Hazard {candidate.shape}"
    is_high = candidate.at_target.centre > choice.appraisal.rio.centre
    return f"Survival too {'high' if is_high else 'low'}"


def _outcome(choice: ModelChoice, model: str) -> str:
    """Return a model's cell in the table of selection: its AIC gap, or why it was excluded."""
    if model not in choice.appraisal.candidates:
        return "Not fitted" if model in choice.appraisal.failures else "–"
    if model in choice.excluded:
        return _why_excluded(choice, model)
    gap = choice.appraisal.candidates[model].aic_gap
    return "Kept" if gap is None else f"Kept ({numbers.information_criterion(gap)})"


def _outcomes(group: QuantityGroup, model: str) -> str:
    """Return a model's outcome in each of a set of arms, or once if it is the same in all."""
    each = [_outcome(member.choice, model) for member in reversed(group.members)]
    if len(set(each)) == 1:
        return each[0]
    verdicts, _, gaps = zip(*(said.removesuffix(")").partition(" (") for said in each), strict=True)
    return f"{verdicts[0]} ({' / '.join(gaps)})" if len(set(verdicts)) == 1 else " / ".join(each)


def _column_heading(group: QuantityGroup) -> str:
    arms = " / ".join(member.survival.arm for member in reversed(group.members))
    return f"{gains.subject(group.members[0].survival)}\n({arms})" if len(group) > 1 else group.name


def selection_table(doc: Document, found: Extrapolations) -> None:
    """Add a table of what became of every model, with a column for each set of arms."""
    key = _KEY + (_EARLIER_KEY if found.earlier_curves else "")
    if any(len(group) > 1 for group in found.chosen_together):
        key += " Where the arms differ, they are given in the order of the column heading."
    doc.say(key, basis=PUBLIC)
    for part, columns in enumerate(in_batches(found.chosen_together, MOST_COLUMNS)):
        rows = []
        for name, label in model_labels(m for group in columns for m in group).items():
            cells = (_outcomes(group, name) for group in columns)
            rows.append([label, *map(sensitive, cells, (g.basis("trial") for g in columns))])
        doc.shared_table(
            f"Models carried forward and excluded in each arm{', continued' if part else ''}.",
            ["Model", *map(_column_heading, columns)],
            [TablePart("", rows, PUBLIC)],
            # The cells mix words and numbers, so every column is aligned as text.
            labels=1 + len(columns),
        )


def _own_decisions(member: GroupMember) -> Iterator[str]:
    """Yield a sentence for each model on which the team departed from the stated criteria."""
    choice, appraisal = member.choice, member.choice.appraisal
    for name, candidate in appraisal.candidates.items():
        excluded, kept = choice.excluded.get(name), choice.overruled.get(name)
        if excluded and excluded != candidate.proposed:
            yield f"The study team excluded {appraisal.label(name)}: {excluded.reason}"
        elif kept and candidate.proposed:
            yield (
                f"{appraisal.label(name)} did not meet the criteria. {candidate.proposed.reason} "
                f"The study team kept it: {kept.reason}"
            )


def write_own_decisions(doc: Document, found: Extrapolations) -> None:
    """Write the team's reasons for departing from the criteria, curve by curve."""
    for member in found.curves:
        # A list keeps apart typed reasons, which may not end with a full stop.
        said = [f"{curve_name(member)}. {each}" for each in _own_decisions(member)]
        doc.bullets(said, member.basis("trial"), is_remark=True)


def _rank(members: Sequence[GroupMember], model: str) -> str:
    """Say how a base-case model's AIC compares with the others carried forward in all its arms."""
    appraisals = [member.choice.appraisal for member in members]
    ranked = shared_families(appraisals, [member.choice.draws for member in members])
    if model not in ranked:
        return "The curves were fitted elsewhere, and supplied by the study team."
    aic = "total AIC" if len(members) > 1 else "AIC"
    among = "the models carried forward"
    among += {1: "", 2: " in both arms"}.get(len(members), " in every arm")
    if not (better := ranked[: ranked.index(model)]):
        return f"Of {among}, it had the lowest {aic}."
    if all(any(isinstance(m.choice.draws[name], str) for m in members) for name in better):
        return f"It had the lowest {aic} of {among} that could be calibrated."
    totals = total_aics(*(appraisal.candidates for appraisal in appraisals))
    return (
        f"Its {aic} was {numbers.information_criterion(totals[model] - totals[better[0]])} above "
        f"that of {appraisals[0].label(better[0])}, the lowest of {among}."
    )


def _grounds(members: Sequence[GroupMember]) -> str:
    """Say whether arms share their base-case model, and on what grounds it was chosen."""
    chosen = {member.choice.carried[0] for member in members}
    if len(chosen) == 1:
        model = chosen.pop()
        if len(members) == 1:
            return _rank(members, model)
        how = "jointly" if is_joint(model) else "separately"
        return f"The arms share one family of model, fitted {how}. {_rank(members, model)}"
    reason = next(filter(None, (member.choice.why_different for member in members)), "")
    if not set.intersection(*(set(member.choice.draws) for member in members)):
        return (
            "The arms have different families of model, because none was carried forward in every "
            f"arm. {reason}"
        ).strip()
    return f"The arms have different families of model. {reason or 'No reason was recorded.'}"


def _base_case(group: QuantityGroup) -> tuple[str, str]:
    """Return the base-case model of a set of arms, and the grounds for it."""
    if not all(member.choice.carried for member in group):
        if any(member.choice.draws for member in group):
            return "None", "None of the models carried forward could be calibrated."
        return "None", "Every model was excluded, or could not be fitted."
    labels = [member.choice.appraisal.label(member.choice.carried[0]) for member in group]
    if len(set(labels)) == 1:
        return labels[0], _grounds(group.members)
    each = (f"{label} for {m.survival.arm}" for label, m in zip(labels, group, strict=True))
    return "; ".join(each), _grounds(group.members)


def base_case_table(doc: Document, found: Extrapolations) -> None:
    """Add a table of the base-case models, saying whether the arms share a family and why."""
    parts = []
    for group in found.chosen_together:
        model, grounds = _base_case(group)
        row = [group.name, model, sensitive(grounds, group.basis("trial"))]
        parts.append(TablePart("", [row], group.basis("judgements")))
    doc.shared_table("The base-case models.", ["Endpoint", "Model", "Reason for the choice"], parts)


def _largest_gap(member: GroupMember) -> float:
    """Return how far the base-case model gets from the reliable part of the Kaplan-Meier curve."""
    trial = evidence.trial_evidence(member)
    times = np.linspace(0, (trial.last_reliable or trial.last).time, 201)
    observed = np.array(trial.curve.survival)[
        np.searchsorted(trial.curve.times, times, "right") - 1
    ]
    fitted = member.choice.appraisal.best_estimate(member.choice.carried[0]).survival(times)
    return float(np.abs(fitted - observed).max())


def _fit_figures(doc: Document, group: QuantityGroup) -> None:
    """Add figures of an endpoint's base-case models against the trial's survival and hazard."""
    group.figure(
        doc,
        "The base-case model and the Kaplan-Meier estimate",
        lambda m: model_fit.against_kaplan_meier(
            m.choice.appraisal, m.choice.carried[0], evidence.trial_evidence(m), m.survival
        ),
        "trial",
        public(
            "The numbers at risk are in brackets under the time axis. The shaded band is the 95% "
            "confidence interval of the Kaplan-Meier estimate."
        ),
        inches=1.6 if len(group) > 2 else 2.2,
    )
    group.figure(
        doc,
        "The hazard in the base-case model and in the trial",
        lambda m: model_fit.against_smoothed_hazard(
            m.choice.appraisal, m.choice.carried[0], m.survival
        ),
        "trial",
        public("The trial's hazard is smoothed, which flattens any sharp peak."),
        inches=1.25 if len(group) > 2 else 1.8,
    )


def write_fit(doc: Document, found: Extrapolations) -> None:
    """Write the subsection on how well each base-case model fits the trial."""
    if not (fitted := QuantityGroup("", [m for m in found.curves if m.choice.carried])):
        return
    doc.subsection("Fit of the base case to the trial data")
    worst = max(fitted, key=_largest_gap)
    said = compose(
        "The following figures compare the base-case models with the trial data. Over the period "
        "in which at least ten patients were at risk, the largest gap between a fitted curve and "
        "its Kaplan-Meier estimate was {}.",
        f"{numbers.points(_largest_gap(worst))} percentage points, for “{curve_name(worst)}”",
    )
    doc.say(said, basis=fitted.basis("trial"))
    for endpoint in found.endpoints:
        _fit_figures(doc, QuantityGroup(endpoint.name, [m for m in endpoint if m.choice.carried]))


def write_brief(doc: Document, found: Extrapolations) -> None:
    """Write the report's section on the choice of survival models, if any were chosen."""
    if not found.curves:
        return
    doc.section("Survival models")
    doc.subsection("Model selection")
    base_case_table(doc, found)
    selection_table(doc, found)
    write_own_decisions(doc, found)
    write_fit(doc, found)
