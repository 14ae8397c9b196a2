import pytest

import elicitation_core as ec
from shelf_workshop.workshop.commands import results
from shelf_workshop.workshop.meeting.rules import Rule
from shelf_workshop.workshop.queries.scores import Panel
from tests.meeting import Seeded, typed


def test_the_best_decision_maker_is_the_one_with_the_highest_combined_score(store):
    meeting = Seeded.under(store, "Classical Model")
    meeting.lead(results.choose_rule(Rule(aggregation="best")))
    meeting.until(meeting.state.first_round.id)
    # The first expert's intervals hold every truth, and the others' hold none.
    answers = [(2, 8, 15, 40, 50), (50, 60, 65, 70, 80), (60, 75, 80, 85, 95)]
    for expert, values in zip(meeting.experts, answers, strict=True):
        for quantity in meeting.state.order:
            meeting.submit(expert, quantity, typed(values))
    result = meeting.until("record").session().quantities[0].result.proposal.distribution
    study = Panel.of(meeting.state).study()
    equal, optimised = (
        ec.classical_model(study, "equal"),
        ec.classical_model(study, "global", optimise=True),
    )
    assert optimised.combined_score > 2 * equal.combined_score
    assert result.ppf([0.05, 0.5, 0.95]) == pytest.approx([0.08, 0.15, 0.4])
