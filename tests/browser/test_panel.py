"""The panel's findings on a card, from a scripted LLM."""

from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.audit import faults
from tests.browser.steps import card, go, press
from tests.llm import scripted
from tests.site import eventually

CSV = b"Title,Abstract\nMusic for rats,Forty rats heard music. They slept.\nMusic for mice,Nine mice heard music.\n"


def panel(role, record):
    quote = "forty RATS heard" if "rats" in record else "words that are not in the record"
    return scripted.assessment(("not met", quote)) if role == "assessor" else scripted.challenge()


def test_a_reviewer_sees_the_quote_marked_and_takes_the_suggested_reason_with_one_key(site, open_page):
    page = open_page()
    steps.sign_up(page, site.link, "Lead")
    steps.create_project(page, question="Does music help rats sleep?", inclusion="Trials in adults")
    steps.upload(page, {"search.csv": CSV})
    expect(page.locator("#uploads")).to_contain_text("2 records in this project")
    go(page, "AI")
    overview = page.url
    with scripted.ScriptedServer(lambda record: scripted.answer(0.4)) as llm:
        llm.panel = panel
        page.goto(f"{site.url}/endpoints/new/")
        page.get_by_label("Name").fill("Scripted")
        page.get_by_label("Address").fill(llm.base_url)
        press(page, "Save and test")
        page.goto(overview)
        press(page, "Start run")
        expect(page.locator("#llm")).to_contain_text("scripted-model: done")

    go(page, "Screen")
    eventually(lambda: page.reload() and page.locator(".findings table").count() == 2)
    unproven = page.locator(".card", has_text="Music for mice")
    expect(unproven.locator(".findings")).to_contain_text("Not reported")
    expect(unproven.locator(".quoted, [data-key=s]")).to_have_count(0)
    if "mice" in card(page).inner_text():
        page.keyboard.press("i")
    expect(card(page).locator("span.quoted")).to_have_text("Forty rats heard")
    assert not faults(page)
    page.keyboard.press("s")

    def reasons():
        return {row["title"]: (row["decision"], row["reason"]) for row in steps.exported(page)}

    expect(page.locator("#said")).to_contain_text("Not met: Trials in adults")
    eventually(lambda: reasons()["Music for rats"] == ("exclude", "Not met: Trials in adults"))
