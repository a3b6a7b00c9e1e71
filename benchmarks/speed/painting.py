"""The screening page in Chromium."""

import shutil

from playwright.sync_api import sync_playwright

from benchmarks.timing import p95
from benchmarks.visitor import Visitor

PRESSES, PAUSE_MS = 40, 300

# A message posted from an animation frame arrives once that frame has been painted.
WATCH = """() => {
  window.paints = [];
  const top = () => document.querySelector(".card");
  addEventListener("keydown", ({ timeStamp }) => {
    const before = top(), { port1, port2 } = new MessageChannel();
    port1.onmessage = () => paints.push(performance.now() - timeStamp);
    const look = () => (top() && top() !== before ? port2.postMessage(0) : requestAnimationFrame(look));
    requestAnimationFrame(look);
  }, true);
}"""
WEIGH = """() => performance.getEntries().reduce((bytes, entry) => bytes + (entry.transferSize ?? 0), 0)"""


def weight_and_paint(visitor: Visitor, labels: list[bool]) -> tuple[float, float]:
    """Kilobytes with an empty cache, and the 95th percentile of milliseconds from a key to the next card."""
    url = str(visitor.http.base_url.join(visitor.project + "screen/"))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-quic"])
        page = browser.new_page()
        cookies = [
            {"name": each.name, "value": each.value, "url": url.split("/projects/")[0]}
            for each in visitor.http.cookies.jar
        ]
        page.context.add_cookies(cookies)
        page.goto(url, wait_until="networkidle")
        weight = page.evaluate(WEIGH) / 1000
        page.evaluate(WATCH)
        for _ in range(PRESSES):
            record = int(page.locator(".card").first.get_attribute("data-record"))
            page.keyboard.press("i" if labels[record - 1] else "e")
            page.wait_for_timeout(PAUSE_MS)
        paints = page.evaluate("paints")
    assert len(paints) == PRESSES
    return weight, p95(paints)
