"""Text that tries to be markup, a template, a formula, a header or an instruction stays text everywhere."""

import csv
import io
import re
from html.parser import HTMLParser
from urllib.parse import urlencode
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from django.db import connection, transaction
from django.test import Client
from django.urls import reverse

from extraction.models import Article, Report
from screening.accounts.throttle import limiter
from screening.models import Decision, FullText
from screening.references.ris import entries
from tests.extraction.planting import LONG, MARK, plant_in_extraction, plant_in_screening
from tests.screening.api.calling import Caller
from tests.screening.archive import moving
from tests.screening.team import work
from tests.screening.test_access import PROJECT_PATTERNS

UNSTORABLE = "a\0b"
FILES = {
    "export": [("csv",), ("xlsx",), ("ris",)],
    "flow-diagram": [("svg",)],
    "bias-figure": [("svg",), ("pdf",)],
    "analysis-file": [("forest", "svg"), ("forest", "png"), ("funnel", "svg"), ("data", "csv"), ("data", "xlsx")],
    "figure": [("found", "svg")],
    "preview": [],
    "plan-run": [],
}
VIEWS = {
    "preview": [{"target": 90}],
    "trail": [{"show": "decisions"}],
    "records": [{"q": LONG}],
    "texts": [{"show": "include"}],
    "pairs": [{"state": "merged"}],
}
PLANTED = """screening.project screening.criteria screening.event screening.upload screening.record screening.tag
    screening.decision screening.deliberation screening.finish screening.fulltext screening.assessment extraction.item
    extraction.outcome extraction.report extraction.article extraction.detail extraction.proposal extraction.entry"""
CALLS = ["", "/imports", "/records", "/decisions", "/recall"]


@pytest.fixture(autouse=True)
def as_strict_as_postgresql(db):
    def refuse_nul(execute, sql, values, many, context):
        values = list(values) if many else values
        for row in values if many else [values or ()]:
            assert not any(isinstance(each, str) and ("\0" in each or '"a\\u0000' in each) for each in row), sql
        return execute(sql, values, many, context)

    limiter.storage.reset()
    with connection.execute_wrapper(refuse_nul):
        yield


@pytest.fixture
def addresses(lead, site_admin, server):
    """Every page and file of a project that has the text wherever someone can put it."""
    project, record = lead.project, plant_in_screening(lead, site_admin, server)
    outcome, key = plant_in_extraction(lead, server)
    lead.post("finish", explanation=LONG)
    work()
    lead.user.is_site_admin = True
    lead.user.save(update_fields=["is_site_admin"])
    known = {"record_id": record, "outcome_id": outcome.pk, "key": key, "upload_id": project.uploads.last().pk}
    known |= {"text_id": FullText.objects.first().pk, "article_id": Article.objects.get().pk}
    known |= {"report_id": Report.objects.last().pk, "tag_id": project.tags.get().pk}
    found = [reverse(name) for name in ("projects", "people", "endpoints", "tokens", "arrivals", "new-project")]
    for pattern in PROJECT_PATTERNS:
        ids = [known.get(name, 1) for name in pattern.pattern.converters if name not in ("name", "extension")]
        found += [lead.url(pattern.name, *ids, *file) for file in FILES.get(pattern.name, [()])]
    return found


class Page(HTMLParser):
    """With the text fields of each of its forms."""

    def __init__(self, html):
        super().__init__()
        self.forms, self.fields = [], {}
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        assert MARK not in (tag, *attributes) and not attributes.get("src", "/").startswith("x")
        if tag == "form":
            self.fields = {}
            self.forms.append((attributes.get("method", "get"), attributes.get("action"), self.fields))
        elif "name" in attributes and tag != "button":
            self.fields[attributes["name"]] = attributes.get("value") or ""

    def handle_endtag(self, tag):
        if tag == "form":
            self.fields = {}


