"""The whole job, against the real server and workers, with a scripted LLM."""

import re
import signal
from collections import Counter

from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.steps import card, go, press
from tests.llm import scripted
from tests.screening.team import ELIGIBLE, STUDIES, ris
from tests.screening.test_recall import knowing
from tests.site import eventually

CSV = b"Title,Abstract,Authors\nA refused record,Its abstract.,Invented Study Group 0\n"


def screen(page, done):
    while not done():
        author = card(page).locator(".source span").first.inner_text()
        page.keyboard.press("i" if author in ELIGIBLE else "e")


def test_a_team_screens_a_review_to_its_target_and_exports_it(site, open_page):
    lead, reviewer = open_page(), open_page()
    steps.sign_up(lead, site.link, "Lead")
    steps.create_project(lead)
    steps.upload(lead, {"search.ris": ris(), "more.csv": CSV, "paper.pdf": b"%PDF-1.7\n\x00"})
    expect(lead.locator("#uploads")).to_contain_text("201 records in this project")
    expect(lead.get_by_role("row", name="paper.pdf")).to_contain_text("Not imported")

    go(lead, "Team")
    lead.get_by_label("Who is it for?").fill("A reviewer")
    press(lead, "Make invitation link")
    steps.sign_up(reviewer, lead.locator("#link").input_value(), "Reviewer")

    go(lead, "AI")
    expect(lead.locator("#built-in")).to_contain_text("Screening carries on")
    with scripted.ScriptedServer(lambda text: scripted.refusal() if "refused" in text else knowing(text)) as llm:
        press(lead, "Add one and test it")
        lead.get_by_label("Name").fill("Scripted")
        lead.get_by_label("Address").fill(llm.base_url)
        press(lead, "Save and test")
        expect(lead.get_by_text("Scripted works.")).to_be_visible()
        llm.requests.clear()
        llm.delay = 0.05
        lead.get_by_label("Screener only").check()
        expect(lead.locator("#plan")).not_to_contain_text("the panel")
        press(lead, "Start run")

        eventually(lambda: len(llm.requests) > 50)
        site.stop(signal.SIGKILL)
        assert len(llm.requests) < 201
        site.start()
        lead.reload()
        expect(lead.locator("#llm")).to_contain_text("scripted-model: done")
        assert 201 <= len(llm.requests) <= 201 + 4  # Only what was in flight is asked again.
    expect(lead.locator("#llm")).to_contain_text("1 record: The model refused")

    go(lead, "Recall")
    lead.get_by_label("Sample size").fill("30")
    press(lead, "Order sample")
    expect(lead.get_by_text("0 of 30")).to_be_visible()
    go(lead, "Screen")
    go(reviewer, "Screen")
    assert steps.on_screen(lead) != steps.on_screen(reviewer)
    screen(reviewer, lambda: int(reviewer.locator("#progress b").first.inner_text()) >= 50)
    screen(lead, lambda: int(lead.locator("#progress b").first.inner_text()) >= 70)
    screen(reviewer, lambda: int(reviewer.locator("#progress b").first.inner_text()) >= 72)

    go(lead, "Recall")
    marker = lead.locator("#marker line").get_attribute("x1")
    lead.get_by_role("slider").fill("80")
    expect(lead.locator("#outlook")).to_contain_text("The target stays 95%")
    expect(lead.locator("#marker line")).not_to_have_attribute("x1", marker)
    press(lead, "Apply target")
    expect(lead.locator("#standing")).to_contain_text("80% target")
    assert lead.locator(".plot img").first.evaluate("image => image.decode().then(() => image.naturalWidth)")

    leads_cards = lead.context.new_page()
    leads_cards.goto(reviewer.url)

    def finished():
        lead.reload()
        for page in reviewer, leads_cards:  # Whatever either still holds may be needed too.
            author = card(page).locator(".source span").first.inner_text()
            page.keyboard.press("i" if author in ELIGIBLE else "e")
        return lead.get_by_role("link", name="Finish screening").is_visible()

    eventually(finished)
    press(lead, "Finish screening")
    eventually(lambda: press(lead, "Finish screening") or lead.get_by_text("Screening is finished").is_visible())

    counts = Counter((row["decision"], row["decided_by"]) for row in steps.exported(lead))
    assert counts["include", "person"] >= 0.8 * len(ELIGIBLE)
    assert counts["exclude", "AI"] > 0
    assert counts.total() == len(STUDIES) + 1
    included = re.findall("KW  - Recallibrate: include", steps.download(lead, "RIS"))
    assert len(included) == counts["include", "person"]
