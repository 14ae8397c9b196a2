"""The two-arm workshop, from the upload to the Word file, with every seat in its own browser."""

import docx
import pytest
from playwright.sync_api import expect
from scipy import optimize, stats

from tests.browser.harness import tables_by_caption
from tests.figures import VETERAN
from tests.meeting import NAMES

# Each value is unlike any other number that a page could hold, so that it can be searched for.
STANDARD = [
    ("3.13", "8.17", "10.19", "12.23", "15.29"),
    ("5.31", "10.37", "12.41", "15.43", "20.47"),
    ("8.53", "12.59", "15.61", "18.67", "23.11"),
    ("10.73", "17.79", "20.83", "23.89", "30.97"),
]
REVISED = ("3.13", "8.17", "10.19", "12.23", "17.07")
TEST = [
    ("4.01", "9.03", "12.06", "15.09", "22.13"),
    ("5.21", "10.27", "13.33", "16.39", "23.49"),
    ("3.51", "8.57", "11.63", "14.69", "21.77"),
    ("6.81", "11.87", "14.91", "17.93", "24.99"),
]
AWKWARD = "5*3*2 <b>bold</b> $x$ ![i](/no-such-image.png) :red[t]"


def percents(values):
    return tuple(f"{value}%" for value in values)


class Cast:
    def __init__(self, server, open_tab):
        self.server, self.open_tab = server, open_tab

    def show(self, title, *texts):
        """Check the shared screen: it has followed, fits the call, and has no controls."""
        self.screen.sees(*texts)
        self.screen.photograph(title)
        self.lead.photograph(title)
        self.experts[0].photograph(title)
        assert self.screen.overflow() == [0, 0]
        assert self.experts[0].overflow()[0] == 0
        assert self.screen.page.get_by_role("button").count() == 0

    def set_up(self):
        host = self.open_tab(self.server.host_link, "host")
        host.fill("Title of a new workshop", "Lung cancer at 250 days")
        host.press("Create the workshop")
        link = host.link("Open as facilitator").get_attribute("href")
        host.photograph("created")
        lead = self.lead = self.open_tab(link, "facilitator")
        lead.sees("do not share", "Before the meeting")
        lead.photograph("empty")
        lead.press("Do this")
        lead.fill("Purpose", "To choose a survival curve.")
        lead.fill("Target population", "Men with advanced lung cancer.")
        lead.fill("How the experts were recruited", "By invitation.")
        lead.press("Save and go on")
        lead.upload("Patient-level data", VETERAN)
        lead.sees("“1” means that the event happened")
        lead.click("Overall survival")
        lead.click("days")
        lead.photograph("upload")
        lead.press("Use these data")
        lead.press("Go on to the quantities")
        lead.click("Change the unit of time or the elicitation method")
        lead.click("days")
        lead.fill("Ask about survival at", 250)
        lead.press("Add 2 quantities and go on")
        lead.sees(
            "Nothing was added. Overall survival (standard):",
            "they already show survival at 250 days",
        )
        lead.fill("Cut the data at", 150)
        lead.press("Add 2 quantities and go on")
        lead.click("Quantities")
        lead.sees("Overall survival at 250 days (standard)", "Overall survival at 250 days (test)")
        lead.click("Scenarios")
        lead.select("Examine or change a scenario", "Overall survival at 250 days (standard)")
        lead.fill("Hazard constant from (days)", 100)
        lead.sees("3.9% to 23.3%")
        lead.photograph("scenario")
        lead.press("Accept 2 scenarios and go on")
        lead.fill("Experts' names", "; ".join(NAMES))
        lead.press("Add the experts")
        lead.click("Show the links and invitations")
        expect(lead.page.locator("code")).to_have_count(6)
        lead.photograph("panel")
        *experts, screen, recorder = lead.page.locator("code").all_inner_texts()
        self.screen = self.open_tab(screen, "screen", 1280, 720)
        self.recorder = self.open_tab(recorder, "recorder")
        self.experts = [
            self.open_tab(link, f"expert{i}", 900 if i else 360, 740)
            for i, link in enumerate(experts)
        ]
        self.experts[0].sees("What others will see")
        self.experts[0].photograph("joining")
        for expert in self.experts:
            expert.join()
        lead.click("Meeting")
        expect(lead.text("● Online")).to_have_count(4)
        self.show("welcome", "Welcome")

    def see_evidence_and_train(self):
        lead, first = self.lead, self.experts[0]
        lead.press("Start the meeting")
        self.show("evidence", "The evidence", "At risk")
        lead.select("On the shared screen", "(standard)")
        self.show("one-arm", "69 patients and 46 events", "(19)")
        lead.press("Next")
        first.sees("Lesson 1 of 8")
        first.click("The true probability is 55%")
        first.sees("Try another answer")
        first.click("We know different things, or weigh them differently")
        lead.sees("1 of 8 lessons")
        self.show("training", "short lessons")
        lead.select("On the shared screen", "Who RIO is")
        self.experts[1].sees("Lesson 8 of 8")
        self.show("led-lesson", "does not count heads")
        lead.press("Next")

    def judge(self):
        lead, (first, second, third, fourth) = self.lead, self.experts
        first.sees("Question 1 of 2")
        expect(first.field("Lower limit (%)")).to_have_value("")
        first.does_not_see("Upper limit")
        self.show("judging", "0 of 4 have answered")
        first.fill("Lower limit (%)", " 3,13% ")
        first.sees("3.13%: about 3 in 100 alive")
        first.fill("Upper limit (%)", "2")
        first.sees("This must be above your lower limit of 3.13%")
        first.type_values(STANDARD[0])
        first.click("8.17% to 10.19%")
        first.sees("is more likely than the other ranges")
        first.photograph("entry")
        first.judge(STANDARD[0], AWKWARD)
        first.sees("limits 3.13% and 15.29%, median 10.19%", "Question 2 of 2")
        first.judge(TEST[0])

        second.type_values(("0.0531", "0.1037", "0.1241", "0.1543", "0.2047"))
        second.sees("Please check that you typed percentages")
        second.press("Yes: multiply my percentages by 100")
        expect(second.field("Upper limit (%)")).to_have_value("20.47")
        second.judge(STANDARD[1], "Quokka")
        second.judge(TEST[1])

        third.type_values((75, 82, 85, 88, 92))
        third.sees("higher than the trial supports")
        third.click("I have thought about it, and stand by this")
        third.judge((75, 82, 85, 88, 92))
        lead.sees(f"{NAMES[2]} may have misunderstood")
        lead.press("Look at the values")
        lead.fill("Message for that expert", "We want the share alive, not dead.")
        lead.photograph("sending-back")
        lead.press("Send it back")
        third.sees("We want the share alive, not dead.")
        third.judge(STANDARD[2])
        third.judge(TEST[2])

        fourth.judge(STANDARD[3])
        fourth.type_values(TEST[3])
        fourth.field("Why this answer?").press_sequentially("Half typed")
        fourth.sends("Half typed")
        expect(lead.button("Next")).to_be_disabled()

    def survive_a_crash(self):
        fourth = self.experts[3]
        self.server.kill()
        fourth.page.wait_for_function(
            "getComputedStyle(document.querySelector('.stApp'), ':before').content.includes('lost')"
        )
        fourth.photograph("disconnected")
        self.server.start()
        fourth.page.reload()
        expect(fourth.field("Median (%)")).to_have_value(TEST[3][2])
        expect(fourth.field("Why this answer?")).to_have_value("Half typed")
        # The other tabs are left alone, and must find their way back.
        for tab in (self.lead, self.screen, self.recorder, *self.experts):
            expect(tab.page.get_by_test_id("stApp")).to_have_attribute(
                "data-test-connection-state", "CONNECTED", timeout=90_000
            )
        self.experts[1].press("Change this answer")
        self.experts[1].press("Cancel, and keep the earlier answer")
        fourth.judge(TEST[3])
        self.experts[0].sees("Your answers are in", "median 12.06%")
        self.show("answered", "4 of 4 have answered")
        self.lead.press("Next")

    def discuss_hazard(self):
        lead, recorder = self.lead, self.recorder
        recorder.click("No, so the whole hazard is considered")
        self.show("hazard-age", "No, so the whole hazard is considered")
        lead.press("Next")
        self.screen.sees("What could push the hazard up")
        recorder.fill("What may raise the hazard", "Resistant disease")
        recorder.click("Disease")
        recorder.press("Add this point")
        self.show("hazard-factors", "Disease, all arms: Resistant disease")
        for _ in range(3):
            lead.press("Next")
        recorder.click("Rise")
        recorder.click("Fall", 1)
        lead.press("Next")
        self.screen.sees("In a moment")

    def nothing_was_sent_early(self, answers, band):
        assert self.experts[1].has_received(answers[1][2])
        for tab in (self.screen, *self.experts):
            assert not tab.has_received(band)
            for expert, values in zip(self.experts, answers, strict=True):
                for value in values if expert is not tab else ():
                    assert not tab.has_received(value), (tab.name, value)
                    assert not tab.has_received(f"{float(value) / 100:.4f}"), (tab.name, value)

    def agree_standard_arm(self):
        lead, recorder, first = self.lead, self.recorder, self.experts[0]
        self.nothing_was_sent_early(STANDARD, "23.3%")
        assert not self.screen.has_received("Quokka")
        assert not first.has_received("Quokka")
        lead.photograph("before-reveal")
        lead.button("Reveal the judgements").dblclick()
        self.show("reveal", "3.9% to 23.3%")
        lead.sees("Part 5 of 6", "▶ The reveal")
        first.sees("would need the risk (hazard) to rise")
        self.experts[1].sees("this check raises no query")
        self.experts[3].sees("would need the risk (hazard) to fall")
        self.experts[1].click("Everyone's reasons")
        self.experts[1].sees(AWKWARD)
        assert first.has_received("30.97%")
        assert first.has_received("Quokka")
        assert self.screen.has_received(STANDARD[3][4])

        lead.press("Next")
        first.press("Revise my answer")
        first.judge(REVISED, "Persuaded by the others.")
        for expert in self.experts[1:]:
            expert.press("Keep my answer")
        lead.select("On the shared screen", "The change between rounds")
        self.show("revision", "4 of 4 have answered", "1 of 4 revised")
        lead.press("Next")
        recorder.fill("New note", "Dr Oak stood by a low upper limit.")
        recorder.click("Put it on the screen")
        recorder.press("Add the note")
        self.show("disagreements", "above 17.07% is implausible", "stood by a low upper limit")

        lead.press("Next")
        for label, value in (("Lower", 10), ("Middle", 15), ("Upper", 20)):
            lead.fill(f"{label} threshold", value)
        self.show("rio", "Rational Impartial Observer")
        lead.press("Ask the first question")
        for wording, probability in (
            ("10% or less", 20),
            ("more than 20%", 85),
            ("15% or less", 55),
        ):
            self.screen.sees(f"RIO give that it is {wording}?")
            recorder.fill("RIO's probability", probability)
            recorder.press("Record RIO's answer")
            if probability == 85:
                recorder.sees("Together they must be less than 100%")
                recorder.fill("RIO's probability", 15)
                recorder.press("Record RIO's answer")
                self.show("question", "65% left")
        lead.sees("Preview, not yet on the screen")
        lead.photograph("preview")
        lead.select("Distribution, best fit first", "Skew-normal")
        lead.press("Show this fit to the group")
        first.press("I object")
        first.fill("What seems wrong?", "Too sure of the upper end.")
        first.press("Send my objection")
        lead.sees("Too sure of the upper end.")
        lead.press("Change RIO's answers or the fit")
        lead.select("Distribution, best fit first", "Beta")
        lead.press("Show this fit to the group")
        self.show("feedback", "is almost ruled out")
        lead.select("On the shared screen", "RIO beside each expert")
        self.show("comparison", "RIO's bar covers all but the most extreme values")
        self.screen.does_not_see("Pool")
        self.accept()
        self.screen.sees("Pool")
        lead.press("Next")

    def accept(self):
        for expert in self.experts:
            expert.press("I accept it")
        self.lead.press("Close with this distribution")
        self.screen.sees("Agreed")

    def agree_test_arm(self):
        lead = self.lead
        lead.click("Choose the scenario")
        lead.fill("Hazard constant from", 100)
        lead.press("Use this scenario")
        self.nothing_was_sent_early(TEST, "26.1%")
        lead.press("Reveal the judgements")
        self.screen.sees("3.9% to 26.1%")
        lead.press("Next")
        lead.press("Include this step")
        self.screen.sees("No significant disagreement")
        lead.press("Next")
        lead.press("Show the pool to the group")
        self.show("pool", "This curve combines the answers of 4 experts")
        self.accept()
        lead.press("Next")
        self.show("end", "Thank you")


