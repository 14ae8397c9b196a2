"""Typing, uploads and chips outlast whatever else happens. One server holds a workshop for each."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from shelf_workshop.workshop.commands import discussion, setup
from shelf_workshop.workshop.commands import meeting as moves
from shelf_workshop.workshop.events import Place
from shelf_workshop.workshop.questions.scales import PROPORTION
from shelf_workshop.workshop.service.store import SeatHolder, Store
from tests.browser.server import Server
from tests.browser.test_bad_connections import Relay
from tests.meeting import METHODS, General, Meeting

LONG = "Patients who are still alive by then have MUCH milder disease, and so tolerate more. "


def at_the_hazard(store, part):
    meeting = Meeting.prepared(store)
    meeting.until("hazard", meeting.standard).finish_step()
    meeting.lead(moves.move(Place(step=meeting.state.place.step, part=part)))
    return meeting


def with_long_lists(store):
    meeting = at_the_hazard(store, "lower")
    for topic, repeats in (("lower", [1] * 20), ("waning", [50]), ("timing", [4] * 3)):
        for times in repeats:
            meeting.lead(discussion.write_point(meeting.standard, topic, LONG * times, "patient"))
    for words in ("A\nB\nC\nD\nE\nF", LONG.upper() * 2, LONG):
        meeting.lead(discussion.write_point(meeting.standard, "disagreement", words))
    return meeting


def with_a_fit(store):
    meeting = General.about(store, experts=2)
    meeting.until("rio", meeting.quantity).propose(meeting.quantity)
    return meeting


def with_pictures(store):
    meeting = General.about(store, method=METHODS["roulette"], experts=1)
    meeting.lead(setup.define_quantity(PROPORTION, "Response", "Defined."))
    return meeting.until("individual")


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nothing-lost")
    store = Store(folder / "sessions")
    meetings = {
        "hazard": at_the_hazard(store, "waning"),
        "slow": at_the_hazard(store, "age"),
        "lists": with_long_lists(store),
        "fit": with_a_fit(store),
        "pictures": with_pictures(store),
        "empty": General.about(store, experts=0),
    }
    tokens = {
        (name, "expert" if seat in meeting.experts else seat): store.token(
            SeatHolder(meeting.workshop, meeting.state.seat(seat))
        )
        for name, meeting in meetings.items()
        for seat in ("facilitator", "recorder", "screen", *meeting.experts[:1])
    }
    store.close()
    server = Server("serve", folder)
    yield SimpleNamespace(url=server.url, tokens=tokens)
    server.finish()


@pytest.fixture
def seat(served, open_tab):
    def open_seat(workshop, name, *size, **options):
        link = f"{served.url}/join/{served.tokens[workshop, name]}"
        return open_tab(link, name, *size, **options)

    return open_seat


def types_through(tab, lead, button, until):
    """Type without a pause while `lead` presses a button, and on after the page has followed."""
    typed, after = "", 0
    lead.settle()
    for number in range(400):
        typed += (word := f"w{number} ")
        tab.page.keyboard.type(word, delay=20)
        if number == 1:
            lead.button(button).first.dispatch_event("click")
        after += bool(after or tab.text(until).count())
        if after > 5:
            return typed
    raise AssertionError("The page did not follow the meeting.")


def test_the_recorder_types_on_while_the_facilitator_presses_next(seat):
    lead, recorder = seat("hazard", "facilitator"), seat("hazard", "recorder")
    lead.sees("You might say")
    waning = recorder.field("How the treatment's effect may change")
    recorder.settle()
    waning.click()
    typed = types_through(recorder, lead, "Next", until="When any change would come")
    expect(waning).to_have_value(typed)
    expect(waning).to_be_focused()
    typed += types_through(recorder, lead, "Next", until="not in the record yet")
    expect(waning).to_have_value(typed)
    expect(waning).to_be_focused()
    recorder.photograph("left-behind")
    recorder.press("Add this point")
    expect(recorder.text("not in the record yet")).to_have_count(0)

    lead.click("Go back, skip or adjourn")
    lead.field("Reason for skipping").click()
    reason = types_through(lead, lead, "Adjourn the meeting", until="This has not been sent")
    expect(lead.field("Reason for skipping")).to_have_value(reason)
    expect(lead.field("Reason for skipping")).to_be_focused()
    lead.photograph("leftover")
    lead.press("Add it as a note")
    recorder.sees(reason)
    recorder.click("Notes")
    recorder.click("The hazard checklist")
    recorder.sees(typed)


@pytest.mark.soak
def test_words_outlast_a_field_that_the_server_has_already_dropped(seat, served):
    lead, recorder = seat("slow", "facilitator"), seat("slow", "recorder")
    lead.click("No, so the whole hazard is considered")
    relay = Relay(int(served.url.rpartition(":")[2]))
    recorder.page.goto(recorder.page.url.replace(served.url, relay.url))
    age, note = recorder.field("Comments on age"), recorder.field("New note")
    recorder.settle()
    age.click()
    with relay.delivering:
        lead.press("Next")
        recorder.page.evaluate("window.shelfWorkshop.rerun()")
        recorder.page.wait_for_timeout(1500)
        recorder.page.keyboard.type("Typed too late")
        note.click()
        recorder.page.keyboard.type("()")
        recorder.page.keyboard.press("ArrowLeft")
    recorder.sees("What may raise the hazard")
    expect(age).to_have_value("Typed too late")

    typed = types_through(recorder, lead, "Next", until="What may lower the hazard")
    expect(note).to_have_value(f"({typed})")
    recorder.field("What may lower the hazard").click()
    recorder.page.keyboard.type("()")
    recorder.page.keyboard.press("ArrowLeft")
    typed = types_through(recorder, lead, "Next", until="Will the treatment's effect last?")
    recorder.page.keyboard.type(more := "and on, " * 40, delay=20)
    expect(recorder.field("What may lower the hazard")).to_have_value(f"({typed}{more})")
    recorder.press("Add the note")
    expect(note).to_have_value("")
    relay.close()


def test_an_unsent_objection_follows_the_fit_and_outlasts_the_close(seat):
    lead, expert = seat("fit", "facilitator"), seat("fit", "expert", 390, 740)
    lead.sees("Attempt 1")
    expert.press("I object")
    field = expert.field("What seems wrong?")
    field.click()
    typed = types_through(
        expert, lead, "Change RIO's answers or the fit", until="has been withdrawn"
    )
    expect(field).to_have_value(typed)
    expert.photograph("set-aside")
    typed += types_through(expert, lead, "Show this fit to the group", until="still apply")
    lead.click("If not everyone accepts")
    lead.fill("Why close anyway?", "Time is up.")
    lead.press("Close with this distribution")
    typed += types_through(expert, lead, "Next", until="You can still send it")
    expect(field).to_have_value(typed)
    expect(field).to_be_focused()
    expert.photograph("after-the-close")
    expert.press("Send my objection")
    expert.does_not_see("has not been sent")
    expert.sees("will decide whether to reopen")
    expert.photograph("receipt")
    lead.sees("Late objection", typed.strip())
    lead.photograph("late-objection")
    lead.click("Export")
    lead.press("Go back to discuss or reopen it")
    lead.sees("Closed.")
    lead.photograph("back-at-the-result")
    lead.fill("If you keep the result", "It was discussed.")
    lead.press("Keep the result")
    lead.does_not_see("Late objection")
    expert.sees("decided to keep the result")


def test_curves_and_their_numbers_at_risk_outlast_leaving_set_up(seat, tmp_path):
    paths = [tmp_path / "usual.csv", tmp_path / "new.csv"]
    for path in paths:
        path.write_text("time,survival\n0,1\n3,0.9\n6,0.8\n9,0.7\n12,0.6\n")
    lead = seat("empty", "facilitator")
    lead.click("Set-up")
    lead.click("Trial data")
    lead.click("Only a published curve")
    lead.upload("Traced curves", paths[0])
    lead.fill("Times of the numbers at risk", "0 6")
    lead.fill("Numbers at risk at those times", "100 78")
    for section in ("Notes", "Set-up"):
        lead.click(section)
    lead.sees("You uploaded “usual.csv”", "Is this right?")
    expect(lead.field("Numbers at risk at those times")).to_have_value("100 78")
    lead.upload("Traced curves", paths[1])
    expect(lead.page.get_by_role("textbox", name="Arm's name")).to_have_count(2)
    lead.photograph("curves")


def swipe(tab, target, across=0, down=0):
    target.scroll_into_view_if_needed()
    box, touch = target.bounding_box(), tab.page.context.new_cdp_session(tab.page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for step in range(9):
        points = [{"x": x + across * step / 8, "y": y + down * step / 8}]
        kind = "touchMove" if step else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    # A finger that rests before it lifts does not fling the page.
    tab.page.wait_for_timeout(150)
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    tab.settle()


def scrolls_over(tab, target):
    target.evaluate("e => e.scrollIntoView({block: 'center'})")
    before = target.bounding_box()["y"]
    swipe(tab, target, across=10, down=90)
    return target.bounding_box()["y"] > before


def test_a_finger_scrolls_over_the_pictures_and_a_slip_can_be_undone(seat):
    phone = seat("pictures", "expert", 390, 600, has_touch=True, is_mobile=True)
    columns = phone.page.get_by_role("spinbutton")
    phone.sees("No chips yet")
    phone.settle()
    phone.photograph("late")
    assert scrolls_over(phone, columns.nth(3))
    phone.sees("No chips yet")
    for column, placed in ((3, "3 placed"), (4, "6 placed")):
        columns.nth(column).tap(position={"x": 10, "y": 195})
        phone.sees(placed)
        phone.settle()
    phone.photograph("chips")
    phone.press("Undo")
    phone.sees("3 placed")

    phone.click("I cannot answer this question")
    phone.fill("Why not?", "Not my field.")
    phone.press("Decline this question")
    phone.fill("Lower limit", 10)
    phone.fill("Upper limit", 60)
    handle, upper = phone.page.get_by_role("slider").last, phone.field("Upper limit")
    assert scrolls_over(phone, handle)
    expect(handle).to_have_attribute("aria-valuenow", "60")
    swipe(phone, handle, across=-60)
    expect(upper).not_to_have_value("60")
    phone.photograph("ranges")
    phone.press("Undo")
    expect(upper).to_have_value("60")


def test_long_hazard_lists_stay_on_the_shared_screen(seat):
    lead, screen = seat("lists", "facilitator"), seat("lists", "screen", 1280, 720)

    def fits(heading):
        screen.sees(heading, "For the whole list, see your page", "milder disease")
        screen.photograph("list")
        assert screen.overflow() == [0, 0]

    fits("What may lower it")
    for heading in ("Will the treatment's effect last?", "Where the experts disagree"):
        lead.press("Next")
        fits(heading)
    lead.fill("New note", LONG * 3)
    lead.click("Put it on the screen")
    lead.press("Add the note")
    expect(screen.page.get_by_role("status").filter(has_text="milder")).to_be_visible()
    fits("Where the experts disagree")
