from playwright.sync_api import expect

from tests.browser.steps import create_project, exported, go, press, sign_up, upload
from tests.screening.team import STUDIES, ris

PAPER = STUDIES[0][0]
TABLE = f'Paper,Text,Decision\n"{PAPER.title}","{PAPER.abstract}",\nTea and the sleep of otters,It did not.,Exclude\n'


def test_files_come_in_with_their_decisions_and_a_merge_is_undone(site, open_page):
    page = open_page()
    page.on("dialog", lambda dialog: dialog.accept())
    sign_up(page, site.link, "Ada")
    create_project(page)
    upload(page, {"search.ris": ris([(PAPER, "")]), "paper.pdf": b"%PDF-1.7", "mine.csv": TABLE.encode()})
    expect(page.get_by_role("row", name="paper.pdf")).to_contain_text("The file is a PDF")

    press(page, "Choose them")
    page.get_by_label("The titles are in").select_option("Paper")
    page.get_by_label("The abstracts are in").select_option("Text")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("row", name="mine.csv")).to_contain_text("2 records, 1 duplicate")

    press(page, "Bring them along")
    press(page, "Bring these")
    expect(page.get_by_role("link", name="Continue screening")).to_be_visible()
    press(page, "1 duplicate")
    press(page, "Undo the merge")
    assert [row["decision"] for row in exported(page)] == ["unread", "unread", "exclude"]

    go(page, "Import")
    press(page, "Take back mine.csv")
    expect(page.get_by_text("1 record in this project")).to_be_visible()
