"""Users' files through the pages: each doubt is a question, and each guess can be changed."""

import pytest

import elicitation_core as ec
from shelf_workshop.site import Site
from shelf_workshop.workshop.service.store import SeatHolder
from tests.figures import real_file
from tests.files.test_field_inputs import INPUTS
from tests.meeting import Seeded
from tests.pages.conftest import Page


@pytest.fixture
def opened(page):
    """Uploads a real file, one of the inputs or some content, on a facilitator's page."""

    def open_with(section, label, file, name="data.csv"):
        return Reading(page("facilitator", section="setup", setup=section)).upload(
            label, file, name
        )

    return open_with


class Reading:
    """A page whose folds stay open, which AppTest does not remember."""

    def __init__(self, tab):
        self.tab = tab
        self.run()

    def run(self):
        for key in ("more-1", "round-file"):
            self.tab.test.session_state[f"fold-{key}"] = True
        self.text = self.tab.run().text
        return self

    def widget(self, label, nth=0):
        test = self.tab.test
        inputs = [*test.multiselect, *test.selectbox, *test.checkbox, *test.radio, *test.text_input]
        inputs += test.pills
        found = [w for w in inputs if w.label == label]
        return (found or [w for w in inputs if w.label.startswith(label)])[nth]

    def choose(self, choices, nth=0):
        for label, value in choices.items():
            self.widget(label, nth).set_value(value)
            self.run()
        return self

    def answers(self, *answers):
        """Answer the questions about a trial's file in turn. A list is a choice of several."""
        for chosen in answers:
            if chosen == "Go on":
                self.press(chosen)
            elif isinstance(chosen, list):
                self.choose({"Your answer": chosen}).press("Go on")
            else:
                self.choose({"Your answer": chosen})
        return self

    def change(self, topic):
        """Reopen the answer about a trial's file whose entry in the list starts with `topic`."""
        box = self.widget("Change how the file is read")
        box.select_index(next(i for i, o in enumerate(box.options) if o.startswith(topic)))
        return self.run()

    def upload(self, label, file, name="data.csv"):
        if isinstance(file, str):
            path = INPUTS / file if (INPUTS / file).exists() else real_file(file)
            file, name = path.read_bytes(), path.name
        uploader = next(u for u in self.tab.test.file_uploader if u.label.startswith(label))
        uploader.set_value((name, file, "text/csv"))
        return self.run()

    def press(self, label):
        self.tab.widget(label).click()
        return self.run()

    def offers(self, label):
        return any(button.label == label for button in self.tab.test.button)


def stored(meeting, reading):
    """Confirm the data, and return the arms that the workshop then holds."""
    before = set(meeting.state.datasets)
    reading.choose({"The times are in": "days", "This endpoint is": "overall"})
    reading.choose({"Name for these data": "Imported"}).press("Use these data")
    (digest,) = set(meeting.state.datasets) - before
    dataset = meeting.workshop.dataset(meeting.state.seat("facilitator"), digest)
    return {name: dataset.arm(name) for name in dataset.arms}


def answer(words):
    return {"Your answer": words}


@pytest.fixture
def traced(page):
    def trace(file):
        reading = Reading(page("facilitator", section="setup", setup="data"))
        return reading.choose({"I have": "Only a published curve"}).upload("Traced curves", file)

    return trace


def typed(times, counts):
    return {"Times of the numbers": times, "Numbers at risk at those": counts}


@pytest.mark.parametrize(
    ("file", "time", "survival"),
    [
        ("curve_row_numbers.txt", 4.5, 0.55),
        ("spaces_curve.txt", 5.6, 0.66),
        ("curve_index.csv", 11, 0.65),
        ("curve_notes.csv", 4.4, 0.7),
        ("IMpower150_ABCP_OS_TCIC3.csv", 49.8866, 0.39496),
    ],
)
def test_a_curve_ends_where_its_file_does(meeting, traced, file, time, survival):
    (arm,) = stored(meeting, traced(file).choose(typed("0", "1000"))).values()
    assert arm.follow_up == pytest.approx(time, abs=5e-5)
    assert ec.kaplan_meier(arm).survival[-1] == pytest.approx(survival, abs=0.001)


@pytest.mark.parametrize(
    ("counts", "column", "at_12"),
    [("at_risk_corner.csv", "Placebo", 52), ("at_risk_brackets.csv", "Drug", 77)],
)
def test_two_stacked_curves_become_two_arms(meeting, traced, counts, column, at_12):
    reading = traced("two_curves.csv")
    assert "Choose those to use as arms" in reading.text
    reading.choose({"Which curves?": ["1", "2"]}).upload("Numbers at risk", counts)
    for nth in (0, 1):
        reading.choose({"Column with this arm": column}, nth)
    arms = stored(meeting, reading).values()
    ends = [ec.kaplan_meier(arm).at(12).survival for arm in arms]
    assert ends == pytest.approx([0.72, 0.6], abs=0.01)
    assert [(arm.time >= 12).sum() for arm in arms] == [at_12, at_12]


def test_one_file_can_hold_a_curve_and_its_numbers_at_risk(meeting, traced):
    content = b"time,n.risk,surv\n0,100,1\n3,90,0.9\n6,70,0.8\n"
    (arm,) = stored(meeting, traced(content).upload("Numbers at risk", content)).values()
    assert len(arm) == 100
    assert ec.kaplan_meier(arm).at(6).survival == pytest.approx(0.8, abs=0.01)


