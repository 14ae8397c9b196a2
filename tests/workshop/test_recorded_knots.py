"""Weighted knots in joint models, and in choices of model that are already recorded."""

from unittest.mock import patch

import numpy as np
import pytest

import elicitation_core as ec
from elicitation_core.survival import splines
from shelf_workshop.workshop.queries.modelling import Analyses, Settings
from tests.figures import VETERAN
from tests.meeting import Meeting
from tests.survival.test_weighted_knots import EVENT, FIRST, LAST, ROW, TIME, WEIGHT

NAME = "spline_hazard_2"


def test_a_joint_spline_matches_flexsurv_with_weights():
    arms = (ec.Arm(TIME[own], EVENT[own], WEIGHT[own]) for own in (ROW % 2 == 1, ROW % 2 == 0))
    fit = ec.fit_joint_models(*arms, [NAME])[NAME]
    assert fit.comparator.knots == pytest.approx([FIRST, 2.67276839, 3.03927058, LAST])
    assert (fit.log_likelihood, fit.effect) == pytest.approx((-262.284486, -0.516235), abs=1e-4)


def test_a_choice_recorded_with_unweighted_knots_keeps_its_curves(store):
    arms = {
        name: ec.Arm(arm.time, arm.event, np.where(arm.time > 60, 2, 1))
        for name, arm in ec.read_survival(VETERAN).items()
    }
    with patch.object(ec, "read_survival", return_value=arms):
        meeting = Meeting.prepared(store).until("record")
    with patch.object(splines, "_weighted_quantiles", lambda x, _, levels: np.quantile(x, levels)):
        meeting.choose_models(meeting.test)
    recorded = meeting.state.elicitations[meeting.test].choices[0].appraisal
    reopened = Analyses().get(meeting.state, meeting.test, 0, Settings.of(recorded))
    stored, times = recorded.candidates[NAME].model(NAME), [50, 250, 1000]
    assert reopened.models[NAME].survival(times) == pytest.approx(stored.survival(times))
    assert ec.fit_survival_models(reopened.arm, [NAME])[NAME].knots != pytest.approx(stored.knots)
