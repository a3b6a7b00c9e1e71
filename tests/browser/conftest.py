import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.site import NO_EMBEDDINGS, Site

expect.set_options(timeout=30_000)
# How the browser and htmx note a request that failed. Tests cause these on purpose, and check what the page says.
FAILED_REQUEST = re.compile(r"Failed to load resource|htmx:(send|afterRequest)|Response Status Error Code")


def complains(line):
    return line.type in ("error", "warning") and not FAILED_REQUEST.match(line.text)


def is_broken(response):
    part_of_a_page = response.request.resource_type in ("image", "script", "stylesheet")
    return response.status == 500 or (part_of_a_page and response.status >= 400)


@pytest.fixture(scope="module")
def browser():
    """Per module, since Django's test client refuses to run beside Playwright's event loop."""
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("no Chromium on the PATH: install it, or name its program in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=["--disable-quic", "--disable-gpu", "--disable-software-rasterizer"]
        )


@pytest.fixture
def errors_meant():
    return False


@pytest.fixture
def open_page(browser, errors_meant):
    """Opens a page for one more person. A script error, or any complaint in the console, fails the test."""
    faults, contexts = [], []

    def opened(**options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: complains(line) and faults.append(f"{page.url}: {line.text}"))
        page.on("response", lambda response: is_broken(response) and not errors_meant and faults.append(response))
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def site(browser, tmp_path):
    with Site("serve", "--data", tmp_path / "data", **NO_EMBEDDINGS) as running:
        yield running
