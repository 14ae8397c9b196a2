import pytest

from shelf_workshop.workshop.commands import agreeing, judging
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.events import Place
from shelf_workshop.workshop.meeting.lessons import LESSONS
from shelf_workshop.workshop.questions.scales import Scale
from shelf_workshop.workshop.state import progress
from shelf_workshop.workshop.storage.drafts import Draft
from tests.files.test_shelf_csv import LAYOUTS
from tests.meeting import ANSWERS, METHODS, General


@pytest.fixture
def meeting(store, request):
    return General.about(store, **getattr(request, "param", {}))


def about(**options):
    return pytest.param(
        options, id=str(getattr(options.get("method"), "format", options.get("scale")))
    )


VARIETY = [
    *(about(method=method, shows_fit=True) for method in METHODS.values()),
    about(scale=Scale.of("positive", "£", log=True)),
    about(scale=Scale.of("real", "*mm*"), experts=40),
]


@pytest.mark.parametrize("meeting", VARIETY, indirect=True)
def test_every_seat_has_a_page_for_every_view_of_every_step(meeting, page):
    tabs = [page(seat) for seat in ("facilitator", "screen", meeting.experts[0])]
    while meeting.state.step.kind != "record":
        meeting.finish_step()
        if meeting.state.step.stage.name == "revise":
            method = meeting.state.quantities[0].method
            meeting.submit(meeting.experts[0], meeting.quantity, ANSWERS[method.format](3))
            assert "Saved" not in tabs[2].run().press("Revise my answer").text
            tabs[2].unfold(f"answer-{meeting.experts[0]}-{meeting.quantity}-curves")
            assert "change" in meeting.view().parts
        views = meeting.view().parts if meeting.state.step.stage.name in ("revise", "rio") else ()
        for part in views or [None]:
            meeting.lead(moves.move(Place(step=meeting.state.place.step, part=part)))
            assert all("General" in tab.run().text for tab in tabs)
        meeting.next()
    assert "Percentile" in tabs[0].unfold(f"take-{meeting.quantity}").text
    assert len(tabs[0].test.code) >= 3
    assert (
        "Asked by"
        in page("facilitator", section="setup", setup="quantities")
        .press("Edit")
        .press("Save the quantity")
        .press("Details")
        .text
    )


@pytest.mark.parametrize("meeting", [about(method=METHODS["intervals"])], indirect=True)
def test_intervals_that_miss_a_tail_can_be_made_narrower(meeting, page):
    tab = page(meeting.until("individual").experts[0])
    for number, share in enumerate((60, 30, 5, 0), 1):
        tab.fill(f"Range {number}", str(share))
    assert "add up to 95%" in tab.text
    assert "cannot tell how low" in tab.fill("Range 3", "10").text
    tab.press("Use narrower bins").fill("Yes, that is what I believe", True)
    tab.fill("Why this answer?", "Reasons").press("Submit my answer")
    statement = meeting.view(meeting.experts[0]).me.tasks[meeting.quantity].history.statement
    assert statement.amounts == (0.3, 0.3, 0.15, 0.15, 0.05, 0.05)


@pytest.mark.parametrize("meeting", [about(method=METHODS["prior_sample"])], indirect=True)
def test_a_prior_sample_is_read_back_in_patients(meeting, page):
    tab = (
        page(meeting.until("individual").experts[0])
        .fill("Best estimate", "0.2")
        .fill("Sample size", "150")
    )
    assert "like a study of 150" in tab.press("Yes: multiply").text


def test_own_time_starts_with_the_training(meeting, page):
    expert = meeting.experts[0]
    page("facilitator").press("Let experts answer in their own time")
    assert "First, the training" in page(expert).text
    for name in progress.lessons(meeting.state):
        right = [option.right for option in LESSONS[name].options].index(True)
        meeting.send(expert, judging.answer_lesson(name, right))
    assert "Question 1 of 1" in page(expert).text


def test_the_console_pools_with_weights_and_gives_further_feedback(meeting, page):
    meeting.until("rio", meeting.quantity)
    fold = f"pool-{meeting.quantity}-recipe"
    console = page("facilitator").unfold(fold).fill("Kind of pool", "log").unfold(fold)
    console.fill("Expert A's weight", "2").press("Show the pool to the group")
    assert "Weighted logarithmic pool of 3" in console.text
    assert "combines the answers of 3 experts" in page("screen").text
    console.fill("Look up a percentile", "2.5").press("Show this to the group")
    assert "or less at 2.5%" in page("screen").text


