import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.site import NO_EMBEDDINGS, Site

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    """Per module, since Django's test client refuses to run beside Playwright's event loop."""
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("no Chromium on the PATH: install it, or name its program in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def open_page(browser):
    """Opens a page for one more person. A script error or a breach of the content policy fails the test."""
    faults, contexts = [], []

    def opened(**options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def site(browser, tmp_path):
    with Site("serve", "--data", tmp_path / "data", **NO_EMBEDDINGS) as running:
        yield running
