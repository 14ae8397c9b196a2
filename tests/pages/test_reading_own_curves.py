"""The analyst's own curves through their uploader, on a page that holds nothing else."""

from streamlit.testing.v1 import AppTest

from elicitation_core.survival.curve_table import CurveTable
from tests.files.test_own_curves import BEST, DRAWS, SIDE_BY_SIDE, STACKED, WITH_DRAWS, simulated
from tests.pages.conftest import Page


def script():
    import streamlit as st

    from shelf_workshop.widgets import uploads
    from shelf_workshop.widgets.reading.own_curves import own_curves

    st.session_state["read"] = own_curves(None, "own")
    st.button("Clear", on_click=lambda: uploads.release("own"))


class Uploaded(Page):
    def __init__(self, content):
        self.test = AppTest.from_function(script, default_timeout=60).run()
        self.test.file_uploader[0].set_value(("curves.csv", content.encode(), "text/csv"))
        self.run()

    @property
    def read(self) -> CurveTable | None:
        return self.test.session_state["read"]


def test_each_layout_is_read_once_and_can_be_cleared():
    for content in WITH_DRAWS.values():
        page = Uploaded(content)
        assert (first := page.read).draws == DRAWS
        assert "from time 0 to time 5, where it is 30.0%, with 3 samples" in page.text
        assert page.run().read is first
    assert page.press("Clear").read is None


def test_stacked_arms_are_asked_about():
    page = Uploaded(STACKED)
    assert page.read is None and "Column “arm” has “A” and “B”" in page.text
    assert page.fill("Your answer", "Keep the rows where “arm” is “B”").read.best == BEST
    assert page.fill("Your answer", "Keep the rows where “arm” is “A”").read.best == (1, 0.9, 0.6)


def test_a_long_table_asks_for_the_strategy_and_then_the_curve():
    page = Uploaded(simulated("strategy_id", "curve"))
    assert page.read is None and "Column “strategy_id” has “1” and “2”" in page.text
    page.fill("Your answer", "Keep the rows where “strategy_id” is “2”")
    assert page.read is None and "Column “curve” has “1” and “2”" in page.text
    *_, question = (box for box in page.test.selectbox if box.label == "Your answer")
    question.set_value("Keep the rows where “curve” is “2”")
    assert page.run().read.draws == DRAWS


def test_arms_side_by_side_are_asked_about():
    page = Uploaded(SIDE_BY_SIDE)
    assert page.read is None and "this model's deterministic curve" in page.text
    assert page.fill("Best estimate", "Control").read.best == BEST and not page.read.draws


def test_the_proposed_roles_can_be_changed():
    page = (
        Uploaded(WITH_DRAWS["columns"])
        .fill("Probabilistic samples", False)
        .fill("Best estimate", "sim_2")
    )
    assert (page.read.best, page.read.draws) == (DRAWS[1], ())


def test_a_fault_is_shown():
    page = Uploaded("time,surv\n1,.5\n2,.7")
    assert page.read is None and "line 3 has “.7”" in page.text
