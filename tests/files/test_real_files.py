"""Public files as users bring them. The facts were computed with pandas and lifelines."""

import numpy as np
import pytest

import elicitation_core as ec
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
        ("“trial” divides .* different arms", {"where": {"endpoint": 0, "trial": 0}}),
        ("patients in common", {"where": {"endpoint": 0, "trial": 0, "population": 0}}),
    ):
        with pytest.raises(ec.InputError, match=cause):
            ec.read_survival(path, **options)
        options |= answer
    arms = ec.read_survival(path, **options)
    assert {name: (len(arm), arm.events) for name, arm in arms.items()} == {
        "1": (323, 206),
        "7": (328, 215),
    }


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
    times, survival = ec.read_curve(real_file(f"ipdfromkm_{arm}_curve.csv"))
    at_risk = ec.read_at_risk(real_file("ipdfromkm_at_risk.csv"))[f"nrisk_{arm}"]
    found = ec.reconstruct_survival(times, survival, *at_risk)
    assert [(found.arm.time >= time).sum() for time in at_risk.times] == at_risk.counts
    curve = ec.kaplan_meier(found.arm)
    lowest = {time: value for value, time in sorted(zip(survival, times, strict=True))[::-1]}
    errors = [abs(curve.at(time).survival - lowest[time]) for time in lowest if time > 0]
    assert max(errors) < 0.02
    assert found.digitised.largest_error < 0.02


def test_the_colon_trial_has_two_rows_for_each_patient():
    path = real_file("r_colon.csv")
    with pytest.raises(ec.InputError, match=r"929 patients would be counted.*'etype': \['1"):
        ec.read_survival(path, arm="rx")
    assert facts(ec.read_survival(path, arm="rx", where={"etype": 2}), 1825) == {
        "Obs": (168, 315, 0.5257),
        "Lev": (161, 310, 0.5354),
        "Lev+5FU": (123, 304, 0.634),
    }


def test_the_myeloma_data_have_delayed_entry():
    with pytest.raises(ec.InputError, match="Delayed entry is not supported"):
        ec.read_survival(real_file("r_myeloma.csv"))


def test_the_melanoma_data_are_parted_by_spaces():
    arms = ec.read_survival(real_file("melanom.txt"), time="days", event_value=[1, 3])
    assert facts(arms, 1825) == {"All patients": (71, 205, 0.7323)}


def test_cbioportals_header_is_on_line_5():
    path = real_file("summit_clinical_patient.txt")
    with pytest.raises(ec.InputError, match="line 6 has “UNKNOWN”"):
        ec.read_survival(path)
    (arm,) = ec.read_survival(path, event_value="deceased").values()
    assert (len(arm), arm.events) == (25, 3)


def test_a_sas_data_set():
    found = facts(ec.read_survival(real_file("adtteeff.sas7bdat")), 100)
    assert found.pop("Placebo")[:2] == (66, 86)
    assert found == {
        "Xanomeline High Dose": (51, 84, 0.2426),
        "Xanomeline Low Dose": (60, 84, 0.1529),
    }


def test_a_curve_with_no_header_and_notes_beside_it():
    times, survival = ec.read_curve(real_file("IMpower150_ABCP_OS_TCIC3.csv"))
    assert (len(times), round(times[-1], 4), round(survival[-1], 5)) == (70, 49.8866, 0.39496)


def test_a_curve_that_was_clicked_only_at_its_steps():
    (at_risk,) = ec.read_at_risk(real_file("r_pembro_NAR.csv")).values()
    arm = ec.reconstruct_survival(*ec.read_curve(real_file("r_pembro_clicks.csv")), *at_risk).arm
    assert [(arm.time >= time).sum() for time in at_risk.times] == at_risk.counts
    assert ec.kaplan_meier(arm).at(12).survival == pytest.approx(0.6917, abs=0.005)


def test_the_human_mortality_databases_rates():
    path = real_file("LifeTable_USA_Mx_2015.csv")
    with pytest.raises(ec.InputError, match="holds='rates'"):
        ec.read_life_table(path)
    table = ec.read_life_table(path, holds="rates")
    assert round(table.qx(90, "male"), 6) == 0.143678
    assert list(ec.Cohort.of([65], ["male"]).survival(table, [20, 30]).round(4)) == [0.4477, 0.0915]


def test_statistics_canadas_workbook():
    path = real_file("2016-2018_Tbl-eng.xlsx")
    with pytest.raises(ec.InputError, match=r"holds “Canada”, “N\.L\.”"):
        ec.read_life_table(path)
    table = ec.read_life_table(path, sheet="Canada")
    assert (table.qx(65, "male"), table.qx(65, "female")) == (0.01121, 0.00721)
    assert table.period == "2016 to 2018"
    assert list(ec.read_life_table(path, sheet="Canada - Males").rates) == ["male"]