def test_a_curve_that_is_taken_to_run_on_level_says_so(meeting, traced):
    reading = traced("steps_only.csv").choose(typed("0 6 12 18", "50 40 20 0"))
    assert "stops at 8, but patients are still at risk at 12" in reading.text
    (arm,) = stored(meeting, reading).values()
    assert ec.kaplan_meier(arm).at(12).survival == pytest.approx(0.7, abs=0.02)


@pytest.mark.parametrize(
    ("curve", "counts", "column", "patients"),
    [
        ("r_pembro_clicks.csv", "r_pembro_NAR.csv", "NAR", 410),
        ("ipdfromkm_radio_curve.csv", "ipdfromkm_at_risk.csv", "nrisk_radio", 213),
    ],
)
def test_real_tracings(meeting, traced, curve, counts, column, patients):
    reading = traced(curve).upload("Numbers at risk", counts)
    (arm,) = stored(meeting, reading.choose({"Column with this arm": column})).values()
    assert len(arm) == patients


RATES = {"The mortality is given as": "rates"}


@pytest.mark.parametrize(
    ("file", "choices", "age", "male", "female"),
    [
        ("Country_Mx_2018.csv", RATES, 90, 0.157178, 0.127157),
        ("period_table_M.csv", {}, 70, 0.0231, None),
        ("spaces_life.txt", {}, 71, None, 0.0154),
        ("worded_ages.csv", {}, 65, 0.0113, None),
        ("LifeTable_USA_Mx_2015.csv", RATES, 90, 0.143678, ...),
        ("2016-2018_Tbl-eng.xlsx", {}, 65, 0.01121, 0.00721),
        ("ons_uk_2020-2022.xlsx", {}, 65, 0.013021, 0.008366),
        ("ons_uk_2017-2019_male.csv", {}, 65, 0.012025, None),
        ("cdc_us_2011.csv", {}, 65, 0.015482, 0.009953),
        ("ssa_death_probability_long.csv", {}, 65, 0.015967, 0.009794),
    ],
)
def test_life_tables(meeting, opened, file, choices, age, male, female):
    reading = opened("population", "The ONS", file)
    assert reading.offers("Use this life table") == (not choices)
    reading.choose(choices).press("Use this life table")
    table = meeting.state.population.life_table
    found = {sex: round(table.qx(age, sex), 6) for sex in table.rates}
    assert found.get("male") == male
    assert female in (found.get("female"), ...)


def test_the_page_says_how_it_read_a_life_table_that_needed_no_question(opened):
    content = b"Eastmark, Death rates (period 1x1)\n\nYear Age Female Male Total\n"
    reading = opened("population", "The ONS", content + b"2019 65 0.009 0.014 0.011\n", "Mx.txt")
    assert "“Female” and “Male” are read as death rates" in reading.text
    # 1 − exp(−0.014)
    assert "0.0139025" in reading.text and reading.offers("Use this life table")


def test_a_life_table_with_any_headers_can_be_read(meeting, opened):
    reading = opened("population", "The ONS", b"Alter;Wert\n60;0,01\n61;0,02\n")
    reading.choose({"Age": "Alter", "Mortality": ["Wert"]})
    reading.choose({"The mortality is given as": "probabilities", **answer("Women")})
    reading.press("Use this life table")
    assert meeting.state.population.life_table.rates == {"female": (0.01, 0.02)}


@pytest.fixture
def idea(store, page):
    """An IDEA meeting at its second round, and its console."""
    meeting = Seeded.under(store, "IDEA").until("round2")
    seat = SeatHolder(meeting.workshop, meeting.state.seat("facilitator"))
    return meeting, Reading(Page(Site(store, "http://127.0.0.1:8501"), seat))


UNKNOWN = {
    "Expert's name": "wer",
    "Lowest": ["von"],
    "Best": ["Kosten"],
    "Highest": ["bis"],
    "Confidence": ["sicher"],
}


@pytest.mark.parametrize(
    ("file", "columns", "kind", "answers"),
    [
        ("rounds_point.csv", {}, "positive", [(1, 4), (2, 4)]),
        ("rounds_percent.csv", {}, "proportion", [(2, 0.22)]),
        (
            'wer,von,Kosten,bis,sicher\nA,£100,"£1,200",£2000,80\n'.encode(),
            UNKNOWN,
            "positive",
            [(2, 1200)],
        ),
    ],
)
def test_rounds(idea, file, columns, kind, answers):
    meeting, reading = idea
    before = set(meeting.state.elicitations)
    reading.upload("CSV or Excel", file).choose(columns)
    reading.choose({"Which quantity?": kind, "Which expert?": "new"}).press("Import these rounds")
    (added,) = set(meeting.state.elicitations) - before
    history = meeting.state.elicitations[added].history(meeting.experts[-1])
    assert [(a.round, a.statement.best) for a in history.versions] == answers


def test_elicitrs_file_is_for_the_round_in_its_name(idea):
    text = idea[1].upload("CSV or Excel", "elicitr_round_1.csv").text
    assert "12 answers, 6 names, round 1." in text
