"""A browser tab that is used as a person would use it."""

import os
import re
import time
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import expect

from shelf_workshop.workshop.questions.asking.quantiles import QUARTILES
from tests.meeting import typed

_photographs = count(1)
SETTLE = Path(__file__).parent / "settle.js"
CHARTS_FIT = """[...document.querySelectorAll(".stPlotlyChart")].every(chart =>
  !chart.checkVisibility()
  || Math.abs(chart.querySelector(".main-svg")?.clientWidth - chart.clientWidth) <= 1)"""
CHARTS_FILL = """[...document.querySelectorAll("[class*=st-key-chart-]")].every(box => {
  const drawing = box.querySelector(".main-svg");
  return drawing && Math.abs(drawing.clientWidth - box.clientWidth) <= 1
    && Math.abs(drawing.clientHeight - box.clientHeight) <= 1;
})"""
SLIDE = """() => {
  const all = selector => [...document.querySelectorAll(selector)];
  const edges = element => element.getBoundingClientRect();
  const isCut = label => {
    const own = edges(label), box = edges(label.closest("[class*=st-key-chart-]"));
    const beyond = [box.left - own.left, own.right - box.right,
      box.top - own.top, own.bottom - box.bottom];
    return own.width > 0 && Math.max(...beyond) > own.height / 4;
  };
  return {
    lettering: parseFloat(getComputedStyle(document.documentElement).fontSize) * 720 / innerHeight,
    filled: Math.max(...all(".stElementContainer").map(part => edges(part).bottom)) / innerHeight,
    charts: all(".stPlotlyChart").length,
    cut: all(".stPlotlyChart text").filter(isCut).map(label => label.textContent),
  };
}"""


