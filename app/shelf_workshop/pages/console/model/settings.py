"""The time horizon, discount rate, mortality ratio and base-case analysis of the whole model."""

from math import isclose
from typing import NamedTuple

import streamlit as st

from elicitation_core.numbers import number, parse_number, typed_percent
from elicitation_core.survival.evidence import DAYS, TimeUnit
from elicitation_core.survival.fitted import AnalysisKind
from elicitation_core.survival.selection import USUAL_DISCOUNT
from shelf_workshop.desk import Desk
from shelf_workshop.pages.console.model.subject import EconomicModel, Group, Subject
from shelf_workshop.presentation import gains
from shelf_workshop.widgets.forms import Form
from shelf_workshop.workshop.meeting.curve_reviews import reviewed_horizon
from shelf_workshop.workshop.meeting.model_choice import ModelChoice
from shelf_workshop.workshop.queries.modelling import Settings
from shelf_workshop.workshop.service import model_queries


class ModelSettings(NamedTuple):
    """The settings that every curve shares. The horizon is in `unit`."""

    horizon: float
    unit: TimeUnit
    discount: float
    smr: float
    analysis: AnalysisKind

    def for_arm(self, arm: Subject) -> Settings:
        """Return the settings for one curve, in its own unit of time."""
        horizon = self.horizon * (DAYS[self.unit] / DAYS[arm.survival.time_unit])
        return Settings(float(number(horizon, 12)), self.discount, self.smr)

    def are_recorded_for(self, group: Group) -> bool:
        """Return whether all of a group's recorded choices were made with these settings."""
        for arm in group.arms:
            if arm.saved:
                then, now = Settings.of(arm.saved.appraisal), self.for_arm(arm)
                # Without a life table the mortality ratio has no effect, and is not stored.
                used = len(now) if arm.saved.appraisal.population else -1
                if not all(map(isclose, then[:used], now[:used])):
                    return False
        return True


def _recorded(desk: Desk, model: EconomicModel) -> list[tuple[ModelChoice, TimeUnit]]:
    """Return the recorded choices with their units, those that best show the settings first."""
    found = [(arm.saved, arm.survival.time_unit) for arm in model.curves if arm.standing]
    found += [(arm.saved, arm.survival.time_unit) for arm in model.curves]
    # A later cut starts from the record's settings.
    for quantity, held in desk.console.for_team.items():
        findings = desk.view.findings.get(quantity)
        if findings and (survival := findings.quantity.survival):
            found += [(choice, survival.time_unit) for choice in held.choices.values()]
    recorded = [(choice, unit) for choice, unit in found if choice]
    return sorted(recorded, key=lambda each: not each[0].in_results)


class SettingsForm:
    """The fields for the model's settings, which start from the last recorded or reviewed."""

    def __init__(self, desk: Desk, model: EconomicModel) -> None:
        units = {arm.survival.time_unit for arm in model.curves}
        self.unit: TimeUnit = units.pop() if len(units) == 1 else "years"
        evidence = (desk.view.findings[arm.curve.quantity].evidence for arm in model.curves)
        self._has_life_table = any(each and each.population for each in evidence)
        self.recorded_analysis = desk.query(model_queries.base_case_analysis, model.cut)
        horizon, discount, smr = "", USUAL_DISCOUNT, 1.0
        if recorded := _recorded(desk, model):
            choice, unit = recorded[0]
            horizon = number(choice.appraisal.horizon * DAYS[unit] / DAYS[self.unit], 10)
            discount = choice.appraisal.discount
            smr = next((c.appraisal.smr for c, _ in recorded if c.appraisal.population), 1.0)
        elif seen := reviewed_horizon(r.shown for r in desk.view.curve_reviews.values()):
            horizon = number(seen.horizon * DAYS["years"] / DAYS[self.unit], 10)
        self.form = Form(
            desk,
            f"model-settings{model.cut}",
            horizon=horizon,
            discount=typed_percent(discount),
            smr=number(smr, 12),
            analysis=self.recorded_analysis,
        )

    def draw(self, asks_analysis: bool) -> None:
        """Draw the fields in one row."""
        form = self.form
        with st.container(horizontal=True):
            form.number("horizon", f"Time horizon ({self.unit})", width=200)
            form.number("discount", "Discount rate (% a year)", width=200)
            if self._has_life_table:
                explained = (
                    "The general population's hazard, from the life table, is multiplied by this "
                    "ratio. It also applies to the cured patients in a cure model."
                )
                form.number("smr", "Standardised mortality ratio", width=240, help=explained)
            if asks_analysis:
                meanings = "\n\n".join(
                    f"**{name}.** {gains.MEANINGS[kind]}" for kind, name in gains.ANALYSES.items()
                )
                form.select(
                    "analysis", "Base-case analysis", gains.ANALYSES, width=200, help=meanings
                )

    @property
    def has_horizon(self) -> bool:
        """Whether a horizon has been typed."""
        return bool(self.form["horizon"].strip())

    def read(self) -> ModelSettings:
        """Return the settings as they are typed, or raise an error that names the faulty one."""
        form, smr = self.form, None
        if self._has_life_table:
            smr = form.optional("smr", "The mortality ratio", parse_number)
        return ModelSettings(
            form.parsed("horizon", "The time horizon", parse_number),
            self.unit,
            form.percentage("discount", "The discount rate"),
            1 if smr is None else smr,
            form["analysis"],
        )
