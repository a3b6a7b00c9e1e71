"""Pages that are empty, busy, failed or full of awkward text. The site has no worker, so each state holds still."""

import re
from unittest import mock

import pytest
from django.core.exceptions import BadRequest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from playwright.sync_api import expect

from extraction.models import Article, Report
from screening.models import Decision, Endpoint, FullText, Invitation, Job, Project, Tag, Upload, User
from tests.browser.audit import DESKTOP, PHONE, faults, too_wide, walk
from tests.browser.steps import go, press
from tests.extraction.planting import plant_in_extraction, plant_in_screening
from tests.llm import scripted
from tests.screening.archive import moving
from tests.screening.conftest import endpoint, few, lead, project, server, site_admin  # noqa: F401
from tests.screening.team import ris, work

# ruff: noqa: F811

# Where the planted text has no long word.
SHORT_NAMES = [(Project, "title"), (Upload, "name"), (FullText, "name"), (Article, "name"), (Decision, "reason")]
SHORT_NAMES += [(User, "name"), (Tag, "name"), (Endpoint, "name"), (Invitation, "invitee"), (Report, "name")]
CONTROLS = """() => (window.controls = [...document.querySelectorAll("a, button, input, summary")]
    .filter((each) => each.checkVisibility())).length"""
FOCUS = """() => {
    const focused = document.activeElement, { left, top, width, height } = focused.getClientRects()[0];
    const on_top = document.elementFromPoint(left + width / 2, top + height / 2);
    const ringed = getComputedStyle(focused).outlineStyle !== "none";
    return { place: controls.indexOf(focused), ringed, in_sight: focused.contains(on_top) };
}"""


@pytest.fixture(scope="module", autouse=True)
def database_beside_playwright():
    with mock.patch.dict("os.environ", DJANGO_ALLOW_ASYNC_UNSAFE="1"):
        yield


@pytest.fixture
def page(lead, open_page, live_server):
    lead.user.is_site_admin = True
    lead.user.save()
    page = open_page(base_url=live_server.url)
    page.context.add_cookies(
        [{"name": name, "value": cookie.value, "url": live_server.url} for name, cookie in lead.client.cookies.items()]
    )
    return page


def check(page, pages):
    """Each page says what it should, and has no fault."""
    for url, words in pages.items():
        page.goto(url)
        expect(page.locator("main")).to_contain_text(words)
        assert not faults(page), url


def test_every_page_of_an_empty_project(lead, page):
    inside = walk(page, lead.url("project"), within=lead.url("project"))
    found = {name: faults(page) for name in inside}
    assert not {name: each for name, each in found.items() if each}
    assert set(found) >= {"screen", "recall", "texts", "synthesis", "report", "pilot", "tags", "protocol"}


def test_work_in_progress(lead, few, endpoint, page):
    moving.send(lead, moving.download(lead))
    lead.start_run(endpoint)
    lead.post("add-uploads", files=[SimpleUploadedFile("update.ris", ris())])
    Job.objects.filter(kind=Job.Kind.LLM).update(done=3, total=12, seconds_left=120)
    pages = {"project": "Reading a file…", "uploads": "Waiting", "ai": "3 of 12, about 2 min left"}
    check(page, {lead.url(name): words for name, words in pages.items()} | {"/projects/import/": "Importing the"})


def test_failed_work(lead, few, endpoint, server, page):
    lead.decide(few[0], "include")
    lead.post("add-texts", record=few[0], files=[SimpleUploadedFile("scan.pdf", b"%PDF-1.7")])
    lead.upload(("paper.pdf", b"%PDF-1.7"))
    lead.start_run(endpoint)
    server.vet = lambda request: scripted.error(401)
    work()
    lead.client.post(f"/endpoints/{endpoint.pk}/test/")
    Job.objects.filter(kind=Job.Kind.REFIT).update(error="It ran out of memory.")
    pages = {"project": "out of memory", "uploads": "Not imported", "texts": "damaged", "ai": "paused"}
    site = {"/jobs/": "out of memory", "/endpoints/": "Failed", lead.url("text", few[0]): "damaged"}
    check(page, {lead.url(name): words for name, words in pages.items()} | site)


