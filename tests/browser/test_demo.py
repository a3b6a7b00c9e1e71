"""Every page of the demo is accessible, in light and dark, on a desktop and a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.audit import PHONE, faults, walk
from tests.browser.steps import card, go, press, upload
from tests.llm import scripted
from tests.screening.documents.trial import JATS
from tests.screening.team import STUDIES, ris
from tests.site import NO_EMBEDDINGS, Site

TABLE = b"Paper,Text\nTea and the sleep of otters,It did not.\n"
# Pages that only some states link to. The walk finds the others by itself.
HARD_TO_REACH = {"upload", "pairs", "flag", "match-text", "study", "edit-endpoint", "finish", "result", "analysis"}


@pytest.fixture(scope="module")
def demo(browser):
    with Site("demo", **NO_EMBEDDINGS) as site:
        yield site


@pytest.fixture(scope="module")
def signed_in(browser, demo):
    """The demo's link works once."""
    with browser.new_context() as context:
        context.request.get(demo.link)
        return context.storage_state()


@pytest.fixture
def page(demo, signed_in, open_page):
    page = open_page(storage_state=signed_in)
    page.goto(demo.url)
    press(page, "invented data")
    return page


def fill_the_empty_pages(page):
    go(page, "Screen")
    expect(card(page).locator("h2")).to_be_focused()
    with page.expect_response("**/decide/"):
        page.keyboard.press("m")
    go(page, "Full text")
    page.get_by_label("Articles").set_input_files({"name": "a.xml", "mimeType": "text/xml", "buffer": JATS.encode()})
    press(page, "Upload")
    expect(page.get_by_role("link", name="Choose a record")).to_be_visible()
    go(page, "Import")
    upload(page, {"mine.csv": TABLE, "twins.ris": ris(STUDIES[:1] * 2), "paper.pdf": b"%PDF-1.7"})
    expect(page.get_by_role("row", name="twins.ris")).to_contain_text("duplicate")
    columns = page.get_by_role("link", name="Choose them").evaluate("link => link.href")
    with scripted.ScriptedServer() as llm:
        go(page, "AI")
        press(page, "Add one and test it")
        page.get_by_label("Name").fill("Scripted")
        page.get_by_label("Address").fill(llm.base_url)
        press(page, "Save and test")
        press(page, "Pilot")
        with page.expect_response("**/plan/*count=5&*"):
            page.get_by_label("Sample size").fill("5")
        expect(page.locator("#plan dd").first).to_have_text("5")
        press(page, "Start pilot")
        expect(page.get_by_role("heading", name="What a run on all")).to_be_visible()
    return columns


def test_every_page_of_a_busy_project_is_accessible(page):
    home = page.url
    found = {name: faults(page) for name in walk(page, fill_the_empty_pages(page), home)}
    assert not {name: each for name, each in found.items() if each}
    assert set(found) >= HARD_TO_REACH


def test_so_are_the_pages_of_someone_who_is_not_signed_in(demo, page, open_page):
    go(page, "Team")
    page.get_by_label("Who is it for?").fill("Ada")
    press(page, "Make invitation link")
    assert not faults(page)
    stranger = open_page()
    for name in walk(stranger, page.locator("#link").input_value(), f"{demo.url}/sign-in/"):
        assert not faults(stranger), name
    stranger.goto(f"{demo.url}/sign-in/")
    stranger.get_by_label("Email").fill("no-one@example.org")
    stranger.get_by_label("Password").fill("wrong")
    stranger.keyboard.press("Enter")
    expect(stranger.get_by_role("alert")).to_be_visible()
    assert not faults(stranger)
    page.goto(f"{demo.url}/nowhere/")
    assert not faults(page)


def test_the_decision_buttons_stay_in_view_on_a_phone_and_the_page_is_light(demo, signed_in, open_page):
    page = open_page(storage_state=signed_in, viewport=PHONE)  # With nothing in its cache.
    page.goto(f"{demo.url}/projects/1/screen/")
    expect(page.get_by_role("button", name="Include")).to_be_in_viewport(ratio=1)
    expect(card(page).locator("h2")).to_be_focused()
    expect(card(page).locator("h2")).to_be_in_viewport()
    sizes = page.evaluate("performance.getEntries().map((each) => each.decodedBodySize ?? 0)")
    assert 50e3 < sum(sizes) < 150e3
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_be_visible()
    assert not faults(page)
