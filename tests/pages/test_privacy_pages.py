"""Settling words, erasing, striking out, clearing passages and confirming, as the console does."""

from shelf_workshop.workshop.commands import agreeing, discussion, panel, privacy
from shelf_workshop.workshop.privacy.redaction import redacted
from tests.meeting import AGREEING


def test_one_press_on_the_console_gives_the_room_an_ordinary_word_back(meeting, page):
    step = meeting.until("disagreements", meeting.standard).state.place.step
    meeting.lead(discussion.write_note(step, "Pine pollen is no cause.", on_screen=True))
    console = page("facilitator")
    assert "“[an expert]” in place of “Pine”" in console.text
    console.unfold("doubts").widget("Never a name: show it everywhere").click()
    assert "“[an expert]” in place of" not in console.unfold("doubts").text
    assert "Pine pollen is no cause." in page("screen").text


def test_striking_out_shows_each_change_before_it_is_made(meeting, page):
    for note in ("Mr Zed did well.", "The zed test."):
        meeting.lead(discussion.write_note("prepare", note))
    export = page("facilitator", section="export").fill("The exact words", "zed")
    assert "Mr Zed did well.\n→ Mr [struck out] did well." in export.text
    export.fill("Strike out of passage 2", False).press("Strike them out permanently")
    notes = [note.text for note in meeting.state.notes.values()]
    assert notes == ["Mr [struck out] did well.", "The zed test."]


def test_erasing_asks_about_doubtful_words_and_shows_each_change(meeting, page):
    expert, fold = meeting.experts[0], f"person-{meeting.experts[0]}"
    meeting.lead(discussion.write_note("prepare", "Dr Oak has an oak desk."))
    console = page("facilitator", section="panel").press("Details")
    for label in ("Erase this person", "Erase them permanently"):
        console.unfold(fold).widget(label).click()
    assert "The word “oak” appears in the workshop's text" in console.unfold(fold).text
    console.widget("Not a name: show it").click()
    assert "[an expert] has an oak desk." in console.unfold(fold).text
    console.press("Erase them permanently")
    assert meeting.state.experts[expert].erased
    assert [note.text for note in meeting.state.notes.values()] == ["[an expert] has an oak desk."]


def test_passages_are_cleared_for_the_redacted_files(meeting, page):
    meeting.lead(discussion.write_note("prepare", "Harmless."))
    meeting.lead(privacy.mark_confidential(meeting.test, True))
    export = page("facilitator", section="export")
    assert "The redacted files leave out 1 passage." in export.text
    export.unfold("clearing").press("Publish the passages")
    assert redacted(meeting.session()).notes[0].text == "Harmless."


def test_reopening_takes_a_second_press(meeting, page):
    quantity = meeting.until("rio", meeting.standard).standard
    meeting.finish_step()
    console = page("facilitator").press("Reopen")
    assert meeting.state.elicitations[quantity].closure
    assert "the experts' acceptances" in console.text
    console.press("Withdraw the result")
    assert not meeting.state.elicitations[quantity].closure


def test_everyone_concerned_is_told_of_an_answer_that_came_too_late(meeting, page):
    late = meeting.until("individual").experts[3]
    meeting.lead(panel.mark_absent(late))
    meeting.until("reveal", meeting.test)
    tab = page(late, section="answers").press("Answer anyway")
    assert "will count only if the facilitator reopens" in tab.text and "Question 1" in tab.text
    for quantity in meeting.state.order:
        meeting.submit(late, quantity, AGREEING[0])
    assert "Saved for “Alive at 250 days (standard)”, but not counted" in page(late).text
    assert "Dr Yew (fictional) gave 1 answer too late to count" in page("recorder").text


def test_what_is_entered_by_phone_is_read_back(meeting, page):
    caller, quantity = meeting.until("rio", meeting.standard).experts[0], meeting.standard
    meeting.propose(quantity)
    meeting.lead(agreeing.respond(quantity, 1, False, "Too sure.", caller))
    assert "Saved: they object. Too sure." in page("facilitator").fill("Which expert?", caller).text
    meeting.go(f"revise:{quantity}")
    console = page("facilitator").press("Enter their values for them").press("They keep")
    assert "Saved: “Alive at 250 days (standard)”: limits 3% and 15%" in console.text
