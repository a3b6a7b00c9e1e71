"""Only a site admin chooses where the server connects. Everyone else here names a server that must hear nothing."""

import io
import re
import uuid

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from xlsxwriter import Workbook

from screening.models import Endpoint
from tests.extraction import desk
from tests.llm.scripted import Reply, ScriptedServer
from tests.screening.accounts import identity_provider
from tests.screening.accounts.test_provider import provider, way_back  # noqa: F401
from tests.screening.archive import moving
from tests.screening.documents.trial import plain_pdf
from tests.screening.references.samples import FILES
from tests.screening.team import work


@pytest.fixture
def elsewhere(site_admin):
    with ScriptedServer() as other:
        yield other.base_url
        assert not other.requests
        site_admin.add_endpoint(other.base_url)
        assert other.requests  # It was listening.


def test_a_lead_can_neither_add_an_endpoint_nor_move_one(lead, few, endpoint, server, elsewhere):
    wanted = {"name": "Mine", "base_url": elsewhere, "concurrency": 1}
    for url in reverse("new-endpoint"), reverse("edit-endpoint", args=[endpoint.pk]):
        assert lead.client.post(url, wanted).status_code == 403
    lead.start_run(endpoint, base_url=elsewhere, model=elsewhere)
    work()
    assert (Endpoint.objects.get().base_url, lead.project.runs.get().answers.count()) == (server.base_url, 12)


@pytest.mark.parametrize("path", ["/chat/completions", "/files", "/batches", "/content"])
def test_an_endpoint_cannot_redirect(lead, few, endpoint, server, elsewhere, path):
    server.vet = lambda request: Reply("", 307, {"Location": elsewhere + path}) if path in request.path else None
    lead.start_run(endpoint, batched="" if "chat" in path else "on")
    assert "redirects elsewhere" in lead.text("ai")


@pytest.mark.parametrize("scheme", ["http:", ""])
@pytest.mark.parametrize("name", ["id", "output_file_id", "input_file_id"])
def test_a_batchs_ids_are_no_addresses(lead, few, endpoint, server, elsewhere, name, scheme):
    server.batches.hold = True
    lead.start_run(endpoint, batched="on")
    work()
    server.batches.finish()
    [batch], run = server.batches.made.values(), lead.project.runs.get()
    batch[name] = scheme + elsewhere.removeprefix("http:")
    lead.project.runs.update(batch=run.batch | {"id": None})  # As after a kill, so that it is looked up again.
    lead.project.jobs.update(not_before=None)
    work()
    assert any("%2F%2F127.0.0.1" in request.path for request in server.requests)


def test_an_archive_cannot_bring_an_endpoint(lead, few, endpoint, server, elsewhere):
    lead.start_run(endpoint, 2)
    desk.extract_something(lead, endpoint, server)
    lead.decide(few[0], "include")
    lead.post("add-texts", record=few[0], files=[SimpleUploadedFile("a.txt", desk.article("Lima"))])
    lead.post("assess", seal=re.search(r'"seal" value="(\w+)"', lead.text("assess"))[1])
    lead.project.jobs.filter(kind="assess").delete()
    lead.project.runs.update(state="running", goal=12)
    lead.project.outcomes.get().proposals.update(answered_at=None)
    files = moving.entries(moving.download(lead))
    assert sum(server.base_url.encode() in content for content in files.values()) >= 3
    moved = {name: content.replace(server.base_url.encode(), elsewhere.encode()) for name, content in files.items()}
    copy = moving.bring(lead, moving.packed(moved))
    for step in "resume", "retry":
        copy.steer(step)
    for kind in "assess", "propose":
        copy.project.jobs.create(kind=kind)
    work()
    assert copy.project.runs.get().state == "paused" and Endpoint.objects.count() == 1


def test_nothing_that_a_file_names_is_fetched(lead, elsewhere):
    declared = (
        f'SYSTEM "{elsewhere}/dtd" [<!ENTITY far SYSTEM "{elsewhere}/a"><!ENTITY % all SYSTEM "{elsewhere}/b">%all;]'
    )
    picture = f'<img src="{elsewhere}/c"> <image href="{elsewhere}/d"/> $\\input{{{elsewhere}}}$'
    with Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["title", picture, elsewhere, f'=WEBSERVICE("{elsewhere}")'])
    parts = moving.entries(file.getvalue())
    strings = parts["xl/sharedStrings.xml"].replace(b"<sst", f"<!DOCTYPE sst {declared}><sst".encode())
    lead.upload(
        ("a.xml", FILES["PubMed XML"].replace('SYSTEM "pubmed.dtd"', declared).replace("Tea", "&far;").encode()),
        ("b.ris", FILES["RIS"].replace("VL  - 7", f"L1  - {elsewhere}/e\nUR  - {elsewhere}/f").encode()),
        ("c.xlsx", file.getvalue()),
        ("d.xlsx", moving.packed(parts | {"xl/sharedStrings.xml": strings.replace(b"title<", b"&far;<")})),
    )
    record = lead.records()[-1].pk
    jats = f'<!DOCTYPE article {declared}><article><p>&far;</p><xi:include href="{elsewhere}/g"/>{picture}</article>'
    pdf = plain_pdf("BT /F 9 Tf (Text) Tj ET\n").replace(
        b"/Catalog", f"/Catalog/OpenAction<</S/URI/URI({elsewhere})>>".encode()
    )
    lead.decide(record, "include")
    lead.post("add-texts", record=record, files=[SimpleUploadedFile("a", each) for each in (jats.encode(), pdf)])
    work()
    assert lead.project.texts.filter(state="read").count() == 2
    lead.post("text", record, record=record, token=uuid.uuid4(), choice="exclude", reason=picture)
    assert lead.get("flow-diagram", "pdf").status_code == lead.get("report-word").status_code == 200


def test_a_sign_in_cannot_name_its_own_provider_or_keys(provider, client, elsewhere, monkeypatch):  # noqa: F811
    sign, headers = identity_provider.jwt.encode, {"kid": "unknown", "jku": elsewhere, "x5u": elsewhere}
    monkeypatch.setattr(identity_provider.jwt, "encode", lambda header, *rest: sign(header | headers, *rest))
    provider.claims |= {"iss": elsewhere, "picture": elsewhere}
    assert "did not work" in client.get(f"{way_back(client)}&iss={elsewhere}", follow=True).text
    assert "did not work" in client.get(way_back(client), follow=True).text
