import pytest

from shelf_workshop.workshop.commands import discussion, judging, panel, reporting, setup
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.events import Place
from shelf_workshop.workshop.meeting.lessons import LESSONS
from shelf_workshop.workshop.queries.modelling import Settings
from shelf_workshop.workshop.questions.asking.quantiles import QUARTILES
from shelf_workshop.workshop.questions.scales import PROPORTION
from tests.meeting import AGREEING, METHODS, typed


def type_answer(tab, values):
    for field, label in QUARTILES.labels.items():
        tab.fill(label, typed(values)[field])
    return tab.fill("A bet", "none").fill("Why this answer?", "Reasons")


def test_every_seat_has_a_page_before_and_after_every_step(meeting, page):
    late = meeting.invite("Dr Elm (fictional)")
    meeting.lead(panel.mark_absent(late))
    tabs = [page(seat) for seat in ("facilitator", "recorder", "screen", meeting.experts[0], late)]
    while True:
        for _ in ("before", "after"):
            assert all("Veterans" in tab.run().text for tab in tabs)
            meeting.finish_step()
        if meeting.state.step.kind == "record":
            break
        meeting.next()
    assert "Thank you" in tabs[3].text
    assert "The meeting has finished" in tabs[4].text


@pytest.mark.parametrize("stage", ["prepare", "record"])
def test_every_section_opens(meeting, page, stage):
    meeting.until(stage)
    for seat, section, words in (
        ("facilitator", "setup", "What the workshop is for"),
        ("facilitator", "panel", "Other links"),
        ("recorder", "dossier", "Supporting evidence"),
        ("recorder", "model", "The economic model"),
        ("facilitator", "checklist", "still to do or to answer"),
        ("recorder", "notes", "Every note goes into the record"),
        ("recorder", "export", "For circulation"),
        (meeting.experts[0], "dossier", "The evidence dossier"),
        (meeting.experts[0], "training", "Lesson 1 of 8"),
        (meeting.experts[0], "answers", "Your answers"),
    ):
        assert words in page(seat, section=section).text


def test_the_recorder_cannot_reach_the_links_by_address(page):
    assert not page("recorder", section="panel").test.code


def test_without_a_link_there_is_no_title(page):
    text = page(None).text
    assert "You need a link" in text
    assert "Veterans" not in text


def test_a_revoked_seat_is_shut_out_of_its_open_tab(meeting, page):
    expert = meeting.until("individual").experts[0]
    tab = type_answer(page(expert), AGREEING[0])
    meeting.lead(panel.change_link(expert, active=False))
    assert "Veterans" not in tab.press("Submit my answer").text
    assert not meeting.state.has_judged(expert)


@pytest.mark.parametrize("name", LESSONS)
def test_a_led_lesson_follows_the_console_at_every_setting(meeting, page, name):
    for method in METHODS.values():
        meeting.lead(
            setup.define_quantity(PROPORTION, method.format, "Defined.", method, seed=True)
        )
    meeting.until("training").lead(moves.move(Place(step="training", part=name)))
    console, screen, lesson = page("facilitator"), page("screen"), LESSONS[name]
    seen = set()
    for setting in range(len(lesson.settings)):
        console.fill(lesson.control, setting)
        seen.add(screen.run().test.get("plotly_chart")[0].proto.spec)
    assert len(seen) == len(lesson.settings)
    assert lesson.title in page(meeting.experts[0]).text
    assert sum(option.right for option in lesson.options) == 1


def test_a_half_typed_answer_survives_a_change_of_step_and_a_new_tab(meeting, page):
    expert = meeting.until("individual").experts[0]
    page(expert).fill("Lower limit", "4,5").fill("Upper limit", "oops")
    meeting.go("training")
    assert "Lesson 1 of 8" in page(expert).text
    meeting.next()
    tab = page(expert)
    assert [tab.widget(f"{side} limit").value for side in ("Lower", "Upper")] == ["4,5", "oops"]
    assert "“oops” is not a number" in tab.text


