"""What a person does in the browser."""

import csv
import io

from playwright.sync_api import expect

from recallibrate.demo import studies

PASSWORD = "quiet-river-42"


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def go(page, tab):
    page.get_by_role("navigation", name="Project").get_by_role("link", name=tab).click()


def sign_up(page, link, name):
    page.goto(link)
    page.get_by_label("Name").fill(name)
    page.get_by_label("Email").fill(f"{name.lower()}@example.org")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    press(page, "Create account")


def create_project(page, title="Music", question=studies.QUESTION, inclusion=studies.INCLUSION):
    page.get_by_label("Title").fill(title)
    page.get_by_label("Review question").fill(question)
    page.get_by_label("Inclusion criteria").fill(inclusion)
    press(page, "Create project")


def upload(page, files):
    chosen = [{"name": name, "mimeType": "application/octet-stream", "buffer": data} for name, data in files.items()]
    page.get_by_label("Files exported").set_input_files(chosen)
    press(page, "Upload")


def card(page):
    return page.locator(".card").first


def on_screen(page):
    return card(page).get_attribute("data-record")


def expect_read(page, count):
    expect(page.locator("#progress")).to_contain_text(f"{count} of")


def download(page, format):
    go(page, "Records")
    with page.expect_download() as started:
        page.get_by_role("link", name=format, exact=True).click()
    return started.value.path().read_bytes().decode("utf-8-sig")


def exported(page):
    return list(csv.DictReader(io.StringIO(download(page, "CSV"), newline="")))
