"""Public files as users bring them. The facts were computed with pandas and lifelines."""

import numpy as np
import pytest

import elicitation_core as ec
from elicitation_core.files.digitised import parse_at_risk, parse_curve
from elicitation_core.files.tables import Source
from elicitation_core.files.trial.columns import header_score
from tests.figures import real_file


def facts(arms, time):
    return {
        name: (arm.events, len(arm), round(ec.kaplan_meier(arm).at(time).survival, 4))
        for name, arm in arms.items()
    }


@pytest.mark.parametrize("suffix", ["xpt", "csv"])
def test_the_cdisc_pilot_study(suffix):
    assert facts(ec.read_survival(real_file(f"cdiscpilot01_adtte.{suffix}")), 100) == {
        "Placebo": (29, 86, 0.6575),
        "Xanomeline High Dose": (61, 84, 0.0919),
        "Xanomeline Low Dose": (62, 84, 0.2018),
    }


@pytest.mark.parametrize(
    ("weight", "survival"), [(None, 0.5159), ("scaled_weights", 0.5159), (False, 0.3549)]
)
def test_the_weighted_maicplus_data(weight, survival):
    arms = ec.read_survival(real_file("maicplus_weighted.csv"), weight=weight)
    assert facts(arms, 365) == {"A": (190, 500, survival)}
    assert round(arms["A"].effective_size, 2) == (500 if weight is False else 121.99)


def test_the_lung_data_of_rs_survival_package():
    path = real_file("r_survival_lung.csv")
    assert facts(ec.read_survival(path, arm="sex"), 365) == {
        "1": (112, 138, 0.3361),
        "2": (53, 90, 0.5265),
    }
    assert len(ec.read_survival(path)["All patients"]) == 228


def test_nices_renal_cancer_workbook():
    path = real_file("nice_rcc_pseudo_ipd.xlsx")
    table = Source(path.read_bytes()).table(header_score())
    times, events = (
        np.array(table.numbers(table.header.index(h))) for h in ("timew", "event_censor")
    )
    assert (len(times), events.sum(), (times <= 0).sum()) == (21_741, 15_104, 87)

    options = {}
    for cause, answer in (
        ("no “time” column", {"time": "timew"}),
        ("several endpoints", {"where": {"endpoint": 0}}),
        ("“molecule” could hold the arms", {"arm": "molecule"}),
        ("either value could mean", {"event_value": 1}),
    ):
        with pytest.raises(ec.InputError, match=cause):
            ec.read_survival(path, **options)
        options |= answer
    kept = np.array(table.cells(table.header.index("endpoint"))) == "0"
    arms = ec.read_survival(path, **options).values()
    assert (sum(map(len, arms)), sum(arm.events for arm in arms)) == (
        kept.sum(),
        events[kept].sum(),
    )


@pytest.mark.parametrize(
    ("name", "period", "male", "female"),
    [
        ("ons_uk_2020-2022.xlsx", "2020-2022", 0.013021, 0.008366),
        ("ons_uk_2017-2019_male.csv", None, 0.012025, None),
        ("cdc_us_2011.csv", None, 0.015482, 0.009953),
        ("ssa_death_probability_long.csv", None, 0.015967, 0.009794),
    ],
)
def test_life_tables(name, period, male, female):
    table = ec.read_life_table(real_file(name), period=period)
    expected = {"male": male, "female": female} if female else {"male": male}
    assert {sex: table.qx(65, sex) for sex in table.rates} == expected
    assert 0 <= ec.Cohort.of([95], ["male"]).survival(table, 40) < 1e-6


def test_the_ons_release_and_period_are_recorded():
    path = real_file("ons_uk_2020-2022.xlsx")
    citation = ec.read_life_table(path, period="2017–19").citation
    assert "2017-2019" in citation
    assert "published on 11 January 2024" in citation
    with pytest.raises(ec.InputError, match="Choose one"):
        ec.read_life_table(path)


@pytest.mark.parametrize("arm", ["radio", "radioplus"])
def test_digitised_curves_are_reconstructed_to_within_two_points(arm):
    times, survival = parse_curve(real_file(f"ipdfromkm_{arm}_curve.csv").read_bytes())
    at_risk = parse_at_risk(real_file("ipdfromkm_at_risk.csv").read_bytes())[f"nrisk_{arm}"]
    found = ec.reconstruct_survival(times, survival, *at_risk)
    assert [(found.arm.time >= time).sum() for time in at_risk.times] == at_risk.counts
    curve = ec.kaplan_meier(found.arm)
    lowest = {time: value for value, time in sorted(zip(survival, times, strict=True))[::-1]}
    errors = [abs(100 * curve.at(time).survival - lowest[time]) for time in lowest if time > 0]
    assert max(errors) < 2
    assert found.digitised.largest_error < 0.02
