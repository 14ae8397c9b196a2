"""Follows docs/walkthrough.md step by step, and takes the pictures that `make pictures` keeps."""

import os
import re
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image, ImageChops, ImageOps
from playwright.sync_api import expect

from shelf_workshop.demo import colon
from shelf_workshop.workshop.questions.asking.quantiles import QUARTILES
from tests.browser.harness import CHARTS_FILL
from tests.browser.test_appraisal import EXPERTS_ANSWER, invented_life_table, run_meeting
from tests.figures import ROOT

pytestmark = pytest.mark.soak
PAGE = ROOT / "docs" / "walkthrough.md"
# Narrow enough for the text to stay legible in a page of the manual.
WIDTH = 1100
# Taller than any picture, so that nothing has to scroll.
HEIGHT = 1700
MARGIN = 16
LARGEST_FILE = 150_000
PRIVATE = re.compile(r"127\.0\.0\.1|/join/|seat=|pytest-")
# Without geometric precision, Chromium spaces small letters unevenly.
STYLE = "* { text-rendering: geometricPrecision } [data-testid=stToast] { visibility: hidden }"


class Album:
    def __init__(self, folder):
        self.folder, self.names = folder, set()

    def keep(self, tab, name, down_to=None):
        """Save a picture of the tab's window, or of its top as far as the element `down_to`."""
        assert not PRIVATE.search(tab.page.inner_text("body")), name
        tab.page.mouse.move(0, 0)
        style = tab.page.add_style_tag(content=STYLE)
        picture = Image.open(BytesIO(tab.page.screenshot(animations="disabled"))).convert("RGB")
        if down_to:
            box = down_to.bounding_box()
            picture = picture.crop((0, 0, picture.width, box["y"] + box["height"] + 4))
        style.evaluate("e => e.remove()")
        picture = picture.crop(ImageChops.invert(picture).getbbox())
        picture = ImageOps.expand(ImageOps.expand(picture, MARGIN, "white"), 1, "lightgrey")
        path = self.folder / f"{name}.png"
        # K-means brings the palette back to the true colours of large areas.
        picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1000).save(path, optimize=True)
        assert path.stat().st_size < LARGEST_FILE, name
        self.names.add(path.name)


def set_up(tab, album):
    tab.click("Set-up")
    tab.click("Trial data")
    tab.upload("Patient-level data", colon.FILE)
    tab.click("No subgroups")
    tab.sees("Is this right?", "619 patients")
    album.keep(tab, "upload")
    tab.press("Use these data")
    tab.page.locator("[class*=st-key-comparator-]").get_by_text(colon.CONTROL, exact=True).click()
    tab.press("Go on to the quantities")
    tab.fill("Ask about survival at", colon.TARGET_YEARS)
    tab.fill("Cut the data at", colon.CUT_YEARS)
    album.keep(tab, "quantities")
    tab.press("Add 4 quantities and go on")
    expect(tab.page.get_by_test_id("stFileUploader")).to_contain_text("life table")


def add_life_table(tab, folder):
    tab.click("Set-up")
    tab.click("Life table")
    tab.upload("The ONS workbook", invented_life_table(folder))
    tab.press("Use this life table")
    tab.click("Ready")
    tab.press("Let the experts read it")


def judge(expert, lead, album):
    """Answer the first question as an expert, then leave the rest to the demo."""
    opinion = colon.CAST[0].opinions[f"Overall survival ({colon.CONTROL})"]
    expert.type_values(opinion.values.split())
    album.keep(expert, "expert", expert.field([*QUARTILES.labels.values()][-1]))
    expert.judge(opinion.values.split(), opinion.rationale)
    expert.page.goto("about:blank")
    lead.does_not_see("● Online")
    lead.press(EXPERTS_ANSWER)


def choose_models(tab, album):
    tab.press("Choose the survival models")
    tab.sees("life-years")
    album.keep(tab, "model", tab.page.locator("table.sw-models"))
    tab.press("Accept the proposals for every comparison")
    tab.sees("2 of 2 comparisons recorded")


def export(tab, album):
    tab.click("Export")
    album.keep(tab, "export", tab.link("Results as Excel"))
    assert tab.download("Report as Word").stat().st_size
    report = tab.download("Report as HTML").read_text(encoding="utf-8")
    tab.page.goto("about:blank")
    tab.page.set_viewport_size({"width": 900, "height": 2 * HEIGHT})
    tab.page.set_content(report)
    tab.sees("Fictional example", "life-years", "Recurrence-free survival.")
    # Leaving out the contents puts the notice that it is fictional next to the summary.
    tab.page.add_style_tag(content="nav { display: none }")
    album.keep(tab, "report", tab.page.locator("figure.drawn").first)


def test_the_walkthrough_goes_from_upload_to_report(start_server, open_tab, tmp_path):
    album = Album(Path(os.environ.get("PICTURES", tmp_path)))
    lead = open_tab(start_server("demo").host_link, "facilitator", WIDTH, HEIGHT)
    lead.sees("Try each role")
    lead.fill("Title of a new workshop", "Colon cancer")
    lead.press("Create the workshop")
    roles = lead.page.get_by_role("link", name="Open", exact=True)
    console, shared, _, first_expert, *_ = [role.get_attribute("href") for role in roles.all()]
    lead.page.goto(lead.link("Open as facilitator").first.get_attribute("href"))
    set_up(lead, album)

    lead.page.goto(console)
    add_life_table(lead, tmp_path)
    screen = open_tab(shared, "screen", 1280, 720)
    tabs, on_screen = [lead, screen], {"reveal": "reveal", "fit": "rio", "review": "review"}

    def look(moment):
        if moment == "training":
            tabs.append(open_tab(first_expert, "expert", WIDTH, HEIGHT))
            lead.sees("● Online")
        elif moment == "individual":
            judge(tabs[-1], lead, album)
        elif moment == "question-3" and "console.png" not in album.names:
            lead.resize(1280, HEIGHT)
            album.keep(lead, "console")
            lead.resize(WIDTH, HEIGHT)
        elif name := on_screen.pop(moment, None):
            screen.settle()
            screen.page.wait_for_function(CHARTS_FILL)
            album.keep(screen, name)

    run_meeting(lead, quantities=4, look=look, hazards=("Fall", "Fall"))
    choose_models(lead, album)
    export(lead, album)

    page = " ".join(PAGE.read_text(encoding="utf-8").split())
    assert set(re.findall(r"\(images/(.+?)\)", page)) == album.names
    labels = re.findall(r"\*\*(.+?)\*\*", page)
    shown = b"".join(frame for tab in tabs for frame in tab.traffic)
    assert not [label for label in labels if label.encode() not in shown]
