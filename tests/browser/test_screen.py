import signal

import pytest
from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.steps import card, expect_read, on_screen, press
from tests.screening.team import STUDIES, ris


@pytest.fixture
def page(site, open_page):
    page = open_page()
    steps.sign_up(page, site.link, "Lead")
    steps.create_project(page)
    steps.upload(page, {"search.ris": ris(STUDIES[:40])})
    press(page, "Start screening")
    expect(page.locator(".card")).to_have_count(2)
    return page


def decided(page):
    return sorted((row["decision"], row["reason"], row["note"]) for row in steps.exported(page) if row["reviewer"])


def test_everything_works_by_keyboard(page):
    first = on_screen(page)
    expect(card(page).locator("mark.include").first).to_be_visible()
    page.keyboard.press("n")
    page.keyboard.type("Is it mice?")
    page.keyboard.press("Escape")
    page.keyboard.press("i")
    assert on_screen(page) != first
    page.keyboard.press("z")
    expect(card(page)).to_have_attribute("data-record", first)
    expect(page.locator("#note")).to_have_value("Is it mice?")
    page.keyboard.press("2")
    expect_read(page, 1)

    page.keyboard.press("?")
    page.keyboard.press("e")  # Not while the help is open.
    page.keyboard.press("Escape")
    page.keyboard.down("m")
    expect_read(page, 2)
    page.keyboard.down("m")  # Held down, it repeats.
    page.keyboard.up("m")
    page.keyboard.press("Control+i")
    assert decided(page) == [("exclude", "Wrong intervention", "Is it mice?"), ("maybe", "", "")]


def test_decisions_made_while_the_site_is_dead_are_loud_and_then_saved(page, site):
    site.stop(signal.SIGKILL)
    page.keyboard.press("i")
    page.keyboard.press("e")
    expect(page.locator("#unsaved")).to_contain_text("2 decisions not saved yet")
    site.start()
    expect_read(page, 2)
    expect(page.locator("#unsaved")).to_be_hidden()
    assert decided(page) == [("exclude", "", ""), ("include", "", "")]


def test_other_pages_tell_of_an_unsent_decision_and_it_yields_to_a_newer_one(page):
    page.on("dialog", lambda dialog: dialog.accept())
    page.route("**/decide/", lambda route: route.abort())
    screen, record = page.url, on_screen(page)
    page.keyboard.press("e")
    page.wait_for_timeout(3000)
    page.goto(screen.replace("screen/", f"records/{record}/"))
    page.unroute("**/decide/")
    with page.expect_navigation():
        page.get_by_role("button", name="Include").click()
    press(page, "Open the Screen page to send them")
    page.wait_for_function("() => !localStorage.length")
    assert decided(page) == [("include", "", "")]


def test_a_decision_survives_an_expired_sign_in(page):
    page.on("dialog", lambda dialog: dialog.accept())
    page.context.clear_cookies()
    first = on_screen(page)
    page.keyboard.press("i")
    press(page, "Sign in again")
    page.get_by_label("Email").fill("lead@example.org")
    page.get_by_label("Password").fill(steps.PASSWORD)
    press(page, "Sign in")
    expect_read(page, 1)
    assert on_screen(page) != first
    assert decided(page) == [("include", "", "")]


def test_a_decision_on_a_record_that_is_gone_can_be_discarded_to_save_the_rest(page):
    card(page).evaluate("card => card.dataset.record = 999999")
    page.keyboard.press("i")
    page.keyboard.press("e")
    expect(page.locator("#unsaved")).to_contain_text("2 decisions not saved yet")
    press(page, "Discard that decision")
    expect_read(page, 1)
    assert decided(page) == [("exclude", "", "")]


def test_a_decision_whose_answer_is_lost_counts_once(page):
    page.route("**/decide/", lambda route: (route.fetch(), route.abort()), times=1)
    page.locator("#note").evaluate(r"note => note.value = 'Pasted\0 from a PDF'")
    first = on_screen(page)
    page.keyboard.press("e")
    expect_read(page, 1)
    page.keyboard.press("z")
    expect(card(page)).to_have_attribute("data-record", first)
    expect_read(page, 0)