def check(response):
    """Returns whether the text was there at all."""
    kind, body = response["Content-Type"], b"".join(response) if response.streaming else response.content
    assert not any("\n" in value or "\r" in value for value in response.headers.values())
    assert "Planted" not in response.headers
    if "html" in kind:
        Page(response.text)
        assert "7003" not in re.sub(r'value="[^"]*"|data-token="[^"]*"', "", response.text)
    elif "svg" in kind:
        check_xml(body)
    elif "openxml" in kind:
        parts = moving.entries(body)
        for name in filter(re.compile(r".*\.(xml|rels)").fullmatch, parts):
            check_xml(parts[name])
        body = b"".join(parts.values())
    elif "csv" in kind:
        header, *rows = csv.reader(io.StringIO(body.decode("utf-8-sig"), newline=""))
        assert {len(row) for row in rows} == {len(header)}
        assert not [cell for row in [header, *rows] for cell in row if re.match(r"\s*([=+@]|-[^\d])", cell)]
    elif "research-info" in kind:
        assert [entry.flaw for entry in entries([body.decode()])] == [""] * 6
    elif "zip" in kind:
        assert not any(MARK in name for name in ZipFile(io.BytesIO(body)).namelist())
    return MARK.encode() in body


def check_xml(text):
    """No element of the planter's, no formula, and nothing that fetches."""
    for element in ElementTree.fromstring(text).iter():
        assert element.tag.rpartition("}")[2] not in (MARK, MARK.upper(), "f", "script", "img", "instrText")
        assert element.get("TargetMode") != "External"


def check_prompts(server):
    asked = [request.body["messages"] for request in server.requests if request.body]
    records = [
        each["content"] for messages in asked for each in messages if each["role"] == "user" and MARK in each["content"]
    ]
    assert len(records) > 10
    for text in records:
        assert "<planted" not in text and "<|im" not in text
        assert len(re.findall("</(?:record|report|article)>", text)) == 1
        assert "\nPlanted" not in re.sub(r"(?s)<(article|report)>.*</\1>", "", text)  # Only a document has lines.


def check_forms(client, pages):
    """Each form once, with a NUL in one field after another."""
    forms = {
        (method, re.sub(r"\d+", "", action or url), *fields): (method, action or url, fields)
        for url, page in pages.items()
        for method, action, fields in page.forms
    }
    for method, url, fields in forms.values():
        filled = {name: value or "1" for name, value in fields.items()}
        for name in (
            sorted(fields.keys() - {"csrfmiddlewaretoken"})[:: 1 + len(fields) // 3] if method != "dialog" else ()
        ):
            with transaction.atomic():
                assert getattr(client, method)(url, filled | {name: UNSTORABLE}).status_code < 500
                transaction.set_rollback(True)


def test_hostile_text_stays_text(lead, addresses, server):
    # A form that had turned the text away would leave nothing to check.
    archive = moving.download(lead)
    rows = {name: content.lower() for name, content in moving.entries(archive).items()}
    assert [table for table in PLANTED.split() if MARK.encode() not in rows[f"{table}.jsonl"]] == []
    pages, shown = {}, 0
    views = [f"{lead.url(name)}?{urlencode(query)}" for name, queries in VIEWS.items() for query in queries]
    for url in [*addresses, *views]:
        response = lead.client.get(url)
        assert response.status_code in (200, 302, 405), url
        if response.status_code == 200:
            shown += check(response)
            if "html" in response["Content-Type"]:
                pages[url] = Page(response.text)
    assert shown > 45
    assert "\u202e" not in lead.records()[0].title  # People would read it backwards, and the LLM forwards.
    check_prompts(server)
    check_forms(lead.client, pages)
    assert lead.get("project").status_code == 200  # None of them signed the lead out, which would excuse the rest.

    api = Caller(lead)
    assert all(api.get(call).json() for call in CALLS)
    for text in UNSTORABLE, "\ud800":
        assert api.decide(Decision.objects.first().record_id, "maybe", note=text).status_code == 422
        assert api.send("PUT", "/criteria", question=text).status_code == 422
    copy = moving.bring(lead, archive)
    assert check(copy.get("text", copy.records()[0].pk))


@pytest.mark.parametrize(
    "path", ["/join/a%00b/", "/setup/a%00b/", "/enter/1/a%00b/", "/password/reset/%00/%00/", "/sign-in/?next=%00"]
)
def test_a_nul_in_an_address_is_no_error(lead, path):
    assert Client().get(path).status_code < 500
