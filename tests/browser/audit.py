"""What axe-core and a narrow screen find wrong with a page, and a walk that reaches each kind of page once."""

import re
from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe
from django.urls import resolve

AXE = Axe().axe_script
DESKTOP = {"width": 1280, "height": 720}
PHONE = {"width": 360, "height": 740}
WCAG = {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
COLOURS = ["color-contrast", "link-in-text-block"]
# axe lets a small link pass if no other is near, which depends on the length of each title. This rule does not.
LINK_SIZE = {"id": "link-size", "selector": "td a, .source a", "matches": "widget-not-inline-matches"}
LINK_SIZE |= {"any": ["target-size"], "tags": ["wcag22aa"]}
LAYOUT = ["target-size", "link-size", "scrollable-region-focusable"]
RUN = """async (runOnly) => (await axe.run({runOnly, resultTypes: ["violations"], iframes: false})).violations
    .flatMap(({id, nodes}) => nodes.slice(0, 3).map(({html}) => `${id}: ${html.slice(0, 200)}`))"""
# The rows of a long list are alike, and axe takes its time over each.
SHORTEN = """() => document.querySelectorAll("tbody > tr:nth-child(n + 13)").forEach((row) => row.remove())"""
OVERHANG = """() => document.documentElement.scrollWidth <= innerWidth ? [] : [`wider than ${innerWidth} px: ` +
    [...document.querySelectorAll("body *:not(.tabs, .tabs *, .wide, .wide *)")]
        .findLast((each) => each.getBoundingClientRect().left + each.scrollWidth > innerWidth + 1)
        ?.outerHTML.slice(0, 200)]"""
FILE = re.compile(r"\.\w+$|/(files|documents)/\d+/$")


def faults(page):
    """In light colours on a desktop, and then what could differ in dark ones on a phone."""
    desktop = page.viewport_size
    page.evaluate(SHORTEN)
    page.evaluate(AXE)
    page.evaluate("(rule) => axe.configure({rules: [rule]})", LINK_SIZE)
    found = page.evaluate(RUN, WCAG)
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size(PHONE)
    found += [f"dark phone, {fault}" for fault in page.evaluate(RUN, COLOURS + LAYOUT)]
    found += page.evaluate(OVERHANG)
    page.emulate_media(color_scheme="light")
    page.set_viewport_size(desktop)
    return found


def too_wide(page):
    """On a desktop and a phone. Resizing is slow, so the window stays as it ends."""
    found = page.evaluate(OVERHANG)
    page.set_viewport_size(DESKTOP if page.viewport_size == PHONE else PHONE)
    return found + page.evaluate(OVERHANG)


def walk(page, *starts, within="/"):
    """Follows links, and yields the name of each URL pattern with the page on it."""
    waiting, seen = list(starts), set()
    while waiting:
        url = waiting.pop(0)
        name = resolve(urlsplit(url).path).url_name
        if name in seen or not urlsplit(url).path.startswith(within):
            continue
        seen.add(name)
        assert page.goto(url).ok, url
        links = page.evaluate("[...document.links].filter((a) => a.host === location.host).map((a) => a.href)")
        waiting += [link for link in links if not FILE.search(urlsplit(link).path)]
        yield name