def test_the_console_records_two_views(meeting, page):
    meeting.until("rio", meeting.quantity).propose(meeting.quantity)
    console = page("facilitator").press("Ask again, for a second view")
    meeting.propose(meeting.quantity, (0.05, 0.35, 0.3))
    meeting.lead(agreeing.reconsider(meeting.quantity))
    console.run().fill("Name of the first view", "Wanes").fill("Name of the second view", "Lasts")
    console.press("Show the two views")
    assert "RIO 2: Lasts" in page("screen").text
    assert "RIO 1: Wanes" in page(meeting.experts[0]).text


def test_an_import_asks_who_an_unknown_name_is(meeting, page):
    fold = f"import-{meeting.quantity}"
    console = page("facilitator", section="setup", setup="quantities").press("Details")
    console.unfold(fold)
    content = LAYOUTS["tertiles"].replace("B, jr", "Fictional 1").encode()
    console.test.file_uploader[-1].set_value(("panel.csv", content, "text/csv"))
    console.unfold(fold).widget("Import these judgements").click()
    assert "Say who “Élan O'Fir” is" in console.unfold(fold).text
    console.widget("Which expert?").set_value("new")
    console.unfold(fold).widget("Import these judgements").click()
    console.unfold(fold)
    statement = meeting.view(meeting.experts[1]).me.tasks[meeting.quantity].history.statement
    assert (statement.format, statement.values[1], len(meeting.experts)) == ("tertiles", 0.135, 4)


@pytest.mark.parametrize(
    "meeting", [about(method=METHODS["roulette"], shows_fit=True)], indirect=True
)
def test_chips_in_one_bin_can_be_narrowed_undone_or_kept(meeting, page):
    expert = meeting.until("individual").experts[0]

    def place(chips):
        draft = Draft(based_on=meeting.state.seq, fields={"bin3": chips})
        meeting.workshop.drafts.put(expert, f"answer-{expert}-{meeting.quantity}", draft)
        return page(expert)

    assert "Keep going" in place("3").text
    tab = place("20").press("Use narrower bins")
    assert "between 32.5% and 37.5%" in tab.text
    assert "Your answer says" not in tab.press("Start again").text
    tab = place("20").fill("Keep it as it is", True).fill("Yes, that is", True)
    assert "30% to 40%: 20" in tab.fill("Why this answer?", "Sure").press("Submit my answer").text


@pytest.mark.parametrize("meeting", [about(method=METHODS["intervals"])], indirect=True)
def test_a_blank_range_is_pointed_out_and_can_be_taken_as_nought(meeting, page):
    tab = page(meeting.until("individual").experts[0])
    for number, share in enumerate((30, 40, 30), 1):
        tab.fill(f"Range {number}", str(share))
    assert "First fill in “20% to 100%”" in tab.text
    assert not tab.press("Put 0% in the empty").widget("Submit my answer").disabled
    assert tab.press("Undo").widget("Range 4").value == ""


@pytest.mark.parametrize("meeting", [about(method=m) for m in METHODS.values()], indirect=True)
def test_an_unfinished_answer_always_says_what_it_lacks(meeting, page):
    expert = meeting.until("individual").experts[0]
    method = meeting.state.quantities[0].method
    whole = ANSWERS[method.format](0)
    slips = [{}, *({**whole, field: "x"} for field in whole)]
    if method.format != "roulette":
        slips += [{**whole, field: ""} for field in whole]
    tab = page(expert)
    for fields in slips:
        draft = Draft(based_on=meeting.state.seq, fields=fields)
        meeting.workshop.drafts.put(expert, f"answer-{expert}-{meeting.quantity}", draft)
        assert tab.run().widget("Submit my answer").disabled
        assert any(said in tab.text for said in ("First fill in", "First correct", "Place some"))


def test_a_roulette_download_that_names_nobody_asks_whose_it_is(meeting, page):
    fold = f"import-{meeting.quantity}"
    console = page("facilitator", section="setup", setup="quantities").press("Details")
    console.unfold(fold)
    content = b'bins,probs\n"(0, 10]",0.25\n"(10, 20]",0.5\n"(20, 30]",0.25\n'
    console.test.file_uploader[-1].set_value(("roulette.csv", content, "text/csv"))
    console.unfold(fold).widget("Whose judgement").set_value("Fictional 1")
    console.unfold(fold).widget("Import these judgements").click()
    console.unfold(fold)
    statement = meeting.view(meeting.experts[1]).me.tasks[meeting.quantity].history.statement
    assert (statement.edges, statement.amounts) == ((0, 0.1, 0.2, 0.3), (0.25, 0.5, 0.25))
