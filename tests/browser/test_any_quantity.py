"""A workshop with no trial data, asked by roulette and by tertiles, from set-up to the record."""

import docx
import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import optimize, stats

from tests.browser.harness import tables_by_caption
from tests.meeting import NAMES

UPTAKE, STAY = "Uptake in year one", "Stay in hospital"
CHIPS = [(0, 2, 5, 8, 4, 1), (1, 3, 7, 6, 3, 0), (0, 1, 4, 9, 5, 2)]
TERTILES = [(1, 30, 6, 4, 9), (2, 40, 8, 6, 11), (1, 25, 7, 5, 10)]
ASKED = ("Lower limit", "Upper limit", "Median", "Lower tertile", "Upper tertile")


def set_up(server, open_tab):
    host = open_tab(server.host_link, "host")
    host.settle()
    host.field("Title of a new workshop").fill("Budget impact")
    host.field("Title of a new workshop").press("Enter")
    lead = open_tab(host.link("Open as facilitator").get_attribute("href"), "facilitator")
    lead.click("Set-up")
    lead.click("Quantities")
    lead.click("A proportion")
    lead.fill("Short name", UPTAKE)
    lead.fill("Definition", "The share of eligible patients who start the drug in its first year.")
    lead.select("Ask the experts by", "Roulette")
    for label, value in (("Bins run from", 0), ("Bins run to", 60), ("Number of bins", 6)):
        lead.fill(label, value)
    lead.photograph("roulette")
    lead.press("Add the quantity")
    lead.press("Add another quantity")
    lead.click("A positive amount")
    lead.fill("Unit", "days")
    lead.fill("Short name", STAY)
    lead.fill("Definition", "The mean length of a stay after a relapse.")
    lead.select("Ask the experts by", "Tertiles")
    lead.click("Let experts see the curve fitted to their answer, and accept or change it")
    lead.press("Add the quantity")
    lead.press("Go on to the experts")
    lead.fill("Experts' names", "\n".join(NAMES[:3]))
    lead.press("Add the experts")
    lead.click("Show the links and invitations")
    expect(lead.page.locator("code")).to_have_count(5)
    *links, screen, _ = lead.page.locator("code").all_inner_texts()
    experts = [
        open_tab(link, f"expert{i}", 900 if i else 360, 740, has_touch=not i)
        for i, link in enumerate(links)
    ]
    for expert in experts:
        expert.join()
    lead.click("Meeting")
    return lead, open_tab(screen, "screen", 1280, 720), experts


def place_chips(tab, chips, by):
    columns = tab.page.get_by_role("spinbutton")
    expect(columns).to_have_count(len(chips))
    tab.settle()
    columns.first.focus()
    for column, count in zip(columns.all(), chips, strict=True):
        if by == "keyboard":
            for key in [*["ArrowUp"] * count, "ArrowRight"]:
                tab.page.keyboard.press(key)
        elif count:
            height = column.bounding_box()["height"]
            rows = int(column.evaluate("e => e.parentNode.style.getPropertyValue('--rows')"))
            getattr(column, by)(position={"x": 10, "y": height * (1 - (count - 0.5) / rows)})
    tab.sees(f"{sum(chips)} placed")
    tab.click("Yes, that is what I believe")
    tab.fill("Why this answer?", "From similar launches.")
    tab.photograph("chips")
    tab.press("Submit my answer")


def give_tertiles(tab, values, drag):
    tab.sees("Question 2 of 2")
    tab.field("Lower limit").focus()
    for label, value in zip(ASKED, values, strict=True):
        expect(tab.field(label)).to_be_focused()
        tab.page.keyboard.type(str(value))
        tab.page.keyboard.press("Enter" if drag else "Tab")
    handles = tab.page.get_by_role("slider")
    expect(handles).to_have_count(5)
    if drag:
        tab.settle()
        handles.last.scroll_into_view_if_needed()
        first, last = handles.first.bounding_box(), handles.last.bounding_box()
        a_day = (last["x"] - first["x"]) / (values[1] - values[0])
        handles.last.hover()
        tab.page.mouse.down()
        tab.page.mouse.move(last["x"] + last["width"] / 2 - 5 * a_day, last["y"], steps=5)
        tab.page.mouse.up()
        expect(tab.field("Upper limit")).to_have_value(str(values[1] - 5))
    tab.click("I have no favourite")
    tab.sees("is almost ruled out")
    if drag:
        tab.click("Try another curve, or look up a value")
        tab.select("Curve", "Log-normal")
    tab.click("I accept this curve")
    tab.fill("Why this answer?", "From our ward's figures.")
    tab.photograph("tertiles")
    assert tab.overflow()[0] == 0
    tab.press("Submit my answer")
    tab.sees("Your answers are in")