def test_a_change_that_crosses_the_end_of_the_round_is_reported_and_kept(meeting, page):
    expert = meeting.until("individual").experts[0]
    meeting.answer_everything()
    tab = type_answer(page(expert).press("Change this answer"), (1, 6, 9, 12, 21))
    meeting.next()
    assert "This round is not open" in tab.press("Submit my answer").text
    meeting.until("revise", meeting.standard)
    assert tab.run().widget("Upper limit").value == "21"


def test_an_expert_can_decline(meeting, page):
    tab = page(meeting.until("individual").experts[0])
    text = tab.fill("Why not?", "Not my field").press("Decline this question").text
    assert "you declined this question" in text
    assert "Question 2 of 2" in text


def test_a_workshop_in_which_everyone_declines_still_runs(meeting, page):
    meeting.until("individual")
    for expert in meeting.experts:
        for quantity in meeting.state.order:
            meeting.send(expert, judging.decline(quantity, "Unknowable"))
    for stage in ("revise", "disagreements", "rio"):
        meeting.until(stage, meeting.standard)
        assert "No expert has given values" in page("screen").text
        assert "No expert has given values" in page(meeting.experts[0]).text
    assert page("facilitator").widget("Lower threshold").value == ""


def test_the_console_keeps_values_folded_away_until_asked(meeting, page):
    meeting.until("individual").submit(meeting.experts[0], meeting.standard, (3, 8, 10.19, 12, 15))
    console = page("facilitator")
    assert "10.19" not in console.text
    assert "10.19%" in console.unfold("names-individual").text


def test_the_facilitator_enters_values_for_an_expert_on_the_phone(meeting, page):
    caller = meeting.until("individual").invite("Dr Elm (fictional)", joins=False)
    console = page("facilitator").fill("Which expert?", caller).press("Enter their values")
    console.fill("Role", "Surgeon").fill("Experience", "Long").fill("Interests", "None")
    assert "knowledge of this subject" in console.press("Save their declaration").text
    console.fill("How would you rate", 3).fill("Have you seen the", False)
    console.fill("Have you seen a", True).fill("May the record", True)
    console.press("Save their declaration")
    type_answer(console, AGREEING[0]).press("Submit the answer")
    answer = meeting.view(caller).me.tasks[meeting.standard].history.current
    assert answer.statement.values[2] == 0.12


def test_the_console_goes_on_without_someone_goes_back_and_adjourns(meeting, page):
    console = page("facilitator").press("Start the meeting")
    console.fill("Which expert?", meeting.experts[0]).press("Go on without them")
    console.fill("Go to another step", "prepare").press("Go to this step").press(
        "Start the meeting"
    )
    console.fill("Message while adjourned", "Until Tuesday").press("Adjourn the meeting")
    assert "Until Tuesday" in page("screen").text
    console.press("Resume the meeting")
    assert len(meeting.state.departures) == 4


def test_an_edit_that_makes_answers_stale_says_so_before_it_is_made(meeting, page):
    old = meeting.until("hazard", meeting.standard).standard
    console = page("facilitator", section="setup", setup="quantities").press("Edit")
    console.fill("Ask about survival at", "300").press("Save the quantity")
    assert "would withdraw the answers of 4 experts" in console.text
    assert meeting.standard == old
    assert "Alive at 300 days (standard)" in console.press("Withdraw the answers").text


def test_two_people_editing_one_note_lose_neither_version(meeting, page):
    meeting.lead(discussion.write_note("prepare", "First"))
    console, recorder = (page(seat).press("Edit") for seat in ("facilitator", "recorder"))
    recorder.fill("Your version", "Recorder's")
    console.fill("Your version", "Facilitator's").press("Save")
    assert "changed elsewhere" in recorder.run().press("Save").text
    assert "Facilitator's" in recorder.text
    recorder.press("Save")
    assert [note.text for note in meeting.state.notes.values()] == ["Recorder's"]


@pytest.mark.parametrize(("section", "label"), [("meeting", "New note"), ("notes", "Note")])
def test_a_note_stays_with_the_step_at_which_it_was_begun(meeting, page, section, label):
    recorder = page("recorder", section=section).fill(label, "About the preparation")
    meeting.next()
    recorder.run().press("Add the note").fill(label, "About the evidence").press("Add the note")
    assert [note.step for note in meeting.state.notes.values()] == ["prepare", "evidence"]


