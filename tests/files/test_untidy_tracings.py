"""Curves as a digitiser really gives them: wobbling, tilted, and with points added afterwards."""

import numpy as np
import pytest

import elicitation_core as ec
from elicitation_core.errors import UndecidedError

# With no censoring, 100 patients give these steps exactly.
STEPS = {2: 25, 5: 4, 8: 16, 13: 10, 19: 5}
SMOOTH = [(1.5 * i, round(np.exp(-0.1 * i), 4)) for i in range(17)]


def traced(wobble=0.0, tilt=0.0):
    """Points every 2% down each step, and every tenth of a month along each level stretch."""
    rng, points, level = np.random.default_rng(1), [], 100
    for start, end in zip([0, *STEPS], [*STEPS, 24], strict=True):
        points += [(t, level) for t in np.arange(start + 0.3, end - 0.2, 0.1)]
        drop = STEPS.get(end, 0)
        points += [(end + rng.uniform(-wobble, wobble), level - d) for d in range(0, drop, 2)]
        level -= drop
        points += [(end + rng.uniform(-wobble, wobble), level)]
    return sorted((round(t, 3), round(s + tilt * t, 3)) for t, s in points)


@pytest.fixture
def read(tmp_path):
    def read_points(points, header="", **options):
        path = tmp_path / "curve.csv"
        path.write_text(header + "".join(f"{t},{s}\n" for t, s in points))
        return ec.read_curve(path, **options)

    return read_points


@pytest.mark.parametrize("wobble", [0.01, 0.05, 0.2])
def test_points_that_wobble_down_a_step_give_its_events_at_its_time(read, wobble):
    found = ec.reconstruct_survival(*read(traced(wobble)), [0], [100])
    died = found.arm.time[found.arm.event]
    assert {time: (abs(died - time) <= wobble).sum() for time in STEPS} == STEPS
    assert not found.digitised.fits_poorly


@pytest.mark.parametrize("stray", [(10, 90), (10, 20), (2.8, 100), (0, 0)])
def test_a_stray_point_is_not_taken_for_a_wobble(stray):
    with pytest.raises(ec.InputError, match="curve rises"):
        ec.reconstruct_survival(*zip(*traced(0.05), stray, strict=True), [0], [100])


@pytest.mark.parametrize("header", ["", "Drug x,Drug y\n"])
@pytest.mark.parametrize("tilt", [0.01, 0.1])
def test_level_stretches_may_creep_upwards(read, header, tilt):
    points = traced(tilt=tilt)
    curve = read(points, header)
    assert curve.times == [t for t, _ in points]
    assert curve.survival == pytest.approx([s / 100 for _, s in points])


def test_columns_are_recognised_whatever_the_order_of_the_rows(read):
    shuffled = [SMOOTH[7 * i % 17] for i in range(17)]
    assert sorted(zip(*read(shuffled, arm=False), strict=True)) == SMOOTH


@pytest.mark.parametrize(
    "added",
    [
        [(5.2, 0.707), (8.1, 0.5827), (11.3, 0.4708), (0.8, 0.9481)],
        [(0.8, 0.9481), (5.2, 0.707), (20, 0.2636), (2, 0.8752), (8.1, 0.5827)],
        [(11.3, 0.4708), (5.2, 0.707)],
    ],
)
def test_points_clicked_after_the_rest_belong_to_the_curve(read, added):
    assert list(zip(*read(SMOOTH + added), strict=True)) == SMOOTH + added


@pytest.mark.parametrize(
    "second",
    [
        [(5.2, 0.6), (11.3, 0.3)],
        [(0, 1), (8.1, 0.58), (20, 0.26)],
        [(t + 0.7, round(s - 0.01, 4)) for t, s in SMOOTH[1:]],
    ],
    ids=["off the curve", "from the origin", "as many points"],
)
def test_a_second_curve_is_not_taken_for_added_points(read, second):
    with pytest.raises(UndecidedError, match="Choose one curve"):
        read(SMOOTH + second)
    assert list(zip(*read(SMOOTH + second, curve=2), strict=True)) == second


def test_points_added_to_the_second_of_two_curves_stay_with_it(read):
    lower = [(t, round(s**2, 4)) for t, s in SMOOTH] + [(5.2, 0.5), (8.1, 0.34)]
    assert list(zip(*read(SMOOTH + lower, curve=2), strict=True)) == lower
