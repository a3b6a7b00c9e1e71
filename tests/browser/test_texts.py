"""The full-text page's keys, and decisions that the site did not get."""

import pytest
from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.audit import faults
from tests.browser.steps import go, press
from tests.screening.team import STUDIES, ris


@pytest.fixture
def page(site, open_page):
    page = open_page()
    steps.sign_up(page, site.link, "Lead")
    steps.create_project(page)
    steps.upload(page, {"search.ris": ris(STUDIES[:3])})
    press(page, "Start screening")
    for count in (1, 2, 3):
        expect(steps.card(page).locator("h2")).to_be_focused()
        page.keyboard.press("i")
        steps.expect_read(page, count)
    go(page, "Full text")
    press(page, "Read the next")
    return page


def key(page, name, said):
    expect(page.locator("h1")).to_be_focused()
    page.keyboard.press(name)
    expect(page.locator("#announcer")).to_contain_text(said)


def decided(page):
    return sorted((row["full_text_decision"], row["full_text_reason"]) for row in steps.exported(page))


def lose(page, name):
    """The key is pressed while the site cannot be reached, and the page is left."""
    expect(page.locator("h1")).to_be_focused()
    page.route(page.url, lambda route: route.abort())
    page.keyboard.press(name)
    expect(page.locator("#unsaved")).to_contain_text("1 decision not saved yet")


def test_keys_decide_and_an_unsent_decision_is_heard_of_on_any_page(page, open_page):
    first, other = page.url, page.url.split("texts/")[0] + "criteria/"
    expect(page.locator("h1")).to_be_focused()
    page.keyboard.press("n")
    page.keyboard.type("Is it 12 mice?")
    page.keyboard.press("Escape")
    key(page, "i", "You chose Include")
    key(page, "z", "You took back")
    assert page.url == first
    expect(page.locator("#note")).to_have_value("Is it 12 mice?")
    page.keyboard.press("e")
    expect(page.get_by_role("button", name="Wrong population")).to_be_focused()
    assert not faults(page)
    page.keyboard.press("2")
    expect(page.locator("#announcer")).to_contain_text("You chose Exclude (Wrong intervention)")

    lose(page, "r")
    page.goto(other)
    expect(page.get_by_role("alert")).to_contain_text("not saved yet. This browser keeps trying")
    page.unroute_all()
    expect(page.get_by_role("alert")).to_contain_text("has now sent what it could not before. You chose Not retrieved")

    go(page, "Full text")
    press(page, "Read the next")
    elsewhere = open_page(storage_state=page.context.storage_state())
    elsewhere.goto(page.url)
    lose(page, "1")
    press(elsewhere, "Include")
    expect(elsewhere.get_by_text("You chose Include")).to_be_visible()
    page.goto(other)
    page.unroute_all()
    press(page, "See why")
    expect(page.get_by_role("alert")).to_contain_text("you have made a newer decision")
    assert decided(page) == [("exclude", "Wrong intervention"), ("include", ""), ("unretrieved", "")]
    expect(page.get_by_role("alert")).to_have_count(0)
