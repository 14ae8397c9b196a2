"""Unsent words, uploads and removals, on pages that are run without a browser."""

import asyncio

import pytest
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser

from elicitation_core.survival.population import LifeTable, Summary
from shelf_workshop.widgets import screenful
from shelf_workshop.workshop.commands import data, discussion, dossier, relating, setup
from shelf_workshop.workshop.questions import relations
from shelf_workshop.workshop.questions.scales import PROPORTION
from tests.figures import VETERAN
from tests.meeting import AGREEING

LIFE_TABLE = LifeTable(source="Invented", first_age=0, rates={"male": [0.01] * 101})
UNSENT = "This has not been sent"


def test_a_comment_stays_in_sight_when_the_meeting_takes_an_expert_from_the_dossier(meeting, page):
    expert = meeting.until("training").experts[0]
    tab = page(expert, section="dossier").fill("What you would like", "The Nordic cohort")
    meeting.until("individual")
    assert UNSENT in tab.run().text
    assert page(expert).widget("What you would like").value == "The Nordic cohort"
    assert UNSENT not in tab.press("Go back to it").text
    assert tab.widget("What you would like").value == "The Nordic cohort"


def test_reasons_that_were_typed_too_late_can_go_to_the_team(meeting, page):
    expert = meeting.until("revise", meeting.standard).experts[0]
    page(expert).press("Revise my answer").fill("Why this answer?", "I had forgotten relapse")
    meeting.next()
    assert UNSENT not in page(expert).press("Send it to the team").text
    (comment,) = meeting.view(expert).me.comments
    assert comment.text.endswith("I had forgotten relapse")


def test_discarded_words_can_be_brought_back(meeting, page):
    console = page("facilitator")
    meeting.until("training")
    console.run().fill("Reason for skipping", "All were trained")
    meeting.until("individual")
    assert UNSENT not in console.run().press("Discard it").text
    assert UNSENT in console.press("Bring it back").text
    console.press("Add it as a note")
    assert [note.text for note in meeting.state.notes.values()] == ["All were trained"]


def test_a_cancelled_form_can_be_brought_back(page):
    console = page("recorder", section="dossier").press("Add text").fill("Heading", "A registry")
    assert console.press("Cancel").press("Bring it back").widget("Heading").value == "A registry"


def test_a_form_that_its_user_walked_away_from_is_left_in_peace(page):
    console = page("facilitator", section="setup").fill("Purpose", "An appraisal")
    assert UNSENT not in console.press("Quantities").text


def test_a_change_to_a_hazard_point_follows_the_meeting(meeting, page):
    meeting.until("hazard", meeting.standard)
    meeting.lead(discussion.write_point(meeting.standard, "age", "Old"))
    recorder = page("recorder").press("Edit").fill("Comments on age", "Older")
    meeting.until("reveal", meeting.standard)
    recorder.run().press("Save")
    assert [written.point.text for written in meeting.state.hazard.points.values()] == ["Older"]


def with_a_relation(meeting):
    for name in "AB":
        meeting.lead(setup.define_quantity(PROPORTION, name, "Defined."))
    return relating.relate(relations.Shares(name="Both", inputs=tuple(meeting.state.order[2:])))


def with_a_cohort(meeting):
    meeting.lead(data.set_life_table(LIFE_TABLE))
    return data.give_cohort(meeting.trial, Summary(mean_age=60, age_sd=0, male_share=1))


def with_a_point(meeting):
    meeting.until("hazard", meeting.standard)
    return discussion.write_point(meeting.standard, "age", "Old")


@pytest.mark.parametrize(
    ("section", "button", "add"),
    [
        ("setup/ready", "Remove the practice", lambda _: data.practise_on_gbsg2()),
        ("setup/quantities", "Remove the relation", with_a_relation),
        ("setup/population", "Remove the life table", lambda _: data.set_life_table(LIFE_TABLE)),
        ("setup/population", "Remove these figures", with_a_cohort),
        ("dossier", "Remove", lambda _: dossier.write_item("summary", "A registry", "Words")),
        ("notes", "Remove", lambda _: discussion.write_note("prepare", "A note")),
        ("meeting", "Remove", with_a_point),
    ],
)
def test_nothing_is_removed_at_one_press(meeting, page, section, button, add):
    meeting.lead(add(meeting))
    section, _, part = section.partition("/")
    before, console = meeting.state.seq, page("facilitator", section=section, setup=part)
    console.press(button)
    assert meeting.state.seq == before
    console.press("Yes, ")
    assert meeting.state.seq == before + 1