def test_a_refused_form_moves_to_its_fault_and_a_locked_project_says_so(lead, few, page):
    page.goto(lead.url("criteria"))
    reasons = page.get_by_label("Exclusion reasons")
    reasons.fill("\n".join("abcdefghij"))
    press(page, "Save")
    expect(reasons).to_be_focused()
    expect(reasons).to_have_accessible_description(re.compile("the most is 9"))
    assert not faults(page)
    lead.post("manage", step="archive")
    page.goto(lead.url("screen"), wait_until="networkidle")
    expect(page.locator("#unsaved")).to_be_hidden()
    assert not faults(page)
    go(page, "Team")
    expect(page.get_by_role("button", name="Make invitation link")).to_be_disabled()
    press(page, "Unlock it")
    press(page, "Unlock this project")
    expect(page.get_by_text("This project is locked")).to_be_hidden()


def test_the_alarm_for_an_unsaved_decision(lead, few, page):
    page.goto(lead.url("screen"))
    page.locator(".card").first.evaluate("card => card.dataset.record = 999999")
    page.keyboard.press("i")
    expect(page.get_by_role("button", name="Discard that decision")).to_be_visible()
    assert not faults(page)


@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_tab_reaches_every_control_of_the_screening_page_and_none_is_under_the_buttons(lead, few, page, size):
    page.set_viewport_size(size)
    page.goto(lead.url("screen"))
    page.locator(".skip").focus()
    controls = page.evaluate(CONTROLS)
    for place in range(controls):
        assert page.evaluate(FOCUS) == {"place": place, "ringed": True, "in_sight": True}
        page.keyboard.press("Tab")
    assert controls > 25


def test_a_swap_keeps_the_focus_and_is_announced(lead, few, page):
    page.goto(lead.url("recall"))
    slider, outlook = page.get_by_role("slider"), page.locator("#outlook[aria-live] > *").first.element_handle()
    slider.press("ArrowLeft")
    outlook.wait_for_element_state("hidden")
    expect(slider).to_be_focused()
    lead.post("add-uploads", files=[SimpleUploadedFile("paper.pdf", b"%PDF-1.7")])
    page.goto(lead.url("uploads"))
    link = page.get_by_role("link", name="Start screening")
    link.focus()
    work()
    expect(page.locator("#announcer")).to_contain_text("The file is a PDF")
    expect(link).to_be_focused()


@pytest.mark.parametrize("errors_meant", [True])
def test_error_pages(lead, page):
    with mock.patch("screening.projects.views.signed_in") as view:
        for view.side_effect, words in (
            (BadRequest, "could not be used"),
            (ValueError, "Something went wrong"),
            (OperationalError, "The database was busy"),
        ):
            check(page, {"/": words})
    page.goto("/projects/new/")
    with page.expect_navigation():
        page.locator("main form").evaluate("form => { form.csrfmiddlewaretoken.remove(); form.submit(); }")
    expect(page.get_by_role("heading")).to_have_text("That form is out of date")
    assert not faults(page)
    lead.project.members.update(is_lead=False)
    check(page, {lead.url("lanes"): "Only a lead", "/password/reset/a/b/": "no longer works"})


def test_no_long_word_widens_a_page_and_no_text_reverses_its_neighbours(lead, site_admin, server, page):
    plant_in_screening(lead, site_admin, server)
    plant_in_extraction(lead, server)
    for model, field in SHORT_NAMES:
        longest = min(100, model._meta.get_field(field).max_length or 100)
        model.objects.update(**{field: "W" * longest})
    lead.project.reasons = ["W" * 100]
    lead.project.save(update_fields=["reasons"])
    page.route("**/projects/**/*.svg*", lambda route: route.abort())  # Slow to draw, and scaled to fit anyway.
    found = {}
    for name in walk(page, lead.url("project")):
        found[name] = too_wide(page) + ["reversed"] * ("\u202e" in page.locator("body").inner_text())
    assert not {name: each for name, each in found.items() if each}
    assert set(found) >= {"record", "text", "conflicts", "tags", "result", "analysis", "trail", "people", "report"}