class Tab:
    """`traffic` holds all that the server has pushed to this tab."""

    def __init__(self, browser, link, name, width, height, **options):
        self.name, self.traffic, self.faults = name, [], []
        viewport = {"width": width, "height": height}
        self.page = browser.new_context(viewport=viewport, **options).new_page()
        self.page.set_default_timeout(20_000)
        self.page.add_init_script(path=SETTLE)
        self.page.on("websocket", lambda ws: ws.on("framereceived", self._received))
        self.page.on("websocket", self._requested)
        self.page.on("request", self._requested)
        self.page.goto(link)

    def _received(self, frame):
        self.traffic.append(frame if isinstance(frame, bytes) else frame.encode())

    def _requested(self, request):
        if not re.match(r"(http|ws)s?://127\.0\.0\.1:|blob:|data:", request.url):
            self.faults.append(f"outside request: {request.url}")

    def has_received(self, text):
        """A number counts only when it stands alone, perhaps with a float's rounding error."""
        pattern = re.compile(rb"(?<![\d.])%s(0{8}|(?!\d))" % re.escape(text.encode()))
        return any(map(pattern.search, self.traffic))

    def settle(self):
        """Wait until all that the tab has asked for is drawn, and all that other seats did."""
        # Unlike `evaluate`, this begins again when a link's page gives way to the app.
        state = self.page.wait_for_function("settle(60_000)", timeout=70_000).json_value()
        assert state == "settled", f"The {self.name} tab did not settle: {state}."

    def sends(self, *texts):
        """Wait until the tab has sent these words of its own accord, and the server has them."""
        sent = "texts => texts.every(text => lastRequest.includes(text))"
        self.page.wait_for_function(sent, arg=list(texts))
        self.settle()

    def text(self, text):
        return self.page.get_by_text(text).filter(visible=True)

    def sees(self, *texts):
        for text in texts:
            expect(self.text(text).first).to_be_visible()

    def does_not_see(self, text):
        expect(self.text(text)).to_have_count(0)

    def button(self, label):
        return self.page.get_by_role("button", name=label, exact=True)

    def press(self, label, nth=0):
        self.settle()
        self.button(label).nth(nth).click()
        self.settle()

    def go_on_to_rio(self, at_disagreements=lambda: None):
        """From the revision, through the disagreements if there are any."""
        self.press("Next")
        disagreements = self.text("▶ Disagreements")
        expect(disagreements.or_(self.text("▶ RIO's distribution"))).to_be_visible()
        if disagreements.count():
            at_disagreements()
            self.press("Next")

    def field(self, label):
        return self.page.get_by_role("textbox", name=label).first

    def fill(self, label, value):
        self.settle()
        self.field(label).fill(str(value))
        self.field(label).blur()
        self.settle()

    def click(self, text, nth=0):
        """A radio button, a tick box, a section or a fold."""
        self.settle()
        self.page.get_by_text(text, exact=True).filter(visible=True).nth(nth).click()
        self.settle()

    def select(self, label, option, nth=0):
        box = self.page.get_by_role("combobox", name=label).nth(nth)
        wanted = self.page.get_by_role("option", name=option).first
        # Scrolling closes the list, and a fold that is still opening scrolls.
        for attempt in range(10):
            self.settle()
            box.click()
            # A long list draws only its first options, until it is searched.
            if attempt % 2:
                box.fill(option)
            with suppress(BrowserTimeout):
                wanted.click(timeout=2000)
                self.settle()
                return
        raise AssertionError(f"“{label}” does not offer “{option}”.")

    def upload(self, label, *paths):
        uploader = self.page.get_by_test_id("stFileUploader").filter(has_text=label)
        with self.uploading(*paths):
            uploader.locator("input[type=file]").set_input_files(paths)

    @contextmanager
    def uploading(self, *paths):
        """Streamlit asks for a run, and names the files, only once they have all arrived."""
        self.settle()
        self.page.evaluate("lastRequest = ''")
        yield
        self.sends(*(Path(path).name for path in paths))

    def link(self, name):
        return self.page.get_by_role("link", name=name)

    def download(self, name):
        with self.page.expect_download(timeout=60_000) as download:
            # A click can miss while a fold is still opening.
            self.link(name).press("Enter")
        return Path(download.value.path())

    def type_values(self, values):
        for field, label in QUARTILES.labels.items():
            self.fill(label, typed(values)[field])

    def judge(self, values, rationale="From experience.", button="Submit my answer"):
        self.type_values(values)
        self.click("I have no favourite")
        self.fill("Why this answer?", rationale)
        self.press(button)

    def join(self):
        for label, value in (("Role", "Oncologist"), ("Experience", "Long"), ("Interests", "None")):
            self.fill(label, value)
        for answer in ("Good", "Yes, I have seen them", "No, I have not seen any", "Yes, name me"):
            self.click(answer)
        self.press("Join the workshop")
        self.does_not_see("What others will see")

    def resize(self, width, height):
        self.settle()
        self.page.set_viewport_size({"width": width, "height": height})
        # Elements learn their new sizes in the next frame.
        self.page.evaluate("new Promise(requestAnimationFrame)")
        self.settle()
        self.page.wait_for_function(CHARTS_FIT)

    def overflow(self):
        """How far the page can scroll, across and down."""
        self.settle()
        return self.page.get_by_test_id("stMain").evaluate(
            "e => [e.scrollWidth - e.clientWidth, e.scrollHeight - e.clientHeight]"
        )

    def fills_the_display(self, moment="", smallest=16):
        """Check the shared screen. `smallest` is its least size of text, in pixels at 1280x720."""
        self.settle()
        self.page.wait_for_function(CHARTS_FILL)
        self.photograph(moment)
        assert self.overflow() == [0, 0], moment
        slide = self.page.evaluate(SLIDE)
        assert slide["lettering"] >= smallest and not slide["cut"], (moment, slide)
        assert slide["filled"] >= 0.95 or not slide["charts"], (moment, slide)
        return slide

    def photograph(self, title):
        """With SCREENSHOTS set to a folder, keep a picture of the whole page there."""
        if folder := os.environ.get("SCREENSHOTS"):
            size = self.page.viewport_size
            self.page.wait_for_timeout(900)
            extra = self.page.evaluate(
                "(e => e ? e.scrollHeight - e.clientHeight : 0)"
                "(document.querySelector('[data-testid=stMain]'))"
            )
            if self.name != "screen":
                self.page.set_viewport_size({**size, "height": size["height"] + extra})
                self.page.wait_for_timeout(300)
            name = f"{os.getpid()}-{next(_photographs):03}-{self.name}-{title}"
            self.page.screenshot(path=f"{folder}/{name}.png")
            self.page.set_viewport_size(size)


def eventually(check):
    """As Playwright's `expect`, for what is not on a page: repeat `check` until it is true."""
    deadline = time.monotonic() + 30
    while not check():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)


def tables_by_caption(document):
    """The rows under a subheading are also found by (caption, subheading)."""
    found, caption = {}, None
    for block in document.iter_inner_content():
        if not hasattr(block, "rows"):
            caption = block.text.partition(". ")[2]
            continue
        band = None
        for row in block.rows[1:]:
            cells = tuple(cell.text.replace("\u00a0", " ") for cell in row.cells)
            if len(row._tr.tc_lst) < len(cells):
                band = cells[0]
                continue
            for key in (caption, (caption, band)):
                found.setdefault(key, []).append(cells)
    return found
