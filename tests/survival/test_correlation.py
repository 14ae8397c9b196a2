"""The correlation between two endpoints, against lifelines and a bootstrap."""

import numpy as np
import pandas as pd
import pytest
from lifelines import NelsonAalenFitter

from elicitation_core import Arm, InputError
from elicitation_core.survival.correlation import endpoint_correlation
from shelf_workshop.demo import colon

PATIENTS = pd.read_csv(colon.FILE).query("arm == @colon.CONTROL")


def endpoints(weight=None):
    return [Arm(PATIENTS[f"{p}_days"], PATIENTS[f"{p}_event"], weight) for p in ("os", "rfs")]


def test_it_is_the_correlation_of_the_residuals_from_lifelines():
    def residuals(arm):
        fitted = NelsonAalenFitter(nelson_aalen_smoothing=False).fit(arm.time, arm.event)
        return arm.event - fitted.cumulative_hazard_at_times(arm.time).to_numpy()

    expected = np.corrcoef([residuals(arm) for arm in endpoints()])[0, 1]
    assert endpoint_correlation(*endpoints()) == pytest.approx(expected)


@pytest.mark.parametrize("weighted", [False, True])
def test_it_is_close_to_the_bootstrap_correlation_of_the_log_hazards(weighted):
    rng, size = np.random.default_rng(1), len(PATIENTS)
    # Weights that favour the patients whose endpoints differ, so that ignoring them would show.
    weight = 1 + 3 * (PATIENTS.os_days - PATIENTS.rfs_days > 500) if weighted else None
    arms = [arm.cut(1096) for arm in endpoints(weight)]
    times_drawn = rng.multinomial(size, np.full(size, 1 / size), 4000)
    log_hazards = [
        np.log(times_drawn @ (arm.weight * arm.event) / (times_drawn @ (arm.weight * arm.time)))
        for arm in arms
    ]
    assert endpoint_correlation(*arms) == pytest.approx(np.corrcoef(log_hazards)[0, 1], abs=0.03)


def test_the_unit_of_time_and_the_scale_of_weights_change_nothing():
    first, second = endpoints(np.full(len(PATIENTS), 1e-14))
    assert endpoint_correlation(first, second.rescaled(1 / 365.25)) == pytest.approx(
        endpoint_correlation(*endpoints())
    )


@pytest.mark.parametrize(
    "flat", [Arm([1, 2, 3], [0, 0, 0]), Arm([2, 2, 2], [1, 1, 1], [0.1, 0.2, 0.7])]
)
def test_an_endpoint_that_does_not_vary_has_no_correlation(flat):
    assert endpoint_correlation(Arm([1, 2, 3], [1, 1, 0]), flat) is None


def test_endpoints_of_different_sizes_are_refused():
    with pytest.raises(InputError, match="same patients"):
        endpoint_correlation(Arm([1, 2], [1, 0]), Arm([1], [1]))
