"""Pages use the answer that counts, and say so before an import or a correction changes it."""

import pytest

from elicitation_core import InputError
from shelf_workshop.presentation.replies import saved_answers
from shelf_workshop.workshop.commands import agreeing, judging, results
from shelf_workshop.workshop.meeting.rules import Rule
from shelf_workshop.workshop.questions.challenges import CHECKED
from shelf_workshop.workshop.service.correspondence import correspondence_of
from tests.appraisal import Appraisal
from tests.meeting import NAMES, Seeded, typed

LATE = (61, 71, 77, 83, 91)


def revise_too_late(meeting, quantity, values=LATE):
    meeting.go(f"revise:{quantity}")
    meeting.submit(meeting.experts[0], quantity, values, "Second thoughts.")
    return meeting.experts[0]


def test_an_expert_is_told_which_answer_counts_and_gets_feedback_on_that_one(meeting, page):
    quantity = meeting.until("record").test
    meeting.go(f"revise:{quantity}")
    before = page(meeting.experts[0]).text
    expert = revise_too_late(meeting, quantity)
    tab = page(expert)
    counted = meeting.view(expert).me.tasks[quantity].history.versions[0].statement
    scale = meeting.state.elicitations[quantity].quantity.scale
    assert f"your earlier answer counts: {counted.in_words(scale)}." in tab.text
    feedback = before[before.index("For you:") :][:150]
    assert feedback in tab.text
    tab.press("Revise my answer")
    assert tab.widget("Median").value == "12"
    tab.fill("Median", "13")
    meeting.next()
    assert f"so your earlier answer counts: {counted.in_words(scale)}" in tab.run().text
    listed = page(expert, section="answers").text
    assert "Round 1, which counts" in listed and "Round 2, too late to count" in listed
    assert "Second thoughts." not in listed


def test_the_team_sees_both_answers_and_exports_the_one_that_counts(meeting, page):
    quantity = meeting.until("record").test
    revise_too_late(meeting, quantity)
    shown = page("facilitator").unfold(f"names-revise:{quantity}").text
    assert shown.count(f"{NAMES[0]} (") == 2 and "Not counted. Second thoughts." in shown
    by_name = meeting.workshop.statements_by_name(meeting.state.seat("facilitator"), quantity)
    assert by_name[NAMES[0]].limits_and_quartiles[2] == 0.12


def test_an_email_says_which_answer_came_too_late(meeting):
    quantity = meeting.until("record").test
    expert = revise_too_late(meeting, quantity)
    papers = correspondence_of(meeting.workshop, meeting.state.seat("facilitator"))
    lines = saved_answers(next(each for each in papers if each.me.id == expert))
    assert ["77%" in line for line in lines] == ["too late to count" in line for line in lines]
    assert len(lines) == 3


class TestEndpoints:
    WARNING = "is higher than their answer for"

    @pytest.fixture
    def meeting(self, store):
        return Appraisal.prepared(store, experts=2)

    def test_the_warning_and_the_challenge_follow_the_answer_that_counts(self, meeting, page):
        free, overall = meeting.cell("recurrence_free"), meeting.cell("overall")
        meeting.until("record")
        expert = revise_too_late(meeting, free)
        assert self.WARNING not in page("facilitator").text
        meeting.go(f"revise:{overall}")
        saved = meeting.view(expert).me.tasks[overall].history.statement
        again = typed(round(100 * value, 6) for value in saved.limits_and_quartiles)
        submit = judging.submit(overall, again, "The same.", [CHECKED, "above_trial"])
        meeting.send(expert, submit)
        meeting.go(f"rio:{free}")
        meeting.lead(agreeing.reconsider(free))
        meeting.go(f"revise:{overall}")
        assert self.WARNING in page("facilitator").text
        with pytest.raises(InputError, match="These cannot both be right"):
            meeting.send(expert, submit)


class TestImporting:
    @pytest.fixture
    def meeting(self, store):
        return Seeded.under(store, "IDEA", truths=()).until("round2")

    def test_an_import_lists_what_it_will_replace_before_it_does(self, meeting, page):
        meeting.send(meeting.experts[0], judging.keep(meeting.quantity))
        console = page("facilitator").unfold("round-file")
        rows = "".join(f"{name},5,22,40,80\n" for name in NAMES[:2])
        content = f"name,Uptake_min,Uptake_best,Uptake_max,Uptake_conf\n{rows}".encode()
        console.test.file_uploader[0].set_value([("round 1.csv", content, "text/csv")])
        console.unfold("round-file").widget("Its values").set_value(True)
        shown = console.unfold("round-file").text
        assert "Importing will replace 2 saved answers." in shown
        assert "The answer that they kept in round 2" in shown and "The answer in the file" in shown
        console.press("Import these rounds")
        judged = meeting.state.elicitations[meeting.quantity].judged
        assert [judged[who].statement.best for who in meeting.experts] == [0.14, 0.22, 0.16]


class TestSeeds:
    @pytest.fixture
    def meeting(self, store):
        classical = Seeded.under(store, "Classical Model")
        classical.lead(results.choose_rule(Rule(aggregation="global")))
        return classical.until("record")

    def test_a_seed_is_corrected_and_the_results_computed_again(self, meeting, page):
        seed, expert = meeting.state.order[1], meeting.experts[0]
        console = page("facilitator", section="scores")
        for label, value in (("Seed question", seed), ("Expert", expert), ("Median", "12")):
            console.unfold("correct-seed").widget(label).set_value(value)
        console.unfold("correct-seed").widget("Reason for the").set_value("Misheard.")
        assert "Saving a correction withdraws the results" in console.unfold("correct-seed").text
        console.press("Save the correction").press("Compute the results")
        assert meeting.session().quantities[0].result.number == 2
        listed = page(expert, section="answers").text
        assert "corrected by the facilitator, which counts" in listed
