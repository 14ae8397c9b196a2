"""An expert's path in Firefox, by keyboard, while Chromium leads the meeting."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

from shelf_workshop.workshop.commands import setup
from shelf_workshop.workshop.service.store import SeatHolder
from tests.meeting import NAMES, Meeting
from tests.server import free_port

pytestmark = pytest.mark.soak


class Firefox:
    def __init__(self, driver):
        self.driver = driver
        self.wait = WebDriverWait(driver, 40, ignored_exceptions=[StaleElementReferenceException])

    def find(self, path):
        self.wait.until(
            lambda d: d.find_element("css selector", "[data-test-script-state=notRunning]")
        )
        return self.wait.until(lambda d: d.find_element("xpath", path))

    def sees(self, text):
        self.wait.until(lambda d: text in d.find_element("tag name", "body").text)

    def type(self, label, value):
        self.find(
            f"//*[(self::input or self::textarea) and starts-with(@aria-label, '{label}')]"
        ).send_keys(str(value), Keys.TAB)

    def choose(self, label):
        self.find(f"//label[normalize-space()='{label}']//input").send_keys(Keys.SPACE)

    def press(self, label):
        self.find(f"//button[normalize-space()='{label}']").send_keys(Keys.ENTER)


@pytest.fixture
def firefox():
    browser, driver = (
        shutil.which("firefox-esr") or shutil.which("firefox"),
        shutil.which("geckodriver"),
    )
    if not (browser and driver):
        pytest.skip("Firefox and geckodriver must be on the path.")
    options = webdriver.FirefoxOptions()
    options.binary_location = browser
    options.add_argument("-headless")
    # Firefox's own requests go to a closed port on this machine; loopback is never proxied.
    options.set_preference("network.proxy.type", 1)
    for scheme in ("http", "ssl"):
        options.set_preference(f"network.proxy.{scheme}", "127.0.0.1")
        options.set_preference(f"network.proxy.{scheme}_port", free_port())
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as opened:
        yield Firefox(opened)
        if folder := os.environ.get("SCREENSHOTS"):
            opened.save_screenshot(f"{folder}/firefox.png")


def test_an_expert_takes_part_in_firefox(seats, store, firefox):
    meeting = Meeting.prepared(store, [])
    meeting.lead(setup.remove_quantity(meeting.test))
    token = store.token(
        SeatHolder(meeting.workshop, meeting.state.seat(meeting.invite(NAMES[0], joins=False)))
    )
    lead, _ = seats(meeting)
    firefox.driver.get(f"{lead.page.url.partition('/?')[0]}/join/{token}")
    for label in ("Role", "Experience", "Interests"):
        firefox.type(label, "Some")
    for answer in ("Good", "Yes, I have seen them", "No, I have not seen any", "Yes, name me"):
        firefox.choose(answer)
    firefox.press("Join the workshop")
    firefox.sees("You have joined")
    lead.press("Start the meeting")
    firefox.sees("69 patients")
    lead.press("Next")
    firefox.choose("We know different things, or weigh them differently")
    firefox.sees("Finding out why you differ")
    lead.press("Next")
    labels = ("Lower limit", "Upper limit", "Median", "Lower quartile", "Upper quartile")
    for label, value in zip(labels, (4, 22, "12,5", 9, 15), strict=True):
        firefox.type(label, value)
    firefox.choose("I have no favourite")
    firefox.type("Why this answer?", "Typed in Firefox.")
    firefox.press("Submit my answer")
    firefox.sees("median 12.5%, quartiles 9% and 15%")
    lead.press("Next")
    lead.click("Go back, skip or adjourn")
    lead.fill("Reason for skipping", "Not needed here.")
    for label in ("Skip this step", "Reveal the judgements", "Next"):
        lead.press(label)
    firefox.sees("A (you)")
    firefox.press("Keep my answer")
    lead.sees("Kept")
    for label in ("Next", "Show the pool to the group"):
        lead.press(label)
    firefox.press("I accept it")
    for label in ("Close with this distribution", "Next", "Open the draft for approval"):
        lead.press(label)
    firefox.press("I approve the report and the record")
    lead.sees("Approves this version")
