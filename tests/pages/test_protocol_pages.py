"""Delphi and MRC played through their pages, and the scores."""

import json

import pytest
from typer.testing import CliRunner

from shelf_workshop.cli import cli
from shelf_workshop.pages.console.scores.analysis import PARTS
from shelf_workshop.workshop.commands import results
from shelf_workshop.workshop.meeting.protocols import PROTOCOLS
from shelf_workshop.workshop.meeting.rules import Rule
from shelf_workshop.workshop.questions.asking.quantiles import QUARTILES
from tests.figures import real_file, reference
from tests.meeting import AGREEING, NAMES, Seeded, as_html, typed


@pytest.fixture
def meeting(store, request):
    name = getattr(request, "param", "SHELF")
    return Seeded.under(store, name, **{"truths": ()} if name in ("MRC", DELPHI) else {})


DELPHI = "Delphi, by interviews"


def judge(tab, values, button="Submit my answer"):
    for field, label in QUARTILES.labels.items():
        tab.fill(label, typed(values)[field])
    tab.fill("A bet", "none").fill("Why this answer?", f"Because of {values[2]}.")
    return tab.press(button)


def test_the_host_chooses_the_protocol(page, store):
    host = page("host")
    host.widget("Title of a new").set_value("Remote")
    host.widget("Protocol").set_value("IDEA")
    host.press("Create the")
    assert list(store.workshops.values())[-1].state.protocol == PROTOCOLS["IDEA"]


@pytest.mark.parametrize("meeting", [DELPHI], indirect=True)
def test_delphi_by_interviews_over_three_rounds(meeting, page):
    lead = page("facilitator").press("Start the meeting").press("Next")
    for number, values in enumerate(AGREEING[:3]):
        judge(lead.press("Type their answers", number), values, "Submit the answer")
        lead.press("Close this form")
    lead.press("Next").press("Reveal the judgements")
    assert "Because of 13." in page(meeting.experts[0]).text
    for last in (False, True):
        lead.press("Run another round" if last else "Next")
        judge(page(meeting.experts[0]).press("Revise my answer"), (4, 9, 12.5 + last, 16, 22))
        lead.run().press("Log the interview")
        for number in (1, 2):
            lead.press("Type their answers", number).press("They keep their answer")
            lead.press("Close this form")
        lead.press("Next")
    assert "11.0% to 13.0%, and now they range from 11.0% to 13.5%" in page("screen").text
    lead.press("Next").press("Compute the results")
    assert "Equal-weight linear pool, from 3 judgements" in lead.text
    assert "Combining the experts' answers gives" in page(meeting.experts[1]).text
    lead.press("Next")
    assert "9 of the 9 due are logged" in as_html(meeting.session())


@pytest.mark.parametrize("meeting", ["MRC"], indirect=True)
def test_mrc_with_discussion_and_revision(meeting, page):
    lead = page("facilitator").press("Start the meeting").press("Next")
    for expert, values in zip(meeting.experts, AGREEING, strict=False):
        judge(page(expert), values)
    lead.run().press("Next").press("Reveal the judgements").press("Include this step")
    assert "No significant disagreement" in page("screen").text
    lead.press("Next")
    judge(page(meeting.experts[0]).press("Revise my answer"), AGREEING[3])
    lead.run().press("Next").press("Compute the results").press("Next")
    pool = meeting.session().quantities[0].result.proposal.distribution
    assert sorted(100 * member.ppf(0.5) for member in pool.members) == pytest.approx(
        [11, 13, 14], abs=0.1
    )
    assert "Thank you" in page("screen").text


@pytest.mark.parametrize("meeting", ["Classical Model"], indirect=True)
def test_every_part_of_the_scores_waits_for_the_rule(meeting, page):
    meeting.until("aggregate")
    assert "Statistical accuracy" not in page("facilitator", section="scores").text
    meeting.lead(results.choose_rule(Rule(aggregation="best")))
    for part in PARTS:
        shown = page("recorder", section="scores", scoring=part).text
        assert {"ranges": "Each bar", "pictures": "top right"}.get(part, "Bin counts") in shown


def test_the_score_command_prints_a_table_or_json_or_the_damaged_line(tmp_path):
    name, expected = next(iter(reference("classical")["studies"].items()))
    dtt, rls = (real_file(f"excalibur/{file}") for file in expected["files"])
    assert (
        "Global weights, optimised" in CliRunner().invoke(cli, ["score", str(dtt), str(rls)]).output
    )
    printed = json.loads(CliRunner().invoke(cli, ["score", str(dtt), str(rls), "--json"]).output)
    for maker, scores in printed["decision_makers"].items():
        wanted = expected["decision_makers"][maker][1]
        assert scores["statistical_accuracy"] == pytest.approx(wanted, rel=1e-6), name
    lines = dtt.read_bytes().splitlines()
    (damaged := tmp_path / "damaged.dtt").write_bytes(b"\n".join([*lines[:2], lines[2][:45]]))
    refused = CliRunner().invoke(cli, ["score", str(damaged), str(rls)])
    assert (refused.exit_code, "Line 3 of the .dtt" in refused.output) == (1, True)


@pytest.mark.parametrize("meeting", ["IDEA"], indirect=True)
def test_a_file_that_names_no_round_is_for_the_round_at_which_it_is_imported(meeting, page):
    idea = meeting.until("round2")
    console = page("facilitator").unfold("round-file")
    content = f"name,Uptake_min,Uptake_best,Uptake_max,Uptake_conf\n{NAMES[0]},5,22,40,80\n"
    console.test.file_uploader[0].set_value([("replies.csv", content.encode(), "text/csv")])
    assert "1 answer, 1 name, round 2." in console.unfold("round-file").text
    console.widget("Its values").set_value(True)
    console.unfold("round-file").press("Import these rounds")
    history = idea.state.elicitations[idea.quantity].history(idea.experts[0])
    assert [(a.round, a.statement.best) for a in history.versions] == [(1, 0.14), (2, 0.22)]
