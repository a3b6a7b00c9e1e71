"""Losing the connection or the sign-in in the middle of a decision, in real Chromium."""

import os
import shutil
from collections.abc import Callable
from typing import NamedTuple

from playwright.sync_api import Error, Page, Route, expect, sync_playwright

from benchmarks.faults.findings import Findings
from benchmarks.faults.review import Review
from benchmarks.faults.rigs import Rig
from benchmarks.visitor import PASSWORD
from tests.extraction.trials import SHIVERING, article
from tests.site import eventually

RECORDS = 40
SECONDS = 30


class Desk(NamedTuple):
    """A page on which a person decides. `decide` does so with a note, by which `rows` finds what was stored."""

    name: str
    path: str
    decide: Callable[[Page, str], None]
    rows: str


def _on_an_abstract(page: Page, note: str) -> None:
    page.keyboard.press("n")
    page.keyboard.type(note)
    page.keyboard.press("Escape")
    page.keyboard.press("i")


def _with(button: str) -> Callable[[Page, str], None]:
    def decide(page: Page, note: str) -> None:
        page.get_by_label("Note").fill(note)
        page.get_by_role("button", name=button, exact=True).click(no_wait_after=True)

    return decide


def _desks(review: Review) -> list[Desk]:
    lead = review.lead
    lead.sit_down()
    included = lead.hand[0]
    lead.decide("include")
    lead.post(lead.project + "extract/trials/add/", files={"files": ("Oslo.txt", article("Oslo"))})
    lead.post(lead.project + "extract/outcomes/new/", **SHIVERING)
    lead.post(lead.project + "extract/outcomes/1/read/")
    review.rest()
    study = lead.page("extract/outcomes/1/").split("/studies/")[1].split("/")[0]
    return [
        Desk("abstract", "screen/", _on_an_abstract, "screening_decision"),
        Desk("extraction", f"extract/outcomes/1/studies/{study}/", _with("Confirm"), "extraction_entry"),
        Desk("full text", f"texts/{included}/", _with("Include"), "screening_decision"),
    ]


def _sign_in(page: Page) -> None:
    page.get_by_label("Email").fill("lead@example.org")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()


class Dropped:
    """Every POST is cut off, before it reaches the server or after the server has answered it."""

    def __init__(self, *, after_saving: bool) -> None:
        self.saves, self.says = after_saving, "not answering"
        self.name = f"dropped {'after' if after_saving else 'before'} saving"

    def strike(self, page: Page, rig: Rig) -> None:
        def cut(route: Route) -> None:
            if route.request.method != "POST":
                return route.continue_()
            if self.saves:
                route.fetch(max_redirects=0)
            return route.abort("connectionreset")

        page.route("**/projects/**", cut)

    def lift(self, page: Page) -> None:
        page.unroute_all(behavior="ignoreErrors")


class Expired:
    name, saves, says = "signed out", False, "signed out"

    def strike(self, page: Page, rig: Rig) -> None:
        rig.query("UPDATE django_session SET expire_date = '2000-01-01 00:00:00'")

    def lift(self, page: Page) -> None:
        page.get_by_role("link", name="Sign in again").click()
        _sign_in(page)


def in_the_browser(rig: Rig, seed: str, *faults: Dropped | Expired) -> Findings:
    review = Review(rig, RECORDS, seed)
    desks = _desks(review)
    with sync_playwright() as playwright:
        program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
        page = playwright.chromium.launch(executable_path=program, args=["--disable-quic"]).new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(str(review.lead.http.base_url))
        _sign_in(page)
        for fault in faults:
            for desk in desks:
                page.goto(str(review.lead.http.base_url.join(review.lead.project + desk.path)))
                _decide_despite(fault, desk, page, review)
    return review.findings


def _decide_despite(fault: Dropped | Expired, desk: Desk, page: Page, review: Review) -> None:
    findings, note = review.findings, f"{desk.name} {fault.name}"
    stored = f"{desk.rows} WHERE note = '{note}'"
    fault.strike(page, review.rig)
    desk.decide(page, note)
    try:
        expect(page.locator("#unsaved")).to_contain_text(fault.says, use_inner_text=True, timeout=1000 * SECONDS)
        expect(page.locator("#unsaved")).to_be_visible()
        eventually(lambda: bool(review.count(stored)) == fault.saves, SECONDS)
        findings.struck.append(note)
        fault.lift(page)
        page.wait_for_url("**/projects/**")
        eventually(lambda: _outbox_is_empty(page), SECONDS)
        expect(page.locator("form[inert]")).to_have_count(0, timeout=1000 * SECONDS)  # The next page has come.
        page.wait_for_load_state()
    except AssertionError:
        findings.broken.append(f"{note}: the page did not say so, or did not recover")
    findings.counts["acknowledged"] += 1
    findings.forbid(not review.count(stored), "lost")
    findings.forbid(max(0, review.count(stored) - 1), "doubled")


def _outbox_is_empty(page: Page) -> bool:
    try:
        return bool(page.evaluate("!Object.keys(localStorage).some((key) => key.startsWith('outbox'))"))
    except Error:  # The page is on its way to the next.
        return False