def upload(tab, label, *file):
    uploader = next(each for each in tab.test.file_uploader if each.label.startswith(label))
    uploader.set_value((*file, "text/csv"))
    return tab.run()


def visit(tab, *sections):
    for section in sections:
        tab.visit(section)
    return tab


def test_a_trial_file_is_held_but_never_stored(store, page):
    content = VETERAN.read_bytes().replace(b"\n", b",unwanted\n").replace(b"standard", b"7")
    console = upload(
        page("facilitator", section="setup", setup="data"), "Patient-level", "cut.csv", content
    )
    for answer in ("Overall survival", "days"):
        console.test.pills[0].set_value(answer)
        console.run()
    visit(console.fill("Arm 1", "Usual care"), "notes", "setup")
    assert "You uploaded “cut.csv”" in console.text
    assert not any(b"unwanted" in p.read_bytes() for p in store.path.rglob("*") if p.is_file())
    # A reload loses the file, but its answers and names come back with it.
    console = page("facilitator", section="setup", setup="data")
    assert "You uploaded" not in console.text
    assert "You had not finished importing “cut.csv”" in console.text
    assert "Upload the same file again, and your answers will be restored" in console.text
    upload(console, "Patient-level", "cut.csv", content)
    assert console.widget("Arm 1").value == "Usual care"
    console.press("Go on").press("Use these data")
    assert "not finished" not in page("facilitator", section="setup", setup="data").text


def test_a_large_upload_passes_through_no_temporary_file():
    async def body():
        yield b'--b\r\nContent-Disposition: form-data; name="f"; filename="trial.csv"\r\n\r\n'
        yield b"1,0\n" * 2**20 + b"\r\n--b--\r\n"

    headers = Headers({"Content-Type": "multipart/form-data; boundary=b"})
    with asyncio.run(MultiPartParser(headers, body()).parse())["f"].file as file:
        assert file.name is None


def test_a_life_table_and_the_choices_for_it_outlast_a_visit_elsewhere(meeting, page):
    rows = "age,qx\n" + "".join(f"{age},{0.001 * 1.05**age:.5f}\n" for age in range(101))
    console = page("facilitator", section="setup", setup="population")
    upload(console, "The ONS", "qx.csv", rows.encode())
    console.fill("Your answer", "Both").fill("Source of the life table", "Invented")
    visit(console, "notes", "setup").press("Use this life table")
    assert meeting.view().console.life_table == "Invented"


def test_an_experts_paper_outlasts_a_visit_elsewhere_and_is_sent_once(meeting, page):
    expert = meeting.until("training").experts[0]
    tab = page(expert, section="dossier").fill("Send the team", True)
    upload(tab, "The paper", "paper.txt", b"Invented").fill("What you would like", "This one")
    visit(tab, "answers", "dossier").press("Send it")
    assert meeting.view(expert).me.comments[0].attachment.name == "paper.txt"
    assert "You uploaded" not in tab.fill("Send the team", True).text


def test_a_late_expert_is_offered_the_training_and_led_back(meeting, page):
    late = meeting.until("hazard", meeting.standard).invite("Dr Late (fictional)")
    tab = page(late)
    assert "Question 1 of 2" in tab.text
    assert "Lesson 1 of 8" in tab.press("Take the training first").text
    assert "Question 1 of 2" in tab.press("Go to the questions").text
    meeting.submit(late, meeting.standard, AGREEING[0])
    assert "Before your first answer" not in tab.run().text


def test_a_list_that_fits_the_screen_is_shown_whole():
    assert screenful.latest(["One", "Two"], lines=3, width=20) == ["One", "Two"]
    note, *shown = screenful.latest(["One", "Two", "x" * 200], lines=4, width=20)
    assert note.startswith("(2 earlier")
    assert [len(item) for item in shown] == [40]
