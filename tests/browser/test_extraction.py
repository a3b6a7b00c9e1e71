import csv
import io
import re

from playwright.sync_api import expect

from tests.browser.steps import create_project, go, press, sign_up
from tests.extraction.desk import article

# The reader cannot tell that this is about shivering. The socks take two units of UTF-16, and one of Python's.
UNCLEAR = "An invented letter\n\nResults\n\nWith 🧦, three of 1,030 trembled, against 25% of 1,040 without."
PHONE = {"width": 360, "height": 740}


def field(page, arm, label):
    return page.get_by_role("group", name=arm, exact=True).get_by_label(label)


def test_trials_go_from_files_to_a_confirmed_forest_plot(site, open_page):
    page = open_page()
    sign_up(page, site.link, "Ada")
    create_project(page)
    go(page, "Extract")
    files = {"Oslo.txt": article("Oslo"), "Lima.txt": UNCLEAR.encode()}
    page.get_by_label("Articles").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    )
    page.get_by_role("button", name="Add trials").click()
    press(page, "Add an outcome")
    for label, text in (("Intervention", "Warm socks"), ("Comparator", "Usual care"), ("Outcome", "Shivering")):
        page.get_by_label(label, exact=True).fill(text)
    press(page, "Save")
    press(page, "See the plot")
    expect(page.get_by_role("heading", name="Risk ratio 0.50")).to_be_visible()
    expect(page.get_by_text("Draft.")).to_be_visible()
    press(page, "Check the numbers")
    press(page, "Check the next")

    # The doubtful one comes first. Two numbers are taken by mouse, and two by key.
    expect(page.locator("h1")).to_have_text("Lima")
    field(page, "Warm socks", "Events").click()
    for number in ("three", "1,030"):
        page.locator(".pick", has_text=number).click()
    field(page, "Usual care", "Events").focus()
    for key in ("ArrowDown", "ArrowRight", "ArrowRight", "Enter", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(field(page, "Usual care", "Events")).to_have_value("25%")
    expect(field(page, "Usual care", "Group size")).to_be_focused()
    # The first answer is lost on its way back.
    page.route(page.url, lambda route: (route.fetch(), route.abort()), times=1)
    page.keyboard.press("Enter")
    expect(page.locator("#unsaved")).to_contain_text("1 decision not saved yet")
    expect(page.get_by_text("Saved for Lima: 3/1030 v 260/1040.")).to_be_visible()

    page.locator(".pick", has_text="3.6").click()
    expect(page.locator("#source")).to_contain_text("First click the field")
    page.set_viewport_size(PHONE)
    field(page, "Usual care", "Events").click()
    expect(page.locator(".shown")).to_have_text(["20"])
    expect(page.locator(".shown")).to_be_in_viewport()
    expect(page.locator("#source")).to_contain_text("Shivering, n (%) | Usual care (n = 50): 20 (40.0)")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    field(page, "Usual care", "Events").fill("many")
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_text("“many” is not a number.")).to_be_visible()
    field(page, "Usual care", "Events").fill("20")
    page.get_by_role("button", name="Confirm").click()
    press(page, "Go on to the plot")
    expect(page.get_by_role("heading", name=re.compile("from 2 studies"))).to_be_visible()
    expect(page.get_by_text("Draft.")).to_have_count(0)
    assert page.get_by_alt_text("Forest plot").evaluate("image => image.decode().then(() => image.naturalWidth)")
    assert "narrow" in page.get_by_alt_text("Forest plot").evaluate("image => image.currentSrc")

    go(page, "Extract")
    with page.expect_download() as started:
        press(page, "numbers with their sources")
    rows = list(csv.DictReader(io.StringIO(started.value.path().read_text("utf-8-sig"))))
    assert [bool(row["quote"]) for row in rows] == [True] * 8
