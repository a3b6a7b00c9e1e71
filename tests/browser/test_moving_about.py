"""Focus, announcements, Back and double clicks."""

import re

from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.steps import card, go, on_screen, press
from tests.llm import scripted
from tests.screening.team import STUDIES, ris


def test_a_person_keeps_their_place_while_pages_change_under_them(site, open_page):
    page = open_page()
    steps.sign_up(page, site.link, "Ada")
    steps.create_project(page)
    page.get_by_label("Files exported").set_input_files(
        {"name": "search.ris", "mimeType": "text/plain", "buffer": ris(STUDIES[:4])}
    )
    page.get_by_role("button", name="Upload").evaluate(
        "button => { button.click(); setTimeout(() => button.click()); }"
    )
    expect(page.locator("#uploads")).to_contain_text("4 records in this project")
    expect(page.get_by_role("row", name="search.ris")).to_have_count(1)

    with scripted.ScriptedServer() as llm:
        go(page, "AI")
        press(page, "Add one and test it")
        page.get_by_label("Name").fill("Scripted")
        page.get_by_label("Address").fill(llm.base_url)
        page.keyboard.press("Enter")
        expect(page.get_by_text("Scripted works.")).to_be_visible()
        llm.vet = lambda request: scripted.error(503, retry_after=1)
        press(page, "Start run")
        expect(page.get_by_role("button", name="Pause")).to_be_visible()
        link = page.locator("#llm").get_by_role("link", name="pilot")
        link.focus()
        replaced = link.element_handle()
        replaced.wait_for_element_state("hidden")
        expect(link).to_be_focused()
        llm.vet = lambda request: None
        expect(page.locator("#announcer")).to_contain_text("up to date")
        expect(link).to_be_focused()

    go(page, "Screen")
    expect(card(page).locator("h2")).to_be_focused()
    first = on_screen(page)
    page.keyboard.press("i")
    steps.expect_read(page, 1)
    expect(card(page).locator("h2")).to_be_focused()
    second = on_screen(page)
    go(page, "Records")
    page.go_back()
    steps.expect_read(page, 1)
    assert on_screen(page) == second != first
    for read in (2, 3, 4):
        expect(card(page).locator("h2")).to_be_focused()
        page.keyboard.press("e")
        steps.expect_read(page, read)
    expect(page.locator("#announcer")).to_contain_text(re.compile("queue is empty|enough reading"))

    page.locator(".menu summary").press("Enter")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Your projects")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".menu summary")).to_be_focused()

    go(page, "Records")
    page.get_by_label("Decision").select_option("include")
    page.get_by_label("Search").press("Enter")
    expect(page.locator("tbody tr")).to_have_count(1)
    deep_link = page.url
    page.context.clear_cookies()
    page.reload()
    page.get_by_label("Email").fill("ada@example.org")
    page.get_by_label("Password").fill(steps.PASSWORD)
    page.keyboard.press("Enter")
    expect(page).to_have_url(deep_link)
    expect(page.get_by_label("Decision")).to_have_value("include")
