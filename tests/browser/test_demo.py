from playwright.sync_api import expect

from tests.browser.steps import go, press
from tests.site import NO_EMBEDDINGS, Site

PHONE = {"width": 360, "height": 740}


def test_the_demo_shows_every_page_and_fits_a_phone(open_page):
    with Site("demo", **NO_EMBEDDINGS) as site:
        page = open_page(viewport=PHONE)
        page.goto(site.link)
        press(page, "invented data")
        for tab in ("Criteria", "Import", "Recall", "Extract", "Synthesis", "Records", "Queue", "AI", "Team", "Screen"):
            go(page, tab)
            expect(page.locator("h1")).to_have_text(tab)
            assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], tab
        expect(page.get_by_role("button", name="Include")).to_be_in_viewport(ratio=1)
        expect(page.locator(".card").first).to_contain_text("Invented")