def test_a_note_can_be_given_to_another_step(meeting, page):
    meeting.next()
    recorder = page("recorder", section="notes").fill("Note", "Late").fill("Step", "prepare")
    meeting.next()
    recorder.run().press("Add the note")
    assert [note.step for note in meeting.state.notes.values()] == ["prepare"]


def test_an_expert_is_taken_to_the_draft_record_once(meeting, page):
    expert = page(meeting.until("record").experts[0], section="dossier")
    meeting.lead(reporting.send_draft())
    assert "Please check the report and the record" in expert.run().text
    expert = page(meeting.experts[0], section="dossier")
    meeting.lead(discussion.write_note("record", "One more thing."))
    assert "The evidence dossier" in expert.run().text


def test_an_expert_who_owes_answers_is_called_back_at_each_step(meeting, page):
    late = meeting.until("reveal", meeting.standard).invite("Dr Elm (fictional)")
    meeting.lead(panel.mark_absent(late))
    expert = page(late, section="dossier")
    meeting.finish_step()
    assert "The evidence dossier" in expert.run().text
    meeting.next()
    assert "Question 1 of 2" in expert.run().text


def test_the_host_creates_archives_and_deletes(store, meeting, page):
    host = page("host")
    host.widget("Title of a new workshop").set_value("*Second*")
    host.press("Create the workshop")
    assert "*Second*" in host.text
    assert "Archived" in host.press("Archive").text
    assert "Type DELETE first" in host.press("Delete this workshop").text
    host.fill("To delete it", "DELETE").press("Delete this workshop")
    assert list(store.workshops) == [meeting.workshop.id]


def test_a_hazard_point_that_was_typed_but_not_added_follows_the_meeting(meeting, page):
    meeting.until("hazard", meeting.standard)
    recorder = page("recorder").unfold(f"{meeting.standard}-net")
    recorder.fill("When any change", "After a year")
    assert "not in the record yet" not in recorder.text
    meeting.until("reveal", meeting.standard)
    assert "not in the record yet" in page("recorder", section="export").text
    assert "not in the record yet" not in recorder.run().press("Add this point").text
    assert "After a year" in meeting.session().model_dump_json()


def test_an_expert_is_told_of_a_revision_that_they_never_submitted(meeting, page):
    tab = page(meeting.until("revise", meeting.standard).experts[0]).press("Revise my answer")
    tab.fill(QUARTILES.labels[next(iter(QUARTILES.labels))], "1").press("Submit my answer")
    assert "Answer the bet above first, and give your reasons" in tab.text
    meeting.next()
    assert "were not submitted" in tab.run().text
    assert "Answer the bet" not in tab.text
    assert "were not submitted" not in tab.press("Discard my changes").text


def test_survival_above_the_end_of_the_trial_is_pointed_out_in_time(meeting, page):
    # By lifelines, the standard arm has 31.05% alive at 150 days.
    meeting.until("individual").answer_everything([(8, 15, 19, 23, 34), *[(3, 8, 10, 12, 15)] * 3])
    meeting.until("revise", meeting.standard)
    told = ["more than the 31.0% who were alive" in page(who).text for who in meeting.experts[:2]]
    assert told == [True, False]


@pytest.mark.parametrize(("at", "refused"), [((0.1, 0.15, 0.2), False), ((0.25, 0.35, 0.45), True)])
def test_the_console_alone_is_told_in_time_that_rio_would_give_no_curves(
    meeting, page, at, refused
):
    meeting.until("rio", meeting.standard).propose(meeting.standard, at=at)
    said = page("facilitator").text
    for words in ("would be no curves", "31.0% were alive at 150 days", "Ask the group: “Could"):
        assert (words in said) == refused
    assert "This model" not in said
    assert "no curves" not in page("screen").text
    meeting.accept(meeting.standard)
    meeting.choose_models(meeting.standard)
    analysis, _ = meeting.workshop.analysis(
        meeting.state.seat("recorder"), meeting.standard, 0, Settings(1825, 0)
    )
    assert analysis.can_calibrate("weibull") != refused