@pytest.mark.soak
def test_a_two_arm_workshop_from_upload_to_word(start_server, open_tab):
    cast = Cast(start_server(), open_tab)
    cast.set_up()
    cast.see_evidence_and_train()
    cast.judge()
    cast.survive_a_crash()
    cast.discuss_hazard()
    cast.agree_standard_arm()
    cast.agree_test_arm()
    cast.recorder.click("Export")
    cast.recorder.photograph("export")
    document = docx.Document(cast.recorder.download("Record as Word"))

    tables = tables_by_caption(document)
    standard, test = (
        "Overall survival at 250 days (standard)",
        "Overall survival at 250 days (test)",
    )
    letters, both = {}, "Overall survival at 250 days, by arm."
    for arm, answers in (("standard", STANDARD), ("test", TEST)):
        rows = {row[1:6]: row[0] for row in tables[f"Round 1 judgements: {both}", arm]}
        assert set(rows) == set(map(percents, answers))
        letters[arm] = [rows[percents(values)] for values in answers]
    assert letters["standard"] == letters["test"]
    assert (letters["standard"][0], *percents(REVISED), "2") in tables[
        "Final judgements: Overall survival at 250 days (standard)."
    ]
    bands = [
        row[-1] for row in tables[f"Inputs and results of the constant-hazard scenario: {both}"]
    ]
    assert bands == ["3.9% to 23.3%", "3.9% to 26.1%"]
    assert tables[f"The proposed distributions: {both}"][0][1].startswith("10% or less: 20% (")

    shapes, _ = optimize.curve_fit(stats.beta.cdf, [0.1, 0.15, 0.2], [0.2, 0.55, 0.85], [5, 30])
    results = {row[0]: row for row in tables["The elicited distributions."]}
    assert results[standard][1] == f"{stats.beta.median(*shapes):.1%}"
    assert float(results[test][1].rstrip("%")) == pytest.approx(13, abs=0.3)
    assert "linear pool" in results[test][3]
    assert [
        row[2] for row in tables["The experts' view of the hazard after the end of follow-up."]
    ] == ["Rise", "Fall"]

    prose = "\n".join(paragraph.text for paragraph in document.paragraphs)
    assert AWKWARD in prose
    assert "[an expert] stood by a low upper limit." in prose
    assert "Dr Oak" not in prose
    assert len(document.inline_shapes) == 10