def reveal(lead, screen):
    lead.press("Next")
    lead.press("Reveal the judgements")
    for part, words in (("fitted densities", "most believable"), ("cumulative", "or less")):
        lead.select("On the shared screen", part)
        screen.sees(words)
        screen.photograph(part)
        assert screen.overflow() == [0, 0]
    lead.press("Next")
    lead.go_on_to_rio()


def accept(lead, screen, experts):
    for expert in experts:
        expert.press("I accept it")
    lead.press("Close with this distribution")
    screen.sees("Agreed")
    screen.photograph("agreed")
    assert screen.overflow() == [0, 0]


@pytest.mark.soak
def test_roulette_and_tertiles_through_to_the_record(start_server, open_tab):
    lead, screen, experts = set_up(start_server(), open_tab)
    lead.press("Start the meeting")
    screen.sees("short lessons")
    screen.does_not_see("Kaplan-Meier")
    lead.press("Next")
    for expert, chips, by in zip(experts, CHIPS, ("tap", "click", "keyboard"), strict=True):
        place_chips(expert, chips, by)
    for number, (expert, values) in enumerate(zip(experts, TERTILES, strict=True)):
        give_tertiles(expert, values, drag=number == 1)

    reveal(lead, screen)
    lead.click("Kind of pool, weights and families")
    lead.click("Logarithmic: only values that every expert thinks possible")
    lead.photograph("pool")
    lead.press("Show the pool to the group")
    screen.sees("This curve combines the answers of 3 experts")
    accept(lead, screen, experts)

    reveal(lead, screen)
    for label, value in (("Lower", 4), ("Middle", 7), ("Upper", 12)):
        lead.fill(f"{label} threshold", value)
    lead.press("Ask the first question")
    for probability in (25, 20, 50):
        lead.fill("RIO's probability", probability)
        lead.press("Record RIO's answer")
    lead.select("Distribution, best fit first", "Gamma")
    lead.photograph("fits")
    lead.press("Show this fit to the group")
    accept(lead, screen, experts)
    lead.press("Next")

    def gamma(x, shape, scale):
        return stats.gamma.cdf(x, shape, scale=scale)

    (shape, scale), _ = optimize.curve_fit(gamma, [4, 7, 12], [0.25, 0.5, 0.8], [2, 4])
    lead.text("Parameters, samples, code and R files").nth(1).click()
    lead.sees("qgamma(p")
    lead.photograph("results")
    samples = np.loadtxt(lead.download("Samples as CSV"), skiprows=1)
    assert stats.kstest(samples, lambda x: gamma(x, shape, scale)).statistic < 0.015

    document = docx.Document(lead.download("Record as Word"))
    tables = tables_by_caption(document)
    assert {row[1] for row in tables[f"Round 1 judgements: {UPTAKE}."]} == {
        "\n".join(f"{10 * i}% to {10 * i + 10}%: {n}" for i, n in enumerate(chips) if n)
        for chips in CHIPS
    }
    assert {row[1:6] for row in tables[f"Round 1 judgements: {STAY}."]} == {
        tuple("1 day" if v == 1 else f"{v} days" for v in values)
        for values in ((1, 4, 6, 9, 30), (2, 6, 8, 11, 35), (1, 5, 7, 10, 25))
    }
    fitted = tables[f"The distribution fitted to each final judgement: {STAY}."]
    assert "Log-normal above 2 days" in [row[1] for row in fitted]
    uptake, stay = tables["The elicited distributions."]
    assert "logarithmic pool" in uptake[3]
    median = float(stay[1].removesuffix(" days"))
    assert median == pytest.approx(stats.gamma.median(shape, scale=scale), abs=0.005)
    assert "hazard" not in "".join(paragraph.text for paragraph in document.paragraphs).lower()
