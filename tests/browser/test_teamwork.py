"""A lead and two blind reviewers, from upload through conflicts and full text."""

import re

from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.audit import faults
from tests.browser.steps import card, go, press
from tests.screening.documents import trial
from tests.screening.team import STUDIES, ris

TITLES = [reference.title for reference, _ in STUDIES[:5]]


def invite(lead, page, name):
    go(lead, "Team")
    lead.get_by_label("Who is it for?").fill(name)
    press(lead, "Make invitation link")
    steps.sign_up(page, lead.locator("#link").input_value(), name)


def screen(page, keys):
    """One key for each title."""
    go(page, "Screen")
    for _ in TITLES:
        expect(card(page).locator("h2")).to_be_focused()
        title = card(page).locator("h2").inner_text()
        if title == TITLES[2]:
            page.keyboard.press("n")
            page.keyboard.type(f"A note on {keys[2]}")
            page.keyboard.press("Escape")
        with page.expect_response(re.compile("/decide/")):
            page.keyboard.press(keys[TITLES.index(title)])
    expect(page.locator("#idle")).to_contain_text("You have done your part")


def read(page, title, choice, reason=None):
    go(page, "Full text")
    page.get_by_role("link", name=title, exact=True).click()
    page.locator("#decision").get_by_role("button", name=reason or choice).click()
    expect(page.get_by_role("status").first).to_contain_text(choice)


def test_a_lead_and_two_blind_reviewers_take_a_review_through_full_text(site, open_page):
    lead, ana, ben, printer = open_page(), open_page(), open_page(), open_page()
    steps.sign_up(lead, site.link, "Lead")
    steps.create_project(lead)
    steps.upload(lead, {"search.ris": ris(STUDIES[:5])})
    expect(lead.locator("#uploads")).to_contain_text("5 records in this project")
    invite(lead, ana, "Ana")
    invite(lead, ben, "Ben")
    for choice in lead.get_by_label("Two blind reviewers").all():
        choice.check()
    press(lead, "Save who screens")

    screen(ana, "iiiie")
    go(ben, "Records")
    expect(ben.locator("tbody .badge")).to_have_text(["Not settled yet"] * 5)
    press(ben, "Tags")
    ben.get_by_label("New tag").fill("Background")
    press(ben, "Add tag")
    go(ben, "Screen")
    with ben.expect_response(re.compile("/tags/")):
        card(ben).get_by_label("Background").check()
    screen(ben, "ii1me")

    go(lead, "Conflicts")
    dispute = lead.get_by_role("region", name=TITLES[2])
    for text in ("Ana", "A note on i", "Ben", "Wrong population", "A note on 1"):
        expect(dispute.locator(".vote", has_text=text)).to_have_count(1)
    press(dispute, "Exclude")
    press(lead.get_by_role("region", name=TITLES[3]), "Include")
    expect(lead.get_by_text("Nothing to resolve")).to_be_visible()

    printer.set_content(trial.PAGE.replace(trial.TITLE, TITLES[0]))
    articles = {"one.pdf": printer.pdf(), "two.xml": trial.JATS.replace(trial.TITLE, TITLES[1]).encode()}
    go(ana, "Full text")
    ana.get_by_label("Articles").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in articles.items()]
    )
    press(ana, "Upload")
    expect(ana.get_by_role("link", name="No file yet (1)")).to_be_visible()
    with ana.expect_response(re.compile(r"/files/\d+/$")) as served:
        ana.get_by_role("link", name=TITLES[0], exact=True).click()
    assert served.value.headers["content-type"] == "application/pdf"
    assert ana.request.get(served.value.url).headers["content-security-policy"].startswith("default-src 'none'")
    press(ana, "Show it as text")
    expect(ana.locator(".document")).to_contain_text("Pain at rest")
    assert not faults(ana)

    read(ana, TITLES[3], "Not retrieved")
    for page, reason in ((ana, "Wrong outcome"), (ben, "Wrong comparator")):
        read(page, TITLES[0], "Include")
        read(page, TITLES[1], "Exclude", reason)
    go(lead, "Conflicts")
    lead.get_by_label("Reason").select_option("Wrong outcome")
    press(lead, "Exclude")

    rows = {row["title"]: row for row in steps.exported(lead)}
    outcomes = [(rows[title]["decision"], rows[title]["full_text_decision"]) for title in TITLES]
    assert outcomes == [
        ("include", "include"),
        ("include", "exclude"),
        ("exclude", ""),
        ("include", "unretrieved"),
        ("exclude", ""),
    ]
    assert rows[TITLES[1]]["full_text_reason"] == "Wrong outcome"
    assert [row["tags"] for row in rows.values()].count("Background") == 1
    go(lead, "Team")
    expect(lead.get_by_role("row", name="Ana and Ben").first).to_contain_text("80%")

    go(lead, "Report")
    expect(lead.locator("main")).to_contain_text("read by two reviewers independently")
    lead.get_by_text("The flow diagram's counts").click()
    expect(lead.get_by_role("row", name="Reports excluded: Wrong outcome")).to_contain_text("1")
    expect(lead.get_by_role("region", name="Each study")).to_contain_text(TITLES[0])
    with lead.expect_download() as started:
        press(lead, "Download as Word")
    assert started.value.path().read_bytes().startswith(b"PK")
