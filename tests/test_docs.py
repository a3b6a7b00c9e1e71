import re
import shlex
from pathlib import Path

import pytest

from recallibrate import cli

ROOT = Path(__file__).parents[1]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_every_command_is_shown_with_options_that_it_has():
    manual = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    shown = re.findall(r"(?:^|[`\s])recallibrate ([a-z][^`<>#|)\n]*)", manual, re.MULTILINE)
    whole = [shlex.split(re.sub(r"[][]", "", line)) for line in shown]
    named = {cli.parse(words).command for words in whole if words[1:] and not words[1].startswith("--")}
    assert named >= {"backup", "restore", "admin", "convert", "dedupe", "simulate", "calibrate", "extract", "meta"}
    assert all(f"`{name}`" in manual for name in cli.COMMANDS)


def test_the_table_of_settings_is_whole_and_current():
    def names(path):
        return set(re.findall(r"RECALLIBRATE_[A-Z_]+", (ROOT / path).read_text()))

    assert names("docs/deployment.md") == names("recallibrate/settings.py") | names("docker-compose.yml")
