"""Shares of a whole, and one set of numbers for each accepted result."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from elicitation_core import InputError
from shelf_workshop.documents.exports import download
from shelf_workshop.workshop.commands import agreeing, relating, setup
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.questions import relations as rel
from shelf_workshop.workshop.questions.implications import LEVELS, Percentiles, RelationResult
from shelf_workshop.workshop.questions.scales import PROPORTION, Scale
from tests.meeting import General, as_html, as_text

RARE = Scale.of("proportion", upper=0.15)


class Whole(General):
    """Three shares with these medians, a fourth proportion, and what is derived from them."""

    @classmethod
    def of(cls, store, medians):
        self = cls(store.create("Shares", fictional=True))
        for number, scale in enumerate([RARE, *[PROPORTION] * 3]):
            self.lead(setup.define_quantity(scale, f"P{number}", "Defined."))
        ids = tuple(self.state.order)
        self.medians, named = dict(zip(ids, [*medians, 30], strict=True)), {"symbols": ("a", "b")}
        for relation in (
            rel.Shares(name="Shares", inputs=ids[:3]),
            rel.Derived(name="Product", inputs=ids[2:], **named, formula="a * b", scale=PROPORTION),
            rel.Hundred(name="Hundred", inputs=ids[1:3], **named, categories=[("A", "a")]),
        ):
            self.lead(relating.relate(relation))
        self.invite("Fictional")
        return self

    def answer_everything(self):
        for quantity, median in self.medians.items():
            self.submit(self.experts[0], quantity, [median + step for step in (-9, -1, 0, 1, 3)])

    def propose(self, quantity):
        at = [(self.medians[quantity] + step) / 100 for step in (-2, 0, 2)]
        self.lead(agreeing.set_thresholds(quantity, at))
        self.lead(agreeing.give_probabilities(quantity, (0.3, 0.3, 0.5)))
        self.lead(agreeing.propose_fit(quantity, "beta"))

    def file(self, name, **options):
        name, content = download(name, self.workshop, self.state.seat("recorder"), options)
        return name, pd.read_csv(io.BytesIO(content))

    def joint(self, kind):
        return self.file("joint-samples.csv", relation=self.relation(kind).id)

    def accepted(self, kind):
        return self.state.relations[self.relation(kind).id].accepted


def test_accepted_shares_keep_within_their_bounds_and_have_one_set_of_numbers(store):
    meeting = Whole.of(store, (12, 35, 46)).until("record")
    (name, shares), (other, derived) = meeting.joint("shares"), meeting.joint("derived")
    assert name.startswith("shares-") and other.startswith("product-")
    assert shares["P0"].max() <= 0.15
    assert shares.sum(axis=1).to_numpy() == pytest.approx(1)
    joint, implied = {**shares, **derived}, meeting.accepted("shares")
    for quantity in meeting.state.quantities:
        own = meeting.file("samples.csv", quantity=quantity.id)[1]["value"]
        assert own.equals(joint[quantity.name])
    for shown, marginal in zip(implied.outputs, implied.marginals, strict=True):
        assert stats.kstest(shares[shown.name], marginal.cdf).statistic < 0.02
        assert marginal.ppf(LEVELS) == pytest.approx(shown.values)
    assert meeting.accepted("hundred").patients[0][1] == implied.outputs[1].values[2]
    assert meeting.accepted("derived").inputs[0] == implied.outputs[2]
    assert "beyond its physical bounds" in as_html(meeting.session())


def test_shares_far_from_a_whole_cannot_be_accepted_or_built_on(store):
    meeting = Whole.of(store, (12, 15, 17))
    shares, derived = meeting.relation("shares").id, meeting.relation("derived").id
    meeting.until("relate", shares)
    with pytest.raises(
        InputError, match=r"add up to about 4\d\.\d%.*missing, or one is too low.*reopen a share"
    ):
        meeting.lead(relating.accept_relation(shares))
    meeting.lead(moves.skip("They do not add up."))
    with pytest.raises(InputError, match="rests on “Shares”"):
        meeting.lead(relating.accept_relation(derived))
    own = meeting.file("samples.csv", quantity=meeting.state.order[1])[1]["value"]
    assert own.median() == pytest.approx(0.15, abs=0.002)


@pytest.mark.parametrize("scale", [PROPORTION, RARE])
def test_shares_stored_under_format_1_have_marginals_within_their_bounds(scale):
    spreads = [Percentiles(name=name, scale=scale, values=[0] * 5) for name in "abc"]
    marginals = RelationResult(inputs=spreads, alpha=(2, 3, 5), stated_total=0.44).marginals
    assert [form.support for form in marginals] == [scale.bounds] * 3
    exact = stats.beta(2, 8)
    assert marginals[0].cdf(0.1) == pytest.approx(exact.cdf(0.1) / exact.cdf(scale.upper))


def test_unrelated_quantities_samples_are_independent_under_one_seed(meeting):
    files = Whole(meeting.until("record").workshop)
    first, second = (files.file("samples.csv", quantity=q)[1]["value"] for q in meeting.state.order)
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.04


def test_survival_cannot_be_a_share(meeting):
    with pytest.raises(InputError, match="Survival cannot be a share"):
        meeting.lead(relating.relate(rel.Shares(name="Both", inputs=meeting.state.order)))


def test_a_shares_result_is_the_same_in_the_record_the_workbook_and_its_samples(store):
    whole = Whole.of(store, (11, 30, 53)).until("record")
    alpha, quantity = whole.accepted("shares").alpha, whole.state.order[2]
    median = whole.file("samples.csv", quantity=quantity)[1]["value"].median()
    draws = stats.dirichlet(alpha).rvs(200_000, 1)
    assert median == pytest.approx(np.median(draws[draws[:, 0] < 0.15, 2]), abs=0.003)
    assert median - 0.53 > 0.02
    row = next(line for line in as_text(whole.session()).splitlines() if line.startswith("P2 | "))
    assert float(row.split(" | ")[1].removesuffix("%")) == pytest.approx(100 * median, abs=0.1)
    sheet = pd.read_excel(
        io.BytesIO(download("results.xlsx", whole.workshop, whole.state.seat("recorder"), {})[1]),
        "Results",
        engine="calamine",
    )
    assert sheet["P50"][2] == pytest.approx(median, abs=0.001)
