"""Samples of hazard ratios are read whole, or refused."""

import numpy as np
import pytest
from scipy import stats

from elicitation_core import InputError
from elicitation_core.files.hazard_ratios import sample_tables, samples_in
from elicitation_core.survival.indirect import MOST_SAMPLES, HazardRatio


def read(content):
    return {name: samples_in(column) for name, column in sample_tables(content.encode()).items()}


@pytest.mark.parametrize(
    "content",
    [
        "OS\n0.71\n0.8\n1.05\n",
        "Posterior samples\n\nOS\n0.71\n0.8\n1.05\n",
        '"",".chain","OS"\n"1",1,0.71\n"2",1,0.8\n"3",1,1.05\n',
        "iteration;OS\n1;0,71\n2;0,8\n3;1,05\n",
        "OS\n0,71\n0,8\n1,05\n",
    ],
)
def test_the_usual_layouts_give_the_same_samples(content):
    assert read(content) == {"OS": [0.71, 0.8, 1.05]}


def test_a_file_without_a_header_keeps_its_first_sample():
    assert list(read("0.71\n0.8\n1.05\n").values()) == [[0.71, 0.8, 1.05]]


@pytest.mark.parametrize(
    "content", ["OS,PFS\nNA,0.6\n1.05,0.7\n", "OS\nNaN\n0.8\n", "logHR\n(0.17)\n0.02\n"]
)
def test_an_unreadable_sample_is_refused_by_its_line(content):
    with pytest.raises(InputError, match="line 2"):
        read(content)


def test_many_log_samples_are_thinned_and_summarised():
    logs = stats.norm(np.log(0.8), 0.1).ppf((np.arange(60_000) + 0.5) / 60_000)
    ratio = HazardRatio.sampled(logs, are_logs=True)
    assert len(ratio.samples) == MOST_SAMPLES
    expected = 0.8 * np.exp([0, -0.196, 0.196])
    assert [ratio.estimate, ratio.lower, ratio.upper] == pytest.approx(expected, abs=1e-3)
    assert ratio.inverted().lower == pytest.approx(1 / expected[2], abs=1e-3)
    with pytest.raises(InputError, match="their logarithms"):
        HazardRatio.sampled(logs)
    with pytest.raises(InputError, match="at least 100"):
        HazardRatio.sampled([0.8] * 99)
