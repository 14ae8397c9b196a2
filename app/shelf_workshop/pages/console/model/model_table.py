"""The table of candidate models, with every arm's evidence at the three steps side by side."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from elicitation_core import numbers
from elicitation_core.survival.catalogue import is_joint
from shelf_workshop.charts.models import colours
from shelf_workshop.pages.console.model.decision import Arm, DecisionForm

_COLUMNS = 4


def _cell(words: str, style: str = "", span: int = 1, tag: str = "td") -> str:
    return f'<{tag} class="{style}" colspan="{span}">{escape(words)}</{tag}>'


def step_three(arm: Arm) -> str:
    """Return what an arm's models are checked on at step 3, such as "Alive at 10 years"."""
    survival, observed = arm.subject.survival, arm.appraisal.observed_at
    said = (
        survival.state if observed is None else f"{survival.outcome} at {survival.time(observed)}"
    )
    return said[0].upper() + said[1:]


def _header(decisions: DecisionForm) -> str:
    is_shared = len(decisions.arms) > 1
    first = [_cell("", span=1 + is_shared)]
    second = [_cell("Model", tag="th"), *([_cell("Total ΔAIC", "right", tag="th")] * is_shared)]
    for arm in decisions.arms:
        role = " (comparator)" if is_shared and arm.subject.survival.is_comparator else ""
        hazard = "Residual hazard" if arm.appraisal.residual else "Hazard"
        first.append(_cell(arm.subject.name + role, "arm edge", _COLUMNS, "th"))
        second += [
            _cell("1. ΔAIC", "right edge", tag="th"),
            _cell(f"2. {hazard}", tag="th"),
            _cell(f"3. {step_three(arm)}", tag="th"),
            _cell("Decision", tag="th"),
        ]
    return f"<thead><tr>{''.join(first)}</tr><tr>{''.join(second)}</tr></thead>"


def _standard(decisions: DecisionForm) -> str:
    """Return the row that the models are checked against: the experts', or else the trial's."""
    who = "Kaplan-Meier" if decisions.is_unaided else "The experts"
    cells = [_cell(who, span=1 + (len(decisions.arms) > 1))]
    expected = {"increase": "Rises", "decrease": "Falls", "constant": "Is constant"}
    for arm in decisions.arms:
        view = arm.appraisal.view
        cells += [
            _cell("", "edge"),
            _cell(expected.get(view, "Uncertain") if view else "–"),
            _cell(numbers.with_interval(arm.appraisal.rio, numbers.percent), "number"),
            _cell(""),
        ]
    return f'<tr class="standard">{"".join(cells)}</tr>'


def _evidence(decisions: DecisionForm, arm: Arm, name: str, base_case: str) -> list[str]:
    if (candidate := arm.appraisal.candidates.get(name)) is None:
        why = "Could not be fitted" if name in arm.appraisal.failures else ""
        return [_cell(why, "edge", _COLUMNS)]
    excluded = decisions.exclusion(arm, name)
    gap = (
        "–"
        if candidate.aic_gap is None or is_joint(name)
        else numbers.information_criterion(candidate.aic_gap)
    )
    steps = [
        (gap, "right edge"),
        ((candidate.shape or "not known").capitalize(), ""),
        (numbers.with_interval(candidate.at_target, numbers.percent), "number"),
    ]
    cells = [
        _cell(words, f"{style} failed" if excluded and excluded.step == step else style)
        for step, (words, style) in enumerate(steps, 1)
    ]
    if excluded:
        return [*cells, _cell("Excluded", "excluded")]
    is_base = name == base_case
    return [*cells, _cell("Base case", "number base") if is_base else _cell("Retained")]


def draw(decisions: DecisionForm, shown: Sequence[str]) -> None:
    """Draw a row for each model that is `shown`, with the colour that it has in the charts."""
    totals, lines = decisions.total_aics, [_standard(decisions)]
    best, base_cases = min(totals.values(), default=0), decisions.base_cases
    for name, colour in colours(shown).items():
        swatch = f'<i style="background: {colour}"></i>'
        cells = [f"<td>{swatch}{escape(decisions.models[name])}</td>"]
        if len(decisions.arms) > 1:
            gap = numbers.information_criterion(totals[name] - best) if name in totals else "–"
            cells.append(_cell(gap, "right"))
        for arm, base_case in zip(decisions.arms, base_cases, strict=True):
            cells += _evidence(decisions, arm, name, base_case)
        lines.append(f"<tr>{''.join(cells)}</tr>")
    st.html(
        f'<div class="sw-scroll" tabindex="0"><table class="sw sw-models">{_header(decisions)}'
        f"<tbody>{''.join(lines)}</tbody></table></div>"
    )
